//! Each kind of play and of sum, against a plain search of the whole.

use itertools::Itertools;
use proptest::prelude::*;

use super::plain::{Picks, Whole, lead};
use super::random::{Listed, acyclic, loopy, tangled};
use crate::engine::LoopyValue;
use crate::game::{Nimber, Outcome, Play};
use crate::solver::{Engine, PartMove, Solver, Sum, Turn, Worth};

fn solver(game: &Listed, engine: &Engine) -> Solver<Listed> {
    Solver::new(game.clone()).with_engine(engine.clone())
}

fn picks(turn: &[PartMove], parts: usize) -> Picks {
    let place = |next: &PartMove| next.label.as_ref().unwrap().parse().unwrap();
    (0..parts).map(|part| turn.iter().find(|next| next.part == part).map(place)).collect()
}

/// Compares two positions of `first` and one of `second`, played in each way.
fn check_sums(first: &Listed, second: &Listed, [a, b, c]: [usize; 3]) {
    for turn in [Turn::One, Turn::Any, Turn::All] {
        let parts = [(first, a), (first, b), (second, c)];
        let whole = Whole::of(&parts, turn, first.play == Play::Misere);
        for engine in [Engine::Graph, Engine::Memo] {
            let (mut one, mut two) = (solver(first, &engine), solver(second, &engine));
            let mut sum = Sum::new(turn).with(&mut one, [&a, &b]).with(&mut two, [&c]);
            let found = sum.solve(usize::MAX).unwrap();
            assert_eq!(found.worth.outcome(), whole.outcome(0), "{turn:?}");
            assert_eq!(sum.worth().unwrap(), found.worth);
            let turns =
                found.winning_moves.iter().map(|turn| picks(turn, 3)).sorted().collect_vec();
            assert_eq!(turns, whole.winning_turns(), "{turn:?}");
            let cut = sum.solve(2).unwrap();
            assert_eq!(cut.winning_move_count, Some(turns.len().into()));
            assert_eq!(cut.winning_moves, found.winning_moves[..turns.len().min(2)]);
            match (turn, first.play, found.worth) {
                (Turn::All, _, Worth::Remoteness(turns, _)) => {
                    assert_eq!(turns, whole.remoteness())
                }
                (Turn::One, Play::Normal, worth) => {
                    assert_eq!(worth, Worth::Value(LoopyValue::Finite(Nimber(whole.value()))));
                }
                (Turn::One, Play::Loopy, Worth::Value(_)) => {}
                (Turn::Any, _, Worth::Outcome(_)) | (_, Play::Misere, Worth::Outcome(_)) => {}
                other => panic!("the wrong kind of answer: {other:?}"),
            }
        }
    }
}

/// Asks one solver about each position in turn, as a table does.
fn check_positions(game: &Listed, order: &[usize]) {
    for engine in [Engine::Auto, Engine::Graph, Engine::Memo] {
        let mut solver = solver(game, &engine);
        for start in order {
            let whole = Whole::of(&[(game, *start)], Turn::One, game.play == Play::Misere);
            assert_eq!(solver.outcome(start).unwrap(), whole.outcome(0));
            assert_eq!(solver.remoteness(start).unwrap(), whole.remoteness());
            assert_eq!(
                solver.winning_move_count(start).unwrap(),
                whole.winning_turns().len().into()
            );
        }
    }
}

/// A value says what happens beside each Nim heap.
fn check_smith_values(game: &Listed, order: &[usize]) {
    let heap = |size| (0..size).map(|left| (vec![left], 0)).collect();
    let nim = Listed { play: Play::Normal, moves: (0..5).map(heap).collect(), faulty: vec![] };
    let mut solver = solver(game, &Engine::Auto);
    for (start, size) in order.iter().cartesian_product(0..5) {
        let sum = solver.loopy_value(start).unwrap() ^ LoopyValue::Finite(Nimber(size as u64));
        let whole = Whole::of(&[(game, *start), (&nim, size)], Turn::One, false);
        assert_eq!(sum.outcome(), whole.outcome(0), "{start} beside a heap of {size}");
    }
}

fn order(size: usize) -> impl Strategy<Value = Vec<usize>> {
    Just((0..size).collect_vec()).prop_shuffle()
}

