//! Closes an outranked edge to a token where the preferred edge can parse all that it can.
//!
//! In `if if go . else go`, the inner `if` may take the `else` or end. If it ends, the only taker is the same
//! decision further out, reached through frames that end at once. Whatever parses that way also parses if the
//! inner one takes the `else` and the outer one ends instead. So ending is closed to `else`, and no sentence is
//! lost. The loop over a rule's operators is the same case. If anything else can take the token, both edges
//! stay open, and lookahead decides.

use std::collections::VecDeque;

use parsegen_runtime::__private::predict::Step;

use super::flat::{Arc, Flat, Fork, InstanceId, NodeId};
use super::guards::Hoisted;
use super::sets::Sets;
use crate::grammar::TokenSet;
use crate::graph::{self, Graph};
use crate::ordered::{Map, Set};

pub fn close_outranked(flat: &mut Flat, sets: &Sets, hoisted: &Hoisted) {
    let predecessors = graph::reversed(&sets.silent_successors);
    let mut copies = Map::<u32, Vec<&Fork>>::new();
    flat.forks.iter().for_each(|fork| copies.entry(fork.source.origin).or_default().push(fork));
    let mut closed = Vec::new();
    for forks in copies.values() {
        let mut leads_to_copy = None;
        for fork in forks {
            let arcs = &flat.nodes[fork.node];
            if arcs[1..].iter().all(|arc| arc.step == Step::Token) {
                continue;
            }
            // A guard may fail, so an edge behind one includes nothing.
            let sure = Vec::from_iter(
                arcs.iter()
                    .map(|arc| arc.admitted(&flat.all_tokens).without(&hoisted.tokens(flat, sets, arc))),
            );
            for (edge, arc) in arcs.iter().enumerate().filter(|(_, arc)| arc.step != Step::Token) {
                let mut contested = TokenSet::default();
                (0..edge)
                    .filter(|&rival| fork.outranks(rival, edge))
                    .for_each(|rival| _ = contested.add(&sure[rival]));
                let contested = arc.admitted(&contested);
                if !contested.is_empty() {
                    let leads_to_copy = leads_to_copy.get_or_insert_with(|| ancestors(&predecessors, forks));
                    let search = Search { flat, sets, fork, edge, sure: &sure, copies: forks, leads_to_copy };
                    closed.push((fork.node, edge, search.without_other_takers(contested)));
                }
            }
        }
    }
    for (node, edge, tokens) in closed {
        let arc = &mut flat.nodes[node][edge];
        arc.lookahead = arc.lookahead.as_ref().map(|open| open.without(&tokens));
    }
}

fn ancestors(predecessors: &Graph<NodeId>, forks: &[&Fork]) -> Set<NodeId> {
    let mut reached = Set::new();
    let mut work = Vec::from_iter(forks.iter().map(|fork| fork.node));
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
    /// The tokens that each edge of the fork is open to, whatever the guards say.
    sure: &'a [TokenSet],
    /// The forks of the same origin, in order, and the nodes that can reach one before a token.
    copies: &'a [&'a Fork<'a>],
    leads_to_copy: &'a Set<NodeId>,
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
    /// Those of `tokens` that the edge can consume only by way of a preferred edge of a copy of its fork.
    fn without_other_takers(&self, tokens: TokenSet) -> TokenSet {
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
            let is_copy = self.copies.binary_search_by_key(&node, |copy| copy.node).is_ok();
            for (edge, arc) in self.flat.nodes[node].iter().enumerate() {
                let mut tokens = arc.admitted(&tokens);
                if is_copy && self.fork.outranks(edge, self.edge) {
                    tokens = tokens.without(&self.sure[edge]);
                }
                self.cross(arc, instance, tokens, &mut frontier);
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
                self.enter((NodeId(callee), None), &tokens, frontier);
                let passed = tokens.intersection(&self.sets.starts[NodeId(callee)].returns);
                self.enter((arc.target, instance), &passed, frontier);
            }
            Step::Pass | Step::End | Step::Guard(_) | Step::Unless(_) => {
                self.enter((arc.target, instance), &tokens, frontier)
            }
        }
    }

    /// Where no copy lies ahead, FIRST says all that walking the arcs would.
    fn enter(&self, (node, instance): Point, tokens: &TokenSet, frontier: &mut Frontier) {
        if self.leads_to_copy.contains(&node) {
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
