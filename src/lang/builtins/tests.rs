//! Each function against a naive definition.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::all;
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit, Result};
use crate::lang::{Arena, Type, Value, Word};

fn store(arena: &mut Arena, value: &Value) -> Word {
    let words = match value {
        Value::List(items) | Value::Tuple(items) => items.iter().map(|v| store(arena, v)).collect(),
        Value::Text(text) => text.chars().map(|letter| letter as Word).collect_vec(),
        scalar => return scalar.as_int().unwrap(),
    };
    arena.store(&words).unwrap()
}

fn load(arena: &Arena, of: &Type, word: Word) -> Value {
    let words = || arena.items(word).iter().copied();
    match of {
        Type::List(item) => Value::List(words().map(|word| load(arena, item, word)).collect()),
        Type::Tuple(items) => {
            Value::Tuple(items.iter().zip(words()).map(|(of, w)| load(arena, of, w)).collect())
        }
        Type::Text => Value::Text(words().map(|code| code as u8 as char).collect()),
        Type::Bool => Value::Bool(word == 1),
        _ => Value::Int(word),
    }
}

fn call(name: &str, arguments: &[Value]) -> Result<Value> {
    let types = arguments.iter().map(|value| Type::of(value).unwrap()).collect_vec();
    let mut forms = all().filter(|form| form.name == name);
    let (form, result) = forms.find_map(|form| Some((form, (form.typing)(&types)?))).unwrap();
    let mut arena = Arena::new(&Budget::new());
    let words = arguments.iter().map(|value| store(&mut arena, value)).collect_vec();
    let word = (form.run)(&mut arena, &words, &types)?;
    Ok(load(&arena, &result, word))
}

fn on_ints(name: &str, arguments: &[i64]) -> Result<Value> {
    call(name, &arguments.iter().copied().map(Value::Int).collect_vec())
}

fn list(items: &[i64]) -> Value {
    items.iter().copied().collect()
}

fn rows(rows: impl IntoIterator<Item = Vec<i64>>) -> Value {
    Value::List(rows.into_iter().map(|row| list(&row)).collect())
}

fn naive_partitions(n: i64, cap: i64) -> Vec<Vec<i64>> {
    let with_first = |first| {
        naive_partitions(n - first, first).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    if n == 0 { vec![vec![]] } else { (1..=n.min(cap)).rev().flat_map(with_first).collect() }
}

#[test]
fn partitions_come_in_descending_order() {
    for n in 0..=16 {
        let expected = naive_partitions(n, n);
        assert_eq!(on_ints("partitions", &[n]).unwrap(), rows(expected.clone()));
        for k in 0..=n + 1 {
            let exact = expected.iter().filter(|parts| parts.len() as i64 == k).cloned();
            assert_eq!(on_ints("partitions", &[n, k]).unwrap(), rows(exact), "{n} into {k}");
        }
    }
    assert_eq!(on_ints("partitions", &[i64::MAX, 1]).unwrap(), rows([vec![i64::MAX]]));
}

#[test]
fn huge_lists_are_refused_before_any_work() {
    let sixty: Value = (0..60).collect();
    let results = [
        call("subsets", std::slice::from_ref(&sixty)),
        call("subsets", &[(0..26).collect()]),
        call("permutations", std::slice::from_ref(&sixty)),
        call("combinations", &[sixty.clone(), 30.into()]),
        call("tuples", &[sixty.clone(), 60.into()]),
        call("tuples", &[list(&[1]), i64::MAX.into()]),
        call("cartesian", &[Value::List(vec![sixty; 60])]),
        call("lists", &[list(&[0, 1]), (1..60).collect()]),
        call("lists", &[list(&[0]), (1..20_000).collect()]),
        call("multisets", &[(0..60).collect(), i64::MAX.into()]),
        call("sets", &[(0..60).collect(), (0..60).collect()]),
        call("grids", &[list(&[0, 1]), (1..9).collect(), (1..9).collect()]),
        call("grids", &[list(&[0]), i64::MAX.into(), i64::MAX.into()]),
        on_ints("primes", &[i64::MAX]),
        on_ints("primes", &[3_000_000_000]),
        on_ints("partitions", &[90]),
        on_ints("partitions", &[500]),
        on_ints("partitions", &[i64::MAX]),
        on_ints("partitions", &[i64::MAX, 2]),
        on_ints("partitions", &[30_000, 100]),
        on_ints("partitions", &[i64::MAX, i64::MAX]),
        on_ints("range", &[i64::MIN, i64::MAX, 1]),
    ];
    for (case, result) in results.into_iter().enumerate() {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Limit(Limit::Size), "case {case}");
    }
}

