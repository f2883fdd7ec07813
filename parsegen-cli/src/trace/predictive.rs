//! Follows the textbook's LL(1) parser. Its stack holds the symbols that are still to be read.

use std::collections::BTreeSet;

use parsegen_core::grammar::TokenId;
use parsegen_core::lr::{ProductionId, Sets, Symbol, Terminal};
use parsegen_runtime::__private::error::Locator;
use parsegen_runtime::Error;

use super::Sheet;
use crate::failure::{Failure, Outcome};
use crate::layout::joined;
use crate::subject::Subject;
use crate::textbook::ll1::Ll1;
use crate::textbook::loops::{self, Loops};
use crate::textbook::{Lists, Plain};

pub fn trace(subject: &Subject, sheet: &mut Sheet) -> Outcome<Option<Error>> {
    let plain = Plain::new(subject, &subject.starts[..1], Lists::RightRecursive);
    let (bnf, sets) = (&plain.bnf, Sets::new(&plain.bnf));
    let table = Ll1::new(bnf, &sets);
    let reversed = |production| bnf.production(production).right.iter().rev().copied();
    let (mut stack, mut position, mut loops) =
        (Vec::from_iter(reversed(ProductionId::ACCEPT)), 0, Loops::new());
    // What the nonterminals that were expanded since the latest token can start with.
    let mut passed = Vec::new();
    loop {
        let token = sheet.tokens[position];
        let (next, top, below) = (plain.terminal(token.id), stack[stack.len() - 1], stack.len() - 1);
        let mut row =
            |action: String| sheet.row(stack.iter().rev().map(|&symbol| bnf.name(symbol)), position, action);
        let cell = match (top, next) {
            (Symbol::Terminal(wanted), Some(next)) if wanted == next => {
                if below == 0 {
                    return Ok(row("accept".to_owned()).map(|()| None)?);
                }
                row(format!("match {}", bnf.name(next)))?;
                stack.pop();
                if next != Terminal::END {
                    position += 1;
                    passed.clear();
                    loops.forget();
                }
                continue;
            }
            (Symbol::Nonterminal(left), Some(next)) => table.cell(left, next),
            _ => &[],
        };
        match *cell {
            [] => {
                row("error".to_owned())?;
                let expected = expected(&plain, &sets, passed, &stack);
                return Ok(Some(token.unexpected(
                    &expected,
                    &subject.grammar,
                    &mut Locator::new(sheet.input.text()),
                )));
            }
            [_] if loops.is_repeat(below, top) => return Err(loops::endless(sheet.input, token)),
            [only] => {
                row(format!("expand {}", plain.production(only)))?;
                passed.push(top);
                stack.splice(below.., reversed(only));
            }
            _ => {
                row(format!(
                    "conflict: {}",
                    joined(cell.iter().map(|&rival| plain.production(rival)), "  or  ")
                ))?;
                let advice =
                    "the grammar as written is not LL(1) here; `--method ll` follows the generated parser";
                return Err(Failure::Refused(advice.to_owned()));
            }
        }
    }
}

/// The tokens that could have come next: FIRST of the symbols on the stack.
fn expected(plain: &Plain, sets: &Sets, mut symbols: Vec<Symbol>, stack: &[Symbol]) -> Vec<TokenId> {
    let is_needed =
        |symbol: &Symbol| !matches!(*symbol, Symbol::Nonterminal(inner) if sets.is_nullable(inner));
    symbols.extend(&stack[stack.iter().rposition(is_needed).unwrap_or(0)..]);
    symbols.sort_unstable();
    symbols.dedup();
    let mut terminals = BTreeSet::new();
    for symbol in symbols {
        match symbol {
            Symbol::Terminal(terminal) => _ = terminals.insert(terminal),
            Symbol::Nonterminal(nonterminal) => terminals.extend(sets.first(nonterminal)),
        }
    }
    plain.tokens().filter(|(_, terminal)| terminals.contains(terminal)).map(|(token, _)| token).collect()
}
