//! A view of a lexer's bytes, laid out as [`format`](super::format) says.

use alloc::vec::Vec;

use super::contest::{self, ContestMatcher};
use super::format::{self, LineRole, NO_KEYWORD, NO_TEST};
use super::{Finisher, Matcher, automaton};
use crate::text::Slice;
use crate::token::Kind;

/// The tokens of a grammar.
#[derive(Clone, Copy, Debug)]
pub struct Table<'t> {
    skips_byte_order_mark: bool,
    pub(super) reads_bytes: bool,
    ascii_classes: &'t [u8; 128],
    ranges: Records<'t, 2>,
    pub(super) class_count: usize,
    states: &'t [[u8; 2]],
    pub(super) modes: Records<'t, 5>,
    pub(super) rules: Records<'t, 6>,
    pub(super) mode_changes: Records<'t, 2>,
    skipped_kinds: &'t [u8],
    line_roles: &'t [u8],
    pub(crate) line_kinds: Option<LineKinds>,
    keyword_slots: &'t [[u8; 2]],
    keywords: Records<'t, 3>,
    spellings: &'t [u8],
    pub(super) recursive_rules: Records<'t, 2>,
    pub(super) nodes: Records<'t, 3>,
    node_classes: &'t [u8],
    pub(super) conditions: Records<'t, 2>,
    tests: &'t [[u8; 2]],
    pub(super) counted_rules: Records<'t, 4>,
    pub(super) horizons: Records<'t, 2>,
    contextual_kinds: &'t [u8],
    sure_skips: &'t [u8],
    contests: Records<'t, 3>,
    lists: &'t [[u8; 2]],
    pub(super) finishers: &'t [Finisher],
    /// For recursive tokens, conditions or counts. Reached only through here, so that other programs do not link it.
    pub(super) matcher: Option<Matcher>,
    /// The same, among the tokens that the parser can take.
    pub(super) contest_matcher: Option<ContestMatcher>,
}

/// The kinds that a grammar with a `#[newline]` token has for lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineKinds {
    pub newline: Kind,
    pub margin: Kind,
    /// The indent and the dedent, unless indentation does not count.
    pub blocks: Option<[Kind; 2]>,
}

/// Entries of `FIELDS` numbers each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Records<'t, const FIELDS: usize>(&'t [[[u8; 4]; FIELDS]]);

/// The accepted rule and the transitions of one state.
#[derive(Clone, Copy)]
pub(super) struct Row<'t>(&'t [[u8; 2]]);

impl<'t> Table<'t> {
    /// Reads `bytes`. The finishers come in the order of their rules.
    ///
    /// # Panics
    ///
    /// If the bytes are not a table, which for a `static` is an error at compile time.
    #[must_use]
    pub const fn new(bytes: &'t [u8], finishers: &'t [Finisher]) -> Self {
        let (&input, rest) = bytes.split_first().expect("a table is not empty");
        let rest = &mut { rest };
        let mut table = Self {
            skips_byte_order_mark: input == format::SKIPS_BYTE_ORDER_MARK,
            reads_bytes: input == format::READS_BYTES,
            ascii_classes: section(rest).first_chunk().expect("a class for each ASCII character"),
            ranges: Records::new(section(rest)),
            class_count: number(&mut section(rest)),
            states: section(rest).as_chunks().0,
            modes: Records::new(section(rest)),
            rules: Records::new(section(rest)),
            mode_changes: Records::new(section(rest)),
            skipped_kinds: section(rest),
            line_roles: section(rest),
            line_kinds: None,
            keyword_slots: section(rest).as_chunks().0,
            keywords: Records::new(section(rest)),
            spellings: section(rest),
            recursive_rules: Records::new(section(rest)),
            nodes: Records::new(section(rest)),
            node_classes: section(rest),
            conditions: Records::new(section(rest)),
            tests: section(rest).as_chunks().0,
            counted_rules: Records::new(section(rest)),
            horizons: Records::new(section(rest)),
            contextual_kinds: section(rest),
            sure_skips: section(rest),
            contests: Records::new(section(rest)),
            lists: section(rest).as_chunks().0,
            finishers,
            matcher: None,
            contest_matcher: None,
        };
        if !table.conditions.0.is_empty() || !table.horizons.0.is_empty() {
            table.matcher = Some(automaton::judged_match);
            table.contest_matcher = Some(contest::judged_match);
        } else if !table.recursive_rules.0.is_empty() {
            table.matcher = Some(automaton::recursive_match);
            table.contest_matcher = Some(contest::recursive_match);
        }
        if table.contests.0.is_empty() {
            table.contest_matcher = None;
        }
        if let Some(newline) = table.kind_with(LineRole::Newline)
            && let Some(margin) = table.kind_with(LineRole::Margin)
        {
            let blocks = (table.kind_with(LineRole::Indent), table.kind_with(LineRole::Dedent));
            let blocks =
                if let (Some(indent), Some(dedent)) = blocks { Some([indent, dedent]) } else { None };
            table.line_kinds = Some(LineKinds { newline, margin, blocks });
        }
        table
    }

