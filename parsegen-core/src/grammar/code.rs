//! What the user's actions ask of the parser.

use super::{Action, Grammar};
use crate::machine::Marker;

impl Action {
    /// Whether the parser must know what text it covers, to show to it or to locate its error.
    pub fn needs_span(&self) -> bool {
        self.is_fallible || self.block.uses.span || self.block.uses.text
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
