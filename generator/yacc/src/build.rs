//! Looks up the names of a `.y` file.

use std::collections::{HashMap, HashSet};

use lr::Precedence;
use model::diagnostic::{Diagnostic, words::too_large};
use model::grammar::{Alternative, Grammar, Item, Operand, Rule, RuleId, Symbol, Token, TokenId};
use model::id::IdVec;
use model::names::{MAX_SUGGESTIONS, nearest};

use super::syntax::{File, Name, Production};
use super::words;
use super::{Declarations, ERROR, Expectation, Expectations, spellings};

pub fn build(file: &File, diagnostics: &mut Vec<Diagnostic>) -> (Grammar, Declarations) {
    let (tokens, rules) = (HashMap::new(), HashMap::new());
    let mut builder = Builder { file, grammar: Grammar::default(), tokens, rules, diagnostics };
    builder.define_tokens();
    builder.define_rules();
    let precedence_of = file.productions.iter().filter_map(|production| builder.add(production)).collect();
    builder.publish_starts();
    spellings::add_lexer(&mut builder.grammar, &builder.tokens, file.location);
    if builder.grammar.tokens.len() > TokenId::LIMIT {
        builder.diagnostics.push(too_large(file.location, "tokens", TokenId::LIMIT));
    }
    let expected = builder.expectations(file.expected);
    let expected_of =
        file.productions.iter().map(|production| builder.expectations(production.expected)).collect();
    let precedence = builder.precedence();
    (builder.grammar, Declarations { precedence, precedence_of, table: file.table, expected, expected_of })
}

