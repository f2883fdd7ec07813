//! The `calc`, `json` and `tree_calc` examples.
#![no_main]
#![allow(dead_code)]

#[path = "../../../examples/calc.rs"]
mod calc;
#[path = "../../../examples/json.rs"]
mod json;
#[path = "../../../examples/tree_calc.rs"]
mod tree_calc;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let errors = [calc::run(text, &[], &mut std::io::sink()).err(), json::parse(text.as_bytes()).err()];
    for error in errors.into_iter().flatten().chain(tree_calc::evaluate(text).1) {
        fuzz::check_error(&error, text);
    }
});
