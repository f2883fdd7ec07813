//! The parser of the `lua` example.
#![no_main]

#[path = "../../../examples/lua/ast.rs"]
mod ast;
#[path = "../../../examples/lua/grammar.rs"]
mod grammar;
#[path = "../../../examples/lua/strings.rs"]
mod strings;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = grammar::lua::chunk(text, &mut ast::Ast::default()) {
        fuzz::check_error(&error, text);
    }
});
