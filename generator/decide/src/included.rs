//! Closes an outranked edge to a token where the preferred edge can parse all that it can.
//!
//! In `if if go . else go`, the inner `if` may take the `else` or end. If it ends, the only taker is the same
//! decision further out, reached through frames that end at once. Whatever parses that way also parses if the
//! inner one takes the `else` and the outer one ends instead. So ending is closed to `else`, and no sentence is
//! lost. The loop over a rule's operators is the same case. If anything else can take the token, both edges
//! stay open, and lookahead decides.
//!
//! A guard that reads `state` may fail in the inner decision and hold in the outer one. So an edge behind such a
//! guard closes the other only once the guard has held.

use std::collections::VecDeque;

use model::grammar::TokenSet;
use model::graph::{self, Graph};
use model::lists::CollectVec;
use model::machine::{self, Check, Claim, Strength};
use model::ordered::{Map, Set};
use parsegen_runtime::__private::predict::{Flags, Step};

use super::claims::Claims;
use super::flat::{Edge, Flat, Fork, InstanceId, StateId};
use super::guards::Hoisted;
use super::sets::Sets;

/// The tokens to which an edge of a fork is closed where the guards of the earlier edges hold.
pub type ClosedByGuards = Map<(StateId, usize), TokenSet>;

pub fn close_outranked(flat: &mut Flat, sets: &Sets, hoisted: &Hoisted, claims: &Claims) -> ClosedByGuards {
    let predecessors = graph::reversed(&sets.silent_successors);
    let is_conditional = |outgoing: &Edge| {
        matches!(outgoing.step, Step::Guard(_) | Step::Unless(_) | Step::Raise(_) | Step::Count(_))
    };
    let mut copies = Map::<u32, Vec<&Fork>>::new();
    for fork in flat.forks.iter() {
        copies.entry(fork.source.origin).or_default().push(fork);
    }
    let losing = &losing_edges(flat, sets, &copies, &predecessors);
    let checks = flat.states.ids().filter(|&state| flat.states[state].iter().any(is_conditional));
    let checks = checks.chain(losing.iter().map(|&(state, _)| state)).collect_vec();
    let (mut closed, mut closed_by_guards) = (Vec::new(), Map::new());
    for forks in copies.values() {
        let mut needs_walking = None;
        for fork in forks {
            let edges = &flat.states[fork.state];
            if edges[1..].iter().all(|outgoing| outgoing.step == Step::Token) {
                continue;
            }
            let open = edges.iter().map(|outgoing| outgoing.admitted(&flat.all_tokens)).collect_vec();
            let guarded = (0..edges.len()).map(|edge| claims.guarded(fork, edge, &open[edge])).collect_vec();
            let stateful =
                edges.iter().map(|outgoing| hoisted.state_tokens(flat, sets, fork, outgoing)).collect_vec();
            for edge in (1..edges.len()).filter(|&edge| edges[edge].step != Step::Token) {
                let contested = |rival: usize| match fork.strength(rival, edge) {
                    Some(_) => open[rival].intersection(&open[edge]),
                    None => guarded[rival].intersection(&open[edge]),
                };
                let if_guards_hold = (0..edge).map(contested).collect_vec();
                if if_guards_hold.iter().all(TokenSet::is_empty) {
                    continue;
                }
                let sure = if_guards_hold
                    .iter()
                    .zip(&stateful)
                    .map(|(all, unsure)| all.without(unsure))
                    .collect_vec();
                let needs_walking = needs_walking.get_or_insert_with(|| {
                    ancestors(
                        &predecessors,
                        forks.iter().map(|fork| fork.state).chain(checks.iter().copied()),
                    )
                });
                let search = |rivals| {
                    Search { flat, sets, fork, edge, rivals, copies: forks, needs_walking, losing }.run()
                };
                closed.push((fork.state, edge, search(&sure)));
                if sure != if_guards_hold {
                    closed_by_guards.insert((fork.state, edge), search(&if_guards_hold));
                }
            }
        }
    }
    for (state, edge, tokens) in closed {
        let outgoing = &mut flat.states[state][edge];
        outgoing.lookahead = outgoing.lookahead.as_ref().map(|open| open.without(&tokens));
    }
    closed_by_guards
}

