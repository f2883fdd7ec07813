//! Decides on which side of skipped text an empty span lies, so that it is inside the spans around it.
//!
//! In `d ::= a "f" b` an empty `a` must lie where `"f"` starts, and an empty `b` where `"f"` ends. Neither knows its
//! caller. So an empty span lies after the last token, unless the parser has set an anchor at the next one. It sets
//! one where that token will be consumed before anything ends that holds both the span and an earlier token.
//! Where only a later decision tells whether it will, it sets none, unless the token may also start a span
//! around this one.

use std::iter::once;
use std::slice;

use model::decision::Decisions;
use model::grammar::{Action, FirstSets, Grammar, Item, TokenId, TokenSet};
use model::graph;
use model::lists::CollectVec;
use model::machine::{Constructor, Edge, EdgeId, Function, FunctionId, Machine, Marker, StateId, Step, Term};
use model::ordered::{Map, Set};

/// The edges that set an anchor, each with the tokens before which it does, or `None` for any.
pub type Anchors = Map<EdgeId, Option<TokenSet>>;

/// `None` if no action can see an empty span.
pub fn anchors(grammar: &Grammar, machine: &Machine, decisions: &Decisions) -> Option<Anchors> {
    let sets = FirstSets::new(grammar);
    let by_action = grammar.alternatives.values().any(|alternative| {
        alternative.action.as_ref().is_some_and(Action::needs_span)
            && sets.all_are_nullable(&alternative.items)
    });
    let by_label = |item: &Item| item.label.as_ref().is_some_and(|it| it.with_span) && sets.is_nullable(item);
    (by_action || grammar.items().into_iter().any(by_label)).then_some(())?;

    let starts = machine.functions.map(|function| {
        Ahead::new(machine, &sets, function, StateId::START, &function.states[StateId::START].edges)
    });
    let first_callers = graph::reversed(&starts.map(|start| start.callees.clone()));
    let starts_with_one =
        graph::reachable(&first_callers, starts.ids().filter(|&id| starts[id].has_empty_span));
    let mut open_ends = machine.functions.map(|_| TokenSet::default());
    for (&id, tokens) in decisions.open_ends.iter() {
        open_ends[id].clone_from(tokens);
    }
    graph::fixpoint(&starts.map(|start| start.callees.clone()), |id| {
        let inner = TokenSet::union(starts[id].callees.iter().map(|&callee| &open_ends[callee]));
        open_ends[id].add(&inner)
    });
    let mut anchors = Map::new();
    let edges = machine.functions.ids().flat_map(|function| machine.edge_ids(function));
    for id in edges.filter(|&id| starts_something(machine.edge(id))) {
        let (function, edge) = (&machine.functions[id.function], slice::from_ref(machine.edge(id)));
        let Ahead { mut tokens, first_tokens, may_end, has_empty_span, callees } =
            Ahead::new(machine, &sets, function, id.state, edge);
        if may_end {
            tokens = callees
                .iter()
                .chain(once(&id.function))
                .fold(tokens, |sure, &it| sure.without(&open_ends[it]));
        }
        tokens.add(&first_tokens);
        if !tokens.is_empty() && (has_empty_span || callees.iter().any(|&callee| starts_with_one[callee])) {
            anchors.insert(id, may_end.then_some(tokens));
        }
    }
    Some(anchors)
}

fn starts_something(edge: &Edge) -> bool {
    let mut notes_start = false;
    for term in edge.step.operands().iter().chain(edge.target.iter().flat_map(|(_, terms)| terms)) {
        term.walk(&mut |term| notes_start |= matches!(term, Term::Start | Term::End));
    }
    notes_start || matches!(edge.step, Step::Call(..))
}

/// What lies between some edges of one state and the next token.
#[derive(Default)]
struct Ahead {
    /// The tokens that can be consumed after an empty span, before anything ends that holds an earlier token.
    tokens: TokenSet,
    /// Those of them that would be the first token of something that has begun on the way.
    first_tokens: TokenSet,
    /// Whether such a thing, or the function, can end first.
    may_end: bool,
    has_empty_span: bool,
    callees: Vec<FunctionId>,
}

