//! The tree and the values of a derivation.

use std::rc::Rc;

use crate::earley::Derivation;
use crate::letters;
use crate::model::Label;
use crate::oracle::Oracle;

/// What a user can see of a derivation.
#[derive(Clone, Default, PartialEq)]
pub struct Reading {
    /// The nodes in post-order, each as its alternative and the stretch it covers.
    pub nodes: Vec<(usize, (usize, usize))>,
    /// The outermost nodes of rules, each as its stretch and its S-expression.
    children: Vec<((usize, usize), String)>,
    /// Each action with its arguments, in the order they run. A token is followed by `@` and its position.
    pub actions: Vec<String>,
    pub value: Option<String>,
    /// By label: one value, or one for each round inside a repetition.
    bindings: Vec<(usize, String)>,
}

impl Reading {
    pub fn tree(&self) -> &str {
        &self.children[0].1
    }
}

/// What a production does with the readings of its parts.
pub enum Role {
    /// Nothing but join them.
    Sequence,
    Alternative {
        id: usize,
        rule: Option<usize>,
        action: Option<usize>,
        labels: Vec<usize>,
    },
    Token,
    Bind(Label),
    /// Binds the labels to `Some` of what the parts bind, or to `None`.
    Options(Vec<usize>),
    Lists(Vec<usize>),
}

impl Oracle<'_> {
    pub fn meaning(
        &self,
        production: usize,
        (from, to): (usize, usize),
        parts: &[Rc<Derivation<Reading>>],
        input: &str,
    ) -> Reading {
        let mut whole = Reading::default();
        for part in parts.iter().map(|part| part.meaning.clone()) {
            whole.nodes.extend(part.nodes);
            whole.children.extend(part.children);
            whole.actions.extend(part.actions);
            whole.bindings.extend(part.bindings);
        }
        let passed = parts.iter().find_map(|part| part.meaning.value.clone());
        let bindings = whole.bindings.clone();
        let bound = |label: usize| {
            let values = bindings.iter().filter(|(number, _)| *number == label);
            Vec::from_iter(values.map(|(_, value)| value.as_str())).join(", ")
        };
        match &self.roles[production] {
            Role::Sequence => whole.value = passed.filter(|_| self.notes[production].mention.is_some()),
            Role::Token => whole.value = Some(format!("{}@{from}", letters::word(input.as_bytes()[from]))),
            Role::Bind(Label { number, with_span }) => {
                let value = passed.expect("only an item with a value has a label");
                whole.bindings =
                    vec![(*number, if *with_span { format!("({value}, {from}..{to})") } else { value })];
            }
            Role::Options(labels) => {
                let wrap = |value: String| {
                    if value.is_empty() { "None".to_owned() } else { format!("Some({value})") }
                };
                whole.bindings = labels.iter().map(|&label| (label, wrap(bound(label)))).collect();
            }
            Role::Lists(labels) => {
                whole.bindings = labels.iter().map(|&label| (label, format!("[{}]", bound(label)))).collect();
            }
            Role::Alternative { id, rule, action, labels } => {
                if let Some(number) = action {
                    let arguments = Vec::from_iter(labels.iter().map(|&label| bound(label))).join(", ");
                    whole.actions.push(format!("n{number}({arguments})"));
                    whole.value = whole.actions.last().cloned();
                    whole.bindings.clear();
                }
                if rule.is_some() || action.is_some() {
                    whole.nodes.push((*id, (from, to)));
                }
                if let Some(rule) = *rule {
                    whole.value = whole.value.or(passed).filter(|_| self.model.rules[rule].is_typed);
                    whole.children =
                        vec![((from, to), s_expression(rule, (from, to), &whole.children, input))];
                }
            }
        }
        whole
    }
}

/// The node of `rule`. Whatever its `children` do not cover is a token of its own.
fn s_expression(
    rule: usize,
    (from, to): (usize, usize),
    children: &[((usize, usize), String)],
    input: &str,
) -> String {
    let tokens = |from, to| (from..to).map(|index: usize| letters::word(input.as_bytes()[index]));
    let (mut words, mut position) = (Vec::new(), from);
    for ((start, end), child) in children {
        words.extend(tokens(position, *start).chain([child.clone()]));
        position = *end;
    }
    words.extend(tokens(position, to));
    if words.is_empty() { format!("r{rule}") } else { format!("(r{rule} {})", words.join(" ")) }
}
