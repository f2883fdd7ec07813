//! An open text, and the answers to an editor's questions about it.

use parsegen::{Error, Span};
use serde_json::{Value, json};

use crate::grammar::toy;
use crate::scopes;

/// The protocol's numbers for the kinds of completion.
const VARIABLE: u8 = 6;
const KEYWORD: u8 = 14;

pub struct Document {
    text: String,
    /// The offset of each line.
    lines: Vec<usize>,
}

impl Document {
    pub fn new(text: &str) -> Self {
        let breaks = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        Self { text: text.to_owned(), lines: [0].into_iter().chain(breaks.map(|(at, _)| at + 1)).collect() }
    }

    /// The syntax errors, and the undefined names in all that could be parsed.
    pub fn diagnostics(&self) -> Vec<Value> {
        let (stmts, errors) = toy::recover::file(&self.text);
        let undefined = scopes::undefined(&stmts.unwrap_or_default());
        let undefined =
            undefined.iter().map(|(name, span)| self.diagnostic(*span, &format!("`{name}` is not defined")));
        errors
            .iter()
            .map(|error| self.diagnostic(error.message_span(), error.message()))
            .chain(undefined)
            .collect()
    }

    /// The repair of each error that touches `range`, unless only the author can tell its text.
    pub fn quick_fixes(&self, uri: &str, range: &Value) -> Option<Value> {
        let (start, end) = (self.offset(&range["start"])?, self.offset(&range["end"])?);
        let action = |error: &Error| {
            let fix = error.fix().filter(|fix| fix.span().start <= end && start <= fix.span().end)?;
            let edit = json!({ "range": self.range(fix.span()), "newText": fix.replacement()? });
            Some(json!({
                "title": fix.to_string(),
                "kind": "quickfix",
                "diagnostics": [self.diagnostic(error.message_span(), error.message())],
                "edit": { "changes": { uri: [edit] } },
            }))
        };
        Some(toy::recover::file(&self.text).1.iter().filter_map(action).collect())
    }

    /// The keywords that could come at `position`, and the names in scope if one could.
    pub fn completions(&self, position: &Value) -> Option<Value> {
        let offset = self.offset(position)?;
        let completion = toy::complete::file(&self.text, offset);
        let keywords = completion.literals().filter(|literal| literal.starts_with(char::is_alphabetic));
        // With a name at the cursor, the block that is being written reaches round it, even if it is not closed yet.
        let typed = format!("{}_ {}", &self.text[..offset], &self.text[offset..]);
        let stmts = completion.rules().any(|rule| rule == "reference").then(|| toy::recover::file(&typed).0);
        let names = scopes::visible(&stmts.flatten().unwrap_or_default(), offset);
        let items =
            keywords.map(|keyword| (keyword, KEYWORD)).chain(names.into_iter().map(|name| (name, VARIABLE)));
        let range = self.range(completion.span());
        let item = |(label, kind)| json!({ "label": label, "kind": kind, "textEdit": { "range": range, "newText": label } });
        Some(items.map(item).collect())
    }

    fn diagnostic(&self, span: Span, message: &str) -> Value {
        json!({ "range": self.range(span), "severity": 1, "message": message })
    }

    fn range(&self, span: Span) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    /// The protocol counts lines from 0, and characters in units of UTF-16.
    fn position(&self, offset: usize) -> Value {
        let line = self.lines.partition_point(|&start| start <= offset) - 1;
        json!({ "line": line, "character": self.text[self.lines[line]..offset].encode_utf16().count() })
    }

    /// A position past the end of its line stands for that end.
    fn offset(&self, position: &Value) -> Option<usize> {
        let (line, character) = (position["line"].as_u64()?, position["character"].as_u64()?);
        let start = self.lines.get(line as usize).copied().unwrap_or(self.text.len());
        let mut units = 0;
        let length = self.text[start..].find(|next: char| {
            units += next.len_utf16() as u64;
            units > character || matches!(next, '\n' | '\r')
        });
        Some(length.map_or(self.text.len(), |length| start + length))
    }
}
