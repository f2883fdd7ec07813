//! Finds values that are declared or asked for, but that nothing gives. Other type errors are left to rustc.

use model::diagnostic::Diagnostic;
use model::grammar::{AlternativeId, Grammar};

use crate::words;

pub fn check(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    for rule in grammar.rules.values() {
        let Some(value_type) = rule.value_type.as_ref().filter(|written| !written.is_unit) else { continue };
        let recovery = rule.recovery.as_ref().filter(|recovery| recovery.action.is_none());
        diagnostics.extend(recovery.map(|recovery| words::no_value(recovery.location, rule, value_type)));
        for &alternative in &rule.alternatives {
            if !grammar.alternative_gives_value(alternative) && !is_broken(grammar, alternative) {
                diagnostics.push(words::no_value(
                    grammar.alternatives[alternative].location,
                    rule,
                    value_type,
                ));
            }
        }
    }
    for token in grammar.tokens.values().filter(|token| token.action.is_none()) {
        if let Some(value_type) = token.value_type.as_ref().filter(|written| !written.may_borrow) {
            diagnostics.push(words::token_without_action(value_type.location, token));
        }
    }
    if grammar.options.tree && grammar.options.state.is_some() {
        let guards = grammar.alternatives.values().filter_map(|alternative| alternative.guard.as_ref());
        diagnostics.extend(guards.filter(|guard| guard.uses.state).map(words::state_in_tree));
    }
}

/// Whether it holds a mistake, or mentions a rule whose type a mistake may have hidden.
fn is_broken(grammar: &Grammar, alternative: AlternativeId) -> bool {
    grammar.items_of(&[alternative]).into_iter().any(|item| match item.rule() {
        Some(rule) => {
            let first = &grammar.alternatives[grammar.rules[rule].alternatives[0]];
            first.items.first().is_some_and(|first| first.symbol.is_broken())
        }
        None => item.symbol.is_broken(),
    })
}
