//! The layout of a lexer's table, which the generator writes and [`Table`](super::Table) reads.
//!
//! A table is [`READS_TEXT`], [`SKIPS_BYTE_ORDER_MARK`] or [`READS_BYTES`], and then these
//! sections, each after its length in bytes. Numbers are little-endian, and 32 bits wide unless stated.
//!
//! | Section | Entries |
//! |---|---|
//! | ASCII classes | A byte for each ASCII character: its class. |
//! | Ranges | For other characters, in order: first code point, class. With bytes, one for each. |
//! | Class count | One number. |
//! | States | 16 bits wide: the accepted rule or [`NO_RULE`], then the next state for each class. |
//! | Modes | Start state, first rule, rule for an empty match, first and past-the-last recursive rule. |
//! | Rules | Kind, flags, bytes kept, finisher, first and past-the-last mode change. |
//! | Mode changes | [`PUSH`], [`POP`] or [`SET`], and a mode. |
//! | Skipped kinds | A bit for each kind. |
//! | Line roles | Empty, or a byte for each kind: its [`LineRole`] or 0. |
//! | Keyword slots | 16 bits wide: a keyword or [`NO_KEYWORD`], probed in turn from [`keyword_hash`]. |
//! | Keywords | Rule, length, offset of the spelling. |
//! | Spellings | For each keyword its bytes, then the bits to set in the text before comparing. |
//! | Recursive rules | Rule, first node. |
//! | Nodes | Operation, two operands. |
//! | Node classes | For each node, a bit for each class with which it can go on. |
//! | Conditions | Method, such as [`CHARACTER_AHEAD`], and first node. |
//! | Tests | 16 bits wide, and only if there are conditions: for each state its test, or [`NO_TEST`]. |
//! | Counted rules | Mode, rule, first node, and 1 if it has a lazy repeat. |
//! | Horizons | For each mode, if any node counts: the start state without the counted rules, and the bytes after which the other start is wrong. |
//! | Contextual kinds | A bit for each kind. This section and the rest are empty unless a contextual token has a rival. |
//! | Sure skips | A bit for each skipped kind that loses no tie to a contextual token. |
//! | Contests | For each state, where its two lists start and where the second ends. |
//! | Lists | 16 bits wide. The rules that a state accepts; and the contextual kinds that it can lead to, after [`ORDINARY`] if it can lead to any other. |

/// Stands for all the kinds that are not contextual.
pub const ORDINARY: u16 = crate::token::INVALID;

/// The first byte of a table for text in which a byte-order mark is a character like any other.
pub const READS_TEXT: u8 = 0;
/// The first byte of a table for text that starts after any byte-order mark.
pub const SKIPS_BYTE_ORDER_MARK: u8 = 1;
/// The first byte of a table for bytes, of which each is a character.
pub const READS_BYTES: u8 = 2;

/// The class of the end of the input.
pub const END_CLASS: usize = 0;
/// The state from which nothing matches.
pub const DEAD: u16 = 0;
/// What a state that ends no token accepts.
pub const NO_RULE: u16 = u16::MAX;
/// A free keyword slot.
pub const NO_KEYWORD: u16 = u16::MAX;

/// A rule's flag: its text may be a keyword, which then wins if it is the earlier rule.
pub const HIDES_KEYWORDS: usize = 1;
/// A rule's flag: its text is the beginning of the next token.
pub const CONTINUES: usize = 2;
/// A rule's flag: only some bytes of its text are the token.
pub const KEEPS: usize = 4;
/// A rule's flag: a function finds where it ends.
pub const FINISHES: usize = 8;
/// A rule's flag: it has mode changes.
pub const CHANGES_MODE: usize = 16;
/// A rule's flag: the token that its text begins is skipped.
pub const HIDES_TOKEN: usize = 32;

/// A mode change that enters a mode.
pub const PUSH: usize = 0;
/// A mode change that goes back to the mode before.
pub const POP: usize = 1;
/// A mode change that replaces the mode.
pub const SET: usize = 2;

