//! The grammar as a recursive transition network, read in place from the bytes that the generator wrote.
//!
//! After two bytes, the [`FORMAT`] and the width of a cell, come little-endian cells and then bytes:
//!
//! | Part | Holds |
//! |---|---|
//! | header | the numbers of tokens, entries, states, edges, notes and further names |
//! | entries | the first state of each public rule |
//! | states | `first edge << 1 \| may return` for each state, and for one past the last |
//! | edges | three cells each: `lookahead << 3 \| step`, the target, the step's operand |
//! | notes | two cells each: a [`Note`] and a value |
//! | name offsets | where each token's name and each further one starts, and then where the last ends |
//! | names | UTF-8. The name of a [`Half`] goes on with a NUL and its four fields, one character each, and then with the literals that it begins, NULs between them |
//! | sets | bit sets of tokens, each a whole number of bytes |

use core::ops::{BitOr, Range};
use core::str::Split;

use crate::glossary::Note;
use crate::text::Slice;
use crate::token::Kind;

/// The one form of generated code and tables that this runtime serves. A release that changes either raises it.
///
/// Every generated parser holds a network in a `static`, so [`Network::new`] refuses any other as it compiles.
pub const FORMAT: u8 = 2;

/// A state. A function that climbs precedence has a copy of its states for each floor.
pub type State = u32;

/// Stands for every state in which all that is left is to return. It is never pushed on a stack.
pub const RETURN: State = 0;

/// Where the entry function returns to. It consumes the end of the input.
pub const ACCEPT: State = 1;

/// A set of tokens. With `n` tokens in the grammar, a number below `n` is that token alone, `n` is every
/// token, and the bit sets are numbered from `n + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookahead(pub u32);

/// A way out of a state. Where several can parse the input, the earliest is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The next tokens for which it is open.
    pub lookahead: Lookahead,
    /// What it does.
    pub step: Step,
    /// Whether a marked alternative takes the first token of its step.
    pub claims: bool,
    /// Where it leads.
    pub target: State,
}

/// What an edge does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Nothing.
    Pass,
    /// Consumes the next token.
    Token,
    /// Enters a function at this state. It returns to the edge's target.
    Call(State),
    /// Leaves the function.
    Return,
    /// Passes if this guard holds.
    Guard(u32),
    /// Passes unless this guard holds.
    Unless(u32),
    /// `EOF`. Its lookahead is the end of the input, and it does not pass where only a prefix ends.
    End,
    /// Raises these flags.
    Raise(Flags),
    /// Passes unless one of these is raised.
    Clear(Flags),
    /// Counts the rounds of a repetition.
    Count(Count),
}

/// A step that works on the counter of the innermost counted repetition of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    /// Starts a new counter at 1, for the first round.
    Open,
    /// Passes if the count is below this, and adds 1.
    Again(u32),
    /// Passes if the count has reached this.
    Enough(u32),
    /// Notes that the repetition may now end after any round, so that a lower count allows all that a higher one does.
    Relax,
    /// Drops the counter.
    Close,
}

impl Count {
    /// The step as it is stored, which is at least 3.
    #[must_use]
    pub fn to_number(self) -> u32 {
        match self {
            Self::Open => 3,
            Self::Close => 4,
            Self::Relax => 5,
            Self::Again(bound) => 2 * bound + 7,
            Self::Enough(bound) => 2 * bound + 6,
        }
    }

    pub(crate) fn from_number(number: u32) -> Self {
        match number {
            ..=3 => Self::Open,
            4 => Self::Close,
            5 => Self::Relax,
            _ if number % 2 == 1 => Self::Again((number - 7) / 2),
            _ => Self::Enough((number - 6) / 2),
        }
    }
}

/// What a reading has to remember up to its next token: the operators that a `#[nonassoc]` one has banned, and
/// [`Flags::MUST_CLAIM`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flags(pub u32);

impl Flags {
    /// None is raised.
    pub const NONE: Self = Self(0);
    /// Only an edge that claims the next token may consume it, unless a guard holds first.
    pub const MUST_CLAIM: Self = Self(1);
    /// A hook's action has been passed, so that no guard counts. At the start of a prediction it asks for every edge
    /// twice: with its guards, and then without.
    pub const BLIND: Self = Self(1 << 30);

