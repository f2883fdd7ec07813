//! The values of a document, and the rules by which keys and headers may add to a table.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use parsegen::{ActionError, Span};

use crate::datetime::Datetime;

const MAX_KEY_PARTS: usize = 80;

#[derive(Debug, PartialEq)]
pub enum Value<'a> {
    String(Cow<'a, str>),
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Datetime(Datetime),
    Array(Vec<Value<'a>>),
    Table(Table<'a>),
}

#[derive(PartialEq)]
pub struct Table<'a> {
    pub entries: BTreeMap<Cow<'a, str>, Value<'a>>,
    origin: Origin,
}

/// How a table came to be, which settles what may still add to it.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// As `a` does in `[a.b]`. A header of its own may follow.
    Parent,
    Header,
    /// By `[[a]]`.
    Element,
    /// As `a` does in `a.b = 1`.
    Dotted,
    Inline,
}

pub type Name<'a> = (Cow<'a, str>, Span);
pub type Pair<'a> = (Key<'a>, Value<'a>);

pub struct Key<'a> {
    pub parents: Vec<Name<'a>>,
    pub last: Name<'a>,
}

/// A header, and the pairs under it.
pub struct Section<'a> {
    pub key: Key<'a>,
    pub is_element: bool,
    pub pairs: Vec<Pair<'a>>,
}

impl<'a> Key<'a> {
    pub fn then(mut self, last: Name<'a>) -> Result<Self, String> {
        self.parents.push(self.last);
        if self.parents.len() == MAX_KEY_PARTS {
            return Err(format!("this key has more than {MAX_KEY_PARTS} parts"));
        }
        Ok(Self { last, ..self })
    }
}

impl<'a> Table<'a> {
    fn empty(origin: Origin) -> Self {
        Self { entries: BTreeMap::new(), origin }
    }

    /// The root, or an inline table.
    pub fn new(pairs: Vec<Pair<'a>>) -> Result<Self, ActionError> {
        let mut table = Self::empty(Origin::Inline);
        table.add_pairs(pairs)?;
        Ok(table)
    }

    pub fn add(&mut self, Section { key, is_element, pairs }: Section<'a>) -> Result<(), ActionError> {
        let parent = key.parents.into_iter().try_fold(self, Self::parent_of_header)?;
        let table = if is_element { parent.add_element(key.last)? } else { parent.define(key.last)? };
        table.add_pairs(pairs)
    }

    fn add_pairs(&mut self, pairs: Vec<Pair<'a>>) -> Result<(), ActionError> {
        for (Key { parents, last: (name, span) }, value) in pairs {
            match parents.into_iter().try_fold(&mut *self, Self::parent_of_pair)?.entries.entry(name) {
                Entry::Vacant(entry) => _ = entry.insert(value),
                Entry::Occupied(_) => return Err(duplicate(span)),
            }
        }
        Ok(())
    }

    fn parent_of_pair(&mut self, (name, span): Name<'a>) -> Result<&mut Self, ActionError> {
        match self.child(name, Origin::Dotted) {
            Value::Table(table @ Table { origin: Origin::Dotted, .. }) => Ok(table),
            _ => Err(duplicate(span)),
        }
    }

    fn parent_of_header(&mut self, (name, span): Name<'a>) -> Result<&mut Self, ActionError> {
        match self.child(name, Origin::Parent) {
            Value::Table(table) if table.origin != Origin::Inline => Ok(table),
            Value::Array(items) => last_element(items).ok_or_else(|| duplicate(span)),
            _ => Err(duplicate(span)),
        }
    }

    fn define(&mut self, (name, span): Name<'a>) -> Result<&mut Self, ActionError> {
        match self.child(name, Origin::Parent) {
            Value::Table(table @ Table { origin: Origin::Parent, .. }) => {
                table.origin = Origin::Header;
                Ok(table)
            }
            _ => Err(duplicate(span)),
        }
    }

    fn add_element(&mut self, (name, span): Name<'a>) -> Result<&mut Self, ActionError> {
        let entry = self.entries.entry(name);
        let is_new = matches!(entry, Entry::Vacant(_));
        let Value::Array(items) = entry.or_insert(Value::Array(Vec::new())) else {
            return Err(duplicate(span));
        };
        if is_new || last_element(items).is_some() {
            items.push(Value::Table(Self::empty(Origin::Element)));
        }
        last_element(items).ok_or_else(|| duplicate(span))
    }

    /// The value of `name`, which is a new table if there was none.
    fn child(&mut self, name: Cow<'a, str>, origin: Origin) -> &mut Value<'a> {
        self.entries.entry(name).or_insert_with(|| Value::Table(Self::empty(origin)))
    }
}

/// The latest table of an array, if headers have made that.
fn last_element<'t, 'a>(items: &'t mut [Value<'a>]) -> Option<&'t mut Table<'a>> {
    match items.last_mut()? {
        Value::Table(table @ Table { origin: Origin::Element, .. }) => Some(table),
        _ => None,
    }
}

fn duplicate(span: Span) -> ActionError {
    ActionError::at(span, "this key is already defined")
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.fmt(formatter)
    }
}
