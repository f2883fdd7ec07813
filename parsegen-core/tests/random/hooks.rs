//! ANTLR grammars with predicates and actions, held against a parser that tries each choice by backtracking.

use fastrand::Rng;
use parsegen_core::grammar::RuleId;
use parsegen_core::interpret::Interpreter;
use parsegen_core::{pipeline, readers};

const RULES: usize = 4;
const LETTERS: [char; 3] = ['a', 'b', 'c'];

#[derive(Clone)]
enum Part {
    Letter(char),
    Rule(usize),
    /// Holds unless this letter is next.
    Predicate(char),
    Action,
    Choice(Vec<Vec<Part>>),
    /// Of a body that starts with a letter, but for code. It may be lazy.
    Loop(Vec<Part>, bool),
    /// Where a node ends.
    Close,
}

/// A rule calls itself or an earlier one only after a letter.
fn sequence(random: &mut Rng, rule: usize, depth: usize) -> Vec<Part> {
    let mut parts = Vec::new();
    for _ in 0..random.usize(..4) {
        let letter = LETTERS[random.usize(..LETTERS.len())];
        let lowest = if parts.iter().any(|part| matches!(part, Part::Letter(_))) { 1 } else { rule + 1 };
        parts.push(match random.usize(..12) {
            0..3 => Part::Predicate(letter),
            3 => Part::Action,
            4..7 if lowest < RULES => Part::Rule(random.usize(lowest..RULES)),
            7 if depth > 0 => Part::Choice(choice(random, rule, depth - 1)),
            8 if depth > 0 => {
                let guard = random.bool().then(|| Part::Predicate(LETTERS[random.usize(..LETTERS.len())]));
                let body = guard.into_iter().chain([Part::Letter(letter)]).chain(sequence(random, rule, 0));
                Part::Loop(body.collect(), random.usize(..4) == 0)
            }
            _ => Part::Letter(letter),
        });
    }
    parts
}

fn choice(random: &mut Rng, rule: usize, depth: usize) -> Vec<Vec<Part>> {
    (0..random.usize(2..4)).map(|_| sequence(random, rule, depth)).collect()
}

fn written(alternatives: &[Vec<Part>]) -> String {
    let part = |part: &Part| match part {
        Part::Letter(letter) => letter.to_uppercase().to_string(),
        Part::Rule(rule) => format!("r{rule}"),
        Part::Predicate(letter) => format!("{{not('{letter}')}}?"),
        Part::Action => "{act();}".to_owned(),
        Part::Choice(inner) => format!("({})", written(inner)),
        Part::Loop(body, is_lazy) => {
            format!("({})*{}", written(std::slice::from_ref(body)), if *is_lazy { "?" } else { "" })
        }
        Part::Close => String::new(),
    };
    Vec::from_iter(alternatives.iter().map(|parts| Vec::from_iter(parts.iter().map(part)).join(" ")))
        .join(" | ")
}

struct Oracle(Vec<Vec<Vec<Part>>>);

impl Oracle {
    /// What each way on from `part` puts in its place, in order.
    fn ways(&self, part: &Part) -> Vec<Vec<Part>> {
        match part {
            Part::Rule(rule) => self.0[*rule].iter().map(|it| [&it[..], &[Part::Close]].concat()).collect(),
            Part::Choice(alternatives) => alternatives.clone(),
            Part::Loop(body, is_lazy) => {
                let again = [body, std::slice::from_ref(part)].concat();
                if *is_lazy { vec![Vec::new(), again] } else { vec![again, Vec::new()] }
            }
            _ => vec![Vec::new()],
        }
    }

    /// Whether `parts` can match `text`, if only the predicates count that a choice `sees`.
    fn fits(&self, parts: &[Part], text: &str, sees: bool) -> bool {
        let Some((first, rest)) = parts.split_first() else { return text.is_empty() };
        match first {
            Part::Letter(letter) => {
                text.strip_prefix(*letter).is_some_and(|text| self.fits(rest, text, false))
            }
            Part::Predicate(letter) if sees && text.starts_with(*letter) => false,
            Part::Action => self.fits(rest, text, false),
            _ => self.ways(first).iter().any(|way| self.fits(&[way, rest].concat(), text, sees)),
        }
    }

    fn tree(&self, mut text: &str) -> Option<String> {
        let (mut parts, mut open) = (vec![Part::Rule(0)], vec![Vec::new()]);
        while let Some((first, rest)) = parts.split_first() {
            let mut ways = self.ways(first).into_iter().map(|way| [&way, rest].concat());
            match first {
                Part::Letter(letter) => {
                    text = text.strip_prefix(*letter)?;
                    open.last_mut()?.push(letter.to_string());
                }
                Part::Predicate(letter) if text.starts_with(*letter) => return None,
                Part::Rule(rule) => open.push(vec![format!("r{rule}")]),
                Part::Close => {
                    let node = open.pop()?;
                    open.last_mut()?.push(if node.len() > 1 {
                        format!("({})", node.join(" "))
                    } else {
                        node.concat()
                    });
                }
                _ => {}
            }
            let is_choice = matches!(first, Part::Rule(_) | Part::Choice(_) | Part::Loop(..));
            parts = ways.find(|way| !is_choice || self.fits(way, text, true))?;
        }
        text.is_empty().then(|| open.concat().concat())
    }
}

#[test]
fn a_choice_heeds_just_the_predicates_that_it_can_see() {
    let (mut texts, mut accepted, mut vetoed) = (vec![String::new()], 0, 0);
    for shorter in 0..1 + 3 + 9 + 27 {
        texts.extend(LETTERS.map(|letter| format!("{}{letter}", texts[shorter])));
    }
    for seed in crate::seeds(12) {
        let random = &mut Rng::with_seed(seed);
        let oracle = Oracle((0..RULES).map(|rule| choice(random, rule, 1)).collect());
        let rules = oracle.0.iter().enumerate().map(|(rule, body)| format!("r{rule}: {};\n", written(body)));
        let source = format!("grammar G;\n{}A: 'a'; B: 'b'; C: 'c';", String::from_iter(rules));
        let mut loaded = readers::from_file("tree, hooks = T", "G.g4", &mut |_| Ok(source.clone().into()));
        let analysis = pipeline::analyze(&loaded.grammar, &mut loaded.diagnostics).expect(&source);
        let hooks = loaded.grammar.hooks.all.map(|hook| hook.text.clone());
        let holds = move |hook, next: &str| !hooks[hook].contains(&format!("'{next}'"));
        let interpreter = Interpreter::new(&loaded.grammar, &analysis).unwrap().with_predicates(holds);
        for text in &texts {
            let (tree, expected) = (interpreter.tree(RuleId(0), &text[..]), oracle.tree(text));
            assert_eq!(
                tree.errors().is_empty().then(|| tree.to_sexpr()),
                expected,
                "seed {seed}: {text:?} in\n{source}"
            );
            accepted += usize::from(expected.is_some());
            vetoed += usize::from(expected.is_none() && oracle.fits(&[Part::Rule(0)], text, false));
        }
    }
    assert!(accepted > vetoed && vetoed > 0, "{accepted} texts were accepted, and {vetoed} vetoed");
}
