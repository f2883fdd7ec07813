//! `.abnf` and `.cfg` files.

use expect_test::expect;

use crate::run_with;

const FILES: &[(&str, &str)] = &[
    ("sums.cfg", "E → E + T | T\nT → ( E ) | id\n"),
    ("loose.cfg", "E -> E + E | id\n"),
    ("list.abnf", "  List = item / List *( \",\" List )\r\n  item = 1*2DIGIT\r\n"),
];

#[test]
fn productions_are_rewritten_with_primes() {
    let output = run_with(FILES, "explain sums.cfg", "").output();
    assert!(output.contains("E → T E'\n") && output.contains("E' → + T E' | ε\n"), "{output}");
}

#[test]
fn an_ambiguity_suggests_no_mark_where_none_can_be_written() {
    run_with(FILES, "check loose.cfg", "").shows(1, expect![[r#"
        error[ambiguous]: `E` is ambiguous: `id + id + id` has two readings
         --> loose.cfg:1:6
          |
        1 | E -> E + E | id
          |      ^^^^^
          |
          = note: one reading:
                  E → E + E       id + id + id
                  ├─ E → E + E    id + id
                  │  ├─ E → id    id
                  │  └─ E → id         id
                  └─ E → id                 id
          = note: the other:
                  E → E + E       id + id + id
                  ├─ E → id       id
                  └─ E → E + E         id + id
                     ├─ E → id         id
                     └─ E → id              id
          = help: rewrite the rules to leave one reading, or let the first alternative win with the option `ambiguity = "first"`

        loose.cfg: 1 error
    "#]]);
}

#[test]
fn abnf_is_parsed_from_any_rule() {
    run_with(FILES, "parse list.abnf -f sexpr", "1,23").shows(
        0,
        expect![[r#"
        (List (List (item 1)) , (List (item 23)))
    "#]],
    );
    run_with(FILES, "parse list.abnf -f sexpr -s ITEM", "23").shows(
        0,
        expect![[r#"
        (item 23)
    "#]],
    );
}

#[test]
fn every_subcommand_takes_both_kinds() {
    for (file, input) in [("sums.cfg", "id+id"), ("list.abnf", "1,23")] {
        for words in ["check", "explain", "lr", "trace", "doc", "generate"] {
            let run = run_with(FILES, &format!("{words} {file}"), input);
            assert!(run.status == 0 && (run.out + &run.errors).len() > file.len(), "{words} {file}");
        }
    }
}
