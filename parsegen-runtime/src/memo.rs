//! A hash table from three numbers to one, which is all that memoizing needs and `alloc` lacks.

use alloc::vec::Vec;

/// No key starts with [`VACANT`].
pub(crate) type Key = [u32; 3];

const VACANT: u32 = u32::MAX;

/// Open addressing, at most half full. The macro runs it unoptimized, hence the plain code.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    slots: Vec<[u32; 4]>,
    len: usize,
}

impl Memo {
    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<u32> {
        if self.len == 0 {
            return None;
        }
        let slots: &[[u32; 4]] = &self.slots;
        let [first, _, _, value] = slots[find(slots, key)];
        if first == VACANT { None } else { Some(value) }
    }

    /// Adds a key that is not there yet.
    pub fn insert(&mut self, key: Key, value: u32) {
        if 2 * self.len >= self.slots.len() {
            self.grow();
        }
        let slots: &mut [[u32; 4]] = &mut self.slots;
        slots[find(slots, key)] = [key[0], key[1], key[2], value];
        self.len += 1;
    }

    /// Adds a key to a table that serves as a set, and tells whether it is new.
    pub fn add(&mut self, key: Key) -> bool {
        let is_new = self.get(key).is_none();
        if is_new {
            self.insert(key, 0);
        }
        is_new
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    #[cold]
    fn grow(&mut self) {
        let mut grown = alloc::vec![[VACANT; 4]; (2 * self.slots.len()).max(128)];
        let (slots, mut old) = (&mut grown[..], &self.slots[..]);
        while let [slot, rest @ ..] = old {
            if slot[0] != VACANT {
                slots[find(slots, [slot[0], slot[1], slot[2]])] = *slot;
            }
            old = rest;
        }
        self.slots = grown;
    }
}

/// The slot that holds the key, or else the one that would.
#[inline(always)]
fn find(slots: &[[u32; 4]], [a, b, c]: Key) -> usize {
    let mixed = ((a as u64) << 32 | b as u64) ^ (c as u64) << 19 ^ (c as u64) << 45;
    let hash = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mask = slots.len() - 1;
    // The high bits are the well-mixed ones.
    let mut index = (((hash >> 32) * slots.len() as u64) >> 32) as usize & mask;
    loop {
        let slot = &slots[index];
        if slot[0] == a && slot[1] == b && slot[2] == c || slot[0] == VACANT {
            return index;
        }
        index = (index + 1) & mask;
    }
}
