//! Turns each rule as written into a draft whose registers hold the values parsed so far.
//!
//! The registers form a stack: the rule's start, then what each item has left. An alternative ends in a
//! marker that takes them all, and a value that nothing uses is never pushed.

mod group;
mod repeat;

use super::draft::{Draft, Drafts, Link, Priority, Role};
use crate::grammar::{
    AlternativeId, FirstSets, Grammar, Item, Preference, RuleId, Symbol, TokenId, TokenSet,
};
use crate::id::{Id, IdVec};
use crate::machine::{Constructor, Marker, StateId, Step, Term, TypeKey};
use crate::ordered::Map;
use crate::source::Location;

pub fn lower<'a>(grammar: &'a Grammar, first: &'a FirstSets<'a>) -> Drafts<'a> {
    let (mut drafts, mut types) = (Drafts::new(grammar, first), Map::new());
    for (id, rule) in grammar.rules.iter() {
        let (name, is_nullable) = (rule.name.clone(), first.nullable[id]);
        let mut draft = Draft { name, rule: id, floors: 1, is_nullable, places: IdVec::default() };
        let site = (rule.alternatives[0], rule.location);
        Lowering { grammar, drafts: &mut drafts, types: &mut types, draft: &mut draft, site, level: 0 }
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

/// As much as the grammar tells of a Rust type. Equal descriptions mean equal types.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Type {
    Text,
    Span,
    Rule(RuleId),
    Token(TokenId),
    Action(AlternativeId),
    Tuple(Vec<TypeKey>),
    Option(TypeKey),
    List(TypeKey),
}

/// A place that has no link yet, and the stack as the next link is to build it.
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
    /// What new links belong to.
    site: (AlternativeId, Location),
    /// That of the rule's alternative which is being lowered.
    level: usize,
}

impl Lowering<'_, '_> {
    fn rule(&mut self) {
        let rule = &self.grammar.rules[self.draft.rule];
        let has_value = rule.value_type.is_some();
        let start = Cursor { stack: vec![Term::Start], ..self.new_cursor(0) };
        let mut end = self.new_cursor(1 + usize::from(has_value));
        let value = if has_value { end.stack.remove(1) } else { unit() };
        self.link(end.state, Step::Return(value), None);
        for &alternative in &rule.alternatives {
            self.level = self.grammar.alternatives[alternative].level;
            let mut at = self.enter(&start, alternative);
            match self.grammar.alternatives[alternative].action {
                Some(_) => _ = self.items(&mut at, alternative, Want::Labels),
                None => {
                    _ = self.items(&mut at, alternative, if has_value { Want::Value } else { Want::Nothing })
                }
            }
            let operands = at.stack.clone();
            at.stack.truncate(1);
            at.stack.extend(has_value.then_some(Term::Result));
            self.link(at.state, Step::Mark(Marker::Node(alternative), operands), Some((end.state, at.stack)));
        }
    }

    /// Branches from `fork` into `alternative`, and passes its guard.
    fn enter(&mut self, fork: &Cursor, alternative: AlternativeId) -> Cursor {
        let written = &self.grammar.alternatives[alternative];
        self.site = (alternative, written.location);
        let priority = self.priority(written.preference, &written.items);
        let mut at = self.branch(fork, priority);
        if written.guard.is_some() {
            self.step(&mut at, Step::Guard(alternative));
        }
        at
    }

    fn priority<'i>(&self, preference: Preference, items: impl IntoIterator<Item = &'i Item>) -> Priority {
        match preference {
            Preference::None | Preference::Lazy => Priority::Plain,
            Preference::Prefer => Priority::Prefer,
            Preference::Greedy => Priority::Greedy(self.drafts.first.of_items(items)),
        }
    }

    /// The items of `alternative`, without its action. Gives the types of what they leave.
    fn items(&mut self, at: &mut Cursor, alternative: AlternativeId, want: Want) -> Vec<TypeKey> {
        let mut types = Vec::new();
        for item in &self.grammar.alternatives[alternative].items {
            let is_dropped = want == Want::Value && !self.grammar.gives_value(item);
            types.extend(self.item(at, item, if is_dropped { Want::Nothing } else { want }));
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
                let mut parts = self.symbol(at, item, Want::Value);
                let start = at.stack.remove(at.stack.len() - 2);
                at.stack.push(Term::Build(Constructor::Span, vec![start, Term::End]));
                at.build(Constructor::Tuple, 2);
                parts.push(self.key(Type::Span));
                vec![self.key(Type::Tuple(parts))]
            }
            Some(_) if want != Want::Nothing => self.symbol(at, item, Want::Value),
            _ => self.symbol(at, item, want),
        };
        self.site = outer;
        types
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
                self.step(at, Step::Call(Drafts::function_of(rule), 0)).role =
                    Role::Mention { operand, level: self.level };
                if has_value { vec![self.key(Type::Rule(rule))] } else { self.no_value(at, want) }
            }
            Symbol::Group(alternatives) => self.group(at, item, alternatives, want),
            Symbol::Optional(inner, preference) => self.optional(at, inner, *preference, want),
            Symbol::Repeat(repeat) => self.repeat(at, repeat, want),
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
        let value = acting.filter(|_| gives_action).map_or(Type::Text, Type::Token);
        if want == Want::Value { vec![self.key(value)] } else { Vec::new() }
    }

    /// The token whose action runs when one of `set` is consumed.
    fn acting_token(&self, set: &TokenSet, named: Option<TokenId>) -> Option<TokenId> {
        let token = named.or_else(|| set.iter().next().filter(|_| set.len() == 1))?;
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
        let next = TypeKey::new(self.types.len());
        *self.types.entry(description).or_insert(next)
    }

    fn new_cursor(&mut self, registers: usize) -> Cursor {
        let state = self.draft.places.push(self.drafts.new_place(registers));
        Cursor { state, stack: Term::registers(registers) }
    }

    fn link(&mut self, from: StateId, step: Step, target: Option<(StateId, Vec<Term>)>) -> &mut Link {
        let links = &mut self.draft.places[from].links;
        links.push(Link::new(step, target, self.site));
        links.last_mut().expect("one was just pushed")
    }

    /// Moves `at` over a new link.
    fn step(&mut self, at: &mut Cursor, step: Step) -> &mut Link {
        let next = self.new_cursor(at.stack.len());
        let from = std::mem::replace(at, next);
        self.link(from.state, step, Some((at.state, from.stack)))
    }

    /// Adds one more way on from `fork`.
    fn branch(&mut self, fork: &Cursor, priority: Priority) -> Cursor {
        let mut at = fork.clone();
        self.step(&mut at, Step::Pass).priority = priority;
        at
    }

    fn jump(&mut self, from: Cursor, to: StateId) -> &mut Link {
        self.link(from.state, Step::Pass, Some((to, from.stack)))
    }
}

fn unit() -> Term {
    Term::Build(Constructor::Tuple, Vec::new())
}
