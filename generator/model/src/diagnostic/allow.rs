//! Decides which of all the passes' diagnostics the user gets to see.

use super::{Diagnostic, Severity, has_errors};
use crate::grammar::{Allowance, Doubt, Grammar};
use crate::hashed::HashSet;
use crate::source::Location;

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
    for diagnostic in diagnostics.iter_mut() {
        explain(&grammar.options.doubts, diagnostic);
    }
    let mut seen = HashSet::new();
    diagnostics.retain(|diagnostic| {
        !grammar.options.allowances.iter().any(|allowance| covers(allowance, diagnostic))
            && seen.insert((diagnostic.location, diagnostic.message.clone()))
    });
}

fn covers(allowance: &Allowance, diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Warning
        && diagnostic.code == allowance.code
        && allowance.scope.is_none_or(|scope| holds(scope, diagnostic.location))
}

/// Gives an error the first of the `doubts` that may have caused it, in place of advice that would only hide that.
fn explain(doubts: &[Doubt], error: &mut Diagnostic) {
    let is_about_shape = matches!(error.code, "ambiguous" | "cyclic-rule" | "empty-loop" | "endless-rule");
    let is_about_text = matches!(error.code, "syntax" | "undefined-name");
    let may_cause = |doubt: &&Doubt| is_about_shape || (is_about_text && doubt.cause.is_none());
    let doubt = doubts.iter().filter(may_cause).find(|doubt| holds(doubt.scope, error.location));
    if let Some(doubt) = doubt.filter(|doubt| error.severity == Severity::Error && error.help != doubt.help) {
        error.labels.extend(doubt.cause.clone());
        error.help.clone_from(&doubt.help);
    }
}

fn holds(scope: Location, at: Location) -> bool {
    scope.source == at.source && (scope.start..scope.end).contains(&at.start)
}
