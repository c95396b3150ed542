//! A wrong `canonical` is found out, whichever engine and question rely on it.

use crate::budget::Budget;
use crate::error::{ErrorKind, Result};
use crate::game::{Flow, Game, Sink};
use crate::lang::Value;
use crate::rules::{GameFile, Position, Rules};
use crate::solver::{Engine, Solver};
use crate::table::Tabulator;

fn file(fields: &str) -> GameFile {
    GameFile::parse("keyed.ron", &format!("Game({fields})")).unwrap()
}

fn solver(fields: &str, at: &[Value]) -> (Solver<Rules>, Position) {
    let rules = file(fields).rules(&Budget::new()).unwrap();
    let position = rules.position(at).unwrap().unwrap();
    (Solver::new(rules), position)
}

#[track_caller]
fn assert_caught<T: std::fmt::Debug>(answer: Result<T>) {
    assert_eq!(answer.unwrap_err().kind(), ErrorKind::WrongCanonical);
}

/// Two heaps that are taken for alike, though the first has one more move where `odd_one` holds.
fn uneven(odd_one: &str) -> String {
    format!(
        r#"state: ["a", "b"], canonical: "(min(a, b), max(a, b))", moves: [
            (for: "k in [1, 2]", to: "(a - k, b)"), (for: "k in [1, 2]", to: "(a, b - k)"),
            (if: "{odd_one}", to: "(a - 3, b)"),
        ]"#
    )
}

#[test]
fn on_every_engine_and_in_every_play() {
    for engine in [Engine::Auto, Engine::Graph, Engine::Memo, Engine::Search] {
        for play in ["Normal", "Misere", "Loopy"] {
            for size in [5, 1_000_000] {
                let fields = format!("{}, play: {play}", uneven("true"));
                let (solver, at) = solver(&fields, &[Value::Int(size), Value::Int(0)]);
                let mut solver = solver.with_engine(engine.clone());
                if play != "Loopy" || size == 5 {
                    assert_caught(solver.outcome(&at));
                    assert_caught(solver.outcome(&at));
                }
            }
        }
    }
}

#[test]
fn where_only_large_positions_show_it() {
    let axes = ["a=0..200".parse().unwrap(), "b=0..200".parse().unwrap()];
    for engine in [Engine::Graph, Engine::Memo] {
        let table = |odd_one| {
            let tabulator = Tabulator::new(&file(&uneven(odd_one)), &axes, &Budget::new());
            tabulator.unwrap().with_engine(engine.clone()).summary()
        };
        assert_caught(table("a > 150"));
        table("false").unwrap();
        let (solver, at) = solver(&uneven("a > 150"), &[Value::Int(199), Value::Int(180)]);
        assert_caught(solver.with_engine(engine).value(&at));
    }
}

#[test]
fn a_key_that_keeps_only_values_serves_only_for_values() {
    let pairs = r#"state: ["heaps: multiset"],
        canonical: "[h for h in unique(heaps) if count(heaps, h) % 2 == 1]",
        moves: [(for: "(i, h) in enumerate(heaps), k in 1..=h", to: "replace(heaps, i, h - k)")]"#;
    let at = [[2, 2].into_iter().collect()];
    let (mut normal, position) = solver(pairs, &at);
    assert_eq!(normal.value(&position).unwrap().0, 0);
    assert_caught(normal.remoteness(&position));
    let (mut misere, position) = solver(&format!("{pairs}, play: Misere"), &at);
    assert_caught(misere.outcome_of_sum(&[(position.clone(), 2)]));
    assert_caught(misere.outcome(&position));
}

#[test]
fn unlabelled_loses_a_root() {
    let rooted = r#"state: ["g: graph"], canonical: "unlabelled(g)", start: "star(n)",
        moves: [(for: "(u, v) in edges(g)", to: "component(delete_edge(g, u, v), 0)")]"#;
    let tabulator = Tabulator::new(&file(rooted), &["n=2".parse().unwrap()], &Budget::new());
    assert_caught(tabulator.unwrap().table().map(drop));
}

#[test]
fn a_right_key_brings_a_huge_position_within_reach() {
    let periodic = r#"state: ["n"], canonical: "n % 3", moves: [(for: "k in 1..=2", to: "n - k")]"#;
    let (solver, at) = solver(periodic, &[Value::Int(1_000_000_000_000_000_000)]);
    assert_eq!(solver.with_engine(Engine::Memo).value(&at).unwrap().0, 1);
}

#[test]
fn in_a_game_written_in_rust() {
    struct Folded;

    impl Game for Folded {
        type Position = u32;

        fn moves(&self, &heap: &u32, sink: &mut impl Sink<u32>) -> Flow {
            (1..=heap.min(2)).try_for_each(|taken| sink.to(heap - taken))
        }

        fn canonical(&self, heap: &u32) -> Result<Option<u32>> {
            Ok(Some(heap % 1000))
        }
    }

    assert_eq!(Solver::new(Folded).value(&999).unwrap().0, 0);
    assert_caught(Solver::new(Folded).value(&1500));
}

#[test]
fn where_the_key_leaves_the_engine_little_to_solve() {
    let squares = r#"state: ["n"], canonical: "n % 2000", moves: [(for: "k in 1..=isqrt(n)", to: "n - k * k")]"#;
    for (heap, engine) in
        [(2000, Engine::Auto), (1_000_000, Engine::Auto), (20_000, Engine::Search)]
    {
        let (solver, at) = solver(squares, &[Value::Int(heap)]);
        assert_caught(solver.with_engine(engine).value(&at));
    }
    // Kayles repeats from 71 on, and not from 60.
    let kayles = r#"octal: "0.77", canonical: "n if n < 72 else 60 + n % 12""#;
    let (mut solver, at) = solver(kayles, &[Value::Int(82)]);
    assert_caught(solver.value(&at));
}
