//! Whatever the rewrite does to a grammar, values and the order of actions are those of the grammar as written.
//!
//! The values are `String`s, so that moving one twice would not compile.

#[parsegen::grammar(linear)]
mod textbook {
    bnf! {
        skip " ";
        token N: String ::= r"[0-9]+" => { text.to_owned() };

        pub test: String ::= l=test "<" r=sum => { format!("({l} < {r})") }
                           | l=test ">" r=sum => { format!("({r} < {l})") }
                           | sum;
        sum: String ::= l=sum op=("+" | "-") r=term => { format!("({l} {op} {r})") } | term;
        term: String    ::= l=term "*" r=factor => { format!("({l} * {r})") }
                          | term "!" => { format!("[{text}]") }
                          | factor;
        factor: String  ::= N | "(" sum ")" | "|" inner=term "|" => { format!("|{inner}|") };
    }
}

#[test]
fn a_chain_of_levels_associates_to_the_left() {
    assert_eq!(textbook::test("3 - 2 * 4 * 1 + 5").unwrap(), "((3 - ((2 * 4) * 1)) + 5)");
    assert_eq!(textbook::test("1 > 2 + 3 < 4").unwrap(), "(((2 + 3) < 1) < 4)");
    assert_eq!(textbook::test("1 + 2 * 3 ! * 4").unwrap(), "(1 + ([2 * 3 !] * 4))");
}

#[test]
fn an_inner_level_of_a_chain_takes_only_its_own_operators() {
    assert_eq!(textbook::test("|1 * 2| + 3").unwrap(), "(|(1 * 2)| + 3)");
    assert_eq!(textbook::test("|1 + 2|").unwrap_err().span().start, 3);
}

#[test]
fn the_rewritten_grammar_is_the_textbook_one() {
    assert!(textbook::REWRITTEN.contains("sum ::= term sum_tail;"), "{}", textbook::REWRITTEN);
    assert!(textbook::REWRITTEN.contains(r#"sum_tail ::= ("+" | "-") term sum_tail | ε;"#));
}

#[parsegen::grammar(linear, state = Vec<&'static str>)]
mod cycle {
    bnf! {
        token NAME: String ::= r"[a-z]" => { state.push("name"); text.to_owned() };

        pub statement: String ::= v=variable "=" p=prefix => { state.push("set"); format!("{v} := {p}") }
                                | call;
        variable: String ::= NAME | p=prefix "." n=NAME => { state.push("field"); format!("({p}).{n}") };
        prefix: String   ::= variable | call | "(" prefix ")";
        call: String     ::= p=prefix "(" arguments=prefix ** "," ")" => {
            state.push("call");
            format!("{p}[{}]", arguments.join(" "))
        };
    }
}

#[test]
fn actions_of_a_cycle_run_in_post_order() {
    let mut log = Vec::new();
    assert_eq!(cycle::statement("f(x,y).a=b", &mut log).unwrap(), "(f[x y]).a := b");
    assert_eq!(log, ["name", "name", "name", "call", "name", "field", "name", "set"]);
    assert_eq!(cycle::statement("(f).g()()", &mut log).unwrap(), "(f).g[][]");
}

#[parsegen::grammar]
mod hidden {
    bnf! {
        pub s: String ::= sign=sign inner=s "q" => { format!("({} {inner} {text})", sign.unwrap_or("_")) }
                        | "z" => { "z".to_owned() };
        sign: Option<&'input str> ::= #[prefer] (text="p")?;
    }
}

#[test]
fn an_empty_prefix_still_gives_its_value() {
    assert_eq!(hidden::s("pzqq").unwrap(), "(p (_ z zq) pzqq)");
}

#[parsegen::grammar(linear)]
mod levels {
    bnf! {
        token N: String ::= r"[0-9]" => { text.to_owned() };

        pub e: String ::= N
            > #[right] l=e "^" r=e => { format!("({l}^{r})") }
            > "-" e=e => { format!("(-{e})") }
            > product
            > #[nonassoc] l=e "<" r=e => { format!("({l}<{r})") }
            > #[right] c=e "?" t=e ":" f=e => { format!("({c}?{t}:{f})") }
            > e=e "!" => { format!("({e}!)") };
        product: String ::= l=e op=("*" | "/") r=e => { format!("({l}{op}{r})") };
    }
}

#[test]
fn an_operator_goes_to_the_innermost_operand_that_admits_it() {
    for (text, reading) in [
        ("1^2^3", "(1^(2^3))"),
        ("-1^-2*3/4", "(((-(1^(-2)))*3)/4)"),
        ("1?2!:3?4:5<6", "(1?(2!):(3?4:(5<6)))"),
        ("1*2!*3", "(((1*2)!)*3)"),
    ] {
        assert_eq!(levels::e(text).unwrap(), reading);
    }
}

#[test]
fn a_repeated_nonassoc_operator_fails_on_the_spot() {
    assert_eq!(levels::e("1<2*3<4").unwrap_err().span().start, 5);
}

#[parsegen::grammar(linear)]
mod prefixes {
    bnf! {
        token W: String ::= r"[a-z]" => { text.to_owned() };

        pub words: String ::= all=W* last=W "!" => { format!("{}+{last}", all.concat()) }
                            | all=W* "?" rest=W* => { format!("{}-{}", all.concat(), rest.concat()) }
                            | first=W? "." => { first.map_or(String::new(), |word| word.to_uppercase()) };

        pub assignment: String ::= l=place "=" r=value => { format!("{l} <- {r}") } | value;
        place: String ::= "*" v=value => { format!("at({v})") } | W;
        value: String ::= p=place => { format!("load({p})") };

        pub nested: usize ::= a=atom "+" n=nested => { a + n } | a=atom "-" n=nested => { a - n } | atom;
        atom: usize ::= "(" nested ")" | "1" => { 1 };
    }
}

#[test]
fn alternatives_with_a_common_prefix_each_get_their_own_values() {
    for (text, value) in
        [("abc!", "ab+c"), ("a!", "+a"), ("ab?cd", "ab-cd"), ("?", "-"), ("a.", "A"), (".", "")]
    {
        assert_eq!(prefixes::words(text).unwrap(), value);
    }
}

#[test]
fn a_prefix_behind_a_rule_is_shared() {
    assert_eq!(prefixes::assignment("*a=b").unwrap(), "at(load(a)) <- load(b)");
    assert_eq!(prefixes::assignment("*a").unwrap(), "load(at(load(a)))");
}

#[test]
fn a_nested_prefix_is_parsed_once() {
    assert_eq!(prefixes::nested(&format!("{}1+1{}-1", "(".repeat(100), ")".repeat(100))), Ok(1));
}

#[parsegen::grammar]
mod labels {
    bnf! {
        token W ::= r"[a-z]";

        pub entries: String ::= (key=W ("=" value=W)?) ++ (separator=(";" | "," ",")) (end="." | "!" code=W) => {
            format!("{key:?} {value:?} {separator:?} {end:?} {code:?}")
        };
        pub name: &'input str ::= (W | "_" | "<" ">");
    }
}

#[test]
fn labels_inside_groups_bind_options_and_lists() {
    assert_eq!(labels::entries("a=b,,c!d").unwrap(), r#"["a", "c"] [Some("b"), None] [",,"] None Some("d")"#);
}

#[test]
fn literals_beside_a_token_give_their_text() {
    assert_eq!(["a", "_", "<>"].map(|text| labels::name(text).unwrap()), ["a", "_", "<>"]);
}
