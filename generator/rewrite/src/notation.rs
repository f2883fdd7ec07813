//! Prints a machine in the grammar notation, with a `_tail` rule wherever paths part or meet.
//!
//! Markers and values are left out. Floors, counters and closed tokens have no spelling, so they are comments.

use model::grammar::written::{KEYWORDS, Style};
use model::grammar::{Ambiguity, Grammar, TokenSet};
use model::lists::CollectVec;
use model::machine::{Check, Count, Edge, Function, FunctionId, Machine, StateId, Step};
use model::names::Taken;
use model::ordered::{Map, Sort};

/// A longer rule has each alternative on a line of its own.
const LINE_WIDTH: usize = 100;

/// The whole grammar after rewriting.
pub fn notation(grammar: &Grammar, machine: &Machine) -> String {
    printers(grammar, machine).map(|(_, printer)| printer.rules()).collect()
}

/// A rule of the printed grammar, with an alternative for each edge of its state.
pub struct PrintedRule {
    pub name: String,
    pub alternatives: Vec<String>,
}

/// The rules of [`notation`] by their states, among which is every decision.
#[cfg(feature = "explain")]
pub fn printed_rules(grammar: &Grammar, machine: &Machine) -> Map<(FunctionId, StateId), PrintedRule> {
    let mut rules = Map::new();
    for (id, printer) in printers(grammar, machine) {
        rules.extend(printer.heads.iter().map(|&head| ((id, head), printer.rule(head))));
    }
    rules
}

fn printers<'a>(
    grammar: &'a Grammar,
    machine: &'a Machine,
) -> impl Iterator<Item = (FunctionId, Printer<'a>)> {
    let literals = grammar.tokens.values().filter(|_| grammar.policies.style.prime.is_some());
    let rules = grammar.rules.values().map(|rule| &rule.name).chain(literals.map(|token| &token.name));
    let mut taken = rules.chain(machine.functions.values().map(|function| &function.name)).collect();
    let mut functions = machine.functions.iter().collect_vec();
    functions.order_by(|(_, function)| function.rule);
    functions.into_iter().map(move |(id, _)| (id, Printer::new(grammar, machine, id, &mut taken)))
}

struct Printer<'a> {
    grammar: &'a Grammar,
    machine: &'a Machine,
    function: &'a Function,
    is_public: bool,
    /// The states that are printed as rules, the function's own first.
    heads: Vec<StateId>,
    names: Map<StateId, String>,
}

impl<'a> Printer<'a> {
    fn new(grammar: &'a Grammar, machine: &'a Machine, id: FunctionId, taken: &mut Taken) -> Self {
        let function = &machine.functions[id];
        let is_public = machine.entries.iter().any(|&(_, entry)| entry == id);
        let start = next_visible(function, StateId::START);
        let mut ways_in = function.states.map(|_| 0);
        for state in function.states.values().filter(|state| !is_invisible(&state.edges)) {
            for next in state.edges.iter().filter_map(Edge::next) {
                ways_in[next_visible(function, next)] += 1;
            }
        }
        let is_end = |state| {
            matches!(function.states[next_visible(function, state)].edges[..], [Edge { target: None, .. }])
        };
        let is_tail = |&state: &StateId| match &function.states[state].edges[..] {
            _ if state == start => false,
            [only] => ways_in[state] > 1 && only.next().is_some_and(|next| !is_end(next)),
            _ => true,
        };
        let tails = function.states.ids().filter(is_tail).collect_vec();
        let style = grammar.policies.style;
        let mut names = Map::of(start, rule_name(style, &function.name));
        for (&tail, number) in tails.iter().zip(1..) {
            let suffix = if number == 1 { String::new() } else { format!("_{number}") };
            names.insert(
                tail,
                match style.prime {
                    Some(prime) => primed_name(&function.name, prime, taken),
                    None => taken.unique(&format!("{}_tail{suffix}", function.name), &|_| false),
                },
            );
        }
        Self { grammar, machine, function, is_public, heads: [vec![start], tails].concat(), names }
    }

