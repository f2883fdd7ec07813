//! Names what could have come in the place of a token that does not fit.

use super::{Outcomes, Stacks, Stepper};
use crate::error::{Expected, is_ordinary, quoted};
use crate::text::Slice;
use crate::token::{END, INVALID, Kind};

impl Stepper<'_> {
    /// What `stacks` could have consumed instead of `text`, a token of the kind `found`.
    ///
    /// Only the guards that say the same before every token count. `logged` tells of those that read `state`.
    pub(crate) fn expected_instead(
        &mut self,
        stacks: Stacks,
        found: Kind,
        text: Slice<'_>,
        logged: Outcomes<'_>,
    ) -> Expected {
        let network = self.network;
        let guards = &mut |guard| network.guard(guard, None).or_else(|| logged(guard));
        let mut kinds = self.expected(stacks, guards);
        let (is_refused, name) = (kinds.contains(&found), network.name(found));
        let mut expected = Expected { is_refused, found: name.into(), ..Expected::default() };
        // A token with another text may pass the guard, but a literal has no other.
        kinds.retain(|&kind| kind != found || (kind != END && name != quoted(text)));
        expected.is_misread = kinds.iter().any(|&wanted| network.is_rival(found, wanted));
        // A token of another mode is no strange text either. It only cannot come here.
        let is_spelled = |kind| network.spelling(kind).is_some_and(|it| it.as_bytes() == text.as_bytes());
        expected.is_familiar = found == INVALID
            && (is_ordinary(text, network.skips_nothing()) || (0..network.tokens()).any(is_spelled));
        let summary = self.summary(stacks, &kinds);
        summary.phrases.iter().for_each(|&phrase| expected.list(network.phrase(phrase), false));
        for kind in kinds {
            self.names_of(stacks, kind, network.name(kind), guards, &mut |name, _| {
                expected.add(name);
                if summary.tokens.contains(&kind) {
                    expected.list(name, network.is_delimiter(kind));
                }
            });
        }
        expected
    }

    /// Gives `add` the `name` of an expected token, and its text if it has only one. For the beginning of some split
    /// literals, it gives those that `stacks` can read instead.
    pub(crate) fn names_of(
        &mut self,
        stacks: Stacks,
        kind: Kind,
        name: &str,
        guards: Outcomes<'_>,
        add: &mut dyn FnMut(&str, Option<&str>),
    ) {
        let Some((_, mut literals)) = self.network.half(kind) else {
            return add(name, self.network.spelling(kind));
        };
        while let Some((literal, name)) = literals.next().zip(literals.next()) {
            if self.takes_split(stacks, literal, guards) == Some(true) {
                add(name, Some(literal));
            }
        }
    }

    /// Whether `stacks` can read `literal` as one, and not only as several literals that touch.
    fn takes_split(&mut self, mut stacks: Stacks, literal: &str, guards: Outcomes<'_>) -> Option<bool> {
        let (network, mut last) = (self.network, END);
        for (character, next) in literal.chars().zip(literal.chars().skip(1)) {
            let mut halves = (0..network.tokens()).filter_map(|kind| Some((kind, network.half(kind)?.0)));
            let (kind, half) = halves.find(|(_, half)| half.characters == [character, next])?;
            let after = self.advance(stacks, kind, guards)?;
            if self.advance(stacks, half.wholes[0], guards) == Some(after) {
                return Some(false);
            }
            (stacks, last) = (after, half.wholes[1]);
        }
        Some(self.advance(stacks, last, guards).is_some())
    }
}
