//! The subset construction for one decision. It changes nothing, so that it can be given up at any point.

use model::budget::OverBudget;
use model::grammar::{Ambiguity, TokenSet};
use model::hashed::HashMap;
use model::id::Id;
use model::lists::CollectVec;
use model::machine::{Claim, Edge, State, StateId, Step};
use model::ordered::Sort;

use super::merge::Ranking;
use super::moves::{Expander, Move};
use super::thread::{Subset, Thread};
use super::{Calls, Origins};

/// Readings that put one value into different lists can build neither, and in a loop their terms would only grow.
const MAX_UNBUILT_DEPTH: usize = 16;

/// A new state, and the tokens that can come first there.
type Added = (State, TokenSet);

/// A subset whose state is still to be made.
struct Unbuilt {
    index: usize,
    subset: Subset,
    registers: usize,
}

pub struct Construction<'a, 'b> {
    expander: &'a mut Expander<'b>,
    origins: &'a mut Origins,
    max_states: usize,
    /// The index of each subset among the states to be added.
    indices: HashMap<Subset, usize>,
    /// Those of several threads.
    unbuilt: Vec<Unbuilt>,
    /// Those of one thread that is inside an inlined call.
    unbuilt_copies: Vec<Unbuilt>,
    /// Whether readings have shared a call that lookahead might never see the end of.
    shares_long_call: bool,
    /// Whether readings have shared what comes before a guard or a claim, which count only where readings part.
    reaches_mark: bool,
    /// Whether some new decision has edges that still start alike.
    has_overlap: bool,
    /// Whether readings may share a step that only some of them claim, and whether they have.
    mixes_claims: bool,
    has_mixed_claims: bool,
}

impl<'a, 'b> Construction<'a, 'b> {
    pub fn new(expander: &'a mut Expander<'b>, origins: &'a mut Origins, max_states: usize) -> Self {
        Self {
            mixes_claims: expander.grammar.options.ambiguity == Ambiguity::Deny,
            expander,
            origins,
            max_states,
            indices: HashMap::new(),
            unbuilt: Vec::new(),
            unbuilt_copies: Vec::new(),
            shares_long_call: false,
            reaches_mark: false,
            has_overlap: false,
            has_mixed_claims: false,
        }
    }

    /// What is to replace `root`, and the states to add to its function, if that is any gain.
    pub fn run(mut self, root: StateId) -> Result<Option<(State, Vec<Added>)>, OverBudget> {
        let (Expander { machine, function, .. }, focus) = (&*self.expander, self.expander.focus.clone());
        let (machine, function) = (*machine, *function);
        let registers = machine.functions[function].states[root].registers;
        let subset = Subset { threads: vec![Thread::at(function, root, registers)], beats: Vec::new() };
        let edges = self.expander.edges_of(&subset.threads[0])?;
        let groups = self.groups(&subset, edges)?;
        if groups.iter().all(|group| group.len() == 1) {
            return Ok(None);
        }
        (self.expander.focus, self.reaches_mark) = (None, false);
        let decision = self.state(&subset, registers, groups)?;
        let mut added = Vec::new();
        while let Some(Unbuilt { index, subset, registers }) = self.unbuilt.pop() {
            let stays = self.expander.stays(&subset);
            let first = first_of(&stays);
            let groups = self.groups(&subset, stays)?;
            added.push((index, (self.state(&subset, registers, groups)?, first)));
        }
        // Lookahead cannot weigh a mixed claim, so it is worth having only where lookahead would be worse.
        if self.has_mixed_claims && !self.shares_long_call && !self.expander.grammar.options.linear {
            self.expander.focus = focus;
            return Self { mixes_claims: false, ..Self::new(self.expander, self.origins, self.max_states) }
                .run(root);
        }
        // Inlining costs code, and a fixed number of tokens is as cheap to look at as to share.
        let is_gain = self.shares_long_call
            || self.reaches_mark
            || (self.expander.grammar.options.linear && !self.has_overlap);
        if self.expander.calls == Calls::Inlined && !is_gain {
            return Ok(None);
        }
        while let Some(Unbuilt { index, subset, registers }) = self.unbuilt_copies.pop() {
            added.push((index, self.copy(&subset.threads[0], registers)?));
        }
        added.order_by(|(index, _)| *index);
        Ok(Some((decision, added.into_iter().map(|(_, state)| state).collect_vec())))
    }

