//! Lossless trees from bare grammars. The rules are those given to lelwel, so both build the same nodes.

use crate::entry::SyntaxTree;
use parsegen::{Error, Tree};

#[parsegen::grammar(tree)]
mod json {
    bnf! {
        skip r"[ \t\r\n]+";
        token NUMBER ::= r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?";
        token STRING ::= r#""([^"\\\x00-\x1F]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*""#;

        pub value ::= "null" | "true" | "false" | NUMBER | STRING
                    | "[" value ** "," "]"
                    | "{" member ** "," "}";
        member    ::= STRING ":" value;
    }
}

#[parsegen::grammar(tree)]
mod stmts {
    bnf! {
        skip r"[ \t\r\n]+";
        skip r"//[^\n]*";
        token NAME   ::= r"[a-zA-Z_][a-zA-Z0-9_]*";
        token NUMBER ::= r"[0-9]+";

        pub program ::= statement*;
        statement   ::= "int" NAME ("=" expr)? ";"
                      | NAME ("=" expr | arguments) ";"
                      | "while" "(" expr ")" block
                      | "return" expr? ";"
                      | branch
                      | block;
        branch      ::= "if" "(" expr ")" block ("else" (branch | block))?;
        block       ::= "{" statement* "}";
        arguments   ::= "(" expr ** "," ")";
        expr        ::= NUMBER | NAME arguments? | "(" expr ")"
                      > ("-" | "!") expr
                      > expr ("*" | "/" | "%") expr
                      > expr ("+" | "-") expr
                      > expr ("<" | "<=" | ">" | ">=") expr
                      > expr ("==" | "!=") expr
                      > expr "&&" expr
                      > expr "||" expr;
    }
}

pub fn json(source: &str) -> Result<Tree<'_>, Error> {
    without_errors(json::tree::value(source))
}

pub fn stmts(source: &str) -> Result<Tree<'_>, Error> {
    without_errors(stmts::tree::program(source))
}

fn without_errors(tree: Tree<'_>) -> Result<Tree<'_>, Error> {
    tree.errors().first().cloned().map_or(Ok(tree), Err)
}

impl SyntaxTree for Tree<'_> {
    fn elements(&self) -> usize {
        self.root().preorder().filter(|node| !node.is_token()).count() + self.tokens().count()
    }
}
