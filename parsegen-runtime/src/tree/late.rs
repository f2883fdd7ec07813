//! Puts late nodes where they belong.
//!
//! For `s ::= blank s "q"` the parser learns of the empty `blank` only after the inner `s`. It writes `s blank`, and
//! the tree must say `blank s`.

use alloc::vec::Vec;
use core::iter;
use core::ops::Range;

use super::element::Element;
use super::writer::{Mark, Writer};
use crate::leaves::Tag;

enum Step {
    /// Copies the subtree with this index, to start at this offset.
    Copy(u32, u32),
    Close(Tag, Mark),
}

/// The elements with each run of late nodes moved before the node that it follows.
#[cold]
pub(super) fn reorder(old: &[Element]) -> Vec<Element> {
    let (mut writer, mut work) = (Writer::new(old.len(), 0), Vec::new());
    push_siblings(old, 0..old.len() as u32, None, &mut work);
    while let Some(step) = work.pop() {
        match step {
            Step::Copy(index, start) => {
                let Element { tag, after, .. } = old[index as usize];
                work.push(Step::Close(tag.without(Tag::LATE), writer.open(start)));
                push_siblings(old, index + 1..after, tag.has(Tag::LATE).then_some(start), &mut work);
            }
            Step::Close(tag, mark) => writer.close(tag, mark),
        }
    }
    writer.finish(None)
}

/// Inside a late node they keep their order, and all start where it was `moved_to`.
fn push_siblings(
    old: &[Element],
    Range { start, end }: Range<u32>,
    moved_to: Option<u32>,
    work: &mut Vec<Step>,
) {
    let (first, mut latest_node) = (work.len(), (work.len(), 0));
    let siblings = iter::successors(Some(start), |&index| old.get(index as usize).map(|it| it.after));
    for index in siblings.take_while(|&index| index < end) {
        let Element { tag, start, .. } = old[index as usize];
        if tag.has(Tag::LATE) && moved_to.is_none() {
            work.insert(latest_node.0, Step::Copy(index, latest_node.1));
            latest_node.0 += 1;
            continue;
        }
        if tag.has(Tag::RULE) {
            latest_node = (work.len(), start);
        }
        work.push(Step::Copy(index, moved_to.unwrap_or(start)));
    }
    work[first..].reverse();
}
