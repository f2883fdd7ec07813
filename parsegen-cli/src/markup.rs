//! Keeps the user's text text in HTML, SVG, DOT and JSON.

use crate::layout::visible;

/// For the contents of an element, or of an attribute in double quotes.
pub fn xml(text: &str) -> String {
    escaped(text, |character| match character {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        '"' => Some("&quot;"),
        _ => None,
    })
}

/// For a label in double quotes, where Graphviz reads both backslashes and entities.
pub fn dot(text: &str) -> String {
    escaped(text, |character| match character {
        '&' => Some("&amp;"),
        '"' => Some("\\\""),
        '\\' => Some("\\\\"),
        _ => None,
    })
}

/// With its quotes.
pub fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn escaped(text: &str, escape: impl Fn(char) -> Option<&'static str>) -> String {
    let mut escaped = String::new();
    for character in visible(text) {
        match escape(character) {
            Some(escape) => escaped += escape,
            None => escaped.push(character),
        }
    }
    escaped
}
