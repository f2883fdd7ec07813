use std::collections::BTreeSet;
use std::fs;

use crate::{command, finish, run, run_with, scratch};

fn values<'a>(page: &'a str, opener: &str) -> Vec<&'a str> {
    page.split(opener).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn each_rule_and_token_has_a_diagram_and_its_comment() {
    let file = scratch().join("calc.html");
    assert_eq!(finish(command("doc calc.bnf -o").arg(&file), "").output(), "");
    let page = fs::read_to_string(file).unwrap();
    assert_eq!(values(&page, " id=\""), ["rule-expr", "rule-term", "rule-factor", "token-skip", "token-NUM"]);
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(
        page.contains("<p>Sums and differences, which group to the left.</p>")
            && page.contains("<p>Decimal digits.</p>")
    );
    assert!(page.contains(r##"Used by <a href="#rule-factor">factor</a>"##));
}

#[test]
fn every_link_leads_to_an_entry_of_the_page() {
    for name in ["calc.bnf", "calc.y", "Lists.g4", "module.rs", "../../../examples/lua/grammar.rs"] {
        let page = run(&format!("doc {name}"), "").output();
        let anchors = values(&page, " id=\"");
        let targets = BTreeSet::from_iter(anchors.iter().map(|anchor| format!("#{anchor}")));
        assert_eq!(targets.len(), anchors.len(), "{name}");
        // The diagrams spell punctuation as entities.
        let links = values(&page, "href=\"")
            .into_iter()
            .map(|link| link.replace("&#x23;", "#").replace("&#x2D;", "-").replace("&#x5F;", "_"));
        assert_eq!(BTreeSet::from_iter(links), targets, "{name}");
        assert!(!page.contains("src=") && !page.contains("url("));
    }
}

#[test]
fn a_separator_reads_in_the_direction_of_its_rail() {
    let page =
        run_with(&[("g.bnf", r#"s ::= #[trailing] "x" ++ ("first" "second")"#)], "doc g.bnf", "").output();
    assert!(page.find("second").unwrap() < page.find("first").unwrap());
    assert!(page.contains("s ::= #[trailing] "));
}

#[test]
fn text_stays_text() {
    let page = run("doc markup.bnf", "").output();
    assert!(
        page.contains(
            "&lt;script&gt;alert(&quot;&amp;&quot;)&lt;/script&gt; in <code>&lt;b&gt;</code> prose."
        )
    );
    assert_eq!(page.matches("&lt;/svg&gt;&lt;b&gt;&amp;amp;").count(), 2);
    assert!(!page.contains("<script") && !page.contains("<b>"));
}

#[test]
fn a_diagram_shows_conditions_and_assertions() {
    let grammar = r#"token T ::= r"\bx" &"y" !"yz"; s ::= T;"#;
    let page = run_with(&[("g.bnf", grammar)], "doc g.bnf", "").output();
    assert_eq!([r"\b", "followed by", "not followed by"].map(|label| page.matches(label).count()), [1, 2, 1]);
}

#[test]
fn a_literal_of_bytes_has_no_entry() {
    let page = run_with(&[("g.bnf", r#"s ::= b"\xff" "a";"#)], "doc g.bnf -O bytes", "").output();
    assert_eq!(values(&page, "<section id=\""), ["rule-s"]);
}

#[test]
fn the_name_of_a_rule_may_start_with_a_dollar() {
    let page = run_with(&[("g.cfg", "S -> $A\n$A -> a")], "doc g.cfg", "").output();
    assert!(values(&page, "<section id=\"").contains(&"rule-$A"));
}
