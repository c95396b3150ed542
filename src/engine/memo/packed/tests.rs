//! The packed `memo` engine, interpreted and compiled, against the `graph` engine.

use fastrand::Rng;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Combiner, PackedMemo, State, state};
use crate::budget::Budget;
use crate::engine::valuation::{Normal, Remoteness, Scored, Winner};
use crate::engine::{GraphEngine, Loopy};
use crate::error::Result;
use crate::game::{Game, Outcome, Play, Region, for_each_move};
use crate::rules::{GameFile, Position, Rules, random};

const COMBINERS: [Combiner; Combiner::COUNT] =
    [Combiner::Mex, Combiner::Winner, Combiner::WinningMoves, Combiner::Remoteness, Combiner::Lead];
const PLAYS: [Play; 4] = [Play::Normal, Play::Misere, Play::Loopy, Play::Scored];

/// A state, or the whole message of a fault.
type Answer = Result<State, String>;

fn rules_of(text: &str) -> Rules {
    GameFile::parse("test.ron", text).unwrap().rules(&Budget::new()).unwrap()
}

fn by_graph(combiner: Combiner, rules: &Rules, positions: &[Position]) -> Vec<Answer> {
    let (budget, misere) = (Budget::new(), rules.play() == Play::Misere);
    let (mut values, mut outcomes) =
        (GraphEngine::new(&budget, usize::MAX), GraphEngine::new(&budget, usize::MAX));
    let (mut turns, mut leads) =
        (GraphEngine::new(&budget, usize::MAX), GraphEngine::new(&budget, usize::MAX));
    let mut loopy = Loopy::new(&budget);
    let mut outcome = |at: &Position| {
        outcomes.value(rules, &mut Winner::<false> { misere }, at).map(Option::unwrap)
    };
    let mut answer = |at: &Position| -> Result<State> {
        if rules.play() == Play::Loopy {
            let turns =
                loopy.remoteness(rules, &[(at, 1)]).inspect_err(|_| loopy = Loopy::new(&budget))?;
            let remoteness = turns.map_or(state::ENDLESS, |turns| turns as State + 1);
            return Ok(if combiner == Combiner::Winner {
                Outcome::after(turns) as State
            } else {
                remoteness
            });
        }
        Ok(match combiner {
            Combiner::Mex => values.value(rules, &mut Normal::default(), at)?.unwrap().0 as State,
            Combiner::Winner => outcome(at)? as State,
            Combiner::WinningMoves => {
                let mut count = outcome(at)? as State;
                for_each_move(rules, at, |next| {
                    count += State::from(outcome(&next.distinct_parts()[0])? == Outcome::Loss);
                    Ok(())
                })?;
                count
            }
            Combiner::Remoteness => {
                turns.value(rules, &mut Remoteness { misere }, at)?.unwrap() as State + 1
            }
            Combiner::Lead => {
                let lead = leads.value(rules, &mut Scored, at)?.unwrap();
                i64::try_from(lead).ok().and_then(state::of_lead).unwrap_or(state::WAITING)
            }
        })
    };
    positions.iter().map(|at| answer(at).map_err(|error| error.to_string())).collect()
}

fn memo_of(combiner: Combiner, rules: &Rules, patience: u64) -> PackedMemo {
    PackedMemo { patience, ..PackedMemo::new(combiner, rules, &Budget::new()).unwrap().unwrap() }
}

fn check_positions(combiner: Combiner, rules: &Rules, positions: &[Position], text: &str) {
    let expected = by_graph(combiner, rules, positions);
    for patience in [u64::MAX, 0, 30] {
        let mut memo = memo_of(combiner, rules, patience);
        for (position, expected) in positions.iter().zip(&expected) {
            let answer = memo.state(position).map_err(|error| error.to_string());
            // A move that wins may spare the one that has a fault.
            let may_miss = combiner == Combiner::Winner && patience < u64::MAX && expected.is_err();
            if !may_miss && !memo.has_overflowed() {
                assert_eq!(&answer, expected, "{combiner:?} after {patience} moves: {text}");
            }
            #[cfg(feature = "jit")]
            assert!(
                patience > 0 || answer.is_err() || memo.compiler.has_code(),
                "nothing was compiled"
            );
        }
    }
}

/// Compares every cell of a box, asked for as a table does, unless the game has a fault there.
fn check_table(combiner: Combiner, rules: &Rules, region: &Region, text: &str) -> bool {
    let points = region.sides().iter().cloned().multi_cartesian_product();
    let Ok::<Vec<_>, _>(cells) = points.map(|point| rules.position_at(&point)).collect() else {
        return false;
    };
    let positions = cells.iter().flatten().cloned().collect_vec();
    let Ok::<Vec<_>, _>(answers) = by_graph(combiner, rules, &positions).into_iter().collect()
    else {
        return false;
    };
    let mut answers = answers.into_iter();
    let expected = cells
        .iter()
        .map(|cell| cell.as_ref().and_then(|_| answers.next()).unwrap_or(state::WAITING));
    let (mut memo, width) = (memo_of(combiner, rules, 0), region.sides().len());
    let (mut found, mut states) = (Vec::<State>::new(), Vec::new());
    memo.expect(region, region.volume()).unwrap();
    memo.solve_ahead(std::slice::from_ref(region), &(0..width).collect_vec()).unwrap();
    let solved = region.each_row(|first| {
        memo.states_along(first, width - 1, 1, region.row_length() as u64, &mut states)
            .map(|()| found.extend(&states))
    });
    if !memo.has_overflowed() {
        solved.unwrap();
        assert_eq!(found, expected.collect_vec(), "{combiner:?}: {text}");
    }
    true
}

