//! Rules, their alternatives, and the items of an alternative.

use std::fmt;
use std::iter::once;

use super::{AlternativeId, HookId, RuleId, TokenId, TokenSet};
use crate::rust::{Block, Restriction, Type};
use crate::source::Location;

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// As trees and messages show it, so without `r#` or a trailing `_`.
    pub name: String,
    /// What a parser's error messages say in place of its first tokens.
    pub description: Option<String>,
    /// The name that Rust knows it by, if that is another.
    pub renamed: Option<String>,
    /// Of the name.
    pub location: Location,
    pub docs: Vec<String>,
    pub is_public: bool,
    /// Of the functions of a public rule, if they are not plain `pub`.
    pub restriction: Option<Restriction>,
    pub value_type: Option<Type>,
    pub alternatives: Vec<AlternativeId>,
    /// The precedence levels, tightest first. Empty in a rule with neither `>` nor an associativity.
    pub levels: Vec<Associativity>,
    /// Runs before an alternative is chosen.
    pub prelude: Option<HookId>,
    pub recovery: Option<Recovery>,
    /// Whether the notation has it from a grammar about characters. A label on it then binds its text, and in its nodes
    /// each run of tokens is one leaf, of the kind [`Grammar::joined`](super::Grammar::joined).
    pub is_borrowed: bool,
}

/// The `#[recover]` alternative of a rule. It matches no text, so it is none of the rule's `alternatives`.
#[derive(Clone, Debug)]
pub struct Recovery {
    pub location: Location,
    pub action: Option<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Associativity {
    Left,
    Right,
    None,
}

#[derive(Clone, Debug)]
pub struct Alternative {
    /// The rule it stands in, directly or inside a group.
    pub rule: RuleId,
    pub location: Location,
    pub items: Vec<Item>,
    /// An index into the rule's `levels`; 0 inside a group.
    pub level: usize,
    pub preference: Preference,
    pub guard: Option<Block>,
    pub action: Option<Action>,
    /// An alternative with a hook has nothing else, and is alone in its group.
    pub hook: Option<HookId>,
    /// From `# Name`.
    pub name: Option<String>,
    /// How it is shown, if its items are what a reader has made of something else.
    pub spelling: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub block: Block,
    pub is_fallible: bool,
}

/// What settles a choice between an alternative and its siblings, or between going on and stopping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preference {
    #[default]
    None,
    /// Where both readings parse, this one.
    Prefer,
    /// This one whenever the next token fits.
    Greedy,
    /// Where both readings parse, the one that stops: ANTLR's `*?`, `+?` and `??`.
    Lazy,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub symbol: Symbol,
    pub label: Option<Label>,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct Label {
    /// `_` drops the value.
    pub name: String,
    pub location: Location,
    pub is_mutable: bool,
    /// From `label=@x`.
    pub with_span: bool,
}

#[derive(Clone, Debug)]
pub enum Symbol {
    /// Any one token of `set`. A token written by its name is `named`, which gives it that token's value.
    Tokens {
        set: TokenSet,
        named: Option<TokenId>,
    },
    Rule {
        rule: RuleId,
        operand: Operand,
    },
    /// `EOF`.
    End,
    Group(Vec<AlternativeId>),
    Optional(Box<Item>, Preference),
    Repeat(Box<Repeat>),
}

/// The precedence that a mention of a rule is parsed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operand {
    /// That of its alternative where nothing need follow it, also through helper rules; else the loosest.
    #[default]
    ByPosition,
    /// `#[tighter]`.
    Tighter,
    /// The loosest wherever it stands, as in ANTLR for all but an alternative's outer operands.
    Loosest,
}

/// A repetition. It is generic so that a reader can use it for its own kind of item.
#[derive(Clone, Debug)]
pub struct Repeat<I = Item> {
    pub item: I,
    pub times: Times,
    /// Only `*` and `+` have one.
    pub separator: Option<I>,
    /// Whether a separator may follow the last item.
    pub allows_trailing: bool,
    pub preference: Preference,
}

/// How often an item is repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Times {
    pub min: u32,
    /// At least 1, and at least `min`.
    pub max: Option<u32>,
}

