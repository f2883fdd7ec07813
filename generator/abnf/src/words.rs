//! The words for the mistakes in an `.abnf` file.

use model::diagnostic::Diagnostic;
use model::grammar::Times;
use model::source::Location;

use crate::scan::{Kind, Lexeme};
use crate::syntax::Rule;

pub const ADD_ALTERNATIVES: &str = "add alternatives with `=/`, or rename one; names ignore case";

pub fn stray(at: Location, character: char) -> Diagnostic {
    let help = match character {
        '|' => "write `/` between alternatives",
        '#' => r#"write HTTP's list `1#x` out, as in `x *( OWS "," OWS x )`"#,
        ':' => "write a rule as `name = elements`",
        '\'' | '“' | '”' => r#"write a string in straight double quotes: `"a"`"#,
        _ => "put it in a string, or start a comment with `;`",
    };
    Diagnostic::error("syntax", at, format!("ABNF has no `{}`", character.escape_debug()), help)
}

pub fn stray_in_string(at: Location, character: char) -> Diagnostic {
    let message = format!("a string holds only printable ASCII, and not `{}`", character.escape_debug());
    Diagnostic::error("syntax", at, message, format!("write it as `%x{:X}`", u32::from(character)))
}

pub fn no_rule(at: Location) -> Diagnostic {
    let help = "write `name = elements`, indent a line that goes on with a rule, or start a comment with `;`";
    Diagnostic::error("syntax", at, "this line starts no rule", help)
}

pub fn unexpected(found: &Lexeme) -> Diagnostic {
    let help = if found.kind == Kind::Defines {
        "start each rule on a line of its own"
    } else {
        "remove it, or open it"
    };
    Diagnostic::error("syntax", found.location, format!("unexpected `{}`", found.text), help)
}

pub fn no_element(after: &Lexeme) -> Diagnostic {
    let message = format!("expected a name, a string, a value or a bracket after `{}`", after.text);
    Diagnostic::error("syntax", after.location, message, r#"write `""` for the empty text"#)
}

pub fn bad_count(count: &Lexeme) -> Diagnostic {
    let help =
        format!("write `3`, `1*` or `1*5`, with the lower bound first and none above {}", Times::LIMIT);
    Diagnostic::error("syntax", count.location, format!("`{}` is no count", count.text), help)
}

pub fn bad_value(value: &Lexeme) -> Diagnostic {
    let help = r#"write `%x41`, `%d13.10`, `%b0-1` or `%s"text"`"#;
    Diagnostic::error("syntax", value.location, format!("`{}` is no value", value.text), help)
}

pub fn reversed_range(range: &Lexeme) -> Diagnostic {
    Diagnostic::error(
        "syntax",
        range.location,
        format!("the range `{}` is empty", range.text),
        "put the lower value first",
    )
}

pub fn impossible(at: Location) -> Diagnostic {
    let help = "a value is a Unicode scalar value, or with the option `bytes` a byte";
    Diagnostic::error("syntax", at, "no input can hold this value", help)
}

pub fn prose(at: Location, prose: &str, rule: &str, names_rule: bool) -> Diagnostic {
    let help = if names_rule {
        "write the name without angle brackets".to_owned()
    } else {
        format!("write it in ABNF; where it is all of `{rule}`, a second definition takes its place")
    };
    Diagnostic::error("prose", at, format!("`{prose}` is prose, which no parser can match"), help)
}

pub fn nothing_to_add_to(rule: &Rule) -> Diagnostic {
    let message = format!("there is no rule `{}` for `=/` to add to", rule.name);
    Diagnostic::error("undefined-name", rule.location, message, "paste its definition too, or write `=`")
}
