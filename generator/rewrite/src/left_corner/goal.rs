//! Builds the function of one member of a cycle, from the seeds and the corners of all members.

use model::graph;
use model::id::{Id, IdVec};
use model::lists::CollectVec;
use model::machine::{Check, Constructor, FunctionId, Marker, StateId, Step, Term};
use model::ordered::{Map, Set, Sort};

use super::cycle::{Corner, Cycle};
use crate::TooLarge;
use crate::draft::{Draft, DraftEdge, DraftState, Drafts, OperandId, Priority, Role};
use crate::hidden::with_result;
use crate::levels::{self, Stance};

// The registers of a goal's function when a member is done. Only the first is kept in all its states.
/// Where the last token before the goal ended, which is where an empty span in front of a corner ends.
const END_BEFORE: Term = Term::Register(0);
const START: Term = Term::Register(1);
/// Absent if the member has no type.
const VALUE: Term = Term::Register(2);

/// The function of one member, being built.
pub struct Goal<'a, 'b> {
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
    pub fn build(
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
