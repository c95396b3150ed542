//! The shape plugins against the `graph` engine.

use super::Shape;
use crate::budget::Budget;
use crate::game::{Nimber, Region};
use crate::lang::Value;
use crate::plugins::{Check, FastPath};
use crate::rules::{GameFile, Rules};
use crate::solver::{Engine, Solver};

const SHAPES: [Shape; 4] = [Shape::Ray, Shape::Fields, Shape::Growing, Shape::Window];

fn rules(fields: &str, moves: &str) -> Rules {
    let text = format!("Game(state: {fields}, moves: [{moves}])");
    GameFile::parse("test.ron", &text).unwrap().rules(&Budget::new()).unwrap()
}

fn path(rules: &Rules) -> Box<dyn FastPath> {
    super::all().iter().find_map(|plugin| plugin.attach(rules)).unwrap()
}

fn shapes(rules: &Rules) -> Vec<Shape> {
    let attached = super::all().map(|plugin| plugin.attach(rules).is_some());
    SHAPES.into_iter().zip(attached).filter_map(|(shape, has)| has.then_some(shape)).collect()
}

#[test]
fn each_shape_agrees_with_the_graph_engine() {
    for plugin in super::all() {
        Check::of_plugin(plugin).assert_holds();
    }
}

#[test]
fn shapes_are_told_apart_however_they_are_spelled() {
    for (moves, expected) in [
        (r#"(for: "m in 0..a", to: "(m, b)")"#, &[Shape::Ray][..]),
        (r#"(for: "k in 1..=a + b", if: "b >= k", to: "(a - 3 * k, b - k)")"#, &[Shape::Ray]),
        (r#"(for: "k in 1..=a", if: "2 * k <= a", to: "(a - k, b)")"#, &[Shape::Window]),
        (r#"(for: "k in 1..=b", to: "(a - k, 2 * k)")"#, &[Shape::Growing]),
        (r#"(for: "x in [a, b], k in 1..x", to: "(k, x - k)")"#, &[Shape::Fields]),
        (r#"(for: "k in 1..=a", if: "k % 2 == 1", to: "(a - k, b)")"#, &[]),
        (r#"(for: "k in 0..=a", to: "(a - k, b)")"#, &[]),
        (r#"(for: "k in 1..=max(b, 3)", to: "(a - k, b)")"#, &[]),
    ] {
        assert_eq!(shapes(&rules(r#"["a", "b"]"#, moves)), expected, "{moves}");
    }
}

#[test]
fn large_boxes_and_other_directions_agree_with_the_memo_engine() {
    for (fields, moves, corner) in [
        (r#"["n"]"#, r#"(for: "k in 1..=n / 2", to: "n - k"), (to: "n - 7")"#, &[700][..]),
        (r#"["n: int"]"#, r#"(for: "m in n + 1..=300", to: "m")"#, &[9]),
        (
            r#"["n"]"#,
            r#"(for: "k in 1..=n", to: "n - k"), (for: "a in 1..n", split: "[a, n - a]")"#,
            &[300],
        ),
        (
            r#"["a", "b", "c"]"#,
            r#"(for: "k in 1..=a", to: "(a - k, b + k, c)"), (for: "k in 1..=b", to: "(a, b - k, c)"),
               (for: "k in 1..=2", to: "(a, b, c - k)")"#,
            &[4, 70, 3],
        ),
    ] {
        let (rules, budget) = (rules(fields, moves), Budget::new());
        let region = Region::new(corner.iter().map(|&end| 0..=end));
        let mut path = path(&rules);
        let filled = path.fill(&region, &budget).unwrap().expect(moves);
        let mut memo = Solver::new(rules.clone()).with_engine(Engine::Memo);
        for point in itertools::Itertools::multi_cartesian_product(region.sides().iter().cloned()) {
            let position =
                rules.position(&point.iter().copied().map(Value::Int).collect::<Vec<_>>());
            let expected = memo.value(&position.unwrap().unwrap()).unwrap();
            assert_eq!(filled.get(&point), Some(expected), "{moves} at {point:?}");
        }
    }
}

#[test]
fn values_beyond_sixteen_bits_widen_the_cells() {
    let rules = rules(r#"["n"]"#, r#"(for: "k in 1..=n / 2", to: "n - k")"#);
    let filled = path(&rules).fill(&Region::new([0..=140_000]), &Budget::new());
    assert_eq!(filled.unwrap().unwrap().get(&[140_000]), Some(Nimber(70_000)));
}

#[test]
fn a_fault_in_a_rule_of_no_shape_is_left_to_the_engines() {
    let rules =
        rules(r#"["n"]"#, r#"(for: "m in 0..n", to: "m"), (if: "1 / (n - 5) > 7", to: "0")"#);
    let mut path = path(&rules);
    assert!(path.fill(&Region::new([0..=9]), &Budget::new()).unwrap().is_none());
}
