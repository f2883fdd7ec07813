//! Finds the operators and the open operands of each rule with levels, and notes on each call which it is.
//!
//! An *operator* starts with its rule, the *host*, and an operand is *open* if nothing need follow it. Either may
//! stand inside a *helper*: any rule that the host mentions at one of its ends. A helper is copied for the place
//! that mentions it, so in `e ::= N > sum; sum ::= e "+" e;` the copy of `sum` knows its level.
//!
//! What an operand does with each operator is in [`table`]. The left-corner transform then acts on it.

mod hosts;
mod mentions;
mod nonassoc;
mod table;

use model::grammar::{self, Grammar, RuleId};
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::{FunctionId, StateId, Step};
use model::ordered::Map;

use self::hosts::Host;
pub use self::hosts::{dangling_operands, ranked_tail};
use self::mentions::Mention;
use self::table::{End, Level, Operand, Operator};
pub use self::table::{Entry, Stance, Table};
use super::TooLarge;
use super::draft::{Draft, Drafts};

pub fn specialize(drafts: &mut Drafts) -> Result<Table, TooLarge> {
    let grammar = drafts.grammar;
    if grammar.rules.values().all(|rule| rule.levels.is_empty()) {
        return Ok(Table::default());
    }
    let mentions = drafts.all.values().map(|draft| mentions::mentions(drafts, draft)).collect();
    let (hosts, written) = (hosts::hosts(grammar, &mentions), drafts.all.clone());
    let work = hosts.keys().map(|&host| (Drafts::function_of(host), Context::whole(host))).collect_vec();
    let (table, copies, adopted) = Default::default();
    let mut specializer = Specializer { drafts, written, mentions: &mentions, table, copies, adopted, work };
    let mut nonassoc_ends = Vec::new();
    while let Some((function, context)) = specializer.work.pop() {
        if specializer.resolve_calls(function, &context, &hosts[&context.host])? {
            nonassoc_ends.push((function, context.host));
        }
    }
    let Specializer { mut table, adopted, .. } = specializer;
    for &helper in adopted.keys().filter(|&&helper| is_entered_elsewhere(grammar, helper)) {
        table.keep_sentences_of(helper);
    }
    table.assign_floors(drafts);
    let starts_with_host = |rule: RuleId, host: RuleId| {
        let operands = mentions[rule].iter().filter(|it| it.is_left && hosts[&host].starting[it.callee]);
        operands.map(|mention| mention.state).collect_vec()
    };
    let ends = nonassoc_ends.into_iter().map(|(id, host)| (id, starts_with_host(drafts.all[id].rule, host)));
    nonassoc::forbid_chains(ends.collect_vec(), drafts, &mut table)?;
    Ok(table)
}

/// Where a rule stands in an alternative of `host`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Context {
    host: RuleId,
    /// The levels that lead here, outermost first.
    rank: Vec<Level>,
    is_left: bool,
    end: End,
    /// The only level of the rule that belongs here, if not all do.
    only_level: Option<usize>,
}

impl Context {
    fn whole(host: RuleId) -> Self {
        Self { host, rank: Vec::new(), is_left: true, end: End::Last, only_level: None }
    }

    /// That of `mention`, which stands in `rule`.
    fn of(&self, grammar: &Grammar, rule: RuleId, mention: &Mention, host: &Host) -> Self {
        let (site, callee) = (mention.site, mention.callee);
        let mut rank = self.rank.clone();
        let own = (!grammar.rules[rule].levels.is_empty()).then_some((rule, site.level));
        for level in own.into_iter().chain(site.tail_level) {
            if rank.iter().all(|outer| outer.0 != level.0) {
                rank.push(level);
            }
        }
        // A left-recursive helper is a loop, and any round of a loop may be the last or not.
        let is_loop = host.loops[callee].is_some();
        let goes_round = is_loop && mention.is_left && host.loops[callee] == host.loops[rule];
        let end = match self.end {
            _ if !host.ending[callee] => End::Closed,
            _ if site.operand == grammar::Operand::Tighter => End::Tighter,
            _ if !mention.is_open && !goes_round => End::Closed,
            End::Last if is_loop || !mention.is_last => End::Open,
            outer => outer,
        };
        let only_level = site.tail_level.filter(|level| level.0 == callee).map(|level| level.1);
        let is_left = self.is_left && mention.is_left && host.starting[callee];
        Self { host: self.host, rank, is_left, end, only_level }
    }
}

struct Specializer<'a, 'b> {
    drafts: &'b mut Drafts<'a>,
    /// The drafts before any call was changed.
    written: IdVec<FunctionId, Draft>,
    mentions: &'b IdVec<RuleId, Vec<Mention>>,
    table: Table,
    copies: Map<(RuleId, Context), FunctionId>,
    /// The helpers that need no copy for their first place.
    adopted: Map<RuleId, FunctionId>,
    work: Vec<(FunctionId, Context)>,
}

impl Specializer<'_, '_> {
    /// Tells whether `function` has levels and stands where its alternatives can be operators.
    fn resolve_calls(
        &mut self,
        function: FunctionId,
        outer: &Context,
        host: &Host,
    ) -> Result<bool, TooLarge> {
        let (grammar, rule) = (self.drafts.grammar, self.drafts.all[function].rule);
        for mention in &self.mentions[rule] {
            let context = outer.of(grammar, rule, mention, host);
            let matters = context.is_left || context.end != End::Closed || context.only_level.is_some();
            if mention.callee == outer.host {
                let Context { host, rank, is_left, end, .. } = context;
                let edge = &mut self.drafts.all[function].states[mention.state].edges[0];
                let operator = Operator { host, rank: rank.clone(), is_greedy: mention.is_greedy };
                edge.operator = is_left.then(|| self.table.operator(operator));
                edge.operand = (end != End::Closed).then(|| self.table.operand(Operand { host, rank, end }));
            } else if matters || host.tightening[mention.callee] {
                let copy = self.copy(mention.callee, context)?;
                self.drafts.all[function].states[mention.state].edges[0].plain.step = Step::Call(copy, 0);
            }
        }
        Ok(outer.is_left && !grammar.rules[rule].levels.is_empty())
    }

    fn copy(&mut self, helper: RuleId, context: Context) -> Result<FunctionId, TooLarge> {
        if let Some(&copy) = self.copies.get(&(helper, context.clone())) {
            return Ok(copy);
        }
        let (grammar, original) = (self.drafts.grammar, Drafts::function_of(helper));
        // Levels that are written in a helper hold for its other callers too, so those share this function.
        let has_operators = context.is_left && !grammar.rules[helper].levels.is_empty();
        let copy = if has_operators && !self.adopted.contains_key(&helper) {
            *self.adopted.entry(helper).or_insert(original)
        } else {
            let mut draft = self.written[original].clone();
            self.drafts.spend(draft.states.len(), context.host)?;
            draft.name = format!("{}_in_{}", draft.name, grammar.rules[context.host].name);
            draft.states[StateId::START].edges.retain(|edge| {
                context
                    .only_level
                    .is_none_or(|level| grammar.alternatives[edge.plain.alternative].level == level)
            });
            self.drafts.all.push(draft)
        };
        self.copies.insert((helper, context.clone()), copy);
        self.work.push((copy, context));
        Ok(copy)
    }
}

/// Whether `helper` is public or mentioned twice.
fn is_entered_elsewhere(grammar: &Grammar, helper: RuleId) -> bool {
    let mentions = grammar.references().into_iter().flatten().filter(|&rule| rule == helper).count();
    grammar.rules[helper].is_public || mentions > 1
}