    /// The ban with this index, if there is room for it.
    #[must_use]
    pub const fn nth(index: usize) -> Option<Self> {
        if index < 29 { Some(Self(2 << index)) } else { None }
    }

    /// Whether the two have a flag in common.
    #[must_use]
    pub const fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn claimed(self) -> Self {
        Self(self.0 & !Self::MUST_CLAIM.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Runs a guard without a parser, before a token with this text or else before any token. It gives nothing where
/// that does not settle the outcome, as for a guard that reads `state`.
pub type Guards<'a> = &'a (dyn Fn(u32, Option<Slice<'_>>) -> Option<bool> + Sync);

impl Edge {
    /// The edge as it is stored.
    #[must_use]
    pub fn to_cells(self) -> [u32; 3] {
        let (step, operand) = match self.step {
            Step::Pass => (0, 0),
            Step::Return => (0, 1),
            Step::End => (0, 2),
            Step::Count(count) => (0, count.to_number()),
            Step::Token => (1, self.claims.into()),
            Step::Call(callee) => (2 + u32::from(self.claims), callee),
            Step::Guard(guard) => (4, guard),
            Step::Unless(guard) => (5, guard),
            Step::Raise(flags) => (6, flags.0),
            Step::Clear(flags) => (7, flags.0),
        };
        [self.lookahead.0 << 3 | step, self.target, operand]
    }

    fn from_cells(head: u32, target: State, operand: u32) -> Self {
        let (step, claims) = match (head & 7, operand) {
            (0, 0) => (Step::Pass, false),
            (0, 1) => (Step::Return, false),
            (0, 2) => (Step::End, false),
            (0, count) => (Step::Count(Count::from_number(count)), false),
            (1, claims) => (Step::Token, claims == 1),
            (code @ (2 | 3), callee) => (Step::Call(callee), code == 3),
            (4, guard) => (Step::Guard(guard), false),
            (5, guard) => (Step::Unless(guard), false),
            (6, flags) => (Step::Raise(Flags(flags)), false),
            (_, flags) => (Step::Clear(Flags(flags)), false),
        };
        Self { lookahead: Lookahead(head >> 3), step, claims, target }
    }
}

/// A character of a `#[split]` literal, which is a token of its own where the literal's next one touches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Half {
    /// The character and the next.
    pub characters: [char; 2],
    /// The token that each is when it stands alone.
    pub wholes: [Kind; 2],
}

/// A view of a serialized network.
#[derive(Clone, Copy)]
pub struct Network<'a> {
    bytes: &'a [u8],
    pub(crate) guards: Option<Guards<'a>>,
    is_wide: bool,
    tokens: u32,
    /// Where these parts start, in cells.
    states: u32,
    edges: u32,
    notes: u32,
    name_offsets: u32,
    /// Where these parts start, in bytes.
    names: u32,
    sets: u32,
}

const HEADER_CELLS: u32 = 6;

impl<'a> Network<'a> {
    /// Reads the header.
    ///
    /// # Panics
    ///
    /// If another version of the generator wrote `bytes`. In a `static`, that is a compile error.
    #[must_use]
    pub const fn new(bytes: &'a [u8]) -> Self {
        assert!(
            bytes[0] == FORMAT,
            "this parser was generated for another version of parsegen-runtime: run `parsegen generate` again"
        );
        let is_wide = bytes[1] == 4;
        let mut network = Self {
            bytes,
            guards: None,
            is_wide,
            tokens: 0,
            states: 0,
            edges: 0,
            notes: 0,
            name_offsets: 0,
            names: 0,
            sets: 0,
        };
        network.tokens = network.cell(0);
        network.states = HEADER_CELLS + network.cell(1);
        network.edges = network.states + network.cell(2) + 1;
        network.notes = network.edges + 3 * network.cell(3);
        network.name_offsets = network.notes + 2 * network.cell(4);
        let last_offset = network.name_offsets + network.tokens + network.cell(5);
        network.names = 2 + (last_offset + 1) * bytes[1] as u32;
        network.sets = network.names + network.cell(last_offset);
        network
    }

    /// The same network, with the means to run its guards.
    #[must_use]
    pub const fn with_guards(self, guards: Guards<'a>) -> Self {
        Self { guards: Some(guards), ..self }
    }

    /// See [`Guards`].
    pub(crate) fn guard(&self, guard: u32, next: Option<Slice<'_>>) -> Option<bool> {
        self.guards?(guard, next)
    }

    /// How many kinds of token there are.
    #[must_use]
    pub fn tokens(&self) -> Kind {
        self.tokens as Kind
    }

    /// How many states there are.
    #[must_use]
    pub fn states(&self) -> u32 {
        self.cell(2)
    }

    /// What messages call a token.
    #[must_use]
    pub fn name(&self, kind: Kind) -> &'a str {
        self.phrase(kind.into())
    }

    /// The name with this index, which may lie past those of the tokens.
    pub(crate) fn phrase(&self, index: u32) -> &'a str {
        let mut entry = self.name_entry(index).split(|&byte| byte == 0);
        str::from_utf8(entry.next().unwrap_or_default()).unwrap_or_default()
    }

    /// With it come the literals that it begins, each followed by its name.
    pub(crate) fn half(&self, kind: Kind) -> Option<(Half, Split<'a, char>)> {
        let fields = self.name_entry(kind.into()).get(self.name(kind).len() + 1..)?;
        let mut fields = str::from_utf8(fields).ok()?.chars();
        let characters = [fields.next()?, fields.next()?];
        let wholes = [fields.next()? as Kind, fields.next()? as Kind];
        Some((Half { characters, wholes }, fields.as_str().split('\0')))
    }

    fn name_entry(&self, index: u32) -> &'a [u8] {
        let offset = |index| (self.names + self.cell(self.name_offsets + index)) as usize;
        &self.bytes[offset(index)..offset(index + 1)]
    }

