//! winnow over bytes, with `dispatch!`, the `simd` feature and its fastest error type, which holds nothing.

pub mod json {
    use crate::model::*;
    use winnow::combinator::{
        alt, delimited, dispatch, empty, fail, opt, peek, preceded, separated, separated_pair,
    };
    use winnow::error::StrContext::Expected;
    use winnow::token::{any, one_of, take_while};
    use winnow::{Parser, ascii::digit1, stream::AsChar};
    type Result<T, E = winnow::error::EmptyError> = winnow::Result<T, E>;

    fn space(input: &mut &[u8]) -> Result<()> {
        take_while(0.., (b' ', b'\n', b'\r', b'\t')).void().parse_next(input)
    }

    fn number<'a>(input: &mut &'a [u8]) -> Result<&'a str> {
        let exponent = (one_of((b'e', b'E')), opt(one_of((b'+', b'-'))), digit1);
        (opt(b'-'), alt((b'0'.void(), digit1.void())), opt((b'.', digit1)).void(), opt(exponent).void())
            .take()
            .map(|s| unsafe { ascii_delimited(s) })
            .parse_next(input)
    }

    fn string<'a>(input: &mut &'a [u8]) -> Result<&'a str> {
        let body = |input: &mut &'a [u8]| loop {
            take_while(0.., |b| b != b'"' && b != b'\\' && b >= 0x20).parse_next(input)?;
            if opt(b'\\').parse_next(input)?.is_none() {
                return Ok(());
            }
            dispatch! {any;
                b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => empty,
                b'u' => take_while(4, AsChar::is_hex_digit).void(),
                _ => fail,
            }
            .parse_next(input)?;
        };
        delimited(b'"', body.take(), b'"').map(|s| unsafe { ascii_delimited(s) }).parse_next(input)
    }

    fn value<'a, V: Build<'a>>(input: &mut &'a [u8]) -> Result<V> {
        let v = dispatch! {peek(any);
            b'"' => string.map(|s| V::leaf(|| Json::Str(s))),
            b'-' | b'0'..=b'9' => number.map(|s| V::leaf(|| Json::Num(s))),
            b'[' => array,
            b'{' => object,
            b'n' => "null".map(|_| V::leaf(|| Json::Null)),
            b't' => "true".map(|_| V::leaf(|| Json::Bool(true))),
            b'f' => "false".map(|_| V::leaf(|| Json::Bool(false))),
            _ => fail.context(Expected("value".into())),
        }
        .parse_next(input)?;
        space(input)?;
        Ok(v)
    }

    fn array<'a, V: Build<'a>>(input: &mut &'a [u8]) -> Result<V> {
        let close = b']'.context(Expected(']'.into()));
        delimited((b'[', space), separated(0.., value::<V>, (b',', space)), close)
            .map(V::array)
            .parse_next(input)
    }

    fn object<'a, V: Build<'a>>(input: &mut &'a [u8]) -> Result<V> {
        let member = separated_pair(string.map(|s| V::key(|| s)), (space, b':', space), value::<V>);
        let close = b'}'.context(Expected('}'.into()));
        delimited((b'{', space), separated(0.., member, (b',', space)), close)
            .map(V::object)
            .parse_next(input)
    }

    pub fn parse<'a, V: Build<'a>>(source: &'a str) -> Result<V, String> {
        preceded(space, value).parse(source.as_bytes()).map_err(|error| error.to_string())
    }
}

pub mod expr {
    use crate::model::*;
    use winnow::combinator::{delimited, dispatch, fail, opt, peek, preceded, repeat, terminated};
    use winnow::token::{any, one_of};
    use winnow::{Parser, ascii::digit1, ascii::space0};
    type Result<T, E = winnow::error::EmptyError> = winnow::Result<T, E>;

    fn atom(input: &mut &[u8]) -> Result<i64> {
        let atom = dispatch! {peek(any);
            b'0'..=b'9' => digit1.map(int),
            b'(' => delimited(b'(', sum, b')'),
            b'-' => preceded(b'-', atom).map(i64::wrapping_neg),
            _ => fail,
        };
        delimited(space0, atom, space0).parse_next(input)
    }

    fn term(input: &mut &[u8]) -> Result<i64> {
        let mut a = atom(input)?;
        while let Some(op) = opt(one_of((b'*', b'/'))).parse_next(input)? {
            let b = atom(input)?;
            a = if op == b'*' { a.wrapping_mul(b) } else { div(a, b) };
        }
        Ok(a)
    }

    fn sum(input: &mut &[u8]) -> Result<i64> {
        let mut a = term(input)?;
        while let Some(op) = opt(one_of((b'+', b'-'))).parse_next(input)? {
            let b = term(input)?;
            a = if op == b'+' { a.wrapping_add(b) } else { a.wrapping_sub(b) };
        }
        Ok(a)
    }

    pub fn parse(source: &str) -> Result<Vec<i64>, String> {
        terminated(repeat(0.., terminated(sum, b'\n')), space0)
            .parse(source.as_bytes())
            .map_err(|error| error.to_string())
    }
}

