//! Builds a lookahead automaton by running some edges of a fork side by side on every input.
//!
//! A state of the automaton holds each edge's stacks exactly, so the automaton is finite unless the edges stay
//! together through a recursion. Where a token meets a guard that reads no `state`, the automaton runs it.
//! Callers are not known here: an edge that returns goes on in all of them.

use model::budget::Budget;
use model::grammar::{AlternativeId, Grammar, TokenId, TokenSet};
use model::graph;
use model::id::IdVec;
use model::lists::CollectVec;
use model::ordered::{Map, Set};
use parsegen_runtime::__private::predict::{Outcomes, Stacks, Stepper, Target};

use super::automaton::{self, Row, RowId, Rows};
use super::claims::Contender;
use super::flat::{Fork, StateId};
use super::sets::Sets;
use super::table::UNKNOWN_COUNT;

/// How many states may differ only in how often their stacks repeat the same frames. More means recursion.
const MAX_LOOKALIKES: u32 = 4;

/// Outcomes of guards before one token.
pub type Known = [(AlternativeId, bool)];

/// What has become of one contender.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Runner {
    contender: usize,
    /// The stacks that are still in the fork's function. All stand on the same real stack.
    inner: Stacks,
    /// The stacks that have left it, each for a caller that may not be the real one.
    outer: Stacks,
}

/// An input, from the fork on, that two edges can both start with.
#[derive(Clone)]
pub struct Witness {
    pub edges: [usize; 2],
    pub input: Vec<TokenId>,
}

#[derive(Default)]
pub struct Exploration {
    /// The first tokens that settle the fork after all, and those that need more.
    pub settled: Vec<(TokenId, usize)>,
    pub unsettled: TokenSet,
    /// The automaton for the latter. It is not complete if there is a `dead_end`.
    pub rows: Rows,
    pub dead_end: Option<Witness>,
    /// Where two contenders have the same stack, so that the first wins.
    pub overlaps: Vec<(Witness, [Contender; 2])>,
    pub cycle: Option<Witness>,
    /// Whether an edge has passed a counter, which is taken to allow any number of rounds.
    pub meets_count: bool,
}

pub struct Explorer<'a, 'network> {
    pub stepper: &'a mut Stepper<'network>,
    pub sets: &'a Sets,
    pub fork: &'a Fork<'a>,
    /// The state that stands for the callers of the fork's function.
    pub callers: StateId,
    pub grammar: &'a Grammar,
    pub contenders: &'a [Contender],
    /// The guards that the decision has run already.
    pub known: &'a Known,
    /// Whether the automaton may run more guards on its first token.
    pub runs_first_guards: bool,
    /// The steps that are left. Those of the stepper are taken off as it goes.
    pub budget: &'a mut Budget,
}

#[derive(Default)]
struct Progress {
    found: Exploration,
    ids: Map<Vec<Runner>, RowId>,
    runners: IdVec<RowId, Vec<Runner>>,
    /// The row and the token by which each row was first reached.
    origins: IdVec<RowId, Option<(RowId, TokenId)>>,
    lookalikes: Map<Vec<(usize, Set<u32>)>, u32>,
}

impl Progress {
    fn witness(&self, edges: [usize; 2], mut row: RowId, last: Option<TokenId>) -> Witness {
        let mut input = last.into_iter().collect_vec();
        while let Some((parent, token)) = self.origins[row] {
            input.push(token);
            row = parent;
        }
        input.reverse();
        Witness { edges, input }
    }

    fn add_row(&mut self, runners: Vec<Runner>, origin: Option<(RowId, TokenId)>) -> RowId {
        self.found.rows.push(Row::default());
        self.runners.push(runners);
        self.origins.push(origin)
    }
}

/// Two contenders that have a stack in common.
enum Meeting {
    /// For certain, so that the earlier wins.
    Inside([usize; 2]),
    /// In some caller, so that only the real stack can tell them apart.
    Outside([usize; 2]),
}

const START: RowId = RowId(0);

impl Explorer<'_, '_> {
    /// Explores the inputs that start with one of `tokens`, shortest first.
    pub fn explore(&mut self, tokens: &TokenSet) -> Exploration {
        let mut progress = Progress::default();
        let start = |contender| Runner { contender, inner: Stacks::NONE, outer: Stacks::NONE };
        progress.add_row((0..self.contenders.len()).map(start).collect_vec(), None);
        for token in tokens.iter() {
            if !self.add_transition(&mut progress, START, token) {
                break;
            }
        }
        let settled = std::mem::take(&mut progress.found.rows[START].edges);
        progress.found.unsettled = tokens.clone();
        for (tokens, edge) in settled {
            progress.found.unsettled = progress.found.unsettled.without(&tokens);
            progress.found.settled.extend(tokens.iter().map(|token| (token, edge)));
        }

        let mut row = RowId(1);
        while progress.found.dead_end.is_none() && (row.0 as usize) < progress.origins.len() {
            if progress.found.rows[row].guard.is_none() {
                self.fill(&mut progress, row);
            }
            row.0 += 1;
        }
        if progress.found.dead_end.is_none() {
            let on_cycle =
                graph::cycles(&automaton::successors(&progress.found.rows)).into_iter().flatten().min();
            progress.found.cycle = on_cycle.map(|row| self.witness(&progress, row, None));
        }
        progress.found
    }

