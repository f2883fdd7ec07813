//! Hooks beside the other options, in a module that forbids lints.
#![forbid(unused, elided_lifetimes_in_paths, clippy::pedantic)]

use std::fmt::Write;

#[parsegen::grammar(
    file = "tests/hooks/Wild.g4",
    bytes,
    tree,
    error = String,
    generics = <W: std::fmt::Write>,
    hooks = super::Notes<W>
)]
mod wild {}

struct Notes<W>(W);

impl<W: Write> wild::Hooks for Notes<W> {
    fn act(&mut self, lexer: &mut wild::hook::Lexer<'_>) {
        let taken = lexer.consume();
        write!(self.0, "{:?} {taken:?} {};", lexer.text(), lexer.column()).unwrap();
    }
}

#[test]
fn a_hook_reads_bytes_as_characters() {
    let mut notes = Notes(String::new());
    assert_eq!(wild::tree::all(b"a\x80 \xe9\xff", &mut notes).to_sexpr(), r"(all a\x80 \xe9\xff <EOF>)");
    assert_eq!(notes.0, r"[97, 128] Some('\u{80}') 1;[233, 255] Some('ÿ') 4;");
    assert_eq!(wild::all(b"1", &mut notes).unwrap_err().action(), None);
}
