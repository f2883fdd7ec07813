parser grammar WordsParser;
options { tokenVocab = WordsLexer; }

words: (head | on | both | word | loud | path | number | extra | end | other)* EOF;
head: HEAD;
on: ON;
both: BOTH;
word: WORD;
loud: LOUD;
path: PATH;
number: NUMBER;
extra: EXTRA;
end: END;
other: '!' | .;
