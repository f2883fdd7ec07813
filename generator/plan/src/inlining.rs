//! Picks the functions that are worth inlining into all their callers.
//!
//! A cycle cannot be inlined whole. In `value ::= NUMBER | STRING | "[" value* "]"` the first
//! decision and the leaves are, and the branch that recurses becomes a procedure of its own.

use model::graph::{self, Graph};
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::{Edge, Function, FunctionId, Machine, StateId, Step};
use model::ordered::Set;
use model::thresholds::Thresholds;

/// For each inlined function, the edges of its first state that stay out of line.
pub type Inlining = IdVec<FunctionId, Option<Vec<usize>>>;

pub fn choose(machine: &Machine, thresholds: &Thresholds) -> Inlining {
    let calls = machine.calls();
    let (callers, inlining, sizes) = (graph::reversed(&calls), calls.map(|_| None), calls.map(|_| 1));
    let mut chooser = Chooser { machine, thresholds, callers, inlining, sizes, hosts: Set::new() };
    for component in graph::components(&calls) {
        let recursive = Set::from_iter(component.iter().copied());
        let is_candidate =
            |id: &FunctionId| chooser.callers[*id].len() > 1 && machine.functions[*id].floors == 1;
        let candidates = component.into_iter().filter(is_candidate).collect_vec();
        for &id in candidates.iter() {
            chooser.inline_leaves(id, &recursive);
        }
        for &id in candidates.iter() {
            chooser.inline_into_host(id);
        }
    }
    chooser.inlining
}

struct Chooser<'a> {
    machine: &'a Machine,
    thresholds: &'a Thresholds,
    callers: Graph<FunctionId>,
    inlining: Inlining,
    /// What a call of each function adds to its caller.
    sizes: IdVec<FunctionId, usize>,
    /// The functions that stay out of line, so that no cycle is inlined all the way round.
    hosts: Set<FunctionId>,
}

impl Chooser<'_> {
    fn inline_leaves(&mut self, id: FunctionId, recursive: &Set<FunctionId>) {
        let function = &self.machine.functions[id];
        let first_edges = &function.states[StateId::START].edges;
        if first_edges.len() > self.thresholds.copied_steps {
            return;
        }
        let branches = first_edges.iter().map(|edge| branch(function, edge)).collect_vec();
        let recurses = |&index: &usize| {
            branches[index].iter().copied().filter_map(Edge::callee).any(|callee| recursive.contains(&callee))
        };
        let (outlined, leaves): (Vec<usize>, Vec<usize>) = (0..branches.len()).partition(recurses);
        let size = outlined.len() + leaves.iter().map(|&leaf| self.size(&branches[leaf])).sum::<usize>();
        let share_no_code = self.size(&branches.concat()) == self.size(&function.edges().collect_vec());
        if !leaves.is_empty()
            && share_no_code
            && size * self.callers[id].len() <= self.thresholds.copied_steps
        {
            (self.inlining[id], self.sizes[id]) = (Some(outlined), size);
        }
    }

    /// For a function that only one other calls, as `expr` calls `term`.
    fn inline_into_host(&mut self, id: FunctionId) {
        let (callers, host) = (&self.callers[id], self.callers[id][0]);
        let size = self.size(&self.machine.functions[id].edges().collect_vec());
        let is_free = host != id && self.inlining[id].is_none() && !self.hosts.contains(&id);
        let has_host = self.inlining[host].is_none() && callers.iter().all(|&caller| caller == host);
        if is_free && has_host && size * callers.len() <= self.thresholds.hosted_steps {
            self.inlining[id] = Some(Vec::new());
            self.hosts.insert(host);
        }
    }

    fn size(&self, edges: &[&Edge]) -> usize {
        let sizes = edges.iter().map(|edge| match edge.step {
            Step::Call(callee, _) => self.sizes[callee],
            Step::Token(_) => 1,
            _ => 0,
        });
        sizes.sum()
    }
}

/// `first`, and all the edges that can follow it.
fn branch<'a>(function: &'a Function, first: &'a Edge) -> Vec<&'a Edge> {
    let (mut edges, mut seen) = (vec![first], Set::new());
    let mut next = 0;
    while let Some(edge) = edges.get(next) {
        if let Some(state) = edge.next().filter(|&state| seen.insert(state)) {
            edges.extend(&function.states[state].edges);
        }
        next += 1;
    }
    edges
}
