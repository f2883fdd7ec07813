//! The logos lexers, shared by lalrpop, chumsky and the hand-written parser.
//! Tokens carry no payload: parsers slice the input by span.

#[rustfmt::skip]
pub mod json {
    #[derive(logos::Logos, Debug, Clone, Copy, PartialEq)]
    #[logos(skip r"[ \t\r\n]+")]
    pub enum Token {
        #[token("null")] Null, #[token("true")] True, #[token("false")] False,
        #[token("[")] LBracket, #[token("]")] RBracket, #[token("{")] LBrace, #[token("}")] RBrace,
        #[token(",")] Comma, #[token(":")] Colon,
        #[regex(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")] Num,
        #[regex(r#""([^"\\\x00-\x1F]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*""#)] Str,
        Bad, Eof,
    }
}

#[rustfmt::skip]
pub mod expr {
    #[derive(logos::Logos, Debug, Clone, Copy, PartialEq)]
    #[logos(skip r"[ \t]+")]
    pub enum Token {
        #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Star, #[token("/")] Slash,
        #[token("(")] LParen, #[token(")")] RParen, #[token("\n")] Newline, #[regex("[0-9]+")] Num,
        Bad, Eof,
    }
}

#[rustfmt::skip]
pub mod stmts {
    #[derive(logos::Logos, Debug, Clone, Copy, PartialEq)]
    #[logos(skip r"[ \t\r\n]+")]
    #[logos(skip(r"//[^\n]*", allow_greedy = true))]
    pub enum Token {
        #[token("int")] Int, #[token("if")] If, #[token("else")] Else,
        #[token("while")] While, #[token("return")] Return,
        #[regex("[a-zA-Z_][a-zA-Z0-9_]*")] Ident, #[regex("[0-9]+")] Num,
        #[token("(")] LParen, #[token(")")] RParen, #[token("{")] LBrace, #[token("}")] RBrace,
        #[token(",")] Comma, #[token(";")] Semi, #[token("=")] Assign, #[token("!")] Not,
        #[token("||")] Or, #[token("&&")] And, #[token("==")] Eq, #[token("!=")] Ne,
        #[token("<")] Lt, #[token("<=")] Le, #[token(">")] Gt, #[token(">=")] Ge,
        #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Star, #[token("/")] Slash,
        #[token("%")] Percent,
        Bad, Eof,
    }
}
