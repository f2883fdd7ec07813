//! The automaton as generated code sees it: by bytes instead of classes, with the rare cases left out.

use std::ops::RangeInclusive;

use model::grammar::{Encoding, ModeId, Side};
use model::graph::{self, Graph};
use model::id::IdVec;
use model::lexicon::{Automata, ClassId, LexerRuleId, Rules, StateId, Test};
use model::ordered::Sort;
use proc_macro2::TokenStream;
use quote::quote;

use super::bytes::{ByteSet, REST};

/// What a byte does in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// No token goes on with it.
    Stop,
    /// The table must read the token again.
    Rare,
    To(StateId),
    /// It settles a condition, so that this state accepts. It is not read.
    Peek(StateId),
}

/// A step may look at this many bytes.
pub const WORD: usize = 8;

pub struct Moves<'a> {
    pub rules: &'a Rules<'a>,
    pub automata: &'a Automata,
    pub start: StateId,
    pub graph: Graph<StateId>,
    /// Whether the state can read on without limit, and then fall back to an earlier match.
    pub may_fall_far: IdVec<StateId, bool>,
    /// Whether the input is bytes, of which each is a character.
    pub reads_bytes: bool,
    /// The class of each byte that is a whole character.
    single_classes: Vec<ClassId>,
    other_classes: Vec<ClassId>,
}

impl<'a> Moves<'a> {
    pub fn new(rules: &'a Rules, automata: &'a Automata) -> Self {
        let Automata { alphabet, dfa, .. } = automata;
        let graph = dfa.graph();
        let accepting = graph.ids().filter(|&state| dfa.accepted[state].is_some());
        let follows_match = graph::reachable(&graph, accepting);
        let unmatched =
            graph.map(|next| next.iter().copied().filter(|&next| dfa.accepted[next].is_none()).collect());
        let mut may_fall_far = graph.map(|_| false);
        graph::cycles(&unmatched)
            .into_iter()
            .flatten()
            .for_each(|state| may_fall_far[state] = follows_match[state]);

        let reads_bytes = rules.grammar.options.encoding == Encoding::Bytes;
        let last_single = if reads_bytes { '\u{ff}' } else { '\x7f' };
        let single_classes = ('\0'..=last_single).map(|character| alphabet.class(character)).collect();
        let mut other_classes = Vec::from_iter(alphabet.beyond_ascii().iter().map(|&(_, class)| class));
        other_classes.order();
        other_classes.dedup();
        Self {
            rules,
            automata,
            start: dfa.starts[ModeId(0)],
            graph,
            may_fall_far,
            reads_bytes,
            single_classes,
            other_classes,
        }
    }

    /// An expression for what the scanner reads.
    pub fn input(&self) -> TokenStream {
        if self.reads_bytes { quote!(lexer.input()) } else { quote!(lexer.input().of_str()) }
    }

    /// A byte for each way in which a character can start.
    pub fn leads(&self) -> RangeInclusive<u8> {
        0..=if self.reads_bytes { u8::MAX } else { REST }
    }

    /// The bytes that `lead` stands for.
    pub fn bytes_of(&self, lead: u8) -> ByteSet {
        if self.is_character(lead) { ByteSet::of(lead) } else { ByteSet::BEYOND_ASCII }
    }

    pub fn is_character(&self, byte: u8) -> bool {
        byte < REST || self.reads_bytes
    }

    /// The bytes of each distinct move, in order of their first byte.
    pub fn grouped(&self, move_of: &dyn Fn(u8) -> Move) -> Vec<(Move, ByteSet)> {
        let mut groups: Vec<(Move, ByteSet)> = Vec::new();
        for lead in self.leads() {
            let (found, more) = (move_of(lead), self.bytes_of(lead));
            match groups.iter_mut().find(|(known, _)| *known == found) {
                Some((_, bytes)) => *bytes = bytes.union(more),
                None => groups.push((found, more)),
            }
        }
        groups
    }

    /// The classes of the characters that start with `byte`.
    pub fn classes(&self, byte: u8) -> &[ClassId] {
        self.single_classes.get(usize::from(byte)).map_or(&self.other_classes, std::slice::from_ref)
    }

    /// The bytes that leave `state` as it is. A run of them is read before any move.
    pub fn run(&self, state: StateId) -> ByteSet {
        let stays = self.leads().filter(|&byte| self.next(state, byte) == Move::To(state));
        stays.fold(ByteSet::default(), |all, lead| all.union(self.bytes_of(lead)))
    }

    /// The move for a byte that is not of the state's run.
    pub fn of(&self, state: StateId, byte: u8) -> Move {
        let dfa = &self.automata.dfa;
        // A condition looks past the cut of a prefix, which only the table can.
        let minds_end = dfa.tests[state].is_some() || dfa.next(state, ClassId::END) != StateId::DEAD;
        match self.next(state, byte) {
            _ if byte == 0 && minds_end => Move::Rare,
            Move::To(next) if next == StateId::DEAD || next == state => Move::Stop,
            next => self.enter(next, byte),
        }
    }

