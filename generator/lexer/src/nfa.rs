//! Expressions as a graph of nodes whose forks are ordered by priority (Thompson, 1968).
//!
//! Each part is built in front of the node that follows it. A fragment is written out once for each such
//! node, which turns a mention of itself at its end into a loop. Only one that nests is called. A small
//! count is written out too, and a large one is a loop with a counter.

use std::ops::Range;

use model::grammar::FragmentId;
use model::graph;
use model::id::{IdVec, ids};
use model::lexicon::{ConditionId, LexerRuleId, Rules};
use model::lists::CollectVec;
use model::ordered::{Map, Set, Sort};

use super::alphabet::Partition;
use super::expression::{Condition, END_OF_INPUT, Expression, Repeat, SetId};
use super::fragments::Fragments;
use super::limits::{self, Limited, Limits};

ids! {
    pub struct NodeId;
}

#[derive(Clone, Copy)]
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
    /// Goes on only if whether the condition holds is this.
    Check(ConditionId, bool, NodeId),
    /// Starts a counter, for the fork of a loop whose branches begin with the next two.
    Enter(Count, NodeId),
    /// Counts a round, if one is left.
    Again(NodeId),
    /// Drops the counter, if it has counted enough.
    Leave(Count, NodeId),
}

/// How many rounds a loop with a counter makes.
#[derive(Clone, Copy)]
pub enum Count {
    Exactly(u32),
    AtMost(u32),
}

/// The most copies of an expression that the counts around it are written out to.
const MAX_COPIES: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fork {
    Plain,
    /// Of a lazy repeat.
    Lazy,
    /// Of a lazy repeat that counts its depth: an inner match that has begun must finish.
    Nesting,
}

/// Where a rule starts.
#[derive(Clone)]
pub struct Entry {
    pub rule: LexerRuleId,
    pub node: NodeId,
    /// The rule's own nodes. Other rules reach them only by a call.
    pub nodes: Range<u32>,
}

#[derive(Default)]
pub struct Nfa {
    pub nodes: IdVec<NodeId, Node>,
    /// In the order of the rules.
    pub entries: Vec<Entry>,
    /// The first node of each condition, once they have been added.
    pub conditions: IdVec<ConditionId, NodeId>,
    /// No counter can tell in a match that reads fewer characters. `None` if there is no counter.
    pub horizon: Option<u32>,
}

impl Nfa {
    /// For the `chosen` rules and these `conditions`. No count above `written_out` is written out.
    pub fn new(
        fragments: &Fragments,
        rules: &Rules,
        chosen: Vec<LexerRuleId>,
        conditions: &IdVec<ConditionId, Condition>,
        written_out: u32,
        limits: &mut Limits,
    ) -> Limited<Self> {
        let (nodes, copies, unwritten) = Default::default();
        let counts_depth = !rules.grammar.policies.backtracks_from_nesting;
        let mut builder = Builder {
            fragments,
            counts_depth,
            written_out,
            repeated: 1,
            horizon: None,
            nodes,
            copies,
            unwritten,
            limits,
        };
        let mut nfa = Self::default();
        for rule in chosen {
            builder.limits.culprit = rules.all[rule].location;
            let first = builder.nodes.len() as u32;
            let node = builder.whole(&fragments.expressions.rules[rule])?;
            nfa.entries.push(Entry { rule, node, nodes: first..builder.nodes.len() as u32 });
        }
        for condition in conditions.values() {
            builder.limits.culprit = condition.location;
            nfa.conditions.push(builder.whole(&condition.body)?);
        }
        Ok(Self { nodes: builder.nodes, horizon: builder.horizon, ..nfa })
    }

    pub fn is_counted(&self, entry: &Entry) -> bool {
        self.nodes_of(entry).iter().any(|node| matches!(node, Node::Enter(..)))
    }

    pub fn only_returns(&self, node: NodeId) -> bool {
        matches!(self.nodes[node], Node::Return)
    }

