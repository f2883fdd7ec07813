//! How much of the heap a parse holds at its peak.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// It has so many rules that only its tree gets a parser.
#[parsegen::grammar(tree)]
mod large {
    bnf! {
        skip " ";
        pub list ::= item*;
        entry!(key) ::= key "=" sum ";" | key "{" item* "}";
        sum ::= sum "+" value | value;
        value ::= "0" | bare "!" | listed "?";
        bare ::= "(" "0"* ")";
        listed ::= "(" "0"+ ")";
        item ::= entry!("a") | entry!("b") | entry!("c") | entry!("d") | entry!("e") | entry!("f") | entry!("g")
               | entry!("h") | entry!("i") | entry!("j") | entry!("k") | entry!("l") | entry!("m") | entry!("n")
               | entry!("o") | entry!("p") | entry!("q") | entry!("r") | entry!("s") | entry!("t") | entry!("u")
               | entry!("v") | entry!("w") | entry!("x") | entry!("y") | entry!("z") | entry!("A") | entry!("B")
               | entry!("C") | entry!("D") | entry!("E") | entry!("F") | entry!("G") | entry!("H") | entry!("I")
               | entry!("J") | entry!("K") | entry!("L") | entry!("M") | entry!("N") | entry!("O") | entry!("P")
               | entry!("Q") | entry!("R") | entry!("S") | entry!("T") | entry!("U") | entry!("V") | entry!("W")
               | entry!("X") | entry!("Y") | entry!("Z");
    }
}

thread_local! {
    /// The bytes that the thread holds, and the most that it has held.
    static HELD: Cell<[isize; 2]> = const { Cell::new([0; 2]) };
}

struct Counting;

#[global_allocator]
static HEAP: Counting = Counting;

fn record(growth: isize) {
    let [held, peak] = HELD.get();
    HELD.set([held + growth, peak.max(held + growth)]);
}

// SAFETY: every call is passed on to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

fn measured<T>(work: impl FnOnce() -> T) -> (T, [isize; 2]) {
    HELD.take();
    (work(), HELD.take())
}

fn text() -> String {
    format!("a {{ {} }}", "b = 0 + (0 0 0)? + ()! ; c {} ".repeat(10_000))
}

#[test]
fn the_plain_function_keeps_no_tree() {
    let (valid, broken) = (text(), text() + "}");
    let (results, [_, peak]) =
        measured(|| [&valid, &broken].map(|text| large::list(text).map_err(|it| it.span().start)));
    assert_eq!(results, [Ok(()), Err(valid.len())]);
    assert!(peak < valid.len() as isize, "{peak}");
}

#[test]
fn lookahead_reaches_past_the_tokens_at_hand() {
    for zeros in (0..1200).step_by(85) {
        let text = |end: &str| format!("{}x = ({}){end};", "y{}".repeat(zeros), "0 ".repeat(zeros));
        assert_eq!(large::list(&text("!")), Ok(()));
        assert_eq!(large::list(&text("?")).is_ok(), zeros > 0);
        assert_eq!(large::list(&text("")).unwrap_err().span().start, text("").len() - 1);
    }
}

#[test]
fn a_tree_needs_little_more_than_it_keeps() {
    for text in [text(), format!("a = 0{};", "+0".repeat(50_000))] {
        let (tree, [kept, peak]) = measured(|| large::tree::list(&text));
        assert_eq!(tree.errors(), []);
        assert!(2 * peak <= 5 * kept, "{peak} for {kept}");
    }
}
