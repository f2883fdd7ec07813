//! Another stack on Linux, Apple's systems and the BSDs.
//!
//! The crates that do this need `std`, or a C compiler, or take longer to build than all of the runtime.

use core::arch::naked_asm;
use core::ffi::{c_int, c_void};
use core::ptr;

unsafe extern "C" {
    fn mmap(
        at: *mut c_void,
        size: usize,
        access: c_int,
        flags: c_int,
        file: c_int,
        offset: i64,
    ) -> *mut c_void;
    fn mprotect(at: *mut c_void, size: usize, access: c_int) -> c_int;
    fn munmap(at: *mut c_void, size: usize) -> c_int;
}

const NO_ACCESS: c_int = 0;
const READ_WRITE: c_int = 3;
/// `MAP_PRIVATE | MAP_ANON`, with `MAP_NORESERVE` on Linux, and with `MAP_STACK` where that matters.
const FLAGS: c_int = match () {
    () if cfg!(any(target_os = "linux", target_os = "android")) => 0x2 | 0x20 | 0x4000 | 0x20000,
    () if cfg!(target_os = "openbsd") => 0x2 | 0x1000 | 0x4000,
    () => 0x2 | 0x1000,
};
/// Whole pages on any system. An overflow faults here, instead of writing to other memory.
const GUARD: usize = 64 << 10;

pub struct Stack {
    low: *mut c_void,
    size: usize,
}

// SAFETY: it owns its mapping, which holds nothing between two runs.
unsafe impl Send for Stack {}

impl Stack {
    /// `size` is a whole number of pages.
    pub fn new(size: usize) -> Option<Self> {
        let size = size.checked_add(GUARD)?;
        // SAFETY: the system chooses an address that nothing else uses.
        let low = unsafe { mmap(ptr::null_mut(), size, READ_WRITE, FLAGS, -1, 0) };
        let stack = (low.addr() != usize::MAX).then(|| Self { low, size })?;
        // SAFETY: the guard is part of the new mapping.
        (unsafe { mprotect(low, GUARD, NO_ACCESS) } == 0).then_some(stack)
    }

    pub fn run(&mut self, mut work: &mut dyn FnMut()) {
        extern "C-unwind" fn start(work: *mut c_void) {
            // SAFETY: it points at the `work` below, which nothing else uses during the call.
            unsafe { (*work.cast::<&mut dyn FnMut()>())() }
        }
        // SAFETY: the top is aligned, and below it is memory that only this call uses, and then the guard.
        unsafe { call_on((&raw mut work).cast(), start, self.low.byte_add(self.size - 16)) }
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: the mapping is this stack's own, and nothing runs on it.
        unsafe { munmap(self.low, self.size) };
    }
}

/// Calls `function(argument)` with the stack pointer at `top`.
///
/// The frame pointer keeps the old one, and the `.cfi` lines say so, for panics and backtraces to find their way back.
#[unsafe(naked)]
unsafe extern "C-unwind" fn call_on(
    argument: *mut c_void,
    function: extern "C-unwind" fn(*mut c_void),
    top: *mut c_void,
) {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        ".cfi_startproc",
        "push rbp",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset rbp, -16",
        "mov rbp, rsp",
        ".cfi_def_cfa_register rbp",
        "mov rsp, rdx",
        "call rsi",
        "leave",
        ".cfi_def_cfa rsp, 8",
        "ret",
        ".cfi_endproc",
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, #-16]!",
        "mov x29, sp",
        ".cfi_def_cfa x29, 16",
        ".cfi_offset x30, -8",
        ".cfi_offset x29, -16",
        "mov sp, x2",
        "blr x1",
        "mov sp, x29",
        "ldp x29, x30, [sp], #16",
        "ret",
        ".cfi_endproc",
    );
}
