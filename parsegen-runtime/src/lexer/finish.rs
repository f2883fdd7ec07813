//! What a finisher says of its token.

use crate::text::Slice;

/// The answer of a function that `#[finish(path)]` names, which finds the end of a token.
///
/// The function gets what the token's body has matched, and the rest of the input. For a length in one byte:
///
/// ```
/// # use parsegen_runtime::Finish;
/// fn payload(matched: &[u8], _rest: &[u8]) -> Finish {
///     Finish::Take(matched[0].into())
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// So many bytes of the rest belong to the token too. If the rest is shorter, the token is incomplete.
    Take(usize),
    /// The input ends before the token does, so the error [is incomplete](crate::Error::is_incomplete).
    Incomplete,
    /// This is no token, whatever may follow.
    Invalid,
}

/// Either of the types that a finisher may return.
#[derive(Clone, Copy)]
pub enum Answer {
    /// `None` is [`Finish::Incomplete`]. A length that the rest lacks makes only the match an invalid token.
    Length(Option<usize>),
    /// See [`Finish`].
    Finish(Finish),
}

impl Answer {
    pub(super) fn finish(self) -> Finish {
        match self {
            Self::Length(length) => length.map_or(Finish::Incomplete, Finish::Take),
            Self::Finish(finish) => finish,
        }
    }
}

impl From<Option<usize>> for Answer {
    #[inline]
    fn from(length: Option<usize>) -> Self {
        Self::Length(length)
    }
}

impl From<Finish> for Answer {
    #[inline]
    fn from(finish: Finish) -> Self {
        Self::Finish(finish)
    }
}

/// The user's function, as a table holds it.
pub type Finisher = fn(Slice<'_>, Slice<'_>) -> Answer;

/// Calls the user's `function`.
#[inline]
pub fn finish<T: crate::Text + ?Sized, Output: Into<Answer>>(
    function: fn(&T, &T) -> Output,
    matched: Slice<'_>,
    rest: Slice<'_>,
) -> Answer {
    function(matched.part(0..matched.len()), rest.part(0..rest.len())).into()
}
