//! A quick, seeded version of the fuzz target `expansion`.

use super::*;

const NOTATION: &str = r#"skip " " ; #[push(m)] token T : u8 ::= F +? r"[a-z]" =>? { return text . parse ( ) } ;
    fragment F ::= "0" ... "9" ++ "_" ; mode m { #[pop] token "}" ; } l ! (x) : Vec < x > ::= #[trailing] x ** "," ;
    #[also("if")] token I ::= "i" | "j" ; pub (crate) s : u8 ::= T | n = @ l ! (s) "}" => { 1 } # List
    > #[right] s #[split] ">>" s => { 2 } | if { next == "i" } [ I "if" ] < a - b > => { 3 } ;
    < a - b > -> "y" | #[nocase] "x" #[prefer] ( "a" ... "z" EOF ) ?"#;
const ANTLR: &str = r"grammar G ; options { caseInsensitive = true ; } s : e ( ',' x += e ) * EOF ;
    e : < assoc = right > e '^' e # Power | ~ ( ',' | '^' ) # Other ; A : [\p{L}] + ; fragment F : 'a' .. 'z' ;
    B : '{' ( B | F ) *? '}' -> channel ( HIDDEN ) ;";
const OPTIONS: &str = r#"tree|tree|start = "s"|start = "s"|start = "EOF"|start = "tree"|start = "a b"|start = "é²"|
    start = "self"|state = Vec<u8>|tokens = Token|nocase|contextual|linear|ambiguity = "first"|max_depth = 9u8|crate = ::p|
    allow(unused_rule)|state = |tree = 1"#;

/// `form` picks the attribute with a file, the derive, or `bnf!`, whose brackets must match.
fn expanded(form: usize, options: &str, path: &str, grammar: &str) -> Option<String> {
    let read = |wanted: &str| {
        let file = File { bytes: grammar.into(), full_path: wanted.to_owned() };
        if wanted.starts_with("G.") { Ok(file) } else { Err(std::io::ErrorKind::NotFound.into()) }
    };
    let host = Host { read: &read, quote: &|_| None };
    let options: TokenStream = options.parse().unwrap();
    let output = match form {
        0 => attribute(
            quote!(file = #path, #options),
            quote!(
                mod g {}
            ),
            &host,
        ),
        1 => derive(
            quote!(
                #[grammar(file = #path)]
                #[grammar(#options)]
                struct G;
            ),
            &host,
        ),
        _ => attribute(options, format!("mod g {{ bnf! {{ {grammar} }} }}").parse().ok()?, &host),
    };
    Some(output.to_string())
}

#[test]
fn a_file_that_cannot_be_read_gives_its_mistake_and_the_functions_of_start() {
    for (path, grammar, mistake) in [
        ("G.g4", r"grammar G; s: A EOF; A: [\p{Nope}];", "Nope"),
        ("G.g4", "grammar G; s: (;", "[syntax]"),
        ("G.bnf", "s ::= (;", "[syntax]"),
        ("missing.bnf", "", "[unreadable-file]"),
    ] {
        for (form, function) in [(0, "fn __tree_s "), (1, "fn s_tree ")] {
            let output = expanded(form, r#"tree, start = "s""#, path, grammar).unwrap();
            assert!(output.contains(mistake) && output.contains(function), "{output}");
            assert_eq!(output.matches("compile_error").count(), 1, "{output}");
        }
    }
}

#[test]
fn mangled_grammars_with_any_options_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let options = Vec::from_iter(OPTIONS.split('|'));
    let (mut refused, mut built) = (0, 0);
    for _ in 0..600 {
        let (path, sample) = random.choice([("G.bnf", NOTATION), ("G.g4", ANTLR)]).unwrap();
        let pieces = Vec::from_iter(sample.split_whitespace());
        let mut mangled = pieces.clone();
        for _ in 0..random.usize(..4) {
            let (at, other) = (random.usize(..mangled.len()), pieces[random.usize(..pieces.len())]);
            mangled.splice(at..at + random.usize(..2), random.bool().then_some(other));
        }
        let count = random.usize(..4);
        let options = random.choose_multiple(options.iter().copied(), count).join(", ");
        match expanded(random.usize(..3), &options, path, &mangled.join(" ")) {
            Some(output) if output.contains("compile_error") => refused += 1,
            Some(_) => built += 1,
            None => {}
        }
    }
    assert!(refused > 200 && built > 20, "{refused} were refused and {built} built");
}
