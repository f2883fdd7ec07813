//! Turns the bodies of lexer rules into [`Pattern`]s. A rule that another mentions becomes a fragment.

use model::diagnostic::Diagnostic;
use model::grammar::{Fragment, FragmentId, LexerActions, Pattern};
use model::hashed::{HashMap, HashSet};
use model::id::IdVec;
use model::lists::CollectVec;
use model::{graph, only_or};
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::hooks::Collector;
use super::load::Halves;
use super::syntax::{
    Alternative, Atom, CharacterSet, Element, Literal, Name, Repetition, Role, Rule, elements,
};
use super::words;

pub struct Patterns<'a> {
    pub fragments: IdVec<FragmentId, Fragment>,
    pub diagnostics: Vec<Diagnostic>,
    pub hooks: Collector,
    ids: HashMap<&'a str, FragmentId>,
    /// The characters of each fragment that is a choice of single characters, for `~` to take.
    classes: IdVec<FragmentId, Option<ClassUnicode>>,
    /// The setting of the rules that have none of their own.
    ignores_case: bool,
    halves: &'a Halves,
}

/// How the elements of one rule are read.
#[derive(Clone, Copy)]
struct Scope<'a> {
    rule: &'a Name,
    ignores_case: bool,
    keeps_actions: bool,
}

impl<'a> Patterns<'a> {
    pub fn new(halves: &'a Halves, ignores_case: bool) -> Self {
        let mentioned: HashSet<_> = halves.lexer_rules().flat_map(mentions).collect();
        let rules: IdVec<FragmentId, _> =
            halves.lexer_rules().filter(|rule| mentioned.contains(rule.name.text.as_str())).collect();
        let ids: HashMap<_, _> = rules.iter().map(|(id, rule)| (rule.name.text.as_str(), id)).collect();
        let uses = rules.map(|rule| mentions(rule).filter_map(|name| ids.get(name).copied()).collect_vec());
        let fragments = rules.map(|rule| Fragment {
            name: rule.name.text.clone(),
            location: rule.name.location,
            pattern: nothing(),
        });
        let (classes, diagnostics) = (rules.map(|_| None), Vec::new());
        let mut patterns =
            Self { fragments, diagnostics, hooks: Collector::default(), ids, classes, ignores_case, halves };
        for id in graph::components(&uses).into_iter().flatten() {
            let pattern = patterns.of_rule(rules[id], &rules[id].alternatives);
            patterns.classes[id] = patterns.class(&pattern);
            patterns.fragments[id].pattern = pattern;
        }
        patterns
    }

    /// Of some of the alternatives of `rule`, without their actions, which ANTLR runs only in the rule that wins.
    pub fn of_rule(&mut self, rule: &Rule, alternatives: &[Alternative]) -> Pattern {
        self.choice(alternatives, self.scope(rule))
    }

    /// Those actions.
    pub fn actions(&mut self, rule: &Rule, alternatives: &[Alternative]) -> LexerActions {
        let pieces = elements(alternatives).into_iter().filter_map(Element::code);
        let actions = pieces.filter(|code| code.role == Role::Action).collect_vec();
        let last = alternatives[0].elements.iter().rev().map_while(Element::code);
        let at_end = last.filter(|code| code.role == Role::Action && alternatives.len() == 1);
        if at_end.count() < actions.len() {
            return LexerActions::OnTheWay(
                self.choice(alternatives, Scope { keeps_actions: true, ..self.scope(rule) }),
            );
        }
        LexerActions::AtEnd(
            actions.into_iter().map(|code| self.hooks.hook(code, &rule.name, None)).collect_vec(),
        )
    }

