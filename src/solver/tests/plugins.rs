//! How a solver and a sum use plugins that know only part of the answer.

use crate::budget::Budget;
use crate::engine::LoopyValue;
use crate::error::Result;
use crate::game::{Nimber, Outcome, Region};
use crate::lang::Value;
use crate::plugins::{
    About, Dice, FastPath, FoundMove, FoundMoves, Instance, Plugin, Query, Registry,
};
use crate::rules::{GameFile, Position, Rules};
use crate::solver::{At, Engine, Solution, Solver, Sum, Turn, Worth};

const HUGE: i64 = 1 << 60;

/// Knows who wins one Nim heap, and by which move, but not its value.
struct Winner;

impl Plugin for Winner {
    fn about(&self) -> About {
        About::new("winner", "Nim", "outcome, winning moves", "O(1)")
    }

    fn attach(&self, rules: &Rules) -> Option<Box<dyn FastPath>> {
        (rules.file().name() == "Nim").then(|| Box::new(Self) as _)
    }

    fn instance(&self, _: &mut Dice, size: u32) -> Instance {
        Instance::new("nim", Query::Position(vec![Value::Int(size.into())]))
    }
}

impl FastPath for Winner {
    fn outcome(&mut self, query: &Query, _: &Budget) -> Result<Option<Outcome>> {
        let (Query::Position(heap) | Query::Start(heap)) = query;
        Ok(Some(Outcome::losing_if(heap[0] == Value::Int(0))))
    }

    fn moves_to(
        &mut self,
        _: &Query,
        to: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        Ok((to == Nimber::ZERO)
            .then(|| FoundMoves::all([FoundMove::to([0]).with_label("all")], most)))
    }
}

fn solver_of(file: GameFile) -> Solver<Rules> {
    Solver::new(file.rules(&Budget::new()).unwrap()).with_registry(Registry::empty().with(Winner))
}

fn nim() -> Solver<Rules> {
    solver_of(GameFile::bundled("nim").unwrap())
}

fn heap(solver: &Solver<Rules>, size: i64) -> Position {
    solver.game().position(&[size.into()]).unwrap().unwrap()
}

fn solve(turn: Turn, sizes: &[i64]) -> Solution {
    let mut solver = nim();
    let heaps: Vec<_> = sizes.iter().map(|&size| heap(&solver, size)).collect();
    Sum::new(turn).with(&mut solver, &heaps).solve(5).unwrap()
}

#[test]
fn an_outcome_serves_when_the_value_is_out_of_reach() {
    let found = solve(Turn::One, &[HUGE, 0]);
    assert_eq!(found.worth, Worth::Outcome(Outcome::Win));
    assert_eq!(found.winning_move_count, Some(1u8.into()));
    assert_eq!(found.winning_moves[0][0].label.as_deref(), Some("all"));
}

#[test]
fn moves_go_uncounted_if_another_part_might_have_one() {
    let found = solve(Turn::One, &[HUGE, 3, 3]);
    assert_eq!((found.worth, found.winning_move_count), (Worth::Outcome(Outcome::Win), None));
    assert_eq!(found.winning_moves.len(), 1);
}

#[test]
fn a_value_within_reach_is_found_and_moves_keep_the_rules_labels() {
    let found = solve(Turn::One, &[5]);
    assert_eq!(found.worth, Worth::Value(LoopyValue::Finite(Nimber(5))));
    assert_eq!(found.winning_moves[0][0].label.as_deref(), Some("take 5"));
    assert_eq!(solve(Turn::One, &[3, 4, 5]).winning_moves[0][0].label.as_deref(), Some("take 2"));
}

#[test]
fn outcomes_decide_a_selective_sum() {
    let found = solve(Turn::Any, &[HUGE, 0, HUGE]);
    assert_eq!(found.winning_move_count, Some(1u8.into()));
    assert_eq!(found.winning_moves[0].iter().map(|next| next.part).collect::<Vec<_>>(), [0, 2]);
}

#[test]
fn a_start_is_not_built_if_a_plugin_answers() {
    let mut solver = solver_of(GameFile::bundled("nim").unwrap().with_start("n / 0").unwrap());
    assert_eq!(solver.outcome(At::Start(&[7.into()])).unwrap(), Outcome::Win);
    assert!(solver.value(At::Start(&[7.into()])).unwrap_err().message().contains("by zero"));
}

#[test]
fn only_auto_uses_a_plugin() {
    for (engine, answered) in [("auto", "winner"), ("graph", "graph"), ("memo", "memo")] {
        let mut solver = nim().with_engine(engine.into());
        assert_eq!(solver.outcome(&heap(&solver, 3)).unwrap(), Outcome::Win);
        assert_eq!(solver.engines(), [answered]);
    }
}

#[test]
fn a_forced_plugin_refuses_what_it_does_not_know() {
    let refusal = |solver: Solver<Rules>, name: &str| {
        let mut solver = solver.with_engine(Engine::from(name));
        solver.value(&heap(&solver, 3)).unwrap_err().to_string()
    };
    let kayles = solver_of(GameFile::octal("0.77").unwrap());
    assert!(refusal(kayles, "winner").contains("does not know these rules"));
    assert!(refusal(nim(), "winner").contains("does not give the value"));
    assert!(refusal(nim(), "mem").contains("did you mean `memo`"));
}

/// The misère values of CGSuite's `GameHeapTest` are 0 at these heaps.
#[test]
fn misere_kayles_has_the_published_losses() {
    for engine in [Engine::Graph, Engine::Memo] {
        let file = GameFile::octal("0.77").unwrap().misere().unwrap();
        let mut solver = solver_of(file).with_engine(engine);
        let lost = |&size: &i64| solver.outcome(&heap(&solver, size)).unwrap() == Outcome::Loss;
        assert_eq!((0..=20).filter(lost).collect::<Vec<_>>(), [1, 4, 9, 12, 20]);
    }
}

#[test]
fn a_box_that_cannot_fit_is_refused_unless_a_plugin_answers_cell_by_cell() {
    let budget = Budget::new().with_max_memory(1 << 20);
    let fill = |game: &str, engine, region: Region| {
        let rules = GameFile::bundled(game).unwrap().rules(&budget).unwrap();
        let solver = Solver::new(rules).with_engine(engine).with_budget(&budget);
        solver.expecting(region.volume()).fill(&region).map(|filled| filled.is_some())
    };
    for engine in [Engine::Auto, Engine::Memo] {
        let refusal = fill("wythoff", engine, Region::new([0..=2000, 0..=2000])).unwrap_err();
        assert_eq!(refusal.kind(), crate::ErrorKind::Limit(crate::Limit::Memory));
    }
    assert!(!fill("prime-take", Engine::Auto, Region::new([0..=600_011])).unwrap());
}
