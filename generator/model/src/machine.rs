//! The grammar after rewriting: an automaton for each function of the parser.
//!
//! No function can call itself without consuming a token. Reading the markers along a path through the
//! machine gives the post-order walk of a tree of the grammar as written.

pub use parsegen_runtime::__private::predict::{Count, Flags as Bans};

use crate::grammar::{Action, AlternativeId, Grammar, HookId, RuleId, TokenId, TokenSet};
use crate::graph::Graph;
use crate::id::{IdVec, ids};
use crate::lists::CollectVec;
use crate::ordered::Map;
use crate::source::Location;

ids! {
    pub struct FunctionId;
    /// A state of one function.
    pub struct StateId;
    /// An empty list or option has one, so that two of different types are never shared.
    pub struct TypeKey;
}

impl StateId {
    pub const START: StateId = StateId(0);
}

/// How tightly an operator must bind to be taken: an index among a function's floors, where 0 admits all.
pub type Floor = usize;

#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub functions: IdVec<FunctionId, Function>,
    /// The function of each public rule, entered at floor 0.
    pub entries: Vec<(RuleId, FunctionId)>,
    pub types: Types,
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    pub all: IdVec<TypeKey, Type>,
    /// For each alternative with an action, those of the labels that it sees.
    pub of_labels: Map<AlternativeId, Vec<TypeKey>>,
}

/// As much as the grammar tells of a Rust type. Equal descriptions mean equal types.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Text,
    Span,
    Rule(RuleId),
    Token(TokenId),
    Action(AlternativeId),
    Tuple(Vec<TypeKey>),
    Option(TypeKey),
    List(TypeKey),
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Unique in the machine. It is the rule's name, with a suffix on a variant that the rewrite made.
    pub name: String,
    pub rule: RuleId,
    /// If it stands for a chain of rules, the rule of each floor.
    pub chain: Vec<RuleId>,
    /// How many floors it can be called at: 1 unless it climbs precedence.
    pub floors: usize,
    /// Whether its rule has operators with levels, so that its floors and variants take different ones.
    pub has_operators: bool,
    pub states: IdVec<StateId, State>,
}

/// A state with several edges is a decision. Where several can parse the input, the earliest is taken.
#[derive(Clone, Debug)]
pub struct State {
    /// How many values and positions are held here.
    pub registers: usize,
    pub edges: Vec<Edge>,
    /// Equal for copies of one state. A variant's copy of a loop may lack some edges, or have them in another order.
    pub origin: u32,
}

#[derive(Clone, Debug)]
pub struct Edge {
    /// The edge exists only up to this floor.
    pub max_floor: Floor,
    /// The edge is closed when the next token is one of these: `#[greedy]`.
    pub unless: TokenSet,
    /// The later edges of this state that lose to it where both parse, in order.
    pub outranks: Vec<(usize, Strength)>,
    pub claim: Claim,
    pub step: Step,
    /// Where it leads, and that state's registers. Only [`Step::Return`] leads nowhere.
    pub target: Option<(StateId, Vec<Term>)>,
    /// The innermost alternative that it belongs to or enters, and the piece of it, for messages.
    pub alternative: AlternativeId,
    pub location: Location,
}

/// Why one edge wins over another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Strength {
    /// By levels or by coming first, which give way where only the other claims the next token.
    Weak,
    /// By a mark or a guard on the choice itself.
    Strong,
}

/// Whether a marked alternative takes the first token of an edge's step. Where two readings part, one that claims
/// the next token wins over one that does not. A guard that holds claims its token too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Claim {
    No,
    /// The step is shared by a marked alternative and one that is not.
    Partly,
    Yes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Does nothing.
    Pass,
    /// Consumes one of these tokens.
    Token(TokenSet),
    /// `EOF`: consumes nothing, and passes only at the end of the input.
    End,
    Call(FunctionId, Floor),
    Check(Check),
    Mark(Marker, Vec<Term>),
    Return(Term),
}

/// A step that consumes nothing and may fail, or make a later one fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// Passes if this alternative's guard holds.
    Guard(AlternativeId),
    /// Passes if it fails.
    Unless(AlternativeId),
    /// Runs a hook, and passes unless that is a predicate which fails. It has no say in how edges rank.
    Hook(HookId),
    /// Keeps operators out up to the next token, after a `#[nonassoc]` one.
    Ban(Bans),
    /// Passes unless one of these is in force.
    Unbanned(Bans),
    /// Counts the rounds of a repetition. Every way to a state leaves as many counters open.
    Count(Count),
}

