//! Lists what the lexer makes of an input.

use std::io::Write;

use parsegen_core::grammar::{Grammar, TokenId};
use parsegen_runtime::__private::error::Locator;
use parsegen_runtime::ErrorKind;

use crate::failure::Outcome;
use crate::input::{Input, Token, Tokenizer};
use crate::layout::Columns;

pub fn list(grammar: &Grammar, tokenizer: &Tokenizer, input: &Input, out: &mut dyn Write) -> Outcome {
    let tokens = input.tokens(tokenizer);
    let rows = || {
        let mut locator = Locator::new(input.text());
        tokens.iter().map(move |token| {
            let place = locator.error(ErrorKind::Lexical, token.span, String::new());
            let text = format!("{:?}", input.text().get(token.span.range()));
            [format!("{}:{}", place.line(), place.column()), name(grammar, token), text]
        })
    };
    let columns = Columns::fitting(rows());
    rows().try_for_each(|row| columns.write("", &row, out))?;
    out.flush()?;

    let mut locator = Locator::new(input.text());
    let invalid = tokens.iter().filter(|token| token.id == TokenId::INVALID);
    input.report(&Vec::from_iter(invalid.map(|token| token.unexpected(&[], grammar, &mut locator))))
}

fn name(grammar: &Grammar, token: &Token) -> String {
    let declared = &grammar.tokens[token.id];
    match token.id {
        TokenId::INVALID => "<invalid>".to_owned(),
        _ if declared.is_skipped && declared.name != "skip" => format!("<skipped {}>", declared.name),
        _ if declared.is_skipped => "<skipped>".to_owned(),
        _ => declared.name.clone(),
    }
}
