//! What the reader makes of small `.y` files.

use expect_test::{Expect, expect};
use model::diagnostic::has_errors;
use model::dialect::Loaded;
use model::grammar::Preference;
use model::grammar::written::alternative as written_alternative;
use testing::pipeline;

fn read(text: &str) -> Loaded {
    testing::from_yacc_file("", "g.y", &mut |_| Ok(text.into())).0
}

/// Each production in order, with its level, its mark and the token of its precedence.
fn check(text: &str, expected: Expect) {
    let (Loaded { grammar, diagnostics, .. }, yacc) =
        testing::from_yacc_file("", "g.y", &mut |_| Ok(text.into()));
    assert_eq!(diagnostics, []);
    let yacc = yacc.unwrap();
    let lines = grammar.alternatives.iter().map(|(id, alternative)| {
        let rule = &grammar.rules[alternative.rule];
        let mut line = format!(
            "{}{}: {}",
            if rule.is_public { "pub " } else { "" },
            rule.name,
            written_alternative(&grammar, id)
        );
        let ranked = yacc.precedence_of[id].filter(|&token| yacc.precedence[token].is_some());
        line.extend(ranked.map(|token| format!(" %prec {}", grammar.tokens[token].name)));
        line.extend(
            rule.levels.get(alternative.level).map(|level| format!(" [{} {level:?}]", alternative.level)),
        );
        line.extend((alternative.preference == Preference::Prefer).then_some(" [prefer]"));
        line + "\n"
    });
    expected.assert_eq(&String::from_iter(lines));
}

#[test]
fn code_is_skipped() {
    check(
        r#"%{ char *s = "%}"; /* %} */ %}
        %code requires { struct a { int b; }; }
        %define api.value.type {std::map<int, int>} %name-prefix="x" %pure_parser
        %union u { int i; } %printer { p('}', '\'', "\"}"); } <*> <> A;
        %token <std::vector<a->b>> A, B 0x12C _("bee")
        %%
        #line 7 "g.y"
        s[top]: A[a] { f<'a>(1'000); // }
            } <int>{ } [m] B %dprec 1 %merge <m> { }
          | %?{ p } "bee" ; ;
        %% } ' ""#,
        expect![[r#"
            $@1: ε
            $@2: ε
            pub s: A $@1 $@2 "bee"
            $@3: ε
            pub s: $@3 "bee"
        "#]],
    );
}

