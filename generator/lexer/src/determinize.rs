//! The subset construction, with lazy repeats as ANTLR has them.
//!
//! A state is a list of threads in order of priority. Every thread runs on for the longest match, except
//! that when a rule accepts, its later threads that have passed a lazy repeat are dropped. So `"/*" .*? "*/"`
//! stops at the first `*/`, and other rules are not cut short by it.

use std::collections::HashMap;

use model::id::{Id, IdVec};
use model::lexicon::{ClassId, Dfa, LexerRuleId, Rules, StateId};
use model::ordered::Sort;

use super::alphabet::Partition;
use super::limits::{self, Limited, Limits};
use super::nfa::{Entry, Fork, Nfa, Node, NodeId};

/// A node's number times two, plus one if it passed a lazy repeat. Plain numbers hash and compare fastest.
type Thread = u32;

/// For each rule, one that matches some of the same text and comes before it.
pub type BeatenBy = IdVec<LexerRuleId, Option<LexerRuleId>>;

/// What a step of the determinizer costs when it hashes a list.
const LOOKUP_STEPS: usize = 20;

/// A [`Dfa`] whose rows are worked out on demand.
pub struct Determinizer<'a> {
    pub dfa: Dfa,
    nfa: &'a Nfa,
    pub partition: &'a Partition,
    pub rules: &'a Rules<'a>,
    limits: &'a mut Limits,
    /// Each node's rule, and whether the order of that rule's threads counts.
    owners: Vec<(LexerRuleId, bool)>,
    threads: IdVec<StateId, Vec<Thread>>,
    states: HashMap<(Vec<LexerRuleId>, Vec<Thread>), StateId>,
    /// Whether a rule that is not the first to accept may win.
    keeps_ties: bool,
    /// The state that each list of threads has led to.
    closures: HashMap<Vec<Thread>, StateId>,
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
            rules,
            limits,
            owners,
            threads: IdVec::default(),
            states: HashMap::new(),
            keeps_ties: rules.all.ids().any(|rule| rules.token(rule).is_contextual),
            closures: HashMap::new(),
            visits: vec![0; 2 * nfa.nodes.len()],
            closure_count: 0,
            beaten_by: rules.all.map(|_| None),
        };
        determinizer.state(Vec::new(), Vec::new())?;
        let mut first_threads = rules.of_mode.map(|_| Vec::new());
        entries.iter().for_each(|entry| first_threads[rules.mode_of[entry.rule]].push(2 * entry.node.0));
        let starts = first_threads.values().map(|threads| determinizer.close(threads, false));
        determinizer.dfa.starts = starts.collect::<Result<_, _>>()?;
        Ok(determinizer)
    }

    pub fn finish(mut self) -> Limited<(Dfa, BeatenBy)> {
        let mut done = 0;
        while done < self.threads.len() {
            self.expand(StateId::new(done))?;
            done += 1;
        }
        Ok((self.dfa, self.beaten_by))
    }

    /// Works out the row of `state`, unless it has one.
    pub fn expand(&mut self, state: StateId) -> Limited<()> {
        if !self.dfa.rows[state].is_empty() {
            return Ok(());
        }
        let threads = std::mem::take(&mut self.threads[state]);
        self.blame(&threads);
        let mut advanced = vec![Vec::new(); self.partition.alphabet.class_count];
        for &thread in &threads {
            let Node::Read(set, next) = self.nfa.nodes[NodeId(thread / 2)] else { continue };
            let mut classes = &self.partition.classes_of[set][..];
            self.limits.spend(1 + classes.len())?;
            while let [class, rest @ ..] = classes {
                advanced[class.0 as usize].push(2 * next.0 + thread % 2);
                classes = rest;
            }
        }

        let mut row = vec![StateId::DEAD; advanced.len()];
        row[ClassId::END.index()] = self.close(&advanced[ClassId::END.index()], true)?;
        let mut latest = (&Vec::new(), StateId::DEAD);
        for (next, threads) in
            row.iter_mut().zip(&advanced).skip(1).filter(|(_, threads)| !threads.is_empty())
        {
            if threads != latest.0 {
                latest = (threads, self.remembered_closure(threads)?);
            }
            *next = latest.1;
        }
        self.dfa.rows[state] = row;
        self.limits.spend(advanced.len())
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

    fn remembered_closure(&mut self, threads: &Vec<Thread>) -> Limited<StateId> {
        self.limits.spend(LOOKUP_STEPS + threads.len())?;
        if let Some(&state) = self.closures.get(threads) {
            return Ok(state);
        }
        let state = self.close(threads, false)?;
        self.closures.insert(threads.clone(), state);
        Ok(state)
    }

    /// The state of all that `first_threads` reach without reading a character.
    fn close(&mut self, first_threads: &[Thread], is_at_end: bool) -> Limited<StateId> {
        if first_threads.is_empty() {
            return Ok(StateId::DEAD);
        }
        self.closure_count += 1;
        let mut work: Vec<_> = first_threads.iter().rev().copied().collect();
        let (mut threads, mut steps) = (Vec::new(), 2 * LOOKUP_STEPS);
        let mut accepted = Vec::new();
        while let Some(thread) = work.pop() {
            steps += 3;
            let (node, lazy) = (NodeId(thread / 2), thread % 2);
            let (rule, _) = self.owners[node.0 as usize];
            let is_visited = std::mem::replace(&mut self.visits[thread as usize], self.closure_count);
            if is_visited == self.closure_count || lazy == 1 && accepted.last() == Some(&rule) {
                continue;
            }
            match self.nfa.nodes[node] {
                Node::Read(..) if !is_at_end => threads.push(thread),
                // The end of the input can be read any number of times.
                Node::Read(set, next) if self.partition.classes_of[set].contains(&ClassId::END) => {
                    work.push(2 * next.0 + lazy);
                }
                Node::Read(..) | Node::Call { .. } => {}
                Node::Fork(first, second, fork) => {
                    let lazy = lazy | u32::from(fork == Fork::Lazy);
                    work.push(2 * second.0 + lazy);
                    work.push(2 * first.0 + lazy);
                }
                Node::Jump(next) => work.push(2 * next.0 + lazy),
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

    fn state(&mut self, accepted: Vec<LexerRuleId>, threads: Vec<Thread>) -> Limited<StateId> {
        let state = *self.states.entry((accepted, threads)).or_insert_with_key(|(accepted, threads)| {
            self.threads.push(threads.clone());
            self.dfa.rows.push(Vec::new());
            self.dfa.outranked.push(accepted.iter().skip(1).copied().collect());
            self.dfa.accepted.push(accepted.first().copied())
        });
        self.limits.check(self.threads.len(), limits::STATES)?;
        self.limits.check(self.threads.len() * self.partition.alphabet.class_count, limits::TRANSITIONS)?;
        Ok(state)
    }
}
