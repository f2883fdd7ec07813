lexer grammar TemplateLexer;

import Words;

options { caseInsensitive = true; }
tokens { TEXT }
channels { NOTES }

OPEN   : '{' -> pushMode(CODE);
QUOTE  : '\'' -> more, pushMode(QUOTED);
PLAIN  : ~[{']+ -> type(TEXT);

mode CODE;
CLOSE  : '}' -> popMode;
IF     : 'if';
UNIT   : 'é' | 'kg';
EXACT options { caseInsensitive = false; } : 'Nil';
NAME   : LETTER+;
NOTE   : '(' (NOTE | .)*? ')' -> channel(NOTES);
BLANK  : ' '* -> skip;

mode QUOTED;
INNER  : ~'\'' -> more;
DONE   : -> more, mode(CLOSING);

mode CLOSING;
STRING : '\'' -> popMode;
