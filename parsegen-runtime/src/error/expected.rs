//! The tokens that could have come in the place of one that does not fit.

use alloc::string::String;
use alloc::vec::Vec;

/// What an error says of the place where it stands.
#[derive(Default)]
pub struct Expected {
    /// Without repeats: several kinds may be one token to the user.
    pub names: Vec<String>,
    /// Whether it was a guard that kept out the token which was found.
    pub is_refused: bool,
}

impl Expected {
    pub(crate) fn add(&mut self, name: String) {
        if !self.names.contains(&name) {
            self.names.push(name);
        }
    }
}
