grammar Choices;

start  : (first | lazy | until | type | branch)* EOF;
first  : '1' (short 'x' | short) ';';
short  : 'k' 'x'?;
lazy   : '2' short*? self?? 'k'* ';';
self   : 'k' 'k';
until  : '3' .*? ';' ~(';' | '1' | '2' | '3')?;
type   : '4' (empty?)? (empty | ) UNDEFINED? (';' | EOF);
empty  : ;
branch : '5' (branch ('k' branch)? | 'x');
unused : '(' unused ')';

BLANK  : ' ' -> skip;
