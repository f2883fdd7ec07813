//! Puts late nodes where they belong.
//!
//! For `s ::= blank s "q"` the parser learns of the empty `blank` only after the inner `s`. The log says
//! `s blank`, and the tree must say `blank s`.

use alloc::vec::Vec;

use super::builder::{Closed, Mark};
use crate::leaves::Tag;

/// The log with each run of late nodes moved before the subtree that it follows.
pub(super) fn reorder(log: &[Closed]) -> Vec<Closed> {
    // Backward, a run is met before its subtree, and waits until that is passed. No subtree changes its size.
    let mut reversed = Vec::with_capacity(log.len());
    let mut place = |index: usize, node: Closed| {
        let descendants = index - node.from.nodes as usize;
        let nodes = (log.len() - reversed.len() - 1 - descendants) as u32;
        reversed.push(Closed { from: Mark { nodes, ..node.from }, ..node });
    };
    let mut waiting: Vec<(Mark, core::ops::Range<usize>)> = Vec::new();
    let mut run_end = log.len();
    for (index, &node) in log.iter().enumerate().rev().filter(|(_, node)| !node.tag.has(Tag::LATE)) {
        if index + 1 < run_end {
            waiting.push((node.from, index + 1..run_end));
        }
        run_end = index;
        place(index, node);
        while let Some((Mark { tokens, .. }, run)) = waiting.pop_if(|(from, _)| from.nodes as usize == index)
        {
            for late in run.rev() {
                let Closed { tag, from, .. } = log[late];
                place(late, Closed { tag: tag.without(Tag::LATE), from: Mark { tokens, ..from }, tokens });
            }
        }
    }
    reversed.reverse();
    reversed
}
