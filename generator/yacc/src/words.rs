//! The words for mistakes in a yacc grammar, and for what its LR table shows.

use model::diagnostic::{Diagnostic, words};
use model::grammar::{Rule, Token};
use model::source::Location;

use super::Expectation;

const SHOWN_CHARACTERS: usize = 30;

pub fn expected(at: Location, wanted: &str, found: &str) -> Diagnostic {
    let found = match found.lines().next() {
        Some(line) => format!("`{}`", String::from_iter(line.chars().take(SHOWN_CHARACTERS))),
        None => "the end of the file".to_owned(),
    };
    let help = "a `.y` file has declarations, then `%%`, then rules such as `sum: sum '+' NUM | NUM;`";
    Diagnostic::error("syntax", at, format!("expected {wanted}, found {found}"), help)
}

pub fn stray(at: Location, character: char) -> Diagnostic {
    let message = format!("`{}` has no meaning in a yacc grammar", character.escape_debug());
    Diagnostic::error("syntax", at, message, "a literal needs quotes, and a repetition a recursive rule")
}

pub fn not_one_character(at: Location) -> Diagnostic {
    let help = "write a longer literal in double quotes";
    Diagnostic::error("syntax", at, "single quotes hold exactly one character", help)
}

pub fn unknown_directive(at: Location, name: &str, near: Option<&str>) -> Diagnostic {
    let help = near.map_or("the file is read as Bison 3.8 reads it".to_owned(), words::did_you_mean);
    Diagnostic::error("syntax", at, format!("there is no declaration `{name}`"), help)
}

pub fn not_utf8(at: Location) -> Diagnostic {
    let help = r"save the file as UTF-8, or write an escape such as `'\xe9'`";
    Diagnostic::error("not-utf8", at, "this literal is not UTF-8", help)
}

pub fn not_empty(at: Location) -> Diagnostic {
    Diagnostic::error("syntax", at, "`%empty` stands in an alternative that has symbols", "remove it")
}

pub fn second_prec(at: Location, earlier: Location) -> Diagnostic {
    Diagnostic::error("syntax", at, "an alternative takes only one `%prec`", "remove one of them")
        .label(earlier, "the first")
}

pub fn no_rules(at: Location) -> Diagnostic {
    Diagnostic::error("invalid-input", at, "there is no rule to make a parser from", "write rules after `%%`")
}

pub fn undefined(at: Location, name: &str, kinds: &str, near: Option<&str>) -> Diagnostic {
    let advice = match kinds.contains("token") {
        true => format!("give it a rule, or declare it with `%token {name}`"),
        false => "name the left side of a rule".to_owned(),
    };
    words::undefined(at, name, kinds, near, advice)
}

pub fn rule_for_token(at: Location, name: &str, token: &Token) -> Diagnostic {
    let message = format!("`{name}` is a token, so it cannot have rules");
    Diagnostic::error("duplicate-name", at, message, "rename one of them")
        .label(token.location, "it is a token from here on")
}

pub fn second_precedence(at: Location, name: &str, earlier: Location) -> Diagnostic {
    let help = "give the other level a token of its own, and name that with `%prec`";
    Diagnostic::error("duplicate-name", at, format!("`{name}` is given a precedence twice"), help)
        .label(earlier, "first given here")
}

pub fn no_sentence(rule: &Rule) -> Diagnostic {
    let message = format!("`{}` matches no input", rule.name);
    Diagnostic::error("endless-rule", rule.location, message, "add an alternative that ends the recursion")
}

pub fn useless(rule: &Rule) -> Diagnostic {
    let message = format!("`{}` takes part in no sentence", rule.name);
    let help = "use it, remove it, or add an alternative that ends its recursion";
    Diagnostic::warning("unused-rule", rule.location, message, help)
}

/// `kind` is `shift/reduce` or `reduce/reduce`, and `tokens` are the next ones on which it arises.
pub fn conflict(at: Location, kind: &str, tokens: &str, rival: Location) -> Diagnostic {
    let (label, help) = match kind {
        "shift/reduce" => (
            "the parser shifts to go on with this",
            "settle it with `%left`, `%right` or `%prec`, or accept it with `%expect`",
        ),
        _ => {
            ("the parser reduces this, which stands first", "make the alternatives differ by the next token")
        }
    };
    Diagnostic::warning(
        "lr-conflict",
        at,
        format!("{kind} conflict: this is not reduced before {tokens}"),
        help,
    )
    .label(rival, label)
}

pub fn needs_glr(at: Location) -> Diagnostic {
    let help = "add `%glr-parser`, or remove the reduce/reduce conflicts";
    Diagnostic::warning("lr-conflict", at, "`%expect-rr` has no effect without `%glr-parser`", help)
}

pub fn unexpected_count(kind: &str, expected: Expectation, found: usize) -> Diagnostic {
    let message = format!("{kind} conflicts: {} expected, but {found} found", expected.count);
    Diagnostic::error(
        "lr-conflict",
        expected.location,
        message,
        "`parsegen lr` shows each conflict in its state",
    )
}
