//! Expressions as a graph of nodes whose forks are ordered by priority (Thompson, 1968).
//!
//! Each part is built in front of the node that follows it. A fragment is written out once for each such
//! node, which turns a mention of itself at its end into a loop. Only one that nests is called.

use std::ops::Range;

use model::grammar::FragmentId;
use model::graph;
use model::id::{IdVec, ids};
use model::lexicon::{LexerRuleId, Rules};
use model::ordered::{Map, Sort};

use super::alphabet::Partition;
use super::expression::{Expression, Repeat, SetId};
use super::fragments::Fragments;
use super::limits::{self, Limited, Limits};

ids! {
    pub struct NodeId;
}

#[derive(Clone, Copy, Debug)]
pub enum Node {
    Read(SetId, NodeId),
    /// Tries the first node, and then the second.
    Fork(NodeId, NodeId, Fork),
    Jump(NodeId),
    Call {
        callee: NodeId,
        next: NodeId,
    },
    /// Ends a call, or else the rule.
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fork {
    Plain,
    /// Of a lazy repeat.
    Lazy,
    /// Of a lazy repeat that counts its depth: an inner match that has begun must finish.
    Nesting,
}

/// Where a rule starts.
#[derive(Clone, Debug)]
pub struct Entry {
    pub rule: LexerRuleId,
    pub node: NodeId,
    /// The rule's own nodes. Other rules reach them only by a call.
    pub nodes: Range<u32>,
}

#[derive(Debug, Default)]
pub struct Nfa {
    pub nodes: IdVec<NodeId, Node>,
    /// In the order of the rules.
    pub entries: Vec<Entry>,
}

impl Nfa {
    pub fn new(
        fragments: &Fragments,
        rules: &Rules,
        chosen: Vec<LexerRuleId>,
        limits: &mut Limits,
    ) -> Limited<Self> {
        let (nodes, copies, unwritten) = Default::default();
        let counts_depth = !rules.grammar.policies.backtracks_from_nesting;
        let mut builder = Builder { fragments, counts_depth, nodes, copies, unwritten, limits };
        let entries = chosen.into_iter().map(|rule| {
            builder.limits.culprit = rules.all[rule].location;
            builder.entry(rule)
        });
        let entries = entries.collect::<Result<_, _>>()?;
        Ok(Self { nodes: builder.nodes, entries })
    }

    pub fn nodes_of(&self, entry: &Entry) -> &[Node] {
        &self.nodes.values().as_slice()[entry.nodes.start as usize..entry.nodes.end as usize]
    }

    /// The sets that the rules of `entries` read, with repeats.
    pub fn sets_of(&self, entries: &[Entry]) -> impl Iterator<Item = SetId> {
        entries.iter().flat_map(|entry| self.nodes_of(entry)).filter_map(|node| match node {
            Node::Read(set, _) => Some(*set),
            _ => None,
        })
    }

    /// For each node, whether it can go on with each class. One that can return goes on with any.
    pub fn admitted_classes(
        &self,
        partition: &Partition,
        limits: &Limits,
    ) -> Limited<IdVec<NodeId, Vec<bool>>> {
        limits.check(self.nodes.len() * partition.alphabet.class_count, limits::TRANSITIONS)?;
        let leads_to = self.nodes.map(|node| match *node {
            Node::Read(..) | Node::Return => Vec::new(),
            Node::Fork(first, second, _) => vec![first, second],
            Node::Jump(next) | Node::Call { callee: next, .. } => vec![next],
        });
        let mut admitted = self.nodes.map(|_| Vec::new());
        for component in graph::components(&leads_to) {
            let mut classes = vec![false; partition.alphabet.class_count];
            for &member in &component {
                match self.nodes[member] {
                    Node::Read(set, _) => {
                        partition.classes_of[set].iter().for_each(|class| classes[class.0 as usize] = true);
                    }
                    Node::Return => classes.fill(true),
                    _ => {}
                }
                for &next in &leads_to[member] {
                    classes.iter_mut().zip(&admitted[next]).for_each(|(ours, theirs)| *ours |= theirs);
                }
            }
            component.iter().for_each(|&member| admitted[member] = classes.clone());
        }
        Ok(admitted)
    }
}

struct Builder<'a> {
    fragments: &'a Fragments<'a>,
    counts_depth: bool,
    nodes: IdVec<NodeId, Node>,
    /// The first node of each copy of a fragment. The key has the node after the copy, or `None` for a called one.
    copies: Map<(FragmentId, Option<NodeId>), NodeId>,
    /// A worklist, since a chain of fragments may be longer than the stack is deep.
    unwritten: Vec<(FragmentId, Option<NodeId>)>,
    limits: &'a mut Limits,
}

