//! The list of entries. To add one, add a line that names a `fn(&str) -> Result<T, impl Display>`.

use crate::entry::{Entry, HAND_TUNED, Output, PARSEGEN, SERDE_JSON};
use crate::peers::{self, logos_rd};
use crate::workload::Workload::{self, *};
use crate::{hand_tuned, ours};

/// For each workload: how a result becomes an `Output`, and the parsers by name.
macro_rules! entries {
    ($($workload:ident as $output:path { $($name:expr => $parse:expr,)+ })+) => {
        [$($(Entry {
            workload: $workload,
            name: $name,
            parse: |source| $parse(source).map($output).map_err(|error| error.to_string()),
        },)+)+]
    };
}

/// The entries for `workload` that the enabled features provide.
pub fn entries(workload: Workload) -> Vec<Entry> {
    let mut all = quick_to_build();
    #[cfg(feature = "all-peers")]
    all.extend(slow_to_build());
    #[cfg(feature = "trees")]
    all.extend(entries! {
        JsonTree as Output::syntax { PARSEGEN => ours::trees::json, }
        StmtsTree as Output::syntax { PARSEGEN => ours::trees::stmts, }
    });
    all.retain(|entry| entry.workload == workload);
    all
}

fn quick_to_build() -> Vec<Entry> {
    Vec::from(entries! {
        JsonValue as Output::Json {
            "logos+rd" => logos_rd::json::parse,
            HAND_TUNED => hand_tuned::json::parse,
            PARSEGEN => ours::json::build::value,
        }
        JsonValue as Output::Serde {
            SERDE_JSON => peers::serde_json::value,
        }
        JsonCheck as Output::Valid {
            "logos+rd" => logos_rd::json::parse,
            HAND_TUNED => hand_tuned::json::parse,
            PARSEGEN => ours::json::check::value,
            SERDE_JSON => peers::serde_json::check,
        }
        ExprEval as Output::Lines {
            "logos+rd" => logos_rd::expr::parse,
            HAND_TUNED => hand_tuned::expr::parse,
            PARSEGEN => ours::expr::grammar::lines,
        }
        StmtsAst as Output::Program {
            "logos+rd" => logos_rd::stmts::parse,
            HAND_TUNED => hand_tuned::stmts::parse,
            PARSEGEN => ours::stmts::grammar::program,
        }
    })
}

#[cfg(feature = "all-peers")]
fn slow_to_build() -> Vec<Entry> {
    use peers::{chumsky, chumsky_logos, lalrpop, lelwel, peg, pest, simd_json, winnow};
    Vec::from(entries! {
        JsonValue as Output::Json {
            "winnow" => winnow::json::parse,
            "peg" => peg::json::tree,
            "lalrpop+logos-ascent" => lalrpop::ascent::tree,
            "lalrpop+logos" => lalrpop::table::tree,
            "lalrpop" => lalrpop::builtin::tree,
            "chumsky" => chumsky::json::tree,
            "pest" => pest::json::tree,
        }
        JsonValue as Output::Valid {
            crate::entry::SIMD_JSON => simd_json::tape,
        }
        JsonCheck as Output::Valid {
            crate::entry::SIMD_JSON => simd_json::tape,
            "winnow" => winnow::json::parse,
            "peg" => peg::json::check,
            "lalrpop+logos-ascent" => lalrpop::ascent::check,
            "lalrpop+logos" => lalrpop::table::check,
            "lalrpop" => lalrpop::builtin::check,
            "chumsky" => chumsky::json::check,
            "pest" => pest::json::check,
        }
        ExprEval as Output::Lines {
            "winnow" => winnow::expr::parse,
            "peg" => peg::expr::parse,
            "lalrpop+logos-ascent" => lalrpop::ascent::expr,
            "lalrpop+logos" => lalrpop::table::expr,
            "lalrpop" => lalrpop::builtin::expr,
            "chumsky" => chumsky::expr::parse,
            "pest" => pest::expr::parse,
        }
        StmtsAst as Output::Program {
            "winnow" => winnow::stmts::parse,
            "peg" => peg::stmts::parse,
            "lalrpop+logos-ascent" => lalrpop::ascent::stmts,
            "lalrpop+logos" => lalrpop::table::stmts,
            "lalrpop" => lalrpop::builtin::stmts,
            "chumsky" => chumsky::stmts::parse,
            "chumsky+logos" => chumsky_logos::stmts::parse,
            "pest" => pest::stmts::parse,
        }
        JsonTree as Output::syntax {
            "lelwel" => lelwel::json::tree,
            "pest" => pest::json::pairs,
        }
        StmtsTree as Output::syntax {
            "lelwel" => lelwel::stmts::tree,
            "pest" => pest::stmts::pairs,
        }
    })
}
