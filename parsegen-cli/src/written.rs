//! A rule as written, in the notation and without its code.

use parsegen_core::ambiguity::written_alternative;
use parsegen_core::grammar::{Associativity, Grammar, Preference, RuleId};
use unicode_width::UnicodeWidthStr;

/// A longer rule has each alternative on a line of its own.
const LINE_WIDTH: usize = 80;

pub fn rule(grammar: &Grammar, id: RuleId) -> String {
    let rule = &grammar.rules[id];
    let mut alternatives = rule.alternatives.clone();
    alternatives.sort_by_key(|&id| grammar.alternatives[id].level);
    let mut previous = None;
    let parts = alternatives.into_iter().map(|id| {
        let alternative = &grammar.alternatives[id];
        let is_first_of_level = previous.replace(alternative.level) != Some(alternative.level);
        let associativity = match rule.levels.get(alternative.level).filter(|_| is_first_of_level) {
            Some(Associativity::Left) if rule.levels.len() == 1 => "#[left] ",
            Some(Associativity::Right) => "#[right] ",
            Some(Associativity::None) => "#[nonassoc] ",
            Some(Associativity::Left) | None => "",
        };
        let preference = match alternative.preference {
            Preference::Prefer => "#[prefer] ",
            Preference::Greedy => "#[greedy] ",
            Preference::None | Preference::Lazy => "",
        };
        let guard = if alternative.guard.is_some() { "if { .. } " } else { "" };
        let text = [associativity, preference, guard, &written_alternative(grammar, id)].concat();
        (if is_first_of_level { '>' } else { '|' }, text)
    });
    laid_out(&rule.name, &Vec::from_iter(parts))
}

/// Each alternative comes with the `|` or `>` that stands before it, unless it is the first.
pub fn laid_out(name: &str, alternatives: &[(char, String)]) -> String {
    let joined_by = |space: &str| {
        let mut text = format!("{name} ::=");
        for (index, (separator, alternative)) in alternatives.iter().enumerate() {
            if index > 0 {
                text += space;
                text.push(*separator);
            }
            text.extend([" ", alternative]);
        }
        text + ";"
    };
    let line = joined_by(" ");
    if line.width() <= LINE_WIDTH { line } else { joined_by(&format!("\n{}", " ".repeat(name.width() + 3))) }
}
