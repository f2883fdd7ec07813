// Every kind and place of code in a lexer.
lexer grammar WordsLexer;
options { superClass = WordsBase; }
tokens { EXTRA, LOUD, END }
channels { NOTES }

HEAD: {this.inColumn(1)}? '#' [a-z]*;
HASH: '#';
SWITCH: '!' {this.toggle();};
ON: 'on' {this.isOn()}?;
BOTH: 'b' {this.isOn() && !(this.before('x') || this.inColumn(1))}?;
WORD: [a-z]+ {this.shout();};
DASHES: ('-' {!this.before('>')}?)+;
ARROW: '->';
PATH: '/' [a-z]* {!this.follows("1")}? '/';
SLASH: '/';
NUMBER: DIGIT+ {this.log("number");};
fragment DIGIT: [0-9] {getText().length() < 4}? {this.log("never");};
RANGE: [0-9]+ '..' {this.giveBack(2);};
DOTS: '..';
LIST: '[' {this.log("open");} ('a' {this.log("a");} | 'ab' {this.log("ab");} | 'b' {this.log("b");})* ']' {this.log("close"); this.log("again");};
EITHER: '<' {this.log("first");} '>' | '<' '>'? {this.log("second");};
NEST: '(' {this.log("nest");} (NEST | 'x' {this.isOn()}?)* ')';
LAZY: '"' (. {this.log("in");})*? '"' {!this.before('"')}?;
COUNTED: '%' [0-9] {this.takeCounted();};
TWICE: '&' {this.emitExtra();};
NAMED: '@' {setText("at sign");};
GONE: '~' {skip();};
OVERRULED: '^' {skip();} -> type(HASH);
QUIET: '$' [a-z]* {this.hide();};
NOTE: ';' [a-z]* {this.log("note");} -> channel(NOTES);
PREFIX: '_' {this.log("prefix");} -> more;
GLUE: '+' {more();};
OPEN: '{' {this.enter();};
SPACE: [ \n]+ -> skip;

mode RAW;
CLOSE: '}' {popMode();};
TEXT: ~[}\n]+;
LEAVE: {this.before('\n')}? {this.log("leave");} -> popMode, skip;
