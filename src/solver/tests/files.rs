//! Random game files on every engine, and on the plugins that recognise them.

use proptest::prelude::*;

use crate::budget::Budget;
use crate::game::{Game, Play};
use crate::rules::{GameFile, random};
use crate::solver::{Engine, Solver};

proptest! {
    #![proptest_config(crate::game::seeded(100))]

    #[test]
    fn engines_agree_on_the_answers_for_random_files(seed in any::<u64>().no_shrink()) {
        let random::RandomGame { text, points } = random::game(seed);
        let budget = Budget::new().with_threads(1);
        let rules = GameFile::parse("random.ron", &text).unwrap().rules(&budget).unwrap();
        let positions: Vec<_> = points.iter().filter_map(|point| rules.position(point).ok()?).collect();
        let answers = |engine: Engine| {
            let mut solver = Solver::new(rules.clone()).with_budget(&budget).with_engine(engine);
            let answer = |position| {
                let value = (rules.play() == Play::Normal).then(|| solver.value(position)).transpose();
                Some((solver.outcome(position).ok()?, value.ok()?, solver.winning_move_count(position).ok()?))
            };
            positions.iter().map(answer).collect::<Vec<_>>()
        };
        let expected = answers(Engine::Graph);
        let searching = (rules.play() == Play::Normal).then_some(Engine::Search);
        // A random `canonical` is seldom true. Engines are misled alike, but a plugin ignores it.
        let automatic = rules.checked().canonical.is_none().then_some(Engine::Auto);
        for engine in [Some(Engine::Memo), automatic, searching].into_iter().flatten() {
            // A search may answer without meeting the fault that stops the others.
            for (answer, expected) in answers(engine.clone()).iter().zip(&expected) {
                prop_assert!(expected.is_none() || answer == expected, "{engine:?}: {text}");
            }
        }
    }
}
