//! People check in what `parsegen generate` prints, so every later runtime must compile it and run it.
//!
//! Until its format is released, `settings.rs` may be made again, in this folder, by
//! `cargo run -- generate settings.bnf -O tree -o settings.rs`. From then on it must not change: if this test
//! breaks, so do those people's builds. A new format gets a file beside it.

#[deny(warnings)]
mod settings;

use parsegen_runtime::ErrorKind;

#[test]
fn values() {
    let parsed = settings::settings("a.b = [7 - 2 - 1, 2 * (3 - 1)] # note\nno echo; c;");
    assert_eq!(parsed, Ok(vec![("a.b", vec![4, 4]), ("no echo", vec![]), ("c", vec![])]));
    assert_eq!(settings::prefix::settings("c; ]"), Ok((vec![("c", vec![])], " ]")));
}

#[test]
fn errors() {
    let error = settings::settings("a = [1 2]").unwrap_err();
    assert_eq!((error.kind(), error.span().range()), (ErrorKind::Syntax, 7..8));
    assert_eq!(Vec::from_iter(error.expected()), [r#"",""#, r#""]""#, r#""*""#, r#""-""#]);
    assert_eq!(settings::settings("a = [99999999999999999999]").unwrap_err().kind(), ErrorKind::Action);
}

#[test]
fn trees() {
    let tree = settings::tree::settings("a = [1 - 2]");
    assert_eq!(tree.to_sexpr(), "(settings (setting (key a) = [ (sum (sum 1) - (sum 2)) ]))");
    let tree = settings::tree::settings("no echo c;");
    assert_eq!(tree.errors().len(), 1);
    assert_eq!(String::from_iter(tree.tokens().map(|token| token.text())), "no echo c;");
}
