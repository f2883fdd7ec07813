//! Code in another language, for which the methods of the user's type stand in.

use super::{Pattern, RuleId, TokenId};
use crate::id::{IdVec, ids};
use crate::names::rust_name;
use crate::source::Location;

ids! {
    pub struct HookId;
    pub struct MethodId;
}

#[derive(Clone, Debug, Default)]
pub struct Hooks {
    pub all: IdVec<HookId, Hook>,
    pub methods: IdVec<MethodId, Method>,
    /// The names of the channels, from channel 0 on.
    pub channels: Vec<String>,
    /// How many of the first modes the grammar names. It is 0 in a kind of grammar that cannot have hooks.
    pub named_modes: usize,
    /// A token that the parser reads, and the skipped one of the same name.
    pub twins: Vec<[TokenId; 2]>,
}

/// One piece of code.
#[derive(Clone, Debug)]
pub struct Hook {
    pub role: HookRole,
    pub code: HookCode,
    /// As it is written, on one line.
    pub text: String,
    pub location: Location,
    /// For an action: whether a decision before it cannot see the predicates after it.
    pub hides_predicates: bool,
    /// For a predicate that reads a rule's variables: that rule, outside which no decision can see it.
    pub scope: Option<RuleId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HookRole {
    LexerPredicate,
    LexerAction,
    ParserPredicate,
    ParserAction,
}

#[derive(Clone, Debug)]
pub enum HookCode {
    Call(MethodId, Vec<Argument>),
    Constant(bool),
    Not(Box<HookCode>),
    And(Vec<HookCode>),
    Or(Vec<HookCode>),
    Sequence(Vec<HookCode>),
}

#[derive(Clone, Debug)]
pub enum Argument {
    Text(String),
    Character(char),
    Number(i64),
    Flag(bool),
}

#[derive(Clone, Debug)]
pub struct Method {
    /// Unique, and without `r#`.
    pub name: String,
    pub role: HookRole,
    /// Each name and type, after the lexer or the parser.
    pub parameters: Vec<(String, &'static str)>,
    /// The first piece of code that it stands for, as it is written.
    pub origin: String,
}

/// What a match of a lexer rule does, where hooks may do the same.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub actions: LexerActions,
    /// What its commands say, which come after the actions.
    pub fate: Option<Fate>,
    pub channel: Option<u32>,
}

pub use parsegen_runtime::__private::hook::Fate;

#[derive(Clone, Debug)]
pub enum LexerActions {
    /// All run where the match ends.
    AtEnd(Vec<HookId>),
    /// Those run that a match of this pattern passes. It is the rule's own, with its actions.
    OnTheWay(Pattern),
}

impl Default for LexerActions {
    fn default() -> Self {
        Self::AtEnd(Vec::new())
    }
}

impl Hooks {
    pub fn has(&self, role: HookRole) -> bool {
        self.all.values().any(|hook| hook.role == role)
    }

    pub fn are_in_parser(&self) -> bool {
        self.has(HookRole::ParserPredicate) || self.has(HookRole::ParserAction)
    }

    /// Whether the parser changes the user's value, which a second parse must then find as the first did.
    pub fn need_clone(&self) -> bool {
        self.methods.values().any(|method| method.role == HookRole::ParserAction)
    }
}

impl Hook {
    /// Whether it is an action that calls nothing.
    pub fn is_empty(&self) -> bool {
        matches!(&self.code, HookCode::Sequence(calls) if calls.is_empty())
    }
}

impl HookRole {
    pub fn is_predicate(self) -> bool {
        matches!(self, Self::LexerPredicate | Self::ParserPredicate)
    }

    pub fn noun(self) -> &'static str {
        if self.is_predicate() { "predicate" } else { "action" }
    }
}

impl Argument {
    /// A name for a parameter that takes it, and its type.
    pub fn parameter(&self) -> (&'static str, &'static str) {
        match self {
            Self::Text(_) => ("text", "&str"),
            Self::Character(_) => ("character", "char"),
            Self::Number(_) => ("number", "i64"),
            Self::Flag(_) => ("flag", "bool"),
        }
    }
}

impl Method {
    /// In Rust, with the types as the generated module `hook` names them.
    pub fn signature(&self) -> String {
        let head = match self.role {
            HookRole::LexerPredicate => "&self, lexer: &Lexer<'_>",
            HookRole::LexerAction => "&mut self, lexer: &mut Lexer<'_>",
            HookRole::ParserPredicate => "&self, parser: &Parser<'_>",
            HookRole::ParserAction => "&mut self, parser: &mut Parser<'_>",
        };
        let rest = String::from_iter(self.parameters.iter().map(|(name, kind)| format!(", {name}: {kind}")));
        let result = if self.role.is_predicate() { " -> bool" } else { "" };
        format!("fn {}({head}{rest}){result}", rust_name(&self.name, proc_macro2::Span::call_site()))
    }
}
