//! A file as it is written, with its numbers and strings made into characters.

use model::grammar::Times;
use model::source::Location;

/// Characters, as sorted inclusive ranges that do not touch.
pub type Ranges = Vec<(u32, u32)>;

pub struct Rule {
    pub name: String,
    pub location: Location,
    /// Whether it is written with `=/`.
    pub is_increment: bool,
    pub alternatives: Vec<Sequence>,
}

#[derive(Clone)]
pub struct Sequence {
    pub elements: Vec<Element>,
    pub location: Location,
}

#[derive(Clone)]
pub struct Element {
    pub term: Term,
    pub location: Location,
}

#[derive(Clone)]
pub enum Term {
    Name(String),
    /// A string or a value: one character of each set, and how it is written.
    Characters(Vec<Ranges>, String),
    /// A value that is no character of the input.
    Impossible(String),
    Prose(String),
    Group(Vec<Sequence>),
    Optional(Box<Element>),
    Repeat(Box<Element>, Times),
}

impl Element {
    /// Visits it and all the elements inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Element)) {
        visit(self);
        match &self.term {
            Term::Group(alternatives) => walk(alternatives, visit),
            Term::Optional(inner) | Term::Repeat(inner, _) => inner.walk(visit),
            Term::Name(_) | Term::Characters(..) | Term::Impossible(_) | Term::Prose(_) => {}
        }
    }
}

pub fn walk<'a>(alternatives: &'a [Sequence], visit: &mut dyn FnMut(&'a Element)) {
    for element in alternatives.iter().flat_map(|sequence| &sequence.elements) {
        element.walk(visit);
    }
}
