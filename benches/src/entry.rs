//! An entry: one parser on one workload, behind a signature that all share.

use crate::model::{Json, Stmt};
use crate::workload::Workload;

pub const PARSEGEN: &str = "parsegen";
pub const HAND_TUNED: &str = "hand-tuned";
pub const SERDE_JSON: &str = "serde_json";
pub const SIMD_JSON: &str = "simd-json";

#[derive(Clone, Copy)]
pub struct Entry {
    pub workload: Workload,
    pub name: &'static str,
    pub parse: for<'a> fn(&'a str) -> Result<Output<'a>, String>,
}

impl Entry {
    /// Whether this is another parsing library, rather than parsegen or a yardstick.
    pub fn is_peer(&self) -> bool {
        ![PARSEGEN, HAND_TUNED, SERDE_JSON, SIMD_JSON].contains(&self.name)
    }
}

/// A tree in a library's own form.
pub trait SyntaxTree {
    /// How many nodes and tokens it holds.
    fn elements(&self) -> usize;
}

pub enum Output<'a> {
    Json(Json<'a>),
    Valid(()),
    Lines(Vec<i64>),
    Program(Vec<Stmt<'a>>),
    Serde(serde_json::Value),
    Syntax(Box<dyn SyntaxTree + 'a>),
}

impl<'a> Output<'a> {
    pub fn syntax(tree: impl SyntaxTree + 'a) -> Self {
        Self::Syntax(Box::new(tree))
    }

    /// Whether the two are the same, as far as their types let them be compared.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Json(left), Self::Json(right)) => left == right,
            (Self::Lines(left), Self::Lines(right)) => left == right,
            (Self::Program(left), Self::Program(right)) => left == right,
            _ => true,
        }
    }
}
