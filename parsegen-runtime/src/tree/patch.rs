//! Carries out repairs on the leaves: a dropped token goes into an error node, and a missing one becomes a leaf with
//! no text.

use alloc::vec;
use core::ops::Range;

use super::builder::Closed;
use crate::leaves::{Leaves, Piece, Tag};
use crate::recover::Repair;

pub(super) fn apply<'input>(from: &Leaves<'input>, repairs: &[Repair]) -> Leaves<'input> {
    let mut to = Leaves::new(from.text, from.read.len());
    (to.is_repaired, to.table) = (true, from.table);
    let mut next = 0;
    for Repair { dropped, inserted } in repairs {
        keep(from, next..dropped.start, &mut to);
        // A missing token touches the token before it, so that a node which it ends has no skipped text there.
        let start = from.pieces[from.gap_before(dropped.start).start].start;
        inserted
            .iter()
            .for_each(|&kind| to.push_read(Piece { tag: Tag::new(Tag::MISSING, kind.into()), start }));
        drop(from, dropped.clone(), &mut to);
        next = dropped.end;
    }
    keep(from, next..from.read.len(), &mut to);
    to
}

fn keep(from: &Leaves<'_>, tokens: Range<usize>, to: &mut Leaves<'_>) {
    for gap in tokens.map(|token| from.gap_before(token)) {
        to.pieces.extend(&from.pieces[gap.clone()]);
        to.push_read(from.pieces[gap.end]);
    }
}

fn drop(from: &Leaves<'_>, tokens: Range<usize>, to: &mut Leaves<'_>) {
    if tokens.is_empty() {
        return;
    }
    let gap = from.gap_before(tokens.start);
    to.pieces.extend(&from.pieces[gap.clone()]);
    // A tag can count only so many children.
    for children in from.pieces[gap.end..from.gap_before(tokens.end).start].chunks(Tag::MAX_NUMBER as usize) {
        to.pieces.push(Piece { tag: Tag::new(Tag::ERROR, children.len() as u32), ..children[0] });
        to.pieces.extend(children);
    }
}

/// Moves each missing token that starts a node up to the node's next token, past the pieces between them.
pub(super) fn settle_missing(Leaves { read, pieces, .. }: &mut Leaves<'_>, log: &[Closed]) {
    // For each leaf, where the longest node that starts with it ends.
    let mut ends = vec![0_u32; read.len()];
    for node in log {
        ends[node.from.tokens as usize] = ends[node.from.tokens as usize].max(node.tokens);
    }
    let mut run = 0;
    for index in 0..read.len() {
        let next = read[index].piece as usize;
        if pieces[next].tag.has(Tag::MISSING) {
            continue;
        }
        let moved = (run..index).find(|&missing| ends[missing] as usize > index).unwrap_or(index);
        let first = read[moved].piece as usize;
        let mut free = first;
        for piece in first..next {
            pieces[free] = pieces[piece];
            free += usize::from(!pieces[piece].tag.has(Tag::MISSING));
        }
        for (leaf, piece) in read[moved..index].iter_mut().zip(free..) {
            pieces[piece] = Piece { tag: Tag::new(Tag::MISSING, leaf.kind.into()), ..pieces[next] };
            leaf.piece = piece as u32;
        }
        run = index + 1;
    }
}
