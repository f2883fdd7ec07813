//! Prints the module of a grammar with `hooks`: the trait, the names that its methods use, and the calls of them.

use model::grammar::{Argument, Grammar, HookCode, HookRole, LexerActions, Method, RuleId, TokenId};
use model::id::Id;
use model::lexicon::{Lexicon, Rules};
use model::schema;
use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};

use super::entries::Entry;
use super::names::{self, Scope, camel_case, code, number};
use super::{Form, tree};

/// Nothing without the option. A grammar with errors has no `lexicon`.
pub fn module(grammar: &Grammar, lexicon: Option<&Lexicon>, form: &Form) -> Option<TokenStream> {
    grammar.options.hooks.as_ref().filter(|_| grammar.hooks.named_modes > 0)?;
    let (name, library, text) =
        (form.module("hook"), names::library(grammar), grammar.options.encoding.rust_type());
    let (the_trait, kinds_and_modes, calls) =
        (the_trait(grammar), kinds_and_modes(grammar, lexicon), calls(grammar));
    let mut scope = Scope::new(&[]);
    let channels = grammar.hooks.channels.iter().enumerate().map(|(index, channel)| {
        let (name, index) = (scope.claim(&names::upper_case(channel)), number(index));
        let doc = format!("The channel {}.", code(channel));
        quote!(#[doc = #doc] pub const #name: u32 = #index;)
    });
    let export = matches!(form, Form::Module).then(|| quote!(#[doc(inline)] pub use self::#name::Hooks;));
    Some(quote! {
        #export
        /// The methods that stand in for the grammar's code, and what they work with.
        pub mod #name {
            use #library::__private as __rt;

            /// What the hooks of the lexer see and change.
            pub type Lexer<'input> = __rt::hook::Lexer<'input, __Names>;
            /// What the hooks of the parser see.
            pub type Parser<'a> = __rt::hook::Parser<'a, __Names>;
            /// A child of the open rule.
            pub type Child<'a> = __rt::hook::Child<'a, #text>;
            /// A token of this grammar.
            pub type Token = __rt::hook::Token<Kind>;

            /// The numbers of the channels.
            pub mod channel { #(#channels)* }

            #the_trait #kinds_and_modes #calls
        }
    })
}

/// The code of each public function of a rule, which `parse` runs and which is the network's `entry`.
pub fn bodies(
    grammar: &Grammar,
    form: &Form,
    entry: &Literal,
    parse: &TokenStream,
) -> [(Entry, TokenStream); 3] {
    let (calls, trees) = (with_calls(grammar, form, &quote!(hooks)), form.module("tree"));
    let schema = if grammar.options.tree { quote!(&#trees::__schema::TABLE) } else { quote!(__SCHEMA) };
    let arguments = quote! {
        text,
        #calls,
        __rt::hook::Plan { schema: #schema, table: &__LEXER, network: __NETWORK, entry: #entry, pool: &__POOL, parse: #parse }
    };
    let tree = quote!(__rt::hook::tree(#arguments));
    [
        (Entry::Whole, quote!(__rt::first_error(&#tree))),
        (
            Entry::Prefix,
            quote!(__rt::hook::prefix(#arguments, &__MEASURES).map(|__end| ((), &text[__end..]))),
        ),
        (Entry::Tree, tree::in_text_type(grammar, tree)),
    ]
}

/// The call of a `Completer`, for which only the lexer's hooks run.
pub fn completion(grammar: &Grammar, form: &Form) -> TokenStream {
    let calls = with_calls(grammar, form, &quote!(&mut **__hooks.borrow_mut()));
    quote!(of_text(text, offset, &{
        let __hooks = ::core::cell::RefCell::new(hooks);
        move |text, __read| __read(&__rt::hook::leaves(&__LEXER, text, #calls))
    }))
}

/// What the runtime runs the hooks of `value` by.
fn with_calls(grammar: &Grammar, form: &Form, value: &TokenStream) -> TokenStream {
    let (module, saved) = (form.module("hook"), grammar.hooks.need_clone().then(|| quote!(, __rt::None)));
    quote!(#module::__Calls(#value #saved))
}

/// The table of the tree that hooks read, where the grammar has no module for trees.
pub fn schema(grammar: &Grammar) -> Option<TokenStream> {
    (!grammar.options.tree).then(|| {
        let table = Literal::byte_string(&schema::encode(grammar, &schema::plain_shapes(grammar)));
        quote!(const __SCHEMA: &[u8] = #table;)
    })
}

fn the_trait(grammar: &Grammar) -> TokenStream {
    let methods = grammar.hooks.methods.values().map(|method| {
        let (docs, signature) = (docs(method), method.signature().parse::<TokenStream>().unwrap_or_default());
        quote!(#(#[doc = #docs])* #signature;)
    });
    let bound = grammar.hooks.need_clone().then(|| quote!(: ::core::clone::Clone));
    quote! {
        /// Stands in for the code of the grammar, and for its base classes.
        pub trait Hooks #bound {
            #(#methods)*

            /// Sees each token in order, the hidden ones and `Eof` too, as an overridden `nextToken` does. The parser
            /// gets those that it emits.
            #[inline]
            fn filter(&mut self, lexer: &mut Lexer<'_>, token: Token) {
                lexer.emit(token);
            }
        }
    }
}

fn docs(method: &Method) -> Vec<String> {
    let backticks = method.origin.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(backticks.max(2) + 1);
    let head =
        [format!(" Stands in for this {}:", method.role.noun()), String::new(), format!(" {fence}text")];
    let lines = method.origin.lines().map(|line| format!(" {}", line.replace('\t', "    ")));
    head.into_iter().chain(lines).chain([format!(" {fence}")]).collect()
}

fn kinds_and_modes(grammar: &Grammar, lexicon: Option<&Lexicon>) -> TokenStream {
    let (hooks, text) = (&grammar.hooks, grammar.options.encoding.rust_type());
    let mut kinds = names::of_tokens(grammar, camel_case);
    let variants =
        kinds.iter().filter(|&(id, _)| hooks.twins.iter().all(|twins| twins[1] != id)).map(|(id, name)| {
            let doc = match id {
                TokenId::END => "The end of the input.".to_owned(),
                TokenId::INVALID => "Text that is no token.".to_owned(),
                _ => format!("The token {}.", code(&grammar.tokens[id].name)),
            };
            let id = number(id.index());
            quote!(#[doc = #doc] #name = #id,)
        });
    let variants = TokenStream::from_iter(variants);
    hooks.twins.iter().for_each(|&[read, skipped]| kinds[skipped] = kinds[read].clone());
    let kinds = kinds.values();
    let twins = hooks
        .twins
        .iter()
        .map(|twins| twins.map(|id| number(id.index())))
        .map(|[one, other]| quote!([#one, #other]));

    let mut scope = Scope::new(&[]);
    let modes = Vec::from_iter(grammar.modes.values().take(hooks.named_modes).map(|mode| &mode.name));
    let mode_docs = modes.iter().map(|name| format!("The mode {}.", code(name)));
    let modes = Vec::from_iter(modes.iter().map(|name| scope.claim(&camel_case(name))));

    let texts = hooks.all.values().map(|hook| {
        let is_shown = hook.role == HookRole::ParserPredicate;
        let (text, scope) =
            (if is_shown { &*hook.text } else { "" }, optional(hook.scope.map(RuleId::index)));
        quote!((#text, #scope))
    });
    let (effects, are_in_parser) = (lexicon.map(|lexicon| effects(grammar, lexicon)), hooks.are_in_parser());
    quote! {
        /// The tokens of the grammar.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Kind { #variants }

        /// The modes of the lexer.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Mode { #(#[doc = #mode_docs] #modes),* }

        #[doc(hidden)]
        #[derive(Clone, Copy, Debug)]
        pub enum __Names {}

        impl __rt::hook::Names for __Names {
            type Kind = Kind;
            type Mode = Mode;
            type Text = #text;

            const KINDS: &'static [Kind] = &[#(Kind::#kinds),*];
            const MODES: &'static [Mode] = &[#(Mode::#modes),*];
            const TWINS: &'static [[u16; 2]] = &[#(#twins),*];
            const EFFECTS: &'static [(u16, __rt::hook::Effects)] = &[#effects];
            const HOOKS: &'static [(&'static str, __rt::Option<u32>)] = &[#(#texts),*];
            const ARE_IN_PARSER: bool = #are_in_parser;

            #[inline]
            fn number(kind: Kind) -> u16 { kind as u16 }

            #[inline]
            fn mode_number(mode: Mode) -> usize { mode as usize }
        }
    }
}

fn effects(grammar: &Grammar, lexicon: &Lexicon) -> TokenStream {
    let rules = Rules::new(grammar);
    let entries = rules.all.iter().filter_map(|(id, rule)| {
        let (fate, channel) = (rule.effects.fate, rule.effects.channel);
        let actions = match &rule.effects.actions {
            LexerActions::AtEnd(actions) => &actions[..],
            LexerActions::OnTheWay(_) => &[],
        };
        let trace = lexicon.traces.iter().find(|trace| trace.0 == id).map(|trace| trace.1.index());
        (!actions.is_empty() || trace.is_some() || fate.is_some() || channel.is_some()).then_some(())?;
        let (id, actions) = (number(id.index()), actions.iter().map(|hook| number(hook.index())));
        let (trace, channel) = (optional(trace), optional(channel.map(|channel| channel as usize)));
        let fate = fate.map(|fate| format_ident!("{}", format!("{fate:?}")));
        let fate = fate.map_or(quote!(__rt::None), |fate| quote!(__rt::Some(__rt::hook::Fate::#fate)));
        Some(quote!((#id, __rt::hook::Effects { actions: &[#(#actions),*], trace: #trace, fate: #fate, channel: #channel }),))
    });
    entries.collect()
}

fn optional(value: Option<usize>) -> TokenStream {
    value.map(number).map_or(quote!(__rt::None), |value| quote!(__rt::Some(#value)))
}

fn calls(grammar: &Grammar) -> TokenStream {
    let arms = |role: HookRole| {
        let own = grammar.hooks.all.iter().filter(move |(_, hook)| hook.role == role);
        own.map(move |(id, hook)| {
            let (id, code) = (number(id.index()), expression(grammar, &hook.code));
            if role == HookRole::ParserAction {
                quote!(#id => { #code true })
            } else {
                quote!(#id => { #code })
            }
        })
    };
    let (lexer_predicates, lexer_actions) = (arms(HookRole::LexerPredicate), arms(HookRole::LexerAction));
    let of_parser = arms(HookRole::ParserPredicate).chain(arms(HookRole::ParserAction));
    let saved = grammar.hooks.need_clone().then(|| quote!(pub __rt::Option<H>));
    let rewind = saved.as_ref().map(|_| {
        quote!(match &self.1 {
            __rt::Some(saved) => ::core::clone::Clone::clone_from(self.0, saved),
            __rt::None => self.1 = __rt::Some(::core::clone::Clone::clone(self.0)),
        })
    });
    quote! {
        #[doc(hidden)]
        pub(super) struct __Calls<'a, H>(pub &'a mut H, #saved);

        impl<H: Hooks> __rt::hook::Calls<__Names> for __Calls<'_, H> {
            fn lexer_predicate(&self, hook: u32, __at: &Lexer<'_>) -> bool {
                match hook { #(#lexer_predicates)* _ => true }
            }

            fn lexer_action(&mut self, hook: u32, __at: &mut Lexer<'_>) {
                match hook { #(#lexer_actions)* _ => {} }
            }

            #[inline]
            fn filter(&mut self, lexer: &mut Lexer<'_>, token: Token) {
                Hooks::filter(self.0, lexer, token);
            }

            fn parser_hook(&mut self, hook: u32, __at: &mut Parser<'_>) -> bool {
                match hook { #(#of_parser)* _ => true }
            }

            fn rewind(&mut self) { #rewind }
        }
    }
}

/// That of an action is a list of statements.
fn expression(grammar: &Grammar, code: &HookCode) -> TokenStream {
    let operand = |part: &HookCode| match (part, expression(grammar, part)) {
        (HookCode::And(_) | HookCode::Or(_), inner) => quote!((#inner)),
        (_, inner) => inner,
    };
    let joined = |parts: &[HookCode], sign: TokenStream| {
        let (first, rest) = (operand(&parts[0]), parts[1..].iter().map(operand));
        quote!(#first #(#sign #rest)*)
    };
    match code {
        HookCode::Call(method, arguments) => {
            let method = &grammar.hooks.methods[*method];
            let (name, end) = (
                names::rust_name(&method.name, Span::call_site()),
                (!method.role.is_predicate()).then(|| quote!(;)),
            );
            let arguments = arguments.iter().map(|argument| match argument {
                Argument::Text(text) => quote!(#text),
                Argument::Character(character) => quote!(#character),
                Argument::Number(number) => quote!(#number),
                Argument::Flag(flag) => quote!(#flag),
            });
            quote!(Hooks::#name(self.0, __at #(, #arguments)*) #end)
        }
        HookCode::Constant(holds) => quote!(#holds),
        HookCode::Not(inner) => {
            let inner = operand(inner);
            quote!(!#inner)
        }
        HookCode::And(parts) => joined(parts, quote!(&&)),
        HookCode::Or(parts) => joined(parts, quote!(||)),
        HookCode::Sequence(calls) => calls.iter().map(operand).collect(),
    }
}
