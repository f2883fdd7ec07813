//! Puts grammars without code through rustc. Their trees and prefixes take one pass there, and two in the interpreter.

use std::fmt::Write;

use parsegen_core::grammar::RuleId;

use crate::agree::FIRST_WINS;
use crate::model::{Alternative, Item, SYMBOLIC, Symbol};
use crate::oracle::Oracle;
use crate::subject::{Judgement, Subject};
use crate::{compiled, generate, letters, operators};

const GAPS: &[&str] = &[" ", " ", " ", "   ", "\n", " ~~\n "];
const MORE_SKIPS: &str = r#"skip r"\n *"; skip "~~";"#;

include!("shown.rs.in");

/// Compiles the first `count` models of `seeds` that are not refused.
pub fn check(seeds: impl Iterator<Item = u64>, count: usize) {
    let options = format!("tree, {FIRST_WINS}");
    let accepted = seeds.filter_map(|seed| {
        let mut model = if seed % 3 == 0 { operators::model(seed) } else { generate::model(seed, 0.2) };
        for rule in &mut model.rules {
            rule.is_typed = false;
            rule.alternatives.iter_mut().for_each(strip);
        }
        model.tidy();
        let text = model.notation(SYMBOLIC) + MORE_SKIPS;
        let Judgement::Unambiguous(subject) = Subject::judge(&options, &text, 0) else { return None };
        Some((seed, model, text, subject))
    });
    let (mut modules, mut calls, mut wanted) = (String::new(), String::new(), Vec::new());
    for (seed, model, text, subject) in accepted.take(count) {
        writeln!(modules, "#[parsegen::grammar({options})] mod g{seed} {{ bnf! {{ {text} }} }}").unwrap();
        let (random, interpreter) = (&mut fastrand::Rng::with_seed(seed), subject.interpreter());
        for start in model.public_rules() {
            let inputs = generate::inputs(&Oracle::new(&model), start);
            let pairs = inputs.iter().zip(inputs.iter().rev()).map(|(one, other)| format!("{one}{other}"));
            let texts = Vec::from_iter(inputs.iter().cloned().chain(pairs).map(|input| {
                let spelled = ["", " ", "\u{feff}"][random.usize(..3)].to_owned() + &letters::spell(&input).0;
                String::from_iter(
                    spelled.split(' ').flat_map(|word| [word, GAPS[random.usize(..GAPS.len())]]),
                )
            }));
            let prefix = format!("g{seed}::prefix::r{start}(text).map(|((), rest)| text.len() - rest.len())");
            let line = format!("shown!({prefix}, g{seed}::tree::r{start}(text))");
            writeln!(calls, "for text in {texts:?} {{ println!(\"{{}}\", {line}); }}").unwrap();
            wanted.extend(texts.iter().map(|text| {
                let rule = RuleId(start as u32);
                (
                    format!("g{seed}::r{start} on {text:?}"),
                    shown!(interpreter.prefix(rule, text), interpreter.tree(rule, text)),
                )
            }));
        }
    }
    let shown = include_str!("shown.rs.in");
    let output =
        compiled::run(&format!("#![allow(warnings)]\n{shown}\n{modules}\nfn main() {{\n{calls}}}\n"));
    assert_eq!(output.lines().count(), wanted.len());
    for (line, (case, wanted)) in output.lines().zip(wanted) {
        assert_eq!(line, wanted, "{case}");
    }
}

fn strip(alternative: &mut Alternative) {
    (alternative.action, alternative.guard) = (None, None);
    alternative.items.iter_mut().for_each(strip_item);
}

fn strip_item(item: &mut Item) {
    match &mut item.symbol {
        Symbol::Group(inner) => inner.iter_mut().for_each(strip),
        Symbol::Repeat { item, .. } => strip_item(item),
        Symbol::Token(_) | Symbol::Rule { .. } => {}
    }
}
