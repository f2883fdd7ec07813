//! Names what could have come in the place of a token that does not fit.

use alloc::string::String;

use super::{Outcomes, Stacks, Stepper};
use crate::error::{Expected, quoted};
use crate::network::Half;
use crate::token::{END, Kind};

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
            // A token with another text may pass the guard, but a literal has no other.
            if kind == found && (kind == END || name == quoted(text)) {
                continue;
            }
            match self.network.half(kind) {
                Some(_) => self.spell(stacks, kind, "", &mut expected, guards),
                None => expected.add(name.into()),
            }
        }
        expected
    }

    /// Adds the split literals that go on from `before` with the token `kind`, if that is a half.
    fn spell(&mut self, stacks: Stacks, kind: Kind, before: &str, all: &mut Expected, guards: Outcomes<'_>) {
        let Some(Half { characters, wholes }) = self.network.half(kind) else { return };
        let Some(after) = self.advance(stacks, kind, guards) else { return };
        // Where the character alone would do, a literal ends with it.
        let ended = self.advance(stacks, wholes[0], guards).unwrap_or(Stacks::NONE);
        let inside = self.difference(after, ended);
        let mut text = String::from(before);
        text.push(characters[0]);
        for next in self.expected(inside, guards) {
            if next == wholes[1] {
                let mut literal = text.clone();
                literal.push(characters[1]);
                all.add(quoted(&literal));
            } else if self.network.half(next).is_some_and(|half| half.wholes[0] == wholes[1]) {
                self.spell(inside, next, &text, all, guards);
            }
        }
    }
}
