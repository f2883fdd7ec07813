//! Prints a parser as Rust. All is decided by now, so there are no errors to report.

mod actions;
mod choices;
mod completion;
mod entries;
mod fused;
mod generics;
mod headings;
mod hooks;
mod internals;
mod locals;
mod names;
mod procedures;
mod salvage;
mod scanner;
mod siblings;
mod sources;
mod tokens;
mod tree;
mod types;
#[cfg(feature = "views")]
mod views;

use model::analysis::Analysis;
use model::grammar::Grammar;
use model::source::Sources;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use self::internals::Internals;

/// Where the items go.
pub enum Form {
    /// Inside the user's module.
    Module,
    /// Beside the struct with this name.
    Derive(Ident),
}

impl Form {
    /// The name of a generated module: `tree`, say, or for a derived parser `sql_lite_tree` beside `SqlLite`.
    fn module(&self, name: &str) -> Ident {
        let Self::Derive(parser) = self else { return format_ident!("{name}") };
        let prefix = names::snake_case(parser.to_string().trim_start_matches("r#"));
        format_ident!("{prefix}_{name}", span = parser.span())
    }
}

pub fn parser(grammar: &Grammar, sources: &Sources, analysis: &Analysis, form: &Form) -> TokenStream {
    let Internals { rules, items, bodies, .. } = Internals::new(grammar, sources, analysis, form);
    let public = entries::public_items(
        grammar,
        sources,
        form,
        [&rules, &items],
        &analysis.rewritten,
        |rule, entry| bodies[&(rule, entry)].clone(),
    );
    let hooks = hooks::module(grammar, analysis.lexicon.as_ref(), form);
    quote!(#public #hooks)
}

/// The public items of a grammar with errors, so that their uses cause no more.
pub fn stubs(grammar: &Grammar, sources: &Sources, form: &Form) -> TokenStream {
    let public = entries::public_items(grammar, sources, form, [&TokenStream::new(); 2], "", |_, _| {
        quote!(::core::unreachable!())
    });
    let hooks = hooks::module(grammar, None, form);
    quote!(#public #hooks)
}
