//! Turns a machine and its decisions into structured code.

mod anchors;
mod calls;
mod declare;
mod inlining;
mod lists;
mod locals;
mod nest;
mod nodes;
mod runs;
mod switch;
mod tail_calls;
#[cfg(test)]
mod tests;
mod tidy;
mod translate;
mod words;

use model::decision::Decisions;
use model::diagnostic::Diagnostic;
use model::grammar::Grammar;
use model::id::{Id, IdVec};
use model::lists::CollectVec;
use model::machine::{Floor, Function, FunctionId, Machine, StateId};
use model::ordered::Map;
use model::plan::{Plan, Procedure, ProcedureId, Product, Role};
use model::thresholds::Thresholds;

use self::anchors::Anchors;
use self::inlining::Inlining;
use self::tail_calls::TailCalls;

/// What every procedure of a plan is made from.
struct Context<'a> {
    grammar: &'a Grammar,
    machine: &'a Machine,
    decisions: &'a Decisions,
    product: Product,
    thresholds: &'a Thresholds,
    tail_calls: TailCalls,
    inlining: Inlining,
    anchors: Option<Anchors>,
    highest_floors: IdVec<FunctionId, IdVec<StateId, Floor>>,
    counters: IdVec<FunctionId, IdVec<StateId, usize>>,
}

impl Context<'_> {
    /// Whether this parser may be given only the beginning of a text.
    fn reads_prefixes(&self) -> bool {
        self.product == Product::Values && self.grammar.options.tokens.is_none()
    }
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

pub fn plan(
    grammar: &Grammar,
    machine: &Machine,
    decisions: &Decisions,
    product: Product,
    thresholds: &Thresholds,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Plan> {
    let rule_of = |function: FunctionId| &grammar.rules[machine.functions[function].rule];
    let tail_calls = TailCalls::new(machine, thresholds)
        .map_err(|function| diagnostics.push(words::too_many_loops(rule_of(function))))
        .ok()?;
    let inlining = inlining::choose(machine, thresholds);
    let highest_floors = machine.functions.map(calls::highest_floors);
    let anchors = (product != Product::Tree).then(|| anchors::anchors(grammar, machine, decisions)).flatten();
    let context = Context {
        grammar,
        machine,
        decisions,
        product,
        thresholds,
        tail_calls,
        inlining,
        anchors,
        highest_floors,
        counters: machine.functions.map(Function::counters),
    };
    let mut roles = Roles::default();
    let entries = machine
        .entries
        .iter()
        .map(|&(rule, function)| (rule, roles.id(context.tail_calls.role(function, None))));
    let entries = entries.collect_vec();
    let mut procedures = IdVec::default();
    while procedures.len() < roles.list.len() {
        let role = roles.list[ProcedureId::new(procedures.len())];
        let Some(procedure) = procedure(&context, role, &mut roles) else {
            diagnostics.push(words::too_deep(rule_of(role.function())));
            return None;
        };
        procedures.push(procedure);
    }
    Some(Plan { product, call_facts: calls::facts(&procedures), procedures, entries })
}

/// There is none if it would nest too deeply.
fn procedure(context: &Context, role: Role, roles: &mut Roles) -> Option<Procedure> {
    let nodes = nodes::Nodes::new(context, role);
    let shapes =
        model::flow::structure(&nodes.successors, nodes::NodeId::START, context.thresholds.nested_joins)
            .ok()?;
    let mut code = translate::translate(context, &nodes, &nest::dispatched(&shapes), roles);
    locals::simplify(&mut code);
    lists::gather(&mut code);
    let (locals, slots) = (code.locals, std::mem::take(&mut code.slots));
    let (callees, is_adaptive) = (std::mem::take(&mut code.callees), nodes.is_adaptive());
    let (has_floor, counters) = (nodes.has_floor, nodes.counters);
    let is_inlined = matches!(role, Role::Whole(function) if context.inlining[function].is_some());
    let mut body = nest::nest(shapes, nodes, code);
    tidy::tidy(&mut body);
    declare::declare(&mut body, locals);
    Some(Procedure { role, has_floor, is_inlined, locals, counters, slots, body, callees, is_adaptive })
}
