//! Finds the grammar in a `.rs` file, for the command.

use std::ops::Range;

use model::diagnostic::Diagnostic;
use model::dialect::Loaded;
use model::source::{Location, SourceId};
use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::token::Brace;
use syn::{Attribute, Token, Visibility, braced};

use crate::module::{Module, Part, is_grammar, options};
use crate::notation::Stretch;
use crate::reader::{Dialects, Reader};
use crate::rust;

impl Reader<'_> {
    /// Reads the first grammar in a Rust file, as the macro would.
    pub fn read_rust(mut self, path: &str, dialects: Dialects) -> Loaded {
        let body = self.load(path, self.settings.location).and_then(|source| self.find_module(source));
        self.read_body(body, dialects)
    }

    /// Adds the options of the module, and gives the contents of all its `bnf!`.
    fn find_module(&mut self, source: SourceId) -> Option<Stretch> {
        // This locates a lexical mistake, and bounds the nesting of brackets.
        let (_, start) = self.lexemes(source, 0..self.sources.text(source)?.len())?;
        let located =
            |bytes: Range<usize>| Location { source, start: bytes.start as u32, end: bytes.end as u32 };
        let found = match self.sources.text(source)?.parse() {
            Ok(file) if rust::stack_needed(&file) > rust::MAX_STACK => Err(rust::words::rust_too_deep(start)),
            Ok(file) => find(file)?.map_err(|error| misuse(located(error.span().byte_range()), &error)),
            Err(error) => {
                Err(rust::words::not_rust(located(error.span().byte_range()), "Rust", "invalid literal"))
            }
        };
        let found = found.map_err(|mistake| self.diagnostics.push(mistake)).ok()?;
        let contents = |reader: &mut Self, (_, brackets): &Part| {
            let Range { start, end } = brackets.byte_range();
            Some((reader.lexemes(source, start + 1..end - 1)?.0, located(start..end)))
        };
        for part in &found.options {
            let options = contents(self, part);
            self.add_options(options);
        }
        let bodies = found.module?.bodies.into_iter().filter_map(|part| contents(self, &part));
        bodies.reduce(|(first, whole), (next, _)| ([first, next].concat(), whole))
    }
}

/// The first grammar of a file.
pub struct Found {
    pub options: Vec<Part>,
    /// There is none for a derive. It has lost its `#[grammar]`, as it has when a macro is handed it.
    pub module: Option<Module>,
}

/// Looks for `#[grammar]` under any path, at any depth of braces.
pub fn find(file: TokenStream) -> Option<syn::Result<Found>> {
    let mut found = None;
    // The search stops at what it finds, and `syn` would complain of the rest.
    _ = (|input: ParseStream| search(input, &mut found)).parse2(file);
    found
}

fn search(input: ParseStream, found: &mut Option<syn::Result<Found>>) -> syn::Result<()> {
    while found.is_none() && !input.is_empty() {
        let item = input.fork();
        let attributes = Attribute::parse_outer(input).unwrap_or_default();
        if attributes.iter().any(is_grammar) {
            let is_derive = input.parse::<Visibility>().is_ok() && input.peek(Token![struct]);
            let module = (!is_derive).then(|| item.parse::<Module>()).transpose();
            *found = Some(module.map(|mut module| {
                module.iter_mut().for_each(|module| module.outer_attributes.retain(|it| !is_grammar(it)));
                Found { options: options(&attributes), module }
            }));
        } else if input.peek(Brace) {
            let contents;
            braced!(contents in input);
            search(&contents, found)?;
        } else {
            input.parse::<Option<TokenTree>>()?;
        }
    }
    Ok(())
}

fn misuse(at: Location, error: &syn::Error) -> Diagnostic {
    Diagnostic::error("invalid-input", at, error.to_string(), "the macro would refuse this too")
}
