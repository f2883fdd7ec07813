grammar Slashes;

words: (PATTERN | SLASH | NAME)* EOF;

PATTERN: {this.isPatternPossible()}? '/' ~'/'* '/';
SLASH: '/';
NAME: [a-z]+;
SPACE: ' ' -> skip;
