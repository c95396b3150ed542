//! The meaning of the operations on lists.

use itertools::Itertools;

use super::{ListItems, Op};
use crate::lang::numbers;

pub(super) fn digits(number: i64, base: i64) -> Option<ListItems> {
    let rest = |&left: &i64| (left >= base).then(|| left / base);
    let mut digits: ListItems = (number >= 0 && base >= 2)
        .then(|| std::iter::successors(Some(number), rest).map(|left| left % base).collect())?;
    digits.reverse();
    Some(digits)
}

pub(super) fn parts(op: Op, number: u64) -> Option<ListItems> {
    if op == Op::Zeckendorf {
        return Some(sorted(numbers::zeckendorf(number).map(|term| term as i64).collect()));
    }
    let factors = (number > 0).then(|| numbers::factors(number))?;
    let factors: ListItems = factors.into_iter().map(|factor| factor as i64).collect();
    Some(if op == Op::Factors { factors } else { run_lengths(&factors) })
}

fn sorted(mut items: ListItems) -> ListItems {
    items.sort_unstable();
    items
}

fn run_lengths(items: &[i64]) -> ListItems {
    items.chunk_by(i64::eq).map(|run| run.len() as i64).collect()
}

/// A list from a list.
pub(super) fn rearranged(op: Op, items: &[i64]) -> Option<ListItems> {
    let each = items.iter().copied();
    Some(match op {
        Op::Sorted => sorted(items.into()),
        Op::Reversed => each.rev().collect(),
        Op::Rest => each.skip(1).collect(),
        Op::Front => items[..items.len().saturating_sub(1)].into(),
        Op::AfterZero => [0].into_iter().chain(each).collect(),
        Op::Distinct => (0..items.len())
            .filter(|&place| !items[..place].contains(&items[place]))
            .map(|place| items[place])
            .collect(),
        Op::Counts => run_lengths(&sorted(items.into())),
        Op::RunLengths => run_lengths(items),
        Op::Pieces => items.split(|&item| item == 0).map(|piece| piece.len() as i64).collect(),
        Op::Cancelled => each.fold(ListItems::new(), |mut left, item| {
            if left.last() == Some(&item) {
                left.pop();
            } else {
                left.push(item);
            }
            left
        }),
        Op::PairXors => (0..items.len())
            .flat_map(|later| items[..later].iter().map(move |item| item ^ items[later]))
            .collect(),
        Op::Gaps => {
            items.windows(2).map(|two| two[1].checked_sub(two[0])).collect::<Option<_>>()?
        }
        Op::PrefixSums => {
            let mut sum = Some(0i64);
            let add = |item| {
                sum = sum?.checked_add(item);
                sum
            };
            each.map(add).collect::<Option<_>>()?
        }
        _ => return None,
    })
}

/// A number from a list, and perhaps from another number.
pub(super) fn reduced(op: Op, items: &[i64], other: i64) -> Option<i64> {
    let mut each = items.iter().copied();
    let largest = || items.iter().copied().fold(0, i64::max);
    let has_digits = |least: i64| other >= least && items.iter().all(|&item| item >= 0);
    match op {
        Op::Index => items.get(usize::try_from(other).ok()?).copied(),
        Op::Last => each.next_back(),
        Op::Len => Some(items.len() as i64),
        Op::Count => Some(each.filter(|&item| item == other).count() as i64),
        Op::Find => Some(each.take_while(|&item| item != other).count() as i64),
        Op::Sum => each.try_fold(0, i64::checked_add),
        Op::Product => each.try_fold(1, i64::checked_mul),
        Op::XorAll => Some(each.fold(0, |all, item| all ^ item)),
        Op::GcdAll => each.try_fold(0, |all, item| Op::Gcd.binary(all, item)),
        Op::Largest => Some(largest()),
        Op::Smallest => each.min(),
        Op::Mex => (0..).find(|missing| !items.contains(missing)),
        Op::Inversions => Some(each.array_combinations().filter(|[a, b]| a > b).count() as i64),
        Op::Carryless if has_digits(2) => {
            let places = std::iter::successors(Some(1), |&unit: &i64| unit.checked_mul(other));
            let largest = largest();
            places.take_while(|&unit| unit <= largest).try_fold(0i64, |sum, unit| {
                let digit = items.iter().map(|item| item / unit % other).sum::<i64>() % other;
                sum.checked_add(digit.checked_mul(unit)?)
            })
        }
        Op::Balanced if has_digits(1) => {
            let ones = |bit| items.iter().map(|item| item >> bit & 1).sum::<i64>();
            Some(
                (0..i64::BITS - largest().leading_zeros()).all(|bit| ones(bit) % other == 0).into(),
            )
        }
        _ => None,
    }
}
