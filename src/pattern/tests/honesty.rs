//! What has no law gets none.

use itertools::Itertools;
use rayon::prelude::*;

use super::*;
use crate::pattern::Conclusion;

/// Noise of many shapes: few or many values, even or skewed, in runs or not, on one axis or two.
fn random_table(seed: u64) -> Table {
    let mut random = fastrand::Rng::with_seed(seed);
    let (most, length) =
        ([1, 2, 3, 7, 20, 100][random.usize(..6)], [30i64, 60, 200, 1000, 3000][random.usize(..5)]);
    let (style, mut last) = (random.u8(..5), 0);
    let mut value = |n: i64| {
        last = match style {
            0 => random.i64(0..=most).min(random.i64(0..=most)).min(random.i64(0..=most)),
            1 if random.u8(..4) > 0 => last,
            2 => random.i64(0..=n),
            _ => random.i64(0..=most),
        };
        last
    };
    match seed % 3 {
        0 => numbers(
            ["a", "b"],
            iproduct!(0..=length.isqrt(), 0..=length.isqrt()).map(|(a, b)| ([a, b], value(a + b))),
        ),
        _ => sequence(0..=length, value),
    }
}

/// The same on lists, words, grids, trees and graphs. In a third of the tables losses are rare.
fn random_structures(seed: u64) -> Table {
    let mut random = fastrand::Rng::with_seed(seed);
    let (ty, axes) = [
        ("[nat]", ["lists(0..=3, 1..=4)", "multisets(1..=6, 1..=5)", "lists(0..=9, 1..=2)"]),
        ("text", ["words('ab', 1..=6)", "words('ab', 1..=9)", "words('abc', 1..=5)"]),
        ("graph", ["rooted_trees(7)", "rooted_trees(9)", "trees(11)"]),
        ("graph", ["graphs(5)", "graphs(6)", "trees(9)"]),
        ("[[nat]]", ["grids(0..=1, 1..=2, 1..=4)", "grids(0..=1, 3, 3)", "grids(0..=3, 2, 2)"]),
    ][seed as usize % 5];
    let (most, style) = ([1, 2, 3, 7, 20][random.usize(..5)], random.u8(..3));
    positions(ty, axes[random.usize(..3)], |_| match style {
        0 => (0..3).map(|_| random.i64(0..=most)).min().unwrap(),
        1 => i64::from(random.u8(..12) > 0) * random.i64(1..=most),
        _ => random.i64(0..=most),
    })
}

#[test]
fn random_tables_have_no_law() {
    for table in (0..3).map(random_table).chain((0..3).map(random_structures)) {
        let findings = find(&table);
        assert!(findings.laws().is_empty(), "{findings}");
    }
}

