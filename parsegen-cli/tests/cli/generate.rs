use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::expect_file;

use crate::{command, finish, run, run_with, scratch};

const PROGRAM: &str = r#"
mod calc;
mod lists;
mod module;
mod yacc;

fn main() {
    println!("{}", calc::expr("1 +").unwrap_err());
    println!("{}", lists::tree::list("[1, 2]").to_sexpr());
    for mut types in [vec!["T".to_owned()], Vec::new()] {
        println!("{:?}", module::statement("T * x", &mut types).map(|(kind, span)| (kind, span.end)).ok());
    }
    print!("{}", yacc::tree::input(&std::env::args().nth(1).unwrap()).to_sexpr());
}
"#;

fn rustc(folder: &Path, flags: &str, source: &Path) -> Result<(), String> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let compiled = rustc.args(flags.split(' ')).arg(source).current_dir(folder).output().unwrap();
    if compiled.status.success() { Ok(()) } else { Err(String::from_utf8(compiled.stderr).unwrap()) }
}

/// A folder with the compiled runtime, and with `program` as `main.rs`.
fn project(program: &str) -> PathBuf {
    let folder = scratch();
    fs::write(folder.join("main.rs"), program).unwrap();
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../parsegen-runtime/src/lib.rs");
    rustc(&folder, "--edition=2024 --crate-type=rlib --crate-name=parsegen_runtime", &runtime).unwrap();
    folder
}

/// What the program prints, or else what the compiler says.
fn build_and_run(folder: &Path, argument: &str) -> Result<String, String> {
    let flags = "--edition=2021 -Dwarnings --extern=parsegen_runtime=libparsegen_runtime.rlib";
    rustc(folder, flags, Path::new("main.rs"))?;
    Ok(String::from_utf8(Command::new(folder.join("main")).arg(argument).output().unwrap().stdout).unwrap())
}

#[test]
fn the_output_compiles_without_warnings_against_the_runtime_alone() {
    let folder = project(PROGRAM);
    for (words, file) in [
        ("calc.bnf", "calc.rs"),
        ("Lists.g4 -O tree", "lists.rs"),
        ("module.rs", "module.rs"),
        ("calc.y -O tree", "yacc.rs"),
    ] {
        finish(command(&format!("generate {words} -o")).arg(folder.join(file)), "").output();
    }

    let sentence = "IF NUM THEN IF NUM THEN - NUM ^ NUM ^ NUM * NUM ELSE NUM - NUM - NUM < NUM ;";
    let printed = build_and_run(&folder, sentence).unwrap();
    let by_lr_table = run("parse calc.y -f sexpr", sentence).output().replace("$@1", "action_1");
    let expected = [
        "expected NUM or \"(\", found end of input at line 1, column 4",
        "(list [ (item 1) , (item 2) ] <EOF>)",
        "Some((\"declaration\", 5))",
        "None",
        by_lr_table.trim_end(),
    ];
    assert_eq!(Vec::from_iter(printed.lines()), expected);
}

#[test]
fn a_file_of_an_earlier_format_is_refused_until_it_is_generated_again() {
    let folder = project(
        r#"mod settings;
        fn main() {
            let text = std::env::args().nth(1).unwrap();
            println!("{:?}", settings::settings(&text).unwrap());
            println!("{}", settings::tree::settings("a = [1 - 2]").to_sexpr());
        }"#,
    );
    let (file, text) = (folder.join("settings.rs"), "a.b = [7 - 2 - 1, 2 * (3 - 1)] # note\nno echo;");
    fs::write(&file, include_str!("../grammars/settings_format_1.rs")).unwrap();
    let errors = build_and_run(&folder, text).unwrap_err();
    assert!(errors.contains("parsegen-runtime: run `parsegen generate` again"), "{errors}");

    finish(command("generate settings.bnf -O tree -o").arg(&file), "").output();
    let printed = build_and_run(&folder, text).unwrap();
    let expected = [
        r#"[("a.b", [4, 4]), ("no echo", [])]"#,
        "(settings (setting (key a) = [ (sum (sum 1) - (sum 2)) ]))",
    ];
    assert_eq!(Vec::from_iter(printed.lines()), expected);
}

/// The output up to the tables at its end.
fn readable(words: &str) -> String {
    run(&format!("generate {words}"), "").output().split_once("\nstatic __NETWORK").unwrap().0.to_owned()
}

