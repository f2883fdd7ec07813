//! Memory follows the job: a parse keeps little beside what it builds, however long its text is.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HEAP: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

#[global_allocator]
static COUNTING: Counting = Counting;

struct Counting;

fn count(bytes: isize) {
    let (held, peak) = HEAP.get();
    HEAP.set((held + bytes, peak.max(held + bytes)));
}

// SAFETY: it leaves all to `System`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

/// The result of `work`, and the most bytes that it took.
fn with_peak<T>(work: impl FnOnce() -> T) -> (T, usize) {
    HEAP.set((0, 0));
    (work(), HEAP.get().1 as usize)
}

#[parsegen::grammar(state = bool)]
mod switches {
    bnf! {
        skip " ";
        token NAME ::= r"[a-z]+";

        pub all ::= (flip | item)*;
        flip ::= "!" => { *state = !*state };
        item ::= if { *state } NAME "," | if { !*state } NAME ";";
    }
}

/// Items in which each `!` changes the separator, and the separator that is wrong after them.
fn items(mut flips: impl FnMut(usize) -> bool, count: usize) -> (String, char) {
    let (mut text, mut is_on) = (String::new(), false);
    for index in 0..count {
        if flips(index) {
            (text, is_on) = (text + "! ", !is_on);
        }
        text += &"abc"[index % 3..];
        text += if is_on { ", " } else { "; " };
    }
    (text, if is_on { ';' } else { ',' })
}

#[test]
fn the_outcomes_of_guards_take_no_more_room_on_a_longer_text_of_one_pattern() {
    let [short, long] = [10_000, 100_000].map(|count| {
        let (text, _) = items(|index| index % 4 == 0, count);
        with_peak(|| switches::all(&text, &mut false).unwrap()).1
    });
    assert!(long < 100_000 && long < short + short / 8, "{short} bytes, and then {long}");
}

#[test]
fn irregular_outcomes_take_less_room_than_the_text_and_still_explain_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let (text, wrong) = items(|_| random.bool(), 100_000);
    let ((), peak) = with_peak(|| switches::all(&text, &mut false).unwrap());
    assert!(peak < text.len(), "{peak} bytes");

    let error = switches::all(&format!("{text}a{wrong}"), &mut false).unwrap_err();
    let right = if wrong == ',' { "\";\"" } else { "\",\"" };
    assert_eq!((error.span().start, Vec::from_iter(error.expected())), (text.len() + 1, vec![right]));
}

#[parsegen::grammar(tree)]
mod brackets {
    bnf! {
        skip " ";

        pub block ::= (expr ";" | "if" expr "{" block "}" ("else" "{" block "}")?)*;
        expr ::= "x" | "(" expr ")" | "[" expr ** "," "]" | "<" expr{2,40} ">"
               > expr "." "x" | expr "?" expr ":" expr
               > expr "+" expr;
    }
}

#[test]
fn recovery_forgets_the_repairs_that_it_has_tried() {
    let (mut random, words) = (fastrand::Rng::with_seed(1), "x x ( ) [ ] < > { } , ; . ? : + if else");
    let words = Vec::from_iter(words.split(' '));
    let text = Vec::from_iter((0..20_000).map(|_| words[random.usize(..words.len())])).join(" ");
    let (tree, peak) = with_peak(|| brackets::tree::block(&text));
    assert!(
        tree.errors().len() > 1000 && tree.errors().iter().all(|it| it.kind() == parsegen::ErrorKind::Syntax)
    );
    assert!(peak < 64 << 20, "{peak} bytes");
}
