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

/// The result of `work`, the bytes that it has kept, and the most that it took.
fn measured<T>(work: impl FnOnce() -> T) -> (T, [isize; 2]) {
    HEAP.take();
    (work(), HEAP.take().into())
}

fn with_peak<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let (result, [_, peak]) = measured(work);
    (result, peak as usize)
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
