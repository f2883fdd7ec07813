//! Finds what always matches exactly one character. Such a rule has no node, and a choice between such things is one set.

use model::grammar::RuleId;
use model::graph;
use model::id::IdVec;
use model::ordered::Sort;

use crate::definitions::Definitions;
use crate::syntax::{self, Element, Ranges, Sequence, Term};

/// What all the matches of something are.
#[derive(Clone)]
pub enum Width {
    Empty,
    /// One of these characters.
    One(Ranges),
    Other,
}

pub struct Widths<'a> {
    definitions: &'a Definitions,
    pub of_rules: IdVec<RuleId, Width>,
}

impl<'a> Widths<'a> {
    /// A rule on a cycle sees [`Width::Other`] for itself, and so is that.
    pub fn new(definitions: &'a Definitions) -> Self {
        let mut widths = Self { definitions, of_rules: definitions.rules.map(|_| Width::Other) };
        for rule in graph::components(&definitions.references()).into_iter().flatten() {
            widths.of_rules[rule] = widths.of_choice(&definitions.rules[rule].alternatives);
        }
        widths
    }

    /// The characters of a choice that matches exactly one, unless a rule in it matches nothing and so has a node.
    pub fn set_of(&self, alternatives: &[Sequence]) -> Option<Ranges> {
        let Width::One(set) = self.of_choice(alternatives) else { return None };
        let mut has_node = false;
        syntax::walk(alternatives, &mut |element| {
            has_node |= matches!((&element.term, self.of_element(element)), (Term::Name(_), Width::Empty));
        });
        (!has_node).then_some(set)
    }

    fn of_sequence(&self, sequence: &Sequence) -> Width {
        let mut all = Width::Empty;
        for element in &sequence.elements {
            all = match (all, self.of_element(element)) {
                (Width::Empty, one @ (Width::Empty | Width::One(_))) | (one, Width::Empty) => one,
                _ => return Width::Other,
            };
        }
        all
    }

    pub fn of_element(&self, element: &Element) -> Width {
        match &element.term {
            Term::Name(name) => {
                self.definitions.id(name).map_or(Width::Other, |rule| self.of_rules[rule].clone())
            }
            Term::Characters(sets, _) if sets.is_empty() => Width::Empty,
            Term::Characters(sets, _) if sets.len() == 1 => Width::One(sets[0].clone()),
            Term::Group(alternatives) => self.of_choice(alternatives),
            _ => Width::Other,
        }
    }

    fn of_choice(&self, alternatives: &[Sequence]) -> Width {
        let (mut ranges, mut may_be_empty) = (Vec::new(), false);
        for sequence in alternatives {
            match self.of_sequence(sequence) {
                Width::Empty => may_be_empty = true,
                Width::One(own) => ranges.extend(own),
                Width::Other => return Width::Other,
            }
        }
        match (may_be_empty, ranges.is_empty()) {
            (_, true) => Width::Empty,
            (false, false) => Width::One(united(ranges)),
            (true, false) => Width::Other,
        }
    }
}

fn united(mut ranges: Vec<(u32, u32)>) -> Ranges {
    ranges.order();
    ranges.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1 + 1;
        kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
        touches
    });
    ranges
}
