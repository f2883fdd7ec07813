//! The workloads, and the texts that each is measured on.

use crate::inputs;
use fastrand::Rng;
use std::path::Path;
use std::{fs, io};

const LARGE_BYTES: usize = 2_000_000;
const SMALL_BYTES: std::ops::RangeInclusive<usize> = 90..=110;
/// Too many for the branch predictor to learn by heart.
const SMALL_TEXTS: usize = 5_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    JsonValue,
    JsonCheck,
    ExprEval,
    StmtsAst,
    JsonTree,
    StmtsTree,
}

/// What one timed sample parses: a large text, or many small ones.
pub struct Input {
    /// The workload, and the file if there is one.
    pub label: String,
    pub texts: Vec<String>,
}

impl Input {
    pub fn bytes(&self) -> usize {
        self.texts.iter().map(String::len).sum()
    }
}

impl Workload {
    /// The workloads whose values are built by actions.
    pub const VALUES: &[Self] = &[Self::JsonValue, Self::JsonCheck, Self::ExprEval, Self::StmtsAst];
    /// The workloads that build a library's own syntax tree.
    pub const TREES: &[Self] = &[Self::JsonTree, Self::StmtsTree];

    pub fn name(self) -> &'static str {
        match self {
            Self::JsonValue => "json-value",
            Self::JsonCheck => "json-check",
            Self::ExprEval => "expr-eval",
            Self::StmtsAst => "stmts-ast",
            Self::JsonTree => "json-tree",
            Self::StmtsTree => "stmts-tree",
        }
    }

    /// A random sentence of at least `bytes` bytes.
    pub fn generate(self, random: &mut Rng, bytes: usize) -> String {
        match self {
            Self::JsonValue | Self::JsonCheck | Self::JsonTree => inputs::json(random, bytes),
            Self::ExprEval => inputs::arithmetic(random, bytes),
            Self::StmtsAst | Self::StmtsTree => inputs::program(random, bytes),
        }
    }

    /// A generated text and, for JSON, each `.json` file in `data`.
    pub fn large_inputs(self, data: Option<&Path>) -> io::Result<Vec<Input>> {
        let generated = self.generate(&mut Rng::with_seed(1), LARGE_BYTES);
        let mut inputs = vec![Input { label: self.name().into(), texts: vec![generated] }];
        if let (Self::JsonValue | Self::JsonCheck | Self::JsonTree, Some(folder)) = (self, data) {
            for file in fs::read_dir(folder)? {
                let path = file?.path();
                if let Some(stem) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")) {
                    let label = format!("{} {stem}", self.name());
                    inputs.push(Input { label, texts: vec![fs::read_to_string(&path)?] });
                }
            }
        }
        inputs.sort_by(|left, right| left.label.cmp(&right.label));
        Ok(inputs)
    }

    /// Texts of about 100 bytes, on which the cost of setting up a parse shows.
    pub fn small_input(self) -> Input {
        let mut random = Rng::with_seed(2);
        let texts = std::iter::repeat_with(|| self.generate(&mut random, *SMALL_BYTES.start()));
        let texts = texts.filter(|text| SMALL_BYTES.contains(&text.len())).take(SMALL_TEXTS).collect();
        Input { label: self.name().into(), texts }
    }
}