/// The edges that `#[greedy]` has closed to a token which something else than a copy of their fork could take.
fn losing_edges(
    flat: &Flat,
    sets: &Sets,
    copies: &Map<u32, Vec<&Fork>>,
    predecessors: &Graph<StateId>,
) -> Set<(StateId, usize)> {
    let mut losing = Set::new();
    for forks in copies
        .values()
        .filter(|forks| forks.iter().flat_map(|it| &it.source.edges).any(|it| !it.unless.is_empty()))
    {
        let needs_walking = &ancestors(predecessors, forks.iter().map(|fork| fork.state));
        for fork in forks {
            let edges = &flat.states[fork.state];
            for (edge, source) in fork.source.edges.iter().enumerate() {
                let rivals =
                    &edges[..edge].iter().map(|outgoing| outgoing.admitted(&source.unless)).collect_vec();
                let search = Search {
                    flat,
                    sets,
                    fork,
                    edge,
                    rivals,
                    copies: forks,
                    needs_walking,
                    losing: &Set::new(),
                };
                if search.run() != TokenSet::union(rivals) {
                    losing.insert((fork.state, edge));
                }
            }
        }
    }
    losing
}

fn ancestors(predecessors: &Graph<StateId>, states: impl Iterator<Item = StateId>) -> Set<StateId> {
    let (mut reached, mut work) = (Set::new(), states.collect_vec());
    while let Some(state) = work.pop() {
        if reached.insert(state) {
            work.extend(&predecessors[state]);
        }
    }
    reached
}

/// Looks for the ways in which one edge of a fork can lead to consuming a token.
struct Search<'a> {
    flat: &'a Flat<'a>,
    sets: &'a Sets,
    fork: &'a Fork<'a>,
    edge: usize,
    /// The tokens on which each earlier edge is preferred to it.
    rivals: &'a [TokenSet],
    /// The forks of the same origin, in order.
    copies: &'a [&'a Fork<'a>],
    /// The states that can reach a copy, a guard, a ban or a counter before a token.
    needs_walking: &'a Set<StateId>,
    /// See [`losing_edges`].
    losing: &'a Set<(StateId, usize)>,
}

/// A state, and the instance whose callers come after it. Inside a call that the search made there is none.
type Point = (StateId, Option<InstanceId>);

struct Frontier {
    /// The tokens for which no other taker is found yet.
    untaken: TokenSet,
    seen: Map<Point, TokenSet>,
    work: VecDeque<(Point, TokenSet)>,
}

impl Frontier {
    fn visit(&mut self, point: Point, tokens: TokenSet) {
        if !tokens.is_empty() && self.seen.entry(point).or_default().add(&tokens) {
            self.work.push_back((point, tokens));
        }
    }

    fn take(&mut self, tokens: &TokenSet, takeable: &TokenSet) {
        if tokens.overlaps(takeable) {
            self.untaken = self.untaken.without(&tokens.intersection(takeable));
        }
    }
}

