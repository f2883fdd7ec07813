//! The words for what deciding finds.

use model::diagnostic::Diagnostic;
use model::grammar::{AlternativeId, Grammar, TokenId};
use model::lists::CollectVec;
use model::machine::Edge;

pub fn unbounded_lookahead(
    grammar: &Grammar,
    [first, second]: [&Edge; 2],
    example: &[TokenId],
) -> Diagnostic {
    let rule = &grammar.rules[grammar.alternatives[first.alternative].rule].name;
    let message =
        format!("`linear` allows only a fixed number of tokens of lookahead, and `{rule}` needs more");
    let help =
        "move what both start with in front of the choice, make one of them `#[greedy]`, or remove `linear`";
    Diagnostic::error("lookahead-conflict", first.location, message, help)
        .label(second.location, "the parser cannot tell it from this")
        .note(both_start(grammar, example))
}

pub fn never_taken(grammar: &Grammar, alternative: AlternativeId) -> Diagnostic {
    let alternative = &grammar.alternatives[alternative];
    let rule = &grammar.rules[alternative.rule].name;
    let message = format!("this alternative of `{rule}` is never taken: another wins wherever it fits");
    Diagnostic::warning(
        "never-taken",
        alternative.location,
        message,
        "remove it, or let it win over the other",
    )
}

fn both_start(grammar: &Grammar, example: &[TokenId]) -> String {
    let word = |&token: &TokenId| {
        let token = &grammar.tokens[token];
        let text = token.literal.as_ref().filter(|text| grammar.options.encoding.is_text(text));
        text.map_or(token.name.clone(), |text| text.escape_debug().to_string())
    };
    format!("both can start with: {}", example.iter().map(word).collect_vec().join(" "))
}