    /// The move for the first byte of a token, unless what comes before is [unusual](Self::unusual_before).
    pub fn first(&self, byte: u8) -> Move {
        let is_recursive = self.recursive_rules(byte).next().is_some();
        let is_blind = self.automata.horizon <= WORD && self.counted_rules(byte).next().is_some();
        match self.next(self.start, byte) {
            Move::To(next) if next != StateId::DEAD && !is_recursive && !is_blind => {
                self.enter(Move::To(next), byte)
            }
            _ => Move::Rare,
        }
    }

    /// The bytes after which a token that starts with one of `bytes` is not read as it is after a space.
    pub fn unusual_before(&self, bytes: ByteSet) -> ByteSet {
        if self.automata.dfa.tests[self.start].is_none() {
            return ByteSet::default();
        }
        let differs = |&behind: &ClassId| {
            let mut firsts = self.leads_of(bytes).flat_map(|lead| self.classes(lead));
            firsts.any(|&class| {
                self.after(self.start, behind, class) != self.after(self.start, self.space(), class)
            })
        };
        // Before the first token there is a 0, or a byte-order mark.
        let may_be_first = |lead| lead == 0 || !self.is_character(lead);
        let unusual = self.leads().filter(|&lead| {
            self.classes(lead).iter().any(differs) || may_be_first(lead) && differs(&ClassId::END)
        });
        unusual.fold(ByteSet::default(), |all, lead| all.union(self.bytes_of(lead)))
    }

    /// How far the code may read a token that starts with one of `bytes`, if a large count limits that.
    pub fn horizon(&self, bytes: ByteSet) -> Option<usize> {
        self.leads_of(bytes).flat_map(|lead| self.counted_rules(lead)).next().map(|_| self.automata.horizon)
    }

    /// Whether the state after the first of these `bytes` tells all that a token can be.
    pub fn starts_plainly(&self, bytes: ByteSet) -> bool {
        self.horizon(bytes).is_none() && self.unusual_before(bytes).is_empty()
    }

    fn enter(&self, next: Move, byte: u8) -> Move {
        match next {
            // Binary input is full of zeros, so its scanner tells them from the end itself.
            Move::To(_) if self.reads_bytes => next,
            // Past the end every byte is 0. The rest of a long character is left to the next state's run.
            Move::To(state) if byte != 0 && (byte < REST || self.next(state, REST) == next) => next,
            Move::Peek(_) => next,
            _ => Move::Rare,
        }
    }

    /// The move for a character that starts with `byte`, if that is the same for all of them.
    fn next(&self, state: StateId, byte: u8) -> Move {
        let mut moves = self.classes(byte).iter().map(|&class| self.after(state, self.space(), class));
        moves.next().filter(|&first| moves.all(|other| other == first)).unwrap_or(Move::Rare)
    }

    /// The move for a character of `class`. Only the start of a token asks what is `behind`.
    fn after(&self, state: StateId, behind: ClassId, class: ClassId) -> Move {
        let dfa = &self.automata.dfa;
        let mut settled = state;
        while let Some(test) = dfa.tests[settled] {
            settled = match test {
                Test::Class(Side::Ahead) => dfa.next(settled, class),
                Test::Class(Side::Behind) => dfa.next(settled, behind),
                Test::Holds(_) => return Move::Rare,
            };
        }
        let (next, accepts) = (dfa.next(settled, class), |state: StateId| dfa.accepted[state].is_some());
        // A match counts for nothing if a longer one is certain.
        let is_match =
            settled != state && accepts(settled) && !dfa.settled(vec![next], None).into_iter().all(accepts);
        if is_match { Move::Peek(settled) } else { Move::To(next) }
    }

    fn space(&self) -> ClassId {
        self.single_classes[usize::from(b' ')]
    }

    /// The leads among `bytes`.
    pub fn leads_of(&self, bytes: ByteSet) -> impl Iterator<Item = u8> + use<> {
        self.leads().filter(move |&lead| bytes.contains(lead))
    }

    pub fn counted_rules(&self, byte: u8) -> impl Iterator<Item = LexerRuleId> {
        self.classes(byte).iter().flat_map(|&class| self.automata.counted_rules(class))
    }

    pub fn recursive_rules(&self, byte: u8) -> impl Iterator<Item = LexerRuleId> {
        self.classes(byte).iter().flat_map(|&class| self.automata.recursive_rules(class))
    }

    /// The rules that the automaton can accept in `states` or later.
    pub fn accepted_from(&self, states: impl IntoIterator<Item = StateId>) -> Vec<LexerRuleId> {
        let reached = graph::reachable(&self.graph, states);
        self.automata
            .dfa
            .accepted
            .iter()
            .filter_map(|(state, rule)| rule.filter(|_| reached[state]))
            .collect()
    }

    /// Whether what `rule` matches is dropped, with nothing more to it.
    pub fn only_skips(&self, rule: LexerRuleId) -> bool {
        self.rules.token(rule).is_skipped
            && self.rules.is_plain(rule)
            && !self.automata.keywords.are_hidden_by(rule)
    }
}
