//! Finds all the rules of the grammar as written that can start at each state of the network, for completion.

use model::decision::{Numbering, Openings};
use model::grammar::{FirstSets, Grammar};
use model::graph::{self, Graph};
use model::id::{Id, IdVec, ids};
use model::lists::CollectVec;
use model::machine::{Edge, Floor, FunctionId, Machine, StateId, Step};
use model::ordered::Map;

use crate::begun::{Rules, add, begun};

ids! {
    /// A state of a function at one floor.
    struct PointId;
}

/// The rules that can start at a point before its function returns, and whether that can return at once.
#[derive(Clone, Default)]
struct Ahead {
    rules: Rules,
    may_return: bool,
}

struct Points<'a> {
    machine: &'a Machine,
    list: IdVec<PointId, (FunctionId, Floor, StateId)>,
    firsts: IdVec<FunctionId, usize>,
}

pub fn openings(grammar: &Grammar, machine: &Machine, numbering: &Numbering) -> Openings {
    let points = Points::new(machine);
    let ahead = points.ahead(grammar);
    let mut of_states = vec![Rules::new(); numbering.len as usize];
    // A stack holds only the states after a token or a call.
    for (id, &(function, floor, _)) in points.list.iter() {
        for next in points.edges(id).filter(|edge| edge.step.may_consume()).filter_map(Edge::next) {
            if let Some(address) = numbering.address(function, next) {
                add(
                    &mut of_states[address.at(floor) as usize],
                    &ahead[points.id(function, floor, next)].rules,
                    usize::MAX,
                );
            }
        }
    }
    let (mut sets, mut indices) = (Vec::new(), Map::new());
    let mut intern = |rules: &Rules| {
        *indices.entry(rules.clone()).or_insert_with(|| {
            sets.push(rules.iter().map(|rule| rule.0).collect_vec());
            sets.len() as u32 - 1
        })
    };
    let starts = machine.entries.iter().map(|&(_, function)| points.id(function, 0, StateId::START));
    let of_entries = starts.map(|start| intern(&ahead[start].rules)).collect_vec();
    let of_states = of_states.iter().map(intern).collect_vec();
    let first = FirstSets::new(grammar).first.values().map(|first| first.to_bytes()).collect_vec();
    Openings { sets, of_states, of_entries, first }
}

impl<'a> Points<'a> {
    fn new(machine: &'a Machine) -> Self {
        let (mut list, mut firsts) = (IdVec::default(), IdVec::default());
        for (id, function) in machine.functions.iter() {
            firsts.push(list.len());
            for floor in 0..function.floors {
                for state in function.states.ids() {
                    list.push((id, floor, state));
                }
            }
        }
        Self { machine, list, firsts }
    }

    fn id(&self, function: FunctionId, floor: Floor, state: StateId) -> PointId {
        PointId::new(
            self.firsts[function] + floor * self.machine.functions[function].states.len() + state.index(),
        )
    }

    fn edges(&self, id: PointId) -> impl Iterator<Item = &'a Edge> {
        let (function, floor, state) = self.list[id];
        self.machine.functions[function].open_edges(state, floor)
    }

    /// Where `edge` of `id` leads, and the start of its callee.
    fn after(&self, id: PointId, edge: &Edge) -> [Option<PointId>; 2] {
        let (function, floor, _) = self.list[id];
        let callee = if let Step::Call(callee, floor) = edge.step {
            Some(self.id(callee, floor, StateId::START))
        } else {
            None
        };
        [edge.next().map(|next| self.id(function, floor, next)), callee]
    }

    fn ahead(&self, grammar: &Grammar) -> IdVec<PointId, Ahead> {
        let mut ahead = IdVec::default();
        for function in self.machine.functions.values() {
            for floor in 0..function.floors {
                for rules in begun(grammar, (function, floor), &|_, _| true, usize::MAX) {
                    ahead.push(Ahead { rules, may_return: false });
                }
            }
        }
        let silent = |id| self.edges(id).filter(|edge| !matches!(edge.step, Step::Token(_)));
        let successors = |id| silent(id).flat_map(|edge| self.after(id, edge)).flatten().collect_vec();
        graph::fixpoint(&Graph::from_iter(self.list.ids().map(successors)), |id: PointId| {
            let mut own = ahead[id].clone();
            for [next, callee] in silent(id).map(|edge| self.after(id, edge)) {
                if let Some(callee) = callee {
                    add(&mut own.rules, &ahead[callee].rules, usize::MAX);
                }
                if callee.is_none_or(|callee| ahead[callee].may_return) {
                    if let Some(next) = next {
                        add(&mut own.rules, &ahead[next].rules, usize::MAX);
                    }
                    own.may_return |= next.is_none_or(|next| ahead[next].may_return);
                }
            }
            let old = std::mem::replace(&mut ahead[id], own);
            (old.rules.len(), old.may_return) != (ahead[id].rules.len(), ahead[id].may_return)
        });
        ahead
    }
}
