//! Which method each kind of decision gets.

mod random;

use model::decision::*;
use model::diagnostic::{Diagnostic, has_errors};
use model::grammar::TokenId;
use model::machine::{Floor, FunctionId, StateId};
use parsegen_runtime::__private::predict::{Network, Stepper};

use super::*;

struct Fixture {
    grammar: Grammar,
    machine: Machine,
    decided: Decided,
}

impl Fixture {
    fn try_new(options: &str, text: &str) -> Option<Self> {
        let (grammar, mut diagnostics) = (testing::bnf_with(options, text), Vec::new());
        testing::check::check(&grammar, &mut diagnostics);
        let machine = (!has_errors(&diagnostics))
            .then(|| testing::rewrite::rewrite(&grammar, &Default::default(), &mut diagnostics))??;
        Some(Self { decided: decide(&grammar, &machine), grammar, machine })
    }

    fn new(options: &str, text: &str) -> Self {
        Self::try_new(options, text).expect("the grammar is sound")
    }

    fn token(&self, text: &str) -> TokenId {
        let is_it = |token: &model::grammar::Token| token.literal.as_ref().unwrap_or(&token.name) == text;
        self.grammar.tokens.iter().find(|(_, token)| is_it(token)).expect("the grammar has the token").0
    }

    fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        report(&self.grammar, &self.machine, &self.decided, &mut diagnostics);
        diagnostics
    }

    /// The methods beyond one token, then the codes reported.
    fn summary(&self) -> String {
        let decisions = &self.decided.decisions;
        let automata = decisions.automata.values();
        let mut words =
            Vec::from_iter(automata.map(|one| one.depth.map_or("LL(*)".into(), |k| format!("LL({k})"))));
        let mut choices = decisions.by_state.values().flatten().flat_map(|decision| &decision.0);
        let is_guarded = choices.any(|(_, choice)| matches!(choice, Choice::Guarded { .. }));
        words.extend(is_guarded.then(|| "guarded".into()));
        words.extend(self.decided.is_adaptive().then(|| "adaptive".into()));
        words.extend((!self.decided.proves_unambiguous()).then(|| "unproven".into()));
        words.extend(self.diagnostics().iter().map(|diagnostic| diagnostic.code.into()));
        words.dedup();
        words.join(" ")
    }
}

#[track_caller]
fn check(options: &str, text: &str, expected: &str) {
    assert_eq!(Fixture::new(options, text).summary(), expected);
}

const FIRST: &str = r#"ambiguity = "first""#;

#[test]
fn one_token_settles_lists_options_and_precedence() {
    check("", r#"v ::= "[" v ** "," "]" | "-"? "n";"#, "");
    check("", r#"e ::= e "+" t | t; t ::= t "*" f | f; f ::= "n" | "(" e ")";"#, "");
    check("", r#"e ::= "n" | "(" e ")" > e "!" > #[right] e "^" e > "-" e > e "-" e > "~" e;"#, "");
}

#[test]
fn a_preferred_reading_that_includes_the_other_costs_nothing() {
    check("", r#"s ::= "if" s #[prefer] ("else" s)? | "while" s | "go";"#, "");
    check("", r#"s ::= "if" s otherwise | "go"; otherwise ::= #[prefer] "else" s | ();"#, "");
    check(FIRST, r#"s ::= "if" s ("else" s)? | "go";"#, "");
}

#[test]
fn a_preferred_reading_that_could_lose_a_sentence_looks_ahead() {
    check("", r#"s ::= o "a" "b"; o ::= #[prefer] "a" | ();"#, "LL(2)");
    check("", r#"s ::= "if" s #[prefer] ("else" s)? | "try" s "else" | "go";"#, "adaptive");
}

#[test]
fn automata_read_as_far_as_they_must() {
    check("", r#"s ::= a "x" "y" | b "x" "z"; a ::= "k"; b ::= "k";"#, "LL(3)");
    check("", r#"s ::= a* "x" | b* "y"; a ::= "k"; b ::= "k";"#, "LL(*)");
}

#[test]
fn recursion_and_callers_need_adaptive_prediction() {
    check("", r#"s ::= p "x" | q "y"; p ::= "(" p ")" | "a"; q ::= "(" q ")" | "a";"#, "adaptive unproven");
    check("", r#"s ::= "$" o "x" | "@" o "1" "x"; o ::= "1" | ();"#, "adaptive unproven");
}

#[test]
fn an_overlap_is_never_called_proven() {
    check("", r#"s ::= a "x" | b "x"; a ::= "k"; b ::= "k";"#, "LL(2) unproven");
    check(FIRST, r#"s ::= a "x" | b "x"; a ::= "k"; b ::= "k";"#, "LL(2) never-taken");
}

#[test]
fn linear_refuses_with_an_input_that_starts_both() {
    let fixture = Fixture::new("linear", r#"s ::= "go" (a* "x" | b* "y"); a ::= "k" "l"; b ::= "k" "l";"#);
    assert_eq!(fixture.summary(), "LL(*) lookahead-conflict");
    assert!(fixture.diagnostics()[0].notes[0].starts_with("both can start with: k"));
}

#[test]
fn guards_run_at_the_first_token_or_in_lookahead() {
    check("", r#"s ::= d | "n" ";"; d ::= t "!"; t ::= if { true } "n" | "int";"#, "LL(2) guarded");
    check("", r#"s ::= #[greedy] if { true } "n" s | "n" s "!" | "x";"#, "guarded");
    check("", r#"s ::= "if" s (if { next == "else" } "n" s)? | "go";"#, "");
    check("linear", r#"s ::= p (if { true } "n") | q "n"; p ::= "k"; q ::= "k";"#, "LL(2) unproven");
}

#[test]
fn an_operand_that_may_end_its_operator_looks_ahead_only_before_looser_ones() {
    check("", r#"e ::= "n" > e "+" e > "if" e #[prefer] ("else" e)?;"#, "");
    check("", r#"e ::= "n" > e "<" e > #[nonassoc] e "=" e > "if" e #[prefer] ("else" e)?;"#, "");
    check("", r#"e ::= "n" | "if" e #[prefer] ("else" e)? > e "+" e;"#, "adaptive");
}

#[test]
fn the_stepper_is_linear_on_long_lists_and_deep_nesting() {
    const LENGTH: usize = 20_000;
    let cases = [
        (r#"l ::= "x" ("," l)?;"#, ["x ,", "x", ""]),
        (r#"e ::= "n" | "(" e ")" > #[right] e "^" e > e "+" e;"#, ["( n +", "n", ") ^ n"]),
        (r#"e ::= "n" > #[right] e "^" e > e "+" e;"#, ["n ^", "n", "+ n"]),
        (r#"s ::= "if" s #[prefer] ("else" s)? | "go";"#, ["if", "go", "else go"]),
    ];
    for (text, [before, middle, after]) in cases {
        let fixture = Fixture::new("", text);
        let mut stepper = Stepper::new(Network::new(&fixture.decided.table));
        let mut stacks = stepper.start(0);
        for (words, count) in [(before, LENGTH), (middle, 1), (after, LENGTH)] {
            let tokens = Vec::from_iter(words.split_whitespace().map(|word| fixture.token(word)));
            for token in tokens.repeat(count) {
                stacks = stepper.advance(stacks, token.kind(), &mut |_| None).expect("it is a sentence");
            }
        }
        assert!(stepper.expected(stacks, &mut |_| None).contains(&TokenId::END.kind()));
        assert!(stepper.work() < 30 * LENGTH as u64, "{text} took {}", stepper.work());
    }
}
