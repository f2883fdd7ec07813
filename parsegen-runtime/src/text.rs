//! The input, which is a `str` or bytes. The runtime works on a [`Slice`], and so is compiled once for both.

use alloc::borrow::Cow;
use core::fmt;
use core::ops::{Deref, Range};

use self::sealed::Sealed;
use crate::error::quoted_bytes;

/// What a grammar parses: `str`, or with the option `bytes`, `[u8]`.
pub trait Text: Sealed + 'static {}

impl Text for str {}
impl Text for [u8] {}

mod sealed {
    pub trait Sealed {
        /// [`Slice::get`](super::Slice::get) in this type. A `str` is empty if `text` is bytes.
        fn part(text: super::Slice<'_>, start: usize, end: usize) -> &Self;
    }
}

impl Sealed for str {
    #[inline(always)]
    fn part(text: Slice<'_>, start: usize, end: usize) -> &str {
        // SAFETY: it is asked only about offsets below `utf8_length`, which is at most the length.
        let is_boundary = |at: usize| unsafe { *text.bytes.get_unchecked(at) } as i8 >= -0x40;
        // Unlike `str::get`, this tests only bytes that the scanner has just read.
        if start < end && end < text.utf8_length && is_boundary(start) & is_boundary(end) {
            // SAFETY: both offsets are in order, within the UTF-8, and at no continuation byte.
            unsafe { text.as_str().get_unchecked(start..end) }
        } else {
            rare_part(text.as_str(), start, end)
        }
    }
}

impl Sealed for [u8] {
    #[inline(always)]
    fn part(text: Slice<'_>, start: usize, end: usize) -> &[u8] {
        text.bytes.get(start..end).unwrap_or_default()
    }
}

#[cold]
#[inline]
fn rare_part(text: &str, start: usize, end: usize) -> &str {
    text.get(start..end).unwrap_or_default()
}

/// A `str`, bytes, or whatever dereferences to either, such as a `String` or a `Vec<u8>`. `Via` is always inferred.
pub trait AsText<Via> {
    #[doc(hidden)]
    fn as_slice_of_input(&self) -> Slice<'_>;
}

impl AsText<()> for str {
    fn as_slice_of_input(&self) -> Slice<'_> {
        self.into()
    }
}

impl AsText<()> for [u8] {
    fn as_slice_of_input(&self) -> Slice<'_> {
        self.into()
    }
}

impl<const LENGTH: usize> AsText<()> for [u8; LENGTH] {
    fn as_slice_of_input(&self) -> Slice<'_> {
        self[..].into()
    }
}

impl AsText<()> for Slice<'_> {
    fn as_slice_of_input(&self) -> Slice<'_> {
        *self
    }
}

impl<Via, Pointer: Deref<Target: AsText<Via>> + ?Sized> AsText<(Via,)> for Pointer {
    fn as_slice_of_input(&self) -> Slice<'_> {
        (**self).as_slice_of_input()
    }
}

/// Some input of either type.
#[derive(Clone, Copy, Default)]
pub struct Slice<'input> {
    bytes: &'input [u8],
    /// The length if the bytes came from a `str`, and else 0. So many of them are always UTF-8.
    utf8_length: usize,
}

impl<'input> From<&'input str> for Slice<'input> {
    #[inline(always)]
    fn from(text: &'input str) -> Self {
        Self { bytes: text.as_bytes(), utf8_length: text.len() }
    }
}

impl<'input> From<&'input alloc::string::String> for Slice<'input> {
    fn from(text: &'input alloc::string::String) -> Self {
        text.as_str().into()
    }
}

impl<'input> From<&'input [u8]> for Slice<'input> {
    #[inline(always)]
    fn from(bytes: &'input [u8]) -> Self {
        Self { bytes, utf8_length: 0 }
    }
}

