//! Expands rules with parameters: each distinct use becomes a rule of its own, an instance.
//!
//! With `list!(x) ::= x ** ","`, the use `list!(expr)` becomes `list_expr ::= expr ** ","`.

use std::collections::VecDeque;

use model::diagnostic::Parsed;
use model::diagnostic::words::{duplicate, unused_rule};
use model::grammar::{Label, MAX_NESTING, Rule, RuleId};
use model::hashed::{HashMap, HashSet};
use model::lists::CollectVec;
use model::names::Taken;
use model::source::Location;

use super::words;
use super::{Lowering, Meaning};
use crate::notation::syntax::{self, Alternative, Item, Name, Term};

/// How many items all instances may have together.
const MAX_ITEMS: usize = 100_000;

#[derive(Default)]
pub struct Instances<'a> {
    /// By the name of the rule and the [`key`] of the arguments.
    known: HashMap<(&'a str, String), RuleId>,
    names: Taken,
    waiting: VecDeque<(RuleId, Vec<Alternative>)>,
    items: usize,
    /// Whether a limit has been reached and reported.
    is_exhausted: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn check_template(&mut self, template: &syntax::Rule) {
        if template.is_public {
            self.diagnostics.push(words::public_template(template.name.location, &template.name.text));
        }
        let mut seen = HashMap::new();
        for Name { text, location } in &template.parameters {
            if let Some(earlier) = seen.insert(text, *location) {
                self.diagnostics.push(duplicate(*location, text, earlier, "rename one of them"));
            }
        }
    }

    /// `None` once the budget is spent, which is reported only once.
    pub(super) fn instance(&mut self, name: &Name, arguments: &[Item]) -> Parsed<Option<RuleId>> {
        let Name { text, location } = name;
        let miscounted = |wanted| Err(words::argument_count(*location, text, wanted, arguments.len()).into());
        let template = match self.meaning(text) {
            Some(Meaning::Template(template)) if template.parameters.len() == arguments.len() => template,
            Some(Meaning::Template(template)) => return miscounted(template.parameters.len()),
            Some(_) => return miscounted(0),
            None => return Err(self.undefined(*location, text, "rule").into()),
        };
        let key = (&*template.name.text, key(arguments));
        if let Some(&known) = self.instances.known.get(&key) {
            return Ok(Some(known));
        }
        if self.instances.is_exhausted {
            return Ok(None);
        }
        let bindings = HashMap::from_iter(template.parameters.iter().map(|name| &*name.text).zip(arguments));
        let (value_type, named) = self.instance_type(template, arguments)?;
        let mut alternatives = template.alternatives.clone();
        for (name, argument) in named {
            if self.is_only_text(argument)? {
                for alternative in alternatives.iter_mut() {
                    keep_value(alternative, name);
                }
            }
        }
        let mut items = alternatives.iter_mut().flat_map(|alternative| &mut alternative.items);
        if items.try_for_each(|item| substitute(item, &bindings, 0, &mut self.instances.items)).is_none() {
            self.instances.is_exhausted = true;
            return Err(words::endless_expansion(*location, text).into());
        }
        let rule = Rule::new(self.instance_name(text, arguments), template.name.location);
        let (docs, description) = (template.docs.clone(), template.description.clone());
        let rule = self.grammar.rules.push(Rule { docs, description, value_type, ..rule });
        self.instances.known.insert(key, rule);
        self.instances.waiting.push_back((rule, alternatives));
        Ok(Some(rule))
    }

    pub(super) fn lower_instances(&mut self) {
        while let Some((rule, alternatives)) = self.instances.waiting.pop_front() {
            self.lower_rule(rule, &alternatives);
        }
        let used: HashSet<&str> = self.instances.known.keys().map(|&(template, _)| template).collect();
        for syntax::Rule { name, parameters, .. } in &self.declarations.rules {
            if !parameters.is_empty() && !used.contains(&*name.text) {
                self.diagnostics.push(unused_rule(name.location, &name.text));
            }
        }
    }

    /// The template's name and those among the arguments, and a number if that is taken.
    fn instance_name(&mut self, template: &str, arguments: &[Item]) -> String {
        let names = arguments.iter().filter_map(|argument| match &argument.term {
            Term::Bare(name) | Term::Angled(name) | Term::Call(Name { text: name, .. }, _) => Some(&**name),
            _ => None,
        });
        let stem = [template]
            .into_iter()
            .chain(names.filter(|name| self.names.contains_key(name)))
            .collect_vec()
            .join("_");
        self.instances.names.unique(&stem, &|name| name != template && self.names.contains_key(name))
    }
}

