//! Gives names their meanings, and variables their cells.

use std::io;

use super::Task::{self, Emit, LeaveScope, Mark, Value};
use super::{Compiler, Layout, Meaning, Signature, Tasks, cell_address};
use crate::Fault;
use crate::ast::{Declarator, ExprId, Function, Initializer, Name, Parameter, Shape, Type, Variable};
use crate::machine::{MAX_CELLS, Op, Routine};

impl<'a> Compiler<'a> {
    pub(super) fn layout(&self, of: Type<'_>) -> Result<Layout, Fault> {
        match of {
            Type::Int => Ok(Layout::Int),
            Type::Void => Ok(Layout::Void),
            Type::Named(name) => match self.meaning(name)? {
                Meaning::Type(layout) => Ok(layout),
                _ => Err(Fault::new(name.1, "this is not a type")),
            },
        }
    }

    fn declare(&mut self, (name, span): Name<'a>, meaning: Meaning) -> Result<(), Fault> {
        let is_new = self.names.declare(name, meaning);
        is_new.then_some(()).ok_or_else(|| Fault::new(span, format!("`{name}` is defined twice")))
    }

    pub(super) fn typedef(&mut self, base: Layout, declarator: Declarator<'a>) -> Result<(), Fault> {
        let layout = self.declared_layout(base, declarator, None)?;
        self.declare(declarator.name, Meaning::Type(layout))
    }

