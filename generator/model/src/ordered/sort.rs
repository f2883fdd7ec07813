//! A stable sort whose real work is compiled once, on indices.

use std::cmp::Ordering;

use crate::lists::CollectVec;

pub trait Sort<T> {
    fn order(&mut self)
    where
        T: Ord;

    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order(&mut self)
    where
        T: Ord,
    {
        if self.len() < 2 {
            return;
        }
        let sources = sorted_indices(self.len(), &|one, other| self[one].cmp(&self[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }

    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let sources = sorted_indices(self.len(), &|one, other| key(&self[one]).cmp(&key(&self[other])));
        permute(sources, &mut |one, other| self.swap(one, other));
    }
}

fn sorted_indices(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = (0..length).collect_vec();
    indices.sort_by(|&one, &other| compare(one, other));
    indices
}

/// Brings to each place the item from `sources[place]`, one cycle at a time.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}
