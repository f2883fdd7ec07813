//! Times the parsers of `antlr-rust-runtime` from text to tree.

use antlr4_runtime::ParsedFile;

/// Declares the modules that `run` has generated for a language.
macro_rules! generated {
    ($folder:ident: $($file:ident)+) => {
        mod $folder {$(
            #[allow(dead_code)]
            pub mod $file {
                include!(concat!("generated/", stringify!($folder), "/", stringify!($file), ".rs"));
            }
        )+}
    };
}

generated!(json: json_lexer json_parser);
generated!(sqlite: sq_lite_lexer sq_lite_parser);
generated!(java20: java20_lexer java20_parser);

fn main() {
    let (language, texts) = timing::arguments();
    let (parse, names): (fn(&str) -> _, _) = match language.as_str() {
        "JSON" => {
            use json::{json_lexer::JsonLexer, json_parser::*};
            (|text| parse(text, JsonLexer::new, JsonParser::json), rule_names())
        }
        "SQLite" => {
            use sqlite::{sq_lite_lexer::SqLiteLexer, sq_lite_parser::*};
            (|text| parse(text, SqLiteLexer::new, SqLiteParser::parse), rule_names())
        }
        "Java20" => {
            use java20::{java20_lexer::Java20Lexer, java20_parser::*};
            (|text| parse(text, Java20Lexer::new, Java20Parser::start), rule_names())
        }
        other => panic!("no parser for {other}"),
    };
    let show = |file: ParsedFile| file.tree().to_string_tree_with_names(names);
    timing::report(&texts, |text| parse(text).expect("a valid example"), show);
}
