//! Each feature of the notation, through the macro to real values.

use parsegen::{ErrorKind, Span};

fn failure<T: std::fmt::Debug>(result: Result<T, parsegen::Error>) -> usize {
    result.unwrap_err().span().start
}

#[parsegen::grammar]
mod values {
    use parsegen::{ActionError, Span};

    type Words<'a> = Vec<&'a str>;

    bnf! {
        skip r"\s+";
        token NUM: u8 ::= r"[0-9]+" =>? { text.parse() };
        token ID ::= r"[a-z]+";

        pub tuple: (&'input str, Option<u8>, Vec<u8>) ::= "(" ID ["=" NUM] ignored ("," | ";") NUM* ")";
        ignored ::= "!" NUM | ();
        pub dropped: u8 ::= _=ID NUM _=NUM?;
        pub inner: (Option<u8>, Words<'input>, Vec<Option<u8>>)
            ::= ("=" n=NUM)? (keys=ID (":" values=NUM)?)* => { (n, keys, values) };
        pub either: (u8, Option<&'input str>) ::= ("+" n=NUM | name=ID n=NUM) => { (n, name) };
        pub acting: Vec<i32> ::= ("+" n=NUM => { i32::from(n) } | "-" n=NUM => { -i32::from(n) })+;
        pub operators: Words<'input> ::= NUM ++ op=("+" | "-") => { op };
        pub appended: Vec<u8> ::= mut all=NUM* "&" last=NUM => { all.push(last); all };
        pub lists: (Vec<u8>, Words<'input>) ::= NUM ** "," ";" #[trailing] ID ++ ",";
        pub spans: (Span, Span, &'input str) ::= "(" all=@ID* ")" => { (all.1, span, text) };
        pub ratio: u8 ::= a=NUM "/" b=@NUM =>? {
            a.checked_div(b.0).ok_or_else(|| ActionError::at(b.1, "division by zero"))
        };
        pub narrow: i8 ::= "~" n=NUM =>? { let small = i8::try_from(n)?; Ok(small) };
        pub type: (u8, u8) ::= fn=NUM loop=self => { (r#fn, r#loop) };
        pub self: u8 -> NUM EOF
    }
}

#[test]
fn without_an_action_what_has_a_value_remains() {
    assert_eq!(values::tuple("(a = 1 ! 9, 2 3)"), Ok(("a", Some(1), vec![2, 3])));
    assert_eq!(values::tuple("(a;)"), Ok(("a", None, vec![])));
    assert_eq!(values::dropped("a 1 2"), Ok(1));
}

#[test]
fn labels_inside_options_loops_and_groups() {
    assert_eq!(values::inner("= 1 a b: 2"), Ok((Some(1), vec!["a", "b"], vec![None, Some(2)])));
    assert_eq!(values::inner(""), Ok((None, vec![], vec![])));
    assert_eq!(values::either("+ 1"), Ok((1, None)));
    assert_eq!(values::either("a 2"), Ok((2, Some("a"))));
    assert_eq!(values::acting("+1 -2"), Ok(vec![1, -2]));
    assert_eq!(values::operators("1 + 2 - 3"), Ok(vec!["+", "-"]));
    assert_eq!(values::appended("1 2 & 3"), Ok(vec![1, 2, 3]));
}

#[test]
fn only_a_marked_list_may_end_in_its_separator() {
    assert_eq!(values::lists("1, 2; a, b,"), Ok((vec![1, 2], vec!["a", "b"])));
    assert_eq!(values::lists("; a"), Ok((vec![], vec!["a"])));
    assert_eq!(failure(values::lists("1,; a")), 2);
    assert_eq!(failure(values::lists("1;")), 2);
}

#[test]
fn spans_leave_out_skipped_text() {
    let (words, whole) = (Span { start: 3, end: 6 }, Span { start: 1, end: 8 });
    assert_eq!(values::spans(" ( a b ) "), Ok((words, whole, "( a b )")));
}

#[test]
fn a_failed_action_is_located() {
    assert_eq!(values::ratio("6 / 2"), Ok(3));
    for (error, range) in [
        (values::ratio("6 / 0").unwrap_err(), 4..5),
        (values::ratio("6 / 256").unwrap_err(), 4..7),
        (values::narrow(" ~ 200").unwrap_err(), 1..6),
    ] {
        assert!(matches!(error.kind(), ErrorKind::Action), "{error}");
        assert_eq!(error.span().range(), range);
    }
}

#[test]
fn keywords_of_rust_are_names() {
    assert_eq!(values::r#type("1 2"), Ok((1, 2)));
    assert_eq!(values::self_("3"), Ok(3));
}

#[test]
fn a_prefix_gives_the_rest() {
    assert_eq!(values::prefix::acting("+1 -2) more"), Ok((vec![1, -2], ") more")));
    assert!(values::ratio("6 /").unwrap_err().is_incomplete());
    assert!(!values::ratio("6 6").unwrap_err().is_incomplete());
}

#[parsegen::grammar]
mod levels {
    bnf! {
        skip " ";
        token N ::= "0"..."9";
        pub e: String ::= n=N => { n.into() }
            > #[right] l=e "^" r=e => { format!("({l}^{r})") }
            > "-" e=e => { format!("(-{e})") }
            > l=e op=("+" | "-") r=e => { format!("({l}{op}{r})") }
            > l=e "between" low=#[tighter] e "and" high=e => { format!("({l} in {low}..{high})") }
            > #[nonassoc] l=e "<" r=e => { format!("({l}<{r})") }
            > l=e "and" r=e => { format!("({l}&{r})") };
        pub stmt: String ::= "go" => { "go".into() }
            | "if" then=stmt #[prefer] ("else" other=stmt)? => { format!("if({then}, {})", other.unwrap_or_default()) };
        pub greedy: (usize, usize) ::= (#[greedy] a="a"*) b="a"? => { (a.len(), b.iter().len()) };
    }
}

#[test]
fn marks_settle_ambiguity() {
    assert_eq!(levels::e("1 - 2 - -3 ^ 4 ^ 5").unwrap(), "((1-2)-(-(3^(4^5))))");
    assert_eq!(levels::e("1 between 2 and 3 and 4").unwrap(), "((1 in 2..3)&4)");
    assert_eq!(failure(levels::e("1 < 2 < 3")), 6);
    assert_eq!(levels::stmt("if if go else go").unwrap(), "if(if(go, go), )");
    assert_eq!(levels::greedy("a a"), Ok((2, 0)));
}

#[parsegen::grammar(state = std::collections::HashMap<String, usize>)]
mod typedefs {
    bnf! {
        skip " ";
        token ID ::= r"[a-z]+";
        program: Vec<&'static str> ::= (stmt ";")*;
        stmt: &'static str ::= "typedef" name=ID => { state.insert(name.into(), span.start); "typedef" }
            | if { state.contains_key(next) } ID "*" ID => { "pointer" }
            | if { !state.contains_key(next) } ID "*" ID => { "product" };
    }
}

#[test]
fn guards_see_what_earlier_actions_did() {
    let mut types = std::collections::HashMap::new();
    let kinds = typedefs::program("t * x; typedef t; t * x;", &mut types);
    assert_eq!(kinds, Ok(vec!["product", "typedef", "pointer"]));
    assert_eq!(types["t"], 7);
}

#[parsegen::grammar]
mod parameters {
    bnf! {
        skip " ";
        token NUM: u8 ::= r"[0-9]+" =>? { text.parse() };
        token ID ::= r"[a-z]+";
        list!(x, sep): Vec<x> ::= x ** sep;
        between!(open, x, close): x ::= open x close;
        pub matrix: Vec<Vec<u8>> ::= list!(between!("[", list!(NUM, ","), "]"), ";");
        pub fields: Vec<(&'input str, Option<u8>)> ::= list!((ID ("=" NUM)?), ",");
    }
}

#[test]
fn parameters_stand_for_their_arguments_and_types() {
    assert_eq!(parameters::matrix("[1, 2]; []"), Ok(vec![vec![1, 2], vec![]]));
    assert_eq!(parameters::fields("a = 1, b"), Ok(vec![("a", Some(1)), ("b", None)]));
}

#[parsegen::grammar(tree)]
mod tokens {
    /// `[==[` ends at `]==]`.
    fn long_bracket(matched: &str, rest: &str) -> Option<usize> {
        rest.find(&matched.replace('[', "]")).map(|at| at + matched.len())
    }

    bnf! {
        skip " " | COMMENT;
        fragment COMMENT ::= "/*" (COMMENT | r"(?s).")*? "*/";
        #[also("async")] #[name = "a name"] token ID ::= (("a"..."z")+) ++ "_";
        #[finish(long_bracket)] token LONG ::= "[" "="* "[";
        token ARROW ::= "->";

        #[push(string)] token QUOTE ::= '"';
        #[push(default)] token "{";
        #[pop] token "}";
        mode string {
            token CHARS ::= r#"[^"{]+"#;
            #[push(default)] token "{";
            #[pop] token UNQUOTE ::= '"';
        }

        pub words: Vec<&'input str> ::= (ID | LONG)*;
        pub function: (Option<&'input str>, &'input str) ::= kind="async"? #[nocase] "fn" ID "->" _=ARROW;
        pub string: String ::= '"' parts=part* '"' => { parts.concat() };
        part: String ::= text=CHARS => { text.into() } | "{" string "}" | "{" name=ID "}" => { name.to_uppercase() };
        pub generic: usize ::= ID => { 0 } | ID "<" depth=generic ">" => { depth + 1 };
        pub shift: &'input str ::= _=ID op=#[split] ">>" _=ID;
    }
}

#[test]
fn tokens_nest_and_are_finished_by_functions() {
    assert_eq!(tokens::words("a_b /* c /* d */ e */ [=[ ]] ]=] f"), Ok(vec!["a_b", "[=[ ]] ]=]", "f"]));
    assert_eq!(failure(tokens::words("a [[ b")), 2);
}

#[test]
fn a_keyword_may_also_be_a_name() {
    assert_eq!(tokens::function("async FN async -> ->"), Ok((Some("async"), "async")));
    assert_eq!(failure(tokens::function("fn fn")), 3);
    assert!(tokens::function("fn ->").unwrap_err().to_string().contains("a name"));
}

#[test]
fn modes_nest() {
    assert_eq!(tokens::string(r#""a {b} { "c {d}" } fn""#).unwrap(), "a B c D fn");
}

#[test]
fn a_split_literal_closes_two_lists() {
    assert_eq!(tokens::generic("a<b<c<d>>>"), Ok(3));
    assert_eq!(tokens::prefix::generic("a<b>>"), Ok((1, ">")));
    assert_eq!(tokens::shift("a >> b"), Ok(">>"));
    assert_eq!(failure(tokens::shift("a > > b")), 2);
    assert_eq!(tokens::generic("a<b").unwrap_err().expected().filter(|name| name.contains('>')).count(), 1);
}

#[parsegen::grammar(nocase, start = "select", start = "hex", max_depth = 5)]
mod options {
    bnf! {
        skip " ";
        nested ::= "(" nested ")" | "x";
        select ::= "select" nested;
        hex: usize ::= "0" "x" digits=("0"..."9" | #[nocase] "a"..."f")+ => { digits.len() };
    }
}

#[test]
fn options_apply() {
    assert_eq!(options::select("SeLeCt (X)"), Ok(()));
    assert_eq!(options::hex("0X0aF9"), Ok(4));
    let error = options::select("select ((((((((x))))))))").unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Limit), "{error}");
}

#[parsegen::grammar(start = "noun-phrase")]
mod textbook {
    bnf! {
        skip " ";
        <noun-phrase> ::= <adjective> <noun phrase> | <noun>
        <adjective>   ::= big | 3 | if
        <noun>        ::= 花生 | noun
    }
}

#[test]
fn bare_words_are_literals_among_angle_brackets() {
    assert_eq!(textbook::noun_phrase("3 big 花生"), Ok(()));
    assert_eq!(textbook::noun_phrase("if noun"), Ok(()));
    assert_eq!(failure(textbook::noun_phrase("big")), 3);
}

#[derive(Clone, Debug, PartialEq)]
enum Tok {
    Num(i64),
    Plus,
    Space,
}

#[parsegen::grammar(tokens = super::Tok)]
mod own_tokens {
    use super::Tok;

    bnf! {
        skip Tok::Space;
        token NUM: i64 ::= Tok::Num(n) => { n };
        token "+" ::= Tok::Plus;
        sum: i64 ::= l=sum "+" r=NUM => { l + r } | NUM;
    }
}

#[test]
fn the_users_tokens_bring_their_payloads() {
    let sum = |text: &str| {
        let token = |letter: char| match letter {
            '+' => Ok(Tok::Plus),
            ' ' => Ok(Tok::Space),
            _ => letter.to_digit(10).map(|digit| Tok::Num(digit.into())).ok_or("not a digit"),
        };
        own_tokens::sum(text, text.char_indices().map(|(at, letter)| (token(letter), at..at + 1)))
    };
    assert_eq!(sum("1 + 2+3"), Ok(6));
    assert_eq!(failure(sum("1++")), 2);
    assert!(sum("1+x").unwrap_err().to_string().contains("not a digit"));
}

#[test]
fn a_token_with_no_text_goes_by_its_name() {
    let error = own_tokens::sum("", [(Ok::<_, &str>(Tok::Plus), 0..0)]).unwrap_err();
    assert_eq!(error.message(), r#"expected NUM, found "+""#);
}

#[test]
fn the_users_tokens_are_pulled_only_as_far_as_the_error() {
    let mut pulled = 0;
    let endless = (0..).map(|at| (Ok::<_, &str>(Tok::Num(1)), at..at + 1)).inspect(|_| pulled += 1);
    assert_eq!(failure(own_tokens::sum("111", endless)), 1);
    assert_eq!(pulled, 2);
}

#[derive(parsegen::Parser)]
#[grammar(file = "tests/grammars/list.bnf")]
#[grammar(tree)]
struct List;

#[parsegen::grammar(file = "tests/grammars/windows.bnf")]
mod windows {}

#[parsegen::grammar(file = "tests/grammars/unescaped.bnf")]
mod unescaped {}

#[test]
fn a_file_may_hold_characters_that_rustc_wants_escaped() {
    assert_eq!(unescaped::line("\t\u{202e}\\\u{202b}\u{2066}1\"\u{2069}"), Ok(()));
}

#[test]
fn grammars_come_from_files() {
    assert_eq!(List::list("[1, 2]"), Ok(vec![1, 2]));
    assert_eq!(List::list_prefix("[][3]"), Ok((vec![], "[3]")));
    assert_eq!(List::list_tree("[1]").to_sexpr(), "(list [ 1 ])");
    assert_eq!(windows::words("a b").unwrap(), "a\nb");
}

#[parsegen::grammar]
mod inferred {
    use parsegen::ActionError;

    bnf! {
        skip " ";
        token N ::= r"[0-9]+";

        pub bytes: Vec<u8> ::= (N =>? { text.parse() })*;
        pub shown: Box<dyn std::fmt::Display> ::= (N => { Box::new(text.len()) } | "x" => { Box::new('x') });
        pub short: u8 ::= N =>? {
            if text.len() > 2 {
                return Err(ActionError::at(span, "too long"));
            }
            text.parse()
        };
        pub signs: (Option<&'input str>, Vec<&'input str>)
            ::= maybe!("mut") list!(("+" | "-"))
            /// A comment may stand before an alternative.
              | _unused="?" => { (None, Vec::new()) };
        maybe!(x): Option<x> ::= x?;
        list!(x): Vec<x> ::= x ++ ",";
    }
}

#[test]
fn the_type_of_a_rule_reaches_the_actions_of_its_groups() {
    assert_eq!(inferred::bytes("1 255"), Ok(vec![1, 255]));
    assert_eq!(inferred::bytes("1 256").unwrap_err().span().start, 2);
    assert_eq!(inferred::shown("123").unwrap().to_string(), "3");
}

#[test]
fn an_action_may_return_a_located_error_early() {
    assert_eq!(inferred::short("12"), Ok(12));
    assert_eq!(inferred::short("123").unwrap_err().message(), "too long");
}

#[test]
fn a_literal_argument_gives_the_value_that_the_type_asks_for() {
    assert_eq!(inferred::signs("mut +, -"), Ok((Some("mut"), vec!["+", "-"])));
}

#[parsegen::grammar]
mod cuts {
    fn dashes_before_a_dot(_: &str, rest: &str) -> Option<usize> {
        rest.find('.')
    }

    bnf! {
        skip " ";
        token W ::= r"[a-z]+";

        pub line: &'input str ::= W ("\n" | EOF);
        pub lines: Vec<&'input str> ::= line*;
        pub last: bool ::= #[prefer] W EOF => { true } | W "!"? => { false };
        pub until_end: Vec<&'input str> ::= (if { next != "end" } W)*;
        pub before_end: &'input str ::= word=W at_end => { word };
        token FINAL ::= r"[0-9]" EOF;
        token DIGIT ::= r"[0-9]";
        pub digit: bool ::= FINAL => { true } | DIGIT => { false };
        pub guarded_last: bool ::= _=W (if { next.is_empty() } () => { true } | "!"? => { false });
        pub maybe_last: &'input str ::= W #[prefer] EOF?;
        #[allow(never_taken)]
        pub rather_not_last: bool ::= W EOF => { true } | #[prefer] W "!"? => { false };
        #[finish(dashes_before_a_dot)] token DASHES ::= "-";
        pub dashes: &'input str ::= DASHES;
        at_end ::= if { next == "end" } ();
    }
}

#[test]
fn the_end_of_a_prefix_is_not_the_end_of_the_input() {
    assert_eq!(failure(cuts::prefix::line("a b")), 2);
    assert_eq!(cuts::prefix::line("a "), Ok(("a", " ")));
    assert_eq!(cuts::prefix::line("a\nb"), Ok(("a", "b")));
    assert_eq!(cuts::prefix::lines("a\nb c"), Ok((vec!["a"], "b c")));
    assert_eq!(cuts::prefix::guarded_last("a"), Ok((true, "")));
    assert_eq!(cuts::prefix::guarded_last("a b"), Ok((false, " b")));
    assert_eq!(cuts::prefix::maybe_last("a b"), Ok(("a", " b")));
    assert_eq!(cuts::prefix::rather_not_last("a b"), Ok((false, " b")));
    assert_eq!(cuts::prefix::last("a"), Ok((true, "")));
    assert_eq!(cuts::prefix::last("a b").unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn the_tokens_of_a_prefix_are_those_of_the_whole_text() {
    assert_eq!(cuts::prefix::digit("1"), Ok((true, "")));
    assert_eq!(cuts::prefix::digit("1 a"), Ok((false, " a")));
    assert_eq!(cuts::prefix::dashes("---.a"), Ok(("---", ".a")));
}

#[test]
fn guards_decide_where_a_prefix_ends() {
    assert_eq!(cuts::prefix::until_end("a b end c"), Ok((vec!["a", "b"], " end c")));
    assert_eq!(cuts::prefix::before_end("a end"), Ok(("a", " end")));
    assert_eq!(failure(cuts::prefix::before_end("a b")), 2);
}

macro_rules! counted {
    ($name:ident, $($more:tt)*) => {
        #[parsegen::grammar(state = u32)]
        mod $name {
            bnf! {
                skip " ";
                token W ::= r"[a-z]+";

                pub words ::= word*;
                word ::= if { *state > 0 } W => { *state -= 1 };
                pub option ::= "1" (if { *state > 0 } "2")?;
                pub fork: u8 ::= "1" (if { *state > 0 } "2" "3" "4" => { 4 } | "2" "3" => { 3 });
                pub dead_end ::= "1" (if { *state > 0 } "2" "3" | "2" "4")?;
                pub tally: Vec<bool> ::= (if { *state % 2 == 0 } "1" => { *state += 1; true } | "1" => { *state += 1; false })*;
                pub separated ::= word ++ ",";
                $($more)*
            }
        }

        #[test]
        fn $name() {
            let mut left = 2;
            assert_eq!($name::prefix::words("a b c ;", &mut left), Ok(((), " c ;")));
            assert_eq!(left, 0, "each action runs once");
            assert_eq!($name::prefix::words(" a b", &mut 0), Ok(((), " a b")));
            assert_eq!($name::prefix::words("a b ;", &mut 9), Ok(((), " ;")));
            assert_eq!($name::prefix::option("12", &mut 0), Ok(((), "2")));
            assert_eq!($name::prefix::option("12", &mut 1), Ok(((), "")));
            assert_eq!($name::prefix::fork("1234", &mut 0), Ok((3, "4")));
            assert_eq!($name::prefix::fork("1234", &mut 1), Ok((4, "")));
            assert_eq!($name::prefix::dead_end("123", &mut 0), Ok(((), "23")));
            let long = "1".repeat(100_000) + ";";
            assert_eq!($name::prefix::tally(&long, &mut 0), Ok(([true, false].repeat(50_000), ";")));
            assert_eq!(failure($name::prefix::separated("a, b", &mut 1)), 3, "the comma is consumed by then");
            assert_eq!(failure($name::words("a b", &mut 1)), 2);
        }
    };
}

counted!(a_guard_on_the_state_shortens_a_prefix,);
counted!(it_does_so_in_a_grammar_with_modes, #[push(inner)] token "<"; mode inner { #[pop] token ">"; } pub tag ::= "<" ">";);

#[parsegen::grammar(tree)]
mod conditions {
    bnf! {
        skip r"[ \n]+";
        token DIRECTIVE ::= r"(?m)^#[^\n]*";
        token FLOAT ::= r"[0-9]+\." !r"[.a-z]" | r"[0-9]+\.[0-9]+";
        token INT ::= r"[0-9]+";
        token IS_NOT ::= r"is not\b";
        token LABEL ::= ID &(" "* "=>");
        token ID ::= r"[a-z]{1,1000}";

        pub words: Vec<&'input str> ::= (DIRECTIVE | FLOAT | INT | IS_NOT | ID | "#" | "." | "..")*;
        pub number: &'input str ::= FLOAT | INT;
        pub arm: &'input str ::= LABEL "=>";
    }
}

#[test]
fn a_token_may_depend_on_what_stands_around_it() {
    let words = |text| conditions::words(text).unwrap();
    assert_eq!(words("1. 1.5 1..2 1.max 1."), ["1.", "1.5", "1", "..", "2", "1", ".", "max", "1."]);
    assert_eq!(words("\u{feff}#if a\nb #c\n#end"), ["#if a", "b", "#", "c", "#end"]);
    assert_eq!(words("is not is nothing is not"), ["is not", "is", "nothing", "is not"]);
    assert_eq!(conditions::arm("a  =>"), Ok("a"));
    assert_eq!(conditions::tree::arm("a =>").to_sexpr(), "(arm a =>)");
}

#[test]
fn a_condition_looks_past_the_end_of_a_prefix() {
    assert_eq!(conditions::prefix::number("1..2"), Ok(("1", "..2")));
    assert_eq!(conditions::prefix::number("1. x"), Ok(("1.", " x")));
}

#[test]
fn an_error_is_incomplete_if_a_condition_ran_into_the_end() {
    let is_incomplete = |text| conditions::arm(text).unwrap_err().is_incomplete();
    assert_eq!(["a", "a  ", "a =", "a = ", "a b"].map(is_incomplete), [true, true, true, false, false]);
    assert!(conditions::prefix::arm("a =").unwrap_err().is_incomplete());
}

#[test]
fn a_large_count_in_a_token_is_exact() {
    for length in [247, 248, 255, 256, 257, 1_000, 1_001, 2_500] {
        let text = "a".repeat(length);
        let expected = Vec::from_iter(text.as_bytes().chunks(1_000).map(<[u8]>::len));
        assert_eq!(Vec::from_iter(conditions::words(&text).unwrap().into_iter().map(str::len)), expected);
    }
}
