//! How a reader asks for a file, since this crate does no I/O of its own.

use std::io;

use crate::diagnostic::{Diagnostic, read as words};
use crate::source::{Location, Source, SourceId, Sources};

/// The size of the largest grammar file, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// Gives the bytes of the file at a path, which is the `file` option or a neighbour of it.
pub type Files<'a> = dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a;

/// Adds the file at `path` to `sources`, without its byte-order mark and with `\n` for each line end.
///
/// A failure is reported at `asked_at`.
pub fn load(
    files: &mut Files,
    path: &str,
    asked_at: Location,
    sources: &mut Sources,
) -> Result<SourceId, Box<Diagnostic>> {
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