/// A node that reads one character, and goes to its first operand.
pub const READ: usize = 0;
/// A node that tries its first operand, and then its second.
pub const FORK: usize = 1;
/// A fork that belongs to a lazy repeat.
pub const LAZY_FORK: usize = 2;
/// A node that goes to its first operand.
pub const JUMP: usize = 3;
/// A node that matches from its first operand, and goes on at its second.
pub const CALL: usize = 4;
/// A node that ends a call, or else the rule.
pub const RETURN: usize = 5;
/// A fork that belongs to a lazy repeat in which an inner match must finish once it has begun.
pub const NESTING_FORK: usize = 6;
/// A node that goes to its first operand if the condition of its second holds.
pub const IF: usize = 7;
/// A node that does so if the condition fails.
pub const UNLESS: usize = 8;
/// A node that starts a counter for as many rounds as its second operand, and goes to its first.
pub const EXACTLY: usize = 9;
/// A node that does so for at most as many rounds.
pub const AT_MOST: usize = 10;
/// A node that counts a round if one is left, and goes to its first operand.
pub const AGAIN: usize = 11;
/// A node that drops a counter, and goes to its first operand. If its second is 1, no round may be left.
pub const LEAVE: usize = 12;

/// A condition on the character before.
pub const CHARACTER_BEHIND: usize = 0;
/// A condition on the next character.
pub const CHARACTER_AHEAD: usize = 1;
/// A condition on the bytes before, which spell one character of UTF-8.
pub const BYTES_BEHIND: usize = 2;
/// A condition on any length of what follows.
pub const TEXT_AHEAD: usize = 3;
/// The same, for a pattern that nests and is lazy, and so must be searched as such a token is.
pub const SEARCH_AHEAD: usize = 4;
/// A condition that a hook judges. In the place of its first node stands the hook.
pub const PREDICATE: usize = 5;
/// The same for a hook that is an action, and so always holds.
pub const ACTION: usize = 6;

/// A state that reads a character. One with a test reads nothing, and its row gives the state that it stands for.
pub const NO_TEST: u16 = 0;
/// A test by the class of the character before, or [`END_CLASS`] at the start.
pub const TESTS_BEHIND: u16 = 1;
/// A test by the class of the next character.
pub const TESTS_AHEAD: u16 = 2;
/// A test of the first condition, by class 1 if it holds and else 0. Those of the other conditions follow.
pub const TESTS_CONDITION: u16 = 3;

/// A token's part in the structure of lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    /// The line break that ends a line with tokens.
    Newline = 1,
    /// Stands before a line that is indented further than the one before.
    Indent,
    /// Stands after the last line of an indented block.
    Dedent,
    /// A bracket, after which line breaks do not count.
    Open,
    /// The end of that.
    Close,
    /// What is skipped with no `skip`: the other line breaks, and the blanks at the start of a line.
    Margin,
}

impl LineRole {
    pub(super) const BY_NUMBER: [Option<Self>; 8] = {
        use LineRole::*;
        [None, Some(Newline), Some(Indent), Some(Dedent), Some(Open), Some(Close), Some(Margin), None]
    };

    /// What errors call such a token, if the lexer makes it.
    #[must_use]
    pub fn description(self) -> Option<&'static str> {
        match self {
            Self::Newline => Some("end of line"),
            Self::Indent => Some("an indented line"),
            Self::Dedent => Some("end of block"),
            Self::Open | Self::Close | Self::Margin => None,
        }
    }

    /// Whether such a token is declared with no body.
    #[must_use]
    pub fn is_made_by_lexer(self) -> bool {
        matches!(self, Self::Newline | Self::Indent | Self::Dedent)
    }
}

/// A hash of a few bytes of `text`, which is not empty, that is the same in every letter case.
#[inline]
#[must_use]
pub fn keyword_hash(text: &[u8]) -> usize {
    let length = text.len();
    let sample = match (text.first_chunk(), text.last_chunk()) {
        (Some(&first), Some(&last)) => {
            let middle = u32::from(text[length / 2] & 0x1f);
            u64::from(u32::from_le_bytes(first) ^ middle << 8) << 32 | u64::from(u32::from_le_bytes(last))
        }
        _ => u64::from_le_bytes([text[0], text[length / 2], text[length - 1], 0, 0, 0, 0, 0]),
    };
    let mixed = ((sample | 0x2020_2020_2020_2020) ^ length as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed >> 47) as usize
}
