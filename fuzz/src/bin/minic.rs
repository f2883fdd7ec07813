//! The parser of the `minic` example.
#![no_main]
#![allow(dead_code)]

#[path = "../../../examples/minic/ast.rs"]
mod ast;
#[path = "../../../examples/minic/grammar.rs"]
mod grammar;
#[path = "../../../examples/minic/literals.rs"]
mod literals;
#[path = "../../../examples/minic/scopes.rs"]
mod scopes;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let first = grammar::c::program(text, &mut grammar::Context::default()).err();
    let (_, all) = grammar::c::recover::program(text, &mut grammar::Context::default());
    assert!(first.is_none() || !all.is_empty());
    first.iter().chain(&all).for_each(|error| fuzz::check_error(error, text));
});
