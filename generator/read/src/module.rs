//! Takes apart the module or the struct that a grammar stands in.
//!
//! The macro is handed that item, and the command has to find it in a file. Other items stay plain tokens, so
//! their mistakes are left to rustc.

use model::lists::CollectVec;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::TokenStreamExt;
use syn::parse::{Parse, ParseStream};
use syn::token::Brace;
use syn::{Attribute, Error, Meta, Token, Visibility, braced};

/// What stands between a pair of brackets, and the span of those.
pub type Part = (TokenStream, Span);

pub struct Module {
    pub outer_attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub keyword: Token![mod],
    pub name: Ident,
    pub braces: Brace,
    pub inner_attributes: Vec<Attribute>,
    /// All but `bnf!`.
    pub items: TokenStream,
    /// The contents of each `bnf!`.
    pub bodies: Vec<Part>,
}

impl Parse for Module {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (outer_attributes, visibility) = (Attribute::parse_outer(input)?, input.parse()?);
        if !(input.peek(Token![mod]) && input.peek3(Brace)) {
            let advice =
                "`#[grammar]` stands on a module; a struct takes `#[derive(parsegen::Parser)]` first";
            return Err(Error::new(Span::call_site(), advice));
        }
        let contents;
        let (keyword, name, braces) = (input.parse()?, input.parse()?, braced!(contents in input));
        let inner_attributes = Attribute::parse_inner(&contents)?;
        let (mut items, mut bodies) = (TokenStream::new(), Vec::new());
        while !contents.is_empty() {
            let (attributes, ahead) = (Attribute::parse_outer(&contents)?, contents.fork());
            if !(ahead.parse::<Ident>().is_ok_and(|name| name == "bnf") && ahead.peek(Token![!])) {
                items.append_all(attributes);
                items.append(contents.parse::<TokenTree>()?);
            } else if let Some(cfg) = attributes.iter().find(|attribute| attribute.path().is_ident("cfg")) {
                let advice = "`cfg` cannot stand on `bnf!`: put it on the module";
                return Err(Error::new(cfg.bracket_token.span.join(), advice));
            } else {
                let (call, _) = (contents.parse::<syn::Macro>()?, contents.parse::<Option<Token![;]>>()?);
                bodies.push((call.tokens, call.delimiter.span().join()));
            }
        }
        Ok(Self { outer_attributes, visibility, keyword, name, braces, inner_attributes, items, bodies })
    }
}

pub struct Struct {
    pub name: Ident,
    /// Those of each `#[grammar(...)]`.
    pub options: Vec<Part>,
}

impl Parse for Struct {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (options, _) = (options(&Attribute::parse_outer(input)?), input.parse::<Visibility>()?);
        if !input.peek(Token![struct]) || input.peek3(Token![<]) {
            return Err(Error::new(Span::call_site(), "`Parser` is derived for a struct with no generics"));
        }
        let (_, name, _): (Token![struct], Ident, TokenStream) =
            (input.parse()?, input.parse()?, input.parse()?);
        if options.iter().all(|(tokens, _)| tokens.is_empty()) {
            return Err(Error::new(
                name.span(),
                r#"`Parser` needs `#[grammar(file = "...")]` on the struct"#,
            ));
        }
        Ok(Self { name, options })
    }
}

/// `#[grammar = "..."]` is pest's.
pub(crate) fn is_grammar(attribute: &Attribute) -> bool {
    attribute.meta.require_name_value().is_err()
        && attribute.path().segments.last().is_some_and(|last| last.ident == "grammar")
}

pub(crate) fn options(attributes: &[Attribute]) -> Vec<Part> {
    let list = |attribute: &Attribute| match &attribute.meta {
        Meta::List(list) if is_grammar(attribute) => {
            Some((list.tokens.clone(), list.delimiter.span().join()))
        }
        _ => None,
    };
    attributes.iter().filter_map(list).collect_vec()
}
