//! Turns each rule as written into a draft whose registers hold the values parsed so far.
//!
//! The registers form a stack: the rule's start, then what each item has left. An alternative ends in a
//! marker that takes them all, and a value that nothing uses is never pushed.

mod count;
mod group;
mod repeat;

use model::grammar::{
    AlternativeId, Ambiguity, FirstSets, Grammar, Item, Preference, RuleId, Symbol, TokenId, TokenSet,
};
use model::graph;
use model::id::IdVec;
use model::lists::CollectVec;
use model::machine::{Check, Claim, Constructor, Marker, StateId, Step, Term, Type, TypeKey};
use model::ordered::{Map, Sort};
use model::source::Location;
use model::thresholds::Thresholds;

use super::draft::{Draft, DraftEdge, Drafts, Priority, Role, Site};
use super::levels;

pub fn lower<'a>(grammar: &'a Grammar, first: &'a FirstSets<'a>, thresholds: &Thresholds) -> Drafts<'a> {
    let (groups, unrolled) = (&graph::component_of(&grammar.references()), thresholds.unrolled_steps);
    let (mut drafts, mut types) = (Drafts::new(grammar, first), Map::new());
    for (id, rule) in grammar.rules.iter() {
        let (name, is_nullable) = (rule.name.clone(), first.nullable[id]);
        let mut draft =
            Draft { name, rule: id, floors: 1, has_operators: false, is_nullable, states: IdVec::default() };
        let site = (rule.alternatives[0], rule.location);
        let (types, whole) = (&mut types, Whole::default());
        Lowering {
            grammar,
            drafts: &mut drafts,
            types,
            draft: &mut draft,
            site,
            whole,
            is_marked: false,
            groups,
            unrolled,
        }
        .rule();
        drafts.all.push(draft);
    }
    drafts
}

/// What an item is to leave on the stack.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Want {
    Nothing,
    /// Exactly one value.
    Value,
    /// A value for each label that it binds.
    Labels,
}

/// A state that has no edge yet, and the stack as the next edge is to build it.
#[derive(Clone)]
struct Cursor {
    state: StateId,
    stack: Vec<Term>,
}

impl Cursor {
    /// Replaces the top `count` terms by one built from them.
    fn build(&mut self, constructor: Constructor, count: usize) {
        let parts = self.pop(count);
        self.stack.push(Term::Build(constructor, parts));
    }

    fn pop(&mut self, count: usize) -> Vec<Term> {
        self.stack.split_off(self.stack.len() - count)
    }
}

struct Lowering<'a, 'b> {
    grammar: &'a Grammar,
    drafts: &'b mut Drafts<'a>,
    types: &'b mut Map<Type, TypeKey>,
    draft: &'b mut Draft,
    /// What new edges belong to.
    site: (AlternativeId, Location),
    whole: Whole,
    /// Whether new edges stand in a marked alternative, option or repetition.
    is_marked: bool,
    /// Equal for the rules that lead to each other.
    groups: &'b IdVec<RuleId, usize>,
    /// See [`Thresholds::unrolled_steps`].
    unrolled: usize,
}

/// What the levels need to know of the rule's alternative that is being lowered.
#[derive(Default)]
struct Whole {
    level: usize,
    tail_level: Option<(RuleId, usize)>,
    dangling: Vec<Location>,
}

impl Lowering<'_, '_> {
    fn rule(&mut self) {
        let rule = &self.grammar.rules[self.draft.rule];
        let has_value = rule.value_type.is_some();
        let mut start = Cursor { stack: vec![Term::Start], ..self.new_cursor(0) };
        let mut end = self.new_cursor(1 + usize::from(has_value));
        let value = if has_value { end.stack.remove(1) } else { unit() };
        self.edge(end.state, Step::Return(value), None);
        if let Some(hook) = rule.prelude {
            self.step(&mut start, Step::Check(Check::Hook(hook)));
        }
        let has_marks = rule.alternatives.iter().any(|&it| self.grammar.alternatives[it].is_marked());
        for alternative in self.guarded_first(&rule.alternatives) {
            let written = &self.grammar.alternatives[alternative];
            let dangling = has_marks.then(|| levels::dangling_operands(self.grammar, alternative));
            self.whole.dangling =
                dangling.iter().flatten().map(|&index| written.items[index].location).collect_vec();
            self.whole.level = written.level;
            let tail = levels::ranked_tail(self.grammar, written);
            for level in 0..tail.map_or(1, |tail| self.grammar.rules[tail].levels.len()) {
                self.whole.tail_level = tail.map(|tail| (tail, level));
                self.alternative(&start, alternative, end.state);
            }
        }
    }