    fn scope<'r>(&self, rule: &'r Rule) -> Scope<'r> {
        let ignores_case = rule.options.flag("caseInsensitive").unwrap_or(self.ignores_case);
        Scope { rule: &rule.name, ignores_case, keeps_actions: false }
    }

    /// Of a literal in a parser rule.
    pub fn of_literal(&self, written: &Literal) -> Pattern {
        literal(written, self.ignores_case)
    }

    fn choice(&mut self, alternatives: &[Alternative], scope: Scope) -> Pattern {
        let sequences = alternatives.iter().map(|alternative| {
            let counts =
                |it: &&Element| scope.keeps_actions || it.code().is_none_or(|code| code.role != Role::Action);
            let parts =
                alternative.elements.iter().filter(counts).map(|element| self.element(element, scope));
            only_or(parts.collect_vec(), Pattern::Sequence)
        });
        only_or(sequences.collect_vec(), Pattern::Choice)
    }

    fn element(&mut self, element: &Element, scope: Scope) -> Pattern {
        let pattern = match &element.atom {
            Atom::Reference(name) | Atom::Call(name, _) => self.reference(name),
            Atom::Code(code) => Pattern::Hook(self.hooks.hook(code, scope.rule, None)),
            Atom::Literal(written) => literal(written, scope.ignores_case),
            Atom::Set(set) => from_class(&set.class(scope.ignores_case)),
            Atom::Any => Pattern::Class(vec![(char::MIN, char::MAX)]),
            Atom::Not(excluded) => self.complement(excluded, scope),
            Atom::Block(alternatives) => self.choice(alternatives, scope),
        };
        let Some(suffix) = element.suffix else { return pattern };
        Pattern::Repeat {
            pattern: Box::new(pattern),
            min: (suffix.repetition == Repetition::Plus).into(),
            max: (suffix.repetition == Repetition::Optional).then_some(1),
            is_lazy: suffix.is_lazy,
        }
    }

    fn reference(&mut self, name: &Name) -> Pattern {
        if name.text == "EOF" {
            return Pattern::End;
        } else if let Some(&id) = self.ids.get(name.text.as_str()) {
            return Pattern::Fragment(id);
        }
        let known = self.halves.lexer_rules().map(|rule| rule.name.text.as_str());
        self.diagnostics.push(words::undefined(name, "lexer rule", known));
        nothing()
    }

    fn complement(&mut self, excluded: &Element, scope: Scope) -> Pattern {
        let pattern = self.element(excluded, scope);
        let Some(mut class) = self.class(&pattern) else {
            self.diagnostics.push(words::not_a_set(excluded.location, "characters"));
            return nothing();
        };
        class.negate();
        from_class(&class)
    }

    /// `None` unless every match of `pattern` is one character.
    fn class(&self, pattern: &Pattern) -> Option<ClassUnicode> {
        let mut ranges = Vec::new();
        let mut choices = vec![pattern];
        while let Some(choice) = choices.pop() {
            match choice {
                Pattern::Class(class) => ranges.extend(class),
                Pattern::Literal { text, nocase } => {
                    let only: char = text.parse().ok()?;
                    let cases = [only.to_ascii_lowercase(), only.to_ascii_uppercase()];
                    ranges.extend(if *nocase { cases } else { [only; 2] }.map(|case| (case, case)));
                }
                Pattern::Fragment(id) => {
                    ranges
                        .extend(self.classes[*id].as_ref()?.iter().map(|range| (range.start(), range.end())));
                }
                Pattern::Choice(inner) => choices.extend(inner),
                Pattern::End => {}
                _ => return None,
            }
        }
        Some(ClassUnicode::new(ranges.into_iter().map(|(low, high)| ClassUnicodeRange::new(low, high))))
    }
}

fn mentions(rule: &Rule) -> impl Iterator<Item = &str> {
    rule.elements().into_iter().filter_map(|element| match &element.atom {
        Atom::Reference(name) => Some(name.text.as_str()),
        _ => None,
    })
}

fn literal(written: &Literal, ignores_case: bool) -> Pattern {
    let Some(text) = &written.text else { return nothing() };
    if !ignores_case || text.is_ascii() {
        let nocase = ignores_case && text.contains(char::is_alphabetic);
        return Pattern::Literal { text: text.clone(), nocase };
    }
    let letters = text.chars().map(u32::from).map(|code| {
        from_class(&CharacterSet { ranges: vec![(code, code)], properties: Vec::new() }.class(true))
    });
    only_or(letters.collect_vec(), Pattern::Sequence)
}

fn from_class(class: &ClassUnicode) -> Pattern {
    Pattern::Class(class.iter().map(|range| (range.start(), range.end())).collect_vec())
}

fn nothing() -> Pattern {
    Pattern::Class(Vec::new())
}
