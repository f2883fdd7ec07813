//! What the user's actions ask of the parser.

use super::Action;

impl Action {
    /// Whether the parser must know what text it covers, to show to it or to locate its error.
    pub fn needs_span(&self) -> bool {
        self.is_fallible || self.block.uses.span || self.block.uses.text
    }
}
