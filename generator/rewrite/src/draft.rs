//! A function of the machine while it is being rewritten.
//!
//! Its edges still say why they are preferred, since which edges compete is known only at the end.

use model::grammar::{AlternativeId, FirstSets, Grammar, Operand, RuleId, TokenId, TokenSet};
use model::graph::{self, Graph};
use model::id::{IdVec, ids};
use model::machine::{
    Check, Edge, Function, FunctionId, Machine, State, StateId, Step, Strength, Term, Types,
};
use model::ordered::{Set, Sort};
use model::source::Location;

use super::TooLarge;

ids! {
    pub struct OperatorId;
    pub struct OperandId;
}

/// How many states the rewrite may add to those of the grammar as written.
const MAX_ADDED_STATES: usize = 200_000;

pub struct Drafts<'a> {
    pub grammar: &'a Grammar,
    pub first: &'a FirstSets<'a>,
    /// One for each rule, in their order, and then the variants.
    pub all: IdVec<FunctionId, Draft>,
    pub types: Types,
    origins: u32,
    added_states: usize,
}

#[derive(Clone)]
pub struct Draft {
    pub name: String,
    pub rule: RuleId,
    pub floors: usize,
    pub has_operators: bool,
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
    /// On a call that is the left operand of an operator with a level.
    pub operator: Option<OperatorId>,
    /// On a call that is an open operand.
    pub operand: Option<OperandId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Priority {
    Plain,
    /// Outranks all its siblings where its guard holds.
    Guarded,
    /// Outranks all its siblings but those.
    Prefer,
    /// Also closes them to these tokens, if it has no guard or that holds.
    Greedy(TokenSet, Option<AlternativeId>),
    /// Outranks only the way out of a left-recursive loop.
    GoOn,
    /// That way out.
    Exit,
    /// Goes round such a loop only where the way out leads nowhere.
    Reluctant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A call as it was written.
    Mention(Site),
    /// Part of another rule's empty derivation.
    Inlined,
}

/// What the levels need to know of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Site {
    pub operand: Operand,
    /// That of the rule's alternative which it stands in.
    pub level: usize,
    /// See [`super::levels::ranked_tail`].
    pub tail_level: Option<(RuleId, usize)>,
    /// See [`super::levels::dangling_operands`].
    pub dangles: bool,
}

impl Priority {
    pub fn is_marked(&self) -> bool {
        matches!(self, Priority::Guarded | Priority::Prefer | Priority::Greedy(..))
    }

    fn order(&self) -> u8 {
        match self {
            Priority::Guarded | Priority::Greedy(_, Some(_)) => 0,
            Priority::Prefer | Priority::Greedy(_, None) => 1,
            Priority::Plain | Priority::GoOn => 2,
            Priority::Exit => 3,
            Priority::Reluctant => 4,
        }
    }

    /// How it wins over a sibling that comes later in that order.
    fn strength_over(&self, later: &Priority) -> Option<Strength> {
        match (self, later) {
            _ if self.is_marked() => Some(Strength::Strong),
            (Priority::GoOn, Priority::Exit) | (Priority::Exit, Priority::Reluctant) => Some(Strength::Weak),
            _ => None,
        }
    }
}

impl Link {
    pub fn new(step: Step, target: Option<(StateId, Vec<Term>)>, site: (AlternativeId, Location)) -> Self {
        let edge = Edge::new(step, target, site);
        Self { edge, priority: Priority::Plain, role: Role::Plain, operator: None, operand: None }
    }

    /// A link that only leads to `state`, and that messages take for this one.
    pub fn pass(&self, state: StateId, terms: Vec<Term>) -> Self {
        self.beside(Step::Pass, state, terms)
    }

    /// The same with a step.
    pub fn beside(&self, step: Step, state: StateId, terms: Vec<Term>) -> Self {
        Self::new(step, Some((state, terms)), (self.edge.alternative, self.edge.location))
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
            greedy.push(matches!(link.priority, Priority::Greedy(_, None)).then(|| committed.clone()));
            if let Priority::Greedy(tokens, None) = &link.priority {
                committed.add(tokens);
            }
        }
        greedy.into_iter().map(|earlier| earlier.unwrap_or_else(|| committed.clone())).collect()
    }
}

