//! Words a repair, and gives it to its error as a [`Fix`].

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Span;
use crate::error::{Fix, Locator, quoted};
use crate::network::Network;
use crate::text::Slice;
use crate::token::Kind;

/// The fix that puts the `inserted` tokens in the place of `span`.
pub(super) fn fix(
    network: Network<'_>,
    text: Slice<'_>,
    locator: &mut Locator<'_>,
    span: Span,
    inserted: &[Kind],
) -> Fix {
    let missing = Vec::from_iter(inserted.iter().map(|&kind| String::from(network.name(kind))));
    let (names, dropped) = (missing.join(" "), quoted(text.get(span.range())));
    let title = match (inserted, span.start == span.end) {
        ([], _) => format!("remove {dropped}"),
        (_, true) => format!("insert {names}"),
        (_, false) => format!("replace {dropped} with {names}"),
    };
    let spellings: Option<Vec<&str>> = inserted.iter().map(|&kind| network.spelling(kind)).collect();
    let (line, column) = locator.place(span.start);
    Fix { span, line, column, missing, replacement: spellings.map(|all| all.join(" ")), title }
}
