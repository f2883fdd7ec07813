//! What the form of a grammar tells of its tokens: which have one text, and which close or separate.

use model::grammar::{Grammar, Item, MAX_NESTING, Pattern, Symbol, TokenId, TokenSet};
use model::lists::CollectVec;
use model::ordered::Map;
use parsegen_runtime::__private::predict::is_punctuation;

/// A longer text than this, in bytes, is no keyword.
const MAX_SPELLING: usize = 64;

/// The text of each token that has only one, but for letter case.
pub fn spellings(grammar: &Grammar) -> Vec<(TokenId, String)> {
    let mut patterns: Map<TokenId, Vec<&Pattern>> = Map::new();
    for rule in grammar.lexer_rules().filter(|rule| rule.finisher.is_none()) {
        patterns.entry(rule.token).or_default().push(&rule.pattern);
    }
    let encoding = grammar.options.encoding;
    let mut spellings = Vec::new();
    for (id, token) in grammar.tokens.iter().filter(|(_, token)| !token.is_skipped) {
        let literal = token.literal.clone().filter(|_| grammar.is_literal(id));
        let spelled = literal
            .or_else(|| common_text(grammar, patterns.get(&id)?, &mut { MAX_NESTING * MAX_SPELLING }, 0));
        let text = spelled.and_then(|spelled| String::from_utf8(encoding.bytes(&spelled)).ok());
        spellings.extend(text.filter(|text| !text.is_empty()).map(|text| (id, text)));
    }
    spellings
}

/// The one text of all of `patterns`. Fragments may refer to each other, so `steps` and `depth` end the search.
fn common_text(grammar: &Grammar, patterns: &[&Pattern], steps: &mut usize, depth: usize) -> Option<String> {
    let (first, others) = patterns.split_first()?;
    let common = text(grammar, first, steps, depth)?;
    let is_same = |other: &&Pattern| {
        text(grammar, other, steps, depth).is_some_and(|it| it.eq_ignore_ascii_case(&common))
    };
    others.iter().all(is_same).then_some(common)
}

fn text(grammar: &Grammar, pattern: &Pattern, steps: &mut usize, depth: usize) -> Option<String> {
    *steps = steps.checked_sub(1).filter(|_| depth < MAX_NESTING)?;
    let text = match pattern {
        Pattern::Literal { text, .. } => text.clone(),
        Pattern::Class(ranges) => {
            let &(first, _) = ranges.first()?;
            let is_same = |&(low, high): &(char, char)| low == high && low.eq_ignore_ascii_case(&first);
            ranges.iter().all(is_same).then(|| first.to_string())?
        }
        Pattern::Sequence(parts) => {
            let mut all = String::new();
            for part in parts {
                all += &text(grammar, part, steps, depth + 1)?;
            }
            all
        }
        Pattern::Choice(choices) => common_text(grammar, &choices.iter().collect_vec(), steps, depth + 1)?,
        Pattern::Fragment(fragment) => {
            text(grammar, &grammar.fragments[*fragment].pattern, steps, depth + 1)?
        }
        Pattern::Condition { .. } | Pattern::Assertion { .. } | Pattern::Hook(_) => String::new(),
        Pattern::Repeat { .. } | Pattern::End => return None,
    };
    (text.len() <= MAX_SPELLING).then_some(text)
}

/// Punctuation, the ends of lines and blocks, the separators of lists, and the literals that end a part of a construct
/// and begin none: `"then"` and `"end"` in `"if" test "then" block "end"`.
pub fn delimiters(grammar: &Grammar) -> TokenSet {
    let literals = |item: &Item| {
        let tokens = item.tokens().into_iter().flat_map(TokenSet::iter);
        TokenSet::from_iter(tokens.filter(|&token| grammar.tokens[token].literal.is_some()))
    };
    let (mut ends, mut beginnings) = (TokenSet::default(), TokenSet::default());
    for items in grammar.alternatives.values().map(|alternative| &alternative.items) {
        let [first, _, ..] = &items[..] else { continue };
        if first.tokens().is_some() {
            beginnings.add(&literals(first));
            for pair in items.windows(2).filter(|pair| pair[0].tokens().is_none()) {
                ends.add(&literals(&pair[1]));
            }
        }
    }
    let mut delimiters = ends.without(&beginnings);
    for item in grammar.items() {
        if let Symbol::Repeat(repeat) = &item.symbol {
            for separator in repeat.separator.iter() {
                delimiters.add(&literals(separator));
            }
        }
    }
    for (id, token) in grammar.tokens.iter() {
        if id == TokenId::END
            || token.is_made_by_lexer()
            || token.literal.as_deref().is_some_and(is_punctuation)
        {
            delimiters.insert(id);
        }
    }
    delimiters
}