impl Builder<'_> {
    fn entry(&mut self, rule: LexerRuleId) -> Limited<Entry> {
        let expressions = self.fragments.expressions;
        let end = self.add(Node::Return)?;
        let node = self.alternative(&expressions.rules[rule], end, Fork::Nesting)?;
        while let Some((fragment, next)) = self.unwritten.pop() {
            let start =
                self.alternative(&expressions.fragments[fragment], next.unwrap_or(end), Fork::Nesting)?;
            self.nodes[self.copies[&(fragment, next)]] = Node::Jump(start);
        }
        Ok(Entry { rule, node, nodes: end.0..self.nodes.len() as u32 })
    }

    /// A lazy repeat counts its depth only in an alternative that nests, and so not in a string beside it.
    fn alternative(&mut self, expression: &Expression, next: NodeId, lazy: Fork) -> Limited<NodeId> {
        let nests = lazy == Fork::Nesting && self.counts_depth && self.fragments.is_recursive(expression);
        self.build(expression, next, if nests { Fork::Nesting } else { Fork::Lazy })
    }

    /// The node from which `expression` is matched, and then `next`. Its lazy repeats get the fork `lazy`.
    fn build(&mut self, expression: &Expression, next: NodeId, lazy: Fork) -> Limited<NodeId> {
        self.limits.spend(2)?;
        match *expression {
            Expression::Read(set) => self.add(Node::Read(set, next)),
            Expression::Sequence(ref parts) => {
                parts.iter().try_rfold(next, |next, part| self.build(part, next, lazy))
            }
            Expression::Choice(ref parts) => {
                let mut parts = Vec::from_iter(parts);
                if lazy == Fork::Nesting {
                    // In `. | C` too, an opener begins an inner match.
                    parts.order_by(|part| matches!(part, Expression::Read(_)));
                }
                let mut second = self.alternative(parts[parts.len() - 1], next, lazy)?;
                for part in parts.iter().rev().skip(1) {
                    let first = self.alternative(part, next, lazy)?;
                    second = self.add(Node::Fork(first, second, Fork::Plain))?;
                }
                Ok(second)
            }
            Expression::Repeat(ref repeat) => self.repeat(repeat, next, lazy),
            Expression::Fragment(id) if self.fragments.nests[id] => {
                let callee = self.copy(id, None)?;
                self.add(Node::Call { callee, next })
            }
            Expression::Fragment(id) => self.copy(id, Some(next)),
        }
    }

    fn repeat(&mut self, repeat: &Repeat, next: NodeId, lazy: Fork) -> Limited<NodeId> {
        let Repeat { ref body, min, max, is_lazy } = *repeat;
        let fork = |again| match is_lazy {
            true => Node::Fork(next, again, lazy),
            false => Node::Fork(again, next, Fork::Plain),
        };
        let (start, required) = match max {
            Some(max) => {
                let mut start = next;
                for _ in min..max {
                    let again = self.build(body, start, lazy)?;
                    start = self.add(fork(again))?;
                }
                (start, min)
            }
            None => {
                let decision = self.add(Node::Return)?;
                let again = self.build(body, decision, lazy)?;
                self.nodes[decision] = fork(again);
                if min == 0 { (decision, 0) } else { (again, min - 1) }
            }
        };
        (0..required).try_fold(start, |next, _| self.build(body, next, lazy))
    }

    fn copy(&mut self, fragment: FragmentId, next: Option<NodeId>) -> Limited<NodeId> {
        self.limits.spend(32)?;
        if let Some(&start) = self.copies.get(&(fragment, next)) {
            return Ok(start);
        }
        let start = self.add(Node::Return)?;
        self.copies.insert((fragment, next), start);
        self.unwritten.push((fragment, next));
        Ok(start)
    }

    fn add(&mut self, node: Node) -> Limited<NodeId> {
        self.limits.check(self.nodes.len() + 1, limits::NODES)?;
        Ok(self.nodes.push(node))
    }
}
