//! chumsky over bytes, nothing boxed, default features (so `stacker` is on).
//! The error type is the fastest one, which holds nothing.

pub mod json {
    use crate::model::*;
    use chumsky::prelude::*;

    fn parser<'a>() -> impl Parser<'a, &'a [u8], Json<'a>> {
        let class = |f: fn(&u8) -> bool| any().filter(f);
        let space = any().filter(|b| matches!(b, b' ' | b'\n' | b'\r' | b'\t')).repeated();
        let symbol = move |b: u8| just(b).then_ignore(space);
        let digits = any().filter(u8::is_ascii_digit).repeated().at_least(1);
        let number = just(b'-')
            .or_not()
            .then(just(b'0').ignored().or(digits))
            .then(just(b'.').then(digits).or_not())
            .then(one_of(b"eE").then(one_of(b"+-").or_not()).then(digits).or_not())
            .to_slice();
        let plain = any().filter(|&b| b != b'"' && b != b'\\' && b >= 0x20).repeated();
        let unicode = just(b'u').ignore_then(class(u8::is_ascii_hexdigit).repeated().exactly(4));
        let escape = just(b'\\').then(one_of(b"\"\\/bfnrt").ignored().or(unicode));
        let body = plain.then(escape.then(plain).repeated()).to_slice();
        let string = body.map(|s| unsafe { ascii_delimited(s) }).delimited_by(just(b'"'), just(b'"'));
        space.ignore_then(recursive(move |value| {
            let member = string.then_ignore(space).then_ignore(symbol(b':')).then(value.clone());
            choice((
                string.map(Json::Str),
                number.map(|s| Json::Num(unsafe { ascii_delimited(s) })),
                member
                    .separated_by(symbol(b','))
                    .collect()
                    .delimited_by(symbol(b'{'), just(b'}'))
                    .map(Json::Object),
                value
                    .separated_by(symbol(b','))
                    .collect()
                    .delimited_by(symbol(b'['), just(b']'))
                    .map(Json::Array),
                just(b"null").map(|_| Json::Null),
                just(b"true").map(|_| Json::Bool(true)),
                just(b"false").map(|_| Json::Bool(false)),
            ))
            .then_ignore(space)
        }))
    }

    pub fn tree(source: &str) -> Result<Json<'_>, String> {
        parser().parse(source.as_bytes()).into_result().map_err(|errors| errors[0].to_string())
    }

    pub fn check(source: &str) -> Result<(), String> {
        parser().check(source.as_bytes()).into_result().map_err(|errors| errors[0].to_string())
    }
}

pub mod expr {
    use crate::model::*;
    use chumsky::prelude::*;

    fn parser<'a>() -> impl Parser<'a, &'a [u8], Vec<i64>> {
        let space = any().filter(|b| matches!(b, b' ' | b'\t')).repeated();
        let sum = recursive(move |sum| {
            let number = any().filter(u8::is_ascii_digit).repeated().at_least(1).to_slice().map(int);
            let atom = number.or(sum.delimited_by(just(b'('), just(b')')));
            let atom =
                just(b'-').then(space).repeated().foldr(atom, |_, v: i64| v.wrapping_neg()).padded_by(space);
            let term = atom.clone().foldl(one_of([b'*', b'/']).then(atom).repeated(), |a, (op, b)| {
                if op == b'*' { a.wrapping_mul(b) } else { div(a, b) }
            });
            term.clone().foldl(one_of([b'+', b'-']).then(term).repeated(), |a, (op, b)| {
                if op == b'+' { a.wrapping_add(b) } else { a.wrapping_sub(b) }
            })
        });
        sum.then_ignore(just(b'\n')).repeated().collect().then_ignore(space)
    }

    pub fn parse(source: &str) -> Result<Vec<i64>, String> {
        parser().parse(source.as_bytes()).into_result().map_err(|errors| errors[0].to_string())
    }
}

pub mod stmts {
    use crate::model::*;
    use chumsky::pratt::{infix, left, prefix};
    use chumsky::prelude::*;

