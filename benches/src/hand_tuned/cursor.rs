//! The position in the text, which the three hand-tuned parsers share.

use super::class::{Class, first_outside};
use std::marker::PhantomData;

const MAX_DEPTH: u32 = 256;

/// Zero-sized: the details stay in the cursor.
pub struct Failed;

pub type Parsed<T> = Result<T, Failed>;

/// What a language skips between tokens.
pub trait Trivia: Sized {
    /// The start of the first token at or after `at`.
    fn skip(cursor: &Cursor<Self>, at: usize) -> usize;
}

pub struct Cursor<'a, T> {
    pub text: &'a str,
    /// The start of the next token.
    pub position: usize,
    depth_left: u32,
    failure: (usize, &'static str),
    trivia: PhantomData<T>,
}

impl<'a, T: Trivia> Cursor<'a, T> {
    /// Parses all of `text` by `rule`.
    #[inline(always)]
    pub fn run<V>(text: &'a str, rule: impl FnOnce(&mut Self) -> Parsed<V>) -> Result<V, String> {
        let mut cursor =
            Self { text, position: 0, depth_left: MAX_DEPTH, failure: (0, ""), trivia: PhantomData };
        cursor.advance(0);
        let result = rule(&mut cursor).and_then(|value| {
            if cursor.position == text.len() { Ok(value) } else { Err(cursor.expected("end of input")) }
        });
        result.map_err(|Failed| format!("expected {} at byte {}", cursor.failure.1, cursor.failure.0))
    }

    /// The byte at `at`, or NUL at the end. No token contains NUL unless it checks the length itself.
    #[inline(always)]
    pub fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte(self.position)
    }

    #[inline(always)]
    pub fn chunk<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.text.as_bytes().get(at..)?.first_chunk().copied()
    }

    /// The end of the run of `C` that starts at `at`.
    #[inline(always)]
    pub fn run_end<C: Class>(&self, mut at: usize) -> usize {
        while let Some(chunk) = self.chunk(at) {
            if let Some(length) = first_outside::<C>(chunk) {
                return at + length;
            }
            at += chunk.len();
        }
        while C::TABLE[self.byte(at) as usize] {
            at += 1;
        }
        at
    }

    /// The same for gaps. Most are zero or one byte wide, so look at two bytes before going wide.
    #[inline(always)]
    pub fn gap_end<C: Class>(&self, at: usize) -> usize {
        if !C::TABLE[self.byte(at) as usize] {
            at
        } else if !C::TABLE[self.byte(at + 1) as usize] {
            at + 1
        } else {
            self.run_end::<C>(at + 2)
        }
    }

    /// Moves past the next token, which ends at `end`.
    #[inline(always)]
    pub fn advance(&mut self, end: usize) {
        self.position = T::skip(self, end);
    }

    /// Moves past the next token, which is one byte long.
    #[inline(always)]
    pub fn bump(&mut self) {
        self.advance(self.position + 1);
    }

    /// Moves past the next token and gives its text.
    ///
    /// # Safety
    /// `end` is where that token ends.
    #[inline(always)]
    pub unsafe fn take(&mut self, end: usize) -> &'a str {
        // SAFETY: the bounds of a token lie within the text, next to ASCII bytes.
        let text = unsafe { self.text.get_unchecked(self.position..end) };
        self.advance(end);
        text
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.bump();
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.eat(token.as_bytes()[0]) { Ok(()) } else { Err(self.expected(token)) }
    }

    #[inline(always)]
    pub fn nested<V>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<V>) -> Parsed<V> {
        self.depth_left -= 1;
        if self.depth_left == 0 {
            return Err(self.expected("less nesting"));
        }
        let value = rule(self);
        self.depth_left += 1;
        value
    }

    #[cold]
    #[inline(never)]
    pub fn expected(&mut self, what: &'static str) -> Failed {
        self.failure = (self.position, what);
        Failed
    }
}
