//! Prints each procedure of a plan as a function.
//!
//! In all of them `__p` is the parser, `__depth` is what is left of `max_depth`, and `None` is failure. They
//! do without `?`, whose temporaries would double the unoptimized stack frames and slow the build.

use model::analysis::Analysis;
use model::grammar::Grammar;
use model::id::{Id, IdVec};
use model::machine::{Constructor, Count, Floor, Marker};
use model::ordered::Set;
use model::plan::{
    Call, Label, Local, Nesting, Operation, Plan, ProcedureId, Product, Role, Slot, SlotId, Statement,
};
use model::rust::Type;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::actions::Actions;
use super::generics::Generics;
use super::headings::Heading;
use super::locals::Locals;
use super::names::{inline, label, number};
use super::scanner::Start;
use super::tokens::Tokens;
use super::{salvage, types};

pub struct Printer<'a> {
    pub actions: Actions<'a>,
    pub analysis: &'a Analysis,
    pub plan: &'a Plan,
    pub headings: IdVec<ProcedureId, Heading>,
    /// How tokens start, if the parser branches on bytes instead of on tokens.
    pub starts: Option<&'a [Start]>,
    pub tokens: &'a mut Tokens,
    pub frame: Frame,
}

/// What is known of the procedure that is being printed.
#[derive(Default)]
pub struct Frame {
    id: ProcedureId,
    pub locals: Locals,
    pub sets_end: bool,
    /// The innermost loop, unless a block stands inside it. A jump there needs no label.
    innermost_loop: Option<Label>,
    used_labels: Set<Label>,
}