/// A point at which an action runs or a tree node ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    /// An alternative of a rule ends. Its operands are its start, then its labels or else its one value.
    Node(AlternativeId),
    /// The same for an empty node, made after the left-recursive sibling that it stands before.
    LateNode(AlternativeId),
    /// The action of an alternative in a group, with the same operands.
    GroupAction(AlternativeId),
    /// The action of a token, which is its operand.
    TokenAction(TokenId),
}

/// A value or position that can be built at any time, because building it has no effect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Register(usize),
    /// What the edge's step gave: a token, a rule's value or an action's.
    Result,
    /// Where the next token starts, before the edge's step.
    Start,
    /// Where the last token ended, before the edge's step.
    End,
    /// Only while factoring: where the value of an inlined call will go.
    Hole,
    Build(Constructor, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constructor {
    Tuple,
    None(TypeKey),
    Some,
    EmptyList(TypeKey),
    /// Of a list and an item.
    Push,
    /// Of a start and an end.
    Span,
    /// Of a token or a span.
    Text,
    /// The same for a token that can only be this literal, and so has that text even if recovery made it up.
    Literal(TokenId),
}

/// Where in a machine an edge is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EdgeId {
    pub function: FunctionId,
    pub state: StateId,
    pub index: usize,
}

impl Machine {
    pub fn edge(&self, id: EdgeId) -> &Edge {
        &self.functions[id.function].states[id.state].edges[id.index]
    }

    pub fn edge_ids(&self, function: FunctionId) -> impl Iterator<Item = EdgeId> {
        let states = self.functions[function].states.iter();
        states.flat_map(move |(state, it)| {
            (0..it.edges.len()).map(move |index| EdgeId { function, state, index })
        })
    }

    /// The functions that each one calls, with repeats.
    pub fn calls(&self) -> Graph<FunctionId> {
        self.functions.map(|function| function.edges().filter_map(Edge::callee).collect_vec())
    }

    /// An origin above those of all states.
    pub fn unused_origin(&self) -> u32 {
        let states = self.functions.values().flat_map(|function| function.states.values());
        states.map(|state| state.origin + 1).max().unwrap_or(0)
    }
}

impl Function {
    /// The rules that start with a call at `floor`, outermost first.
    pub fn rules_at(&self, floor: Floor) -> &[RuleId] {
        if self.chain.is_empty() { std::slice::from_ref(&self.rule) } else { &self.chain[floor..] }
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.states.values().flat_map(|state| &state.edges)
    }

    /// The edges of `state` that exist at `floor`.
    pub fn open_edges(&self, state: StateId, floor: Floor) -> impl Iterator<Item = &Edge> {
        self.states[state].edges.iter().filter(move |edge| floor <= edge.max_floor)
    }

    /// Whether `edge` exists at every floor, and is closed to no token.
    pub fn is_always_open(&self, edge: &Edge) -> bool {
        edge.unless.is_empty() && edge.max_floor >= self.floors - 1
    }

    /// The only edge of `state`, if it is taken whatever the input is.
    pub fn silent_edge(&self, state: StateId) -> Option<&Edge> {
        let [edge] = &self.states[state].edges[..] else { return None };
        let is_silent = matches!(edge.step, Step::Pass | Step::Mark(..) | Step::Return(_));
        (is_silent && self.is_always_open(edge)).then_some(edge)
    }

    /// Whether lookahead has to choose an edge of `state`.
    pub fn is_decision(&self, state: StateId) -> bool {
        self.states[state].edges.len() > 1 && self.bound_at(state).is_none()
    }

    /// How many counters are open at each state.
    pub fn counters(&self) -> IdVec<StateId, usize> {
        let (mut open, mut work) = (self.states.map(|_| None), vec![(StateId::START, 0)]);
        while let Some((state, count)) = work.pop() {
            if open[state].replace(count).is_none() {
                let after = |edge: &Edge| match edge.step {
                    Step::Check(Check::Count(Count::Open)) => count + 1,
                    Step::Check(Check::Count(Count::Close)) => count - 1,
                    _ => count,
                };
                work.extend(
                    self.states[state].edges.iter().filter_map(|edge| Some((edge.next()?, after(edge)))),
                );
            }
        }
        open.map(|count| count.unwrap_or(0))
    }

