//! Finds names that would clash in the generated Rust.

use model::diagnostic::Diagnostic;
use model::grammar::{Grammar, Rule};
use model::hashed::HashMap;
use model::names::{is_identifier, rust_name};
use proc_macro2::Span;

use crate::words;

/// What the generated code's own identifiers start with.
const RESERVED_PREFIX: &str = "__";

pub fn public_names(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    let mut functions = HashMap::new();
    for rule in public_rules(grammar) {
        let function = in_rust(rule.name_in_rust());
        if function == "REWRITTEN" || function.starts_with(RESERVED_PREFIX) {
            diagnostics.push(words::generated_name(rule.location, &rule.name));
        } else if let Some(earlier) = functions.insert(function.clone(), rule) {
            diagnostics.push(words::same_function(rule, earlier, &function));
        }
    }
}

/// For a rule `a`, the derive also generates `a_prefix`, `a_tree` and the like, which may clash with other rules.
pub fn derived_names(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    let functions: HashMap<_, _> =
        public_rules(grammar).map(|rule| (in_rust(rule.name_in_rust()), rule)).collect();
    let suffixes = [
        grammar.options.tokens.is_none().then_some("prefix"),
        grammar.options.tree.then_some("tree"),
        grammar.recovers().then_some("recover"),
        grammar.options.complete.then_some("complete"),
    ];
    for rule in public_rules(grammar) {
        for function in
            suffixes.iter().flatten().map(|suffix| format!("{}_{suffix}", in_rust(rule.name_in_rust())))
        {
            diagnostics
                .extend(functions.get(&function).map(|other| words::same_function(other, rule, &function)));
        }
    }
}

pub fn labels(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    for (alternative, _) in
        grammar.alternatives.iter().filter(|(_, alternative)| alternative.action.is_some())
    {
        let mut variables = HashMap::new();
        for label in grammar.action_labels(alternative) {
            if label.name.starts_with(RESERVED_PREFIX)
                || (label.name == "state" && grammar.options.state.is_some())
            {
                diagnostics.push(words::generated_name(label.location, &label.name));
            } else if let Some(earlier) = variables.insert(in_rust(&label.name), label) {
                diagnostics.push(words::duplicate_label(label, earlier));
            }
        }
    }
}

fn public_rules(grammar: &Grammar) -> impl Iterator<Item = &Rule> {
    grammar.rules.values().filter(|rule| rule.is_public)
}

fn in_rust(name: &str) -> String {
    // A yacc name such as `a.b` is replaced before any code is printed.
    if !is_identifier(name) {
        return name.to_owned();
    }
    rust_name(name, Span::call_site()).to_string().trim_start_matches("r#").to_owned()
}
