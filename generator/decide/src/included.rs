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
use model::machine::{self, Check, Claim, Strength};
use model::ordered::{Map, Set};
use parsegen_runtime::__private::predict::{Flags, Step};

use super::claims::Claims;
use super::flat::{Arc, Flat, Fork, InstanceId, NodeId};
use super::guards::Hoisted;
use super::sets::Sets;

/// The tokens to which an edge of a fork is closed where the guards of the earlier edges hold.
pub type ClosedByGuards = Map<(NodeId, usize), TokenSet>;

pub fn close_outranked(flat: &mut Flat, sets: &Sets, hoisted: &Hoisted, claims: &Claims) -> ClosedByGuards {
    let predecessors = graph::reversed(&sets.silent_successors);
    let is_conditional = |arc: &Arc| matches!(arc.step, Step::Guard(_) | Step::Unless(_) | Step::Raise(_));
    let mut copies = Map::<u32, Vec<&Fork>>::new();
    flat.forks.iter().for_each(|fork| copies.entry(fork.source.origin).or_default().push(fork));
    let losing = &losing_edges(flat, sets, &copies, &predecessors);
    let checks = flat.nodes.ids().filter(|&node| flat.nodes[node].iter().any(is_conditional));
    let checks = Vec::from_iter(checks.chain(losing.iter().map(|&(node, _)| node)));
    let (mut closed, mut closed_by_guards) = (Vec::new(), Map::new());
    for forks in copies.values() {
        let mut needs_walking = None;
        for fork in forks {
            let arcs = &flat.nodes[fork.node];
            if arcs[1..].iter().all(|arc| arc.step == Step::Token) {
                continue;
            }
            let open = Vec::from_iter(arcs.iter().map(|arc| arc.admitted(&flat.all_tokens)));
            let guarded = Vec::from_iter((0..arcs.len()).map(|edge| claims.guarded(fork, edge, &open[edge])));
            let stateful = Vec::from_iter(arcs.iter().map(|arc| hoisted.state_tokens(flat, sets, arc)));
            for edge in (1..arcs.len()).filter(|&edge| arcs[edge].step != Step::Token) {
                let contested = |rival: usize| match fork.strength(rival, edge) {
                    Some(_) => open[rival].intersection(&open[edge]),
                    None => guarded[rival].intersection(&open[edge]),
                };
                let if_guards_hold = Vec::from_iter((0..edge).map(contested));
                if if_guards_hold.iter().all(TokenSet::is_empty) {
                    continue;
                }
                let sure = Vec::from_iter(
                    if_guards_hold.iter().zip(&stateful).map(|(all, unsure)| all.without(unsure)),
                );
                let needs_walking = needs_walking.get_or_insert_with(|| {
                    ancestors(&predecessors, forks.iter().map(|fork| fork.node).chain(checks.iter().copied()))
                });
                let search = |rivals| {
                    Search { flat, sets, fork, edge, rivals, copies: forks, needs_walking, losing }.run()
                };
                closed.push((fork.node, edge, search(&sure)));
                if sure != if_guards_hold {
                    closed_by_guards.insert((fork.node, edge), search(&if_guards_hold));
                }
            }
        }
    }
    for (node, edge, tokens) in closed {
        let arc = &mut flat.nodes[node][edge];
        arc.lookahead = arc.lookahead.as_ref().map(|open| open.without(&tokens));
    }
    closed_by_guards
}

/// The edges that `#[greedy]` has closed to a token which something else than a copy of their fork could take.
fn losing_edges(
    flat: &Flat,
    sets: &Sets,
    copies: &Map<u32, Vec<&Fork>>,
    predecessors: &Graph<NodeId>,
) -> Set<(NodeId, usize)> {
    let mut losing = Set::new();
    for forks in copies
        .values()
        .filter(|forks| forks.iter().flat_map(|it| &it.source.edges).any(|it| !it.unless.is_empty()))
    {
        let needs_walking = &ancestors(predecessors, forks.iter().map(|fork| fork.node));
        for fork in forks {
            let arcs = &flat.nodes[fork.node];
            for (edge, source) in fork.source.edges.iter().enumerate() {
                let rivals = &Vec::from_iter(arcs[..edge].iter().map(|arc| arc.admitted(&source.unless)));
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
                if search.run() != search.contested() {
                    losing.insert((fork.node, edge));
                }
            }
        }
    }
    losing
}

