//! Turns diagnostics into the items that make rustc show them.

use model::diagnostic::{Diagnostic, Severity};
use model::lists::CollectVec;
use model::ordered::Sort;
use model::source::Sources;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::render::{Quote, render};

/// Nobody reads further, and each snippet takes a pass over its file.
const MAX_SHOWN: usize = 100;

/// Errors come first, so that there is one among those shown if there is any.
pub fn all(diagnostics: &[Diagnostic], sources: &Sources, quote: Quote) -> TokenStream {
    let mut in_order = diagnostics.iter().collect_vec();
    in_order.order_by(|diagnostic| (diagnostic.severity == Severity::Warning, diagnostic.location));
    let report = |(index, diagnostic): (usize, &Diagnostic)| {
        let (mut text, spans) = (render(diagnostic, sources, quote), sources.spans(diagnostic.location));
        if index + 1 == MAX_SHOWN && diagnostics.len() > MAX_SHOWN {
            text += &format!("\nnote: {} more are not shown", diagnostics.len() - MAX_SHOWN);
        }
        match diagnostic.severity {
            Severity::Error => error(&text, spans),
            Severity::Warning => warning(diagnostic.code, &text, spans.0),
        }
    };
    in_order.into_iter().take(MAX_SHOWN).enumerate().map(report).collect()
}

/// A macro on the wrong kind of item.
pub fn misuse(misuse: &syn::Error) -> TokenStream {
    error(&format!("{misuse} [invalid-input]"), (misuse.span(), misuse.span()))
}

/// rustc underlines the whole call, from its path to its braces, which is the only way to join two spans.
fn error(text: &str, (first, last): (Span, Span)) -> TokenStream {
    let (path, arguments) =
        (quote_spanned!(first=> ::core::compile_error!), quote_spanned!(last=> { #text }));
    quote!(#path #arguments)
}

/// On stable Rust, a macro can warn only by using something deprecated.
fn warning(code: &str, text: &str, span: Span) -> TokenStream {
    let name = code.replace('-', "_");
    let (defined, used) = (Ident::new(&name, Span::call_site()), Ident::new(&name, span));
    quote! {
        const _: () = {
            #[deprecated(note = #text)]
            const fn #defined() {}
            #used();
        };
    }
}
