//! The name of each procedure, and its comment, which shows the rule that it parses.

use model::grammar::{Grammar, TokenId, written};
use model::id::IdVec;
use model::machine::{Machine, StateId, Step};
use model::plan::{Plan, ProcedureId, Product, Role};
use proc_macro2::Ident;

use super::names::{Scope, code, snake_case};

pub struct Heading {
    pub name: Ident,
    pub docs: Vec<String>,
}

pub fn headings(
    grammar: &Grammar,
    machine: &Machine,
    (plan, is_fused): (&Plan, bool),
    tokens: &IdVec<TokenId, Ident>,
) -> IdVec<ProcedureId, Heading> {
    let verb = match plan.product {
        Product::Values => "parse",
        Product::Tree if is_fused => "draw",
        Product::Tree => "build",
        Product::Salvage if is_fused => "skim",
        Product::Salvage => "salvage",
    };
    let mut scope = Scope::new(&[]);
    plan.procedures.map(|procedure| {
        let function = &machine.functions[procedure.role.function()];
        let rule = &grammar.rules[function.rule].name;
        let (suffix, docs) = match procedure.role {
            Role::Whole(_) => (String::new(), notation(rule, &written::rule(grammar, function.rule))),
            Role::Looped(_) => {
                ("looped".to_owned(), vec![format!(" {} again, with its tail calls as a loop.", code(rule))])
            }
            Role::Branch(_, index) => {
                let edge = &function.states[StateId::START].edges[index];
                let first = if let Step::Token(set) = &edge.step { set.iter().next() } else { None };
                let alternative = ('|', written::alternative(grammar, edge.alternative));
                (
                    first.map_or("branch".to_owned(), |token| tokens[token].to_string()),
                    notation(rule, &[alternative]),
                )
            }
        };
        Heading {
            name: scope.claim(&format!("__{}", snake_case(&format!("{verb} {} {suffix}", function.name)))),
            docs,
        }
    })
}

/// A block of text with an alternative on each line.
fn notation(rule: &str, alternatives: &[(char, String)]) -> Vec<String> {
    let lines = alternatives.iter().enumerate().map(|(index, (separator, text))| {
        let head = if index == 0 {
            format!("{rule} ::=")
        } else {
            format!("{separator:>0$}", rule.chars().count() + 4)
        };
        format!(" {head} {text}").replace(char::is_control, " ")
    });
    [" ```text".to_owned()].into_iter().chain(lines).chain([" ```".to_owned()]).collect()
}
