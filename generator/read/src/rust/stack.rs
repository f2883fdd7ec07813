//! Bounds the stack that `syn` needs for some code, since it recurses without a limit of its own.
//!
//! Brackets are not all that nests: so do `- - x`, `|| || x`, `Vec<Vec<T>>` and the tree of `a + b + c`. So each
//! token of a statement, an arm or a list's element is charged as if it opened a level.

use model::lists::CollectVec;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Code that needs more KiB than this is refused. The command, which parses all of it, has a larger stack.
pub const MAX_STACK: usize = 100_000;

/// How many KiB reading may take: half of the 8 MiB that rustc gives a macro.
pub const BORROWED_STACK: usize = 4096;

/// The largest charge: a level of a type.
const LEVEL: usize = 50;

/// The keywords that an expression, a type or a pattern follows with no bracket between.
const PREFIXES: [&str; 13] =
    ["as", "become", "box", "break", "dyn", "fn", "for", "if", "impl", "match", "return", "while", "yield"];

pub fn is_shallow(tokens: &TokenStream) -> bool {
    stack_needed(tokens) <= BORROWED_STACK
}

/// In KiB. The charges are those of an unoptimized build, rounded up.
pub fn stack_needed(tokens: &TokenStream) -> usize {
    let (mut work, mut most) = (vec![(tokens.clone(), 0)], 0);
    while let Some((stream, outside)) = work.pop() {
        let trees = stream.into_iter().collect_vec();
        for element in elements(&trees) {
            let needed = outside + element.iter().map(charge).sum::<usize>();
            most = most.max(needed);
            work.extend(element.iter().filter_map(|tree| match tree {
                TokenTree::Group(group) => Some((group.stream(), needed + LEVEL)),
                _ => None,
            }));
        }
    }
    most
}

fn charge(tree: &TokenTree) -> usize {
    match tree {
        TokenTree::Punct(punct) => match punct.as_char() {
            '<' | '>' | '&' | '*' => LEVEL,
            ',' | ':' | '?' => 1,
            '.' => 5,
            _ => 10,
        },
        TokenTree::Ident(word) if PREFIXES.contains(&&*word.to_string()) => LEVEL / 2,
        TokenTree::Group(_) => 2,
        TokenTree::Ident(_) | TokenTree::Literal(_) => 0,
    }
}

/// Cuts `trees` wherever nothing that they opened can still be open.
fn elements(trees: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    let mark = |tree: &TokenTree| if let TokenTree::Punct(punct) = tree { punct.as_char() } else { ' ' };
    // A comma between `<` and `>`, or among the parameters of a closure, ends nothing.
    let (mut open_angles, mut has_bar) = (0usize, false);
    let mut before = ' ';
    trees.chunk_by(move |last, next| {
        match (std::mem::replace(&mut before, mark(last)), mark(last)) {
            (_, '<') => open_angles += 1,
            ('-', '>') => {}
            (_, '>') => open_angles = open_angles.saturating_sub(1),
            (_, '|') => has_bar = true,
            _ => {}
        }
        let is_end = match (mark(last), next) {
            (';', _) => true,
            (',', _) => open_angles == 0 && !has_bar,
            ('=', _) => mark(next) == '>',
            (_, TokenTree::Ident(word)) => is_block(last) && word != "else" && word != "as" && word != "in",
            _ => false,
        };
        if is_end {
            (open_angles, has_bar) = (0, false);
        }
        !is_end
    })
}

fn is_block(tree: &TokenTree) -> bool {
    matches!(tree, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}
