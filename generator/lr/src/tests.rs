//! The LALR(1) and LR(1) counts here are those of GNU Bison 3.8.2.

use std::collections::{BTreeMap, BTreeSet};

use expect_test::{Expect, expect};

use super::*;

/// Reads `%left + -; E: E + E | n`. A word that has no rule is a terminal.
fn read(text: &str) -> Bnf {
    let mut bnf = Bnf::new();
    let rules: Vec<(&str, &str)> = text.split(';').filter_map(|rule| rule.trim().split_once(':')).collect();
    let lefts: BTreeMap<&str, Nonterminal> =
        rules.iter().map(|&(name, _)| (name, bnf.add_nonterminal(name))).collect();
    let mut terminals = BTreeMap::new();
    let mut terminal = |bnf: &mut Bnf, name| *terminals.entry(name).or_insert_with(|| bnf.add_terminal(name));
    for (declaration, level) in text.split(';').filter_map(|part| part.trim().strip_prefix('%')).zip(1..) {
        let mut words = declaration.split(' ');
        let associativity = match words.next() {
            Some("left") => Some(Associativity::Left),
            Some("right") => Some(Associativity::Right),
            Some("nonassoc") => Some(Associativity::Nonassociative),
            _ => None,
        };
        for word in words {
            let declared = terminal(&mut bnf, word);
            bnf.set_precedence(declared, Precedence { level, associativity });
        }
    }
    for (name, alternatives) in rules {
        for alternative in alternatives.split('|') {
            let symbol =
                |word| lefts.get(word).map_or_else(|| terminal(&mut bnf, word).into(), |&left| left.into());
            let right: Vec<Symbol> = alternative.split_whitespace().map(symbol).collect();
            bnf.add_production(lefts[name], right);
        }
    }
    bnf
}

fn build(bnf: &Bnf, method: Method) -> Automaton {
    Automaton::new(bnf, method, usize::MAX).unwrap()
}

fn check_counts(text: &str, expected: Expect) {
    let bnf = read(text);
    let line = |method| format!("{method:?}: {}\n", Table::new(&bnf, &build(&bnf, method)).summary());
    expected.assert_eq(&[Method::Lr0, Method::Slr, Method::Lalr, Method::Lr1].map(line).concat());
}

/// Runs the LALR(1) table, and brackets each reduction of several symbols.
fn parse(bnf: &Bnf, input: &str) -> Option<String> {
    let automaton = build(bnf, Method::Lalr);
    let table = Table::new(bnf, &automaton);
    let named = |word| bnf.terminals().find(|&terminal| bnf.name(terminal) == word).unwrap();
    let mut input = input.split(' ').map(named).peekable();
    let mut stack = vec![(StateId::START, String::new())];
    loop {
        match table.action(stack.last()?.0, input.peek().copied().unwrap_or(Terminal::END)) {
            Action::Shift(state) => {
                stack.push((state, bnf.name(input.next().unwrap_or(Terminal::END)).to_owned()))
            }
            Action::Reduce(id) => {
                let Production { left, right, .. } = bnf.production(id);
                let parts: String = stack.drain(stack.len() - right.len()..).map(|(_, text)| text).collect();
                let text = if right.len() > 1 { format!("({parts})") } else { parts };
                stack.push((table.goto(stack.last()?.0, *left)?, text));
            }
            Action::Accept => return Some(stack.swap_remove(1).1),
            Action::Error => return None,
        }
    }
}

