//! Keeps the lines in step with the parser when recovery drops tokens or makes some up.
//!
//! A made-up `)` lets line breaks count again, and a block whose indent was dropped ends with no dedent. Otherwise
//! one mistake would give an error at every line after it.

use super::{Lines, Place, brackets_after};
use crate::lexer::Table;
use crate::lexer::format::LineRole;
use crate::token::Kind;

impl Lines {
    /// These lines, had the tokens since `earlier` been the `inserted` ones. There are none if that leaves a block
    /// open that no line would close.
    pub fn mended(&self, table: &Table<'_>, earlier: &Self, inserted: &[Kind]) -> Option<Self> {
        let mut mended = Self { open_brackets: earlier.open_brackets, depth: earlier.depth, ..self.clone() };
        for role in inserted.iter().filter_map(|&kind| table.line_role(kind)) {
            mended.open_brackets = brackets_after(mended.open_brackets, role);
            mended.depth = (mended.depth + usize::from(role == LineRole::Indent))
                .checked_sub(usize::from(role == LineRole::Dedent))?;
        }
        let surplus = self.depth.checked_sub(mended.depth)?;
        let is_settled = match self.place {
            Place::Gap { change, .. } => change.dedents == 0 && !change.indents,
            Place::Flawed { indents, .. } => !indents,
            Place::Start | Place::Inside | Place::Done => true,
        };
        (surplus == 0 || is_settled && mended.blocks.hide(surplus)).then_some(mended)
    }

    /// Whether [`Self::mended`] has changed nothing of `original`.
    pub fn is_like(&self, original: &Self) -> bool {
        (self.open_brackets, self.depth) == (original.open_brackets, original.depth)
    }

    /// The kind that a line break would have, if it is only for open brackets that it has none.
    pub fn suspended_newline(&self) -> Option<Kind> {
        (self.open_brackets > 0).then_some(self.kinds.newline)
    }
}
