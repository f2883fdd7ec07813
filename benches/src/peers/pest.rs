//! pest with atomic tokens, silent wrappers and `PrattParser`; walking the pairs is part of the time.

impl<R: pest::RuleType> crate::entry::SyntaxTree for pest::iterators::Pairs<'_, R> {
    fn elements(&self) -> usize {
        self.clone().flatten().count()
    }
}

pub mod json {
    use crate::model::*;
    use pest::Parser;
    use pest::iterators::{Pair, Pairs};

    #[derive(pest_derive::Parser)]
    #[grammar_inline = r#"
        ws     = _{ (" " | "\n" | "\r" | "\t")* }
        num    = _{ "-"? ~ ("0" | ASCII_DIGIT+) ~ ("." ~ ASCII_DIGIT+)? ~ (("e" | "E") ~ ("+" | "-")? ~ ASCII_DIGIT+)? }
        escape = _{ "\"" | "\\" | "/" | "b" | "f" | "n" | "r" | "t" | "u" ~ ASCII_HEX_DIGIT{4} }
        str    = _{ "\"" ~ (']'..'\u{10FFFF}' | '#'..'[' | ' '..'!' | "\\" ~ escape)* ~ "\"" }

        number = @{ num }
        string = @{ str }
        null   =  { "null" }
        bool   =  { "true" | "false" }
        member = _{ string ~ ws ~ ":" ~ value }
        object =  { "{" ~ ws ~ (member ~ ("," ~ ws ~ member)*)? ~ "}" }
        array  =  { "[" ~ (value ~ ("," ~ value)* | ws) ~ "]" }
        value  = _{ ws ~ (string | number | object | array | null | bool) ~ ws }
        tree   = _{ SOI ~ value ~ EOI }

        pair   = _{ str ~ ws ~ ":" ~ skip }
        skip   = _{ ws ~ (str | num | "{" ~ ws ~ (pair ~ ("," ~ ws ~ pair)*)? ~ "}"
                   | "[" ~ (skip ~ ("," ~ skip)* | ws) ~ "]" | "null" | "true" | "false") ~ ws }
        check  = @{ SOI ~ skip ~ EOI }
    "#]
    struct Grammar;

    fn unquote(pair: Pair<'_, Rule>) -> &str {
        let s = pair.as_str();
        &s[1..s.len() - 1]
    }

    fn build(pair: Pair<'_, Rule>) -> Json<'_> {
        match pair.as_rule() {
            Rule::string => Json::Str(unquote(pair)),
            Rule::number => Json::Num(pair.as_str()),
            Rule::bool => Json::Bool(pair.as_str() == "true"),
            Rule::array => Json::Array(pair.into_inner().map(build).collect()),
            Rule::object => {
                let mut children = pair.into_inner();
                Json::Object(
                    (0..children.len() / 2)
                        .map(|_| (unquote(children.next().unwrap()), build(children.next().unwrap())))
                        .collect(),
                )
            }
            _ => Json::Null,
        }
    }

    pub fn pairs(source: &str) -> Result<Pairs<'_, Rule>, String> {
        Grammar::parse(Rule::tree, source).map_err(|error| error.to_string())
    }

    pub fn tree(source: &str) -> Result<Json<'_>, String> {
        Ok(build(pairs(source)?.next().unwrap()))
    }

    pub fn check(source: &str) -> Result<(), String> {
        Grammar::parse(Rule::check, source).map(drop).map_err(|error| error.to_string())
    }
}

pub mod expr {
    use crate::model::*;
    use pest::pratt_parser::{Assoc::Left, Op, PrattParser};
    use pest::{Parser, iterators::Pair};

    #[derive(pest_derive::Parser)]
    #[grammar_inline = r#"
        ws = _{ (" " | "\t")* }
        num = @{ ASCII_DIGIT+ }
        add = { "+" }  sub = { "-" }  mul = { "*" }  div = { "/" }  neg = { "-" }
        atom = _{ ws ~ (num | "(" ~ sum ~ ")" | neg ~ atom) ~ ws }
        sum = { atom ~ ((add | sub | mul | div) ~ atom)* }
        lines = _{ SOI ~ (sum ~ "\n")* ~ ws ~ EOI }
    "#]
    struct Grammar;

    fn eval(pratt: &PrattParser<Rule>, pair: Pair<Rule>) -> i64 {
        if pair.as_rule() == Rule::num {
            return int(pair.as_str().as_bytes());
        }
        pratt
            .map_primary(|pair| eval(pratt, pair))
            .map_prefix(|_, v| v.wrapping_neg())
            .map_infix(|a, op, b| match op.as_rule() {
                Rule::add => a.wrapping_add(b),
                Rule::sub => a.wrapping_sub(b),
                Rule::mul => a.wrapping_mul(b),
                _ => div(a, b),
            })
            .parse(pair.into_inner())
    }

    pub fn parse(source: &str) -> Result<Vec<i64>, String> {
        let pratt = PrattParser::new()
            .op(Op::infix(Rule::add, Left) | Op::infix(Rule::sub, Left))
            .op(Op::infix(Rule::mul, Left) | Op::infix(Rule::div, Left))
            .op(Op::prefix(Rule::neg));
        let lines = Grammar::parse(Rule::lines, source).map_err(|error| error.to_string())?;
        Ok(lines.filter(|pair| pair.as_rule() == Rule::sum).map(|pair| eval(&pratt, pair)).collect())
    }
}

pub mod stmts {
    use crate::model::*;
    use pest::Parser;
    use pest::iterators::{Pair, Pairs};
    use pest::pratt_parser::{Assoc::Left, Op as Operator, PrattParser};

