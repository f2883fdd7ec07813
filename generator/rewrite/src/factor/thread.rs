//! The readings that a factored state stands for, and the registers that they share.
//!
//! Two readings of the same input may want different values of it: one a list, the other its last item.
//! So each keeps its values as terms over the state's registers, and a term is built only once every reading
//! that holds its parts wants it. Until then nothing is moved.

use std::iter::once;

use model::hashed::HashMap;
use model::machine::{Claim, Constructor, FunctionId, Machine, State, StateId, Strength, Term};

/// A state of some function, and what its registers would hold.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Frame {
    pub function: FunctionId,
    pub state: StateId,
    pub registers: Vec<Term>,
    /// In a caller, the claim of its inlined call, until that has consumed a token.
    pub claim: Claim,
}

impl Frame {
    pub fn new(function: FunctionId, state: StateId, registers: Vec<Term>) -> Self {
        Self { function, state, registers, claim: Claim::No }
    }
}

/// One reading of the input so far.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Thread {
    /// Where the inlined calls return to, outermost first.
    pub callers: Vec<Frame>,
    pub top: Frame,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subset {
    pub threads: Vec<Thread>,
    /// The pairs of threads of which the first outranks the second, in order.
    pub beats: Vec<((usize, usize), Strength)>,
}

impl Thread {
    /// The only thread of an existing state.
    pub fn at(function: FunctionId, state: StateId, registers: usize) -> Self {
        Self { callers: Vec::new(), top: Frame::new(function, state, Term::registers(registers)) }
    }

    pub fn state<'a>(&self, machine: &'a Machine) -> &'a State {
        &machine.functions[self.top.function].states[self.top.state]
    }

    /// Innermost first.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        once(&self.top).chain(self.callers.iter().rev())
    }

    /// From the top of the stack down.
    fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        let frames = once(&mut self.top).chain(self.callers.iter_mut().rev());
        frames.flat_map(|frame| frame.registers.iter_mut().rev())
    }
}

impl Subset {
    /// How deeply the terms that are not yet built nest.
    pub fn depth(&self) -> usize {
        self.terms().map(depth).max().unwrap_or(0)
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.threads.iter().flat_map(Thread::frames).flat_map(|frame| &frame.registers)
    }

    /// Gives the terms that can be built now, and makes the threads refer to them as the new registers.
    pub fn materialize(&mut self) -> Vec<Term> {
        let mut counts = HashMap::<Term, usize>::new();
        for term in self.terms() {
            moved_parts(term, &mut |part| *counts.entry(part.clone()).or_default() += 1);
        }
        let is_ready = |term: &Term| {
            let mut is_ready = true;
            moved_parts(term, &mut |part| {
                is_ready &=
                    *part != Term::Hole && (matches!(part, Term::Build(..)) || counts[part] == counts[term]);
            });
            is_ready
        };
        let (mut built, mut registers) = (Vec::new(), HashMap::new());
        for thread in &mut self.threads {
            // Two empty lists of one thread are two values. Counting from the top of the stack gives threads
            // that are in the same call the same registers for it.
            let mut repeats = HashMap::<Term, usize>::new();
            let mut register = |term: &Term| {
                let repeat = repeats.entry(term.clone()).or_default();
                *repeat += 1;
                Term::Register(*registers.entry((term.clone(), *repeat)).or_insert_with(|| {
                    built.push(term.clone());
                    built.len() - 1
                }))
            };
            for term in thread.terms_mut() {
                term.replace(&mut |part| is_ready(part).then(|| register(part)));
            }
        }
        built
    }
}

fn depth(term: &Term) -> usize {
    match term {
        Term::Build(_, parts) => 1 + parts.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Visits `term` and what is moved into it. Positions and tokens are copied.
fn moved_parts(term: &Term, visit: &mut impl FnMut(&Term)) {
    visit(term);
    match term {
        Term::Build(Constructor::Span | Constructor::Text | Constructor::Literal(_), _) => {}
        Term::Build(_, parts) => {
            for part in parts.iter() {
                moved_parts(part, visit);
            }
        }
        _ => {}
    }
}
