//! Graph algorithms that several passes share. None recurses.

use crate::id::{Id, IdVec};
use crate::lists::CollectVec;

/// Each node's successors.
pub type Graph<I> = IdVec<I, Vec<I>>;

/// The strongly connected components, each after all that it can reach (Tarjan, 1972).
pub fn components<I: Id>(graph: &Graph<I>) -> Vec<Vec<I>> {
    const DONE: usize = usize::MAX;
    let mut components = Vec::new();
    // A node's place on `open`, counted from 1, and then the lowest such place it is known to reach.
    let mut low = graph.map(|_| 0);
    let mut open = Vec::new();
    let mut path: Vec<(I, usize, std::slice::Iter<I>)> = Vec::new();
    let mut roots = graph.ids();
    loop {
        let next = match path.last_mut() {
            Some((_, _, successors)) => successors.next().copied(),
            None => roots.next(),
        };
        let reached = match next {
            Some(node) if low[node] == 0 => {
                open.push(node);
                low[node] = open.len();
                path.push((node, open.len(), graph[node].iter()));
                continue;
            }
            Some(node) => node,
            None => {
                let Some((node, place, _)) = path.pop() else { return components };
                if low[node] == place {
                    let component = open.split_off(place - 1);
                    for &member in component.iter() {
                        low[member] = DONE;
                    }
                    components.push(component);
                }
                node
            }
        };
        if let Some(&(parent, ..)) = path.last() {
            low[parent] = low[parent].min(low[reached]);
        }
    }
}

/// The components that hold a cycle.
pub fn cycles<I: Id + PartialEq>(graph: &Graph<I>) -> Vec<Vec<I>> {
    let mut components = components(graph);
    components.retain(|members| members.len() > 1 || graph[members[0]].contains(&members[0]));
    components
}

/// Which nodes can be reached from `roots`, themselves included.
pub fn reachable<I: Id>(graph: &Graph<I>, roots: impl IntoIterator<Item = I>) -> IdVec<I, bool> {
    let mut reached = graph.map(|_| false);
    let mut work = roots.into_iter().collect_vec();
    while let Some(node) = work.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            work.extend(&graph[node]);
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
    let dependents = reversed(depends);
    let mut queued = depends.map(|_| true);
    let in_order = components(depends).into_iter().flat_map(|members| members.into_iter().rev());
    let mut work: std::collections::VecDeque<I> = in_order.collect();
    while let Some(node) = work.pop_front() {
        queued[node] = false;
        if update(node) {
            let idle = |&&dependent: &&I| !std::mem::replace(&mut queued[dependent], true);
            work.extend(dependents[node].iter().filter(idle));
        }
    }
}

/// When a depth-first search leaves each node. Only an edge that closes a cycle leads to no lower number.
pub fn post_order<I: Id>(graph: &Graph<I>) -> IdVec<I, usize> {
    let (mut order, mut seen) = (graph.map(|_| 0), graph.map(|_| false));
    let mut left = 0..;
    for root in graph.ids() {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            match next {
                Some(node) if std::mem::replace(&mut seen[node], true) => {}
                Some(node) => path.push((node, graph[node].iter())),
                None => {
                    for ((node, _), time) in path.pop().into_iter().zip(&mut left) {
                        order[node] = time;
                    }
                }
            }
            let Some((_, successors)) = path.last_mut() else { break };
            next = successors.next().copied();
        }
    }
    order
}