    /// The values that the glossary has under `note`.
    pub(crate) fn values(&self, note: Note) -> impl Iterator<Item = u32> + use<'a> {
        let (network, key, count) = (*self, note.to_number(), self.cell(4));
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            if self.cell(self.notes + 2 * middle) < key { low = middle + 1 } else { high = middle }
        }
        let cells = (low..count).map(move |index| network.notes + 2 * index);
        cells.take_while(move |&cell| network.cell(cell) == key).map(move |cell| network.cell(cell + 1))
    }

    /// The first state of the public rule with this index.
    #[must_use]
    pub fn entry(&self, index: usize) -> State {
        self.cell(HEADER_CELLS + index as u32)
    }

    /// The edges of a state, in order.
    pub fn edges(&self, state: State) -> impl Iterator<Item = Edge> + use<'a> {
        let network = *self;
        self.edge_ids(state).map(move |id| network.edge(id))
    }

    /// Whether `kind` is in the set.
    #[must_use]
    pub fn admits(&self, Lookahead(set): Lookahead, kind: Kind) -> bool {
        let kind = kind as u32;
        if set <= self.tokens {
            return set == kind || set == self.tokens;
        }
        let start = self.sets + (set - self.tokens - 1) * self.tokens.div_ceil(8);
        kind < self.tokens && self.bytes[(start + kind / 8) as usize] >> (kind % 8) & 1 == 1
    }

    pub(crate) fn edge_ids(&self, state: State) -> Range<u32> {
        self.cell(self.states + state) >> 1..self.cell(self.states + state + 1) >> 1
    }

    /// Whether the function can end from `state` without consuming a token.
    pub(crate) fn may_return(&self, state: State) -> bool {
        self.cell(self.states + state) & 1 == 1
    }

    pub(crate) fn is_open(&self, edge: u32, kind: Kind) -> bool {
        self.admits(Lookahead(self.cell(self.edges + 3 * edge) >> 3), kind)
    }

    pub(crate) fn edge(&self, id: u32) -> Edge {
        let at = self.edges + 3 * id;
        Edge::from_cells(self.cell(at), self.cell(at + 1), self.cell(at + 2))
    }

    const fn cell(&self, index: u32) -> u32 {
        let bytes = self.bytes;
        let at = 2 + index as usize * if self.is_wide { 4 } else { 2 };
        let low = bytes[at] as u32 | (bytes[at + 1] as u32) << 8;
        if self.is_wide { low | (bytes[at + 2] as u32) << 16 | (bytes[at + 3] as u32) << 24 } else { low }
    }
}
