//! The engines against each other, and against their limits.

use std::time::Duration;

use proptest::prelude::*;

use super::random::{Listed, flawed};
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit, Result};
use crate::game::{Flow, Game, Nimber, Play, Sink};
use crate::solver::{Engine, Solver};

const ENGINES: [Engine; 3] = [Engine::Graph, Engine::Memo, Engine::Auto];

/// A game whose moves go to `options(position)`.
struct Steps<I>(Play, fn(u64) -> I);

impl<I: IntoIterator<Item = u64>> Game for Steps<I> {
    type Position = u64;

    fn moves(&self, &from: &u64, sink: &mut impl Sink<u64>) -> Flow {
        self.1(from).into_iter().try_for_each(|to| sink.to(to))
    }

    fn play(&self) -> Play {
        self.0
    }
}

/// The answer or the fault at each position, from one solver that goes on after a fault.
fn answers(game: &Listed, engine: Engine) -> Vec<Result<String, String>> {
    let mut solver = Solver::new(game.clone()).with_engine(engine);
    let mut answer = |start: usize| match game.play {
        Play::Normal => solver.value(&start).map(|value| value.to_string()),
        _ => solver.score(&start).map(|lead| lead.to_string()),
    };
    (0..game.moves.len()).rev().map(|start| answer(start).map_err(|e| e.to_string())).collect()
}

proptest! {
    #![proptest_config(crate::game::seeded(200))]

    #[test]
    fn memo_has_the_values_and_faults_of_graph(mut game in flawed(Play::Normal)) {
        prop_assert_eq!(answers(&game, Engine::Memo), answers(&game, Engine::Graph));
        game.play = Play::Scored;
        game.moves.iter_mut().for_each(|moves| moves.retain(|next| next.0.len() == 1));
        prop_assert_eq!(answers(&game, Engine::Memo), answers(&game, Engine::Graph));
    }
}

#[test]
fn a_cycle_is_shown_from_where_it_closes() {
    for engine in ENGINES {
        let game = Listed::new(Play::Normal, &[&[&[1]], &[&[4], &[2, 4]], &[&[3]], &[&[1]], &[]]);
        let error = Solver::new(game).with_engine(engine).value(&0).unwrap_err();
        assert_eq!(error.message(), "the moves make a cycle: 1 -> 2 -> 3 -> 1");
    }
}

#[test]
fn a_long_cycle_is_cut() {
    let error = Solver::new(Steps(Play::Normal, |n| [(n + 1) % 100])).value(&0).unwrap_err();
    assert!(error.message().ends_with("3 -> 4 -> (90 more) -> 95 -> 96 -> 97 -> 98 -> 99 -> 0"));
}

#[test]
fn a_long_chain_needs_no_machine_stack() {
    for (engine, play) in
        [(Engine::Graph, Play::Normal), (Engine::Memo, Play::Normal), (Engine::Auto, Play::Loopy)]
    {
        let mut solver = Solver::new(Steps(play, |n| n.checked_sub(1))).with_engine(engine);
        assert_eq!(solver.value(&50_001).unwrap(), Nimber(1));
        assert_eq!(solver.remoteness(&50_001).unwrap(), Some(50_001));
    }
}

#[test]
fn auto_hands_a_large_job_to_memo() {
    let mut solver = Solver::new(Steps(Play::Normal, |n| 0..n));
    assert_eq!((solver.value(&20).unwrap(), solver.engines()), (Nimber(20), &["graph"][..]));
    assert_eq!(solver.value(&900).unwrap(), Nimber(900));
    assert_eq!(solver.engines(), ["graph", "memo"]);
}

#[test]
fn memo_takes_no_memory_for_the_moves_along_its_path() {
    let budget = Budget::new().with_max_memory(400_000);
    let solver = Solver::new(Steps(Play::Normal, |n| (0..n).rev())).with_budget(&budget);
    assert_eq!(solver.with_engine(Engine::Memo).value(&1000).unwrap(), Nimber(1000));
}

#[test]
fn endless_growth_stops_at_the_memory_limit_and_frees_it() {
    for engine in ENGINES {
        for play in [Play::Normal, Play::Misere, Play::Loopy, Play::Scored] {
            let budget = Budget::new().with_max_memory(1 << 20);
            let solver = Solver::new(Steps(play, |n| [n + 1])).with_budget(&budget);
            let mut solver = solver.with_engine(engine.clone());
            assert_eq!(solver.outcome(&0).unwrap_err().kind(), ErrorKind::Limit(Limit::Memory));
            assert_eq!(budget.free_memory(), 1 << 20);
        }
    }
}

#[test]
fn an_endless_list_of_moves_stops_at_the_time_limit() {
    for engine in ENGINES {
        let budget = Budget::new().with_timeout(Duration::from_millis(20));
        let solver = Solver::new(Steps(Play::Normal, |n| 0..n)).with_budget(&budget);
        let error = solver.with_engine(engine).value(&u64::MAX).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit(Limit::Time));
    }
}

#[test]
fn an_endless_list_of_moves_stops_at_the_memory_limit() {
    for engine in ENGINES {
        let budget = Budget::new().with_max_memory(1 << 20);
        let solver = Solver::new(Steps(Play::Normal, |n| 0..n)).with_budget(&budget);
        let error = solver.with_engine(engine).value(&u64::MAX).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit(Limit::Memory));
    }
}

#[test]
fn a_lead_beyond_64_bits_is_a_fault() {
    let moves = vec![vec![], vec![(vec![0], i64::MIN + 9)], vec![(vec![1], i64::MAX)]];
    for engine in ENGINES {
        let game = Listed { play: Play::Scored, moves: moves.clone(), faulty: vec![] };
        let mut solver = Solver::new(game).with_engine(engine);
        assert_eq!(solver.score(&1).unwrap(), i64::MIN + 10);
        assert!(solver.score(&2).unwrap_err().message().starts_with("overflow"));
    }
}

#[test]
fn symmetric_positions_are_solved_once_and_moves_stay_the_users_own() {
    struct TwoHeaps;

    impl Game for TwoHeaps {
        type Position = (u8, u8);

        fn moves(&self, &(a, b): &(u8, u8), sink: &mut impl Sink<(u8, u8)>) -> Flow {
            (0..a).map(|a| (a, b)).chain((0..b).map(|b| (a, b))).try_for_each(|to| sink.to(to))
        }

        fn canonical(&self, &(a, b): &(u8, u8)) -> Result<Option<(u8, u8)>> {
            Ok((a > b).then_some((b, a)))
        }
    }

    for engine in ENGINES {
        let mut solver = Solver::new(TwoHeaps).with_engine(engine);
        assert_eq!(solver.value(&(4, 4)).unwrap(), Nimber(0));
        assert_eq!(solver.value(&(4, 1)).unwrap(), Nimber(5));
        assert_eq!(solver.budget().progress().done, 15);
        assert_eq!(solver.options(&(4, 1)).unwrap()[3].parts(), [((3, 1), 1)]);
    }
}
