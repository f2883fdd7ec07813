//! Follows the advice of an ambiguity error, and checks that it works.

use parsegen_core::diagnostic::Diagnostic;
use parsegen_core::grammar::Symbol as Written;
use parsegen_core::source::Location;

use crate::letters;
use crate::model::{Alternative, Item, Mark, Model, SYMBOLIC, Symbol};
use crate::subject::Judgement;

/// To put `#[prefer]` somewhere, so that the first of the two readings that are drawn wins.
pub struct Advice {
    sentence: String,
    drawings: Vec<String>,
    /// Where the mark is to go in the model's text.
    at: Location,
    is_on_alternative: bool,
}

impl Advice {
    /// There is none where the error asks for levels.
    pub fn of(sentence: &str, error: &Diagnostic) -> Option<Self> {
        let drawings = error.notes.iter().map(|note| note.split_once('\n').unwrap().1.to_owned()).collect();
        let (at, is_on_alternative) = (error.location, error.help.contains("this alternative"));
        error.help.starts_with("put `#[prefer]`").then(|| Self {
            sentence: sentence.to_owned(),
            drawings,
            at,
            is_on_alternative,
        })
    }

    /// Panics if the advice cannot be followed.
    pub fn follow(&self, model: &Model) -> Model {
        let text = model.notation(SYMBOLIC);
        let with_mark = |index| {
            let (mut marked, mut left) = (model.clone(), index);
            marked.rules.iter_mut().for_each(|rule| self.mark_choice(&mut rule.alternatives, &mut left));
            (left < 0).then_some(marked)
        };
        let marked = if self.is_on_alternative {
            let groupings = ["#[left] ", "#[right] ", "#[nonassoc] "];
            let grouping = groupings.into_iter().find(|it| text[self.at.start as usize..].starts_with(it));
            let distance = |marked: &Model| {
                let [text, marked] = [&text, &marked.notation(SYMBOLIC)].map(|it| it.replace("#[p", "~[p"));
                let shared = text.bytes().zip(marked.bytes()).take_while(|(old, new)| old == new).count();
                shared.abs_diff(self.at.start as usize + grouping.map_or(0, str::len))
            };
            (0..).map_while(with_mark).min_by_key(distance).filter(|marked| distance(marked) == 0)
        } else {
            let (grammar, mut extents) = (testing::bnf_with(&model.options(), &text), Vec::new());
            for rule in grammar.rules.values() {
                grammar.walk(&rule.alternatives, &mut |item| {
                    let is_extent = matches!(item.symbol, Written::Optional(..) | Written::Repeat(_));
                    extents.extend(is_extent.then_some(item.location));
                });
            }
            extents.iter().position(|&at| at == self.at).and_then(|index| with_mark(index as i32))
        };
        marked.unwrap_or_else(|| panic!("nothing can be marked at {:?}", &text[self.at.start as usize..]))
    }

    /// Panics unless the model that follows the advice has the reading that it names.
    pub fn verify(&self, marked: &Model, judgement: &Judgement) {
        let text = marked.notation(SYMBOLIC);
        match judgement {
            Judgement::Ambiguous(reports) => {
                let mut again = reports.iter().filter_map(|(sentence, error)| Self::of(sentence, error));
                assert!(
                    !again.any(|it| (&it.sentence, &it.drawings) == (&self.sentence, &self.drawings)),
                    "nothing has changed in\n{text}"
                );
            }
            Judgement::Unambiguous(subject) | Judgement::NotProven(subject) if marked.has_tree => {
                let inputs = letters::spellings(&self.sentence);
                let trees =
                    Vec::from_iter(marked.public_rules().flat_map(|start| {
                        inputs.iter().filter_map(move |input| subject.nodes(start, input))
                    }));
                let is_drawn = |side: usize| {
                    trees.iter().any(|tree| rows(&self.drawings[side]).all(|row| tree.contains(&row)))
                };
                // A drawing may need its guards to fail.
                assert!(
                    is_drawn(0) || !is_drawn(1) || text.contains("if {"),
                    "{:?} has the other reading in\n{text}\n{}",
                    self.sentence,
                    self.drawings[1]
                );
            }
            _ => {}
        }
    }

    /// Marks the place that has `left` others before it.
    fn mark_choice(&self, alternatives: &mut [Alternative], left: &mut i32) {
        for alternative in alternatives {
            if self.is_on_alternative && !alternative.is_preferred {
                (alternative.is_preferred, *left) = (*left == 0, *left - 1);
            }
            alternative.items.iter_mut().for_each(|item| self.mark_item(item, left));
        }
    }

    fn mark_item(&self, item: &mut Item, left: &mut i32) {
        match &mut item.symbol {
            Symbol::Group(inner) => self.mark_choice(inner, left),
            Symbol::Repeat { item, mark, .. } => {
                if !self.is_on_alternative {
                    (*mark, *left) = (if *left == 0 { Mark::Prefer } else { *mark }, *left - 1);
                }
                self.mark_item(item, left);
            }
            _ => {}
        }
    }
}

/// The rule and the tokens of each node in a drawing that has any.
fn rows(drawing: &str) -> impl Iterator<Item = (String, String)> {
    drawing.lines().filter_map(|line| {
        let (rule, rest) = line.trim_start_matches(['├', '└', '│', '─', ' ']).split_once(" ::= ")?;
        let tokens = rest.split_once("    ")?.1.replace("ID", "x").replace(' ', "");
        (tokens != "ε").then(|| (rule.to_owned(), tokens))
    })
}