    const fn kind_with(&self, role: LineRole) -> Option<Kind> {
        let mut roles = self.line_roles;
        while let [earlier @ .., last] = roles {
            if *last == role as u8 {
                return Some(earlier.len() as Kind);
            }
            roles = earlier;
        }
        None
    }

    /// Where the first token of `text` starts: after a byte-order mark, unless the grammar has a token for it.
    #[inline]
    pub(crate) fn start(&self, text: Slice<'_>) -> usize {
        if text.as_bytes().starts_with("\u{feff}".as_bytes()) && self.skips_byte_order_mark { 3 } else { 0 }
    }

    /// Whether the grammar has a `#[newline]` token.
    #[must_use]
    pub fn has_lines(&self) -> bool {
        self.line_kinds.is_some()
    }

    #[inline(always)]
    pub(crate) fn line_role(&self, kind: Kind) -> Option<LineRole> {
        LineRole::BY_NUMBER[usize::from(*self.line_roles.get(usize::from(kind))? % 8)]
    }

    /// Whether a token depends on those before it.
    #[inline]
    pub(crate) fn has_modes(&self) -> bool {
        !self.mode_changes.0.is_empty()
    }

    /// Whether tokens of this kind are dropped between the others.
    #[inline]
    #[must_use]
    pub fn is_skipped(&self, kind: Kind) -> bool {
        has_bit(self.skipped_kinds, kind.into())
    }

    /// Whether a match of this kind is skipped whichever tokens compete with it.
    #[inline]
    pub(crate) fn is_surely_skipped(&self, kind: Kind) -> bool {
        has_bit(self.sure_skips, kind.into())
    }

    /// Whether it takes a [`Contest`](super::Contest) to read a token.
    pub(crate) fn has_contests(&self) -> bool {
        !self.contests.0.is_empty()
    }

    pub(super) fn is_contextual(&self, kind: Kind) -> bool {
        has_bit(self.contextual_kinds, kind.into())
    }

    /// All the rules that `state` accepts, the earliest first.
    pub(super) fn tied_rules(&self, state: u16) -> impl Iterator<Item = usize> + Clone {
        let [start, end, _] = self.contests.get(state.into());
        self.lists[start..end].iter().map(|&rule| u16::from_le_bytes(rule).into())
    }

    /// The kinds that a match which has come to `state` can turn out to be.
    pub(super) fn prospects(&self, state: u16) -> impl Iterator<Item = Kind> {
        let [_, start, end] = self.contests.get(state.into());
        self.lists[start..end].iter().map(|&kind| u16::from_le_bytes(kind))
    }

    #[inline]
    pub(crate) fn kind_of(&self, rule: usize) -> Kind {
        self.rules.get(rule)[0] as Kind
    }

    /// The class and the length of the character at `at`, unless the text ends there.
    #[inline(always)]
    pub(super) fn class_at(&self, text: &[u8], at: usize) -> Option<(usize, usize)> {
        match *text.get(at)? {
            byte @ 0..0x80 => Some((self.ascii_classes[usize::from(byte)].into(), 1)),
            _ => self.class_beyond_ascii(text, at),
        }
    }

    #[inline(never)]
    fn class_beyond_ascii(&self, text: &[u8], at: usize) -> Option<(usize, usize)> {
        let (&first, rest) = text.get(at..)?.split_first()?;
        if self.reads_bytes {
            return Some((self.ranges.get(usize::from(first & 0x7f))[1], 1));
        }
        let width = first.leading_ones() as usize;
        let add = |code, &byte| code << 6 | u32::from(byte & 0x3f);
        let code = rest.get(..width - 1)?.iter().fold(u32::from(first) & 0x7f >> width, add);
        let after = self.ranges.0.partition_point(|&[first, _]| u32::from_le_bytes(first) <= code);
        Some((self.ranges.get(after.checked_sub(1)?)[1], width))
    }