/// Labels each use of a parameter where there is no action, so that a literal in its place is not dropped.
fn keep_value(alternative: &mut Alternative, parameter: &str) {
    if alternative.action.is_some() {
        return;
    }
    let mut work = alternative.items.iter_mut().collect_vec();
    while let Some(item) = work.pop() {
        match &mut item.term {
            _ if item.label.is_some() => {}
            Term::Bare(name) | Term::Angled(name) if name == parameter => {
                item.label = Some(Label::new(name.clone(), item.location));
            }
            Term::Optional(inner, _) => work.push(inner),
            Term::Repeat(repeat) => work.push(&mut repeat.item),
            Term::Group(inner) => {
                for inner in inner.iter_mut() {
                    keep_value(inner, parameter);
                }
            }
            _ => {}
        }
    }
}

/// Puts the arguments in place of the parameters. `None` if the result nests too deeply or `spent` too much.
fn substitute(
    item: &mut Item,
    bindings: &HashMap<&str, &Item>,
    depth: usize,
    spent: &mut usize,
) -> Option<()> {
    *spent += 1;
    // A bracket and the operator after it are two items.
    if depth > 2 * MAX_NESTING + 1 || *spent > MAX_ITEMS {
        return None;
    }
    if let Term::Bare(name) | Term::Angled(name) = &item.term
        && let Some(&argument) = bindings.get(&**name)
    {
        item.term = argument.term.clone();
        item.nocase |= argument.nocase;
        item.is_tighter |= argument.is_tighter;
        // A mistake in the argument is reported where the argument was written.
        item.location = argument.location;
        return substitute(item, &HashMap::new(), depth, spent);
    }
    item.parts().into_iter().try_for_each(|part| substitute(part, bindings, depth + 1, spent))
}

/// The same for items that mean the same. Code and labels are told apart by where they were written.
fn key(items: &[Item]) -> String {
    let of_item = |item: &Item| {
        let term = match &item.term {
            Term::Call(name, arguments) => format!("{}!{}", name.text, key(arguments)),
            Term::Group(alternatives) => alternatives.iter().map(alternative_key).collect(),
            Term::Optional(inner, preference) => {
                format!("{}?{preference:?}", key(std::slice::from_ref(inner)))
            }
            Term::Repeat(repeat) => {
                let (item, separator) =
                    (key(std::slice::from_ref(&repeat.item)), key(repeat.separator.as_slice()));
                format!("{item}*{separator}{:?}", (repeat.times, repeat.allows_trailing, repeat.preference))
            }
            Term::Bare(name) => format!("{name:?}"),
            Term::Angled(name) => format!("<{name:?}"),
            Term::Literal { text, is_split } => format!("={text:?}{is_split}"),
            Term::Regex(text) => format!("r{text:?}"),
            Term::Range(first, last) => format!("{first:?}..{last:?}"),
            Term::Utf8Range(first, last) => format!("{first:?}..={last:?}"),
            Term::Class(ranges) => format!("{ranges:?}"),
        };
        let label: Option<Location> = item.label.as_ref().map(|label| label.location);
        format!("{term}{:?}", (label, item.nocase, item.is_tighter))
    };
    format!("({})", String::from_iter(items.iter().map(of_item)))
}

fn alternative_key(alternative: &Alternative) -> String {
    let code = (!alternative.is_plain()).then_some(alternative.location);
    format!("|{}{code:?}", key(&alternative.items))
}
