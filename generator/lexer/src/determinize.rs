//! The subset construction, with lazy repeats as ANTLR has them.
//!
//! A state is a list of threads in order of priority. Every thread runs on for the longest match, except
//! that when a rule accepts, its later threads that have passed a lazy repeat are dropped. So `"/*" .*? "*/"`
//! stops at the first `*/`, and other rules are not cut short by it.
//!
//! Where threads meet a condition that nothing has settled, the state is a test, and each of its outcomes leads to
//! the state of the same threads with more facts. Counters are ignored, which is exact up to the horizon: a loop
//! that may end is a plain one, and one that must first count its rounds never ends.

use model::grammar::{ModeId, Side};
use model::hashed::HashMap;
use model::id::{Id, IdVec};
use model::lexicon::{ClassId, ConditionId, Dfa, LexerRuleId, Rules, StateId, Test};
use model::lists::CollectVec;
use model::ordered::Sort;

use super::alphabet::Partition;
use super::conditions::{Evidence, Facts};
use super::limits::{self, Limited, Limits};
use super::nfa::{Count, Entry, Fork, Nfa, Node, NodeId};

/// A node's number times two, plus one if it passed a lazy repeat. Plain numbers hash and compare fastest.
type Thread = u32;

/// Threads that have just read a character or started, and what is known of their place.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Origin {
    threads: Vec<Thread>,
    facts: Facts,
    /// The class of the next character, if the facts have all that it settles.
    next: Option<ClassId>,
    has_read_end: bool,
}

/// For each rule, one that matches some of the same text and comes before it.
pub type BeatenBy = IdVec<LexerRuleId, Option<LexerRuleId>>;

/// What a step of the determinizer costs when it hashes a list.
const LOOKUP_STEPS: usize = 20;

/// A [`Dfa`] whose rows are worked out on demand.
pub struct Determinizer<'a> {
    pub dfa: Dfa,
    nfa: &'a Nfa,
    pub partition: &'a Partition,
    evidence: &'a Evidence,
    pub rules: &'a Rules<'a>,
    limits: &'a mut Limits,
    /// Each node's rule, and whether the order of that rule's threads counts.
    owners: Vec<(LexerRuleId, bool)>,
    threads: IdVec<StateId, Vec<Thread>>,
    states: HashMap<(Vec<LexerRuleId>, Vec<Thread>), StateId>,
    /// Whether a rule that is not the first to accept may win.
    keeps_ties: bool,
    /// Whether a loop that must count its rounds may end too.
    leaves_early: bool,
    /// The state that each origin has led to.
    closures: HashMap<Origin, StateId>,
    /// The tests that have no row yet.
    untested: Vec<(StateId, Test, Origin)>,
    /// For each thread, the latest closure that visited it.
    visits: Vec<usize>,
    closure_count: usize,
    beaten_by: BeatenBy,
}

impl<'a> Determinizer<'a> {
    /// For the rules of `entries` alone.
    pub fn new(
        nfa: &'a Nfa,
        entries: &[Entry],
        partition: &'a Partition,
        evidence: &'a Evidence,
        rules: &'a Rules,
        limits: &'a mut Limits,
    ) -> Limited<Self> {
        let mut owners = Vec::new();
        for entry in &nfa.entries {
            let is_lazy = nfa.nodes_of(entry).iter().any(|node| matches!(node, Node::Fork(.., Fork::Lazy)));
            owners.resize(entry.nodes.end as usize, (entry.rule, is_lazy));
        }
        let mut determinizer = Self {
            dfa: Dfa::default(),
            nfa,
            partition,
            evidence,
            rules,
            limits,
            owners,
            threads: IdVec::default(),
            states: HashMap::new(),
            keeps_ties: rules.all.ids().any(|rule| rules.token(rule).is_contextual),
            leaves_early: false,
            closures: HashMap::new(),
            untested: Vec::new(),
            visits: vec![0; 2 * nfa.nodes.len()],
            closure_count: 0,
            beaten_by: rules.all.map(|_| None),
        };
        determinizer.state(Vec::new(), Vec::new())?;
        determinizer.dfa.starts = determinizer.starts(entries)?;
        Ok(determinizer)
    }

    /// The start of each mode, for the rules of `entries`.
    pub fn starts(&mut self, entries: &[Entry]) -> Limited<IdVec<ModeId, StateId>> {
        let mut origins = self.rules.of_mode.map(|_| Origin::default());
        for entry in entries.iter() {
            origins[self.rules.mode_of[entry.rule]].threads.push(2 * entry.node.0);
        }
        let starts = self.closures(origins.values().as_slice())?;
        self.expand_tests()?;
        Ok(starts.into_iter().collect())
    }

    pub fn finish(mut self) -> Limited<(Dfa, BeatenBy)> {
        let mut done = 0;
        while done < self.threads.len() {
            self.expand(StateId::new(done))?;
            done += 1;
        }
        Ok((self.dfa, self.beaten_by))
    }

