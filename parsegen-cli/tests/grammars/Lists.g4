grammar Lists;
list: '[' (item (',' item)*)? ']' EOF;
item: INT | '(' ~')'* ')';
INT: DIGIT+;
fragment DIGIT: [0-9];
SPACE: [ \n]+ -> skip;
