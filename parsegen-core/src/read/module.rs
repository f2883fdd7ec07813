//! Finds the first grammar in a Rust file, for the command, which has no compiler to hand it the parts.

use proc_macro2::Delimiter;

use super::notation::{Kind, Lexeme};
use super::reader::Stretch;

pub struct Module {
    pub options: Stretch,
    /// The contents of `bnf!`.
    pub body: Option<Stretch>,
}

/// Looks for `#[grammar(...)]` under any path, so that it also finds the options of a derive.
pub fn find(lexemes: &[Lexeme]) -> Option<Module> {
    lexemes.iter().enumerate().find_map(|(index, lexeme)| match &lexeme.kind {
        Kind::Group(Delimiter::Bracket, inner) if lexemes[..index].last()?.is_punct('#') => {
            let options = match &inner[..] {
                [.., name] if name.is_word("grammar") => (Vec::new(), name.location),
                [.., name, options] if name.is_word("grammar") => contents(options)?,
                _ => return None,
            };
            let is_end = |next: &&Lexeme| next.is_punct(';') || next.is_group(Delimiter::Brace);
            let items = lexemes[index..].iter().find(is_end).and_then(contents);
            Some(Module { options, body: items.and_then(|(items, _)| body(&items)) })
        }
        Kind::Group(Delimiter::Brace, inner) => find(inner),
        _ => None,
    })
}

fn body(items: &[Lexeme]) -> Option<Stretch> {
    items
        .windows(3)
        .find(|call| call[0].is_word("bnf") && call[1].is_punct('!'))
        .and_then(|call| contents(&call[2]))
}

fn contents(group: &Lexeme) -> Option<Stretch> {
    let Kind::Group(_, inner) = &group.kind else { return None };
    Some((inner.clone(), group.location))
}