impl Printer<'_> {
    pub fn function(&mut self, id: ProcedureId, locals: Locals) -> TokenStream {
        self.frame = Frame { id, locals, ..Frame::default() };
        let procedure = &self.plan.procedures[id];
        let body = self.body(&procedure.body, true);
        let rule = self.analysis.machine.functions[procedure.role.function()].rule;
        let grammar = self.actions.grammar;
        let parser = match (self.plan.product, &grammar.options.tokens) {
            (Product::Values, None) => quote!(__Parser<'input>),
            (Product::Values, Some(Type { tokens, .. })) => quote!(__Parser<'_, 'input, #tokens>),
            (Product::Tree, _) if self.starts.is_some() => quote!(__Drawer<'input>),
            (Product::Tree, _) => quote!(__TreeParser<'_, 'input>),
            (Product::Salvage, _) => self.salvager(),
        };
        let value_type = match self.plan.product {
            Product::Values => types::of_rule(grammar, rule),
            Product::Tree => quote!(()),
            Product::Salvage => salvage::value_type(grammar, rule),
        };
        let generics = self.generics().declared();
        let failures = self.failures().map(|(name, of_type)| quote!(#name: &mut #of_type,));
        let mutable = matches!(procedure.role, Role::Looped(_)).then(|| quote!(mut));
        let floor = procedure.has_floor.then(|| quote!(#mutable __floor: u32,));
        let state = self.state().map(|Type { tokens, .. }| quote!(__state: &mut #tokens));
        let mutable = self.frame.sets_end.then(|| quote!(mut));
        let end_parameter = self.is_given_end(id).then(|| quote!(#mutable __end: usize,));
        let end = (self.frame.sets_end && end_parameter.is_none()).then(|| quote!(let mut __end = 0;));
        let inline = procedure.is_inlined.then(inline);
        let slots = procedure.slots.iter().map(|(id, kind)| match (slot(id), kind) {
            (slot, Slot::Entry) => quote!(let mut #slot = __rt::None;),
            (slot, Slot::Pending) => quote!(let mut #slot = <__rt::Pending<_> as __rt::Default>::default();),
        });
        let defers = procedure.slots.values().any(|&slot| slot == Slot::Pending);
        let open = defers.then(|| quote!(let mut __open = 0;));
        let counters = (0..procedure.counters).map(counter);
        let Heading { name, docs } = &self.headings[id];
        quote! {
            #(#[doc = #docs])* #inline
            fn #name #generics(__depth: u32, __p: &mut #parser, #floor #end_parameter #failures #state) -> __rt::Option<#value_type> {
                #end #open #(let mut #counters: u32 = 0;)* #(#slots)* #body
            }
        }
    }

    /// A call of `callee`, which gives an `Option`.
    pub fn invocation(&self, callee: ProcedureId, depth: &TokenStream, floor: Floor) -> TokenStream {
        let procedure = &self.plan.procedures[callee];
        let name = &self.headings[callee].name;
        let floor = procedure.has_floor.then(|| number(floor)).into_iter();
        let state = self.state().map(|_| quote!(, __state));
        let end = self.is_given_end(callee).then(|| quote!(, __end));
        let (generics, failures) =
            (self.generics().passed(), self.failures().map(|(name, _)| quote!(, #name)));
        quote!(#name #generics(#depth, __p #(, #floor)* #end #failures #state))
    }

    fn generics(&self) -> Generics<'_> {
        if self.plan.product == Product::Tree {
            Generics::default()
        } else {
            Generics::all(self.actions.grammar)
        }
    }

    /// The name and the type of the parameter that takes the errors of actions, if the parser does not.
    fn failures(&self) -> Option<(TokenStream, TokenStream)> {
        match (self.plan.product, &self.actions.grammar.options.error) {
            (Product::Salvage, _) => {
                Some((quote!(__damage), salvage::damage_type(self.actions.grammar, self.starts.is_some())))
            }
            (Product::Values, Some(Type { tokens, .. })) => {
                Some((quote!(__kept), quote!(__rt::Option<#tokens>)))
            }
            _ => None,
        }
    }

    /// Whether the caller has read the procedure's first token, and says where that ends.
    fn is_given_end(&self, id: ProcedureId) -> bool {
        self.starts.is_some() && matches!(self.plan.procedures[id].role, Role::Branch(..))
    }

    fn state(&self) -> Option<&Type> {
        self.actions.grammar.options.state.as_ref().filter(|_| self.plan.product != Product::Tree)
    }

    /// A block or a loop, with a label if a jump needs one.
    fn labelled(&mut self, name: Label, is_loop: bool, body: &[Statement]) -> TokenStream {
        let outer = std::mem::replace(&mut self.frame.innermost_loop, is_loop.then_some(name));
        let body = self.body(body, false);
        self.frame.innermost_loop = outer;
        let name = self.frame.used_labels.contains(&name).then(|| label(&format!("l{}", name.0))).into_iter();
        let keyword = is_loop.then(|| quote!(loop));
        quote!(#(#name:)* #keyword { #body })
    }

    fn jump(&mut self, keyword: &TokenStream, target: Label) -> TokenStream {
        let name = (self.frame.innermost_loop != Some(target)).then(|| {
            self.frame.used_labels.insert(target);
            label(&format!("l{}", target.0))
        });
        quote!(#keyword #name)
    }

    /// A body that `is_last` in its function gives the function's value without `return`.
    pub(super) fn body(&mut self, mut body: &[Statement], is_last: bool) -> TokenStream {
        let (mut printed, keyword) = (TokenStream::new(), (!is_last).then(|| quote!(return)));
        loop {
            let (code, count) = match body {
                [] => return printed,
                [Statement::Let(result, operation), Statement::Return(Some(value))] if result == value => {
                    let code = match operation {
                        Operation::Call(call) if self.address(self.plan.return_state(call)).is_none() => {
                            let (check, invocation) = self.checked_call(call);
                            quote!(#check #keyword #invocation)
                        }
                        _ => {
                            let value = self.operation(operation, true);
                            quote!(#keyword __rt::Some(#value))
                        }
                    };
                    (code, 2)
                }
                [Statement::Declare(local), Statement::Move(pairs), ..] if matches!(pairs[..], [(to, _)] if to == *local) =>
                {
                    let (to, from) = (self.frame.locals.binding(*local), self.frame.locals.get(pairs[0].1));
                    (quote!(let #to = #from;), 2)
                }
                [first, rest @ ..] => (self.statement(first, is_last && rest.is_empty()), 1),
            };
            printed.extend(code);
            body = &body[count..];
        }
    }

    fn statement(&mut self, statement: &Statement, is_last: bool) -> TokenStream {
        let (locals, keyword) = (&self.frame.locals, (!is_last).then(|| quote!(return)));
        match statement {
            Statement::Declare(local) => {
                let local = locals.binding(*local);
                quote!(let #local;)
            }
            Statement::Let(local, Operation::Call(call)) => self.call(call, &locals.binding(*local)),
            Statement::Run(Operation::Call(call)) => self.call(call, &quote!(_)),
            Statement::Let(local, operation) => {
                let (local, value) = (locals.binding(*local), self.operation(operation, true));
                quote!(let #local = #value;)
            }
            Statement::Set(local, operation) => {
                let (local, value) = (locals.get(*local), self.operation(operation, true));
                quote!(#local = #value;)
            }
            Statement::Run(operation) => {
                let effect = self.operation(operation, false);
                let has_value = matches!(operation, Operation::Yield(..) | Operation::Mark { .. });
                let discard = (has_value && self.plan.product != Product::Tree).then(|| quote!(_ =));
                quote!(#discard #effect;)
            }
            Statement::Move(pairs) => {
                let (to, from): (Vec<Local>, Vec<Local>) = pairs.iter().copied().unzip();
                let (to, from) = (locals.tuple(&to), locals.tuple(&from));
                quote!(#to = #from;)
            }
            Statement::Append { list, item } => {
                let (list, item) = (locals.get(*list), locals.get(*item));
                match self.plan.product {
                    Product::Salvage => quote!(__rt::salvage::append(&mut #list, #item);),
                    _ => quote!(__rt::Vec::push(&mut #list, #item);),
                }
            }
            Statement::SetFloor(floor) => {
                let floor = number(*floor);
                quote!(__floor = #floor;)
            }
            Statement::Switch(switch, arms) => self.switch(switch, arms, is_last),
            Statement::Round { counter: index, bound, arms } => {
                let (counter, bound) = (counter(*index), number(*bound as usize));
                let [again, enough] = arms.each_ref().map(|arm| self.body(arm, is_last));
                quote!(if #counter < #bound { #counter += 1; #again } else { #enough })
            }
            Statement::Block(name, body) => self.labelled(*name, false, body),
            Statement::Loop(name, body) => self.labelled(*name, true, body),
            Statement::Break(target) => self.jump(&quote!(break), *target),
            Statement::Continue(target) => self.jump(&quote!(continue), *target),
            Statement::Defer(id, values) => {
                let (name, values) = (slot(*id), locals.tuple(values));
                match self.plan.procedures[self.frame.id].slots[*id] {
                    Slot::Entry => quote!(#name = __rt::Some(#values);),
                    Slot::Pending => quote!(#name.defer(&mut __open, #values);),
                }
            }
            Statement::Resume(id, body) => {
                let (name, body) = (slot(*id), self.body(body, false));
                match self.plan.procedures[self.frame.id].slots[*id] {
                    Slot::Entry => quote!(if let __rt::Some(__values) = #name.take() { #body }),
                    Slot::Pending => {
                        quote!(if let __rt::Some(__values) = #name.resume(&mut __open) { #body })
                    }
                }
            }
            Statement::Unpack(variables) => {
                let variables = locals.tuple(variables);
                quote!(#variables = __values;)
            }
            Statement::Return(value) => {
                let value = locals.tuple(value.as_slice());
                quote!(#keyword __rt::Some(#value))
            }
            Statement::Fail => quote!(#keyword __rt::None),
        }
    }

    fn operation(&mut self, operation: &Operation, is_used: bool) -> TokenStream {
        if let Some(code) = self.salvaging(operation, is_used) {
            return code;
        }
        let locals = &self.frame.locals;
        match operation {
            Operation::Start if self.plan.product == Product::Tree => quote!(__p.input.mark()),
            Operation::Start => quote!(__p.input.start()),
            Operation::AnchoredStart => quote!(__p.anchored_start()),
            Operation::Anchor(None) => quote!(__p.anchor()),
            Operation::Anchor(Some(tokens)) => {
                let is_listed = self.tokens.test(tokens).and(None);
                quote!(match __p.peek() { #is_listed => __p.anchor(), _ => {} })
            }
            Operation::End => quote!(__p.input.end()),
            Operation::Expect(tokens) => self.expect(tokens),
            Operation::Refuse(tokens) => self.refuse(tokens),
            Operation::RequireFloor(floor) => {
                let floor = number(*floor);
                quote!(if __floor > #floor { return __rt::None })
            }
            Operation::Check(check) => self.check(*check),
            Operation::Count(index, step) => count(&counter(*index), *step),
            Operation::Consume if self.starts.is_some() => quote!(__p.input.advance(__end)),
            Operation::Consume if is_used => quote!(__p.input.take_span()),
            Operation::Consume => quote!(__p.input.bump()),
            Operation::FitPrefix(state, guards) => self.fit_prefix(*state, guards),
            Operation::Rely(guard) => {
                let guard = number(guard.index());
                quote!(__damage.rely(#guard, &__p.input))
            }
            Operation::RequireTrueEnd => quote!(if !__p.is_true_end() {
                return __rt::None;
            }),
            Operation::OpenRule(rule, start) => {
                let (rule, start) = (number(rule.index()), start.map(|start| locals.get(start)));
                let start = start.map_or(quote!(__rt::None), |start| quote!(__rt::Some(#start)));
                quote!(__p.open_rule(#rule, #start))
            }
            Operation::EndOfInput => quote!(__p.input.end_of_input()),
            Operation::Call(call) => {
                let call = self.call(call, &quote!(__value));
                quote!({ #call __value })
            }
            Operation::Build(constructor, operands) => {
                build(self.actions.grammar, *constructor, &locals.all(operands))
            }
            Operation::Gather => quote!(<__rt::Gather<_> as __rt::Default>::default()),
            Operation::Add { list, item } => {
                let (list, item) = (locals.get(*list), locals.get(*item));
                quote!(#list.push(#item))
            }
            Operation::Finish(list) => {
                let list = locals.get(*list);
                quote!(#list.finish())
            }
            Operation::Yield(alternative, value) => self.actions.checked(*alternative, &locals.get(*value)),
            Operation::Mark { marker, start, operands } => match (self.plan.product, marker) {
                (Product::Tree, Marker::Node(alternative) | Marker::LateNode(alternative)) => {
                    let close = if let Marker::Node(_) = marker { quote!(close) } else { quote!(close_late) };
                    let (alternative, start) =
                        (number(alternative.index()), start.map(|start| locals.get(start)));
                    quote!(__p.input.#close(#alternative, #start))
                }
                _ => self.actions.run(*marker, start.map(|start| locals.get(start)), &locals.all(operands)),
            },
        }
    }

    /// Statements that make `call` and bind its value to `pattern`.
    pub(super) fn call(&self, call: &Call, pattern: &TokenStream) -> TokenStream {
        let (check, invocation) = self.checked_call(call);
        let binding = quote!(let __rt::Some(#pattern) = #invocation else { return __rt::fail() };);
        match self.address(self.plan.return_state(call)) {
            Some(address) => {
                let call = with_counters(call.counters, &quote!(__p.enter(#address); #binding __p.leave();));
                quote!(#check #call)
            }
            None => quote!(#check #binding),
        }
    }

    /// The check of the depth that `call` needs, and the call itself.
    fn checked_call(&self, call: &Call) -> (Option<TokenStream>, TokenStream) {
        let (allowed, depth) = match self.plan.nesting(self.frame.id, call) {
            Nesting::Flat => (None, quote!(__depth)),
            Nesting::Recursive => (Some(quote!(can_recurse())), quote!(__depth)),
            Nesting::Counted => (Some(quote!(can_descend(__depth))), quote!(__depth - 1)),
        };
        let check = allowed.map(|allowed| quote!(if !__p.#allowed { return __rt::None; }));
        (check, self.invocation(call.procedure, &depth, call.floor))
    }
}

fn build(grammar: &Grammar, constructor: Constructor, arguments: &[Ident]) -> TokenStream {
    match constructor {
        Constructor::Tuple | Constructor::Push => quote!((#(#arguments,)*)),
        Constructor::None(_) => quote!(__rt::None),
        Constructor::Some => quote!(__rt::Some(#(#arguments),*)),
        Constructor::EmptyList(_) => quote!(__rt::Vec::new()),
        Constructor::Span => quote!(__rt::span(#(#arguments),*)),
        Constructor::Text | Constructor::Literal(_) => super::types::slice(grammar, &quote!(#(#arguments),*)),
    }
}

/// `statements`, during which prediction knows the first so many counters.
pub(super) fn with_counters(open: usize, statements: &TokenStream) -> TokenStream {
    let (counters, leave) = ((0..open).map(counter), (0..open).map(|_| quote!(__p.leave();)));
    quote!(#(__p.enter_count(#counters);)* #statements #(#leave)*)
}

fn count(counter: &Ident, step: Count) -> TokenStream {
    match step {
        Count::Open => quote!(#counter = 1),
        Count::Again(bound) => quote!(if #counter < #bound { #counter += 1 } else { return __rt::None }),
        Count::Enough(bound) => quote!(if #counter < #bound { return __rt::None }),
        Count::Relax | Count::Close => quote!(),
    }
}

pub(super) fn counter(index: usize) -> Ident {
    format_ident!("__count{index}")
}

fn slot(slot: SlotId) -> Ident {
    format_ident!("__slot{}", slot.0)
}