    /// For two edges that are still running at `row`.
    fn witness(&self, progress: &Progress, row: RowId, last: Option<TokenId>) -> Witness {
        let mut edges = progress.runners[row].iter().map(|runner| self.edge(runner));
        let first = edges.next().unwrap_or_default();
        let second = edges.find(|&edge| edge != first).unwrap_or(first);
        progress.witness([first.min(second), first.max(second)], row, last)
    }

    fn edge(&self, runner: &Runner) -> usize {
        self.contenders[runner.contender].edge
    }

    fn fill(&mut self, progress: &mut Progress, row: RowId) {
        let runners = progress.runners[row].clone();
        let shape = runners.iter().map(|runner| (runner.contender, self.states_in(runner))).collect_vec();
        let lookalikes = progress.lookalikes.entry(shape).or_default();
        *lookalikes += 1;

        let outlooks = runners.iter().map(|runner| self.outlook(runner)).collect_vec();
        let contested = TokenSet::repeated(&outlooks);
        if *lookalikes > MAX_LOOKALIKES || contested.len() * runners.len() >= self.budget.0 {
            progress.found.dead_end = Some(self.witness(progress, row, None));
            return;
        }
        _ = self.budget.spend(TokenSet::union(&outlooks).len() / 4);
        let alone =
            runners.iter().zip(&outlooks).map(|(runner, all)| (all.without(&contested), self.edge(runner)));
        progress.found.rows[row].edges.extend(alone);
        _ = contested.iter().all(|token| self.add_transition(progress, row, token));
    }

    /// Tells whether to go on.
    fn add_transition(&mut self, progress: &mut Progress, row: RowId, token: TokenId) -> bool {
        match self.target(progress, row, token, if row == START { self.known } else { &[] }) {
            None => {
                progress.found.dead_end = Some(self.witness(progress, row, (row == START).then_some(token)));
                return false;
            }
            Some(Target::Fail) => {}
            Some(Target::Edge(edge)) => progress.found.rows[row].edges.push((TokenSet::of(token), edge)),
            Some(Target::Row(next)) => progress.found.rows[row].rows.push((token, RowId(next as u32))),
        }
        // The other first tokens may still settle the fork at once.
        progress.found.dead_end.is_none() || row == START
    }

    /// Where `token` leads from `row` with these outcomes of guards, unless the budget runs out.
    fn target(
        &mut self,
        progress: &mut Progress,
        row: RowId,
        token: TokenId,
        known: &Known,
    ) -> Option<Target> {
        let (mut meetings, mut unrun) = (Vec::new(), None);
        let (grammar, may_run) = (self.grammar, row != START || self.runs_first_guards);
        let mut outcome = |guard, is_in_caller: bool| {
            if guard == UNKNOWN_COUNT {
                progress.found.meets_count = true;
                return None;
            }
            let (guard, reads_state) =
                (AlternativeId(guard), grammar.guard_reads_state(AlternativeId(guard)));
            let outcome = known.iter().find(|it| it.0 == guard).map(|it| it.1);
            unrun = unrun.or((may_run && !reads_state && outcome.is_none()).then_some(guard));
            // In a caller, an action may have changed the state.
            outcome.filter(|_| !(reads_state && is_in_caller))
        };
        let work = self.stepper.work();
        self.stepper.set_work_limit(work + self.budget.0 as u64);
        let runners = self.step(&progress.runners[row], (row == START, token), &mut outcome, &mut meetings);
        _ = self.budget.spend((self.stepper.work() - work) as usize + progress.runners[row].len());
        if self.stepper.is_exhausted() || self.budget.0 == 0 {
            return None;
        }
        let Some(first) = runners.first().map(|runner| self.edge(runner)) else { return Some(Target::Fail) };
        let is_decided = runners.iter().all(|runner| self.edge(runner) == first);
        if let Some(guard) = unrun.filter(|_| !is_decided || !meetings.is_empty()) {
            let mut target = |held| self.target(progress, row, token, &[known, &[(guard, held)]].concat());
            return Some(match [target(false)?, target(true)?] {
                [Target::Fail, only] | [only, Target::Fail] => only,
                [one, other] if one == other => one,
                targets => {
                    let branch = progress.add_row(progress.runners[row].clone(), Some((row, token)));
                    progress.found.rows[branch].guard = Some((guard, targets));
                    Target::Row(branch.0 as usize)
                }
            });
        }

        for meeting in meetings {
            let (Meeting::Inside(pair) | Meeting::Outside(pair)) = meeting;
            let contenders = pair.map(|contender| self.contenders[contender]);
            let [one, other] = contenders.map(|contender| contender.edge);
            let witness = progress.witness([one.min(other), one.max(other)], row, Some(token));
            match meeting {
                _ if one == other => {}
                Meeting::Outside(_) => progress.found.dead_end = Some(witness),
                Meeting::Inside(_) => progress.found.overlaps.push((witness, contenders)),
            }
        }
        if is_decided {
            return Some(Target::Edge(first));
        }
        let next = match progress.ids.get(&runners) {
            Some(&known) => known,
            None => progress.add_row(runners.clone(), Some((row, token))),
        };
        progress.ids.insert(runners, next);
        Some(Target::Row(next.0 as usize))
    }

