//! Turns parser rules into the rules and alternatives of a [`Grammar`].

use model::diagnostic::{Diagnostic, Parsed};
use model::grammar::*;
use model::hashed::HashMap;
use model::id::Id;
use model::lists::CollectVec;
use model::source::Location;

use super::hooks::Collector;
use super::precedence;
use super::syntax::{self, Atom, Element, ForeignCode, Literal, Name, Repetition, Role, Suffix};
use super::vocabulary::Vocabulary;
use super::words;

/// From this many on, neighbouring alternatives that are one token each become one set of tokens. A list
/// of keywords then costs one edge, and only a short choice has an accessor for each of its tokens.
const LONG_CHOICE: usize = 16;

/// The lexer comes first, so that `vocabulary` holds every token that it can produce.
pub fn add(
    vocabulary: &mut Vocabulary,
    grammar: &mut Grammar,
    hooks: &mut Collector,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (halves, any_token) = (vocabulary.halves, vocabulary.visible());
    let ids =
        halves.parser_rules().zip(0..).map(|(rule, id)| (rule.name.text.as_str(), RuleId(id))).collect();
    let mut pieces = halves.parser_rules().flat_map(syntax::Rule::elements).filter_map(Element::code);
    let has_predicates = pieces.any(|code| code.role == Role::Predicate);
    let mut builder = Builder {
        vocabulary,
        grammar,
        hooks,
        diagnostics,
        ids,
        any_token,
        has_predicates,
        name: &halves.parser.name,
    };
    for rule in halves.parser_rules() {
        builder.rule(rule);
    }
}

struct Builder<'a, 'b> {
    vocabulary: &'b mut Vocabulary<'a>,
    grammar: &'b mut Grammar,
    hooks: &'b mut Collector,
    diagnostics: &'b mut Vec<Diagnostic>,
    ids: HashMap<&'a str, RuleId>,
    /// What `.` matches.
    any_token: TokenSet,
    has_predicates: bool,
    /// Of the rule that is being built.
    name: &'a Name,
}

