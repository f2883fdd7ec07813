//! Counted repetition in generated parsers: its values, errors, prefixes, trees and views.

use parsegen::View;

#[parsegen::grammar(tree)]
mod counted {
    bnf! {
        token N: u32 ::= r"[0-9]" => { text.parse().unwrap() };

        pub small: (Vec<u32>, Vec<u32>, u32) ::= N{2} N{1,3} N;
        pub large: (usize, usize, u32) ::= head=N{100} rest=N{1,1000} last=N => { (head.len(), rest.len(), last) };
        pub pairs: (Vec<u32>, Vec<u32>) ::= (keys=N ":" values=N){20,} => { (keys, values) };
        pub grid: Vec<Vec<u32>> ::= row!(N){30};
        row!(x): Vec<u32> ::= x{20,1_000_000} ";";

        /// Only the counts tell where the first list ends.
        pub split: (usize, usize) ::= #[prefer] one=item{1,40} other=item{20} => { (one.len(), other.len()) };
        item ::= N | "(" split ")";

        pub lines: Vec<Vec<u32>> ::= (#[prefer] N{1,1000})+ ".";
        pub greedy: Vec<usize> ::= (line=(#[greedy] N{1,30}) => { line.len() })+;
        #[allow(not_proven)]
        pub chain: usize ::= parts=(chain "a"){17} "b" => { parts.len() } | "c" => { 0 };
    }
}

fn digits(count: usize) -> String {
    "1".repeat(count)
}

fn failure<T: std::fmt::Debug>(result: Result<T, parsegen::Error>) -> (usize, Vec<String>) {
    let error = result.unwrap_err();
    (error.span().start, error.expected().map(str::to_owned).collect())
}

#[test]
fn each_list_has_as_many_items_as_its_count_allows() {
    assert_eq!(counted::small("12345").unwrap(), (vec![1, 2], vec![3, 4], 5));
    assert_eq!(counted::large(&digits(102)).unwrap(), (100, 1, 1));
    assert_eq!(counted::large(&(digits(1100) + "7")).unwrap(), (100, 1000, 7));
    assert_eq!(counted::pairs(&"1:2".repeat(25)).unwrap(), (vec![1; 25], vec![2; 25]));
    assert_eq!(counted::grid(&(digits(21) + ";").repeat(30)).unwrap(), vec![vec![1; 21]; 30]);
    assert_eq!(counted::greedy(&digits(70)).unwrap(), [30, 30, 10]);
    assert_eq!(counted::chain(&("ca".repeat(17) + "ba" + &"ca".repeat(16) + "b")).unwrap(), 17);
}

#[test]
fn an_error_knows_the_count() {
    assert_eq!(failure(counted::small("1234567")), (6, vec!["end of input".into()]));
    assert_eq!(failure(counted::large(&digits(101))), (101, vec!["N".into()]));
    assert_eq!(failure(counted::large(&digits(1102))), (1101, vec!["end of input".into()]));
    assert_eq!(failure(counted::grid(&(digits(19) + ";"))), (19, vec!["N".into()]));
    assert_eq!(failure(counted::pairs(&"1:2".repeat(19))), (57, vec!["N".into()]));
}

#[test]
fn prediction_knows_the_counts_of_all_open_calls() {
    for first in [1, 39, 40] {
        assert_eq!(counted::split(&digits(first + 20)).unwrap(), (first, 20));
        let nested = format!("{}({}){}", digits(first - 1), digits(45), digits(20));
        assert_eq!(counted::split(&nested).unwrap(), (first, 20));
    }
    assert_eq!(failure(counted::split(&digits(61))).0, 60);
}

#[test]
fn overlapping_counts_stay_within_the_budget() {
    let lines = counted::lines(&(digits(20_500) + ".")).unwrap();
    assert_eq!((lines.len(), lines[0].len(), lines[20].len()), (21, 1000, 500));
}

#[test]
fn a_prefix_ends_at_the_bound() {
    let input = digits(1200);
    assert_eq!(counted::prefix::large(&input).unwrap(), ((100, 1000, 1), &input[1101..]));
}

#[test]
fn the_children_are_flat_and_have_their_labels() {
    let input = digits(150);
    let tree = counted::tree::large(&input);
    assert_eq!(tree.root().children().count(), 150);
    let large = counted::tree::Large::cast(tree.root()).unwrap();
    assert_eq!((large.head().len(), large.rest().len(), large.last().span().start), (100, 49, 149));
}

#[test]
fn recovery_makes_up_the_missing_rounds() {
    let tree = counted::tree::large("111");
    let large = counted::tree::Large::cast(tree.root()).unwrap();
    assert_eq!((tree.errors().len(), large.head().len(), large.rest().len()), (1, 100, 1));

    let tree = counted::tree::grid("111");
    assert_eq!((tree.errors().len(), tree.root().children().count()), (1, 30));
}
