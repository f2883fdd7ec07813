//! Passes `#[prefer]` on from an alternative that is only a rule, where the two are left-recursive together.
//!
//! ```text
//! e   ::= ID > e e > "-" e > #[prefer] sub;
//! sub ::= e "-" e;
//! ```
//!
//! The marked alternative is reached only after the `-` is taken, so a copy of `sub` claims its tokens instead.

use model::grammar::Preference;
use model::machine::{Claim, FunctionId, Step};
use model::ordered::Map;

use super::TooLarge;
use super::draft::Drafts;

pub fn pass_marks_on(drafts: &mut Drafts) -> Result<(), TooLarge> {
    let grammar = drafts.grammar;
    if !grammar
        .alternatives
        .values()
        .any(|it| it.preference == Preference::Prefer && it.sole_rule().is_some())
    {
        return Ok(());
    }
    let (cycle_of, mut copies) = (drafts.cycle_of(), Map::<FunctionId, FunctionId>::new());
    let mut work = Vec::from_iter(drafts.all.ids().map(|function| (function, function)));
    while let Some((function, original)) = work.pop() {
        for state in drafts.all[function].places.ids() {
            let Some(link) = drafts.all[function].places[state].links.first() else { continue };
            let (Some(callee), alternative) = (link.callee(), link.edge.alternative) else { continue };
            let written = &grammar.alternatives[alternative];
            let is_unit = written.sole_rule().is_some()
                && grammar.rules[written.rule].alternatives.contains(&alternative);
            let is_marked = written.preference == Preference::Prefer || function != original;
            let is_corner = cycle_of[original].is_some() && cycle_of.get(callee) == Some(&cycle_of[original]);
            if !is_unit || !is_marked || !is_corner || link.operator.is_some() {
                continue;
            }
            drafts.spend(drafts.all[callee].places.len(), written.rule)?;
            let copy = *copies.entry(callee).or_insert_with(|| {
                let mut copy = drafts.all[callee].clone();
                copy.name = format!("{}_preferred", copy.name);
                let links = copy.places.values_mut().flat_map(|place| &mut place.links);
                links
                    .filter(|link| link.edge.step.may_consume())
                    .for_each(|link| link.edge.claim = Claim::Yes);
                let copy = drafts.all.push(copy);
                work.push((copy, callee));
                copy
            });
            drafts.all[function].places[state].links[0].edge.step = Step::Call(copy, 0);
        }
    }
    Ok(())
}
