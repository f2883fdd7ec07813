//! A stack machine that runs a compiled program. Its calls live on the heap, so runaway recursion is a fault
//! like any other.

use std::io::Write;

use parsegen::Span;

use crate::Fault;
use crate::ast::{BinaryOp, UnaryOp};
use crate::printf::Format;

/// How many ints the variables may hold in all.
pub const MAX_CELLS: i32 = 1 << 25;
const MAX_CALLS: usize = 1_000_000;

/// An index into [`Program::labels`].
#[derive(Clone, Copy)]
pub struct Label(pub usize);

#[derive(Default)]
pub struct Program {
    /// Each instruction with the place that a fault in it is shown at.
    pub code: Vec<(Op, Span)>,
    /// Indices into `code`.
    pub labels: Vec<usize>,
    pub routines: Vec<Routine>,
    pub global_cells: i32,
}

pub struct Routine {
    pub entry: Label,
    /// The first cells of its frame, which the caller's operands fill.
    pub parameter_cells: i32,
    pub frame_cells: i32,
}

/// A comment lists the operands, the topmost last. An array is two operands: its length and its address.
#[derive(Clone)]
pub enum Op {
    Push(i32),
    Pop,
    /// Pushes the address of this cell of the frame.
    Local(i32),
    /// address
    Load,
    /// address, value. Stores `value`, or the operator's result for the old value and it.
    Store {
        op: Option<BinaryOp>,
        gives_old: bool,
    },
    /// address. `None` leaves the cells uninitialised.
    Fill {
        cells: i32,
        value: Option<i32>,
    },
    /// array, index. Gives the element's address.
    Index,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Jump(Label),
    JumpIfZero(Label),
    /// The arguments, the first topmost.
    Call {
        routine: usize,
        wants_value: bool,
    },
    Return {
        has_value: bool,
    },
    /// The arguments, the first topmost.
    Printf(Format),
    Putchar,
}

struct Caller {
    call: usize,
    frame: usize,
    wants_value: bool,
}

struct Machine<'a> {
    program: &'a Program,
    out: &'a mut dyn Write,
    /// The index of the next instruction.
    next: usize,
    operands: Vec<i32>,
    /// The globals, then the frames.
    cells: Vec<Option<i32>>,
    /// The address of the running function's frame.
    frame: usize,
    callers: Vec<Caller>,
}

impl Program {
    /// Runs from the instruction `start` to the end of the code, and gives the value that is left.
    pub fn run(&self, start: usize, global_cells: i32, out: &mut dyn Write) -> Result<i32, Fault> {
        let (operands, cells, callers) = (Vec::new(), vec![Some(0); global_cells as usize], Vec::new());
        let mut machine = Machine { program: self, out, next: start, operands, cells, frame: 0, callers };
        while let Some((op, _)) = self.code.get(machine.next) {
            machine.next += 1;
            machine.step(op).map_err(|message| Fault { span: self.code[machine.next - 1].1, message })?;
        }
        Ok(machine.pop())
    }
}

