//! A function of the machine while it is being rewritten.
//!
//! Its edges still say why they are preferred, since which edges compete is known only at the end.

use super::TooLarge;
use crate::grammar::{AlternativeId, Ambiguity, FirstSets, Grammar, Operand, RuleId, TokenId, TokenSet};
use crate::graph::{self, Graph};
use crate::id::IdVec;
use crate::machine::{Edge, Floor, Function, FunctionId, Machine, State, StateId, Step, Term};
use crate::ordered::{Set, Sort};
use crate::source::Location;

/// How many states the rewrite may add to those of the grammar as written.
const MAX_ADDED_STATES: usize = 200_000;

pub struct Drafts<'a> {
    pub grammar: &'a Grammar,
    pub first: &'a FirstSets<'a>,
    /// One for each rule, in their order, and then the variants.
    pub all: IdVec<FunctionId, Draft>,
    origins: u32,
    added_states: usize,
}

#[derive(Clone)]
pub struct Draft {
    pub name: String,
    pub rule: RuleId,
    pub floors: usize,
    pub is_nullable: bool,
    pub places: IdVec<StateId, Place>,
}

/// A state of a draft. A link that calls is the only one of its place, until [`super::hidden`] splits it.
#[derive(Clone)]
pub struct Place {
    pub registers: usize,
    pub origin: u32,
    pub links: Vec<Link>,
}

/// An edge of a draft.
#[derive(Clone)]
pub struct Link {
    pub edge: Edge,
    pub priority: Priority,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Priority {
    Plain,
    /// Outranks all its siblings.
    Prefer,
    /// Also closes them to these tokens.
    Greedy(TokenSet),
    /// Outranks only the way out of a left-recursive loop.
    GoOn,
    /// That way out.
    Exit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A call in an alternative of this level, whose floor is not yet known.
    Mention {
        operand: Operand,
        level: usize,
    },
    /// A left operand of `rule`, and after the left-corner transform the way on from it.
    Operator {
        rule: RuleId,
        max_floor: Floor,
    },
    /// The end of a `#[nonassoc]` operator's alternative.
    Nonassoc {
        rule: RuleId,
        max_floor: Floor,
        ends_in_operand: bool,
    },
    /// Part of another rule's empty derivation.
    Inlined,
}

impl Priority {
    pub fn is_marked(&self) -> bool {
        matches!(self, Priority::Prefer | Priority::Greedy(_))
    }
}

impl Link {
    pub fn new(
        step: Step,
        target: Option<(StateId, Vec<Term>)>,
        (alternative, location): (AlternativeId, Location),
    ) -> Self {
        let (max_floor, unless, outranks) = (Floor::MAX, TokenSet::default(), Vec::new());
        let edge = Edge { max_floor, unless, outranks, step, target, alternative, location };
        Self { edge, priority: Priority::Plain, role: Role::Plain }
    }

    /// A link that only leads to `state`, and that messages take for this one.
    pub fn pass(&self, state: StateId, terms: Vec<Term>) -> Self {
        Self::new(Step::Pass, Some((state, terms)), (self.edge.alternative, self.edge.location))
    }

    pub fn callee(&self) -> Option<FunctionId> {
        match self.edge.step {
            Step::Call(callee, _) => Some(callee),
            _ => None,
        }
    }

    /// A copy for a place that holds `below` more registers under its own, and keeps them.
    pub fn raised(&self, below: usize, mut relocate: impl FnMut(StateId) -> StateId) -> Self {
        let mut copy = self.clone();
        for term in copy.edge.terms_mut() {
            term.replace(&mut |term| match term {
                Term::Register(index) => Some(Term::Register(index + below)),
                _ => None,
            });
        }
        if let Some((state, terms)) = &mut copy.edge.target {
            *state = relocate(*state);
            terms.splice(0..0, Term::registers(below));
        }
        copy
    }
}

impl Place {
    /// For each link, the tokens to which its greedy siblings commit. Of two greedy ones the earlier wins.
    pub fn closed_tokens(&self) -> Vec<TokenSet> {
        let mut committed = TokenSet::default();
        let mut greedy = Vec::new();
        for link in &self.links {
            greedy.push(matches!(link.priority, Priority::Greedy(_)).then(|| committed.clone()));
            if let Priority::Greedy(tokens) = &link.priority {
                committed.add(tokens);
            }
        }
        greedy.into_iter().map(|earlier| earlier.unwrap_or_else(|| committed.clone())).collect()
    }
}

impl Draft {
    /// The places that `is_goal` holds for a link of, and those that lead to one along `graph`.
    pub fn leading_to(
        &self,
        graph: &Graph<StateId>,
        is_goal: impl Fn(&Link) -> bool,
    ) -> IdVec<StateId, bool> {
        let goals = self.places.iter().filter(|(_, place)| place.links.iter().any(&is_goal));
        graph::reachable(&graph::reversed(graph), goals.map(|(state, _)| state))
    }

