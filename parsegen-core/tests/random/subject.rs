//! Runs a grammar's text through the pipeline and the interpreter, and gives the results as plain data.

use std::collections::BTreeSet;

use parsegen_core::ambiguity::Verdict;
use parsegen_core::analysis::Analysis;
use parsegen_core::diagnostic::{Diagnostic, Severity};
use parsegen_core::grammar::{AlternativeId, Encoding, Grammar, RuleId};
use parsegen_core::interpret::Interpreter;
use parsegen_core::machine::Marker;
use parsegen_core::pipeline;
use parsegen_runtime::__private::Slice;
use parsegen_runtime::{Error, NodeKind};

use crate::letters;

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

pub enum Judgement {
    Unambiguous(Subject),
    NotProven(Subject),
    /// Each error, with its sentence in letters.
    Ambiguous(Vec<(String, Diagnostic)>),
    Refused(Vec<Diagnostic>),
}

pub struct Subject {
    pub grammar: Grammar,
    pub analysis: Analysis,
}

impl Subject {
    pub fn judge(options: &str, text: &str, thresholds: u64) -> Judgement {
        let (grammar, mut errors) = (testing::bnf_with(options, text), Vec::new());
        let thresholds = testing::lowered_thresholds(thresholds);
        let findings = pipeline::examine_with(&grammar, &thresholds, &mut errors);
        let is_in_doubt = findings.judge(&grammar, &mut errors) == Some(Verdict::NotProven);
        if let Some(analysis) = findings.prepare(&grammar, thresholds, &mut errors) {
            let subject = Self { grammar, analysis };
            return if is_in_doubt { Judgement::NotProven(subject) } else { Judgement::Unambiguous(subject) };
        }
        errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
        if errors.iter().any(|error| error.code != "ambiguous") {
            return Judgement::Refused(errors);
        }
        let sentence = |error: &Diagnostic| {
            let spaced = error.message.split('`').nth(3).unwrap_or_default().replace('&', "& ");
            spaced.split_whitespace().map(|word| char::from(letters::of_word(word))).collect()
        };
        Judgement::Ambiguous(errors.into_iter().map(|error| (sentence(&error), error)).collect())
    }

    /// The same grammar, which has been accepted as text, with the option `bytes`.
    pub fn in_bytes(options: &str, text: &str, thresholds: u64) -> Self {
        match Self::judge(&format!("bytes, {options}"), &letters::grammar_in_bytes(text), thresholds) {
            Judgement::Unambiguous(subject) | Judgement::NotProven(subject) => subject,
            _ => panic!("it is refused only as bytes"),
        }
    }

    pub fn interpreter(&self) -> Interpreter<'_> {
        let holds = |guard: AlternativeId, next: &str| {
            let text =
                self.grammar.alternatives[guard].guard.as_ref().expect("it is a guard").tokens.to_string();
            (text.split('"').nth(1) == Some(next)) == text.contains("==")
        };
        let guards = self.grammar.alternatives.iter().filter(|(_, alternative)| alternative.guard.is_some());
        let outcomes =
            Vec::from_iter(guards.map(|(guard, _)| (guard, ["x", "yy", ""].map(|next| holds(guard, next)))));
        Interpreter::new(&self.grammar, &self.analysis).unwrap().with_guards(move |guard, next| {
            let own = outcomes.iter().find(|it| it.0 == guard).expect("it is a guard").1;
            own[["x", "yy"].iter().position(|name| *name == next).unwrap_or(2)]
        })
    }

    /// The rule and the text, without spaces, of each node in the tree of an input that parses.
    pub fn nodes(&self, rule: usize, input: &str) -> Option<Vec<(String, String)>> {
        let (interpreter, (text, _)) = (self.interpreter(), letters::spell(input));
        let tree = interpreter.tree(RuleId(rule as u32), &text);
        let nodes = tree.root().preorder().filter_map(|node| match node.kind() {
            NodeKind::Rule(name) => Some((name.to_owned(), node.text().replace(' ', ""))),
            _ => None,
        });
        tree.errors().is_empty().then(|| nodes.collect())
    }

    /// A parser for the rule with this index, which takes an input in letters.
    pub fn parser(&self, rule: usize) -> impl Fn(&str) -> Outcome {
        let (interpreter, rule) = (self.interpreter(), RuleId(rule as u32));
        move |input| {
            let text = letters::spell(input).0;
            let bytes = (self.grammar.options.encoding == Encoding::Bytes).then(|| letters::in_bytes(&text));
            let input = bytes.as_deref().map_or(Slice::from(&text), Slice::from);
            let tree = self.grammar.options.tree.then(|| interpreter.tree(rule, input));
            let tree_failure = tree.as_ref().and_then(|tree| tree.errors().first().map(failure));
            match interpreter.values(rule, input) {
                Ok(evaluation) => {
                    assert_eq!(tree_failure, None, "only the tree of {input:?} has an error");
                    let actions = evaluation.actions.iter().map(|&marker| self.block(marker)).collect();
                    Outcome::Parsed {
                        value: letters::from_bytes(&evaluation.value),
                        actions,
                        tree: tree.map(|tree| letters::from_bytes(&tree.to_sexpr())),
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

/// A split literal is named by its first character.
fn failure(error: &Error) -> Outcome {
    let expected = error.expected().map(|name| letters::from_bytes(name).replace("&&", "&")).collect();
    Outcome::Failed { offset: error.span().start, expected }
}
