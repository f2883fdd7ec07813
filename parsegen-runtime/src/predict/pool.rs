//! Keeps prediction caches warm between parses, without a lock.

use alloc::boxed::Box;
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering};

use super::adaptive::Cache;

/// How many idle caches are kept. A target that cannot swap atomically keeps none.
const SLOTS: usize = if cfg!(target_has_atomic = "ptr") { 32 } else { 0 };

/// The idle caches of one grammar. A parse takes one for itself, or starts a new one, so it never waits.
#[derive(Debug, Default)]
pub struct Pool {
    /// Each is null, or comes from `Box::into_raw` and is owned by the pool.
    slots: [AtomicPtr<Cache>; SLOTS],
}

impl Pool {
    /// An empty pool.
    #[must_use]
    pub const fn new() -> Self {
        Self { slots: [const { AtomicPtr::new(ptr::null_mut()) }; SLOTS] }
    }

    pub(super) fn take(&self) -> Option<Box<Cache>> {
        self.slots.iter().filter(|slot| is_occupied(slot)).find_map(|slot| exchange(slot, None))
    }

    pub(super) fn give(&self, cache: Box<Cache>) {
        // Another thread may fill a slot first. Then its cache moves on to the next.
        let mut free = self.slots.iter().filter(|slot| !is_occupied(slot));
        drop(free.try_fold(cache, |cache, slot| exchange(slot, Some(cache))));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        while self.take().is_some() {}
    }
}

fn is_occupied(slot: &AtomicPtr<Cache>) -> bool {
    !slot.load(Ordering::Relaxed).is_null()
}

#[cfg(target_has_atomic = "ptr")]
fn exchange(slot: &AtomicPtr<Cache>, cache: Option<Box<Cache>>) -> Option<Box<Cache>> {
    let previous = slot.swap(cache.map_or(ptr::null_mut(), Box::into_raw), Ordering::AcqRel);
    // SAFETY: a pointer in a slot comes from `Box::into_raw`, and the swap has made this its only holder.
    (!previous.is_null()).then(|| unsafe { Box::from_raw(previous) })
}

#[cfg(not(target_has_atomic = "ptr"))]
fn exchange(_: &AtomicPtr<Cache>, cache: Option<Box<Cache>>) -> Option<Box<Cache>> {
    cache
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stepper::Stacks;

    #[test]
    fn keeps_a_cache_for_each_slot_and_hands_each_out_once() {
        let pool = Pool::new();
        (0..SLOTS as u32 + 5).for_each(|number| {
            pool.give(Box::new(Cache { set_aside: alloc::vec![Stacks(number)], ..Cache::default() }))
        });
        assert!(core::iter::from_fn(|| pool.take()).map(|cache| cache.set_aside[0].0).eq(0..SLOTS as u32));
    }
}
