// Every kind and place of code in a parser. A capital letter in the input is a hidden token that predicates ask for.
grammar Sight;
options { superClass = SightBase; }

start: (line ';')* EOF;
line
    : '0' ({this.has("P")}? one | {this.has("Q") || this.has("R")}? two | three)
    | '1' (called | three)
    | '2' (late | three)
    | '3' (hidden | three)
    | '4' maybe ({this.has("P")}? 'x' | 'y')?
    | '5' ({!this.has("P")}? one)* two*
    | '6' e
    | '7' ({this.declared()}? one | two)
    | '8' ID {this.declare();}
    | '9' list
    | 'n' counted[2] two*
    | 'l' one*? ({this.has("P")}? two)+
    | 'e' ({} {this.has("P")}? one | two)
    | 's' (shared | three ID ID)
    | 'v' (scoped[0] | three)
    | 'i' prepared
    ;
one: ID;
two: ID;
three: ID;
called: nothing deeper;
nothing: ;
deeper: {this.has("P")}? ID;
late: ID {this.has("P")}?;
hidden: {this.log("hidden");} {this.has("P")}? ID;
maybe: | 'x';
shared: ID {this.has("P")}? ID | ID ID;
e
    : e {!this.has("P")}? '!' {this.log("suffix");}
    | e '*' e {this.log("times");}
    | {this.has("Q")}? '-' e
    | '-' ID
    | e {this.has("P")}? '!' '!'?
    | e '+' {this.log("plus");} e
    | ID
    ;
list: '(' (ID | list)* {this.log("inside");} ')' {this.isShort()}?;
counted[int most] locals [int seen] @after {log("counted");}: ({$seen < $most}? one {$seen++;})*;
scoped[int on]: {$on > 0}? ID | ID ID;
prepared @init {this.declare();}: {this.declared()}? one | two;

ID: [a-z]+;
FLAG: [A-Z] -> channel(HIDDEN);
SPACE: ' ' -> skip;
