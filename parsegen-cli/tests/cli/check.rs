use expect_test::expect;

use crate::{run, run_with};

#[test]
fn every_kind_of_file_is_read() {
    for name in ["calc.bnf", "calc.y", "Lists.g4", "module.rs"] {
        let checked = run(&format!("check {name}"), "");
        assert_eq!((checked.status, checked.errors), (0, format!("{name}: ok\n")));
    }
}

#[test]
fn an_extension_may_be_in_capitals() {
    for file in [("G.RS", "#[grammar] mod g { bnf! { s ::= 'a' } }"), ("G.Y", "%% s: 'a'")] {
        assert_eq!(run_with(&[file], &format!("parse {} -f sexpr", file.0), "a").output(), "(s a)\n");
    }
}

#[test]
fn mistakes_come_with_snippets() {
    run_with(
        &[("g.bnf", "\u{feff}sum ::= atom \"+\" atmo;\r\natom ::= \"é\";\r\natom ::= \"x\"")],
        "check g.bnf",
        "",
    )
    .shows(
        1,
        expect![[r#"
        error[undefined-name]: there is no rule or token `atmo`
         --> g.bnf:1:18
          |
        1 | sum ::= atom "+" atmo;
          |                  ^^^^
          |
          = help: did you mean `atom`?

        error[duplicate-name]: `atom` is defined twice
         --> g.bnf:3:1
          |
        2 | atom ::= "é";
          | ---- first defined here
        3 | atom ::= "x"
          | ^^^^
          |
          = help: join the alternatives with `|`, or rename one

        g.bnf: 2 errors
    "#]],
    );
}

#[test]
fn warnings_do_not_fail() {
    let files = [("g.bnf", "s ::= 'a'; spare ::= 'b';")];
    run_with(&files, "check g.bnf", "").shows(
        0,
        expect![[r#"
        warning[unused-rule]: no public rule leads to `spare`
         --> g.bnf:1:12
          |
        1 | s ::= 'a'; spare ::= 'b';
          |            ^^^^^
          |
          = help: use it, remove it, or mark it `#[allow(unused_rule)]`

        g.bnf: 1 warning
    "#]],
    );
    run_with(&files, "check g.bnf -O allow(unused_rule)", "").shows(
        0,
        expect![[r#"
        g.bnf: ok
    "#]],
    );
}

#[test]
fn json() {
    let checked = run_with(&[("g.bnf", "s ::= 'é';\ns ::= 'b';")], "check g.bnf --format json", "");
    assert_eq!((checked.status, &*checked.errors), (1, ""));
    let parsed: serde_json::Value = checked.out.parse().unwrap();
    expect![[r#"
        {
          "diagnostics": [
            {
              "code": "duplicate-name",
              "help": "join the alternatives with `|`, or rename one",
              "labels": [
                {
                  "location": {
                    "column": 1,
                    "end": 1,
                    "file": "g.bnf",
                    "line": 1,
                    "start": 0
                  },
                  "message": "first defined here"
                }
              ],
              "location": {
                "column": 1,
                "end": 13,
                "file": "g.bnf",
                "line": 2,
                "start": 12
              },
              "message": "`s` is defined twice",
              "notes": [],
              "severity": "error"
            }
          ]
        }"#]]
    .assert_eq(&format!("{parsed:#}"));
    assert_eq!(run("check calc.bnf --format json", "").output(), "{\"diagnostics\":[]}\n");
}

#[test]
fn json_counts_the_bytes_of_the_file() {
    let files: [(&str, &[u8]); 4] = [
        ("g.bnf", b"// one\r\n// two\rs ::= 'a'\r\n  lost;\r\n"),
        ("g.bnf", b"\xef\xbb\xbf\r\n\r\ns ::= lost\r\n;"),
        ("G.g4", b"grammar G;\r\n\r\ns: 'a' lost;\r\n"),
        ("g.y", b"/* caf\xe9 \xe0\xa0 */\r\n%%\r\ns: /* \xff */ lost;\r\n"),
    ];
    for (name, bytes) in files {
        let folder = crate::scratch();
        std::fs::write(folder.join(name), bytes).unwrap();
        let checked = crate::finish(crate::command(&format!("check {name} -f json")).current_dir(folder), "");
        let parsed: serde_json::Value = checked.out.parse().unwrap();
        let [start, end] =
            ["start", "end"].map(|key| parsed["diagnostics"][0]["location"][key].as_u64().unwrap());
        let counted = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        assert_eq!(&counted[start as usize..end as usize], b"lost", "{name}");
    }
}

#[test]
fn the_file_of_a_module_is_found_from_its_crate() {
    let module = "#[derive(Parser)] #[grammar(file = \"grammars/g.bnf\")] struct G;";
    let files = [("app/Cargo.toml", ""), ("app/src/lib.rs", module), ("app/grammars/g.bnf", "s ::= 'a' 'b'")];
    assert_eq!(run_with(&files, "parse app/src/lib.rs -f sexpr", "ab").output(), "(s a b)\n");
}

#[test]
fn another_notation_is_named_as_the_cause() {
    for (text, cause, kind) in [
        ("S -> L = R | R\nL -> '*' R | 'i'\nR -> L", "`L =` is read as a label", ".cfg"),
        ("expr -> expr + term | term\nterm -> 'x'", "`+` is read as a repetition of `expr`", ".cfg"),
        ("expr ::= expr + term | term; term ::= 'x'", "`+` is read as a repetition of `expr`", ".cfg"),
        ("S -> L = R | R\nL -> * R | id\nR -> L", "a literal needs quotes", ".cfg"),
        ("F -> ( F ) | id", "brackets are operators", ".cfg"),
        ("expr -> term expr'\nexpr' -> + term expr' | ε", "cannot end in a prime", ".cfg"),
        ("S → a S | b", "`→` does not define a rule", ".cfg"),
        ("; it's a URI\r\nURI-reference = 1*DIGIT / %x41\r\n", "written as in ABNF", ".abnf"),
    ] {
        let errors = run_with(&[("g.bnf", text)], "check g.bnf", "").errors;
        assert!(errors.contains(cause) && errors.contains(kind) && !errors.contains("#[prefer]"), "{errors}");
    }
    // A label may have the name of a rule, and a character may touch a name.
    assert_eq!(run_with(&[("g.bnf", "s -> t = u'+' t; t -> 't'; u -> 'u'")], "check g.bnf", "").status, 0);
}

#[test]
fn an_ambiguity_shows_a_split_literal_as_written() {
    let grammar = r#"skip " "; e ::= "n" | e #[split] ">>" e | "<" e ">" | #[split] ">>>";"#;
    let errors = run_with(&[("g.bnf", grammar)], "check g.bnf", "").errors;
    assert!(errors.contains("`n >> n >> n` has two") && errors.contains(r#"e ::= e ">>" e  "#), "{errors}");
}
