//! Builds the lexer: sorts its rules into modes, and carries out the commands after `->`.

use std::iter::once;

use model::diagnostic::Parsed;
use model::grammar::{self, Effects, LexerRule, Mode, ModeChange, ModeId, Pattern, TokenId};
use model::hashed::{HashMap, HashSet};
use model::id::{Id, IdVec};
use model::lists::CollectVec;
use model::ordered::Sort;

use super::load::Halves;
use super::patterns::Patterns;
use super::syntax::{Alternative, Atom, Command, File, Kind, Name, Rule};
use super::vocabulary::Vocabulary;
use super::words;

const DEFAULT_MODE: ModeId = ModeId(0);

pub fn build(vocabulary: &mut Vocabulary, patterns: &mut Patterns) -> IdVec<ModeId, Mode> {
    let (halves, implicit) = (vocabulary.halves, implicit_rules(vocabulary, patterns));
    let names = Names::new(halves, &implicit);
    let mut modes = names.modes.map(|&name| Mode { name: name.to_owned(), rules: Vec::new() });
    modes[DEFAULT_MODE].rules = implicit;
    patterns.hooks.hooks.named_modes = modes.len();
    patterns.hooks.hooks.channels = names.channels().map(str::to_owned).collect_vec();
    for rule in halves.lexer_rules().filter(|rule| !rule.is_fragment) {
        let mode = rule.mode.as_deref().map_or(DEFAULT_MODE, |name| names.mode_ids[name]);
        let share_a_rule =
            |one: &Alternative, next: &Alternative| one.commands.len() + next.commands.len() == 0;
        for alternatives in rule.alternatives.chunk_by(share_a_rule) {
            let mut effect = Effect { fate: None, channel: None, mode_changes: Vec::new() };
            for command in &alternatives[0].commands {
                patterns.diagnostics.extend(names.apply(command, &mut effect).err().map(|error| *error));
            }
            let is_hidden = effect.channel.is_some_and(|channel| channel != 0);
            let token = match effect.fate.unwrap_or(Fate::Emit(Type::Named(&rule.name))) {
                Fate::Emit(Type::Named(name)) => vocabulary.named(name, is_hidden),
                Fate::Emit(Type::Literal(token)) if !is_hidden => token,
                _ => vocabulary.named(&rule.name, true),
            };
            if let Some(Fate::Emit(Type::End)) = effect.fate {
                effect.mode_changes.push(ModeChange::Set(modes.push(skipping_the_rest(token, &rule.name))));
            }
            let fate = effect.fate.map(|fate| match fate {
                Fate::Emit(Type::End) | Fate::Skip => grammar::Fate::Skip,
                Fate::Emit(_) => grammar::Fate::Emit,
                Fate::More => grammar::Fate::More,
            });
            let (pattern, continues) =
                (patterns.of_rule(rule, alternatives), fate == Some(grammar::Fate::More));
            modes[mode].rules.push(LexerRule {
                continues,
                hides_next: continues && is_hidden,
                mode_changes: effect.mode_changes,
                effects: Effects {
                    actions: patterns.actions(rule, alternatives),
                    fate,
                    channel: effect.channel,
                },
                ..LexerRule::new(pattern, token, rule.name.location)
            });
        }
    }
    modes
}

/// The rules for the literals of a combined grammar's parser rules. They come before all others.
fn implicit_rules(vocabulary: &mut Vocabulary, patterns: &Patterns) -> Vec<LexerRule> {
    let (halves, mut rules) = (vocabulary.halves, Vec::new());
    let has_lexer = |file: &&File| file.kind == Kind::Combined || halves.lexer.is_none();
    for element in halves.files().filter(has_lexer).flat_map(File::parser_rules).flat_map(Rule::elements) {
        if let Atom::Literal(literal) = &element.atom
            && vocabulary.alias(literal).is_none()
            && vocabulary.implicit(literal).is_none()
        {
            let token = vocabulary.add_implicit(literal, element.location);
            rules.push(LexerRule::new(patterns.of_literal(literal), token, element.location));
        }
    }
    rules
}

/// The mode after `type(EOF)`, which ends the input for the parser.
fn skipping_the_rest(token: TokenId, rule: &Name) -> Mode {
    let any = Box::new(Pattern::Class(vec![(char::MIN, char::MAX)]));
    let rest = Pattern::Repeat { pattern: any, min: 1, max: None, is_lazy: false };
    let effects = Effects { fate: Some(grammar::Fate::Skip), ..Effects::default() };
    let only = LexerRule { effects, ..LexerRule::new(rest, token, rule.location) };
    Mode { name: format!("after {}", rule.text), rules: vec![only] }
}

/// What the commands of an alternative add up to.
struct Effect<'a> {
    fate: Option<Fate<'a>>,
    channel: Option<u32>,
    mode_changes: Vec<ModeChange>,
}

/// ANTLR keeps `type`, `skip` and `more` in one variable, so the last of them counts.
#[derive(Clone, Copy)]
enum Fate<'a> {
    Emit(Type<'a>),
    Skip,
    More,
}