    /// The sets that can be read first from `start`, unless it can return at once.
    pub fn first_sets(&self, start: NodeId, limits: &mut Limits) -> Limited<Option<Vec<SetId>>> {
        let (mut work, mut seen, mut sets) = (vec![start], Set::of(start), Vec::new());
        while let Some(node) = work.pop() {
            limits.spend(4)?;
            if self.only_returns(node) {
                return Ok(None);
            }
            sets.extend(self.nodes[node].set());
            work.extend(self.nodes[node].leads_to().into_iter().filter(|&next| seen.insert(next)));
        }
        Ok(Some(sets))
    }

    /// Whether a lazy repeat can be reached from `start`.
    pub fn is_lazy(&self, start: NodeId) -> bool {
        let (mut work, mut seen) = (vec![start], Set::of(start));
        while let Some(node) = work.pop() {
            let next = match self.nodes[node] {
                Node::Fork(.., Fork::Lazy | Fork::Nesting) => return true,
                Node::Read(_, next) => vec![next],
                Node::Call { callee, next } => vec![callee, next],
                other => other.leads_to(),
            };
            work.extend(next.into_iter().filter(|&next| seen.insert(next)));
        }
        false
    }

    pub fn nodes_of(&self, entry: &Entry) -> &[Node] {
        &self.nodes.values().as_slice()[entry.nodes.start as usize..entry.nodes.end as usize]
    }

    /// The sets that the rules of `entries` read, with repeats.
    pub fn sets_of(&self, entries: &[Entry]) -> impl Iterator<Item = SetId> {
        entries.iter().flat_map(|entry| self.nodes_of(entry)).filter_map(Node::set)
    }

    /// The sets that all rules and conditions read.
    pub fn sets(&self) -> impl Iterator<Item = SetId> {
        self.nodes.values().filter_map(Node::set)
    }

    /// For each node, whether it can go on with each class. One that can return goes on with any.
    pub fn admitted_classes(
        &self,
        partition: &Partition,
        limits: &Limits,
    ) -> Limited<IdVec<NodeId, Vec<bool>>> {
        limits.check(self.nodes.len() * partition.alphabet.class_count, limits::TRANSITIONS)?;
        let leads_to = self.nodes.map(|node| node.leads_to());
        let mut admitted = self.nodes.map(|_| Vec::new());
        for component in graph::components(&leads_to) {
            let mut classes = vec![false; partition.alphabet.class_count];
            for &member in &component {
                match self.nodes[member] {
                    Node::Read(set, _) => {
                        for class in partition.classes_of[set].iter() {
                            classes[class.0 as usize] = true;
                        }
                    }
                    Node::Return => classes.fill(true),
                    _ => {}
                }
                for &next in &leads_to[member] {
                    for (ours, theirs) in classes.iter_mut().zip(&admitted[next]) {
                        *ours |= theirs;
                    }
                }
            }
            for &member in component.iter() {
                admitted[member] = classes.clone();
            }
        }
        Ok(admitted)
    }
}

impl Node {
    fn set(&self) -> Option<SetId> {
        if let Self::Read(set, _) = *self { Some(set) } else { None }
    }

    /// Where it can go without reading.
    fn leads_to(self) -> Vec<NodeId> {
        match self {
            Self::Read(..) | Self::Return => Vec::new(),
            Self::Fork(first, second, _) => vec![first, second],
            Self::Jump(next)
            | Self::Call { callee: next, .. }
            | Self::Check(.., next)
            | Self::Enter(_, next)
            | Self::Again(next)
            | Self::Leave(_, next) => vec![next],
        }
    }
}

struct Builder<'a> {
    fragments: &'a Fragments<'a>,
    counts_depth: bool,
    written_out: u32,
    /// How many copies of the expression at hand the counts around it make.
    repeated: u32,
    horizon: Option<u32>,
    nodes: IdVec<NodeId, Node>,
    /// The first node of each copy of a fragment. The key has the node after the copy, or `None` for a called one.
    copies: Map<(FragmentId, Option<NodeId>), NodeId>,
    /// A worklist, since a chain of fragments may be longer than the stack is deep. With each key, `repeated`.
    unwritten: Vec<(FragmentId, Option<NodeId>, u32)>,
    limits: &'a mut Limits,
}