struct Builder<'a> {
    file: &'a File,
    grammar: Grammar,
    /// By name and by alias.
    tokens: HashMap<&'a str, TokenId>,
    rules: HashMap<&'a str, RuleId>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Builder<'a> {
    fn define_tokens(&mut self) {
        let file = self.file;
        self.grammar.tokens = Token::reserved(file.location);
        self.grammar.tokens.push(Token::new("error", file.location));
        let end = file.end.as_ref().map_or("YYEOF", |name| &name.text);
        self.tokens.extend([(end, TokenId::END), ("error", ERROR), ("YYerror", ERROR)]);

        // As in Bison, a name or an alias that is taken stays with its first partner.
        let mut partners: HashMap<&str, &str> = HashMap::new();
        for (name, alias) in &file.aliases {
            if !partners.contains_key(&*name.text) && !partners.contains_key(&*alias.text) {
                partners.extend([(&*name.text, &*alias.text), (&*alias.text, &*name.text)]);
            } else if partners.get(&*alias.text) != Some(&&*name.text) {
                self.check_encoding(alias);
            }
        }
        for name in file.tokens.iter().chain(file.aliases.iter().map(|(_, alias)| alias)) {
            let partner = partners.get(&*name.text).copied();
            if partner.is_none() {
                self.check_encoding(name);
            }
            let known = self.tokens.get(&*name.text).or_else(|| self.tokens.get(partner?)).copied();
            let token = known.unwrap_or_else(|| {
                let shown = partner.filter(|alias| alias.starts_with('"')).unwrap_or(&name.text);
                self.grammar.tokens.push(Token::new(shown, name.location))
            });
            self.grammar.tokens[token].docs.extend_from_slice(&name.docs);
            self.tokens.extend([&*name.text].into_iter().chain(partner).map(|text| (text, token)));
        }
    }

    /// All bytes that are not UTF-8 have become one character, so they cannot tell two tokens apart.
    fn check_encoding(&mut self, name: &Name) {
        if name.text.contains(char::REPLACEMENT_CHARACTER) {
            self.diagnostics.push(words::not_utf8(name.location));
        }
    }

    fn define_rules(&mut self) {
        let file = self.file;
        let mut defined = HashMap::new();
        for Production { left, .. } in file.productions.iter().rev() {
            defined.insert(&*left.text, left.location);
        }
        let mut reported = HashSet::new();
        for name in &file.nonterminals {
            if let Some(&token) = self.tokens.get(&*name.text) {
                let mistake = words::rule_for_token(name.location, &name.text, &self.grammar.tokens[token]);
                self.diagnostics.extend(reported.insert(token).then_some(mistake));
            } else if let Some(&location) = defined.get(&*name.text) {
                let rules = &mut self.grammar.rules;
                let new = || rules.push(Rule::new(name.text.clone(), location));
                let rule = *self.rules.entry(&name.text).or_insert_with(new);
                self.grammar.rules[rule].docs.extend_from_slice(&name.docs);
            }
        }
    }

    /// Gives the token whose precedence the production has, unless it could not be added.
    fn add(&mut self, production: &Production) -> Option<Option<TokenId>> {
        let rule = *self.rules.get(&*production.left.text)?;
        let item = |name: &Name| Item { symbol: self.symbol(name), label: None, location: name.location };
        let items = production.right.iter().map(item).collect();
        let alternative = self.grammar.alternatives.push(Alternative::new(rule, items, production.location));
        self.grammar.rules[rule].alternatives.push(alternative);

        let defaults = production.right.iter().rev().filter(|_| !self.file.needs_prec);
        let mut candidates = production.precedence_of.iter().chain(defaults);
        Some(candidates.find_map(|name| self.tokens.get(&*name.text).copied()))
    }

    fn symbol(&mut self, name: &Name) -> Symbol {
        match (self.tokens.get(&*name.text), self.rules.get(&*name.text)) {
            (Some(&TokenId::END), _) => Symbol::End,
            (Some(&token), _) => Symbol::token(token),
            (None, Some(&rule)) => Symbol::Rule { rule, operand: Operand::Loosest },
            (None, None) => {
                self.report_undefined(name, "rule or token");
                Symbol::broken()
            }
        }
    }

    fn publish_starts(&mut self) {
        let file = self.file;
        let first =
            file.productions.iter().map(|production| &production.left).find(|left| !left.is_mid_rule());
        for start in file.starts.iter().chain(first.filter(|_| file.starts.is_empty())) {
            match self.rules.get(&*start.text) {
                Some(&rule) => self.grammar.rules[rule].is_public = true,
                None if file.starts.is_empty() => {}
                None => self.report_undefined(start, "rule"),
            }
        }
        self.diagnostics.extend(first.is_none().then(|| words::no_rules(file.location)));
    }

    /// As in Bison, `%expect-rr` counts only for a GLR parser, and either number makes the other 0 by default.
    fn expectations(&mut self, [shift_reduce, mut reduce_reduce]: Expectations) -> Expectations {
        let ignored = reduce_reduce.take_if(|_| !self.file.is_glr);
        self.diagnostics.extend(ignored.map(|ignored| words::needs_glr(ignored.location)));
        let zero = shift_reduce.or(reduce_reduce).map(|given| Expectation { count: 0, ..given });
        [shift_reduce.or(zero), reduce_reduce.or(zero)]
    }

    fn precedence(&mut self) -> IdVec<TokenId, Option<Precedence>> {
        let mut declared = self.grammar.tokens.map(|_| None);
        for ((associativity, names), level) in self.file.levels.iter().zip(1..) {
            for name in names {
                let precedence = Precedence { level, associativity: *associativity };
                if let Some((_, earlier)) =
                    declared[self.tokens[&*name.text]].replace((precedence, name.location))
                {
                    self.diagnostics.push(words::second_precedence(name.location, &name.text, earlier));
                }
            }
        }
        declared.map(|declared| declared.map(|(precedence, _)| precedence))
    }

    fn report_undefined(&mut self, name: &Name, kinds: &str) {
        let rules = self.grammar.rules.values().map(|rule| &*rule.name);
        let known = rules.chain(self.file.tokens.iter().map(|token| &*token.text));
        let near = (self.diagnostics.len() < MAX_SUGGESTIONS).then(|| nearest(&name.text, known)).flatten();
        self.diagnostics.push(words::undefined(name.location, &name.text, kinds, near));
    }
}
