//! The bounds of a thread's stack on Linux, Apple's systems and the BSDs. Asking can be slow, so each thread asks once.

use core::ffi::{c_int, c_void};
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};

#[cfg(target_vendor = "apple")]
type Key = usize;
#[cfg(not(target_vendor = "apple"))]
type Key = u32;

unsafe extern "C" {
    safe fn pthread_self() -> usize;
    fn pthread_key_create(key: &mut Key, destroy: unsafe extern "C" fn(*mut c_void)) -> c_int;
    fn pthread_key_delete(key: Key) -> c_int;
    fn pthread_getspecific(key: Key) -> *const c_void;
    fn pthread_setspecific(key: Key, value: *const c_void) -> c_int;
    safe fn malloc(size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

const NO_KEY: usize = usize::MAX;
/// Rust's own thread-locals would need `std`.
static KEY: AtomicUsize = AtomicUsize::new(NO_KEY);

#[inline]
pub fn bounds() -> Range<usize> {
    let key = KEY.load(Ordering::Acquire);
    // SAFETY: the key is never deleted, and its value is null or what `remember` wrote on this thread.
    let known = if key == NO_KEY { None } else { unsafe { pthread_getspecific(key as Key).cast::<Range<usize>>().as_ref() } };
    known.cloned().unwrap_or_else(remember)
}

/// The bounds are empty if the system does not tell them.
#[cold]
fn remember() -> Range<usize> {
    let bounds = ask().unwrap_or(0..0);
    let block = malloc(size_of::<Range<usize>>()).cast::<Range<usize>>();
    if !block.is_null() {
        // SAFETY: the block has room for the bounds. It is freed here, or else by the key when the thread ends.
        unsafe {
            block.write(bounds.clone());
            if key().is_none_or(|key| pthread_setspecific(key, block.cast()) != 0) {
                free(block.cast());
            }
        }
    }
    bounds
}

fn key() -> Option<Key> {
    let mut new = 0;
    // SAFETY: the key's values come from `malloc`. One that is deleted was never shared.
    unsafe {
        if KEY.load(Ordering::Acquire) == NO_KEY
            && pthread_key_create(&mut new, free) == 0
            && KEY.compare_exchange(NO_KEY, new as usize, Ordering::AcqRel, Ordering::Acquire).is_err()
        {
            pthread_key_delete(new);
        }
    }
    Some(KEY.load(Ordering::Acquire)).filter(|&key| key != NO_KEY).map(|key| key as Key)
}

#[cfg(not(any(target_vendor = "apple", target_os = "openbsd")))]
fn ask() -> Option<Range<usize>> {
    /// Larger than any system's `pthread_attr_t`.
    type Attributes = [u64; 16];
    unsafe extern "C" {
        fn pthread_attr_init(attributes: &mut Attributes) -> c_int;
        #[cfg_attr(not(any(target_os = "linux", target_os = "android")), link_name = "pthread_attr_get_np")]
        fn pthread_getattr_np(thread: usize, attributes: &mut Attributes) -> c_int;
        fn pthread_attr_getstack(attributes: &Attributes, low: &mut usize, size: &mut usize) -> c_int;
        fn pthread_attr_destroy(attributes: &mut Attributes) -> c_int;
    }
    #[cfg(target_env = "musl")]
    if let Some(bounds) = main_thread() {
        return Some(bounds);
    }
    let (mut attributes, mut low, mut size) = ([0; 16], 0, 0);
    // SAFETY: the thread is running, and the attributes are initialized before their use and destroyed after it.
    unsafe {
        (pthread_attr_init(&mut attributes) == 0).then_some(())?;
        let is_known = pthread_getattr_np(pthread_self(), &mut attributes) == 0
            && pthread_attr_getstack(&attributes, &mut low, &mut size) == 0;
        pthread_attr_destroy(&mut attributes);
        is_known.then_some(low..low + size)
    }
}

/// Of the main thread, musl tells only the part that has been used. The program's name lies at its top.
#[cfg(target_env = "musl")]
fn main_thread() -> Option<Range<usize>> {
    unsafe extern "C" {
        safe fn getauxval(entry: usize) -> usize;
        safe fn getrlimit(resource: c_int, limits: &mut [u64; 2]) -> c_int;
    }
    let (at_execfn, rlimit_stack, longest_name) = (31, 3, 8 << 10);
    let mut limits = [0; 2];
    getrlimit(rlimit_stack, &mut limits);
    // The kernel keeps 128 MiB free below the top even if there is no limit.
    let size = usize::try_from(limits[0]).ok().filter(|&size| size != usize::MAX).unwrap_or(64 << 20);
    let high = getauxval(at_execfn).checked_add(longest_name)?;
    Some(high.checked_sub(size)?..high).filter(|bounds| bounds.contains(&crate::stack::address()))
}

#[cfg(target_vendor = "apple")]
fn ask() -> Option<Range<usize>> {
    unsafe extern "C" {
        fn pthread_get_stackaddr_np(thread: usize) -> usize;
        fn pthread_get_stacksize_np(thread: usize) -> usize;
    }
    // SAFETY: the thread is running.
    let (high, size) =
        unsafe { (pthread_get_stackaddr_np(pthread_self()), pthread_get_stacksize_np(pthread_self())) };
    Some(high.checked_sub(size)?..high)
}

#[cfg(target_os = "openbsd")]
fn ask() -> Option<Range<usize>> {
    unsafe extern "C" {
        fn pthread_stackseg_np(thread: usize, high_size_and_flags: &mut [usize; 3]) -> c_int;
    }
    let mut segment = [0; 3];
    // SAFETY: the thread is running, and the array has the layout of a `stack_t`.
    (unsafe { pthread_stackseg_np(pthread_self(), &mut segment) } == 0).then_some(())?;
    Some(segment[0].checked_sub(segment[1])?..segment[0])
}
