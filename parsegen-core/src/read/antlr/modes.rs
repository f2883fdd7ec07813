//! Builds the lexer: sorts its rules into modes, and carries out the commands after `->`.

use std::collections::HashMap;

use super::cursor::Result;
use super::load::Halves;
use super::patterns::Patterns;
use super::syntax::{Alternative, Atom, Command, Name, Rule, walk};
use super::vocabulary::Vocabulary;
use crate::diagnostic::{Diagnostic, antlr as words};
use crate::grammar::{LexerRule, Mode, ModeChange, ModeId, Pattern, TokenId};
use crate::id::{Id, IdVec};
use crate::ordered::Sort;
use crate::source::Location;

const DEFAULT_MODE: ModeId = ModeId(0);

pub fn build<'a>(
    halves: &'a Halves,
    vocabulary: &mut Vocabulary<'a>,
    patterns: &mut Patterns,
    diagnostics: &mut Vec<Diagnostic>,
) -> IdVec<ModeId, Mode> {
    let names = Names::new(halves);
    let mut modes = names.modes.map(|&name| Mode { name: name.to_owned(), rules: Vec::new() });
    modes[DEFAULT_MODE].rules = implicit_rules(halves, vocabulary, patterns);
    for rule in halves.lexer_rules().filter(|rule| !rule.is_fragment) {
        let mode = rule.mode.as_deref().map_or(DEFAULT_MODE, |name| names.mode_ids[name]);
        let share_a_rule =
            |one: &Alternative, next: &Alternative| one.commands.len() + next.commands.len() == 0;
        for alternatives in rule.alternatives.chunk_by(share_a_rule) {
            let effect = names.effect(rule, &alternatives[0].commands, diagnostics);
            let token = vocabulary.named(effect.token, effect.is_hidden || effect.fate != Fate::Emit);
            modes[mode].rules.push(LexerRule {
                continues: effect.fate == Fate::More,
                mode_changes: effect.mode_changes,
                ..plain_rule(patterns.of_rule(rule, alternatives), rule.name.location, token)
            });
        }
    }
    modes
}

/// The rules for the literals of a combined grammar's parser rules. They come before all others.
fn implicit_rules<'a>(
    halves: &'a Halves,
    vocabulary: &mut Vocabulary<'a>,
    patterns: &Patterns,
) -> Vec<LexerRule> {
    let mut rules = Vec::new();
    for rule in halves.lexer_file().rules.iter().filter(|rule| !rule.name.is_token()) {
        walk(&rule.alternatives, &mut |element| {
            if let Atom::Literal(literal) = &element.atom
                && vocabulary.alias(literal).is_none()
                && vocabulary.implicit(literal).is_none()
            {
                let token = vocabulary.add_implicit(literal, element.location);
                rules.push(plain_rule(patterns.of_literal(literal), element.location, token));
            }
        });
    }
    rules
}

fn plain_rule(pattern: Pattern, location: Location, token: TokenId) -> LexerRule {
    LexerRule {
        pattern,
        location,
        token,
        continues: false,
        mode_changes: Vec::new(),
        finisher: None,
        keeps: None,
    }
}

/// What the commands of an alternative add up to.
struct Effect<'a> {
    token: &'a Name,
    fate: Fate,
    is_hidden: bool,
    mode_changes: Vec<ModeChange>,
}

/// ANTLR keeps `type`, `skip` and `more` in one variable, so the last of them counts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Emit,
    Skip,
    More,
}

/// What the argument of a command can name.
struct Names<'a> {
    modes: IdVec<ModeId, &'a str>,
    mode_ids: HashMap<&'a str, ModeId>,
    tokens: HashMap<&'a str, &'a Name>,
    channels: &'a [Name],
    /// Whether the lexer takes further token names from another, which is not read.
    has_more_tokens: bool,
}

impl<'a> Names<'a> {
    fn new(halves: &'a Halves) -> Self {
        let file = halves.lexer_file();
        let (mut modes, mut mode_ids) = (IdVec::default(), HashMap::new());
        for name in ["DEFAULT_MODE"].into_iter().chain(file.modes.iter().map(|mode| mode.text.as_str())) {
            mode_ids.entry(name).or_insert_with(|| modes.push(name));
        }
        let tokens = file.tokens.iter().chain(halves.lexer_rules().map(|rule| &rule.name));
        let tokens = tokens.map(|name| (name.text.as_str(), name)).collect();
        let has_more_tokens = file.options.get("tokenVocab").is_some();
        Self { modes, mode_ids, tokens, channels: &file.channels, has_more_tokens }
    }

    fn effect(
        &self,
        rule: &'a Rule,
        commands: &'a [Command],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Effect<'a> {
        let mut effect =
            Effect { token: &rule.name, fate: Fate::Emit, is_hidden: false, mode_changes: Vec::new() };
        for command in commands {
            diagnostics.extend(self.apply(command, &mut effect).err().map(|error| *error));
        }
        if effect.is_hidden && effect.fate == Fate::More {
            diagnostics.push(words::channel_with_more(&rule.name));
        }
        effect
    }

    fn apply(&self, command: &'a Command, effect: &mut Effect<'a>) -> Result<()> {
        match (command.name.text.as_str(), &command.argument) {
            ("skip", None) => effect.fate = Fate::Skip,
            ("more", None) => effect.fate = Fate::More,
            ("type", Some(token)) => (effect.token, effect.fate) = (self.token(token)?, Fate::Emit),
            ("channel", Some(channel)) => effect.is_hidden = self.is_hidden(channel)?,
            ("mode", Some(mode)) => effect.mode_changes.push(ModeChange::Set(self.mode(mode)?)),
            ("pushMode", Some(mode)) => effect.mode_changes.push(ModeChange::Push(self.mode(mode)?)),
            ("popMode", None) => effect.mode_changes.push(ModeChange::Pop),
            _ => return Err(words::unknown_command(&command.name).into()),
        }
        Ok(())
    }

    fn token(&self, name: &'a Name) -> Result<&'a Name> {
        match self.tokens.get(name.text.as_str()) {
            Some(declared) => Ok(declared),
            None if name.text == "EOF" || !name.is_token() => Err(words::unsupported_type(name).into()),
            None if self.has_more_tokens => Ok(name),
            None => {
                let mut known = Vec::from_iter(self.tokens.keys().copied());
                known.order();
                Err(words::undefined(name, "token", known).into())
            }
        }
    }

    fn mode(&self, name: &Name) -> Result<ModeId> {
        let by_number = name.text.parse().ok().filter(|&index| index < self.modes.len()).map(ModeId::new);
        let found = self.mode_ids.get(name.text.as_str()).copied().or(by_number);
        found.ok_or_else(|| words::undefined(name, "mode", self.modes.values().copied()).into())
    }

    fn is_hidden(&self, channel: &Name) -> Result<bool> {
        let hidden = || self.channels.iter().map(|name| name.text.as_str()).chain(["HIDDEN"]);
        match channel.text.parse::<u32>() {
            Ok(number) => Ok(number != 0),
            Err(_) if channel.text == "DEFAULT_TOKEN_CHANNEL" => Ok(false),
            Err(_) if hidden().any(|name| name == channel.text) => Ok(true),
            Err(_) => Err(words::undefined(channel, "channel", hidden()).into()),
        }
    }
}
