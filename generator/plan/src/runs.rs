//! Finds the tokens that a decision can pass many of at once, in a grammar without a lexer.
//!
//! In `string ::= "'" character* "'"; character ::= "a"..."z" | escape;` a letter leads from the loop's decision through
//! `character` and back, and changes no value on the way. So a run of letters costs no call, and is scanned as a vector.

use model::decision::Choice;
use model::grammar::{AlternativeId, TokenId, TokenSet};
use model::machine::{FunctionId, Marker, StateId, Step, Term};
use model::ordered::Map;
use model::plan::{Product, Run};

use super::Context;

/// The most edges on such a way.
const MAX_STEPS: usize = 32;

impl Context<'_> {
    /// The tokens that lead from `state` straight back to it. If they make different nodes, the largest such set.
    pub(super) fn run(&self, function: FunctionId, state: StateId) -> Option<Run> {
        let policies = self.grammar.policies;
        let has_runs = match self.product {
            Product::Values => policies.has_no_lexer,
            Product::Tree => policies.joins_characters,
            Product::Salvage => false,
        };
        let decision = &self.decisions.by_state.get(&(function, state)).filter(|_| has_runs)?[0];
        let mut runs: Map<Option<AlternativeId>, TokenSet> = Map::new();
        for token in decision.0.iter().flat_map(|(tokens, _)| tokens.iter()) {
            if let Some(node) = self.way_back((function, state), token) {
                runs.entry(node).or_default().insert(token);
            }
        }
        runs.into_iter().max_by_key(|(_, tokens)| tokens.len()).map(|(node, tokens)| Run { tokens, node })
    }

    /// If the parser gets from `home` to `home` by just `token`, and with the values that it had: the one node it makes.
    fn way_back(&self, home: (FunctionId, StateId), token: TokenId) -> Option<Option<AlternativeId>> {
        let mut node = None;
        let unchanged = Term::registers(self.machine.functions[home.0].states[home.1].registers);
        let (mut holds, mut stack, mut next) = (unchanged.clone(), vec![home], Some(token));
        for _ in 0..MAX_STEPS {
            let place @ (id, state) = stack.pop()?;
            let function = Some(&self.machine.functions[id]).filter(|function| function.floors == 1)?;
            let edge = match (&function.states[state].edges[..], next) {
                (_, None) if place == home && stack.is_empty() => {
                    return (holds == unchanged).then_some(node);
                }
                ([only], _) => only,
                (edges, next) => {
                    let (choices, next) = (&self.decisions.by_state.get(&place)?[0].0, next?);
                    let &(_, Choice::Edge(index)) = choices.iter().find(|it| it.0.contains(next))? else {
                        return None;
                    };
                    &edges[index]
                }
            };
            if let Some((_, terms)) = edge.target.as_ref().filter(|_| stack.is_empty()) {
                let mut terms = terms.clone();
                for term in terms.iter_mut() {
                    term.substitute(&holds);
                }
                holds = terms;
            }
            stack.extend(edge.next().map(|state| (id, state)));
            match &edge.step {
                _ if !edge.unless.is_empty() => return None,
                Step::Pass | Step::Return(_) => {}
                Step::Token(tokens) if tokens.contains(next.take()?) => {}
                Step::Call(callee, _) if next.is_some() => stack.push((*callee, StateId::START)),
                &Step::Mark(Marker::Node(alternative), _) if self.product == Product::Tree => {
                    (stack.len() > 1 && next.is_none() && node.replace(alternative).is_none())
                        .then_some(())?;
                }
                Step::Mark(marker, _)
                    if self.product == Product::Values && marker.action(self.grammar).is_none() => {}
                _ => return None,
            }
        }
        None
    }
}
