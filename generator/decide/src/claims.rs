//! Puts the edges of a fork in the order in which they win, where a mark further on has a say.
//!
//! In `e ::= ID > e e > "-" e > #[prefer] e "-" e`, the operand `y` of `x - y . - z` may go on with `(- z)` or end.
//! Its levels say to go on. But once it has ended, the marked alternative takes the `-`: that reading *claims* the
//! token, and wins. An edge with both kinds of reading enters the race twice.

use model::grammar::{TokenId, TokenSet};
use model::lists::CollectVec;
use model::machine::{Claim, Strength};
use model::ordered::Set;
use parsegen_runtime::__private::predict::{Flags, Stacks, Step, Stepper};

use super::flat::{Edge, Flat, Fork, StateId};
use super::sets::{Sets, callers_state};

/// How the readings by one edge take one token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Never,
    Sometimes,
    Always,
    /// Always, by a guard. That also wins where both claim the token.
    Guarded,
}

/// An edge in a race, or those of its readings that claim the first token.
#[derive(Clone, Copy)]
pub struct Contender {
    pub edge: usize,
    pub flags: Flags,
}

/// The edges that some tokens open.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Race {
    edges: Vec<(usize, Standing)>,
    /// Whether a [`Claim::Partly`] may take the token, so that only a mark on the fork itself can be trusted.
    is_murky: bool,
}

/// What a grammar's marks and guards take.
pub struct Claims<'a> {
    /// The network without the edges that claim a token, if there are any.
    unclaimed: Option<Remainder<'a>>,
    unguarded: Option<Remainder<'a>>,
    has_mixed_claims: bool,
}

struct Remainder<'a>(Flat<'a>, Sets);

impl<'a> Remainder<'a> {
    fn without(flat: &Flat<'a>, sets: &Sets, is_removed: fn(&Edge) -> bool) -> Option<Self> {
        flat.states.values().flatten().find(|edge| is_removed(edge))?;
        let mut rest = flat.clone();
        for edge in rest.states.values_mut().flatten().filter(|edge| is_removed(edge)) {
            // A call that consumes nothing claims nothing.
            let open = match edge.step {
                Step::Call(callee) => edge.admitted(&sets.starts[StateId(callee)].returns),
                _ => TokenSet::default(),
            };
            (edge.step, edge.lookahead) = (Step::Pass, Some(open));
        }
        let sets = Sets::new(&rest);
        Some(Self(rest, sets))
    }

    fn open(&self, fork: &Fork, edge: usize) -> TokenSet {
        let Self(flat, sets) = self;
        sets.of_edge(flat, &flat.states[fork.state][edge]).before(&sets.follow[fork.instance])
    }
}

impl<'a> Claims<'a> {
    pub fn new(flat: &Flat<'a>, sets: &Sets) -> Self {
        let has_mixed_claims = flat.states.values().flatten().any(|edge| edge.claim == Claim::Partly);
        let unclaimed = Remainder::without(flat, sets, |edge| edge.claim == Claim::Yes || edge.is_guard())
            .or_else(|| has_mixed_claims.then(|| Remainder(flat.clone(), Sets::new(flat))));
        Self { unclaimed, unguarded: Remainder::without(flat, sets, Edge::is_guard), has_mixed_claims }
    }

    /// Those of `tokens` before which an edge is bound to pass a guard.
    pub fn guarded(&self, fork: &Fork, edge: usize, tokens: &TokenSet) -> TokenSet {
        self.unguarded.as_ref().map(|rest| tokens.without(&rest.open(fork, edge))).unwrap_or_default()
    }

    /// `tokens`, which all open `edges`, divided by the race that they start.
    pub fn races(
        &self,
        (flat, sets, stepper): (&Flat, &Sets, &mut Stepper),
        fork: &Fork,
        edges: &[usize],
        tokens: &TokenSet,
    ) -> Vec<(TokenSet, Race)> {
        let Some(unclaimed) = &self.unclaimed else {
            let edges = edges.iter().map(|&edge| (edge, Standing::Never)).collect_vec();
            return vec![(tokens.clone(), Race { edges, is_murky: false })];
        };
        let sure = |&edge: &usize| (edge, self.guarded(fork, edge, tokens), unclaimed.open(fork, edge));
        let sure = edges.iter().map(sure).collect_vec();
        let mut races: Vec<(TokenSet, Race)> = Vec::new();
        for token in tokens.iter() {
            let standing = |(edge, guarded, unclaimed): &(usize, TokenSet, TokenSet)| match () {
                () if guarded.contains(token) => (*edge, Standing::Guarded),
                () if !unclaimed.contains(token) => (*edge, Standing::Always),
                () if may_claim(flat, stepper, fork, *edge, token) => (*edge, Standing::Sometimes),
                () => (*edge, Standing::Never),
            };
            let edges = sure.iter().map(standing).collect_vec();
            let is_mixed = |&(edge, standing): &_| {
                standing == Standing::Sometimes && meets_mixed_claim(flat, sets, fork, edge, token)
            };
            let is_murky = self.has_mixed_claims && edges.iter().any(is_mixed);
            let race = Race { edges, is_murky };
            match races.iter_mut().find(|(_, known)| *known == race) {
                Some((tokens, _)) => tokens.insert(token),
                None => races.push((TokenSet::of(token), race)),
            }
        }
        races
    }
}

