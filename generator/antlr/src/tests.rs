use std::io;

use expect_test::{Expect, expect};
use model::diagnostic::Diagnostic;
use model::dialect::{Context, Loaded};
use model::grammar::*;
use model::source::{Location, Source, Sources};
use proc_macro2::Span;
use testing::pipeline::analyze;
use testing::{Interpreter, from_file};

/// Reads the first of `texts`. Each is a file that has the name of its grammar.
fn read(texts: &[&str]) -> (Option<Grammar>, Vec<Diagnostic>, Sources) {
    let mut files = |path: &str| {
        let heading = format!("grammar {};", path.trim_start_matches("in/").trim_end_matches(".g4"));
        let text = texts.iter().find(|text| path.starts_with("in/") && text.contains(&heading));
        text.map(|text| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    };
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let (path, text) = ("in/Main.g4".to_owned(), texts[0].to_owned());
    let main = sources.0.push(Source::File { path, text, span: Span::call_site() });
    let context = Context {
        companions: &[],
        starts: &[],
        options: &mut Options::default(),
        nocase: false,
        libraries: &[],
        files: &mut files,
        sources: &mut sources,
        diagnostics: &mut diagnostics,
    };
    (super::read(main, context), diagnostics, sources)
}

fn grammar(texts: &[&str]) -> Grammar {
    let (grammar, diagnostics, _) = read(texts);
    assert_eq!(diagnostics, []);
    grammar.unwrap()
}

/// A line for each diagnostic of each of the grammars, with the text that it underlines.
fn check_reports(grammars: &[&str], expected: Expect) {
    let mut lines = String::new();
    for text in grammars {
        let (_, diagnostics, sources) = read(&[text]);
        for Diagnostic { code, message, location: Location { source, start, end }, .. } in diagnostics {
            let Source::File { text, .. } = &sources.0[source] else { unreachable!() };
            lines += &format!("{code} at «{}»: {message}\n", &text[start as usize..end as usize]);
        }
    }
    expected.assert_eq(&lines);
}

/// The tokens of the lexer rules in their order, by mode.
fn lexer(grammar: &Grammar) -> String {
    let rule = |rule: &LexerRule| {
        let token = &grammar.tokens[rule.token];
        let fate = if rule.continues {
            "+"
        } else if token.is_skipped {
            "-"
        } else {
            ""
        };
        let changes = String::from_iter(rule.mode_changes.iter().map(|change| format!(":{change:?}")));
        format!("{fate}{}{changes}", token.name)
    };
    let modes = grammar.modes.values().map(|mode| Vec::from_iter(mode.rules.iter().map(rule)).join(" "));
    Vec::from_iter(modes).join(" / ")
}

fn pattern(body: &str) -> Pattern {
    let grammar = grammar(&[&format!("grammar G; s: T; T {body}; fragment D: [0-9] | '_';")]);
    grammar.modes[ModeId(0)].rules[0].pattern.clone()
}

fn has(body: &str, character: char) -> bool {
    let Pattern::Class(ranges) = pattern(body) else { panic!("`{body}` is no class") };
    ranges.iter().any(|&(low, high)| (low..=high).contains(&character))
}

#[test]
fn literals_come_first_unless_a_rule_is_their_alias() {
    let grammar = grammar(&["grammar G; s: 'if' '+' '-' ID; ID: [a-z]+; PLUS: '+'; MINUS: ('-');"]);
    assert_eq!(lexer(&grammar), r#""if" "-" ID PLUS MINUS"#);
}

#[test]
fn commands_decide_what_a_match_becomes() {
    let lexer_half = "lexer grammar L; channels { NOTES } tokens { TEXT }
        OPEN: '\"' -> more, pushMode(IN); W: ' ' -> skip; N: '#' -> channel(NOTES); A: 'a' -> channel(0);
        mode IN; CLOSE: '\"' -> type(TEXT), popMode; B: 'b' -> type(A), channel(HIDDEN), mode(DEFAULT_MODE);";
    let grammar = grammar(&["parser grammar P; options { tokenVocab = L; } s: TEXT;", lexer_half]);
    assert_eq!(lexer(&grammar), "+OPEN:Push(ModeId(1)) -W -N A / TEXT:Pop -A_SKIPPED:Set(ModeId(0))");
}

#[test]
fn either_half_finds_the_other() {
    let halves = ["lexer grammar XLexer; A: 'a';", "parser grammar XParser; s: 'a';"];
    for texts in [halves, [halves[1], halves[0]]] {
        let grammar = grammar(&texts);
        assert_eq!((lexer(&grammar).as_str(), grammar.rules.len()), ("A", 1));
    }
}

#[test]
fn the_first_rule_of_a_name_overrides_imported_ones() {
    let grammar = grammar(&[
        "grammar G; import A, B; s: a; X: 'x';",
        "grammar A; import C, G; a: X; s: {code()} X;",
        "grammar B; b: X; c: X X; Y: 'y';",
        "grammar C; c: X; Z: 'z';",
    ]);
    assert_eq!(Vec::from_iter(grammar.rules.values().map(|rule| &rule.name)), ["s", "a", "c", "b"]);
    assert_eq!(lexer(&grammar), "X Z Y");
}

#[test]
fn sets_and_escapes() {
    assert_eq!(
        pattern(r": [-a-c\]\u{1F600}]"),
        Pattern::Class(vec![('-', '-'), (']', ']'), ('a', 'c'), ('😀', '😀')])
    );
    assert_eq!(pattern(r": '\uD83D\uDE00\'\n'"), Pattern::Literal { text: "😀'\n".into(), nocase: false });
    assert_eq!(pattern(r": '\uD800'..'\uDBFF'"), Pattern::Class(Vec::new()));
    assert!(has(": ~(D | 'a')", 'b') && !has(": ~(D | 'a')", '_') && !has(": ~(D | 'a')", 'a'));
}

#[test]
fn unicode_properties() {
    let members = [
        ("Lu", 'É'),
        ("Script=Greek", 'λ'),
        ("InLatin_1_Supplement", 'é'),
        ("InGreek", 'α'),
        ("Block=CJK_Ext_H", '\u{31350}'),
        ("Zl", '\u{2028}'),
        ("Alnum", '7'),
    ];
    for (name, member) in members {
        assert!(has(&format!(r": [\p{{{name}}}]"), member) && !has(&format!(r": [\P{{{name}}}]"), member));
        assert!(!has(&format!(r": [\p{{{name}}}]"), '!'));
    }
}

#[test]
fn case_is_ignored_before_a_set_is_negated() {
    let ignoring = |body| format!("options {{ caseInsensitive = true; }}: {body}");
    assert!(has(&ignoring("[a-cé]"), 'B') && has(&ignoring("[a-cé]"), 'É'));
    assert!(!has(&ignoring("~[a-c]"), 'B') && !has(&ignoring("~'b'"), 'B'));
}

#[test]
fn order_gives_precedence() {
    let grammar = grammar(&["grammar G; e: e '!' | <assoc=right> e '^' e | e '?' e ':' e | 'n';"]);
    let rule = &grammar.rules[RuleId(0)];
    assert_eq!(
        Vec::from_iter(rule.alternatives.iter().map(|&id| grammar.alternatives[id].level)),
        [1, 2, 3, 0]
    );
    assert_eq!(rule.levels[..3], [Associativity::Left, Associativity::Right, Associativity::Left]);
    let mut operands = Vec::new();
    grammar.walk(&rule.alternatives[1..2], &mut |item| {
        if let Symbol::Rule { operand, .. } = item.symbol {
            operands.push(operand);
        }
    });
    assert_eq!(operands, [Operand::ByPosition, Operand::Loosest, Operand::ByPosition]);
}

#[test]
fn what_no_parse_depends_on_is_passed_over() {
    let grammar = grammar(&["/** Doc */ grammar G;\r\noptions { language = Java; } @header { package a.b; }\r
        s returns [int x] locals [char c = ']'] : (options { greedy = true; } : x+=A<a=b> { /* } */ })* # One\r
        | options=A # Two;\r\nA: 'a'; // the end"]);
    assert_eq!(grammar.rules[RuleId(0)].alternatives.len(), 2);
}

#[test]
fn foreign_code_is_one_error() {
    let grammars = [
        "grammar G; @members { int n; } s: {n > 0}? t[1] { say(\"}\"); }; t[int n]: 'a';",
        "grammar G; options { superClass = Base; } s: 'a';",
    ];
    check_reports(
        &grammars,
        expect![[r#"
            foreign-code at «@members { int n; }»: the action `@members { int n; }` is code for one of ANTLR's targets, which cannot run here
            ignored-antlr-feature at «Base»: the `superClass` `Base` is code that cannot run here, so it has no effect
        "#]],
    );
}

#[test]
fn each_method_is_listed_once() {
    let text = r#"grammar G;
        s @init { n = 0; }: {this.isOpen()}? t[1] {!isOpen() && (p.n("a\"") || true)}? {n > 0}? {$n > 1}? {n > 0}?;
        t[int n]: A { self.filter(); match('x', -1, false) /* ) */ } {type(010);} {this->IsOpen()}?; finally { f(); }
        A: {isOpen()}? 'a' {n++;}; fragment B: 'b' {never();};"#;
    expect![[r#"
        the type needs `Clone`, and these methods:
        fn is_open(&self, lexer: &Lexer<'_>) -> bool
        fn a_action(&mut self, lexer: &mut Lexer<'_>)
        fn s_init(&mut self, parser: &mut Parser<'_>)
        fn is_open_2(&self, parser: &Parser<'_>) -> bool
        fn s_arguments(&mut self, parser: &mut Parser<'_>)
        fn n(&self, parser: &Parser<'_>, text: &str) -> bool
        fn s_predicate(&self, parser: &Parser<'_>) -> bool
        fn s_predicate_2(&self, parser: &Parser<'_>) -> bool
        fn filter_2(&mut self, parser: &mut Parser<'_>)
        fn r#match(&mut self, parser: &mut Parser<'_>, character_1: char, number_2: i64, flag_3: bool)
        fn t_action(&mut self, parser: &mut Parser<'_>)
        fn is_open_3(&self, parser: &Parser<'_>) -> bool
        fn f(&mut self, parser: &mut Parser<'_>)"#]]
    .assert_eq(&read(&[text]).1[0].notes.concat());
}

#[test]
fn code_that_no_hook_stands_in_for_is_a_warning() {
    let text =
        "grammar G; options { superClass = B; } @members { int n; } s: 'a' {a();}; catch [E e] { b(); }";
    let Loaded { diagnostics, .. } = from_file("hooks = T", "G.g4", &mut |_| Ok(text.into()));
    let messages = diagnostics.iter().map(|it| format!("{:?}: {}\n", it.severity, it.message));
    expect![[r#"
        Warning: no hook stands in for `@members { int n; }`, so it has no effect
        Warning: no hook stands in for `catch [E e] { b(); }`, so it has no effect
    "#]]
    .assert_eq(&String::from_iter(messages));
}

#[test]
fn mistakes_are_located() {
    let grammars = [
        "",
        "grammar G; s: 'a' t: 'b';",
        "grammar G; s: 'a;",
        "grammar G; s: A; A: [z-a];",
        r"grammar G; s: '\q';",
        r"grammar G; s: A; A: [\p{Nope}];",
        "grammar G; s: t A [a] ~s; s: A; A: B ~'ab' -> pushMode(M), jump;",
        "grammar G; import Gone; s: 'a';",
        "parser grammar P; s: A;",
        "grammar G; A: 'a';",
        &format!("grammar G; s: {}", "(".repeat(100_000)),
    ];
    check_reports(
        &grammars,
        expect![[r#"
        syntax at «»: expected `grammar`, found the end of the file
        syntax at «:»: expected `;`, found `:`
        syntax at «'»: this is never closed
        invalid-pattern at «[z-a]»: a range must lead from one character up to another
        invalid-pattern at «'\q'»: this `\q` is no valid escape
        invalid-pattern at «[\p{Nope}]»: the Unicode property `Nope` is not known
        undefined-name at «t»: there is no rule `t`
        syntax at «[a]»: a parser rule matches tokens, so it cannot hold a set of characters
        syntax at «s»: `~` needs a choice of single tokens
        duplicate-name at «s»: `s` is defined twice
        undefined-name at «B»: there is no lexer rule `B`
        syntax at «'ab'»: `~` needs a choice of single characters
        undefined-name at «M»: there is no mode `M`
        syntax at «jump»: this `jump` is no lexer command
        unreadable-file at «Gone»: cannot read `Gone.g4` in `in/`
        missing-half at «P»: `P` has no lexer, and `PLexer.g4` cannot be read
        missing-half at «G»: `G` has no parser rule
        too-large at «(»: groups nest more than 32 deep here
    "#]],
    );
}

#[test]
fn no_cut_of_a_grammar_panics() {
    let text = r"grammar G; tokens { T } @a::b { '}' } s[é]: x=('é' | ~A)*? {p}?<f='x'> # L; catch [e] { }
        A: [\p{L}\u{e9}-\uffff] 'a'..'z' -> type(T); /* é */";
    for (cut, character) in text.char_indices() {
        for damaged in [&text[..cut], &[&text[..cut], &text[cut + character.len_utf8()..]].concat()] {
            let (grammar, diagnostics, _) = read(&[damaged]);
            assert!(grammar.is_some() || !diagnostics.is_empty());
        }
    }
}

#[test]
fn a_rule_may_have_hundreds_of_alternatives_that_start_alike() {
    let pair = |n| format!("'k{n}' 'a'? 'x' 'y' | 'k{n}' 'b'? 'x' 'z' 'a'");
    let text = format!("grammar G; s: a*; a: {};", Vec::from_iter((0..250).map(pair)).join(" | "));
    let Loaded { grammar, mut diagnostics, .. } = from_file("tree", "G.g4", &mut |_| Ok(text.clone().into()));
    let analysis = analyze(&grammar, &mut diagnostics).unwrap_or_else(|| panic!("{diagnostics:?}"));
    let interpreter = Interpreter::new(&grammar, &analysis).unwrap();
    let tree = interpreter.tree(RuleId(0), "k0xyk100bxzak249axyk7xza");
    assert_eq!(tree.to_sexpr(), "(s (a k0 x y) (a k100 b x z a) (a k249 a x y) (a k7 x z a))");
}
