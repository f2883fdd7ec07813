//! The rows of a trace. Each shows only the top of the stack and the next tokens, so a trace grows in proportion.

use std::io::{self, Write};

use parsegen_core::grammar::{Grammar, TokenId};
use parsegen_core::id::IdVec;
use unicode_width::UnicodeWidthStr;

use crate::input::{Input, Token};
use crate::layout::{Columns, excerpt, joined};

/// The most columns that the stack and the input each take.
const MAX_WIDTH: usize = 50;
const MAX_WORD: usize = 24;

/// A longer trace gets the widest columns, and is printed as it is made.
const MAX_HELD: usize = 1000;

pub struct Sheet<'a> {
    /// The names of the tokens whose text tells nothing.
    names: IdVec<TokenId, Option<String>>,
    pub input: &'a Input,
    pub tokens: &'a [Token],
    out: &'a mut dyn Write,
    /// The rows that wait for the widths of the columns.
    held: Vec<[String; 3]>,
    columns: Option<Columns>,
}

impl<'a> Sheet<'a> {
    pub fn new(grammar: &Grammar, input: &'a Input, tokens: &'a [Token], out: &'a mut dyn Write) -> Self {
        let names = grammar.tokens.map(|token| token.is_made_by_lexer().then(|| token.name.clone()));
        Self {
            names,
            input,
            tokens,
            out,
            held: vec![["Stack", "Input", "Action"].map(String::from)],
            columns: None,
        }
    }

    /// `stack` goes from the top down, and `position` is the index of the next token.
    pub fn row(
        &mut self,
        stack: impl Iterator<Item = impl AsRef<str>>,
        position: usize,
        action: String,
    ) -> io::Result<()> {
        let rest = self.tokens[position..].iter().map(|token| match token.id {
            TokenId::END => "$end".to_owned(),
            id => self.names[id]
                .clone()
                .unwrap_or_else(|| self.input.text().get(token.span.range()).to_string()),
        });
        self.held.push([joined(fitting(stack).iter().rev(), " "), fitting(rest).join(" "), action]);
        if self.columns.is_none() && self.held.len() > MAX_HELD {
            self.columns = Some(Columns(vec![MAX_WIDTH, MAX_WIDTH, 0]));
        }
        self.release()
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.columns.is_none() && self.held.len() > 1 {
            self.columns = Some(Columns::fitting(&self.held));
        }
        self.release()?;
        self.out.flush()
    }

    fn release(&mut self) -> io::Result<()> {
        let Some(columns) = &self.columns else { return Ok(()) };
        self.held.drain(..).try_for_each(|row| columns.write("", &row, self.out))
    }
}

/// As many of `words` as fit, and `…` for the rest.
fn fitting(words: impl Iterator<Item = impl AsRef<str>>) -> Vec<String> {
    let (mut shown, mut width) = (Vec::new(), 0);
    for word in words.map(|word| excerpt(word.as_ref(), MAX_WORD)) {
        width += word.width() + 1;
        if width >= MAX_WIDTH {
            shown.push("…".to_owned());
            break;
        }
        shown.push(word);
    }
    shown
}
