//! rust-peg over bytes, left-factored, with `precedence!`.

pub mod json {
    use crate::model::*;

    peg::parser!(grammar rules() for [u8] {
        rule _ = quiet!{[b' ' | b'\n' | b'\r' | b'\t']*}
        rule digits() = [b'0'..=b'9']+
        rule number() = quiet!{
            "-"? ("0" / digits()) ("." digits())? ([b'e' | b'E'] [b'+' | b'-']? digits())?
        } / expected!("number")
        rule plain() = [^ b'"' | b'\\' | 0..=0x1f]*
        rule escape() = [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't']
            / "u" [b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F']*<4>
        rule string() -> &'input str = "\"" s:$(plain() ("\\" escape() plain())*) "\"" { unsafe { ascii_delimited(s) } }

        rule value() -> Json<'input>
            = s:string() { Json::Str(s) }
            / n:$(number()) { Json::Num(unsafe { ascii_delimited(n) }) }
            / "{" _ m:(member() ** ("," _)) "}" { Json::Object(m) }
            / "[" _ v:(item() ** ("," _)) "]" { Json::Array(v) }
            / "null" { Json::Null }
            / "true" { Json::Bool(true) }
            / "false" { Json::Bool(false) }
        rule item() -> Json<'input> = v:value() _ { v }
        rule member() -> (&'input str, Json<'input>) = k:string() _ ":" _ v:item() { (k, v) }
        pub rule tree() -> Json<'input> = _ v:item() { v }

        rule skip() = (string() {} / number()
            / "{" _ (string() _ ":" _ skip()) ** ("," _) "}"
            / "[" _ skip() ** ("," _) "]"
            / "null" / "true" / "false") _
        pub rule check() = _ skip()
    });

    pub fn tree(source: &str) -> Result<Json<'_>, String> {
        rules::tree(source.as_bytes()).map_err(|error| error.to_string())
    }

    pub fn check(source: &str) -> Result<(), String> {
        rules::check(source.as_bytes()).map_err(|error| error.to_string())
    }
}

pub mod expr {
    use crate::model::*;

    peg::parser!(grammar rules() for [u8] {
        rule _ = quiet!{[b' ' | b'\t']*}
        rule atom() -> i64
            = n:$([b'0'..=b'9']+) _ { int(n) }
            / "(" _ v:sum() ")" _ { v }
            / "-" _ v:atom() { v.wrapping_neg() }
        rule sum() -> i64 = precedence! {
            a:(@) "+" _ b:@ { a.wrapping_add(b) }
            a:(@) "-" _ b:@ { a.wrapping_sub(b) }
            --
            a:(@) "*" _ b:@ { a.wrapping_mul(b) }
            a:(@) "/" _ b:@ { div(a, b) }
            --
            v:atom() { v }
        }
        pub rule lines() -> Vec<i64> = _ v:(v:sum() "\n" _ { v })* { v }
    });

    pub fn parse(source: &str) -> Result<Vec<i64>, String> {
        rules::lines(source.as_bytes()).map_err(|error| error.to_string())
    }
}

pub mod stmts {
    use crate::model::*;

    peg::parser!(grammar rules() for [u8] {
        rule blank() = [b' ' | b'\n' | b'\r' | b'\t']*
        rule _ = quiet!{blank() ("//" [^ b'\n']* blank())*}
        rule tail() = [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_']
        rule end() = !tail() _
        rule name() -> &'input str = w:$([b'a'..=b'z' | b'A'..=b'Z' | b'_'] tail()*) _ {?
            if is_keyword(w) { Err("identifier") } else { Ok(unsafe { ascii_delimited(w) }) }
        }
        rule args() -> Vec<Expr<'input>> = "(" _ a:(expr() ** ("," _)) ")" _ { a }
        rule paren() -> Expr<'input> = "(" _ e:expr() ")" _ { e }
        rule atom() -> Expr<'input>
            = n:name() a:args()? { match a { Some(a) => Expr::Call(n, a), None => Expr::Var(n) } }
            / n:$([b'0'..=b'9']+) _ { Expr::Num(int(n)) }
            / paren()
            / "-" _ e:atom() { unary(UnOp::Neg, e) }
            / "!" _ e:atom() { unary(UnOp::Not, e) }
        rule expr() -> Expr<'input> = precedence! {
            a:(@) "||" _ b:@ { binary(Op::Or, a, b) }
            --
            a:(@) "&&" _ b:@ { binary(Op::And, a, b) }
            --
            a:(@) "==" _ b:@ { binary(Op::Eq, a, b) }
            a:(@) "!=" _ b:@ { binary(Op::Ne, a, b) }
            --
            a:(@) "<=" _ b:@ { binary(Op::Le, a, b) }
            a:(@) "<" _ b:@ { binary(Op::Lt, a, b) }
            a:(@) ">=" _ b:@ { binary(Op::Ge, a, b) }
            a:(@) ">" _ b:@ { binary(Op::Gt, a, b) }
            --
            a:(@) "+" _ b:@ { binary(Op::Add, a, b) }
            a:(@) "-" _ b:@ { binary(Op::Sub, a, b) }
            --
            a:(@) "*" _ b:@ { binary(Op::Mul, a, b) }
            a:(@) "/" _ b:@ { binary(Op::Div, a, b) }
            a:(@) "%" _ b:@ { binary(Op::Rem, a, b) }
            --
            e:atom() { e }
        }
        rule block() -> Vec<Stmt<'input>> = "{" _ s:stmt()* "}" _ { s }
        rule if_or_block() -> Stmt<'input>
            = "if" end() c:paren() t:block() e:("else" end() s:if_or_block() { Box::new(s) })? { Stmt::If(c, t, e) }
            / b:block() { Stmt::Block(b) }
        rule stmt() -> Stmt<'input>
            = "int" end() n:name() e:("=" _ e:expr() { e })? ";" _ { Stmt::Decl(n, e) }
            / "while" end() c:paren() b:block() { Stmt::While(c, b) }
            / "return" end() e:expr()? ";" _ { Stmt::Return(e) }
            / if_or_block()
            / n:name() s:("=" _ e:expr() { Stmt::Assign(n, e) } / a:args() { Stmt::Call(n, a) }) ";" _ { s }
        pub rule program() -> Vec<Stmt<'input>> = _ s:stmt()* { s }
    });

    pub fn parse(source: &str) -> Result<Vec<Stmt<'_>>, String> {
        rules::program(source.as_bytes()).map_err(|error| error.to_string())
    }
}
