//! Turns expressions into stack code.

use parsegen::Span;

use super::Task::{Address, Array, Effect, Emit, Value};
use super::{Compiler, Layout, Meaning, Tasks, cell_address};
use crate::Fault;
use crate::ast::{Expr, ExprId, Name, UnaryOp};
use crate::machine::Op;
use crate::printf::Format;

impl<'a> Compiler<'a> {
    fn expr(&self, id: ExprId) -> &'a Expr<'a> {
        &self.ast.exprs[id.0].0
    }

    pub(super) fn value(&mut self, id: ExprId, span: Span) -> Tasks<'a> {
        let truth = |id| vec![Value(id), Emit(Op::Unary(UnaryOp::Not)), Emit(Op::Unary(UnaryOp::Not))];
        Ok(match *self.expr(id) {
            Expr::Number(number) => push(number, span)?,
            Expr::String(_) => return Err(Fault::new(span, "a string can only be the format of `printf`")),
            Expr::Variable(_) | Expr::Index { .. } => vec![Address(id), Emit(Op::Load)],
            Expr::Call { function, ref arguments } => self.call(function, arguments, true, span)?,
            Expr::Cast(to, value) if self.layout(to)? == Layout::Int => vec![Value(value)],
            Expr::Cast(..) => return Err(Fault::new(span, "this cast gives no int")),
            Expr::SizeOf(value) => size(self.layout_of(value)?, span)?,
            Expr::SizeOfType(of) => size(self.layout(of)?, span)?,
            Expr::Unary(op, operand) => match (op, self.expr(operand)) {
                // The least int has no positive twin.
                (UnaryOp::Minus, Expr::Number(number)) => push(-number, span)?,
                _ => vec![Value(operand), Emit(Op::Unary(op))],
            },
            Expr::Binary(op, l, r) => vec![Value(l), Value(r), Emit(Op::Binary(op))],
            Expr::And(l, r) => self.branch(l, truth(r), vec![Emit(Op::Push(0))]),
            Expr::Or(l, r) => self.branch(l, vec![Emit(Op::Push(1))], truth(r)),
            Expr::Conditional { test, then, otherwise } => {
                self.branch(test, vec![Value(then)], vec![Value(otherwise)])
            }
            Expr::Assign { op, target, value } => {
                vec![Address(target), Value(value), Emit(Op::Store { op, gives_old: false })]
            }
            Expr::Step { op, target, is_postfix } => {
                vec![
                    Address(target),
                    Emit(Op::Push(1)),
                    Emit(Op::Store { op: Some(op), gives_old: is_postfix }),
                ]
            }
            Expr::Comma(l, r) => vec![Effect(l), Value(r)],
        })
    }

    /// Here a call needs to give no value.
    pub(super) fn effect(&mut self, id: ExprId, span: Span) -> Tasks<'a> {
        Ok(match *self.expr(id) {
            Expr::Call { function, ref arguments } => self.call(function, arguments, false, span)?,
            Expr::Cast(_, value) => vec![Effect(value)],
            Expr::Conditional { test, then, otherwise } => {
                self.branch(test, vec![Effect(then)], vec![Effect(otherwise)])
            }
            Expr::Comma(l, r) => vec![Effect(l), Effect(r)],
            Expr::Variable(name) => self.meaning((name, span)).map(|_| Vec::new())?,
            _ => vec![Value(id), Emit(Op::Pop)],
        })
    }

    pub(super) fn address(&self, id: ExprId, span: Span) -> Tasks<'a> {
        match *self.expr(id) {
            Expr::Variable(name) => match self.meaning((name, span))? {
                Meaning::Variable { layout: Layout::Int, cell, is_global } => {
                    Ok(vec![cell_address(cell, is_global)])
                }
                _ => Err(Fault::new(span, format!("`{name}` is not an int"))),
            },
            Expr::Index { array, index } => Ok(vec![Array(array), Value(index), Emit(Op::Index)]),
            _ => Err(Fault::new(span, "only a variable or an element can be changed")),
        }
    }

    pub(super) fn array(&self, id: ExprId, span: Span) -> Tasks<'a> {
        match self.named_by(id)? {
            Some(Meaning::Variable { layout: Layout::Array(length), cell, is_global }) => {
                Ok(vec![Emit(Op::Push(length)), cell_address(cell, is_global)])
            }
            Some(Meaning::Variable { layout: Layout::Reference, cell, .. }) => {
                Ok([Op::Local(cell + 1), Op::Load, Op::Local(cell), Op::Load].map(Emit).into())
            }
            _ => Err(Fault::new(span, "this is not an array")),
        }
    }

    fn named_by(&self, id: ExprId) -> Result<Option<Meaning>, Fault> {
        let (Expr::Variable(name), span) = self.ast.exprs[id.0] else { return Ok(None) };
        self.meaning((name, span)).map(Some)
    }

    fn layout_of(&self, id: ExprId) -> Result<Layout, Fault> {
        Ok(match (self.named_by(id)?, self.expr(id)) {
            (Some(Meaning::Variable { layout, .. }), _) => layout,
            (Some(_), _) | (_, Expr::String(_) | Expr::SizeOf(_) | Expr::SizeOfType(_)) => Layout::Void,
            _ => Layout::Int,
        })
    }

    /// C leaves the order of the arguments open. Like gcc on x86-64, this goes from the last to the first.
    fn call(&self, function: Name<'_>, arguments: &[ExprId], wants_value: bool, span: Span) -> Tasks<'a> {
        let (parameters, op, arguments) = match (function.0, self.meaning(function), arguments) {
            (_, Ok(Meaning::Function(routine)), _) => {
                let signature = &self.signatures[routine];
                if wants_value && signature.returns == Layout::Void {
                    return Err(Fault::new(span, format!("`{}` returns no value", function.0)));
                }
                (signature.parameters.clone(), Op::Call { routine, wants_value }, arguments)
            }
            (name, Ok(_), _) => return Err(Fault::new(function.1, format!("`{name}` is not a function"))),
            ("printf", _, [format, arguments @ ..]) => {
                let format = self.format(*format)?;
                (vec![Layout::Int; format.conversions()], Op::Printf(format), arguments)
            }
            ("putchar", ..) => (vec![Layout::Int], Op::Putchar, arguments),
            (_, Err(undefined), _) => return Err(undefined),
        };
        if parameters.len() != arguments.len() {
            let (expected, found) = (parameters.len(), arguments.len());
            return Err(Fault::new(
                span,
                format!("wrong number of values: expected {expected}, found {found}"),
            ));
        }
        let discard = (!wants_value && !matches!(op, Op::Call { .. })).then_some(Emit(Op::Pop));
        let pass =
            |(&argument, layout)| if layout == Layout::Int { Value(argument) } else { Array(argument) };
        Ok(arguments.iter().zip(parameters).rev().map(pass).chain([Emit(op)]).chain(discard).collect())
    }

    fn format(&self, id: ExprId) -> Result<Format, Fault> {
        let (expr, span) = &self.ast.exprs[id.0];
        let format = if let Expr::String(bytes) = expr { Format::parse(bytes) } else { None };
        format.ok_or_else(|| Fault::new(*span, "a format must be a string with only %d, %i, %c and %%"))
    }
}

fn push<'a>(number: i64, span: Span) -> Tasks<'a> {
    let number = number.try_into().map_err(|_| Fault::new(span, "this does not fit an int"))?;
    Ok(vec![Emit(Op::Push(number))])
}

fn size<'a>(layout: Layout, span: Span) -> Tasks<'a> {
    match layout {
        Layout::Int => push(4, span),
        Layout::Array(length) => push(4 * i64::from(length), span),
        Layout::Void | Layout::Reference => Err(Fault::new(span, "only an int or a whole array has a size")),
    }
}
