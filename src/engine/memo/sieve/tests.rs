//! The sieve against the `graph` engine.

use fastrand::Rng;
use itertools::Itertools;
use proptest::prelude::*;

use super::{OutcomeSieve, Shifts};
use crate::budget::Budget;
use crate::engine::GraphEngine;
use crate::engine::memo::{Combiner, PackedMemo};
use crate::engine::valuation::Winner;
use crate::game::{Game, Outcome, Play, Region};
use crate::rules::GameFile;

/// A rule's clauses, and what it leaves of the fields `x` and `y`.
type ShiftRule = (&'static str, &'static str, &'static str);

const SHIFTS: [ShiftRule; 10] = [
    ("k in 1..=isqrt(x)", "x - k * k", "y"),
    ("k in [1, 3, 64, 200, 8191, 8192, 8260]", "x - k", "y"),
    ("k in 2..=30", "x - k ** 3", "y"),
    ("k in 1..=x", "x - k", "y"),
    ("m in 0..x", "m", "y"),
    ("p in primes(x)", "x - p", "y"),
    ("k in 1..=min(x / 3, y)", "x - 3 * k", "y - k"),
    ("k in 2..=x, s in 0..=y / k", "x - k", "y - s * k"),
    ("k in 3..=x, t in range(0, y + 1, k)", "x - k", "y - t"),
    ("(i, j) in [(1, 2), (2, 1), (0, 65)]", "x - i", "y - j"),
];

/// Their amounts depend on the position, or they add to a field.
const OTHERS: [ShiftRule; 5] = [
    ("k in 1..=min(x / 2, 5)", "x - k", "y"),
    ("k in 1..min(x, 4)", "x - k", "y"),
    ("if x % 2 == 1", "x / 2", "y"),
    ("k in 1..=3, if (x + k) % 3 != 0", "x - k", "y"),
    ("if y < 2", "x - 2", "y + 1"),
];

/// Tells whether a sieve was made.
fn agrees(seed: u64) -> bool {
    let mut random = Rng::with_seed(seed);
    let corner = random
        .choice([&[9000][..], &[9000], &[70, 9], &[5, 140], &[3, 5, 66], &[7, 6, 5]])
        .unwrap();
    let (width, has_others) = (corner.len(), random.u8(..3) == 0);
    let names = &["a", "b", "c"][..width];
    let mut rule = |choices: &[ShiftRule]| {
        let (clauses, first, second) = *random.choice(choices).unwrap();
        let x = random.usize(..width);
        let y = (x + random.usize(1..width.max(2))) % width;
        let left = |at| {
            if at == x {
                first
            } else if at == y {
                second
            } else {
                names[at]
            }
        };
        let rule = format!("(for: \"{clauses}\", to: \"({})\")", (0..width).map(left).join(", "));
        rule.replace('x', names[x]).replace('y', names[y])
    };
    let (shifts, others) =
        if width == 1 { (&SHIFTS[..3], &OTHERS[..4]) } else { (&SHIFTS[..], &OTHERS[..]) };
    let moves = [rule(shifts), rule(if has_others { others } else { shifts })].join(", ");
    let valid =
        random.choice(["", "", r#"valid: "a >= 1","#, r#"valid: "2 * a <= 17000","#]).unwrap();
    let play = random.choice(["Normal", "Misere"]).unwrap();
    let text = format!("(state: {names:?}, turn: None, play: {play}, {valid} moves: [{moves}])");
    let budget = Budget::new();
    let rules = GameFile::parse("test.ron", &text).unwrap().rules(&budget).unwrap();
    let region = Region::new(corner.iter().map(|&end| 0..=end));
    let Some(shifts) = Shifts::of(&rules, &region, &budget).unwrap() else { return false };
    assert_eq!(shifts.is_whole(), !has_others, "{text}");
    let mut rest =
        PackedMemo::new(Combiner::Winner, &rules, &budget).unwrap().filter(|_| has_others);
    rest.iter_mut().for_each(|rest| rest.expect(&region, region.volume()).unwrap());
    let sieve = OutcomeSieve::new(shifts, rest.as_mut(), &budget).unwrap();
    let mut graph = GraphEngine::new(&budget, usize::MAX);
    let mut winner = Winner::<false> { misere: rules.play() == Play::Misere };
    for point in region.sides().iter().cloned().multi_cartesian_product() {
        let Some(position) = rules.position_at(&point).unwrap() else { continue };
        let wins = graph.value(&rules, &mut winner, &position).unwrap() == Some(Outcome::Win);
        assert_eq!(sieve.wins(&point), wins, "at {point:?}: {text}");
    }
    for (field, &end) in corner.iter().enumerate() {
        let at = |step: i64| (0..width).map(|at| if at == field { step } else { 2 }).collect_vec();
        let expected = (1..=end).map(|step| u8::from(sieve.wins(&at(step))));
        assert_eq!(sieve.along(&at(1), field, end as usize), expected.collect_vec());
    }
    true
}

proptest! {
    #![proptest_config(crate::game::seeded(8))]

    #[test]
    fn a_sieve_has_the_outcomes_of_the_graph(seed in any::<u32>().no_shrink()) {
        prop_assert!((0..5).filter(|ahead| agrees(u64::from(seed) + ahead)).count() > 2);
    }
}
