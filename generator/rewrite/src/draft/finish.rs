//! Turns the drafts into a machine: orders the edges of each state, and says which outranks or closes which.

use model::grammar::TokenSet;
use model::lists::CollectVec;
use model::machine::{Check, Edge, Function, FunctionId, Machine, State, StateId, Step, Strength, Term};
use model::ordered::Sort;

use super::{Draft, DraftEdge, DraftState, Drafts, Priority};

impl Drafts<'_> {
    /// Makes the siblings of a greedy edge with a guard ask for that guard to fail, before its tokens.
    fn yield_to_greedy_guards(&mut self, function: FunctionId, state: StateId) {
        let DraftState { registers, edges, .. } = &self.all[function].states[state];
        let greedy = edges.iter().enumerate().filter_map(|(index, edge)| match &edge.priority {
            Priority::Greedy(tokens, Some(guard)) => Some((index, tokens.clone(), *guard)),
            _ => None,
        });
        let (registers, count) = (*registers, edges.len());
        for (winner, tokens, guard) in greedy.collect_vec() {
            let others = TokenSet::from_iter(self.grammar.tokens.ids()).without(&tokens);
            for index in 0..count {
                let edge = self.all[function].states[state].edges[index].clone();
                if index <= winner && matches!(edge.priority, Priority::Greedy(_, Some(_))) {
                    continue;
                }
                let (behind, mut gate) = (self.new_state(registers), self.new_state(registers));
                let states = &mut self.all[function].states;
                let behind = states.push(DraftState { edges: vec![edge.clone()], ..behind });
                for (step, unless) in [(Step::Pass, &tokens), (Step::Check(Check::Unless(guard)), &others)] {
                    let mut way = edge.beside(step, behind, Term::registers(registers));
                    way.plain.unless = unless.clone();
                    gate.edges.push(way);
                }
                let gate = edge.pass(states.push(gate), Term::registers(registers));
                states[state].edges[index] = DraftEdge { priority: edge.priority, ..gate };
            }
        }
    }

    pub fn finish(mut self) -> Machine {
        for function in self.all.ids() {
            for state in self.all[function].states.ids() {
                self.yield_to_greedy_guards(function, state);
            }
        }
        Machine {
            functions: self.all.into_iter().map(Draft::finish).collect(),
            entries: self.grammar.public_rules().map(|rule| (rule, Self::function_of(rule))).collect_vec(),
            types: self.types,
        }
    }
}

impl Draft {
    fn finish(self) -> Function {
        let Self { name, rule, floors, has_operators, states, .. } = self;
        let states = states.into_iter().map(|state| state.finish(floors)).collect();
        Function { name, rule, chain: Vec::new(), floors, has_operators, states }
    }
}

impl DraftState {
    fn finish(mut self, floors: usize) -> State {
        if self.edges.len() > 1 {
            self.edges.order_by(|edge| edge.priority.order());
            for (index, closed) in self.closed_tokens().into_iter().enumerate() {
                let (edge, later) =
                    self.edges[index..].split_first_mut().expect("there is a set for each edge");
                edge.plain.unless.add(&closed);
                if edge.priority != Priority::Plain {
                    let beaten = |(other, index): (&DraftEdge, usize)| {
                        Some((index, edge.priority.strength_over(&other.priority)?))
                    };
                    edge.plain.outranks = later.iter().zip(index + 1..).filter_map(beaten).collect_vec();
                }
            }
        }
        let finish = |edge: DraftEdge| Edge { max_floor: edge.plain.max_floor.min(floors - 1), ..edge.plain };
        State {
            registers: self.registers,
            origin: self.origin,
            edges: self.edges.into_iter().map(finish).collect_vec(),
        }
    }
}

impl Priority {
    fn order(&self) -> u8 {
        match self {
            Priority::Guarded | Priority::Greedy(_, Some(_)) => 0,
            Priority::Prefer | Priority::Greedy(_, None) => 1,
            Priority::Plain | Priority::GoOn => 2,
            Priority::Exit => 3,
            Priority::Reluctant => 4,
        }
    }

    /// How it wins over a sibling that comes later in that order.
    fn strength_over(&self, later: &Priority) -> Option<Strength> {
        match (self, later) {
            _ if self.is_marked() => Some(Strength::Strong),
            (Priority::GoOn, Priority::Exit) | (Priority::Exit, Priority::Reluctant) => Some(Strength::Weak),
            _ => None,
        }
    }
}