pub mod stmts {
    use crate::model::*;
    use winnow::combinator::{Infix, alt, delimited, dispatch, empty, expression, fail};
    use winnow::combinator::{opt, peek, preceded, repeat, separated, terminated};
    use winnow::token::{any, take_till, take_while};
    use winnow::{Parser, ascii::digit1};
    type Result<T, E = winnow::error::EmptyError> = winnow::Result<T, E>;

    fn space(input: &mut &[u8]) -> Result<()> {
        loop {
            take_while(0.., (b' ', b'\n', b'\r', b'\t')).parse_next(input)?;
            if opt(("//", take_till(0.., b'\n'))).parse_next(input)?.is_none() {
                return Ok(());
            }
        }
    }

    fn symbol<'a>(b: u8) -> impl Parser<&'a [u8], (), winnow::error::EmptyError> {
        preceded(b, space)
    }

    fn word<'a>(input: &mut &'a [u8]) -> Result<&'a str> {
        let word = take_while(1.., (b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9', b'_'));
        terminated(word.verify(|w: &[u8]| !w[0].is_ascii_digit()), space)
            .map(|w| unsafe { ascii_delimited(w) })
            .parse_next(input)
    }

    fn name<'a>(input: &mut &'a [u8]) -> Result<&'a str> {
        word.verify(|w: &str| !is_keyword(w.as_bytes())).parse_next(input)
    }

    fn args<'a>(input: &mut &'a [u8]) -> Result<Vec<Expr<'a>>> {
        delimited(symbol(b'('), separated(0.., expr, symbol(b',')), symbol(b')')).parse_next(input)
    }

    fn paren<'a>(input: &mut &'a [u8]) -> Result<Expr<'a>> {
        delimited(symbol(b'('), expr, symbol(b')')).parse_next(input)
    }

    fn atom<'a>(input: &mut &'a [u8]) -> Result<Expr<'a>> {
        dispatch! {peek(any);
            b'0'..=b'9' => terminated(digit1, space).map(|d| Expr::Num(int(d))),
            b'(' => paren,
            b'-' => preceded(symbol(b'-'), atom).map(|e| unary(UnOp::Neg, e)),
            b'!' => preceded(symbol(b'!'), atom).map(|e| unary(UnOp::Not, e)),
            _ => (name, opt(args)).map(|(n, a)| a.map_or(Expr::Var(n), |a| Expr::Call(n, a))),
        }
        .parse_next(input)
    }

    fn expr<'a>(input: &mut &'a [u8]) -> Result<Expr<'a>> {
        macro_rules! left {
            ($power:literal, $op:ident) => {
                Infix::Left($power, |_, a, b| Ok(binary(Op::$op, a, b)))
            };
        }
        let op = dispatch! {any;
            b'|' => b'|'.value(left!(1, Or)),
            b'&' => b'&'.value(left!(3, And)),
            b'=' => b'='.value(left!(5, Eq)),
            b'!' => b'='.value(left!(5, Ne)),
            b'<' => opt(b'=').map(|eq| if eq.is_some() { left!(7, Le) } else { left!(7, Lt) }),
            b'>' => opt(b'=').map(|eq| if eq.is_some() { left!(7, Ge) } else { left!(7, Gt) }),
            b'+' => empty.value(left!(9, Add)),
            b'-' => empty.value(left!(9, Sub)),
            b'*' => empty.value(left!(11, Mul)),
            b'/' => empty.value(left!(11, Div)),
            b'%' => empty.value(left!(11, Rem)),
            _ => fail,
        };
        expression(atom).infix(terminated(op, space)).parse_next(input)
    }

    fn block<'a>(input: &mut &'a [u8]) -> Result<Vec<Stmt<'a>>> {
        delimited(symbol(b'{'), repeat(0.., stmt), symbol(b'}')).parse_next(input)
    }

    fn if_rest<'a>(input: &mut &'a [u8]) -> Result<Stmt<'a>> {
        let keyword = |k: &'static str| word.verify(move |w: &str| w == k);
        let otherwise = preceded(
            (peek("else"), keyword("else")),
            alt((block.map(Stmt::Block), preceded(keyword("if"), if_rest))),
        );
        Ok(Stmt::If(paren(input)?, block(input)?, opt(otherwise.map(Box::new)).parse_next(input)?))
    }

    fn stmt<'a>(input: &mut &'a [u8]) -> Result<Stmt<'a>> {
        let value = || preceded(symbol(b'='), expr);
        dispatch! {opt(word);
            None => block.map(Stmt::Block),
            Some("int") => terminated((name, opt(value())), symbol(b';')).map(|(n, e)| Stmt::Decl(n, e)),
            Some("if") => if_rest,
            Some("while") => (paren, block).map(|(c, b)| Stmt::While(c, b)),
            Some("return") => terminated(opt(expr), symbol(b';')).map(Stmt::Return),
            Some("else") => fail,
            Some(n) => terminated(alt((value().map(|e| Stmt::Assign(n, e)), args.map(|a| Stmt::Call(n, a)))), symbol(b';')),
        }
        .parse_next(input)
    }

    pub fn parse(source: &str) -> Result<Vec<Stmt<'_>>, String> {
        preceded(space, repeat(0.., stmt)).parse(source.as_bytes()).map_err(|error| error.to_string())
    }
}
