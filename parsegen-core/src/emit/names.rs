//! The identifiers of generated code. Those that users do not see start with two underscores.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};

use crate::grammar::Grammar;
use crate::machine::Machine;
use crate::plan::{Label, Local, Reading, Role, SlotId};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct \
    trait true try type typeof unsafe unsized use virtual where while yield";

/// The identifier for a name from the grammar, which may be a keyword of Rust.
pub fn rust_name(name: &str, span: Span) -> Ident {
    if matches!(name, "self" | "Self" | "super" | "crate" | "_") {
        Ident::new(&format!("{name}_"), span)
    } else if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        Ident::new_raw(name, span)
    } else {
        Ident::new(name, span)
    }
}

/// The path of this library in the user's crate.
pub fn library(grammar: &Grammar) -> TokenStream {
    grammar.options.library.as_ref().map_or_else(|| quote!(::parsegen), |path| path.tokens.clone())
}

pub fn procedure(machine: &Machine, reading: Reading, role: Role) -> Ident {
    let prefix = match (reading, role) {
        (Reading::Values, Role::Whole(_)) => "parse".to_owned(),
        (Reading::Values, Role::Looped(_)) => "loop".to_owned(),
        (Reading::Values, Role::Branch(_, edge)) => format!("parse{edge}"),
        (Reading::Tree, Role::Whole(_)) => "node".to_owned(),
        (Reading::Tree, Role::Looped(_)) => "nodes".to_owned(),
        (Reading::Tree, Role::Branch(_, edge)) => format!("node{edge}"),
    };
    match &machine.functions[role.function()].name {
        name if name.is_ascii() => format_ident!("__{prefix}_{name}"),
        // A letter in a grammar file need not be one to Rust.
        _ => format_ident!("__{prefix}_{}", role.function().0),
    }
}

pub fn local(local: Local) -> Ident {
    format_ident!("__v{}", local.0)
}

pub fn locals(locals: &[Local]) -> Vec<Ident> {
    locals.iter().copied().map(local).collect()
}

pub fn slot(slot: SlotId) -> Ident {
    format_ident!("__slot{}", slot.0)
}

pub fn label(label: Label) -> TokenStream {
    let tick = proc_macro2::Punct::new('\'', proc_macro2::Spacing::Joint);
    let name = format_ident!("l{}", label.0);
    quote!(#tick #name)
}

pub fn number(number: usize) -> Literal {
    Literal::usize_unsuffixed(number)
}