impl Machine<'_> {
    fn step(&mut self, op: &Op) -> Result<(), String> {
        let result = match *op {
            Op::Push(value) => Some(value),
            Op::Local(cell) => Some(self.frame as i32 + cell),
            Op::Load => {
                let address = self.pop();
                Some(self.load(address)?)
            }
            Op::Store { op, gives_old } => {
                let (value, address) = (self.pop(), self.pop());
                let new = op.map_or(Ok(value), |op| binary(op, self.load(address)?, value))?;
                let old = self.cells[address as usize].replace(new);
                if gives_old { old } else { Some(new) }
            }
            Op::Fill { cells, value } => {
                let address = self.pop();
                self.cells[address as usize..][..cells as usize].fill(value);
                None
            }
            Op::Index => {
                let (index, address, length) = (self.pop(), self.pop(), self.pop());
                if !(0..length).contains(&index) {
                    return Err(format!("index {index} is outside an array of {length}"));
                }
                Some(address + index)
            }
            Op::Unary(op) => Some(unary(op, self.pop())),
            Op::Binary(op) => {
                let (right, left) = (self.pop(), self.pop());
                Some(binary(op, left, right)?)
            }
            Op::Pop => {
                self.pop();
                None
            }
            Op::Jump(label) | Op::JumpIfZero(label) => {
                if matches!(op, Op::Jump(_)) || self.pop() == 0 {
                    self.next = self.program.labels[label.0];
                }
                None
            }
            Op::Call { routine, wants_value } => {
                return self.call(&self.program.routines[routine], wants_value);
            }
            Op::Return { has_value } => self.leave(has_value)?,
            Op::Printf(ref format) => {
                let printed = format.print(self.out, || self.operands.pop().expect("an argument"));
                Some(printed.map_err(|error| error.to_string())? as i32)
            }
            Op::Putchar => {
                let byte = self.pop() as u8;
                self.out.write_all(&[byte]).map_err(|error| error.to_string())?;
                Some(byte.into())
            }
        };
        self.operands.extend(result);
        Ok(())
    }

    fn pop(&mut self) -> i32 {
        self.operands.pop().expect("the compiler pushes every operand")
    }

    fn load(&self, address: i32) -> Result<i32, String> {
        self.cells[address as usize].ok_or_else(|| "this is read before it has a value".to_owned())
    }

    fn call(&mut self, routine: &Routine, wants_value: bool) -> Result<(), String> {
        let end = self.cells.len() + routine.frame_cells as usize;
        if self.callers.len() == MAX_CALLS || end + self.operands.len() > MAX_CELLS as usize {
            return Err(format!("stack overflow, {} calls deep", self.callers.len()));
        }
        self.callers.push(Caller { call: self.next - 1, frame: self.frame, wants_value });
        self.frame = self.cells.len();
        let arguments = self.operands.drain(self.operands.len() - routine.parameter_cells as usize..);
        self.cells.extend(arguments.rev().map(Some));
        self.cells.resize(end, None);
        self.next = self.program.labels[routine.entry.0];
        Ok(())
    }

    /// Goes back to the caller, and gives the value if it wants one.
    fn leave(&mut self, has_value: bool) -> Result<Option<i32>, String> {
        let value = has_value.then(|| self.pop());
        let caller = self.callers.pop().expect("only functions return");
        self.cells.truncate(self.frame);
        (self.frame, self.next) = (caller.frame, caller.call + 1);
        if caller.wants_value && !has_value {
            return Err("the function returned no value".to_owned());
        }
        Ok(value.filter(|_| caller.wants_value))
    }
}

fn unary(op: UnaryOp, value: i32) -> i32 {
    match op {
        UnaryOp::Plus => value,
        UnaryOp::Minus => value.wrapping_neg(),
        UnaryOp::Not => (value == 0).into(),
        UnaryOp::Complement => !value,
    }
}

/// Sums and products wrap round, as the processor's do.
fn binary(op: BinaryOp, left: i32, right: i32) -> Result<i32, String> {
    const OVERFLOW: &str = "the quotient does not fit an int";
    const BAD_SHIFT: &str = "a shift must be by 0 to 31 bits";
    Ok(match op {
        BinaryOp::Divide | BinaryOp::Remainder if right == 0 => return Err("division by zero".to_owned()),
        BinaryOp::Divide => left.checked_div(right).ok_or(OVERFLOW)?,
        BinaryOp::Remainder => left.checked_rem(right).ok_or(OVERFLOW)?,
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::ShiftLeft => left.checked_shl(right as u32).ok_or(BAD_SHIFT)?,
        BinaryOp::ShiftRight => left.checked_shr(right as u32).ok_or(BAD_SHIFT)?,
        BinaryOp::Less => (left < right).into(),
        BinaryOp::Greater => (left > right).into(),
        BinaryOp::AtMost => (left <= right).into(),
        BinaryOp::AtLeast => (left >= right).into(),
        BinaryOp::Equal => (left == right).into(),
        BinaryOp::Unequal => (left != right).into(),
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::BitOr => left | right,
    })
}
