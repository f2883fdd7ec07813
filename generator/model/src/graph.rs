//! Graph algorithms that several passes share. None recurses.

use std::collections::VecDeque;

use crate::id::{Id, IdVec};
use crate::lists::CollectVec;

/// Each node's successors.
pub type Graph<I> = IdVec<I, Vec<I>>;

/// A graph of any kind of id, so that an algorithm is compiled only once: gives a node's `nth` successor.
type Successors<'a> = &'a dyn Fn(usize, usize) -> Option<usize>;

fn successors<I: Id>(graph: &Graph<I>) -> impl Fn(usize, usize) -> Option<usize> {
    |node, nth| Some(graph[I::new(node)].get(nth)?.index())
}

/// The strongly connected components, each after all that it can reach (Tarjan, 1972).
pub fn components<I: Id>(graph: &Graph<I>) -> Vec<Vec<I>> {
    let mut components = Vec::new();
    visit_components(graph.len(), &successors(graph), &mut |members| {
        components.push(members.iter().map(|&member| I::new(member)).collect_vec());
    });
    components
}

fn visit_components(nodes: usize, successors: Successors, visit: &mut dyn FnMut(&[usize])) {
    const DONE: usize = usize::MAX;
    // A node's place on `open`, counted from 1, and then the lowest such place it is known to reach.
    let mut low = vec![0; nodes];
    let mut open = Vec::new();
    // Each node with that place, and with how many of its successors have been tried.
    let mut path: Vec<(usize, usize, usize)> = Vec::new();
    let mut roots = 0..nodes;
    loop {
        let next = match path.last_mut() {
            Some((node, _, tried)) => {
                *tried += 1;
                successors(*node, *tried - 1)
            }
            None => roots.next(),
        };
        let reached = match next {
            Some(node) if low[node] == 0 => {
                open.push(node);
                low[node] = open.len();
                path.push((node, open.len(), 0));
                continue;
            }
            Some(node) => node,
            None => {
                let Some((node, place, _)) = path.pop() else { return };
                if low[node] == place {
                    visit(&open[place - 1..]);
                    for member in open.drain(place - 1..) {
                        low[member] = DONE;
                    }
                }
                node
            }
        };
        if let Some(&(parent, ..)) = path.last() {
            low[parent] = low[parent].min(low[reached]);
        }
    }
}

/// For each node, the index of its component.
pub fn component_of<I: Id>(graph: &Graph<I>) -> IdVec<I, usize> {
    let (mut component_of, mut count) = (graph.map(|_| 0), 0);
    visit_components(graph.len(), &successors(graph), &mut |members| {
        for &member in members {
            component_of[I::new(member)] = count;
        }
        count += 1;
    });
    component_of
}

/// The components that hold a cycle.
pub fn cycles<I: Id + PartialEq>(graph: &Graph<I>) -> Vec<Vec<I>> {
    let mut components = components(graph);
    components.retain(|members| members.len() > 1 || graph[members[0]].contains(&members[0]));
    components
}

/// For each node, its index among the [`cycles`] if it is on one.
pub fn cycle_of<I: Id + PartialEq>(graph: &Graph<I>) -> IdVec<I, Option<usize>> {
    let mut cycle_of = graph.map(|_| None);
    for (index, members) in cycles(graph).iter().enumerate() {
        for &member in members {
            cycle_of[member] = Some(index);
        }
    }
    cycle_of
}

/// Which nodes can be reached from `roots`, themselves included.
pub fn reachable<I: Id>(graph: &Graph<I>, roots: impl IntoIterator<Item = I>) -> IdVec<I, bool> {
    reachable_from(graph, roots.into_iter().collect_vec())
}

fn reachable_from<I: Id>(graph: &Graph<I>, mut work: Vec<I>) -> IdVec<I, bool> {
    let mut reached = graph.map(|_| false);
    while let Some(node) = work.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            work.extend_from_slice(&graph[node]);
        }
    }
    reached
}

/// The graph with every edge turned round.
pub fn reversed<I: Id>(graph: &Graph<I>) -> Graph<I> {
    let mut reversed = graph.map(|_| Vec::new());
    for (node, successors) in graph.iter() {
        for &successor in successors.iter() {
            reversed[successor].push(node);
        }
    }
    reversed
}

/// Calls `update` on every node, and again whenever it has returned true for one that the node `depends` on.
pub fn fixpoint<I: Id>(depends: &Graph<I>, mut update: impl FnMut(I) -> bool) {
    settle(depends.len(), &successors(depends), &mut |node| update(I::new(node)));
}

fn settle(nodes: usize, depends: Successors, update: &mut dyn FnMut(usize) -> bool) {
    let (mut dependents, mut queued) = (vec![Vec::new(); nodes], vec![true; nodes]);
    for node in 0..nodes {
        for other in (0..).map_while(|nth| depends(node, nth)) {
            dependents[other].push(node);
        }
    }
    let mut work = VecDeque::new();
    visit_components(nodes, depends, &mut |members| work.extend(members.iter().rev()));
    while let Some(node) = work.pop_front() {
        queued[node] = false;
        if update(node) {
            work.extend(
                dependents[node].iter().filter(|&&other| !std::mem::replace(&mut queued[other], true)),
            );
        }
    }
}
