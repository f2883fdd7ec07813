//! Finds the ends of runs with the vector instructions of x86-64. `portable` has the same items for other targets.

mod avx2;
mod head;
mod sse2;
mod windows;

pub use self::head::Head;
pub(super) use self::sse2::first_outside;
pub(crate) use self::windows::Windows;
