//! chumsky (`EmptyErr`) over a vector of logos tokens, its usual set-up for programming languages.

pub mod stmts {
    use crate::model::*;
    use crate::peers::tokens::stmts::Token::{self, *};
    use chumsky::pratt::{infix, left, prefix};
    use chumsky::{input::MapExtra, prelude::*};

    type Extra<'t, 'b> = MapExtra<'t, 'b, &'t [Token], extra::Default>;

    #[rustfmt::skip]
    fn parser<'t, 'a: 't>(source: &'a str, spans: &'t [logos::Span]) -> impl Parser<'t, &'t [Token], Vec<Stmt<'a>>> {
        let slice = move |_, e: &mut Extra<'t, '_>| &source[spans[e.span().start].clone()];
        let name = just(Ident).map_with(slice);
        let expr = recursive(move |expr| {
            let args = expr.clone().separated_by(just(Comma)).collect().delimited_by(just(LParen), just(RParen));
            let fold = |a, op, b, _: &mut Extra<'t, '_>| binary(op, a, b);
            choice((
                name.then(args.or_not()).map(|(n, a)| a.map_or(Expr::Var(n), |a| Expr::Call(n, a))),
                just(Num).map_with(slice).map(|d: &str| Expr::Num(int(d.as_bytes()))),
                expr.delimited_by(just(LParen), just(RParen)),
            ))
            .pratt((
                prefix(7, select! { Minus => UnOp::Neg, Not => UnOp::Not }, |op, e, _| unary(op, e)),
                infix(left(6), select! { Star => Op::Mul, Slash => Op::Div, Percent => Op::Rem }, fold),
                infix(left(5), select! { Plus => Op::Add, Minus => Op::Sub }, fold),
                infix(left(4), select! { Lt => Op::Lt, Le => Op::Le, Gt => Op::Gt, Ge => Op::Ge }, fold),
                infix(left(3), select! { Eq => Op::Eq, Ne => Op::Ne }, fold),
                infix(left(2), just(And).to(Op::And), fold),
                infix(left(1), just(Or).to(Op::Or), fold),
            ))
        });
        let stmt = recursive(move |stmt| {
            let block = stmt.repeated().collect::<Vec<_>>().delimited_by(just(LBrace), just(RBrace));
            let paren = expr.clone().delimited_by(just(LParen), just(RParen));
            let args = expr.clone().separated_by(just(Comma)).collect().delimited_by(just(LParen), just(RParen));
            let value = just(Assign).ignore_then(expr.clone());
            let if_or_block = recursive(|rest| {
                let head = just(If).ignore_then(paren.clone()).then(block.clone());
                let otherwise = just(Else).ignore_then(rest).map(Box::new);
                head.then(otherwise.or_not()).map(|((c, t), e)| Stmt::If(c, t, e)).or(block.clone().map(Stmt::Block))
            });
            let simple = choice((
                name.then(value.clone()).map(|(n, e)| Stmt::Assign(n, e)),
                name.then(args).map(|(n, a)| Stmt::Call(n, a)),
                just(Int).ignore_then(name).then(value.or_not()).map(|(n, e)| Stmt::Decl(n, e)),
                just(Return).ignore_then(expr.or_not()).map(Stmt::Return),
            ));
            let repeat = just(While).ignore_then(paren).then(block).map(|(c, b)| Stmt::While(c, b));
            choice((simple.then_ignore(just(Semi)), repeat, if_or_block))
        });
        stmt.repeated().collect()
    }

    pub fn parse(source: &str) -> Result<Vec<Stmt<'_>>, String> {
        let lexer = logos::Lexer::<Token>::new(source).spanned();
        let (tokens, spans): (Vec<_>, Vec<_>) = lexer.map(|(t, at)| (t.unwrap_or(Bad), at)).unzip();
        parser(source, &spans).parse(&tokens).into_result().map_err(|errors| errors[0].to_string())
    }
}
