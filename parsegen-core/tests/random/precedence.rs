//! Random precedence levels, against an operator-precedence parser written from the notation's manual.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::letters;
use crate::model::Grouping;
use crate::subject::{Judgement, Outcome, Subject};

struct Operator {
    /// 0 is the tightest.
    level: usize,
    grouping: Grouping,
    /// Each `e` is an operand, and any other letter a token.
    shape: String,
    /// Whether its last operand is mentioned through another rule.
    has_helper: bool,
}

/// Panics where the two disagree.
pub fn check(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let operators = operators(&mut random);
    let (options, text) = (["tree", ""][random.usize(..2)], notation(&operators));
    let Judgement::Unambiguous(subject) = Subject::judge(options, &text, 0) else {
        panic!("not unambiguous:\n{text}")
    };
    let parse = subject.parser(0);
    for round in 0..30 {
        let mut input = expression(&operators, &mut random, round / 6 + 1);
        if round % 3 == 0 {
            input.remove(random.usize(..input.len()));
        }
        let found = match parse(&input) {
            Outcome::Parsed { value, .. } => Ok(value),
            Outcome::Failed { offset, expected } => Err((offset, expected)),
        };
        let wanted = reference(&operators, &input)
            .map_err(|offset| (letters::spell(&input).1[offset], expected(&operators, &input[..offset])));
        assert_eq!(found, wanted, "{text}\non {input:?}");
    }
}

/// The operators that start with an operand and those that do not have the same letters, as `-` has two uses.
fn operators(random: &mut Rng) -> Vec<Operator> {
    let (mut operators, mut counts) = (Vec::new(), [0, 0]);
    for level in 0..random.usize(1..=5) {
        let grouping = [Grouping::Left, Grouping::Left, Grouping::Right, Grouping::None][random.usize(..4)];
        for _ in 0..random.usize(1..=2) {
            let shapes = ["e#e", "e#e", "e#e", "#e", "#e", "e#", "e#e:e", "e#e:", "#e:e"];
            let shape = shapes[if grouping == Grouping::None { 0 } else { random.usize(..shapes.len()) }];
            let count = &mut counts[usize::from(shape.starts_with('e'))];
            let shape = shape.replace('#', &char::from(b'J' + *count).to_string());
            *count += 1;
            let has_helper = shape.ends_with('e') && random.u8(..5) == 0;
            operators.push(Operator { level, grouping, shape, has_helper });
        }
    }
    operators
}

fn notation(operators: &[Operator]) -> String {
    let (mut text, mut helpers) =
        (r#"skip " "; pub e: V ::= "n" => { n } | "(" e ")""#.to_owned(), String::new());
    for (index, operator) in operators.iter().enumerate() {
        let word =
            |(place, letter)| if letter == 'e' { format!("x{place}=e") } else { format!("\"{letter}\"") };
        let mut words = Vec::from_iter(operator.shape.char_indices().map(word));
        if operator.has_helper {
            helpers += &format!("h{index}: V ::= e;\n");
            words.last_mut().into_iter().for_each(|last| *last = last.replace("=e", &format!("=h{index}")));
        }
        let opens_level = index == 0 || operators[index - 1].level != operator.level;
        let lead = match operator.grouping {
            _ if !opens_level => "|",
            Grouping::Left => ">",
            Grouping::Right => "> #[right]",
            Grouping::None => "> #[nonassoc]",
        };
        text += &format!("\n  {lead} {} => {{ o{index} }}", words.join(" "));
    }
    format!("{text};\n{helpers}")
}

fn expression(operators: &[Operator], random: &mut Rng, depth: usize) -> String {
    let shape = match random.usize(..8) {
        _ if depth == 0 => "n",
        0 => "n",
        1 => "(e)",
        _ => &operators[random.usize(..operators.len())].shape,
    };
    let expand =
        |letter| if letter == 'e' { expression(operators, random, depth - 1) } else { String::from(letter) };
    shape.chars().map(expand).collect()
}

/// The tokens with which the reference parser gets past `prefix`.
fn expected(operators: &[Operator], prefix: &str) -> BTreeSet<String> {
    let fits = |letter: &char| reference(operators, &format!("{prefix}{letter}")) != Err(prefix.len());
    let tokens = "n():JKLMNOPQRS".chars().filter(fits).map(|letter| format!("\"{letter}\""));
    tokens.chain(reference(operators, prefix).is_ok().then(|| "end of input".to_owned())).collect()
}

/// An operator, or a pair of parentheses, that waits for an operand.
struct Open<'a> {
    operator: Option<(usize, &'a Operator)>,
    operands: Vec<String>,
    /// What is left of its shape.
    rest: &'a str,
}

impl Open<'_> {
    fn admits(&self, next: &Operator) -> bool {
        let binds_tighter = |(_, own): (usize, &Operator)| {
            next.level < own.level || next.level == own.level && own.grouping == Grouping::Right
        };
        self.rest != "e" || self.operator.is_none_or(binds_tighter)
    }

    fn close(self) -> String {
        let operands = self.operands.join(", ");
        self.operator.map_or(operands.clone(), |(index, _)| format!("o{index}({operands})"))
    }
}

/// An operator goes to the innermost open operand whose level admits it. Fails with an offset.
fn reference(operators: &[Operator], input: &str) -> Result<String, usize> {
    let (mut open, mut operand): (Vec<Open>, Option<String>) = (Vec::new(), None);
    for (offset, letter) in input.char_indices().chain([(input.len(), '$')]) {
        let start = if operand.is_some() { format!("e{letter}") } else { letter.to_string() };
        let operator = operators.iter().enumerate().find(|(_, operator)| operator.shape.starts_with(&start));
        while let Some(value) = operand.take() {
            let stays = |top: &Open| operator.map_or(top.rest != "e", |(_, next)| top.admits(next));
            let Some(mut top) = open.pop_if(|top| !stays(top)) else {
                operand = Some(value);
                break;
            };
            let chains = |((_, own), (_, next)): ((usize, &Operator), (usize, &Operator))| {
                own.level == next.level && own.grouping == Grouping::None
            };
            if top.operator.zip(operator).is_some_and(chains) {
                return Err(offset);
            }
            top.operands.push(value);
            operand = Some(top.close());
        }
        let mut top = match (operator, start.as_str()) {
            (_, "n") => {
                operand = Some("n()".to_owned());
                continue;
            }
            (_, "e$") if open.is_empty() => return operand.ok_or(offset),
            (_, "(") => Open { operator: None, operands: Vec::new(), rest: "(e)" },
            (Some((_, Operator { shape, .. })), _) => Open { operator, operands: Vec::new(), rest: shape },
            (None, _) => open.pop_if(|top| top.rest.starts_with(&start)).ok_or(offset)?,
        };
        top.operands.extend(operand.take());
        top.rest = &top.rest[start.len()..];
        if top.rest.is_empty() { operand = Some(top.close()) } else { open.push(top) }
    }
    Err(input.len())
}
