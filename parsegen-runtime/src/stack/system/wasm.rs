//! The bounds of the stack in a WebAssembly module with one thread.

use core::ops::Range;

// The linker defines them.
unsafe extern "C" {
    static __stack_low: u8;
    static __stack_high: u8;
}

#[inline]
pub fn bounds() -> Range<usize> {
    (&raw const __stack_low).addr()..(&raw const __stack_high).addr()
}
