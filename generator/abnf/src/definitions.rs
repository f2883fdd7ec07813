//! Gathers the alternatives of each name, adds the core rules, and picks the rules that are needed.

use model::diagnostic::Diagnostic;
use model::diagnostic::words::{duplicate, undefined};
use model::grammar::RuleId;
use model::graph::{self, Graph};
use model::hashed::HashMap;
use model::id::IdVec;
use model::lists::CollectVec;
use model::names::{MAX_SUGGESTIONS, nearest};
use model::source::Location;

use crate::parse::{self, Settings};
use crate::syntax::{self, Element, Rule, Sequence, Term};
use crate::words;

/// The rules that RFC 5234 lets every grammar use.
const CORE: [(&str, &str); 16] = [
    ("ALPHA", "%x41-5A / %x61-7A"),
    ("BIT", "%x30-31"),
    ("CHAR", "%x01-7F"),
    ("CR", "%x0D"),
    ("CRLF", "CR LF"),
    ("CTL", "%x00-1F / %x7F"),
    ("DIGIT", "%x30-39"),
    ("DQUOTE", "%x22"),
    ("HEXDIG", "DIGIT / %x41-46 / %x61-66"),
    ("HTAB", "%x09"),
    ("LF", "%x0A"),
    ("LWSP", "*(WSP / CRLF WSP)"),
    ("OCTET", "%x00-FF"),
    ("SP", "%x20"),
    ("VCHAR", "%x21-7E"),
    ("WSP", "SP / HTAB"),
];

#[derive(Default)]
pub struct Definitions {
    pub rules: IdVec<RuleId, Rule>,
    /// By the name in lower case.
    ids: HashMap<String, RuleId>,
    /// Those that the option `start` names, or else the first.
    pub starts: Vec<RuleId>,
}

impl Definitions {
    /// There are none after a mistake.
    pub fn new(
        written: Vec<Rule>,
        starts: &[(&str, Location)],
        settings: Settings,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (mut all, known) = (Self::default(), diagnostics.len());
        for rule in written {
            diagnostics.extend(all.add(rule));
        }
        let lacking = starts.iter().filter(|(name, _)| all.id(name).is_none());
        all.add_core(lacking.map(|&(name, at)| (name.to_owned(), at)).collect_vec(), settings);
        let mut next = RuleId(0);
        while let Some(rule) = all.rules.get(next) {
            let is_unfinished = rule.is_increment || is_prose(rule);
            all.add_core(is_unfinished.then(|| (rule.name.clone(), rule.location)), settings);
            let mut lacking = mentions(&all.rules[next]);
            lacking.retain(|(name, _)| all.id(name).is_none());
            all.add_core(lacking, settings);
            next.0 += 1;
        }
        (diagnostics.len() == known).then_some(all)
    }

    pub fn id(&self, name: &str) -> Option<RuleId> {
        self.ids.get(&name.to_ascii_lowercase()).copied()
    }

    fn add_core(&mut self, names: impl IntoIterator<Item = (String, Location)>, settings: Settings) {
        for core in names.into_iter().filter_map(|(name, at)| core_rule(&name, at, settings)) {
            self.add(core);
        }
    }

    fn add(&mut self, mut rule: Rule) -> Option<Diagnostic> {
        let Some(id) = self.id(&rule.name) else {
            self.ids.insert(rule.name.to_ascii_lowercase(), self.rules.push(rule));
            return None;
        };
        let earlier = &mut self.rules[id];
        match (earlier.is_increment, rule.is_increment) {
            (_, true) => earlier.alternatives.append(&mut rule.alternatives),
            (true, false) => {
                rule.alternatives.append(&mut earlier.alternatives);
                *earlier = rule;
            }
            // Prose says where a rule is borrowed from, and that rule may have been pasted in too.
            _ if is_prose(&rule) => {}
            _ if is_prose(earlier) => *earlier = rule,
            _ if outline(earlier) == outline(&rule) => {}
            _ => {
                return Some(duplicate(rule.location, &rule.name, earlier.location, words::ADD_ALTERNATIVES));
            }
        }
        None
    }