/// A way from that state on that has consumed nothing.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    state: StateId,
    /// Which registers hold a start that was noted on the way.
    fresh: Vec<bool>,
    may_have_empty_span: bool,
}

impl Ahead {
    fn new(machine: &Machine, sets: &FirstSets, function: &Function, state: StateId, edges: &[Edge]) -> Self {
        let (mut ahead, mut seen) = (Self::default(), Set::new());
        let fresh = vec![false; function.states[state].registers];
        let first = Path { state, fresh, may_have_empty_span: false };
        let mut work =
            edges.iter().filter_map(|edge| ahead.follow(machine, sets, edge, &first)).collect_vec();
        while let Some(path) = work.pop() {
            if seen.insert(path.clone()) {
                let edges = function.states[path.state].edges.iter();
                work.extend(edges.filter_map(|edge| ahead.follow(machine, sets, edge, &path)));
            }
        }
        ahead
    }

    fn take(&mut self, tokens: &TokenSet, path: &Path) {
        self.tokens.add(tokens);
        if path.fresh.contains(&true) {
            self.first_tokens.add(tokens);
        }
    }

    /// Notes what `edge` does, and gives the longer path if that needs no token.
    fn follow(&mut self, machine: &Machine, sets: &FirstSets, edge: &Edge, path: &Path) -> Option<Path> {
        let mut may_have_empty_span = path.may_have_empty_span;
        for (start, is_seen) in ends(sets.grammar, edge) {
            let is_empty = is_fresh(start, &path.fresh);
            if may_have_empty_span && !is_empty {
                self.may_end = true;
                return None;
            }
            may_have_empty_span |= is_empty && is_seen;
            self.has_empty_span |= is_empty && is_seen;
        }
        match edge.step {
            Step::Return(_) => self.may_end = true,
            Step::Token(_) if !may_have_empty_span => return None,
            Step::Token(ref tokens) => {
                self.take(tokens, path);
                return None;
            }
            Step::Call(callee, _) => {
                let rule = machine.functions[callee].rule;
                self.callees.push(callee);
                // A callee that consumes the token sets its own anchors.
                if may_have_empty_span {
                    self.take(&sets.first[rule].without(&TokenSet::of(TokenId::END)), path);
                }
                may_have_empty_span = sets.nullable[rule].then_some(true)?;
            }
            _ => {}
        }
        let (state, terms) = edge.target.as_ref()?;
        let fresh = terms.iter().map(|term| is_fresh(term, &path.fresh)).collect_vec();
        Some(Path { state: *state, fresh, may_have_empty_span })
    }
}

/// The start of each thing that ends at `edge`, inner ones first, and whether an action sees its span.
fn ends<'a>(grammar: &Grammar, edge: &'a Edge) -> Vec<(&'a Term, bool)> {
    let spans = |terms: &'a [Term]| {
        let mut spans = Vec::new();
        for term in terms {
            term.walk(&mut |term| match term {
                Term::Build(Constructor::Span, parts) if parts[1] == Term::End => {
                    spans.push((&parts[0], true))
                }
                _ => {}
            });
            // An end that is put aside is for the empty spans in front of a left-recursive call.
            spans.extend((*term == Term::End).then_some((&Term::Start, true)));
        }
        spans
    };
    let mut ends = spans(edge.step.operands());
    if let Step::Mark(marker @ (Marker::Node(_) | Marker::GroupAction(_)), operands) = &edge.step {
        ends.push((&operands[0], marker.action(grammar).is_some_and(|action| action.needs_span())));
    }
    ends.extend(edge.target.iter().flat_map(|(_, terms)| spans(terms)));
    ends
}

fn is_fresh(term: &Term, registers: &[bool]) -> bool {
    match *term {
        Term::Register(index) => registers[index],
        _ => *term == Term::Start,
    }
}
