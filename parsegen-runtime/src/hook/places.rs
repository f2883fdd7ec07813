//! The input as hooks read it: by characters, by lines, and with the texts that they have given to tokens.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell};

use super::Token;
use crate::text::Slice;

pub(super) struct Places<'input> {
    pub text: Slice<'input>,
    /// Where each line starts.
    lines: OnceCell<Vec<usize>>,
    /// The offset that was located last, and its column, so that a long line is not counted again for each token.
    latest: Cell<(usize, usize)>,
    /// The texts that hooks have given, one after the other, and where each ends.
    spelled: String,
    ends: Vec<usize>,
}

impl<'input> Places<'input> {
    pub fn new(text: Slice<'input>) -> Self {
        let (lines, spelled, ends) = Default::default();
        Self { text, lines, latest: Cell::new((usize::MAX, 0)), spelled, ends }
    }

    /// As an [`Error`](crate::Error) counts them.
    pub fn locate(&self, offset: usize) -> (usize, usize) {
        let (bytes, is_str) = (self.text.as_bytes(), self.text.is_str());
        let lines = self.lines.get_or_init(|| {
            let first = if self.text.as_str().starts_with('\u{feff}') { 3 } else { 0 };
            [first].into_iter().chain((1..=bytes.len()).filter(|&at| bytes[at - 1] == b'\n')).collect()
        });
        let offset = offset.clamp(lines[0], bytes.len());
        let line = lines.partition_point(|&start| start <= offset);
        let count = |from, to| bytes[from..to].iter().filter(|&&byte| !is_str || byte & 0xc0 != 0x80).count();
        let column = match (lines[line - 1], self.latest.get()) {
            (start, (known, column)) if (start..=offset).contains(&known) => column + count(known, offset),
            (start, (known, column))
                if (offset..*lines.get(line).unwrap_or(&(bytes.len() + 1))).contains(&known)
                    && known - offset < offset - start =>
            {
                column - count(offset, known)
            }
            (start, _) => 1 + count(start, offset),
        };
        self.latest.set((offset, column));
        (line, column)
    }

    /// The character that is the `nth` after `at`, or before it if that is negative.
    pub fn character(&self, at: usize, nth: isize) -> Option<char> {
        let passed = nth.unsigned_abs().checked_sub(1)?;
        let (before, after) = (self.text.get(0..at), self.text.get(at..self.text.len()));
        match (self.text.is_str(), nth > 0) {
            (true, true) => after.as_str().chars().nth(passed),
            (true, false) => before.as_str().chars().nth_back(passed),
            (false, true) => after.as_bytes().get(passed).map(|&byte| byte.into()),
            (false, false) => before.as_bytes().iter().nth_back(passed).map(|&byte| byte.into()),
        }
    }

    /// Keeps `text`, and gives its number.
    pub fn spell(&mut self, text: &str) -> u32 {
        self.spelled.push_str(text);
        self.ends.push(self.spelled.len());
        self.ends.len() as u32
    }

    pub fn spelling(&self, number: u32) -> Option<&str> {
        let index = (number as usize).checked_sub(1)?;
        let end = *self.ends.get(index)?;
        Some(&self.spelled[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    pub fn text_of<K>(&self, token: &Token<K>) -> Slice<'_> {
        self.spelling(token.spelling).map_or_else(|| self.text.get(token.span.range()), Slice::from)
    }
}
