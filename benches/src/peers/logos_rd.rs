//! logos and hand-written recursive descent: one token of lookahead, boxed error, no depth limit.

pub mod cursor {
    pub type Parsed<T> = Result<T, Box<String>>;

    /// Defines `Parser`, the parser state, for the `Token` in scope.
    macro_rules! cursor {
        () => {
            struct Parser<'a> {
                lexer: logos::Lexer<'a, Token>,
                token: Token,
            }

            impl<'a> Parser<'a> {
                fn run<T>(source: &'a str, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Result<T, String> {
                    let mut parser = Parser { lexer: logos::Lexer::new(source), token: Eof };
                    parser.bump();
                    rule(&mut parser)
                        .and_then(|value| parser.expect(Eof).map(|()| value))
                        .map_err(|error| *error)
                }

                fn bump(&mut self) {
                    self.token = self.lexer.next().map_or(Eof, |token| token.unwrap_or(Bad));
                }

                #[inline]
                fn text(&mut self) -> &'a str {
                    let text = self.lexer.slice();
                    self.bump();
                    text
                }

                #[inline]
                fn eat(&mut self, token: Token) -> bool {
                    (self.token == token).then(|| self.bump()).is_some()
                }

                #[inline]
                fn expect(&mut self, token: Token) -> Parsed<()> {
                    if self.eat(token) { Ok(()) } else { Err(self.fail(&token)) }
                }

                #[cold]
                fn fail(&self, want: &dyn std::fmt::Debug) -> Box<String> {
                    Box::new(format!(
                        "expected {want:?}, found {:?} at byte {}",
                        self.token,
                        self.lexer.span().start
                    ))
                }
            }
        };
    }
    pub(crate) use cursor;
}

pub mod json {
    use super::cursor::*;
    use crate::model::*;
    use crate::peers::tokens::json::Token::{self, *};
    cursor!();

    #[inline]
    fn list<'a, T>(
        parser: &mut Parser<'a>,
        close: Token,
        item: impl Fn(&mut Parser<'a>) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if parser.eat(close) {
            return Ok(items);
        }
        loop {
            items.push(item(parser)?);
            if !parser.eat(Comma) {
                return parser.expect(close).map(|()| items);
            }
        }
    }

    fn member<'a, V: Build<'a>>(parser: &mut Parser<'a>) -> Parsed<(V::Key, V)> {
        let text = parser.lexer.slice();
        parser.expect(Str)?;
        parser.expect(Colon)?;
        Ok((V::key(|| &text[1..text.len() - 1]), value(parser)?))
    }

    fn value<'a, V: Build<'a>>(parser: &mut Parser<'a>) -> Parsed<V> {
        let token = parser.token;
        if !matches!(token, Null | True | False | Num | Str | LBracket | LBrace) {
            return Err(parser.fail(&"value"));
        }
        let text = parser.text();
        Ok(match token {
            Num => V::leaf(|| Json::Num(text)),
            Str => V::leaf(|| Json::Str(&text[1..text.len() - 1])),
            LBracket => V::array(list(parser, RBracket, value)?),
            LBrace => V::object(list(parser, RBrace, member)?),
            Null => V::leaf(|| Json::Null),
            _ => V::leaf(|| Json::Bool(token == True)),
        })
    }

    pub fn parse<'a, V: Build<'a>>(source: &'a str) -> Result<V, String> {
        Parser::run(source, value)
    }
}

pub mod expr {
    use super::cursor::*;
    use crate::model::*;
    use crate::peers::tokens::expr::Token::{self, *};
    cursor!();

    fn atom(parser: &mut Parser) -> Parsed<i64> {
        if parser.token == Num {
            Ok(int(parser.text().as_bytes()))
        } else if parser.eat(LParen) {
            let value = sum(parser)?;
            parser.expect(RParen).map(|()| value)
        } else if parser.eat(Minus) {
            Ok(atom(parser)?.wrapping_neg())
        } else {
            Err(parser.fail(&"operand"))
        }
    }

    fn term(parser: &mut Parser) -> Parsed<i64> {
        let mut left = atom(parser)?;
        while let op @ (Star | Slash) = parser.token {
            parser.bump();
            let right = atom(parser)?;
            left = if op == Star { left.wrapping_mul(right) } else { div(left, right) };
        }
        Ok(left)
    }

    fn sum(parser: &mut Parser) -> Parsed<i64> {
        let mut left = term(parser)?;
        while let op @ (Plus | Minus) = parser.token {
            parser.bump();
            let right = term(parser)?;
            left = if op == Plus { left.wrapping_add(right) } else { left.wrapping_sub(right) };
        }
        Ok(left)
    }