    fn parser<'a>() -> impl Parser<'a, &'a [u8], Vec<Stmt<'a>>> {
        let blank = any().filter(|b| matches!(b, b' ' | b'\n' | b'\r' | b'\t')).repeated();
        let comment = just(b"//").then(any().filter(|&b| b != b'\n').repeated());
        let space = blank.then(comment.then(blank).repeated()).ignored();
        let symbol = move |b: u8| just(b).then_ignore(space);
        let tail = any().filter(|b: &u8| b.is_ascii_alphanumeric() || *b == b'_');
        let keyword = move |k: &'static str| just(k.as_bytes()).then(tail.not()).ignore_then(space);
        let word =
            any().filter(|b: &u8| b.is_ascii_alphabetic() || *b == b'_').then(tail.repeated()).to_slice();
        let name =
            word.filter(|w: &&[u8]| !is_keyword(w)).map(|w| unsafe { ascii_delimited(w) }).then_ignore(space);
        let number = any().filter(u8::is_ascii_digit).repeated().at_least(1).to_slice().then_ignore(space);

        let expr = recursive(move |expr| {
            let args =
                expr.clone().separated_by(symbol(b',')).collect().delimited_by(symbol(b'('), symbol(b')'));
            let fold = |a, op, b, _: &mut chumsky::input::MapExtra<'a, '_, &'a [u8], extra::Default>| {
                binary(op, a, b)
            };
            let one = |b: u8, op: Op| just(b).to(op);
            let two = |b: &'static [u8; 2], op: Op| just(b).to(op);
            let cmp = choice((two(b"<=", Op::Le), one(b'<', Op::Lt), two(b">=", Op::Ge), one(b'>', Op::Gt)));
            choice((
                name.then(args.or_not()).map(|(n, a)| a.map_or(Expr::Var(n), |a| Expr::Call(n, a))),
                number.map(|d| Expr::Num(int(d))),
                expr.delimited_by(symbol(b'('), symbol(b')')),
            ))
            .pratt((
                prefix(7, symbol(b'-').to(UnOp::Neg).or(symbol(b'!').to(UnOp::Not)), |op, e, _| unary(op, e)),
                infix(
                    left(6),
                    choice((one(b'*', Op::Mul), one(b'/', Op::Div), one(b'%', Op::Rem))).then_ignore(space),
                    fold,
                ),
                infix(left(5), one(b'+', Op::Add).or(one(b'-', Op::Sub)).then_ignore(space), fold),
                infix(left(4), cmp.then_ignore(space), fold),
                infix(left(3), two(b"==", Op::Eq).or(two(b"!=", Op::Ne)).then_ignore(space), fold),
                infix(left(2), two(b"&&", Op::And).then_ignore(space), fold),
                infix(left(1), two(b"||", Op::Or).then_ignore(space), fold),
            ))
        });
        let stmt = recursive(move |stmt| {
            let block = stmt.repeated().collect::<Vec<_>>().delimited_by(symbol(b'{'), symbol(b'}'));
            let paren = expr.clone().delimited_by(symbol(b'('), symbol(b')'));
            let args =
                expr.clone().separated_by(symbol(b',')).collect().delimited_by(symbol(b'('), symbol(b')'));
            let value = symbol(b'=').ignore_then(expr.clone());
            let if_or_block = recursive(|rest| {
                let head = keyword("if").ignore_then(paren.clone()).then(block.clone());
                let otherwise = keyword("else").ignore_then(rest).map(Box::new);
                head.then(otherwise.or_not())
                    .map(|((c, t), e)| Stmt::If(c, t, e))
                    .or(block.clone().map(Stmt::Block))
            });
            let simple = choice((
                keyword("int").ignore_then(name).then(value.clone().or_not()).map(|(n, e)| Stmt::Decl(n, e)),
                keyword("return").ignore_then(expr.or_not()).map(Stmt::Return),
                name.then(value.map(Ok).or(args.map(Err))).map(|(n, rest)| match rest {
                    Ok(e) => Stmt::Assign(n, e),
                    Err(a) => Stmt::Call(n, a),
                }),
            ));
            let repeat = keyword("while").ignore_then(paren).then(block).map(|(c, b)| Stmt::While(c, b));
            choice((simple.then_ignore(symbol(b';')), repeat, if_or_block))
        });
        space.ignore_then(stmt.repeated().collect())
    }

    pub fn parse(source: &str) -> Result<Vec<Stmt<'_>>, String> {
        parser().parse(source.as_bytes()).into_result().map_err(|errors| errors[0].to_string())
    }
}
