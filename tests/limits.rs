//! Deep input is an error and never an overflow, and long input is not deep.

use std::hint::black_box;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::thread;

use parsegen::{Error, ErrorKind};

#[parsegen::grammar]
mod nested {
    bnf! {
        pub small: usize ::= "(" inner=small ")" => { inner + 1 } | "x" => { 0 };
        pub large: [u8; 4096] ::= "(" large ")" | "x" => { [0; 4096] };

        pub level0: u8 ::= level1 "a"?; level1: u8 ::= level2 "b"?; level2: u8 ::= level3 "c"?;
        level3: u8 ::= level4 "d"?; level4: u8 ::= level5 "e"?; level5: u8 ::= level6 "f"?;
        level6: u8 ::= "(" level0 ")" | "x" => { 0 };
    }
}

/// Unoptimized, one frame is larger than a small thread.
#[parsegen::grammar]
mod huge {
    bnf! {
        pub length: usize ::= bytes=bytes => { bytes.len() };
        bytes: [u8; 65536] ::= "(" bytes ")" | "x" => { [0; 65536] };
    }
}

#[parsegen::grammar(max_depth = 3)]
mod shallow {
    bnf! {
        pub brackets ::= "(" brackets ")" | "x";
    }
}

#[parsegen::grammar(tree)]
mod lists {
    bnf! {
        pub left: usize ::= count=left "," "x" => { count + 1 } | "x" => { 1 };
        pub right: usize ::= "x" "," count=right => { count + 1 } | "x" => { 1 };
        pub optional: usize ::= "x" rest=("," optional)? => { rest.unwrap_or(0) + 1 };
        pub mutual: usize ::= "x" count=more => { count + 1 };
        more: usize ::= "," mutual | => { 0 };
        pub power: usize ::= "x" => { 1 } > #[right] l=power "," r=power => { l + r };
    }
}

/// Three rules that end in each other, each in several places.
#[parsegen::grammar]
mod prefixes {
    bnf! {
        pub a: String ::= "(" op=sign ")" x=a => { format!("{op}a{x}") }
                        | op=sign x=b         => { format!("{op}b{x}") }
                        | "!" x=c             => { format!("!{x}") }
                        | "." => { String::new() };
        b: String     ::= "x" x=a => { format!("x{x}") } | "y" x=b => { format!("y{x}") } | c;
        c: String     ::= "z" x=a => { format!("z{x}") } | "w" op=sign x=b => { format!("w{op}{x}") };
        sign: char    ::= "+" => { 'p' } | "-" => { 'm' };
    }
}

#[parsegen::grammar(max_depth = 100_000, tree)]
mod deep {
    bnf! {
        pub brackets: usize ::= "(" inner=brackets ")" => { inner + 1 } | "x" => { 0 };
    }
}

#[parsegen::grammar(max_stack = 16_384)]
mod frugal {
    bnf! {
        pub brackets ::= "(" brackets ")" | "x";
    }
}

/// Chains that a loop builds, and that `Drop` takes apart by recursion.
#[parsegen::grammar(state = Rc<()>, max_depth = 50)]
mod chains {
    use std::rc::Rc;

    /// Each link counts itself in the state.
    #[expect(dead_code)]
    pub struct Link(Rc<()>, Vec<Link>);

    bnf! {
        pub left: Link ::= l=left "+" r=atom => { Link(state.clone(), vec![l, r]) }
                         | _l=left "?" =>? { Err("refused") }
                         | _l=left "!" => { panic!("an action panics") }
                         | atom;
        pub right: Link ::= "-" r=right => { Link(state.clone(), vec![r]) } | atom;
        pub listed: Vec<Link> ::= left ++ ",";
        pub folded: Link ::= first=atom rest=("*" atom)* => {
            rest.into_iter().fold(first, |l, r| Link(state.clone(), vec![l, r]))
        };
        atom: Link ::= "1" => { Link(state.clone(), Vec::new()) } | "(" left ")";
    }
}

#[parsegen::grammar(tokens = char, tree)]
mod supplied {
    #[expect(dead_code)]
    pub struct Link(Option<Box<Link>>);

    bnf! {
        token "(" ::= '(';
        token ")" ::= ')';
        token "x" ::= 'x';
        pub chain: Link ::= l=chain "x" => { Link(Some(Box::new(l))) } | "x" => { Link(None) } | "(" chain ")";
    }
}

fn on_stack(kibibytes: usize, test: impl FnOnce() + Send) {
    let builder = thread::Builder::new().stack_size(kibibytes << 10);
    thread::scope(|scope| builder.spawn_scoped(scope, test).unwrap().join().unwrap());
}

/// With the stack that Rust gives a new thread.
fn on_small_stack(test: fn()) {
    on_stack(2048, test);
}

/// On threads of several sizes, and on one of which most is used already.
fn on_each_stack(test: fn()) {
    [128, 512, 1024, 8192].into_iter().for_each(|kibibytes| on_stack(kibibytes, test));
    on_stack(256, || {
        let used = [0_u8; 200 << 10];
        black_box(&used);
        test();
    });
}

