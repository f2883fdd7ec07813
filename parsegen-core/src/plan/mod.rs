//! Turns a machine and its decisions into structured code.
//!
//! `emit` prints a [`Plan`] as Rust and `interpret` runs it, so the two cannot disagree. A plan fails without
//! saying why, and on bad input may take any branch that is bound to fail: the stepper finds the true error.

mod anchors;
mod calls;
mod declare;
mod inlining;
mod lists;
mod locals;
mod nest;
mod nodes;
mod statement;
mod switch;
mod tail_calls;
#[cfg(test)]
mod tests;
mod tidy;
mod translate;

use self::anchors::Anchors;
use self::calls::CallFacts;
pub use self::calls::Nesting;
use self::inlining::Inlining;
pub use self::statement::*;
pub use self::switch::{Case, Switch};
use self::tail_calls::TailCalls;
use crate::decide::Decisions;
use crate::grammar::{Grammar, RuleId};
use crate::id::{Id, IdVec, ids};
use crate::machine::{Floor, FunctionId, Machine, StateId};
use crate::ordered::Map;
use crate::thresholds::Thresholds;

ids! {
    pub struct ProcedureId;
}

/// How many recursive calls may be open at once, unless `max_depth` says otherwise.
pub const DEFAULT_MAX_DEPTH: u32 = 2000;

/// What a parser makes of the machine's markers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Actions run, and values are kept in locals.
    Values,
    /// Nodes are closed, and locals hold only where nodes start.
    Tree,
}

#[derive(Debug)]
pub struct Plan {
    pub reading: Reading,
    pub procedures: IdVec<ProcedureId, Procedure>,
    /// The procedure of each of the machine's entries.
    pub entries: Vec<(RuleId, ProcedureId)>,
    call_facts: IdVec<ProcedureId, CallFacts>,
}

#[derive(Debug)]
pub struct Procedure {
    pub role: Role,
    /// Whether it takes a precedence floor.
    pub has_floor: bool,
    pub is_inlined: bool,
    pub locals: usize,
    pub slots: IdVec<SlotId, Slot>,
    pub body: Body,
    callees: Vec<ProcedureId>,
    is_adaptive: bool,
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

/// The code of this rule would nest more deeply than [`crate::flow::MAX_NESTING`].
#[derive(Debug)]
pub struct TooDeep(pub RuleId);

/// What every procedure of a plan is made from.
struct Context<'a> {
    grammar: &'a Grammar,
    machine: &'a Machine,
    decisions: &'a Decisions,
    reading: Reading,
    thresholds: &'a Thresholds,
    tail_calls: TailCalls,
    inlining: Inlining,
    anchors: Option<Anchors>,
    highest_floors: IdVec<FunctionId, IdVec<StateId, Floor>>,
}

/// The procedures that have been asked for.
#[derive(Default)]
struct Roles {
    list: IdVec<ProcedureId, Role>,
    ids: Map<Role, ProcedureId>,
}

impl Roles {
    fn id(&mut self, role: Role) -> ProcedureId {
        *self.ids.entry(role).or_insert_with(|| self.list.push(role))
    }
}

impl Role {
    pub fn function(self) -> FunctionId {
        let (Role::Whole(function) | Role::Looped(function) | Role::Branch(function, _)) = self;
        function
    }
}

pub fn plan(
    grammar: &Grammar,
    machine: &Machine,
    decisions: &Decisions,
    reading: Reading,
    thresholds: &Thresholds,
) -> Result<Plan, TooDeep> {
    let (tail_calls, inlining) = (TailCalls::new(machine, thresholds), inlining::choose(machine, thresholds));
    let highest_floors = machine.functions.map(calls::highest_floors);
    let anchors = (reading == Reading::Values).then(|| anchors::anchors(grammar, machine)).flatten();
    let context = Context {
        grammar,
        machine,
        decisions,
        reading,
        thresholds,
        tail_calls,
        inlining,
        anchors,
        highest_floors,
    };
    let mut roles = Roles::default();
    let entries = machine.entries.iter().map(|&(rule, function)| (rule, roles.id(Role::Whole(function))));
    let entries = entries.collect();
    let mut procedures = IdVec::default();
    while procedures.len() < roles.list.len() {
        let role = roles.list[ProcedureId::new(procedures.len())];
        procedures.push(procedure(&context, role, &mut roles)?);
    }
    Ok(Plan { reading, call_facts: calls::facts(&procedures), procedures, entries })
}

fn procedure(context: &Context, role: Role, roles: &mut Roles) -> Result<Procedure, TooDeep> {
    let nodes = nodes::Nodes::new(context, role);
    let shapes =
        crate::flow::structure(&nodes.successors, nodes::NodeId::START, context.thresholds.nested_joins)
            .map_err(|_| TooDeep(context.machine.functions[role.function()].rule))?;
    let mut code = translate::translate(context, &nodes, &nest::dispatched(&shapes), roles);
    locals::simplify(&mut code);
    lists::gather(&mut code);
    let (locals, slots) = (code.locals, std::mem::take(&mut code.slots));
    let (callees, is_adaptive) = (std::mem::take(&mut code.callees), nodes.is_adaptive());
    let has_floor = nodes.has_floor;
    let is_inlined = matches!(role, Role::Whole(function) if context.inlining[function].is_some());
    let mut body = nest::nest(shapes, nodes, code);
    tidy::tidy(&mut body);
    declare::declare(&mut body, locals);
    Ok(Procedure { role, has_floor, is_inlined, locals, slots, body, callees, is_adaptive })
}

impl Plan {
    /// Visits every statement, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        self.procedures.values().for_each(|procedure| walk(&procedure.body, visit));
    }
}
