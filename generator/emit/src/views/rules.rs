//! Which views a grammar has, and what they are called.

use model::grammar::{AlternativeId, Grammar, Rule, RuleId};
use model::ordered::Sort;
use proc_macro2::Ident;

use super::accessors::Accessors;
use crate::names::{BESIDE_VIEWS, Scope, camel_case, snake_case};

/// The views of one rule: a struct, or an enum of structs if its alternatives have names.
pub struct RuleViews {
    pub id: RuleId,
    pub name: Name,
    pub views: Vec<View>,
}

/// A struct that shows the nodes of some alternatives.
pub struct View {
    /// Among all of the grammar's. Those of one rule are consecutive.
    pub number: u32,
    /// The rule's own, unless it is a variant.
    pub name: Name,
    pub variant: Option<Ident>,
    pub alternatives: Vec<AlternativeId>,
    pub accessors: Accessors,
}

#[derive(Clone)]
pub struct Name {
    pub of_type: Ident,
    /// In the `Visitor`.
    pub of_method: Ident,
}

/// The views of each rule, in the order of the rules.
pub fn views(grammar: &Grammar) -> Vec<RuleViews> {
    let mut types = Scope::new(&BESIDE_VIEWS);
    let mut methods = Scope::new(&["visit_children", "visit_token", "visit_error"]);
    let mut claim = |name: &str| Name {
        of_type: types.claim(&camel_case(name)),
        of_method: methods.claim(&snake_case(&format!("visit {name}"))),
    };
    // Rules choose first, so that naming an alternative never renames a rule's view.
    let named =
        |(id, rule): (RuleId, &Rule)| RuleViews { id, name: claim(rule.name_in_rust()), views: Vec::new() };
    let mut rules: Vec<RuleViews> = grammar.rules.iter().map(named).collect();

    let mut number = 0;
    for rule in &mut rules {
        let groups = alternatives_by_name(grammar, rule.id);
        let is_enum = groups.iter().any(|(name, _)| name.is_some());
        let mut variants = Scope::new(&[]);
        for (name, alternatives) in groups {
            let own_name = name.unwrap_or("Other");
            let variant = is_enum.then(|| variants.claim(&camel_case(own_name)));
            let full_name = format!("{} {own_name}", grammar.rules[rule.id].name);
            let name = if is_enum { claim(&full_name) } else { rule.name.clone() };
            let accessors = Accessors::new(grammar, &alternatives);
            rule.views.push(View { number, name, variant, alternatives, accessors });
            number += 1;
        }
    }
    rules
}

/// The alternatives of `rule`, grouped by their `# Name`. Those without one come last.
fn alternatives_by_name(grammar: &Grammar, rule: RuleId) -> Vec<(Option<&str>, Vec<AlternativeId>)> {
    let mut groups: Vec<(Option<&str>, Vec<AlternativeId>)> = Vec::new();
    for &alternative in &grammar.rules[rule].alternatives {
        let name = grammar.alternatives[alternative].name.as_deref();
        match groups.iter_mut().find(|(known, _)| *known == name) {
            Some((_, members)) => members.push(alternative),
            None => groups.push((name, vec![alternative])),
        }
    }
    groups.order_by(|(name, _)| name.is_none());
    groups
}
