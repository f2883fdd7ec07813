//! A parser as structured code: procedures of blocks, loops and locals.
//!
//! `emit` prints a [`Plan`] as Rust and `interpret` runs it, so the two cannot disagree. A plan fails without
//! saying why, and on bad input may take any branch that is bound to fail: the stepper finds the true error.

mod statement;

pub use self::statement::*;
use crate::grammar::RuleId;
use crate::id::{IdVec, ids};
use crate::lists::CollectVec;
use crate::machine::{FunctionId, StateId};

ids! {
    #[derive(Default)]
    pub struct ProcedureId;
}

/// How many recursive calls may be open at once, unless `max_depth` says otherwise.
pub const DEFAULT_MAX_DEPTH: u32 = 2000;

/// What a parser makes of the machine's markers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// Actions run, and values are kept in locals.
    Values,
    /// Nodes are closed, and locals hold only where nodes start.
    Tree,
    /// Actions run on what is not broken, and any value may be missing.
    Salvage,
}

#[derive(Debug)]
pub struct Plan {
    pub product: Product,
    pub procedures: IdVec<ProcedureId, Procedure>,
    /// The procedure of each of the machine's entries.
    pub entries: Vec<(RuleId, ProcedureId)>,
    pub call_facts: IdVec<ProcedureId, CallFacts>,
}

#[derive(Debug)]
pub struct Procedure {
    pub role: Role,
    /// Whether it takes a precedence floor.
    pub has_floor: bool,
    pub is_inlined: bool,
    pub locals: usize,
    /// How deeply its counted repetitions nest. Each depth has a counter.
    pub counters: usize,
    pub slots: IdVec<SlotId, Slot>,
    pub body: Body,
    pub callees: Vec<ProcedureId>,
    pub is_adaptive: bool,
}

/// Which part of the machine a procedure runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Whole(FunctionId),
    /// A function that tail calls have come back to. From here on they are jumps.
    Looped(FunctionId),
    /// An inlined function from this edge of its first state on. The caller has checked the next token.
    Branch(FunctionId, usize),
}

impl Role {
    pub fn function(self) -> FunctionId {
        let (Role::Whole(function) | Role::Looped(function) | Role::Branch(function, _)) = self;
        function
    }
}

/// What a call must check before it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// Nothing: it is on no cycle, or it is inlined.
    Flat,
    /// That there is stack left.
    Recursive,
    /// That too, and `max_depth`. Every cycle holds such a call.
    Counted,
}

/// What the call graph tells of a procedure.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallFacts {
    pub component: usize,
    pub closes_a_cycle: bool,
    pub reaches_adaptive: bool,
}

impl Plan {
    pub fn statements(&self) -> Vec<&Statement> {
        self.procedures.values().flat_map(|procedure| statements(&procedure.body)).collect_vec()
    }

    pub fn nesting(&self, caller: ProcedureId, call: &Call) -> Nesting {
        let callee = call.procedure;
        let (from, to) = (self.call_facts[caller], self.call_facts[callee]);
        if from.component != to.component || self.procedures[callee].is_inlined {
            Nesting::Flat
        } else if to.closes_a_cycle && !call.is_tighter {
            Nesting::Counted
        } else {
            Nesting::Recursive
        }
    }

    /// Where `call` returns to, if adaptive prediction may run during it, and so may ask.
    pub fn return_state(&self, call: &Call) -> Option<(FunctionId, StateId)> {
        call.returns_to.filter(|_| self.call_facts[call.procedure].reaches_adaptive)
    }
}
