//! Parses lexemes into rules. A rule starts at a name with `=` after it, however far the file is indented.

use model::diagnostic::words::{too_large, unclosed};
use model::diagnostic::{Diagnostic, Parsed};
use model::grammar::{Encoding, MAX_NESTING, Times};
use model::lists::CollectVec;
use model::source::{Location, SourceId};

use crate::scan::{self, Kind, Lexeme};
use crate::syntax::{Element, Ranges, Rule, Sequence, Term};
use crate::words;

const SURROGATES: (u32, u32) = (0xd800, 0xdfff);

/// The options that change what a string or a value means.
#[derive(Clone, Copy)]
pub struct Settings {
    pub encoding: Encoding,
    pub nocase: bool,
}

/// There are none after a mistake.
pub fn rules(
    text: &str,
    source: SourceId,
    settings: Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Rule>> {
    let lexemes = scan::lexemes(text, source).map_err(|mistake| diagnostics.push(*mistake)).ok()?;
    let (mut rules, mut rest, mut is_sound) = (Vec::new(), &lexemes[..], true);
    while !rest.is_empty() {
        let starts_rule = |pair: &[Lexeme]| {
            pair[0].margin.is_some() && [pair[0].kind, pair[1].kind] == [Kind::Name, Kind::Defines]
        };
        let own;
        (own, rest) =
            rest.split_at(rest[1..].windows(2).position(starts_rule).map_or(rest.len(), |index| index + 1));
        match rule(own, settings) {
            Ok(rule) => rules.push(rule),
            Err(mistake) => {
                diagnostics.push(*mistake);
                is_sound = false;
            }
        }
    }
    is_sound.then_some(rules)
}

fn rule(lexemes: &[Lexeme], settings: Settings) -> Parsed<Rule> {
    let [name @ Lexeme { kind: Kind::Name, .. }, sign @ Lexeme { kind: Kind::Defines, .. }, rest @ ..] =
        lexemes
    else {
        return Err(words::no_rule(lexemes[0].location).into());
    };
    let mut parser = Parser { rest, previous: *sign, margin: name.margin, settings };
    let alternatives = parser.alternation(0)?;
    if let Some(extra) = parser.rest.first() {
        return Err(words::unexpected(extra).into());
    }
    Ok(Rule {
        name: name.text.to_owned(),
        location: name.location,
        is_increment: sign.text == "=/",
        alternatives,
    })
}

struct Parser<'a> {
    rest: &'a [Lexeme<'a>],
    previous: Lexeme<'a>,
    /// That of the rule's name.
    margin: Option<usize>,
    settings: Settings,
}

impl<'a> Parser<'a> {
    fn take_if(&mut self, is_wanted: impl Fn(Kind) -> bool) -> Option<Lexeme<'a>> {
        let (first, rest) = self.rest.split_first().filter(|(first, _)| is_wanted(first.kind))?;
        (self.previous, self.rest) = (*first, rest);
        Some(*first)
    }

    fn alternation(&mut self, depth: usize) -> Parsed<Vec<Sequence>> {
        let mut alternatives = vec![self.concatenation(depth)?];
        while self.take_if(|kind| kind == Kind::Sign('/')).is_some() {
            alternatives.push(self.concatenation(depth)?);
        }
        // `%x80-D7FF / %xE000-10FFFF` still means something for bytes.
        let is_possible =
            |it: &Sequence| !matches!(it.elements[..], [Element { term: Term::Impossible(_), .. }]);
        if alternatives.iter().any(is_possible) {
            alternatives.retain(is_possible);
        }
        Ok(alternatives)
    }

    fn concatenation(&mut self, depth: usize) -> Parsed<Sequence> {
        let mut elements = vec![self.repetition(depth)?];
        while let Some(next) = self.rest.first().filter(|next| starts_element(next.kind)) {
            // Words of the running text would pass for names.
            if depth == 0 && next.margin.is_some_and(|margin| Some(margin) <= self.margin) {
                return Err(words::no_rule(next.location).into());
            }
            elements.push(self.repetition(depth)?);
        }
        let location = elements[0].location.to(self.previous.location);
        elements.retain(|element| !matches!(&element.term, Term::Characters(sets, _) if sets.is_empty()));
        Ok(Sequence { elements, location })
    }

    fn repetition(&mut self, depth: usize) -> Parsed<Element> {
        let Some(count) = self.take_if(|kind| kind == Kind::Count) else { return self.element(depth) };
        let (times, element) = (times(&count)?, Box::new(self.element(depth)?));
        let term = match (times.min, times.max) {
            (_, Some(0)) => Term::Characters(Vec::new(), r#""""#.to_owned()),
            (1, Some(1)) => element.term,
            (0, Some(1)) => Term::Optional(element),
            _ => Term::Repeat(element, times),
        };
        Ok(Element { term, location: count.location.to(self.previous.location) })
    }

    fn element(&mut self, depth: usize) -> Parsed<Element> {
        let Some(first @ Lexeme { text, location, .. }) =
            self.take_if(|kind| starts_element(kind) && kind != Kind::Count)
        else {
            return Err(words::no_element(&self.previous).into());
        };
        let term = match first.kind {
            Kind::Sign('(') => Term::Group(self.group(location, ')', depth)?),
            Kind::Sign(_) => {
                let term = Term::Group(self.group(location, ']', depth)?);
                Term::Optional(Box::new(Element { term, location: location.to(self.previous.location) }))
            }
            Kind::String => string(&first, self.settings)?,
            Kind::Value => value(&first, self.settings.encoding)?,
            Kind::Prose => Term::Prose(text.to_owned()),
            _ => Term::Name(text.to_owned()),
        };
        Ok(Element { term, location: location.to(self.previous.location) })
    }

    fn group(&mut self, opener: Location, closer: char, depth: usize) -> Parsed<Vec<Sequence>> {
        if depth == MAX_NESTING {
            return Err(too_large(opener, "brackets inside each other", MAX_NESTING).into());
        }
        let alternatives = self.alternation(depth + 1)?;
        self.take_if(|kind| kind == Kind::Sign(closer))
            .ok_or_else(|| unclosed(opener, &closer.to_string()))?;
        Ok(alternatives)
    }
}

