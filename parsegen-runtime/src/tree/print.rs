//! Trees as text.

use alloc::format;
use alloc::string::{String, ToString};

use super::{Event, Node, NodeKind};
use crate::Text;
use crate::token::END;

/// Deeper lines of a dump give their depth as a number, or a long chain would take quadratic space.
const MAX_INDENTATION: usize = 100;

impl<T: Text + ?Sized> Node<'_, T> {
    /// The node on one line, as ANTLR's `toStringTree` prints it: `(rule child child)`.
    ///
    /// A token is its text, with `\t`, `\n` and `\r` escaped, and among bytes all but printable ASCII;
    /// skipped tokens are left out; a rule with no children is its bare name. The other forms are `<EOF>`,
    /// `<INDENT>` and the like, `<missing NAME>` and `(<error> tokens)`.
    #[must_use]
    pub fn to_sexpr(self) -> String {
        let mut printed = String::new();
        let has_children = |node: Node<'_, T>| node.children().next().is_some();
        for event in self.walk() {
            match event {
                Event::Enter(node) if !node.is_skipped() => {
                    if node != self {
                        printed.push(' ');
                    }
                    if has_children(node) {
                        printed.push('(');
                    }
                    node.print_head(&mut printed);
                }
                Event::Leave(node) if has_children(node) => printed.push(')'),
                _ => {}
            }
        }
        printed
    }

    fn print_head(self, printed: &mut String) {
        let text = self.spelling().map_or_else(|| self.slice(), Into::into);
        match self.kind() {
            NodeKind::Rule(name) => printed.push_str(name),
            NodeKind::Error => printed.push_str("<error>"),
            NodeKind::Missing(name) => printed.extend(["<missing ", name, ">"]),
            _ if self.tag().kind() == END && self.spelling().is_none() => printed.push_str("<EOF>"),
            NodeKind::Token(name) if self.tree.has_lines && self.span().range().is_empty() => {
                printed.extend(["<", name, ">"]);
            }
            _ if !text.is_str() => printed.push_str(&text.to_string()),
            _ => text.as_str().chars().for_each(|character| match character {
                '\t' | '\n' | '\r' => printed.extend(character.escape_default()),
                _ => printed.push(character),
            }),
        }
    }

    /// An indented line for the node and for each one in it, with kind, span and a token's text.
    #[must_use]
    pub fn dump(self) -> String {
        let (mut printed, mut depth) = (String::new(), 0);
        for event in self.walk() {
            match event {
                Event::Enter(node) => {
                    printed += &match depth {
                        ..=MAX_INDENTATION => format!("{:1$}{node:?}\n", "", 2 * depth),
                        _ => format!("[depth {depth}] {node:?}\n"),
                    };
                    depth += 1;
                }
                Event::Leave(_) => depth -= 1,
            }
        }
        printed
    }
}
