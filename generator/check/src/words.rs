//! The words for mistakes in the grammar as written.

use model::diagnostic::{Diagnostic, Severity};
use model::grammar::{Fragment, Label, Rule, Token};
use model::lists::CollectVec;
use model::rust::{Block, Type};
use model::source::Location;

/// How many rules of a cycle get a label.
const SHOWN_RULES: usize = 4;

pub fn empty_loop(at: Location, culprit: Option<&Rule>) -> Diagnostic {
    let message = "this loop could go on for ever, because what it repeats can be empty";
    let help = "make the repeated part match at least one token, and let `*` allow for none";
    let labels = culprit
        .map(|rule| (rule.location, format!("`{}` can be empty", rule.name)))
        .into_iter()
        .collect_vec();
    Diagnostic { labels, ..Diagnostic::error("empty-loop", at, message, help) }
}

pub fn empty_rounds(at: Location, culprit: Option<&Rule>, limit: u32) -> Diagnostic {
    let message = format!("what can be empty cannot have a count above {limit}");
    let help = "make the repeated part match at least one token, and start the count at 0";
    Diagnostic {
        labels: empty_loop(at, culprit).labels,
        ..Diagnostic::error("empty-loop", at, message, help)
    }
}

/// `rule` can match just what its mention of `next` does.
pub struct Step<'a> {
    pub rule: &'a Rule,
    pub next: &'a Rule,
    pub at: Location,
}

pub fn cycle(steps: &[Step]) -> Diagnostic {
    let Step { rule, next, at } = steps[0];
    let message = match steps {
        [_] => format!("`{}` can derive just itself, with no token", rule.name),
        _ => format!("`{}` and `{}` can derive just each other, with no token", rule.name, next.name),
    };
    let help = "remove one step of the cycle, or require a token beside it";
    let label = |step: &Step| (step.at, format!("`{}` can be just `{}`", step.rule.name, step.next.name));
    let labels = steps[1..].iter().take(SHOWN_RULES).map(label).collect_vec();
    Diagnostic { labels, ..Diagnostic::error("cyclic-rule", at, message, help) }
}

pub fn endless_rule(rule: &Rule, others: &[&Rule]) -> Diagnostic {
    let name = &rule.name;
    let message = format!("`{name}` can never finish: each of its alternatives leads back to it");
    let help = format!("add an alternative that does not need `{name}`");
    let label = |other: &&Rule| (other.location, format!("`{}` cannot finish either", other.name));
    let labels = others.iter().take(SHOWN_RULES).map(label).collect_vec();
    Diagnostic { labels, ..Diagnostic::error("endless-rule", rule.location, message, help) }
}

pub fn no_value(at: Location, rule: &Rule, value_type: &Type) -> Diagnostic {
    let message = format!("this alternative has no value of the type of `{}`", rule.name);
    Diagnostic::error("missing-value", at, message, "add an action: `=> { value }`")
        .label(value_type.location, "the type is declared here")
        .note("without an action, unlabelled literals and rules that have no type are dropped")
}

pub fn token_without_action(at: Location, token: &Token) -> Diagnostic {
    let message = format!("`{}` has a type, but no action to give a value of it", token.name);
    Diagnostic::error(
        "missing-value",
        at,
        message,
        "add one such as `=>? { text.parse() }`, or remove the type",
    )
}

pub fn state_in_tree(guard: &Block) -> Diagnostic {
    let message = "this guard reads `state`, which only actions fill, and a tree is built without them";
    Diagnostic::error(
        "state-in-tree",
        guard.location,
        message,
        "decide by `next` alone, or remove the option `tree`",
    )
}

pub fn duplicate_label(label: &Label, earlier: &Label) -> Diagnostic {
    let message = format!("the action would get two values called `{}`", label.name);
    Diagnostic::error("duplicate-name", label.location, message, "rename one of them")
        .label(earlier.location, "the other is bound here")
}

pub fn generated_name(at: Location, name: &str) -> Diagnostic {
    let message = format!("the name `{name}` is reserved for generated code");
    Diagnostic::error("duplicate-name", at, message, "choose another, with no `__` at its start")
}

pub fn same_function(rule: &Rule, other: &Rule, function: &str) -> Diagnostic {
    let message =
        format!("the public rules `{}` and `{}` both need a function `{function}`", other.name, rule.name);
    Diagnostic::error("duplicate-name", rule.location, message, "rename one of them")
        .label(other.location, "the other is defined here")
}

pub fn unused_token(token: &Token) -> Diagnostic {
    let help = "use it, declare it as a `fragment` or a `skip`, or mark it `#[allow(unused_token)]`";
    Diagnostic::warning(
        "unused-token",
        token.location,
        format!("no rule uses the token `{}`", token.name),
        help,
    )
}

pub fn unused_fragment(fragment: &Fragment) -> Diagnostic {
    let message = format!("no token uses the fragment `{}`", fragment.name);
    Diagnostic::warning(
        "unused-token",
        fragment.location,
        message,
        "use it, remove it, or mark it `#[allow(unused_token)]`",
    )
}

/// It is fatal if it leaves a public rule with no sentence.
pub fn wrong_mode(at: Location, token: &str, modes: &[&str], is_fatal: bool) -> Diagnostic {
    let message =
        format!("here the lexer is in mode `{}`, which cannot give `{token}`", modes.join("` or `"));
    let help = "declare the token in that mode too, or leave the mode before it";
    let severity = if is_fatal { Severity::Error } else { Severity::Warning };
    Diagnostic { severity, ..Diagnostic::error("never-taken", at, message, help) }
}

pub fn hooks_without_code(at: Location) -> Diagnostic {
    let message = "the option `hooks` stands in for the code of a `.g4` file, and this grammar is none";
    Diagnostic::error(
        "invalid-option",
        at,
        message,
        "remove it; actions and guards share a value by `state = Type`",
    )
}
