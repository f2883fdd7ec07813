//! Any bytes, as a grammar file of each kind.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for path in ["G.bnf", "G.abnf", "G.cfg", "G.g4", "G.rs", "G.y"] {
        let mut loaded = fuzz::read("", path, text);
        parsegen_core::check::check(&loaded.grammar, &mut loaded.diagnostics);
        fuzz::check_diagnostics(&loaded.diagnostics, &loaded.sources);
    }
});
