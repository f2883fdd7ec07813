//! Turns statements into jumps.

use parsegen::Span;

use super::Task::{self, Effect, Emit, LeaveScope, Mark, Value};
use super::{Compiler, Layout, Loop, Tasks};
use crate::Fault;
use crate::ast::{ExprId, Stmt, StmtId};
use crate::machine::Op;

impl<'a> Compiler<'a> {
    pub(super) fn statement(&mut self, id: StmtId, enclosing: Option<Loop>, span: Span) -> Tasks<'a> {
        let nested = |id| Task::Stmt(id, enclosing);
        let innermost = || enclosing.ok_or_else(|| Fault::new(span, "this is not inside a loop"));
        Ok(match self.ast.stmts[id.0].0 {
            Stmt::Variables(base, ref variables) => {
                let base = self.layout(base)?;
                variables.iter().map(|variable| Task::Variable(base, variable)).collect()
            }
            Stmt::Typedef(base, ref declarators) => {
                let base = self.layout(base)?;
                declarators.iter().map(|&declarator| Task::Typedef(base, declarator)).collect()
            }
            Stmt::Prototype => Vec::new(),
            Stmt::Expr(expr) => expr.map(Effect).into_iter().collect(),
            Stmt::Block(ref items) => {
                self.names.enter();
                items.iter().copied().map(nested).chain([LeaveScope]).collect()
            }
            Stmt::If { test, then, otherwise } => {
                self.branch(test, vec![nested(then)], otherwise.map(nested).into_iter().collect())
            }
            Stmt::While { test, body } => self.repeat(Some(test), body, None, None),
            Stmt::Do { body, test } => self.repeat(None, body, None, Some(test)),
            Stmt::For { start, test, step, body } => {
                self.names.enter();
                let repeated = self.repeat(test, body, step, None);
                [nested(start)].into_iter().chain(repeated).chain([LeaveScope]).collect()
            }
            Stmt::Break => vec![Emit(Op::Jump(innermost()?.end))],
            Stmt::Continue => vec![Emit(Op::Jump(innermost()?.next))],
            Stmt::Return(value) => {
                let has_value =
                    self.function.is_some_and(|index| self.signatures[index].returns == Layout::Int);
                let value = value.map(if has_value { Value } else { Effect });
                let leave = Emit(Op::Return { has_value: has_value && value.is_some() });
                value.into_iter().chain([leave]).collect()
            }
        })
    }

    /// A loop that may test before its body, take a step after it, and test after that.
    fn repeat(
        &mut self,
        before: Option<ExprId>,
        body: StmtId,
        step: Option<ExprId>,
        after: Option<ExprId>,
    ) -> Vec<Task<'a>> {
        let (top, next, end) = (self.label(), self.label(), self.label());
        let leave_unless = |test| [Value(test), Emit(Op::JumpIfZero(end))];
        let mut tasks = vec![Mark(top)];
        tasks.extend(before.into_iter().flat_map(leave_unless));
        tasks.extend([Task::Stmt(body, Some(Loop { next, end })), Mark(next)]);
        tasks.extend(step.map(Effect));
        tasks.extend(after.into_iter().flat_map(leave_unless));
        tasks.extend([Emit(Op::Jump(top)), Mark(end)]);
        tasks
    }
}
