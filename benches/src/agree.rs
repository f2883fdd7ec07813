//! Shows that no entry is fast by being lax: all must give the same results, on damaged input too.

use crate::entry::{Entry, SERDE_JSON, SIMD_JSON};
use crate::workload::Workload;
use fastrand::Rng;

const MUTANTS: usize = 2_000;
const DAMAGE: &[u8] = b" \t\n\r\x0c\0\x01\"\\/,:;.+-*=!<>&|()[]{}019aeiu_";

/// Whether the entries accept `source`.
///
/// # Panics
/// Unless all give the same result or all reject it.
pub fn accept(entries: &[Entry], source: &str) -> bool {
    let first = &entries[0];
    let expected = (first.parse)(source);
    for entry in &entries[1..] {
        let agrees = match (&expected, (entry.parse)(source)) {
            (Ok(expected), Ok(found)) => expected.agrees_with(&found),
            // Those that convert cannot hold some grammatical JSON: 1e999, lone surrogates.
            (Ok(_), Err(_)) => {
                entry.name == SIMD_JSON || entry.name == SERDE_JSON && entry.workload == Workload::JsonValue
            }
            (Err(_), found) => found.is_err(),
        };
        assert!(
            agrees,
            "{}: {} and {} disagree on {source:.300}",
            entry.workload.name(),
            first.name,
            entry.name
        );
    }
    expected.is_ok()
}

/// Tries small texts with one byte changed, added, dropped or cut off at.
///
/// # Panics
/// If the entries disagree on one.
pub fn on_mutants(entries: &[Entry]) {
    let mut random = Rng::with_seed(3);
    for _ in 0..MUTANTS {
        let mut bytes = entries[0].workload.generate(&mut random, 50).into_bytes();
        let (at, byte) = (random.usize(..bytes.len()), DAMAGE[random.usize(..DAMAGE.len())]);
        match random.u32(..7) {
            0 => bytes.truncate(at),
            1 | 2 => _ = bytes.remove(at),
            3 | 4 => bytes.insert(at, byte),
            _ => bytes[at] = byte,
        }
        accept(entries, &String::from_utf8_lossy(&bytes));
    }
}
