use itertools::{Itertools, iproduct};
use num_bigint::BigUint;

use super::*;
use crate::budget::Budget;

const X: Track = Track(0);
const Y: Track = Track(2);
const Z: Track = Track(4);

fn logics() -> impl Iterator<Item = Logic> {
    let all = [(2, 0), (3, 0), (10, 0), (1, 1), (2, 1), (3, 1), (2, 2), (3, 2), (3, -1), (4, -1)];
    all.into_iter().map(|(a, b)| Logic::new(Numeration { a, b }, &Budget::new()))
}

#[test]
fn the_legal_strings_are_the_numbers_in_order() {
    for logic in logics() {
        let numbers = logic.universe([X]).unwrap().first(12, 300).unwrap();
        assert_eq!(numbers.concat(), (0..300).collect_vec(), "{}", logic.numeration);
        let large = BigUint::from(7u8).pow(60);
        assert_eq!(logic.numeration.value(&logic.numeration.digits(&large)), large);
    }
}

#[test]
fn linear_relations_agree_with_arithmetic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (logic, _) in iproduct!(logics().collect_vec(), 0..6) {
        let factors = [0; 2].map(|_| random.i64(1..=3) * if random.bool() { 1 } else { -1 });
        let constant = random.i64(-60..=60);
        let term =
            LinearTerm::from(X).times(factors[0]).plus(&LinearTerm::from(Y).times(factors[1]));
        for predicate in [Predicate::Zero, Predicate::NotNegative] {
            let relation = logic.relation(&term.offset(constant), predicate).unwrap().unwrap();
            let far = random.i64(0..1 << 50);
            let near_the_line =
                (0..8).map(|off| (far, (far * factors[0] / factors[1]).abs() + off));
            for (x, y) in iproduct!(0..45, 0..45).chain(near_the_line) {
                let sum = factors[0] * x + factors[1] * y + constant;
                let holds = sum == 0 || sum > 0 && predicate == Predicate::NotNegative;
                let said = relation.output(&[x as u64, y as u64]) != 0;
                assert_eq!(said, holds, "{factors:?} {constant} at {x}, {y}: {}", logic.numeration);
            }
        }
    }
}

#[test]
fn a_witness_may_be_longer_than_the_other_numbers() {
    for logic in logics() {
        let far_above = logic.less(&LinearTerm::from(X).offset(1 << 40), &Y.into()).unwrap();
        let all = logic.universe([X]).unwrap();
        assert!(all.is_within(&far_above.onto(&[X]).unwrap()).unwrap());
        assert_eq!(far_above.last_for(&[0]).map(|y| y > 1 << 40), Some(true));
    }
}

#[test]
fn tuples_are_counted_listed_and_ordered() {
    for logic in logics() {
        let sum = logic.equal(&LinearTerm::from(X).plus(&Y.into()), &Z.into()).unwrap();
        assert_eq!(sum.count().unwrap(), None);
        assert_eq!(sum.last_for(&[u64::MAX, u64::MAX]), Some(2 * u128::from(u64::MAX)));
        let below = |bound: i64| sum.and(&logic.less(&Z.into(), &bound.into()).unwrap()).unwrap();
        assert_eq!(below(1 << 40).count().unwrap(), Some(((1u128 << 79) + (1 << 39)).into()));
        assert_eq!(below(100).greatest(Y).unwrap(), Some(99u8.into()));
        let listed = below(5).all(15).unwrap().unwrap().into_iter().sorted().collect_vec();
        let expected = iproduct!(0..5, 0..5).map(|(x, y)| vec![x, y, x + y]).filter(|t| t[2] < 5);
        assert_eq!(listed, expected.collect_vec());
        assert_eq!(below(5).all(14).unwrap(), None);
        let rest = sum.minus(&below(1000)).unwrap();
        assert_eq!(rest.least(&[Y, X]).unwrap().unwrap().0, [0u32.into(), 1000u32.into()]);
    }
}

#[test]
fn an_automaton_that_minds_leading_zeros_is_refused() {
    let logic = Logic::new(Numeration::BINARY, &Budget::new());
    let even_length = &mut |_, key: &[i32], _, next: &mut Vec<i32>| next.push(key[0] ^ 1);
    assert!(logic.automaton(&[X], &[0], even_length, &|key| key[0] as u64).is_err());
}
