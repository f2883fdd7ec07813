//! Checks a syntax tree and turns it into code for the machine.
//!
//! The tree may be as deep as the program is long, so nothing here recurses over it: each node is replaced by
//! the [`Task`]s that it stands for, until only instructions are left.

mod declarations;
mod expressions;
mod statements;

use parsegen::Span;

use crate::Fault;
use crate::ast::{Ast, Declarator, ExprId, Item, Name, StmtId, Variable};
use crate::machine::{Label, Op, Program};
use crate::scopes::Scopes;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Void,
    Int,
    Array(i32),
    /// An array parameter. Its two cells hold the argument's address and length.
    Reference,
}

#[derive(Clone, Copy)]
enum Meaning {
    Type(Layout),
    Variable {
        layout: Layout,
        cell: i32,
        is_global: bool,
    },
    /// An index into the routines and the signatures.
    Function(usize),
}

struct Signature {
    returns: Layout,
    parameters: Vec<Layout>,
}

#[derive(Clone, Copy)]
struct Loop {
    /// Where `continue` goes.
    next: Label,
    /// Where `break` goes.
    end: Label,
}

enum Task<'a> {
    Emit(Op),
    Mark(Label),
    /// Pushes the expression's value.
    Value(ExprId),
    /// Runs the expression and keeps nothing.
    Effect(ExprId),
    /// Pushes the address of the int that the expression names.
    Address(ExprId),
    /// Pushes the length and the address of the array that the expression names.
    Array(ExprId),
    Stmt(StmtId, Option<Loop>),
    Variable(Layout, &'a Variable<'a>),
    Typedef(Layout, Declarator<'a>),
    LeaveScope,
}

type Tasks<'a> = Result<Vec<Task<'a>>, Fault>;

struct Compiler<'a> {
    ast: &'a Ast<'a>,
    program: Program,
    names: Scopes<'a, Meaning>,
    signatures: Vec<Signature>,
    /// The function whose body is being compiled.
    function: Option<usize>,
}

/// Code that initialises the globals, steps over the functions and calls `main`.
pub fn compile<'a>(ast: &'a Ast<'a>, items: &'a [Item<'a>]) -> Result<Program, Fault> {
    let (program, names) = Default::default();
    let mut compiler = Compiler { ast, program, names, signatures: Vec::new(), function: None };
    let mut bodies = Vec::new();
    for item in items {
        match item {
            Item::Declaration(id) => compiler.finish(Span::default(), vec![Task::Stmt(*id, None)])?,
            Item::Function(function) => bodies.push((compiler.declare_function(function)?, function)),
        }
    }
    // The bodies come last, so that a call may stand before the definition.
    bodies.into_iter().try_for_each(|(routine, function)| compiler.define_function(routine, function))?;
    let Some(Meaning::Function(routine)) = compiler.names.get("main") else {
        return Err(Fault::new(Span::default(), "the program has no function `main`"));
    };
    compiler.finish(Span::default(), vec![Task::Emit(Op::Call { routine, wants_value: true })])?;
    Ok(compiler.program)
}

impl<'a> Compiler<'a> {
    /// Does `tasks`, which stand for the code at `span`, and all that they lead to.
    fn finish(&mut self, span: Span, tasks: Vec<Task<'a>>) -> Result<(), Fault> {
        let mut pending = Vec::from_iter(tasks.into_iter().rev().map(|task| (task, span)));
        while let Some((task, parent)) = pending.pop() {
            let span = match task {
                Task::Value(id) | Task::Effect(id) | Task::Address(id) | Task::Array(id) => {
                    self.ast.exprs[id.0].1
                }
                Task::Stmt(id, _) => self.ast.stmts[id.0].1,
                _ => parent,
            };
            pending.extend(self.expand(task, span)?.into_iter().rev().map(|task| (task, span)));
        }
        Ok(())
    }

    fn expand(&mut self, task: Task<'a>, span: Span) -> Tasks<'a> {
        match task {
            Task::Value(id) => return self.value(id, span),
            Task::Effect(id) => return self.effect(id, span),
            Task::Address(id) => return self.address(id, span),
            Task::Array(id) => return self.array(id, span),
            Task::Stmt(id, enclosing) => return self.statement(id, enclosing, span),
            Task::Variable(base, variable) => return self.variable(base, variable),
            Task::Typedef(base, declarator) => self.typedef(base, declarator)?,
            Task::Emit(op) => self.program.code.push((op, span)),
            Task::Mark(label) => self.program.labels[label.0] = self.program.code.len(),
            Task::LeaveScope => self.names.leave(),
        }
        Ok(Vec::new())
    }

    fn label(&mut self) -> Label {
        self.program.labels.push(0);
        Label(self.program.labels.len() - 1)
    }

    fn branch(&mut self, test: ExprId, then: Vec<Task<'a>>, otherwise: Vec<Task<'a>>) -> Vec<Task<'a>> {
        let (second, end) = (self.label(), self.label());
        let mut tasks = vec![Task::Value(test), Task::Emit(Op::JumpIfZero(second))];
        tasks.extend(then);
        tasks.extend([Task::Emit(Op::Jump(end)), Task::Mark(second)]);
        tasks.extend(otherwise);
        tasks.push(Task::Mark(end));
        tasks
    }

    fn meaning(&self, (name, span): Name<'_>) -> Result<Meaning, Fault> {
        self.names.get(name).ok_or_else(|| Fault::new(span, format!("`{name}` is not defined")))
    }
}

/// Pushes the address of a variable's cell.
fn cell_address<'a>(cell: i32, is_global: bool) -> Task<'a> {
    Task::Emit(if is_global { Op::Push(cell) } else { Op::Local(cell) })
}
