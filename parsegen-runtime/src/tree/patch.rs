//! Carries out repairs on the leaves: a dropped token goes into an error node, and a missing one becomes a leaf with
//! no text.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::element::{Element, NO_PARENT};
use crate::leaves::{Leaves, Piece, Tag};
use crate::recover::Repair;

pub(super) fn apply<'input>(from: &Leaves<'input>, repairs: &[Repair]) -> Leaves<'input> {
    let mut to = Leaves::new(from.text, from.read.len());
    to.table = from.table;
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

/// Moves each missing token that starts a node of `elements` up to the node's next token, past the pieces between them.
/// Tells whether any has moved.
pub(super) fn settle_missing(Leaves { read, pieces, .. }: &mut Leaves<'_>, elements: &[Element]) -> bool {
    let pieces_before = Vec::from_iter(elements.iter().scan(0, |count, Element { tag, .. }| {
        let is_piece = !tag.has(Tag::RULE) && *tag != Tag::END;
        Some(core::mem::replace(count, *count + u32::from(is_piece)))
    }));
    // For each piece, where the longest node that starts with it ends.
    let mut ends = vec![0; pieces.len()];
    for (node, &first) in elements.iter().zip(&pieces_before).filter(|(node, _)| node.tag.has(Tag::RULE)) {
        ends[first as usize] = pieces_before[node.after as usize].max(ends[first as usize]);
    }
    let (mut run, mut has_moved) = (0, false);
    for index in 0..read.len() {
        let next = read[index].piece as usize;
        if pieces[next].tag.has(Tag::MISSING) {
            continue;
        }
        let moved =
            (run..index).find(|&missing| ends[read[missing].piece as usize] as usize > next).unwrap_or(index);
        let first = read[moved].piece as usize;
        let mut free = first;
        for piece in first..next {
            pieces[free] = pieces[piece];
            free += usize::from(!pieces[piece].tag.has(Tag::MISSING));
        }
        has_moved |= free > first;
        for (leaf, piece) in read[moved..index].iter_mut().zip(free..) {
            pieces[piece] = Piece { tag: Tag::new(Tag::MISSING, leaf.kind.into()), ..pieces[next] };
            leaf.piece = piece as u32;
        }
        run = index + 1;
    }
    has_moved
}

/// Gives each error node its children, which are the number of leaves after it that its tag tells, and makes the root
/// reach round all of them.
pub(super) fn finish_error_nodes(elements: &mut [Element]) {
    let Some(old) = elements.iter().position(|element| element.tag.has(Tag::RULE)) else { return };
    let root = elements[..old].iter().position(|element| element.tag.has(Tag::ERROR)).unwrap_or(old);
    if elements[old].after as usize == old + 1 {
        // With no children of its own, it must not end in the skipped text before it.
        elements[old].after = root as u32 + 1;
    }
    elements[root..=old].rotate_right(1);
    elements[root].start = elements[old.min(root + 1)].start;
    for index in root + 1..elements.len() {
        let Element { tag, mut after, mut parent, .. } = elements[index];
        after += u32::from(index <= old);
        parent = if parent == old as u32 && index > old { root as u32 } else { parent };
        if tag.has(Tag::ERROR) {
            after += tag.number();
            elements[root].after = elements[root].after.max(after);
            elements[index + 1..after as usize].iter_mut().for_each(|child| child.parent = index as u32);
        }
        (elements[index].after, elements[index].parent) = (after, parent);
    }
    let inside = root + 1..elements[root].after as usize;
    elements[inside].iter_mut().filter(|it| it.parent == NO_PARENT).for_each(|it| it.parent = root as u32);
}
