//! Turns a control-flow graph into the nested blocks and loops that Rust can express.
//!
//! Cycles become loops, from the outside in. What is left is acyclic, and there a node with one way in
//! stands where it is jumped to, while any other follows a labelled block that opens at its dominator
//! (Ramsey, "Beyond Relooper", 2022).
//!
//! A dispatch is a loop with several entries, one of which a variable picks. A node whose only way in is from a fork
//! is no such entry, unless that fork is itself the way out of a loop.

use crate::graph::{self, Graph};
use crate::id::{Id, IdVec, ids};
use crate::lists::CollectVec;
use crate::ordered::{Map, Set};

/// How deeply shapes may nest, which bounds the recursion of every pass over them, and rustc's.
pub const MAX_NESTING: usize = 200;

/// Shapes that run in turn. Control never falls off the end of the last.
pub type Shapes<I> = Vec<Shape<I>>;

#[derive(Debug)]
pub enum Shape<I> {
    /// A node's own code. One with a single successor is followed by what that edge leads to.
    Straight(I),
    /// A node's own code, and what each of its edges leads to. It has none, or several.
    Fork(I, Vec<Shapes<I>>),
    /// A block that a `Break` to any of these nodes leaves. Their code follows it.
    Block(Vec<I>, Shapes<I>),
    /// A loop, and the code of each node by which it is entered. Several entries need a dispatch.
    Loop(Vec<(I, Shapes<I>)>),
    Break(I),
    /// Back to this entry of an enclosing loop.
    Continue(I),
}

/// The shapes would nest more than [`MAX_NESTING`] deep.
#[derive(Debug)]
pub struct TooDeep;

/// The shapes of all that `start` can reach.
///
/// Each join costs a level of nesting. Past `nested_joins` at one node, neighbours share a block and a dispatch.
pub fn structure<I: Id + Ord>(graph: &Graph<I>, start: I, nested_joins: usize) -> Result<Shapes<I>, TooDeep> {
    let outermost = Scope { graph, nested_joins, members: None, loop_entries: Set::new() };
    Region::new(&outermost, start).sequence(0, 0)
}

/// Turns the jumps to `entries` into those that are made from inside their loop.
fn continue_at<I: Id + Ord>(entries: &Set<I>, shapes: &mut Shapes<I>) {
    for shape in shapes {
        match shape {
            Shape::Break(node) if entries.contains(node) => *shape = Shape::Continue(*node),
            Shape::Fork(_, arms) => {
                for arm in arms.iter_mut() {
                    continue_at(entries, arm);
                }
            }
            Shape::Block(_, inner) => continue_at(entries, inner),
            Shape::Loop(parts) => {
                for (_, inner) in parts.iter_mut() {
                    continue_at(entries, inner);
                }
            }
            Shape::Straight(_) | Shape::Break(_) | Shape::Continue(_) => {}
        }
    }
}

ids! {
    /// A node of one region, by the order in which it was found.
    struct Member;
}

/// The nodes after a cycle that stand inside its loop. A single way out follows the loop. Of several, each
/// would need a block, so each stays where it is taken, up to its next fork or join.
fn ways_out(graph: &Graph<Member>, predecessors: &Graph<Member>, cycle: &[Member]) -> Vec<Member> {
    let inside = Set::from_iter(cycle.iter().copied());
    let exits =
        Set::from_iter(cycle.iter().flat_map(|&node| &graph[node]).filter(|next| !inside.contains(next)));
    let has_one_way_in = |node: &Member| predecessors[*node].len() == 1;
    let straight_on = |node: &Member| match graph[*node][..] {
        [next] if has_one_way_in(&next) && graph[next].len() <= 1 => Some(next),
        _ => None,
    };
    let firsts = exits.iter().map(|&&exit| exit).filter(|exit| exits.len() > 1 && has_one_way_in(exit));
    firsts.flat_map(|first| std::iter::successors(Some(first), straight_on)).collect_vec()
}

