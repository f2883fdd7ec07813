grammar Breaks;

program: (NAME ('+' NAME)* end)* EOF;
end: ';' | EOF | {this.lineBreakAhead()}?;

NAME: [a-z]+;
BREAK: [\r\n] -> channel(HIDDEN);
SPACE: ' ' -> skip;
