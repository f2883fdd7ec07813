//! Makes a repeated `#[nonassoc]` operator fail on the spot.
//!
//! After `a < b` no operator of that level may come. Nor may a tighter one, which belongs to `b`: otherwise
//! `a < b + c < d` could still be read as `((a < b) + c) < d`. Both are *bans*, which last up to the next token and
//! so also reach the operands further out, as in `x = a < b < c`.

use model::grammar::Associativity;
use model::graph;
use model::lists::CollectVec;
use model::machine::{Bans, Check, FunctionId, Marker, StateId, Step};
use model::ordered::{Map, Set};

use super::table::{Stance, Table};
use crate::TooLarge;
use crate::draft::{Drafts, OperatorId};

/// `ranked` are the functions whose alternatives can be operators, each with the states of its left operands.
pub fn forbid_chains(
    ranked: Vec<(FunctionId, Vec<StateId>)>,
    drafts: &mut Drafts,
    table: &mut Table,
) -> Result<(), TooLarge> {
    let grammar = drafts.grammar;
    let is_nonassoc = |&(rule, level): &_| grammar.rules[rule].levels[level] == Associativity::None;
    let operators =
        |test: &dyn Fn(OperatorId) -> bool| Set::from_iter(table.operators.ids().filter(|&id| test(id)));
    // The edges after which some operators are banned.
    let mut sites: Vec<(FunctionId, StateId, Set<OperatorId>)> = Vec::new();
    for (function, left_operands) in ranked {
        let draft = &drafts.all[function];
        let after_operand = graph::reachable(&draft.graph(|_| true), left_operands);
        for (state, draft_state) in draft.states.iter().filter(|&(state, _)| after_operand[state]) {
            let Step::Mark(Marker::Node(alternative), _) = draft_state.edges[0].plain.step else { continue };
            let level = (draft.rule, grammar.alternatives[alternative].level);
            if is_nonassoc(&level) {
                sites.push((function, state, operators(&|id| table.operators[id].rank.contains(&level))));
            }
        }
    }
    for (function, draft) in drafts.all.iter() {
        for (state, draft_state) in draft.states.iter() {
            let Some(id) = draft_state.edges.first().and_then(|edge| edge.operand) else { continue };
            let operand = &table.operands[id];
            if operand.rank.iter().any(is_nonassoc)
                && table.operators.values().any(|it| it.rank == operand.rank)
            {
                let is_taken = |operator| {
                    table.host_of(operator) == operand.host
                        && table.stance(grammar, Some(id), operator) == Stance::Take
                };
                sites.push((function, state, operators(&is_taken)));
            }
        }
    }

    // Operators that are banned in the same states share a bit.
    let mut bits = Map::new();
    for (id, operator) in table.operators.iter() {
        let banned_at = sites.iter().map(|(.., banned)| banned.contains(&id)).collect_vec();
        if banned_at.contains(&true) {
            let unused = Bans::nth(bits.len());
            table.bans.insert(id, bits.entry(banned_at).or_insert(unused).ok_or(TooLarge(operator.host))?);
        }
    }
    for (function, state, banned) in sites.into_iter().filter(|(.., banned)| !banned.is_empty()) {
        let bans = banned.iter().fold(Bans::NONE, |all, operator| all | table.bans[operator]);
        drafts.insert_after(function, state, Step::Check(Check::Ban(bans)));
    }
    Ok(())
}
