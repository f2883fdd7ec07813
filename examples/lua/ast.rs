//! The syntax tree of a Lua chunk.
//!
//! Expressions and blocks stand in two lists and refer to each other by index. `a + b + ...` and `a.b.c...`
//! are as deep as they are long, and a tree of boxes would overflow the stack when dropped or printed.

use std::borrow::Cow;

pub type Name<'input> = &'input str;
/// A Lua string holds any bytes.
pub type Bytes<'input> = Cow<'input, [u8]>;

/// An index into [`Ast::exps`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExpId(pub usize);

/// An index into [`Ast::blocks`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockId(pub usize);

#[derive(Default)]
pub struct Ast<'input> {
    pub exps: Vec<Exp<'input>>,
    pub blocks: Vec<Block<'input>>,
}

impl<'input> Ast<'input> {
    pub fn exp(&mut self, exp: Exp<'input>) -> ExpId {
        self.exps.push(exp);
        ExpId(self.exps.len() - 1)
    }

    pub fn block(&mut self, block: Block<'input>) -> BlockId {
        self.blocks.push(block);
        BlockId(self.blocks.len() - 1)
    }
}

#[derive(Debug, PartialEq)]
pub struct Block<'input> {
    pub stats: Vec<Stat<'input>>,
    pub returned: Option<Vec<ExpId>>,
}

#[derive(Debug, PartialEq)]
pub enum Stat<'input> {
    Empty,
    Assign { targets: Vec<Var<'input>>, values: Vec<ExpId> },
    Call(Call<'input>),
    Label(Name<'input>),
    Break,
    Goto(Name<'input>),
    Do(BlockId),
    While { test: ExpId, body: BlockId },
    Repeat { body: BlockId, until: ExpId },
    If { first: Branch, others: Vec<Branch>, otherwise: Option<BlockId> },
    NumericFor { name: Name<'input>, start: ExpId, limit: ExpId, step: Option<ExpId>, body: BlockId },
    GenericFor { names: Vec<Name<'input>>, values: Vec<ExpId>, body: BlockId },
    Function { path: Vec<Name<'input>>, method: Option<Name<'input>>, function: Function<'input> },
    LocalFunction { name: Name<'input>, function: Function<'input> },
    Local { locals: Vec<Local<'input>>, values: Vec<ExpId> },
}

#[derive(Debug, PartialEq)]
pub struct Branch {
    pub test: ExpId,
    pub body: BlockId,
}

#[derive(Debug, PartialEq)]
pub struct Local<'input> {
    pub name: Name<'input>,
    pub attribute: Option<Name<'input>>,
}

#[derive(Debug, PartialEq)]
pub enum Exp<'input> {
    Nil,
    Boolean(bool),
    Numeral(&'input str),
    String(Bytes<'input>),
    Vararg,
    Function(Function<'input>),
    Var(Var<'input>),
    Call(Call<'input>),
    /// Parentheses matter in Lua: they cut a list of results down to one.
    Parenthesized(ExpId),
    Table(Vec<Field<'input>>),
    Unary(Unop, ExpId),
    Binary(Binop, ExpId, ExpId),
}

#[derive(Debug, PartialEq)]
pub enum Var<'input> {
    Name(Name<'input>),
    Index { table: ExpId, key: ExpId },
    Field { table: ExpId, name: Name<'input> },
}

#[derive(Debug, PartialEq)]
pub struct Call<'input> {
    pub callee: ExpId,
    pub method: Option<Name<'input>>,
    pub arguments: Vec<ExpId>,
}

#[derive(Debug, PartialEq)]
pub struct Function<'input> {
    pub parameters: Parameters<'input>,
    pub body: BlockId,
}

#[derive(Debug, Default, PartialEq)]
pub struct Parameters<'input> {
    pub names: Vec<Name<'input>>,
    pub is_variadic: bool,
}

#[derive(Debug, PartialEq)]
pub enum Field<'input> {
    Keyed { key: ExpId, value: ExpId },
    Named { name: Name<'input>, value: ExpId },
    Positional(ExpId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unop {
    Negate,
    Not,
    Length,
    BitNot,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binop {
    Power,
    Multiply, Divide, FloorDivide, Modulo,
    Add, Subtract,
    Concatenate,
    ShiftLeft, ShiftRight,
    BitAnd, BitXor, BitOr,
    Less, Greater, AtMost, AtLeast, Unequal, Equal,
    And, Or,
}
