//! Turns declarations into a [`Grammar`] by looking up their names.
//!
//! `tokens` and `patterns` lower the lexer's declarations, and `rules` and `templates` the parser's.
//! Which tokens a literal stands for depends on all the others, so `literals` settles that last, with the
//! help of `ranges` and `splits`.

mod assertions;
mod lines;
mod literals;
mod patterns;
mod ranges;
mod regex;
mod rules;
mod spellings;
mod splits;
mod templates;
mod tokens;
mod types;
mod utf8;
pub mod words;

use std::iter::once;

use model::diagnostic::{Diagnostic, words::duplicate, words::too_large};
use model::grammar::{Encoding, FragmentId, Grammar, ModeId, Pattern, Rule, RuleId, Token, TokenId};
use model::hashed::HashMap;
use model::names::{MAX_SUGGESTIONS, nearest};
use model::source::Location;

pub use self::rules::broken_alternative;
use self::spellings::Literals;
use self::templates::Instances;
use super::notation::syntax::{self, Declarations, Name, Role};
use super::settings::Settings;

pub fn lower(declarations: &Declarations, settings: &Settings, diagnostics: &mut Vec<Diagnostic>) -> Grammar {
    let mut lowering = Lowering {
        declarations,
        settings,
        is_angled: declarations.is_angled(),
        grammar: Grammar { tokens: Token::reserved(settings.location), ..Grammar::default() },
        names: HashMap::new(),
        modes: HashMap::of("default", tokens::DEFAULT_MODE),
        token_fragments: HashMap::new(),
        literals: Literals::default(),
        instances: Instances::default(),
        diagnostics,
    };

    let rules = lowering.define_rules();
    let tokens = lowering.define_tokens();
    lowering.lower_tokens(&tokens);
    lowering.settle_lines();
    for (id, rule) in rules {
        lowering.lower_rule(id, &rule.alternatives);
    }
    lowering.lower_instances();
    lowering.settle_literals();
    lowering.grammar.policies.has_no_lexer = lowering.has_lexer() && declarations.tokens.is_empty();
    lowering.grammar
}

struct Lowering<'a> {
    declarations: &'a Declarations,
    settings: &'a Settings,
    /// See [`Declarations::is_angled`].
    is_angled: bool,
    grammar: Grammar,
    names: HashMap<&'a str, (Meaning<'a>, Location)>,
    modes: HashMap<&'a str, ModeId>,
    /// The patterns of the tokens that other patterns mention.
    token_fragments: HashMap<TokenId, FragmentId>,
    literals: Literals,
    instances: Instances<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
enum Meaning<'a> {
    Rule(RuleId),
    /// A rule with parameters.
    Template(&'a syntax::Rule),
    Token(TokenId),
    Fragment(FragmentId),
}

impl<'a> Lowering<'a> {
    fn define_rules(&mut self) -> Vec<(RuleId, &'a syntax::Rule)> {
        let mut rules = Vec::new();
        for rule in &self.declarations.rules {
            if !self.is_new(&rule.name, "join the alternatives with `|`, or rename one") {
                continue;
            }
            let meaning = if rule.parameters.is_empty() {
                let id = self.grammar.rules.push(Rule {
                    docs: rule.docs.clone(),
                    renamed: rule.borrowed.clone(),
                    is_borrowed: rule.borrowed.is_some(),
                    description: rule.description.clone(),
                    is_public: rule.is_public,
                    restriction: rule.restriction.clone(),
                    value_type: rule.value_type.clone(),
                    ..Rule::new(rule.name.text.clone(), rule.name.location)
                });
                rules.push((id, rule));
                Meaning::Rule(id)
            } else {
                self.check_template(rule);
                Meaning::Template(rule)
            };
            self.names.insert(&rule.name.text, (meaning, rule.name.location));
        }
        rules
    }

    fn define_tokens(&mut self) -> Vec<(Meaning<'a>, &'a syntax::Token)> {
        let (mut tokens, mut literals) = (Vec::new(), HashMap::new());
        for token in &self.declarations.tokens {
            let Name { text, location } = &token.name;
            let mode = token.mode.as_ref().map_or("default", |mode| &mode.text);
            if token.role == Role::Literal
                && let Some(earlier) = literals.insert((text, mode), *location)
            {
                self.diagnostics.push(duplicate(
                    *location,
                    &self.encoding().quoted(text),
                    earlier,
                    "keep one",
                ));
                continue;
            }
            let has_name = matches!(token.role, Role::Named | Role::Fragment);
            if has_name && !self.is_new(&token.name, "rename one of them") {
                continue;
            }
            let meaning = if token.role == Role::Fragment {
                Meaning::Fragment(self.add_fragment(text.clone(), *location, Pattern::Class(Vec::new())))
            } else {
                let id = self.declare_token(token);
                for (role, mark) in token.marks.line_role.iter() {
                    self.give_line_role(id, *role, mark);
                }
                Meaning::Token(id)
            };
            if has_name {
                self.names.insert(text, (meaning, *location));
            }
            tokens.push((meaning, token));
        }
        tokens
    }

    fn is_new(&mut self, name: &Name, help: &str) -> bool {
        let mistake = match self.names.get(&*name.text) {
            Some(&(_, other)) => {
                duplicate(name.location.max(other), &name.text, name.location.min(other), help)
            }
            None if ["EOF", "ε", "_"].contains(&&*name.text) => words::reserved(name.location, &name.text),
            None => return true,
        };
        self.diagnostics.push(mistake);
        false
    }

    fn encoding(&self) -> Encoding {
        self.settings.options.encoding
    }

    fn meaning(&self, name: &str) -> Option<Meaning<'a>> {
        self.names.get(name).map(|&(meaning, _)| meaning)
    }

    fn undefined(&self, at: Location, name: &str, kinds: &str) -> Diagnostic {
        let rules = self.declarations.rules.iter().map(|rule| &*rule.name.text);
        let tokens = self.declarations.tokens.iter().map(|token| &*token.name.text);
        let known = rules.chain(tokens).filter(|known| self.names.contains_key(known)).chain(once("EOF"));
        let near = self.may_suggest().then(|| nearest(name, known)).flatten();
        words::undefined(at, name, kinds, near)
    }

    fn may_suggest(&self) -> bool {
        self.diagnostics.len() < MAX_SUGGESTIONS
    }

    /// Past the limit it gives [`TokenId::INVALID`], so that sets of tokens stay small.
    fn add_token(&mut self, token: Token) -> TokenId {
        match self.grammar.tokens.len() {
            ..TokenId::LIMIT => return self.grammar.tokens.push(token),
            TokenId::LIMIT => {
                self.diagnostics.push(too_large(token.location, "tokens", TokenId::LIMIT));
                self.grammar.tokens.push(token);
            }
            _ => {}
        }
        TokenId::INVALID
    }
}
