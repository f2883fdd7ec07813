//! The shapes of plans, and that thresholds change no result.

use model::analysis::Analysis;
use model::plan::*;
use testing::{Interpreter, bnf_with, lowered_thresholds, pipeline};

use super::*;

struct Planned {
    grammar: Grammar,
    analysis: Analysis,
}

impl Planned {
    fn new(text: &str) -> Self {
        Self::with(text, Thresholds::default())
    }

    fn with(text: &str, thresholds: Thresholds) -> Self {
        let (grammar, mut diagnostics) = (bnf_with("tree", text), Vec::new());
        let analysis = pipeline::analyze_with(&grammar, thresholds, &mut diagnostics);
        Self { analysis: analysis.unwrap_or_else(|| panic!("{diagnostics:#?}")), grammar }
    }

    fn plan(&self) -> &Plan {
        self.analysis.values.as_ref().unwrap()
    }

    /// Each procedure, as in `list` or `list looped`.
    fn procedures(&self) -> Vec<String> {
        let describe = |procedure: &Procedure| {
            let name = &self.analysis.machine.functions[procedure.role.function()].name;
            match procedure.role {
                Role::Whole(_) if procedure.is_inlined => format!("{name} inlined"),
                Role::Whole(_) => name.clone(),
                Role::Looped(_) => format!("{name} looped"),
                Role::Branch(..) => format!("{name} branch"),
            }
        };
        self.plan().procedures.values().map(describe).collect()
    }

    fn count(&self, is_wanted: impl Fn(&Statement) -> bool) -> usize {
        self.plan().statements().into_iter().filter(|statement| is_wanted(statement)).count()
    }

    fn nestings(&self) -> Vec<Nesting> {
        let mut nestings = Vec::new();
        for (id, procedure) in self.plan().procedures.iter() {
            for statement in statements(&procedure.body) {
                if let Some(Operation::Call(call)) = statement.operation() {
                    nestings.push(self.plan().nesting(id, call));
                }
            }
        }
        nestings
    }

    /// The value and the tree, or where the input fails.
    fn parse(&self, input: &str) -> Result<(String, String), usize> {
        let interpreter = Interpreter::new(&self.grammar, &self.analysis).unwrap();
        let rule = self.grammar.public_rules().next().unwrap();
        let value = interpreter.values(rule, input).map_err(|error| error.span().start)?.value;
        Ok((value, interpreter.tree(rule, input).to_sexpr()))
    }
}

fn alternatives(count: usize, alternative: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(alternative)).join(" | ")
}

