//! What all the commands share: help, exit statuses, colour and pipes.

use std::io::Write;

use expect_test::expect;

use crate::{command, finish, run, run_with};

const COMMANDS: [&str; 7] = ["check", "parse", "explain", "lr", "trace", "doc", "generate"];

#[test]
fn each_help_has_examples() {
    for name in COMMANDS {
        assert!(run(&format!("{name} --help"), "").output().contains(&format!("parsegen {name} ")));
        assert!(run("--help", "").output().contains(&format!("\n  {name} ")));
    }
}

#[test]
fn a_faulty_call_exits_with_2() {
    for words in [
        "",
        "guess calc.bnf",
        "parse calc.bnf --tokens --profile",
        "lr calc.bnf -m ll",
        "parse calc.bnf none.txt",
    ] {
        assert_eq!(run(words, "").status, 2, "{words}");
    }
    for name in COMMANDS {
        let missing = run(&format!("{name} none.bnf"), "");
        assert!(missing.status == 2 && missing.errors.starts_with("error: cannot read `none.bnf`"), "{name}");
    }
    run("parse calc.bnf --start terms", "").shows(
        2,
        expect![[r#"
        error: there is no rule `terms`
        help: did you mean `term`?
    "#]],
    );
    run("check calc.bnf -O lineal", "").shows(
        2,
        expect![[r#"
        error: there is no option `lineal`
        help: did you mean `linear`?
    "#]],
    );
    run_with(&[("g.bnf", "s ::= 'a'")], "doc g.bnf -o ./g.bnf", "").shows(
        2,
        expect![[r#"
        error: `./g.bnf` is the grammar itself: name another file
    "#]],
    );
}

#[test]
fn a_faulty_grammar_exits_with_1() {
    for name in COMMANDS {
        for file in [
            ("g.bnf", "s ::= t"),
            ("g.bnf", ""),
            ("g.y", "%% s: t"),
            ("g.y", ""),
            ("g.g4", "s"),
            ("g.rs", ""),
        ] {
            let faulty = run_with(&[file], &format!("{name} {}", file.0), "");
            assert!(
                faulty.status == 1 && faulty.errors.starts_with("error[") && faulty.out.is_empty(),
                "{name} {file:?}"
            );
        }
    }
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    for words in ["parse calc.bnf", "check labels.bnf -O linear -O tokens=T", "lr none.y"] {
        let has_colour = |variables: &[&str]| {
            finish(command(words).envs(variables.iter().map(|name| (name, "1"))), "+").errors.contains('\x1b')
        };
        assert!(
            !has_colour(&[])
                && has_colour(&["CLICOLOR_FORCE"])
                && !has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])
        );
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for words in ["parse calc.bnf", "parse calc.bnf --tokens", "trace calc.bnf", "trace calc.bnf -m lalr"] {
        let mut child = command(words).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(("1+".repeat(1000) + "1").as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]), "{words}");
    }
}