fn may_claim(flat: &Flat, stepper: &mut Stepper, fork: &Fork, edge: usize, token: TokenId) -> bool {
    stepper.set_work_limit(u64::MAX);
    let inside = stepper.step_by(fork.state.0, edge, (token.kind(), Flags::MUST_CLAIM), &mut |_| None);
    let callers = stepper.push(callers_state(flat, fork.instance).0, Stacks::EMPTY_STACK);
    let outside = stepper.graft(inside.returned, callers);
    inside.stacks != Stacks::NONE || stepper.advance(outside, token.kind(), &mut |_| None).is_some()
}

fn meets_mixed_claim(flat: &Flat, sets: &Sets, fork: &Fork, edge: usize, token: TokenId) -> bool {
    // An edge, and the instance whose callers come after it. Inside a call that the search made there is none.
    let (mut work, mut seen) = (vec![(&flat.states[fork.state][edge], Some(fork.instance))], Set::new());
    while let Some((outgoing, instance)) = work.pop() {
        let mut onward = Vec::new();
        match outgoing.step {
            _ if outgoing.lookahead.as_ref().is_some_and(|open| !open.contains(token)) => {}
            _ if outgoing.claim == Claim::Partly && sets.of_edge(flat, outgoing).first.contains(token) => {
                return true;
            }
            Step::Token => {}
            Step::Return => onward.extend(instance.iter().flat_map(|&instance| &flat.callers[instance])),
            Step::Call(callee) => {
                onward.push((StateId(callee), None));
                onward.extend(
                    sets.starts[StateId(callee)]
                        .returns
                        .contains(token)
                        .then_some((outgoing.target, instance)),
                );
            }
            _ => onward.push((outgoing.target, instance)),
        }
        for (state, instance) in onward.into_iter().filter(|&point| seen.insert(point)) {
            work.extend(flat.states[state].iter().map(|outgoing| (outgoing, instance)));
        }
    }
    false
}

impl Race {
    pub fn edges(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().map(|&(edge, _)| edge)
    }

    pub fn is_murky(&self) -> bool {
        self.is_murky
    }

    /// Of those that can parse an input, the first wins.
    pub fn contenders(&self, fork: &Fork) -> Vec<Contender> {
        let whole = |edge| Contender { edge, flags: Flags::NONE };
        // From the last edge back: those that are in front as a whole, and those that are in part.
        let (mut front, mut back) = (Vec::<Contender>::new(), Vec::new());
        for &(edge, standing) in self.edges.iter().rev() {
            let stays_ahead =
                front.iter().any(|later| fork.strength(edge, later.edge) == Some(Strength::Strong));
            if stays_ahead || standing >= Standing::Always {
                front.push(whole(edge));
                continue;
            }
            front.extend(
                (standing == Standing::Sometimes).then_some(Contender { edge, flags: Flags::MUST_CLAIM }),
            );
            back.push(whole(edge));
        }
        front.reverse();
        // Where nothing ranks two claims, a guard comes first, and a claim that is in doubt comes last.
        let least = if self.is_murky { Standing::Sometimes } else { Standing::Always };
        let standing = |contender: Contender| self.standing(contender.edge).max(least);
        for mut index in 1..front.len() {
            while index > 0
                && standing(front[index]) > standing(front[index - 1])
                && fork.strength(front[index - 1].edge, front[index].edge).is_none()
            {
                front.swap(index - 1, index);
                index -= 1;
            }
        }
        front.into_iter().chain(back.into_iter().rev()).collect_vec()
    }

    /// Whether the grammar says that `winner` wins where `loser`, a later contender, parses the same input.
    pub fn settles(&self, fork: &Fork, winner: Contender, loser: Contender) -> bool {
        let claims =
            |it: Contender| it.flags == Flags::MUST_CLAIM || self.standing(it.edge) >= Standing::Always;
        self.ranks(fork, [winner.edge.min(loser.edge), winner.edge.max(loser.edge)])
            || (!self.is_murky && claims(winner) && !claims(loser))
    }

    /// The pairs of edges between whose readings the grammar may not choose.
    pub fn unranked(&self, fork: &Fork) -> Vec<[usize; 2]> {
        let later =
            |one: usize| self.edges().filter(move |&other| one < other).map(move |other| [one, other]);
        let pairs = self.edges().filter(|_| !fork.first_wins).flat_map(later);
        pairs.filter(|&pair| !self.ranks(fork, pair)).collect_vec()
    }

    fn ranks(&self, fork: &Fork, [one, other]: [usize; 2]) -> bool {
        let standings = [self.standing(one), self.standing(other)];
        match fork.strength(one, other) {
            Some(Strength::Strong) => true,
            _ if self.is_murky && standings.contains(&Standing::Sometimes) => fork.first_wins,
            Some(Strength::Weak) => true,
            None => {
                (standings.contains(&Standing::Guarded) && standings[0] != standings[1])
                    || (standings.contains(&Standing::Always) && standings.contains(&Standing::Never))
            }
        }
    }

    fn standing(&self, edge: usize) -> Standing {
        self.edges.iter().find(|it| it.0 == edge).map_or(Standing::Never, |it| it.1)
    }
}