    /// Opens up those of `seeds` that share a step with another, and groups the moves that go together.
    fn groups(&mut self, subset: &Subset, seeds: Vec<Move>) -> Result<Vec<Vec<Move>>, OverBudget> {
        if self.expander.contested(&seeds).is_empty() {
            return Ok(seeds.into_iter().map(|seed| vec![seed]).collect_vec());
        }
        let opened = self.expander.open(seeds.clone())?;
        self.reaches_mark |= opened.iter().any(|it| self.expander.facts.starts_with_mark(&it.edge));
        let groups = self.ranking(subset).groups(self.expander, opened, seeds);
        let firsts = groups.iter().map(|group| first_of(group)).collect_vec();
        self.has_overlap |= !self.expander.repeated(&firsts).is_empty();
        Ok(groups)
    }

    fn ranking<'s>(&self, subset: &'s Subset) -> Ranking<'s>
    where
        'b: 's,
    {
        let Expander { grammar, machine, .. } = *self.expander;
        Ranking { machine, subset, grammar, mixes_claims: self.mixes_claims }
    }

    fn state(
        &mut self,
        subset: &Subset,
        registers: usize,
        groups: Vec<Vec<Move>>,
    ) -> Result<State, OverBudget> {
        let (machine, ranking) = (self.expander.machine, self.ranking(subset));
        let sources =
            groups.iter().map(|group| group.iter().map(|member| member.sources(machine)).collect_vec());
        let origin = self.origins.of(sources.collect_vec());
        let leaders = groups.iter().map(|group| &group[0]).collect_vec();
        let mut edges = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            if let (Step::Call(callee, _), 2..) = (&group[0].edge.step, group.len()) {
                self.shares_long_call |= self.expander.facts.length[*callee].is_none();
            }
            let outranks = ranking.beaten_groups(&groups, &leaders, index);
            let is_mixed = group.iter().any(|member| member.edge.claim != group[0].edge.claim);
            self.has_mixed_claims |= is_mixed;
            let claim = if is_mixed { Claim::Partly } else { group[0].edge.claim };
            edges.push(Edge { outranks, claim, ..self.edge(&group[0], ranking.successor(group))? });
        }
        Ok(State { registers, edges, origin })
    }

    /// The state of a thread that is alone inside an inlined call: a copy of the callee's.
    fn copy(&mut self, thread: &Thread, registers: usize) -> Result<Added, OverBudget> {
        let (original, moves) = (thread.state(self.expander.machine), self.expander.edges_of(thread)?);
        let (first, mut edges) = (first_of(&moves), Vec::new());
        for (mut only, edge) in moves.into_iter().zip(&original.edges) {
            let next = Subset { threads: only.after.take().into_iter().collect_vec(), beats: Vec::new() };
            edges.push(Edge { outranks: edge.outranks.clone(), ..self.edge(&only, next)? });
        }
        Ok((State { registers, edges, origin: original.origin }, first))
    }

    /// The edge that makes the move of `leader` and leads to `next`.
    fn edge(&mut self, leader: &Move, mut next: Subset) -> Result<Edge, OverBudget> {
        let target = match &next.threads[..] {
            [] => None,
            [only] if only.callers.is_empty() => Some((only.top.state, only.top.registers.clone())),
            _ => {
                let terms = next.materialize();
                Some((self.state_of(next, terms.len())?, terms))
            }
        };
        Ok(Edge { target, ..leader.edge.clone() })
    }

    fn state_of(&mut self, subset: Subset, registers: usize) -> Result<StateId, OverBudget> {
        let next = self.indices.len();
        if next > self.max_states || subset.depth() > MAX_UNBUILT_DEPTH {
            return Err(OverBudget);
        }
        let index = *self.indices.entry(subset).or_insert_with_key(|subset| {
            let queue = if subset.threads.len() > 1 { &mut self.unbuilt } else { &mut self.unbuilt_copies };
            queue.push(Unbuilt { index: next, subset: subset.clone(), registers });
            next
        });
        Ok(StateId::new(self.expander.machine.functions[self.expander.function].states.len() + index))
    }
}

fn first_of(moves: &[Move]) -> TokenSet {
    TokenSet::union(moves.iter().map(|it| &it.first))
}
