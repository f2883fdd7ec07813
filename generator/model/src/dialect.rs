//! The interface of a reader for another kind of grammar file, and how it asks for files, since no pass does I/O.

use std::io;

use crate::diagnostic::{Diagnostic, Parsed, words};
use crate::grammar::{Grammar, Options};
use crate::source::{Location, Source, SourceId, Sources};

/// The size of the largest grammar file, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// Gives the bytes of the file at a path, which is the `file` option or a neighbour of it.
pub type Files<'a> = dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a;

/// Reads a loaded file, and any that it leads to. It gives `None` after an error that leaves the rules unknown.
///
/// The options are applied afterwards, but for those that change what the file means, such as `nocase`.
pub type Dialect = fn(SourceId, Context) -> Option<Grammar>;

/// What a [`Dialect`] reads with, and adds to.
pub struct Context<'a> {
    pub options: &'a mut Options,
    pub nocase: bool,
    /// The rules that the option `start` names, each with its place.
    pub starts: &'a [(&'a str, Location)],
    /// The further files of the same kind, if the kind lets a grammar have several.
    pub companions: &'a [SourceId],
    /// The further folders in which the files that a grammar names are looked for.
    pub libraries: &'a [String],
    pub files: &'a mut Files<'a>,
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Context<'_> {
    /// Refuses the option `tokens`, for a kind of grammar that declares its own.
    pub fn require_own_lexer(&mut self, kind: &str) {
        let tokens = self.options.tokens.take();
        self.diagnostics.extend(tokens.map(|tokens| words::needs_lexer(tokens.location, kind)));
    }
}

/// Even after errors there is a grammar, with all the public rules that could be made out.
#[derive(Debug)]
pub struct Loaded {
    pub grammar: Grammar,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

/// Adds the file at `path` to `sources`, without its byte-order mark and with `\n` for each line end.
///
/// A failure is reported at `asked_at`.
pub fn load(files: &mut Files, path: &str, asked_at: Location, sources: &mut Sources) -> Parsed<SourceId> {
    let bytes = files(path).map_err(|error| words::unreadable_file(asked_at, path, &error))?;
    if bytes.len() > MAX_FILE_SIZE {
        return Err(words::too_large(asked_at, "bytes in a file", MAX_FILE_SIZE).into());
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        let before = with_line_feeds(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
        words::not_utf8(asked_at, path, before.split('\n').count())
    })?;
    let text = with_line_feeds(text.strip_prefix('\u{feff}').unwrap_or(text));
    let (span, _) = sources.spans(asked_at);
    Ok(sources.0.push(Source::File { path: path.to_owned(), text, span }))
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
