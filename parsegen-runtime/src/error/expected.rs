//! What could have come in the place of a token that does not fit, and how a message lists that.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use crate::glossary::MAX_LISTED;

/// What an error says of the place where it stands.
#[derive(Default)]
pub struct Expected {
    /// Of all the tokens, without repeats: several kinds may be one token to the user.
    pub names: Vec<String>,
    /// Whether it was a guard that kept out the token which was found.
    pub is_refused: bool,
    /// What the message says: rules in place of their first tokens, and then the other tokens.
    pub(crate) listed: Vec<Listed>,
    /// The name of the token that was found.
    pub(crate) found: String,
    /// Whether an expected token might have matched its text too.
    pub(crate) is_misread: bool,
    /// Whether it is invalid, but would not look so to a reader.
    pub(crate) is_familiar: bool,
}

pub(crate) struct Listed {
    pub name: String,
    /// Whether it stays when the list is cut short.
    pub is_delimiter: bool,
}

impl Expected {
    pub(crate) fn add(&mut self, name: &str) {
        if self.names.iter().all(|known| known != name) {
            self.names.push(name.into());
        }
    }

    pub(crate) fn list(&mut self, name: &str, is_delimiter: bool) {
        if self.listed.iter().all(|known| known.name != name) {
            self.listed.push(Listed { name: name.into(), is_delimiter });
        }
    }

    /// Writes `expected A, B or C`, or nothing if there are none.
    pub(crate) fn write(&self, message: &mut String) {
        let count = self.listed.len();
        let delimiters = self.listed.iter().filter(|it| it.is_delimiter).count();
        let mut room = if count > MAX_LISTED { (MAX_LISTED - 1).saturating_sub(delimiters) } else { count };
        let mut named = 0;
        for Listed { name, is_delimiter } in &self.listed {
            if *is_delimiter || room > 0 {
                room -= usize::from(!is_delimiter);
                named += 1;
                message.push_str(match named {
                    1 => "expected ",
                    _ if named == count => " or ",
                    _ => ", ",
                });
                message.push_str(name);
            }
        }
        match count - named {
            0 => {}
            1 => message.push_str(" or one other"),
            others => _ = write!(message, " or one of {others} others"),
        }
    }
}