    /// The runners after `token`. `guards` is also told whether a guard stands in a caller.
    fn step(
        &mut self,
        before: &[Runner],
        (is_first, token): (bool, TokenId),
        guards: &mut dyn FnMut(u32, bool) -> Option<bool>,
        meetings: &mut Vec<Meeting>,
    ) -> Vec<Runner> {
        let (stepper, kind) = (&mut *self.stepper, token.kind());
        let (mut runners, mut returns) = (Vec::<Runner>::new(), Vec::new());
        for &Runner { contender, inner, outer } in before {
            let inside: Outcomes = &mut |guard| guards(guard, false);
            let Contender { edge, flags } = self.contenders[contender];
            let (advanced, mut outer) = if is_first {
                (stepper.step_by(self.fork.state.0, edge, (kind, flags), inside), Stacks::NONE)
            } else {
                (stepper.step(inner, kind, inside), stepper.step(outer, kind, inside).stacks)
            };
            if advanced.returns() {
                let callers = stepper.push(self.callers.0, Stacks::EMPTY_STACK);
                let mut in_callers = |stepper: &mut Stepper, returned| {
                    let resumed = stepper.graft(returned, callers);
                    stepper.step(resumed, kind, &mut |guard| guards(guard, true)).stacks
                };
                let mut returned = advanced.returned;
                for &(earlier, theirs) in &returns {
                    let own = stepper.difference(returned, theirs);
                    let shared = stepper.difference(std::mem::replace(&mut returned, own), own);
                    if in_callers(stepper, shared) != Stacks::NONE {
                        meetings.push(Meeting::Inside([earlier, contender]));
                    }
                }
                returns.push((contender, returned));
                let in_callers = in_callers(stepper, returned);
                outer = stepper.union(outer, in_callers);
            }
            let mut inner = advanced.stacks;
            if inner == Stacks::NONE && outer == Stacks::NONE {
                continue;
            }
            for earlier in &runners {
                let unshared = stepper.difference(inner, earlier.inner);
                if std::mem::replace(&mut inner, unshared) != unshared {
                    meetings.push(Meeting::Inside([earlier.contender, contender]));
                }
                if stepper.difference(outer, earlier.outer) != outer {
                    meetings.push(Meeting::Outside([earlier.contender, contender]));
                }
            }
            if inner != Stacks::NONE || outer != Stacks::NONE {
                runners.push(Runner { contender, inner, outer });
            }
        }
        runners
    }

    /// At least the tokens that a runner can consume next.
    fn outlook(&mut self, runner: &Runner) -> TokenSet {
        let (sets, mut tokens) = (self.sets, TokenSet::default());
        let reaches_bottom = self.walk(runner, |state| {
            tokens.add(sets.first(StateId(state)));
            sets.may_return(StateId(state))
        });
        if reaches_bottom {
            tokens.add(sets.first(self.callers));
        }
        tokens
    }

    fn states_in(&mut self, runner: &Runner) -> Set<u32> {
        let mut states = Set::new();
        self.walk(runner, |state| {
            states.insert(state);
            true
        });
        states
    }

    /// Visits frames from the top down while `goes_below` says so, and tells whether it passed the last.
    fn walk(&mut self, runner: &Runner, mut goes_below: impl FnMut(u32) -> bool) -> bool {
        let (mut seen, mut work) = (Set::new(), vec![runner.inner, runner.outer]);
        let mut reaches_bottom = false;
        while let Some(stacks) = work.pop() {
            if seen.insert(stacks) {
                reaches_bottom |= self.stepper.has_empty_stack(stacks);
                work.extend(
                    self.stepper
                        .frames(stacks)
                        .filter(|&(state, _)| goes_below(state))
                        .map(|(_, below)| below),
                );
            }
        }
        _ = self.budget.spend(seen.len());
        reaches_bottom
    }
}
