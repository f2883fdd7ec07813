//! Puts random grammars through rustc, in one crate, and compares its output with the plan's.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use parsegen_core::emit::{self, Form};
use parsegen_core::pipeline;

use crate::agree::{Class, FIRST_WINS};
use crate::model::{ActionText, SYMBOLIC};
use crate::oracle::Oracle;
use crate::subject::{Judgement, Outcome, Subject};
use crate::{generate, letters, operators};

const REAL: ActionText = |number, labels| {
    let arguments = Vec::from_iter(labels.iter().map(|label| format!("&{label}")));
    format!("crate::act(state, {number}, &[{}])", arguments.join(", "))
};

/// Compiles the first `count` models of `seeds` that are not refused.
pub fn check(seeds: impl Iterator<Item = u64>, count: usize) {
    let model = |seed| match seed % 8 {
        0 => generate::model(seed, 0.4),
        1..3 => generate::model(seed, 0.0),
        _ => operators::model(seed),
    };
    let checked = seeds.map(|seed| (seed, crate::settle(seed, model(seed)).expect("the plan is right")));
    let (mut modules, mut calls, mut wanted) = (String::new(), String::new(), Vec::new());
    for (seed, (model, class)) in checked.filter(|(_, (_, class))| *class != Class::Refused).take(count) {
        let first_wins = if matches!(class, Class::Ambiguous | Class::Misjudged) { FIRST_WINS } else { "" };
        let options =
            format!("state = Vec<String>, {}{first_wins}", if model.has_tree { "tree, " } else { "" });
        let reads_bytes = seed % 3 == 0;
        let module = match reads_bytes {
            true => {
                module(seed, &format!("bytes, {options}"), &letters::grammar_in_bytes(&model.notation(REAL)))
            }
            false => module(seed, &options, &model.notation(REAL)),
        };
        writeln!(modules, "{module}").unwrap();

        let (Judgement::Unambiguous(subject) | Judgement::NotProven(subject)) =
            Subject::judge(&options, &model.notation(SYMBOLIC), crate::thresholds(seed))
        else {
            unreachable!("it was accepted before")
        };
        let oracle = Oracle::new(&model);
        for start in model.public_rules() {
            let (inputs, parse) = (generate::inputs(&oracle, start), subject.parser(start));
            let texts = Vec::from_iter(inputs.iter().map(|input| letters::spell(input).0));
            let spell = |text: &String| match reads_bytes {
                true => format!("&b\"{}\"[..]", letters::in_bytes(text).escape_ascii()),
                false => format!("{text:?}"),
            };
            let texts = Vec::from_iter(texts.iter().map(spell)).join(", ");
            let tree = match model.has_tree {
                true => format!("Some(g{seed}::tree::r{start}(input).to_sexpr())"),
                false => "None".to_owned(),
            };
            writeln!(calls, "    run(&[{texts}], |input, log| g{seed}::r{start}(input, log).map(|value| (value.show(), {tree})));").unwrap();
            let case = |input: &String| -> (String, Outcome) {
                (format!("g{seed}::r{start} on {input:?}"), parse(input))
            };
            wanted.extend(inputs.iter().map(case));
        }
    }
    writeln!(modules, "#[allow(dead_code)]\nmod letters {{ {} }}", include_str!("letters.rs")).unwrap();
    let (prelude, show) = (include_str!("prelude.rs.in"), include_str!("show.rs.in"));
    let output = run(&format!("{prelude}\n{show}\n{modules}\nfn main() {{\n{calls}}}\n"));
    assert_eq!(output.lines().count(), wanted.len());
    for (line, (case, outcome)) in output.lines().zip(wanted) {
        assert_eq!(line, format!("{outcome:?}"), "{case}");
    }
}

/// The macro has no option for its thresholds, so a parser with low ones is printed here.
pub fn module(seed: u64, options: &str, text: &str) -> String {
    let (lowered, mut loaded) = (crate::thresholds(seed), testing::from_text(options, text));
    if lowered == 0 {
        return format!("#[parsegen::grammar({options})]\nmod g{seed} {{ bnf! {{\n{text}}} }}");
    }
    let analysis = pipeline::analyze_with(
        &loaded.grammar,
        testing::lowered_thresholds(lowered),
        &mut loaded.diagnostics,
    );
    let items =
        emit::parser(&loaded.grammar, &loaded.sources, &analysis.expect("it was accepted"), &Form::Module);
    format!("#[allow(unused)]\nmod g{seed} {{ {items} }}")
}

/// The output of a program that depends on parsegen.
pub fn run(source: &str) -> String {
    // The programs share a folder, so that their dependencies are built once.
    static FOLDER: Mutex<()> = Mutex::new(());
    let _turn = FOLDER.lock();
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
