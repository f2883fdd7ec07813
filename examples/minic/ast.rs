//! The syntax tree of a C program.
//!
//! Expressions and statements stand in two lists and refer to each other by index. `1 + 1 + ...` and a chain
//! of `else if` are as deep as they are long, and a tree of boxes would overflow the stack when dropped.

use parsegen::Span;

pub type Spanned<T> = (T, Span);
pub type Name<'input> = Spanned<&'input str>;

/// An index into [`Ast::exprs`].
#[derive(Clone, Copy)]
pub struct ExprId(pub usize);

/// An index into [`Ast::stmts`].
#[derive(Clone, Copy)]
pub struct StmtId(pub usize);

#[derive(Default)]
pub struct Ast<'input> {
    pub exprs: Vec<Spanned<Expr<'input>>>,
    pub stmts: Vec<Spanned<Stmt<'input>>>,
}

pub enum Item<'input> {
    Declaration(StmtId),
    Function(Function<'input>),
}

pub struct Function<'input> {
    pub returns: Type<'input>,
    pub name: Name<'input>,
    pub parameters: Vec<Parameter<'input>>,
    pub body: Vec<StmtId>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'input> {
    pub base: Type<'input>,
    pub name: Option<Name<'input>>,
    pub is_array: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum Type<'input> {
    Int,
    Void,
    Named(Name<'input>),
}

#[derive(Clone, Copy)]
pub struct Declarator<'input> {
    pub name: Name<'input>,
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Plain,
    Array { length: Option<ExprId> },
}

pub enum Initializer {
    Value(ExprId),
    List(Vec<ExprId>),
}

pub struct Variable<'input> {
    pub declarator: Declarator<'input>,
    pub initializer: Option<Initializer>,
}

pub enum Stmt<'input> {
    Variables(Type<'input>, Vec<Variable<'input>>),
    Typedef(Type<'input>, Vec<Declarator<'input>>),
    Prototype,
    Expr(Option<ExprId>),
    Block(Vec<StmtId>),
    If { test: ExprId, then: StmtId, otherwise: Option<StmtId> },
    While { test: ExprId, body: StmtId },
    Do { body: StmtId, test: ExprId },
    For { start: StmtId, test: Option<ExprId>, step: Option<ExprId>, body: StmtId },
    Break,
    Continue,
    Return(Option<ExprId>),
}

pub enum Expr<'input> {
    Number(i64),
    /// Adjacent literals, decoded and joined.
    String(Vec<u8>),
    Variable(&'input str),
    Index {
        array: ExprId,
        index: ExprId,
    },
    Call {
        function: Name<'input>,
        arguments: Vec<ExprId>,
    },
    Cast(Type<'input>, ExprId),
    SizeOf(ExprId),
    SizeOfType(Type<'input>),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    Conditional {
        test: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// `target = value`, or `target += value` and its like.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    /// `++target`, `target--` and their like.
    Step {
        op: BinaryOp,
        target: ExprId,
        is_postfix: bool,
    },
    Comma(ExprId, ExprId),
}

#[derive(Clone, Copy)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
}

#[rustfmt::skip]
#[derive(Clone, Copy)]
pub enum BinaryOp {
    Multiply, Divide, Remainder,
    Add, Subtract,
    ShiftLeft, ShiftRight,
    Less, Greater, AtMost, AtLeast,
    Equal, Unequal,
    BitAnd, BitXor, BitOr,
}