    pub fn parse(source: &str) -> Result<Vec<i64>, String> {
        Parser::run(source, |parser| {
            let mut lines = Vec::new();
            while parser.token != Eof {
                lines.push(sum(parser)?);
                parser.expect(Newline)?;
            }
            Ok(lines)
        })
    }
}

pub mod stmts {
    use super::cursor::*;
    use crate::model::*;
    use crate::peers::tokens::stmts::Token::{self, *};
    cursor!();

    fn args<'a>(parser: &mut Parser<'a>) -> Parsed<Vec<Expr<'a>>> {
        let mut args = Vec::new();
        parser.expect(LParen)?;
        if parser.token != RParen {
            args.push(expr(parser, 1)?);
            while parser.eat(Comma) {
                args.push(expr(parser, 1)?);
            }
        }
        parser.expect(RParen).map(|()| args)
    }

    fn paren<'a>(parser: &mut Parser<'a>) -> Parsed<Expr<'a>> {
        parser.expect(LParen)?;
        let inner = expr(parser, 1)?;
        parser.expect(RParen).map(|()| inner)
    }

    fn atom<'a>(parser: &mut Parser<'a>) -> Parsed<Expr<'a>> {
        match parser.token {
            Ident => {
                let name = parser.text();
                Ok(if parser.token == LParen { Expr::Call(name, args(parser)?) } else { Expr::Var(name) })
            }
            Num => Ok(Expr::Num(int(parser.text().as_bytes()))),
            op @ (Minus | Not) => {
                parser.bump();
                Ok(unary(if op == Minus { UnOp::Neg } else { UnOp::Not }, atom(parser)?))
            }
            _ => paren(parser),
        }
    }

    #[rustfmt::skip]
    fn expr<'a>(parser: &mut Parser<'a>, min: u8) -> Parsed<Expr<'a>> {
        let mut left = atom(parser)?;
        loop {
            let (level, op) = match parser.token {
                Or => (1, Op::Or), And => (2, Op::And), Eq => (3, Op::Eq), Ne => (3, Op::Ne),
                Lt => (4, Op::Lt), Le => (4, Op::Le), Gt => (4, Op::Gt), Ge => (4, Op::Ge),
                Plus => (5, Op::Add), Minus => (5, Op::Sub),
                Star => (6, Op::Mul), Slash => (6, Op::Div), Percent => (6, Op::Rem),
                _ => (0, Op::Or),
            };
            if level < min {
                return Ok(left);
            }
            parser.bump();
            left = binary(op, left, expr(parser, level + 1)?);
        }
    }

    fn until<'a>(parser: &mut Parser<'a>, close: Token) -> Parsed<Vec<Stmt<'a>>> {
        let mut stmts = Vec::new();
        while !parser.eat(close) {
            stmts.push(stmt(parser)?);
        }
        Ok(stmts)
    }

    fn block<'a>(parser: &mut Parser<'a>) -> Parsed<Vec<Stmt<'a>>> {
        parser.expect(LBrace)?;
        until(parser, RBrace)
    }

    fn if_or_block<'a>(parser: &mut Parser<'a>) -> Parsed<Stmt<'a>> {
        if !parser.eat(If) {
            return block(parser).map(Stmt::Block);
        }
        Ok(Stmt::If(
            paren(parser)?,
            block(parser)?,
            if parser.eat(Else) { Some(Box::new(if_or_block(parser)?)) } else { None },
        ))
    }

    fn stmt<'a>(parser: &mut Parser<'a>) -> Parsed<Stmt<'a>> {
        let stmt = match parser.token {
            Ident => {
                let name = parser.text();
                if parser.eat(Assign) {
                    Stmt::Assign(name, expr(parser, 1)?)
                } else {
                    Stmt::Call(name, args(parser)?)
                }
            }
            Int => {
                parser.bump();
                let name = parser.lexer.slice();
                parser.expect(Ident)?;
                Stmt::Decl(name, if parser.eat(Assign) { Some(expr(parser, 1)?) } else { None })
            }
            Return => {
                parser.bump();
                Stmt::Return(if parser.token == Semi { None } else { Some(expr(parser, 1)?) })
            }
            While => {
                parser.bump();
                return Ok(Stmt::While(paren(parser)?, block(parser)?));
            }
            _ => return if_or_block(parser),
        };
        parser.expect(Semi).map(|()| stmt)
    }

    pub fn parse(source: &str) -> Result<Vec<Stmt<'_>>, String> {
        Parser::run(source, |parser| until(parser, Eof))
    }
}
