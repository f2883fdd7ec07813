//! What the tests of the passes share: grammars from text, and the rest of the pipeline.

use parsegen_core::diagnostic::has_errors;
use parsegen_core::dialect::Loaded;
pub use parsegen_core::expand::render;
use parsegen_core::grammar::Grammar;
pub use parsegen_core::interpret::Interpreter;
pub use parsegen_core::readers::{from_file, from_tokens, from_yacc_file};
use parsegen_core::thresholds::Thresholds;
pub use parsegen_core::{check, decide, pipeline, rewrite};

/// Reads `text` as the notation.
pub fn from_text(options: &str, text: &str) -> Loaded {
    from_file(options, "grammar.bnf", &mut |_| Ok(text.into()))
}

/// The grammar of `text`, which must read without an error.
#[track_caller]
pub fn bnf(text: &str) -> Grammar {
    bnf_with("", text)
}

/// [`bnf`] with options.
#[track_caller]
pub fn bnf_with(options: &str, text: &str) -> Grammar {
    let Loaded { grammar, diagnostics, .. } = from_text(options, text);
    assert!(!has_errors(&diagnostics), "cannot read {text}: {diagnostics:#?}");
    grammar
}

/// The defaults, but with 0 for each field whose bit is set in `mask`. The first field has the lowest bit.
///
/// One threshold can hide another, so a test should try many masks.
pub fn lowered_thresholds(mask: u64) -> Thresholds {
    let mut all = Thresholds::default();
    let fields = [
        &mut all.twice_printed,
        &mut all.copied_steps,
        &mut all.hosted_steps,
        &mut all.looped_states,
        &mut all.nested_joins,
        &mut all.fused_arms,
        &mut all.pattern_ranges,
        &mut all.scanner_states,
        &mut all.scanner_steps,
        &mut all.token_steps,
        &mut all.inlined_token_steps,
        &mut all.inlined_gaps,
        &mut all.hashed_keywords,
        &mut all.unrolled_steps,
    ];
    fields.into_iter().zip(0..).filter(|(_, bit)| mask >> bit & 1 == 1).for_each(|(field, _)| *field = 0);
    all
}
