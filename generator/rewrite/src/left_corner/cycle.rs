//! Takes the corners out of the members of one cycle.

use model::diagnostic::Diagnostic;
use model::grammar::Grammar;
use model::lists::CollectVec;
use model::machine::{Check, FunctionId, Marker, StateId, Step};
use model::ordered::{Map, Set};

use crate::draft::{Draft, DraftEdge, Drafts, Priority};
use crate::{TooLarge, words};

pub struct Cycle {
    /// Their drafts, without the corners.
    pub members: Map<FunctionId, Draft>,
    pub corners: Vec<Corner>,
    /// The first of the origins of the states where a member is done: one for each goal and member, so that a
    /// goal's variants have copies of its loops.
    pub done_origins: u32,
}

pub struct Corner {
    /// That of the states on its way, in every goal.
    pub origin: u32,
    /// The member it stands in.
    pub owner: FunctionId,
    pub way: Way,
    pub call: DraftEdge,
    pub callee: FunctionId,
}

/// A way from the start of a member that consumes nothing.
#[derive(Clone, Default)]
pub struct Way {
    /// Which edge of that start it begins with.
    pub branch: usize,
    pub edges: Vec<DraftEdge>,
    /// Whether it is what remains when a preferred option is left out.
    pub skips_preferred: bool,
}

impl Cycle {
    pub fn new(drafts: &mut Drafts, members: Set<FunctionId>) -> Result<Self, TooLarge> {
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
    pub fn branches_from(&self, goal: FunctionId) -> Vec<(FunctionId, usize)> {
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
    pub fn misplaced_code(&self, grammar: &Grammar) -> Vec<Diagnostic> {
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
