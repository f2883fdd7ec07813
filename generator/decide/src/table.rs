//! Writes the network in the form that the runtime's `Network` reads.

use model::grammar::{Grammar, Pattern, TokenId, TokenSet};
use model::lists::CollectVec;
use model::machine::Claim;
use model::ordered::Map;
use parsegen_runtime::__private::predict::{self as runtime, FORMAT, Half, Lookahead, Step};

use super::flat::{Edge, Flat, StateId};
use super::glossary::{Glossary, Value};
use super::sets::Sets;

/// The guard that stands for every step of a counter while the network is analysed. Its outcome is never known.
pub const UNKNOWN_COUNT: u32 = 1 << 28;

#[derive(Clone, Copy)]
pub enum Counts {
    Exact,
    Unknown,
}

/// The states of `flat`, and then `more_states`.
pub fn serialize(
    grammar: &Grammar,
    flat: &Flat,
    analysis: &Sets,
    more_states: &[Vec<Edge>],
    counts: Counts,
    glossary: &Glossary,
) -> Vec<u8> {
    let tokens = grammar.tokens.len() as u32;
    let mut sets = SetTable { tokens, ids: Map::new(), bytes: Vec::new() };
    let (mut states, mut edges) = (Vec::new(), Vec::new());
    for (network_edges, state) in flat.states.values().chain(more_states).zip(0..) {
        states.push((edges.len() as u32 / 3) << 1 | u32::from(analysis.may_return(StateId(state))));
        for edge in network_edges {
            let lookahead = edge.lookahead.as_ref().map_or(Lookahead(tokens), |set| sets.intern(set));
            let claims = edge.claim != Claim::No;
            let step = match (edge.step, counts) {
                (Step::Count(_), Counts::Unknown) => Step::Unless(UNKNOWN_COUNT),
                (step, _) => step,
            };
            edges.extend_from_slice(
                &runtime::Edge { lookahead, step, claims, target: edge.target.0 }.to_cells(),
            );
        }
    }
    states.push((edges.len() as u32 / 3) << 1);

    let (mut name_offsets, mut names) = (vec![0], String::new());
    let halves = halves(grammar);
    for token in grammar.tokens.ids() {
        names.push_str(&name(grammar, token).replace('\0', "\\0"));
        if let Some(Half { characters, wholes }) = halves.get(&token) {
            names.push('\0');
            names.extend(characters);
            // `TokenId::LIMIT` lies below the surrogates.
            names.extend(wholes.iter().filter_map(|&kind| char::from_u32(kind.into())));
            let named = |literal: &String| format!("{literal}\0{}", grammar.options.encoding.quoted(literal));
            names.push_str(&grammar.tokens[token].begins.iter().map(named).collect_vec().join("\0"));
        }
        name_offsets.push(names.len() as u32);
    }
    for name in &glossary.names {
        names.push_str(&name.replace('\0', "\\0"));
        name_offsets.push(names.len() as u32);
    }
    let mut notes = Vec::new();
    for (note, value) in &glossary.notes {
        let value = match value {
            Value::Name(name) => *name,
            Value::Set(set) => sets.intern(set).0,
        };
        notes.extend([note.to_number(), value]);
    }

    let lengths =
        [flat.entries.len(), states.len() - 1, edges.len() / 3, notes.len() / 2, glossary.names.len()];
    let header = lengths.map(|length| length as u32);
    let entries = flat.entries.iter().map(|entry| entry.0).collect_vec();
    let cells = [&[tokens][..], &header, &entries, &states, &edges, &notes, &name_offsets].concat();
    let width = if cells.iter().all(|&cell| cell <= u32::from(u16::MAX)) { 2 } else { 4 };
    let mut bytes = vec![FORMAT, width as u8];
    for cell in cells.iter() {
        bytes.extend_from_slice(&cell.to_le_bytes()[..width]);
    }
    [&bytes, names.as_bytes(), &sets.bytes].concat()
}

/// What a parser's errors call a token.
pub fn name(grammar: &Grammar, token: TokenId) -> &str {
    match &grammar.tokens[token].description {
        Some(description) => description,
        None if token == TokenId::END => "end of input",
        None => &grammar.tokens[token].name,
    }
}

/// The tokens that `#[split]` made. Only their lexer rules keep a part of what they match.
fn halves(grammar: &Grammar) -> Map<TokenId, Half> {
    let whole = |character: char| {
        let text = Some(character.to_string());
        let rule = grammar
            .lexer_rules()
            .find(|rule| rule.keeps.is_none() && grammar.tokens[rule.token].literal == text)?;
        Some(rule.token.kind())
    };
    let halves = grammar.lexer_rules().filter(|rule| rule.keeps.is_some()).filter_map(|rule| {
        let Pattern::Literal { text, .. } = &rule.pattern else { return None };
        let characters = [text.chars().next()?, text.chars().nth(1)?];
        Some((rule.token, Half { characters, wholes: [whole(characters[0])?, whole(characters[1])?] }))
    });
    halves.collect()
}

struct SetTable<'a> {
    tokens: u32,
    ids: Map<&'a TokenSet, Lookahead>,
    bytes: Vec<u8>,
}

impl<'a> SetTable<'a> {
    fn intern(&mut self, set: &'a TokenSet) -> Lookahead {
        let width = self.tokens.div_ceil(8) as usize;
        *self.ids.entry(set).or_insert_with(|| {
            if let Some(only) = set.only() {
                return Lookahead(only.0);
            }
            let start = self.bytes.len();
            self.bytes.extend(set.to_bytes());
            self.bytes.resize(start + width, 0);
            Lookahead(self.tokens + 1 + (start / width) as u32)
        })
    }
}
