use model::diagnostic::{WARNINGS, settle};
use model::dialect::Loaded;

use super::*;

/// Each diagnostic as its code and the text that it points at.
fn findings(path: &str, options: &str, text: &str) -> Vec<String> {
    let Loaded { grammar, mut diagnostics, .. } = testing::from_file(options, path, &mut |_| Ok(text.into()));
    check(&grammar, &mut diagnostics);
    derived_names(&grammar, &mut diagnostics);
    settle(&grammar, &mut diagnostics);
    let print = |found: &Diagnostic| {
        format!("{} {}", found.code, &text[found.location.start as usize..found.location.end as usize])
    };
    diagnostics.iter().map(print).collect()
}

#[track_caller]
fn finds(text: &str, expected: &[&str]) {
    assert_eq!(findings("grammar.bnf", "", text), expected);
}

#[test]
fn only_the_cause_of_an_endless_rule_is_reported() {
    finds(r#"s ::= e ";"; e ::= e "+" b; b ::= "{" s "}";"#, &["endless-rule e"]);
    finds(r#"s ::= a b; a ::= "x" a; b ::= ("y" b)+ a;"#, &["endless-rule a", "endless-rule b"]);
    finds(r#"s ::= a s | a; a ::= "x" a;"#, &["endless-rule a"]);
    finds(r#"s ::= "(" s* ")" s?;"#, &[]);
}

#[test]
fn a_cycle_may_hide_behind_empty_parts() {
    finds("a ::= b; b ::= a;", &["cyclic-rule b"]);
    finds(r#"a ::= "x" | "y"? (a | "z") EOF;"#, &["cyclic-rule a"]);
    finds(r#"a ::= "x" | a ++ ",";"#, &["cyclic-rule a"]);
    finds(r#"a ::= "x" | "y" ++ a;"#, &[]);
}

#[test]
fn a_loop_needs_a_token_in_its_item_or_its_separator() {
    finds(r#"s ::= ("a" | EOF)+;"#, &[r#"empty-loop ("a" | EOF)+"#]);
    finds(r#"s ::= ["a"] ++ [","];"#, &[r#"empty-loop ["a"] ++ [","]"#]);
    finds(r#"s ::= ["a"] ++ ",";"#, &[]);
}

#[test]
fn a_type_needs_a_value() {
    finds(r#"s: u8 ::= "a" t | x="a"; t: () ::= "b";"#, &[]);
    finds(
        r#"s: u8 ::= "a" t | _=s "b"; t ::= "b";"#,
        &[r#"missing-value "a" t"#, r#"missing-value _=s "b""#],
    );
    finds(r#"token A: &'input str ::= "a"; token B: u8 ::= "b"; s ::= A B;"#, &["missing-value u8"]);
}

#[test]
fn a_readers_error_causes_no_other() {
    finds(r#"s: u8 ::= missing | t; t = u; u ::= "x";"#, &["syntax =", "undefined-name missing"]);
}

#[test]
fn labels_clash_only_where_an_action_sees_both() {
    finds(r#"s ::= x="a" (x="b")? => {};"#, &["duplicate-name x"]);
    finds(r#"s ::= x="a" x="b" | (x="c" | x="d") (x="e" => {}) => {};"#, &[]);
    assert_eq!(findings("grammar.bnf", "state = u8", r#"s ::= state="a" => {};"#), ["duplicate-name state"]);
}

#[test]
fn public_names_must_differ_in_rust() {
    finds(r#"pub self ::= "a"; pub self_ ::= "b";"#, &["duplicate-name self_"]);
    finds(r#"pub a ::= "a"; pub a_prefix ::= "b";"#, &["duplicate-name a_prefix"]);
    finds(r#"REWRITTEN ::= "a";"#, &["duplicate-name REWRITTEN"]);
}

#[test]
fn warnings_can_be_allowed_one_by_one_or_all() {
    let text = r#"s ::= "a"; t ::= A; #[allow(unused_rule)] u ::= t; token A ::= F; token B ::= "b";
                  fragment F ::= "f"; fragment G ::= G A;"#;
    finds(text, &["unused-rule t", "unused-token B", "unused-token G"]);
    assert_eq!(findings("grammar.bnf", "allow(unused_token)", text), ["unused-rule t"]);
}

#[test]
fn a_literal_of_bytes_needs_no_use() {
    let text = r#"s ::= #[split] b"\xff\xfe"; token b"\xfd"; token "k"; token b ::= "x";"#;
    assert_eq!(findings("grammar.bnf", "bytes", text), ["unused-token b"]);
}

#[test]
fn what_antlr_accepts_passes() {
    assert_eq!(findings("G.g4", "", "grammar G; s: x='a' x='b'; t: 'c' t; UNUSED: 'u';"), [""; 0]);
}

#[test]
fn the_documented_warnings_are_those_that_can_be_allowed() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/diagnostics.md");
    let page = std::fs::read_to_string(path).unwrap();
    let sections = page
        .split("### ")
        .skip(1)
        .filter(|section| section.to_lowercase().contains("\n\nwarning") || section.contains("a warning"));
    let mut documented = Vec::from_iter(sections.filter_map(|section| section.lines().next()));
    documented.sort_unstable();
    assert_eq!(documented, WARNINGS);
}

#[test]
fn a_token_must_be_one_that_the_mode_can_give() {
    let lexer = r#"#[push(v)] token "{{"; #[push(v)] skip "@";
        mode v { token ID ::= r"[a-z]+"; #[pop] token "}}"; #[push(w)] token "<"; }
        mode w { #[pop] #[push(x)] token "|"; } mode x { #[pop] token ">"; }"#;
    let severities = |rules: &str| {
        let Loaded { grammar, mut diagnostics, .. } = testing::from_text("", &format!("{lexer} {rules}"));
        check(&grammar, &mut diagnostics);
        Vec::from_iter(diagnostics.iter().map(|found| format!("{:?}: {}", found.severity, found.message)))
    };
    let no_dot = r#"here the lexer is in mode `v`, which cannot give `"."`"#;
    assert_eq!(severities(r#"f ::= "{{" ID "." ID "}}";"#), [format!("Error: {no_dot}")]);
    assert_eq!(severities(r#"f ::= "{{" ID ++ "." "}}" ";";"#), [format!("Warning: {no_dot}")]);
    assert_eq!(
        severities(r#"f ::= e "{{" ID e "<" "|" ">" "." "}}"; e ::= ();"#),
        [format!("Error: {no_dot}")]
    );
    // A shared rule works in one of its modes, and skipped text may change the mode.
    assert_eq!(severities(r#"f ::= a "{{" a "<" "|" ">" "}}" "."; a ::= "." | "." ID | ID;"#), [""; 0]);
}

#[test]
fn an_item_that_can_be_empty_takes_only_a_small_count() {
    finds(r#"s ::= o{2,32} "b"; o ::= "a"?;"#, &[]);
    finds(r#"s ::= o{33} o{2,}; o ::= "a"?;"#, &["empty-loop o{33}", "empty-loop o{2,}"]);
}

#[test]
fn two_rounds_of_a_rule_are_no_cycle() {
    finds(r#"s ::= s{2,3} | "a";"#, &[]);
    finds(r#"s ::= s{1,3} | "a";"#, &["cyclic-rule s"]);
}
