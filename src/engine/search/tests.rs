use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::engine::GraphEngine;
use crate::engine::valuation::Normal;
use crate::error::{ErrorKind, Limit};
use crate::game::{Flow, Move, Sink};

/// A game on the numbers, whose moves, splits, copies and hints all come from a seed.
#[derive(Debug)]
struct Random {
    seed: u64,
    most_moves: usize,
}

impl Game for Random {
    type Position = u32;

    fn moves(&self, &from: &u32, sink: &mut impl Sink<u32>) -> Flow {
        let mut random = fastrand::Rng::with_seed(self.seed ^ u64::from(from) << 32);
        for _ in 0..random.usize(0..=self.most_moves).min(from as usize) {
            let count = [0, 1, 1, 1, 1, 2, 2, 5][random.usize(..8)];
            let parts: Vec<_> = (0..count).map(|_| random.u32(..from)).collect();
            sink.push(Move::split(&parts).with_copies(&[random.u64(1..=3)]))?;
        }
        Ok(())
    }

    fn size(&self, &position: &u32) -> u64 {
        u64::from(position) * (self.seed % 3) % 101
    }

    fn heap_bytes(&self, &position: &u32) -> usize {
        position as usize * (self.seed % 2) as usize % 40
    }
}

/// A game whose moves go to `options(position)`.
struct Steps<I>(fn(u64) -> I);

impl<I: IntoIterator<Item = u64>> Game for Steps<I> {
    type Position = u64;

    fn moves(&self, &from: &u64, sink: &mut impl Sink<u64>) -> Flow {
        self.0(from).into_iter().try_for_each(|to| sink.to(to))
    }

    fn size(&self, &position: &u64) -> u64 {
        position
    }
}

/// Node Kayles on a ring of 30 with chords, as a set of bits and with no splits.
fn ring(left: u64) -> impl Iterator<Item = u64> {
    let near = |vertex: u64| {
        [0, 1, 29, 7, 23].iter().fold(0, |set, step| set | 1 << ((vertex + step) % 30))
    };
    (0..30).filter(move |vertex| left >> vertex & 1 == 1).map(move |vertex| left & !near(vertex))
}

const WHOLE_RING: u64 = (1 << 30) - 1;

fn alone() -> Budget {
    Budget::new().with_threads(1)
}

fn value<G: Game>(game: &G, position: &G::Position, budget: &Budget) -> Result<Nimber> {
    Search::new(budget).answer(game, position, Wanted::Value)
}

fn reference<G: Game>(game: &G) -> impl FnMut(&G::Position) -> Nimber {
    let mut engine = GraphEngine::new(&Budget::new(), usize::MAX);
    move |position| engine.value(game, &mut Normal::default(), position).unwrap().unwrap()
}

fn agrees_with_graph(game: &Random, top: u32, budget: &Budget) {
    let (mut search, mut expected) = (Search::new(budget), reference(game));
    for position in (0..top).rev().step_by(7) {
        let (value, guess) = (expected(&position), Nimber(u64::from(position) % 11));
        let found = search.answer(game, &position, Wanted::Whether(guess)).unwrap();
        assert_eq!(found == guess, value == guess);
        assert_eq!(search.answer(game, &position, Wanted::Value).unwrap(), value);
    }
}

proptest! {
    #![proptest_config(crate::game::seeded(40))]

    #[test]
    fn search_agrees_with_graph(seed: u64, most_moves in 1..60usize, threads in 1..=3usize) {
        agrees_with_graph(&Random { seed, most_moves }, 300, &Budget::new().with_threads(threads));
    }

    #[test]
    fn a_tiny_table_changes_no_value(seed: u64, most_moves in 1..7usize, threads in 1..=2usize) {
        let budget = Budget::new().with_threads(threads).with_max_memory(9000);
        agrees_with_graph(&Random { seed, most_moves }, 150, &budget);
    }
}

#[test]
fn a_full_table_forgets_and_goes_on() {
    let (roomy, game) = (alone(), Steps(ring));
    let mut search = Search::new(&roomy);
    let free = roomy.free_memory();
    let expected = reference(&game)(&WHOLE_RING);
    assert_eq!(search.answer(&game, &WHOLE_RING, Wanted::Value).unwrap(), expected);
    let tight = alone().with_max_memory((free - roomy.free_memory()) / 4);
    assert_eq!(value(&game, &WHOLE_RING, &tight).unwrap(), expected);
    assert!(tight.progress().done > roomy.progress().done);
}

#[test]
fn the_winner_alone_is_less_work_than_the_value() {
    let visits = |wanted| {
        let budget = alone();
        Search::new(&budget).answer(&Steps(|n| 0..n), &1000, wanted).unwrap();
        budget.progress().done
    };
    assert_eq!(visits(Wanted::WINNER), 2);
    assert!(visits(Wanted::Value) > 1000);
}

#[test]
fn values_have_no_cap_and_chains_need_no_machine_stack() {
    assert_eq!(value(&Steps(|n| (0..n).rev()), &700, &alone()).unwrap(), Nimber(700));
    assert_eq!(value(&Steps(|n| n.checked_sub(1)), &200_001, &alone()).unwrap(), Nimber(1));
}

#[test]
fn a_cycle_that_is_met_is_shown() {
    let message = |error: crate::Error| error.message().to_owned();
    let short = value(&Steps(|n| [n % 3 + 1]), &0, &alone()).map_err(message);
    assert_eq!(short.unwrap_err(), "the moves make a cycle: 1 -> 2 -> 3 -> 1");
    let long = value(&Steps(|n| [(n + 1) % 100]), &0, &alone()).map_err(message);
    assert!(long.unwrap_err().ends_with("(90 more) -> 95 -> 96 -> 97 -> 98 -> 99 -> 0"));
}

#[test]
fn limits_stop_it_and_free_its_memory() {
    for threads in [1, 2] {
        let budget = Budget::new().with_threads(threads).with_max_memory(1 << 20);
        let error = value(&Steps(|n| [n + 1]), &0, &budget).unwrap_err();
        assert_eq!(
            (error.kind(), budget.free_memory()),
            (ErrorKind::Limit(Limit::Memory), 1 << 20)
        );
    }
    let budget = alone().with_timeout(Duration::from_millis(20));
    let error = value(&Steps(|n| 0..n), &u64::MAX, &budget).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Time));
}

#[test]
fn large_values_long_play_and_endless_moves_do_not_suit_it() {
    fn trial(game: &impl Game<Position = u64>, position: u64) -> Option<Nimber> {
        Search::new(&alone()).answer_if_suited(game, &position, Wanted::Value).unwrap()
    }
    assert_eq!(trial(&Steps(|n| 0..n), 1500), None);
    assert_eq!(trial(&Steps(|n| 0..n), u64::MAX), None);
    assert_eq!(trial(&Steps(|n| n.checked_sub(1)), 100_000), None);
    assert_eq!(trial(&Steps(ring), WHOLE_RING), Some(reference(&Steps(ring))(&WHOLE_RING)));
}
