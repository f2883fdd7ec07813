//! Parsers made from `.g4` files. Every expected tree is the one that ANTLR 4.13.2 prints.

#[parsegen::grammar(file = "tests/antlr/TemplateParser.g4", tree, allow(empty_token))]
mod template {}

#[parsegen::grammar(file = "tests/antlr/Operators.g4", tree)]
mod operators {}

#[parsegen::grammar(file = "tests/antlr/Choices.g4", tree, allow(never_taken))]
mod choices {}

#[track_caller]
fn check(parse: fn(&str) -> parsegen::Tree<'_>, text: &str, expected: &str) {
    let tree = parse(text);
    assert_eq!(tree.errors(), []);
    assert_eq!(tree.to_sexpr(), expected);
}

#[test]
fn modes_commands_and_imports() {
    let parse = template::tree::template;
    check(parse, "a{IF x (b(c)d) É Kg}b", "(template a { (word IF (name x)) (word É) (word Kg) } b <EOF>)");
    check(
        parse,
        "{Nil nil λ_}'it{s'''",
        "(template { (word Nil) (word (name nil)) (word (name λ_)) } (string 'it{s') (string '') <EOF>)",
    );
}

#[test]
fn precedence_follows_the_order_of_alternatives() {
    let parse = operators::tree::start;
    check(parse, "1^2^-3*4", "(start (e (e (e 1) ^ (e (e 2) ^ (e - (e 3)))) * (e 4)) <EOF>)");
    check(parse, "1*2![3*4]", "(start (e (e 1) * (e (e (e 2) !) [ (e (e 3) * (e 4)) ])) <EOF>)");
    check(parse, "1!-2!", "(start (e (e 1) ! (e - (e (e 2) !))) <EOF>)");
    check(parse, "1?2=3:4?5:6", "(start (e (e (e 1) ? (e (e 2) = (e 3)) : (e 4)) ? (e 5) : (e 6)) <EOF>)");
    check(parse, "1*2+3*4=5", "(start (e (e (e 1) * (e 2)) + (helper (e (e (e 3) * (e 4)) = (e 5)))) <EOF>)");
    check(parse, "1*~2*3=4", "(start (e (e (e 1) * (e ~ (e (e 2) * (e 3)))) = (e 4)) <EOF>)");
    check(parse, "-1![2]", "(start (e - (e (e (e 1) !) [ (e 2) ])) <EOF>)");
}

#[test]
fn the_first_reading_wins() {
    let parse = choices::tree::start;
    check(parse, "1kx;", "(start (first 1 (short k) x ;) <EOF>)");
    check(parse, "2kkk; 2kxkk;", "(start (lazy 2 k k k ;) (lazy 2 (short k x) k k ;) <EOF>)");
    check(parse, "3k1;x 3;", "(start (until 3 k 1 ; x) (until 3 ;) <EOF>)");
    check(parse, "4;", "(start (type 4 empty empty ;) <EOF>)");
    check(parse, "55 5x k 5x", "(start (branch 5 (branch 5 (branch 5 x) k (branch 5 x))) <EOF>)");
}

#[test]
fn input_after_the_start_rule_is_an_error() {
    #[parsegen::grammar(file = "tests/antlr/Operators.g4", start = "e")]
    mod expression {}

    assert_eq!(expression::e("1*2"), Ok(()));
    assert_eq!(expression::e("1*2]").unwrap_err().span().start, 3);
}

#[test]
fn a_token_that_changes_the_mode_may_be_empty() {
    #[derive(parsegen::Parser)]
    #[grammar(file = "tests/antlr/SettingsParser.g4", tree, allow(empty_token))]
    struct Settings;

    #[derive(parsegen::Parser)]
    #[grammar(file = "tests/antlr/SettingsParser.g4", start = "setting", allow(empty_token, unused_rule))]
    struct Setting;

    assert_eq!(Setting::setting_prefix("a=\nb=1"), Ok(((), "\nb=1")));
    check(Settings::settings_tree, "a=\nb=1", "(settings (setting a = ) (setting b = 1) <EOF>)");
    assert_eq!(Settings::settings("a=\nb=1"), Ok(()));
    assert_eq!(Settings::settings("@x").unwrap_err().span().range(), 1..2);
    assert_eq!(Settings::settings_tree("@xy").errors()[0].span().start, 1);
}

#[test]
fn long_lists_that_nest_or_look_far_ahead() {
    #[parsegen::grammar(
        file = "tests/antlr/Lists.g4",
        lib = "tests/antlr/shared",
        start = "program",
        start = "postfix"
    )]
    mod lists {}

    assert_eq!(lists::program(&"α".repeat(4_000)), Ok(()));
    assert_eq!(lists::postfix(&"αβ+".repeat(300)), Ok(()));
}
