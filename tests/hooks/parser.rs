//! Predicates and actions in a parser, on valid and on broken input.

use parsegen::NodeKind;
use sight::hook::{Child, Parser};

#[parsegen::grammar(file = "tests/hooks/Sight.g4", start = "start", start = "line", tree, hooks = super::Sight, allow(never_taken))]
mod sight {}

#[derive(Clone, Debug, Default, PartialEq)]
struct Sight {
    declared: Vec<String>,
    /// The arguments and the variable of the rules that have them.
    most: u32,
    seen: u32,
    is_on: bool,
    log: Vec<String>,
}

fn sexpr(child: Child<'_>) -> String {
    match child.kind() {
        NodeKind::Rule(name) => format!("({name} {})", Vec::from_iter(child.children().map(sexpr)).join(" ")),
        _ => child.text().to_owned(),
    }
}

impl sight::Hooks for Sight {
    fn has(&self, parser: &Parser<'_>, text: &str) -> bool {
        parser.hidden_before(1).iter().any(|&hidden| parser.text_of(hidden) == text)
    }

    fn declared(&self, parser: &Parser<'_>) -> bool {
        self.declared.iter().any(|name| name == parser.text(1))
    }

    fn declare(&mut self, parser: &mut Parser<'_>) {
        if parser.text(-1) == "bad" {
            parser.reject(parser.token(-1).span, "this name is taken");
        }
        self.declared.push(parser.text(-1).to_owned());
    }

    fn is_short(&self, parser: &Parser<'_>) -> bool {
        parser.children().count() <= 4
    }

    fn log(&mut self, parser: &mut Parser<'_>, text: &str) {
        let children = Vec::from_iter(parser.children().map(sexpr)).join(" ");
        self.log.push(format!("{text}={}[{children}]", parser.rule()));
    }

    fn line_arguments(&mut self, _: &mut Parser<'_>) {
        (self.most, self.seen) = (2, 0);
    }

    fn line_arguments_2(&mut self, _: &mut Parser<'_>) {
        self.is_on = false;
    }

    fn counted_predicate(&self, _: &Parser<'_>) -> bool {
        self.seen < self.most
    }

    fn counted_action(&mut self, _: &mut Parser<'_>) {
        self.seen += 1;
    }

    fn scoped_predicate(&self, _: &Parser<'_>) -> bool {
        self.is_on
    }
}

#[test]
fn hooks_run_as_in_antlr() {
    super::check_table(include_str!("sight.tsv"), |text| {
        let mut hooks = Sight::default();
        (sight::tree::start(text, &mut hooks), hooks.log)
    });
}

fn errors(text: &str) -> Vec<String> {
    sight::tree::start(text, &mut Sight::default())
        .errors()
        .iter()
        .map(|it| format!("{}:{}: {}", it.line(), it.column(), it.message()))
        .collect()
}

#[test]
fn a_predicate_that_fails_is_an_error_to_go_on_from() {
    let tree = sight::tree::start("2 a; 4 x x; 0 P a;", &mut Sight::default());
    assert_eq!(
        tree.to_sexpr(),
        "(start (line 2 (late a)) ; (line 4 (maybe x) x) ; (line 0 (one a)) ; <EOF>)"
    );
    let expected = [
        r#"1:4: the predicate `{this.has("P")}?` does not hold before ";""#,
        r#"1:10: the predicate `{this.has("P")}?` does not hold before "x""#,
    ];
    assert_eq!(errors("2 a; 4 x x; 0 P a;"), expected);
}

#[test]
fn an_action_can_add_an_error() {
    assert_eq!(errors("8 bad; 8 good;"), ["1:3: this name is taken"]);
    assert_eq!(errors("8 bad; 8 ; 8 bad;").len(), 3);
}

#[test]
fn the_state_ends_as_after_one_pass_over_the_repaired_input() {
    let [mut broken, mut repaired] =
        [(); 2].map(|()| Sight { declared: vec!["z".into()], ..Sight::default() });
    let tree = sight::tree::start("8 a; 8 b 7 b; 7 c;; 8 d; 7 P d;", &mut broken);
    sight::start("8 a; 8 b; 7 b; 7 c; 8 d; 7 P d;", &mut repaired).unwrap();
    assert_eq!((tree.errors().len(), &broken), (2, &repaired));
    assert_eq!(broken.declared, ["z", "a", "b", "d"]);
    assert_eq!(tree.to_sexpr().matches("(one ").count(), 2);
}

#[test]
fn a_prefix_ends_before_a_predicate_that_fails() {
    let rest = |text| sight::prefix::line(text, &mut Sight::default()).map(|((), rest)| rest);
    assert_eq!(rest("4 x P x y"), Ok(" y"));
    assert_eq!(rest("4 x x y"), Ok(" x y"));
    assert_eq!(rest("2 a P b"), Ok(" P b"));
    assert_eq!(rest("2 a b").unwrap_err().column(), 5);
    assert_eq!(rest("; a").unwrap_err().column(), 1);
    let mut hooks = Sight::default();
    assert_eq!(sight::prefix::line("8 a b", &mut hooks), Ok(((), " b")));
    assert_eq!(hooks.declared, ["a"]);
}

#[test]
fn every_broken_input_gets_a_whole_tree_and_one_pass_of_actions() {
    let words =
        Vec::from_iter("0 1 2 3 4 5 6 7 8 8 9 n l e s v i a a b P Q x y ; ; ; ( ) ! * - + é".split(' '));
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..1000 {
        let text =
            Vec::from_iter((0..random.usize(..10)).map(|_| words[random.usize(..words.len())])).join(" ");
        let mut hooks = Sight::default();
        let tree = sight::tree::start(&text, &mut hooks);
        assert_eq!(tree.root().kind(), NodeKind::Rule("start"), "{text}");
        assert_eq!(String::from_iter(tree.tokens().map(|token| token.text())), text);
        let is_kept = |node: parsegen::Node<'_>| node.parent().is_some_and(|it| it.kind() != NodeKind::Error);
        let declares = |node: &parsegen::Node<'_>| {
            is_kept(*node)
                && matches!(node.kind(), NodeKind::Token(name) | NodeKind::Missing(name) if ["\"8\"", "\"i\""].contains(&name))
        };
        assert_eq!(hooks.declared.len(), tree.tokens().filter(declares).count(), "{text}");
    }
}
