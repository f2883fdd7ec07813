//! Keeps a parse from overflowing the stack.
//!
//! Recursion may use seven eighths of what the thread has left, so a value that nests so deeply can also be
//! dropped there. Below that, a parse needs spare room for what no check can stop: actions, the frames between two
//! checks, and the drop of a chain such as `1 + 1 + ...`, which a loop builds and `Drop` takes apart by recursion.
//! Where the last eighth is too little for that, the parse runs on a larger stack, to the same depth.
//!
//! A small parser with no actions needs little spare room. It asks the system only once its recursion gets deep.

mod system;

use alloc::boxed::Box;

use crate::pool::Pool;

/// The spare room for actions, prediction, errors and signal handlers.
const RESERVE: usize = 64 << 10;
/// What recursion may use, and the frames below it again, before the system is asked.
const UNASKED: usize = 8 << 10;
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

/// The lowest address that recursion may reach.
#[derive(Clone, Copy, Default)]
pub struct Limit {
    address: usize,
    /// Whether it is [`UNASKED`] below the start of the parse, and the system may allow more.
    is_provisional: bool,
}

impl Limit {
    fn at(address: usize) -> Self {
        Self { address, is_provisional: false }
    }

    /// For a parse that starts at `start`, stays on that stack, and would like this much spare room.
    fn in_place(start: usize, spare: usize) -> Self {
        let room = room_below(start).unwrap_or(UNKNOWN_ROOM);
        Self::at(start.saturating_sub(room - spare.clamp(room / 8, room / 2)))
    }

    #[inline(always)]
    pub(crate) fn is_reached(&self) -> bool {
        address() < self.address
    }

    /// Lowers a provisional limit as far as the thread allows.
    pub(crate) fn settle(&mut self) {
        if self.is_provisional {
            *self = Self::in_place(self.address + UNASKED, RESERVE);
        }
    }
}

/// How a grammar's parser uses the stack.
#[derive(Clone, Copy)]
pub struct StackUse {
    /// The most that the frames between two checks can take.
    frames: usize,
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
        Self { frames, per_byte: if has_actions { LINK } else { 0 } }
    }

    /// `None` if the last eighth of the thread's room is too little.
    #[inline]
    fn limit_in_place(self, length: usize) -> Option<Limit> {
        let here = address();
        let room = room_below(here)?;
        let for_chain = (room / 8).checked_sub(self.frames.saturating_add(RESERVE))?;
        let fits = for_chain.checked_div(self.per_byte).is_none_or(|links| links >= length);
        fits.then(|| Limit::at(here - room + room / 8))
    }
}

/// Finds the stack for a parse, and its limit there.
pub trait StackPolicy: Copy {
    /// The limit for an input of this length, if it is quickly clear that the caller's stack will do.
    fn limit(self, length: usize) -> Option<Limit>;

    /// Otherwise, runs `parse` once, which says whether it succeeded.
    fn run(self, _length: usize, _parse: &mut dyn FnMut(Limit) -> bool) {}
}

/// The `max_stack` option: the parse stays on the caller's stack, and asks the system nothing.
#[derive(Clone, Copy)]
pub struct MaxStack(pub usize);

impl StackPolicy for MaxStack {
    #[inline]
    fn limit(self, _: usize) -> Option<Limit> {
        Some(Limit::at(address().saturating_sub(self.0)))
    }
}

impl StackPolicy for StackUse {
    #[inline]
    fn limit(self, length: usize) -> Option<Limit> {
        if self.per_byte == 0 && self.frames <= UNASKED {
            Some(Limit { address: address().saturating_sub(UNASKED), is_provisional: true })
        } else if self.frames <= RESERVE {
            self.limit_in_place(length)
        } else {
            // The optimizer may merge the first frames into the caller's, before any check.
            None
        }
    }

    fn run(self, length: usize, parse: &mut dyn FnMut(Limit) -> bool) {
        if let Some(limit) = self.limit_in_place(length) {
            parse(limit);
            return;
        }
        let (spare, chain) = (self.frames.saturating_add(RESERVE), self.per_byte.saturating_mul(length));
        let recursion = room_below(address()).map_or(UNKNOWN_ROOM_ELSEWHERE, |room| room - room / 8);
        let Some(mut stack) = stack(recursion.saturating_add(spare), chain) else {
            parse(Limit::in_place(address(), spare));
            return;
        };
        let mut has_succeeded = false;
        stack.memory.run(&mut || has_succeeded = parse(Limit::at(address() - recursion)));
        // A failure may have dropped a long chain, and a stack keeps all the memory that was ever used.
        if has_succeeded && stack.size <= MAX_KEPT {
            IDLE.give(stack);
        }
    }
}

/// About where the stack ends now. It grows downward.
#[inline(always)]
fn address() -> usize {
    let local = core::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}

/// How much of the thread's stack is left, if `here` is on it.
#[inline]
fn room_below(here: usize) -> Option<usize> {
    let bounds = system::bounds();
    Some(here.wrapping_sub(bounds.start)).filter(|&room| room < bounds.end.wrapping_sub(bounds.start))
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