impl<'a> Builder<'a, '_> {
    fn rule(&mut self, written: &'a syntax::Rule) {
        self.name = &written.name;
        let init = written.code.iter().find(|code| code.role == Role::Init);
        let prelude = init.map(|code| self.hook(code));
        let built = self.alternatives(&written.alternatives);
        let prelude = self.surround(written, prelude, &built.iter().map(|&(id, _)| id).collect_vec());
        let rule = self.grammar.rules.push(Rule {
            prelude,
            alternatives: built.iter().map(|&(id, _)| id).collect_vec(),
            ..Rule::new(written.name.text.clone(), written.name.location)
        });
        let associativities = built.iter().map(|(_, alternative)| precedence::associativity(alternative));
        precedence::rank(self.grammar, rule, associativities.collect_vec());
    }

    /// Ends the `alternatives` of a rule with its `@after` and `finally`. In a left-recursive rule the `prelude` begins
    /// those that are not, and otherwise it is given back.
    fn surround(
        &mut self,
        written: &syntax::Rule,
        prelude: Option<HookId>,
        alternatives: &[AlternativeId],
    ) -> Option<HookId> {
        let own = Some(RuleId::new(self.grammar.rules.len()));
        let first_rule = |id: AlternativeId| self.grammar.alternatives[id].items.first().and_then(Item::rule);
        let others = alternatives.iter().copied().filter(|&id| first_rule(id) != own).collect_vec();
        let is_recursive = others.len() < alternatives.len();
        // ANTLR's rewrite of left recursion puts an empty action before the first of the others.
        if let Some(&first) = others.first().filter(|_| is_recursive && self.has_predicates) {
            let item = self.empty_action(written.name.location);
            self.grammar.alternatives[first].items.insert(0, item);
        }
        for (hook, id) in prelude.filter(|_| is_recursive).into_iter().cycle().zip(others) {
            let item = self.hook_item(hook, self.hooks.hooks.all[hook].location);
            self.grammar.alternatives[id].items.insert(0, item);
        }
        for code in written.code.iter().filter(|code| matches!(code.role, Role::After | Role::Finally)) {
            for &id in alternatives {
                let item = self.code(code);
                self.grammar.alternatives[id].items.push(item);
            }
        }
        prelude.filter(|_| !is_recursive)
    }

    fn hook(&mut self, code: &ForeignCode) -> HookId {
        self.hooks.hook(code, self.name, Some(RuleId::new(self.grammar.rules.len())))
    }

    fn code(&mut self, code: &ForeignCode) -> Item {
        let hook = self.hook(code);
        self.hook_item(hook, code.location)
    }

    fn empty_action(&mut self, location: Location) -> Item {
        self.code(&ForeignCode { role: Role::Action, text: "{}".to_owned(), body: String::new(), location })
    }

    fn hook_item(&mut self, hook: HookId, location: Location) -> Item {
        let only = self.push(Vec::new(), None, location);
        self.grammar.alternatives[only].hook = Some(hook);
        Item { symbol: Symbol::Group(vec![only]), label: None, location }
    }

    /// Each with the one that it was written as.
    fn alternatives(
        &mut self,
        written: &'a [syntax::Alternative],
    ) -> Vec<(AlternativeId, &'a syntax::Alternative)> {
        let mut built = Vec::new();
        for run in written.chunk_by(|one, next| is_one_token(one) && is_one_token(next)) {
            if run.len() >= LONG_CHOICE {
                let location = run[0].location.to(run[run.len() - 1].location);
                let symbol = self.tokens_of_choice(run).map(|set| Symbol::Tokens { set, named: None });
                let items = vec![self.item(symbol, None, location)];
                built.push((self.push(items, None, location), &run[0]));
                continue;
            }
            for alternative in run {
                let mut items =
                    alternative.elements.iter().map(|element| self.element(element)).collect_vec();
                // To ANTLR `EOF` is a token, past which no choice sees a predicate.
                let end = items.iter().position(|item| matches!(item.symbol, Symbol::End));
                if let Some(end) = end.filter(|_| self.has_predicates) {
                    items.insert(end + 1, self.empty_action(items[end].location));
                }
                built.push((self.push(items, alternative.name.as_ref(), alternative.location), alternative));
            }
        }
        built
    }

    fn push(&mut self, items: Vec<Item>, name: Option<&Name>, location: Location) -> AlternativeId {
        let alternative = Alternative::new(RuleId::new(self.grammar.rules.len()), items, location);
        self.grammar
            .alternatives
            .push(Alternative { name: name.map(|name| name.text.clone()), ..alternative })
    }

    /// ANTLR's label names each single match, so it goes inside the repetition.
    fn element(&mut self, element: &'a Element) -> Item {
        let symbol = self.symbol(element);
        let mut item = self.item(symbol, element.label.as_ref(), element.location);
        if let Atom::Call(_, arguments) = &element.atom {
            let items = vec![self.code(arguments), item];
            let symbol = Symbol::Group(vec![self.push(items, None, element.location)]);
            item = Item { symbol, label: None, location: element.location };
        }
        let Some(Suffix { repetition, is_lazy }) = element.suffix else { return item };
        let preference = if is_lazy { Preference::Lazy } else { Preference::None };
        let symbol = match repetition {
            Repetition::Optional => Symbol::Optional(Box::new(item), preference),
            Repetition::Star | Repetition::Plus => Symbol::Repeat(Box::new(Repeat {
                item,
                times: if repetition == Repetition::Plus { Times::PLUS } else { Times::STAR },
                separator: None,
                allows_trailing: false,
                preference,
            })),
        };
        Item { symbol, label: None, location: element.location }
    }

    fn item(&mut self, symbol: Parsed<Symbol>, label: Option<&Name>, location: Location) -> Item {
        let symbol = symbol.unwrap_or_else(|error| {
            self.diagnostics.push(*error);
            Symbol::Tokens { set: TokenSet::of(TokenId::INVALID), named: None }
        });
        let label = label.map(|name| Label::new(name.text.clone(), name.location));
        Item { symbol, label, location }
    }

    fn symbol(&mut self, element: &'a Element) -> Parsed<Symbol> {
        Ok(match &element.atom {
            Atom::Reference(name) if name.text == "EOF" => Symbol::End,
            Atom::Reference(name) if name.is_token() => Symbol::token(self.vocabulary.named(name, false)),
            Atom::Code(code) => self.code(code).symbol,
            Atom::Reference(name) | Atom::Call(name, _) => {
                Symbol::Rule { rule: self.rule_id(name)?, operand: Operand::Loosest }
            }
            Atom::Literal(literal) if self.vocabulary.alias(literal).is_some() => {
                Symbol::token(self.literal(literal, element.location)?)
            }
            Atom::Block(choice) if element.label.is_none() || !choice.iter().all(is_one_token) => {
                Symbol::Group(self.alternatives(choice).into_iter().map(|(id, _)| id).collect_vec())
            }
            _ => Symbol::Tokens { set: self.tokens(element)?, named: None },
        })
    }

    fn rule_id(&self, name: &Name) -> Parsed<RuleId> {
        let known = self.vocabulary.halves.parser_rules().map(|rule| rule.name.text.as_str());
        self.ids.get(name.text.as_str()).copied().ok_or_else(|| words::undefined(name, "rule", known).into())
    }

    fn literal(&mut self, literal: &Literal, location: Location) -> Parsed<TokenId> {
        let aliased = self.vocabulary.alias(literal).map(|name| self.vocabulary.named(name, false));
        let token = aliased.or_else(|| self.vocabulary.implicit(literal));
        token.ok_or_else(|| words::literal_without_token(location, &literal.spelling).into())
    }

    /// The tokens of an element that must match exactly one.
    fn tokens(&mut self, element: &'a Element) -> Parsed<TokenSet> {
        Ok(match &element.atom {
            Atom::Reference(name) if name.text == "EOF" => TokenSet::of(TokenId::END),
            Atom::Reference(name) if name.is_token() => TokenSet::of(self.vocabulary.named(name, false)),
            Atom::Reference(_) | Atom::Call(..) | Atom::Code(_) => {
                return Err(words::not_a_set(element.location, "tokens").into());
            }
            Atom::Literal(literal) => TokenSet::of(self.literal(literal, element.location)?),
            Atom::Set(_) => return Err(words::set_in_parser_rule(element.location).into()),
            Atom::Any => self.any_token.clone(),
            Atom::Not(excluded) => {
                let excluded = self.tokens(excluded)?;
                self.any_token.without(&excluded)
            }
            Atom::Block(choice) => self.tokens_of_choice(choice)?,
        })
    }

    fn tokens_of_choice(&mut self, choice: &'a [syntax::Alternative]) -> Parsed<TokenSet> {
        let mut set = TokenSet::default();
        for alternative in choice {
            let element = alternative.lone_element();
            set.add(&self.tokens(element.ok_or_else(|| words::not_a_set(alternative.location, "tokens"))?)?);
        }
        Ok(set)
    }
}

fn is_one_token(alternative: &syntax::Alternative) -> bool {
    alternative.name.is_none()
        && alternative.lone_element().is_some_and(|element| match &element.atom {
            Atom::Reference(name) => name.is_token() && name.text != "EOF",
            Atom::Literal(_) => true,
            _ => false,
        })
}
