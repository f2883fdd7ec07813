//! Spells a class of characters in bytes, for a grammar with the option `bytes`.

use std::iter::once;

use model::grammar::Pattern;
use model::lists::CollectVec;
use model::only_or;
use regex_syntax::utf8::{Utf8Range, Utf8Sequence, Utf8Sequences};

use super::patterns;

/// Matches the UTF-8 of one character of these sorted `ranges`.
pub fn class(ranges: &[(char, char)]) -> Pattern {
    let sequences = ranges.iter().flat_map(|&(first, last)| Utf8Sequences::new(first, last)).collect_vec();
    choice(&sequences, 0)
}

/// What follows the first `depth` bytes, on which `sequences` agree. Sharing keeps the automaton of `\w` small.
fn choice(sequences: &[Utf8Sequence], depth: usize) -> Pattern {
    // The bytes that each distinct rest follows.
    let mut branches: Vec<(Vec<_>, Option<Pattern>)> = Vec::new();
    for alike in sequences.chunk_by(|one, next| one.as_slice()[depth] == next.as_slice()[depth]) {
        let Utf8Range { start, end } = alike[0].as_slice()[depth];
        let rest = (alike[0].len() > depth + 1).then(|| choice(alike, depth + 1));
        match branches.iter_mut().find(|(_, known)| *known == rest) {
            Some((bytes, _)) => bytes.push((start.into(), end.into())),
            None => branches.push((vec![(start.into(), end.into())], rest)),
        }
    }
    let branches = branches.into_iter().map(|(bytes, rest)| {
        let first = Pattern::Class(patterns::class(&bytes, false));
        only_or(once(first).chain(rest).collect_vec(), Pattern::Sequence)
    });
    only_or(branches.collect_vec(), Pattern::Choice)
}
