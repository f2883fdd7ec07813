use testing::{bnf, from_text};

use super::*;

fn guard_reads_state(condition: &str) -> bool {
    let grammar = bnf(&format!(r#"s ::= if {{ {condition} }} "x";"#));
    grammar.alternatives.values().find_map(|alternative| alternative.guard.as_ref()).unwrap().uses.state
}

#[test]
fn only_the_variable_itself_is_a_use() {
    for condition in [
        "CONFIG.state",
        "CONFIG.state()",
        "state::ready() && config::state",
        "Config { state: 1 }.ok()",
        "let state = 1; state > 0",
        "let Config { state, .. } = CONFIG; state",
        "ALL.iter().any(|state| *state)",
        "match f() { Some(state) if state => state, _ => false }",
        "if let Some(state) = f() && state { state } else { false }",
        "for state in ALL { f(state) } true",
        "fn f(state: u8) -> u8 { state } 'state: loop { break 'state true }",
        r#"next == "{state}" || matches!(next, "{state}")"#,
        "matches!(CONFIG, Config { state, .. } if state)",
        r#"format!("{{state}} {states} state$ {}", CONFIG.state).is_empty()"#,
        r#"format!("{state}", state = 1).is_empty()"#,
        "vec![Config { state: 1 }; 2].is_empty()",
        "own!(CONFIG.state => state::SIZE)",
    ] {
        assert!(!guard_reads_state(condition), "{condition}");
    }
    for condition in [
        "r#state.ok",
        "Config { state }.ok()",
        "let state = state.inner; state",
        "let Some(state) = f() else { return *state }; state",
        "{ let state = 1; } (|state| state)(1) == *state",
        "match f() { Some(state) => state, _ => *state }",
        "if let Some(state) = f() { state } else { *state }",
        "while let Some(state) = f() {} *state",
        "for state in state {} true",
        "matches!(f(), Some(x) if x == state)",
        r#"format!("{state:?}").is_empty()"#,
        r#"format!("{{{state}}}").is_empty()"#,
        r#"format!("{:>state$}", 1).is_empty()"#,
        r#"format!("{:01$.state$}", 1.0, 2).is_empty()"#,
        r#"format!("{state}", state = state).is_empty()"#,
        "vec![1; state.size].is_empty()",
        "own!(0..state => x)",
        "macro_rules! ok { () => { state.ok } } ok!()",
    ] {
        assert!(guard_reads_state(condition), "{condition}");
    }
}

#[test]
fn nesting_of_any_kind_and_depth_leaves_the_stack_whole() {
    let thread = std::thread::Builder::new().stack_size((stack::BORROWED_STACK + 500) << 10);
    thread.spawn(read_nested_code).unwrap().join().unwrap();
}

fn read_nested_code() {
    let in_blocks = [
        ("(", ")"),
        ("{", "}"),
        ("f!(", ")"),
        ("- ", ""),
        ("|| ", ""),
        ("|a, b| ", ""),
        ("return ", ""),
        (".. ", ""),
        ("a = ", ""),
        ("a + ", ""),
        ("", ".a()"),
        ("", "?????"),
        ("if ", " {}"),
        ("if a {} else ", "{}"),
        ("for S {} in ", " {}"),
        ("A::<B, ", ">"),
        ("fn a() {", "}"),
    ];
    let in_types = [
        ("&", ""),
        ("*const ", ""),
        ("[", "]"),
        ("dyn Fn() -> ", ""),
        ("<", ">::A"),
        ("(", ",)"),
        ("A<B, ", ">"),
        ("fn() -> ", ""),
        ("A<fn() -> B, ", ">"),
    ];
    let blocks = in_blocks.map(|nesting| (r#"s ::= "x" =>? { "#, nesting, " };"));
    let types = in_types.map(|nesting| ("s: ", nesting, r#" ::= "x" => { 1 };"#));
    for (before, (open, close), after) in blocks.into_iter().chain(types) {
        let codes = |depth: usize| {
            let text = format!("{before}{}state{}{after}", open.repeat(depth), close.repeat(depth));
            Vec::from_iter(from_text("", &text).diagnostics.iter().map(|diagnostic| diagnostic.code))
        };
        for depth in (1..23).map(|step| step * step / 2 + 1) {
            assert_eq!(codes(depth), [""; 0], "{open} {close} {depth}");
        }
        // These depths may be past a limit.
        for depth in [400, 800, 4000] {
            assert!(codes(depth).iter().all(|&code| code == "too-large"), "{open} {close} {depth}");
        }
        assert_eq!(codes(MAX_STACK / 4), ["too-large"], "{open} {close}");
    }
}

#[test]
fn length_is_not_nesting() {
    let (statements, arms, list) =
        ("if a < b { f(); } ".repeat(2000), "A | B => 1, ".repeat(2000), "-1, ".repeat(2000));
    assert!(!guard_reads_state(&format!("let state = [{list}]; {statements} match state {{ {arms} }}")));
}