#[derive(Clone, Copy)]
enum Type<'a> {
    Named(&'a Name),
    /// The token of a literal in a parser rule, which only a number can name.
    Literal(TokenId),
    End,
}

/// What the argument of a command can name.
struct Names<'a> {
    modes: IdVec<ModeId, &'a str>,
    mode_ids: HashMap<&'a str, ModeId>,
    tokens: HashMap<&'a str, &'a Name>,
    /// In the order in which ANTLR numbers them, from 1.
    numbered: Vec<Type<'a>>,
    channels: &'a [Name],
    /// Whether the lexer takes further token names from another, which is not read.
    has_more_tokens: bool,
}

impl<'a> Names<'a> {
    fn new(halves: &'a Halves, implicit: &[LexerRule]) -> Self {
        let file = halves.lexer_file();
        let (mut modes, mut mode_ids) = (IdVec::default(), HashMap::new());
        for name in once("DEFAULT_MODE").chain(file.modes.iter().map(|mode| mode.text.as_str())) {
            mode_ids.entry(name).or_insert_with(|| modes.push(name));
        }
        let tokens = file.tokens.iter().chain(halves.lexer_rules().map(|rule| &rule.name));
        let tokens = tokens.map(|name| (name.text.as_str(), name)).collect();
        let has_more_tokens = file.options.get("tokenVocab").is_some();

        let has_number = |rule: &&Rule| {
            let mut commands = rule.alternatives.iter().flat_map(|alternative| &alternative.commands);
            !rule.is_fragment && !commands.any(|command| matches!(&*command.name.text, "type" | "more"))
        };
        let declared = file.tokens.iter().filter(|_| file.kind == Kind::Lexer);
        let mut seen = HashSet::new();
        let named = declared.chain(halves.lexer_rules().filter(has_number).map(|rule| &rule.name));
        let named = named.filter(|name| seen.insert(&name.text)).map(Type::Named);
        let numbered = implicit.iter().map(|rule| Type::Literal(rule.token)).chain(named);
        // The numbers of a lexer grammar go on from those of its vocabulary.
        let numbered = numbered.filter(|_| !has_more_tokens || file.kind != Kind::Lexer).collect_vec();
        Self { modes, mode_ids, tokens, numbered, channels: &file.channels, has_more_tokens }
    }

    fn apply(&self, command: &'a Command, effect: &mut Effect<'a>) -> Parsed<()> {
        match (command.name.text.as_str(), &command.argument) {
            ("skip", None) => effect.fate = Some(Fate::Skip),
            ("more", None) => effect.fate = Some(Fate::More),
            ("type", Some(token)) => effect.fate = Some(Fate::Emit(self.token(token)?)),
            ("channel", Some(channel)) => effect.channel = Some(self.channel(channel)?),
            ("mode", Some(mode)) => effect.mode_changes.push(ModeChange::Set(self.mode(mode)?)),
            ("pushMode", Some(mode)) => effect.mode_changes.push(ModeChange::Push(self.mode(mode)?)),
            ("popMode", None) => effect.mode_changes.push(ModeChange::Pop),
            _ => return Err(words::unknown_command(&command.name).into()),
        }
        Ok(())
    }

    fn token(&self, name: &'a Name) -> Parsed<Type<'a>> {
        let by_number =
            name.text.parse().ok().and_then(|number: usize| self.numbered.get(number.checked_sub(1)?));
        match (self.tokens.get(name.text.as_str()), by_number) {
            (Some(declared), _) => Ok(Type::Named(declared)),
            (_, Some(&numbered)) => Ok(numbered),
            _ if name.text == "EOF" => Ok(Type::End),
            _ if self.has_more_tokens && name.is_token() => Ok(Type::Named(name)),
            _ => {
                let mut known = self.tokens.keys().copied().collect_vec();
                known.order();
                Err(words::undefined(name, "token", known).into())
            }
        }
    }

    fn mode(&self, name: &Name) -> Parsed<ModeId> {
        let by_number = name.text.parse().ok().filter(|&index| index < self.modes.len()).map(ModeId::new);
        let found = self.mode_ids.get(name.text.as_str()).copied().or(by_number);
        found.ok_or_else(|| words::undefined(name, "mode", self.modes.values().copied()).into())
    }

    /// In the order of their numbers.
    fn channels(&self) -> impl Iterator<Item = &'a str> {
        ["DEFAULT_TOKEN_CHANNEL", "HIDDEN"]
            .into_iter()
            .chain(self.channels.iter().map(|name| name.text.as_str()))
    }

    fn channel(&self, channel: &Name) -> Parsed<u32> {
        let by_name = || Some(self.channels().position(|name| name == channel.text)? as u32);
        let number = channel.text.parse().ok().or_else(by_name);
        number.ok_or_else(|| words::undefined(channel, "channel", self.channels().skip(1)).into())
    }
}