    /// Where nothing ranks two readings the earlier wins, which must be the one that passes a guard further on.
    fn guarded_first(&self, alternatives: &[AlternativeId]) -> Vec<AlternativeId> {
        let (grammar, leads_to_guard) = (self.grammar, &self.drafts.first.leads_to_guard);
        let mut ordered = alternatives.to_vec();
        if grammar.options.ambiguity == Ambiguity::Deny && leads_to_guard[self.draft.rule] {
            let may_pass_one = |item: &Item| match &item.symbol {
                Symbol::Group(inner) => inner.iter().any(|&it| grammar.alternatives[it].guard.is_some()),
                _ => item.rule().is_some_and(|rule| leads_to_guard[rule]),
            };
            ordered.order_by(|&it| {
                !grammar.alternatives[it].is_marked()
                    && !grammar.items_of(&[it]).into_iter().any(may_pass_one)
            });
        }
        ordered
    }

    fn alternative(&mut self, start: &Cursor, alternative: AlternativeId, end: StateId) {
        let has_value = self.grammar.rules[self.draft.rule].value_type.is_some();
        let want = match self.grammar.alternatives[alternative].action {
            Some(_) => Want::Labels,
            None if has_value => Want::Value,
            None => Want::Nothing,
        };
        let mut at = self.enter(start, alternative);
        let types = self.items(&mut at, alternative, want);
        if want == Want::Labels {
            self.drafts.types.of_labels.insert(alternative, types);
        }
        let operands = at.stack.clone();
        at.stack.truncate(1);
        at.stack.extend(has_value.then_some(Term::Result));
        self.edge(at.state, Step::Mark(Marker::Node(alternative), operands), Some((end, at.stack)));
    }

    /// Branches from `fork` into `alternative`, and passes its guard.
    fn enter(&mut self, fork: &Cursor, alternative: AlternativeId) -> Cursor {
        let written = &self.grammar.alternatives[alternative];
        self.site = (alternative, written.location);
        let guard = written.guard.as_ref().map(|_| alternative);
        let mut at =
            self.branch(fork, self.priority(written.preference, guard, &written.items.iter().collect_vec()));
        if guard.is_some() {
            self.step(&mut at, Step::Check(Check::Guard(alternative)));
        }
        if let Some(hook) = written.hook {
            self.step(&mut at, Step::Check(Check::Hook(hook)));
        }
        at
    }

    fn priority(&self, preference: Preference, guard: Option<AlternativeId>, items: &[&Item]) -> Priority {
        match preference {
            Preference::Greedy => Priority::Greedy(self.drafts.first.of_items(items.iter().copied()), guard),
            _ if guard.is_some() => Priority::Guarded,
            Preference::Prefer => Priority::Prefer,
            Preference::None | Preference::Lazy => Priority::Plain,
        }
    }

    /// Runs `lower` inside an alternative, option or repetition that has this preference.
    fn marked<T>(&mut self, preference: Preference, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_marked;
        self.is_marked |= preference.is_mark();
        let result = lower(self);
        self.is_marked = outer;
        result
    }

    /// The items of `alternative`, without its action. Gives the types of what they leave.
    fn items(&mut self, at: &mut Cursor, alternative: AlternativeId, want: Want) -> Vec<TypeKey> {
        let mut types = Vec::new();
        let written = &self.grammar.alternatives[alternative];
        for item in &written.items {
            let is_dropped = want == Want::Value && !self.grammar.gives_value(item);
            let want = if is_dropped { Want::Nothing } else { want };
            types.extend(self.marked(written.preference, |this| this.item(at, item, want)));
        }
        if want == Want::Value && types.len() != 1 {
            at.build(Constructor::Tuple, types.len());
            return vec![self.key(Type::Tuple(types))];
        }
        types
    }

    fn item(&mut self, at: &mut Cursor, item: &Item, want: Want) -> Vec<TypeKey> {
        let outer = self.site;
        self.site.1 = item.location;
        let types = match &item.label {
            Some(label) if label.is_discard() => {
                self.symbol(at, item, Want::Nothing);
                self.no_value(at, want)
            }
            Some(label) if want != Want::Nothing && label.with_span => {
                at.stack.push(Term::Start);
                let mut parts = self.labelled(at, item);
                let start = at.stack.remove(at.stack.len() - 2);
                at.stack.push(Term::Build(Constructor::Span, vec![start, Term::End]));
                at.build(Constructor::Tuple, 2);
                parts.push(self.key(Type::Span));
                vec![self.key(Type::Tuple(parts))]
            }
            Some(_) if want != Want::Nothing => self.labelled(at, item),
            _ => self.symbol(at, item, want),
        };
        self.site = outer;
        types
    }

    /// The value that the label of `item` binds.
    fn labelled(&mut self, at: &mut Cursor, item: &Item) -> Vec<TypeKey> {
        if item.rule().is_some_and(|rule| self.grammar.rules[rule].is_borrowed) {
            return self.text_of(at, |this, at| _ = this.symbol(at, item, Want::Nothing));
        }
        let Some(literal) = self.grammar.sole_literal(item).filter(|_| self.grammar.recovers()) else {
            return self.symbol(at, item, Want::Value);
        };
        at.stack.push(Term::Build(Constructor::Literal(literal), vec![Term::Result]));
        self.symbol(at, item, Want::Nothing);
        vec![self.key(Type::Text)]
    }

