//! The procedural macros of parsegen. Depend on `parsegen`, which exports and documents them.

use std::io::Read;
use std::path::PathBuf;
use std::{env, fs, io};

use parsegen_core::dialect::MAX_FILE_SIZE;
use parsegen_core::expand::{self, File, Host};
use proc_macro::TokenStream;

/// Generates a parser inside a module, from the `bnf! { ... }` in it or from a file.
#[proc_macro_attribute]
pub fn grammar(options: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(options.into(), item.into(), &host()).into()
}

/// Generates a parser as associated functions of a struct, from the file that `#[grammar(file = "...")]` names.
#[proc_macro_derive(Parser, attributes(grammar))]
pub fn derive_parser(item: TokenStream) -> TokenStream {
    expand::derive(item.into(), &host()).into()
}

fn host() -> Host<'static> {
    Host { read: &read, quote: &quote }
}

fn read(path: &str) -> io::Result<File> {
    let crate_folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let path = std::path::absolute(crate_folder.join(path))?;
    // One byte more than the limit is enough for a refusal, and the path may be that of a device.
    let mut bytes = Vec::new();
    fs::File::open(&path)?.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(File { bytes, full_path: path.to_string_lossy().into_owned() })
}

/// Puts the tokens' text together again, with a space wherever they stood apart.
fn quote(spans: &[proc_macro2::Span]) -> Option<(usize, String)> {
    let place = |span: proc_macro::Span| (span.line(), span.column());
    let first = spans.first()?.unwrap();
    let (mut text, mut end) = (String::new(), place(first));
    for span in spans.iter().map(|span| span.unwrap()) {
        // The span of a block covers that of its closing brace.
        if place(span) >= end {
            text += if place(span) == end { "" } else { " " };
            text += &span.source_text()?;
            end = place(span.end());
        }
    }
    Some((first.line(), text))
}
