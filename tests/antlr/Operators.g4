grammar Operators;

start : e EOF;
e     : e '!'
      | e '[' e ']'
      | <assoc=right> e '^' e
      | '-' e
      | e '!' e
      | left=e op=('*' | '/') right=e
      | e '?' e ':' e
      | e '+' helper
      | '~' e
      | e '=' e
      | N
      ;
helper : e;

N : [0-9];
