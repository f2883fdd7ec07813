//! What typed views are made of.
//!
//! A tree does not store labels. An accessor finds its children by matching all of them against the pattern
//! of the node's alternative. Recovery fills in what is missing, so they match in a broken tree too.

use alloc::vec::Vec;
use core::ptr;

use super::Node;
use super::schema::{Encoded, Instruction};
use crate::leaves::Tag;
use crate::memo::Memo;
use crate::network::{Count, Guards};
use crate::text::Slice;
use crate::{Span, Text};

/// A typed view of a [`Node`]. The `tree` module of a grammar has one for each rule.
pub trait View<'tree, T: Text + ?Sized = str>: Copy {
    /// The view of `node`, if it is of this kind and from this grammar.
    fn cast(node: Node<'tree, T>) -> Option<Self>;

    /// The node that it shows.
    fn node(self) -> Node<'tree, T>;

    /// Where it stands, without skipped text at its edges.
    fn span(self) -> Span {
        self.node().span()
    }

    /// The input in its span.
    fn text(self) -> &'tree T {
        self.node().text()
    }
}

impl<'tree, T: Text + ?Sized> View<'tree, T> for Node<'tree, T> {
    fn cast(node: Self) -> Option<Self> {
        Some(node)
    }

    fn node(self) -> Self {
        self
    }
}

/// The number of the view that shows `node`, if it is a rule's node in a tree of this `schema`.
pub fn variant_of<T: Text + ?Sized>(node: Node<'_, T>, schema: &[u8]) -> Option<u32> {
    let (tag, own) = (node.tag(), node.tree.shapes.schema());
    (tag.has(Tag::RULE) && ptr::eq(own.table, schema)).then(|| own.variant(tag.number()))
}

/// The kind of `node`, if it is a token of the grammar in a tree of this `schema`.
pub fn kind_of<T: Text + ?Sized>(node: Node<'_, T>, schema: &[u8]) -> Option<usize> {
    let is_of_grammar =
        node.is_token() && node.tag() != Tag::GAP && ptr::eq(node.tree.shapes.schema().table, schema);
    is_of_grammar.then(|| node.tag().kind().into())
}

/// The children of `node` that have `label`.
pub fn all_labelled<'tree, T: Text + ?Sized, V: View<'tree, T>>(node: Node<'tree, T>, label: u32) -> Vec<V> {
    find(node.untyped(), label, usize::MAX)
        .iter()
        .filter_map(|child| V::cast(node.tree.node(child.index)))
        .collect()
}

/// The child of `node` that has `label`, where there is at most one.
pub fn labelled<'tree, T: Text + ?Sized, V: View<'tree, T>>(node: Node<'tree, T>, label: u32) -> Option<V> {
    V::cast(node.tree.node(find(node.untyped(), label, 1).first()?.index))
}

/// The child of `node` that has `label`, where its alternative always has one.
pub fn required_labelled<'tree, T: Text + ?Sized, V: View<'tree, T>>(node: Node<'tree, T>, label: u32) -> V {
    labelled(node, label).expect("the children of a node match its alternative")
}

/// The children with `label` in the preferred match, or at least the first `wanted` of them.
fn find(node: Node<'_>, label: u32, wanted: usize) -> Vec<Node<'_>> {
    // A guard that reads a global may have changed its answer since the parse.
    let mut attempts = [node.tree.shapes.guards, None].into_iter();
    attempts.find_map(|guards| find_by(guards, node, label, wanted)).unwrap_or_default()
}

fn find_by<'tree>(
    guards: Option<Guards<'tree>>,
    node: Node<'tree>,
    label: u32,
    wanted: usize,
) -> Option<Vec<Node<'tree>>> {
    let pattern = node.tree.shapes.schema().pattern(node.tag().number());
    let (found, untried, passed, counters, known) = Default::default();
    let mut search = Search { node, pattern, guards, label, found, untried, passed, counters, known };
    let mut thread =
        Thread { instruction: 0, taken: 0, counter: None, child: search.child_from(node.index + 1) };
    // With no other way left to try, what is found so far is certain.
    while search.found.len() < wanted || !search.untried.is_empty() {
        if thread.instruction == pattern.len() && thread.child.is_none() {
            break;
        }
        thread = search.step(thread).or_else(|| search.backtrack())?;
    }
    Some(search.found)
}

/// A backtracking search. It passes no fork twice at one child with the same counts, and so takes linear time.
struct Search<'tree> {
    node: Node<'tree>,
    pattern: &'tree [Encoded],
    guards: Option<Guards<'tree>>,
    label: u32,
    found: Vec<Node<'tree>>,
    /// The other way at each fork, and how many children were found by then.
    untried: Vec<(Thread<'tree>, usize)>,
    /// A bit for each child and instruction.
    passed: Vec<u64>,
    /// Each count that a thread has had, with the counter around it.
    counters: Vec<(u32, Option<u32>)>,
    /// The index of each of those, and the forks that were passed with one.
    known: Memo,
}

