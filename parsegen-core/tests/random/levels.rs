//! What levels mean, as docs/ambiguity.md says it. In a model with levels, `r0` is the rule that has operators.

use crate::model::{Alternative, Grouping, Model, Symbol};

/// A rule and one of its levels, for each rule with levels on the way down from `r0`.
pub type Rank = Vec<(usize, usize)>;

/// What can follow an item inside its operator.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum End {
    Required,
    Optional,
    Nothing,
    /// Whatever does, the item is marked `#[tighter]`.
    Tighter,
}

/// A mention of `r0` after which nothing need follow.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Operand {
    pub rank: Rank,
    pub end: End,
}

/// What an operand does with an operator that comes after it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stance {
    Takes,
    /// Only if no reading ends the operand there.
    TakesReluctantly,
    Refuses,
    Unranked,
}

pub fn stance(model: &Model, operand: Option<&Operand>, operator: &Rank) -> Stance {
    let Some(Operand { rank, end }) = operand else {
        return if operator.is_empty() { Stance::Unranked } else { Stance::Takes };
    };
    let common = Vec::from_iter(rank.iter().zip(operator).take_while(|(own, other)| own.0 == other.0));
    let Some(&(&(rule, own), &(_, other))) =
        common.iter().find(|(own, other)| own != other).or(common.last())
    else {
        return Stance::Unranked;
    };
    match (other.cmp(&own), model.rules[rule].groupings[own], end) {
        (std::cmp::Ordering::Less, ..) => Stance::Takes,
        (std::cmp::Ordering::Equal, Grouping::Right, End::Optional | End::Nothing) => Stance::Takes,
        (std::cmp::Ordering::Equal, Grouping::None, _) => Stance::Refuses,
        (_, _, End::Optional) => Stance::TakesReluctantly,
        _ => Stance::Refuses,
    }
}

/// Whether the item at `index` ends one of two alternatives that are alike so far, of which one is marked.
pub fn dangles(siblings: &[Alternative], own: &Alternative, index: usize) -> bool {
    siblings
        .iter()
        .any(|other| (own.is_preferred || other.is_preferred) && last_shared_item(own, other) == Some(index))
}

/// Where the shorter of two alternatives ends, if the other starts with all of it.
pub fn last_shared_item(one: &Alternative, other: &Alternative) -> Option<usize> {
    let is_plain = |symbol: &Symbol| matches!(symbol, Symbol::Token(_) | Symbol::Rule { .. });
    let mut pairs = one.items.iter().zip(&other.items);
    let shared = pairs.len();
    let is_rival = one.level == other.level && one.items.len() != other.items.len() && shared > 1;
    (is_rival && pairs.all(|(one, other)| is_plain(&one.symbol) && one.symbol.is_like(&other.symbol)))
        .then(|| shared - 1)
}

/// The rule with levels that ends an operator of `r0`, and so gives it one level for each of its own.
pub fn ranked_tail(model: &Model, rule: usize, alternative: &Alternative) -> Option<usize> {
    let [first, .., last] = &alternative.items[..] else { return None };
    let tail = last.symbol.rule().filter(|&tail| rule == 0 && tail != 0 && first.symbol.rule() == Some(0))?;
    let mut inner = model.rules[tail].alternatives.iter();
    let has_operand = inner.any(|it| it.items.last().and_then(|last| last.symbol.rule()) == Some(0));
    (has_operand && !model.rules[tail].groupings.is_empty() && !model.starts_with(tail, 0)).then_some(tail)
}