/// The body of a loop, or the whole graph.
struct Scope<'a, I> {
    graph: &'a Graph<I>,
    nested_joins: usize,
    members: Option<Set<I>>,
    /// The entries of this loop and of those around it.
    loop_entries: Set<I>,
}

/// A node on no cycle, or all the nodes of a loop.
struct Part<I> {
    nodes: Vec<I>,
    is_loop: bool,
    entries: Vec<I>,
    ways_in: usize,
    dominator: Option<usize>,
    /// Whether the part follows a block, instead of standing where it is jumped to.
    is_join: bool,
    /// The joins that this part dominates, in order.
    joins: Vec<usize>,
}

/// A scope's acyclic graph of parts, in topological order.
struct Region<'a, I> {
    scope: &'a Scope<'a, I>,
    parts: Vec<Part<I>>,
    part_of: Map<I, usize>,
}

impl<I: Id + Ord> Scope<'_, I> {
    fn holds(&self, node: I) -> bool {
        !self.loop_entries.contains(&node)
            && self.members.as_ref().is_none_or(|members| members.contains(&node))
    }

    /// `entries`, and every node where the ways from two of them meet, so that no code is printed twice.
    fn separate(&mut self, mut entries: Vec<I>) -> Vec<I> {
        'retry: loop {
            self.loop_entries.extend(entries.iter().copied());
            let mut owner = Map::new();
            for entry in entries.clone() {
                let mut work = self.graph[entry].clone();
                while let Some(node) = work.pop() {
                    if !self.holds(node) {
                        continue;
                    }
                    match owner.insert(node, entry) {
                        None => work.extend(&self.graph[node]),
                        Some(earlier) if earlier == entry => {}
                        Some(_) => {
                            entries.push(node);
                            continue 'retry;
                        }
                    }
                }
            }
            return entries;
        }
    }
}

impl<'a, I: Id + Ord> Region<'a, I> {
    fn new(scope: &'a Scope<'a, I>, entry: I) -> Self {
        let mut nodes: IdVec<Member, I> = IdVec::of(entry);
        let mut members = Map::of(entry, Member(0));
        let mut inner: Graph<Member> = Graph::default();
        while inner.len() < nodes.len() {
            let successors =
                scope.graph[nodes[Member::new(inner.len())]].iter().filter(|&&next| scope.holds(next));
            inner.push(
                successors
                    .map(|&next| *members.entry(next).or_insert_with(|| nodes.push(next)))
                    .collect_vec(),
            );
        }

        let mut region = Self { scope, parts: Vec::new(), part_of: Map::new() };
        let predecessors = graph::reversed(&inner);
        for mut component in graph::components(&inner).into_iter().rev() {
            if region.part_of.contains_key(&nodes[component[0]]) {
                continue;
            }
            let is_loop = component.len() > 1 || inner[component[0]].contains(&component[0]);
            if is_loop {
                component.extend(ways_out(&inner, &predecessors, &component));
            }
            region.part_of.extend(component.iter().map(|&member| (nodes[member], region.parts.len())));
            region.parts.push(Part {
                is_loop,
                nodes: component.iter().map(|&member| nodes[member]).collect_vec(),
                entries: Vec::new(),
                ways_in: 0,
                dominator: None,
                is_join: false,
                joins: Vec::new(),
            });
        }
        region.parts[0].entries.push(entry);
        for from in 0..region.parts.len() {
            region.connect(from);
        }
        region
    }

    /// Places a part, all of whose predecessors are placed, and notes the edges that leave it.
    fn connect(&mut self, from: usize) {
        if let Some(dominator) = self.parts[from].dominator {
            let follows_loop = self.parts[dominator].is_loop;
            let part = &mut self.parts[from];
            part.is_join = part.ways_in > 1 || follows_loop;
            if part.is_join {
                self.parts[dominator].joins.push(from);
            }
        }
        let scope = self.scope;
        for node in self.parts[from].nodes.clone() {
            for &next in scope.graph[node].iter().filter(|&&next| scope.holds(next)) {
                let to = self.part_of[&next];
                if to != from {
                    let dominator = self.common_dominator(self.parts[to].dominator.unwrap_or(from), from);
                    let part = &mut self.parts[to];
                    part.dominator = Some(dominator);
                    part.ways_in += 1;
                    if !part.entries.contains(&next) {
                        part.entries.push(next);
                    }
                }
            }
        }
    }

