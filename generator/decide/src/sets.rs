//! FIRST and FOLLOW over the network. Guards count as holding.

use model::grammar::{TokenId, TokenSet};
use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;
use parsegen_runtime::__private::predict::Step;

use super::flat::{Edge, Flat, InstanceId, StateId};

/// What can happen from some point on, before its function returns.
#[derive(Clone, Default)]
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
    pub starts: IdVec<StateId, Start>,
    pub follow: IdVec<InstanceId, TokenSet>,
    /// The states that each state leads to or calls without consuming a token.
    pub silent_successors: Graph<StateId>,
}

impl Sets {
    pub fn new(flat: &Flat) -> Self {
        let successors = flat.states.map(|edges| {
            let mut successors = Vec::new();
            for edge in edges {
                match edge.step {
                    Step::Token | Step::Return => {}
                    Step::Call(callee) => successors.extend([StateId(callee), edge.target]),
                    _ => successors.push(edge.target),
                }
            }
            successors
        });
        let mut sets = Self {
            starts: flat.states.map(|_| Start::default()),
            follow: flat.callers.map(|_| TokenSet::default()),
            silent_successors: Graph::default(),
        };
        graph::fixpoint(&successors, |state| {
            let mut grew = false;
            for edge in &flat.states[state] {
                let Start { first, returns } = sets.of_edge(flat, edge);
                grew |= sets.starts[state].first.add(&first) | sets.starts[state].returns.add(&returns);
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
            for &(state, caller) in callers {
                self.follow[instance].add(&self.starts[state].first);
                let returns = &self.starts[state].returns;
                inherits[instance]
                    .extend(caller.filter(|_| !returns.is_empty()).map(|caller| (caller, returns)));
            }
        }
        graph::fixpoint(
            &inherits.map(|callers| callers.iter().map(|&(caller, _)| caller).collect_vec()),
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

    pub fn of_edge(&self, flat: &Flat, edge: &Edge) -> Start {
        let after = &self.starts[edge.target];
        let start = match edge.step {
            Step::Token => {
                return Start {
                    first: edge.lookahead.clone().unwrap_or_default(),
                    returns: TokenSet::default(),
                };
            }
            Step::Return => Start { first: TokenSet::default(), returns: flat.all_tokens.clone() },
            Step::Call(callee) => {
                let inside = &self.starts[StateId(callee)];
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
        match edge.lookahead {
            None => start,
            Some(_) => Start { first: edge.admitted(&start.first), returns: edge.admitted(&start.returns) },
        }
    }

    /// The tokens that can come after each token.
    pub fn followers(&self, flat: &Flat) -> IdVec<TokenId, TokenSet> {
        let mut followers = IdVec::from_iter(flat.all_tokens.iter().map(|_| TokenSet::default()));
        for (state, edges) in flat.states.iter() {
            let Some(instance) = flat.instance_of[state] else { continue };
            for edge in edges.iter().filter(|edge| edge.step == Step::Token) {
                let next = self.starts[edge.target].before(&self.follow[instance]);
                for token in edge.admitted(&flat.all_tokens).iter() {
                    followers[token].add(&next);
                }
            }
        }
        followers
    }

    /// Closes each edge of each fork to the tokens with which it cannot go on in any caller.
    pub fn narrow(&self, flat: &mut Flat) {
        for index in 0..flat.forks.len() {
            let fork = flat.forks[index];
            for edge in 0..flat.states[fork.state].len() {
                if flat.states[fork.state][edge].step != Step::Token {
                    let open = self
                        .of_edge(flat, &flat.states[fork.state][edge])
                        .before(&self.follow[fork.instance]);
                    flat.states[fork.state][edge].lookahead = Some(open);
                }
            }
        }
    }

    /// For each instance, a state that parses all that can follow it, to stand for a call stack that is not
    /// known: it calls each state that the instance returns to, and goes on with that caller's callers.
    ///
    /// They are numbered after the network's own states: see [`callers_state`].
    pub fn callers(&self, flat: &Flat) -> Vec<Vec<Edge>> {
        let edge = |&(state, caller): &(StateId, Option<InstanceId>)| {
            Edge::new(
                None,
                Step::Call(state.0),
                caller.map_or(StateId::RETURN, |caller| callers_state(flat, caller)),
            )
        };
        flat.callers.values().map(|callers| callers.iter().map(edge).collect_vec()).collect_vec()
    }

    /// The tokens that `state` can consume first. It may stand for callers.
    pub fn first(&self, state: StateId) -> &TokenSet {
        match state.0.checked_sub(self.starts.len() as u32) {
            Some(instance) => &self.follow[InstanceId(instance)],
            None => &self.starts[state].first,
        }
    }

    /// False for the states that were added later: callers never return, and no stack holds a race.
    pub fn may_return(&self, state: StateId) -> bool {
        (state.0 as usize) < self.starts.len() && !self.starts[state].returns.is_empty()
    }
}

pub fn callers_state(flat: &Flat, instance: InstanceId) -> StateId {
    StateId(flat.states.len() as u32 + instance.0)
}
