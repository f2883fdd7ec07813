//! The limit on the lookahead of one parse.

/// Why lookahead names no edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuck {
    /// No edge can parse the input.
    Syntax,
    /// The [`Budget`] is spent.
    Limit,
}

/// How much unbounded lookahead a parse may still do. Reading a token or a frame of the stack costs 1.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub(crate) u64);

impl Budget {
    const BASE: u64 = 1 << 26;
    const PER_BYTE: u64 = 256;
    /// What a step of the stepper costs. It takes memory as well as time.
    pub(crate) const STEP: u64 = 32;

    /// The budget for an input of this length.
    #[inline]
    #[must_use]
    pub const fn for_input(bytes: usize) -> Self {
        Self(Self::BASE + Self::PER_BYTE * bytes as u64)
    }

    /// Whether so much of the budget for an input of this length is spent that lookahead must be repeating itself.
    #[inline(always)]
    pub(crate) fn is_strained(self, bytes: usize) -> bool {
        Self::for_input(bytes).0.saturating_sub(self.0) > Self::BASE / 64 + Self::PER_BYTE / 16 * bytes as u64
    }

    #[inline(always)]
    pub(crate) fn spend(&mut self, cost: u64) -> Result<(), Stuck> {
        self.0 = self.0.checked_sub(cost).ok_or(Stuck::Limit)?;
        Ok(())
    }
}
