//! Levels, marks and guards mean what a reader of the grammar expects.

/// A grammar with trees, in which a space is skipped and there are names and numbers.
macro_rules! grammar {
    ($name:ident $(($($option:tt)*))? { $($rules:tt)* }) => {
        #[deny(deprecated)]
        #[parsegen::grammar(tree, allow(unused_token) $(, $($option)*)?)]
        mod $name {
            bnf! { skip " "; token ID ::= r"[a-z]+"; token N ::= r"[0-9]+"; $($rules)* }
        }
    };
}

/// Each input with brackets round every node of several children, or with the offset of its error.
macro_rules! check {
    ($grammar:ident :: $rule:ident { $($input:literal => $wanted:expr),* $(,)? }) => {$(
        let tree = $grammar::tree::$rule($input);
        assert_eq!($grammar::$rule($input).err().as_ref(), tree.errors().first(), "{}", $input);
        let found = tree.errors().first().map_or_else(|| brackets(tree.root()), |error| error.span().start.to_string());
        assert_eq!(found, $wanted.to_string(), "{}", $input);
    )*};
}

fn brackets(node: parsegen::Node) -> String {
    match &Vec::from_iter(node.children().map(brackets))[..] {
        [] => node.text().to_owned(),
        [only] => only.clone(),
        several => format!("({})", several.join(" ")),
    }
}