    fn symbol(&mut self, at: &mut Cursor, item: &Item, want: Want) -> Vec<TypeKey> {
        match &item.symbol {
            Symbol::Tokens { set, named } => self.tokens(at, set, *named, want),
            Symbol::End => {
                self.step(at, Step::End);
                self.no_value(at, want)
            }
            &Symbol::Rule { rule, operand } => {
                let has_value = want == Want::Value && self.grammar.rules[rule].value_type.is_some();
                at.stack.extend(has_value.then_some(Term::Result));
                let Whole { level, tail_level, ref dangling } = self.whole;
                let site = Site { operand, level, tail_level, dangles: dangling.contains(&item.location) };
                self.step(at, Step::Call(Drafts::function_of(rule), 0)).role = Role::Mention(site);
                if has_value { vec![self.key(Type::Rule(rule))] } else { self.no_value(at, want) }
            }
            Symbol::Group(alternatives) => self.group(at, item, alternatives, want),
            Symbol::Optional(inner, preference) => {
                self.marked(*preference, |this| this.optional(at, inner, *preference, want))
            }
            // The rounds that it must have can be empty, and so are left out.
            Symbol::Repeat(repeat) if repeat.times.min > 0 && self.skips_empty_rounds(repeat) => {
                let mut repeat = repeat.clone();
                repeat.times.min = 0;
                self.symbol(at, &Item { symbol: Symbol::Repeat(repeat), label: None, ..*item }, want)
            }
            Symbol::Repeat(repeat) if repeat.times.is_counted() => {
                self.marked(repeat.preference, |this| this.counted(at, repeat, want))
            }
            Symbol::Repeat(repeat) => self.marked(repeat.preference, |this| this.repeat(at, repeat, want)),
        }
    }

    fn tokens(
        &mut self,
        at: &mut Cursor,
        set: &TokenSet,
        named: Option<TokenId>,
        want: Want,
    ) -> Vec<TypeKey> {
        let acting = self.acting_token(set, named);
        let gives_action = want == Want::Value && acting.is_some() && named.is_some();
        let gives_text = want == Want::Value && !gives_action;
        at.stack.extend(gives_text.then(|| Term::Build(Constructor::Text, vec![Term::Result])));
        at.stack.extend(acting.map(|_| Term::Result));
        self.step(at, Step::Token(set.clone()));
        if let Some(token) = acting {
            let operands = at.pop(1);
            at.stack.extend(gives_action.then_some(Term::Result));
            self.step(at, Step::Mark(Marker::TokenAction(token), operands));
        }
        let is_typed = |&token: &TokenId| gives_action || self.grammar.tokens[token].value_type.is_some();
        let value = named.filter(is_typed).map_or(Type::Text, Type::Token);
        if want == Want::Value { vec![self.key(value)] } else { Vec::new() }
    }

    /// The token whose action runs when one of `set` is consumed.
    fn acting_token(&self, set: &TokenSet, named: Option<TokenId>) -> Option<TokenId> {
        let token = named.or_else(|| set.only())?;
        self.grammar.tokens[token].action.is_some().then_some(token)
    }

    /// Leaves `()` if a value is wanted of something that has none.
    fn no_value(&mut self, at: &mut Cursor, want: Want) -> Vec<TypeKey> {
        if want != Want::Value {
            return Vec::new();
        }
        at.stack.push(unit());
        vec![self.key(Type::Tuple(Vec::new()))]
    }

    fn key(&mut self, description: Type) -> TypeKey {
        *self.types.entry(description).or_insert_with_key(|new| self.drafts.types.all.push(new.clone()))
    }

    fn new_cursor(&mut self, registers: usize) -> Cursor {
        let state = self.draft.states.push(self.drafts.new_state(registers));
        Cursor { state, stack: Term::registers(registers) }
    }

    fn edge(&mut self, from: StateId, step: Step, target: Option<(StateId, Vec<Term>)>) -> &mut DraftEdge {
        let edges = &mut self.draft.states[from].edges;
        let mut edge = DraftEdge::new(step, target, self.site);
        if self.is_marked && edge.plain.step.may_consume() {
            edge.plain.claim = Claim::Yes;
        }
        edges.push(edge);
        edges.last_mut().expect("one was just pushed")
    }

    /// Moves `at` over a new edge.
    fn step(&mut self, at: &mut Cursor, step: Step) -> &mut DraftEdge {
        let next = self.new_cursor(at.stack.len());
        let from = std::mem::replace(at, next);
        self.edge(from.state, step, Some((at.state, from.stack)))
    }

    /// Adds one more way on from `fork`.
    fn branch(&mut self, fork: &Cursor, priority: Priority) -> Cursor {
        let mut at = fork.clone();
        self.step(&mut at, Step::Pass).priority = priority;
        at
    }

    fn jump(&mut self, from: Cursor, to: StateId) -> &mut DraftEdge {
        self.edge(from.state, Step::Pass, Some((to, from.stack)))
    }
}

fn unit() -> Term {
    Term::Build(Constructor::Tuple, Vec::new())
}
