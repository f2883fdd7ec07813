lexer grammar Words;

fragment LETTER : [\p{L}_];
PLAIN           : 'overridden';
