//! Finds the mistakes of a grammar as written, whichever reader it came from.
//!
//! If there is no error, then no rule derives itself alone and no loop can go round without a token, unless the policy
//! `skips_empty_rounds` leaves those to the rewrite.
//! Unless mistakes are tolerated, every rule also matches some text and every action has distinct labels.

mod modes;
mod names;
mod progress;
#[cfg(test)]
mod tests;
mod unused;
mod values;
mod words;

use model::diagnostic::{Diagnostic, has_errors};
use model::grammar::{FirstSets, Grammar};

pub use names::derived_names;

/// May follow a reader's errors, and adds none that only result from them.
pub fn check(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    let first = FirstSets::new(grammar);
    progress::empty_loops(&first, diagnostics);
    let is_cyclic = progress::cycles(&first, diagnostics);
    names::public_names(grammar, diagnostics);
    if grammar.hooks.named_modes == 0 && !grammar.rules.is_empty() {
        diagnostics
            .extend(grammar.options.hooks.as_ref().map(|hooks| words::hooks_without_code(hooks.location)));
    }
    if !grammar.policies.tolerates_mistakes {
        progress::endless_rules(grammar, &is_cyclic, diagnostics);
        names::labels(grammar, diagnostics);
        values::check(grammar, diagnostics);
        unused::check(grammar, diagnostics);
    }
    // A hook may change the mode.
    if grammar.modes.len() > 1 && grammar.options.hooks.is_none() && !has_errors(diagnostics) {
        modes::check(grammar, diagnostics);
    }
}
