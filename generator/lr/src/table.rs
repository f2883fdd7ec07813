//! The action and goto tables of an automaton, with the conflicts that precedence settles and those it leaves.

use std::cmp::Ordering;
use std::fmt;

use model::grammar::TokenSet;
use model::graph;
use model::id::IdVec;
use model::lists::CollectVec;

use super::sets::terminals;
use super::{
    Associativity, Automaton, Bnf, Nonterminal, Precedence, ProductionId, Reduction, State, StateId, Terminal,
};

/// What a parser does in some state, on some next terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Consumes the terminal and enters this state.
    Shift(StateId),
    /// Replaces the right side of this production by its left.
    Reduce(ProductionId),
    /// Succeeds: `$end` has been shifted.
    Accept,
    /// Fails.
    Error,
}

/// Several actions that a state has on one terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The state.
    pub state: StateId,
    /// The next terminal.
    pub terminal: Terminal,
    /// Where a shift would lead, if one takes part.
    pub shift: Option<StateId>,
    /// The productions that could be reduced, in order.
    pub reductions: Vec<ProductionId>,
}

/// A shift/reduce conflict that precedence settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resolution {
    /// The terminal that could be shifted.
    pub terminal: Terminal,
    /// The production that could be reduced.
    pub production: ProductionId,
    /// The one that won, or [`Action::Error`] for a nonassociative terminal.
    pub action: Action,
}

/// The size of a table. It displays as `14 states, 0 shift/reduce, 2 reduce/reduce`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many states a parser can reach.
    pub states: usize,
    /// How many conflicts have a shift.
    pub shift_reduce: usize,
    /// How many reductions the conflicts have, apart from the first of each.
    pub reduce_reduce: usize,
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { states, shift_reduce, reduce_reduce } = self;
        write!(formatter, "{states} states, {shift_reduce} shift/reduce, {reduce_reduce} reduce/reduce")
    }
}

/// An automaton with the grammar's precedence declarations applied.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    automaton: &'a Automaton,
    rows: IdVec<StateId, Row>,
    reachable: IdVec<StateId, bool>,
}

impl<'a> Table<'a> {
    /// The table of `automaton`, which must have been built from the productions of `bnf`.
    pub fn new(bnf: &Bnf, automaton: &'a Automaton) -> Self {
        Self::grouped_by(bnf, automaton, |_, production, next| {
            grouping(bnf.precedence(bnf.production(production).precedence_of?)?, bnf.precedence(next)?)
        })
    }

    /// The same, where `grouping` settles each shift/reduce conflict that it can, in place of the declarations.
    #[doc(hidden)]
    pub fn grouped_by(
        bnf: &Bnf,
        automaton: &'a Automaton,
        grouping: impl Fn(&State, ProductionId, Terminal) -> Option<Associativity>,
    ) -> Self {
        let rows =
            automaton.states.map(|state| Row::new(bnf, state, &|left, next| grouping(state, left, next)));
        let successors = automaton.states().map(|(id, state)| {
            let is_kept = |terminal: Terminal| rows[id].shifts.contains(terminal.bit());
            let kept = state.transitions.iter().filter(|(symbol, _)| symbol.terminal().is_none_or(is_kept));
            kept.map(|&(_, target)| target).collect_vec()
        });
        let reachable = graph::reachable(&successors.collect(), [StateId::START]);
        Self { automaton, rows, reachable }
    }

    /// Keeps the states that only a shift lost to precedence led to, as Bison's `lr.keep-unreachable-state` does.
    #[doc(hidden)]
    pub fn with_unreachable_states(self) -> Self {
        Self { reachable: self.reachable.map(|_| true), ..self }
    }