impl<'input> Slice<'input> {
    /// Its bytes.
    #[inline(always)]
    #[must_use]
    pub fn as_bytes(self) -> &'input [u8] {
        self.bytes
    }

    /// The `str` that it came from. That of bytes is empty.
    #[inline(always)]
    #[must_use]
    pub fn as_str(self) -> &'input str {
        // SAFETY: see `utf8_length`.
        unsafe { str::from_utf8_unchecked(self.bytes.get_unchecked(..self.utf8_length)) }
    }

    /// Whether it is a `str`, or empty.
    #[inline]
    #[must_use]
    pub fn is_str(self) -> bool {
        self.utf8_length == self.bytes.len()
    }

    /// How many bytes it has.
    #[inline(always)]
    #[must_use]
    pub fn len(self) -> usize {
        self.bytes.len()
    }

    /// Whether it has no bytes.
    #[inline]
    #[must_use]
    pub fn is_empty(self) -> bool {
        self.bytes.is_empty()
    }

    /// Whether it can be cut at `at`. Among bytes, each is a character.
    #[inline]
    #[must_use]
    pub fn is_char_boundary(self, at: usize) -> bool {
        if at < self.utf8_length { self.as_str().is_char_boundary(at) } else { at <= self.len() }
    }

    /// What lies in `range`, or nothing if it cannot be cut there.
    #[inline]
    #[must_use]
    pub fn get(self, range: Range<usize>) -> Self {
        match self.is_str() {
            true => self.as_str().get(range).unwrap_or_default().into(),
            false => self.bytes.get(range).unwrap_or_default().into(),
        }
    }

    /// The same as a `T`. It cannot panic, so it costs nothing where the result is unused.
    #[inline(always)]
    #[must_use]
    pub fn part<T: Text + ?Sized>(self, range: Range<usize>) -> &'input T {
        T::part(self, range.start, range.end)
    }

    /// Whether it is only white space.
    pub(crate) fn is_blank(self) -> bool {
        match self.is_str() {
            true => self.as_str().chars().all(|next| next.is_whitespace() || next == '\u{feff}'),
            false => self.bytes.trim_ascii().is_empty(),
        }
    }
}

/// A [`Slice`] that may own its bytes.
#[derive(Clone)]
pub(crate) struct Held<'input> {
    bytes: Cow<'input, [u8]>,
    utf8_length: usize,
}

impl<'input> From<Slice<'input>> for Held<'input> {
    #[inline]
    fn from(Slice { bytes, utf8_length }: Slice<'input>) -> Self {
        Self { bytes: bytes.into(), utf8_length }
    }
}

impl Held<'_> {
    #[inline(always)]
    pub fn slice(&self) -> Slice<'_> {
        Slice { bytes: &self.bytes, utf8_length: self.utf8_length }
    }

    pub fn into_owned(self) -> Held<'static> {
        Held { bytes: self.bytes.into_owned().into(), utf8_length: self.utf8_length }
    }
}

/// A `str` as it is, and bytes with escapes.
impl fmt::Display for Slice<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_str() {
            return formatter.write_str(self.as_str());
        }
        self.bytes.iter().try_for_each(|&byte| crate::error::write_byte(formatter, byte))
    }
}

/// As a literal of Rust.
impl fmt::Debug for Slice<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_str() {
            true => write!(formatter, "{:?}", self.as_str()),
            false => formatter.write_str(&quoted_bytes(self.bytes, usize::MAX)),
        }
    }
}

/// Whether a byte can be part of a name, a keyword or a number.
pub(crate) fn is_of_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_that_of_std_or_empty() {
        let text = "aé東😀z";
        let [of_str, of_bytes] = [Slice::from(text), text.as_bytes().into()];
        for range in (0..14).flat_map(|start| (0..14).map(move |end| start..end)) {
            let wanted = text.get(range.clone()).unwrap_or_default();
            assert_eq!((of_str.part(range.clone()), of_str.get(range.clone()).as_str()), (wanted, wanted));
            let wanted = text.as_bytes().get(range.clone()).unwrap_or_default();
            assert_eq!(
                (of_bytes.part(range.clone()), of_bytes.get(range.clone()).as_bytes()),
                (wanted, wanted)
            );
            assert_eq!((of_bytes.part(range.clone()), of_bytes.get(range).as_str()), ("", ""));
        }
    }
}