impl Search<'_> {
    /// The tokens that the edge can consume only by way of a preferred edge of a copy of its fork.
    fn run(&self) -> TokenSet {
        let tokens = TokenSet::union(self.rivals);
        let mut frontier = Frontier { untaken: tokens.clone(), seen: Map::new(), work: VecDeque::new() };
        self.cross(
            &self.flat.states[self.fork.state][self.edge],
            Some(self.fork.instance),
            tokens,
            &mut frontier,
        );
        while let Some(((state, instance), tokens)) = frontier.work.pop_front() {
            if frontier.untaken.is_empty() {
                break;
            }
            if state == StateId::RETURN {
                for &caller in instance.iter().flat_map(|&instance| &self.flat.callers[instance]) {
                    self.enter(caller, &tokens, &mut frontier);
                }
                continue;
            }
            let copy =
                self.copies.binary_search_by_key(&state, |copy| copy.state).map(|index| self.copies[index]);
            for (edge, outgoing) in self.flat.states[state].iter().enumerate() {
                let mut tokens = outgoing.admitted(&tokens);
                for (rival, contested) in self.rivals.iter().enumerate() {
                    if contested.overlaps(&tokens)
                        && copy.is_ok_and(|copy| copy.has_copy(edge, self.fork, rival))
                    {
                        tokens = tokens.without(contested);
                    }
                }
                if self.losing.contains(&(state, edge)) {
                    self.take_all_after(outgoing, &tokens, &mut frontier);
                } else {
                    self.cross(outgoing, instance, tokens, &mut frontier);
                }
            }
        }
        frontier.untaken
    }

    fn cross(&self, edge: &Edge, instance: Option<InstanceId>, tokens: TokenSet, frontier: &mut Frontier) {
        match edge.step {
            _ if tokens.is_empty() => {}
            Step::Token => frontier.take(&tokens, &tokens),
            Step::Return => frontier.visit((StateId::RETURN, instance), tokens),
            Step::Call(callee) => {
                if edge.claim != Claim::No && self.is_weakly_outranked() {
                    frontier.take(&tokens, &self.sets.starts[StateId(callee)].first);
                }
                self.enter((StateId(callee), None), &tokens, frontier);
                let passed = tokens.intersection(&self.sets.starts[StateId(callee)].returns);
                self.enter((edge.target, instance), &passed, frontier);
            }
            Step::Guard(_) | Step::Unless(_) | Step::Count(_) => self.take_all_after(edge, &tokens, frontier),
            Step::Raise(bans) if !self.survives(bans) => frontier.take(&tokens, &tokens),
            Step::Pass | Step::End | Step::Raise(_) | Step::Clear(_) => {
                self.enter((edge.target, instance), &tokens, frontier)
            }
        }
    }

    /// For an edge that hangs on the next token or on a count, which would be another if the preferred edge came first.
    fn take_all_after(&self, edge: &Edge, tokens: &TokenSet, frontier: &mut Frontier) {
        let after = self.sets.of_edge(self.flat, edge);
        for next in [&after.first, &after.returns] {
            frontier.take(tokens, next);
        }
    }

    /// Whether nothing is lost if `bans` are raised after the preferred edges instead of before them. That is so
    /// in a loop over operators, and where each of them ends in an operand that takes the banned ones itself.
    fn survives(&self, bans: Flags) -> bool {
        let (flat, states) = (self.flat, &self.flat.states);
        let is_operator_loop = |state: StateId| {
            let checks_ban =
                |edge: &machine::Edge| matches!(edge.step, machine::Step::Check(Check::Unbanned(_)));
            let fork = flat.forks.binary_search_by_key(&state, |fork| fork.state);
            fork.is_ok_and(|index| flat.forks[index].source.edges.iter().any(checks_ban))
        };
        let takes_all = |callee: StateId| {
            let own = states.ids().filter(|&state| flat.instance_of[state] == flat.instance_of[callee]);
            let checked = |outgoing: &Edge| if let Step::Clear(bans) = outgoing.step { bans.0 } else { 0 };
            own.flat_map(|state| &states[state]).map(checked).fold(0, |all, more| all | more) & bans.0
                == bans.0
        };
        let ends_in_operand = |rival: usize| {
            let mut outgoing = &states[self.fork.state][rival];
            for _ in states.ids() {
                let next = match outgoing.step {
                    Step::Call(callee)
                        if outgoing.target == StateId::RETURN || is_operator_loop(outgoing.target) =>
                    {
                        if takes_all(StateId(callee)) {
                            return true;
                        }
                        StateId(callee)
                    }
                    _ => outgoing.target,
                };
                let [only] = &states[next][..] else { break };
                outgoing = only;
            }
            false
        };
        is_operator_loop(self.fork.state)
            || (0..self.edge).all(|rival| self.rivals[rival].is_empty() || ends_in_operand(rival))
    }

    /// Whether a claim that only the edge makes would let it win after all.
    fn is_weakly_outranked(&self) -> bool {
        let is_weak = |rival: usize| self.fork.strength(rival, self.edge) != Some(Strength::Strong);
        self.rivals.iter().enumerate().any(|(rival, contested)| !contested.is_empty() && is_weak(rival))
    }

    /// Walks on from `state` only if it `needs_walking`. For any other state, FIRST gives the same answer.
    fn enter(&self, (state, instance): Point, tokens: &TokenSet, frontier: &mut Frontier) {
        if self.needs_walking.contains(&state) {
            return frontier.visit((state, instance), tokens.clone());
        }
        let start = &self.sets.starts[state];
        frontier.take(tokens, &start.first);
        if instance.is_some() && tokens.overlaps(&start.returns) {
            let returning = tokens.intersection(&start.returns).intersection(&frontier.untaken);
            frontier.visit((StateId::RETURN, instance), returning);
        }
    }
}