#[test]
#[ignore = "takes many minutes; run it with --release"]
fn three_hundred_random_tables_have_no_law_at_the_default_effort() {
    let has_law = |&seed: &u64| {
        let table = if seed % 3 == 0 { random_table(seed / 3) } else { random_structures(seed) };
        let findings =
            Finder::new().with_budget(&Budget::new().with_threads(1)).in_table(&table).unwrap();
        findings.laws().iter().for_each(|law| eprintln!("seed {seed}: {}", law.sentence()));
        !findings.laws().is_empty()
    };
    assert_eq!((3000..3300).into_par_iter().filter(has_law).collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn a_formula_that_only_spells_out_a_few_runs_is_no_law() {
    // Its losses are 0..=14 and 106..=108, which `(n - 1) * (n - 1) / 2 % 106 == 0` nearly gives.
    let findings = Finder::new().unmetered().in_table(&random_table(46)).unwrap();
    assert!(findings.laws().is_empty(), "{findings}");

    let steps = find(&sequence(1..=100, |n| n.ilog2().into()));
    assert!(steps.laws().iter().any(|law| law.claim().subject() == Quantity::Sg), "{steps}");
}

#[test]
fn losses_that_thin_out_are_not_said_to_end() {
    // Each value is drawn from 0 to n, and the last zero happens to be at 19.
    let findings = find(&random_table(269));
    assert!(findings.laws().is_empty(), "{findings}");
    assert!(findings.observations()[0].ends_with("n = 0, 1, 4, 5, 12, 19."), "{findings}");
}

#[test]
fn one_wrong_cell_near_the_end_rules_a_law_out() {
    let findings = find(&sequence(0..=200, |n| if n == 190 { 4 } else { n % 3 + 1 }));
    assert!(findings.laws().iter().all(|law| law.claim().subject() != Quantity::Sg), "{findings}");
}

#[test]
fn exceptions_that_run_to_the_end_of_an_axis_rule_a_law_out() {
    let lists = (0..=8).flat_map(|n| itertools::repeat_n(0..2i64, n).multi_cartesian_product());
    let cells = lists.map(|list| {
        let is_odd_one = list.len() % 2 == 0 && !list.contains(&1);
        let value = if is_odd_one { 9 } else { list.iter().sum() };
        (vec![list.into_iter().collect()], Entry::Number(value))
    });
    let findings = find(&table_of("Test", &["xs"], Quantity::Sg, cells));
    let mut laws = findings.laws().iter().filter(|law| law.claim().subject() == Quantity::Sg);
    assert!(laws.all(|law| law.exceptions <= 1), "{findings}");
}

#[test]
fn too_little_data_is_told_from_no_law() {
    let few = find(&sequence(0..=7, |n| n % 2));
    assert_eq!(few.conclusion(), Conclusion::TooLittleData);
    assert!(few.code(Language::Python).unwrap_err().message().starts_with("Too little data"));

    let mut random = fastrand::Rng::with_seed(1);
    let noise = find(&sequence(0..=99, |n| if n == 13 { 0 } else { random.i64(1..=50) }));
    assert_eq!(noise.conclusion(), Conclusion::NoLaw);
    assert_eq!(noise.observations()[0], "Only n = 13 is losing.");
    assert!(noise.to_string().contains("Tried:"));
}

#[test]
fn text_that_code_could_not_spell_is_not_searched() {
    assert_eq!(find(&crate::table::samples::hostile()).conclusion(), Conclusion::Unsuitable);
}

#[test]
fn values_that_keep_growing_get_no_table_of_their_successors() {
    let twos = |n: i64| i64::from(n.trailing_zeros());
    let value = |a, b| if twos(a) == twos(b) { 0 } else { twos(a).min(twos(b)) + 1 };
    let findings = find(&square(1..=48, value));
    assert!(
        findings.laws().iter().all(|law| !law.claim().to_string().contains("][sg(")),
        "{findings}"
    );
}

#[test]
fn a_table_larger_than_the_detectors_see_is_tested_to_its_end() {
    let last = crate::pattern::evidence::MOST_HELD as i64 + 500;
    let findings =
        find(&sequence(1..=last, |n| n.trailing_zeros() as i64 + 1 + i64::from(n == last)));
    assert!(findings.laws().iter().all(|law| law.claim().subject() != Quantity::Sg), "{findings}");
}

#[test]
fn a_thin_table_gives_no_law_for_what_it_did_not_see() {
    let thin = find(&numbers(["a", "b"], iproduct!(0..3, 0..60).map(|(a, b)| ([a, b], a + b))));
    assert_eq!(thin.best().unwrap().claim().conditions(), ["a <= 2"]);

    let short =
        find(&positions("[nat]", "lists(0..=9, 1..=2)", |p| p.as_ints().unwrap().iter().sum()));
    assert_eq!(short.best().unwrap().claim().conditions(), ["len(p) <= 2"]);

    let sum = |p: &Value| p.as_ints().unwrap().iter().sum();
    let sparse = find(&positions("[nat]", "multisets(0..=5, [1, 3, 5])", sum));
    assert!(
        sparse.best().unwrap().claim().conditions().contains(&"len(p) <= 5".into()),
        "{sparse}"
    );
}

#[test]
fn a_law_ends_where_it_disagrees_with_the_moves() {
    // No number in these rules tells that the last one starts at 10000.
    let moves = r#"(for: "k in 1..=2", to: "n - k"), (if: "isqrt(isqrt(n)) > 9", to: "n - 3")"#;
    let mut game = game("n", moves, "n=0..=60");
    let findings = finder().in_game(&mut game).unwrap();
    let claim = findings.best().unwrap().claim();
    assert_eq!(claim, "sg == n % 3");
    assert_eq!(claim.conditions(), ["n <= 9999"]);
    assert!(findings.warnings()[0].ends_with("moves at n = 10000."), "{findings}");
}
