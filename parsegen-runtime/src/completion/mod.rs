//! What could come at a place in a text, for an editor.
//!
//! A letter is put in at the cursor, as if it had been typed. The lexer then shows whether the cursor is in a word or a
//! comment, and which block its line belongs to. The stepper reads up to the token with that letter.

mod reader;

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use self::reader::Reader;
use crate::Span;
use crate::leaves::{Leaves, boundary};
use crate::lexer::Lexer;
use crate::network::Network;
use crate::parser::has;
use crate::recover::{Recover, Repair};
use crate::stepper::{Stacks, Stepper};
use crate::text::{Slice, is_of_word};
use crate::token::{END, INVALID};

/// The stepper's allowance, for any input and for each token.
const BASE_WORK: u64 = 1 << 22;
const WORK_PER_TOKEN: u64 = 256;

/// What could come at a place in a text. The functions of the module `complete` give one.
///
/// Inside a comment it offers nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    span: Span,
    tokens: Vec<String>,
    literals: Vec<String>,
    rules: Vec<String>,
}

impl Completion {
    /// The part of a token that has been typed before the offset, which a choice would replace. Between tokens it is empty.
    ///
    /// All the choices are for its start. They are not narrowed down by its text, since editors do that themselves.
    #[must_use]
    pub fn span(&self) -> Span {
        self.span
    }

    /// The tokens that could come, named as in the grammar: `NUM`, `"+"`, `EOF`.
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(String::as_str)
    }

    /// The texts of those tokens that have only one: keywords and punctuation, ready to be put in.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.literals.iter().map(String::as_str)
    }

    /// The rules that could start there, in the order of the grammar.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(String::as_str)
    }

    fn nothing(offset: usize) -> Self {
        Self { span: Span { start: offset, end: offset }, ..Self::default() }
    }
}

/// What completion knows of a grammar.
pub struct Vocabulary<'a> {
    /// The name of each token.
    pub tokens: &'a [&'a str],
    /// The name of each rule, and the bit set of its first tokens.
    pub rules: &'a [(&'a str, &'a [u8])],
    /// Sets of rules.
    pub sets: &'a [&'a [u32]],
    /// For each state of the network, the set that can start there before its function returns.
    pub of_states: &'a [u32],
    /// The same at the start of each public rule.
    pub of_entries: &'a [u32],
    /// Whether a token may grow as the user types on. In a grammar about characters none does.
    pub has_words: bool,
}

/// Answers for one public rule.
pub struct Completer<'a> {
    /// That of the grammar.
    pub vocabulary: &'a Vocabulary<'a>,
    /// The same.
    pub network: Network<'a>,
    /// The index of the rule.
    pub entry: usize,
    /// Finds the repairs for earlier errors.
    pub recover: Recover,
}

/// Cuts a text into tokens, and hands them on.
pub type Scan<'a> = &'a dyn Fn(Slice<'_>, &mut dyn FnMut(&Leaves<'_>));

/// How many tokens lie before the one that is being typed, and where that starts.
type Cursor = (usize, usize);

