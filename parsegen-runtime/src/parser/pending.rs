//! The values of tail calls that run as a loop.

use alloc::vec::Vec;

/// What one tail call has put aside, for each time that it is open.
///
/// The tail calls of a function share a count of how many are `open`, which says whose turn it is.
pub struct Pending<T> {
    /// Kept apart, so that a short chain allocates nothing.
    latest: Option<(usize, T)>,
    earlier: Vec<(usize, T)>,
}

impl<T> Default for Pending<T> {
    #[inline]
    fn default() -> Self {
        Self { latest: None, earlier: Vec::new() }
    }
}

impl<T> Pending<T> {
    /// Opens the call once more.
    #[inline]
    pub fn defer(&mut self, open: &mut usize, values: T) {
        *open += 1;
        if let Some(earlier) = self.latest.replace((*open, values)) {
            self.earlier.push(earlier);
        }
    }

    /// Closes the call, if it is the innermost.
    #[inline]
    pub fn resume(&mut self, open: &mut usize) -> Option<T> {
        let (_, values) = self.latest.take_if(|(turn, _)| turn == open)?;
        self.latest = self.earlier.pop();
        *open -= 1;
        Some(values)
    }
}
