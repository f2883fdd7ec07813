//! What the target has: the `bounds` of the thread's stack, which are empty if unknown, and a `Stack` to move to.

/// Keeps the items of the first arm whose condition holds.
macro_rules! select {
    (_ => { $($item:item)* }) => { $($item)* };
    ($condition:meta => { $($item:item)* } $($rest:tt)*) => {
        $(#[cfg($condition)] $item)*
        #[cfg(not($condition))]
        select!($($rest)*);
    };
}

select! {
    all(
        any(
            target_os = "linux", target_os = "android", target_vendor = "apple", target_os = "freebsd",
            target_os = "dragonfly", target_os = "netbsd", target_os = "openbsd"
        ),
        unix,
        not(miri)
    ) => {
        mod pthread;
        pub use pthread::bounds;
        select! {
            all(any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64") => {
                mod mapped;
                pub use mapped::Stack;
            }
            _ => { pub type Stack = NoStack; }
        }
    }
    all(windows, not(miri)) => {
        mod windows;
        pub use windows::{Stack, bounds};
    }
    all(target_family = "wasm", not(target_feature = "atomics"), not(target_os = "emscripten"), not(miri)) => {
        mod wasm;
        pub use wasm::bounds;
        pub type Stack = NoStack;
    }
    _ => {
        pub type Stack = NoStack;
        pub fn bounds() -> core::ops::Range<usize> { 0..0 }
    }
}

/// Stands in where a parse cannot move to another stack.
#[allow(dead_code, reason = "most targets have a real one")]
pub enum NoStack {}

#[allow(dead_code)]
impl NoStack {
    pub fn new(_size: usize) -> Option<Self> {
        None
    }

    pub fn run(&mut self, _: &mut dyn FnMut()) {
        match *self {}
    }
}