impl Completer<'_> {
    /// At `offset` in a text for the built-in lexer.
    pub fn of_text<'input>(
        &self,
        text: impl Into<Slice<'input>>,
        offset: usize,
        scan: Scan<'_>,
    ) -> Completion {
        let text = text.into();
        let offset = boundary(text, 0, offset);
        let (before, after) = (text.get(0..offset), text.get(offset..text.len()));
        let mut typed = Vec::from(before.as_bytes());
        if self.vocabulary.has_words {
            // The word's own letter fits it, whichever letters the grammar allows.
            let word = before.as_bytes().iter().rev().take_while(|&&byte| is_of_word(byte));
            typed.push(word.copied().find(u8::is_ascii_alphabetic).unwrap_or(b'x'));
            typed.extend(after.as_bytes());
        }
        // An empty text does not tell its type, but the lexer does not ask.
        let typed = str::from_utf8(&typed)
            .ok()
            .filter(|_| text.is_str())
            .map_or(Slice::from(&typed[..]), Slice::from);
        let mut completion = Completion::nothing(offset);
        scan(typed, &mut |leaves| {
            completion = self.at(leaves, offset, &|leaves| self.cursor(leaves, offset))
        });
        completion
    }

    /// At `offset` among the tokens of a user's lexer, which cannot be asked again.
    pub fn of_leaves(&self, leaves: &Leaves<'_>, offset: usize) -> Completion {
        let offset = boundary(leaves.text, 0, offset);
        let ends_word = leaves.text.as_bytes()[..offset].last().is_some_and(|&byte| is_of_word(byte));
        self.at(leaves, offset, &|leaves| {
            let index = first_that_reaches(leaves, offset + usize::from(!ends_word));
            Some((index, leaves.token(index).span.start.min(offset)))
        })
    }

    /// There is none in skipped text.
    fn cursor(&self, leaves: &Leaves<'_>, offset: usize) -> Option<Cursor> {
        let mut index = first_that_reaches(leaves, offset + 1);
        let mut token = Some(leaves.token(index)).filter(|token| token.span.start <= offset)?;
        // The beginning of a keyword may be no token at all.
        while let Some(before) = index.checked_sub(1).map(|before| leaves.token(before))
            && token.kind <= INVALID
            && before.kind == INVALID
            && before.span.start < before.span.end
            && before.span.end == token.span.start
        {
            (index, token) = (index - 1, before);
        }
        Some((index, token.span.start))
    }

    fn at(
        &self,
        leaves: &Leaves<'_>,
        offset: usize,
        cursor: &dyn Fn(&Leaves<'_>) -> Option<Cursor>,
    ) -> Completion {
        let attempt = |leaves: &Leaves<'_>, repairs: &[Repair]| {
            let Some((limit, start)) = cursor(leaves) else { return Some(Completion::nothing(offset)) };
            let lexer = leaves
                .table
                .filter(|_| !self.vocabulary.has_words)
                .map(|table| Lexer::new(table, leaves.text));
            let mut reader = Reader { stepper: Stepper::new(self.network), leaves, lexer };
            reader.stepper.set_work_limit(BASE_WORK + WORK_PER_TOKEN * limit as u64);
            let first = reader.stepper.start(self.entry);
            let (stacks, start) = reader.read_repaired(first, (limit, start), repairs)?;
            let is_first = start <= leaves.token(0).span.start;
            Some(self.choices(&mut reader.stepper, stacks, is_first, Span { start, end: offset }))
        };
        let repaired = || {
            let recovery = (self.recover)(self.network, self.entry, leaves);
            attempt(recovery.leaves.as_ref().unwrap_or(leaves), &recovery.repairs?)
        };
        let completion = Leaves::can_hold(leaves.text).then(|| attempt(leaves, &[]).or_else(repaired));
        completion.flatten().unwrap_or_else(|| Completion::nothing(offset))
    }

    fn choices(&self, stepper: &mut Stepper<'_>, stacks: Stacks, is_first: bool, span: Span) -> Completion {
        let (network, vocabulary) = (self.network, self.vocabulary);
        let guards = &mut |guard| network.guard(guard, None);
        let kinds = stepper.expected(stacks, guards);
        let mut completion = Completion { span, ..Completion::default() };
        let mut add = |name: &str, literal: Option<&str>| {
            if completion.tokens.iter().all(|known| known != name) {
                completion.tokens.push(name.into());
                completion.literals.extend(literal.map(String::from));
            }
        };
        for &kind in &kinds {
            stepper.names_of(stacks, kind, vocabulary.tokens[usize::from(kind)], guards, &mut add);
        }
        // The sets of rules allow for neither marks nor counts.
        let can_start = |first| kinds.iter().any(|&kind| kind != END && has(first, kind));
        for (&(name, first), is_open) in
            vocabulary.rules.iter().zip(self.open_rules(stepper, stacks, is_first))
        {
            if is_open && can_start(first) {
                completion.rules.push(name.into());
            }
        }
        completion
    }

    /// For each rule, whether it is in the set of a state from which `stacks` may consume a token.
    fn open_rules(&self, stepper: &Stepper<'_>, stacks: Stacks, is_first: bool) -> Vec<bool> {
        let Vocabulary { rules, sets, of_states, of_entries, .. } = self.vocabulary;
        let (mut open_sets, mut open_rules) = (vec![false; sets.len()], vec![false; rules.len()]);
        if is_first {
            open_sets[of_entries[self.entry] as usize] = true;
        } else {
            for state in stepper.open_states(stacks, usize::MAX) {
                open_sets[of_states[state as usize] as usize] = true;
            }
        }
        for (set, _) in sets.iter().zip(open_sets).filter(|&(_, is_open)| is_open) {
            set.iter().for_each(|&rule| open_rules[rule as usize] = true);
        }
        open_rules
    }
}

/// The index of the first token that ends at `offset` or later, or else of the end of the input.
fn first_that_reaches(leaves: &Leaves<'_>, offset: usize) -> usize {
    let last = leaves.read.len() - 1;
    (0..last).find(|&index| leaves.token(index).span.end >= offset).unwrap_or(last)
}
