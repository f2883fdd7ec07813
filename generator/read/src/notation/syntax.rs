//! The notation as it was written, before any name is looked up.

use std::iter::once;

use model::grammar::{Action, Allowance, Associativity, Label, LineRole, Preference};
use model::lists::CollectVec;
use model::rust::{Block, Expression, Pattern, Restriction, Type};
use model::source::Location;

/// A name or a literal, and where it stands.
#[derive(Clone, Default)]
pub struct Name {
    pub text: String,
    pub location: Location,
}

#[derive(Default)]
pub struct Declarations {
    pub rules: Vec<Rule>,
    pub tokens: Vec<Token>,
    pub modes: Vec<Name>,
    pub allowances: Vec<Allowance>,
}

#[derive(Default)]
pub struct Rule {
    pub name: Name,
    pub is_angled: bool,
    pub is_public: bool,
    pub restriction: Option<Restriction>,
    pub docs: Vec<String>,
    pub description: Option<String>,
    /// For a rule about characters from a file of another kind, its name in Rust.
    pub borrowed: Option<String>,
    pub parameters: Vec<Name>,
    pub value_type: Option<Type>,
    /// A mistake that was already reported leaves none.
    pub alternatives: Vec<Alternative>,
}

/// A declaration for the lexer.
pub struct Token {
    pub role: Role,
    pub name: Name,
    /// The `mode` block it stands in.
    pub mode: Option<Name>,
    pub marks: TokenMarks,
    pub value_type: Option<Type>,
    pub body: Body,
    pub action: Option<Action>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Named,
    /// `token "+"`, whose name is its text.
    Literal,
    Fragment,
    Skip,
}

pub enum Body {
    Pattern(Vec<Alternative>),
    /// With the `tokens` option: a Rust pattern.
    Matcher(Pattern),
    /// A mark says what the token is.
    None,
    /// A mistake in it was already reported.
    Broken,
}

#[derive(Default)]
pub struct TokenMarks {
    pub docs: Vec<String>,
    pub description: Option<String>,
    pub nocase: bool,
    pub is_contextual: bool,
    pub also: Vec<Name>,
    pub finisher: Option<Expression>,
    pub pops: bool,
    pub pushes: Option<Name>,
    /// With the mark that gives it.
    pub line_role: Option<(LineRole, Name)>,
}

#[derive(Clone, Default)]
pub struct Alternative {
    pub location: Location,
    pub items: Vec<Item>,
    /// Only in a token's body.
    pub conditions: Vec<Condition>,
    /// Whether `>` stands before it.
    pub follows_level: bool,
    /// Whether it is marked `#[recover]`. It then has no items.
    pub is_recovery: bool,
    pub associativity: Option<Associativity>,
    pub preference: Preference,
    pub guard: Option<Block>,
    pub action: Option<Action>,
    pub name: Option<String>,
}

/// `&x`, or `!x`.
#[derive(Clone)]
pub struct Condition {
    pub item: Item,
    pub is_negated: bool,
}

#[derive(Clone)]
pub struct Item {
    pub term: Term,
    pub location: Location,
    pub label: Option<Label>,
    pub nocase: bool,
    pub is_tighter: bool,
}

#[derive(Clone)]
pub enum Term {
    /// A word or a number with no angle brackets, which some grammars take as a literal.
    Bare(String),
    Angled(String),
    Literal {
        text: String,
        is_split: bool,
    },
    Regex(String),
    Range(char, char),
    /// With the option `bytes`: the UTF-8 of characters beyond ASCII.
    Utf8Range(char, char),
    /// One character of these ranges, in a borrowed rule.
    Class(Vec<(char, char)>),
    Call(Name, Vec<Item>),
    Group(Vec<Alternative>),
    Optional(Box<Item>, Preference),
    Repeat(Box<Repeat>),
}

pub type Repeat = model::grammar::Repeat<Item>;

impl Declarations {
    /// Whether all rules are defined in angle brackets, so that a bare word may be a literal.
    pub fn is_angled(&self) -> bool {
        self.rules.iter().all(|rule| rule.is_angled)
    }
}

impl Alternative {
    pub fn of(items: Vec<Item>, location: Location) -> Self {
        Self { location, items, ..Self::default() }
    }

    /// Whether it is no more than its items.
    pub fn is_plain(&self) -> bool {
        self.guard.is_none()
            && self.action.is_none()
            && self.preference == Preference::None
            && self.conditions.is_empty()
    }
}

impl Item {
    pub fn of(term: Term, location: Location) -> Self {
        Self { term, location, label: None, nocase: false, is_tighter: false }
    }

    /// The items directly inside it.
    pub fn parts(&mut self) -> Vec<&mut Item> {
        match &mut self.term {
            Term::Bare(_)
            | Term::Angled(_)
            | Term::Literal { .. }
            | Term::Regex(_)
            | Term::Range(..)
            | Term::Class(_)
            | Term::Utf8Range(..) => {
                vec![]
            }
            Term::Call(_, arguments) => arguments.iter_mut().collect_vec(),
            Term::Group(alternatives) => {
                alternatives.iter_mut().flat_map(|inner| &mut inner.items).collect_vec()
            }
            Term::Optional(inner, _) => vec![inner],
            Term::Repeat(repeat) => once(&mut repeat.item).chain(&mut repeat.separator).collect_vec(),
        }
    }
}