    /// The states, in order, without those that only a shift lost to precedence led to.
    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.rows.ids().filter(|&state| self.reachable[state])
    }

    /// An entry of the action table. As in yacc, a shift wins a conflict, or else the earliest production.
    pub fn action(&self, state: StateId, next: Terminal) -> Action {
        let row = &self.rows[state];
        if row.accepts {
            return Action::Accept;
        }
        if row.resolutions.iter().any(|settled| settled.terminal == next && settled.action == Action::Error) {
            return Action::Error;
        }
        let reduce = || row.reductions_on(next).next().map(Action::Reduce);
        self.shift(state, next).map(Action::Shift).or_else(reduce).unwrap_or(Action::Error)
    }

    /// An entry of the goto table.
    pub fn goto(&self, state: StateId, reduced: Nonterminal) -> Option<StateId> {
        self.automaton.state(state).goto(reduced)
    }

    /// The conflicts that are left, by state and then by terminal.
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict> {
        self.states().flat_map(|state| self.conflicts_in(state))
    }

    /// The conflicts that are left in one state, by terminal.
    pub fn conflicts_in(&self, state: StateId) -> Vec<Conflict> {
        let row = &self.rows[state];
        let contested =
            TokenSet::repeated(row.reductions.iter().map(|it| &it.lookahead).chain(Some(&row.shifts)));
        let conflict = |terminal| Conflict {
            state,
            terminal,
            shift: self.shift(state, terminal),
            reductions: row.reductions_on(terminal).collect_vec(),
        };
        terminals(&contested).map(conflict).collect_vec()
    }

    /// The conflicts that precedence settled in one state, by production and then by terminal.
    pub fn resolutions(&self, state: StateId) -> &[Resolution] {
        &self.rows[state].resolutions
    }

    /// Counts the states and the conflicts that are left.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary { states: self.states().count(), shift_reduce: 0, reduce_reduce: 0 };
        for conflict in self.conflicts() {
            summary.shift_reduce += usize::from(conflict.shift.is_some());
            summary.reduce_reduce += conflict.reductions.len() - 1;
        }
        summary
    }

    fn shift(&self, state: StateId, next: Terminal) -> Option<StateId> {
        self.automaton.state(state).goto(next).filter(|_| self.rows[state].shifts.contains(next.bit()))
    }
}

/// The actions of one state that precedence has left.
#[derive(Clone, Debug)]
struct Row {
    accepts: bool,
    shifts: TokenSet,
    reductions: Vec<Reduction>,
    resolutions: Vec<Resolution>,
}

impl Row {
    /// Productions meet the shifts in order, so a shift that lost to one is no longer there for the next.
    fn new(
        bnf: &Bnf,
        state: &State,
        grouping: &impl Fn(ProductionId, Terminal) -> Option<Associativity>,
    ) -> Self {
        let is_accept =
            |reduction: &Reduction| bnf.production(reduction.production).left == Nonterminal::ACCEPT;
        let accepts = state.reductions.iter().any(is_accept);
        let mut row = Self {
            accepts,
            shifts: state.shifted(),
            reductions: state.reductions.clone(),
            resolutions: Vec::new(),
        };
        for Reduction { production, lookahead } in &mut row.reductions {
            let production = *production;
            for terminal in terminals(&lookahead.intersection(&row.shifts)) {
                let Some(target) = state.goto(terminal) else {
                    continue;
                };
                let action = match grouping(production, terminal) {
                    Some(Associativity::Left) => Action::Reduce(production),
                    Some(Associativity::Right) => Action::Shift(target),
                    Some(Associativity::Nonassociative) => Action::Error,
                    None => continue,
                };
                let contested = TokenSet::of(terminal.bit());
                if !matches!(action, Action::Shift(_)) {
                    row.shifts = row.shifts.without(&contested);
                }
                if !matches!(action, Action::Reduce(_)) {
                    *lookahead = lookahead.without(&contested);
                }
                row.resolutions.push(Resolution { terminal, production, action });
            }
        }
        row
    }

    fn reductions_on(&self, next: Terminal) -> impl Iterator<Item = ProductionId> {
        self.reductions
            .iter()
            .filter(move |reduction| reduction.lookahead.contains(next.bit()))
            .map(Reduction::production)
    }
}

/// Which way an operand groups between a production on its left and a terminal on its right.
fn grouping(production: Precedence, terminal: Precedence) -> Option<Associativity> {
    match production.level.cmp(&terminal.level) {
        Ordering::Greater => Some(Associativity::Left),
        Ordering::Less => Some(Associativity::Right),
        Ordering::Equal => terminal.associativity,
    }
}
