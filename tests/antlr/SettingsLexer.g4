lexer grammar SettingsLexer;

KEY: [a-z]+;
IS: '=' -> pushMode(REST);
NEWLINE: '\n' -> skip;
SPIN: '@' -> mode(ONE);

mode REST;
VALUE: ~'\n'* -> popMode;

// ANTLR goes round these two for ever.
mode ONE;
THERE: -> mode(OTHER);
mode OTHER;
BACK: -> mode(ONE);
