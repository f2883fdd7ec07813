//! The stack on Windows.

use core::ops::Range;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn GetCurrentThreadStackLimits(low: &mut usize, high: &mut usize);
}

/// The guard pages, and the room that Rust keeps for reporting an overflow.
const UNUSABLE: usize = 32 << 10;

#[inline]
pub fn bounds() -> Range<usize> {
    let (mut low, mut high) = (0, 0);
    GetCurrentThreadStackLimits(&mut low, &mut high);
    low + UNUSABLE..high
}

select! {
    // The crate needs `std`, and only a program that unwinds is sure to have that.
    all(any(target_arch = "x86_64", target_arch = "x86"), panic = "unwind") => {
        pub struct Stack(corosensei::stack::DefaultStack);

        impl Stack {
            pub fn new(size: usize) -> Option<Self> {
                corosensei::stack::DefaultStack::new(size).ok().map(Self)
            }

            pub fn run(&mut self, work: &mut dyn FnMut()) {
                corosensei::on_stack(&mut self.0, work);
            }
        }
    }
    _ => { pub type Stack = super::NoStack; }
}
