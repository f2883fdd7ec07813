//! Prints steps as the body of a `fn(lexer, start) -> (Kind, usize)`.

use model::flow::{self, Shape};
use model::id::IdVec;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::bytes::{ByteSet, hexadecimal, word};
use super::keywords::Lookups;
use super::moves::{Moves, WORD};
use super::runs::{self, Windows};
use super::steps::{Ending, Step, StepId, Test};

/// For the tokens that start with `bytes`. `None` if the code would nest too deeply.
pub fn body(
    moves: &Moves,
    bytes: ByteSet,
    steps: &IdVec<StepId, Step>,
    (lookups, windows): (&Lookups, &mut Windows),
    nested_joins: usize,
) -> Option<TokenStream> {
    let graph = steps.map(|step| step.edges.iter().map(|&(_, next)| next).collect());
    let shapes = flow::structure(&graph, StepId(0), nested_joins).ok()?;
    let (horizon, unusual) = (moves.horizon(bytes), moves.unusual_before(bytes));
    let repeated = repeated_class(steps).filter(|_| horizon.is_none());
    let head = repeated
        .map(ByteSet::class)
        .map(|class| quote!(let head = __rt::scan::Head::<#class>::new(input, at);));
    let mut printer = Printer {
        steps,
        lookups,
        windows,
        repeated,
        horizon,
        blocks: Vec::new(),
        loops: Vec::new(),
        dispatches: false,
    };
    let code = printer.shapes(&shapes);
    let input = moves.input();
    let entry = printer.dispatches.then(|| quote!(let mut entry;));
    let is_unusual = (!unusual.is_empty()).then(|| unusual.test(&quote!(input.byte(start.wrapping_sub(1)))));
    let (is_unusual, rare) = (is_unusual.into_iter(), rare());
    Some(quote! {
        let (input, mut at) = (#input, start + 1);
        #(if #is_unusual { return #rare; })*
        #head #entry
        #code
    })
}

/// A class of short runs that several steps have.
fn repeated_class(steps: &IdVec<StepId, Step>) -> Option<ByteSet> {
    let classes =
        || steps.values().map(|step| step.run).filter(|&run| !run.is_empty() && !runs::has_long_runs(run));
    classes().find(|&run| classes().filter(|&other| other == run).count() > 1)
}

/// What a function gives for a token that it does not read itself.
pub fn rare() -> TokenStream {
    quote!(lexer.rare_token(start))
}

struct Printer<'a> {
    steps: &'a IdVec<StepId, Step>,
    lookups: &'a Lookups,
    windows: &'a mut Windows,
    /// The class for which the head of the token is tested once.
    repeated: Option<ByteSet>,
    /// The code is right only about a token that it settles within this many bytes.
    horizon: Option<usize>,
    /// The steps that follow each enclosing block, and the entries of each enclosing loop.
    blocks: Vec<Vec<StepId>>,
    loops: Vec<Vec<StepId>>,
    /// Whether any loop has several entries.
    dispatches: bool,
}

impl Printer<'_> {
    fn shapes(&mut self, shapes: &[Shape<StepId>]) -> TokenStream {
        shapes.iter().map(|shape| self.shape(shape)).collect()
    }

    fn shape(&mut self, shape: &Shape<StepId>) -> TokenStream {
        match shape {
            Shape::Straight(step) => self.step(*step, &[TokenStream::new()]),
            Shape::Fork(step, arms) => {
                let arms = Vec::from_iter(arms.iter().map(|arm| self.shapes(arm)));
                self.step(*step, &arms)
            }
            Shape::Block(exits, inner) => {
                self.blocks.push(exits.clone());
                let (label, inner) = (label("before", exits), self.shapes(inner));
                self.blocks.pop();
                quote!(#label: { #inner })
            }
            Shape::Loop(entries) => {
                let steps = Vec::from_iter(entries.iter().map(|&(step, _)| step));
                let label = label("again", &steps);
                let numbers = Vec::from_iter(steps.iter().map(|step| Literal::u32_unsuffixed(step.0)));
                self.loops.push(steps);
                let mut bodies = Vec::from_iter(entries.iter().map(|(_, inner)| self.shapes(inner)));
                self.loops.pop();
                let last = bodies.pop();
                if bodies.is_empty() {
                    quote!(#label: loop { #last })
                } else {
                    quote!(#label: loop { match entry { #(#numbers => { #bodies })* _ => { #last } } })
                }
            }
            Shape::Break(step) => {
                let (choice, label) = choose(&self.blocks, "before", *step);
                self.dispatches |= choice.is_some();
                quote!(#choice break #label;)
            }
            Shape::Continue(step) => {
                let (choice, label) = choose(&self.loops, "again", *step);
                quote!(#choice continue #label;)
            }
        }
    }

    /// A step, with the code that follows each of its edges.
    fn step(&mut self, id: StepId, arms: &[TokenStream]) -> TokenStream {
        let (step, rare) = (&self.steps[id], rare());
        let patterns = step.edges.iter().filter_map(|(test, _)| match test {
            Test::Byte(bytes) | Test::Peek(bytes) => Some(bytes.pattern()),
            Test::Word(_) => None,
        });
        // Past the end every byte is 0.
        let takes_zero =
            step.edges.iter().any(|(test, _)| matches!(test, Test::Byte(bytes) if bytes.contains(0)));
        let check_end = |at| takes_zero.then(|| quote!(if input.is_end(#at) { return #rare; }));
        if id == StepId(0) {
            let check_end = check_end(quote!(start));
            return match arms {
                [others @ .., last] if !others.is_empty() => {
                    quote!(#check_end match input.byte(start) { #(#patterns => { #others })* _ => { #last } })
                }
                _ => quote!(#check_end #(#arms)*),
            };
        }

        let check = step.may_fall_far.then(|| quote!(if lexer.may_fail_again(at) { return #rare; }));
        let run = (!step.run.is_empty()).then(|| self.run(step)).into_iter();
        let end = self.end(step.ending);
        let is_rare =
            (step.ending != Some(Ending::Rare) && !step.rare.is_empty()).then(|| step.rare.pattern());
        let choice = match (&step.edges[..], is_rare) {
            ([], None) => quote!(return #end;),
            ([(Test::Word(bytes), _)], _) => {
                let length = Literal::usize_unsuffixed(bytes.len());
                let word = hexadecimal(word(bytes));
                quote! {
                    if input.prefix::<#length>(at) != #word { return #end; }
                    at += #length;
                    #(#arms)*
                }
            }
            (_, is_rare) => {
                let is_rare = is_rare.into_iter();
                let reads = step
                    .edges
                    .iter()
                    .map(|(test, _)| matches!(test, Test::Byte(_)).then(|| quote!(at += 1;)));
                quote! {
                    match input.byte(at) {
                        #(#patterns => { #reads #arms })*
                        #(#is_rare => return #rare,)*
                        _ => return #end,
                    }
                }
            }
        };
        let check_end = check_end(quote!(at));
        let near = self.horizon.map(|horizon| Literal::usize_unsuffixed(horizon - WORD)).into_iter();
        quote!(#check #(at = #run;)* #(if at - start >= #near { return #rare; })* #check_end #choice)
    }

    /// A token that is one run of digits is a short integer. Counting its bytes one by one costs no more than a
    /// vector, and tells the branch predictor how long the action's own loop over them will be.
    fn run(&mut self, step: &Step) -> TokenStream {
        let class = step.run.class();
        let is_integer = self.steps.len() == 2 && step.run.iter().all(|byte| byte.is_ascii_digit());
        let run = match self.horizon {
            _ if is_integer => quote!(input.bytewise_run::<#class>(at)),
            _ if self.repeated == Some(step.run) => quote!(head.run(input, at)),
            Some(_) => runs::in_input(step.run),
            None => self.windows.run(step.run),
        };
        match self.horizon.map(Literal::usize_unsuffixed) {
            Some(horizon) => quote!({ let input = input.until(start + #horizon); #run }),
            None => run,
        }
    }

    /// The kind is spelled out wherever it is known, so that the parser's test of it is compiled away.
    fn end(&self, ending: Option<Ending>) -> TokenStream {
        match ending {
            Some(Ending::Match { rule, excess }) => {
                let (kind, length) = (self.lookups.kind(rule), Literal::usize_unsuffixed(excess));
                if excess == 0 { quote!((#kind, at)) } else { quote!({ at -= #length; (#kind, at) }) }
            }
            Some(Ending::Invalid) => {
                let rare = rare();
                quote!((__rt::INVALID, #rare.1))
            }
            Some(Ending::Rare) | None => rare(),
        }
    }
}

/// The label of the innermost of `enclosing` that leads to `step`, and how to pick it there among several.
fn choose(enclosing: &[Vec<StepId>], name: &str, step: StepId) -> (Option<TokenStream>, TokenStream) {
    let steps = enclosing.iter().rfind(|steps| steps.contains(&step)).expect("a jump stays inside its shape");
    let number = Literal::u32_unsuffixed(step.0);
    ((steps.len() > 1).then(|| quote!(entry = #number;)), label(name, steps))
}

fn label(name: &str, steps: &[StepId]) -> TokenStream {
    crate::names::label(&format!("{name}_{}", steps[0].0))
}
