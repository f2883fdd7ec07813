//! What the tests of the passes share: grammars from text, and the rest of the pipeline.

use parsegen_core::diagnostic::{Diagnostic, has_errors, settle};
use parsegen_core::dialect::Loaded;
pub use parsegen_core::expand::render;
use parsegen_core::grammar::{Encoding, Grammar, RuleId};
pub use parsegen_core::interpret::Interpreter;
pub use parsegen_core::readers::{from_file, from_tokens, from_yacc_file};
use parsegen_core::thresholds::Thresholds;
pub use parsegen_core::{check, decide, pipeline, rewrite};
use parsegen_runtime::__private::Slice;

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

/// A line for each diagnostic of a file with this path and text, with what it underlines.
pub fn reports(options: &str, (path, text): (&str, &str)) -> String {
    let Loaded { grammar, mut diagnostics, sources, .. } = from_file(options, path, &mut |_| Ok(text.into()));
    pipeline::analyze(&grammar, &mut diagnostics);
    settle(&grammar, &mut diagnostics);
    let line = |Diagnostic { code, message, location, .. }: &Diagnostic| {
        let marked = sources
            .text(location.source)
            .and_then(|text| text.get(location.start as usize..location.end as usize));
        format!("{code} at «{}»: {message}\n", marked.unwrap_or_default())
    };
    diagnostics.iter().map(line).collect()
}

/// A line for each input, with its tree from the file's first rule, or else the place and the words of its error.
#[track_caller]
pub fn trees(options: &str, (path, text): (&str, &str), inputs: &[&str]) -> String {
    let options = Vec::from_iter(["tree", options].into_iter().filter(|it| !it.is_empty())).join(", ");
    let Loaded { grammar, mut diagnostics, .. } = from_file(&options, path, &mut |_| Ok(text.into()));
    let analysis =
        pipeline::analyze(&grammar, &mut diagnostics).unwrap_or_else(|| panic!("{diagnostics:#?}"));
    let interpreter = Interpreter::new(&grammar, &analysis).expect("the grammar has a lexer");
    let line = |&input: &&str| {
        let text = if grammar.options.encoding == Encoding::Utf8 {
            input.into()
        } else {
            Slice::from(input.as_bytes())
        };
        match interpreter.values(RuleId(0), text) {
            Ok(_) => format!("{}\n", interpreter.tree(RuleId(0), text).to_sexpr()),
            Err(error) => format!("{input:?} at {}: {}\n", error.span().start, error.message()),
        }
    };
    inputs.iter().map(line).collect()
}
