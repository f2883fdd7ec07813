//! Lowers the body of a token, a fragment or a `skip`.

use model::diagnostic::Parsed;
use model::grammar::{Fragment, FragmentId, LineRole, Pattern, Preference, Side, Times};
use model::lists::CollectVec;
use model::only_or;
use model::source::Location;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::words;
use super::{Lowering, Meaning, regex, utf8};
use crate::notation::syntax::{Alternative, Condition, Item, Repeat, Term};

impl Lowering<'_> {
    /// `nocase` tells whether a mark asks for it.
    pub(super) fn choice_pattern(&mut self, alternatives: &[Alternative], nocase: bool) -> Pattern {
        let sequences = alternatives.iter().map(|alternative| {
            let mut parts = alternative.items.iter().map(|item| self.pattern(item, nocase)).collect_vec();
            for &Condition { ref item, is_negated } in &alternative.conditions {
                let pattern = Box::new(self.pattern(item, nocase));
                parts.push(Pattern::Condition { side: Side::Ahead, pattern, is_negated });
            }
            only_or(parts, Pattern::Sequence)
        });
        only_or(sequences.collect_vec(), Pattern::Choice)
    }

    fn pattern(&mut self, item: &Item, nocase: bool) -> Pattern {
        let nocase = nocase || item.nocase;
        let pattern = match &item.term {
            Term::Literal { text, .. } => {
                Ok(Pattern::Literal { text: text.clone(), nocase: nocase || self.settings.nocase })
            }
            Term::Regex(text) if nocase => {
                regex::pattern(text, self.encoding(), item.location).map(in_any_case)
            }
            Term::Regex(text) => regex::pattern(text, self.encoding(), item.location),
            &Term::Range(first, last) => Ok(Pattern::Class(class(&[(first, last)], nocase))),
            Term::Class(ranges) => Ok(Pattern::Class(class(ranges, nocase))),
            &Term::Utf8Range(first, last) => Ok(utf8::class(&[(first, last)])),
            Term::Bare(name) | Term::Angled(name) => self.mention(name, item.location),
            Term::Call(name, _) => Err(words::rule_in_token(name.location, &name.text).into()),
            Term::Group(alternatives) => Ok(self.choice_pattern(alternatives, nocase)),
            Term::Optional(inner, preference) => {
                Ok(repeated(self.pattern(inner, nocase), 0, Some(1), *preference))
            }
            Term::Repeat(repeat) => Ok(self.repeat_pattern(repeat, nocase)),
        };
        pattern.unwrap_or_else(|mistake| {
            self.diagnostics.push(*mistake);
            Pattern::Class(Vec::new())
        })
    }

    fn repeat_pattern(&mut self, repeat: &Repeat, nocase: bool) -> Pattern {
        let (pattern, Times { min, max }) = (self.pattern(&repeat.item, nocase), repeat.times);
        let Some(separator) = &repeat.separator else {
            return repeated(pattern, min, max, repeat.preference);
        };
        // Both parts occur twice, and copies would double with each list inside a list.
        let separator = self.pattern(separator, nocase);
        let [item, separator] = [pattern, separator].map(|pattern| {
            Pattern::Fragment(self.add_fragment(String::new(), repeat.item.location, pattern))
        });
        let more =
            repeated(Pattern::Sequence(vec![separator.clone(), item.clone()]), 0, None, repeat.preference);
        let trailing = repeat.allows_trailing.then(|| repeated(separator, 0, Some(1), repeat.preference));
        let list = Pattern::Sequence([item, more].into_iter().chain(trailing).collect_vec());
        repeated(list, min, Some(1), repeat.preference)
    }

    fn mention(&mut self, name: &str, at: Location) -> Parsed<Pattern> {
        match self.names.get(name) {
            Some(&(Meaning::Fragment(fragment), _)) => Ok(Pattern::Fragment(fragment)),
            Some(&(Meaning::Token(token), location)) => {
                if let Some(LineRole::Indent | LineRole::Dedent) = self.grammar.tokens[token].line_role {
                    return Err(words::empty_token_in_pattern(at, name).into());
                }
                let (name, pattern) = (name.to_owned(), Pattern::Class(Vec::new()));
                let new = || self.grammar.fragments.push(Fragment { name, location, pattern });
                Ok(Pattern::Fragment(*self.token_fragments.entry(token).or_insert_with(new)))
            }
            Some(_) => Err(words::rule_in_token(at, name).into()),
            None if name == "EOF" => Ok(Pattern::End),
            None => Err(self.undefined(at, name, "token or fragment").into()),
        }
    }

    pub(super) fn add_fragment(&mut self, name: String, location: Location, pattern: Pattern) -> FragmentId {
        self.grammar.fragments.push(Fragment { name, location, pattern })
    }
}

fn repeated(pattern: Pattern, min: u32, max: Option<u32>, preference: Preference) -> Pattern {
    Pattern::Repeat { pattern: Box::new(pattern), min, max, is_lazy: preference == Preference::Lazy }
}

/// The characters of `ranges`, and with `nocase` the other case of each ASCII letter among them.
pub fn class(ranges: &[(char, char)], nocase: bool) -> Vec<(char, char)> {
    let holds = |letter: char| nocase && ranges.iter().any(|&(first, last)| (first..=last).contains(&letter));
    let cases = ('a'..='z').zip('A'..='Z').filter(|&(lower, upper)| holds(lower) || holds(upper));
    let all = cases.flat_map(|(lower, upper)| [(lower, lower), (upper, upper)]).chain(ranges.iter().copied());
    let merged = ClassUnicode::new(all.map(|(first, last)| ClassUnicodeRange::new(first, last)));
    merged.iter().map(|range| (range.start(), range.end())).collect_vec()
}

fn in_any_case(pattern: Pattern) -> Pattern {
    let all = |parts: Vec<Pattern>| parts.into_iter().map(in_any_case).collect_vec();
    match pattern {
        Pattern::Literal { text, .. } => Pattern::Literal { text, nocase: true },
        Pattern::Class(ranges) => Pattern::Class(class(&ranges, true)),
        Pattern::Sequence(parts) => Pattern::Sequence(all(parts)),
        Pattern::Choice(parts) => Pattern::Choice(all(parts)),
        Pattern::Repeat { pattern, min, max, is_lazy } => {
            Pattern::Repeat { pattern: Box::new(in_any_case(*pattern)), min, max, is_lazy }
        }
        Pattern::Fragment(_)
        | Pattern::End
        | Pattern::Hook(_)
        | Pattern::Condition { .. }
        | Pattern::Assertion { .. } => pattern,
    }
}
