//! Runs a grammar's text through the pipeline and the interpreter, and gives the results as plain data.

use std::collections::BTreeSet;

use parsegen_core::ambiguity::Verdict;
use parsegen_core::diagnostic::{Diagnostic, Severity, has_errors};
use parsegen_core::grammar::{Grammar, RuleId, TokenId};
use parsegen_core::interpret::Interpreter;
use parsegen_core::machine::Marker;
use parsegen_core::pipeline::{self, Analysis};
use parsegen_core::{ambiguity, check, decide, read, rewrite};
use parsegen_runtime::Error;

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// The value, the blocks of the actions in the order they ran, and the tree if there is one.
    Parsed {
        value: String,
        actions: Vec<String>,
        tree: Option<String>,
    },
    Failed {
        offset: usize,
        expected: BTreeSet<String>,
    },
}

pub struct Subject {
    grammar: Grammar,
    analysis: Analysis,
}

impl Subject {
    pub fn new(options: &str, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let grammar = read::bnf_with(options, text);
        let mut diagnostics = Vec::new();
        let analysis = pipeline::analyze(&grammar, &mut diagnostics);
        diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        analysis.map(|analysis| Self { grammar, analysis }).ok_or(diagnostics)
    }

    /// A parser for the rule with this index.
    pub fn parser(&self, rule: usize) -> impl Fn(&str) -> Outcome {
        let (interpreter, rule) =
            (Interpreter::new(&self.grammar, &self.analysis).unwrap(), RuleId(rule as u32));
        move |input| {
            let tree = self.grammar.options.tree.then(|| interpreter.tree(rule, input));
            let tree_failure = tree.as_ref().and_then(|tree| tree.errors().first().map(failure));
            match interpreter.values(rule, input) {
                Ok(evaluation) => {
                    assert_eq!(tree_failure, None, "only the tree of {input:?} has an error");
                    let actions = evaluation.actions.iter().map(|&marker| self.block(marker)).collect();
                    Outcome::Parsed {
                        value: evaluation.value,
                        actions,
                        tree: tree.map(|tree| tree.to_sexpr()),
                    }
                }
                Err(error) => {
                    let outcome = failure(&error);
                    assert!(
                        tree.is_none() || tree_failure.as_ref() == Some(&outcome),
                        "on {input:?} the tree has {tree_failure:?}, not {outcome:?}"
                    );
                    outcome
                }
            }
        }
    }

    fn block(&self, marker: Marker) -> String {
        let (Marker::Node(id) | Marker::LateNode(id) | Marker::GroupAction(id)) = marker else {
            unreachable!("no token has an action")
        };
        let action = self.grammar.alternatives[id].action.as_ref().expect("it ran");
        action.block.tokens.to_string().replace(['{', ' ', '}'], "")
    }
}

fn failure(error: &Error) -> Outcome {
    Outcome::Failed { offset: error.span().start, expected: error.expected().map(str::to_owned).collect() }
}

pub enum Judgement {
    Unambiguous,
    Ambiguous(Vec<String>),
    NotProven,
    /// Refused before the question came up.
    Refused(Vec<Diagnostic>),
}

pub fn judge(options: &str, text: &str) -> Judgement {
    let grammar = read::bnf_with(options, text);
    let mut diagnostics = Vec::new();
    check::check(&grammar, &mut diagnostics);
    let machine = (!has_errors(&diagnostics)).then(|| rewrite::rewrite(&grammar, &mut diagnostics)).flatten();
    diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
    let Some(machine) = machine else { return Judgement::Refused(diagnostics) };
    let spell = |tokens: &Vec<TokenId>| {
        tokens.iter().filter_map(|&token| grammar.tokens[token].literal.clone()).collect()
    };
    match ambiguity::check(&grammar, &machine, &decide::decide(&grammar, &machine), &mut diagnostics) {
        Verdict::Unambiguous(_) => Judgement::Unambiguous,
        Verdict::Ambiguous(sentences) => Judgement::Ambiguous(sentences.iter().map(spell).collect()),
        Verdict::NotProven => Judgement::NotProven,
    }
}
