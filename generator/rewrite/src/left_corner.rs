//! Turns left recursion into loops, by a left-corner transform of each cycle alone (Moore, 2000).
//!
//! ```text
//! callee ::= ID | call;          becomes     call        ::= ID {callee} callee_done;
//! call   ::= callee "(" ")";                 callee_done ::= "(" ")" {call} call_done;
//!                                            call_done   ::= {callee} callee_done | ε;
//! ```
//!
//! A *corner* is a call to a member of the cycle with no token before it, and a *seed* is a way through a
//! member that has no corner. The function of a member, the *goal*, starts with any member's seed. Whenever a
//! member is done, it goes on after some corner that calls that member, or returns if the goal is done.

use model::diagnostic::Diagnostic;
use model::grammar::Grammar;
use model::graph;
use model::id::{Id, IdVec};
use model::lists::CollectVec;
use model::machine::{Check, Constructor, FunctionId, Marker, StateId, Step, Term};
use model::ordered::{Map, Set, Sort};

use super::TooLarge;
use super::draft::{Draft, DraftEdge, DraftState, Drafts, OperandId, Priority, Role};
use super::hidden::with_result;
use super::levels::{self, Entry, Stance};
use crate::words;

// What a goal's function holds when a member is done. Only the first is held throughout.
/// Where the last token before the goal ended, which is where an empty span in front of a corner ends.
const END_BEFORE: Term = Term::Register(0);
const START: Term = Term::Register(1);
/// Absent if the member has no type.
const VALUE: Term = Term::Register(2);

/// Rewrites the members that the parser calls, and gives an error for all code that stands before a corner.
pub fn transform(drafts: &mut Drafts, levels: &levels::Table) -> Result<Vec<Diagnostic>, TooLarge> {
    let (mut cycle_of, mut cycles, mut misplaced) = (drafts.all.map(|_| None), Vec::new(), Vec::new());
    for members in graph::cycles(&drafts.leading_calls()) {
        for &member in members.iter() {
            cycle_of[member] = Some(cycles.len());
        }
        let cycle = Cycle::new(drafts, members.into_iter().collect())?;
        misplaced.extend(cycle.corners.iter().flat_map(|corner| corner.misplaced_code(drafts.grammar)));
        cycles.push(cycle);
    }
    misplaced.order_by(|error| error.location);
    misplaced.dedup_by_key(|error| error.location);

    let (mut is_called, mut variants) = (Set::new(), Map::new());
    let mut work = drafts.grammar.public_rules().map(Drafts::function_of).collect_vec();
    let cycle_of = |function| cycle_of.get(function).copied().flatten().map(|cycle: usize| &cycles[cycle]);
    while let Some(function) = work.pop() {
        if !is_called.insert(function) {
            continue;
        }
        if let Some(cycle) = cycle_of(function) {
            drafts.all[function] = Goal::build(drafts, cycle, function, levels, None)?;
        }
        let reached = graph::reachable(&drafts.all[function].graph(|_| true), [StateId::START]);
        for state in reached.ids().filter(|&state| reached[state]) {
            for index in 0..drafts.all[function].states[state].edges.len() {
                let edge = &drafts.all[function].states[state].edges[index];
                let Some(mut callee) = edge.callee() else { continue };
                let mut floor = 0;
                match (edge.operand.map(|operand| levels.entries[&operand]), cycle_of(callee)) {
                    (Some(Entry::Floor(own)), _) => floor = own,
                    (Some(Entry::Variant(operand)), Some(cycle)) => {
                        if !variants.contains_key(&(callee, operand)) {
                            let variant = Goal::build(drafts, cycle, callee, levels, Some(operand))?;
                            variants.insert((callee, operand), drafts.all.push(variant));
                        }
                        callee = variants[&(callee, operand)];
                    }
                    _ => {}
                }
                drafts.all[function].states[state].edges[index].plain.step = Step::Call(callee, floor);
                work.push(callee);
            }
        }
    }
    Ok(misplaced)
}

struct Cycle {
    /// Their drafts, without the corners.
    members: Map<FunctionId, Draft>,
    corners: Vec<Corner>,
    /// The first of the origins of the states where a member is done: one for each goal and member, so that a
    /// goal's variants have copies of its loops.
    done_origins: u32,
}

struct Corner {
    /// That of the states on its way, in every goal.
    origin: u32,
    /// The member it stands in.
    owner: FunctionId,
    way: Way,
    call: DraftEdge,
    callee: FunctionId,
}

