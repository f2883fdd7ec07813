//! Any bytes, as a grammar file of each kind.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for path in ["G.bnf", "G.g4", "G.rs", "G.y"] {
        let mut reading = fuzz::read("", path, text);
        parsegen_core::check::check(&reading.grammar, &mut reading.diagnostics);
        fuzz::check_diagnostics(&reading.diagnostics, &reading.sources);
    }
});