#[test]
fn faults_name_their_cause() {
    let faults = [
        (on_ints("isqrt", &[-4]), "`isqrt(n)` needs n >= 0, but got -4"),
        (on_ints("digits", &[5, 1]), "`digits(n, base)` needs base >= 2, but got 1"),
        (on_ints("divisors", &[0]), "`divisors(n)` needs n >= 1, but got 0"),
        (on_ints("fib", &[93]), "overflow: fib(93) does not fit in 64 bits"),
        (call("min", &[list(&[])]), "`min` of an empty list"),
        (call("index", &[list(&[1]), 2.into()]), "`index` did not find 2"),
        (
            call("remove", &[list(&[1]), (-1).into()]),
            "index -1 is out of range in `remove`: the length is 1",
        ),
    ];
    for (result, message) in faults {
        assert_eq!(result.unwrap_err().message(), message);
    }
}

#[test]
fn extreme_integers_give_a_value_or_an_error() {
    let extremes = [i64::MIN, -1, 0, 1, 2, i64::MAX];
    let mut calls = 0;
    for (form, arity) in itertools::iproduct!(all(), 1..=3) {
        if (form.typing)(&vec![Type::Int; arity]).is_some() {
            for words in std::iter::repeat_n(extremes, arity).multi_cartesian_product() {
                let mut arena = Arena::new(&Budget::new());
                let result = (form.run)(&mut arena, &words, &vec![Type::Int; arity]);
                assert!(result.err().is_none_or(|error| !error.message().is_empty()));
                calls += 1;
            }
        }
    }
    assert!(calls > 1000);
}

