use std::iter;

use num_bigint::BigUint;
use proptest::prelude::*;

use super::FibonacciTree;
use super::count::{count_downwards, count_upwards};
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit};
use crate::game::Nimber;

fn tree(p: u64, q: u64, n: u64) -> FibonacciTree {
    FibonacciTree::new(p, q, n).unwrap()
}

/// `a[1], a[2], ...` by the recurrence.
fn weights(p: u64, q: u64) -> impl Iterator<Item = u128> {
    let first = (u128::from(p), u128::from(q));
    iter::successors(Some(first), |&(a, b)| Some((b, (a ^ b) + 1))).map(|(a, _)| a)
}

fn path_length() -> impl Strategy<Value = u64> {
    (0..64u32, any::<u64>()).prop_map(|(shift, bits)| (bits >> shift).max(1))
}

#[test]
fn periods_and_carries_hold_for_all_small_starts() {
    for bits in 1..=5 {
        let modulus = 1u64 << bits;
        for (p, q) in itertools::iproduct!(1..=modulus, 1..=modulus) {
            let residues: Vec<_> = weights(p, q).map(|a| a as u64 % modulus).take(200).collect();
            let period = (1..).find(|&period| residues[period..][..2] == residues[..2]).unwrap();
            assert_eq!(tree(p, q, 1).period(bits), Some(period as u128), "{p} {q} {bits}");
            let carries = (3..3 + period as u128).filter(|&i| residues[i as usize - 1] == 0);
            assert_eq!(tree(p, q, 1).carries(bits), Some(carries.collect()), "{p} {q} {bits}");
        }
    }
    assert_eq!([0, 65].map(|bits| tree(1, 2, 1).period(bits)), [None, None]);
}

#[test]
fn known_counts() {
    let budget = Budget::new();
    let exact = |p, q, n| tree(p, q, n).count_moves_to(Nimber::ZERO, &budget).unwrap().to_string();
    assert_eq!(exact(2, 3, 94), "2039518882885208643");
    assert_eq!(exact(1, 2, 200), "8123834827055919223546286503698348837971");
    let last_digits = tree(2, 3, 94).count_moves_to_mod_1e18(Nimber::ZERO, &budget);
    assert_eq!(last_digits.unwrap(), 39518882885208643);
}

#[test]
fn the_width_follows_the_weights() {
    let (tree, budget) = (tree(2049, 2046, 6), Budget::new());
    assert_eq!(tree.weight(), 8192);
    let count = tree.count_moves_to_mod_1e18(Nimber::ZERO, &budget).unwrap();
    assert_eq!(tree.count_moves_to(Nimber::ZERO, &budget).unwrap(), count.into());
}

#[test]
fn what_cannot_be_held_is_refused() {
    let budget = Budget::new();
    let kind = |tree: FibonacciTree| tree.count_moves_to(Nimber::ZERO, &budget).unwrap_err().kind();
    assert_eq!(kind(tree(u64::MAX - 1, 1, 3)), ErrorKind::Limit(Limit::Size));
    assert_eq!(kind(tree(1, 2, u64::MAX)), ErrorKind::Limit(Limit::Memory));
    assert!(FibonacciTree::new(1, 0, 1).is_err());
}

proptest! {
    #![proptest_config(crate::game::seeded(64))]

    #[test]
    fn the_weight_follows_the_recurrence(p in path_length(), q in path_length(), n in 1..5000u64) {
        prop_assert_eq!(Some(tree(p, q, n).weight()), weights(p, q).nth(n as usize - 1));
    }

    #[test]
    fn far_weights_obey_the_recurrence_and_the_bound(
        p in path_length(), q in path_length(), n in path_length(),
    ) {
        let n = n.max(3);
        let weight = |n| tree(p, q, n).weight();
        prop_assert_eq!(weight(n), (weight(n - 1) ^ weight(n - 2)) + 1);
        prop_assert!(weight(n) < tree(p, q, n).weight_bound());
    }

    #[test]
    fn a_period_has_one_or_three_carries(p in path_length(), q in path_length(), bits in 1..=64u32) {
        let count = tree(p, q, 1).carries(bits).unwrap().len();
        let expected: &[usize] = if p & q & 1 == 1 { &[0] } else if bits == 1 { &[2] } else { &[1, 3] };
        prop_assert!(expected.contains(&count));
    }

    #[test]
    fn the_period_is_the_least(p in path_length(), q in path_length(), bits in 2..=60u32) {
        let period = tree(p, q, 1).period(bits).unwrap() as u64;
        let pair = |n: u64| [n, n + 1].map(|n| tree(p, q, n).weight() % (1 << bits));
        prop_assert_eq!(pair(1 + period), pair(1));
        for prime in [2, 3].into_iter().filter(|&prime| period.is_multiple_of(prime)) {
            prop_assert_ne!(pair(1 + period / prime), pair(1));
        }
    }

    #[test]
    fn both_counts_and_the_list_agree(p in 1..40u64, q in 1..40u64, n in 1..120u64, target in 0..9u64) {
        let (tree, budget) = (tree(p, q, n), Budget::new());
        let (weights, _memory) = tree.weights(&budget).unwrap();
        let exact: BigUint =
            count_downwards(&weights, target + 1, 0, &budget, |sum, more| *sum += more).unwrap();
        let last_digits = count_upwards(&weights, target as usize + 1, 2048, &budget).unwrap();
        prop_assert_eq!(&exact % 10u64.pow(18), last_digits.into());
        let listed = tree.moves_to(Nimber(target), 20, &budget).unwrap();
        prop_assert_eq!(BigUint::from(listed.len()), exact.min(20u8.into()));
    }
}
