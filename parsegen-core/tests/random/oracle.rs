//! What a model means: its plain BNF for the Earley parser, and the tree and values of a derivation.

use std::collections::BTreeSet;

use crate::earley::{self, Chart, Production};
use crate::model::{Alternative, Item, Label, Model, Symbol, Times};

/// What a user can see of a derivation.
#[derive(Clone, Default, PartialEq)]
pub struct Reading {
    /// The nodes in post-order, each as its production and the stretch it covers.
    nodes: Vec<(usize, (usize, usize))>,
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
enum Role {
    /// Nothing but join them.
    Sequence,
    Alternative {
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

pub struct Oracle {
    pub productions: Vec<Production>,
    roles: Vec<Role>,
    /// Those of the model first.
    pub rule_count: usize,
    is_typed: Vec<bool>,
    /// The rules that stand for the item of a repetition.
    pub repeated: Vec<usize>,
}

impl Oracle {
    pub fn new(model: &Model) -> Self {
        let is_typed = model.rules.iter().map(|rule| rule.is_typed).collect();
        let (productions, roles, repeated) = Default::default();
        let mut oracle = Self { productions, roles, rule_count: model.rules.len(), is_typed, repeated };
        for (index, rule) in model.rules.iter().enumerate() {
            for alternative in &rule.alternatives {
                let (symbols, role) = oracle.alternative(alternative, Some(index));
                oracle.add(index, symbols, role);
            }
        }
        oracle
    }

    pub fn chart<'a>(&'a self, start: usize, input: &'a str) -> Chart<'a> {
        Chart::new(&self.productions, start, input.as_bytes())
    }

    /// At most two, of an input that `chart` accepts.
    pub fn readings(&self, chart: &Chart, input: &str) -> Vec<Reading> {
        chart.readings(&|production, stretch, parts| self.meaning(production, stretch, parts, input))
    }

    /// The rules that derive a sentence or, without `allows_tokens`, the empty one.
    pub fn deriving(&self, allows_tokens: bool) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        loop {
            let derives = |symbol: &earley::Symbol| match symbol {
                earley::Symbol::Token(_) => allows_tokens,
                earley::Symbol::Rule(rule) => found.contains(rule),
            };
            let complete =
                self.productions.iter().filter(|production| production.symbols.iter().all(derives));
            let more: BTreeSet<usize> = complete.map(|production| production.rule).collect();
            if more == found {
                return found;
            }
            found = more;
        }
    }

    /// Whether a rule can derive itself with nothing before it, and if it must be `alone` nothing after it.
    pub fn has_left_cycle(&self, alone: bool) -> bool {
        let nullable = self.deriving(false);
        let vanish = |symbols: &[earley::Symbol]| {
            symbols
                .iter()
                .all(|symbol| matches!(symbol, earley::Symbol::Rule(rule) if nullable.contains(rule)))
        };
        let mut links = Vec::new();
        for Production { rule, symbols } in &self.productions {
            for (index, symbol) in symbols.iter().enumerate() {
                if let earley::Symbol::Rule(inner) = symbol
                    && vanish(&symbols[..index])
                    && (!alone || vanish(&symbols[index + 1..]))
                {
                    links.push((*rule, *inner));
                }
            }
        }
        while let Some(dead_end) = links.iter().position(|&(_, to)| links.iter().all(|&(from, _)| from != to))
        {
            links.swap_remove(dead_end);
        }
        !links.is_empty()
    }

    fn add(&mut self, rule: usize, symbols: Vec<earley::Symbol>, role: Role) {
        self.productions.push(Production { rule, symbols });
        self.roles.push(role);
    }

    fn new_rule(&mut self, options: impl IntoIterator<Item = (Vec<earley::Symbol>, Role)>) -> earley::Symbol {
        let rule = self.rule_count;
        self.rule_count += 1;
        options.into_iter().for_each(|(symbols, role)| self.add(rule, symbols, role));
        earley::Symbol::Rule(rule)
    }

    fn any_of(&mut self, options: Vec<Vec<earley::Symbol>>) -> earley::Symbol {
        self.new_rule(options.into_iter().map(|symbols| (symbols, Role::Sequence)))
    }

    fn alternative(&mut self, alternative: &Alternative, rule: Option<usize>) -> (Vec<earley::Symbol>, Role) {
        let symbols = alternative.items.iter().map(|item| self.item(item)).collect();
        (symbols, Role::Alternative { rule, action: alternative.action, labels: alternative.labels() })
    }

    fn item(&mut self, item: &Item) -> earley::Symbol {
        let symbol = match &item.symbol {
            Symbol::Token(letter) if item.label.is_none() => earley::Symbol::Token(*letter),
            Symbol::Token(letter) => self.new_rule([(vec![earley::Symbol::Token(*letter)], Role::Token)]),
            Symbol::Rule(rule) => earley::Symbol::Rule(*rule),
            Symbol::Group(inner) => {
                let options =
                    Vec::from_iter(inner.iter().map(|alternative| self.alternative(alternative, None)));
                let group = self.new_rule(options);
                let binds_options = inner.len() > 1 && inner[0].action.is_none();
                if binds_options {
                    self.new_rule([(vec![group], Role::Options(item.labels()))])
                } else {
                    group
                }
            }
            Symbol::Repeat { item: inner, times, .. } => {
                let once = self.item(inner);
                let all = self.repeat(once, *times);
                let role = if *times == Times::AtMostOnce { Role::Options } else { Role::Lists };
                self.new_rule([(vec![all], role(inner.labels()))])
            }
        };
        item.label.map_or(symbol, |label| self.new_rule([(vec![symbol], Role::Bind(label))]))
    }

    /// Going on comes before stopping, so that the first derivation is that of `ambiguity = "first"`.
    fn repeat(&mut self, once: earley::Symbol, times: Times) -> earley::Symbol {
        let Times::Many { at_least_one, separator, allows_trailing } = times else {
            return self.any_of(vec![vec![once], vec![]]);
        };
        if let earley::Symbol::Rule(rule) = once {
            self.repeated.push(rule);
        }
        let separator = Vec::from_iter(separator.map(earley::Symbol::Token));
        let more = earley::Symbol::Rule(self.rule_count);
        let mut options = vec![[&separator[..], &[once, more]].concat()];
        options.extend(allows_trailing.then_some(separator));
        options.push(vec![]);
        self.any_of(options);
        self.any_of([vec![once, more]].into_iter().chain((!at_least_one).then(Vec::new)).collect())
    }

    fn meaning(
        &self,
        production: usize,
        (from, to): (usize, usize),
        parts: &[Reading],
        input: &str,
    ) -> Reading {
        let mut whole = Reading::default();
        for part in parts.iter().cloned() {
            whole.nodes.extend(part.nodes);
            whole.children.extend(part.children);
            whole.actions.extend(part.actions);
            whole.bindings.extend(part.bindings);
        }
        let passed = parts.iter().find_map(|part| part.value.clone());
        let bindings = whole.bindings.clone();
        let bound = |label: usize| {
            let values = bindings.iter().filter(|(number, _)| *number == label);
            Vec::from_iter(values.map(|(_, value)| value.as_str())).join(", ")
        };
        match &self.roles[production] {
            Role::Sequence => {}
            Role::Token => whole.value = Some(format!("{}@{from}", &input[from..to])),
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
            Role::Alternative { rule, action, labels } => {
                if let Some(number) = action {
                    let arguments = Vec::from_iter(labels.iter().map(|&label| bound(label))).join(", ");
                    whole.actions.push(format!("n{number}({arguments})"));
                    whole.value = whole.actions.last().cloned();
                    whole.bindings.clear();
                }
                if rule.is_some() || action.is_some() {
                    whole.nodes.push((production, (from, to)));
                }
                if let Some(rule) = *rule {
                    whole.value = whole.value.or(passed).filter(|_| self.is_typed[rule]);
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
    let tokens = |from, to| (from..to).map(|index| &input[index..=index]);
    let (mut words, mut position) = (Vec::new(), from);
    for ((start, end), child) in children {
        words.extend(tokens(position, *start).chain([child.as_str()]));
        position = *end;
    }
    words.extend(tokens(position, to));
    if words.is_empty() { format!("r{rule}") } else { format!("(r{rule} {})", words.join(" ")) }
}
