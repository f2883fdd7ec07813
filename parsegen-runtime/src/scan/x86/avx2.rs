//! Tests a block of bytes for any class at once, with vector instructions that only some x86-64 have.
//!
//! A byte's low four bits pick a row of the class, and its high four a bit of that.

use core::arch::x86_64::*;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU8, Ordering};

/// How many bytes are tested at once.
pub(super) const BLOCK: usize = 32;

/// Proof that this processor has the instructions.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        const UNKNOWN: u8 = 2;
        static IS_PRESENT: AtomicU8 = AtomicU8::new(UNKNOWN);
        if IS_PRESENT.load(Ordering::Relaxed) == UNKNOWN {
            IS_PRESENT.store(is_present().into(), Ordering::Relaxed);
        }
        (IS_PRESENT.load(Ordering::Relaxed) == 1).then_some(Self(()))
    }

    /// Fills `words` with a bit for each byte of `text` from `start` on, which is set unless the byte is in the class.
    /// So are those past the end.
    #[inline]
    pub fn classify<const LOW: u128, const HIGH: u128>(
        self,
        text: &[u8],
        start: usize,
        words: &mut [MaybeUninit<u32>],
    ) {
        // SAFETY: only `detect` makes `self`.
        unsafe { classify::<LOW, HIGH>(text, start, words) }
    }
}

/// `std` would tell, but `core` does not.
#[cold]
fn is_present() -> bool {
    const SAVES_STATE: u32 = 1 << 27;
    const WIDE_REGISTERS: u64 = 0b110;
    const AVX2: u32 = 1 << 5;
    if cfg!(any(miri, target_env = "sgx")) {
        return cfg!(target_feature = "avx2");
    }
    // SAFETY: outside an enclave every x86-64 has `cpuid`, and `xgetbv` runs only once that has reported it.
    unsafe {
        __cpuid(0).eax >= 7
            && __cpuid(1).ecx & SAVES_STATE != 0
            && _xgetbv(0) & WIDE_REGISTERS == WIDE_REGISTERS
            && __cpuid_count(7, 0).ebx & AVX2 != 0
    }
}

#[target_feature(enable = "avx2")]
fn classify<const LOW: u128, const HIGH: u128>(text: &[u8], start: usize, words: &mut [MaybeUninit<u32>]) {
    let (blocks, rest) = text.get(start..).unwrap_or_default().as_chunks();
    for (word, block) in words.iter_mut().zip(blocks) {
        word.write(outside::<LOW, HIGH>(block));
    }
    if let Some([last, beyond @ ..]) = words.get_mut(blocks.len()..) {
        // The last block ends with the text.
        let mut padded = [0; BLOCK];
        let block = text.last_chunk().unwrap_or_else(|| {
            padded[BLOCK - rest.len()..].copy_from_slice(rest);
            &padded
        });
        last.write((!u64::from(!outside::<LOW, HIGH>(block)) >> (BLOCK - rest.len())) as u32);
        beyond.fill(MaybeUninit::new(!0));
    }
}

/// A bit for each byte that is not in a class. A shuffle looks up a byte's low half, but gives 0 beyond ASCII.
#[inline]
#[target_feature(enable = "avx2")]
fn outside<const LOW: u128, const HIGH: u128>(block: &[u8; BLOCK]) -> u32 {
    // SAFETY: the load reads exactly `block`, which needs no alignment.
    let load = |block: &[u8; BLOCK]| unsafe { _mm256_loadu_si256(block.as_ptr().cast()) };
    let bytes = load(block);
    if let (Some(members), 0) = (const { &sole_members(LOW) }, HIGH) {
        return !_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_shuffle_epi8(load(members), bytes), bytes))
            as u32;
    }
    // A class with all the bytes beyond ASCII is tested by those that it lacks.
    let is_negated = HIGH == !0;
    let mut row = _mm256_shuffle_epi8(load(const { &rows(if HIGH == !0 { !LOW } else { LOW }) }), bytes);
    if HIGH != 0 && !is_negated {
        let flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(i8::MIN));
        row = _mm256_or_si256(row, _mm256_shuffle_epi8(load(const { &rows(HIGH) }), flipped));
    }
    let high_halves = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), _mm256_set1_epi8(0xf));
    let bits = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
    let bit = _mm256_shuffle_epi8(bits, high_halves);
    let wanted = if is_negated { bit } else { _mm256_setzero_si256() };
    _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(row, bit), wanted)) as u32
}

/// For each low half of a byte, the high halves with which it is among these 128. Each half of a vector has a copy.
const fn rows(members: u128) -> [u8; BLOCK] {
    let (mut rows, mut index) = ([0; BLOCK], 0);
    while index < 8 * BLOCK {
        let (low, high) = (index % BLOCK, index / BLOCK);
        rows[low] |= ((members >> (16 * high + low % 16) & 1) as u8) << high;
        index += 1;
    }
    rows
}

/// The same as the one member of each row, if none has two, as among blanks. An empty row has no ASCII byte.
const fn sole_members(members: u128) -> Option<[u8; BLOCK]> {
    let (mut rows, mut low) = (rows(members), 0);
    while low < BLOCK {
        if rows[low].count_ones() > 1 {
            return None;
        }
        rows[low] = 16 * rows[low].trailing_zeros() as u8 + low as u8 % 16;
        low += 1;
    }
    Some(rows)
}
