//! Hash maps and sets that are cheap to compile, for where [`ordered`](crate::ordered) would be too slow.
//!
//! rustc copies all of std's table for each type of key. Here the table holds only indices, and is compiled once.
//! Iteration is in the order of insertion, so it is the same in every build.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::iter::Zip;
use std::ops::Index;
use std::{slice, vec};

pub struct HashMap<K, V> {
    table: Table,
    keys: Vec<K>,
    values: Vec<V>,
}

/// The place of a key, which may have no value yet.
pub struct Entry<'a, K, V> {
    map: &'a mut HashMap<K, V>,
    key: K,
}

pub struct HashSet<T>(HashMap<T, ()>);

impl<K, V> HashMap<K, V> {
    pub fn new() -> Self {
        Self { table: Table::default(), keys: Vec::new(), values: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn iter(&self) -> Zip<slice::Iter<'_, K>, slice::Iter<'_, V>> {
        self.keys.iter().zip(&self.values)
    }

    pub fn keys(&self) -> slice::Iter<'_, K> {
        self.keys.iter()
    }

    pub fn into_values(self) -> vec::IntoIter<V> {
        self.values.into_iter()
    }
}

impl<K: Hash + Eq, V> HashMap<K, V> {
    pub fn of(key: K, value: V) -> Self {
        let mut map = Self::new();
        map.insert(key, value);
        map
    }

    pub fn contains_key<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        search(&self.table, &self.keys, key).is_ok()
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.values[search(&self.table, &self.keys, key).ok()?])
    }

    /// Gives back the value that `key` had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match search(&self.table, &self.keys, &key) {
            Ok(index) => return Some(std::mem::replace(&mut self.values[index], value)),
            Err(hash) => _ = self.push(hash, key, value),
        }
        None
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        Entry { map: self, key }
    }

    fn push(&mut self, hash: u64, key: K, value: V) -> usize {
        self.keys.push(key);
        self.values.push(value);
        self.table.push(hash)
    }
}

impl<'a, K: Hash + Eq, V> Entry<'a, K, V> {
    pub fn or_insert_with_key(self, value: impl FnOnce(&K) -> V) -> &'a mut V {
        let Self { map, key } = self;
        let index = match search(&map.table, &map.keys, &key) {
            Ok(index) => index,
            Err(hash) => {
                let value = value(&key);
                map.push(hash, key, value)
            }
        };
        &mut map.values[index]
    }

    pub fn or_insert_with(self, value: impl FnOnce() -> V) -> &'a mut V {
        self.or_insert_with_key(|_| value())
    }

    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with_key(|_| value)
    }

    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with_key(|_| V::default())
    }
}

impl<T: Hash + Eq> HashSet<T> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn of(only: T) -> Self {
        Self(HashMap::of(only, ()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `item` is new.
    pub fn insert(&mut self, item: T) -> bool {
        self.0.insert(item, ()).is_none()
    }

    pub fn contains<Q: Hash + Eq + ?Sized>(&self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.0.contains_key(item)
    }
}

impl<K, V> Default for HashMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Hash + Eq> Default for HashSet<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Hash + Eq + Borrow<Q>, Q: Hash + Eq + ?Sized, V> Index<&Q> for HashMap<K, V> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the map has the key")
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for HashMap<K, V> {
    fn from_iter<Pairs: IntoIterator<Item = (K, V)>>(pairs: Pairs) -> Self {
        let mut map = Self::new();
        for (key, value) in pairs {
            map.insert(key, value);
        }
        map
    }
}

impl<T: Hash + Eq> FromIterator<T> for HashSet<T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        let mut set = Self::new();
        for item in items {
            set.insert(item);
        }
        set
    }
}

/// Where `wanted` is among `keys`, or else its hash.
fn search<K: Borrow<Q>, Q: Hash + Eq + ?Sized>(table: &Table, keys: &[K], wanted: &Q) -> Result<usize, u64> {
    let mut hash = Mixer(0);
    wanted.hash(&mut hash);
    table.find(hash.0, &|index| keys[index].borrow() == wanted)
}

/// Open addressing, at most half full.
#[derive(Default)]
struct Table {
    /// Indices into `hashes`, or [`VACANT`]. The length is a power of two.
    slots: Vec<usize>,
    hashes: Vec<u64>,
}

const VACANT: usize = usize::MAX;

impl Table {
    fn find(&self, hash: u64, is_wanted: &dyn Fn(usize) -> bool) -> Result<usize, u64> {
        if self.slots.is_empty() {
            return Err(hash);
        }
        let index = self.slots[self.probe(hash, is_wanted)];
        if index == VACANT { Err(hash) } else { Ok(index) }
    }

    /// Gives the next index to a key with this hash.
    fn push(&mut self, hash: u64) -> usize {
        let new = self.hashes.len();
        self.hashes.push(hash);
        let is_full = 2 * new >= self.slots.len();
        if is_full {
            self.slots = vec![VACANT; (4 * new).max(16)];
        }
        for index in if is_full { 0 } else { new }..=new {
            let slot = self.probe(self.hashes[index], &|_| false);
            self.slots[slot] = index;
        }
        new
    }

    /// The slot of the wanted key, or else the one that it would get.
    fn probe(&self, hash: u64, is_wanted: &dyn Fn(usize) -> bool) -> usize {
        let (slots, hashes) = (&self.slots[..], &self.hashes[..]);
        let mut slot = hash as usize;
        loop {
            slot &= slots.len() - 1;
            let index = slots[slot];
            if index == VACANT || hashes[index] == hash && is_wanted(index) {
                return slot;
            }
            slot += 1;
        }
    }
}

/// A hash by multiplication. The keys come from the user's own grammar, so it need not withstand an attack.
struct Mixer(u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, mut bytes: &[u8]) {
        while let [a, b, c, d, ref rest @ ..] = *bytes {
            self.write_u64(a as u64 | (b as u64) << 8 | (c as u64) << 16 | (d as u64) << 24);
            bytes = rest;
        }
        for &byte in bytes {
            self.write_u64(byte as u64);
        }
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number as u64);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_u64(&mut self, number: u64) {
        let product = (self.0 ^ number ^ 0x243f_6a88_85a3_08d3) as u128 * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_that_of_std() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut ours, mut theirs) = (HashMap::new(), std::collections::HashMap::new());
        for value in 0..5000 {
            let key = random.u32(..3000).to_string();
            assert_eq!(ours.get(&*key), theirs.get(&*key));
            if random.bool() {
                assert_eq!(ours.insert(key.clone(), value), theirs.insert(key, value));
            } else {
                assert_eq!(ours.entry(key.clone()).or_insert(value), theirs.entry(key).or_insert(value));
            }
        }
        assert_eq!(ours.len(), theirs.len());
        assert!(ours.iter().all(|(key, value)| theirs[key] == *value));
    }

    #[test]
    fn keys_with_one_hash_stay_apart() {
        let mut table = Table::default();
        (0..100).for_each(|index| assert_eq!(table.push(7), index));
        (0..100).for_each(|wanted| assert_eq!(table.find(7, &|index| index == wanted), Ok(wanted)));
        assert_eq!(table.find(7, &|_| false), Err(7));
    }
}
