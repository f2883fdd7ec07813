grammar Wild;

all: WORD* EOF;

WORD: [a-zé]+ {this.act();};
SPACE: ' ' -> skip;
