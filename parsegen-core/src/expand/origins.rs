//! Makes rustc say where in a grammar's file a mistake in the user's Rust stands.
//!
//! A macro cannot point into another file, so rustc underlines the option `file`. But it also names the macro that an
//! error comes from. So each block of a file becomes the body of a macro such as `expr_at_line_12_of_calc_bnf`.

use model::grammar::Grammar;
use model::id::IdVec;
use model::lists::CollectVec;
use model::rust::Block;
use model::source::{SourceId, Sources};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote_spanned;

pub fn mark(grammar: &mut Grammar, sources: &Sources) {
    let breaks = |text: &str| text.match_indices('\n').map(|(offset, _)| offset).collect_vec();
    let breaks = IdVec::<SourceId, _>::from_iter(sources.0.ids().map(|id| sources.text(id).map(breaks)));
    let wrap = |owner: &str, block: &mut Block| {
        let at = block.location;
        // In the body of a macro, `$` would mean something else.
        if let (Some((path, _)), Some(breaks), false) =
            (sources.file(at.source), &breaks[at.source], has_dollar(&block.tokens))
        {
            let line = 1 + breaks.partition_point(|&offset| offset < at.start as usize);
            let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
            let (span, body) = (sources.spans(at).0, &block.tokens);
            let name = Ident::new(&identifier(&format!("{owner} at line {line} of {file}")), span);
            block.tokens = quote_spanned!(span=> { macro_rules! #name { () => { #body }; } #name!() });
        }
    };
    let Grammar { rules, alternatives, tokens, .. } = grammar;
    for alternative in alternatives.values_mut() {
        let blocks =
            alternative.guard.iter_mut().chain(alternative.action.iter_mut().map(|action| &mut action.block));
        for block in blocks {
            wrap(&rules[alternative.rule].name, block);
        }
    }
    for rule in rules.values_mut() {
        let action = rule.recovery.as_mut().and_then(|recovery| recovery.action.as_mut());
        if let Some(action) = action {
            wrap(&rule.name, &mut action.block);
        }
    }
    for token in tokens.values_mut() {
        for action in token.action.iter_mut() {
            wrap(&token.name, &mut action.block);
        }
    }
}

/// The letters and digits of `words`, with `_` for each run of anything else. Rust's lints take only ASCII in silence.
fn identifier(words: &str) -> String {
    let words = words.split(|next: char| !next.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect_vec().join("_");
    if name.starts_with(|first: char| first.is_ascii_digit()) { format!("_{name}") } else { name }
}

fn has_dollar(tokens: &TokenStream) -> bool {
    read::leaves(tokens).any(|leaf| matches!(leaf, TokenTree::Punct(mark) if mark.as_char() == '$'))
}
