//! Gives every decision of a machine the cheapest exact method.
//!
//! 1. `flat` copies each function for each floor, and `sets` finds the tokens that open each edge.
//! 2. `included` closes an edge to a token where a preferred edge can parse all that it can.
//! 3. A token that still opens several edges is settled in `choose`: by `guards`, by an automaton that
//!    `explore` builds within a budget, or else by adaptive prediction. `claims` says which edge wins a tie.
//!
//! These steps let a counter allow any number of rounds. What tells two edges apart then does so at every count, and
//! where they meet, prediction decides with the true counts.
//!
//! The closed edges stay closed in the serialized network. So the stepper is deterministic wherever the parser
//! needs one token, and prediction never follows a reading that has already lost.

mod automaton;
mod begun;
mod branches;
mod choose;
mod claims;
mod explore;
mod flat;
mod glossary;
mod guards;
mod hooks;
mod included;
mod notes;
mod numbering;
mod openings;
mod report;
mod sets;
mod table;
#[cfg(test)]
mod tests;
mod words;

use model::decision::Decided;
use model::grammar::Grammar;
use model::machine::Machine;
use parsegen_runtime::__private::predict::Network;

use self::choose::Chooser;
use self::claims::Claims;
use self::flat::Flat;
use self::glossary::Glossary;
use self::guards::Hoisted;
pub use self::openings::openings;
use self::sets::Sets;
use self::table::Counts;
pub use report::report;

/// Decides every state that has several edges. It cannot fail: `report` says what the grammar may not do.
pub fn decide(grammar: &Grammar, machine: &Machine) -> Decided {
    let numbering = numbering::number(machine);
    let mut flat = Flat::new(grammar, machine, &numbering);
    let sets = Sets::new(&flat);
    let hoisted = Hoisted::new(grammar, &flat, &sets);
    sets.narrow(&mut flat);
    let claims = Claims::new(&flat, &sets);
    let closed_by_guards = included::close_outranked(&mut flat, &sets, &hoisted, &claims);

    let analysed =
        table::serialize(grammar, &flat, &sets, &sets.callers(&flat), Counts::Unknown, &Glossary::default());
    let (guards, network) = ((&hoisted, closed_by_guards), Network::new(&analysed));
    let mut chosen = Chooser::new(grammar, &flat, &sets, guards, &claims, network).choose_all(machine);
    notes::add(&mut chosen.decisions, &flat, &sets, &hoisted);
    let glossary = glossary::glossary(grammar, machine, &numbering, &flat, &sets);
    hooks::reveal(grammar, &mut flat);
    let table = table::serialize(grammar, &flat, &sets, &chosen.races, Counts::Exact, &glossary);
    let followers = if grammar.policies.has_no_lexer { sets.followers(&flat) } else { Default::default() };
    Decided { decisions: chosen.decisions, table, numbering, conflicts: chosen.conflicts, followers }
}
