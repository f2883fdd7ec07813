//! The method by which the generated parser makes a decision.

use std::fmt;

use parsegen_core::decision::{Choice, Decision, Decisions};

/// From the cheapest to the dearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lookahead {
    /// At most this many tokens.
    Fixed(usize),
    /// Any number, by a table that is built at compile time.
    Cyclic,
    Adaptive,
}

impl Lookahead {
    pub const ONE: Self = Self::Fixed(1);

    pub fn of_choice(choice: &Choice, all: &Decisions) -> Self {
        match choice {
            Choice::Edge(_) => Self::ONE,
            Choice::Automaton(id) => all.automata[*id].depth.map_or(Self::Cyclic, Self::Fixed),
            Choice::Adaptive(_) => Self::Adaptive,
            Choice::Guarded { .. } => choice
                .outcomes()
                .into_iter()
                .map(|choice| Self::of_choice(choice, all))
                .max()
                .unwrap_or(Self::ONE),
        }
    }

    /// The dearest over all floors and all first tokens.
    pub fn of_decision(floors: &[Decision], all: &Decisions) -> Self {
        let choices = floors.iter().flat_map(|decision| &decision.0);
        choices.map(|(_, choice)| Self::of_choice(choice, all)).max().unwrap_or(Self::ONE)
    }
}

impl fmt::Display for Lookahead {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(tokens) => write!(formatter, "LL({tokens})"),
            Self::Cyclic => formatter.write_str("LL(*)"),
            Self::Adaptive => formatter.write_str("adaptive"),
        }
    }
}