    #[inline(always)]
    pub(super) fn row(&self, state: u16) -> Row<'t> {
        Row(&self.states[usize::from(state) * (self.class_count + 1)..])
    }

    #[inline(always)]
    pub(super) fn test(&self, state: u16) -> u16 {
        self.tests.get(usize::from(state)).map_or(NO_TEST, |&test| u16::from_le_bytes(test))
    }

    /// The earliest of the rules from `first_rule` to `rule` that is the keyword `text`, or else `rule`.
    #[inline]
    pub(super) fn keyword(&self, text: &[u8], first_rule: usize, rule: usize) -> usize {
        let mut slot = format::keyword_hash(text);
        loop {
            slot &= self.keyword_slots.len() - 1;
            let keyword = u16::from_le_bytes(self.keyword_slots[slot]);
            if keyword == NO_KEYWORD {
                return rule;
            }
            let [candidate, length, offset] = self.keywords.get(keyword.into());
            if length == text.len() && (first_rule..rule).contains(&candidate) {
                let (spelling, free_bits) = self.spellings[offset..offset + 2 * length].split_at(length);
                if (0..length).all(|index| text[index] | free_bits[index] == spelling[index]) {
                    return candidate;
                }
            }
            slot += 1;
        }
    }

    /// The rule of a keyword, its spelling, and the bits to set in a text before comparing.
    pub(super) fn keyword_parts(&self, keyword: usize) -> (usize, &'t [u8], &'t [u8]) {
        let [rule, length, offset] = self.keywords.get(keyword);
        let (spelling, free_bits) = self.spellings[offset..offset + 2 * length].split_at(length);
        (rule, spelling, free_bits)
    }

    /// Each keyword of `mode` that begins with `text`, and how many more bytes it has.
    pub(super) fn keywords_after(&self, text: &[u8], mode: usize) -> Vec<(usize, usize)> {
        let first_rule = |mode| if mode < self.modes.0.len() { self.modes.get(mode)[1] } else { usize::MAX };
        let after = |keyword| {
            let (rule, spelling, free_bits) = self.keyword_parts(keyword);
            let left = spelling.len().checked_sub(text.len())?;
            let begins = (0..text.len()).all(|index| text[index] | free_bits[index] == spelling[index]);
            (begins && (first_rule(mode)..first_rule(mode + 1)).contains(&rule)).then_some((keyword, left))
        };
        (0..self.keywords.0.len()).filter_map(after).collect()
    }

    /// How many characters a class has.
    pub(super) fn class_size(&self, class: usize) -> usize {
        let (count, last) = (self.ranges.0.len(), if self.reads_bytes { 0xff } else { char::MAX as usize });
        let ranges = (0..count).filter(|&index| self.ranges.get(index)[1] == class);
        let end = |index| if index + 1 < count { self.ranges.get(index + 1)[0] } else { last + 1 };
        let ascii = self.ascii_classes.iter().filter(|&&own| usize::from(own) == class).count();
        ascii + ranges.map(|index| end(index) - self.ranges.get(index)[0]).sum::<usize>()
    }

    /// Whether a node can go on with a character of this class.
    #[inline]
    pub(super) fn admits(&self, node: usize, class: usize) -> bool {
        has_bit(&self.node_classes[node * self.class_count.div_ceil(8)..], class)
    }
}

impl<'t, const FIELDS: usize> Records<'t, FIELDS> {
    const fn new(bytes: &'t [u8]) -> Self {
        Self(bytes.as_chunks().0.as_chunks().0)
    }

    pub(super) fn len(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(super) fn get(self, index: usize) -> [usize; FIELDS] {
        self.0[index].map(|field| u32::from_le_bytes(field) as usize)
    }
}

impl Row<'_> {
    #[inline(always)]
    pub(super) fn accepted(self) -> u16 {
        u16::from_le_bytes(self.0[0])
    }

    #[inline(always)]
    pub(super) fn next(self, class: usize) -> u16 {
        u16::from_le_bytes(self.0[1 + class])
    }
}

#[inline]
fn has_bit(bits: &[u8], index: usize) -> bool {
    bits.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 == 1)
}

const fn number(bytes: &mut &[u8]) -> usize {
    let (number, rest) = bytes.split_first_chunk().expect("a whole table");
    *bytes = rest;
    u32::from_le_bytes(*number) as usize
}

/// With many of these inlined in a row, LLVM takes minutes to relate their bounds.
#[inline(never)]
const fn section<'t>(bytes: &mut &'t [u8]) -> &'t [u8] {
    let length = number(bytes);
    let (section, rest) = bytes.split_at(length);
    *bytes = rest;
    section
}