    /// The rules that `starts` lead to. With no start, those of the first rule and all others that are complete.
    pub fn needed_by(
        mut self,
        starts: &[(&str, Location)],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let known = diagnostics.len();
        for &(name, at) in starts {
            match self.id(name).or_else(|| self.id(&name.replace('_', "-"))) {
                Some(id) => self.starts.push(id),
                None => diagnostics.push(self.undefined(name, at, diagnostics.len())),
            }
        }
        self.starts.extend(self.rules.ids().next().filter(|_| starts.is_empty()));
        let references = self.references();
        let mut is_kept = graph::reachable(&references, self.starts.clone());
        let gaps = self.rules.map(|rule| self.gaps(rule));
        for (id, rule) in self.rules.iter().filter(|&(id, _)| is_kept[id]) {
            diagnostics.extend(rule.is_increment.then(|| words::nothing_to_add_to(rule)));
            for &Element { ref term, location } in gaps[id].iter().copied() {
                diagnostics.push(match term {
                    Term::Name(name) => self.undefined(name, location, diagnostics.len()),
                    Term::Prose(prose) => words::prose(
                        location,
                        prose,
                        &rule.name,
                        self.id(prose.trim_matches(['<', '>'])).is_some(),
                    ),
                    _ => words::impossible(location),
                });
            }
        }
        if starts.is_empty() {
            let broken = self.rules.ids().filter(|&id| self.rules[id].is_increment || !gaps[id].is_empty());
            is_kept = graph::reachable(&graph::reversed(&references), broken).map(|is_broken| !is_broken);
        }
        (diagnostics.len() == known).then(|| self.only(&is_kept))
    }

    /// The rules that each rule mentions.
    pub fn references(&self) -> Graph<RuleId> {
        self.rules.map(|rule| mentions(rule).iter().filter_map(|(name, _)| self.id(name)).collect_vec())
    }

    fn only(self, is_kept: &IdVec<RuleId, bool>) -> Self {
        let mut kept = Self::default();
        for (id, rule) in is_kept.ids().zip(self.rules).filter(|&(id, _)| is_kept[id]) {
            kept.starts.extend(self.starts.contains(&id).then_some(RuleId(kept.rules.len() as u32)));
            kept.add(rule);
        }
        kept
    }

    /// The elements of `rule` that no parser can match.
    fn gaps<'a>(&self, rule: &'a Rule) -> Vec<&'a Element> {
        let mut gaps = Vec::new();
        syntax::walk(&rule.alternatives, &mut |element| match &element.term {
            Term::Name(name) if self.id(name).is_none() => gaps.push(element),
            Term::Impossible(_) | Term::Prose(_) => gaps.push(element),
            _ => {}
        });
        gaps
    }

    fn undefined(&self, name: &str, at: Location, earlier_mistakes: usize) -> Diagnostic {
        let known = self.rules.values().map(|rule| &*rule.name).chain(CORE.map(|(name, _)| name));
        let near = (earlier_mistakes < MAX_SUGGESTIONS).then(|| nearest(name, known)).flatten();
        undefined(
            at,
            name,
            "rule",
            near,
            "paste its definition from the specification that has it".to_owned(),
        )
    }
}

fn mentions(rule: &Rule) -> Vec<(String, Location)> {
    let mut mentions = Vec::new();
    syntax::walk(&rule.alternatives, &mut |element| {
        if let Term::Name(name) = &element.term {
            mentions.push((name.clone(), element.location));
        }
    });
    mentions
}

fn is_prose(rule: &Rule) -> bool {
    matches!(&rule.alternatives[..], [only] if matches!(only.elements[..], [Element { term: Term::Prose(_), .. }]))
}

/// Equal for two rules that are written alike, as where two specifications both repeat a third.
fn outline(rule: &Rule) -> Vec<String> {
    let lengths = |alternatives: &[Sequence]| {
        format!("{:?}", alternatives.iter().map(|it| it.elements.len()).collect_vec())
    };
    let mut parts = vec![lengths(&rule.alternatives)];
    syntax::walk(&rule.alternatives, &mut |element| {
        parts.push(match &element.term {
            Term::Name(name) => name.to_ascii_lowercase(),
            Term::Characters(sets, _) => format!("%{sets:?}"),
            Term::Impossible(text) | Term::Prose(text) => text.clone(),
            Term::Group(alternatives) => lengths(alternatives),
            Term::Optional(_) => "?".to_owned(),
            Term::Repeat(_, times) => times.to_string(),
        })
    });
    parts
}

/// It has no place in the file, so all of it stands where it is first needed.
fn core_rule(name: &str, at: Location, settings: Settings) -> Option<Rule> {
    let (name, body) = CORE.iter().find(|(core, _)| core.eq_ignore_ascii_case(name))?;
    let mut rule = parse::rules(&format!("{name} = {body}"), at.source, settings, &mut Vec::new())?.pop()?;
    rule.location = at;
    move_to(&mut rule.alternatives, at);
    Some(rule)
}

fn move_to(alternatives: &mut [Sequence], at: Location) {
    for sequence in alternatives {
        sequence.location = at;
        for element in sequence.elements.iter_mut() {
            move_element(element, at);
        }
    }
}

fn move_element(element: &mut Element, at: Location) {
    element.location = at;
    match &mut element.term {
        Term::Group(inner) => move_to(inner, at),
        Term::Optional(inner) | Term::Repeat(inner, _) => move_element(inner, at),
        _ => {}
    }
}
