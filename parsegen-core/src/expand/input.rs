//! Takes apart the item that a macro stands on. rustc has already parsed it, so little needs checking.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::Misuse;

pub struct Module {
    /// From the outer attributes to the name.
    head: Vec<TokenTree>,
    braces: Span,
    inner_attributes: Vec<TokenTree>,
    /// All but `bnf!`.
    items: Vec<TokenTree>,
    /// The contents of every `bnf!`.
    pub body: Option<TokenStream>,
}

impl Module {
    pub fn parse(item: TokenStream) -> Result<Self, Misuse> {
        let mut head = unwrapped(item);
        let contents = match (head.pop(), &head[..]) {
            (Some(TokenTree::Group(contents)), [.., keyword, _]) if is_word(keyword, "mod") => contents,
            _ => {
                let advice =
                    "`#[grammar]` stands on a module; a struct takes `#[derive(parsegen::Parser)]` first";
                return Err(Misuse(Span::call_site(), advice));
            }
        };
        let (inner_attributes, items) = (Vec::new(), Vec::new());
        let mut module = Self { head, braces: contents.span(), inner_attributes, items, body: None };
        let trees = Vec::from_iter(contents.stream().into_iter().flat_map(unwrapped_if_bnf));
        let mut rest = &trees[..];
        while let [hash, bang, _, after @ ..] = rest
            && is_punct(hash, '#')
            && is_punct(bang, '!')
        {
            module.inner_attributes.extend_from_slice(&rest[..3]);
            rest = after;
        }
        while let [first, after @ ..] = rest {
            rest = after;
            match bnf_contents(first, after) {
                Some(body) => {
                    module.add_body(body)?;
                    rest = &after[2 + usize::from(after.get(2).is_some_and(|next| is_punct(next, ';')))..];
                }
                None => module.items.push(first.clone()),
            }
        }
        Ok(module)
    }

    /// The attributes of `bnf!` go with it, or they would fall to the next item.
    fn add_body(&mut self, body: TokenStream) -> Result<(), Misuse> {
        while let [.., hash, TokenTree::Group(attribute)] = &self.items[..]
            && is_punct(hash, '#')
        {
            if attribute.stream().into_iter().next().is_some_and(|name| is_word(&name, "cfg")) {
                return Err(Misuse(attribute.span(), "`cfg` cannot stand on `bnf!`: put it on the module"));
            }
            self.items.truncate(self.items.len() - 2);
        }
        self.body.get_or_insert_default().extend(body);
        Ok(())
    }

    /// The module with `generated` in place of `bnf!`, and one more attribute, given with its brackets.
    pub fn with(self, attribute: &TokenStream, generated: TokenStream) -> TokenStream {
        let Self { mut head, braces, mut inner_attributes, items, .. } = self;
        // It comes after the user's own, so that their documentation stays first.
        if inner_attributes.is_empty() {
            let outer = head.chunks(2).take_while(|pair| is_punct(&pair[0], '#')).count() * 2;
            head.splice(outer..outer, quote!(# #attribute));
        } else {
            inner_attributes.extend(quote!(#! #attribute));
        }
        let mut contents = Group::new(Delimiter::Brace, quote!(#(#inner_attributes)* #(#items)* #generated));
        contents.set_span(braces);
        quote!(#(#head)* #contents)
    }
}

pub struct Struct {
    pub name: Ident,
    /// Those of every `#[grammar(...)]`.
    pub options: TokenStream,
}

impl Struct {
    pub fn parse(item: TokenStream) -> Result<Self, Misuse> {
        let trees = unwrapped(item);
        let name = match trees.iter().position(|tree| is_word(tree, "struct")).map(|at| &trees[at + 1..]) {
            Some([TokenTree::Ident(name), next, ..]) if !is_punct(next, '<') => name.clone(),
            _ => return Err(Misuse(Span::call_site(), "`Parser` is derived for a struct with no generics")),
        };
        let mut options = Vec::new();
        for pair in trees.chunks(2).take_while(|pair| is_punct(&pair[0], '#')) {
            if let [_, TokenTree::Group(attribute)] = pair
                && let [path, TokenTree::Group(arguments)] = &unwrapped(attribute.stream())[..]
                && is_word(path, "grammar")
            {
                if options.last().is_some_and(|last| !is_punct(last, ',')) {
                    options.extend(quote!(,));
                }
                options.extend(arguments.stream());
            }
        }
        if options.is_empty() {
            return Err(Misuse(name.span(), r#"`Parser` needs `#[grammar(file = "...")]` on the struct"#));
        }
        Ok(Self { name, options: options.into_iter().collect() })
    }
}

fn bnf_contents(first: &TokenTree, after: &[TokenTree]) -> Option<TokenStream> {
    let [bang, TokenTree::Group(contents), ..] = after else { return None };
    (is_punct(bang, '!') && is_word(first, "bnf")).then(|| contents.stream())
}

/// Without the invisible groups that `macro_rules!` puts around what it substitutes.
fn unwrapped(tokens: TokenStream) -> Vec<TokenTree> {
    let unwrap = |tree| match tree {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => unwrapped(group.stream()),
        other => vec![other],
    };
    tokens.into_iter().flat_map(unwrap).collect()
}

/// Elsewhere such a group may keep an expression together.
fn unwrapped_if_bnf(tree: TokenTree) -> Vec<TokenTree> {
    if let TokenTree::Group(group) = &tree
        && group.delimiter() == Delimiter::None
        && let inner = unwrapped(group.stream())
        && inner.split_first().is_some_and(|(first, after)| bnf_contents(first, after).is_some())
    {
        return inner;
    }
    vec![tree]
}

fn is_word(tree: &TokenTree, word: &str) -> bool {
    matches!(tree, TokenTree::Ident(ident) if ident == word)
}

fn is_punct(tree: &TokenTree, wanted: char) -> bool {
    matches!(tree, TokenTree::Punct(punct) if punct.as_char() == wanted)
}
