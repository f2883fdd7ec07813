//! All that a user can see of one reading: the tree of the grammar as written, and what its actions are given.

use std::ops::Range;

use model::grammar::AlternativeId;
use model::lists::CollectVec;
use model::machine::{Constructor, Marker, Step, Term, TypeKey};

use super::network::Network;
use super::steps::Path;

#[derive(Default)]
pub struct Derivation {
    /// In post-order.
    pub nodes: Vec<Node>,
}

/// An alternative of a rule, or one of a group that has an action.
#[derive(Clone, PartialEq, Eq)]
pub struct Node {
    pub alternative: AlternativeId,
    /// Positions in the sentence.
    pub tokens: Range<usize>,
    pub descendants: usize,
    /// Its labels, or else its one value.
    pub operands: Vec<Value>,
}

impl Node {
    pub fn is_like(&self, other: &Node) -> bool {
        self.alternative == other.alternative && self.tokens == other.tokens
    }
}

/// The outline of a value, flat so that a long list is not deep.
pub type Value = Vec<Atom>;

#[derive(Clone, PartialEq, Eq)]
pub enum Atom {
    /// The value of these tokens, whether it is their text or what an action made of them.
    Tokens(Range<usize>),
    /// A place between tokens, and how many nodes had ended there.
    Position {
        token: usize,
        nodes: usize,
    },
    /// The parts of a value follow, up to a `Close`. The items of a list are its parts.
    Open(Constructor),
    Close,
}

impl Derivation {
    /// Runs the steps of `path`, a whole reading, on outlines in place of values.
    pub fn along(network: &Network, path: &Path) -> Self {
        let mut derivation = Self::default();
        let (mut position, mut registers, mut callers) = (0, Vec::new(), Vec::new());
        for (mut edge, _) in path.iter().filter_map(|&(_, outgoing)| network.edges[outgoing].source) {
            let here = Atom::Position { token: position, nodes: derivation.nodes.len() };
            let mut scope = Scope { registers, here, result: Vec::new() };
            match &edge.step {
                Step::Pass | Step::End | Step::Check(_) => {}
                Step::Token(_) => {
                    scope.result.push(Atom::Tokens(position..position + 1));
                    position += 1;
                }
                Step::Mark(marker, operands) => {
                    scope.result = derivation.mark(*marker, scope.evaluate_all(operands), position);
                }
                Step::Call(..) => {
                    callers.push((edge, scope));
                    registers = Vec::new();
                    continue;
                }
                Step::Return(term) => {
                    let Some((call, caller)) = callers.pop() else { break };
                    (edge, scope) = (call, Scope { result: scope.evaluate(term), ..caller });
                }
            }
            registers = edge.target.as_ref().map_or(Vec::new(), |(_, terms)| scope.evaluate_all(terms));
        }
        derivation
    }

    fn mark(&mut self, marker: Marker, mut operands: Vec<Value>, position: usize) -> Value {
        let Some(alternative) = marker.alternative() else {
            return operands.concat();
        };
        let (start, earlier_nodes) = match operands.first().map(Vec::as_slice) {
            Some(&[Atom::Position { token, nodes }]) => (token, nodes),
            _ => (position, self.nodes.len()),
        };
        operands.drain(..operands.len().min(1));
        let (tokens, descendants) = (start..position, self.nodes.len() - earlier_nodes);
        self.nodes.push(Node { alternative, tokens: tokens.clone(), descendants, operands });
        vec![Atom::Tokens(tokens)]
    }
}

/// The subtrees of the root of `tree`, in order. A tree is a slice in post-order.
pub fn children(tree: &[Node]) -> Vec<&[Node]> {
    let (mut rest, mut children) = (&tree[..tree.len() - 1], Vec::new());
    while let Some(last) = rest.last() {
        let child;
        (rest, child) = rest.split_at(rest.len().saturating_sub(last.descendants + 1));
        children.push(child);
    }
    children.reverse();
    children
}

pub fn root(tree: &[Node]) -> &Node {
    &tree[tree.len() - 1]
}

/// The smallest subtrees, one of each tree, that hold the first difference between the two.
pub fn difference(mut trees: [&[Node]; 2]) -> [&[Node]; 2] {
    loop {
        let ([one, other], [ours, theirs]) = (trees.map(root), trees.map(children));
        let extents =
            |children: &[&[Node]]| children.iter().map(|child| root(child).tokens.clone()).collect_vec();
        let is_alike = one.alternative == other.alternative && extents(&ours) == extents(&theirs);
        match ours.into_iter().zip(theirs).find(|(ours, theirs)| ours != theirs) {
            Some(pair) if is_alike => trees = pair.into(),
            _ => return trees,
        }
    }
}

/// What the terms of one edge refer to.
struct Scope {
    registers: Vec<Value>,
    here: Atom,
    result: Value,
}

impl Scope {
    fn evaluate_all(&self, terms: &[Term]) -> Vec<Value> {
        terms.iter().map(|term| self.evaluate(term)).collect_vec()
    }

    fn evaluate(&self, term: &Term) -> Value {
        match term {
            Term::Register(index) => self.registers[*index].clone(),
            Term::Result => self.result.clone(),
            Term::Start | Term::End => vec![self.here.clone()],
            Term::Hole => unreachable!("factoring fills every hole"),
            Term::Build(Constructor::Push, parts) => {
                let mut list = self.evaluate(&parts[0]);
                list.pop();
                [list, self.evaluate(&parts[1]), vec![Atom::Close]].concat()
            }
            Term::Build(Constructor::Span | Constructor::Text | Constructor::Literal(_), parts) => {
                match self.evaluate_all(parts).concat()[..] {
                    [Atom::Position { token: start, .. }, Atom::Position { token: end, .. }] => {
                        vec![Atom::Tokens(start..end.max(start))]
                    }
                    ref other => other.to_vec(),
                }
            }
            Term::Build(constructor, parts) => {
                // Types are numbered anew in each machine.
                let constructor = match constructor {
                    Constructor::None(_) => Constructor::None(TypeKey(0)),
                    Constructor::EmptyList(_) => Constructor::EmptyList(TypeKey(0)),
                    other => *other,
                };
                [vec![Atom::Open(constructor)], self.evaluate_all(parts).concat(), vec![Atom::Close]].concat()
            }
        }
    }
}