grammar!(adjacent { pub e ::= ID > e e > "-" e > #[prefer] e "-" e; });
grammar!(adjacent_helper { pub e ::= ID > e e > "-" e > #[prefer] sub; sub ::= e "-" e; });
grammar!(adjacent_first(ambiguity = "first") { pub e ::= ID > e e > "-" e > #[prefer] e "-" e; });
grammar!(split { pub e ::= ID > "&" e > e "&" e > e "==" e > #[prefer] e #[split] "&&" e; });
grammar!(generic { pub e ::= ID ("<" ID)? > #[prefer] e "<" e; });
grammar!(outer { pub s ::= #[prefer] e "-" ID | e; e ::= ID > e "-" e; });

#[test]
fn a_preferred_alternative_wins_however_deep_its_token_stands() {
    check!(adjacent::e { "x - y - z" => "((x - y) - z)", "- x - y" => "((- x) - y)", "f x - - y" => "((f x) - (- y))" });
    check!(adjacent_helper::e { "x - y - z" => "((x - y) - z)", "f x - g y - z" => "(((f x) - (g y)) - z)" });
    check!(adjacent_first::e { "x - y - z" => "((x - y) - z)" });
    check!(split::e { "a == b && c" => "((a == b) & & c)", "a & &b" => "(a & (& b))", "&&a" => "(& (& a))" });
    check!(generic::e { "a < b < c" => "((a < b) < c)" });
    check!(outer::s { "a - b - c" => "((a - b) - c)", "a -" => 3 });
    assert_eq!(outer::tree::s("a - b").root().children().count(), 3);
}

grammar!(twins { pub e ::= N | #[prefer] "if" e "else" e | "if" e > e "+" e; });
grammar!(twin_helpers { pub s ::= #[prefer] long | short | N; long ::= "if" s "else" s; short ::= "if" s; });
grammar!(three { pub s ::= #[prefer] "if" s "else" s | "if" s | "if" | N; });
grammar!(soft_else(linear) { pub s ::= "if" s (if { next == "else" } ID s)? | N; });

#[test]
fn an_else_goes_to_the_nearest_if() {
    check!(twins::e {
        "if if 1 else 2" => "(if (if 1 else 2))",
        "if 1 + 2 else 3" => "(if (1 + 2) else 3)",
        "if 1 + 2" => "((if 1) + 2)",
    });
    check!(twin_helpers::s { "if if 1 else 2" => "(if (if 1 else 2))" });
    check!(three::s { "if if 1 else 2" => "(if (if 1 else 2))" });
    check!(soft_else::s { "if if 1 else 2" => "(if (if 1 else 2))", "if 1 other 2" => 5 });
}

grammar!(helper { pub e ::= ID | bin; pub bin ::= #[right] e "^" e > e "*" e > e "+" e; });
grammar!(nested(linear) { pub e ::= ID > un > bin > e "==" e; un ::= "!" e > "-" e; bin ::= e "*" e > e "+" e; });
grammar!(tail(linear) { pub e ::= ID | e operation; operation ::= "*" e > "+" e; });

#[test]
fn levels_hold_in_a_helper() {
    check!(helper::e { "a * b + c" => "((a * b) + c)", "a + b * c ^ d ^ e" => "(a + (b * (c ^ (d ^ e))))" });
    check!(helper::bin { "a + b * c" => "(a + (b * c))", "a" => 1 });
    check!(nested::e { "- a * b + c == d + e" => "((((- a) * b) + c) == (d + e))" });
    check!(tail::e { "a * b + c" => "((a (* b)) (+ c))", "a + b * c" => "(a (+ (b (* c))))" });
}

grammar!(optional { pub e ::= N | "if" e "then" e #[prefer] ("else" e)? > e "+" e; });
grammar!(list { pub e ::= N | "print" #[prefer] e ++ "," > e "+" e; });
grammar!(rounds { pub e ::= N | "print" all > e "+" e; all ::= #[prefer] all "," e | e; });
grammar!(at_end { pub e ::= N | "-" e EOF > e "+" e; });
grammar!(greedy(linear) { pub e ::= N > e "*" e > #[greedy] e "+" e; });

#[test]
fn levels_lose_no_sentence() {
    check!(optional::e {
        "if 1 then 2 + 3 else 4" => "(if 1 then (2 + 3) else 4)",
        "if 1 then 2 + 3" => "((if 1 then 2) + 3)",
        "if 1 then 2 else 3 + 4" => "((if 1 then 2 else 3) + 4)",
    });
    check!(list::e { "print 1 + 2, 3" => "(print (1 + 2) , 3)", "print 1, 2 + 3" => "((print 1 , 2) + 3)" });
    check!(rounds::e { "print 1 + 2, 3" => "(print ((1 + 2) , 3))" });
    check!(greedy::e { "1 * 2 + 3 + 4" => "(((1 * 2) + 3) + 4)" });
    assert_eq!(at_end::e("- 1 + 2"), Ok(()));
}

grammar!(nonassoc { pub e ::= N > e "+" e > #[nonassoc] e "<" e | e "not" "in" e > e "not" "like" e > "!" e; });
grammar!(column(linear) { pub s ::= e ("not" "null")?; e ::= N > #[nonassoc] e "not" "in" e; });

#[test]
fn nonassoc_bans_operators_and_not_their_first_tokens() {
    check!(nonassoc::e {
        "1 < 2 not like 3" => "((1 < 2) not like 3)",
        "1 < 2 not in 3" => 10,
        "1 < 2 + 3 < 4" => 10,
        "0 + ! 1 < 2 not in 3" => 16,
    });
    check!(column::s { "1 not in 2 not null" => "((1 not in 2) not null)", "1 not in 2 not in 3" => 15 });
}

grammar!(keyword {
    pub s ::= if { next == "match" } ID e "{" "}" | e ";";
    e ::= ID | "(" e ")" > e "(" e ** "," ")" > e "+" e;
});
grammar!(committed(linear) { pub s ::= #[greedy] if { next == "match" } ID e "!" | ID e ";"; e ::= N | "(" e ")"; });

#[test]
fn a_guard_that_holds_leaves_the_choice_to_the_input_unless_it_is_greedy() {
    check!(keyword::s { "match (a) {}" => "(match (( a )) { })", "match (a);" => "((match ( a )) ;)", "other a {}" => 6 });
    check!(committed::s { "match 1!" => "(match 1 !)", "match 1;" => 7, "other 1;" => "(other 1 ;)" });
}

grammar!(late {
    pub s ::= e ID ID ";" | pattern as_ ID ";";
    e ::= ID | "(" e ")" > e "+" e;
    pattern ::= ID | "(" pattern ")";
    as_ ::= if { next == "as" } ID;
});
grammar!(late_linear(linear) { pub s ::= a (if { next == "as" } ID) | b ID; a ::= N; b ::= N; });
grammar!(switched { pub e ::= N > if { cfg!(any()) } e "*" e > if { cfg!(all()) } e "+" e; });

#[test]
fn lookahead_runs_the_guards_that_read_no_state() {
    let first = |tree: parsegen::Tree| tree.root().children().next().unwrap().to_sexpr();
    assert_eq!(first(late::tree::s("((a)) as b;")), "(pattern ( (pattern ( (pattern a) )) ))");
    assert_eq!(first(late::tree::s("(a) is b;")), "(e ( (e a) ))");
    assert_eq!(["1 as", "1 is"].map(|text| first(late_linear::tree::s(text))), ["(a 1)", "(b 1)"]);
    check!(switched::e { "1 + 2 + 3" => "((1 + 2) + 3)", "1 * 2" => 2 });
}

grammar!(same_error(ambiguity = "first") { pub e ::= N > e ID e > if { next != "a" } ID e > e e; });

#[test]
fn the_plain_function_and_the_tree_give_the_same_error_where_guards_take_part() {
    check!(same_error::e { "1 1 a a" => 6 });
}

grammar!(aliases { pub e ::= N > left right; left ::= e; right ::= e | "c"; });
grammar!(aliases_in_helper { pub e ::= N > pair; pair ::= #[nonassoc] left right; left ::= e; right ::= e; });
grammar!(alias_and_prefix { pub e ::= N | minus > left "!"; minus ::= #[right] "-" e; left ::= e; });

#[test]
fn levels_hold_where_each_operand_has_a_rule_of_its_own() {
    check!(aliases::e { "1 2 c 3" => "(((1 2) c) 3)" });
    check!(aliases_in_helper::e { "1 2" => "(1 2)", "1 2 3" => 4 });
    check!(alias_and_prefix::e { "- 1 !" => "((- 1) !)" });
}

grammar!(greedy_tail { pub e ::= N | "-" e ":" > e "*" > "!" e #[greedy] ":"?; });

#[test]
fn an_operand_ends_early_where_going_on_would_feed_a_greedy_part() {
    check!(greedy_tail::e { "! 1 * :" => "(! (1 *) :)", "- ! 1 * :" => "(- ((! 1) *) :)", "- ! 1 :" => 7 });
}

grammar!(tighter { pub e ::= N > e "+" e > e "between" #[tighter] e "and" e > e "and" e; });

#[test]
fn a_tighter_operand_admits_no_looser_operator() {
    check!(tighter::e { "1 between 2 + 3 and 4 and 5" => "((1 between (2 + 3) and 4) and 5)" });
}

grammar!(guard_and_mark { pub s ::= "(" #[prefer] item+; item ::= name | ID (if { next == "x" } ()); name ::= ID; });

#[test]
fn a_guard_wins_where_a_mark_claims_the_token_in_both_readings() {
    assert_eq!(guard_and_mark::tree::s("( a x").to_sexpr(), "(s ( (item a) (item (name x)))");
}

grammar!(ampersands { pub e ::= "&" e | #[split] "&&" "!"; });

#[test]
fn an_error_expects_only_the_split_literals_that_the_grammar_has() {
    assert_eq!(Vec::from_iter(ampersands::e("").unwrap_err().expected()), [r#""&""#, r#""&&""#]);
}

#[parsegen::grammar(state = Vec<&'static str>)]
mod keywords {
    bnf! {
        skip " ";
        token ID ::= r"[a-z]+";
        pub s: u8 ::= if { state[0] == next } ID e "!" => { 0 } | if { state[1] == next } ID e "!" => { 1 }
                    | if { state[2] == next } ID e "?" => { 2 } | if { state[3] == next } ID e "!" => { 3 }
                    | if { state[4] == next } ID e "!" => { 4 } | ID e ";" => { 5 };
        e ::= ID | "(" e ")";
    }
}

#[test]
fn many_guards_that_read_state_may_hold_at_once() {
    let parse = |text| keywords::s(text, &mut vec!["a", "b", "b", "b", "c"]).ok();
    assert_eq!(
        ["b (x)!", "b (x)?", "b (x);", "c x!", "d x!"].map(parse),
        [Some(1), Some(2), Some(5), Some(4), None]
    );
}