impl Draft {
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.places.values().flat_map(|place| &place.links)
    }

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

    fn finish(self) -> Function {
        let states = self.places.into_iter().map(|place| place.finish(self.floors)).collect();
        Function {
            name: self.name,
            rule: self.rule,
            floors: self.floors,
            has_operators: self.has_operators,
            states,
        }
    }
}

impl Place {
    fn finish(mut self, floors: usize) -> State {
        if self.links.len() > 1 {
            self.links.order_by(|link| link.priority.order());
            for (index, closed) in self.closed_tokens().into_iter().enumerate() {
                let (link, later) =
                    self.links[index..].split_first_mut().expect("there is a set for each link");
                link.edge.unless.add(&closed);
                if link.priority != Priority::Plain {
                    let beaten = |(other, index): (&Link, usize)| {
                        Some((index, link.priority.strength_over(&other.priority)?))
                    };
                    link.edge.outranks = later.iter().zip(index + 1..).filter_map(beaten).collect();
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
        Self { grammar, first, all: IdVec::default(), types: Types::default(), origins: 0, added_states: 0 }
    }

    /// The function of `rule` as written.
    pub fn function_of(rule: RuleId) -> FunctionId {
        FunctionId(rule.0)
    }

    /// A place with no links, which is a copy of no other.
    pub fn new_place(&mut self, registers: usize) -> Place {
        Place { registers, origin: self.new_origins(1), links: Vec::new() }
    }

    /// The first of `count` unused origins.
    pub fn new_origins(&mut self, count: usize) -> u32 {
        let first = self.origins;
        self.origins = first.saturating_add(count.try_into().unwrap_or(u32::MAX));
        first
    }

    /// Puts `step` after the only link of `state`.
    pub fn insert_after(&mut self, function: FunctionId, state: StateId, step: Step) {
        let link = &self.all[function].places[state].links[0];
        let Some((next, terms)) = &link.edge.target else { return };
        let (registers, link) = (terms.len(), link.beside(step, *next, Term::registers(terms.len())));
        let place = Place { links: vec![link], ..self.new_place(registers) };
        let places = &mut self.all[function].places;
        let between = places.push(place);
        places[state].links[0].edge.target.iter_mut().for_each(|(next, _)| *next = between);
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

    /// Equal for the functions that are left-recursive together.
    pub fn cycle_of(&self) -> IdVec<FunctionId, Option<usize>> {
        let mut cycle_of = self.all.map(|_| None);
        for (index, members) in graph::cycles(&self.leading_calls()).into_iter().enumerate() {
            members.into_iter().for_each(|member| cycle_of[member] = Some(index));
        }
        cycle_of
    }

    /// Makes the siblings of a greedy link with a guard ask for that guard to fail, before its tokens.
    fn yield_to_greedy_guards(&mut self, function: FunctionId, state: StateId) {
        let Place { registers, links, .. } = &self.all[function].places[state];
        let greedy = links.iter().enumerate().filter_map(|(index, link)| match &link.priority {
            Priority::Greedy(tokens, Some(guard)) => Some((index, tokens.clone(), *guard)),
            _ => None,
        });
        let (registers, count) = (*registers, links.len());
        for (winner, tokens, guard) in Vec::from_iter(greedy) {
            let others = TokenSet::from_iter(self.grammar.tokens.ids()).without(&tokens);
            for index in 0..count {
                let link = self.all[function].places[state].links[index].clone();
                if index <= winner && matches!(link.priority, Priority::Greedy(_, Some(_))) {
                    continue;
                }
                let (behind, mut gate) = (self.new_place(registers), self.new_place(registers));
                let places = &mut self.all[function].places;
                let behind = places.push(Place { links: vec![link.clone()], ..behind });
                for (step, unless) in [(Step::Pass, &tokens), (Step::Check(Check::Unless(guard)), &others)] {
                    let mut way = link.beside(step, behind, Term::registers(registers));
                    way.edge.unless = unless.clone();
                    gate.links.push(way);
                }
                let gate = link.pass(places.push(gate), Term::registers(registers));
                places[state].links[index] = Link { priority: link.priority, ..gate };
            }
        }
    }

    pub fn finish(mut self) -> Machine {
        for function in self.all.ids() {
            self.all[function].places.ids().for_each(|state| self.yield_to_greedy_guards(function, state));
        }
        Machine {
            functions: self.all.into_iter().map(Draft::finish).collect(),
            entries: self.grammar.public_rules().map(|rule| (rule, Self::function_of(rule))).collect(),
            types: self.types,
        }
    }
}
