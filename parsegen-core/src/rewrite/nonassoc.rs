//! Makes a repeated `#[nonassoc]` operator fail on the spot.
//!
//! After `a < b` no operator of that level may come. Nor may a tighter one, which belongs to `b`:
//! otherwise `a < b + c < d` could still be read as `((a < b) + c) < d`. An operator is known by its first token,
//! so there is a warning where that token could be something else.

use super::draft::{Draft, Drafts, Link, Role};
use super::facts::inherit;
use crate::diagnostic::{Diagnostic, rewrite as words};
use crate::grammar::{Associativity, RuleId, TokenSet};
use crate::id::IdVec;
use crate::machine::Floor;

/// The tokens that can follow each rule, other than as its own operators.
pub type Follow = IdVec<RuleId, TokenSet>;

/// Must run before the left-corner transform. Gives nothing if no level is `#[nonassoc]`.
pub fn follow_sets(drafts: &Drafts) -> Option<Follow> {
    let rules = &drafts.grammar.rules;
    rules.values().find(|rule| rule.levels.contains(&Associativity::None))?;
    let (mut follow, mut ended_by) = (rules.map(|_| TokenSet::default()), rules.map(|_| Vec::new()));
    for draft in drafts.all.values() {
        let returning = draft.returning(&drafts.silent_graph(draft));
        for link in links(draft).filter(|link| !matches!(link.role, Role::Operator { .. })) {
            let (Some(callee), Some(next)) = (link.callee(), link.edge.next()) else { continue };
            let callee = drafts.all[callee].rule;
            follow[callee].add(&drafts.first_tokens(draft, next));
            ended_by[callee].extend(returning[next].then_some(draft.rule));
        }
    }
    inherit(&mut follow, &ended_by);
    Some(follow)
}

pub fn forbid_chains(drafts: &mut Drafts, follow: &Option<Follow>, diagnostics: &mut Vec<Diagnostic>) {
    let (grammar, Some(follow)) = (drafts.grammar, follow) else { return };
    for function in drafts.all.ids() {
        let draft = &drafts.all[function];
        let operator = |link: &Link| match link.role {
            Role::Operator { rule, max_floor } if link.callee().is_none() => {
                Some((rule, max_floor, drafts.first_tokens(draft, link.edge.next()?)))
            }
            _ => None,
        };
        let operators = Vec::from_iter(links(draft).filter_map(operator));
        for link in drafts.all[function].places.values_mut().flat_map(|place| &mut place.links) {
            let Role::Nonassoc { rule, max_floor: own, ends_in_operand } = link.role else { continue };
            let tokens = |is_wanted: &dyn Fn(Floor) -> bool| {
                let wanted = operators.iter().filter(|(of, floor, _)| *of == rule && is_wanted(*floor));
                TokenSet::from_iter(wanted.flat_map(|(.., tokens)| tokens.iter()))
            };
            let mut others = tokens(&|floor| floor < own);
            others.add(&follow[rule]);
            link.edge.unless = tokens(&|floor| floor == own);
            if let Some(token) = link.edge.unless.intersection(&others).iter().next() {
                diagnostics.push(words::nonassoc_clash(grammar, link.edge.alternative, token));
            }
            if ends_in_operand {
                link.edge.unless.add(&tokens(&|floor| floor > own).without(&others));
            }
        }
    }
}

fn links(draft: &Draft) -> impl Iterator<Item = &Link> {
    draft.places.values().flat_map(|place| &place.links)
}
