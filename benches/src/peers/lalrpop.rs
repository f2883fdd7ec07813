//! lalrpop three ways; the rules are in grammars/. Parsers are built once and reused.
use crate::model::{Json, Stmt};
use crate::peers::tokens;
use lalrpop_util::lalrpop_mod;
use std::sync::LazyLock;

macro_rules! entry {
    ($name:ident, $parser:ty, $out:ty) => {
        pub fn $name(source: &str) -> Result<$out, String> {
            static PARSER: LazyLock<$parser> = LazyLock::new(<$parser>::new);
            PARSER.parse(source).map_err(|error| error.to_string())
        }
    };
    ($name:ident, $parser:ty, $out:ty, $token:ty) => {
        pub fn $name(source: &str) -> Result<$out, String> {
            let lexer = logos::Lexer::<$token>::new(source).spanned();
            let tokens = lexer.map(|(token, at)| token.map(|t| (at.start, t, at.end)).map_err(|()| at.start));
            <$parser>::new()
                .parse(source, tokens)
                .map_err(|error| error.map_token(|t| format!("{t:?}")).to_string())
        }
    };
}

/// Built-in regex lexer, table-driven parser.
pub mod builtin {
    use super::*;
    lalrpop_mod!(json_builtin);
    lalrpop_mod!(expr_builtin);
    lalrpop_mod!(stmts_builtin);
    entry!(tree, json_builtin::TreeParser, Json<'_>);
    entry!(check, json_builtin::CheckParser, ());
    entry!(expr, expr_builtin::LinesParser, Vec<i64>);
    entry!(stmts, stmts_builtin::ProgramParser, Vec<Stmt<'_>>);
}

/// logos lexer, table-driven parser (lalrpop's default back end).
pub mod table {
    use super::*;
    lalrpop_mod!(json_logos);
    lalrpop_mod!(expr_logos);
    lalrpop_mod!(stmts_logos);
    entry!(tree, json_logos::TreeParser, Json<'_>, tokens::json::Token);
    entry!(check, json_logos::CheckParser, (), tokens::json::Token);
    entry!(expr, expr_logos::LinesParser, Vec<i64>, tokens::expr::Token);
    entry!(stmts, stmts_logos::ProgramParser, Vec<Stmt<'_>>, tokens::stmts::Token);
}

/// logos lexer, `#[recursive_ascent]` parser.
pub mod ascent {
    use super::*;
    lalrpop_mod!(json_ascent);
    lalrpop_mod!(expr_ascent);
    lalrpop_mod!(stmts_ascent);
    entry!(tree, json_ascent::TreeParser, Json<'_>, tokens::json::Token);
    entry!(check, json_ascent::CheckParser, (), tokens::json::Token);
    entry!(expr, expr_ascent::LinesParser, Vec<i64>, tokens::expr::Token);
    entry!(stmts, stmts_ascent::ProgramParser, Vec<Stmt<'_>>, tokens::stmts::Token);
}
