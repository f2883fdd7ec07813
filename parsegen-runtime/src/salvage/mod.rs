//! Values from broken text: the runtime of the functions in the module `recover`.
//!
//! No action may run twice, and a repair may lie before its error. So the tokens are made a sentence first, and only
//! then do actions run. One parser does both jobs: in a dry run it only tells whether the tokens fit.

mod damage;
mod list;
mod listed;
mod referee;

use alloc::vec;
use alloc::vec::Vec;

pub use self::damage::{Damage, End, Known, Part, Place, Push, Run, Stretch, append, end};
pub use self::list::{List, Row};
pub use self::listed::{Listed, Rowed};
pub(crate) use self::referee::Doubt;
use crate::error::{merge, too_long};
use crate::leaves::Leaves;
use crate::network::Network;
use crate::recover::{Recover, Recovery};
use crate::text::Slice;
use crate::{Error, ErrorWith};

/// How a run of the parser ended. Only a dry run fails without saying why, and only where a token did not fit.
pub type Outcome<V> = Result<Option<V>, Option<Error>>;

/// Runs the entry rule.
pub type Parse<'a, 'input, T, V, E> =
    &'a mut dyn FnMut(Listed<'_, 'input, T>, &mut Damage<'input, E>) -> Outcome<V>;

/// The value, unless a break has reached the entry rule, and all the errors in order.
pub type Salvaged<V, E> = (Option<V>, Vec<ErrorWith<E>>);

/// All that `parse` can make of `list`. Where that is no sentence, `recover` repairs the `leaves` of the same text.
pub fn salvage<'input, T, V, E>(
    mut list: List<'input, T>,
    leaves: &mut dyn FnMut(&List<'input, T>) -> Leaves<'input>,
    (network, entry, recover): (Network<'input>, usize, Recover),
    parse: Parse<'_, 'input, T, V, E>,
) -> Salvaged<V, E> {
    if list.is_too_long {
        return (None, vec![too_long("recovery").into()]);
    }
    let (mut damage, mut errors) = (Damage::new(true), Vec::new());
    if let Err(None) = parse(Listed::new(&mut list), &mut damage) {
        let leaves = leaves(&list);
        let Recovery { repairs, errors: found, leaves: read_again } = recover(network, entry, &leaves);
        let Some(repairs) = repairs else { return (None, found.into_iter().map(Into::into).collect()) };
        list.repair(read_again.as_ref().unwrap_or(&leaves), &repairs);
        (damage, errors) = (Damage::new(true), found);
        if parse(Listed::new(&mut list), &mut damage).is_err() {
            damage.referee().wary_until = usize::MAX;
        }
        list.settle_made_up();
    }
    let mut damage = damage.followed_by(false);
    finish(list.text, parse(Listed::new(&mut list), &mut damage), damage, errors)
}

/// The same for a parser that reads the text itself, unless `check` finds that it needs a repair.
#[inline]
pub fn salvage_sentence<'input, V, E, S: ?Sized>(
    text: impl Into<Slice<'input>>,
    state: &mut S,
    check: impl FnOnce(&mut Damage<'input, E, Known<true>>, &mut S) -> Outcome<V>,
    parse: impl FnOnce(&mut Damage<'input, E, Known<false>>, &mut S) -> Outcome<V>,
) -> Option<Salvaged<V, E>> {
    let mut damage = Damage::new(Known);
    check(&mut damage, state).ok()?;
    let mut damage = damage.followed_by(Known);
    Some(match parse(&mut damage, state) {
        Ok(value) if damage.is_clean() => (value, Vec::new()),
        outcome => finish(text.into(), outcome, damage, Vec::new()),
    })
}

/// The result in a grammar without the option `error`.
#[inline]
#[must_use]
pub fn without_actions<V>((value, errors): Salvaged<V, ()>) -> (Option<V>, Vec<Error>) {
    (value, if errors.is_empty() { Vec::new() } else { errors.into_iter().map(Into::into).collect() })
}

fn finish<V, E>(
    text: Slice<'_>,
    outcome: Outcome<V>,
    mut damage: Damage<'_, E, impl Run>,
    errors: Vec<Error>,
) -> Salvaged<V, E> {
    let of_guards = damage.referee.take().map(|referee| referee.0.errors).unwrap_or_default();
    let mut errors = merge(errors, of_guards, Error::span);
    let value = match outcome {
        Ok(value) => value.filter(|_| !damage.has_breaks()),
        Err(error) => {
            // As in a tree, the first error stays the one that the plain function gives.
            let later = errors.split_off(errors.len().min(1));
            errors.extend(merge(later, Vec::from_iter(error), Error::span));
            None
        }
    };
    (
        value,
        merge(errors.into_iter().map(Into::into).collect(), damage.into_errors(text), |error| error.span()),
    )
}
