//! A set as a sorted vector.

use std::ops::Deref;

use super::search;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set<T>(Vec<T>);

impl<T> Set<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn of(only: T) -> Self {
        Self(vec![only])
    }
}

impl<T: Ord> Set<T> {
    /// Whether `item` is new.
    pub fn insert(&mut self, item: T) -> bool {
        let Err(index) = search(&self.0, &item) else { return false };
        self.0.insert(index, item);
        true
    }

    pub fn contains(&self, item: &T) -> bool {
        search(&self.0, item).is_ok()
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Ord> Extend<T> for Set<T> {
    fn extend<Items: IntoIterator<Item = T>>(&mut self, items: Items) {
        for item in items {
            self.insert(item);
        }
    }
}

impl<T: Ord> FromIterator<T> for Set<T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        let mut set = Self::new();
        set.extend(items);
        set
    }
}

impl<T> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Set<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
