//! The words for mistakes in the form of the notation and of the options.

use model::diagnostic::{Diagnostic, WARNINGS, words::did_you_mean};
use model::lists::CollectVec;
use model::names::nearest;
use model::source::Location;

use super::literal::Fault;

/// Each mark, and where it belongs.
const MARKS: [(&str, &str); 22] = [
    ("left", LEVEL_MARK),
    ("right", LEVEL_MARK),
    ("nonassoc", LEVEL_MARK),
    ("prefer", CHOICE_MARK),
    ("greedy", CHOICE_MARK),
    ("recover", "write `| #[recover] => { value }` as an alternative of a rule, with no items and no guard"),
    ("tighter", "`#[tighter]` stands before the name of a rule"),
    ("trailing", r#"`#[trailing]` stands before a list such as `x ** ","`"#),
    ("split", "`#[split]` stands in a rule, before a literal of two or more characters"),
    ("nocase", "`#[nocase]` stands before a literal, a range, a group or a token's declaration"),
    ("push", "`#[push(mode)]` stands before a `token` or `skip` that has a pattern"),
    ("pop", "`#[pop]` stands before a `token` or `skip` that has a pattern"),
    ("finish", "`#[finish(function)]` stands before a `token` or `skip` that has a pattern"),
    ("contextual", "`#[contextual]` stands before a `token` of the built-in lexer"),
    ("newline", "write `#[newline] token NEWLINE;`, with no body"),
    ("indent", "write `#[indent] token INDENT;`, with no body"),
    ("dedent", "write `#[dedent] token DEDENT;`, with no body"),
    ("open", BRACKET_MARK),
    ("close", BRACKET_MARK),
    ("also", r#"`#[also("keyword")]` stands before a named token"#),
    ("name", r#"`#[name = "a number"]` stands before a `token` or a rule"#),
    ("allow", "`#[allow(unused_rule)]` stands before a declaration"),
];
const LEVEL_MARK: &str = "a level has one associativity, before its first alternative and outside all groups";
const BRACKET_MARK: &str = "one `#[open]` or `#[close]` stands before a `token` that is a bracket";
const CHOICE_MARK: &str =
    "one `#[prefer]` or `#[greedy]` stands before an alternative, an option or a repetition";

fn syntax(at: Location, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error("syntax", at, message, help)
}

pub fn expected(at: Location, wanted: &str, found: &str, help: &str) -> Diagnostic {
    syntax(at, format!("expected {wanted}, found {found}"), help)
}

pub fn unclosed(at: Location, what: &str) -> Diagnostic {
    syntax(at, format!("this {what} is never closed"), "close it")
}

pub fn unmatched_bracket(at: Location, bracket: char, open: Option<Location>) -> Diagnostic {
    let help = format!("remove it, or write `\"{bracket}\"` for the literal");
    let labels = open.map(|open| (open, "this bracket is still open".to_owned())).into_iter().collect_vec();
    Diagnostic { labels, ..syntax(at, format!("this `{bracket}` closes nothing"), help) }
}

pub fn stray_character(at: Location, character: char) -> Diagnostic {
    let help = "a grammar follows Rust's lexical rules: put a literal between double quotes";
    syntax(at, format!("{character:?} cannot stand outside a literal"), help)
}

pub fn bad_literal(at: Location, fault: &Fault) -> Diagnostic {
    match fault {
        Fault::Suffix { literal, suffix } => {
            let message = format!("Rust reads `{suffix}` as a suffix of `{literal}`");
            syntax(at, message, format!("put a space between them: `{literal} {suffix}`"))
        }
        Fault::CString => {
            syntax(at, "a C string is no literal", "remove the `c` before the quote, or add a space")
        }
        Fault::NotAscii => syntax(
            at,
            "a byte literal holds only ASCII",
            r"write a byte as `\xff`, or remove the `b` to match the UTF-8 of the text",
        ),
        Fault::Escape => syntax(
            at,
            "this literal has an invalid escape",
            r#"write `\\` for a backslash, or `r"..."` for a regex"#,
        ),
        Fault::NotOneCharacter => syntax(at, "single quotes hold exactly one character", "use double quotes"),
    }
}

pub fn needs_bytes(at: Location) -> Diagnostic {
    let help = "add the option to parse a `&[u8]`, or remove the `b` before the quote";
    syntax(at, "a byte literal needs the option `bytes`", help)
}

pub fn mixed_range(at: Location) -> Diagnostic {
    let help = r#"write two bytes, as in `b'\x80'...b'\xff'`, or two characters, as in `"à"..."ÿ"`"#;
    syntax(at, "this range has a byte at one end, and a character of several bytes at the other", help)
}

pub fn keyword_as_name(at: Location, word: &str) -> Diagnostic {
    let help = format!("write `<{word}>` for the name, or `\"{word}\"` for the literal");
    syntax(at, format!("`{word}` is a keyword of the notation"), help)
}

pub fn inside_mode(at: Location, what: &str) -> Diagnostic {
    syntax(at, format!("{what} cannot stand inside a mode"), "move it after the mode's `}`")
}

pub fn nested_level(at: Location) -> Diagnostic {
    syntax(at, "only the outermost alternatives of a rule have levels", "write `|`, or move these to a rule")
}

pub fn nested_name(at: Location) -> Diagnostic {
    syntax(at, "only the outermost alternatives of a rule have names", "remove it, or move these to a rule")
}

pub fn label_in_token(at: Location) -> Diagnostic {
    syntax(at, "the parts of a token have no labels", "take `text` apart in the token's action")
}

pub fn labelled_argument(at: Location) -> Diagnostic {
    syntax(at, "an argument has no label", "label the parameter where the rule uses it")
}

pub fn stacked_operator(at: Location) -> Diagnostic {
    let help = "use parentheses, as in `(x+)?`; the lazy `*?`, `+?` and `??` are for tokens only";
    syntax(at, "an item takes only one of `?`, `*`, `+` and a count", help)
}

pub fn count_form(at: Location) -> Diagnostic {
    let help = "write `x{4}`, `x{0,4}` or `x{2,}` for a count, or `=> { ... }` for an action";
    syntax(at, "a count is one whole number, or a least and a most", help)
}

pub fn backward_count(at: Location) -> Diagnostic {
    syntax(at, "this count runs backward", "put the lower number first")
}

pub fn zero_count(at: Location) -> Diagnostic {
    syntax(at, "this count allows no item at all", "remove the item, or write `=> { 0 }` for an action")
}

pub fn count_too_large(at: Location, limit: u32) -> Diagnostic {
    let message = format!("a count cannot be more than {limit}");
    Diagnostic::error("too-large", at, message, "for no upper bound, leave it out: `x{2,}`")
}

pub fn early_condition(at: Location) -> Diagnostic {
    let help = r#"move it there, with parentheses around several items: `"1." !("." | "e" DIGIT)`"#;
    syntax(at, "a condition stands only at the end of an alternative", help)
}

pub fn condition_in_rule(at: Location) -> Diagnostic {
    let help = "move it to a `token`, or use a guard; a rule with parameters is used as `name!(a, b)`";
    syntax(at, "a condition such as `!x` or `&x` stands only in a token", help)
}

pub fn late_guard(at: Location) -> Diagnostic {
    syntax(at, "a guard stands only at the head of an alternative of a rule", "move it there")
}

pub fn too_deep(at: Location, limit: usize) -> Diagnostic {
    let message = format!("brackets nest more than {limit} deep here");
    Diagnostic::error("too-large", at, message, "move the inner ones to a rule of their own")
}

pub fn misplaced_mark(at: Location, name: &str) -> Diagnostic {
    if let Some((_, help)) = MARKS.iter().find(|(mark, _)| *mark == name) {
        return Diagnostic::error("invalid-mark", at, format!("this `#[{name}]` cannot apply here"), *help);
    }
    let help = suggestion(name, "marks", &MARKS.map(|(mark, _)| mark));
    Diagnostic::error("invalid-mark", at, format!("there is no mark `#[{name}]`"), help)
}

pub fn unknown_warning(at: Location, name: &str) -> Diagnostic {
    let known = WARNINGS.iter().map(|code| code.replace('-', "_")).collect_vec();
    let help = suggestion(name, "warnings", &known.iter().map(String::as_str).collect_vec());
    Diagnostic::error("undefined-name", at, format!("there is no warning `{name}`"), help)
}

pub fn unknown_option(at: Location, name: &str, known: &[&str]) -> Diagnostic {
    let help = suggestion(name, "options", known);
    Diagnostic::error("invalid-option", at, format!("there is no option `{name}`"), help)
}

fn suggestion(name: &str, what: &str, known: &[&str]) -> String {
    let all = || format!("the {what} are `{}`", known.join("`, `"));
    nearest(name, known.iter().copied()).map_or_else(all, did_you_mean)
}

pub fn option_form(at: Location, name: &str, form: &str) -> Diagnostic {
    let message = format!("the option `{name}` is not written this way");
    Diagnostic::error("invalid-option", at, message, format!("write {form}"))
}

pub fn repeated_option(at: Location, name: &str) -> Diagnostic {
    Diagnostic::error("invalid-option", at, format!("the option `{name}` is given twice"), "keep one")
}

pub fn no_grammar(at: Location) -> Diagnostic {
    let help = r#"write rules in `bnf! { ... }` inside the module, or give the option `file = "..."`"#;
    Diagnostic::error("invalid-input", at, "there is no rule to make a parser from", help)
}

pub fn backward_range(at: Location) -> Diagnostic {
    Diagnostic::error("invalid-pattern", at, "this range runs backward", "put the lower character first")
}

pub fn empty_literal(at: Location) -> Diagnostic {
    let help = "for a part that may be missing, use `?` or the empty alternative `()`";
    Diagnostic::error("invalid-pattern", at, "a literal in a rule cannot be empty", help)
}

pub fn regex_in_rule(at: Location) -> Diagnostic {
    let help = r#"declare it as `token NAME ::= r"...";` and write `NAME` here; for a literal, drop the `r`"#;
    Diagnostic::error("invalid-pattern", at, "a regex stands only in a token", help)
}

pub fn bad_regex(at: Location, regex: &str, error: &regex_syntax::Error) -> Diagnostic {
    let (reason, span) = match error {
        regex_syntax::Error::Parse(error) => (error.kind().to_string(), Some(error.span())),
        regex_syntax::Error::Translate(error) => (error.kind().to_string(), Some(error.span())),
        other => (other.to_string(), None),
    };
    let help = r#"the syntax is that of the `regex` crate; a plain `"..."` needs no escapes"#;
    let notes = span
        .map(|span| {
            let line = regex.lines().nth(span.start.line - 1).unwrap_or_default();
            format!("{line}\n{}^", " ".repeat(span.start.column - 1))
        })
        .into_iter()
        .collect_vec();
    Diagnostic { notes, ..Diagnostic::error("invalid-pattern", at, format!("invalid regex: {reason}"), help) }
}
