//! Draws a reading in terms of the grammar as written: each alternative beside the tokens it covers.
//!
//! ```text
//! e ::= e "-" e       n - n - n
//! ├─ e ::= e "-" e    n - n
//! └─ e ::= "n"                n
//! ```

use model::grammar::written::alternative;
use model::grammar::{AlternativeId, Grammar, TokenId};
use model::lists::CollectVec;
use model::machine::Constructor;

use super::derivation::{self, Atom, Node};

const MOST_LINES: usize = 24;
const LONGEST_ALTERNATIVE: usize = 60;

/// The tokens with spaces between them, each as its text if it has just one.
pub fn sentence(grammar: &Grammar, tokens: &[TokenId]) -> String {
    let word = |&token: &TokenId| {
        let token = &grammar.tokens[token];
        let is_visible =
            |text: &&str| !text.contains(|letter: char| letter.is_whitespace() || letter.is_control());
        token
            .literal
            .as_deref()
            .filter(|text| grammar.options.encoding.is_text(text))
            .filter(|text| is_visible(text) || grammar.policies.joins_characters && *text == " ")
            .unwrap_or(&token.name)
    };
    // Only the first characters of a split literal are tokens that keep a part of what they match.

    let touches_next = |token| {
        grammar.policies.joins_characters
            || grammar.lexer_rules().any(|it| it.token == token && it.keeps.is_some())
    };
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        text += word(token);
        text.extend((index + 1 < tokens.len() && !touches_next(*token)).then_some(' '));
    }
    text
}

/// Draws `tree`, without the insides of the subtrees that `rival` has too.
pub fn reading(grammar: &Grammar, tokens: &[TokenId], tree: &[Node], rival: &[Node]) -> String {
    let whole = derivation::root(tree).tokens.clone();
    let shape = |node: &Node| (node.alternative, node.tokens.clone());
    let differs_in_values_only = tree.iter().map(shape).eq(rival.iter().map(shape));
    let mut rows = Vec::new();
    let mut work = vec![(tree, String::new(), String::new())];
    while rows.len() < MOST_LINES
        && let Some((subtree, branch, indent)) = work.pop()
    {
        let node = derivation::root(subtree);
        let skipped =
            sentence(grammar, &tokens[whole.start..node.tokens.start.max(whole.start)]).chars().count();
        let covered = if node.tokens.is_empty() {
            "ε".to_owned()
        } else {
            sentence(grammar, &tokens[node.tokens.clone()])
        };
        let margin = " ".repeat(skipped + usize::from(skipped > 0));
        rows.push((branch + &heading(grammar, node.alternative), margin + &covered));
        if !rival.windows(subtree.len()).any(|other| other == subtree) {
            for (index, child) in derivation::children(subtree).into_iter().rev().enumerate() {
                let (branch, below) = if index == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                work.push((child, indent.clone() + branch, indent.clone() + below));
            }
        }
    }
    let width = rows.iter().map(|(left, _)| left.chars().count()).max().unwrap_or(0);
    let mut lines = rows.iter().map(|(left, right)| format!("{left:width$}    {right}")).collect_vec();
    lines.extend((!work.is_empty()).then(|| "...".to_owned()));
    if differs_in_values_only {
        lines.push(operands(grammar, tokens, derivation::root(tree)));
    }
    lines.join("\n")
}

fn operands(grammar: &Grammar, tokens: &[TokenId], node: &Node) -> String {
    let labels = grammar.action_labels(node.alternative);
    let describe = |(index, atoms): (usize, &Vec<Atom>)| {
        let name = labels.get(index).map_or("the value", |label| &label.name);
        format!("{name} = {}", value(grammar, tokens, atoms))
    };
    format!("with {}", node.operands.iter().enumerate().map(describe).collect_vec().join(", "))
}

/// A token is followed by its place in the sentence, since two readings may differ in nothing else.
fn value(grammar: &Grammar, tokens: &[TokenId], atoms: &[Atom]) -> String {
    let (mut text, mut closers, mut follows_part) = (String::new(), Vec::new(), false);
    for atom in atoms {
        if follows_part && *atom != Atom::Close {
            text += ", ";
        }
        follows_part = !matches!(atom, Atom::Open(_));
        match atom {
            Atom::Tokens(range) if range.is_empty() => text += "ε",
            Atom::Tokens(range) => {
                text += &format!("{}@{}", sentence(grammar, &tokens[range.clone()]), range.start + 1)
            }
            Atom::Position { token, .. } => text += &format!("@{}", token + 1),
            Atom::Close => text += closers.pop().unwrap_or(""),
            Atom::Open(constructor) => {
                let (opener, closer) = match constructor {
                    Constructor::None(_) => ("None", ""),
                    Constructor::Some => ("Some(", ")"),
                    Constructor::EmptyList(_) => ("[", "]"),
                    _ => ("(", ")"),
                };
                text += opener;
                closers.push(closer);
            }
        }
    }
    text
}

/// An alternative after the name of its rule, with its number if a sibling looks the same.
fn heading(grammar: &Grammar, id: AlternativeId) -> String {
    let rule = &grammar.rules[grammar.alternatives[id].rule];
    let (sign, text) = (grammar.policies.style.sign, abridged(grammar, id));
    let Some(index) = rule.alternatives.iter().position(|&other| other == id) else {
        return format!("({text})");
    };
    match rule.alternatives.iter().any(|&other| other != id && abridged(grammar, other) == text) {
        true => format!("{} {sign} {text} (alternative {})", rule.name, index + 1),
        false => format!("{} {sign} {text}", rule.name),
    }
}

/// An alternative in the notation, without its marks and action, and cut short if it is long.
fn abridged(grammar: &Grammar, id: AlternativeId) -> String {
    let text = alternative(grammar, id);
    match text.char_indices().nth(LONGEST_ALTERNATIVE) {
        Some((cut, _)) => {
            format!("{} ...", text[..cut].rsplit_once(' ').map_or(&text[..cut], |(kept, _)| kept))
        }
        None => text,
    }
}
