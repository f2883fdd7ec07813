use parsegen::{Error, ErrorKind};

use crate::ast::{Ast, Exp, ExpId, Stat, Var};
use crate::grammar::lua;

fn parse(text: &str) -> Result<Ast<'_>, Error> {
    let mut ast = Ast::default();
    lua::chunk(crate::without_shebang(text), &mut ast).map(|_| ast)
}

fn show(ast: &Ast<'_>, id: ExpId) -> String {
    match &ast.exps[id.0] {
        Exp::Numeral(text) | Exp::Var(Var::Name(text)) => (*text).to_owned(),
        Exp::Var(Var::Field { table, name }) => format!("{}.{name}", show(ast, *table)),
        Exp::Var(Var::Index { table, key }) => format!("{}[{}]", show(ast, *table), show(ast, *key)),
        Exp::Call(call) => {
            let method = call.method.map(|name| format!(":{name}")).unwrap_or_default();
            format!("{}{method}/{}", show(ast, call.callee), call.arguments.len())
        }
        Exp::Unary(op, operand) => format!("{op:?}({})", show(ast, *operand)),
        Exp::Binary(op, l, r) => format!("{op:?}({} {})", show(ast, *l), show(ast, *r)),
        Exp::String(bytes) => bytes.escape_ascii().to_string(),
        other => format!("{other:?}"),
    }
}

#[track_caller]
fn check(exp: &str, expected: &str) {
    let text = format!("return {exp}");
    let ast = parse(&text).unwrap();
    assert_eq!(show(&ast, ExpId(ast.exps.len() - 1)), expected);
}

#[test]
fn operators_bind_as_the_manual_says() {
    check("1 - 2 - 3 * 4", "Subtract(Subtract(1 2) Multiply(3 4))");
    check("-a ^ -b ^ c", "Negate(Power(a Negate(Power(b c))))");
    check("a .. b .. c + 1 << 2", "ShiftLeft(Concatenate(a Concatenate(b Add(c 1))) 2)");
    check("a | b ~ ~c & d", "BitOr(a BitXor(b BitAnd(BitNot(c) d)))");
    check("not a == b or c and #d", "Or(Equal(Not(a) b) And(c Length(d)))");
}

#[test]
fn variables_and_calls_chain_to_the_left() {
    check("a.b[1](2, 3):c{}.d'e'", "a.b[1]/2:c/1.d/1");
    let ast = parse("f().x, y = 1 f.x() a = f\n(g).x()").unwrap();
    assert!(matches!(ast.blocks[0].stats[..], [Stat::Assign { .. }, Stat::Call(_), Stat::Assign { .. }]));
}

#[test]
fn strings_are_decoded() {
    check(
        r#""a\tb\x41\0651\u{e9}\u{20ac}\u{7fffffff}\"""#,
        r#"a\tbAA1\xc3\xa9\xe2\x82\xac\xfd\xbf\xbf\xbf\xbf\xbf\""#,
    );
    check("'a\\z \r\n b\\\r\nc'", r"ab\nc");
    check("[==[\r\n]]\r\n]=]]==]", r"]]\n]=]");
}

#[test]
fn every_kind_of_statement_parses() {
    let text = "\u{feff}#!/usr/bin/lua
        local a <const>, b = 0x.8p-1, 3. --[==[ ]] ]==] ; --[= short
        ::top:: do goto top end --
        while a do break end repeat until b
        if a then elseif b then else end
        for i = 1, 2, 3 do end for k, v in f, t do end
        function a.b:c(x, ...) return ...; end local function f(...) end
        t = { 1; [2] = 3, x = 4, x, } (f)() return";
    assert_eq!(parse(text).unwrap().blocks.last().unwrap().stats.len(), 13);
}

#[test]
fn mistakes_are_located() {
    for (text, rest) in [
        ("f() = 1", "= 1"),
        ("a.b", ""),
        ("(a) = 1", "= 1"),
        ("a = f (g).x = 1", "= 1"),
        ("return 1 x = 2", "x = 2"),
        ("x = 1..2", "1..2"),
        ("x = 1y = 2", "1y = 2"),
        ("x = 'a\\256'", "\\256'"),
        ("x = 'a\nb'", "'a\nb'"),
        ("x = 1 --[[ y = 2", "--[[ y = 2"),
        ("x = [=[ ]]", "[=[ ]]"),
        ("function f(a,) end", ") end"),
    ] {
        let error = parse(text).err().unwrap_or_else(|| panic!("{text} parses"));
        assert_eq!(&text[error.span().start..], rest, "{error}");
    }
}

#[test]
fn long_chains_parse_and_deep_nesting_is_refused() {
    for link in [" + a", ".b", "()", ", a"] {
        assert!(parse(&format!("x = a{}", link.repeat(30_000))).unwrap().exps.len() > 30_000);
    }
    for opening in ["(", "{", "f(", "function() x = "] {
        let error = parse(&format!("x = {}", opening.repeat(30_000))).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Limit, "{opening}: {error}");
    }
}
