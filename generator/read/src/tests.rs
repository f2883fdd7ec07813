use expect_test::{Expect, expect};
use model::diagnostic::Diagnostic;
use model::dialect::Loaded;
use model::grammar::{AlternativeId, Grammar, Item, Operand, Preference, Symbol, TokenSet};
use proc_macro2::TokenStream;
use testing::{bnf, from_file, from_text, from_tokens, render};

/// Compares the rules, and then each mode's tokens in order of priority.
fn reads(text: &str, expected: Expect) {
    let grammar = bnf(text);
    let mut lines = Vec::new();
    for rule in grammar.rules.values() {
        let public = if rule.is_public { "pub " } else { "" };
        let typed = rule.value_type.as_ref().map_or(String::new(), |code| format!(": {}", code.tokens));
        let levels = if rule.levels.is_empty() { String::new() } else { format!(" {:?}", rule.levels) };
        lines.push(format!(
            "{public}{}{typed} ::= {}{levels}",
            rule.name,
            choice(&grammar, &rule.alternatives)
        ));
    }
    for mode in grammar.modes.values() {
        let names = Vec::from_iter(mode.rules.iter().map(|rule| &*grammar.tokens[rule.token].name));
        lines.push(format!("mode {}: {}", mode.name, names.join(" ")));
    }
    expected.assert_eq(&lines.join("\n"));
}

fn choice(grammar: &Grammar, alternatives: &[AlternativeId]) -> String {
    let print = |&id: &AlternativeId| {
        let alternative = &grammar.alternatives[id];
        let mut parts = Vec::from_iter((alternative.level > 0).then(|| format!("{}>", alternative.level)));
        parts.extend(
            (alternative.preference != Preference::None).then(|| format!("{:?}", alternative.preference)),
        );
        parts.extend(alternative.guard.iter().map(|guard| format!("if {}", guard.tokens)));
        parts.extend(alternative.items.iter().map(|inner| item(grammar, inner)));
        parts.extend(alternative.action.iter().map(|action| format!("=> {}", action.block.tokens)));
        parts.extend(alternative.name.iter().map(|name| format!("# {name}")));
        parts.join(" ")
    };
    Vec::from_iter(alternatives.iter().map(print)).join(" | ")
}

fn item(grammar: &Grammar, written: &Item) -> String {
    let mark =
        |preference| if preference == Preference::None { String::new() } else { format!("{preference:?}") };
    let names =
        |set: &TokenSet| Vec::from_iter(set.iter().map(|token| &*grammar.tokens[token].name)).join("/");
    let symbol = match &written.symbol {
        Symbol::Tokens { set, .. } => names(set),
        Symbol::Rule { rule, operand: Operand::ByPosition } => grammar.rules[*rule].name.clone(),
        Symbol::Rule { rule, operand } => format!("{operand:?}:{}", grammar.rules[*rule].name),
        Symbol::End => "EOF".to_owned(),
        Symbol::Group(inner) => format!("({})", choice(grammar, inner)),
        Symbol::Optional(inner, preference) => format!("[{}]{}", item(grammar, inner), mark(*preference)),
        Symbol::Repeat(repeat) => {
            let separator = repeat
                .separator
                .as_ref()
                .map_or(String::new(), |inner| format!(" by {}", item(grammar, inner)));
            let trailing = if repeat.allows_trailing { " trailing" } else { "" };
            let (inner, operator) = (item(grammar, &repeat.item), repeat.times);
            format!("{{{inner}{separator}{trailing}}}{operator}{}", mark(repeat.preference))
        }
    };
    written.label.as_ref().map_or(symbol.clone(), |label| format!("{}={symbol}", label.name))
}

/// Compares each error's message, after the text that it points at.
fn refuses(options: &str, text: &str, expected: Expect) {
    let Loaded { sources, diagnostics, .. } = from_text(options, text);
    let print = |diagnostic: &Diagnostic| {
        let model::source::Source::File { text, .. } = &sources.0[diagnostic.location.source] else {
            panic!()
        };
        format!(
            "{}  <- {}",
            &text[diagnostic.location.start as usize..diagnostic.location.end as usize],
            diagnostic.message
        )
    };
    expected.assert_eq(&Vec::from_iter(diagnostics.iter().map(print)).join("\n"));
}

