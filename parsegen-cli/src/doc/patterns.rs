//! Draws the pattern of a token or a fragment.

use std::collections::HashMap;

use parsegen_core::grammar::{Encoding, FragmentId, Grammar, Pattern, Token};
use parsegen_core::id::Id;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::anchors::TokenAnchors;
use super::rails::{self, Rail};
use crate::layout::joined;

/// The classes that are shown by name, since their ranges would fill a page.
const NAMED_CLASSES: &str =
    r"\s \d \w \S \D \W \p{L} \p{Lu} \p{Ll} \p{N} \p{Alphabetic} \p{XID_Start} \p{XID_Continue}";

pub struct Patterns<'a> {
    grammar: &'a Grammar,
    /// The anchor of each token that has one, by its name.
    tokens: HashMap<&'a str, &'a str>,
    named_classes: Vec<(&'static str, ClassUnicode)>,
}

impl<'a> Patterns<'a> {
    pub fn new(grammar: &'a Grammar, anchors: &'a TokenAnchors) -> Self {
        let tokens =
            grammar.tokens.iter().filter_map(|(id, token)| Some((&*token.name, anchors[id].as_deref()?)));
        let class = |name| match regex_syntax::parse(name).ok()?.into_kind() {
            HirKind::Class(Class::Unicode(class)) => Some((name, class)),
            _ => None,
        };
        Self {
            grammar,
            tokens: tokens.collect(),
            named_classes: NAMED_CLASSES.split(' ').filter_map(class).collect(),
        }
    }

    /// A token that another mentions is a fragment too, and is drawn as that.
    pub fn draw_token(&self, token: &Token, patterns: &[&Pattern]) -> Rail {
        let mut distinct = patterns.to_vec();
        distinct.dedup();
        rails::choice(distinct.into_iter().map(|pattern| match *pattern {
            Pattern::Fragment(own) if self.grammar.fragments[own].name == token.name => {
                self.draw(&self.grammar.fragments[own].pattern)
            }
            _ => self.draw(pattern),
        }))
    }

    /// The anchor, the name and the picture of each that is no token.
    pub fn fragments(&self) -> impl Iterator<Item = (String, String, Rail)> {
        let own =
            self.grammar.fragments.iter().filter(|(_, fragment)| !self.tokens.contains_key(&*fragment.name));
        own.map(|(id, fragment)| (self.anchor(id), self.name(id), self.draw(&fragment.pattern)))
    }

    /// The reader makes a fragment with no name of the item of a list.
    fn name(&self, id: FragmentId) -> String {
        match &*self.grammar.fragments[id].name {
            "" => format!("item.{}", id.index()),
            name => name.to_owned(),
        }
    }

    fn anchor(&self, id: FragmentId) -> String {
        let of_token = self.tokens.get(&*self.grammar.fragments[id].name);
        of_token.map_or_else(|| format!("fragment-{}", self.name(id)), |&anchor| anchor.to_owned())
    }

    fn draw(&self, pattern: &Pattern) -> Rail {
        match pattern {
            Pattern::Literal { text, nocase }
                if *nocase && text.contains(|letter: char| letter.is_ascii_alphabetic()) =>
            {
                rails::labelled(rails::token(&self.grammar.options.encoding.quoted(text)), "any case")
            }
            Pattern::Literal { text, .. } => rails::token(&self.grammar.options.encoding.quoted(text)),
            Pattern::Class(ranges) => rails::token(&self.class(ranges)),
            Pattern::Sequence(parts) => rails::sequence(parts.iter().map(|part| self.draw(part))),
            Pattern::Choice(parts) => rails::choice(parts.iter().map(|part| self.draw(part))),
            Pattern::Fragment(id) => rails::linked(rails::rule(&self.name(*id)), &self.anchor(*id)),
            Pattern::End => rails::token("EOF"),
            Pattern::Hook(hook) => rails::remark(&self.grammar.hooks.all[*hook].text),
            Pattern::Assertion { spelling, .. } => rails::remark(spelling),
            Pattern::Condition { pattern, is_negated, .. } => rails::labelled(
                self.draw(pattern),
                if *is_negated { "not followed by" } else { "followed by" },
            ),
            Pattern::Repeat { pattern, min, max, is_lazy } => {
                let count = rails::count(*min, *max);
                let remark =
                    joined(count.into_iter().chain(is_lazy.then(|| "as few as will do".to_owned())), ", ");
                let mut rail = self.draw(pattern);
                if *max != Some(1) {
                    rail = rails::repeated(rail, (!remark.is_empty()).then(|| rails::remark(&remark)));
                }
                if *min == 0 { rails::optional(rail) } else { rail }
            }
        }
    }

    /// As a regex would write it, or by its complement where that is shorter.
    fn class(&self, ranges: &[(char, char)]) -> String {
        let mut class =
            ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)));
        let encoding = self.grammar.options.encoding;
        let reads_bytes = encoding == Encoding::Bytes;
        if let Some((name, _)) = self.named_classes.iter().find(|(_, named)| *named == class) {
            return (*name).to_owned();
        }
        let is_negated = ranges.last().is_some_and(|&(_, last)| last >= encoding.last_character())
            && (!reads_bytes || ranges[0].0 == '\0');
        if is_negated {
            class.negate();
            class.intersect(&ClassUnicode::new([ClassUnicodeRange::new('\0', encoding.last_character())]));
        }
        let member = |character: char| match character {
            '\\' | '[' | ']' | '-' | '^' => format!("\\{character}"),
            '"' | '\'' => character.to_string(),
            _ if reads_bytes => (character as u8).escape_ascii().to_string(),
            _ => character.escape_debug().to_string(),
        };
        let members = class.iter().map(|range| match range.len() {
            1 => member(range.start()),
            2 => member(range.start()) + &member(range.end()),
            _ => format!("{}-{}", member(range.start()), member(range.end())),
        });
        match (is_negated, class.ranges()) {
            (true, []) if reads_bytes => "any byte".to_owned(),
            (true, []) => "any character".to_owned(),
            (false, [only]) if only.len() == 1 => encoding.quoted(&only.start().to_string()),
            _ => format!("[{}{}]", if is_negated { "^" } else { "" }, joined(members, "")),
        }
    }
}
