lexer grammar Letters;

WORD: [\p{InGreek}];
