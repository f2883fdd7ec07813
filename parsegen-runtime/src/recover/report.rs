//! Words a repair, and gives it to its error as a [`Fix`].

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::costs::Sort;
use super::edits::Candidate;
use super::input::{Input, Point};
use crate::brackets::Bracket;
use crate::error::{Expected, Fix, Locator, quoted};
use crate::text::{Slice, is_of_word};
use crate::token::{END, Kind, Token};
use crate::{Error, ErrorKind, Span};

/// How many missing tokens a message names.
const MAX_NAMED: usize = 6;

/// Reports the repairs of one text, in order.
pub(super) struct Reporter<'a> {
    locator: Locator<'a>,
    /// The offset of each line break. Openings come in no order, so a locator would count lines again and again.
    line_breaks: Vec<usize>,
    /// Where the latest fix ends.
    end: usize,
}

impl<'a> Reporter<'a> {
    pub fn new(text: Slice<'a>) -> Self {
        let line_breaks = text.as_bytes().iter().enumerate().filter(|(_, byte)| **byte == b'\n');
        Self {
            locator: Locator::new(text),
            line_breaks: line_breaks.map(|(offset, _)| offset).collect(),
            end: 0,
        }
    }

    fn line(&self, offset: usize) -> usize {
        1 + self.line_breaks.partition_point(|&line_break| line_break < offset)
    }

    /// Points `error`, which is for `token` at `point`, to the bracket that it leaves open.
    pub fn blame_bracket(&self, input: &Input<'_>, error: &mut Error, point: Point, token: Token) {
        if let Some(open) = input.layouts.bracket(point.layout).filter(|open| open.span.start < open.span.end)
            && open.explains(input.stepper.network(), token.kind, error.expected())
        {
            error.set_opening(open.span, self.line(open.span.start));
        }
    }

    /// Tells `error`, at which the parser `expected` something else, of its `repair`.
    pub fn report(
        &mut self,
        input: &mut Input<'_>,
        error: &mut Error,
        expected: &Expected,
        repair: &Candidate,
    ) {
        let (network, text) = (input.stepper.network(), input.text);
        let (span, drops) = place(input, repair);
        let span = Span { start: span.start.max(self.end), end: span.end.max(self.end) };
        self.end = span.end;
        let (line, column) = self.locator.place(span.start);
        let missing = Vec::from_iter(repair.inserted.iter().map(|&kind| String::from(network.name(kind))));
        let (names, dropped) = (named(input, repair), quoted(text.get(span.range())));
        let dropped = match text.get(span.range()).is_empty() {
            true => network.name(input.token(repair.from).0.kind).into(),
            false => dropped,
        };
        let (title, mut message) = match (missing.is_empty(), drops) {
            (true, _) => (format!("remove {dropped}"), format!("unexpected {dropped}")),
            (false, false) => (format!("insert {names}"), format!("missing {names}")),
            (false, true) => {
                (format!("replace {dropped} with {names}"), format!("expected {names}, found {dropped}"))
            }
        };
        let is_at_error = span.start == error.span().start;
        if missing.is_empty() && is_at_error && !expected.listed.is_empty() {
            message.push_str(" (");
            expected.write(&mut message);
            message.push(')');
        }
        if let Some(opening) = opening(input, repair) {
            let opening_line = self.line(opening.start);
            error.set_opening(opening, opening_line);
            if opening_line != line {
                message +=
                    &format!(" (to close the {} on line {opening_line})", quoted(text.get(opening.range())));
            }
        }
        // An error that knows its cause says more than its repair would.
        let says_more =
            error.kind() != ErrorKind::Syntax || (drops && is_at_error && error.names_its_cause());
        // Nobody wants the text of an unclosed string removed, and only its author knows where it ends.
        let replacement = replacement(input, repair, span).filter(|_| error.unclosed().is_none());
        let fix = Fix { span, line, column, missing, replacement, title };
        error.set_fix(fix, (!says_more && error.unclosed().is_none()).then_some(message));
    }
}

/// The text that `repair` replaces, and whether it drops any token.
fn place(input: &mut Input<'_>, repair: &Candidate) -> (Span, bool) {
    let (next, _) = input.token(repair.from);
    if input.index(repair.from) < input.index(repair.resumes) {
        let end = input.course.end(repair.resumes.place).max(next.span.start);
        return (Span { start: next.span.start, end }, true);
    }
    // What is missing belongs to the token before, unless it begins something on a later line.
    let is_needed = repair.resumes.layout.rest < repair.from.layout.rest
        || repair.inserted.first().is_some_and(|&kind| input.sort(kind).is_structural());
    let begins = input.index(repair.from) == 0 || (!is_needed && next.kind != END && input.starts_line(next));
    let at = if begins { next.span.start } else { input.course.end(repair.from.place) };
    (Span { start: at, end: at }, false)
}