/// A way from the start of a member that consumes nothing.
#[derive(Clone, Default)]
struct Way {
    /// Which edge of that start it begins with.
    branch: usize,
    edges: Vec<DraftEdge>,
    /// Whether it is what remains when a preferred option is left out.
    skips_preferred: bool,
}

impl Cycle {
    fn new(drafts: &mut Drafts, members: Set<FunctionId>) -> Result<Self, TooLarge> {
        drafts.spend(members.len(), drafts.all[members[0]].rule)?;
        let done_origins = drafts.new_origins(members.len().pow(2));
        let mut cycle = Self { members: Map::new(), corners: Vec::new(), done_origins };
        let corner_callee = |edge: &DraftEdge| edge.callee().filter(|callee| members.contains(callee));
        let is_silent = |edge: &DraftEdge| !edge.plain.step.may_consume();
        for &owner in &members {
            let mut draft = drafts.all[owner].clone();
            let before_corner =
                draft.leading_to(&draft.graph(is_silent), |edge| corner_callee(edge).is_some());
            let mut forks = Set::new();
            let mut work = vec![(StateId::START, Way::default())];
            while let Some((state, mut way)) = work.pop() {
                drafts.spend(way.edges.len(), draft.rule)?;
                let (edges, is_start) = (&draft.states[state].edges, way.edges.is_empty());
                way.skips_preferred |= !is_start && edges.iter().any(|edge| edge.priority.is_marked());
                for (index, edge) in edges.iter().enumerate().rev() {
                    let mut way = Way { branch: if is_start { index } else { way.branch }, ..way.clone() };
                    if let Some(callee) = corner_callee(edge) {
                        let origin = drafts.new_origins(1);
                        cycle.corners.push(Corner { origin, owner, way, call: edge.clone(), callee });
                        forks.insert(state);
                    } else if let Some(next) =
                        edge.plain.next().filter(|&next| is_silent(edge) && before_corner[next])
                    {
                        way.edges.push(edge.clone());
                        work.push((next, way));
                        forks.insert(state);
                    }
                }
            }
            for state in forks {
                let edges = &mut draft.states[state].edges;
                edges.retain(|edge| corner_callee(edge).is_none());
                // A greedy mark's tokens are those of the corner, with which every seed starts.
                for edge in edges.iter_mut().filter(|edge| matches!(edge.priority, Priority::Greedy(..))) {
                    if edge.plain.next().is_some_and(|next| before_corner[next]) {
                        edge.priority = Priority::Prefer;
                    }
                }
            }
            cycle.members.insert(owner, draft);
        }
        Ok(cycle)
    }

    /// The edges of the members' starts, in the order in which a descent from `goal` would try them.
    fn branches_from(&self, goal: FunctionId) -> Vec<(FunctionId, usize)> {
        let mut callees: Map<(FunctionId, usize), Vec<FunctionId>> = Map::new();
        for corner in &self.corners {
            callees.entry((corner.owner, corner.way.branch)).or_default().push(corner.callee);
        }
        let branches = |member| {
            (0..self.members[&member].states[StateId::START].edges.len()).map(move |index| (member, index))
        };
        let (mut order, mut seen) = (Vec::new(), Set::of(goal));
        let mut work = branches(goal).rev().collect_vec();
        while let Some(branch) = work.pop() {
            order.push(branch);
            let unseen =
                callees.get(&branch).into_iter().flatten().rev().filter(|&&callee| seen.insert(callee));
            work.extend(unseen.flat_map(|&callee| branches(callee).rev()));
        }
        order
    }
}

impl Corner {
    fn misplaced_code(&self, grammar: &Grammar) -> Vec<Diagnostic> {
        let rule = &grammar.rules[grammar.alternatives[self.call.plain.alternative].rule];
        let error = |edge: &DraftEdge| {
            let (what, code) = match edge.plain.step {
                Step::Check(Check::Guard(alternative)) => {
                    let guard = grammar.alternatives[alternative].guard.as_ref();
                    ("guard", guard.filter(|guard| guard.uses.next || guard.uses.state)?.location)
                }
                Step::Mark(Marker::Node(alternative) | Marker::GroupAction(alternative), _) => {
                    ("action", grammar.alternatives[alternative].action.as_ref()?.block.location)
                }
                Step::Check(Check::Hook(hook)) => {
                    let hook = &grammar.hooks.all[hook];
                    (hook.role.noun(), hook.location)
                }
                _ => return None,
            };
            Some(words::code_before_recursion(what, code, self.call.plain.location, rule))
        };
        self.way.edges.iter().filter_map(error).collect_vec()
    }
}

