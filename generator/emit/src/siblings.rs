//! Prints the operators of one level as one arm, which parses the operand and only then tells them apart.
//!
//! That is less code, and `l + r` or `l - r` is then often chosen with no branch to mispredict.

use model::decision::Choice;
use model::plan::{Body, Call, Case, Local, Operation, Statement, Switch};
use proc_macro2::TokenStream;
use quote::quote;

use super::fused;
use super::procedures::Printer;

/// A case whose arm consumes its token and then makes a call.
pub struct Operator<'a> {
    pub edge: usize,
    pub case: &'a Case,
    call: &'a Call,
    operand: Option<Local>,
    rest: &'a [Statement],
}

impl Printer<'_> {
    /// The groups of several cases that make the same call. Each arm must belong to one case.
    pub(super) fn siblings<'a>(
        &self,
        switch: &'a Switch,
        arms: &'a [(usize, Body)],
    ) -> Vec<Vec<Operator<'a>>> {
        let mut groups: Vec<Vec<Operator>> = Vec::new();
        for operator in switch.cases.iter().filter_map(|case| self.operator(case, arms)) {
            let traits = |it: &Operator| {
                (it.call.procedure, it.call.floor, it.call.is_tighter, it.case.floors.clone())
            };
            match groups.last_mut().filter(|group| traits(&group[0]) == traits(&operator)) {
                Some(group) => group.push(operator),
                None => groups.push(vec![operator]),
            }
        }
        groups.retain(|group| group.len() > 1);
        groups
    }

    fn operator<'a>(&self, case: &'a Case, arms: &'a [(usize, Body)]) -> Option<Operator<'a>> {
        let Choice::Edge(edge) = case.choice else { return None };
        let arm = arms.binary_search_by_key(&edge, |(edge, _)| *edge).ok()?;
        let [Statement::Run(Operation::Consume), second, rest @ ..] = &arms[arm].1[..] else { return None };
        let (operand, call) = match second {
            Statement::Let(operand, Operation::Call(call)) => (Some(*operand), call),
            Statement::Run(Operation::Call(call)) => (None, call),
            _ => return None,
        };
        let is_known_by_byte =
            self.starts.is_none_or(|starts| fused::only_byte(starts, &case.tokens).is_some());
        let can_share = is_known_by_byte && self.address(self.plan.return_state(call)).is_none();
        can_share.then_some(Operator { edge, case, call, operand, rest })
    }

    /// The one arm of `siblings`.
    pub(super) fn shared_arm(&mut self, siblings: &[Operator], is_last: bool) -> TokenStream {
        let next = if self.starts.is_some() { quote!(__p.input.byte()) } else { quote!(__p.input.kind()) };
        let consume = self.body(&[Statement::Run(Operation::Consume)], false);
        // The operands are bound at once if they have one name.
        let bindings =
            siblings.iter().filter_map(|operator| Some(self.frame.locals.binding(operator.operand?)));
        let mut bindings = Vec::from_iter(bindings);
        bindings.dedup_by_key(|binding| binding.to_string());
        let call = self.call(
            siblings[0].call,
            &match &bindings[..] {
                [] => quote!(_),
                [only] => only.clone(),
                _ => quote!(__operand),
            },
        );
        let arms = siblings.iter().enumerate().map(|(place, Operator { case, operand, rest, .. })| {
            let head = match self.starts.and_then(|starts| fused::only_byte(starts, &case.tokens)) {
                _ if place + 1 == siblings.len() => quote!(_),
                Some(byte) => quote!(#byte),
                None => self.tokens.test(&case.tokens).and(None),
            };
            let operand =
                operand.filter(|_| bindings.len() > 1).map(|operand| self.frame.locals.binding(operand));
            let (operand, rest) = (operand.into_iter(), self.body(rest, is_last));
            quote!(#head => { #(let #operand = __operand;)* #rest })
        });
        quote!(let __operator = #next; #consume #call match __operator { #(#arms)* })
    }
}