fn codes(text: &str) -> Vec<&'static str> {
    from_text("", text).diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn a_rule_ends_before_the_next_declaration() {
    reads(
        r#"a -> b <c-d> |
           /// Documented.
           pub b: fn(u8) -> Vec<u8> -> "b" => { f } # Named
           <c d>::= ε | () | <if> skip " " <if> ::= EOF token T ::= "t""#,
        expect![[r#"
            a ::= b c_d | 
            pub b: fn (u8) -> Vec < u8 > ::= "b" => { f } # Named
            c_d ::=  |  | if
            if ::= EOF
            mode default: T "b" skip"#]],
    );
}

#[test]
fn operators_and_labels() {
    reads(
        r#"s ::= a=s? [b=s s] mut c=@s* (#[trailing] s ++ ",") d=(e=s) s ** f=("+" | "-") _=(s);"#,
        expect![[r#"
            pub s ::= a=[s] [(b=s s)] c={s}* {s by "," trailing}+ d=(e=s) {s by f=("+" | "-")}* _=s
            mode default: "," "+" "-""#]],
    );
}

#[test]
fn a_mark_goes_to_the_alternative_only_if_it_has_siblings() {
    reads(
        r#"a ::= #[prefer] "x"? a | (#[greedy] "y"*) a #[prefer] ("z" a)?;
           b ::= #[greedy] "x"* (#[prefer] "y" "z")?;
           e ::= "n" > #[right] e "^" #[tighter] e | if { ok } "-" e > #[nonassoc] e "<" e;"#,
        expect![[r#"
            pub a ::= Prefer ["x"] a | {"y"}*Greedy a [("z" a)]Prefer
            b ::= {"x"}*Greedy [("y" "z")]Prefer
            e ::= "n" | 1> e "^" Tighter:e | 1> if { ok } "-" e | 2> e "<" e [Left, Right, None]
            mode default: "x" "y" "z" "n" "^" "-" "<""#]],
    );
}

#[test]
fn overlapping_literals_share_tokens() {
    reads(
        r#"token ID ::= r"\w+"; token SEVEN ::= "7"; #[also("in")] token NAME ::= r"@\w+";
           s ::= "0"..."9" '0'...'7' "0" "7" #[nocase] "in" "IN" #[nocase] "b" "a"..."c" NAME;"#,
        expect![[r#"
            pub s ::= SEVEN/"0"/"1"..."6"/"8"..."9" SEVEN/"0"/"1"..."6" "0" SEVEN "in"/"in"/"IN" "IN" "b"/"B" "b"/"a"/"c" NAME/"in"/"in"
            mode default: SEVEN "in" "0" "IN" "b" "B" "a" "c" "in" "1"..."6" "8"..."9" ID NAME"#]],
    );
}

#[test]
fn ranges_step_over_the_surrogates() {
    reads(
        r#"s ::= '\0'...'\u{10ffff}' '\u{d7ff}' '\u{10ffff}';"#,
        expect![[r#"
        pub s ::= "\u{d7ff}"/"\u{10ffff}"/"\0"..."\u{d7fe}"/"\u{e000}"..."\u{10fffe}" "\u{d7ff}" "\u{10ffff}"
        mode default: "\u{d7ff}" "\u{10ffff}" "\0"..."\u{d7fe}" "\u{e000}"..."\u{10fffe}""#]],
    );
}

#[test]
fn a_split_literal_is_split_everywhere() {
    reads(
        r#"s ::= #[split] ">>>" ">>" ">";"#,
        expect![[r#"
        pub s ::= (">" ">" ">"/">") (">" ">"/">") ">"/">"
        mode default: ">" ">""#]],
    );
}

#[test]
fn each_distinct_use_of_parameters_is_one_rule() {
    reads(
        r#"list!(x, sep): Vec<x> ::= x | x sep list!(x, sep);
           n: u8 ::= list!(n, ",") list!(n, ",") list!(n, ";") list!((n "=" n?), ",");"#,
        expect![[r#"
            pub n: u8 ::= list_n list_n list_n_2 list
            list_n: Vec < u8 > ::= n | n "," list_n
            list_n_2: Vec < u8 > ::= n | n ";" list_n_2
            list: Vec < (u8 , :: core :: option :: Option < u8 >) > ::= (n "=" [n]) | (n "=" [n]) "," list
            mode default: "," ";" "=""#]],
    );
}

#[test]
fn literals_follow_the_rules_of_rust() {
    reads(
        "s ::= /* a /* b */ */ \"\\x41\\u{1_F600}\\\r\n   \\\"\" '\\'' // c\r\n => { fn f<'a>(_: &'a str) { (r#\"}\"#, b'}', 1.5); } }",
        expect![[r##"
            pub s ::= "A😀\"" "'" => { fn f <'a > (_ : &'a str) { (r#"}"# , b'}' , 1.5) ; } }
            mode default: "A😀\"" "'""##]],
    );
}

#[test]
fn tokens_and_text_read_alike() {
    let text = r#"mode m { #[pop] token T: &'input str ::= "t"; } /** Doc. */ pub <a-1>::=l=<a-1>"x"**","|T=>?{ f()? }"#;
    let from_macro = from_tokens(TokenStream::new(), Some(text.parse().unwrap()), &mut |_| unreachable!());
    assert_eq!(from_macro.diagnostics, []);
    let summary = |grammar: &Grammar| {
        let rule = grammar.rules.values().next().unwrap();
        (rule.name.clone(), rule.docs.clone(), choice(grammar, &rule.alternatives), grammar.modes.len())
    };
    assert_eq!(summary(&from_macro.grammar), summary(&bnf(text)));
}

#[test]
fn a_rust_file_gives_every_part_of_its_first_grammar() {
    let rust = r#"#![allow(unused)] fn main() {} #[grammar = "a.pest"] struct Other; mod outer { #[parsegen::grammar(tree)] pub(crate) mod g { use a::{b}; const É: char = 'é'; bnf! { s ::= t; } bnf!(t ::= "x"); } }"#;
    let Loaded { grammar, diagnostics, .. } = from_file("linear", "main.rs", &mut |_| Ok(rust.into()));
    assert_eq!(diagnostics, []);
    assert!(grammar.options.tree && grammar.options.linear && grammar.rules.len() == 2);
}

#[test]
fn each_broken_declaration_gives_one_error() {
    refuses(
        "",
        r#"a ::= "("b ")" b ::= "\q" c : "x"; d ::= { x }; e ::= ("x" # Name); f ::= "x" if { y };
           token T ::= l="x"; g ::= 'ab'; h ::= b"x"; i ::= "a".."z"; j ::= "ab"..."z"; k ::= if;
           mode m { l ::= "x"; mode n {} } #[push] token U ::= "u"; EOF ::= "x"; pub p!(x, x) ::= x;
           z ::= a b c d e f T g h i j k l U p p!(a, a) a!(b) #[tighter] T"#,
        expect![[r#"
            "("b  <- Rust reads `b` as a suffix of `"("`
            "\q"  <- this literal has an invalid escape
            "x"  <- expected `::=` after the type, found a literal
            { x }  <- expected a name, a literal or a group, found `{`
            # Name  <- only the outermost alternatives of a rule have names
            if  <- a guard stands only at the head of an alternative of a rule
            l  <- the parts of a token have no labels
            'ab'  <- single quotes hold exactly one character
            b"x"  <- a byte literal needs the option `bytes`
            .  <- expected `...`, found `.`
            "ab"  <- expected one character, found a literal
            l  <- a rule cannot stand inside a mode
            mode  <- a mode cannot stand inside a mode
            push  <- this `#[push]` cannot apply here
            EOF  <- `EOF` already has a meaning
            p  <- `p` has parameters, so it cannot be public
            x  <- `x` is defined twice
            if  <- `if` is a keyword of the notation
            p  <- `p` takes 2 arguments, but is given 0
            a  <- `a` takes 0 arguments, but is given 1
            T  <- `T` is no rule, so it cannot be `#[tighter]`"#]],
    );
}

#[test]
fn a_count_has_one_or_two_numbers_in_order() {
    refuses(
        "",
        r#"token A ::= "a"{4,1}; token B ::= "b"{}; token C ::= "c"{,4}; token D ::= "d"{0};
           token E ::= "e"{1,99999999999}; token F ::= "f"{1,2,3}; token G ::= "g"{2}{3}; token H ::= "h"{1.5};
           token I ::= "i"{ 2 , 1_000 }? "i"{2,} "i"{0,1} mode m { token "j"; } s ::= "x"{2}?; t ::= "x" { y };"#,
        expect![[r#"
            {4,1}  <- this count runs backward
            {}  <- a count is one whole number, or a least and a most
            {,4}  <- a count is one whole number, or a least and a most
            {0}  <- this count allows no item at all
            {1,99999999999}  <- a count cannot be more than 1000000000
            {1,2,3}  <- a count is one whole number, or a least and a most
            {3}  <- an item takes only one of `?`, `*`, `+` and a count
            {1.5}  <- a count is one whole number, or a least and a most
            ?  <- an item takes only one of `?`, `*`, `+` and a count
            { y }  <- expected a name, a literal or a group, found `{`"#]],
    );
}

#[test]
fn a_condition_ends_an_alternative_of_a_token() {
    refuses(
        "",
        r#"token A ::= "a" !"b" "c"; token B ::= &"a" "b"; token C ::= "a" !!"b"; token D ::= "a" ++ !"b";
           token E ::= A !("a" | "b") &A* | ("a" !EOF)+ "b"; token F ::= "f" !; s ::= A !B; t ::= &A B;"#,
        expect![[r#"
            !"b"  <- a condition stands only at the end of an alternative
            &"a"  <- a condition stands only at the end of an alternative
            !  <- a condition stands only at the end of an alternative
            !  <- a condition stands only at the end of an alternative
            ;  <- expected a name, a literal or a group, found `;`
            !  <- a condition such as `!x` or `&x` stands only in a token
            &  <- a condition such as `!x` or `&x` stands only in a token"#]],
    );
}

#[test]
fn a_literal_is_declared_once_in_each_mode() {
    assert_eq!(codes(r#"token "a"; mode m { token "a"; token "a"; } s ::= "a";"#), ["duplicate-name"]);
}

#[test]
fn an_argument_has_no_label() {
    assert_eq!(codes(r#"s ::= f!(a="a") | t; t ::= f!("b"); f!(x) ::= x;"#), ["syntax"]);
}

#[test]
fn each_broken_option_gives_one_error() {
    refuses(
        r#"tree = 1, state = Map<A, B>, max_depth = 0, file, tokens = "T", "x", allow()"#,
        r#"s ::= "x""#,
        expect![[r#"
            tree = 1  <- the option `tree` is not written this way
            max_depth = 0  <- the option `max_depth` is not written this way
            file  <- the option `file` is not written this way
            tokens = "T"  <- the option `tokens` is not written this way
            "x"  <- expected an option, found a literal
            ()  <- expected the name of a warning, found nothing more"#]],
    );
}

#[test]
fn an_error_in_a_file_shows_its_line() {
    let rendered = |bytes: &'static [u8]| {
        let Loaded { sources, diagnostics, .. } = from_file("", "g.bnf", &mut |_| Ok(bytes.to_vec()));
        render(&diagnostics[0], &sources, &|_| None)
    };
    expect![[r#"
        this `]` closes nothing [syntax]
          --> g.bnf:2:13
          2 |  名 ::= ("é" ];
            |              ^
        note: this bracket is still open
          --> g.bnf:2:8
          2 |  名 ::= ("é" ];
            |         ^
        help: remove it, or write `"]"` for the literal"#]]
    .assert_eq(&rendered("\u{feff}a ::= \"x\";\r\n\t名 ::= (\"é\" ];\r\n".as_bytes()));
    expect![[r#"
        `g.bnf` is not UTF-8: the first invalid byte is on line 2 [not-utf8]
        help: save the file as UTF-8"#]]
    .assert_eq(&rendered(b"a ::= \"x\";\nb ::= \"\xe9\";"));
}

#[test]
fn past_a_limit_comes_one_error() {
    let nested = |depth: usize| format!("s ::= {}\"x\"{};", "(\"x\" ".repeat(depth), ")?".repeat(depth));
    assert_eq!(codes(&nested(model::grammar::MAX_NESTING)), [""; 0]);
    assert_eq!(codes(&nested(model::grammar::MAX_NESTING + 1)), ["too-large"]);
    assert_eq!(codes(&nested(100_000)), ["too-large"]);
    assert_eq!(codes(r#"s ::= f!("x"); f!(x) ::= x | f!((x x));"#), ["too-large"]);
    assert_eq!(codes(r#"s ::= f!("x"); f!(x) ::= x | f!(x?);"#), ["too-large"]);
    let doubled = format!(r#"s ::= {}"x"{}; f!(x): (x, x) ::= x x;"#, "f!(".repeat(40), ")".repeat(40));
    assert_eq!(codes(&doubled), ["too-large"]);
}

#[test]
fn a_line_may_end_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        let text =
            "// One.\n/// Two.\na ::= b; // Three.\nb ::= \"x\" => { // Four.\n};\n".replace('\n', end);
        let rules = bnf(&text).rules;
        assert_eq!(Vec::from_iter(rules.values().map(|rule| rule.docs.join("|"))), [" Two.", ""]);
        for (path, bytes, place) in [
            ("g.bnf", [text.as_bytes(), b"c ::= d;"].concat(), "g.bnf:6:7"),
            ("g.bnf", [text.as_bytes(), b"\xff"].concat(), "on line 6"),
            ("G.g4", format!("grammar G; // One.{end}s: d;").into(), "G.g4:2:4"),
        ] {
            let Loaded { sources, diagnostics, .. } = from_file("", path, &mut |_| Ok(bytes.clone()));
            let message = render(&diagnostics[0], &sources, &|_| None);
            assert!(message.contains(place), "{message}");
        }
    }
}

#[test]
fn the_marks_for_lines_belong_together() {
    let mistakes = |text: &str| {
        let Loaded { diagnostics, .. } = from_text("", &format!("s ::= () {text}"));
        Vec::from_iter(diagnostics.into_iter().map(|diagnostic| diagnostic.message)).join("; ")
    };
    for (text, wanted) in [
        (
            r#"#[newline] token N #[indent] token I #[dedent] token D #[open] token "(" #[close] token C ::= ")""#,
            "",
        ),
        ("#[indent] token I; #[dedent] token D;", "`#[indent]` needs a token that is marked `#[newline]`"),
        ("#[newline] token N; #[indent] token I;", "`#[indent]` needs a token that is marked `#[dedent]`"),
        (r#"#[newline] token N; #[close] token ")";"#, "`#[close]` needs a token that is marked `#[open]`"),
        ("#[newline] token N; #[newline] token M;", "a grammar has only one `#[newline]` token"),
        (r#"#[newline] token N ::= "\n";"#, "expected `;`, found `:`"),
        (r#"#[newline] token "\n";"#, "this `#[newline]` cannot apply here"),
        ("#[newline] #[pop] token N;", "this `#[pop]` cannot apply here"),
        (r#"#[open] skip "(";"#, "this `#[open]` cannot apply here"),
        (
            r#"#[newline] token N; #[open] token "|"; mode m { #[close] token "|"; }"#,
            r#"`"|"` cannot be both `#[open]` and `#[close]`"#,
        ),
        (
            "#[newline] token N; #[indent] token I; #[dedent] token D; token T ::= N I;",
            "`I` has no text, so a token cannot use it",
        ),
    ] {
        assert_eq!(mistakes(text), wanted, "{text}");
    }
    assert_eq!(from_text("tokens = T", "s ::= N; #[newline] token N;").diagnostics[0].code, "needs-lexer");
}

#[test]
fn a_mistake_in_one_part_is_reported_there_and_causes_no_other() {
    let mistakes = |options: &str, body: &str| {
        let files = &mut |path: &str| match path {
            "b.bnf" => Ok(b"b ::= \"b\";\nc ::= nothing;".to_vec()),
            "d.abnf" => Ok(b"d-one = 1*DIGIT\nd-two = <prose>\n".to_vec()),
            _ => Err(std::io::ErrorKind::NotFound.into()),
        };
        let Loaded { grammar, sources, diagnostics } =
            from_tokens(options.parse().unwrap(), Some(body.parse().unwrap()), files);
        assert_eq!(grammar.rules[grammar.public_rules().next().unwrap()].name, "a");
        let shown = |it: &Diagnostic| {
            format!("{} in {}", it.code, sources.file(it.location.source).map_or("", |it| it.0))
        };
        Vec::from_iter(diagnostics.iter().map(shown))
    };
    assert_eq!(mistakes(r#"file = "b.bnf""#, "a ::= b c;"), ["undefined-name in b.bnf"]);
    assert_eq!(
        mistakes(r#"file = "b.bnf""#, "a ::= b; nothing ::= b; b ::= ();"),
        ["duplicate-name in b.bnf"]
    );
    assert_eq!(mistakes(r#"file = "lost.bnf""#, "a ::= b c;"), ["unreadable-file in "]);
    assert_eq!(mistakes(r#"file = "b.bnf", file = "b.bnf""#, "a ::= b;"), ["invalid-option in "]);
    assert_eq!(mistakes(r#"file = "C.g4""#, "a ::= b;"), ["invalid-input in "]);
    assert_eq!(mistakes(r#"file = "d.abnf""#, "a ::= d_one d_on;"), ["undefined-name in "]);
    assert_eq!(mistakes(r#"file = "d.abnf""#, "a ::= d_one d_two;").len(), 1);
}

#[test]
fn recover_stands_alone_once_and_beside_other_alternatives() {
    let codes = |text| Vec::from_iter(from_text("", text).diagnostics.iter().map(|it| it.code));
    assert!(codes(r#"a ::= "a" > #[recover] | a "+" a;"#).is_empty());
    for text in [
        "a ::= #[recover];",
        r#"a ::= "a" | #[recover] | #[recover];"#,
        r#"a ::= "a" | #[recover] ";";"#,
        r#"a ::= "a" | #[recover] if { true };"#,
        r#"a ::= ("a" | #[recover]);"#,
    ] {
        assert_eq!(codes(text), ["invalid-mark"], "{text}");
    }
}
