//! The statements of a plan.

use std::iter::once;
use std::ops::RangeInclusive;

use super::ProcedureId;
use crate::decision::Choice;
use crate::grammar::{AlternativeId, RuleId, TokenSet};
use crate::id::ids;
use crate::lists::CollectVec;
use crate::machine::{Check, Constructor, Count, Floor, FunctionId, Marker, StateId};

ids! {
    /// A variable of one procedure.
    pub struct Local;
    pub struct Label;
    pub struct SlotId;
}

pub type Body = Vec<Statement>;

#[derive(Debug)]
pub enum Statement {
    Declare(Local),
    /// Declares a local, and gives it the operation's result.
    Let(Local, Operation),
    Set(Local, Operation),
    Run(Operation),
    /// Each pair's first local takes the value of its second, all at once.
    Move(Vec<(Local, Local)>),
    Append {
        list: Local,
        item: Local,
    },
    SetFloor(Floor),
    /// An arm for each edge that the switch may choose.
    Switch(Switch, Vec<(usize, Body)>),
    /// If the counter with this index is below `bound`, adds 1 and runs the first arm, and else the second.
    Round {
        counter: usize,
        bound: u32,
        arms: [Body; 2],
    },
    Block(Label, Body),
    Loop(Label, Body),
    Break(Label),
    Continue(Label),
    /// Puts values aside.
    Defer(SlotId, Vec<Local>),
    /// Runs the body, which starts with [`Statement::Unpack`], if the slot has values for now.
    Resume(SlotId, Body),
    /// Takes the values that were just resumed.
    Unpack(Vec<Local>),
    Return(Option<Local>),
    Fail,
}

#[derive(Debug)]
pub struct Switch {
    pub state: (FunctionId, StateId),
    /// No two hold for the same token and floor.
    pub cases: Vec<Case>,
    /// How many counters are open.
    pub counters: usize,
    /// The edge for all other tokens, which checks for itself what it needs. Without one they fail.
    pub default: Option<usize>,
    /// The tokens that must not go where a case leads. Any other that no case has is bound to fail there too.
    pub reserved: TokenSet,
    pub run: Option<Run>,
}

/// Tokens that only lead back to their switch, so that many of them may be passed at once.
#[derive(Debug)]
pub struct Run {
    pub tokens: TokenSet,
    /// In a tree, the alternative of the node that each of them is.
    pub node: Option<AlternativeId>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub tokens: TokenSet,
    /// `None` for every floor.
    pub floors: Option<RangeInclusive<Floor>>,
    pub choice: Choice,
    /// Whether the edge that it leads to may consume the token without looking at it again.
    pub consumes: bool,
}

impl Switch {
    /// Whether it may look beyond the next token, or at a guard.
    pub fn is_plain(&self) -> bool {
        self.cases.iter().all(|case| matches!(case.choice, Choice::Edge(_)))
    }
}

/// Where values wait for the code that takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// For one entry of a loop that has several.
    Entry,
    /// For the rest of a tail call, any number deep. Only the procedure's latest such values resume.
    Pending,
}

#[derive(Debug)]
pub enum Operation {
    /// Where the next token starts, or in a tree where a node may start.
    Start,
    /// The same, and where an empty span that starts here lies.
    AnchoredStart,
    /// Makes empty spans lie at the next token, if it is one of these or if there is no set.
    Anchor(Option<TokenSet>),
    /// Where the last token ended.
    End,
    /// Fails unless the next token is one of these. It is consumed next, unless it is the end of the input.
    Expect(TokenSet),
    /// Fails if the next token is one of these.
    Refuse(TokenSet),
    /// Fails above this floor.
    RequireFloor(Floor),
    /// Fails unless the check passes. It is never a [`Check::Count`].
    Check(Check),
    /// Takes a step with the counter of this index.
    Count(usize, Count),
    /// Moves past the token that was just checked, and gives its span.
    Consume,
    /// Lets these guards shorten a prefix, before the decision at this state, in which they take part.
    FitPrefix((FunctionId, StateId), Vec<AlternativeId>),
    /// Notes that the alternative of this guard, which reads `state`, is taken.
    Rely(AlternativeId),
    /// Fails where only a prefix ends, and not the text.
    RequireTrueEnd,
    /// Tells the hooks that may run next which rule is open, and where its node starts if it has begun.
    OpenRule(RuleId, Option<Local>),
    /// Makes a tree's leaf for `EOF`.
    EndOfInput,
    Call(Call),
    /// Never [`Constructor::Push`], which is [`Statement::Append`].
    Build(Constructor, Vec<Local>),
    /// Starts a list that takes only [`Self::Add`] and then one [`Self::Finish`].
    Gather,
    Add {
        list: Local,
        item: Local,
    },
    Finish(Local),
    /// The value of an alternative with no action, which must have the type of its rule.
    Yield(AlternativeId, Local),
    /// Runs an action or closes a node. An action is given its start only if it needs to know it.
    /// In a salvage this also checks a match for breaks, and its operand is then its value if it has no action.
    Mark {
        marker: Marker,
        start: Option<Local>,
        operands: Vec<Local>,
    },
}