    fn rules(&self) -> String {
        let Style { sign, end, public, .. } = self.grammar.policies.style;
        let mut text = String::from(if self.is_public { public } else { "" });
        for &head in &self.heads {
            let PrintedRule { name, alternatives } = self.rule(head);
            let line = format!("{name} {sign} {}{end}\n", alternatives.join(" | "));
            if alternatives.len() == 1 || line.chars().count() <= LINE_WIDTH {
                text += &line;
            } else {
                // Where no sign ends a rule, the end of its first line may.
                let gap = if end.is_empty() { " " } else { "\n  " };
                text += &format!("{name}{gap}{sign} {}{end}\n", alternatives.join("\n    | "));
            }
        }
        text
    }

    fn rule(&self, head: StateId) -> PrintedRule {
        let alternatives =
            self.function.states[head].edges.iter().map(|edge| self.alternative(edge)).collect_vec();
        PrintedRule { name: self.names[&head].clone(), alternatives }
    }

    /// All from `first` up to the next rule.
    fn alternative(&self, first: &Edge) -> String {
        let mut words = Vec::new();
        if first.max_floor + 1 < self.function.floors {
            words.push(format!("/* up to floor {} */", first.max_floor));
        }
        if !first.outranks.is_empty() && self.grammar.options.ambiguity == Ambiguity::Deny {
            words.push("#[prefer]".to_owned());
        }
        let (mut edge, mut is_empty) = (first, true);
        loop {
            if !edge.unless.is_empty() {
                words.push(format!(
                    "/* not before {} */",
                    self.tokens(&edge.unless).replace("*/", "*\\x2f").replace("/*", "/\\x2a")
                ));
            }
            match edge.step {
                Step::Check(Check::Unless(_)) => words.push("/* if the greedy guard fails */".to_owned()),
                Step::Check(Check::Unbanned(_)) => words.push("/* unless chained */".to_owned()),
                Step::Check(Check::Count(Count::Open)) => words.push("/* round 1 */".to_owned()),
                Step::Check(Check::Count(Count::Again(bound))) => {
                    words.push(format!("/* before {bound} rounds */"))
                }
                Step::Check(Check::Count(Count::Enough(bound))) => {
                    words.push(format!("/* after {bound} rounds */"))
                }
                _ => {}
            }
            let symbol = self.symbol(&edge.step);
            is_empty &= symbol.is_none();
            words.extend(symbol);
            let Some(next) = edge.next().map(|next| next_visible(self.function, next)) else { break };
            edge = &self.function.states[next].edges[0];
            if let Some(name) = self.names.get(&next) {
                words.push(name.clone());
                return words.join(" ");
            }
        }
        words.extend(is_empty.then(|| "ε".to_owned()));
        words.join(" ")
    }

    fn symbol(&self, step: &Step) -> Option<String> {
        Some(match step {
            Step::Token(set) => self.tokens(set),
            Step::End => "EOF".to_owned(),
            Step::Call(callee, 0) => {
                rule_name(self.grammar.policies.style, &self.machine.functions[*callee].name)
            }
            Step::Call(callee, floor) => {
                format!(
                    "{} /* at floor {floor} */",
                    rule_name(self.grammar.policies.style, &self.machine.functions[*callee].name)
                )
            }
            Step::Check(Check::Guard(alternative)) => {
                format!("if {}", self.grammar.alternatives[*alternative].guard.as_ref()?.tokens)
            }
            Step::Pass | Step::Check(_) | Step::Mark(..) | Step::Return(_) => return None,
        })
    }

    fn tokens(&self, set: &TokenSet) -> String {
        match &set.iter().map(|token| self.grammar.tokens[token].name.as_str()).collect_vec()[..] {
            [only] => (*only).to_owned(),
            several => format!("({})", several.join(" | ")),
        }
    }
}

fn primed_name(name: &str, prime: char, taken: &mut Taken) -> String {
    let mut name = name.to_owned();
    while !taken.insert(&name) {
        name.push(prime);
    }
    name
}

fn rule_name(style: Style, name: &str) -> String {
    if KEYWORDS.contains(&name) && style == Style::default() { format!("<{name}>") } else { name.to_owned() }
}

/// Whether a state with these edges only leads on.
fn is_invisible(edges: &[Edge]) -> bool {
    matches!(edges, [Edge { step: Step::Pass | Step::Check(Check::Ban(_) | Check::Count(Count::Relax | Count::Close)) | Step::Mark(..), unless, .. }] if unless.is_empty())
}

fn next_visible(function: &Function, mut state: StateId) -> StateId {
    while let edges = &function.states[state].edges
        && let Some(next) = edges[0].next().filter(|_| is_invisible(edges))
    {
        state = next;
    }
    state
}
