//! Rust's token trees with a [`Location`] each, which a macro's input and a file both become.

use model::grammar::MAX_NESTING;
use model::id::Id;
use model::source::{Location, Source, SourceId, Sources};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

use super::literal;

/// Lexemes, and the location of what holds them.
pub type Stretch = (Vec<Lexeme>, Location);

#[derive(Clone)]
pub struct Lexeme {
    pub kind: Kind,
    pub location: Location,
    /// What the macro was given. In a file the location leads to the text instead.
    pub tree: Option<TokenTree>,
    /// The invisible group that starts here, in which `macro_rules!` has put a `$t`, and how many lexemes it holds.
    pub substituted: Option<(Group, usize)>,
}

#[derive(Clone)]
pub enum Kind {
    /// An identifier or keyword, with its `r#` if it has one.
    Word(String),
    Number(String),
    /// A string or a character.
    Text {
        value: String,
        is_raw: bool,
    },
    /// `b"x"`, `b'x'` or `br"x"`, with a character for each byte.
    Bytes {
        value: String,
        is_raw: bool,
    },
    /// A literal that only Rust code may hold, and what to write instead.
    BadLiteral(literal::Fault),
    Punct(char),
    Group(Delimiter, Vec<Lexeme>),
}

impl Lexeme {
    pub fn in_file(kind: Kind, location: Location) -> Self {
        Self { kind, location, tree: None, substituted: None }
    }

    pub fn is_word(&self, wanted: &str) -> bool {
        matches!(&self.kind, Kind::Word(word) if word == wanted)
    }

    pub fn is_punct(&self, wanted: char) -> bool {
        matches!(self.kind, Kind::Punct(punct) if punct == wanted)
    }
}

/// Adds `tokens` to `sources`, and gives their lexemes and the location of them all.
pub fn lexemes_of_tokens(tokens: TokenStream, sources: &mut Sources) -> Stretch {
    let source = SourceId::new(sources.0.len());
    let (mut lexemes, mut spans) = (Vec::new(), Vec::new());
    convert(tokens, source, 0, &mut spans, &mut lexemes);
    let end = spans.len() as u32;
    sources.0.push(Source::Tokens(spans));
    (lexemes, Location { source, start: 0, end })
}

/// The macro's tokens that `lexemes` came from.
pub fn tokens_of(mut lexemes: &[Lexeme]) -> TokenStream {
    let mut tokens = TokenStream::new();
    while let Some(first) = lexemes.first() {
        let (tree, count) = match &first.substituted {
            Some((group, count)) if *count <= lexemes.len() => (Some(group.clone().into()), *count),
            _ => (first.tree.clone(), 1),
        };
        tokens.extend(tree);
        lexemes = &lexemes[count..];
    }
    tokens
}

fn convert(
    tokens: TokenStream,
    source: SourceId,
    depth: usize,
    spans: &mut Vec<Span>,
    out: &mut Vec<Lexeme>,
) {
    // Invisible groups mean nothing to the notation, so their contents stand among the other lexemes.
    let mut streams = vec![(tokens.into_iter(), None::<(Group, usize)>)];
    while let Some((stream, _)) = streams.last_mut() {
        let Some(tree) = stream.next() else {
            if let Some((_, Some((group, first)))) = streams.pop()
                && let count @ 2.. = out.len() - first
            {
                out[first].substituted = Some((group, count));
            }
            continue;
        };
        let start = spans.len() as u32;
        let kind = match &tree {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                streams.push((group.stream().into_iter(), Some((group.clone(), out.len()))));
                continue;
            }
            TokenTree::Group(group) => {
                let is_mode = matches!(&out[..], [.., keyword, _] if keyword.is_word("mode"));
                let is_rust = group.delimiter() == Delimiter::Brace && !is_mode;
                let mut inner = Vec::new();
                // A block keeps its whole span, so that an error can underline it as one token.
                spans.push(if is_rust { group.span() } else { group.span_open() });
                // The parser refuses deeper groups without looking inside.
                if !is_rust && depth <= 2 * MAX_NESTING {
                    convert(group.stream(), source, depth + 1, spans, &mut inner);
                }
                spans.push(group.span_close());
                Kind::Group(group.delimiter(), inner)
            }
            TokenTree::Ident(word) => Kind::Word(word.to_string()),
            TokenTree::Punct(punct) => Kind::Punct(punct.as_char()),
            TokenTree::Literal(written) => kind_of_literal(&written.to_string()),
        };
        if !matches!(kind, Kind::Group(..)) {
            spans.push(tree.span());
        }
        let location = Location { source, start, end: spans.len() as u32 };
        out.push(Lexeme { kind, location, tree: Some(tree), substituted: None });
    }
}

pub fn kind_of_literal(written: &str) -> Kind {
    if written.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return Kind::Number(written.to_owned());
    }
    match literal::text_of(written) {
        Ok(value) if written.starts_with('b') => Kind::Bytes { value, is_raw: written.starts_with("br") },
        Ok(value) => Kind::Text { value, is_raw: written.starts_with('r') },
        Err(fault) => Kind::BadLiteral(fault),
    }
}
