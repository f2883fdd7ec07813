//! A syntax tree as the command prints it. It is flat, so that no format recurses.

mod dot;
mod json;
mod svg;
mod text;

use std::io::{self, Write};

use parsegen_runtime::__private::Slice;
use parsegen_runtime::{Error, Event, NodeKind, Span};

use crate::layout::excerpt;

/// A picture cuts a token's text to this many columns.
const MAX_LABEL: usize = 40;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// A line for each node
    #[default]
    Text,
    /// One line, as `Tree::to_sexpr` and ANTLR print it
    Sexpr,
    /// The tree and the errors, with spans
    Json,
    /// For Graphviz
    Dot,
    /// A picture
    Svg,
}

pub struct Tree<'a> {
    pub text: Slice<'a>,
    /// In pre-order, without skipped tokens.
    pub nodes: Vec<Node<'a>>,
    pub errors: Vec<Error>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub kind: NodeKind<'a>,
    pub span: Span,
    /// How many nodes it has, with itself.
    pub size: usize,
}

/// A node on a walk in pre-order.
struct Visit<'a> {
    index: usize,
    node: Node<'a>,
    parent: Option<usize>,
    depth: usize,
    is_last_child: bool,
    /// How many of its ancestors end with it.
    closes: usize,
}

impl<'a> Tree<'a> {
    pub fn of(tree: &'a parsegen_runtime::Tree<'a>, text: Slice<'a>) -> Self {
        let (mut nodes, mut open) = (Vec::new(), Vec::new());
        for event in tree.root().walk() {
            match event {
                Event::Enter(node) | Event::Leave(node) if node.is_skipped() => {}
                Event::Enter(node) => {
                    open.push(nodes.len());
                    nodes.push(Node { kind: node.kind(), span: node.span(), size: 1 });
                }
                Event::Leave(_) => {
                    open.pop().into_iter().for_each(|index| nodes[index].size = nodes.len() - index)
                }
            }
        }
        Self { text, nodes, errors: tree.errors().to_vec() }
    }

    /// From nodes that each stand after their children.
    pub fn from_post_order(text: Slice<'a>, post_order: &[Node<'a>], errors: Vec<Error>) -> Self {
        let (mut nodes, mut work) = (Vec::new(), Vec::from_iter(post_order.len().checked_sub(1)));
        while let Some(index) = work.pop() {
            nodes.push(post_order[index]);
            let (first, mut end) = (index + 1 - post_order[index].size, index);
            while end > first {
                work.push(end - 1);
                end -= post_order[end - 1].size;
            }
        }
        Self { text, nodes, errors }
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::indented(self, out),
            Format::Sexpr => text::sexpr(self, out),
            Format::Json => json::write(self, out),
            Format::Dot => dot::write(self, out),
            Format::Svg => svg::write(self, out),
        }
    }

    fn walk(&self) -> impl Iterator<Item = Visit<'a>> {
        let mut open: Vec<usize> = Vec::new();
        self.nodes.iter().enumerate().map(move |(index, &node)| {
            let end = |index: usize| index + self.nodes[index].size;
            let (parent, depth) = (open.last().copied(), open.len());
            open.extend((node.size > 1).then_some(index));
            let closes = std::iter::from_fn(|| open.pop_if(|ancestor| end(*ancestor) == index + 1)).count();
            let is_last_child = parent.is_none_or(|parent| end(parent) == end(index));
            Visit { index, node, parent, depth, is_last_child, closes }
        })
    }

    /// What an s-expression shows of a node, but for its escapes.
    fn head(&self, node: Node<'a>) -> std::borrow::Cow<'a, str> {
        match node.kind {
            NodeKind::Rule(name) => name.into(),
            NodeKind::Missing(name) => format!("<missing {name}>").into(),
            NodeKind::Token(name) if node.span.range().is_empty() => format!("<{name}>").into(),
            NodeKind::Token(_) => self.text.get(node.span.range()).to_string().into(),
            _ => "<error>".into(),
        }
    }

    /// What a picture shows of a node.
    fn label(&self, node: Node<'a>) -> String {
        excerpt(&self.head(node), MAX_LABEL)
    }
}
