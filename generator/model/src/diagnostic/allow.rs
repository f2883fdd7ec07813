//! Decides which of all the passes' diagnostics the user gets to see.

use std::collections::HashSet;

use super::{Diagnostic, Severity, has_errors};
use crate::grammar::{Allowance, Grammar};

/// The codes that `allow(...)` takes.
pub const WARNINGS: &[&str] = &[
    "empty-token",
    "glued-symbols",
    "ignored-antlr-feature",
    "lr-conflict",
    "never-taken",
    "nonassoc-clash",
    "not-proven",
    "shadowed-token",
    "unused-rule",
    "unused-token",
];

/// Drops the warnings that are allowed, and the repeats that each use of a rule with parameters causes.
///
/// After an error all warnings go, since what seems unused may be what a broken rule meant to use.
pub fn settle(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    if has_errors(diagnostics) {
        diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
    }
    let mut seen = HashSet::new();
    diagnostics.retain(|diagnostic| {
        !grammar.options.allowances.iter().any(|allowance| covers(allowance, diagnostic))
            && seen.insert((diagnostic.location, diagnostic.message.clone()))
    });
}

fn covers(allowance: &Allowance, diagnostic: &Diagnostic) -> bool {
    let at = diagnostic.location;
    diagnostic.severity == Severity::Warning
        && diagnostic.code == allowance.code
        && allowance
            .scope
            .is_none_or(|scope| scope.source == at.source && (scope.start..scope.end).contains(&at.start))
}