fn starts_element(kind: Kind) -> bool {
    !matches!(kind, Kind::Defines | Kind::Sign('/' | ')' | ']'))
}

/// Its `max` may be 0.
fn times(count: &Lexeme) -> Parsed<Times> {
    let bound = |digits: &str| match digits.parse() {
        _ if digits.is_empty() => Ok(None),
        Ok(bound @ ..=Times::LIMIT) => Ok(Some(bound)),
        _ => Err(Box::new(words::bad_count(count))),
    };
    let (min, max) = count.text.split_once('*').unwrap_or((count.text, count.text));
    let times = Times { min: bound(min)?.unwrap_or(0), max: bound(max)? };
    if times.max.is_some_and(|max| max < times.min) { Err(words::bad_count(count).into()) } else { Ok(times) }
}

fn string(lexeme: &Lexeme, settings: Settings) -> Parsed<Term> {
    let (marker, quoted) = lexeme.text.split_once('"').unwrap_or_default();
    let (inside, nocase) =
        (&quoted[..quoted.len() - 1], settings.nocase || !marker.eq_ignore_ascii_case("%s"));
    if let Some(stray) = inside.chars().find(|character| !matches!(character, ' '..='~')) {
        return Err(words::stray_in_string(lexeme.location, stray).into());
    }
    let cases = |byte: u8| match byte {
        _ if nocase && byte.is_ascii_alphabetic() => {
            vec![byte.to_ascii_uppercase(), byte.to_ascii_lowercase()]
        }
        _ => vec![byte],
    };
    let sets = inside
        .bytes()
        .map(|byte| cases(byte).into_iter().map(|case| (case.into(), case.into())).collect_vec());
    Ok(Term::Characters(sets.collect_vec(), lexeme.text.to_owned()))
}

fn value(lexeme: &Lexeme, encoding: Encoding) -> Parsed<Term> {
    let radix = match lexeme.text.as_bytes().get(1).map(u8::to_ascii_lowercase) {
        Some(b'b') => 2,
        Some(b'd') => 10,
        Some(b'x') => 16,
        _ => return Err(words::bad_value(lexeme).into()),
    };
    let (digits, number) = (&lexeme.text[2..], |digits| {
        u32::from_str_radix(digits, radix).map_err(|_| Box::new(words::bad_value(lexeme)))
    });
    let bounds = match digits.split_once('-') {
        Some((first, last)) => vec![(number(first)?, number(last)?)],
        None => digits
            .split('.')
            .map(|digits| number(digits).map(|code| (code, code)))
            .collect::<Result<_, _>>()?,
    };
    if bounds[0].0 > bounds[0].1 {
        return Err(words::reversed_range(lexeme).into());
    }
    let sets = bounds.into_iter().map(|range| characters_in(range, encoding)).collect_vec();
    let written = lexeme.text.to_owned();
    Ok(if sets.iter().any(Vec::is_empty) {
        Term::Impossible(written)
    } else {
        Term::Characters(sets, written)
    })
}

/// The values of a range that the input can hold.
pub fn characters_in((first, last): (u32, u32), encoding: Encoding) -> Ranges {
    let last = last.min(encoding.last_character().into());
    let halves = [(first, last.min(SURROGATES.0 - 1)), (first.max(SURROGATES.1 + 1), last)];
    halves.into_iter().filter(|(first, last)| first <= last).collect_vec()
}
