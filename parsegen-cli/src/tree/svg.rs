//! A tree as a picture: each subtree has a strip of its own, and the tokens stand in one row at the bottom.

use std::io::{self, Write};

use parsegen_runtime::NodeKind;
use unicode_width::UnicodeWidthStr;

use super::Tree;
use crate::markup::xml;

// In pixels.
const CHARACTER: usize = 9;
const PADDING: usize = 9;
const GAP: usize = 10;
const BOX: usize = 26;
const ROW: usize = 52;
const MARGIN: usize = 16;

const STYLE: &str = "\
text { font: 15px ui-monospace, 'DejaVu Sans Mono', Menlo, Consolas, monospace; text-anchor: middle; \
white-space: pre; fill: #1f2937 }
path { fill: none; stroke: #94a3b8; stroke-width: 1.5 }
rect { stroke-width: 1.5 }
.rule rect { fill: #e0ecff; stroke: #5b8def; rx: 4px }
.token rect { fill: #dcf5e3; stroke: #3fa663; rx: 13px }
.fault rect { fill: #ffe4e4; stroke: #dc4c4c; stroke-dasharray: 4 3; rx: 4px }";

#[derive(Clone, Copy, Default)]
struct Shape {
    parent: Option<usize>,
    row: usize,
    /// Of its own box.
    width: usize,
    /// Of the strips of its children together.
    children_width: usize,
    /// Where the strip of its next child starts.
    left: usize,
    center: usize,
}

pub fn write(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    let shapes = lay_out(tree);
    let width = shapes.first().map_or(0, Shape::strip) + 2 * MARGIN;
    let height = shapes.iter().map(Shape::top).max().unwrap_or(0) + BOX + MARGIN;
    let size = format!(r#"width="{width}" height="{height}""#);
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">"#)?;
    writeln!(out, "<style>\n{STYLE}\n</style>\n<rect {size} rx=\"8\" fill=\"#fff\"/>")?;
    for (&node, shape) in tree.nodes.iter().zip(&shapes) {
        let (x, y) = (shape.center, shape.top());
        if let Some(parent) = shape.parent.map(|parent| &shapes[parent]) {
            let (from, start, end) = (parent.center, parent.top() + BOX, parent.top() + ROW);
            let middle = start.midpoint(end);
            writeln!(out, r#"<path d="M{from} {start}C{from} {middle} {x} {middle} {x} {end}V{y}"/>"#)?;
        }
        let (class, title) = match node.kind {
            NodeKind::Rule(name) => ("rule", name),
            NodeKind::Token(name) => ("token", name),
            _ => ("fault", "error"),
        };
        let (left, width, baseline) = (x - shape.width / 2, shape.width, y + BOX - 8);
        write!(out, r#"<g class="{class}"><title>{} {:?}</title>"#, xml(title), node.span.range())?;
        write!(out, r#"<rect x="{left}" y="{y}" width="{width}" height="{BOX}"/>"#)?;
        writeln!(out, r#"<text x="{x}" y="{baseline}">{}</text></g>"#, xml(&tree.label(node)))?;
    }
    writeln!(out, "</svg>")
}

fn lay_out(tree: &Tree) -> Vec<Shape> {
    let bottom = tree.walk().map(|visit| visit.depth).max().unwrap_or(0);
    let mut shapes = Vec::from_iter(tree.walk().map(|visit| Shape {
        parent: visit.parent,
        row: if matches!(visit.node.kind, NodeKind::Token(_) | NodeKind::Missing(_)) {
            bottom
        } else {
            visit.depth
        },
        width: (tree.label(visit.node).width() * CHARACTER + 2 * PADDING).next_multiple_of(2),
        ..Shape::default()
    }));
    for index in (0..shapes.len()).rev() {
        if let Some(parent) = shapes[index].parent {
            shapes[parent].children_width += shapes[index].strip();
        }
    }
    for index in 0..shapes.len() {
        let Shape { parent, children_width, .. } = shapes[index];
        let (left, strip) = (parent.map_or(MARGIN, |parent| shapes[parent].left), shapes[index].strip());
        parent.into_iter().for_each(|parent| shapes[parent].left += strip);
        (shapes[index].left, shapes[index].center) = (left + (strip - children_width) / 2, left + strip / 2);
    }
    // A parent moves over the middle of its outer children, as far as its strip allows.
    let mut last_child = vec![None; shapes.len()];
    for index in (0..shapes.len()).rev() {
        if let Some(last) = last_child[index] {
            let Shape { center, width, .. } = shapes[index];
            let slack = (shapes[index].strip() - width - GAP) / 2;
            shapes[index].center =
                shapes[index + 1].center.midpoint(last).clamp(center - slack, center + slack);
        }
        if let Some(parent) = shapes[index].parent {
            last_child[parent].get_or_insert(shapes[index].center);
        }
    }
    shapes
}

impl Shape {
    fn strip(&self) -> usize {
        self.children_width.max(self.width + GAP)
    }

    fn top(&self) -> usize {
        MARGIN + self.row * ROW
    }
}
