//! Works out at compile time how to test for a class of bytes.

/// With more ranges than this, a table is faster than comparing with each.
const MAX_RANGES: usize = 8;

/// The ASCII bytes that have a bit in `ASCII`, and with `REST` all the others.
pub(super) struct Class<const ASCII: u128, const REST: bool>;

/// The ASCII bytes of a class, or for a class with `REST` those that it lacks.
#[derive(Clone, Copy)]
pub(super) struct Ranges {
    pub tests: [Range; MAX_RANGES],
    pub count: usize,
}

/// The bytes that lie from `first` to `last` once `free_bits` are set in them.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub first: u8,
    pub last: u8,
    pub free_bits: u8,
}

impl<const ASCII: u128, const REST: bool> Class<ASCII, REST> {
    pub const MEMBERS: &'static [bool; 256] = &{
        let mut members = [REST; 256];
        let mut byte = 0;
        while byte < 128 {
            members[byte] = ASCII >> byte & 1 == 1;
            byte += 1;
        }
        members
    };

    pub const RANGES: Option<Ranges> = Ranges::of(if REST { !ASCII } else { ASCII });
}

impl Ranges {
    const fn of(mut bytes: u128) -> Option<Self> {
        let mut ranges = Self { tests: [Range { first: 0, last: 0, free_bits: 0 }; MAX_RANGES], count: 0 };
        while bytes != 0 {
            if ranges.count == MAX_RANGES {
                return None;
            }
            let first = bytes.trailing_zeros();
            let last = first + (bytes >> first).trailing_ones() - 1;
            let range = u128::MAX >> (127 - last + first) << first;
            // One test does for `A-Z` and `a-z`.
            let has_twin = first >= 0x40 && last < 0x60 && bytes & range << 0x20 == range << 0x20;
            let free_bits = if has_twin { 0x20 } else { 0 };
            bytes &= !(range | range << free_bits);
            ranges.tests[ranges.count] =
                Range { first: first as u8 | free_bits, last: last as u8 | free_bits, free_bits };
            ranges.count += 1;
        }
        Some(ranges)
    }
}
