//! Holds the algebra of stacks against plain sets.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use super::{NO_COUNTERS, Stacks, Stepper};
use crate::network::{FORMAT, Network, State};

/// Each stack has its top first.
type Plain = BTreeSet<Vec<State>>;

fn stepper() -> Stepper<'static> {
    Stepper::new(Network::new(&[FORMAT, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]))
}

fn build(stepper: &mut Stepper<'_>, plain: &Plain) -> Stacks {
    plain.iter().fold(Stacks::NONE, |all, stack| {
        let one = stack.iter().rfold(Stacks::EMPTY_STACK, |below, &state| stepper.push(state, below));
        stepper.union(all, one)
    })
}

#[test]
fn operations_agree_with_plain_sets_and_equal_sets_are_one_number() {
    let (mut random, mut stepper) = (fastrand::Rng::with_seed(1), stepper());
    let mut random_set = || -> Plain {
        (0..random.u32(..7)).map(|_| (0..random.u32(..4)).map(|_| random.u32(1..4)).collect()).collect()
    };
    for _ in 0..2000 {
        let (left, right) = (random_set(), random_set());
        let (one, other) = (build(&mut stepper, &left), build(&mut stepper, &right));
        assert_eq!(one == other, left == right);
        assert_eq!(stepper.has_empty_stack(one), left.contains(&Vec::new()));
        assert_eq!(stepper.union(one, other), build(&mut stepper, &(&left | &right)));
        assert_eq!(stepper.difference(one, other), build(&mut stepper, &(&left - &right)));
        let grafted = left.iter().flat_map(|upper| right.iter().map(|lower| [&upper[..], lower].concat()));
        assert_eq!(stepper.graft(one, other), build(&mut stepper, &grafted.collect()));
    }
}

#[test]
fn deep_stacks_take_linear_work_and_no_recursion() {
    const DEPTH: u64 = 50_000;
    let mut stepper = stepper();
    let [one, other] = [1, 2]
        .map(|bottom| build(&mut stepper, &Plain::from([(0..DEPTH).map(|_| 3).chain([bottom]).collect()])));
    let both = stepper.union(one, other);
    assert_eq!(stepper.difference(both, one), other);
    assert!(stepper.work() < 5 * DEPTH);
}

#[test]
fn nothing_is_computed_past_the_work_limit() {
    let mut stepper = stepper();
    let [one, other] = [1, 2].map(|state| stepper.push(state, Stacks::EMPTY_STACK));
    stepper.set_work_limit(0);
    assert_eq!(stepper.union(one, other), Stacks::NONE);
    assert!(stepper.is_exhausted());
}

#[test]
fn a_set_outlives_all_others_with_its_counts() {
    let build = |stepper: &mut Stepper<'_>| {
        let bottom = build(stepper, &Plain::from([vec![1, 2], vec![1, 3, 2], vec![]]));
        (1..5).fold(bottom, |all, count| {
            let counters = stepper.with_count(count, NO_COUNTERS);
            let frame = stepper.frame(7, counters);
            let more = stepper.push(frame, bottom);
            stepper.union(all, more)
        })
    };
    let mut stepper = stepper();
    (10..5000).fold(Stacks::EMPTY_STACK, |below, state| stepper.push(state, below));
    let (kept, bytes) = (build(&mut stepper), stepper.memory.bytes());
    let kept = stepper.forget_all_but(kept);
    assert!(stepper.memory.bytes() < bytes / 10);
    assert_eq!(kept, build(&mut stepper));
}
