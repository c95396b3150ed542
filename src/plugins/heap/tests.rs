use std::sync::Arc;

use super::*;
use crate::budget::Budget;
use crate::engine::period::Period;
use crate::error::{ErrorKind, Limit};
use crate::game::{Nimber, Region};
use crate::lang::Value;
use crate::plugins::{Check, FastPath, Oracle, Query};
use crate::rules::GameFile;

fn game(moves: &str) -> Rules {
    let file = match moves.starts_with('(') {
        true => GameFile::parse("test", &format!(r#"Game(state: ["n"], moves: [{moves}])"#)),
        false => GameFile::load(moves),
    };
    file.unwrap().rules(&Budget::new()).unwrap()
}

fn heap(size: i64) -> Query {
    Query::Position(vec![Value::Int(size)])
}

fn proved_period(moves: &str) -> Option<(usize, usize)> {
    let mut sequence = Sequence::of(&game(moves))?;
    sequence.reach(600, &Budget::new()).unwrap();
    sequence.prove();
    sequence.period().map(|Period { preperiod, period }| (preperiod, period))
}

#[test]
fn splitting_agrees_with_the_graph_engine() {
    Check::of_plugin(Arc::new(Splitting(None))).assert_holds();
}

#[test]
fn fixed_amounts_agree_with_the_graph_engine() {
    Check::of_plugin(Arc::new(FixedAmounts(None))).assert_holds();
}

#[test]
fn every_spelling_of_a_game_reads_as_the_same_moves() {
    let spellings = [
        ("0.77", "kayles"),
        ("0.77", r#"(for: "i in 0..n, j in i + 1..=min(n, i + 2)", split: "[n - j, i]")"#),
        ("0.77", r#"(for: "a in 0..n, b in 0..=a", if: "1 <= n - a - b <= 2", split: "[a, b]")"#),
        ("0.04", r#"(for: "a in 1..n, b in 1..=a", if: "a + b + 2 == n", split: "[a, b]")"#),
        ("0.07", r#"(for: "i in 1..n", split: "[i - 1, n - i - 1]")"#),
        ("0.137", r#"(for: "c in 1..=n", split: "[max(0, c - 2), max(0, n - c - 1)]")"#),
        ("0.[3]", r#"(for: "m in 0..n", to: "m")"#),
        ("grundy", r#"(for: "a in 1..n", if: "a != n - a", split: "[n - a, a]")"#),
        ("grundy", r#"(for: "a in 1..=(n - 1) / 2", split: "[a, n - a]")"#),
        ("grundy", r#"(for: "a in n / 2 + 1..n, b = n - a", split: "[a, b]")"#),
    ];
    for (one, other) in spellings {
        let [a, b] =
            [one, other].map(|moves| splitting::source(&game(moves)).expect(moves).fingerprint(0));
        assert_eq!(a, b, "{one} and {other}");
    }
}

#[test]
fn rules_that_miss_both_shapes_are_refused() {
    for moves in [
        "0.F6",
        r#"(for: "k in 1..=n / 2", to: "n - k")"#,
        r#"(for: "k in 1..=n", if: "gcd(n, k) == 1", to: "n - k")"#,
        r#"(for: "k in [j for j in 1..=9 if 2 * j <= n]", to: "n - k")"#,
        r#"(for: "k in [1, 2]", to: "n - k - n % 2")"#,
        r#"(for: "k in [0, 1]", to: "n - k")"#,
        r#"(for: "a in 0..n", split: "[a, n - a]")"#,
        r#"(for: "a in 1..n / 3", split: "[a, n - a]")"#,
        r#"(for: "a in 1..n / 2", split: "[a, n - 2 * a]")"#,
        r#"(for: "a in 1..n", if: "a % 2 == 1", split: "[a, n - a]")"#,
    ] {
        assert!(source_of(&game(moves)).is_none(), "{moves}");
    }
}

#[test]
fn a_period_is_proved_only_under_a_theorem() {
    // The first three are in Winning Ways, chapter 4.
    assert_eq!(proved_period("kayles"), Some((71, 12)));
    assert_eq!(proved_period("0.137"), Some((52, 34)));
    assert_eq!(proved_period(r#"(for: "k in [2, 4, 7]", to: "n - k")"#), Some((8, 3)));
    // Each of these looks periodic for hundreds of heaps, and is not covered.
    for moves in [
        r#"(for: "k in [1, 1000]", to: "n - k")"#,
        r#"(to: "n - 1"), (if: "n >= 1000", to: "n - 2")"#,
        r#"(to: "n - 1"), (if: "n == 1000", to: "0")"#,
        r#"(for: "k in 1..=n", if: "k % 2 == 1 or k == 1e6", to: "n - k")"#,
        r#"(for: "a in 1..n", split: "[a, n - a]"), (if: "n % 1000 == 999", to: "n - 2")"#,
    ] {
        assert_eq!(proved_period(moves), None, "{moves}");
    }
    let misere = GameFile::load("kayles").unwrap().misere().unwrap().rules(&Budget::new()).unwrap();
    for rules in [misere, game("grundy"), game("0.F6"), game("0.[3]"), game("subtract-a-square")] {
        assert_eq!(period_theorem(&rules), None, "{rules:?}");
    }
}

#[test]
fn a_proved_period_gives_the_values_and_moves_that_the_graph_engine_does() {
    let budget = Budget::new();
    for moves in ["kayles", "0.34", "4.3", r#"(for: "k in [2, 4, 7, 7]", to: "n - k")"#] {
        let rules = game(moves);
        let (mut sequence, mut oracle) =
            (Sequence::of(&rules).unwrap(), Oracle::new(rules, &budget));
        sequence.value(&heap(1 << 60), &budget).unwrap().unwrap();
        assert_eq!(sequence.len(), 256, "{moves}");
        let filled = sequence.fill(&Region::new([5..=330]), &budget).unwrap().unwrap();
        for size in [5, 100, 300, 329, 330] {
            let position = oracle.position(&heap(size)).unwrap().unwrap();
            assert_eq!(filled.get(&[size]), oracle.value(&[(position.clone(), 1)]).ok());
            let options = oracle.options(&position).unwrap();
            for target in (0..4).map(Nimber) {
                let count =
                    options.iter().filter(|parts| oracle.value(parts).unwrap() == target).count();
                let found = sequence.moves_to(&heap(size), target, 1000, &budget).unwrap().unwrap();
                assert_eq!(
                    (found.count, found.listed.len()),
                    (Some(count.into()), count),
                    "{moves} {size}"
                );
                for parts in found.listed.into_iter().filter_map(|step| step.to) {
                    let value = |(fields, _): (Vec<Value>, u64)| {
                        sequence.get(fields[0].as_int().unwrap() as u64).map(Nimber)
                    };
                    assert_eq!(parts.into_iter().map(value).sum::<Option<Nimber>>(), Some(target));
                }
            }
        }
    }
}

#[test]
fn huge_amounts_are_left_to_an_engine() {
    let mut sequence = Sequence::of(&game(r#"(for: "k in [1e9, 3e9 + 1]", to: "n - k")"#)).unwrap();
    assert_eq!(sequence.value(&heap(100_000_000_000), &Budget::new()).unwrap(), None);
}

#[test]
fn a_run_takes_at_most_four_bytes_a_heap_and_obeys_the_limit() {
    let reach = |bytes| {
        Sequence::of(&game("0.454")).unwrap().reach(400_000, &Budget::new().with_max_memory(bytes))
    };
    assert!(reach(4 * 400_000).unwrap());
    assert_eq!(reach(400_000).unwrap_err().kind(), ErrorKind::Limit(Limit::Memory));
}