#[derive(Clone, Copy)]
struct Thread<'tree> {
    instruction: usize,
    /// How many children are taken.
    taken: usize,
    /// That of the innermost counted repetition that it is in.
    counter: Option<u32>,
    /// The one to take next.
    child: Option<Node<'tree>>,
}

impl<'tree> Search<'tree> {
    fn step(&mut self, thread: Thread<'tree>) -> Option<Thread<'tree>> {
        let at = |instruction: usize| Thread { instruction, ..thread };
        let next = at(thread.instruction + 1);
        let schema = self.node.tree.shapes.schema();
        match Instruction::decode(*self.pattern.get(thread.instruction)?) {
            Instruction::Rule(rule) => {
                self.take(next, |tag| tag.has(Tag::RULE) && schema.rule(tag.number()) == rule)
            }
            Instruction::Tokens(first, last) => {
                self.take(next, |tag| !tag.has(Tag::RULE) && (first..=last).contains(&tag.kind()))
            }
            Instruction::Label(label) => {
                self.found.extend(thread.child.filter(|_| label == self.label));
                Some(next)
            }
            Instruction::Fork(target) => self.is_first_pass(thread).then(|| {
                self.untried.push((at(target as usize), self.found.len()));
                next
            }),
            Instruction::Jump(target) => Some(at(target as usize)),
            Instruction::Guard(guard) => (self.outcome(guard, thread) != Some(false)).then_some(next),
            Instruction::Count(step) => {
                let (count, outer) = thread.counter.map_or((0, None), |index| self.counters[index as usize]);
                let counter = match step {
                    Count::Open => self.counter(1, thread.counter),
                    Count::Again(bound) if count < bound => self.counter(count + 1, outer),
                    Count::Enough(bound) if count >= bound => thread.counter,
                    Count::Relax => thread.counter,
                    Count::Close => outer,
                    Count::Again(_) | Count::Enough(_) => return None,
                };
                Some(Thread { counter, ..next })
            }
        }
    }

    fn counter(&mut self, count: u32, outer: Option<u32>) -> Option<u32> {
        let key = [count, outer.unwrap_or(u32::MAX), u32::MAX];
        self.known.get(key).or_else(|| {
            self.known.insert(key, self.counters.len() as u32);
            self.counters.push((count, outer));
            Some(self.counters.len() as u32 - 1)
        })
    }

    /// What `guard` says of the next token that the parser read. It is not asked about a missing one.
    fn outcome(&self, guard: u32, thread: Thread<'tree>) -> Option<bool> {
        let (tree, guards) = (self.node.tree, self.guards?);
        let mut index = thread.child.map_or(self.node.element().after, |child| child.index);
        while let Some(node) = tree.siblings::<str>(index..tree.all().end).next() {
            index = match node.tag() {
                tag if tag.has(Tag::SKIPPED | Tag::ERROR) => node.element().after,
                tag if tag.has(Tag::RULE) => index + 1,
                tag if tag.has(Tag::MISSING) => return None,
                _ => return guards(guard, Some(node.slice())),
            };
        }
        guards(guard, Some(Slice::default()))
    }

    fn take(&self, thread: Thread<'tree>, fits: impl Fn(Tag) -> bool) -> Option<Thread<'tree>> {
        let child = thread.child.filter(|child| fits(child.tag()))?;
        Some(Thread { taken: thread.taken + 1, child: self.child_from(child.element().after), ..thread })
    }

    fn backtrack(&mut self) -> Option<Thread<'tree>> {
        let (thread, found) = self.untried.pop()?;
        self.found.truncate(found);
        Some(thread)
    }

    fn is_first_pass(&mut self, thread: Thread<'tree>) -> bool {
        if let Some(counter) = thread.counter {
            return self.known.add([counter, thread.taken as u32, thread.instruction as u32]);
        }
        let position = thread.taken * self.pattern.len() + thread.instruction;
        let (word, bit) = (position / 64, 1 << (position % 64));
        self.passed.resize(self.passed.len().max(word + 1), 0);
        let was_passed = self.passed[word] & bit != 0;
        self.passed[word] |= bit;
        !was_passed
    }

    /// The first child, from this element on, that the grammar accounts for.
    fn child_from(&self, index: u32) -> Option<Node<'tree>> {
        let mut rest = self.node.tree.siblings::<str>(index..self.node.element().after);
        rest.find(|child| !child.tag().has(Tag::SKIPPED | Tag::ERROR))
    }
}
