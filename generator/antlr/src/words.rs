//! The words for mistakes in an ANTLR grammar, and for the parts of one that cannot be carried over.

use model::diagnostic::{Diagnostic, words};
use model::grammar::Hooks;
use model::lists::CollectVec;
use model::source::Location;

use super::syntax::{ForeignCode, Name};

const SHOWN_CHARACTERS: usize = 60;

pub fn expected(at: Location, wanted: &str, found: &str) -> Diagnostic {
    let help = match found {
        ":" => "the rule before this one may lack its `;`",
        "\"" => "ANTLR writes a literal in single quotes",
        "-" => "commands such as `-> skip` stand at the end of a lexer rule, outside all parentheses",
        _ => "a `.g4` file is read as ANTLR 4",
    };
    let found = if found.is_empty() { "the end of the file".to_owned() } else { format!("`{found}`") };
    Diagnostic::error("syntax", at, format!("expected {wanted}, found {found}"), help)
}

pub fn not_a_token_name(name: &Name) -> Diagnostic {
    let message = format!("`{}` is a parser rule, where only a lexer rule can stand", name.text);
    Diagnostic::error("syntax", name.location, message, "start its name with a capital letter")
}

pub fn set_in_parser_rule(at: Location) -> Diagnostic {
    let help = "move it to a lexer rule, whose name starts with a capital letter";
    Diagnostic::error(
        "syntax",
        at,
        "a parser rule matches tokens, so it cannot hold a set of characters",
        help,
    )
}

pub fn not_a_set(at: Location, members: &str) -> Diagnostic {
    let message = format!("`~` needs a choice of single {members}");
    Diagnostic::error("syntax", at, message, "to match up to something longer, write `.*?` before it")
}

pub fn unknown_command(name: &Name) -> Diagnostic {
    let help =
        "the commands are `skip`, `more`, `popMode`, `mode(M)`, `pushMode(M)`, `type(T)` and `channel(C)`";
    Diagnostic::error("syntax", name.location, format!("this `{}` is no lexer command", name.text), help)
}

pub fn too_deep(at: Location, limit: usize) -> Diagnostic {
    let message = format!("groups nest more than {limit} deep here");
    Diagnostic::error("too-large", at, message, "move the inner ones to a rule of their own")
}

pub fn empty_literal(quoted: &Name) -> Diagnostic {
    let help = "for a part that may be missing, use `?` or an empty alternative";
    Diagnostic::error("invalid-pattern", quoted.location, format!("`{}` is empty", quoted.text), help)
}

pub fn bad_range(at: Location) -> Diagnostic {
    let message = "a range must lead from one character up to another";
    Diagnostic::error(
        "invalid-pattern",
        at,
        message,
        r"put the lower one first; in a set, a dash itself is `\-`",
    )
}

pub fn bad_escape(at: Location, letter: char) -> Diagnostic {
    let help =
        r"the escapes are `\n`, `\r`, `\t`, `\b`, `\f`, `\u00e9`, `\u{1f600}`, and `\` before punctuation";
    Diagnostic::error("invalid-pattern", at, format!(r"this `\{letter}` is no valid escape"), help)
}

pub fn unknown_property(at: Location, name: &str) -> Diagnostic {
    let help = "name a general category, a script, a block or a binary property, or write out the ranges";
    Diagnostic::error("invalid-pattern", at, format!("the Unicode property `{name}` is not known"), help)
}

pub fn undefined<'a>(name: &Name, what: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    let advice = format!("define this {what}, or import the grammar that does");
    words::undefined(name.location, &name.text, what, model::names::nearest(&name.text, known), advice)
}

pub fn literal_without_token(at: Location, spelling: &str) -> Diagnostic {
    let help = format!("add a rule such as `NAME: {spelling};` to the lexer grammar");
    Diagnostic::error("undefined-name", at, format!("no lexer rule is just {spelling}"), help)
}

pub fn reserved(name: &Name) -> Diagnostic {
    let message = format!("`{}` already means the end of the input", name.text);
    Diagnostic::error("duplicate-name", name.location, message, "rename the rule")
}

pub fn no_file(name: &Name, folders: &[String]) -> Diagnostic {
    let folders = folders.iter().map(|folder| if folder.is_empty() { "." } else { folder }).collect_vec();
    let message = format!("cannot read `{}.g4` in `{}`", name.text, folders.join("` or `"));
    let help = "name its folder with the option `lib = \"folder\"`, or with `--lib` for the command";
    Diagnostic::error("unreadable-file", name.location, message, help)
}

pub fn no_lexer(parser: &Name, usual_name: &str) -> Diagnostic {
    let message = format!("`{}` has no lexer, and `{usual_name}.g4` cannot be read", parser.text);
    let help = "name the lexer grammar in `options { tokenVocab = ...; }`";
    Diagnostic::error("missing-half", parser.location, message, help)
}

pub fn no_pattern(vocabulary: &Name, token: &Name) -> Diagnostic {
    let message =
        format!("`{}.tokens` gives no text for `{}`, so it never matches", vocabulary.text, token.text);
    let help = format!("put `{}.g4` beside this grammar, or name its folder with `lib`", vocabulary.text);
    Diagnostic::warning("never-taken", vocabulary.location, message, help)
}

pub fn no_parser_rules(grammar: &Name) -> Diagnostic {
    let message = format!("`{}` has no parser rule", grammar.text);
    let help = "name the parser grammar instead, or add a rule whose name starts in lower case";
    Diagnostic::error("missing-half", grammar.location, message, help)
}

/// One error for all the code of a grammar, at its first piece.
pub fn foreign_code((at, role, text): (Location, &str, &str), hooks: &Hooks) -> Diagnostic {
    let message =
        format!("the {role} `{}` is code for one of ANTLR's targets, which cannot run here", brief(text));
    let help = "add the option `hooks = Type`, and implement the generated trait `Hooks` for that type";
    let error = Diagnostic::error("foreign-code", at, message, help);
    let methods = String::from_iter(hooks.methods.values().map(|method| format!("\n{}", method.signature())));
    match hooks.methods.len() {
        0 => error,
        _ if hooks.need_clone() => error.note(format!("the type needs `Clone`, and these methods:{methods}")),
        _ => error.note(format!("the type needs these methods:{methods}")),
    }
}

pub fn code_without_hook(code: &ForeignCode) -> Diagnostic {
    let message = format!("no hook stands in for `{}`, so it has no effect", brief(&code.text));
    let help =
        "give its variables and functions to the type of `hooks`, and write a `nextToken` as `Hooks::filter`";
    Diagnostic::warning("ignored-antlr-feature", code.location, message, help)
}

fn brief(code: &str) -> String {
    let mut text = code.split_whitespace().collect_vec().join(" ");
    if let Some((cut, _)) = text.char_indices().nth(SHOWN_CHARACTERS) {
        text.replace_range(cut.., "...");
    }
    text
}

pub fn super_class(class: &Name) -> Diagnostic {
    let message =
        format!("the `superClass` `{}` is code that cannot run here, so it has no effect", class.text);
    let help =
        "if the class adds or changes tokens, add the option `hooks = Type` and do that in `Hooks::filter`";
    Diagnostic::warning("ignored-antlr-feature", class.location, message, help)
}
