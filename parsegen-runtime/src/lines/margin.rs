//! Measures indentation as Python does, and compares it with that of the open blocks.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::lexer::{Flaw, Lexer};

const TAB_STOP: usize = 8;

/// How far a line is indented.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Margin {
    /// With a tab stop at every eighth column.
    column: usize,
    /// With a tab as wide as a space. Lines must compare alike by both measures.
    characters: usize,
}

impl Margin {
    /// Passes the blanks and blank lines from `at`, the start of a line. Gives the last one's margin and its end.
    #[inline]
    pub fn read(lexer: &Lexer<'_>, mut at: usize) -> (Self, usize) {
        let (mut column, mut start) = (0, at);
        loop {
            match lexer.byte(at) {
                b' ' => column += 1,
                b'\t' => column += TAB_STOP - column % TAB_STOP,
                b'\n' | b'\r' | b'\x0c' => (column, start) = (0, at + 1),
                _ => return (Self { column, characters: at - start }, at),
            }
            at += 1;
        }
    }
}

/// What a line does to the blocks.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub dedents: usize,
    pub flaw: Option<Flaw>,
    pub indents: bool,
}

/// The open blocks. Clones share them.
#[derive(Clone, Default)]
pub struct Blocks {
    innermost: Option<Rc<Block>>,
    /// A flawed margin that was reported. Until a line is indented less, more of the same are the same mistake.
    excused: Option<Margin>,
}

struct Block {
    margin: Margin,
    /// Whether it ends with no dedent.
    is_hidden: bool,
    outer: Option<Rc<Block>>,
}

fn margin_of(block: &Option<Rc<Block>>) -> Margin {
    block.as_ref().map_or(Margin::default(), |block| block.margin)
}

impl Blocks {
    /// Opens or closes blocks for a line. One that is aligned with no block joins the nearest.
    pub fn enter(&mut self, line: Margin) -> Change {
        let mut change = Change::default();
        while let Some(block) = &self.innermost
            && line.column < block.margin.column
        {
            let outer = margin_of(&block.outer).column;
            if outer < line.column {
                change.flaw = Some(Flaw::Misaligned);
                if block.margin.column - line.column <= line.column - outer {
                    break;
                }
            }
            change.dedents += usize::from(!block.is_hidden);
            self.innermost = block.outer.clone();
        }
        if self.excused == Some(line) {
            return Change { flaw: None, ..change };
        }
        if change.flaw.is_none() {
            let margin = margin_of(&self.innermost);
            let order = line.column.cmp(&margin.column);
            change.flaw = (order != line.characters.cmp(&margin.characters)).then_some(Flaw::MixedTabs);
            change.indents = order == Ordering::Greater;
        }
        if change.indents {
            self.push(line, false);
        }
        self.excused = change.flaw.map(|_| line).or(self.excused.filter(|it| it.column <= line.column));
        change
    }

    fn push(&mut self, margin: Margin, is_hidden: bool) {
        self.innermost = Some(Rc::new(Block { margin, is_hidden, outer: self.innermost.take() }));
    }

    /// Hides the innermost `count` blocks, unless one of them is hidden already.
    pub fn hide(&mut self, count: usize) -> bool {
        let mut margins = Vec::new();
        while margins.len() < count {
            let Some(block) = self.innermost.take().filter(|block| !block.is_hidden) else { return false };
            margins.push(block.margin);
            self.innermost = block.outer.clone();
        }
        margins.into_iter().rev().for_each(|margin| self.push(margin, true));
        true
    }
}

/// Without recursion, since blocks may nest deeply.
impl Drop for Block {
    fn drop(&mut self) {
        while let Some(mut outer) = self.outer.take().and_then(Rc::into_inner) {
            self.outer = outer.outer.take();
        }
    }
}