    pub(super) fn variable(&mut self, base: Layout, variable: &'a Variable<'a>) -> Tasks<'a> {
        let (name, is_global) = (variable.declarator.name, self.function.is_none());
        let values = match &variable.initializer {
            Some(Initializer::Value(value)) => Some(std::slice::from_ref(value)),
            Some(Initializer::List(values)) => Some(&values[..]),
            None => None,
        };
        let layout = self.declared_layout(base, variable.declarator, values.map(<[_]>::len))?;
        let (cell, cells) = self.allocate(name, layout)?;
        if is_global {
            values.unwrap_or_default().iter().try_for_each(|&value| self.constant(value).map(drop))?;
        }
        if layout != Layout::Int && matches!(variable.initializer, Some(Initializer::Value(_))) {
            return Err(Fault::new(name.1, "an array's values stand in braces"));
        }
        if values.is_some_and(|values| values.len() > cells as usize) {
            return Err(Fault::new(name.1, "this has too many initial values"));
        }
        let value = (is_global || values.is_some()).then_some(0);
        let mut tasks = vec![cell_address(cell, is_global), Emit(Op::Fill { cells, value })];
        for (cell, &value) in (cell..).zip(values.unwrap_or_default()) {
            let store = Op::Store { op: None, gives_old: false };
            tasks.extend([cell_address(cell, is_global), Value(value), Emit(store), Emit(Op::Pop)]);
        }
        Ok(tasks)
    }

    /// Declares a variable, and gives its first cell and how many it has.
    fn allocate(&mut self, name: Name<'a>, layout: Layout) -> Result<(i32, i32), Fault> {
        let used = match self.function {
            Some(routine) => &mut self.program.routines[routine].frame_cells,
            None => &mut self.program.global_cells,
        };
        let (cell, cells) = (*used, layout.cells());
        if cells == 0 {
            return Err(Fault::new(name.1, "a variable cannot be void"));
        }
        if cells > MAX_CELLS - cell {
            return Err(Fault::new(name.1, format!("the variables hold more than {MAX_CELLS} ints")));
        }
        *used += cells;
        self.declare(name, Meaning::Variable { layout, cell, is_global: self.function.is_none() })?;
        Ok((cell, cells))
    }

    /// An array without a length is as long as its list of initial values.
    fn declared_layout(
        &mut self,
        base: Layout,
        Declarator { name, shape }: Declarator<'_>,
        initial_values: Option<usize>,
    ) -> Result<Layout, Fault> {
        let length = match shape {
            Shape::Plain => return Ok(base),
            _ if base != Layout::Int => return Err(Fault::new(name.1, "an array can only hold ints")),
            Shape::Array { length: Some(length) } => Some(self.constant(length)?),
            Shape::Array { length: None } => initial_values.and_then(|count| count.try_into().ok()),
        };
        let layout = length.filter(|&length| length > 0).map(Layout::Array);
        layout.ok_or_else(|| Fault::new(name.1, "an array needs a length above zero"))
    }

    /// Compiles the expression, runs it at once and takes its code away again.
    fn constant(&mut self, id: ExprId) -> Result<i32, Fault> {
        let (start, span) = (self.program.code.len(), self.ast.exprs[id.0].1);
        self.finish(span, vec![Value(id)])?;
        let is_constant = |(op, _): &(Op, _)| {
            matches!(op, Op::Push(_) | Op::Unary(_) | Op::Binary(_) | Op::Jump(_) | Op::JumpIfZero(_))
        };
        if !self.program.code[start..].iter().all(is_constant) {
            return Err(Fault::new(span, "this must be a constant"));
        }
        let value = self.program.run(start, 0, &mut io::sink());
        self.program.code.truncate(start);
        value
    }

    /// Gives the index of the function's routine.
    pub(super) fn declare_function(&mut self, function: &Function<'a>) -> Result<usize, Fault> {
        let returns = self.layout(function.returns)?;
        let mut parameters: Vec<_> =
            function.parameters.iter().map(|parameter| self.passed(parameter)).collect::<Result<_, _>>()?;
        if parameters == [Layout::Void] {
            parameters.clear();
        }
        if matches!(returns, Layout::Array(_)) {
            return Err(Fault::new(function.name.1, "a function cannot return an array"));
        }
        if function.name.0 == "main" && (returns != Layout::Int || !parameters.is_empty()) {
            return Err(Fault::new(function.name.1, "`main` must take nothing and return an int"));
        }
        self.declare(function.name, Meaning::Function(self.signatures.len()))?;
        let (entry, parameter_cells) = (self.label(), parameters.iter().map(|layout| layout.cells()).sum());
        self.program.routines.push(Routine { entry, parameter_cells, frame_cells: 0 });
        self.signatures.push(Signature { returns, parameters });
        Ok(self.signatures.len() - 1)
    }

    fn passed(&self, parameter: &Parameter<'_>) -> Result<Layout, Fault> {
        match (self.layout(parameter.base)?, parameter.is_array) {
            (Layout::Int, true) | (Layout::Array(_), false) => Ok(Layout::Reference),
            (layout, false) => Ok(layout),
            (_, true) => Err(Fault::new(parameter.span, "an array can only hold ints")),
        }
    }

    pub(super) fn define_function(&mut self, routine: usize, function: &Function<'a>) -> Result<(), Fault> {
        self.function = Some(routine);
        self.names.enter();
        for (parameter, layout) in function.parameters.iter().zip(self.signatures[routine].parameters.clone())
        {
            let name =
                parameter.name.ok_or_else(|| Fault::new(parameter.span, "this parameter needs a name"))?;
            self.allocate(name, layout)?;
        }
        let (after, is_main) = (self.label(), function.name.0 == "main");
        let mut tasks = vec![Emit(Op::Jump(after)), Mark(self.program.routines[routine].entry)];
        tasks.extend(function.body.iter().map(|&item| Task::Stmt(item, None)));
        tasks.extend(is_main.then_some(Emit(Op::Push(0))));
        tasks.extend([Emit(Op::Return { has_value: is_main }), Mark(after), LeaveScope]);
        self.finish(function.name.1, tasks)?;
        self.function = None;
        Ok(())
    }
}

impl Layout {
    fn cells(self) -> i32 {
        match self {
            Self::Void => 0,
            Self::Int => 1,
            Self::Reference => 2,
            Self::Array(length) => length,
        }
    }
}
