//! The packed `memo` engine, interpreted and compiled, against the `graph` engine.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::PackedMemo;
use crate::budget::Budget;
use crate::engine::GraphEngine;
use crate::engine::valuation::{MISERE, Normal};
use crate::game::{Game, Nimber, Outcome, Play, Region};
use crate::rules::{GameFile, Position, Rules, random};

/// A value, or the whole message of a fault.
type Answer = Result<Nimber, String>;

fn by_graph(rules: &Rules, positions: &[Position]) -> Vec<Answer> {
    let budget = Budget::new();
    let (mut normal, mut misere) =
        (GraphEngine::new(&budget, usize::MAX), GraphEngine::new(&budget, usize::MAX));
    let answer = |position| match rules.play() {
        Play::Normal => normal.value(rules, &mut Normal::default(), position).map(Option::unwrap),
        _ => (misere.value(rules, &mut { MISERE }, position))
            .map(|outcome| Nimber((outcome == Some(Outcome::Win)).into())),
    };
    positions.iter().map(answer).map(|answer| answer.map_err(|error| error.to_string())).collect()
}

fn by_memo(rules: &Rules, positions: &[Position], patience: Option<u64>) -> Vec<Answer> {
    let mut memo = PackedMemo::new(rules, &Budget::new()).unwrap().unwrap();
    memo.patience = patience.filter(|_| cfg!(feature = "jit"));
    let answers: Vec<_> =
        positions.iter().map(|at| memo.value(at).map_err(|error| error.to_string())).collect();
    #[cfg(feature = "jit")]
    if patience == Some(0) && answers.iter().any(Result::is_ok) {
        assert!(memo.compiler.has_code(), "nothing was compiled");
    }
    answers
}

proptest! {
    // PROPTEST_CASES and PROPTEST_RNG_SEED make this a fuzzer.
    #![proptest_config(match std::env::var_os("PROPTEST_CASES") {
        Some(_) => Config::default(),
        None => Config { cases: 150, rng_seed: RngSeed::Fixed(1), ..Config::default() },
    })]

    #[test]
    fn engines_agree_on_values_and_faults_of_random_files(seed in any::<u64>().no_shrink()) {
        let random::RandomGame { text, points } = random::game(seed);
        let (file, budget) = (GameFile::parse("random.ron", &text).unwrap(), Budget::new());
        let rules = file.rules(&budget).unwrap();
        let positions: Vec<_> = points.iter().filter_map(|point| rules.position(point).ok()?).collect();
        let expected = by_graph(&rules, &positions);
        for patience in [None, Some(0), Some(30)] {
            prop_assert_eq!(&by_memo(&rules, &positions, patience), &expected, "{:?}: {}", patience, text);
        }
        // Tightening a loop may skip an overflow in a move that is not available, and no more.
        let as_written = Rules::new(&file, rules.checked().globals.clone(), &budget, false).unwrap();
        for (loose, tight) in by_graph(&as_written, &positions).iter().zip(&expected) {
            let overflows = loose.as_ref().is_err_and(|message| message.contains("overflow"));
            prop_assert!(overflows || loose == tight, "{loose:?} became {tight:?}: {text}");
        }
    }
}

#[test]
fn values_beyond_sixteen_bits_widen_the_grid() {
    let text = r#"(state: ["n"], moves: [(for: "m in 0..n", to: "m")])"#;
    let rules = GameFile::parse("nim.ron", text).unwrap().rules(&Budget::new()).unwrap();
    let mut memo = PackedMemo::new(&rules, &Budget::new()).unwrap().unwrap();
    memo.expect(&Region::new([0..=32_800]), 32_801).unwrap();
    for n in 0..32_760 {
        memo.known.set(&[n], n as i32).unwrap();
    }
    assert_eq!(memo.value_at(&[32_800]).unwrap(), Some(Nimber(32_800)));
}

#[test]
fn sparse_and_growing_games_leave_the_first_grid() {
    for (text, n, value) in [
        (
            r#"(state: ["n: int"], moves: [(if: "n < 30000", for: "k in 1..=2", to: "n + k")])"#,
            -30_001,
            1,
        ),
        (r#"(state: ["n"], moves: [(if: "n > 0", to: "n / 2")])"#, 1 << 60, 1),
    ] {
        let rules = GameFile::parse("test.ron", text).unwrap().rules(&Budget::new()).unwrap();
        let mut memo =
            PackedMemo::new(&rules, &Budget::new().with_max_memory(50 << 20)).unwrap().unwrap();
        assert_eq!(memo.value_at(&[n]).unwrap(), Some(Nimber(value)), "{text}");
    }
}
