//! Notices when a table-driven parser would go on for ever without consuming a token.
//!
//! With the next token fixed, what a parser does depends on its stack alone. So if it is back in a situation, and
//! has not looked below where it was the first time, it will come back again and again.

use std::collections::HashSet;
use std::hash::Hash;

use parsegen_runtime::Error;

use crate::failure::Failure;
use crate::input::{Input, Token};

pub fn endless(input: &Input, next: Token) -> Failure {
    Failure::Refused(
        Error::at(&input.text(), next.span, "the table makes the parser go round in a circle").to_string(),
    )
}

pub struct Loops<Situation> {
    /// Each with the height of the stack below it, lowest first.
    open: Vec<(usize, Situation)>,
    known: HashSet<Situation>,
}

impl<Situation: Copy + Eq + Hash> Loops<Situation> {
    pub fn new() -> Self {
        Self { open: Vec::new(), known: HashSet::new() }
    }

    pub fn is_repeat(&mut self, height: usize, situation: Situation) -> bool {
        while let Some((_, left)) = self.open.pop_if(|(earlier, _)| *earlier > height) {
            self.known.remove(&left);
        }
        self.open.push((height, situation));
        !self.known.insert(situation)
    }

    /// After a token is consumed.
    pub fn forget(&mut self) {
        self.open.drain(..).for_each(|(_, situation)| _ = self.known.remove(&situation));
    }
}
