//! Whether the grammar is proven unambiguous, and by what.

use std::io::{self, Write};

use parsegen_core::ambiguity::{Proof, Verdict, sentence};
use parsegen_core::grammar::Ambiguity;

use super::classes::Classes;
use super::{INDENT, TopDown};
use crate::subject::Subject;

pub fn write(
    subject: &Subject,
    top_down: Option<&TopDown>,
    classes: &Classes,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut say = |text: &str| writeln!(out, "{INDENT}{text}");
    let verdict = top_down.map(|top_down| &top_down.verdict);
    match (classes.first_member(), classes.settled_by_precedence, verdict) {
        (Some(class), ..) => return say(&format!("Proven unambiguous: the grammar is {class}.")),
        (_, Some(class), _) if subject.yacc.is_some() => {
            return say(&format!(
                "Proven unambiguous with its precedence: that leaves the {class} table no conflict."
            ));
        }
        (.., Some(Verdict::Unambiguous(proof))) => {
            let why = match proof {
                Proof::Lookahead => "lookahead, precedence, a mark or a guard makes every choice",
                Proof::Pairs => "no two readings that part can meet again",
                Proof::Lr(_) => "an LR automaton of it has no conflict",
            };
            return say(&format!("Proven unambiguous: {why}."));
        }
        (.., Some(Verdict::Ambiguous(sentences))) if sentences.is_empty() => {
            say("Ambiguous: a rule can derive just itself.")?
        }
        (.., Some(Verdict::Ambiguous(sentences))) => {
            say("Ambiguous. Each of these has two readings:")?;
            for tokens in sentences {
                let text =
                    if tokens.is_empty() { "ε".to_owned() } else { sentence(&subject.grammar, tokens) };
                say(&format!("{INDENT}{text}"))?;
            }
        }
        (.., Some(Verdict::NotProven)) => {
            say("Not proven unambiguous, though no input with two readings was found.")?
        }
        (.., None) => return say("Not proven unambiguous."),
    }
    if subject.yacc.is_none() && subject.grammar.options.ambiguity == Ambiguity::First {
        say("Where two readings parse, the first alternative wins.")?;
    }
    Ok(())
}