#[test]
fn right_recursion_enters_a_looped_copy() {
    let planned = Planned::new(r#"pub list ::= "x" ("," list)?;"#);
    assert_eq!(planned.procedures(), ["list", "list looped"]);
    assert_eq!(planned.nestings(), [Nesting::Flat]);
}

#[test]
fn an_inner_cycle_has_a_looped_copy_of_its_own() {
    let planned = Planned::new(r#"pub a ::= "x" b | "."; b ::= "y" a | "z" b;"#);
    assert!(planned.nestings().iter().all(|&nesting| nesting == Nesting::Flat));
    assert_eq!(planned.procedures().iter().filter(|name| name.ends_with("looped")).count(), 2);
}

/// Rules that each end in three others. The first `public` of them are entries.
fn tangle(count: usize, public: usize) -> String {
    String::from_iter((0..count).map(|index| {
        let [a, b, c] = [index + 1, 7 * index + 3, 13 * index + 5].map(|callee| callee % count);
        let visibility = if index < public { "pub" } else { "" };
        format!(r#"{visibility} r{index}: T ::= "a" x=r{a} => {{ a{index} }} | "b" r{b} | "c" x=r{c} => {{ c }} | "." => {{ e }};"#)
    }))
}

#[test]
fn a_large_group_still_loops() {
    for public in [1, 40] {
        let planned = Planned::new(&tangle(40, public));
        assert!(planned.nestings().iter().all(|&nesting| nesting == Nesting::Flat));
        assert!(planned.parse(&("abacbcc".repeat(400) + ".")).is_ok());
    }
    assert_eq!(Planned::new(&tangle(40, 1)).procedures(), ["r0 looped"]);
}

#[test]
fn both_ways_to_loop_give_the_same_results() {
    let [at_once, late] = [0, usize::MAX].map(|looped_states| {
        Planned::with(&tangle(12, 1), Thresholds { looped_states, ..Thresholds::default() })
    });
    assert_ne!(at_once.procedures(), late.procedures());
    for number in 0..3_usize.pow(6) {
        let letters = (0..6).map(|digit| ['a', 'b', 'c'][number / 3_usize.pow(digit) % 3]);
        let input = String::from_iter(letters.chain(['.']));
        assert_eq!(at_once.parse(&input).unwrap(), late.parse(&input).unwrap());
    }
}

#[test]
fn the_leaves_of_a_recursive_rule_are_inlined() {
    let text = r#"pub value ::= "n" | "(" value "," value ")";"#;
    assert_eq!(Planned::new(text).procedures(), ["value inlined", "value branch"]);
    let planned = Planned::with(text, Thresholds { copied_steps: 0, ..Thresholds::default() });
    assert_eq!(planned.procedures(), ["value"]);
}

#[test]
fn a_list_is_gathered_only_if_its_value_is_used() {
    let gathers = |text| Planned::new(text).count(|it| matches!(it.operation(), Some(Operation::Gather)));
    assert_eq!(gathers(r#"pub all: usize ::= items="x"* => { items.len() };"#), 1);
    assert_eq!(gathers(r#"pub all: usize ::= "x"* => { 0 };"#), 0);
}

#[test]
fn the_ways_out_of_a_loop_need_no_blocks() {
    for width in [99, 100, 101, 300] {
        let literals = alternatives(width, |index| format!("\"a{index}\""));
        let planned = Planned::new(&format!(r#"pub c ::= a; a ::= "x" c | {literals};"#));
        assert_eq!(planned.count(|statement| matches!(statement, Statement::Block(..))), 0);
        assert_eq!(planned.parse("xxa98").unwrap().1, "(c (a x (c (a x (c (a a98))))))");
        assert_eq!(planned.parse("xx"), Err(2));
    }
}

#[test]
fn many_joins_share_a_dispatch() {
    let tails = alternatives(150, |index| format!(r#""a{index}" x="!"? ("b" | "c") => {{ a{index} }}"#));
    let planned = Planned::new(&format!(r#"pub a: u8 ::= "x" rest=a => {{ x }} | {tails};"#));
    assert!(planned.plan().procedures.values().any(|it| it.slots.values().any(|&slot| slot == Slot::Entry)));
    assert_eq!(planned.parse("xxa149!c").unwrap().0, "x(x(a149(Some(!))))");
    assert_eq!(planned.parse("xxa7!"), Err(5));
}

#[test]
fn thresholds_change_no_result() {
    let text = r#"
        pub a: u8 ::= "x" v=b => { x } | "y" o="y"? "z" v=a => { y } | l="z"* "." => { z } | "(" v=a ")" o="z"? "." => { p };
        b: u8 ::= "y" v=a => { by } | "x" v=b => { bx } | l="z" ++ "x" ")" => { bz } | "." => { dot };"#;
    let mut inputs = vec![String::new()];
    for index in 0..1555 {
        inputs.extend("xyz.()".chars().map(|next| format!("{}{next}", inputs[index])).collect::<Vec<_>>());
    }
    let planned = Planned::new(text);
    inputs.retain(|input| input.len() < 4 || planned.parse(input).is_ok());
    for mask in 1..32 {
        let lowered = Planned::with(text, lowered_thresholds(mask));
        for input in &inputs {
            assert_eq!(lowered.parse(input), planned.parse(input), "{input} with the mask {mask}");
        }
    }
}
