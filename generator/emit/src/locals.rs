//! Names the locals of a procedure after their labels, or else after what they hold.
//!
//! A file from `parsegen generate` has no hygiene. So a label's own name is given only where the user's code cannot
//! mean anything else by it, and all other names start with two underscores.

use model::grammar::Grammar;
use model::id::IdVec;
use model::machine::{Constructor, Marker};
use model::ordered::{Map, Set};
use model::plan::{Body, Local, Operation, ProcedureId, Statement, statements};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::names::{rust_name, snake_case, words_in};
use super::procedures::{Printer, counter};

/// What the rest of the generated code binds inside a procedure, after its underscores.
const RESERVED: &str = "p depth floor end state span next kind edge operator operand open values result exit damage kept stretch salvaged";

/// How the names of procedures, slots and the parts of a tuple start.
const RESERVED_STEMS: [&str; 6] = ["parse_", "salvage_", "skim_", "mend_", "slot", "part_"];

#[derive(Default)]
pub struct Locals {
    names: Map<Local, Ident>,
    changed: Set<Local>,
}

struct Namer<'a> {
    labels: Map<Local, &'a str>,
    contents: IdVec<Local, &'a str>,
    /// The words that the user's code here may use for something else.
    unsafe_labels: Set<String>,
    in_scope: Map<String, bool>,
    locals: Locals,
}

impl Printer<'_> {
    pub fn locals(&self, id: ProcedureId, guard_words: &Set<String>) -> Locals {
        let (grammar, machine, plan) = (self.actions.grammar, &self.analysis.machine, self.plan);
        let procedure = &plan.procedures[id];
        let mut namer = Namer {
            labels: Map::new(),
            contents: (0..procedure.locals).map(|_| "value").collect(),
            unsafe_labels: guard_words.clone(),
            in_scope: RESERVED.split(' ').map(|name| (format!("__{name}"), true)).collect(),
            locals: Locals::default(),
        };
        namer.in_scope.extend((0..procedure.counters).map(|index| (counter(index).to_string(), true)));
        namer.unsafe_labels.extend(["span", "text", "state", "next"].map(String::from));
        for statement in statements(&procedure.body) {
            namer.locals.changed.extend(statement.changed());
            if let Statement::Let(local, operation) | Statement::Set(local, operation) = statement {
                namer.contents[*local] = match operation {
                    Operation::Start | Operation::AnchoredStart => "start",
                    Operation::End => "last_end",
                    Operation::Consume => "token",
                    Operation::Call(call) => {
                        &machine.functions[plan.procedures[call.procedure].role.function()].name
                    }
                    Operation::Gather | Operation::Build(Constructor::EmptyList(_), _) => "list",
                    Operation::Mark { marker: Marker::TokenAction(token), .. } => {
                        &grammar.tokens[*token].name
                    }
                    _ => "value",
                };
            }
            if let Some(Operation::Mark { marker, operands, .. }) = statement.operation() {
                namer.note_action(grammar, *marker, operands);
            }
        }
        namer.name_all(&procedure.body);
        namer.locals
    }
}

impl Locals {
    pub fn get(&self, local: Local) -> Ident {
        self.names[&local].clone()
    }

    pub fn all(&self, locals: &[Local]) -> Vec<Ident> {
        locals.iter().map(|&local| self.get(local)).collect()
    }

    /// What follows `let`.
    pub fn binding(&self, local: Local) -> TokenStream {
        let (mutable, name) = (self.changed.contains(&local).then(|| quote!(mut)), self.get(local));
        quote!(#mutable #name)
    }

    /// One local as it is, and any other number as a tuple.
    pub fn tuple(&self, locals: &[Local]) -> TokenStream {
        match &self.all(locals)[..] {
            [one] => quote!(#one),
            several => quote!((#(#several),*)),
        }
    }
}

impl<'a> Namer<'a> {
    fn note_action(&mut self, grammar: &'a Grammar, marker: Marker, operands: &[Local]) {
        let Some(action) = marker.action(grammar) else { return };
        let labels = match marker {
            Marker::Node(id) | Marker::LateNode(id) | Marker::GroupAction(id) => grammar.action_labels(id),
            Marker::TokenAction(_) => Vec::new(),
        };
        let is_bound = |word: &str| labels.iter().any(|label| label.name == word);
        self.unsafe_labels.extend(words_in(&action.block.tokens).into_iter().filter(|word| !is_bound(word)));
        for (label, &operand) in labels.iter().zip(operands) {
            let first = *self.labels.entry(operand).or_insert(&label.name);
            // The action binds its labels in turn, and one must not hide the local that a later one takes.
            if first != label.name && is_bound(first) {
                self.unsafe_labels.insert(first.to_owned());
            }
        }
    }

    fn name_all(&mut self, body: &Body) {
        let mut declared = Vec::new();
        for statement in body {
            if let Statement::Declare(local) | Statement::Let(local, _) = *statement {
                let name = self.claim(local);
                self.locals.names.insert(local, rust_name(&name, Span::mixed_site()));
                declared.push(name);
            }
            statement.bodies().into_iter().for_each(|inner| self.name_all(inner));
        }
        declared.into_iter().for_each(|name| _ = self.in_scope.insert(name, false));
    }

    fn claim(&mut self, local: Local) -> String {
        let label = self.labels.get(&local).copied();
        let is_plain = |label: &&str| {
            label.is_ascii()
                && label.starts_with(char::is_lowercase)
                && rust_name(label, Span::call_site()) == label
        };
        let own =
            label.filter(is_plain).map(str::to_owned).filter(|label| !self.unsafe_labels.contains(label));
        let stem = snake_case(label.unwrap_or(self.contents[local]));
        let stem = if RESERVED_STEMS.iter().any(|reserved| stem.starts_with(reserved)) || !stem.is_ascii() {
            "value"
        } else {
            &stem
        };
        // Counting on from 10 would take quadratic time in a long sequence.
        let numbered = (2..10).chain(10 + local.0..).map(|number| format!("__{stem}_{number}"));
        let mut names = own.into_iter().chain([format!("__{stem}")]).chain(numbered);
        names.find(|name| self.in_scope.insert(name.clone(), true) != Some(true)).unwrap_or_default()
    }
}
