//! What stands in a local instead of a value of the user's type.

use std::fmt;

use parsegen_runtime::__private::tree::Mark;
use parsegen_runtime::Span;

#[derive(Clone, Default)]
pub enum Value {
    /// Not set yet, or used up. It shows in a result only if the plan is one that Rust would refuse.
    #[default]
    Moved,
    Offset(usize),
    Mark(Mark),
    Span(Span),
    List(Vec<String>),
    Shown(String),
}

impl Value {
    /// Uses the value as Rust would: a position is copied, and anything else moves.
    pub fn take(&mut self) -> Value {
        match self {
            Value::Offset(_) | Value::Mark(_) | Value::Span(_) => self.clone(),
            _ => std::mem::take(self),
        }
    }

    /// `head(a, b)`.
    pub fn applied(head: &str, operands: &[Value]) -> Value {
        Value::Shown(format!("{head}({})", Vec::from_iter(operands.iter().map(Value::to_string)).join(", ")))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Moved | Value::Mark(_) => formatter.write_str("<no value>"),
            Value::Offset(offset) => write!(formatter, "{offset}"),
            Value::Span(span) => write!(formatter, "{:?}", span.range()),
            Value::List(items) => write!(formatter, "[{}]", items.join(", ")),
            Value::Shown(text) => formatter.write_str(text),
        }
    }
}