    /// A rule of `entries` that beats `rule`, if that would never win even if its counts were plain loops.
    pub fn rival_of(mut self, rule: LexerRuleId, entries: &[Entry]) -> Limited<Option<LexerRuleId>> {
        self.leaves_early = true;
        self.starts(entries)?;
        let mut done = 0;
        while done < self.threads.len() {
            let state = StateId::new(done);
            self.expand(state)?;
            // Only a match that has read something counts, since a plain loop may make no round.
            let reached = self.dfa.settled(self.dfa.rows[state].clone(), None);
            if self.dfa.tests[state].is_none()
                && reached.iter().any(|&next| self.dfa.accepted[next] == Some(rule))
            {
                return Ok(None);
            }
            done += 1;
        }
        Ok(self.beaten_by[rule])
    }

    /// Works out the row of `state`, unless it has one. Every test gets its row at once.
    pub fn expand(&mut self, state: StateId) -> Limited<()> {
        if !self.dfa.rows[state].is_empty() {
            return Ok(());
        }
        let threads = std::mem::take(&mut self.threads[state]);
        self.blame(&threads);
        let mut advanced = vec![Origin::default(); self.partition.alphabet.class_count];
        for &thread in &threads {
            let Node::Read(set, next) = self.nfa.nodes[NodeId(thread / 2)] else { continue };
            let mut classes = &self.partition.classes_of[set][..];
            self.limits.spend(1 + classes.len())?;
            while let [class, rest @ ..] = classes {
                advanced[class.0 as usize].threads.push(2 * next.0 + thread % 2);
                classes = rest;
            }
        }

        if !self.evidence.tests.is_empty() {
            for (origin, facts) in advanced.iter_mut().zip(self.evidence.behind.values()) {
                origin.facts.clone_from(facts);
            }
        }
        let end = &mut advanced[ClassId::END.index()];
        (end.facts, end.next, end.has_read_end) =
            (self.evidence.ahead[ClassId::END].clone(), Some(ClassId::END), true);
        self.dfa.rows[state] = self.closures(&advanced)?;
        self.expand_tests()
    }

    fn expand_tests(&mut self) -> Limited<()> {
        while let Some((state, test, origin)) = self.untested.pop() {
            let outcomes = self.partition.alphabet.classes().map(|class| {
                let mut outcome = origin.clone();
                match test {
                    Test::Class(Side::Behind) => outcome.facts.extend(&self.evidence.behind[class]),
                    Test::Class(Side::Ahead) => outcome.facts.extend(&self.evidence.ahead[class]),
                    Test::Holds(condition) => outcome.facts.push((condition, class != ClassId::END)),
                }
                outcome.next = origin.next.or((test == Test::Class(Side::Ahead)).then_some(class));
                outcome
            });
            self.dfa.rows[state] = self.closures(&outcomes.collect_vec())?;
        }
        Ok(())
    }

    /// The state of each origin. Neighbours are often equal.
    fn closures(&mut self, origins: &[Origin]) -> Limited<Vec<StateId>> {
        let mut states = vec![StateId::DEAD; origins.len()];
        let mut latest = (&Origin::default(), StateId::DEAD);
        for (state, origin) in states.iter_mut().zip(origins).filter(|(_, origin)| !origin.threads.is_empty())
        {
            if origin != latest.0 {
                latest = (origin, self.remembered_closure(origin)?);
            }
            *state = latest.1;
        }
        self.limits.spend(origins.len())?;
        Ok(states)
    }

    /// An automaton explodes because of the rule with the most threads.
    fn blame(&mut self, threads: &[Thread]) {
        let rule = |thread: &Thread| self.owners[*thread as usize / 2].0;
        if let Some(most) =
            threads.chunk_by(|one, other| rule(one) == rule(other)).max_by_key(|run| run.len())
        {
            self.limits.culprit = self.rules.all[rule(&most[0])].location;
        }
    }

    fn remembered_closure(&mut self, origin: &Origin) -> Limited<StateId> {
        self.limits.spend(LOOKUP_STEPS + origin.threads.len() + origin.facts.len())?;
        if let Some(&state) = self.closures.get(origin) {
            return Ok(state);
        }
        let state = self.close(origin)?;
        self.closures.insert(origin.clone(), state);
        Ok(state)
    }