#[test]
fn assignments_are_lalr_but_not_slr() {
    check_counts(
        "S: L = R | R; L: * R | id; R: L",
        expect![[r#"
        Lr0: 11 states, 1 shift/reduce, 0 reduce/reduce
        Slr: 11 states, 1 shift/reduce, 0 reduce/reduce
        Lalr: 11 states, 0 shift/reduce, 0 reduce/reduce
        Lr1: 15 states, 0 shift/reduce, 0 reduce/reduce
    "#]],
    );
}

#[test]
fn expressions_are_slr() {
    check_counts(
        "E: E + T | T; T: T * F | F; F: ( E ) | id",
        expect![[r#"
        Lr0: 13 states, 2 shift/reduce, 0 reduce/reduce
        Slr: 13 states, 0 shift/reduce, 0 reduce/reduce
        Lalr: 13 states, 0 shift/reduce, 0 reduce/reduce
        Lr1: 23 states, 0 shift/reduce, 0 reduce/reduce
    "#]],
    );
}

#[test]
fn merging_states_can_make_conflicts() {
    check_counts(
        "S: a A d | b B d | a B e | b A e; A: c; B: c",
        expect![[r#"
        Lr0: 14 states, 0 shift/reduce, 6 reduce/reduce
        Slr: 14 states, 0 shift/reduce, 2 reduce/reduce
        Lalr: 14 states, 0 shift/reduce, 2 reduce/reduce
        Lr1: 15 states, 0 shift/reduce, 0 reduce/reduce
    "#]],
    );
}

#[test]
fn useless_productions_take_no_part() {
    let bnf = read("S: a | A B; A: a; B: B b; C: c");
    let automaton = build(&bnf, Method::Lalr);
    assert_eq!(automaton.useful_productions(), [ProductionId::ACCEPT, ProductionId(1)]);
    assert_eq!(automaton.states().count(), 4);
}

#[test]
fn closure_lists_the_kernel_first() {
    let automaton = build(&read("S: A b | c; A: a S | "), Method::Lr0);
    let items = automaton.closure(automaton.state(StateId::START).goto(Terminal(3)).unwrap());
    let items: Vec<_> = items.iter().map(|item| (item.production.0, item.dot)).collect();
    assert_eq!(items, [(3, 1), (1, 0), (2, 0), (3, 0), (4, 0)]);
}

#[test]
fn precedence_settles_conflicts() {
    let bnf = read("%nonassoc <; %left -; %right ^; E: E < E | E - E | E ^ E | n");
    assert_eq!(Table::new(&bnf, &build(&bnf, Method::Lalr)).conflicts().count(), 0);
    assert_eq!(parse(&bnf, "n - n - n ^ n ^ n < n").as_deref(), Some("(((n-n)-(n^(n^n)))<n)"));
    assert_eq!(parse(&bnf, "n < n < n"), None);
}

#[test]
fn a_level_without_associativity_keeps_its_conflict() {
    let bnf = read("%precedence -; E: E - E | n");
    assert_eq!(Table::new(&bnf, &build(&bnf, Method::Lalr)).summary().shift_reduce, 1);
    assert_eq!(parse(&bnf, "n - n - n").as_deref(), Some("(n-(n-n))"));
}

#[test]
fn states_behind_a_lost_shift_are_not_counted() {
    let bnf = read("%left a; S: A a | a a b; A: a");
    let automaton = build(&bnf, Method::Lalr);
    assert_eq!((automaton.states().count(), Table::new(&bnf, &automaton).summary().states), (8, 6));
}

#[test]
fn refusals() {
    assert_eq!(Automaton::new(&Bnf::new(), Method::Lr0, 100).err(), Some(Error::EmptyLanguage));
    assert_eq!(Automaton::new(&read("S: S a"), Method::Lr0, 100).err(), Some(Error::EmptyLanguage));
    assert_eq!(Automaton::new(&read("S: a S b | c"), Method::Lr1, 10).err(), Some(Error::OverBudget));
}

/// The two methods share no lookahead code, so each checks the other.
#[test]
fn lalr_is_lr1_with_equal_cores_merged() {
    let merged = |automaton: Automaton| {
        let mut lookaheads = BTreeSet::new();
        for (_, state) in automaton.states() {
            for reduction in state.reductions() {
                lookaheads.extend(
                    reduction.lookahead().map(|next| (state.kernel().to_vec(), reduction.production(), next)),
                );
            }
        }
        lookaheads
    };
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut alternative = || {
            Vec::from_iter((0..random.usize(..4)).map(|_| ["A", "B", "C", "x", "y", "z"][random.usize(..6)]))
                .join(" ")
        };
        let text = ["A", "B", "C"]
            .map(|name| format!("{name}: {} | {} | x", alternative(), alternative()))
            .join("; ");
        let bnf = read(&text);
        assert_eq!(merged(build(&bnf, Method::Lalr)), merged(build(&bnf, Method::Lr1)), "{text}");
    }
}
