//! What readers, checks and printers ask about a name.

use proc_macro2::{Ident, Span};

use crate::grammar::{Grammar, Rule, RuleId};
use crate::hashed::HashMap;
use crate::lists::CollectVec;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct \
    trait true try type typeof unsafe unsized use virtual where while yield";

/// The identifier for a name from the grammar, which may be a keyword of Rust.
pub fn rust_name(name: &str, span: Span) -> Ident {
    if matches!(name, "self" | "Self" | "super" | "crate" | "_") {
        Ident::new(&format!("{name}_"), span)
    } else if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        Ident::new_raw(name, span)
    } else {
        Ident::new(name, span)
    }
}

/// The rule that the option `start` means by `written`.
pub fn rule_named(grammar: &Grammar, written: &str) -> Option<RuleId> {
    let find = |is_it: &dyn Fn(&Rule) -> bool| grammar.rules.ids().find(|&rule| is_it(&grammar.rules[rule]));
    let (plain, folded) = (without_angles(written), without_angles(written).to_ascii_lowercase());
    find(&|rule| rule.name == written)
        .or_else(|| find(&|rule| rule.name_in_rust() == plain))
        .or_else(|| find(&|rule| rule.renamed.as_ref() == Some(&folded)))
}

/// `<a-b>` is `a_b`.
pub fn without_angles(written: &str) -> String {
    written.trim_matches(['<', '>']).replace(['-', ' '], "_")
}

/// Whether Rust allows each character of `word` inside an identifier.
pub fn is_identifier(word: &str) -> bool {
    word.chars().all(unicode_ident::is_xid_continue)
}

pub fn snake_case(name: &str) -> String {
    identifier(&words(name).join("_"), "unnamed")
}

/// The words of `fooBar`, `foo_bar` or `HTMLElement`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect_vec();
    let mut spaced = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let follows_capital = index > 0 && characters[index - 1].is_uppercase();
        let leads_word = characters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if character.is_uppercase() && (leads_word || !follows_capital) {
            spaced.push(' ');
        }
        let is_letter = character != '_' && unicode_ident::is_xid_continue(character);
        spaced.extend(if is_letter { character } else { ' ' }.to_lowercase());
    }
    spaced.split_whitespace().map(str::to_owned).collect_vec()
}

/// `name` without what Rust does not allow in one.
pub fn identifier(name: &str, if_empty: &str) -> String {
    let name = name.replace(|character| !unicode_ident::is_xid_continue(character), "");
    match name.chars().next() {
        Some(first) if unicode_ident::is_xid_start(first) => name,
        Some(_) => format!("_{name}"),
        None => if_empty.to_owned(),
    }
}

/// Looking for a near name takes a pass over all names, so only the first errors get one.
pub const MAX_SUGGESTIONS: usize = 100;

/// The first of the `known` names that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Comparing takes quadratic time, and nobody types a name this long.
    const LONGEST: usize = 100;
    let letters = |text: &str| text.to_lowercase().chars().collect_vec();
    let wanted = letters(name);
    let allowed = wanted.len().div_ceil(3);
    let candidates =
        known.into_iter().filter(|other| other.len().abs_diff(name.len()) <= 4 && other.len() < LONGEST);
    let distances = candidates.map(|other| (edits(&wanted, &letters(other)), other));
    let close = distances.filter(|&(distance, _)| distance <= allowed && distance < wanted.len());
    close.min_by_key(|&(distance, _)| distance).map(|(_, other)| other)
}

/// Levenshtein's distance.
fn edits(from: &[char], to: &[char]) -> usize {
    let mut row = (0..=to.len()).collect_vec();
    for letter in from {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, other) in to.iter().enumerate() {
            let best = (diagonal + usize::from(letter != other)).min(row[index].min(row[index + 1]) + 1);
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row[to.len()]
}

/// The names that have been given out, each with the last number that was put after it.
#[derive(Default)]
pub struct Taken(HashMap<String, usize>);

impl Taken {
    /// Whether `name` was free.
    pub fn insert(&mut self, name: &str) -> bool {
        !self.0.contains_key(name) && self.0.insert(name.to_owned(), 1).is_none()
    }

    /// Takes the first of `wanted`, `wanted_2` and so on that is neither taken nor reserved.
    pub fn unique(&mut self, wanted: &str, is_reserved: &dyn Fn(&str) -> bool) -> String {
        let mut name = wanted.to_owned();
        while is_reserved(&name) || !self.insert(&name) {
            let count = self.0.entry(wanted.to_owned()).or_insert(1);
            *count += 1;
            name = format!("{wanted}_{count}");
        }
        name
    }
}

impl<'a> FromIterator<&'a String> for Taken {
    fn from_iter<Names: IntoIterator<Item = &'a String>>(names: Names) -> Self {
        Self(names.into_iter().map(|name| (name.clone(), 1)).collect())
    }
}