fn characters(text: &str) -> impl Iterator<Item = (Result<char, &str>, Range<usize>)> {
    text.char_indices().map(|(at, character)| (Ok(character), at..at + 1))
}

fn brackets(depth: usize) -> String {
    "(".repeat(depth) + "x" + &")".repeat(depth)
}

fn is_too_deep<T>(result: Result<T, Error>) -> bool {
    result.is_err_and(|error| error.kind() == ErrorKind::Limit)
}

#[test]
fn deep_nesting_is_an_error_whatever_the_size_of_the_frames() {
    on_small_stack(|| {
        assert_eq!(nested::small(&brackets(1000)), Ok(1000));
        assert!(nested::large(&brackets(10)).is_ok() && nested::level0(&brackets(100)).is_ok());
    });
    on_each_stack(|| {
        let text = brackets(100_000);
        assert_eq!(nested::small(&brackets(10)), Ok(10));
        assert_eq!(huge::length("x"), Ok(65536));
        assert!(is_too_deep(nested::small(&text)) && is_too_deep(nested::prefix::small(&text)));
        assert!(is_too_deep(nested::large(&text)) && is_too_deep(huge::length(&text)));
        assert!(is_too_deep(nested::level0(&text)));
        assert!(is_too_deep(supplied::chain(&text, characters(&text))));
        assert_eq!(supplied::tree::chain(&text, characters(&text)).errors()[0].kind(), ErrorKind::Limit);
    });
}

#[test]
fn recovery_works_on_any_stack() {
    on_each_stack(|| {
        assert_eq!(deep::tree::brackets("((x)").errors().len(), 1);
        let text = format!("){}", brackets(100_001));
        assert_eq!(deep::tree::brackets(&text).errors().last().map(Error::kind), Some(ErrorKind::Limit));
    });
}

#[test]
fn a_large_stack_allows_a_large_depth() {
    on_stack(512 << 10, || {
        assert_eq!(deep::brackets(&brackets(99_999)), Ok(99_999));
        assert_eq!(deep::tree::brackets(&brackets(99_999)).errors(), []);
    });
}

#[test]
fn a_failed_parse_drops_all_of_a_long_chain() {
    on_each_stack(|| {
        for links in [100, 1000, 50_000] {
            let (count, sum) = (&mut Rc::new(()), "1+".repeat(links));
            let errors = [
                chains::left(&format!("{sum})"), count).err(),
                chains::left(&format!("{sum}1)"), count).err(),
                chains::right(&format!("{}1)", "-".repeat(links)), count).err(),
                chains::listed(&format!("{sum}1,({sum}1),)"), count).err(),
                chains::folded(&format!("{}1)", "1*".repeat(links)), count).err(),
                chains::left(&format!("{sum}1?"), count).err(),
                chains::prefix::left(&format!("{sum}1?)"), count).err(),
                chains::left(&format!("{sum}{}", "(".repeat(60)), count).err(),
            ];
            let [syntax, action, limit] = [ErrorKind::Syntax, ErrorKind::Action, ErrorKind::Limit].map(Some);
            let kinds = errors.map(|error| error.map(|error| error.kind()));
            assert_eq!(kinds, [syntax, syntax, syntax, syntax, syntax, action, action, limit]);
            assert_eq!(Rc::strong_count(count), 1);
        }
        let tokens = std::iter::repeat_n('x', 50_000).chain([')']).map(|token| (Ok::<_, &str>(token), 0..0));
        assert!(supplied::chain("", tokens).is_err());
    });
}

#[test]
fn a_panic_in_an_action_reaches_the_caller() {
    on_stack(128, || {
        let (count, text) = (&mut Rc::new(()), "1+".repeat(50_000) + "1!");
        let panic = catch_unwind(AssertUnwindSafe(|| chains::left(&text, count))).err().unwrap();
        assert_eq!(panic.downcast_ref(), Some(&"an action panics"));
        assert_eq!(Rc::strong_count(count), 1);
    });
}

#[test]
fn max_depth_counts_the_calls_that_are_open() {
    assert_eq!(shallow::brackets(&brackets(2)), Ok(()));
    assert!(is_too_deep(shallow::brackets(&brackets(4))));
}

#[test]
fn max_stack_bounds_the_recursion() {
    assert_eq!(frugal::brackets(&brackets(10)), Ok(()));
    assert!(is_too_deep(frugal::brackets(&brackets(1900))));
}

#[test]
fn a_million_items_parse_however_the_list_is_written() {
    on_small_stack(|| {
        let text = "x,".repeat(999_999) + "x";
        for parse in [lists::left, lists::right, lists::optional, lists::mutual] {
            assert_eq!(parse(&text), Ok(1_000_000));
        }
        assert!(is_too_deep(lists::power(&text)), "a `#[right]` operator nests");
        assert_eq!(lists::tree::mutual(&text).errors(), []);
    });
}

#[test]
fn tail_calls_that_run_as_a_loop_keep_their_own_values() {
    let round = ("(+)-yw+x!w-z", "pambywpx!wmz");
    assert_eq!(prefixes::a(&(round.0.repeat(300) + ".")), Ok(round.1.repeat(300)));
}
