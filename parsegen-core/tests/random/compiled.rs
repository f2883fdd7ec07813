//! Puts random grammars through the macro and rustc, in one crate, and compares its output with the plan's.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::agree::{self, Class, FIRST_WINS};
use crate::generate;
use crate::model::{ActionText, SYMBOLIC};
use crate::oracle::Oracle;
use crate::subject::{Outcome, Subject};

const REAL: ActionText = |number, labels| {
    let arguments = Vec::from_iter(labels.iter().map(|label| format!("&{label}")));
    format!("crate::act(state, {number}, &[{}])", arguments.join(", "))
};

/// Compiles the first `count` models of `seeds` that are not refused.
pub fn check(seeds: impl Iterator<Item = u64>, count: usize) {
    let models = seeds.map(|seed| (seed, generate::model(seed, if seed % 4 == 0 { 0.4 } else { 0.0 })));
    let checked = models.map(|(seed, model)| (seed, agree::check(&model), model));
    let (mut modules, mut calls, mut wanted) = (String::new(), String::new(), Vec::new());
    for (seed, class, model) in checked.filter(|&(_, class, _)| class != Class::Refused).take(count) {
        let options =
            format!("{}{}", model.options(), if class == Class::Ambiguous { FIRST_WINS } else { "" });
        let text = model.notation(REAL);
        writeln!(
            modules,
            "#[parsegen::grammar(state = Vec<String>, {options})]\nmod g{seed} {{ bnf! {{\n{text}}} }}"
        )
        .unwrap();

        let (oracle, subject) =
            (Oracle::new(&model), Subject::new(&options, &model.notation(SYMBOLIC)).unwrap());
        for start in (0..model.rules.len()).filter(|&rule| model.rules[rule].is_public) {
            let (inputs, parse) = (generate::inputs(&oracle, start), subject.parser(start));
            let tree = match model.has_tree {
                true => format!("Some(g{seed}::tree::r{start}(input).to_sexpr())"),
                false => "None".to_owned(),
            };
            writeln!(calls, "    run(&{inputs:?}, |input, log| g{seed}::r{start}(input, log).map(|value| (value.show(), {tree})));").unwrap();
            let case = |input: &String| -> (String, Outcome) {
                (format!("g{seed}::r{start} on {input:?}"), parse(input))
            };
            wanted.extend(inputs.iter().map(case));
        }
    }
    let output = run(&format!("{}\n{modules}\nfn main() {{\n{calls}}}\n", include_str!("prelude.rs.in")));
    assert_eq!(output.lines().count(), wanted.len());
    for (line, (case, outcome)) in output.lines().zip(wanted) {
        assert_eq!(line, format!("{outcome:?}"), "{case}");
    }
}

/// The output of a program that depends on parsegen.
fn run(source: &str) -> String {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random-grammars");
    let manifest = format!(
        "[package]\nname = \"random-grammars\"\nedition = \"2024\"\n\
         [dependencies]\nparsegen.path = {workspace:?}\n[profile.dev]\ndebug = false\n[workspace]\n"
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("src/main.rs"), source).unwrap();
    let output = Command::new(env!("CARGO")).args(["run", "--quiet"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "in {}:\n{}", folder.display(), String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