/// The missing tokens. One that stands for a whole rule with a description goes by that.
fn named(input: &mut Input<'_>, repair: &Candidate) -> String {
    let (network, mut point, mut names) = (input.stepper.network(), repair.from, Vec::new());
    for &kind in repair.inserted.iter().take(MAX_NAMED) {
        let next = input.insert(point, kind).unwrap_or(point);
        let is_whole = input.sort(kind) == Sort::Name && next.layout.rest <= point.layout.rest;
        let phrase = is_whole.then(|| input.stepper.description(point.stacks, kind)).flatten();
        names.push(phrase.unwrap_or(network.name(kind)));
        point = next;
    }
    match (repair.inserted.len() - names.len(), &names[..]) {
        (0, [earlier @ .., last]) if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        (0, _) => names.concat(),
        (more, _) => format!("{} and {more} more", names.join(", ")),
    }
}

/// The bracket or the keyword that opens the first thing which `repair` closes, if that is in the input.
fn opening(input: &mut Input<'_>, repair: &Candidate) -> Option<Span> {
    let mut point = repair.from;
    for &kind in repair.inserted.iter().take(MAX_NAMED) {
        let (next, construct) = (input.insert(point, kind)?, input.layouts.construct(point.layout));
        let opening = match (input.traits[usize::from(kind)].bracket, input.layouts.bracket(point.layout)) {
            (Some(Bracket::Close(closer)), Some(open)) if open.closer == closer => open.span,
            _ if input.sort(kind) == Sort::Delimiter && construct.closes_at(next.layout.rest) => {
                construct.first
            }
            _ => Span::default(),
        };
        if opening.start < opening.end {
            return Some(opening);
        }
        point = next;
    }
    None
}

/// The text to put in the place of `span`, if all the missing tokens have a text of their own.
fn replacement(input: &mut Input<'_>, repair: &Candidate, span: Span) -> Option<String> {
    let (bytes, may_space) = (input.text.as_bytes(), !input.stepper.network().skips_nothing());
    let (next, _) = input.token(repair.resumes);
    let ends_line = span.start == span.end
        && (next.kind == END || (span.end < next.span.start && input.starts_line(next)));
    let (mut text, mut point) = (String::new(), repair.from);
    let mut last = span.start.checked_sub(1).and_then(|before| bytes.get(before).copied());
    for &kind in &repair.inserted {
        let (spelling, after) = (input.traits[usize::from(kind)].spelling?, input.insert(point, kind)?);
        match own_line(input, [point, after], kind).filter(|_| may_space && ends_line) {
            Some(margin) => text += &margin,
            None if may_space && would_join(last, spelling.bytes().next()) => text.push(' '),
            None => {}
        }
        text.push_str(spelling);
        (last, point) = (spelling.bytes().last(), after);
    }
    if may_space && would_join(last, bytes.get(span.end).copied()) {
        text.push(' ');
    }
    Some(text)
}

/// The line break and the margin before a made-up token that closes a block of indented lines.
fn own_line(input: &Input<'_>, [before, after]: [Point; 2], kind: Kind) -> Option<String> {
    /// How far into its line a block may start.
    const MAX_COLUMN: usize = 512;
    let (block, bytes) = (input.layouts.construct(before.layout), input.text.as_bytes());
    let is_block_end =
        input.sort(kind) == Sort::Delimiter || input.traits[usize::from(kind)].spelling == Some("}");
    if !is_block_end || !block.closes_at(after.layout.rest) || block.body == 0 || block.first.end == 0 {
        return None;
    }
    let line =
        bytes.get(..block.first.start)?.iter().rev().take(MAX_COLUMN).take_while(|&&byte| byte != b'\n');
    let start = block.first.start - line.count();
    let margin = bytes[start..].iter().take(MAX_COLUMN).take_while(|byte| b" \t".contains(byte));
    let first_line_end = bytes.iter().take(MAX_COLUMN).position(|&byte| byte == b'\n').unwrap_or(0);
    let line_break = if bytes[..first_line_end].ends_with(b"\r") { "\r\n" } else { "\n" };
    Some(line_break.chars().chain(margin.map(|&byte| char::from(byte))).collect())
}

/// Whether two characters might be read as one token if they touched.
fn would_join(left: Option<u8>, right: Option<u8>) -> bool {
    let is_operator = |byte: u8| byte.is_ascii_punctuation() && !b"_,;()[]{}\"'`".contains(&byte);
    left.zip(right).is_some_and(|(left, right)| {
        (is_of_word(left) && is_of_word(right)) || (is_operator(left) && is_operator(right))
    })
}
