//! The value of a Rust literal, from the way it is written.

use syn::Lit;

use super::Kind;

#[derive(Clone, Debug)]
pub enum Fault {
    /// `"("expr`, which Rust reads as one token.
    Suffix {
        literal: String,
        suffix: String,
    },
    /// `b"x"` or `c"x"`.
    NotText,
    Escape,
    /// `'ab'`.
    NotOneCharacter,
}

pub fn kind_of(written: &str) -> Kind {
    if written.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return Kind::Number(written.to_owned());
    }
    let fault = match written.parse().map(Lit::new) {
        Ok(literal) if !literal.suffix().is_empty() => {
            let (literal, suffix) = written.split_at(written.len() - literal.suffix().len());
            Fault::Suffix { literal: literal.to_owned(), suffix: suffix.to_owned() }
        }
        Ok(Lit::Str(text)) => return Kind::Text { value: text.value(), is_raw: written.starts_with('r') },
        Ok(Lit::Char(only)) => return Kind::Text { value: only.value().into(), is_raw: false },
        _ if written.starts_with(['b', 'c']) => Fault::NotText,
        _ if written.starts_with('\'') && !written.starts_with("'\\") => Fault::NotOneCharacter,
        _ => Fault::Escape,
    };
    Kind::BadLiteral(fault)
}
