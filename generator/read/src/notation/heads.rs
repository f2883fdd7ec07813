//! Recognises the start of a declaration.

use proc_macro2::Delimiter;

use super::{Cursor, Kind, marks};

/// Whether a declaration starts here, which ends a rule that has no `;`.
pub fn is_at_declaration(mut cursor: Cursor) -> bool {
    let is_marked = marks::next_mark(&mut cursor).is_some();
    while marks::next_mark(&mut cursor).is_some() {}
    let mut after = cursor;
    if eat_visibility(&mut after) && is_at_head(after) {
        return true;
    }
    after = cursor;
    match after.word().as_ref().map(|word| &*word.text) {
        Some("token" | "fragment") if is_at_head(after) || after.is_at_literal() => true,
        Some("token") if is_marked && { after }.name().is_some() => true,
        Some("mode") if after.word().is_some() && after.is_at_group(Delimiter::Brace) => true,
        Some("skip") if after.is_at_literal() || matches!(after.kind(), Some(Kind::Group(..))) => true,
        Some("skip") if after.is_at("#") || (!is_at_head(after) && after.word().is_some()) => true,
        _ => is_at_head(cursor),
    }
}

/// Passes `pub`, or one such as `pub(crate)`.
pub fn eat_visibility(cursor: &mut Cursor) -> bool {
    let is_public = cursor.eat_word("pub");
    let scope = { *cursor }.group(Delimiter::Parenthesis).and_then(|mut contents| contents.word());
    if is_public && scope.is_some_and(|first| ["crate", "self", "super", "in"].contains(&&*first.text)) {
        cursor.advance();
    }
    is_public
}

pub fn is_at_head(mut cursor: Cursor) -> bool {
    cursor.name().is_some()
        && (!cursor.eat("!") || cursor.group(Delimiter::Parenthesis).is_some())
        && (cursor.is_at(":") || cursor.is_at("->"))
}
