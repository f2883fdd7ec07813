//! A tree for Graphviz.

use std::io::{self, Write};

use parsegen_runtime::NodeKind;

use super::Tree;
use crate::markup;

pub fn write(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "digraph tree {{")?;
    writeln!(
        out,
        "  ordering=out; node [fontname=monospace, shape=box, height=0.3, width=0.3]; edge [dir=none];"
    )?;
    for visit in tree.walk() {
        let style = match visit.node.kind {
            NodeKind::Rule(_) => "shape=plaintext",
            NodeKind::Token(_) => "style=rounded",
            _ => "style=dashed, color=red",
        };
        writeln!(out, "  n{} [label=\"{}\", {style}];", visit.index, markup::dot(&tree.label(visit.node)))?;
        if let Some(parent) = visit.parent {
            writeln!(out, "  n{parent} -> n{};", visit.index)?;
        }
    }
    writeln!(out, "}}")
}
