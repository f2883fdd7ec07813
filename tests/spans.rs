//! The span of an empty match lies inside the spans around it, where a tree has its node too.

use std::ops::Range;

type Spans = Vec<Range<usize>>;

#[parsegen::grammar(state = Spans)]
mod marks {
    use super::Spans;

    bnf! {
        skip " ";
        pub all ::= item*;
        item ::= "a" o=@"x"?                     => { state.extend([o.1.range(), span.range()]) }
               | "b" o=@"x"* p=@("y" | ())       => { state.extend([o.1.range(), p.1.range(), span.range()]) }
               | o=@"w"? "c" "!"                 => { state.extend([o.1.range(), span.range()]) }
               | "d" o=@"x"? "d"                 => { state.extend([o.1.range(), span.range()]) }
               | "e" ("x"? => { state.push(span.range()) }) => { state.push(span.range()) }
               | here "f" here                   => { state.push(span.range()) }
               | "g" maybe                       => { state.push(span.range()) }
               | "h" (one | other)               => { state.push(span.range()) }
               | "[" hidden "]"
               | far "y" "2"
               | tail "y" "2"
               | open "y" "2"
               | "i" (first other | first one "!" | second "3")
               | "j" o=@"x" p=@("w"? => { state.push(span.range()) }) "j" => { state.extend([o.1.range(), p.1.range()]) };
        here   ::= => { state.push(span.range()) };
        maybe  ::= here "y"? => { state.push(span.range()) };
        one    ::= here "y" "1" => { state.push(span.range()) };
        other  ::= here "y" "2" => { state.push(span.range()) };
        hidden ::= o=@blank hidden "y" => { state.extend([o.1.range(), span.range()]) } | "z";
        blank  ::= ();
        first  ::= "z" here;
        far    ::= "k" ("y" "1")? here => { state.push(span.range()) };
        tail   ::= "l" ys => { state.push(span.range()) };
        ys     ::= ("y" "1")* => { state.push(span.range()) };
        open   ::= "m" here ("y" "1")? => { state.push(span.range()) }
                 | "n" here ys        => { state.push(span.range()) };
        second ::= "z" "z";
    }
}

fn spans(text: &str) -> Spans {
    let mut spans = Vec::new();
    marks::all(text, &mut spans).unwrap();
    spans
}

#[test]
fn one_that_ends_its_parent_lies_after_the_last_token() {
    assert_eq!(spans("a    a "), [1..1, 0..1, 6..6, 5..6]);
    assert_eq!(spans("b  b x  "), [1..1, 1..1, 0..1, 5..6, 6..6, 3..6]);
    assert_eq!(spans("e  e"), [1..1, 0..1, 4..4, 3..4]);
}

#[test]
fn any_other_lies_before_the_next_token() {
    assert_eq!(spans("  c!  c!"), [2..2, 2..4, 6..6, 6..8]);
    assert_eq!(spans("d  d"), [3..3, 0..4]);
    assert_eq!(spans("h  y 2"), [3..3, 3..6, 0..6]);
    assert_eq!(spans("i z  y2"), [3..3, 5..5, 5..7]);
    assert_eq!(spans("j x  j"), [5..5, 2..3, 5..5]);
    assert_eq!(spans("[  z y]"), [3..3, 3..6]);
}

#[test]
fn an_empty_rule_follows_its_caller() {
    assert_eq!(spans(" f  f "), [1..1, 2..2, 1..2, 4..4, 5..5, 4..5]);
    assert_eq!(spans("k  y2"), [1..1, 0..1]);
    assert_eq!(spans("l  y2"), [1..1, 0..1]);
    assert_eq!(spans("g  g  y"), [1..1, 1..1, 0..1, 6..6, 6..7, 3..7]);
}

#[test]
fn one_before_a_token_that_may_follow_its_parent_lies_after_the_last_token() {
    assert_eq!(spans("m  y2"), [1..1, 0..1]);
    assert_eq!(spans("m  y1 y2"), [1..1, 0..5]);
    assert_eq!(spans("n  y2"), [1..1, 1..1, 0..1]);
    assert_eq!(spans("n  y1 y2"), [1..1, 3..5, 0..5]);
}
