//! A map as a sorted vector of keys beside a vector of values.

use std::iter::Zip;
use std::ops::Index;
use std::{slice, vec};

use super::search;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Map<K, V> {
    keys: Vec<K>,
    values: Vec<V>,
}

/// The place of a key, which may have no value yet.
pub struct Entry<'a, K, V> {
    map: &'a mut Map<K, V>,
    key: K,
}

impl<K, V> Map<K, V> {
    pub const fn new() -> Self {
        Self { keys: Vec::new(), values: Vec::new() }
    }

    pub fn of(key: K, value: V) -> Self {
        Self { keys: vec![key], values: vec![value] }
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

    pub fn values(&self) -> slice::Iter<'_, V> {
        self.values.iter()
    }

    pub fn values_mut(&mut self) -> slice::IterMut<'_, V> {
        self.values.iter_mut()
    }

    pub fn into_values(self) -> vec::IntoIter<V> {
        self.values.into_iter()
    }
}

impl<K: Ord, V> Map<K, V> {
    pub fn contains_key(&self, key: &K) -> bool {
        search(&self.keys, key).is_ok()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.values.get(search(&self.keys, key).ok()?)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.values.get_mut(search(&self.keys, key).ok()?)
    }

    /// Gives back the value that `key` had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match search(&self.keys, &key) {
            Ok(index) => return Some(std::mem::replace(&mut self.values[index], value)),
            Err(index) => self.insert_at(index, key, value),
        }
        None
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let index = search(&self.keys, key).ok()?;
        self.keys.remove(index);
        Some(self.values.remove(index))
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        Entry { map: self, key }
    }

    fn insert_at(&mut self, index: usize, key: K, value: V) {
        self.keys.insert(index, key);
        self.values.insert(index, value);
    }
}

impl<'a, K: Ord, V> Entry<'a, K, V> {
    pub fn or_insert_with_key(self, value: impl FnOnce(&K) -> V) -> &'a mut V {
        let (Ok(index) | Err(index)) = search(&self.map.keys, &self.key);
        if self.map.keys.get(index) != Some(&self.key) {
            let value = value(&self.key);
            self.map.insert_at(index, self.key, value);
        }
        &mut self.map.values[index]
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

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Ord, V> Index<&K> for Map<K, V> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the map has the key")
    }
}

impl<K: Ord, V> Extend<(K, V)> for Map<K, V> {
    fn extend<Pairs: IntoIterator<Item = (K, V)>>(&mut self, pairs: Pairs) {
        for (key, value) in pairs {
            self.insert(key, value);
        }
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<Pairs: IntoIterator<Item = (K, V)>>(pairs: Pairs) -> Self {
        let mut map = Self::new();
        map.extend(pairs);
        map
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = Zip<vec::IntoIter<K>, vec::IntoIter<V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys.into_iter().zip(self.values)
    }
}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Zip<slice::Iter<'a, K>, slice::Iter<'a, V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
