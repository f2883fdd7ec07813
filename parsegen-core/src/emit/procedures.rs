//! Prints each procedure of a plan as a function.
//!
//! In all of them `__p` is the parser, `__depth` is what is left of `max_depth`, and `None` is failure. They
//! do without `?`, whose temporaries would double the unoptimized stack frames and slow the build.

use proc_macro2::TokenStream;
use quote::quote;

use super::actions::Actions;
use super::names::{self, label, local, locals, number};
use super::scanner::Start;
use super::sets::Sets;
use super::types;
use crate::id::Id;
use crate::machine::{Constructor, Floor, Marker};
use crate::pipeline::Analysis;
use crate::plan::{Body, Call, Local, Nesting, Operation, Plan, ProcedureId, Reading, Role, Slot, Statement};
use crate::rust::Type;

pub struct Printer<'a> {
    pub actions: Actions<'a>,
    pub analysis: &'a Analysis,
    pub plan: &'a Plan,
    /// How tokens start, if the parser branches on bytes instead of on tokens.
    pub starts: Option<&'a [Start]>,
    pub sets: &'a mut Sets,
    pub current: ProcedureId,
}

impl Printer<'_> {
    pub fn function(&mut self, id: ProcedureId) -> TokenStream {
        self.current = id;
        let (procedure, machine) = (&self.plan.procedures[id], &self.analysis.machine);
        let name = names::procedure(machine, self.plan.reading, procedure.role);
        let rule = machine.functions[procedure.role.function()].rule;
        let (parser, value_type) = match self.plan.reading {
            Reading::Values => (quote!(__Parser<'input>), types::of_rule(self.actions.grammar, rule)),
            Reading::Tree => (quote!(__TreeParser<'_, 'input>), quote!(())),
        };
        let floor = procedure.has_floor.then(|| quote!(mut __floor: u32,));
        let state = self.state().map(|Type { tokens, .. }| quote!(__state: &mut #tokens));
        let (end_parameter, end) = match self.starts {
            _ if self.is_given_end(id) => (quote!(mut __end: usize,), quote!()),
            Some(_) => (quote!(), quote!(let mut __end = 0;)),
            None => (quote!(), quote!()),
        };
        // Unoptimized, inlining only makes stack frames larger and builds slower.
        let inline = procedure.is_inlined.then(|| quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
        let slots = procedure.slots.iter().map(|(slot, kind)| match (names::slot(slot), kind) {
            (slot, Slot::Entry) => quote!(let mut #slot = __rt::None;),
            (slot, Slot::Pending) => quote!(let mut #slot = <__rt::Pending<_> as __rt::Default>::default();),
        });
        let defers = procedure.slots.values().any(|&slot| slot == Slot::Pending);
        let open = defers.then(|| quote!(let mut __open = 0;));
        let body = self.body(&procedure.body);
        quote! {
            #[allow(non_snake_case, unreachable_code, unused_braces, clippy::question_mark)] #inline
            fn #name<'input>(__depth: u32, __p: &mut #parser, #floor #end_parameter #state) -> __rt::Option<#value_type> {
                #end #open #(#slots)* #body
            }
        }
    }

    /// A call of `callee`, which gives an `Option`.
    pub fn invocation(&self, callee: ProcedureId, depth: &TokenStream, floor: Floor) -> TokenStream {
        let procedure = &self.plan.procedures[callee];
        let name = names::procedure(&self.analysis.machine, self.plan.reading, procedure.role);
        let floor = procedure.has_floor.then(|| number(floor)).into_iter();
        let state = self.state().map(|_| quote!(, __state));
        let end = self.is_given_end(callee).then(|| quote!(, __end));
        quote!(#name(#depth, __p #(, #floor)* #end #state))
    }

    /// Whether the caller has read the procedure's first token, and says where that ends.
    fn is_given_end(&self, id: ProcedureId) -> bool {
        self.starts.is_some() && matches!(self.plan.procedures[id].role, Role::Branch(..))
    }

    fn state(&self) -> Option<&Type> {
        self.actions.grammar.options.state.as_ref().filter(|_| self.plan.reading == Reading::Values)
    }

    fn block(&mut self, body: &Body) -> TokenStream {
        let body = self.body(body);
        quote!({ #body })
    }

    pub(super) fn body(&mut self, body: &[Statement]) -> TokenStream {
        let (body, last) = match body {
            [before @ .., Statement::Let(result, Operation::Call(call)), Statement::Return(Some(value))]
                if result == value && self.return_address(call).is_none() =>
            {
                let (check, invocation) = self.checked_call(call);
                (before, quote!(#check return #invocation;))
            }
            all => (all, quote!()),
        };
        body.iter().map(|statement| self.statement(statement)).chain([last]).collect()
    }

    fn statement(&mut self, statement: &Statement) -> TokenStream {
        match statement {
            Statement::Declare(variable) => {
                let variable = local(*variable);
                quote!(let mut #variable;)
            }
            Statement::Let(variable, Operation::Call(call)) => {
                let variable = local(*variable);
                self.call(call, &quote!(mut #variable))
            }
            Statement::Run(Operation::Call(call)) => self.call(call, &quote!(_)),
            Statement::Let(variable, operation) => {
                let (variable, value) = (local(*variable), self.operation(operation, true));
                quote!(let mut #variable = #value;)
            }
            Statement::Set(variable, operation) => {
                let (variable, value) = (local(*variable), self.operation(operation, true));
                quote!(#variable = #value;)
            }
            Statement::Run(operation) => {
                let effect = self.operation(operation, false);
                let has_value = matches!(operation, Operation::Yield(..) | Operation::Mark { .. });
                if has_value && self.plan.reading == Reading::Values {
                    quote!(_ = #effect;)
                } else {
                    quote!(#effect;)
                }
            }
            Statement::Move(pairs) => {
                let (to, from): (Vec<Local>, Vec<Local>) = pairs.iter().copied().unzip();
                let (to, from) = (tuple(&to), tuple(&from));
                quote!(#to = #from;)
            }
            Statement::Append { list, item } => {
                let (list, item) = (local(*list), local(*item));
                quote!(__rt::Vec::push(&mut #list, #item);)
            }
            Statement::SetFloor(floor) => {
                let floor = number(*floor);
                quote!(__floor = #floor;)
            }
            Statement::Switch(switch, arms) => self.switch(switch, arms),
            Statement::Block(name, body) => {
                let (name, body) = (label(*name), self.block(body));
                quote!(#name: #body)
            }
            Statement::Loop(name, body) => {
                let (name, body) = (label(*name), self.block(body));
                quote!(#name: loop #body)
            }
            Statement::Break(name) => {
                let name = label(*name);
                quote!(break #name;)
            }
            Statement::Continue(name) => {
                let name = label(*name);
                quote!(continue #name;)
            }
            Statement::Defer(slot, values) => {
                let (name, values) = (names::slot(*slot), tuple(values));
                match self.plan.procedures[self.current].slots[*slot] {
                    Slot::Entry => quote!(#name = __rt::Some(#values);),
                    Slot::Pending => quote!(#name.defer(&mut __open, #values);),
                }
            }
            Statement::Resume(slot, body) => {
                let (name, body) = (names::slot(*slot), self.block(body));
                match self.plan.procedures[self.current].slots[*slot] {
                    Slot::Entry => quote!(if let __rt::Some(__values) = #name.take() #body),
                    Slot::Pending => quote!(if let __rt::Some(__values) = #name.resume(&mut __open) #body),
                }
            }
            Statement::Unpack(variables) => {
                let variables = tuple(variables);
                quote!(#variables = __values;)
            }
            Statement::Return(value) => {
                let value = tuple(value.as_slice());
                quote!(return __rt::Some(#value);)
            }
            Statement::Fail => quote!(return __rt::None;),
        }
    }

    fn operation(&mut self, operation: &Operation, is_used: bool) -> TokenStream {
        match operation {
            Operation::Start if self.plan.reading == Reading::Tree => quote!(__p.input.mark()),
            Operation::Start => quote!(__p.input.start()),
            Operation::AnchoredStart => quote!(__p.anchored_start()),
            Operation::Anchor(None) => quote!(__p.anchor()),
            Operation::Anchor(Some(tokens)) => {
                let is_listed = self.sets.test(tokens).and(None);
                quote!(match __p.peek() { #is_listed => __p.anchor(), _ => {} })
            }
            Operation::End => quote!(__p.input.end()),
            Operation::Expect(tokens) => self.expect(tokens),
            Operation::Refuse(tokens) => self.refuse(tokens),
            Operation::RequireFloor(floor) => {
                let floor = number(*floor);
                quote!(if __floor > #floor { return __rt::None })
            }
            Operation::Guard(alternative) => {
                let holds = self.guard(*alternative);
                quote!(if !#holds { return __rt::None })
            }
            Operation::Consume if self.starts.is_some() => quote!(__p.input.advance(__end)),
            Operation::Consume if is_used => quote!(__p.input.take_span()),
            Operation::Consume => quote!(__p.input.bump()),
            Operation::EndOfInput => quote!(__p.input.end_of_input()),
            Operation::Call(call) => {
                let call = self.call(call, &quote!(__value));
                quote!({ #call __value })
            }
            Operation::Build(constructor, operands) => build(*constructor, operands),
            Operation::Gather => quote!(<__rt::Gather<_> as __rt::Default>::default()),
            Operation::Add { list, item } => {
                let (list, item) = (local(*list), local(*item));
                quote!(#list.push(#item))
            }
            Operation::Finish(list) => {
                let list = local(*list);
                quote!(#list.finish())
            }
            Operation::Yield(alternative, value) => self.actions.checked(*alternative, *value),
            Operation::Mark { marker, start, operands } => match (self.plan.reading, marker) {
                (Reading::Tree, Marker::Node(alternative) | Marker::LateNode(alternative)) => {
                    let close = if let Marker::Node(_) = marker { quote!(close) } else { quote!(close_late) };
                    let (alternative, start) = (number(alternative.index()), start.map(local));
                    quote!(__p.input.#close(#alternative, #start))
                }
                _ => self.actions.run(*marker, *start, operands),
            },
        }
    }

    /// Statements that make `call` and bind its value to `pattern`.
    pub(super) fn call(&self, call: &Call, pattern: &TokenStream) -> TokenStream {
        let (check, invocation) = self.checked_call(call);
        let binding = quote!(let __rt::Some(#pattern) = #invocation else { return __rt::None };);
        match self.return_address(call) {
            Some(address) => quote!(#check __p.enter(#address); #binding __p.leave();),
            None => quote!(#check #binding),
        }
    }

    /// The check of the depth that `call` needs, and the call itself.
    fn checked_call(&self, call: &Call) -> (TokenStream, TokenStream) {
        let (check, depth) = match self.plan.nesting(self.current, call) {
            Nesting::Flat => (quote!(), quote!(__depth)),
            Nesting::Recursive => (
                quote!(if !__p.can_recurse() {
                    return __rt::None;
                }),
                quote!(__depth),
            ),
            Nesting::Counted => (
                quote!(if !__p.can_descend(__depth) {
                    return __rt::None;
                }),
                quote!(__depth - 1),
            ),
        };
        (check, self.invocation(call.procedure, &depth, call.floor))
    }

    /// Where `call` returns to, if prediction may ask.
    pub(super) fn return_address(&self, call: &Call) -> Option<TokenStream> {
        self.address(call.returns_to.filter(|_| self.plan.reaches_adaptive(call.procedure))?)
    }
}

/// The value in `option`, or else failure.
pub(super) fn or_fail(option: &TokenStream) -> TokenStream {
    quote!(match #option { __rt::Some(__value) => __value, __rt::None => return __rt::None })
}

fn build(constructor: Constructor, operands: &[Local]) -> TokenStream {
    let arguments = locals(operands);
    match constructor {
        Constructor::Tuple | Constructor::Push => quote!((#(#arguments,)*)),
        Constructor::None(_) => quote!(__rt::None),
        Constructor::Some => quote!(__rt::Some(#(#arguments),*)),
        Constructor::EmptyList(_) => quote!(__rt::Vec::new()),
        Constructor::Span => quote!(__rt::span(#(#arguments),*)),
        Constructor::Text => quote!(__p.slice(#(#arguments),*)),
    }
}

/// One local as it is, and any other number as a tuple.
fn tuple(variables: &[Local]) -> TokenStream {
    match &locals(variables)[..] {
        [one] => quote!(#one),
        several => quote!((#(#several),*)),
    }
}