proptest! {
    #![proptest_config(crate::game::seeded(256))]

    #[test]
    fn choices_match_itertools(xs in vec(0..9i64, 0..6), k in 0..5usize) {
        let items = || xs.iter().copied();
        let with_k = [list(&xs), (k as i64).into()];
        prop_assert_eq!(call("combinations", &with_k)?, rows(items().combinations(k)));
        let tuples = std::iter::repeat_n(items(), k).multi_cartesian_product();
        prop_assert_eq!(call("tuples", &with_k)?, rows(tuples));
        prop_assert_eq!(call("permutations", &with_k[..1])?, rows(items().permutations(xs.len())));
        let masked = |mask: usize| (0..xs.len()).filter(|i| mask >> i & 1 == 1).map(|i| xs[i]).collect();
        prop_assert_eq!(call("subsets", &with_k[..1])?, rows((0..1 << xs.len()).map(masked)));
    }

    #[test]
    fn lists_of_lists_are_compared_by_their_items(xs in vec(vec(0..3i64, 0..3), 0..7), x in vec(0..3i64, 0..3)) {
        let given = [rows(xs.clone()), list(&x)];
        let items = || xs.iter().cloned();
        prop_assert_eq!(call("sorted", &given[..1])?, rows(items().sorted()));
        prop_assert_eq!(call("unique", &given[..1])?, rows(items().unique()));
        prop_assert_eq!(call("flatten", &given[..1])?, list(&xs.concat()));
        prop_assert_eq!(call("cartesian", &given[..1])?, rows(items().multi_cartesian_product()));
        prop_assert_eq!(call("min", &given[..1]).ok(), items().min().map(|least| list(&least)));
        prop_assert_eq!(call("max", &given[..1]).ok(), items().max().map(|most| list(&most)));
        let places = items().positions(|item| item == x).map(|place| place as i64).collect_vec();
        prop_assert_eq!(call("count", &given)?, Value::Int(places.len() as i64));
        prop_assert_eq!(call("index", &given).ok(), places.first().copied().map(Value::Int));
    }

    #[test]
    fn axes_hold_each_list_once(xs in vec(0..5i64, 0..6), lengths in vec(0..4i64, 0..3)) {
        let given = [list(&xs), list(&lengths)];
        let (items, each) = (|| xs.iter().copied().unique(), || lengths.iter().map(|&k| k as usize));
        let tuples = |k| std::iter::repeat_n(items().collect_vec(), k).multi_cartesian_product();
        prop_assert_eq!(call("lists", &given)?, rows(each().flat_map(tuples)));
        prop_assert_eq!(call("sets", &given)?, rows(each().flat_map(|k| items().combinations(k))));
        let multisets = each().flat_map(|k| items().combinations_with_replacement(k));
        prop_assert_eq!(call("multisets", &given)?, rows(multisets));
    }

    #[test]
    fn features_match_their_definitions(xs in vec(0..3i64, 0..12), width in 1..4usize) {
        let of = |name| call(name, &[list(&xs)]);
        let lengths = |xs: &[i64]| xs.chunk_by(i64::eq).map(|run| run.len() as i64).collect::<Value>();
        prop_assert_eq!(of("runs")?, rows(xs.chunk_by(i64::eq).map(<[_]>::to_vec)));
        prop_assert_eq!(of("run_lengths")?, lengths(&xs));
        prop_assert_eq!(of("counts")?, lengths(&xs.iter().copied().sorted().collect_vec()));
        prop_assert_eq!(of("gaps")?, xs.windows(2).map(|pair| pair[1] - pair[0]).collect());
        prop_assert_eq!(of("prefix_sums")?, (1..=xs.len()).map(|n| xs[..n].iter().sum::<i64>()).collect());
        let inverted = (0..xs.len()).flat_map(|j| (0..j).map(move |i| (i, j))).filter(|&(i, j)| xs[i] > xs[j]);
        prop_assert_eq!(of("inversions")?, Value::Int(inverted.count() as i64));
        let mut left = xs.clone();
        while let Some(place) = left.windows(2).rposition(|pair| pair[0] == pair[1]) {
            left.drain(place..place + 2);
        }
        prop_assert_eq!(of("cancel_pairs")?, list(&left));

        let grid = [rows(xs.chunks_exact(width).map(<[_]>::to_vec))];
        let lines = |line: &dyn Fn(usize) -> usize| {
            let cells = (0..xs.len() / width * width).map(|place| (line(place), xs[place]));
            rows(cells.into_group_map().into_iter().sorted().map(|line| line.1))
        };
        prop_assert_eq!(call("columns", &grid)?, lines(&|place| place % width));
        prop_assert_eq!(call("diagonals", &grid)?, lines(&|place| place / width + place % width));
    }

    #[test]
    fn edits_match_those_of_a_vector(xs in vec(0..4i64, 0..7), i in -1..8i64) {
        let edited = |reach: usize, edit: fn(&mut Vec<i64>, usize)| {
            let place = usize::try_from(i).ok().filter(|&place| place < reach)?;
            let mut copy = xs.clone();
            edit(&mut copy, place);
            Some(list(&copy))
        };
        let given = [list(&xs), i.into(), 9.into()];
        prop_assert_eq!(call("replace", &given).ok(), edited(xs.len(), |xs, i| xs[i] = 9));
        prop_assert_eq!(call("insert", &given).ok(), edited(xs.len() + 1, |xs, i| xs.insert(i, 9)));
        prop_assert_eq!(call("remove", &given[..2]).ok(), edited(xs.len(), |xs, i| _ = xs.remove(i)));
        prop_assert_eq!(call("split", &given[..2])?, rows(xs.split(|&x| x == i).map(<[_]>::to_vec)));
    }

    #[test]
    fn text_is_searched_like_a_string(text in "[ab]{0,9}", sought in "[ab]{1,2}") {
        let given = [Value::Text(text.clone()), Value::Text(sought.clone())];
        prop_assert_eq!(call("count", &given)?, Value::Int(text.matches(&sought).count() as i64));
        prop_assert_eq!(call("index", &given).ok(), text.find(&sought).map(|i| Value::Int(i as i64)));
        let pieces = Value::List(text.split(&sought).map(|piece| Value::Text(piece.into())).collect());
        prop_assert_eq!(&call("split", &given)?, &pieces);
        prop_assert_eq!(&call("join", &[pieces, given[1].clone()])?, &given[0]);
    }

    #[test]
    fn the_mex_is_the_first_gap(full in 0..200i64, others in vec(-3..210i64, 0..40)) {
        let values = others.into_iter().chain(0..full).collect_vec();
        let gap = (0..).find(|value| !values.contains(value)).unwrap();
        prop_assert_eq!(call("mex", &[list(&values)])?, Value::Int(gap));
    }

    #[test]
    fn digits_spell_their_number(n in 0..=i64::MAX, shift in 0..63, base in 2..40i64) {
        let n = n >> shift;
        let digits = on_ints("digits", &[n, base])?.as_ints().unwrap();
        prop_assert!(n == 0 || digits[0] != 0);
        prop_assert_eq!(call("from_digits", &[list(&digits), base.into()])?, Value::Int(n));
        if n > 0 {
            prop_assert_eq!(on_ints("ilog", &[n, base])?, Value::Int(digits.len() as i64 - 1));
            let zeros = digits.iter().rev().take_while(|&&digit| digit == 0).count();
            prop_assert_eq!(on_ints("valuation", &[n, base])?, Value::Int(zeros as i64));
        }
    }

    #[test]
    fn small_arithmetic_matches_a_search(a in -30..30i64, b in -30..30i64, step in 1..5i64) {
        let divisor = (1..=a.abs().max(b.abs())).rfind(|d| a % d == 0 && b % d == 0);
        prop_assert_eq!(on_ints("gcd", &[a, b])?, Value::Int(divisor.unwrap_or(0)));
        prop_assert_eq!(on_ints("lcm", &[a, b])?, Value::Int(divisor.map_or(0, |d| (a * b).abs() / d)));
        let golden = (a as f64 * (1.0 + 5f64.sqrt()) / 2.0).floor();
        prop_assert_eq!(on_ints("floor_phi", &[a])?, Value::Int(golden as i64));
        prop_assert_eq!(on_ints("range", &[a, b, step])?, (a..b).step_by(step as usize).collect());
        let downwards = (b + 1..=a).rev().step_by(step as usize);
        prop_assert_eq!(on_ints("range", &[a, b, -step])?, downwards.collect());
    }
}
