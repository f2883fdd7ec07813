//! Puts errors in the order of their places. The standard stable sort takes long to compile, and again for each type.

use alloc::vec::Vec;

use crate::Span;

/// The errors of two lists by their places. Each list keeps its order, and on a tie `first` leads.
pub(crate) fn merge<X>(first: Vec<X>, second: Vec<X>, span: fn(&X) -> Span) -> Vec<X> {
    let (mut all, mut second) = (Vec::new(), second.into_iter().peekable());
    for error in first {
        all.extend(core::iter::from_fn(|| second.next_if(|other| span(other).start < span(&error).start)));
        all.push(error);
    }
    all.extend(second);
    all
}

/// On a tie they keep their order.
pub(crate) fn sorted<X>(mut errors: Vec<X>, span: fn(&X) -> Span) -> Vec<X> {
    if errors.is_sorted_by_key(|error| span(error).start) {
        return errors;
    }
    let later = errors.split_off(errors.len() / 2);
    merge(sorted(errors, span), sorted(later, span), span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_as_the_standard_stable_sort_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..50 {
            let mut spans = Vec::from_iter((0..length).map(|end| Span { start: random.usize(..9), end }));
            let ours = sorted(spans.clone(), |&span| span);
            spans.sort_by_key(|span| span.start);
            assert_eq!(ours, spans);
        }
    }
}
