//! Measures how well a reading of the input fits its indentation.
//!
//! A *construct* opens at a token that makes the shortest way to the end longer, and closes once that way is as short as
//! it was: `if (a) { ... }`, `begin ... end`, or a statement up to its `;`. So the grammar need not say what its blocks
//! are. People indent what is inside a construct, and put its closer under its first line. Each line that does otherwise adds
//! *strain*. A style that always does so strains all readings alike, and then decides nothing.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::successors;

use super::costs::{Cost, Sort, Traits};
use crate::Span;
use crate::brackets::{Bracket, Unclosed};
use crate::text::Slice;

/// Of a line that stands outside the open construct.
pub(super) const OUTDENTED: Cost = 80;
/// Of a line that is not indented like the one before it in its construct.
const UNEVEN: Cost = 40;

/// A longer margin is taken for none, so that measuring it takes constant time.
const MAX_MARGIN: usize = 256;

/// The column of a line's first token, from 1.
pub(super) type Indent = u16;

/// What a reading has made of the layout so far. The default is the start.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub strain: Cost,
    /// Of the line of the latest token.
    pub indent: Indent,
    /// What the latest token showed, if it was the first of its line.
    pub line: Option<Line>,
    /// The length of the shortest way to the end.
    pub rest: u32,
    construct: u32,
    bracket: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Plain,
    /// Something may have had to close before it.
    Outdented,
    /// It starts with a closer that stands further in than what it closes.
    EarlyCloser,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Construct {
    /// There is none around the whole input.
    outer: Option<u32>,
    /// [`Layout::rest`] before it.
    rest: u32,
    /// Its first token, which is empty if that was made up.
    pub first: Span,
    pub indent: Indent,
    /// A line strains unless it is further in than this. One that does lowers it, so that a run of them counts once.
    margin: Indent,
    /// Of the latest line directly inside it, or 0.
    pub body: Indent,
}

impl Construct {
    /// Whether a token ends it, after which the shortest way to the end is `rest` long.
    pub fn closes_at(&self, rest: u32) -> bool {
        self.outer.is_some() && rest <= self.rest
    }
}

/// The constructs and brackets of all readings, each linked to the one around it. The first of each stands for none.
pub(super) struct Layouts {
    constructs: Vec<Construct>,
    brackets: Vec<(Unclosed, u32)>,
    tab_width: Indent,
}

impl Layouts {
    pub fn new(text: Slice<'_>) -> Self {
        // Those who mix tabs and spaces on purpose write a tab for every eight.
        let has_wide_margin =
            text.as_bytes().split(|&byte| byte == b'\n').any(|line| line.starts_with(&[b' '; 8]));
        let tab_width = if has_wide_margin { 4 } else { 8 };
        let none = Unclosed { span: Span::default(), closer: 0 };
        Self { constructs: vec![Construct::default()], brackets: vec![(none, 0)], tab_width }
    }

    /// Drops all that is not open in `kept`, and gives that layout anew.
    pub fn forget_all_but(&mut self, kept: Layout) -> Layout {
        let constructs =
            successors(Some(self.construct(kept)), |it| Some(self.constructs[it.outer? as usize]));
        let constructs = Vec::from_iter(constructs).into_iter().rev().zip(0_u32..);
        self.constructs =
            constructs.map(|(it, index)| Construct { outer: index.checked_sub(1), ..it }).collect();
        let brackets =
            successors(Some(kept.bracket as usize), |&it| (it > 0).then(|| self.brackets[it].1 as usize));
        let brackets = Vec::from_iter(brackets).into_iter().rev().zip(0_u32..);
        self.brackets =
            brackets.map(|(old, index)| (self.brackets[old].0, index.saturating_sub(1))).collect();
        Layout {
            construct: self.constructs.len() as u32 - 1,
            bracket: self.brackets.len() as u32 - 1,
            ..kept
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.constructs[..]) + size_of_val(&self.brackets[..])
    }

