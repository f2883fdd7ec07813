//! Rust names for a grammar's names, whatever they are: valid, in the customary case, and all different.

use model::grammar::{Grammar, Token, TokenId};
use model::id::IdVec;
use model::names::{identifier, words};
pub use model::names::{rust_name, snake_case};
use model::ordered::{Map, Set, Sort};
use proc_macro2::{Ident, Literal, Punct, Spacing, Span, TokenStream};
use quote::quote;

/// The names in the `tree` module that no rule's view can have.
pub const BESIDE_VIEWS: [&str; 3] = ["Visitor", "AnyRule", "TokenKind"];

/// The path of this library in the user's crate.
pub fn library(grammar: &Grammar) -> TokenStream {
    grammar.options.library.as_ref().map_or_else(|| quote!(::parsegen), |path| path.0.clone())
}

pub fn number(number: usize) -> Literal {
    Literal::usize_unsuffixed(number)
}

/// The label of a block or a loop.
pub fn label(name: &str) -> TokenStream {
    let (tick, name) = (Punct::new('\'', Spacing::Joint), Ident::new(name, Span::call_site()));
    quote!(#tick #name)
}

/// Unoptimized, inlining only makes stack frames larger and builds slower.
pub fn inline() -> TokenStream {
    quote!(#[cfg_attr(not(debug_assertions), inline(always))])
}

/// All that could be a name in `code`, also inside a format string.
pub fn words_in(code: &TokenStream) -> Set<String> {
    code.to_string()
        .split(|character| !unicode_ident::is_xid_continue(character))
        .map(str::to_owned)
        .collect()
}

/// A name in this `case` for each token. Tokens that the user named choose first.
pub fn of_tokens(grammar: &Grammar, case: fn(&str) -> String) -> IdVec<TokenId, Ident> {
    let has_name = |token: &Token| {
        token.name.starts_with(|first: char| first == '_' || first.is_alphabetic())
            && !token.name.starts_with("b\"")
    };
    let mut tokens: Vec<(TokenId, &Token)> = grammar.tokens.iter().collect();
    tokens.order_by(|&(id, token)| id == TokenId::END || id == TokenId::INVALID || !has_name(token));
    let mut scope = Scope::new(&[]);
    let claim = |(id, token): (TokenId, &Token)| {
        let words = match (id, &token.literal) {
            (TokenId::END, _) => "eof".to_owned(),
            (TokenId::INVALID, _) => "invalid".to_owned(),
            _ if has_name(token) => token.name.clone(),
            (_, Some(literal)) => spell(literal),
            _ if token.is_skipped => "skipped".to_owned(),
            _ => spell(token.name.trim_matches(['"', '\''])),
        };
        (id, scope.claim(&case(&words)))
    };
    let mut names: Vec<(TokenId, Ident)> = tokens.into_iter().map(claim).collect();
    names.order_by(|&(id, _)| id);
    names.into_iter().map(|(_, name)| name).collect()
}

/// The names that are taken in one namespace, and how often each was asked for again.
pub struct Scope(Map<String, u32>);

impl Scope {
    pub fn new(reserved: &[&str]) -> Self {
        let unusable = ["self", "Self", "super", "crate"];
        Self(unusable.iter().chain(reserved).map(|&name| (name.to_owned(), 0)).collect())
    }

    /// The first that is free of `name`, `name_`, `name_2`, `name_3` and so on.
    pub fn claim(&mut self, name: &str) -> Ident {
        // The compiler normalizes an identifier, and two that it makes equal are the same name.
        let name = Ident::new(name, Span::call_site()).to_string();
        let mut candidate = name.clone();
        while self.0.contains_key(&candidate) {
            let clashes = self.0.entry(name.clone()).or_default();
            *clashes += 1;
            candidate = if *clashes == 1 { format!("{name}_") } else { format!("{name}_{clashes}") };
        }
        let ident = rust_name(&candidate, Span::call_site());
        self.0.insert(candidate, 0);
        ident
    }
}

pub fn upper_case(name: &str) -> String {
    identifier(&words(name).join("_").to_uppercase(), "UNNAMED")
}

pub fn camel_case(name: &str) -> String {
    let mut joined = String::new();
    for word in words(name) {
        let mut letters = word.chars();
        joined.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    identifier(&joined, "Unnamed")
}

/// A literal in ASCII words: `+=` is `plus equals`.
pub fn spell(literal: &str) -> String {
    const SIGNS: &str = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ \t\n\r";
    const NAMES: &str = "bang quote hash dollar percent ampersand apostrophe left_paren right_paren star plus \
        comma minus dot slash colon semicolon less equals greater question at left_bracket backslash \
        right_bracket caret underscore backtick left_brace pipe right_brace tilde space tab newline return";
    let has_words = literal.contains(|character: char| character.is_ascii_alphanumeric());
    let spell_one = |character: char| match SIGNS.find(character) {
        _ if character.is_ascii_alphanumeric() || (character == '_' && has_words) => character.to_string(),
        Some(index) => format!(" {} ", NAMES.split(' ').nth(index).unwrap_or_default()),
        None => format!(" u{:x} ", u32::from(character)),
    };
    literal.chars().map(spell_one).collect()
}

/// `text` as a Markdown code span.
pub fn code(text: &str) -> String {
    let backticks = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(backticks + 1), if backticks > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", text.replace(char::is_control, " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_take_the_customary_case() {
        let names = ["fooBar", "FOO_BAR", "HTMLElement", "list!(expr, \",\")", "句子", "_", "_1st", "x²"];
        let snakes = ["foo_bar", "foo_bar", "html_element", "list_expr", "句子", "unnamed", "_1st", "x"];
        assert_eq!(names.map(snake_case), snakes);
        let camels = ["FooBar", "FooBar", "HtmlElement", "ListExpr", "句子", "Unnamed", "_1st", "X"];
        assert_eq!(names.map(camel_case), camels);
    }

    #[test]
    fn literals_are_spelled_out() {
        let names = ["+=", "static_cast", "_", "\r", "→", "#if"].map(|literal| camel_case(&spell(literal)));
        assert_eq!(names, ["PlusEquals", "StaticCast", "Underscore", "Return", "U2192", "HashIf"]);
    }

    #[test]
    fn no_name_is_given_twice() {
        let mut scope = Scope::new(&["taken"]);
        let names = ["type", "type", "self", "a_2", "a", "a", "a", "taken"];
        let claimed = names.map(|name| scope.claim(name).to_string());
        assert_eq!(claimed, ["r#type", "type_", "self_", "a_2", "a", "a_", "a_3", "taken_"]);
    }

    #[test]
    fn text_stays_inside_its_code_span() {
        assert_eq!(["a\nb", "\"``\""].map(code), ["`a b`", "``` \"``\" ```"]);
    }
}
