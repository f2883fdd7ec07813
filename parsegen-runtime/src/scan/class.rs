//! Works out how to test for a class of bytes.

/// With more ranges than this, a table is faster than comparing with each.
const MAX_RANGES: usize = 8;

/// The ASCII bytes that have a bit in `LOW`, and the others that have one in `HIGH`.
pub(super) struct Class<const LOW: u128, const HIGH: u128>;

/// The bytes of a class, or those that it lacks. No range holds both ASCII and other bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranges {
    pub(super) tests: [Range; MAX_RANGES],
    pub(super) count: usize,
    pub(super) is_negated: bool,
}

/// The bytes that lie from `first` to `last` once `free_bits` are set in them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub first: u8,
    pub last: u8,
    pub free_bits: u8,
}

impl<const LOW: u128, const HIGH: u128> Class<LOW, HIGH> {
    pub const MEMBERS: &'static [bool; 256] = &{
        let mut members = [false; 256];
        let mut byte = 0;
        while byte < 128 {
            members[byte] = LOW >> byte & 1 == 1;
            members[128 + byte] = HIGH >> byte & 1 == 1;
            byte += 1;
        }
        members
    };

    pub const RANGES: Option<Ranges> = Ranges::of(LOW, HIGH);
}

impl Ranges {
    /// There are none if it would take too many.
    pub const fn of(low: u128, high: u128) -> Option<Self> {
        let is_negated = high >> 127 == 1;
        let none =
            Self { tests: [Range { first: 0, last: 0, free_bits: 0 }; MAX_RANGES], count: 0, is_negated };
        let (low, high) = if is_negated { (!low, !high) } else { (low, high) };
        match none.with(low, 0) {
            Some(ranges) => ranges.with(high, 0x80),
            None => None,
        }
    }

    /// Adds the `bytes` whose bits count from `base`.
    const fn with(mut self, mut bytes: u128, base: u8) -> Option<Self> {
        while bytes != 0 {
            if self.count == MAX_RANGES {
                return None;
            }
            let first = bytes.trailing_zeros();
            let last = first + (bytes >> first).trailing_ones() - 1;
            let range = u128::MAX >> (127 - last + first) << first;
            // One test does for `A-Z` and `a-z`.
            let has_twin = first >= 0x40 && last < 0x60 && bytes & range << 0x20 == range << 0x20;
            let free_bits = if has_twin { 0x20 } else { 0 };
            bytes &= !(range | range << free_bits);
            let (first, last) = (base | first as u8 | free_bits, base | last as u8 | free_bits);
            self.tests[self.count] = Range { first, last, free_bits };
            self.count += 1;
        }
        Some(self)
    }
}
