//! Works out what the runtime needs to leave out the contextual tokens that cannot come.

use model::grammar::{TokenId, TokenSet, propagate};
use model::id::IdVec;
use model::lexicon::{Automata, LexerRuleId, Rules, StateId};
use parsegen_runtime::__private::lexer::format::ORDINARY;

use super::limits::{self, Limited, Limits};

pub struct Contests {
    /// The contextual tokens that each state can lead to, and [`ORDINARY`] if it can lead to any other.
    pub prospects: IdVec<StateId, TokenSet>,
    /// The skipped tokens that lose no tie to a contextual one.
    pub sure_skips: TokenSet,
}

/// There are none if no contextual token can beat another token. Then the lexer need not follow the parser.
pub fn find(automata: &Automata, rules: &Rules, limits: &mut Limits) -> Limited<Option<Contests>> {
    let is_contextual = |rule: LexerRuleId| rules.token(rule).is_contextual;
    if !rules.all.ids().any(is_contextual) {
        return Ok(None);
    }
    let (dfa, token) = (&automata.dfa, |rule: LexerRuleId| rules.all[rule].token);
    let prospect = |rule| if is_contextual(rule) { token(rule) } else { TokenId(ORDINARY.into()) };
    let mut prospects: IdVec<_, TokenSet> =
        dfa.rows.ids().map(|it| dfa.tied(it).map(prospect).collect()).collect();
    propagate(&dfa.graph(), &mut prospects);
    limits.check(prospects.values().map(TokenSet::len).sum(), limits::TRANSITIONS)?;

    let has_rival = |state: StateId| {
        let beats = |own| prospects[state].iter().any(|other| other != own && other.kind() != ORDINARY);
        dfa.tied(state).map(token).any(beats)
    };
    // Nothing is known of the rivals of a rule that the runtime searches.
    let searched = || automata.recursive.iter().chain(&automata.counted).map(|&(rule, _)| rule);
    if searched().next().is_none() && !dfa.rows.ids().any(has_rival) {
        return Ok(None);
    }
    let mut doubtful = TokenSet::from_iter(searched().map(token));
    for state in dfa.rows.ids().filter(|&state| dfa.tied(state).any(is_contextual)) {
        doubtful.add(&dfa.tied(state).map(token).collect());
    }
    let is_sure = |&id: &TokenId| {
        rules.grammar.tokens[id].is_skipped && !doubtful.contains(id) && !searched().any(is_contextual)
    };
    Ok(Some(Contests { prospects, sure_skips: rules.grammar.tokens.ids().filter(is_sure).collect() }))
}
