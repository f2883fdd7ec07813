//! Lowers the declarations of tokens, fragments, skips and modes.

use model::grammar::{LexerRule, LineRole, Mode, ModeChange, ModeId, Pattern, Token, TokenId};
use model::lists::CollectVec;
use model::names::nearest;

use super::spellings::{Spelled, Spelling};
use super::{Lowering, Meaning, lines, words};
use crate::notation::syntax::{self, Body, Name, Role, Term};

pub const DEFAULT_MODE: ModeId = ModeId(0);

impl Lowering<'_> {
    pub(super) fn declare_token(&mut self, token: &syntax::Token) -> TokenId {
        let Name { text, location } = &token.name;
        let is_literal = token.role == Role::Literal;
        let spelling = self.spelling_of(token);
        // Several modes may declare one literal, each with marks of its own.
        if let Some(id) =
            spelling.as_ref().filter(|_| is_literal).and_then(|spelling| self.literals.own_token(spelling))
        {
            self.grammar.tokens[id].is_contextual |= token.marks.is_contextual;
            return id;
        }
        let id = self.add_token(Token {
            description: token.marks.description.clone(),
            literal: spelling.as_ref().map(|spelling| spelling.text.clone()),
            docs: token.marks.docs.clone(),
            is_skipped: token.role == Role::Skip,
            is_contextual: token.marks.is_contextual,
            value_type: token.value_type.clone(),
            action: token.action.clone(),
            matcher: if let Body::Matcher(matcher) = &token.body { Some(matcher.clone()) } else { None },
            ..Token::new(if is_literal { self.encoding().quoted(text) } else { text.clone() }, *location)
        });
        if let Some(spelling) = spelling.filter(|_| token.role != Role::Skip) {
            let suffices = is_literal || token.mode.as_ref().is_none_or(|mode| mode.text == "default");
            self.literals.declare(Spelled { spelling, token: id, is_anonymous: is_literal, suffices });
        }
        id
    }

    /// The literal that is the token's name or its whole body.
    fn spelling_of(&self, token: &syntax::Token) -> Option<Spelling> {
        let nocase = self.has_lexer() && (token.marks.nocase || self.settings.nocase);
        if token.role == Role::Literal {
            return Some(Spelling::new(&token.name.text, nocase));
        }
        let Body::Pattern(alternatives) = &token.body else { return None };
        let [alternative] = &alternatives[..] else { return None };
        let ([item], []) = (&alternative.items[..], &alternative.conditions[..]) else { return None };
        let Term::Literal { text, .. } = &item.term else { return None };
        token.marks.finisher.is_none().then(|| Spelling::new(text, nocase || item.nocase))
    }

    pub(super) fn has_lexer(&self) -> bool {
        self.settings.options.tokens.is_none()
    }

    pub(super) fn lower_tokens(&mut self, tokens: &[(Meaning, &syntax::Token)]) {
        self.define_modes();
        let mut patterns = Vec::new();
        for &(meaning, token) in tokens {
            if let Meaning::Token(id) = meaning {
                self.add_keywords(id, &token.marks.also);
            }
            let pattern = match (&token.body, &token.marks.line_role) {
                (Body::Pattern(alternatives), _) => self.choice_pattern(alternatives, token.marks.nocase),
                (Body::None, Some((LineRole::Newline, _))) => lines::line_break(),
                _ => continue,
            };
            match meaning {
                Meaning::Fragment(fragment) => self.grammar.fragments[fragment].pattern = pattern,
                Meaning::Token(id) => patterns.push((id, token, pattern)),
                Meaning::Rule(_) | Meaning::Template(_) => {}
            }
        }
        for (id, token, pattern) in patterns {
            if let Some(&fragment) = self.token_fragments.get(&id) {
                self.grammar.fragments[fragment].pattern = pattern.clone();
            }
            self.add_lexer_rule(id, token, pattern);
        }
    }

    fn define_modes(&mut self) {
        if !self.has_lexer() {
            return;
        }
        self.grammar.modes.push(Mode { name: "default".into(), rules: Vec::new() });
        for mode in &self.declarations.modes {
            let new = || self.grammar.modes.push(Mode { name: mode.text.clone(), rules: Vec::new() });
            self.modes.entry(&mode.text).or_insert_with(new);
        }
    }

    fn add_lexer_rule(&mut self, id: TokenId, token: &syntax::Token, pattern: Pattern) {
        let pop = token.marks.pops.then_some(ModeChange::Pop);
        let push = token.marks.pushes.as_ref().map(|mode| ModeChange::Push(self.mode(mode)));
        let mode = token.mode.as_ref().map_or(DEFAULT_MODE, |mode| self.mode(mode));
        self.grammar.modes[mode].rules.push(LexerRule {
            mode_changes: pop.into_iter().chain(push).collect_vec(),
            finisher: token.marks.finisher.clone(),
            ..LexerRule::new(pattern, id, token.name.location)
        });
    }

    fn mode(&mut self, name: &Name) -> ModeId {
        self.modes.get(&*name.text).copied().unwrap_or_else(|| {
            let known = self.grammar.modes.values().map(|mode| &*mode.name);
            let near = self.may_suggest().then(|| nearest(&name.text, known)).flatten();
            self.diagnostics.push(words::undefined(name.location, &name.text, "mode", near));
            DEFAULT_MODE
        })
    }
}
