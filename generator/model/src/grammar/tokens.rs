//! Tokens as the parser sees them, and the lexer rules that produce them.

use parsegen_runtime::__private as runtime;
pub use runtime::lexer::format::LineRole;

use super::{Action, Effects, FragmentId, HookId, ModeId, TokenId};
use crate::id::IdVec;
use crate::lists::CollectVec;
use crate::rust;
use crate::source::Location;

impl TokenId {
    pub const END: TokenId = TokenId(runtime::END as u32);
    pub const INVALID: TokenId = TokenId(runtime::INVALID as u32);
    /// Only where [`Policies::joins_characters`](super::Policies::joins_characters).
    pub const TEXT: TokenId = TokenId(runtime::TEXT as u32);
    /// The readers refuse a grammar with more tokens.
    pub const LIMIT: usize = 30_000;

    /// The token's number at run time.
    pub fn kind(self) -> runtime::Kind {
        self.0 as runtime::Kind
    }
}

#[derive(Clone, Debug, Default)]
pub struct Token {
    /// As the notation writes it: `NUM`, `"+"` or `"1"..."9"`.
    pub name: String,
    /// What a parser's error messages call it, if not by its name.
    pub description: Option<String>,
    /// The text of a literal, or the first character of a range.
    pub literal: Option<String>,
    /// For a character of a `#[split]` literal: the split literals that start with it and the next.
    pub begins: Vec<String>,
    pub location: Location,
    pub docs: Vec<String>,
    /// Whether it is dropped between tokens, so that only a tree holds it.
    pub is_skipped: bool,
    /// Whether it competes only where the parser can take it.
    pub is_contextual: bool,
    pub line_role: Option<LineRole>,
    pub value_type: Option<rust::Type>,
    pub action: Option<Action>,
    /// With the `tokens` option: the Rust pattern that recognises it, whose bindings its action sees.
    pub matcher: Option<rust::Pattern>,
}

impl Token {
    /// A token with nothing but a name.
    pub fn new(name: impl Into<String>, location: Location) -> Self {
        Self { name: name.into(), location, ..Self::default() }
    }

    /// What the tokens of every grammar start with: [`TokenId::END`] and [`TokenId::INVALID`].
    pub fn reserved(location: Location) -> IdVec<TokenId, Self> {
        let mut tokens = IdVec::of(Self::new("EOF", location));
        tokens.push(Self::new("invalid text", location));
        tokens
    }

    /// Whether it has no name but its text in quotes, as `"+"` and `b"\xff"` have.
    pub fn is_quoted(&self) -> bool {
        self.name.strip_prefix('b').unwrap_or(&self.name).starts_with('"')
    }

    /// Whether it is the token of `#[newline]`, `#[indent]` or `#[dedent]`, whose text tells nothing.
    pub fn is_made_by_lexer(&self) -> bool {
        self.line_role.is_some_and(LineRole::is_made_by_lexer)
    }
}

#[derive(Clone, Debug)]
pub struct Mode {
    pub name: String,
    /// Of the longest matches the earliest wins, so the readers put literals first.
    pub rules: Vec<LexerRule>,
}

#[derive(Clone, Debug)]
pub struct LexerRule {
    pub pattern: Pattern,
    pub location: Location,
    pub token: TokenId,
    /// ANTLR's `more`: the text begins the next token. Only where the input ends is it `token`, a skipped one.
    pub continues: bool,
    /// With `continues`: the next token is skipped too.
    pub hides_next: bool,
    pub mode_changes: Vec<ModeChange>,
    /// The path of a Rust function that finds where the token really ends.
    pub finisher: Option<rust::Expression>,
    /// Only this many bytes of the match are the token, as for the first half of `>>`.
    pub keeps: Option<usize>,
    pub effects: Effects,
}

impl LexerRule {
    /// A rule that does nothing but give `token`.
    pub fn new(pattern: Pattern, token: TokenId, location: Location) -> Self {
        Self {
            pattern,
            location,
            token,
            continues: false,
            hides_next: false,
            mode_changes: Vec::new(),
            finisher: None,
            keeps: None,
            effects: Effects::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeChange {
    Push(ModeId),
    Pop,
    Set(ModeId),
}

/// A named pattern. A token that another pattern mentions is one too, and so it may mention itself.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub name: String,
    pub location: Location,
    pub pattern: Pattern,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// With `nocase`, in any ASCII letter case.
    Literal {
        text: String,
        nocase: bool,
    },
    /// One character of these sorted, disjoint, inclusive ranges.
    Class(Vec<(char, char)>),
    Sequence(Vec<Pattern>),
    /// Order counts only inside or after a lazy repeat.
    Choice(Vec<Pattern>),
    Repeat {
        pattern: Box<Pattern>,
        min: u32,
        max: Option<u32>,
        is_lazy: bool,
    },
    Fragment(FragmentId),
    /// The end of the input, as ANTLR's `EOF` in a lexer rule.
    End,
    /// Matches no text, and only where `pattern` matches on that side, or with `is_negated` where it does not.
    Condition {
        side: Side,
        pattern: Box<Pattern>,
        is_negated: bool,
    },
    /// A regex's `^`, `\b` or the like, and the conditions that it stands for.
    Assertion {
        spelling: &'static str,
        meaning: Box<Pattern>,
    },
    /// Matches no text, and if the hook is a predicate, only where that holds.
    Hook(HookId),
}

/// Where a condition looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// At the character before.
    Behind,
    Ahead,
}

impl Pattern {
    /// This pattern and all those inside it, without entering fragments.
    pub fn parts(&self) -> Vec<&Pattern> {
        let (mut parts, mut work) = (Vec::new(), vec![self]);
        while let Some(part) = work.pop() {
            parts.push(part);
            match part {
                Self::Sequence(inner) | Self::Choice(inner) => work.extend(inner.iter().rev()),
                Self::Repeat { pattern, .. } | Self::Condition { pattern, .. } => work.push(pattern),
                Self::Literal { .. }
                | Self::Class(_)
                | Self::Fragment(_)
                | Self::End
                | Self::Hook(_)
                | Self::Assertion { .. } => {}
            }
        }
        parts
    }

    /// The fragments that it mentions.
    pub fn mentions(&self) -> Vec<FragmentId> {
        let fragment = |part: &Pattern| if let Self::Fragment(id) = part { Some(*id) } else { None };
        self.parts().into_iter().filter_map(fragment).collect_vec()
    }
}