fn ancestors(predecessors: &Graph<NodeId>, nodes: impl Iterator<Item = NodeId>) -> Set<NodeId> {
    let (mut reached, mut work) = (Set::new(), Vec::from_iter(nodes));
    while let Some(node) = work.pop() {
        if reached.insert(node) {
            work.extend(&predecessors[node]);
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
    /// The nodes that can reach a copy, a guard or a ban before a token.
    needs_walking: &'a Set<NodeId>,
    /// See [`losing_edges`].
    losing: &'a Set<(NodeId, usize)>,
}

/// A node, and the instance whose callers come after it. Inside a call that the search made there is none.
type Point = (NodeId, Option<InstanceId>);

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
    fn contested(&self) -> TokenSet {
        let mut tokens = TokenSet::default();
        self.rivals.iter().for_each(|contested| _ = tokens.add(contested));
        tokens
    }

    /// The tokens that the edge can consume only by way of a preferred edge of a copy of its fork.
    fn run(&self) -> TokenSet {
        let tokens = self.contested();
        let mut frontier = Frontier { untaken: tokens.clone(), seen: Map::new(), work: VecDeque::new() };
        self.cross(
            &self.flat.nodes[self.fork.node][self.edge],
            Some(self.fork.instance),
            tokens,
            &mut frontier,
        );
        while let Some(((node, instance), tokens)) = frontier.work.pop_front() {
            if frontier.untaken.is_empty() {
                break;
            }
            if node == NodeId::RETURN {
                for &caller in instance.iter().flat_map(|&instance| &self.flat.callers[instance]) {
                    self.enter(caller, &tokens, &mut frontier);
                }
                continue;
            }
            let copy =
                self.copies.binary_search_by_key(&node, |copy| copy.node).map(|index| self.copies[index]);
            for (edge, arc) in self.flat.nodes[node].iter().enumerate() {
                let mut tokens = arc.admitted(&tokens);
                for (rival, contested) in self.rivals.iter().enumerate() {
                    if contested.overlaps(&tokens)
                        && copy.is_ok_and(|copy| copy.has_copy(edge, self.fork, rival))
                    {
                        tokens = tokens.without(contested);
                    }
                }
                if self.losing.contains(&(node, edge)) {
                    self.take_all_after(arc, &tokens, &mut frontier);
                } else {
                    self.cross(arc, instance, tokens, &mut frontier);
                }
            }
        }
        frontier.untaken
    }

    fn cross(&self, arc: &Arc, instance: Option<InstanceId>, tokens: TokenSet, frontier: &mut Frontier) {
        match arc.step {
            _ if tokens.is_empty() => {}
            Step::Token => frontier.take(&tokens, &tokens),
            Step::Return => frontier.visit((NodeId::RETURN, instance), tokens),
            Step::Call(callee) => {
                if arc.claim != Claim::No && self.is_weakly_outranked() {
                    frontier.take(&tokens, &self.sets.starts[NodeId(callee)].first);
                }
                self.enter((NodeId(callee), None), &tokens, frontier);
                let passed = tokens.intersection(&self.sets.starts[NodeId(callee)].returns);
                self.enter((arc.target, instance), &passed, frontier);
            }
            Step::Guard(_) | Step::Unless(_) => self.take_all_after(arc, &tokens, frontier),
            Step::Raise(bans) if !self.survives(bans) => frontier.take(&tokens, &tokens),
            Step::Pass | Step::End | Step::Raise(_) | Step::Clear(_) => {
                self.enter((arc.target, instance), &tokens, frontier)
            }
        }
    }

    /// For an arc that hangs on the next token, which would be another if the preferred edge came first.
    fn take_all_after(&self, arc: &Arc, tokens: &TokenSet, frontier: &mut Frontier) {
        let after = self.sets.of_arc(self.flat, arc);
        [&after.first, &after.returns].into_iter().for_each(|next| frontier.take(tokens, next));
    }

    /// Whether nothing is lost if `bans` are raised after the preferred edges instead of before them. That is so
    /// in a loop over operators, and where each of them ends in an operand that takes the banned ones itself.
    fn survives(&self, bans: Flags) -> bool {
        let (flat, nodes) = (self.flat, &self.flat.nodes);
        let is_operator_loop = |node: NodeId| {
            let checks_ban =
                |edge: &machine::Edge| matches!(edge.step, machine::Step::Check(Check::Unbanned(_)));
            let fork = flat.forks.binary_search_by_key(&node, |fork| fork.node);
            fork.is_ok_and(|index| flat.forks[index].source.edges.iter().any(checks_ban))
        };
        let takes_all = |callee: NodeId| {
            let own = nodes.ids().filter(|&node| flat.instance_of[node] == flat.instance_of[callee]);
            let checked = |arc: &Arc| if let Step::Clear(bans) = arc.step { bans.0 } else { 0 };
            own.flat_map(|node| &nodes[node]).map(checked).fold(0, |all, more| all | more) & bans.0 == bans.0
        };
        let ends_in_operand = |rival: usize| {
            let mut arc = &nodes[self.fork.node][rival];
            for _ in nodes.ids() {
                let next = match arc.step {
                    Step::Call(callee) if arc.target == NodeId::RETURN || is_operator_loop(arc.target) => {
                        if takes_all(NodeId(callee)) {
                            return true;
                        }
                        NodeId(callee)
                    }
                    _ => arc.target,
                };
                let [only] = &nodes[next][..] else { break };
                arc = only;
            }
            false
        };
        is_operator_loop(self.fork.node)
            || (0..self.edge).all(|rival| self.rivals[rival].is_empty() || ends_in_operand(rival))
    }

    /// Whether a claim that only the edge makes would let it win after all.
    fn is_weakly_outranked(&self) -> bool {
        let is_weak = |rival: usize| self.fork.strength(rival, self.edge) != Some(Strength::Strong);
        self.rivals.iter().enumerate().any(|(rival, contested)| !contested.is_empty() && is_weak(rival))
    }

    /// Elsewhere FIRST says all that walking the arcs would.
    fn enter(&self, (node, instance): Point, tokens: &TokenSet, frontier: &mut Frontier) {
        if self.needs_walking.contains(&node) {
            return frontier.visit((node, instance), tokens.clone());
        }
        let start = &self.sets.starts[node];
        frontier.take(tokens, &start.first);
        if instance.is_some() && tokens.overlaps(&start.returns) {
            let returning = tokens.intersection(&start.returns).intersection(&frontier.untaken);
            frontier.visit((NodeId::RETURN, instance), returning);
        }
    }
}
