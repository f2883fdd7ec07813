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
    if let Err(error) = grammar::c::program(text, &mut grammar::Context::default()) {
        fuzz::check_error(&error, text);
    }
});
