//! Frees all that a stepper has worked out, except for one set of stacks.

use alloc::vec;
use core::mem;

use super::stacks::{Cell, FIRST_CELL};
use super::{Memory, Stacks, Stepper};

impl Stepper<'_> {
    /// The new number of `kept`. Every other set is void from here on.
    #[cold]
    pub(crate) fn forget_all_but(&mut self, kept: Stacks) -> Stacks {
        let cells = mem::take(&mut self.memory.cells);
        self.memory = Memory { has_relaxed: self.memory.has_relaxed, ..Memory::default() };
        let index =
            |stacks: Stacks| Some(stacks.0.checked_sub(FIRST_CELL)? as usize).filter(|&it| it < cells.len());
        // No count is large enough to pass for a frame that names a cell.
        let counted = |top| Self::cell_of_frame(top).and_then(index);

        let (mut is_kept, mut work) = (vec![false; cells.len()], vec![index(kept)]);
        while let Some(place) = work.pop() {
            if let Some(place) = place.filter(|&place| !mem::replace(&mut is_kept[place], true)) {
                work.extend([counted(cells[place].top), index(cells[place].below), index(cells[place].rest)]);
            }
        }
        // A cell is younger than those that it names, and the copies keep their order, by which sets are sorted.
        let mut copies = vec![Stacks::NONE; cells.len()];
        for place in (0..cells.len()).filter(|&place| is_kept[place]) {
            let Cell { top, below, rest, .. } = cells[place];
            let top = counted(top).map_or(top, |cell| Self::frame_of_cell(copies[cell]));
            let [below, rest] = [below, rest].map(|old| index(old).map_or(old, |cell| copies[cell]));
            copies[place] = self.join(top, below, rest);
        }
        index(kept).map_or(kept, |cell| copies[cell])
    }
}
