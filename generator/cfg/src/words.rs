//! The words for the mistakes in a `.cfg` file.

use model::diagnostic::Diagnostic;
use model::source::Location;

use crate::productions::Word;

pub fn no_sign(at: Location) -> Diagnostic {
    let help = "write a rule as `head -> symbols`, or start the line with `|` to go on with the one before";
    Diagnostic::error("syntax", at, "this line is no production", help)
}

pub fn bad_head(at: Location) -> Diagnostic {
    Diagnostic::error("syntax", at, "a production starts with one name", "write it as `head -> symbols`")
}

pub fn no_rule_before(at: Location) -> Diagnostic {
    Diagnostic::error(
        "syntax",
        at,
        "there is no rule for this line to go on with",
        "write `head ->` in place of the `|`",
    )
}

pub fn glued(literal: &Word, head: &str) -> Diagnostic {
    let message = format!("`{}` is one literal, though `{head}` is a rule", literal.text);
    let help = "put spaces between the symbols, or give the option `allow(glued_symbols)`";
    Diagnostic::warning("glued-symbols", literal.location, message, help)
}
