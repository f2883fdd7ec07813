//! Names what could have come in the place of a token that does not fit.

use alloc::string::String;

use super::{Outcomes, Stacks, Stepper};
use crate::error::{Expected, quoted};
use crate::network::Half;
use crate::token::{END, Kind};

/// How many characters of a split literal are spelled out. Lists that close one another have no last one.
const MAX_SPELLED: usize = 8;

impl Stepper<'_> {
    /// What `stacks` could have consumed instead of `text`, a token of the kind `found`.
    ///
    /// Only the guards that say the same before every token count. `logged` tells of those that read `state`.
    pub(crate) fn expected_instead(
        &mut self,
        stacks: Stacks,
        found: Kind,
        text: &str,
        logged: Outcomes<'_>,
    ) -> Expected {
        let network = self.network;
        let guards = &mut |guard| network.guard(guard, None).or_else(|| logged(guard));
        let mut expected = Expected::default();
        for kind in self.expected(stacks, guards) {
            let name = self.network.name(kind);
            expected.is_refused |= kind == found;
            if self.network.half(kind).is_some() {
                self.spell(stacks, kind, "", &mut expected, guards);
            } else if kind != found || (kind != END && name != quoted(text)) {
                // A token with another text may pass the guard, but a literal has no other.
                expected.add(name.into());
            }
        }
        expected
    }

    /// Adds the split literals that go on from `before` with the token `kind`, if that is a half.
    fn spell(&mut self, stacks: Stacks, kind: Kind, before: &str, all: &mut Expected, guards: Outcomes<'_>) {
        let Some(Half { characters, wholes }) = self.network.half(kind) else { return };
        let Some(after) = self.advance(stacks, kind, guards) else { return };
        // Where it leads to the same as the character alone, it begins no longer literal.
        if self.advance(stacks, wholes[0], guards) == Some(after) || before.len() >= MAX_SPELLED {
            return;
        }
        let mut text = String::from(before);
        text.push(characters[0]);
        for next in self.expected(after, guards) {
            if next == wholes[1] {
                let mut literal = text.clone();
                literal.push(characters[1]);
                all.add(quoted(&literal));
            } else if self.network.half(next).is_some_and(|half| half.wholes[0] == wholes[1]) {
                self.spell(after, next, &text, all, guards);
            }
        }
    }
}
