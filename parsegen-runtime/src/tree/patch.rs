//! Carries out repairs on the leaves: a dropped token becomes a filler in an error node, and a missing one
//! becomes a leaf with no text.

use alloc::vec::Vec;
use core::ops::Range;

use super::builder::Closed;
use super::element::Tag;
use super::leaves::{Filler, Leaf, Leaves};
use crate::recover::Repair;

/// The repaired leaves, and the stretch of their fillers from the first error node to the end of the last.
pub(super) fn apply<'input>(
    leaves: &Leaves<'input>,
    repairs: &[Repair],
) -> (Leaves<'input>, Option<Range<usize>>) {
    let mut patch = Patch { from: leaves, to: Leaves::new(leaves.text, leaves.read.len()), damage: None };
    let mut next = 0;
    for Repair { dropped, inserted } in repairs {
        patch.keep(next..dropped.start);
        // A missing token touches the token before it, so that a node which it ends has no skipped text there.
        let start = patch.from.fillers_before(dropped.start).first().map(|filler| filler.start);
        let start = start.unwrap_or(leaves.read[dropped.start].start);
        let fillers = patch.to.fillers.len() as u32;
        let missing =
            inserted.iter().map(|&kind| Leaf { tag: Tag::new(Tag::MISSING, kind.into()), start, fillers });
        patch.to.read.extend(missing);
        patch.drop(dropped.clone());
        next = dropped.end;
    }
    patch.keep(next..leaves.read.len());
    (patch.to, patch.damage)
}

struct Patch<'a, 'input> {
    from: &'a Leaves<'input>,
    to: Leaves<'input>,
    damage: Option<Range<usize>>,
}

impl Patch<'_, '_> {
    fn keep(&mut self, tokens: Range<usize>) {
        for index in tokens {
            self.to.fillers.extend(self.from.fillers_before(index));
            self.to.read.push(Leaf { fillers: self.to.fillers.len() as u32, ..self.from.read[index] });
        }
    }

    fn drop(&mut self, mut tokens: Range<usize>) {
        let fillers = &mut self.to.fillers;
        while !tokens.is_empty() {
            let as_filler =
                |index: usize| Filler { tag: self.from.read[index].tag, start: self.from.read[index].start };
            fillers.extend(self.from.fillers_before(tokens.start));
            let (node, first) = (fillers.len(), as_filler(tokens.start));
            fillers.extend([first, first]);
            tokens.start += 1;
            // A tag can count only so many children.
            while !tokens.is_empty()
                && let between = self.from.fillers_before(tokens.start)
                && fillers.len() + between.len() - node <= Tag::MAX_NUMBER as usize
            {
                fillers.extend(between);
                fillers.push(as_filler(tokens.start));
                tokens.start += 1;
            }
            fillers[node].tag = Tag::new(Tag::ERROR, (fillers.len() - node - 1) as u32);
            self.damage.get_or_insert(node..node).end = fillers.len();
        }
    }
}

/// Moves each missing token that starts a node up to the node's next token, past the fillers between them.
pub(super) fn settle_missing(leaves: &mut Leaves<'_>, log: &[Closed]) {
    // For each leaf, where the longest node that starts with it ends.
    let mut ends: Vec<u32> = alloc::vec![0; leaves.read.len()];
    for node in log {
        ends[node.from.tokens as usize] = ends[node.from.tokens as usize].max(node.tokens);
    }
    let mut run = 0;
    for index in 0..leaves.read.len() {
        let Leaf { tag, start, fillers } = leaves.read[index];
        if !tag.has(Tag::MISSING) {
            let moved = (run..index).find(|&missing| ends[missing] as usize > index).unwrap_or(index);
            leaves.read[moved..index].iter_mut().for_each(|leaf| *leaf = Leaf { start, fillers, ..*leaf });
            run = index + 1;
        }
    }
}