#[test]
fn names_and_their_spellings() {
    check(
        r#"%token END 0 "end" %start b.c
        %%
        a-1: %empty | '\x41' 'A' '\101' '\012' '\'' '\1' "+" PLUS
        b.c: a-1 error "end" END ; | 'é'
        %token PLUS "+";"#,
        expect![[r#"
            a-1: ε
            a-1: 'A' 'A' 'A' '\n' '\'' '\001' "+" "+"
            pub b.c: a-1 error EOF EOF
            pub b.c: 'é'
        "#]],
    );
}

#[test]
fn precedence_becomes_levels() {
    let rules = "%% e: 'n' | e '+' e | '-' e %prec NEG | e '^' e | e '!' | e '<' e;";
    let levels = "%nonassoc '<' %left '+' '-' %precedence NEG %right '^' %precedence '!'";
    check(
        &format!("{levels} {rules}"),
        expect![[r#"
        pub e: 'n' [0 Left]
        pub e: e '+' e %prec '+' [4 Left]
        pub e: '-' e %prec NEG [3 Left]
        pub e: e '^' e %prec '^' [2 Right]
        pub e: e '!' %prec '!' [1 Left]
        pub e: e '<' e %prec '<' [5 None]
    "#]],
    );
    check(
        &format!("%no-default-prec {levels} {rules}"),
        expect![[r#"
        pub e: 'n'
        pub e: e '+' e
        pub e: '-' e %prec NEG
        pub e: e '^' e
        pub e: e '!'
        pub e: e '<' e
    "#]],
    );
}

/// In yacc, `n ! !` is a sentence whatever the associativity of `!`.
#[test]
fn nonassoc_is_kept_only_among_infix_operators() {
    let levels = |declarations: &str| {
        let grammar = read(&format!("{declarations} %% e: 'n' | e '<' e | e '!';")).grammar;
        format!("{:?}", grammar.rules.values().next().unwrap().levels)
    };
    assert_eq!(levels("%nonassoc '<' %nonassoc '!'"), "[Left, Left, None]");
    assert_eq!(levels("%nonassoc '<' '!'"), "[]");
}

#[test]
fn an_else_is_preferred_where_yacc_shifts_it() {
    let rules = "%% s: 'i' s | 'i' s 'e' s | 'x';";
    check(
        rules,
        expect![[r#"
        pub s: 'i' s
        pub s: 'i' s 'e' s [prefer]
        pub s: 'x'
    "#]],
    );
    check(
        &format!("%precedence 'e' %precedence 'i' {rules}"),
        expect![[r#"
        pub s: 'i' s %prec 'i'
        pub s: 'i' s 'e' s %prec 'e'
        pub s: 'x'
    "#]],
    );
}

#[test]
fn a_comment_ends_with_any_line_break() {
    assert_eq!(read("%% s: 'a' // one\r | 'b' { // two\r\n } | 'c'").grammar.alternatives.len(), 3);
}

#[test]
fn documentation() {
    let grammar =
        read("/** A name. */ %token ID %%\n/* no */\n/// One.\r\n/** Two\n * lines. */ s: ID;").grammar;
    assert_eq!(grammar.rules.values().next().unwrap().docs, [" One.", "Two", " lines."]);
    assert_eq!(grammar.tokens.values().find(|token| token.name == "ID").unwrap().docs, ["A name."]);
}

#[test]
fn mistakes() {
    let texts = [
        "",
        "s: 'a';",
        "%token A %%",
        "%tokens A %%",
        "%token %%",
        "%expect x %%",
        "%{ %%",
        "%% s: { ;",
        "%% s: 'a;",
        "%% s: 'ab';",
        "%% s: 'a'*;",
        "%% /* s",
        "%% s 'a';",
        "%% s: %empty 'a';",
        "%% s: 'a' %prec A %prec B;",
        "%token NAME %% s: NAMES other;",
        "%token s %% s: 'a';",
        "%start t %% s: 'a';",
        "%token A \"a\" %left A %right \"a\" %% s: A;",
    ];
    let lines = texts.iter().flat_map(|text| {
        read(text).diagnostics.into_iter().map(move |found| {
            let marked = &text[found.location.start as usize..found.location.end as usize];
            format!("{text}  =>  `{marked}` {}: {}\n", found.code, found.message)
        })
    });
    expect![[r#"
          =>  `` syntax: expected a declaration or `%%`, found the end of the file
        s: 'a';  =>  `s` syntax: expected a declaration or `%%`, found `s`
        %token A %%  =>  `%%` invalid-input: there is no rule to make a parser from
        %tokens A %%  =>  `%tokens` syntax: there is no declaration `%tokens`
        %token %%  =>  `%%` syntax: expected a symbol, found `%%`
        %expect x %%  =>  `x` syntax: expected a number, found `x`
        %{ %%  =>  `%` syntax: this is never closed
        %% s: { ;  =>  `{` syntax: this is never closed
        %% s: 'a;  =>  `'` syntax: this is never closed
        %% s: 'ab';  =>  `'ab'` syntax: single quotes hold exactly one character
        %% s: 'a'*;  =>  `*` syntax: `*` has no meaning in a yacc grammar
        %% /* s  =>  `/*` syntax: this is never closed
        %% s 'a';  =>  `s` syntax: expected a rule's name and `:`, found `s`
        %% s: %empty 'a';  =>  `%empty` syntax: `%empty` stands in an alternative that has symbols
        %% s: 'a' %prec A %prec B;  =>  `B` syntax: an alternative takes only one `%prec`
        %token NAME %% s: NAMES other;  =>  `NAMES` undefined-name: there is no rule or token `NAMES`
        %token NAME %% s: NAMES other;  =>  `other` undefined-name: there is no rule or token `other`
        %token s %% s: 'a';  =>  `s` duplicate-name: `s` is a token, so it cannot have rules
        %start t %% s: 'a';  =>  `t` undefined-name: there is no rule `t`
        %token A "a" %left A %right "a" %% s: A;  =>  `"a"` duplicate-name: `"a"` is given a precedence twice
    "#]]
    .assert_eq(&String::from_iter(lines));
}

#[test]
fn no_mangled_file_panics() {
    let text = "%token A \"a\" B 0 %left A '+' %right '^' %start s %% s : s '+' s %prec A | s '^' s { } | \
                %empty | t [n] { x } B ; t : 'é' s | 'é' s \"a\" | error <i> ;";
    let (words, mut random, mut sound) = (Vec::from_iter(text.split(' ')), fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut mangled = words.clone();
        for _ in 0..random.usize(1..4) {
            let word = words[random.usize(..words.len())];
            mangled[random.usize(..words.len())] = word.get(random.usize(..2)..).unwrap_or_default();
        }
        let Loaded { grammar, mut diagnostics, .. } = read(&mangled.join(" "));
        sound += usize::from(!has_errors(&diagnostics));
        pipeline::analyze(&grammar, &mut diagnostics);
    }
    assert!(sound > 30, "{sound}");
}