    /// If a counter alone chooses at `state`, which is then no decision: the count below which it takes the first edge.
    pub fn bound_at(&self, state: StateId) -> Option<u32> {
        let count = |edge: &Edge| match edge.step {
            Step::Check(Check::Count(count)) if self.is_always_open(edge) => Some(count),
            _ => None,
        };
        let [again, enough] = &self.states[state].edges[..] else { return None };
        let Count::Again(bound) = count(again)? else { return None };
        (count(enough)? == Count::Enough(bound)).then_some(bound)
    }

    /// Where the edges of each state lead.
    pub fn successors(&self) -> Graph<StateId> {
        self.states.map(|state| state.edges.iter().filter_map(Edge::next).collect_vec())
    }
}

impl Edge {
    /// An edge that is always open, and has neither rank nor claim.
    pub fn new(
        step: Step,
        target: Option<(StateId, Vec<Term>)>,
        (alternative, location): (AlternativeId, Location),
    ) -> Self {
        let (max_floor, unless, outranks, claim) = (Floor::MAX, TokenSet::default(), Vec::new(), Claim::No);
        Self { max_floor, unless, outranks, claim, step, target, alternative, location }
    }

    /// How it wins over the edge of its state that has the index `other`.
    pub fn strength_over(&self, other: usize) -> Option<Strength> {
        let index = self.outranks.binary_search_by_key(&other, |&(edge, _)| edge).ok()?;
        Some(self.outranks[index].1)
    }

    pub fn next(&self) -> Option<StateId> {
        self.target.as_ref().map(|(state, _)| *state)
    }

    pub fn callee(&self) -> Option<FunctionId> {
        if let Step::Call(callee, _) = self.step { Some(callee) } else { None }
    }

    /// The step's operands, then the target's registers.
    pub fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        let operands = match &mut self.step {
            Step::Mark(_, operands) => &mut operands[..],
            Step::Return(value) => std::slice::from_mut(value),
            _ => &mut [],
        };
        operands.iter_mut().chain(self.target.iter_mut().flat_map(|(_, terms)| terms))
    }
}

impl Step {
    pub fn may_consume(&self) -> bool {
        matches!(self, Step::Token(_) | Step::Call(..))
    }

    pub fn operands(&self) -> &[Term] {
        match self {
            Step::Mark(_, operands) => operands,
            Step::Return(value) => std::slice::from_ref(value),
            _ => &[],
        }
    }
}

impl Term {
    /// The first `count` registers, in order.
    pub fn registers(count: usize) -> Vec<Term> {
        (0..count).map(Term::Register).collect_vec()
    }

    /// Visits this term and all the terms inside it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        visit(self);
        if let Term::Build(_, parts) = self {
            for part in parts.iter() {
                part.walk(visit);
            }
        }
    }

    /// Replaces each outermost term for which `replacement` has one.
    pub fn replace(&mut self, replacement: &mut impl FnMut(&Term) -> Option<Term>) {
        match (replacement(self), self) {
            (Some(new), old) => *old = new,
            (None, Term::Build(_, parts)) => {
                for part in parts.iter_mut() {
                    part.replace(replacement);
                }
            }
            (None, _) => {}
        }
    }

    /// Replaces each `hole` by `value`.
    pub fn fill(&mut self, hole: &Term, value: &Term) {
        self.replace(&mut |term| (term == hole).then(|| value.clone()));
    }

    /// Replaces each register by what it `holds`.
    pub fn substitute(&mut self, holds: &[Term]) {
        match self {
            Term::Register(index) => *self = holds[*index].clone(),
            Term::Build(_, parts) => {
                for part in parts.iter_mut() {
                    part.substitute(holds);
                }
            }
            Term::Result | Term::Start | Term::End | Term::Hole => {}
        }
    }
}

impl Marker {
    /// The alternative that ends here.
    pub fn alternative(self) -> Option<AlternativeId> {
        match self {
            Marker::Node(alternative) | Marker::LateNode(alternative) | Marker::GroupAction(alternative) => {
                Some(alternative)
            }
            Marker::TokenAction(_) => None,
        }
    }

    pub fn action(self, grammar: &Grammar) -> Option<&Action> {
        match self {
            Marker::Node(alternative) | Marker::LateNode(alternative) | Marker::GroupAction(alternative) => {
                grammar.alternatives[alternative].action.as_ref()
            }
            Marker::TokenAction(token) => grammar.tokens[token].action.as_ref(),
        }
    }
}
