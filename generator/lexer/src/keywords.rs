//! Takes keywords out of the automaton.
//!
//! Where another rule matches a keyword's text anyway, leaving the keyword out changes the length of no
//! token. That rule *hides* the keyword: its text is looked up after the match. So a thousand keywords add
//! no state to the loop of an identifier.

use model::lexicon::{Alphabet, ClassId, Dfa, Keyword, Keywords, Letter, LexerRuleId, Rules, StateId};
use model::lists::CollectVec;
use model::ordered::Sort;

use super::alphabet::Partition;
use super::conditions::Evidence;
use super::determinize::Determinizer;
use super::expression::{Expressions, Set, Sets};
use super::limits::{Limited, Limits};
use super::nfa::{Entry, Fork, Nfa, Node};

/// A rule with more words than this, or longer ones, stays in the automaton.
const MAX_WORDS: usize = 2_000;
const MAX_LETTERS: usize = 100;
/// The table has 16 bits for a keyword.
const MAX_KEYWORDS: usize = 60_000;

/// The keywords, and the entries of the rules that are left for the automaton.
pub fn extract(
    nfa: &Nfa,
    searched: &Nfa,
    expressions: &Expressions,
    rules: &Rules,
    limits: &mut Limits,
) -> Limited<(Keywords, Vec<Entry>)> {
    let sets = &expressions.sets;
    // Only within the horizon does the automaton know which rules match a word.
    let is_near = |word: &Vec<Letter>| nfa.horizon.is_none_or(|horizon| word.len() < horizon as usize);
    let (mut candidates, mut left) = (Vec::new(), Vec::new());
    for entry in &nfa.entries {
        let rule = rules.all[entry.rule];
        let is_whole = rule.finisher.is_none() && rule.keeps.is_none() && is_ordinary(rules, entry.rule);
        match words(nfa, entry, sets).filter(|words| is_whole && words.iter().all(is_near)) {
            Some(words) => candidates.push((entry, words)),
            None => left.push(entry.clone()),
        }
    }

    let partition = Partition::new(sets, nfa.sets_of(&left).chain(searched.sets()), limits)?;
    let evidence = Evidence::new(expressions, searched, &partition, limits)?;
    let mut others = Determinizer::new(nfa, &left, &partition, &evidence, rules, limits)?;
    let mut keywords = Vec::new();
    for (entry, words) in candidates {
        let start = others.dfa.starts[rules.mode_of[entry.rule]];
        let mut is_hidden = keywords.len() + words.len() <= MAX_KEYWORDS;
        for word in &words {
            is_hidden = is_hidden && hides(&mut others, start, word)?;
        }
        if is_hidden {
            let keyword = |letters| Keyword { rule: entry.rule, letters, matched_by: Vec::new() };
            keywords.extend(words.into_iter().map(keyword));
        } else {
            left.push(entry.clone());
        }
    }
    left.order_by(|entry| entry.rule);
    Ok((Keywords(keywords), left))
}

/// Notes for each keyword which rules the automaton accepts for its text.
pub fn find_hiders(keywords: &mut Keywords, dfa: &Dfa, alphabet: &Alphabet, rules: &Rules) {
    for keyword in &mut keywords.0 {
        let start = vec![dfa.starts[rules.mode_of[keyword.rule]]];
        let ends = keyword.letters.iter().fold(start, |states, &letter| step(dfa, alphabet, &states, letter));
        keyword.matched_by = ends.iter().filter_map(|&state| dfa.accepted[state]).collect_vec();
    }
}

/// Whether `rule` competes everywhere, and gives the parser a token where it wins.
fn is_ordinary(rules: &Rules, rule: LexerRuleId) -> bool {
    !rules.token(rule).is_skipped && !rules.token(rule).is_contextual
}

fn letter_of(set: &Set) -> Option<Letter> {
    let (character, nocase) = match set[..] {
        [(first, last)] if first == last => (first, false),
        [(upper @ 0x41..=0x5a, last), lower] if upper == last && lower == (upper + 0x20, upper + 0x20) => {
            (lower.0, true)
        }
        _ => return None,
    };
    Some(Letter { character: char::from_u32(character)?, nocase })
}

/// All that a rule matches, if that is a few words.
fn words(nfa: &Nfa, entry: &Entry, sets: &Sets) -> Option<Vec<Vec<Letter>>> {
    let mut words = Vec::new();
    let mut work = vec![(entry.node, Vec::new())];
    // Choices in a row multiply the words, and a loop of empty forks would never end.
    for _ in 0..8 * entry.nodes.len() {
        let Some((node, mut word)) = work.pop() else { return Some(words) };
        match nfa.nodes[node] {
            Node::Read(set, next) if word.len() < MAX_LETTERS => {
                word.push(letter_of(&sets[set])?);
                work.push((next, word));
            }
            Node::Fork(first, second, Fork::Plain) => work.extend([(second, word.clone()), (first, word)]),
            Node::Jump(next) => work.push((next, word)),
            Node::Return if !word.is_empty() && words.len() < MAX_WORDS => words.push(word),
            _ => return None,
        }
    }
    None
}

/// Whether another rule, such as a name, matches `word` in every letter case, so that a look-up can find it.
fn hides(others: &mut Determinizer, start: StateId, word: &[Letter]) -> Limited<bool> {
    // Punctuation stays in the automaton, which finds it faster than a look-up would.
    if matches!(word, [only] if !only.character.is_alphanumeric() && only.character != '_') {
        return Ok(false);
    }
    let mut states = others.dfa.settled(vec![start], None);
    states.iter().try_for_each(|&state| others.expand(state))?;
    for &letter in word {
        states = step(&others.dfa, &others.partition.alphabet, &states, letter);
        states.iter().try_for_each(|&state| others.expand(state))?;
    }
    Ok(states.iter().all(|&state| {
        let is_matched = others.dfa.accepted[state].is_some_and(|rule| !others.rules.token(rule).is_skipped)
            && others.dfa.tied(state).any(|rule| is_ordinary(others.rules, rule));
        // A match that takes in the end of the input is the longer one, and gives way to no keyword.
        is_matched && others.dfa.next(state, ClassId::END) == StateId::DEAD
    }))
}

fn step(dfa: &Dfa, alphabet: &Alphabet, states: &[StateId], letter: Letter) -> Vec<StateId> {
    let mut reached = Vec::new();
    for class in letter.cases().map(|case| alphabet.class(case)) {
        reached.extend(dfa.after(states, class));
    }
    reached.order();
    reached.dedup();
    reached
}
