//! Keeps a parse from overflowing the stack.
//!
//! Recursion may use seven eighths of what the thread has left, so a value that nests so deeply can also be
//! dropped there. Below that, a parse needs spare room for what no check can stop: actions, the frames between two
//! checks, and the drop of a chain such as `1 + 1 + ...`, which a loop builds and `Drop` takes apart by recursion.
//! Where the last eighth is too little for that, the parse runs on a larger stack, to the same depth.

mod system;

use alloc::boxed::Box;

use crate::pool::Pool;

/// The spare room for actions, prediction, errors and signal handlers.
const RESERVE: usize = 64 << 10;
/// The spare room for dropping one link of a chain, which takes at least a byte of input.
const LINK: usize = if cfg!(debug_assertions) { 1024 } else { 256 };
/// How much recursion may use where the bounds are unknown, as in a coroutine: on another stack, and in place.
const UNKNOWN_ROOM_ELSEWHERE: usize = 1 << 20;
const UNKNOWN_ROOM: usize = 64 << 10;
/// A larger stack is not kept for the next parse.
const MAX_KEPT: usize = if usize::BITS < 64 { 4 << 20 } else { 256 << 20 };

static IDLE: Pool<SpareStack> = Pool::new();

struct SpareStack {
    memory: system::Stack,
    size: usize,
}

/// How a grammar's parser uses the stack.
#[derive(Clone, Copy)]
pub struct StackUse {
    /// The spare room that any input needs.
    spare: usize,
    /// The spare room for each byte of input.
    per_byte: usize,
}

impl StackUse {
    /// For a parser of this many statements, whose values have these sizes. Only actions can build a chain.
    #[must_use]
    pub const fn new(statements: usize, mut sizes: &[usize], has_actions: bool) -> Self {
        let mut largest = 0;
        while let [size, rest @ ..] = sizes {
            (largest, sizes) = (if *size > largest { *size } else { largest }, rest);
        }
        // Unoptimized, a statement may hold four copies of a value, and so may the calls that start the parse.
        let frames = (statements + 8).saturating_mul(largest.saturating_mul(4).saturating_add(16));
        Self { spare: frames.saturating_add(RESERVE), per_byte: if has_actions { LINK } else { 0 } }
    }
}

/// Finds the stack for a parse, and the lowest address on it that recursion may reach.
pub trait StackPolicy: Copy {
    /// What `parse` gives, with that limit, for an input of this length.
    fn run<T, E>(self, length: usize, parse: impl FnMut(usize) -> Result<T, E>) -> Result<T, E>;
}

/// The `max_stack` option: the parse stays on the caller's stack, and asks the system nothing.
#[derive(Clone, Copy)]
pub struct MaxStack(pub usize);

impl StackPolicy for MaxStack {
    #[inline]
    fn run<T, E>(self, _: usize, mut parse: impl FnMut(usize) -> Result<T, E>) -> Result<T, E> {
        parse(address().saturating_sub(self.0))
    }
}

impl StackPolicy for StackUse {
    #[inline]
    fn run<T, E>(self, length: usize, mut parse: impl FnMut(usize) -> Result<T, E>) -> Result<T, E> {
        let (here, chain) = (address(), self.per_byte.saturating_mul(length));
        if let Some(room) = room_below(here)
            && room / 8 >= self.spare.saturating_add(chain)
        {
            return parse(here - room + room / 8);
        }
        let mut result = None;
        self.run_elsewhere(chain, &mut |limit| result.insert(parse(limit)).is_ok());
        let Some(result) = result else { unreachable!("the parse has run") };
        result
    }
}

impl StackUse {
    /// Runs `parse`, which says whether it succeeded, on a stack that is large enough, if there can be one.
    #[inline(never)]
    fn run_elsewhere(self, chain: usize, parse: &mut dyn FnMut(usize) -> bool) {
        let room = room_below(address());
        let recursion = room.map_or(UNKNOWN_ROOM_ELSEWHERE, |room| room - room / 8);
        let Some(mut stack) = stack(recursion.saturating_add(self.spare), chain) else {
            let room = room.unwrap_or(UNKNOWN_ROOM);
            parse(address().saturating_sub(room - self.spare.clamp(room / 8, room / 2)));
            return;
        };
        let mut has_succeeded = false;
        stack.memory.run(&mut || has_succeeded = parse(address() - recursion));
        // A failure may have dropped a long chain, and a stack keeps all the memory that was ever used.
        if has_succeeded && stack.size <= MAX_KEPT {
            IDLE.give(stack);
        }
    }
}

/// About where the stack ends now. It grows downward.
#[inline(always)]
pub(crate) fn address() -> usize {
    let local = core::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}

/// How much of the thread's stack is left, if `here` is on it.
#[inline]
fn room_below(here: usize) -> Option<usize> {
    let bounds = system::bounds();
    bounds.contains(&here).then(|| here - bounds.start)
}

/// A stack of `needed` bytes, and as much of `wanted` more as the system grants. Only used pages take memory.
fn stack(needed: usize, wanted: usize) -> Option<Box<SpareStack>> {
    IDLE.take().filter(|idle| idle.size >= needed.saturating_add(wanted)).or_else(|| {
        core::iter::successors(Some(wanted), |&more| (more > 0).then_some(more / 8)).find_map(|more| {
            let size = needed.checked_add(more)?.checked_next_multiple_of(1 << 20)?;
            Some(Box::new(SpareStack { memory: system::Stack::new(size)?, size }))
        })
    })
}
