//! Builds the grammar of the rules that are needed.

use std::slice;

use model::diagnostic::Parsed;
use model::grammar::{
    Alternative, AlternativeId, Ambiguity, Encoding, FirstSets, Grammar, Item, Operand, Preference, Repeat,
    Rule, RuleId, Symbol,
};
use model::lists::CollectVec;
use model::source::{Location, SourceId};

use crate::characters::{Width, Widths};
use crate::classes::Classes;
use crate::definitions::Definitions;
use crate::syntax::{self, Element, Ranges, Sequence, Term};

const BYTE_ORDER_MARK: u32 = 0xfeff;

pub fn lower(definitions: &Definitions, encoding: Encoding, source: SourceId) -> Parsed<Grammar> {
    let mut grammar = Grammar::default();
    grammar.options.ambiguity = Ambiguity::First;
    let policies = &mut grammar.policies;
    (policies.has_no_lexer, policies.joins_characters) = (true, true);
    (policies.skips_empty_rounds, policies.has_no_marks) = (true, true);
    let (widths, spelled) = (Widths::new(definitions), Vec::new());
    let mut lowering = Lowering { definitions, widths, grammar, rule: RuleId(0), spelled };
    for (id, syntax::Rule { name, location, alternatives, .. }) in definitions.rules.iter() {
        lowering.rule = id;
        let (alternatives, renamed) =
            (lowering.choice(alternatives), name.to_ascii_lowercase().replace('-', "_"));
        lowering.grammar.rules.push(Rule {
            alternatives,
            renamed: Some(renamed),
            description: Some(name.clone()),
            ..Rule::new(name.clone(), *location)
        });
    }

    let Lowering { mut grammar, spelled, .. } = lowering;
    let sets = spelled.iter().flat_map(|(_, sets)| sets).collect();
    let classes = Classes::new(sets, encoding, Location { source, start: 0, end: 0 }, &mut grammar)?;
    for (id, sets) in &spelled {
        let Alternative { items, location, .. } = &mut grammar.alternatives[*id];
        let symbols = sets.iter().map(|set| Symbol::Tokens { set: classes.tokens(set), named: None });
        items.extend(symbols.map(|symbol| Item { symbol, label: None, location: *location }));
    }
    let (first, mark) = (FirstSets::new(&grammar).first, classes.token(BYTE_ORDER_MARK));
    grammar.policies.reads_byte_order_mark =
        definitions.starts.iter().any(|&start| first[start].contains(mark));
    Ok(grammar)
}

struct Lowering<'a> {
    definitions: &'a Definitions,
    widths: Widths<'a>,
    grammar: Grammar,
    rule: RuleId,
    /// The alternatives that get their items once the tokens are known.
    spelled: Vec<(AlternativeId, Vec<Ranges>)>,
}

impl Lowering<'_> {
    /// Neighbours that match one character become one alternative.
    fn choice(&mut self, alternatives: &[Sequence]) -> Vec<AlternativeId> {
        let is_one = |sequence: &Sequence| self.widths.set_of(slice::from_ref(sequence)).is_some();
        let runs = alternatives.chunk_by(|one, next| is_one(one) && is_one(next)).collect_vec();
        let lower = |run: &[Sequence]| {
            let at = run[0].location.to(run[run.len() - 1].location.max(run[0].location));
            if let Some(set) = self.widths.set_of(run) {
                return self.spelled(&[set], self.spelling(run), at);
            }
            let items = run[0].elements.iter().map(|element| self.item(element)).collect_vec();
            self.grammar.alternatives.push(Alternative::new(self.rule, items, at))
        };
        runs.into_iter().map(lower).collect_vec()
    }

    fn item(&mut self, element @ &Element { ref term, location }: &Element) -> Item {
        let symbol = match (term, self.widths.of_element(element)) {
            (Term::Name(_), Width::One(set)) => {
                Symbol::Group(vec![self.spelled(&[set], self.spelling_of(element), location)])
            }
            (Term::Characters(sets, written), _) => {
                Symbol::Group(vec![self.spelled(sets, written.clone(), location)])
            }
            (Term::Name(name), _) => {
                let rule = self.definitions.id(name).expect("a rule that is needed is complete");
                Symbol::Rule { rule, operand: Operand::ByPosition }
            }
            (Term::Group(inner), _) => match &inner[..] {
                [Sequence { elements, .. }] if elements.len() == 1 => return self.item(&elements[0]),
                _ => Symbol::Group(self.choice(inner)),
            },
            (Term::Optional(inner), _) => Symbol::Optional(Box::new(self.item(inner)), Preference::None),
            (Term::Repeat(inner, times), _) => Symbol::Repeat(Box::new(Repeat {
                item: self.item(inner),
                times: *times,
                separator: None,
                allows_trailing: false,
                preference: Preference::None,
            })),
            (Term::Impossible(_) | Term::Prose(_), _) => unreachable!("a rule that is needed is complete"),
        };
        Item { symbol, label: None, location }
    }

    /// An alternative of one character from each of `sets`.
    fn spelled(&mut self, sets: &[Ranges], spelling: String, location: Location) -> AlternativeId {
        let alternative =
            Alternative { spelling: Some(spelling), ..Alternative::new(self.rule, Vec::new(), location) };
        let id = self.grammar.alternatives.push(alternative);
        self.spelled.push((id, sets.to_vec()));
        id
    }

    /// Of alternatives that match one character.
    fn spelling(&self, alternatives: &[Sequence]) -> String {
        let sequence =
            |it: &Sequence| it.elements.iter().map(|it| self.spelling_of(it)).collect_vec().join(" ");
        alternatives.iter().map(sequence).collect_vec().join(" | ")
    }

    fn spelling_of(&self, element: &Element) -> String {
        match &element.term {
            Term::Name(name) => {
                self.definitions.id(name).map_or(name, |rule| &self.definitions.rules[rule].name).clone()
            }
            Term::Characters(_, written) => written.clone(),
            Term::Group(inner) => format!("({})", self.spelling(inner)),
            _ => String::new(),
        }
    }
}