/// A game on two integers whose loops are long enough to be taken several turns at a time.
fn game_of_long_loops(random: &mut Rng) -> String {
    const TO: [&str; 11] = [
        r#"for: "k in 1..=b", to: "(a, b - k)""#,
        r#"for: "k in range(b)", to: "(a, k)""#,
        r#"for: "k in 1..=b", if: "k % 3 != 1", to: "(a, b - k)""#,
        r#"for: "k in 1..=b / 2", to: "(a - 1, b - k)""#,
        r#"for: "k in 1..=b", to: "(a - 1, min(2 * k, b - k))""#,
        r#"for: "k in 0..=b", to: "(a - 1, max(k, b - k, 9))""#,
        r#"for: "k in 2..=b", to: "(a, b - k * k)""#,
        r#"for: "(i, j) in [(1, 2), (0, 5), (2, 0)]", to: "(a - i, b - j)""#,
        r#"for: "i in 0..7", if: "b >> i & 1 == 1", to: "(a, b - 2 ** i)""#,
        r#"if: "b > 0", to: "(a - popcount(b) % 2, b - lowbit(b))""#,
        r#"for: "k in 1..=min(b, 4)", to: "(a, b - digit_sum(k * b))""#,
    ];
    const SPLITS: [&str; 5] = [
        r#"for: "k in 1..b", split: "[(a, k), (a, b - k)]""#,
        r#"for: "k in 2..b", split: "[(a, k), (a - 1, b), (a, k - 2)]""#,
        r#"for: "i in 1..a, j in 1..b", split: "[(x, y) for x in [i, a - i] for y in [j, b - j]]""#,
        r#"for: "j in 1..b, parts = [(x, y) for x in [a, a / 2] for y in [j, b - j]]", split: "parts[1:]""#,
        r#"for: "k in 1..b", split: "[(a, k)] * a + [(a, b - k)]""#,
    ];
    const BACK: [&str; 3] = [
        r#"if: "b % 4 == 3 and b < 70", to: "(a, b + 1)""#,
        r#"if: "b % 7 == 2", to: "(3 - a % 4, b)""#,
        r#"if: "b % 9 == 0", to: "(a, (b * 5 + 1) % 100)""#,
    ];
    let mut pick = |rules: &[&'static str]| rules[random.usize(..rules.len())];
    let play = pick(&["Normal", "Normal", "Normal", "Misere", "Loopy", "Loopy", "Scored"]);
    let mut rules = vec![pick(&TO), pick(&TO)];
    match play {
        "Normal" if pick(&["", "to", "to"]).is_empty() => {}
        "Normal" => rules[1] = pick(&SPLITS),
        "Loopy" => rules = vec![pick(&TO[2..]), pick(&BACK), pick(&BACK)],
        _ => {}
    }
    let score = if play == "Scored" {
        pick(&[r#", score: "a * b % 7""#, r#", score: "(b % 5 - 1) * 9000""#])
    } else {
        ""
    };
    let more = pick(&[
        "",
        "",
        "",
        r#"valid: "a != 2 or b % 5 != 0","#,
        r#"canonical: "(a, b - b % 2 * (a % 2))","#,
    ]);
    let moves = rules.iter().map(|rule| format!("({rule}{score})")).join(", ");
    let define = r#"["digit_sum(x) = 1 + sum(d for d in digits(x) if d > 0)"]"#;
    format!(
        r#"(state: ["a", "b"], turn: None, play: {play}, define: {define}, {more} moves: [{moves}])"#
    )
}

fn cases(cases: u32) -> Config {
    // PROPTEST_CASES and PROPTEST_RNG_SEED make these a fuzzer.
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => Config::default(),
        None => Config { cases, rng_seed: RngSeed::Fixed(1), ..Config::default() },
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn engines_agree_on_values_and_faults_of_random_files(seed in any::<u64>().no_shrink()) {
        let random::RandomGame { text, points } = random::game(seed);
        let (file, budget) = (GameFile::parse("random.ron", &text).unwrap(), Budget::new());
        let rules = file.rules(&budget).unwrap();
        let combiner = if rules.play() == Play::Normal { Combiner::Mex } else { Combiner::Winner };
        let positions: Vec<_> = points.iter().filter_map(|point| rules.position(point).ok()?).collect();
        check_positions(combiner, &rules, &positions, &text);
        // Tightening a loop may skip an overflow in a move that is not available, and no more.
        let as_written = Rules::new(&file, rules.checked().globals.clone(), &budget, false).unwrap();
        let [loose, tight] = [&as_written, &rules].map(|rules| by_graph(combiner, rules, &positions));
        for (loose, tight) in loose.iter().zip(&tight) {
            let overflows = loose.as_ref().is_err_and(|message| message.contains("overflow"));
            prop_assert!(overflows || loose == tight, "{loose:?} became {tight:?}: {text}");
        }
    }

    #[test]
    fn engines_agree_on_every_question_in_every_play(seed in any::<u64>().no_shrink()) {
        let mut random = Rng::with_seed(seed);
        let random::RandomGame { text, points } = random::game_in(seed, random.choice(PLAYS));
        let rules = rules_of(&text);
        let combiner = random.choice(COMBINERS.into_iter().filter(|combiner| combiner.suits(&rules)).collect_vec()).unwrap();
        let positions: Vec<_> = points.iter().filter_map(|point| rules.position(point).ok()?).collect();
        check_positions(combiner, &rules, &positions, &text);
        if rules.has_scalar_state() {
            let side = |field: &crate::rules::Field| 0..=if field.ty == crate::lang::Type::Bool { 1 } else { 10 };
            check_table(combiner, &rules, &Region::new(rules.fields().iter().map(side)), &text);
        }
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn sweeps_with_long_loops_agree_with_the_graph(seed in any::<u64>().no_shrink()) {
        let mut random = Rng::with_seed(seed);
        let text = game_of_long_loops(&mut random);
        let (rules, region) = (rules_of(&text), Region::new([0..=3, 0..=random.choice([70, 99, 150]).unwrap()]));
        for combiner in COMBINERS.into_iter().filter(|combiner| combiner.suits(&rules)) {
            let is_compared = check_table(combiner, &rules, &region, &text);
            prop_assert!(is_compared || !rules.is_canonical_proved(), "{text}");
        }
    }
}

#[test]
fn a_table_that_is_asked_for_against_the_moves_is_solved_ahead() {
    let text = r#"(play: Scored, state: ["l", "r"], moves: [
        (if: "l < r", to: "(l + 1, r)", score: "l * l % 11"), (if: "l < r", to: "(l, r - 1)", score: "r % 5")])"#;
    let (rules, region) = (rules_of(text), Region::new([0..=40, 0..=40]));
    assert!(check_table(Combiner::Lead, &rules, &region, text));
    let mut memo = memo_of(Combiner::Lead, &rules, 0);
    memo.expect(&region, region.volume()).unwrap();
    memo.solve_ahead(&[region], &[0, 1]).unwrap();
    assert_eq!((memo.known.solved, memo.known.stacked), (41 * 41, 0));
}

#[test]
fn lists_are_packed_alike_whatever_their_length_and_items() {
    let text = r#"(state: ["xs: [nat]", "grown"], turn: None, moves: [
        (for: "i in 0..len(xs)", if: "i < 2 or i + 2 > len(xs)", to: "(xs[:i] + xs[i + 1:], grown)"),
        (if: "len(xs) > 8 and grown == 0", to: "(xs[1:] + [xs[0] * 3], 1)"),
        (if: "len(xs) == 3", to: "([xs[2] - 1] * 2, grown)")])"#;
    let rules = rules_of(text);
    for (length, large) in
        [(20, 5), (20, 0), (20, 42), (12, 126), (12, 127), (12, 1 << 32), (12, 1 << 31), (129, 1)]
    {
        let items = (0..length)
            .map(|place| if place % 11 == 1 { large } else { 1 + i64::from(place == 5) });
        let position = rules.position(&[items.collect(), 0.into()]).unwrap().unwrap();
        check_positions(
            Combiner::Remoteness,
            &rules,
            &[position],
            &format!("{length} items, with {large}"),
        );
    }
}

#[test]
fn values_beyond_sixteen_bits_widen_the_grid() {
    let rules = rules_of(r#"(state: ["n"], moves: [(for: "m in 0..n", to: "m")])"#);
    let mut memo = memo_of(Combiner::Mex, &rules, 0);
    memo.expect(&Region::new([0..=32_800]), 32_801).unwrap();
    (0..32_760).for_each(|n| memo.record(&[n], n as usize).unwrap());
    assert_eq!(memo.state_at(&[32_800]).unwrap(), 32_800);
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
        // Nim heaps of one stone, as 13 bits that lie far apart.
        (
            r#"(state: ["n"], moves: [(for: "i in 0..60", if: "n >> i & 1 == 1", to: "n ^ 1 << i")])"#,
            0x1_1111_1111_1111,
            1,
        ),
    ] {
        let budget = Budget::new().with_max_memory(50 << 20);
        let mut memo = PackedMemo::new(Combiner::Mex, &rules_of(text), &budget).unwrap().unwrap();
        assert_eq!(memo.state_at(&[n]).unwrap(), value, "{text}");
    }
}
