//! Ordered maps, sets and sorting that are cheap to compile.
//!
//! rustc makes a copy of std's B-trees and sorts for each type and closure that they are used with, and every user waits
//! for that. Unoptimized, as macros run, sorted vectors are faster too. An insertion takes linear time, so very many
//! keys belong in [`hashed`](crate::hashed).

mod map;
mod set;
mod sort;

pub use self::map::Map;
pub use self::set::Set;
pub use self::sort::Sort;

/// Where `wanted` is in `sorted`, or else where it belongs.
fn search<T: Ord>(sorted: &[T], wanted: &T) -> Result<usize, usize> {
    let (mut low, mut high) = (0, sorted.len());
    while low < high {
        let middle = (low + high) / 2;
        match sorted[middle].cmp(wanted) {
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Equal => return Ok(middle),
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    Err(low)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn they_agree_with_those_of_std() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..100 {
            let pairs = Vec::from_iter((0..length).map(|index| (random.u8(..30), index)));
            let (mut ours, mut theirs) = (Map::from_iter(pairs.clone()), BTreeMap::from_iter(pairs.clone()));
            assert_eq!(ours.remove(&7), theirs.remove(&7));
            assert!(ours.iter().eq(&theirs));
            assert!(
                Set::from_iter(pairs.iter().map(|pair| pair.0).filter(|&key| key != 7))
                    .iter()
                    .eq(theirs.keys())
            );

            let (mut ours, mut theirs) = (pairs.clone(), pairs);
            ours.order_by(|pair| pair.0);
            theirs.sort_by_key(|pair| pair.0);
            assert_eq!(ours, theirs);
        }
    }
}
