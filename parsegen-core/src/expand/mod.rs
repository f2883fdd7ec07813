//! All that the two macros do, but for talking to the compiler: their input goes in, their output comes out.

mod origins;
mod render;
mod reports;
#[cfg(test)]
mod tests;

use emit::Form;
use model::diagnostic;
use model::dialect::Loaded;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use read::module::{Module, Struct};

pub use self::render::{Quote, render};
use crate::{pipeline, readers};

/// What only the macro can do.
pub struct Host<'a> {
    pub read: &'a dyn Fn(&str) -> std::io::Result<File>,
    pub quote: Quote<'a>,
}

pub struct File {
    pub bytes: Vec<u8>,
    /// By which `include_bytes!` finds it.
    pub full_path: String,
}

/// `#[grammar(options)] item`.
pub fn attribute(options: TokenStream, item: TokenStream, host: &Host) -> TokenStream {
    let module: Module = match syn::parse2(item.clone()) {
        Ok(module) => module,
        Err(misuse) => return [item, reports::misuse(&misuse)].into_iter().collect(),
    };
    let Module { outer_attributes, visibility, keyword, name, braces, inner_attributes, items, bodies } =
        module;
    let body = (!bodies.is_empty()).then(|| bodies.into_iter().map(|(tokens, _)| tokens).collect());
    let (generated, rewritten) = generate(options, body, &Form::Module, host);
    // After an error the actions are gone, and what they used should not be reported as unused.
    let ours = rewritten.map_or_else(|| quote!([allow(unused)]), |rewritten| documentation(&rewritten));
    // It comes after the user's own attributes, so that their documentation stays first.
    let (outer, inner) =
        if inner_attributes.is_empty() { (quote!(# #ours), quote!()) } else { (quote!(), quote!(#! #ours)) };
    let mut output = quote!(#(#outer_attributes)* #outer #visibility #keyword #name);
    braces.surround(&mut output, |contents| {
        contents.extend(quote!(#(#inner_attributes)* #inner #items #generated))
    });
    output
}

/// `#[derive(Parser)] item`.
pub fn derive(item: TokenStream, host: &Host) -> TokenStream {
    let Struct { name, options } = match syn::parse2(item) {
        Ok(derived) => derived,
        Err(misuse) => return reports::misuse(&misuse),
    };
    let mut joined = Vec::new();
    for (tokens, _) in options {
        if joined.last().is_some_and(|last: &TokenTree| last.to_string() != ",") {
            joined.extend(quote!(,));
        }
        joined.extend(tokens);
    }
    generate(joined.into_iter().collect(), None, &Form::Derive(name), host).0
}

/// The items of the parser and the rewritten grammar, or after an error only stubs.
fn generate(
    options: TokenStream,
    body: Option<TokenStream>,
    form: &Form,
    host: &Host,
) -> (TokenStream, Option<String>) {
    let mut paths = Vec::new();
    let Loaded { mut grammar, sources, mut diagnostics } = readers::from_tokens(options, body, &mut |path| {
        let File { bytes, full_path } = (host.read)(path)?;
        paths.push(full_path);
        Ok(bytes)
    });
    if let Form::Derive(_) = form {
        check::derived_names(&grammar, &mut diagnostics);
    }
    let analysis = pipeline::analyze(&grammar, &mut diagnostics);
    diagnostic::settle(&grammar, &mut diagnostics);
    let mut items = reports::all(&diagnostics, &sources, host.quote);
    // This is how a macro tells cargo to rebuild when a file changes.
    items.extend(quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#paths);)*));
    origins::mark(&mut grammar, &sources);
    items.extend(match &analysis {
        Some(analysis) => emit::parser(&grammar, &sources, analysis, form),
        None => emit::stubs(&grammar, &sources, form),
    });
    (items, analysis.map(|analysis| analysis.rewritten))
}

fn documentation(rewritten: &str) -> TokenStream {
    let longest_run = rewritten.split(|next| next != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_run + 1));
    let text = format!("\n# The grammar after rewriting\n\n{fence}text\n{}\n{fence}", rewritten.trim_end());
    quote!([doc = #text])
}
