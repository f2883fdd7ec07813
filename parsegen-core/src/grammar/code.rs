//! What the user's actions and guards ask of the parser.

use proc_macro2::{TokenStream, TokenTree};

use super::{Action, Grammar};
use crate::machine::Marker;
use crate::source::Code;

/// The tokens at every depth of `tokens`, in no particular order.
pub fn leaves(tokens: &TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut work = Vec::from_iter(tokens.clone());
    std::iter::from_fn(move || {
        loop {
            match work.pop()? {
                TokenTree::Group(group) => work.extend(group.stream()),
                leaf => return Some(leaf),
            }
        }
    })
}

impl Code {
    /// Whether it may use the variable `name`, also from inside a format string.
    pub fn mentions(&self, name: &str) -> bool {
        leaves(&self.tokens).any(|token| match token {
            TokenTree::Ident(ident) => ident == name,
            TokenTree::Literal(text) => text.to_string().contains(&format!("{{{name}")),
            _ => false,
        })
    }
}

impl Action {
    /// Whether the parser must know what text it covers, to show to it or to locate its error.
    pub fn needs_span(&self) -> bool {
        self.is_fallible || self.block.mentions("span") || self.block.mentions("text")
    }
}

impl Marker {
    pub fn action(self, grammar: &Grammar) -> Option<&Action> {
        match self {
            Marker::Node(alternative) | Marker::LateNode(alternative) | Marker::GroupAction(alternative) => {
                grammar.alternatives[alternative].action.as_ref()
            }
            Marker::TokenAction(token) => grammar.tokens[token].action.as_ref(),
        }
    }
}
