//! Trees for a terminal: indented, or on one line.

use std::io::{self, Write};

use parsegen_runtime::NodeKind;

use super::Tree;

/// Deeper lines give their depth as a number, or a long chain would take quadratic space.
const MAX_INDENTATION: usize = 100;

pub fn indented(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    let mut guides: Vec<&str> = Vec::new();
    for visit in tree.walk() {
        if visit.depth > MAX_INDENTATION {
            write!(out, "[depth {}] ", visit.depth)?;
        } else if visit.depth > 0 {
            guides.truncate(visit.depth - 1);
            let (branch, below) = if visit.is_last_child { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            write!(out, "{}{branch}", guides.concat())?;
            guides.push(below);
        }
        match visit.node.kind {
            NodeKind::Token(name) if !visit.node.span.range().is_empty() => {
                let text = format!("{:?}", tree.text.get(visit.node.span.range()));
                // yacc writes a character between single quotes.
                let character = name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
                let is_literal = name == text || character == Some(&text[1..text.len() - 1]);
                if is_literal { writeln!(out, "{name}")? } else { writeln!(out, "{name} {text}")? }
            }
            _ => writeln!(out, "{}", tree.head(visit.node))?,
        }
    }
    Ok(())
}

pub fn sexpr(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    for visit in tree.walk() {
        let space = if visit.depth == 0 { "" } else { " " };
        let opener = if visit.node.size > 1 { "(" } else { "" };
        let head = tree.head(visit.node).replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r");
        write!(out, "{space}{opener}{head}{}", ")".repeat(visit.closes))?;
    }
    writeln!(out)
}