impl Times {
    pub const STAR: Self = Self { min: 0, max: None };
    pub const PLUS: Self = Self { min: 1, max: None };
    /// The most that a bound may be.
    pub const LIMIT: u32 = 1_000_000_000;
    pub const MAX_EMPTY_ROUNDS: u32 = 32;

    /// Whether it can be written out, as it must be for an item that can be empty.
    pub fn allows_empty_rounds(self) -> bool {
        self.max.is_some_and(|max| max <= Self::MAX_EMPTY_ROUNDS)
    }

    /// Whether it is more than `*` or `+`.
    pub fn is_counted(self) -> bool {
        self.min > 1 || self.max.is_some()
    }
}

impl fmt::Display for Times {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (0, None) => write!(out, "*"),
            (1, None) => write!(out, "+"),
            (min, None) => write!(out, "{{{min},}}"),
            (min, Some(max)) if min == max => write!(out, "{{{min}}}"),
            (min, Some(max)) => write!(out, "{{{min},{max}}}"),
        }
    }
}

impl Repeat {
    /// The item, and the separator if there is one.
    pub fn parts(&self) -> impl Iterator<Item = &Item> {
        once(&self.item).chain(&self.separator)
    }
}

impl Action {
    /// Whether the parser must know what text it covers, to show to it or to locate its error.
    pub fn needs_span(&self) -> bool {
        self.is_fallible || self.block.uses.span || self.block.uses.text
    }
}

impl Symbol {
    /// A token written by its name.
    pub fn token(token: TokenId) -> Self {
        Self::Tokens { set: TokenSet::of(token), named: Some(token) }
    }
    /// Stands in for what a reader has reported as a mistake, so that the checks can go on.
    pub fn broken() -> Self {
        Self::token(TokenId::INVALID)
    }

    pub fn is_broken(&self) -> bool {
        matches!(self, Self::Tokens { named: Some(TokenId::INVALID), .. })
    }
}

impl Rule {
    /// A private rule with no type and, so far, no alternative.
    pub fn new(name: String, location: Location) -> Self {
        Self { name, location, ..Self::default() }
    }

    /// The name of its functions, views and accessors.
    pub fn name_in_rust(&self) -> &str {
        self.renamed.as_deref().unwrap_or(&self.name)
    }
}

impl Alternative {
    /// An alternative with nothing but items.
    pub fn new(rule: RuleId, items: Vec<Item>, location: Location) -> Self {
        let preference = Preference::None;
        Self {
            rule,
            location,
            items,
            level: 0,
            preference,
            guard: None,
            action: None,
            hook: None,
            name: None,
            spelling: None,
        }
    }

    /// Whether it wins over its siblings.
    pub fn is_marked(&self) -> bool {
        self.preference.is_mark() || self.guard.is_some()
    }

    /// If one of the two goes on where the other ends, on the same level: the index of the shorter one's last item.
    pub fn last_shared_item(&self, other: &Self) -> Option<usize> {
        let is_alike = |(one, other): (&Item, &Item)| match (&one.symbol, &other.symbol) {
            (Symbol::Tokens { set: one, .. }, Symbol::Tokens { set: other, .. }) => one == other,
            _ => one.rule().is_some() && one.rule() == other.rule(),
        };
        let shared = self.items.len().min(other.items.len());
        let is_rival = self.level == other.level && self.items.len() != other.items.len();
        (is_rival && shared > 1 && self.items.iter().zip(&other.items).all(is_alike)).then(|| shared - 1)
    }

    /// The rule that it mentions, if that is all it does.
    pub fn sole_rule(&self) -> Option<RuleId> {
        if let [only] = &self.items[..] { only.rule() } else { None }
    }
}

impl Preference {
    pub fn is_mark(self) -> bool {
        matches!(self, Self::Prefer | Self::Greedy)
    }
}

impl Item {
    pub fn rule(&self) -> Option<RuleId> {
        if let Symbol::Rule { rule, .. } = self.symbol { Some(rule) } else { None }
    }

    pub fn tokens(&self) -> Option<&TokenSet> {
        if let Symbol::Tokens { set, .. } = &self.symbol { Some(set) } else { None }
    }
}

impl Label {
    pub fn new(name: String, location: Location) -> Self {
        Self { name, location, is_mutable: false, with_span: false }
    }

    pub fn is_discard(&self) -> bool {
        self.name == "_"
    }
}
