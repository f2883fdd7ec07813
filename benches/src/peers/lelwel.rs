//! lelwel's lossless trees, over logos lexers that keep the skipped text. The rules are in grammars/.

/// Includes a generated parser, and connects it to the `Token` in scope.
macro_rules! parser {
    ($generated:literal) => {
        include!(concat!(env!("OUT_DIR"), $generated));

        impl<'a> ParserCallbacks<'a> for Parser<'a> {
            type Diagnostic = String;
            type Context = ();

            fn create_tokens(
                _: &mut (),
                source: &'a str,
                errors: &mut Vec<String>,
            ) -> (Vec<Token>, Vec<Span>) {
                let mut bad = |span: &Span| {
                    errors.push(format!("no token at byte {}", span.start));
                    Token::Error
                };
                let tokens = logos::Lexer::new(source).spanned();
                tokens.map(|(token, span)| (token.unwrap_or_else(|()| bad(&span)), span)).unzip()
            }

            fn create_diagnostic(&self, span: Span, message: String) -> String {
                format!("{message} at byte {}", span.start)
            }
        }

        impl crate::entry::SyntaxTree for Cst<'_> {
            fn elements(&self) -> usize {
                self.data.nodes.len()
            }
        }

        pub fn tree(source: &str) -> Result<Cst<'_>, String> {
            let mut errors = Vec::new();
            let tree = Parser::new(source, &mut errors).parse(&mut errors);
            errors.pop().map_or(Ok(tree), Err)
        }
    };
}

#[rustfmt::skip]
pub mod json {
    #[derive(logos::Logos, Debug, Clone, Copy, PartialEq)]
    pub enum Token {
        #[regex(r"[ \t\r\n]+")] Space,
        #[token("null")] Null, #[token("true")] True, #[token("false")] False,
        #[token("[")] LBracket, #[token("]")] RBracket, #[token("{")] LBrace, #[token("}")] RBrace,
        #[token(",")] Comma, #[token(":")] Colon,
        #[regex(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")] Number,
        #[regex(r#""([^"\\\x00-\x1F]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*""#)] String,
        Error, EOF,
    }

    parser!("/json/generated.rs");
}

#[rustfmt::skip]
pub mod stmts {
    #[derive(logos::Logos, Debug, Clone, Copy, PartialEq)]
    pub enum Token {
        #[regex(r"[ \t\r\n]+")] Space, #[regex(r"//[^\n]*", allow_greedy = true)] Comment,
        #[token("int")] Int, #[token("if")] If, #[token("else")] Else,
        #[token("while")] While, #[token("return")] Return,
        #[regex("[a-zA-Z_][a-zA-Z0-9_]*")] Name, #[regex("[0-9]+")] Number,
        #[token("(")] LParen, #[token(")")] RParen, #[token("{")] LBrace, #[token("}")] RBrace,
        #[token(",")] Comma, #[token(";")] Semi, #[token("=")] Assign, #[token("!")] Not,
        #[token("||")] Or, #[token("&&")] And, #[token("==")] Eq, #[token("!=")] Ne,
        #[token("<")] Lt, #[token("<=")] Le, #[token(">")] Gt, #[token(">=")] Ge,
        #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Star, #[token("/")] Slash,
        #[token("%")] Percent,
        Error, EOF,
    }

    parser!("/stmts/generated.rs");
}