proptest! {
    #![proptest_config(crate::game::seeded(100))]

    #[test]
    fn normal_sums(
        first in acyclic(Play::Normal, 5, true),
        second in acyclic(Play::Normal, 5, false),
        starts in [0..5usize, 0..5usize, 0..5usize],
    ) {
        check_sums(&first, &second, starts);
    }

    #[test]
    fn misere_sums(
        first in acyclic(Play::Misere, 5, true),
        second in acyclic(Play::Misere, 5, false),
        starts in [0..5usize, 0..5usize, 0..5usize],
    ) {
        check_sums(&first, &second, starts);
    }

    #[test]
    fn loopy_sums(
        first in loopy(true),
        second in prop_oneof![loopy(false), acyclic(Play::Normal, 4, true)],
        starts in [0..6usize, 0..3usize, 0..4usize],
    ) {
        check_sums(&first, &second, starts);
    }

    #[test]
    fn single_positions(
        game in prop_oneof![
            acyclic(Play::Normal, 6, true),
            acyclic(Play::Misere, 6, true),
            acyclic(Play::Misere, 6, false),
            loopy(true),
        ],
        order in order(6),
    ) {
        check_positions(&game, &order);
    }

    #[test]
    fn cycles_anywhere(game in tangled(false), order in order(12)) {
        check_positions(&game, &order);
        check_smith_values(&game, &order);
    }

    #[test]
    fn smith_values_with_splits(game in loopy(true), order in order(6)) {
        check_smith_values(&game, &order);
    }

    #[test]
    fn scored_play(game in acyclic(Play::Scored, 9, false), start in 0..9usize) {
        let best = lead(&game, start);
        let leads = game.moves[start].iter().map(|(to, score)| score - lead(&game, to[0]));
        let best_moves = leads.positions(|lead| lead == best).map(|place| vec![Some(place)]);
        let best_moves = best_moves.collect_vec();
        for engine in [Engine::Graph, Engine::Memo] {
            let mut solver = solver(&game, &engine);
            prop_assert_eq!(solver.winning_move_count(&start).unwrap(), best_moves.len().into());
            let found = Sum::new(Turn::One).with(&mut solver, [&start]).solve(9).unwrap();
            prop_assert_eq!(found.worth, Worth::Score(best));
            let listed = found.winning_moves.iter().map(|turn| picks(turn, 1)).collect_vec();
            prop_assert_eq!(&listed, &best_moves);
        }
    }
}

#[test]
fn a_part_may_split_into_itself() {
    // 1 is a Nim heap. 2 can end the game or double. 3 can end it, or add a Nim heap to itself.
    let game = Listed::new(Play::Loopy, &[&[], &[&[0]], &[&[0], &[2, 2]], &[&[0], &[3, 1]]]);
    let mut solver = Solver::new(game);
    assert_eq!(solver.loopy_value(&2).unwrap().to_string(), "inf(0)");
    // 3 + 1 is taken back to the value 1 by ending the 3.
    assert_eq!(solver.loopy_value(&3).unwrap().to_string(), "1");
    assert_eq!(solver.outcome_of_sum(&[(2, 2)]).unwrap(), Outcome::Draw);
}

#[test]
fn a_question_with_no_answer_says_what_to_ask() {
    let of = |play| Solver::new(Listed::new(play, &[&[], &[&[0]]]));
    let refusals = [
        (of(Play::Misere).value(&1).unwrap_err(), "ask for `outcome`"),
        (of(Play::Scored).value(&1).unwrap_err(), "ask for `value`"),
        (of(Play::Scored).remoteness(&1).unwrap_err(), "ask for `value`"),
        (of(Play::Normal).score(&1).unwrap_err(), "ask for `sg`"),
        (
            Sum::new(Turn::One).with(&mut of(Play::Scored), [&1, &1]).worth().unwrap_err(),
            "ask about one position",
        ),
        (
            (Sum::new(Turn::One).with(&mut of(Play::Normal), [&1]))
                .with(&mut of(Play::Misere), [&1])
                .worth()
                .unwrap_err(),
            "`misere`",
        ),
    ];
    for (refusal, advice) in refusals {
        assert!(refusal.to_string().contains(advice), "{refusal}");
    }
}
