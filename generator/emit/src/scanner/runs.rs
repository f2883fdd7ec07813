//! Chooses how the end of a run of bytes is found.

use parsegen_runtime::__private::scan::WINDOWS;
use proc_macro2::TokenStream;
use quote::quote;

use super::bytes::ByteSet;
use crate::names::number;

/// The classes that have been given one of the lexer's windows.
#[derive(Default)]
pub struct Windows(Vec<ByteSet>);

impl Windows {
    /// An expression for the end of the run of `bytes` that starts at `at`. The first classes that it pays for get a window.
    pub fn run(&mut self, bytes: ByteSet) -> TokenStream {
        if fills_text(bytes) && self.0.len() < WINDOWS && !self.0.contains(&bytes) {
            self.0.push(bytes);
        }
        let (window, class) = (self.0.iter().position(|&other| other == bytes).map(number), bytes.class());
        window.map_or_else(|| in_input(bytes), |window| quote!(lexer.run::<#window, #class>(at)))
    }
}

/// The same for a run that must end with `input`.
pub fn in_input(bytes: ByteSet) -> TokenStream {
    let class = bytes.class();
    if has_long_runs(bytes) { quote!(input.run::<#class>(at)) } else { quote!(input.short_run::<#class>(at)) }
}

/// Blanks, strings and names do, but digits do not.
fn fills_text(bytes: ByteSet) -> bool {
    has_long_runs(bytes) || bytes.iter().filter(u8::is_ascii_alphabetic).count() >= 26
}

/// Names and numbers are short. Indentation, strings and comments are not.
pub fn has_long_runs(bytes: ByteSet) -> bool {
    bytes.contains(b' ')
}
