//! Notices a textbook's productions and ABNF, which the notation misreads, so that errors can name that as their cause.

use model::diagnostic::Diagnostic;
use model::grammar::Doubt;
use model::ordered::Set;
use model::source::{Location, SourceId};
use proc_macro2::Delimiter;

use super::syntax::{Declarations, Item, Rule, Term};
use super::{Kind, Lexeme};

const CFG: &str = "a textbook's productions are read as they are from a `.cfg` file (see docs/cfg.md)";
pub const ABNF: &str = "ABNF is read as it is from an `.abnf` file (see docs/abnf.md)";

fn syntax(at: Location, message: impl Into<String>, help: String) -> Diagnostic {
    Diagnostic::error("syntax", at, message, help)
}

/// The one error for a file whose first rule is defined as in ABNF, with `=`.
pub fn abnf(text: &str, source: SourceId) -> Option<Diagnostic> {
    let is_comment = |line: &str| line.is_empty() || line.starts_with(';');
    let line = text.lines().map(str::trim).find(|line| !is_comment(line))?;
    let (name, rest) = line.split_once('=')?;
    let name = name.trim_end();
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|next| next.is_ascii_alphanumeric() || next == '-');
    let start = (line.as_ptr().addr() - text.as_ptr().addr()) as u32;
    let at = Location { source, start, end: start + (line.len() - rest.len()) as u32 };
    let help = format!("the notation defines a rule with `::=`; {ABNF}");
    is_name.then(|| syntax(at, "this rule is written as in ABNF, which is not the notation", help))
}

pub fn prime(at: Location) -> Diagnostic {
    syntax(at, "a name cannot end in a prime in the notation", format!("write `name_prime`; {CFG}"))
}

/// For a character that the notation has no use for, if a textbook has.
pub fn sign(at: Location, character: char) -> Option<Diagnostic> {
    match character {
        '→' | '⟶' | '⇒' | '：' => {
            let message = format!("`{character}` does not define a rule in the notation");
            Some(syntax(at, message, format!("write `::=` or `->`; {CFG}")))
        }
        '′' | '’' => Some(prime(at)),
        _ => None,
    }
}

/// What may have been meant otherwise in `lexemes`, which have given the `declarations`.
pub fn doubts(lexemes: &[Lexeme], declarations: &Declarations) -> Vec<Doubt> {
    let has_arrows = lexemes.windows(2).any(|pair| pair[0].is_punct('-') && pair[1].is_punct('>'))
        && !lexemes.windows(2).any(|pair| pair[0].is_punct(':') && pair[1].is_punct('='));
    let (mut doubts, rules) =
        (Vec::new(), Set::from_iter(declarations.rules.iter().map(|rule| &*rule.name.text)));
    for rule in declarations.rules.iter().filter(|rule| rule.value_type.is_none()) {
        let (Some(last), true) = (rule.alternatives.last(), rule.alternatives.iter().all(|it| it.is_plain()))
        else {
            continue;
        };
        for items in rule.alternatives.iter().map(|alternative| &alternative.items) {
            for (index, item) in items.iter().enumerate() {
                let is_infix = index + 1 < items.len() && (has_arrows || (index == 0 && repeats(item, rule)));
                let cause = label(item, &rules).or_else(|| operator(item).filter(|_| is_infix));
                doubts.extend(cause.map(|(cause, sign)| Doubt {
                    scope: rule.name.location.to(last.location),
                    cause: Some((item.location, cause)),
                    help: format!("write `\"{sign}\"` for the literal; {CFG}"),
                }));
            }
        }
    }
    if let (Some((first, last)), true) = (lexemes.first().zip(lexemes.last()), has_arrows)
        && declarations.tokens.is_empty()
        && !has_literal(lexemes)
    {
        let help = format!(
            "in the notation a literal needs quotes, and `*`, `+`, `=` and brackets are operators; {CFG}"
        );
        doubts.push(Doubt { scope: first.location.to(last.location), cause: None, help });
    }
    doubts
}

/// The `L =` of `S -> L = R`.
fn label(item: &Item, rules: &Set<&str>) -> Option<(String, String)> {
    let name = &item.label.as_ref()?.name;
    let is_own = matches!(&item.term, Term::Bare(own) if own == name);
    (!is_own && rules.contains(&name.as_str())).then(|| {
        (format!("`{name} =` is read as a label, and not as the rule `{name}` and a literal"), "=".to_owned())
    })
}

/// The `E +` of `E -> E + T`.
fn operator(item: &Item) -> Option<(String, String)> {
    let Term::Repeat(repeat) = &item.term else { return None };
    let (Term::Bare(name) | Term::Angled(name)) = &repeat.item.term else { return None };
    let sign = repeat.times.to_string();
    (repeat.separator.is_none() && !repeat.times.is_counted())
        .then(|| (format!("`{sign}` is read as a repetition of `{name}`, and not as a literal"), sign))
}

fn repeats(item: &Item, rule: &Rule) -> bool {
    let Term::Repeat(repeat) = &item.term else { return false };
    matches!(&repeat.item.term, Term::Bare(name) | Term::Angled(name) if *name == rule.name.text)
}

fn has_literal(lexemes: &[Lexeme]) -> bool {
    lexemes.iter().any(|lexeme| match &lexeme.kind {
        Kind::Text { .. } | Kind::Bytes { .. } => true,
        Kind::Group(Delimiter::Parenthesis, inner) => has_literal(inner),
        _ => false,
    })
}
