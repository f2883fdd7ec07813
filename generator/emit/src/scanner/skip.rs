//! Prints `skip`, which a parser calls after every token.
//!
//! Most gaps are empty or one blank, so those are tested in line. A longer gap is a run of blanks, and only
//! what may be a comment is read as a token.

use model::lexicon::{ClassId, StateId};
use proc_macro2::Ident;
use quote::{format_ident, quote};

use super::bytes::ByteSet;
use super::moves::{Move, Moves};
use super::runs::Windows;
use super::starts::Group;
use crate::names::inline;
use crate::tokens::Tokens;

/// Defines `skip`, given each group with its function. With `inlines_runs`, a run of blanks costs no call.
pub fn define(
    moves: &Moves,
    groups: &[(Group, Ident)],
    inlines_runs: bool,
    windows: &mut Windows,
    module: &mut Tokens,
) {
    let (inline, input) = (inline(), moves.input());
    let tokens = &moves.rules.grammar.tokens;
    let blanks = blanks(moves);
    let (mut others, mut arms) = (ByteSet::default(), Vec::new());
    for (group, function) in groups {
        let skipped = Vec::from_iter(
            group.tokens.iter().filter(|&token| tokens[token].is_skipped).map(|token| &module.names[token]),
        );
        let bytes = group.bytes.without(blanks);
        if !skipped.is_empty() && !bytes.is_empty() {
            others = others.union(bytes);
            let pattern = bytes.pattern();
            arms.push(quote! {
                #pattern => match #function(lexer, at) { (#(#skipped)|*, end) => at = end, _ => return at },
            });
        }
    }

    let is_gap = |at| blanks.union(others).test(&quote!(input.byte(#at)));
    let (is_gap, is_gap_next) = (is_gap(quote!(at)), is_gap(quote!(at + 1)));
    let [is_blank, is_other] = [blanks, others].map(|bytes| bytes.test(&quote!(input.byte(at))));
    let run = windows.run(blanks);
    let (after_run, one_blank) = if others.is_empty() {
        (quote!(#run), quote!(if !#is_gap_next { return at + 1; }))
    } else {
        let after_run = quote!(let at = #run; if #is_other { skip_more(lexer, at) } else { at });
        (after_run, quote!(if #is_blank && !#is_gap_next { return at + 1; }))
    };
    let body = match (blanks.is_empty(), others.is_empty()) {
        (true, true) => quote!(at),
        (true, false) => quote!(if #is_gap { skip_more(lexer, at) } else { at }),
        // Long runs are indentation, which comes with a line break.
        _ if inlines_runs && blanks.contains(b'\n') => {
            quote!(if !#is_gap { return at; } #one_blank #after_run)
        }
        _ => quote!(if !#is_gap { return at; } #one_blank skip_more(lexer, at)),
    };
    let run = (!blanks.is_empty()).then_some(run).into_iter();
    let skip = quote! {
        #inline
        pub(super) fn skip(lexer: &mut __rt::lexer::Lexer<'_>, at: usize) -> usize {
            let input = #input;
            #body
        }
    };
    let skip_more = quote! {
        #[inline(never)]
        fn skip_more(lexer: &mut __rt::lexer::Lexer<'_>, mut at: usize) -> usize {
            let input = #input;
            loop {
                #(at = #run;)*
                match input.byte(at) { #(#arms)* _ => return at }
            }
        }
    };
    module.define(&format_ident!("skip"), skip);
    module.define(&format_ident!("skip_more"), skip_more);
}

/// The bytes that can be dropped one at a time where a token starts, wherever skipped tokens really end.
fn blanks(moves: &Moves) -> ByteSet {
    let dfa = &moves.automata.dfa;
    let surely_skips = |state: StateId| {
        dfa.accepted[state].is_some()
            && moves.accepted_from([state]).into_iter().all(|rule| moves.only_skips(rule))
    };
    // Whatever would make the token longer must be read in the same way at the start of a new one.
    let restarts = |state, class| {
        let next = dfa.next(state, class);
        let mut searched = moves.automata.recursive_rules(class).chain(moves.automata.counted_rules(class));
        let mut is_alike = || dfa.after(&[moves.start], class) == [next] && searched.next().is_none();
        next == StateId::DEAD || class != ClassId::END && is_alike()
    };
    let is_blank = |state: StateId| {
        surely_skips(state)
            && moves.automata.alphabet.classes().all(|class| restarts(state, class))
            && moves.graph[state].iter().all(|&next| surely_skips(next))
    };
    let firsts = moves
        .grouped(&|byte| if byte != 0 && moves.is_character(byte) { moves.first(byte) } else { Move::Rare });
    let blanks = firsts.into_iter().filter(|&(first, bytes)| {
        matches!(first, Move::To(state) if is_blank(state)) && moves.starts_plainly(bytes)
    });
    blanks.fold(ByteSet::default(), |all, (_, bytes)| all.union(bytes))
}