/// The function of one member, being built.
struct Goal<'a, 'b> {
    drafts: &'b mut Drafts<'a>,
    levels: &'b levels::Table,
    /// The operand that it is a variant for.
    operand: Option<OperandId>,
    draft: Draft,
    /// Where the copy of each member's states begins.
    offsets: Map<FunctionId, usize>,
    /// The state at which each member is done.
    done: Map<FunctionId, StateId>,
}

impl<'a, 'b> Goal<'a, 'b> {
    fn build(
        drafts: &'b mut Drafts<'a>,
        cycle: &Cycle,
        goal: FunctionId,
        levels: &'b levels::Table,
        operand: Option<OperandId>,
    ) -> Result<Draft, TooLarge> {
        let written = &cycle.members[&goal];
        let states = IdVec::of(drafts.new_state(0));
        let draft = match operand {
            Some(_) => Draft { name: format!("{}_operand", written.name), floors: 1, states, ..*written },
            None => Draft { name: written.name.clone(), states, ..*written },
        };
        let mut built = Self { drafts, levels, operand, draft, offsets: Map::new(), done: Map::new() };
        let earlier_goals = cycle.members.keys().take_while(|&&member| member != goal).count();
        let origins = cycle.done_origins + (earlier_goals * cycle.members.len()) as u32..;
        for ((&member, draft), origin) in cycle.members.iter().zip(origins) {
            built.drafts.spend(draft.states.len(), written.rule)?;
            built.copy_member(member, draft, origin);
        }
        let branches = cycle.branches_from(goal);
        for &branch in branches.iter() {
            built.add_seed(branch);
        }
        let rank = Map::from_iter(branches.into_iter().zip(0..));
        let mut corners = cycle.corners.iter().collect_vec();
        corners.order_by(|corner| rank[&(corner.owner, corner.way.branch)]);
        let mut entrances = Vec::new();
        corners.retain(|corner| built.stance(corner) != Some(Stance::Refuse));
        for corner in corners {
            built.drafts.spend(corner.way.edges.len(), written.rule)?;
            entrances.push((built.done[&corner.callee], built.replay(corner)));
        }
        for (done, edge) in entrances {
            built.draft.states[done].edges.push(edge);
        }
        built.commit_greedy();
        built.add_exit(goal, written);
        built.draft.trim();
        Ok(built.draft)
    }

    fn copy_member(&mut self, member: FunctionId, written: &Draft, origin: u32) {
        let has_value = self.drafts.grammar.rules[written.rule].value_type.is_some();
        let held = 2 + usize::from(has_value);
        let done = self.add_state(held, origin);
        let offset = self.draft.states.len();
        self.done.insert(member, done);
        self.offsets.insert(member, offset);
        for state in written.states.values() {
            let copy = |edge: &DraftEdge| match edge.plain.step {
                Step::Return(_) => edge.pass(done, Term::registers(held)),
                _ => edge.raised(1, |next| StateId::new(offset + next.index())),
            };
            let id = self.add_state(1 + state.registers, state.origin);
            self.draft.states[id].edges = state.edges.iter().map(copy).collect_vec();
        }
    }

    fn add_state(&mut self, registers: usize, origin: u32) -> StateId {
        self.draft.states.push(DraftState { registers, origin, edges: Vec::new() })
    }

    fn add_seed(&mut self, (member, branch): (FunctionId, usize)) {
        let mut edge = self.draft.states[StateId::new(self.offsets[&member])].edges[branch].clone();
        for term in edge.plain.terms_mut() {
            term.substitute(&[Term::End]);
        }
        self.draft.states[StateId::START].edges.push(edge);
    }

    /// Adds what was skipped in front of `corner`, and gives the way there from where its callee is done.
    fn replay(&mut self, corner: &Corner) -> DraftEdge {
        let held = self.draft.states[self.done[&corner.callee]].registers;
        let mut at = self.add_state(held, corner.origin);
        let entrance = self.entrance(corner, corner.way.edges[0].pass(at, Term::registers(held)));
        if let Some(&bans) = corner.call.operator.and_then(|operator| self.levels.bans.get(&operator)) {
            let next = self.add_state(held, corner.origin);
            let check = entrance.beside(Step::Check(Check::Unbanned(bans)), next, Term::registers(held));
            self.draft.states[std::mem::replace(&mut at, next)].edges.push(check);
        }
        for edge in &corner.way.edges {
            let registers = held + edge.plain.target.as_ref().map_or(0, |(_, terms)| terms.len());
            let next = self.add_state(registers, corner.origin);
            self.draft.states[at].edges.push(delayed(edge.raised(held, |_| next)));
            at = next;
        }
        let offset = self.offsets[&corner.owner];
        let call = delayed(corner.call.raised(held, |next| StateId::new(offset + next.index())));
        if let Some((next, terms)) = &call.plain.target {
            let terms = [vec![END_BEFORE], with_result(&terms[held..], &VALUE)].concat();
            self.draft.states[at].edges.push(call.pass(*next, terms));
        }
        entrance
    }