#[derive(Debug)]
pub struct Call {
    pub procedure: ProcedureId,
    pub floor: Floor,
    /// Whether it calls its own function at a higher floor, which cannot go on for long.
    pub is_tighter: bool,
    /// The state after the call. A tail call has none that matters to prediction.
    pub returns_to: Option<(FunctionId, StateId)>,
    /// How many counters are open there.
    pub counters: usize,
}

impl Operation {
    /// Whether it may be left out when nothing uses its result.
    pub fn is_pure(&self) -> bool {
        matches!(self, Self::Start | Self::AnchoredStart | Self::End | Self::Build(..))
    }

    pub fn operands(&mut self) -> Vec<&mut Local> {
        match self {
            Self::Build(_, operands) => operands.iter_mut().collect_vec(),
            Self::Yield(_, value) | Self::Finish(value) => vec![value],
            Self::Add { list, item } => vec![list, item],
            Self::OpenRule(_, start) => start.iter_mut().collect_vec(),
            Self::Mark { start, operands, .. } => start.iter_mut().chain(operands).collect_vec(),
            _ => Vec::new(),
        }
    }
}

impl Statement {
    pub fn operation(&self) -> Option<&Operation> {
        match self {
            Self::Let(_, operation) | Self::Set(_, operation) | Self::Run(operation) => Some(operation),
            _ => None,
        }
    }

    /// The locals that it reads or writes, apart from those in its bodies.
    pub fn locals(&mut self) -> Vec<&mut Local> {
        match self {
            Self::Declare(local) | Self::Return(Some(local)) => vec![local],
            Self::Let(local, operation) | Self::Set(local, operation) => {
                operation.operands().into_iter().chain(once(local)).collect_vec()
            }
            Self::Run(operation) => operation.operands(),
            Self::Move(pairs) => pairs.iter_mut().flat_map(|(to, from)| [to, from]).collect_vec(),
            Self::Append { list, item } => vec![list, item],
            Self::Defer(_, locals) | Self::Unpack(locals) => locals.iter_mut().collect_vec(),
            _ => Vec::new(),
        }
    }

    /// The locals that it assigns to or borrows mutably.
    pub fn changed(&self) -> Vec<Local> {
        match (self, self.operation()) {
            (Self::Set(local, _), Some(Operation::Finish(list))) => vec![*local, *list],
            (Self::Set(local, _) | Self::Append { list: local, .. }, _) => vec![*local],
            (Self::Move(pairs), _) => pairs.iter().map(|&(to, _)| to).collect_vec(),
            (Self::Unpack(locals), _) => locals.clone(),
            (_, Some(Operation::Add { list, .. } | Operation::Finish(list))) => vec![*list],
            _ => Vec::new(),
        }
    }

    pub fn bodies(&self) -> Vec<&Body> {
        match self {
            Self::Switch(_, arms) => arms.iter().map(|(_, arm)| arm).collect_vec(),
            Self::Round { arms, .. } => arms.iter().collect_vec(),
            Self::Block(_, body) | Self::Loop(_, body) | Self::Resume(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn bodies_mut(&mut self) -> Vec<&mut Body> {
        match self {
            Self::Switch(_, arms) => arms.iter_mut().map(|(_, arm)| arm).collect_vec(),
            Self::Round { arms, .. } => arms.iter_mut().collect_vec(),
            Self::Block(_, body) | Self::Loop(_, body) | Self::Resume(_, body) => vec![body],
            _ => Vec::new(),
        }
    }
}

/// Those of `body` and of all the bodies inside it, outermost first.
pub fn statements(body: &Body) -> Vec<&Statement> {
    let mut all = Vec::new();
    for statement in body {
        all.push(statement);
        all.extend(statement.bodies().into_iter().flat_map(statements));
    }
    all
}
