//! Decides on which side of skipped text an empty span lies, so that it is inside the spans around it.
//!
//! In `d ::= a "f" b` an empty `a` must lie where `"f"` starts, and an empty `b` where `"f"` ends. Neither knows its
//! caller. So an empty span lies after the last token, unless the parser has set an anchor at the next one. It sets
//! one where that token will be consumed before anything ends that holds an earlier token.

use crate::grammar::{FirstSets, Grammar, TokenId, TokenSet};
use crate::graph;
use crate::machine::{Constructor, Edge, Function, FunctionId, Machine, Marker, StateId, Step, Term};
use crate::ordered::{Map, Set};

/// The states that set an anchor, each with the tokens before which it does, or `None` for any.
pub type Anchors = Map<(FunctionId, StateId), Option<TokenSet>>;

/// `None` if no action can see an empty span.
pub fn anchors(grammar: &Grammar, machine: &Machine) -> Option<Anchors> {
    let sets = FirstSets::new(grammar);
    let mut sees_empty_span = grammar.alternatives.values().any(|alternative| {
        let needs_span = alternative.action.as_ref().is_some_and(|action| action.needs_span());
        needs_span && sets.all_are_nullable(&alternative.items)
    });
    for rule in grammar.rules.values() {
        grammar.walk(&rule.alternatives, &mut |item| {
            sees_empty_span |=
                item.label.as_ref().is_some_and(|label| label.with_span) && sets.is_nullable(item);
        });
    }
    sees_empty_span.then_some(())?;

    let walk = |function, state| Ahead::new(grammar, machine, &sets, function, state);
    let starts = machine.functions.map(|function| walk(function, StateId::START));
    let first_callers = graph::reversed(&starts.map(|start| start.callees.clone()));
    let starts_with_one =
        graph::reachable(&first_callers, starts.ids().filter(|&id| starts[id].has_empty_span));
    let mut anchors = Map::new();
    for (id, function) in machine.functions.iter() {
        let edges = function.states.values().flat_map(|state| &state.edges);
        let consuming = edges.filter(|edge| matches!(edge.step, Step::Token(_) | Step::Call(..)));
        for state in Set::from_iter(consuming.filter_map(Edge::next).chain([StateId::START])) {
            let Ahead { tokens, may_end, has_empty_span, callees } = walk(function, state);
            if !tokens.is_empty() && (has_empty_span || callees.iter().any(|&callee| starts_with_one[callee]))
            {
                anchors.insert((id, state), may_end.then_some(tokens));
            }
        }
    }
    Some(anchors)
}

/// What lies between a state and the next token.
#[derive(Default)]
struct Ahead {
    /// The tokens that can be consumed before anything ends that started earlier.
    tokens: TokenSet,
    /// Whether such a thing can end first.
    may_end: bool,
    has_empty_span: bool,
    callees: Vec<FunctionId>,
}

impl Ahead {
    fn new(
        grammar: &Grammar,
        machine: &Machine,
        sets: &FirstSets,
        function: &Function,
        state: StateId,
    ) -> Self {
        let mut ahead = Self::default();
        // A state, and which of its registers hold a start that was noted on the way there.
        let mut work = vec![(state, vec![false; function.states[state].registers])];
        let mut seen = Set::new();
        while let Some((state, fresh)) = work.pop() {
            if !seen.insert((state, fresh.clone())) {
                continue;
            }
            for edge in &function.states[state].edges {
                if ahead.pass(grammar, machine, sets, edge, &fresh)
                    && let Some((next, terms)) = &edge.target
                {
                    work.push((*next, terms.iter().map(|term| is_fresh(term, &fresh)).collect()));
                }
            }
        }
        ahead
    }

    /// Notes what `edge` does, and says whether it can be passed without a token.
    fn pass(
        &mut self,
        grammar: &Grammar,
        machine: &Machine,
        sets: &FirstSets,
        edge: &Edge,
        fresh: &[bool],
    ) -> bool {
        let mut ends_earlier_start = matches!(edge.step, Step::Return(_));
        for term in edge.step.operands().iter().chain(edge.target.iter().flat_map(|(_, terms)| terms)) {
            term.walk(&mut |term| match term {
                Term::Build(Constructor::Span, ends) if ends[1] == Term::End => {
                    ends_earlier_start |= !is_fresh(&ends[0], fresh);
                }
                Term::End => self.has_empty_span |= !ends_earlier_start,
                _ => {}
            });
        }
        if let Step::Mark(marker @ (Marker::Node(_) | Marker::GroupAction(_)), operands) = &edge.step {
            ends_earlier_start |= !is_fresh(&operands[0], fresh);
            let needs_span = marker.action(grammar).is_some_and(|action| action.needs_span());
            self.has_empty_span |= needs_span && !ends_earlier_start;
        }
        self.may_end |= ends_earlier_start;
        match edge.step {
            _ if ends_earlier_start => false,
            Step::Token(ref tokens) => {
                self.tokens.add(tokens);
                false
            }
            Step::Call(callee, _) => {
                let rule = machine.functions[callee].rule;
                self.callees.push(callee);
                self.tokens.add(&sets.first[rule].without(&TokenSet::of(TokenId::END)));
                sets.nullable[rule]
            }
            _ => true,
        }
    }
}

fn is_fresh(term: &Term, registers: &[bool]) -> bool {
    match *term {
        Term::Register(index) => registers[index],
        _ => *term == Term::Start,
    }
}
