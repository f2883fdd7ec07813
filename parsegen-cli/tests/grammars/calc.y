%{
#include <stdio.h>
%}
%token <int> NUM "number"
%token IF THEN ELSE
%nonassoc '<'
%left '+' '-'
%left '*'
%precedence NEG
%right '^'
%expect 1
%%
input: %empty | input { puts("}"); } statement ';' ;

statement: expr | IF expr THEN statement | IF expr THEN statement ELSE statement ;

expr: "number"
    | expr '<' expr         { $$ = $1 < $3; }
    | expr '+' expr         { $$ = $1 + $3; }
    | expr '-' expr         { $$ = $1 - $3; }
    | expr '*' expr         { $$ = $1 * $3; }
    | '-' expr %prec NEG    { $$ = -$2; }
    | expr '^' expr         { $$ = power($1, $3); }
    | '(' expr ')'          { $$ = $2; }
    ;
%%
int main(void) { return yyparse(); }
