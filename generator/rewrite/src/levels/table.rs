//! What each open operand does with each operator that comes after it.
//!
//! In `e ::= N > e "*" e > e "+" e`, the right operand of `+` takes `*` and refuses `+`. Such operands differ only
//! in how many operators they take, so they call one function, at a *floor*. Any other gets a variant of it.

use model::grammar::{Associativity, Grammar, RuleId};
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::{Bans, Floor};
use model::ordered::{Map, Sort};

use crate::draft::{Drafts, OperandId, OperatorId};

/// A rule and an index into its levels.
pub type Level = (RuleId, usize);

/// What may follow an operand within its operator.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    /// Something must, so the operand takes every operator.
    Closed,
    /// Something may. A looser operator is left to an outer operand if the input allows that.
    Open,
    /// Nothing can. Then the input always allows it, so a looser operator is refused outright.
    Last,
    /// `#[tighter]`.
    Tighter,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operator {
    pub host: RuleId,
    /// The levels that it stands on, outermost first.
    pub rank: Vec<Level>,
    pub is_greedy: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operand {
    pub host: RuleId,
    pub rank: Vec<Level>,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// The operand goes on with the operator where it could also end.
    Take,
    /// It ends where it could also go on.
    Leave,
    Refuse,
    /// No level says which, so an input that allows both is ambiguous.
    Unranked,
}

/// How an operand calls its host.
#[derive(Clone, Copy)]
pub enum Entry {
    Floor(Floor),
    /// By a variant that has the stances of this operand.
    Variant(OperandId),
}

#[derive(Default)]
pub struct Table {
    pub(super) operators: IdVec<OperatorId, Operator>,
    pub(super) operands: IdVec<OperandId, Operand>,
    operator_ids: Map<Operator, OperatorId>,
    operand_ids: Map<Operand, OperandId>,
    pub entries: Map<OperandId, Entry>,
    /// The highest floor that takes each operator.
    pub max_floors: Map<OperatorId, Floor>,
    /// The ban that keeps an operator out after a `#[nonassoc]` one.
    pub bans: Map<OperatorId, Bans>,
}

impl Table {
    pub(super) fn operator(&mut self, operator: Operator) -> OperatorId {
        *self.operator_ids.entry(operator).or_insert_with_key(|it| self.operators.push(it.clone()))
    }

    pub(super) fn operand(&mut self, operand: Operand) -> OperandId {
        *self.operand_ids.entry(operand).or_insert_with_key(|it| self.operands.push(it.clone()))
    }

    pub fn host_of(&self, operator: OperatorId) -> RuleId {
        self.operators[operator].host
    }

    /// What `operand`, or with none a mention at the loosest level, does with `operator`.
    pub fn stance(&self, grammar: &Grammar, operand: Option<OperandId>, operator: OperatorId) -> Stance {
        let operator = &self.operators[operator];
        let Some(operand) = operand.map(|id| &self.operands[id]).filter(|it| it.host == operator.host) else {
            return if operator.rank.is_empty() { Stance::Unranked } else { Stance::Take };
        };
        let looser = if operand.end == End::Open { Stance::Leave } else { Stance::Refuse };
        let mut stance = Stance::Unranked;
        for (&(rule, own), &(other_rule, other)) in operand.rank.iter().zip(&operator.rank) {
            match grammar.rules[rule].levels[own] {
                _ if rule != other_rule => break,
                _ if other < own => return Stance::Take,
                _ if other > own => return looser,
                Associativity::Right if operand.end != End::Tighter => stance = Stance::Take,
                Associativity::None => stance = Stance::Refuse,
                _ => stance = looser,
            }
        }
        stance
    }

    /// `helper` is also called by itself, where no outer operand is there to take an operator that it lacks.
    pub(super) fn keep_sentences_of(&mut self, helper: RuleId) {
        let is_inside = |rank: &[Level]| rank.iter().any(|level| level.0 == helper);
        for operand in self.operands.values_mut().filter(|it| it.end == End::Last && is_inside(&it.rank)) {
            if self.operators.values().any(|it| it.host == operand.host && !is_inside(&it.rank)) {
                operand.end = End::Open;
            }
        }
    }

    pub(super) fn assign_floors(&mut self, drafts: &mut Drafts) {
        let mut by_host = Map::<RuleId, Vec<OperandId>>::new();
        for (id, operand) in self.operands.iter() {
            by_host.entry(operand.host).or_default().push(id);
        }
        for (&host, operands) in &by_host {
            let draft = &mut drafts.all[Drafts::function_of(host)];
            (draft.floors, draft.has_operators) = (self.floors_of(drafts.grammar, host, operands), true);
        }
    }

    /// Gives each of `operands` its entry, and tells how many floors that takes.
    fn floors_of(&mut self, grammar: &Grammar, host: RuleId, operands: &[OperandId]) -> usize {
        let operators = self.operators.ids().filter(|&id| self.operators[id].host == host).collect_vec();
        let stances = |operand| operators.iter().map(|&id| self.stance(grammar, operand, id)).collect_vec();
        let (mut floors, mut variants) = (vec![stances(None)], Map::new());
        let mut operands = operands.iter().map(|&id| (id, stances(Some(id)))).collect_vec();
        operands.order_by(|(_, stances)| stances.iter().filter(|&&stance| stance == Stance::Refuse).count());
        for (operand, own) in operands {
            let highest = &floors[floors.len() - 1];
            // A greedy operator closes the way out to its tokens, which no floor could open again.
            let narrows = operators.iter().zip(own.iter().zip(highest)).all(|(&id, (own, below))| {
                own == below || (*own == Stance::Refuse && !self.operators[id].is_greedy)
            });
            let entry = match floors.iter().position(|floor| *floor == own) {
                Some(floor) => Entry::Floor(floor),
                None if narrows => {
                    floors.push(own);
                    Entry::Floor(floors.len() - 1)
                }
                None => Entry::Variant(*variants.entry(own).or_insert(operand)),
            };
            self.entries.insert(operand, entry);
        }
        for (index, operator) in operators.into_iter().enumerate() {
            let taking = floors.iter().filter(|stances| stances[index] != Stance::Refuse).count();
            self.max_floors.insert(operator, taking - 1);
        }
        floors.len()
    }
}
