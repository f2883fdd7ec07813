//! Parses the user's Rust with `syn`: tokens go in, the types of [`model::rust`] come out.
//!
//! Code that nests too deeply for `syn` passes unchecked, and rustc reports its mistakes.

mod blocks;
mod stack;
#[cfg(test)]
mod tests;
mod types;
pub mod words;

use model::diagnostic::Parsed;
use model::lists::CollectVec;
use model::rust::{Expression, Parameter, Path, Pattern, Restriction};
use model::source::Location;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Expr, GenericParam, Generics, Pat, Token, Visibility};

pub use self::blocks::block;
pub use self::stack::{MAX_STACK, stack_needed};
pub use self::types::{substitute, value_type};

/// Rust that is not parsed yet.
pub type Written = (TokenStream, Location);

pub fn path(written: Written) -> Parsed<Path> {
    parse(&written, "a path", syn::Path::parse_mod_style)?;
    Ok(Path(written.0))
}

pub fn expression(written: Written) -> Parsed<Expression> {
    parse(&written, "an expression", Expr::parse)?;
    Ok(Expression { tokens: written.0, location: written.1 })
}

pub fn pattern(written: Written) -> Parsed<Pattern> {
    parse(&written, "a pattern", guarded_pattern)?;
    Ok(Pattern(written.0))
}

pub fn generics(written: Written) -> Parsed<Vec<Parameter>> {
    let generics = parse(&written, "generic parameters", Generics::parse)?;
    let generics = generics.ok_or_else(|| words::rust_too_deep(written.1))?;
    let parameter = |parameter: &GenericParam| {
        let (name, is_lifetime) = match parameter {
            GenericParam::Lifetime(it) => (&it.lifetime.ident, true),
            GenericParam::Type(it) => (&it.ident, false),
            GenericParam::Const(it) => (&it.ident, false),
        };
        Parameter { name: name.clone(), is_lifetime, declaration: parameter.to_token_stream() }
    };
    Ok(generics.params.iter().map(parameter).collect_vec())
}

/// `None` for a plain `pub`.
pub fn restriction(written: Written) -> Parsed<Option<Restriction>> {
    let Some(Visibility::Restricted(restricted)) = parse(&written, "a visibility", Visibility::parse)? else {
        return Ok(None);
    };
    let (path, tokens) = (restricted.path, written.0);
    let mut segments = path.segments.iter().peekable();
    let is_relative = segments.next_if(|first| first.ident == "self").is_some()
        || segments.peek().is_some_and(|first| first.ident == "super");
    let in_submodule = if is_relative { quote!(pub(in super #(::#segments)*)) } else { tokens.clone() };
    Ok(Some(Restriction { tokens, in_submodule }))
}

/// The tokens at every depth of `tokens`, in no particular order.
pub fn leaves(tokens: &TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut work = tokens.clone().into_iter().collect_vec();
    std::iter::from_fn(move || {
        loop {
            match work.pop()? {
                TokenTree::Group(group) => work.extend(group.stream()),
                leaf => return Some(leaf),
            }
        }
    })
}

/// `None` if the code nests too deeply.
fn parse<T>(
    (tokens, location): &Written,
    what: &str,
    parser: fn(ParseStream) -> syn::Result<T>,
) -> Parsed<Option<T>> {
    let parsed = stack::is_shallow(tokens).then(|| parser.parse2(tokens.clone())).transpose();
    parsed.map_err(|error| words::not_rust(*location, what, &error.to_string()).into())
}

fn guarded_pattern(input: ParseStream) -> syn::Result<(Pat, Option<Expr>)> {
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    Ok((pattern, input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?))
}
