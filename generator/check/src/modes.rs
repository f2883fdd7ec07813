//! Finds the tokens that a rule needs where the lexer is in a mode that cannot give them.
//!
//! It follows the mode through every rule, separately for each mode in which the rule can start. The stack of
//! modes is not followed: `#[pop]` may lead to any mode that can lie below. So it assumes too many modes and
//! never too few, and what it reports can never match.

use std::iter::once;

use model::diagnostic::Diagnostic;
use model::grammar::{AlternativeId, Grammar, Item, LexerRule, ModeChange, ModeId, RuleId, Symbol, TokenSet};
use model::graph::{self, Graph};
use model::hashed::{HashMap, HashSet};
use model::id::{IdVec, ids};
use model::lists::CollectVec;
use model::ordered::Set;
use model::source::Location;

use crate::words;

ids! {
    /// A place in a rule, between its items.
    struct StateId;
}

pub fn check(grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
    let (modes, states) = (Modes::new(grammar), States::new(grammar));
    let start = |rule| (rule, ModeId(0));
    let enter = |call @ (rule, mode): Call| (call, states.of_rule[rule].0, mode);
    let mut work = grammar.public_rules().map(start).map(enter).collect_vec();
    let mut seen = HashSet::new();
    // For each call, the modes in which it can end, and where it goes on.
    let mut calls: HashMap<Call, (Vec<ModeId>, Vec<_>)> = HashMap::new();
    // For each token of a rule, the modes that cannot give it there, or `None` once some mode can.
    let mut needs: HashMap<_, Option<Set<ModeId>>> = HashMap::new();
    while let Some(point @ (call, state, mode)) = work.pop() {
        if !seen.insert(point) {
            continue;
        }
        if state == states.of_rule[call.0].1 {
            let (ends, callers) = calls.entry(call).or_default();
            ends.push(mode);
            work.extend(callers.iter().map(|&(caller, next)| (caller, next, mode)));
        }
        for &(item, next) in &states.edges[state] {
            match item.map(|item| (&item.symbol, item.location)) {
                Some((&Symbol::Rule { rule, .. }, _)) => {
                    let (ends, callers) = calls.entry((rule, mode)).or_default();
                    callers.push((call, next));
                    work.extend(ends.iter().map(|&end| (call, next, end)).chain(once(enter((rule, mode)))));
                }
                Some((Symbol::Tokens { set, .. }, at)) if set.overlaps(&modes.given) => {
                    let after = modes.after_token(mode, set);
                    let need = needs.entry(at).or_insert_with(|| Some(Set::new()));
                    *need = need.take().filter(|_| after.is_empty());
                    for failed in need.iter_mut() {
                        failed.insert(mode);
                    }
                    work.extend(after.into_iter().map(|mode| (call, next, mode)));
                }
                _ => work.push((call, next, mode)),
            }
        }
    }
    let can_end = |rule| calls.get(&start(rule)).is_some_and(|(ends, _)| !ends.is_empty());
    let is_fatal = !grammar.policies.tolerates_mistakes && !grammar.public_rules().all(can_end);
    if grammar.policies.tolerates_mistakes {
        // ANTLR's grammars often allow `NL*` everywhere, also where a mode hides line ends.
        for &at in &states.optional {
            needs.insert(at, None);
        }
    }
    for item in states.edges.values().flatten().filter_map(|&(item, _)| item) {
        if let (Symbol::Tokens { set, .. }, Some(Some(failed))) = (&item.symbol, needs.get(&item.location)) {
            let failed = failed.iter().map(|&mode| &*grammar.modes[mode].name).collect_vec();
            let token = set.iter().next().map_or("", |token| &grammar.tokens[token].name);
            diagnostics.push(words::wrong_mode(item.location, token, &failed, is_fatal));
        }
    }
}

/// A rule, and the mode in which it starts.
type Call = (RuleId, ModeId);

/// The rules as automata, whose edges are a token, a rule or nothing.
#[derive(Default)]
struct States<'a> {
    edges: IdVec<StateId, Vec<(Option<&'a Item>, StateId)>>,
    /// The first and the last state.
    of_rule: IdVec<RuleId, (StateId, StateId)>,
    /// The items that stand before `?` or `*`.
    optional: Vec<Location>,
}

impl<'a> States<'a> {
    fn new(grammar: &'a Grammar) -> Self {
        let mut states = Self::default();
        for rule in grammar.rules.values() {
            let (first, last) = (states.edges.push(Vec::new()), states.edges.push(Vec::new()));
            states.add_choice(grammar, &rule.alternatives, first, last);
            states.of_rule.push((first, last));
        }
        states
    }

