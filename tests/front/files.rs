//! Grammars in several parts.

use parsegen::{ErrorKind, View};

#[parsegen::grammar(file = "tests/front/terms.bnf")]
mod sums {
    bnf! { sum: u32 ::= terms=term ++ "+" => { terms.iter().sum() }; }
}

#[test]
fn the_parts_use_each_other_and_the_module_has_the_first_rule() {
    assert_eq!(sums::sum("1 + (2 + 3)"), Ok(6));
    assert_eq!(sums::recover::sum("1 + (2 + )").0, Some(3));
}

#[parsegen::grammar(
    file = "tests/front/address.abnf",
    file = "tests/front/hosts.abnf",
    start = "local-part",
    tree,
    complete
)]
mod links {
    bnf! {
        pub links: Vec<(&'input str, Option<u8>)> ::= link ++ ";";
        link: (&'input str, Option<u8>) ::= "mailto:" to=address => { (to, None) }
                                          | "mail" <Local-Part> "!" => { ("", None) }
                                          | "ftp://" name=host ":" port=port => { (name, Some(port)) }
                                          | #[recover] => { ("?", None) };
        port: u8 ::= DIGIT+ =>? { text.parse() };
    }
}

#[test]
fn the_notation_uses_rules_of_abnf() {
    let all = vec![("a+1@b.c", None), ("", None), ("[fF]", Some(21))];
    assert_eq!(links::links("mailto:a+1@b.c;mailto!;ftp://[fF]:21"), Ok(all));
    assert!(links::local_part("a-b").is_ok());

    let tree = links::tree::links("ftp://ab.cd:21");
    assert_eq!(tree.to_sexpr(), "(links (link ftp:// (host (domain (label ab) . (label cd))) : (port 2 1)))");
    let domain = tree.root().preorder().find_map(links::tree::Domain::cast).unwrap();
    assert_eq!(Vec::from_iter(domain.label().iter().map(|label| label.text())), ["ab", "cd"]);
}

#[test]
fn a_grammar_without_a_lexer_recovers() {
    assert_eq!(links::recover::links("mailto!;mailto:a@b"), (Some(vec![("", None), ("a@b", None)]), vec![]));
    let text = "ftp://a:300;mailto:a@b;mailto:a@;ftp://abc:1";
    let (value, errors) = links::recover::links(text);
    assert_eq!(value.unwrap(), [("?", None), ("a@b", None), ("?", None), ("abc", Some(1))]);
    assert_eq!((errors[0].kind(), &errors[1..]), (ErrorKind::Action, links::tree::links(text).errors()));
}

#[test]
fn completion_without_a_lexer_allows_for_every_way_to_cut_the_text() {
    let at_end = |text: &str| links::complete::links(text, text.len());
    assert!(at_end("mailto:").rules().eq(["address", "local-part"]));
    assert!(at_end("mailto").literals().any(|literal| literal == "!"));
    let typed = at_end("mailto:a@;mailx!;ftp:/");
    assert_eq!(
        (typed.span().range(), Vec::from_iter(typed.literals())),
        (17..22, vec!["mailto:", "mail", "ftp://"])
    );
}

#[derive(parsegen::Parser)]
#[grammar(file = "tests/front/hosts.abnf", file = "tests/front/address.abnf", start = "address", complete)]
struct Addresses;

#[test]
fn a_class_of_characters_is_no_literal() {
    let completion = Addresses::address_complete("a@b", 3);
    assert_eq!(Vec::from_iter(completion.literals()), ["."]);
    assert!(Addresses::address_complete("a@", 2).rules().eq(["domain", "label"]));
}

#[parsegen::grammar(file = "tests/front/address.abnf")]
mod headers {
    bnf! {
        skip " ";
        token QUOTED ::= "<" address ">";
        pub header: Vec<&'input str> ::= "to" ":" (address | QUOTED) ++ ",";
    }
}

#[test]
fn beside_a_lexer_a_rule_of_abnf_is_a_token() {
    assert_eq!(headers::header("to: to@b.c , <d@e>"), Ok(vec!["to@b.c", "<d@e>"]));
    assert!(headers::header("to: a @b").is_err());
}
