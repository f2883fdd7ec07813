//! The toy language. Of a program, the server keeps only where names are defined and used.
//!
//! ```text
//! fn twice(n) { return n + n; }
//! let four = twice(2);
//! if four == 4 { print four; }
//! ```

use parsegen::Span;

pub type Name<'input> = (&'input str, Span);

pub enum Stmt<'input> {
    /// Defines a variable after the names that its value uses.
    Let {
        name: Name<'input>,
        uses: Vec<Name<'input>>,
        span: Span,
    },
    Function {
        name: Name<'input>,
        parameters: Vec<Name<'input>>,
        body: Block<'input>,
    },
    Other {
        uses: Vec<Name<'input>>,
        blocks: Vec<Block<'input>>,
    },
}

pub struct Block<'input> {
    pub stmts: Vec<Stmt<'input>>,
    /// From its `{` to the end of its `}`.
    pub span: Span,
}

#[parsegen::grammar(complete)]
pub mod toy {
    use super::{Block, Name, Stmt};

    bnf! {
        skip r"\s+" | r"//[^\r\n]*";
        #[name = "a name"]
        token NAME ::= r"[\p{Alphabetic}_][\p{Alphabetic}0-9_]*";
        #[name = "a number"]
        token NUMBER: u32 ::= r"[0-9]+" =>? { text.parse() };
        #[name = "a string"]
        token STRING ::= r#""[^"\r\n]*""#;

        pub file: Vec<Stmt<'input>> ::= stmt*;
        stmt: Stmt<'input>
            ::= "let" name=@NAME "=" uses=expr ";" => { Stmt::Let { name, uses, span } }
              | "fn" name=@NAME "(" parameters=(parameter ** ",") ")" body=block
                    => { Stmt::Function { name, parameters, body } }
              | "if" uses=expr then=block otherwise=("else" block)?
                    => { Stmt::Other { uses, blocks: [then].into_iter().chain(otherwise).collect() } }
              | ("print" | "return") uses=expr ";" => { Stmt::Other { uses, blocks: Vec::new() } }
              | #[recover] => { Stmt::Other { uses: Vec::new(), blocks: Vec::new() } };
        parameter: Name<'input> ::= name=@NAME | #[recover] => { ("", span) };
        block: Block<'input> ::= "{" stmts=stmt* "}" => { Block { stmts, span } };

        // Its value is the names that it uses.
        #[name = "an expression"]
        expr: Vec<Name<'input>>
            ::= (NUMBER => {} | STRING => {}) => { Vec::new() }
              | name=reference => { vec![name] }
              | name=reference "(" arguments=expr ** "," ")" => { [vec![name], arguments.concat()].concat() }
              | "(" expr ")"
              > mut l=expr ("*" | "/") r=expr => { l.extend(r); l }
              > mut l=expr ("+" | "-") r=expr => { l.extend(r); l }
              > mut l=expr ("==" | "<") r=expr => { l.extend(r); l }
              | #[recover] => { Vec::new() };
        // Where completion offers this rule, the server offers the names in scope.
        reference: Name<'input> ::= name=@NAME;
    }
}
