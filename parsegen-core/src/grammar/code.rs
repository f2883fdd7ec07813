//! What the user's actions and guards ask of the parser.

use proc_macro2::TokenTree;

use super::{Action, Grammar};
use crate::machine::Marker;
use crate::source::Code;

impl Code {
    /// Whether it may use the variable `name`, also from inside a format string.
    pub fn mentions(&self, name: &str) -> bool {
        let mut work = vec![self.tokens.clone()];
        while let Some(tokens) = work.pop() {
            for token in tokens {
                match token {
                    TokenTree::Group(group) => work.push(group.stream()),
                    TokenTree::Ident(ident) if ident == name => return true,
                    TokenTree::Literal(text) if text.to_string().contains(&format!("{{{name}")) => {
                        return true;
                    }
                    _ => {}
                }
            }
        }
        false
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
