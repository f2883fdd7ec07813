grammar Outline;
tokens { INDENT, DEDENT }

outline: entry* EOF;
entry: NAME NEWLINE (INDENT entry+ DEDENT)?;

NAME: [a-z]+;
NEWLINE: '\n' ' '*;
