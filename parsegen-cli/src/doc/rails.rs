//! The pieces of a railroad diagram, laid out to fit a page.

use railroad::{
    Choice, Comment, Diagram, Empty, LabeledBox, Link, MultiChoice, Node, NonTerminal, Optional, Repeat,
    Sequence, SimpleEnd, SimpleStart, Stack, Terminal,
};

use crate::layout::excerpt;

pub type Rail = Box<dyn Node>;

/// In pixels. A longer sequence goes on in a new row.
const MAX_WIDTH: i64 = 760;
const GAP: i64 = 10;
/// A choice with more alternatives stands in several columns, if they are narrow.
const MAX_ROWS: usize = 12;
const COLUMN_GAP: i64 = 60;
const MAX_LABEL: usize = 60;

/// In SVG.
pub fn diagram(rail: Rail) -> String {
    let whole = Sequence::<Rail>::new(vec![Box::new(SimpleStart), rail, Box::new(SimpleEnd)]);
    let (width, height) = (whole.width() + 20, whole.height() + 20);
    let mut diagram = Diagram::new(whole);
    diagram.attr("style".to_owned()).or_insert(format!("width: {width}px; aspect-ratio: {width} / {height}"));
    diagram.to_string()
}

/// A browser would show a run of spaces as one.
pub fn token(label: &str) -> Rail {
    Box::new(Terminal::new(excerpt(label, MAX_LABEL).replace("  ", " \u{a0}")))
}

pub fn rule(label: &str) -> Rail {
    Box::new(NonTerminal::new(excerpt(label, MAX_LABEL)))
}

pub fn remark(text: &str) -> Rail {
    Box::new(Comment::new(excerpt(text, MAX_LABEL)))
}

pub fn linked(rail: Rail, anchor: &str) -> Rail {
    Box::new(Link::new(rail, format!("#{anchor}")))
}

pub fn labelled(rail: Rail, label: &str) -> Rail {
    Box::new(LabeledBox::new(rail, remark(label)))
}

pub fn optional(rail: Rail) -> Rail {
    Box::new(Optional::new(rail))
}

/// The words for how often a loop runs, unless its shape says it all.
pub fn count(min: u32, max: Option<u32>) -> Option<String> {
    match (min, max) {
        (0 | 1, None | Some(1)) => None,
        (_, None) => Some(format!("{min} or more times")),
        (_, Some(max)) if min == max => Some(format!("{min} times")),
        (_, Some(max)) => Some(format!("{min} to {max} times")),
    }
}

/// Once or more, with `between` on the way back.
pub fn repeated(rail: Rail, between: Option<Rail>) -> Rail {
    Box::new(Repeat::new(rail, between.unwrap_or_else(|| Box::new(Empty))))
}

pub fn sequence(parts: impl IntoIterator<Item = Rail>) -> Rail {
    let (mut rows, mut width): (Vec<Vec<Rail>>, _) = (Vec::new(), 0);
    for part in parts {
        let own = part.width() + GAP;
        width += own;
        match rows.last_mut() {
            Some(row) if width <= MAX_WIDTH => row.push(part),
            _ => {
                rows.push(vec![part]);
                width = own;
            }
        }
    }
    let rows = rows.into_iter().map(|row| only_or(row, Sequence::new));
    only_or(rows.collect(), Stack::new)
}

pub fn choice(alternatives: impl IntoIterator<Item = Rail>) -> Rail {
    let alternatives = Vec::from_iter(alternatives);
    let widest = alternatives.iter().map(|alternative| alternative.width()).max().unwrap_or(0);
    let columns = alternatives.len().div_ceil(MAX_ROWS).min((MAX_WIDTH / (widest + COLUMN_GAP)) as usize);
    if columns <= 1 {
        return only_or(alternatives, Choice::new);
    }
    let (rows, mut rest) = (alternatives.len().div_ceil(columns), alternatives.into_iter());
    let columns = std::iter::repeat_with(|| Vec::from_iter(rest.by_ref().take(rows)));
    Box::new(MultiChoice::new(columns.take_while(|column| !column.is_empty()).collect()))
}

fn only_or<Whole: Node + 'static>(mut parts: Vec<Rail>, whole: fn(Vec<Rail>) -> Whole) -> Rail {
    if parts.len() > 1 { Box::new(whole(parts)) } else { parts.pop().unwrap_or_else(|| Box::new(Empty)) }
}