    fn common_dominator(&self, mut one: usize, mut other: usize) -> usize {
        while one != other {
            let later = if one > other { &mut one } else { &mut other };
            *later = self.parts[*later].dominator.unwrap_or(0);
        }
        one
    }

    /// The shapes of a part and of all that it dominates. A long run of parts costs no recursion.
    fn sequence(&self, first: usize, depth: usize) -> Result<Shapes<I>, TooDeep> {
        let mut shapes = Vec::new();
        let mut next = Some(first);
        while let Some(index) = next {
            let part = &self.parts[index];
            let is_crowded = part.joins.len() > self.scope.nested_joins;
            let is_plain = |&join: &usize| !self.parts[join].is_loop;
            let runs = part
                .joins
                .chunk_by(|one, other| is_crowded && is_plain(one) && is_plain(other))
                .collect_vec();
            let depth = depth + runs.len();
            if depth > MAX_NESTING {
                return Err(TooDeep);
            }
            let mut own;
            (own, next) = self.own_shapes(part, depth)?;
            for (position, &run) in runs.iter().enumerate() {
                let entries = run.iter().flat_map(|&join| self.parts[join].entries.clone());
                own = vec![Shape::Block(entries.collect_vec(), own)];
                next = None;
                match *run {
                    [join] if position + 1 == runs.len() => next = Some(join),
                    [join] => own.extend(self.sequence(join, depth - position - 1)?),
                    _ => own.push(self.dispatch(run, depth - position)?),
                }
            }
            shapes.extend(own);
        }
        Ok(shapes)
    }

    /// One loop that is entered at any of `joins`, none of which is a loop itself.
    fn dispatch(&self, joins: &[usize], depth: usize) -> Result<Shape<I>, TooDeep> {
        let entries = Set::from_iter(joins.iter().map(|&join| self.parts[join].nodes[0]));
        let enter = |&join: &usize| {
            let mut shapes = self.sequence(join, depth + 1)?;
            continue_at(&entries, &mut shapes);
            Ok((self.parts[join].nodes[0], shapes))
        };
        joins.iter().map(enter).collect::<Result<_, _>>().map(Shape::Loop)
    }

    /// A part's own shapes, and the part that control runs straight on to.
    fn own_shapes(&self, part: &Part<I>, depth: usize) -> Result<(Shapes<I>, Option<usize>), TooDeep> {
        if part.is_loop {
            let (members, loop_entries) =
                (Some(part.nodes.iter().copied().collect()), self.scope.loop_entries.clone());
            let mut body = Scope { members, loop_entries, ..*self.scope };
            let entries = body.separate(part.entries.clone());
            let enter = |entry| Ok((entry, Region::new(&body, entry).sequence(0, depth + 1)?));
            return Ok((vec![Shape::Loop(entries.into_iter().map(enter).collect::<Result<_, _>>()?)], None));
        }
        let node = part.nodes[0];
        Ok(match self.scope.graph[node][..] {
            [only] => match self.jump(only) {
                Some(jump) => (vec![Shape::Straight(node), jump], None),
                None => (vec![Shape::Straight(node)], Some(self.part_of[&only])),
            },
            ref successors => {
                let arm = |&next: &I| match self.jump(next) {
                    Some(jump) => Ok(vec![jump]),
                    None => self.sequence(self.part_of[&next], depth + 1),
                };
                (vec![Shape::Fork(node, successors.iter().map(arm).collect::<Result<_, _>>()?)], None)
            }
        })
    }

    /// How to get to `node`, unless its code stands right here.
    fn jump(&self, node: I) -> Option<Shape<I>> {
        if self.scope.loop_entries.contains(&node) {
            Some(Shape::Continue(node))
        } else if self.scope.holds(node) && !self.parts[self.part_of[&node]].is_join {
            None
        } else {
            Some(Shape::Break(node))
        }
    }
}