    fn add_choice(&mut self, grammar: &'a Grammar, choice: &[AlternativeId], from: StateId, to: StateId) {
        for &alternative in choice {
            let items = grammar.alternatives[alternative].items.iter();
            let last = items.fold(from, |state, item| self.add(grammar, item, state));
            self.edges[last].push((None, to));
        }
    }

    /// Gives the state after `item`.
    fn add(&mut self, grammar: &'a Grammar, item: &'a Item, from: StateId) -> StateId {
        let to = self.edges.push(Vec::new());
        match &item.symbol {
            Symbol::Tokens { .. } | Symbol::Rule { .. } | Symbol::End => {
                self.edges[from].push((Some(item), to))
            }
            Symbol::Group(choice) => self.add_choice(grammar, choice, from, to),
            Symbol::Optional(inner, _) => {
                self.optional.push(inner.location);
                let after = self.add(grammar, inner, from);
                for state in [from, after] {
                    self.edges[state].push((None, to));
                }
            }
            Symbol::Repeat(repeat) => {
                self.optional.extend((repeat.times.min == 0).then_some(repeat.item.location));
                let head = self.edges.push(Vec::new());
                let after = self.add(grammar, &repeat.item, head);
                let again = repeat.separator.iter().fold(after, |state, item| self.add(grammar, item, state));
                for state in [from, again] {
                    self.edges[state].push((None, head));
                }
                let ends = [(after, true), (from, repeat.times.min == 0), (again, repeat.allows_trailing)];
                for (state, _) in ends.into_iter().filter(|end| end.1) {
                    self.edges[state].push((None, to));
                }
            }
        }
        to
    }
}

/// The modes that can lie right below each on the stack.
type Below = IdVec<ModeId, Set<ModeId>>;

struct Modes<'a> {
    grammar: &'a Grammar,
    /// The tokens that some mode gives. A `.g4` file may leave others to code, so they are taken to come.
    given: TokenSet,
    below: Below,
    /// The modes that each can turn into by one skipped token.
    skips: Graph<ModeId>,
}

impl<'a> Modes<'a> {
    fn new(grammar: &'a Grammar) -> Self {
        let rules =
            || grammar.modes.iter().flat_map(|(id, mode)| mode.rules.iter().map(move |rule| (id, rule)));
        let given = rules().map(|(_, rule)| rule.token).collect();
        let mut below = grammar.modes.map(|_| Set::new());
        let mut skips: Graph<ModeId> = grammar.modes.map(|_| Vec::new());
        let size = |below: &Below| below.values().map(|modes| modes.len()).sum::<usize>();
        loop {
            let before = size(&below);
            skips.values_mut().for_each(Vec::clear);
            for (mode, rule) in rules().filter(|(_, rule)| !rule.mode_changes.is_empty()) {
                let (after, stacked) = change(mode, rule, &below);
                skips[mode].extend(after.into_iter().filter(|_| grammar.tokens[rule.token].is_skipped));
                for (upper, lower) in stacked {
                    below[upper].insert(lower);
                }
            }
            if size(&below) == before {
                return Self { grammar, given, below, skips };
            }
        }
    }

    /// The modes after one of `tokens`, if it can come next in `mode`.
    fn after_token(&self, mode: ModeId, tokens: &TokenSet) -> Vec<ModeId> {
        let is_reached = graph::reachable(&self.skips, [mode]);
        let mut after = Vec::new();
        for (id, mode) in self.grammar.modes.iter().filter(|&(id, _)| is_reached[id]) {
            for rule in mode.rules.iter().filter(|rule| tokens.contains(rule.token)) {
                after.extend(change(id, rule, &self.below).0);
            }
        }
        after
    }
}

/// The possible modes after `rule` has matched in `mode`, and the pairs (upper, lower) that it may stack.
fn change(mode: ModeId, rule: &LexerRule, below: &Below) -> (Vec<ModeId>, Vec<(ModeId, ModeId)>) {
    let (mut modes, mut stacked) = (vec![mode], Vec::new());
    for &change in &rule.mode_changes {
        let lower = Set::from_iter(modes.iter().flat_map(|&mode| below[mode].iter().copied()));
        let lower = lower.to_vec();
        modes = match change {
            ModeChange::Pop => lower,
            ModeChange::Push(next) | ModeChange::Set(next) => {
                let kept = if change == ModeChange::Push(next) { modes } else { lower };
                stacked.extend(kept.into_iter().map(|kept| (next, kept)));
                vec![next]
            }
        };
    }
    (modes, stacked)
}
