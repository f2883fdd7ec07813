//! FIRST and FOLLOW over the network. Guards count as holding.

use model::grammar::TokenSet;
use model::graph::{self, Graph};
use model::id::IdVec;
use parsegen_runtime::__private::predict::Step;

use super::flat::{Arc, Flat, InstanceId, NodeId};

/// What can happen from some point on, before its function returns.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The tokens that can be consumed next.
    pub first: TokenSet,
    /// The next tokens with which the function can return instead. `EOF` and `unless` make it depend on them.
    pub returns: TokenSet,
}

impl Start {
    /// The next tokens that can be consumed, if `follow` are those that can be after the return.
    pub fn before(&self, follow: &TokenSet) -> TokenSet {
        let mut tokens = self.returns.intersection(follow);
        tokens.add(&self.first);
        tokens
    }
}

pub struct Sets {
    pub starts: IdVec<NodeId, Start>,
    pub follow: IdVec<InstanceId, TokenSet>,
    /// The nodes that each node leads to or calls without consuming a token.
    pub silent_successors: Graph<NodeId>,
}

impl Sets {
    pub fn new(flat: &Flat) -> Self {
        let successors = flat.nodes.map(|arcs| {
            let mut successors = Vec::new();
            for arc in arcs {
                match arc.step {
                    Step::Token | Step::Return => {}
                    Step::Call(callee) => successors.extend([NodeId(callee), arc.target]),
                    _ => successors.push(arc.target),
                }
            }
            successors
        });
        let mut sets = Self {
            starts: flat.nodes.map(|_| Start::default()),
            follow: flat.callers.map(|_| TokenSet::default()),
            silent_successors: Graph::default(),
        };
        graph::fixpoint(&successors, |node| {
            let mut grew = false;
            for arc in &flat.nodes[node] {
                let Start { first, returns } = sets.of_arc(flat, arc);
                grew |= sets.starts[node].first.add(&first) | sets.starts[node].returns.add(&returns);
            }
            grew
        });
        sets.silent_successors = successors;
        sets.find_follow(flat);
        sets
    }

    fn find_follow(&mut self, flat: &Flat) {
        let mut inherits = flat.callers.map(|_| Vec::new());
        for (instance, callers) in flat.callers.iter() {
            for &(node, caller) in callers {
                self.follow[instance].add(&self.starts[node].first);
                let returns = &self.starts[node].returns;
                inherits[instance]
                    .extend(caller.filter(|_| !returns.is_empty()).map(|caller| (caller, returns)));
            }
        }
        graph::fixpoint(
            &inherits.map(|callers| callers.iter().map(|&(caller, _)| caller).collect()),
            |instance| {
                let mut grew = false;
                for &(caller, returns) in &inherits[instance] {
                    let inherited = self.follow[caller].intersection(returns);
                    grew |= self.follow[instance].add(&inherited);
                }
                grew
            },
        );
    }

    pub fn of_arc(&self, flat: &Flat, arc: &Arc) -> Start {
        let after = &self.starts[arc.target];
        let start = match arc.step {
            Step::Token => {
                return Start {
                    first: arc.lookahead.clone().unwrap_or_default(),
                    returns: TokenSet::default(),
                };
            }
            Step::Return => Start { first: TokenSet::default(), returns: flat.all_tokens.clone() },
            Step::Call(callee) => {
                let inside = &self.starts[NodeId(callee)];
                if inside.returns.is_empty() {
                    inside.clone()
                } else {
                    Start {
                        first: inside.before(&after.first),
                        returns: inside.returns.intersection(&after.returns),
                    }
                }
            }
            _ => after.clone(),
        };
        match arc.lookahead {
            None => start,
            Some(_) => Start { first: arc.admitted(&start.first), returns: arc.admitted(&start.returns) },
        }
    }

    /// Closes each arc of each fork to the tokens with which it cannot go on in any caller.
    pub fn narrow(&self, flat: &mut Flat) {
        for index in 0..flat.forks.len() {
            let fork = flat.forks[index];
            for edge in 0..flat.nodes[fork.node].len() {
                if flat.nodes[fork.node][edge].step != Step::Token {
                    let open =
                        self.of_arc(flat, &flat.nodes[fork.node][edge]).before(&self.follow[fork.instance]);
                    flat.nodes[fork.node][edge].lookahead = Some(open);
                }
            }
        }
    }

    /// For each instance, a node that parses all that can follow it, to stand for a call stack that is not
    /// known: it calls each state that the instance returns to, and goes on with that caller's callers.
    ///
    /// They are numbered after the network's own nodes: see [`callers_node`].
    pub fn callers(&self, flat: &Flat) -> Vec<Vec<Arc>> {
        let arc = |&(node, caller): &(NodeId, Option<InstanceId>)| {
            Arc::new(
                None,
                Step::Call(node.0),
                caller.map_or(NodeId::RETURN, |caller| callers_node(flat, caller)),
            )
        };
        flat.callers.values().map(|callers| callers.iter().map(arc).collect()).collect()
    }

    /// The tokens that `node` can consume first. It may stand for callers.
    pub fn first(&self, node: NodeId) -> &TokenSet {
        match node.0.checked_sub(self.starts.len() as u32) {
            Some(instance) => &self.follow[InstanceId(instance)],
            None => &self.starts[node].first,
        }
    }

    /// False for the nodes that were added later: callers never return, and no stack holds a race.
    pub fn may_return(&self, node: NodeId) -> bool {
        (node.0 as usize) < self.starts.len() && !self.starts[node].returns.is_empty()
    }
}

pub fn callers_node(flat: &Flat, instance: InstanceId) -> NodeId {
    NodeId(flat.nodes.len() as u32 + instance.0)
}
