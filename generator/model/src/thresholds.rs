//! The sizes at which the generator turns from one shape of code to another.
//!
//! They trade a parser's speed against the time to compile it. Small grammars never reach them, so tests lower them.

/// Each field is the most that still gets the first of two shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thresholds {
    /// Functions of a grammar with a tree and no values that gets a plain parser too.
    pub twice_printed: usize,
    /// Tokens and calls in all the copies of an inlined function.
    pub copied_steps: usize,
    /// The same where all the copies are in one function.
    pub hosted_steps: usize,
    /// States in the looped copies of a group of functions that end in each other, if it loops only from its second
    /// round on.
    pub looped_states: usize,
    /// Joins after one state that each get a block. Past that they share a block and a dispatch.
    pub nested_joins: usize,
    /// `match` arms of a parser that branches on bytes instead of on tokens.
    pub fused_arms: usize,
    /// Ranges of a token set that is a pattern instead of a bit set. Long patterns make rustc slow.
    pub pattern_ranges: usize,
    /// States of a lexer that gets code beside its table.
    pub scanner_states: usize,
    /// Steps in all of that code.
    pub scanner_steps: usize,
    /// Steps in one of its functions. Past that the table is no slower.
    pub token_steps: usize,
    /// Steps in all the copies of such a function that is always inlined.
    pub inlined_token_steps: usize,
    /// Mentions of tokens in a grammar that skips a run of blanks without a call.
    pub inlined_gaps: usize,
    /// Keywords that get a perfect hash instead of a look-up in the table.
    pub hashed_keywords: usize,
    /// Tokens and calls in all the rounds of a counted repetition that is written out. Past that it gets a counter.
    pub unrolled_steps: usize,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            twice_printed: 50,
            copied_steps: 24,
            hosted_steps: 48,
            looped_states: 1000,
            nested_joins: 100,
            fused_arms: 2500,
            pattern_ranges: 6,
            scanner_states: 600,
            scanner_steps: 400,
            token_steps: 100,
            inlined_token_steps: 48,
            inlined_gaps: 24,
            hashed_keywords: 200,
            unrolled_steps: 16,
        }
    }
}
