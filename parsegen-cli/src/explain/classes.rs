//! The classes that the grammar as written belongs to. Precedence, marks and guards count for nothing here.

use std::io::{self, Write};

use parsegen_core::ambiguity::Verdict;
use parsegen_core::lr::{Method, Sets, Summary, Table};

use super::INDENT;
use super::top_down::{self, TopDown};
use crate::decisions::Lookahead;
use crate::layout::{self, counted};
use crate::progress;
use crate::textbook::ll1::Ll1;
use crate::textbook::{Lists, Plain};

pub struct Classes {
    rows: Vec<(&'static str, Answer)>,
    /// What the generated parser needs.
    rewritten: Option<Lookahead>,
    is_ambiguous: bool,
    /// The first LR class whose table has no conflict once precedence is applied.
    pub settled_by_precedence: Option<&'static str>,
}

/// Each with its reason.
#[derive(Clone)]
enum Answer {
    Yes(String),
    No(String),
    Unknown(String),
}

impl Classes {
    pub fn new(plain: &Plain, sets: &Sets, table: &Ll1, top_down: Option<&TopDown>) -> Self {
        let mut classes = Self {
            rows: ["LL(1)", "LL(k)", "LL(*)"]
                .into_iter()
                .zip(top_down_answers(plain, sets, table, top_down))
                .collect(),
            rewritten: top_down.map(|top_down| top_down::lookahead(&top_down.decided)),
            is_ambiguous: top_down.is_some_and(|top_down| matches!(top_down.verdict, Verdict::Ambiguous(_))),
            settled_by_precedence: None,
        };
        classes.add_bottom_up(&Plain::new(plain.subject, &plain.subject.starts, Lists::LeftRecursive));
        classes
    }

    /// A class that the grammar is in, which proves that it is unambiguous.
    pub fn first_member(&self) -> Option<&'static str> {
        self.rows.iter().find(|(_, answer)| matches!(answer, Answer::Yes(_))).map(|&(class, _)| class)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.rows.iter().map(|(class, answer)| match answer {
            Answer::Yes(why) => [class, "yes", &**why].map(String::from),
            Answer::No(why) => [class, "no", &**why].map(String::from),
            Answer::Unknown(why) => [class, "unknown", &**why].map(String::from),
        });
        layout::table(INDENT, &Vec::from_iter(rows), out)?;
        match (&self.rewritten, self.is_ambiguous) {
            (None, _) => Ok(()),
            (Some(method), false) => writeln!(out, "\n{INDENT}After rewriting, the parser is {method}."),
            (Some(method), true) => writeln!(
                out,
                "\n{INDENT}The grammar is ambiguous, and so in no class. A parser that always takes the first of two\n\
                 {INDENT}readings makes its choices by {method} lookahead."
            ),
        }
    }

    fn add_bottom_up(&mut self, plain: &Plain) {
        let methods = [
            ("LR(0)", Method::Lr0),
            ("SLR(1)", Method::Slr),
            ("LALR(1)", Method::Lalr),
            ("LR(1)", Method::Lr1),
        ];
        let mut weaker: Option<Summary> = None;
        for (class, method) in methods {
            let answer = match weaker {
                // A stronger method would meet the same limit.
                None if method != Method::Lr0 => self.rows[self.rows.len() - 1].1.clone(),
                Some(summary) if is_free(summary) => Answer::Yes(String::new()),
                // Merging states never adds a shift/reduce conflict, so splitting them cannot remove one.
                Some(summary) if method == Method::Lr1 && summary.shift_reduce > 0 => {
                    Answer::No("the shift/reduce conflicts of LALR(1) remain".to_owned())
                }
                _ => {
                    let (summary, answer) = self.try_method(plain, class, method);
                    weaker = summary;
                    answer
                }
            };
            self.rows.push((class, answer));
        }
    }

    fn try_method(
        &mut self,
        plain: &Plain,
        class: &'static str,
        method: Method,
    ) -> (Option<Summary>, Answer) {
        let automaton = match plain.try_automaton(method) {
            Ok(automaton) => automaton,
            Err(error) => return (None, Answer::Unknown(error.to_string())),
        };
        let summary = Table::grouped_by(&plain.bnf, &automaton, |_, _, _| None).summary();
        let answer = if is_free(summary) {
            Answer::Yes(counted(summary.states, "state"))
        } else if is_free(plain.table(&automaton).summary()) {
            self.settled_by_precedence.get_or_insert(class);
            Answer::No(format!("{summary}, which precedence settles"))
        } else {
            Answer::No(summary.to_string())
        };
        (Some(summary), answer)
    }
}

fn is_free(summary: Summary) -> bool {
    summary.shift_reduce + summary.reduce_reduce == 0
}

/// For LL(1), LL(k) and LL(*).
fn top_down_answers(plain: &Plain, sets: &Sets, table: &Ll1, top_down: Option<&TopDown>) -> [Answer; 3] {
    let yes = |why: &str| Answer::Yes(why.to_owned());
    let no = |why: &str| Answer::No(why.to_owned());
    let unknown = |why: &str| Answer::Unknown(why.to_owned());
    if table.conflicts() == 0 {
        return [yes(""), yes("k = 1"), yes("")];
    }
    let one = no(&format!("{} with several productions", counted(table.conflicts(), "cell")));
    let both = |answer: Answer| [one.clone(), answer.clone(), answer];
    let Some(top_down) = top_down else { return both(unknown("the grammar has errors")) };
    if top_down.cycles.iter().flatten().any(|&rule| !sets.productions(plain.nonterminals[rule]).is_empty()) {
        return both(no("it is left-recursive"));
    }
    if matches!(top_down.verdict, Verdict::Ambiguous(_)) {
        return both(no("it is ambiguous"));
    }
    match progress::during("analysing the grammar", || top_down::lookahead_as_written(&plain.subject.grammar))
    {
        Some(Lookahead::Fixed(tokens)) => [one, yes(&format!("k = {} suffices", tokens.max(2))), yes("")],
        Some(Lookahead::Cyclic) => [one, unknown("no k was found"), yes("")],
        Some(Lookahead::Adaptive) => both(unknown("no table was found for some choice")),
        None => both(no("two ways through a choice can read the same tokens")),
    }
}
