//! Gives random grammars `#[recover]` alternatives, and puts them through rustc. `recover.rs.in` holds what is checked.

use std::fmt::Write;

use fastrand::Rng;

use crate::agree::{Class, FIRST_WINS};
use crate::model::{ActionText, Model};
use crate::oracle::Oracle;
use crate::{compiled, generate, letters, operators};

/// It becomes fallible, and its span shows which rules are open around it.
const ACTION: ActionText = |number, labels| {
    let arguments = Vec::from_iter(labels.iter().map(|label| format!("&{label}")));
    format!("state.run({number}, span, &[{}])", arguments.join(", "))
};

/// Compiles the first `count` models of `seeds` that are not refused.
pub fn check(seeds: impl Iterator<Item = u64>, count: usize) {
    let model = |seed: u64| if seed % 4 < 2 { generate::model(seed, 0.2) } else { operators::model(seed) };
    let checked = seeds.map(|seed| (seed, crate::settle(seed, model(seed)).expect("the plan is right")));
    let (mut modules, mut calls) = (String::new(), String::new());
    for (seed, (model, class)) in checked.filter(|(_, (_, class))| *class != Class::Refused).take(count) {
        let mut random = Rng::with_seed(seed);
        let first_wins = if matches!(class, Class::Ambiguous | Class::Misjudged) { FIRST_WINS } else { "" };
        let (has_tree, contextual) = (!model.reads_state(), if seed % 5 == 0 { "contextual, " } else { "" });
        let options =
            format!("state = crate::Log, {contextual}{}{first_wins}", if has_tree { "tree, " } else { "" });
        let typed = if seed % 3 == 1 { "error = &'a str, generics = <'a>, " } else { "" };
        let options = format!("{typed}{options}");
        let (text, recovering) = notation(&model, &mut random);
        writeln!(modules, "{}", compiled::module(seed, &options, &text)).unwrap();
        for start in model.public_rules() {
            let mut inputs = generate::inputs(&Oracle::new(&model), start);
            inputs.extend(Vec::from_iter(inputs.chunks(3).map(|several| several.join("$"))));
            let texts = Vec::from_iter(inputs.iter().map(|input| letters::spell(input).0));
            let tree = if has_tree { format!("Some(g{seed}::tree::r{start})") } else { "None".to_owned() };
            let show = "|value| value.show()";
            writeln!(
                calls,
                "Subject {{ name: \"g{seed}::r{start}\", recovering: &{recovering:?}, tree: {tree},
                    plain: |text, log| g{seed}::r{start}(text, log).map({show}).map_err(Into::into),
                    recover: |text, log| {{ let (value, errors) = g{seed}::recover::r{start}(text, log); (value.map({show}), errors.into_iter().map(Into::into).collect()) }},
                }}.check(&{texts:?}, &mut counts);"
            )
            .unwrap();
        }
    }
    let (show, checks) = (include_str!("show.rs.in"), include_str!("recover.rs.in"));
    let main = format!("fn main() {{ let mut counts = [0; 4];\n{calls} println!(\"{{counts:?}}\"); }}");
    let output = compiled::run(&format!("{checks}\n{show}\n{modules}\n{main}"));
    println!("valid, repaired, recovered and failed: {output}");
    let counts =
        output.trim().trim_matches(['[', ']']).split(", ").map(|count| count.parse::<usize>().unwrap());
    assert!(counts.min() > Some(count), "some kind of input is rare");
}

/// The grammar with fallible actions, and the rules that have got a `#[recover]` alternative.
fn notation(model: &Model, random: &mut Rng) -> (String, Vec<String>) {
    let text = model.notation(ACTION).replace("=> {", "=>? {").replace("); }", ").map(drop) }");
    let (sure, mut recovering) = (random.usize(..model.rules.len()), Vec::new());
    let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
    for (index, (rule, line)) in model.rules.iter().zip(&mut lines[1..]).enumerate() {
        if index == sure || random.bool() {
            let end = if rule.is_typed { "" } else { ";" };
            line.insert_str(
                line.len() - 1,
                &format!(" | #[recover] => {{ state.recover({index}, span){end} }}"),
            );
            recovering.push(format!("r{index}"));
        }
    }
    (lines.join("\n") + "\n", recovering)
}
