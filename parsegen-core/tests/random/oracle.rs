//! A model as plain BNF for the Earley parser, with a copy of a rule for each place that its levels tell apart.
//!
//! What removes readings outright is part of that BNF: guards, `#[greedy]`, `#[nonassoc]`, and the operators that an
//! operand refuses. What chooses among the rest is in `ranking`.

use std::collections::{BTreeSet, HashMap};

use crate::earley::{self, Chart, Production};
use crate::letters;
use crate::levels::{self, End, Operand, Rank, Stance};
use crate::meaning::Role;
use crate::model::{Alternative, Grouping, Item, Mark, Model, Symbol, Times};

/// What `ranking` needs to know of a production.
#[derive(Clone, Default)]
pub struct Notes {
    /// The choice that it is an option of, and which one.
    pub option: Option<(usize, usize)>,
    /// The siblings that go on where it ends in a rule, or the reverse.
    pub twins: Vec<usize>,
    pub is_guarded: bool,
    /// Whether it is a marked alternative, or goes on with a marked option or repetition.
    pub is_marked: bool,
    /// Whether it stands in one.
    pub claims: bool,
    /// If it is nothing but a mention of a rule.
    pub mention: Option<Mention>,
}

#[derive(Clone)]
pub struct Mention {
    /// Equal for mentions that ask the same of the same rule.
    pub callee: usize,
    /// Whether that rule has operators with levels.
    pub is_operand: bool,
    /// Whether it is left-recursive where it stands first.
    pub is_corner: bool,
    pub stance: Option<Stance>,
    /// Whether it is all of an alternative, and the rule has no other use in this place.
    pub is_unit: bool,
}

/// Where a rule or an item stands.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    /// Whether it is part of an alternative of `r0`, in a model with levels.
    is_inside: bool,
    rank: Rank,
    is_first: bool,
    end: End,
    /// The operand that the alternative stands at the left edge of.
    operand: Option<Operand>,
    only_level: Option<(usize, usize)>,
}

/// Where an item stands in its own rule.
#[derive(Clone, Copy)]
struct Local {
    rule: usize,
    is_first: bool,
    is_unit: bool,
    claims: bool,
}

pub struct Oracle<'a> {
    pub model: &'a Model,
    pub productions: Vec<Production>,
    pub roles: Vec<Role>,
    pub notes: Vec<Notes>,
    /// The nonterminal of each rule, where a parse starts with it.
    pub starts: Vec<usize>,
    /// The productions of each nonterminal.
    pub options: Vec<Vec<usize>>,
    /// The nonterminals that stand for the item of a repetition.
    pub repeated: Vec<usize>,
    copies: HashMap<(usize, Place), usize>,
    /// The rank of each bit of a ban.
    operators: Vec<Rank>,
    heeds_levels: bool,
}

impl Place {
    fn outside() -> Self {
        Self {
            is_inside: false,
            rank: Vec::new(),
            is_first: false,
            end: End::Required,
            operand: None,
            only_level: None,
        }
    }

    /// That of a part, which is first only if `is_first`, and after which comes at least what `end` says.
    fn part(&self, is_first: bool, end: End) -> Self {
        let end =
            if self.end == End::Tighter && end != End::Required { End::Tighter } else { self.end.min(end) };
        Self { is_first: self.is_first && is_first, end, ..self.clone() }
    }
}

impl<'a> Oracle<'a> {
    pub fn new(model: &'a Model) -> Self {
        // The first round finds the operators, which the bans of the second name.
        Self::build(model, true, Self::build(model, true, Vec::new()).operators)
    }

    pub fn without_levels(model: &'a Model) -> Self {
        Self::build(model, false, Vec::new())
    }

    fn build(model: &'a Model, heeds_levels: bool, operators: Vec<Rank>) -> Self {
        let (productions, roles, notes, starts, repeated, copies) = Default::default();
        let heeds_levels = heeds_levels && model.has_levels();
        let mut oracle = Self {
            model,
            productions,
            roles,
            notes,
            starts,
            options: Vec::new(),
            repeated,
            copies,
            operators,
            heeds_levels,
        };
        oracle.starts = (0..model.rules.len()).map(|rule| oracle.copy(rule, Place::outside())).collect();
        oracle
    }

