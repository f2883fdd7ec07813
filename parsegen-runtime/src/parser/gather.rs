//! Collects a list whose length is not known yet.

use alloc::vec::Vec;
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::ptr;

/// Unoptimized, the room would only make stack frames larger.
const ROOM: usize = if cfg!(debug_assertions) { 0 } else { 32 };

/// A list that starts on the stack. Most lists are short, and those are allocated once, at their exact size.
pub struct Gather<T, const WORDS: usize = ROOM> {
    room: MaybeUninit<[u128; WORDS]>,
    /// How many items are in the room. Once it is full and one more comes, they all move to `spilled`.
    count: usize,
    spilled: Vec<T>,
}

impl<T, const WORDS: usize> Default for Gather<T, WORDS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        // With a literal, the compiler would zero the room too.
        let mut list = MaybeUninit::<Self>::uninit();
        // SAFETY: the room needs no value, and the other fields are written.
        unsafe {
            (&raw mut (*list.as_mut_ptr()).count).write(0);
            (&raw mut (*list.as_mut_ptr()).spilled).write(Vec::new());
            list.assume_init()
        }
    }
}

impl<T, const WORDS: usize> Gather<T, WORDS> {
    const FITS: usize = match size_of::<[u128; WORDS]>().checked_div(size_of::<T>()) {
        Some(fits) if align_of::<T>() <= align_of::<u128>() => fits,
        _ => 0,
    };
    /// The `count` of a list that has spilled.
    const SPILLED: usize = usize::MAX;

    /// Adds an item at the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, item: T) {
        // An item that needs no drop if the list fails to grow can stay in registers. To copy one that was just written to
        // memory, field by field, stalls the processor.
        let item = ManuallyDrop::new(item);
        let place = if self.count < Self::FITS {
            self.count += 1;
            self.room.as_mut_ptr().cast::<T>().wrapping_add(self.count - 1)
        } else {
            if self.spilled.len() == self.spilled.capacity() || self.count != Self::SPILLED {
                self.grow();
            }
            let length = self.spilled.len();
            // SAFETY: there is space for one more item, which is written below.
            unsafe { self.spilled.set_len(length + 1) };
            self.spilled.as_mut_ptr().wrapping_add(length)
        };
        // SAFETY: the room has the alignment of `T` and space for `FITS` of them. The place is counted, and has no item yet.
        unsafe { place.write(ManuallyDrop::into_inner(item)) };
    }

    /// The list. None of it is left here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(&mut self) -> Vec<T> {
        match self.count {
            0 => Vec::new(),
            Self::SPILLED => mem::take(&mut self.spilled),
            count => self.leave_room(count),
        }
    }

    /// Makes space on the heap for one more item.
    #[cold]
    fn grow(&mut self) {
        if self.count != Self::SPILLED {
            self.spilled = self.leave_room(4 * Self::FITS);
            self.count = Self::SPILLED;
        }
        self.spilled.reserve(1);
    }

    /// Moves the items of the room, which has not spilled, to a vector of this capacity or more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leave_room(&mut self, capacity: usize) -> Vec<T> {
        let mut items = Vec::<T>::with_capacity(capacity.max(self.count));
        let count = mem::take(&mut self.count);
        // SAFETY: the room held `count` items, which it no longer owns, and `items` has space for them.
        // They are copied as bytes, since an empty room need not have the alignment of `T`.
        unsafe {
            let (from, to) = (self.room.as_ptr().cast::<u8>(), items.as_mut_ptr());
            ptr::copy_nonoverlapping(from, to.cast(), count * size_of::<T>());
            items.set_len(count);
        }
        items
    }
}

impl<T, const WORDS: usize> Drop for Gather<T, WORDS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        if self.count != 0 && self.count != Self::SPILLED {
            let items = ptr::slice_from_raw_parts_mut(self.room.as_mut_ptr().cast::<T>(), self.count);
            // SAFETY: the room holds `count` items, and nothing reads them again.
            unsafe { items.drop_in_place() };
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::rc::Rc;

    use super::*;

    fn gathered<T>(items: impl IntoIterator<Item = T>) -> Gather<T, 4> {
        let mut list = Gather::default();
        items.into_iter().for_each(|item| list.push(item));
        list
    }

    #[test]
    fn lists_keep_their_items_and_short_ones_have_no_slack() {
        for length in 0..40_u64 {
            let list = gathered(0..length).finish();
            assert_eq!(list, Vec::from_iter(0..length));
            assert!(length > 8 || list.capacity() == list.len());
        }
    }

    #[test]
    fn items_that_do_not_suit_the_room_go_to_the_heap() {
        #[derive(Debug, PartialEq)]
        #[repr(align(64))]
        struct Aligned(u8);
        assert_eq!(gathered([Aligned(1), Aligned(2)]).finish(), [Aligned(1), Aligned(2)]);
        assert_eq!(gathered([[7_u8; 65]]).finish(), [[7; 65]]);
        assert_eq!(gathered([(); 3]).finish().len(), 3);
    }

    #[test]
    fn each_item_is_dropped_once_whether_or_not_the_list_is_finished() {
        let item = Rc::new(());
        for length in 0..20 {
            let unfinished = gathered((0..length).map(|_| item.clone()));
            let finished = gathered((0..length).map(|_| item.clone())).finish();
            assert_eq!(Rc::strong_count(&item), 1 + 2 * length);
            drop((unfinished, finished));
            assert_eq!(Rc::strong_count(&item), 1);
        }
    }
}