    /// The places that can return along `graph`.
    pub fn returning(&self, graph: &Graph<StateId>) -> IdVec<StateId, bool> {
        self.leading_to(graph, |link| link.edge.target.is_none())
    }

    /// Where the links that `is_followed` holds for lead.
    pub fn graph(&self, is_followed: impl Fn(&Link) -> bool) -> Graph<StateId> {
        self.places.map(|place| {
            place.links.iter().filter(|link| is_followed(link)).filter_map(|link| link.edge.next()).collect()
        })
    }

    /// Drops the links from which there is no way to return.
    pub fn trim(&mut self) {
        let returns = self.returning(&self.graph(|_| true));
        for place in self.places.values_mut() {
            place.links.retain(|link| link.edge.next().is_none_or(|next| returns[next]));
        }
    }

    fn finish(self, ambiguity: Ambiguity) -> Function {
        let states = self.places.into_iter().map(|place| place.finish(self.floors, ambiguity)).collect();
        Function { name: self.name, rule: self.rule, floors: self.floors, states }
    }
}

impl Place {
    fn finish(mut self, floors: usize, ambiguity: Ambiguity) -> State {
        if self.links.len() > 1 {
            self.links.order_by(|link| !link.priority.is_marked());
            let (count, closed) = (self.links.len(), self.closed_tokens());
            let exit = self.links.iter().position(|link| link.priority == Priority::Exit);
            for (index, (link, closed)) in self.links.iter_mut().zip(closed).enumerate() {
                link.edge.unless.add(&closed);
                if link.priority.is_marked() || ambiguity == Ambiguity::First {
                    link.edge.outranks.extend(index + 1..count);
                } else if link.priority == Priority::GoOn {
                    link.edge.outranks.extend(exit);
                }
            }
        }
        let finish = |link: Link| Edge { max_floor: link.edge.max_floor.min(floors - 1), ..link.edge };
        State {
            registers: self.registers,
            origin: self.origin,
            edges: self.links.into_iter().map(finish).collect(),
        }
    }
}

impl<'a> Drafts<'a> {
    pub fn new(grammar: &'a Grammar, first: &'a FirstSets<'a>) -> Self {
        Self { grammar, first, all: IdVec::default(), origins: 0, added_states: 0 }
    }

    /// The function of `rule` as written.
    pub fn function_of(rule: RuleId) -> FunctionId {
        FunctionId(rule.0)
    }

    /// A place with no links, which is a copy of no other.
    pub fn new_place(&mut self, registers: usize) -> Place {
        self.origins += 1;
        Place { registers, origin: self.origins, links: Vec::new() }
    }

    /// Counts `states` that are made for `rule` against the budget.
    pub fn spend(&mut self, states: usize, rule: RuleId) -> Result<(), TooLarge> {
        self.added_states += states;
        if self.added_states > MAX_ADDED_STATES { Err(TooLarge(rule)) } else { Ok(()) }
    }

    /// Whether `link` can be passed without consuming a token.
    pub fn can_vanish(&self, link: &Link) -> bool {
        match link.edge.step {
            Step::Token(_) => false,
            Step::Call(callee, _) => self.all[callee].is_nullable,
            _ => true,
        }
    }

    /// Where each place can get to without consuming a token.
    pub fn silent_graph(&self, draft: &Draft) -> Graph<StateId> {
        draft.graph(|link| self.can_vanish(link))
    }

    /// The links that can come next at `from`, up to the first token.
    pub fn leading_links<'d>(&self, draft: &'d Draft, from: StateId) -> Vec<&'d Link> {
        let (mut links, mut seen, mut work) = (Vec::new(), Set::from_iter([from]), vec![from]);
        while let Some(state) = work.pop() {
            for link in &draft.places[state].links {
                links.push(link);
                work.extend(link.edge.next().filter(|&next| self.can_vanish(link) && seen.insert(next)));
            }
        }
        links
    }

    /// The tokens of `draft` that can come next at `from`.
    pub fn first_tokens(&self, draft: &Draft, from: StateId) -> TokenSet {
        let mut tokens = TokenSet::default();
        for link in self.leading_links(draft, from) {
            match &link.edge.step {
                Step::Token(set) => _ = tokens.add(set),
                Step::Call(callee, _) => _ = tokens.add(&self.first.first[self.all[*callee].rule]),
                Step::End => tokens.insert(TokenId::END),
                _ => {}
            }
        }
        tokens
    }

    /// What each function can call before it has consumed a token. The cycles are the left recursion.
    pub fn leading_calls(&self) -> Graph<FunctionId> {
        self.all.map(|draft| {
            self.leading_links(draft, StateId::START).into_iter().filter_map(Link::callee).collect()
        })
    }

    pub fn finish(self) -> Machine {
        let ambiguity = self.grammar.options.ambiguity;
        Machine {
            functions: self.all.into_iter().map(|draft| draft.finish(ambiguity)).collect(),
            entries: self.grammar.public_rules().map(|rule| (rule, Self::function_of(rule))).collect(),
        }
    }
}
