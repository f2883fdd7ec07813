//! Typed indices, and vectors that only their own index opens.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

use crate::lists::CollectVec;

/// An index into one kind of [`IdVec`].
pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares index types.
#[macro_export]
macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis struct $name:ident;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(pub u32);

        impl $crate::id::Id for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}
pub use ids;

/// A vector indexed by `I`.
#[derive(Clone, PartialEq, Eq)]
pub struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub fn of(first: T) -> Self {
        Self(vec![first], PhantomData)
    }

    pub fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::new(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    pub fn ids(&self) -> Ids<I> {
        Ids(0..self.0.len(), PhantomData)
    }

    pub fn iter(&self) -> Entries<'_, I, T> {
        Entries(self.ids(), &self.0)
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }

    /// A table with an entry for each of these.
    pub fn map<'a, U>(&'a self, mut entry: impl FnMut(&'a T) -> U) -> IdVec<I, U> {
        let mut all = Vec::with_capacity(self.0.len());
        for value in self.values() {
            all.push(entry(value));
        }
        IdVec(all, PhantomData)
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> Self {
        Self(values.into_iter().collect_vec(), PhantomData)
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<I, T: fmt::Debug> fmt::Debug for IdVec<I, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.0.iter().enumerate()).finish()
    }
}

impl<I, T> IntoIterator for IdVec<I, T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// The ids of an [`IdVec`]. A chain of std's adapters would be compiled again under each loop over it.
pub struct Ids<I>(Range<usize>, PhantomData<I>);

impl<I: Id> Iterator for Ids<I> {
    type Item = I;

    fn next(&mut self) -> Option<I> {
        Some(I::new(self.0.next()?))
    }
}

impl<I: Id> DoubleEndedIterator for Ids<I> {
    fn next_back(&mut self) -> Option<I> {
        Some(I::new(self.0.next_back()?))
    }
}

/// The same, each with its value.
pub struct Entries<'a, I, T>(Ids<I>, &'a [T]);

impl<'a, I: Id, T> Iterator for Entries<'a, I, T> {
    type Item = (I, &'a T);

    fn next(&mut self) -> Option<Self::Item> {
        let id = self.0.next()?;
        Some((id, &self.1[id.index()]))
    }
}

impl<I: Id, T> DoubleEndedIterator for Entries<'_, I, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let id = self.0.next_back()?;
        Some((id, &self.1[id.index()]))
    }
}
