grammar Binary;
file: '\u00CA\u00FE' PAIR* EOF;
PAIR: '\u0001' .;