    /// The state of all that the threads of `origin` reach without reading a character.
    fn close(&mut self, origin: &Origin) -> Limited<StateId> {
        self.closure_count += 1;
        let mut work = origin.threads.iter().rev().copied().collect_vec();
        let (mut threads, mut steps) = (Vec::new(), 2 * LOOKUP_STEPS);
        let mut accepted = Vec::new();
        while let Some(thread) = work.pop() {
            steps += 3;
            let (node, lazy) = (NodeId(thread / 2), thread % 2);
            let (rule, is_ordered) = self.owners[node.0 as usize];
            let is_visited = std::mem::replace(&mut self.visits[thread as usize], self.closure_count);
            if is_visited == self.closure_count || lazy == 1 && accepted.last() == Some(&rule) {
                continue;
            }
            match self.nfa.nodes[node] {
                Node::Read(set, _)
                    if origin.next.is_some_and(|class| !self.partition.classes_of[set].contains(&class)) => {}
                Node::Read(..) if !origin.has_read_end => threads.push(thread),
                // The end of the input can be read any number of times.
                Node::Read(_, next) => work.push(2 * next.0 + lazy),
                Node::Call { .. } => {}
                Node::Leave(Count::Exactly(_), _) if !self.leaves_early => {}
                Node::Fork(first, second, fork) => {
                    let lazy = lazy | u32::from(fork == Fork::Lazy);
                    work.push(2 * second.0 + lazy);
                    work.push(2 * first.0 + lazy);
                }
                Node::Jump(next) | Node::Enter(_, next) | Node::Again(next) | Node::Leave(_, next) => {
                    work.push(2 * next.0 + lazy);
                }
                Node::Check(condition, wanted, next) => {
                    match origin.facts.iter().find(|(known, _)| *known == condition) {
                        Some(&(_, holds)) => work.extend((holds == wanted).then_some(2 * next.0 + lazy)),
                        // It could only lose a tie. So rules that differ in their last condition are tested in turn.
                        None if !is_ordered
                            && self.nfa.only_returns(next)
                            && self.is_outranked(rule, &accepted) =>
                        {
                            self.beaten_by[rule].get_or_insert(accepted[0]);
                        }
                        None => {
                            if let Some(test) = self.test_for(condition, next, origin)? {
                                return self.limits.spend(steps).and_then(|()| self.test(test, origin));
                            }
                        }
                    }
                }
                Node::Return if accepted.last() == Some(&rule) => {}
                Node::Return => accepted.push(rule),
            }
        }
        self.limits.spend(steps + 4 * threads.len())?;
        let owner = |thread: &Thread| self.owners[*thread as usize / 2];
        for of_rule in threads.chunk_by_mut(|one, other| owner(one).0 == owner(other).0) {
            if !owner(&of_rule[0]).1 {
                of_rule.order();
            }
        }
        for &rule in accepted.iter().skip(1) {
            self.beaten_by[rule].get_or_insert(accepted[0]);
        }
        if !self.keeps_ties {
            accepted.truncate(1);
        }
        self.state(accepted, threads)
    }

    /// Whether `rule` loses a tie to one of the `earlier`, whatever the parser expects.
    fn is_outranked(&self, rule: LexerRuleId, earlier: &[LexerRuleId]) -> bool {
        let is_ordinary = |&rule: &LexerRuleId| !self.rules.token(rule).is_contextual;
        is_ordinary(&rule) && earlier.iter().any(is_ordinary)
    }

    /// How to find out more about `condition`, which stands before the node `after`, unless it cannot matter.
    ///
    /// A hook is asked only where the next character can follow it, so one at the start of a rule slows no other token.
    fn test_for(&mut self, condition: ConditionId, after: NodeId, origin: &Origin) -> Limited<Option<Test>> {
        let test = match self.evidence.tests[condition] {
            Test::Class(Side::Ahead) if origin.next.is_some() => Test::Holds(condition),
            test => test,
        };
        if !self.evidence.is_hook[condition] {
            return Ok(Some(test));
        }
        let Some(sets) = self.nfa.first_sets(after, self.limits)? else {
            return Ok(Some(Test::Holds(condition)));
        };
        let can_follow = |class| sets.iter().any(|&set| self.partition.classes_of[set].contains(&class));
        Ok(origin.next.is_none_or(can_follow).then_some(test))
    }

    /// A state that makes `test`.
    fn test(&mut self, test: Test, origin: &Origin) -> Limited<StateId> {
        let state = self.add(&[], Some(test), Vec::new())?;
        self.untested.push((state, test, origin.clone()));
        Ok(state)
    }

    fn state(&mut self, accepted: Vec<LexerRuleId>, threads: Vec<Thread>) -> Limited<StateId> {
        let key = (accepted, threads);
        if let Some(&state) = self.states.get(&key) {
            return Ok(state);
        }
        let state = self.add(&key.0, None, key.1.clone())?;
        self.states.insert(key, state);
        Ok(state)
    }

    fn add(
        &mut self,
        accepted: &[LexerRuleId],
        test: Option<Test>,
        threads: Vec<Thread>,
    ) -> Limited<StateId> {
        self.dfa.rows.push(Vec::new());
        self.dfa.tests.push(test);
        self.dfa.accepted.push(accepted.first().copied());
        self.dfa.outranked.push(accepted.iter().skip(1).copied().collect_vec());
        let state = self.threads.push(threads);
        self.limits.check(self.threads.len(), limits::STATES)?;
        self.limits.check(self.threads.len() * self.partition.alphabet.class_count, limits::TRANSITIONS)?;
        Ok(state)
    }
}
