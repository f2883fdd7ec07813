//! How the long lists of a tree grow: by what the part of the text that is read suggests for all of it.

use alloc::vec::Vec;

/// The most room that is reserved before anything is known of the text.
pub(crate) const FIRST_ROOM: usize = 1 << 12;

/// Adds `item`, which is made from the text up to the offset `done`. There are `all` bytes.
#[inline(always)]
pub(crate) fn push<T>(list: &mut Vec<T>, item: T, done: u32, all: usize) {
    if list.len() == list.capacity() {
        grow(list, done, all);
    }
    list.push(item);
}

/// The least growth keeps the copying linear, and the greatest keeps a dense beginning from misleading it.
#[cold]
#[inline(never)]
pub(crate) fn grow<T>(list: &mut Vec<T>, done: u32, all: usize) {
    let (length, done) = (list.len() as u64, u64::from(done).max(1));
    let expected = length * (all as u64).saturating_sub(done) / done;
    list.reserve_exact((expected + expected / 8).clamp(length / 4, length * 16) as usize + 16);
}