impl Builder<'_> {
    /// The first node of a rule or a condition.
    fn whole(&mut self, expression: &Expression) -> Limited<NodeId> {
        let expressions = self.fragments.expressions;
        let end = self.add(Node::Return)?;
        self.repeated = 1;
        let node = self.alternative(expression, end, Fork::Nesting)?;
        while let Some((fragment, next, repeated)) = self.unwritten.pop() {
            self.repeated = repeated;
            let start =
                self.alternative(&expressions.fragments[fragment], next.unwrap_or(end), Fork::Nesting)?;
            self.nodes[self.copies[&(fragment, next)]] = Node::Jump(start);
        }
        // A round that reads the end of the input reads no character.
        let own = &self.nodes.values().as_slice()[end.0 as usize..];
        let reads_end = |set| expressions.sets[set].last().is_some_and(|&(_, last)| last == END_OF_INPUT);
        if own.iter().any(|node| matches!(node, Node::Enter(Count::Exactly(_), _)))
            && own.iter().filter_map(Node::set).any(reads_end)
        {
            self.horizon = Some(0);
        }
        Ok(node)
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
                let mut parts = parts.iter().collect_vec();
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
            Expression::Check(condition, holds) => self.add(Node::Check(condition, holds, next)),
        }
    }

    /// The rounds that are required, and then those that are optional.
    fn repeat(&mut self, repeat: &Repeat, next: NodeId, lazy: Fork) -> Limited<NodeId> {
        let Repeat { ref body, min, max, is_lazy } = *repeat;
        let fork = |again, leave| match is_lazy {
            true => Node::Fork(leave, again, lazy),
            false => Node::Fork(again, leave, Fork::Plain),
        };
        let outer = self.repeated;
        let [required, optional] = [min, max.map_or(0, |max| max - min)].map(|count| {
            (count <= 1 || count <= self.written_out && count * outer <= MAX_COPIES).then_some(count)
        });
        self.repeated = (outer * (required.unwrap_or(1) + optional.unwrap_or(1)).max(1)).min(MAX_COPIES);

        let (mut start, mut copies) = (next, required.unwrap_or(0));
        match (max, optional) {
            (Some(max), None) => start = self.counted(body, Count::AtMost(max - min), next, lazy, &fork)?,
            (Some(_), Some(optional)) => {
                for _ in 0..optional {
                    let again = self.build(body, start, lazy)?;
                    start = self.add(fork(again, next))?;
                }
            }
            (None, _) => {
                let decision = self.add(Node::Return)?;
                let again = self.build(body, decision, lazy)?;
                self.nodes[decision] = fork(again, next);
                (start, copies) = if copies == 0 { (decision, 0) } else { (again, copies - 1) };
            }
        }
        if required.is_none() {
            let fork = |again, leave| Node::Fork(again, leave, Fork::Plain);
            start = self.counted(body, Count::Exactly(min), start, lazy, &fork)?;
        }
        let start = (0..copies).try_fold(start, |next, _| self.build(body, next, lazy));
        self.repeated = outer;
        start
    }

    fn counted(
        &mut self,
        body: &Expression,
        count: Count,
        next: NodeId,
        lazy: Fork,
        fork: &dyn Fn(NodeId, NodeId) -> Node,
    ) -> Limited<NodeId> {
        let horizon = match count {
            Count::Exactly(_) if self.fragments.is_nullable(body) => 0,
            Count::Exactly(rounds) | Count::AtMost(rounds) => rounds - 1,
        };
        self.horizon = Some(self.horizon.map_or(horizon, |other| other.min(horizon)));
        let decision = self.add(Node::Return)?;
        let round = self.build(body, decision, lazy)?;
        self.nodes[decision] = fork(self.add(Node::Again(round))?, self.add(Node::Leave(count, next))?);
        self.add(Node::Enter(count, decision))
    }

    fn copy(&mut self, fragment: FragmentId, next: Option<NodeId>) -> Limited<NodeId> {
        self.limits.spend(32)?;
        if let Some(&start) = self.copies.get(&(fragment, next)) {
            return Ok(start);
        }
        let start = self.add(Node::Return)?;
        self.copies.insert((fragment, next), start);
        self.unwritten.push((fragment, next, self.repeated));
        Ok(start)
    }

    fn add(&mut self, node: Node) -> Limited<NodeId> {
        self.limits.check(self.nodes.len() + 1, limits::NODES)?;
        Ok(self.nodes.push(node))
    }
}
