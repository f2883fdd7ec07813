//! A rule as written, in the notation and without its code.

use parsegen_core::grammar::{Grammar, RuleId, written};
use unicode_width::UnicodeWidthStr;

/// A longer rule has each alternative on a line of its own.
const LINE_WIDTH: usize = 80;

pub fn rule(grammar: &Grammar, id: RuleId) -> String {
    laid_out(grammar, &grammar.rules[id].name, &written::rule(grammar, id))
}

/// Each alternative comes with the `|` or `>` that stands before it, unless it is the first.
pub fn laid_out(grammar: &Grammar, name: &str, alternatives: &[(char, String)]) -> String {
    let written::Style { sign, end, .. } = grammar.policies.style;
    let joined_by = |space: &str| {
        let mut text = format!("{name} {sign}");
        for (index, (separator, alternative)) in alternatives.iter().enumerate() {
            if index > 0 {
                text += space;
                text.push(*separator);
            }
            text.extend([" ", alternative]);
        }
        text + end
    };
    let line = joined_by(" ");
    if line.width() <= LINE_WIDTH {
        line
    } else {
        joined_by(&format!("\n{}", " ".repeat(name.width() + sign.width())))
    }
}
