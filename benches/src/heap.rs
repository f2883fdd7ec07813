//! An allocator that counts. The `speed` program does not install it, so its timings are undisturbed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What a piece of work did to the heap.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Allocations and reallocations.
    pub allocations: usize,
    /// The bytes that it left allocated.
    pub kept: isize,
    /// The most bytes that it held at once.
    pub peak: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, kept: 0, peak: 0 }) };
}

pub struct Counting;

impl Counting {
    pub fn measure<T>(&self, work: impl FnOnce() -> T) -> (T, Usage) {
        USAGE.take();
        (std::hint::black_box(work()), USAGE.take())
    }
}

fn record(allocations: usize, growth: isize) {
    let before = USAGE.get();
    let kept = before.kept + growth;
    USAGE.set(Usage { allocations: before.allocations + allocations, kept, peak: before.peak.max(kept) });
}

// SAFETY: every call is passed on to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(0, -(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(1, size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}