    // Explicit `ws` instead of WHITESPACE/COMMENT, which would run between all terms.
    #[derive(pest_derive::Parser)]
    #[grammar_inline = r#"
        blank = _{ (" " | "\n" | "\r" | "\t")* }
        ws = _{ blank ~ ("//" ~ (!"\n" ~ ANY)* ~ blank)* }
        tail = _{ 'a'..'z' | "_" | 'A'..'Z' | '0'..'9' }
        end = _{ !tail ~ ws }
        name = @{ !(("int" | "if" | "else" | "while" | "return") ~ !tail) ~ ('a'..'z' | 'A'..'Z' | "_") ~ tail* }
        num = @{ ASCII_DIGIT+ }
        or = { "||" }  and = { "&&" }  eq = { "==" | "!=" }  cmp = { "<=" | "<" | ">=" | ">" }
        add = { "+" | "-" }  mul = { "*" | "/" | "%" }  pre = { "-" | "!" }
        args = { "(" ~ ws ~ (expr ~ ("," ~ ws ~ expr)*)? ~ ")" }
        paren = _{ "(" ~ ws ~ expr ~ ")" ~ ws }
        atom = _{ name ~ ws ~ (args ~ ws)? | num ~ ws | paren | pre ~ ws ~ atom }
        expr = { atom ~ ((add | mul | cmp | eq | and | or) ~ ws ~ atom)* }
        block = { "{" ~ ws ~ stmt* ~ "}" ~ ws }
        decl = { "int" ~ end ~ name ~ ws ~ ("=" ~ ws ~ expr)? ~ ";" ~ ws }
        branch = { "if" ~ end ~ paren ~ block ~ ("else" ~ end ~ (block | branch))? }
        repeat = { "while" ~ end ~ paren ~ block }
        ret = { "return" ~ end ~ expr? ~ ";" ~ ws }
        simple = { name ~ ws ~ ("=" ~ ws ~ expr | args ~ ws) ~ ";" ~ ws }
        stmt = _{ simple | decl | branch | repeat | ret | block }
        program = _{ SOI ~ ws ~ stmt* ~ EOI }
    "#]
    struct Grammar;
    type Pratt = PrattParser<Rule>;

    fn args<'a>(pratt: &Pratt, pair: Pair<'a, Rule>) -> Vec<Expr<'a>> {
        pair.into_inner().map(|pair| expr(pratt, pair)).collect()
    }

    #[rustfmt::skip]
    fn expr<'a>(pratt: &Pratt, pair: Pair<'a, Rule>) -> Expr<'a> {
        pratt
            .map_primary(|pair| match pair.as_rule() {
                Rule::name => Expr::Var(pair.as_str()),
                Rule::num => Expr::Num(int(pair.as_str().as_bytes())),
                _ => expr(pratt, pair),
            })
            .map_prefix(|op, e| unary(if op.as_str() == "-" { UnOp::Neg } else { UnOp::Not }, e))
            .map_postfix(|callee, pair| match callee {
                Expr::Var(name) => Expr::Call(name, args(pratt, pair)),
                _ => unreachable!(),
            })
            .map_infix(|a, op, b| binary(match op.as_str() {
                "||" => Op::Or, "&&" => Op::And, "==" => Op::Eq, "!=" => Op::Ne,
                "<" => Op::Lt, "<=" => Op::Le, ">" => Op::Gt, ">=" => Op::Ge,
                "+" => Op::Add, "-" => Op::Sub, "*" => Op::Mul, "/" => Op::Div, _ => Op::Rem,
            }, a, b))
            .parse(pair.into_inner())
    }

    fn stmt<'a>(pratt: &Pratt, pair: Pair<'a, Rule>) -> Stmt<'a> {
        let exp = |pair| expr(pratt, pair);
        let block = |pair: Pair<'a, Rule>| pair.into_inner().map(|s| stmt(pratt, s)).collect();
        let rule = pair.as_rule();
        if rule == Rule::block {
            return Stmt::Block(block(pair));
        }
        let mut children = pair.into_inner();
        let Some(first) = children.next() else { return Stmt::Return(None) };
        match (rule, children.next()) {
            (Rule::decl, init) => Stmt::Decl(first.as_str(), init.map(exp)),
            (Rule::branch, Some(b)) => {
                Stmt::If(exp(first), block(b), children.next().map(|s| Box::new(stmt(pratt, s))))
            }
            (Rule::repeat, Some(b)) => Stmt::While(exp(first), block(b)),
            (_, Some(a)) if a.as_rule() == Rule::args => Stmt::Call(first.as_str(), args(pratt, a)),
            (_, Some(e)) => Stmt::Assign(first.as_str(), exp(e)),
            (_, None) => Stmt::Return(Some(exp(first))),
        }
    }

    pub fn pairs(source: &str) -> Result<Pairs<'_, Rule>, String> {
        Grammar::parse(Rule::program, source).map_err(|error| error.to_string())
    }

    pub fn parse(source: &str) -> Result<Vec<Stmt<'_>>, String> {
        let levels = [Rule::or, Rule::and, Rule::eq, Rule::cmp, Rule::add, Rule::mul];
        let pratt =
            levels.into_iter().fold(Pratt::new(), |pratt, rule| pratt.op(Operator::infix(rule, Left)));
        let pratt = pratt.op(Operator::prefix(Rule::pre)).op(Operator::postfix(Rule::args));
        Ok(pairs(source)?.filter(|pair| pair.as_rule() != Rule::EOI).map(|pair| stmt(&pratt, pair)).collect())
    }
}
