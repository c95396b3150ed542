use std::sync::Arc;

use itertools::Itertools;

use super::*;
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit};
use crate::plugins::{Check, Plugin};
use crate::solver::{At, Engine, Solver};

fn solver(game: &str, engine: &str) -> Solver<Rules> {
    let rules = GameFile::bundled(game).unwrap().rules(&Budget::new()).unwrap();
    Solver::new(rules).with_engine(Engine::from(engine))
}

fn value(solver: &mut Solver<Rules>, arguments: &[i64]) -> u64 {
    solver.value(At::Start(&arguments.iter().copied().map(Value::Int).collect_vec())).unwrap().0
}

#[test]
fn the_plugins_agree_with_the_graph_engine() {
    let plugins: [Arc<dyn Plugin>; 3] =
        [Arc::new(CramPlugin), Arc::new(ChompPlugin), Arc::new(NodeKaylesPlugin)];
    plugins.into_iter().for_each(|plugin| Check::of_plugin(plugin).assert_holds());
}

#[test]
fn cram_has_the_published_values() {
    // From the README of Piotr Beling's impartial-games.
    let cram = &mut solver("cram", "cram");
    assert_eq!([[4, 5], [5, 5], [7, 4]].map(|sides| value(cram, &sides)), [2, 0, 3]);
}

#[test]
fn a_cram_strip_is_dawsons_kayles_on_the_bits_and_beyond() {
    let (cram, heap) = (&mut solver("cram", "auto"), &mut solver("dawsons-kayles", "graph"));
    for length in [7, 15, 31, 64, 67] {
        let heap_of = heap.game().position(&[length.into()]).unwrap().unwrap();
        assert_eq!(value(cram, &[1, length]), heap.value(&heap_of).unwrap().0, "{length}");
        assert_eq!(cram.engines().len() > 1, length > 64);
    }
}

#[test]
fn huge_boards_are_won_by_copying() {
    let cram = &mut solver("cram", "cram");
    assert_eq!(value(cram, &[1_000_000, 40]), 0);
    assert_eq!(cram.outcome(At::Start(&[1_000_000.into(), 41.into()])).unwrap(), Outcome::Win);
}

#[test]
fn chomp_values_pass_eight_bits() {
    assert_eq!(value(&mut solver("chomp", "chomp"), &[200, 2]), 299);
}

#[test]
fn a_chomp_value_beyond_the_memory_is_refused_at_once() {
    let error = solver("chomp", "auto").value(At::Start(&[40.into(), 40.into()])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Memory));
}

#[test]
fn chomp_sweeps_grow_and_agree_with_the_search() {
    let (swept, searched) = (&mut solver("chomp", "chomp"), &mut solver("chomp", "chomp"));
    for (width, height) in (1..=6).cartesian_product(1..=5) {
        value(swept, &[width, height]);
    }
    for rows in (0..=6).rev().combinations_with_replacement(5) {
        let position = swept.game().position(&[rows.iter().copied().collect()]).unwrap().unwrap();
        let outcome = swept.value(&position).unwrap().outcome();
        assert_eq!(searched.outcome(&position).unwrap(), outcome, "{rows:?}");
    }
}

#[test]
fn node_kayles_is_the_same_on_every_width_of_bits() {
    let (row, heap) =
        (&mut solver("node-kayles", "node-kayles"), &mut solver("dawsons-chess", "graph"));
    for length in [64, 65, 130] {
        let heap_of = heap.game().position(&[length.into()]).unwrap().unwrap();
        assert_eq!(value(row, &[1, length]), heap.value(&heap_of).unwrap().0, "{length}");
    }
}
