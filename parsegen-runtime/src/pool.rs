//! Keeps what is costly to make, such as prediction caches, between parses, without a lock.

use alloc::boxed::Box;
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering};

/// How many idle items are kept. A target that cannot swap atomically keeps none.
const SLOTS: usize = if cfg!(target_has_atomic = "ptr") { 32 } else { 0 };

/// Idle items. A parse takes one for itself, or starts a new one, so it never waits.
#[derive(Debug)]
pub struct Pool<T: Send> {
    /// Each is null, or comes from `Box::into_raw` and is owned by the pool.
    slots: [AtomicPtr<T>; SLOTS],
}

impl<T: Send> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Send> Pool<T> {
    /// An empty pool.
    #[must_use]
    pub const fn new() -> Self {
        Self { slots: [const { AtomicPtr::new(ptr::null_mut()) }; SLOTS] }
    }

    /// With their number hidden, or the compiler would write out each round of a loop over them.
    fn slots(&self) -> &[AtomicPtr<T>] {
        core::hint::black_box(&self.slots[..])
    }

    pub(crate) fn take(&self) -> Option<Box<T>> {
        self.slots().iter().filter(|slot| is_occupied(slot)).find_map(|slot| exchange(slot, None))
    }

    pub(crate) fn give(&self, item: Box<T>) {
        // Another thread may fill a slot first. Then its item moves on to the next.
        let mut free = self.slots().iter().filter(|slot| !is_occupied(slot));
        drop(free.try_fold(item, |item, slot| exchange(slot, Some(item))));
    }
}

impl<T: Send> Drop for Pool<T> {
    fn drop(&mut self) {
        while self.take().is_some() {}
    }
}

fn is_occupied<T>(slot: &AtomicPtr<T>) -> bool {
    !slot.load(Ordering::Relaxed).is_null()
}

#[cfg(target_has_atomic = "ptr")]
fn exchange<T>(slot: &AtomicPtr<T>, item: Option<Box<T>>) -> Option<Box<T>> {
    let previous = slot.swap(item.map_or(ptr::null_mut(), Box::into_raw), Ordering::AcqRel);
    // SAFETY: a pointer in a slot comes from `Box::into_raw`, and the swap has made this its only holder.
    (!previous.is_null()).then(|| unsafe { Box::from_raw(previous) })
}

#[cfg(not(target_has_atomic = "ptr"))]
fn exchange<T>(_: &AtomicPtr<T>, item: Option<Box<T>>) -> Option<Box<T>> {
    item
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_an_item_for_each_slot_and_hands_each_out_once() {
        let pool = Pool::new();
        (0..SLOTS + 5).for_each(|number| pool.give(Box::new(number)));
        assert!(core::iter::from_fn(|| pool.take()).map(|item| *item).eq(0..SLOTS));
    }
}
