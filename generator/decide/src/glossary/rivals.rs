//! Finds the patterns that may match the same text, so that a message can say which one a text was read as.
//!
//! It compares only the ASCII characters that they hold and start with. A wrong guess adds a true but idle remark.

use model::grammar::{FragmentId, Grammar, Pattern, TokenId, TokenSet};
use model::graph;
use model::id::IdVec;
use model::lists::CollectVec;
use model::ordered::Map;

/// A mode with more patterns than this is not searched, since all pairs are compared.
const MAX_PATTERNS: usize = 256;

/// Sets of ASCII characters, a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Shape {
    first: u128,
    all: u128,
    may_be_empty: bool,
}

/// For each token with many texts, those that could have been meant. The `spelled` ones have one text.
pub fn rivals(grammar: &Grammar, spelled: &TokenSet) -> Map<TokenId, TokenSet> {
    let mut fragments = grammar.fragments.map(|_| Shape::default());
    graph::fixpoint(&grammar.fragments.map(|fragment| fragment.pattern.mentions()), |id| {
        let shape = shape(&grammar.fragments[id].pattern, &fragments);
        std::mem::replace(&mut fragments[id], shape) != shape
    });
    let mut rivals: Map<TokenId, TokenSet> = Map::new();
    for mode in grammar.modes.values() {
        let is_pattern = |id| {
            let token = &grammar.tokens[id];
            !spelled.contains(id) && !token.is_skipped && token.literal.is_none() && !token.is_made_by_lexer()
        };
        let rules = mode.rules.iter().filter(|rule| is_pattern(rule.token));
        let shapes = rules.map(|rule| (rule.token, shape(&rule.pattern, &fragments))).collect_vec();
        for &(found, own) in shapes.iter().filter(|_| shapes.len() <= MAX_PATTERNS) {
            // A contextual token that could come would have won.
            for &(wanted, other) in
                shapes.iter().filter(|(it, _)| *it != found && !grammar.tokens[*it].is_contextual)
            {
                if own.first & other.first != 0 && [own.all, other.all].contains(&(own.all | other.all)) {
                    rivals.entry(found).or_default().insert(wanted);
                }
            }
        }
    }
    rivals
}

fn shape(pattern: &Pattern, fragments: &IdVec<FragmentId, Shape>) -> Shape {
    const EMPTY: Shape = Shape { first: 0, all: 0, may_be_empty: true };
    let bits =
        |low: char, high: char| (low as u32..=(high as u32).min(127)).fold(0, |bits, code| bits | 1 << code);
    let one_of = |all| Shape { first: all, all, may_be_empty: false };
    let then = |one: Shape, other: Shape| Shape {
        first: one.first | if one.may_be_empty { other.first } else { 0 },
        all: one.all | other.all,
        may_be_empty: one.may_be_empty && other.may_be_empty,
    };
    match pattern {
        Pattern::Literal { text, nocase } => text.chars().fold(EMPTY, |shape, next| {
            let cases =
                if *nocase { [next.to_ascii_lowercase(), next.to_ascii_uppercase()] } else { [next; 2] };
            then(shape, one_of(bits(cases[0], cases[0]) | bits(cases[1], cases[1])))
        }),
        Pattern::Class(ranges) => {
            let ascii = ranges.iter().take_while(|(low, _)| low.is_ascii());
            one_of(ascii.fold(0, |all, &(low, high)| all | bits(low, high)))
        }
        Pattern::Sequence(parts) => parts.iter().fold(EMPTY, |all, part| then(all, shape(part, fragments))),
        Pattern::Choice(choices) => choices.iter().fold(Shape::default(), |all, choice| {
            let Shape { first, all: own, may_be_empty } = shape(choice, fragments);
            Shape {
                first: all.first | first,
                all: all.all | own,
                may_be_empty: all.may_be_empty || may_be_empty,
            }
        }),
        Pattern::Repeat { pattern, min, .. } => {
            let inner = shape(pattern, fragments);
            Shape { may_be_empty: inner.may_be_empty || *min == 0, ..inner }
        }
        Pattern::Fragment(fragment) => fragments[*fragment],
        Pattern::End | Pattern::Condition { .. } | Pattern::Assertion { .. } | Pattern::Hook(_) => EMPTY,
    }
}
