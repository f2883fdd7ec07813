//! A tree and its errors as one JSON object. It is written as it is walked, since serde would recurse.

use std::io::{self, Write};

use parsegen_runtime::{Error, ErrorKind, NodeKind, Span};
use serde_json::{Value, json};

use super::Tree;
use crate::markup;

pub fn write(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"{{"errors":{},"tree":"#, Value::from_iter(tree.errors.iter().map(error)))?;
    for visit in tree.walk() {
        let (kind, name) = match visit.node.kind {
            NodeKind::Rule(name) => ("rule", name),
            NodeKind::Token(name) => ("token", name),
            NodeKind::Missing(name) => ("missing", name),
            _ => ("error", ""),
        };
        let is_first_child = visit.parent.is_none_or(|parent| parent + 1 == visit.index);
        let (comma, Span { start, end }) = (if is_first_child { "" } else { "," }, visit.node.span);
        write!(
            out,
            r#"{comma}{{"kind":"{kind}","name":{},"start":{start},"end":{end},"#,
            markup::json(name)
        )?;
        match visit.node.kind {
            NodeKind::Token(_) | NodeKind::Missing(_) => {
                write!(out, r#""text":{}}}"#, markup::json(&tree.text.get(start..end).to_string()))?
            }
            _ => write!(out, r#""children":[{}"#, if visit.node.size == 1 { "]}" } else { "" })?,
        }
        write!(out, "{}", "]}".repeat(visit.closes))?;
    }
    writeln!(out, "}}")
}

fn error(error: &Error) -> Value {
    let kind = match error.kind() {
        ErrorKind::Lexical => "lexical",
        ErrorKind::Limit => "limit",
        _ => "syntax",
    };
    json!({
        "kind": kind,
        "message": error.message(),
        "line": error.line(),
        "column": error.column(),
        "start": error.span().start,
        "end": error.span().end,
        "expected": Vec::from_iter(error.expected()),
        "opening": error.opening().map(|Span { start, end }| json!({ "start": start, "end": end })),
        "fix": error.fix().map(|fix| json!({
            "title": fix.to_string(),
            "line": fix.line(),
            "column": fix.column(),
            "start": fix.span().start,
            "end": fix.span().end,
            "replacement": fix.replacement(),
        })),
    })
}