#[test]
fn the_calculator_reads_as_recursive_descent() {
    expect_file!["../generated/calculator.rs"].assert_eq(&readable("calculator.bnf"));
}

#[test]
fn so_does_a_grammar_with_a_tree() {
    expect_file!["../generated/pairs.rs"].assert_eq(&readable("pairs.bnf -O tree"));
}

#[test]
fn no_function_or_constant_is_unused() {
    for words in ["calculator.bnf", "settings.bnf -O tree", "Lists.g4 -O tree", "module.rs"] {
        let code = run(&format!("generate {words}"), "").output();
        let words = Vec::from_iter(code.split(|next: char| next != '_' && !next.is_alphanumeric()));
        let is_internal = |name: &str| name.starts_with("__") || name.starts_with("scan_");
        for pair in
            words.windows(2).filter(|pair| pair[0] == "const" || pair[0] == "fn" && is_internal(pair[1]))
        {
            let uses = words.iter().filter(|&&word| word == pair[1]).count() - 1;
            assert!(
                uses > 0 || ["REWRITTEN", "NEEDS_ENDS", "READS_STR", "HAS_CODE"].contains(&pair[1]),
                "{}",
                pair[1]
            );
        }
    }
}

#[test]
fn locals_hide_nothing_from_actions() {
    let grammar = r#"#[parsegen::grammar] mod hidden {
        fn first() -> u8 { 100 }
        #[allow(non_upper_case_globals)] const start: u8 = 20;
        bnf! {
            digit: u8 ::= "1" => { 1 } | "2" => { 2 };
            pub sum: u8 ::= first=digit rest=("+" => { first() + start }) text=digit => { first + rest + text }
                          | "-" a=digit b=digit "!" => { a * 10 + b }
                          | "-" b=digit a=digit "?" => { a * 10 + b };
        }
    }"#;
    let code = run_with(&[("g.rs", grammar)], "generate g.rs", "").output();
    let folder =
        project(r#"mod hidden; fn main() { print!("{:?}", ["1+2", "-12!", "-12?"].map(hidden::sum)) }"#);
    fs::write(folder.join("hidden.rs"), code).unwrap();
    assert_eq!(build_and_run(&folder, "").unwrap(), "[Ok(123), Ok(12), Ok(21)]");
}

#[test]
fn the_header_names_the_source_and_the_format() {
    let code = run("generate calc.bnf", "").output();
    assert!(code.starts_with(concat!(
        "// @generated by parsegen ",
        env!("CARGO_PKG_VERSION"),
        " from calc.bnf."
    )));
    assert!(code.contains("\n// Format 2: ") && code.contains("\npub fn expr<"));
}

#[test]
fn an_action_that_is_not_rust_is_refused() {
    let refused = run_with(&[("g.bnf", "s: u8 ::= 'a' => { 1 + };")], "generate g.bnf", "");
    assert!(
        refused.status == 1 && refused.out.is_empty() && refused.errors.contains("g.bnf:1:18"),
        "{}",
        refused.errors
    );
}

#[test]
fn a_parser_does_not_grow_with_its_counts() {
    let lines = |count: u32| {
        let grammar = format!(r#"s ::= (x{{1,{count}}} ";"){{{count}}}; x ::= "a" "b"?;"#);
        run_with(&[("g.bnf", &grammar)], "generate g.bnf", "").output().lines().count()
    };
    assert!(lines(1_000_000) <= lines(4));
}

#[test]
fn a_recovery_that_is_not_rust_is_located() {
    let grammar = r#"s: u8 ::= "a" => { 1 } | #[recover] => { let };"#;
    let errors = run_with(&[("g.bnf", grammar)], "generate g.bnf", "").errors;
    assert!(errors.contains("the code at g.bnf:1:40 is not Rust"), "{errors}");
}

#[test]
fn the_value_of_a_rule_does_not_hide_the_counter_of_its_repetition() {
    let folder = project(r#"mod counts; fn main() { print!("{:?}", counts::all("nnn")); }"#);
    let grammar = r#"pub all: Vec<u32> ::= count0{2,1000}; count0: u32 ::= "n" => { 7 };"#;
    fs::write(folder.join("counts.bnf"), grammar).unwrap();
    finish(command("generate").arg(folder.join("counts.bnf")).arg("-o").arg(folder.join("counts.rs")), "")
        .output();
    assert_eq!(build_and_run(&folder, "").as_deref(), Ok("Ok([7, 7, 7])"));
}
