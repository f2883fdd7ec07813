//! What a tree knows of its grammar: the names of rules and tokens, and the shape of each alternative.
//!
//! The table is the numbers of rules and of tokens, the offset of each record and of the
//! table's end, and then the records: one for each rule, each token and each alternative. Numbers take four
//! bytes, little-endian.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;
use core::panic::{RefUnwindSafe, UnwindSafe};

use crate::network::{Count, Guards, Network};
use crate::token::Kind;

/// The numbers before the offsets.
const HEADER: usize = 2;

/// One alternative of a rule.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// The number of its rule.
    pub rule: u32,
    /// Which of its rule's typed views shows it.
    pub variant: u32,
    /// Matches the children of its nodes.
    pub pattern: Vec<Instruction>,
}

/// A step of a pattern, which matches when it runs off its end with no child left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// Takes a node of this rule.
    Rule(u32),
    /// Takes a token whose kind is in this inclusive range.
    Tokens(Kind, Kind),
    /// The child that is taken next has this label.
    Label(u32),
    /// Goes on, and if that fails goes to this instruction.
    Fork(u32),
    /// Goes to this instruction.
    Jump(u32),
    /// Goes on if this guard holds before the next token.
    Guard(u32),
    /// Counts the rounds of a repetition.
    Count(Count),
}

/// An instruction in the table: an operation and a number.
pub(super) type Encoded = [u8; 5];

impl Instruction {
    fn encode(self) -> Encoded {
        let (operation, number) = match self {
            Self::Rule(rule) => (0, rule),
            Self::Tokens(first, last) => (1, u32::from(first) << Kind::BITS | u32::from(last)),
            Self::Label(label) => (2, label),
            Self::Fork(target) => (3, target),
            Self::Jump(target) => (4, target),
            Self::Guard(guard) => (5, guard),
            Self::Count(count) => (6, count.to_number()),
        };
        let mut encoded = [operation; 5];
        encoded[1..].copy_from_slice(&number.to_le_bytes());
        encoded
    }

    pub(super) fn decode([operation, number @ ..]: Encoded) -> Self {
        let number = u32::from_le_bytes(number);
        match operation {
            0 => Self::Rule(number),
            1 => Self::Tokens((number >> Kind::BITS) as Kind, number as Kind),
            2 => Self::Label(number),
            3 => Self::Fork(number),
            4 => Self::Jump(number),
            5 => Self::Guard(number),
            _ => Self::Count(Count::from_number(number)),
        }
    }
}

/// Writes the table. Each list is indexed by the numbers that the parser uses.
pub fn encode_schema(rules: &[&str], tokens: &[&str], alternatives: &[Shape]) -> Vec<u8> {
    let names = rules.iter().chain(tokens).map(|name| name.as_bytes().to_vec());
    let shapes = alternatives.iter().map(|shape| {
        let head = [shape.rule, shape.variant].into_iter().flat_map(u32::to_le_bytes);
        head.chain(shape.pattern.iter().flat_map(|instruction| instruction.encode())).collect()
    });
    let records: Vec<Vec<u8>> = names.chain(shapes).collect();

    let mut offset = 4 * (HEADER + records.len() + 1);
    let mut numbers = vec![rules.len(), tokens.len(), offset];
    for record in &records {
        offset += record.len();
        numbers.push(offset);
    }
    let mut table = Vec::from_iter(numbers.into_iter().flat_map(|number| (number as u32).to_le_bytes()));
    table.extend(records.concat());
    table
}

/// Reads the table in place.
#[derive(Clone, Copy)]
pub(super) struct Schema<'a> {
    pub table: &'a [u8],
    first_token: usize,
    first_alternative: usize,
}

/// What a tree keeps of its grammar. It borrows from nothing that the tree could outlive.
#[derive(Clone)]
pub struct Shapes {
    table: Cow<'static, [u8]>,
    /// Runs the guards of the patterns.
    pub(super) guards: Option<Guards<'static>>,
}

// The guards are a plain function, so a tree may cross `catch_unwind`.
impl UnwindSafe for Shapes {}
impl RefUnwindSafe for Shapes {}

impl Shapes {
    /// Those of a generated parser.
    #[inline]
    #[must_use]
    pub fn new(table: &'static [u8], network: &Network<'static>) -> Self {
        Self { table: table.into(), guards: network.guards }
    }

    /// For trees that no typed view will read.
    #[must_use]
    pub fn copied(table: &[u8]) -> Self {
        Self { table: table.to_vec().into(), guards: None }
    }

    #[inline]
    pub(super) fn schema(&self) -> Schema<'_> {
        Schema::new(&self.table)
    }
}

impl<'a> Schema<'a> {
    #[inline]
    pub fn new(table: &'a [u8]) -> Self {
        let (rules, tokens) = (number(table, 0) as usize, number(table, 1) as usize);
        Self { table, first_token: rules, first_alternative: rules + tokens }
    }

    pub fn rule_name(self, rule: u32) -> &'a str {
        self.name(rule as usize)
    }

    pub fn token_name(self, kind: Kind) -> &'a str {
        self.name(self.first_token + usize::from(kind))
    }

    pub fn rule(self, alternative: u32) -> u32 {
        number(self.shape(alternative), 0)
    }

    pub fn variant(self, alternative: u32) -> u32 {
        number(self.shape(alternative), 1)
    }

    pub fn pattern(self, alternative: u32) -> &'a [Encoded] {
        self.shape(alternative)[8..].as_chunks().0
    }

    fn name(self, record: usize) -> &'a str {
        str::from_utf8(self.record(record)).unwrap_or_default()
    }

    fn shape(self, alternative: u32) -> &'a [u8] {
        self.record(self.first_alternative + alternative as usize)
    }

    fn record(self, index: usize) -> &'a [u8] {
        let offset = |index| number(self.table, HEADER + index) as usize;
        &self.table[offset(index)..offset(index + 1)]
    }
}

#[inline]
fn number(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}
