//! One plain example for each detector.

use super::*;
use crate::pattern::{Kind, Periodicity};

#[track_caller]
fn assert_law(table: Table, kind: Kind, sentence: &str) {
    let findings = find(&table);
    let law = findings.best().unwrap_or_else(|| panic!("{findings}"));
    assert_eq!((law.kind(), law.sentence()), (kind, sentence));
}

#[test]
fn a_period_has_its_least_preperiod() {
    let findings =
        find(&sequence(5..=200, |n| if n == 9 { 7 } else { [3, 1, 4, 1, 5][n as usize % 5] }));
    let law = findings.best().unwrap();
    assert_eq!(law.periodicity(), Some(Periodicity { period: 5, preperiod: 10, saltus: 0 }));
    assert_eq!(law.claim(), "sg == (7 if n == 9 else [3, 1, 4, 1, 5][n % 5])");
}

#[test]
fn a_saltus() {
    let table = sequence(0..=200, |n| n / 5 * 3 + [0, 2, 0, 1, 9][n as usize % 5]);
    assert_law(
        table,
        Kind::ArithmeticPeriodic,
        "sg(n) has period 5 and saltus 3 from n = 0 on: sg(n) = 3 * (n / 5) + [0, 2, 0, 1, 9][n % 5].",
    );
}

#[test]
fn a_line_for_each_residue() {
    let table =
        sequence(0..=300, |n| n / 3 * [5, 0, 7][n as usize % 3] + [9, 4, 1][n as usize % 3]);
    assert_law(table, Kind::Residues, "sg(n) = [5, 0, 7][n % 3] * (n / 3) + [9, 4, 1][n % 3].");
}

#[test]
fn an_expression_for_each_residue() {
    let value = |n: i64| {
        let q = n / 5;
        [q.count_ones().into(), 7, q.isqrt(), 7, q ^ 1][n as usize % 5]
    };
    let findings = find(&sequence(0..=600, value));
    let law = findings.best().unwrap();
    assert_eq!(law.kind(), Kind::Residues);
    assert!(
        law.sentence().ends_with("otherwise 7, where r = n % 5, and q = n / 5."),
        "{}",
        law.sentence()
    );
}

#[test]
fn a_recurrence_on_digits() {
    fn value(n: i64) -> i64 {
        if n % 3 == 0 { n / 3 } else { value(2 * (n / 3) + n % 3 - 1) }
    }
    assert_eq!(find(&sequence(0..=500, value)).best().unwrap().kind(), Kind::SelfSimilar);
}

#[test]
fn a_xor_recurrence_with_its_periods() {
    let (mut one, mut next) = (4, 9);
    let table = sequence(1..=150, |_| {
        let value = one;
        (one, next) = (next, (one + 1) ^ (next + 1));
        value
    });
    let sentence = sentence(&table);
    assert!(
        sentence.ends_with("modulo 2, 4, 8, 16, 32 it repeats every 3, 6, 12, 24, 48 steps."),
        "{sentence}"
    );
}

#[test]
fn runs_that_grow_geometrically() {
    let starts = [3, 7, 21, 49, 147, 343, 1029, 2401];
    let table =
        sequence(0..=4000, |n| starts.iter().filter(|&&start| start <= n).count() as i64 % 3);
    assert_law(
        table,
        Kind::Runs,
        "sg(n) = len(terms(n)) % 3, where terms(m) lists those up to m of 3, 7, 21, 49, 147, 343, ... with t[k] = 7 * t[k - 2].",
    );
}

#[test]
fn losing_pairs_alone() {
    let is_pair = |a: i64, b: i64| {
        (a - b) % 3 == 0 && a.min(b) == ((13 * (a - b).pow(2) / 9).isqrt() - (a - b).abs() / 3) / 2
    };
    let noise = |a: i64, b: i64| fastrand::Rng::with_seed((a * b + a + b) as u64).i64(1..9);
    let findings = find(&square(0..=90, |a, b| if is_pair(a, b) { 0 } else { noise(a, b) }));
    let law = findings.best().unwrap();
    assert_eq!((law.claim().subject(), law.kind()), (Quantity::Outcome, Kind::Beatty));
    // The table also fits the floors of k * √61 / 6, which are shorter to write.
    assert!(!law.claim().to_string().contains("61"), "{}", law.claim());
    assert!(!findings.code(Language::Python).unwrap().contains("def sg("));
}

#[test]
fn two_conditions_are_joined_plainly() {
    let cells = iproduct!(0..7, 0..7, 0..7, 0..7).map(|(a, b, c, d)| {
        let noise = fastrand::Rng::with_seed((a + 7 * b + 49 * c + 343 * d) as u64).i64(1..9);
        ([a, b, c, d], if a == c && b == d { 0 } else { noise })
    });
    let sentence = sentence(&numbers(["a", "b", "c", "d"], cells));
    assert!(sentence.contains("a == c") && sentence.contains("b == d"), "{sentence}");
}

#[test]
fn a_few_complementary_pairs_settle_their_irrational() {
    let is_pair = |a: i64, b: i64| {
        let k = (a - b).abs() / 7;
        (a - b) % 7 == 0 && a.min(b) == ((53 * k * k).isqrt() - 5 * k) / 2
    };
    let noise = |a: i64, b: i64| fastrand::Rng::with_seed((a * b + a + b) as u64).i64(1..9);
    let findings = find(&square(0..=100, |a, b| if is_pair(a, b) { 0 } else { noise(a, b) }));
    let law = findings.best().unwrap_or_else(|| panic!("{findings}"));
    assert!(law.sentence().contains("isqrt(u * u + 4 * (q * q))"), "{}", law.sentence());
}

#[test]
fn a_table_that_follows_from_its_lines_says_so() {
    let noise = |n: i64| if n == 0 { 0 } else { fastrand::Rng::with_seed(n as u64).i64(0..99) };
    let findings = find(&square(0..=12, |a, b| noise(a) ^ noise(100 * b)));
    let said = "Each value is the XOR of those at (a, 0) and (0, b).".to_owned();
    assert!(findings.observations().contains(&said), "{findings}");
}

#[test]
fn a_fold_with_an_unknown_function() {
    let cells = iproduct!(0..20, 0..20, 0..4).map(|(a, b, c)| {
        let value = |item: i64| [0, 1, 0, 1, 2, 3, 2][item as usize % 7];
        (vec![[a, c, b].into_iter().collect()], Entry::Number(value(a) ^ value(b)))
    });
    let table = table_of("Test", &["xs"], Quantity::Sg, cells);
    assert_law(table, Kind::Fold, "sg(xs) = xor([[0, 1, 0, 1, 2, 3, 2][x % 7] for x in xs[::2]]).");
}

#[test]
fn lines_that_repeat_each_in_its_own_way() {
    let value =
        |a: i64, b: i64| fastrand::Rng::with_seed((100 * a + b % (a * a % 7 + 2)) as u64).i64(1..9);
    let findings =
        find(&numbers(["a", "b"], iproduct!(0..4, 0..100).map(|(a, b)| ([a, b], value(a, b)))));
    assert!(findings.best().is_none(), "{findings}");
    assert!(findings.laws()[1].claim().to_string().starts_with("a != 1 or sg == "), "{findings}");
}