    pub fn chart<'b>(&'b self, start: usize, input: &'b str, guards: Option<bool>) -> Chart<'b> {
        Chart::new((&self.productions, &self.options), self.starts[start], input.as_bytes(), guards)
    }

    /// The nonterminals that derive a sentence or, without `allows_tokens`, the empty one.
    pub fn deriving(&self, allows_tokens: bool) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        loop {
            let derives = |symbol: &earley::Symbol| match symbol {
                earley::Symbol::Token(_) => allows_tokens,
                earley::Symbol::Rule(rule) => found.contains(rule),
                _ => true,
            };
            let complete =
                self.productions.iter().filter(|production| production.symbols.iter().all(derives));
            let more: BTreeSet<usize> = complete.map(|production| production.rule).collect();
            if more == found {
                return found;
            }
            found = more;
        }
    }

    /// Whether a rule can derive itself with nothing before it or after it.
    pub fn has_cycle(&self) -> bool {
        let nullable = self.deriving(false);
        let vanishes = |symbol: &earley::Symbol| match symbol {
            earley::Symbol::Token(_) => false,
            earley::Symbol::Rule(rule) => nullable.contains(rule),
            _ => true,
        };
        let mut links = Vec::new();
        for Production { rule, symbols } in &self.productions {
            for (index, symbol) in symbols.iter().enumerate() {
                if let earley::Symbol::Rule(inner) = symbol
                    && symbols[..index].iter().chain(&symbols[index + 1..]).all(vanishes)
                {
                    links.push((*rule, *inner));
                }
            }
        }
        while let Some(dead_end) = links.iter().position(|&(_, to)| links.iter().all(|&(from, _)| from != to))
        {
            links.swap_remove(dead_end);
        }
        !links.is_empty()
    }

    fn add(&mut self, rule: usize, (symbols, role, notes): Right) {
        self.options[rule].push(self.productions.len());
        self.productions.push(Production { rule, symbols });
        self.roles.push(role);
        self.notes.push(notes);
    }

    fn new_rule(&mut self) -> usize {
        self.options.push(Vec::new());
        self.options.len() - 1
    }

    fn any_of(&mut self, options: impl IntoIterator<Item = Right>) -> earley::Symbol {
        let rule = self.new_rule();
        options.into_iter().for_each(|right| self.add(rule, right));
        earley::Symbol::Rule(rule)
    }

    fn copy(&mut self, rule: usize, mut place: Place) -> usize {
        if self.heeds_levels && rule == 0 {
            place = Place {
                is_inside: true,
                is_first: true,
                end: End::Nothing,
                operand: place.operand,
                ..Place::outside()
            };
        }
        if let Some(&known) = self.copies.get(&(rule, place.clone())) {
            return known;
        }
        let (copy, written) = (self.new_rule(), &self.model.rules[rule]);
        self.copies.insert((rule, place.clone()), copy);
        for (index, alternative) in written.alternatives.iter().enumerate() {
            let level = (rule, alternative.level);
            if place.only_level.is_some_and(|only| only.0 == rule && only != level) {
                continue;
            }
            let tail = levels::ranked_tail(self.model, rule, alternative).filter(|_| place.is_inside);
            for tail_level in 0..tail.map_or(1, |tail| self.model.rules[tail].groupings.len()) {
                let mut place = Place { only_level: tail.map(|tail| (tail, tail_level)), ..place.clone() };
                let is_ranked = place.is_inside && !written.groupings.is_empty();
                for level in is_ranked.then_some(level).into_iter().chain(place.only_level) {
                    place.rank.extend(place.rank.iter().all(|outer| outer.0 != level.0).then_some(level));
                }
                let local =
                    Local { rule, is_first: true, is_unit: alternative.items.len() == 1, claims: false };
                let mut right = self.alternative(&written.alternatives, index, &place, local, Some(rule));
                right.2.option = Some((identity(&written.alternatives[..]), 8 * index + tail_level));
                let is_operator = place.is_first && self.model.alternative_starts_with(alternative, 0);
                if is_ranked && is_operator && written.groupings[level.1] == Grouping::None {
                    right.0.push(earley::Symbol::Ban(self.bits(|operator| operator.contains(&level))));
                }
                self.add(copy, right);
            }
        }
        copy
    }

    fn bits(&self, test: impl Fn(&Rank) -> bool) -> u64 {
        self.operators.iter().enumerate().filter(|(_, rank)| test(rank)).map(|(bit, _)| 1 << bit).sum()
    }

    fn alternative(
        &mut self,
        siblings: &[Alternative],
        index: usize,
        place: &Place,
        local: Local,
        rule: Option<usize>,
    ) -> Right {
        let (model, alternative) = (self.model, &siblings[index]);
        let claims = local.claims || alternative.is_preferred;
        let mut symbols = Vec::from_iter(alternative.guard.map(earley::Symbol::Guard));
        for (position, item) in alternative.items.iter().enumerate() {
            let (before, after) = (&alternative.items[..position], &alternative.items[position + 1..]);
            let end = match after {
                _ if rule.is_some() && levels::dangles(siblings, alternative, position) => End::Optional,
                [] => End::Nothing,
                _ if after.iter().all(|item| model.is_nullable(item)) => End::Optional,
                _ => End::Required,
            };
            let is_first = before.iter().all(|item| model.is_nullable(item));
            let local = Local { is_first: local.is_first && is_first, claims, ..local };
            symbols.push(self.item(item, &place.part(is_first, end), local));
        }
        let is_twin = |other: &Alternative| {
            levels::last_shared_item(alternative, other)
                .is_some_and(|last| other.items[last].symbol.rule().is_some())
        };
        let twins =
            (0..siblings.len()).filter(|&other| is_twin(&siblings[other])).map(|other| 8 * other).collect();
        let (is_guarded, is_marked) = (alternative.guard.is_some(), alternative.is_preferred);
        let notes = Notes {
            option: Some((identity(siblings), 8 * index)),
            twins,
            is_guarded,
            is_marked,
            claims,
            mention: None,
        };
        let id = identity(alternative);
        (
            symbols,
            Role::Alternative { id, rule, action: alternative.action, labels: alternative.labels() },
            notes,
        )
    }

    fn item(&mut self, item: &Item, place: &Place, local: Local) -> earley::Symbol {
        let plain = |symbols, role| (symbols, role, Notes { claims: local.claims, ..Notes::default() });
        let inner = Local { is_unit: false, ..local };
        let symbol = match &item.symbol {
            Symbol::Token(letters::HALF) => self
                .any_of([plain([letters::HALF, b'&'].map(earley::Symbol::Token).to_vec(), Role::Sequence)]),
            Symbol::Token(letter) if item.label.is_none() => earley::Symbol::Token(*letter),
            Symbol::Token(letter) => self.any_of([plain(vec![earley::Symbol::Token(*letter)], Role::Token)]),
            &Symbol::Rule { rule, is_tighter } => self.mention(rule, is_tighter, place, local),
            Symbol::Group(options) => {
                let rights =
                    (0..options.len()).map(|index| self.alternative(options, index, place, inner, None));
                let rights = Vec::from_iter(rights);
                let group = self.any_of(rights);
                let binds_options = options.len() > 1 && options[0].action.is_none();
                if binds_options {
                    self.any_of([plain(vec![group], Role::Options(item.labels()))])
                } else {
                    group
                }
            }
            Symbol::Repeat { item: once, times, mark } => {
                let all = self.repeat(
                    once,
                    (*times, *mark),
                    place,
                    Local { claims: local.claims || *mark != Mark::None, ..inner },
                );
                let role = if *times == Times::AtMostOnce { Role::Options } else { Role::Lists };
                self.any_of([plain(vec![all], role(once.labels()))])
            }
        };
        item.label.map_or(symbol.clone(), |label| self.any_of([plain(vec![symbol], Role::Bind(label))]))
    }

    fn mention(&mut self, rule: usize, is_tighter: bool, place: &Place, local: Local) -> earley::Symbol {
        let model = self.model;
        let is_corner = local.is_first && model.starts_with(rule, local.rule);
        let end = if is_tighter { End::Tighter } else { place.end };
        let (mut checks, mut stance, mut is_corner) = (Vec::new(), None, is_corner);
        let inner = if !place.is_inside {
            // Outside the alternatives of `r0`, it is a rule like any other.
            is_corner &= !self.heeds_levels
                || !model.starts_with(rule, 0)
                || (rule != 0 && model.starts_with_avoiding(rule, local.rule, 0));
            Place::outside()
        } else if rule != 0 {
            let is_loop = model.starts_with_avoiding(rule, rule, 0);
            let goes_round = is_loop && local.is_first && model.starts_with_avoiding(rule, local.rule, 0);
            is_corner = goes_round || (place.is_first && model.starts_with(rule, 0));
            let end = match end {
                _ if goes_round => self.end_of_loop(local.rule, place),
                End::Nothing if is_loop => End::Optional,
                _ => end,
            };
            let is_first = place.is_first && model.starts_with(rule, 0);
            Place { is_first, end, operand: place.operand.clone().filter(|_| is_first), ..place.clone() }
        } else if place.is_first {
            let bit = self.operators.iter().position(|rank| *rank == place.rank).unwrap_or_else(|| {
                self.operators.push(place.rank.clone());
                self.operators.len() - 1
            });
            checks.push(earley::Symbol::Unbanned(1 << bit));
            (stance, is_corner) = (Some(levels::stance(model, place.operand.as_ref(), &place.rank)), true);
            place.clone()
        } else {
            let operand = (end != End::Required).then(|| Operand { rank: place.rank.clone(), end });
            let is_nonassoc =
                place.rank.iter().any(|&(rule, level)| model.rules[rule].groupings[level] == Grouping::None);
            if operand.is_some() && is_nonassoc && self.operators.contains(&place.rank) {
                let taken =
                    self.bits(|operator| levels::stance(model, operand.as_ref(), operator) == Stance::Takes);
                checks.push(earley::Symbol::Ban(taken));
            }
            is_corner = false;
            Place { operand, ..place.clone() }
        };
        if stance == Some(Stance::Refuses) {
            return self.any_of([]);
        }
        let copy = self.copy(rule, inner);
        let mention = Mention {
            callee: self.callee(rule, copy),
            is_operand: self.heeds_levels && rule == 0,
            is_corner,
            stance,
            is_unit: local.is_unit && stance.is_none() && (place.is_inside || model.is_used_once(rule)),
        };
        let notes = Notes { claims: local.claims, mention: Some(mention), ..Notes::default() };
        self.any_of([([vec![earley::Symbol::Rule(copy)], checks].concat(), Role::Sequence, notes)])
    }

    /// A left-recursive helper is a loop, so all its rounds end alike.
    fn end_of_loop(&self, rule: usize, place: &Place) -> End {
        let rounds = self.copies.iter().filter(|((own, whole), _)| *own == rule && whole.rank == place.rank);
        rounds.max_by_key(|(_, copy)| **copy).map_or(End::Required, |((_, whole), _)| whole.end)
    }

    /// Copies of `r0` are one callee if they treat all operators alike, and those of another rule if nothing in it
    /// has a level.
    fn callee(&self, rule: usize, copy: usize) -> usize {
        let place =
            |copy: usize| &self.copies.iter().find(|(_, known)| **known == copy).expect("it is a copy").0.1;
        let stances = |place: &Place| {
            Vec::from_iter(
                self.operators.iter().map(|it| levels::stance(self.model, place.operand.as_ref(), it)),
            )
        };
        let is_alike = |other: &Place| match rule {
            0 => stances(other) == stances(place(copy)),
            _ => {
                !self.model.ends_with(rule, 0)
                    || (other.end, place(copy).end) == (End::Required, End::Required)
                    || other == place(copy)
            }
        };
        let alike = self.copies.iter().filter(|((own, other), _)| *own == rule && is_alike(other));
        alike.map(|(_, &copy)| copy).min().unwrap_or(copy)
    }

    fn repeat(
        &mut self,
        item: &Item,
        (times, mark): (Times, Mark),
        place: &Place,
        local: Local,
    ) -> earley::Symbol {
        let notes = |choice: usize, index: usize| {
            let (option, is_marked) =
                (Some((identity(item) + choice, index)), index == 0 && mark != Mark::None);
            Notes { option, is_marked, claims: local.claims, ..Notes::default() }
        };
        let choice = |choice: usize, going_on: Vec<earley::Symbol>, first: Vec<u8>| {
            let stop = Vec::from_iter((mark == Mark::Greedy).then_some(earley::Symbol::NotBefore(first)));
            [(going_on, Role::Sequence, notes(choice, 0)), (stop, Role::Sequence, notes(choice, 1))]
        };
        let first = self.model.first_letters(item);
        if let Times::Counted { min, max } = times {
            // From the last round back: `x{1,3}` is `x (x x?)?`, and `x{2,}` is `x x+`.
            let (rounds, mut rest) = (max.unwrap_or(min), None);
            for round in (1..=rounds).rev() {
                let end = match round {
                    _ if round < min && !self.model.is_nullable(item) => End::Required,
                    _ if round == rounds => End::Nothing,
                    _ => End::Optional,
                };
                let is_first = round == 1 || self.model.is_nullable(item);
                let (place, local) =
                    (&place.part(is_first, end), Local { is_first: local.is_first && is_first, ..local });
                let own = match max {
                    None if round == rounds => {
                        let many =
                            Times::Many { at_least_one: true, separator: None, allows_trailing: false };
                        self.repeat(item, (many, mark), place, local)
                    }
                    _ => self.item(item, place, local),
                };
                let symbols = Vec::from_iter([own].into_iter().chain(rest));
                let sequence = Notes { claims: local.claims, ..Notes::default() };
                rest = Some(match round <= min {
                    true => self.any_of([(symbols, Role::Sequence, sequence)]),
                    false => self.any_of(choice(3 + round, symbols, first.clone())),
                });
            }
            return rest.expect("a count allows a round");
        }
        let Times::Many { at_least_one, separator, allows_trailing } = times else {
            let once = self.item(item, place, local);
            return self.any_of(choice(1, vec![once], first));
        };
        let earliest = self.item(item, &place.part(true, End::Optional), local);
        let later = self.item(item, &place.part(false, End::Optional), Local { is_first: false, ..local });
        if let earley::Symbol::Rule(rule) = later {
            self.repeated.push(rule);
        }
        let rule = self.new_rule();
        let more = earley::Symbol::Rule(rule);
        let mut round = vec![later, more.clone()];
        if allows_trailing {
            round = vec![self.any_of(choice(2, round, first.clone()))];
        }
        round.splice(0..0, separator.map(earley::Symbol::Token));
        choice(3, round, separator.map_or(first.clone(), letters::matched_by))
            .into_iter()
            .for_each(|right| self.add(rule, right));
        match at_least_one {
            true => self.any_of([(
                vec![earliest, more],
                Role::Sequence,
                Notes { claims: local.claims, ..Notes::default() },
            )]),
            false => self.any_of(choice(1, vec![earliest, more], first)),
        }
    }
}

/// The right side of a production.
type Right = (Vec<earley::Symbol>, Role, Notes);

/// A number that only this part of a model has.
fn identity<T: ?Sized>(part: &T) -> usize {
    std::ptr::from_ref(part).cast::<u8>().addr()
}
