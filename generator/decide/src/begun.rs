//! Finds where the rules of the grammar as written start in one function.
//!
//! Wherever the rewrite has put a rule, its marker is given the position at which it started. So the rule starts at the
//! edge that put that position into a register.

use model::grammar::{Grammar, RuleId};
use model::graph;
use model::id::IdVec;
use model::machine::{Edge, Floor, Function, Marker, StateId, Step, Term};
use model::ordered::Set;

pub type Rules = Set<RuleId>;

/// Up to `most` of the rules that start at an edge of each state.
///
/// `is_wanted` is given a rule that ends, and the term that holds its start there.
pub fn begun(
    grammar: &Grammar,
    (function, floor): (&Function, Floor),
    is_wanted: &dyn Fn(RuleId, &Term) -> bool,
    most: usize,
) -> IdVec<StateId, Rules> {
    let ended = |edge: &Edge| {
        let Step::Mark(Marker::Node(alternative), operands) = &edge.step else { return None };
        Some(grammar.alternatives[*alternative].rule).filter(|&rule| is_wanted(rule, &operands[0]))
    };
    let mut begun = function.states.map(|_| Rules::new());
    if function.edges().all(|edge| ended(edge).is_none()) {
        return begun;
    }
    // For each register of each state, the rules whose start it holds.
    let mut held = function.states.map(|state| vec![Rules::new(); state.registers]);
    graph::fixpoint(&function.successors(), |state| {
        let mut has_grown = false;
        for edge in function.open_edges(state, floor) {
            let mut flows = Vec::new();
            flows.extend(ended(edge).map(|rule| (&edge.step.operands()[0], Rules::of(rule))));
            if let Some((next, terms)) = &edge.target {
                flows.extend(terms.iter().zip(held[*next].clone()));
            }
            for (term, rules) in flows {
                match *term {
                    Term::Register(register) => has_grown |= add(&mut held[state][register], &rules, most),
                    Term::Start => _ = add(&mut begun[state], &rules, most),
                    _ => {}
                }
            }
        }
        has_grown
    });
    begun
}

/// Lets `to` grow to at most `most` rules, and tells whether it has grown.
pub fn add(to: &mut Rules, rules: &[RuleId], most: usize) -> bool {
    let before = to.len();
    for &rule in rules {
        if to.len() < most {
            to.insert(rule);
        }
    }
    to.len() > before
}