    /// The indent of the token at `span`, if it is the first of its line.
    pub fn indent_of(&self, text: Slice<'_>, span: Span) -> Option<Indent> {
        let tab = self.tab_width;
        let advance =
            |column: Indent, &byte: &u8| if byte == b'\t' { (column / tab + 1) * tab } else { column + 1 };
        Some(margin_of(text, span)?.iter().fold(0, advance) + 1)
    }

    pub fn construct(&self, layout: Layout) -> Construct {
        self.constructs[layout.construct as usize]
    }

    pub fn bracket(&self, layout: Layout) -> Option<Unclosed> {
        (layout.bracket > 0).then(|| self.brackets[layout.bracket as usize].0)
    }

    /// The layout after a token at `span`, from which the shortest way to the end is `rest` long. It has an `indent` if it
    /// is the first of its line.
    pub fn after(
        &mut self,
        before: Layout,
        token: &Traits<'_>,
        span: Span,
        indent: Option<Indent>,
        rest: u32,
    ) -> Layout {
        let mut layout = Layout { rest, line: None, ..before };
        let closes = self.construct(layout).closes_at(rest);
        if let Some(indent) = indent {
            self.start_line(&mut layout, token, indent, closes);
        }
        if closes {
            layout.construct = self.construct(layout).outer.unwrap_or_default();
        } else if rest > before.rest {
            let Layout { construct: outer, indent, .. } = layout;
            let construct = Construct {
                outer: Some(outer),
                rest: before.rest,
                first: span,
                indent,
                margin: indent,
                body: 0,
            };
            layout.construct = self.add(construct);
        }
        let (open, outer) = self.brackets[layout.bracket as usize];
        match token.bracket {
            Some(Bracket::Open(closer)) => {
                self.brackets.push((Unclosed { span, closer }, layout.bracket));
                layout.bracket = self.brackets.len() as u32 - 1;
            }
            Some(Bracket::Close(closer)) if closer == open.closer => layout.bracket = outer,
            _ => {}
        }
        layout
    }

    fn start_line(&mut self, layout: &mut Layout, token: &Traits<'_>, indent: Indent, closes: bool) {
        let mut open = self.construct(*layout);
        let before = (open.margin, open.body);
        let (line, strain) = if closes && token.sort.is_delimiter() {
            match indent.cmp(&open.indent) {
                core::cmp::Ordering::Less => (Line::Outdented, OUTDENTED),
                core::cmp::Ordering::Equal => (Line::Plain, 0),
                core::cmp::Ordering::Greater => (Line::EarlyCloser, UNEVEN),
            }
        } else if indent > open.indent {
            let is_uneven = open.body > 0 && indent != open.body;
            (open.margin, open.body) = (open.indent, indent);
            (Line::Plain, if is_uneven { UNEVEN } else { 0 })
        } else if indent > open.margin || (indent == open.indent && token.sort.is_structural()) {
            (Line::Plain, 0)
        } else {
            open.margin = indent - 1;
            // A line that starts with an operator shows that it goes on.
            (Line::Outdented, if token.sort == Sort::Symbol { UNEVEN } else { OUTDENTED })
        };
        if before != (open.margin, open.body) {
            layout.construct = self.add(open);
        }
        (layout.indent, layout.line, layout.strain) =
            (indent, Some(line), layout.strain.saturating_add(strain));
    }

    fn add(&mut self, construct: Construct) -> u32 {
        self.constructs.push(construct);
        self.constructs.len() as u32 - 1
    }
}

/// The blanks before the token at `span`, if it is the first of its line and not itself white space.
pub(super) fn margin_of(text: Slice<'_>, span: Span) -> Option<&[u8]> {
    let (bytes, mut start) = (text.as_bytes(), span.start);
    if span.end <= start || bytes.get(start)?.is_ascii_whitespace() {
        return None;
    }
    while start > 0 && span.start - start < MAX_MARGIN && matches!(bytes[start - 1], b' ' | b'\t') {
        start -= 1;
    }
    matches!(bytes[..start], [] | [.., b'\n' | b'\r'] | [0xef, 0xbb, 0xbf]).then(|| &bytes[start..span.start])
}