    fn stance(&self, corner: &Corner) -> Option<Stance> {
        Some(self.levels.stance(self.drafts.grammar, self.operand, corner.call.operator?))
    }

    /// `edge`, with the marks and the level of `corner`. A greedy mark's tokens are left to be filled in.
    fn entrance(&self, corner: &Corner, mut edge: DraftEdge) -> DraftEdge {
        let own = corner.call.operator.filter(|&operator| self.levels.host_of(operator) == self.draft.rule);
        if let (Some(&floor), None) = (own.and_then(|own| self.levels.max_floors.get(&own)), self.operand) {
            edge.plain.max_floor = floor;
        }
        let marked =
            corner.way.edges.iter().find(|edge| edge.priority.is_marked() && edge.role != Role::Inlined);
        edge.priority = match (self.stance(corner), marked) {
            (Some(Stance::Leave), _) => Priority::Reluctant,
            (_, Some(marked)) => marked.priority.clone(),
            (Some(Stance::Take), _) => Priority::GoOn,
            // The innermost loop goes on, which leaves the preferred option to the outermost round.
            _ if corner.way.skips_preferred => Priority::GoOn,
            _ => Priority::Plain,
        };
        DraftEdge { role: Role::Corner, ..edge }
    }

    /// Makes each greedy corner commit on the tokens that follow it.
    fn commit_greedy(&mut self) {
        for &done in self.done.values() {
            for index in 0..self.draft.states[done].edges.len() {
                let edge = &self.draft.states[done].edges[index];
                if let (&Priority::Greedy(_, guard), Some(next)) = (&edge.priority, edge.plain.next()) {
                    let tokens = self.drafts.first_tokens(&self.draft, next);
                    self.draft.states[done].edges[index].priority = Priority::Greedy(tokens, guard);
                }
            }
        }
    }

    /// Adds the way out. It also yields to the operators and marked corners that come after a unit rule.
    fn add_exit(&mut self, goal: FunctionId, written: &Draft) {
        let done = self.done[&goal];
        let exit = written.edges().find(|edge| edge.plain.target.is_none()).expect("every function returns");
        let mut exit = DraftEdge { priority: Priority::Exit, ..exit.raised(1, |next| next) };
        let loops = Set::from_iter(self.done.values().copied().filter(|&state| state != done));
        let silent =
            self.draft.graph(|edge| edge.priority == Priority::Plain && self.drafts.can_vanish(edge));
        for index in 0..self.draft.states[done].edges.len() {
            let edge = &self.draft.states[done].edges[index];
            let reached = graph::reachable(&silent, edge.plain.next());
            let later =
                loops.iter().filter(|&&state| reached[state]).flat_map(|&it| &self.draft.states[it].edges);
            let mut goes_on = false;
            for later in later {
                goes_on |= matches!(later.priority, Priority::GoOn | Priority::Guarded | Priority::Prefer);
                if let Priority::Greedy(tokens, None) = &later.priority {
                    exit.plain.unless.add(tokens);
                }
            }
            if goes_on && edge.priority == Priority::Plain {
                self.draft.states[done].edges[index].priority = Priority::GoOn;
            }
        }
        self.draft.states[done].edges.push(exit);
    }
}

/// `edge`, which stood in front of a corner, as it runs after that corner.
fn delayed(mut edge: DraftEdge) -> DraftEdge {
    if let Step::Mark(marker, _) = &mut edge.plain.step
        && let Marker::Node(alternative) = *marker
    {
        *marker = Marker::LateNode(alternative);
    }
    // A late node starts where it is made, so that the late nodes inside it become its children.
    let is_late = edge.role == Role::Inlined;
    for term in edge.plain.terms_mut() {
        term.replace(&mut |term| match term {
            Term::Build(Constructor::Span, _) => {
                Some(Term::Build(Constructor::Span, vec![START, END_BEFORE]))
            }
            Term::Start if !is_late => Some(START),
            _ => None,
        });
    }
    DraftEdge::new(edge.plain.step, edge.plain.target, (edge.plain.alternative, edge.plain.location))
}
