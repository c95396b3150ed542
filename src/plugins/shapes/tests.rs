//! The shape plugins against the `graph` engine.

use itertools::Itertools;

use super::domain::closed_around;
use super::{Planner, Shape, Simd, sweep, wavefront};
use crate::budget::Budget;
use crate::game::{Nimber, Region, ValueBox};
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
        assert_agrees(&rules, &filled, &region, Engine::Memo);
    }
}

/// Each direction as a rule, which goes as far as the edge.
fn rays(steps: &[Vec<i64>]) -> Rules {
    let names = &["a", "b", "c"][..steps[0].len()];
    let rule = |step: &Vec<i64>| {
        let to = names.iter().zip(step).map(|(name, by)| format!("{name} + k * ({by})")).join(", ");
        format!(r#"(for: "k in 1..=9999", to: "({to})")"#)
    };
    rules(&format!("{names:?}"), &steps.iter().map(rule).join(", "))
}

fn assert_agrees(rules: &Rules, filled: &ValueBox, region: &Region, engine: Engine) {
    let mut reference = Solver::new(rules.clone()).with_engine(engine);
    for point in region.sides().iter().cloned().multi_cartesian_product() {
        let position = rules.position(&point.iter().copied().map(Value::Int).collect_vec());
        let expected = reference.value(&position.unwrap().unwrap()).unwrap();
        assert_eq!(filled.get(&point), Some(expected), "at {point:?}");
    }
}

#[test]
fn wavefronts_agree_with_the_graph_engine_on_every_set_of_instructions() {
    let (mut random, budget) = (fastrand::Rng::with_seed(2), Budget::new());
    let mut solved = 0;
    for round in 0..24 {
        let corner = [&[37, 18][..], &[3, 35], &[4, 5, 6]][round % 3];
        let mut step = || loop {
            let step = corner.iter().map(|_| random.i64(-3..=1)).collect_vec();
            if step.iter().find(|&&by| by != 0).is_some_and(|&by| by < 0)
                && step.iter().sum::<i64>() <= 0
            {
                break step;
            }
        };
        let rules = rays(&(0..=round % 5).map(|_| step()).collect_vec());
        let region = Region::new(corner.iter().map(|&end| 0..=end));
        let plan = Planner::default().plan(&rules).unwrap();
        let domain = closed_around(&plan, &region).unwrap();
        for simd in Simd::available() {
            if let Some(filled) = wavefront::solve(&plan, &domain, simd, &budget).unwrap() {
                assert_agrees(&rules, &filled, &region, Engine::Graph);
                solved += 1;
            }
        }
    }
    assert!(solved >= 16 * Simd::available().count(), "{solved}");
}

#[test]
fn wavefronts_and_the_plain_sweep_agree_on_large_values() {
    for slant in [[-1, -1], [-3, -1]] {
        let (rules, budget) = (rays(&[vec![-1, 0], vec![0, -1], slant.into()]), Budget::new());
        let plan = Planner::default().plan(&rules).unwrap();
        let domain = closed_around(&plan, &Region::new([0..=900, 0..=600])).unwrap();
        let fronts = wavefront::solve(&plan, &domain, Simd::of(&budget), &budget).unwrap().unwrap();
        let plain = sweep::solve(&plan, &domain, &budget).unwrap().unwrap();
        assert!(fronts.values() == plain.values() && plain.values().iter().max() > Some(1024));
    }
}

#[test]
fn rays_that_skip_a_step_or_stop_short_are_not_taken_as_whole() {
    for rule in [
        r#"(for: "k in 2..=a", to: "(a - k, b)")"#,
        r#"(for: "k in 1..a", to: "(a - k, b)")"#,
        r#"(for: "k in 1..=a", to: "(a - k, b - 1)")"#,
        r#"(for: "k in 1..=a", if: "b > 2", to: "(a - k, b)")"#,
    ] {
        let rules = rules(r#"["a", "b"]"#, &format!(r#"{rule}, (for: "m in 0..b", to: "(a, m)")"#));
        let region = Region::new([0..=20, 0..=20]);
        let filled = path(&rules).fill(&region, &Budget::new()).unwrap().unwrap();
        assert_agrees(&rules, &filled, &region, Engine::Graph);
    }
}

#[test]
fn values_beyond_sixteen_bits_widen_the_cells() {
    let rules = rules(r#"["n"]"#, r#"(for: "k in 1..=n / 2", to: "n - k")"#);
    let filled = path(&rules).fill(&Region::new([0..=600_000]), &Budget::new()).unwrap().unwrap();
    // An even heap's value is half its size, and an odd one plays like its smaller half.
    for heap in 0..=600_000i64 {
        let value = heap >> heap.trailing_ones() >> 1;
        assert_eq!(filled.get(&[heap]), Some(Nimber(value as u64)), "{heap}");
    }
}

#[test]
fn a_fault_in_a_rule_of_no_shape_is_left_to_the_engines() {
    let rules =
        rules(r#"["n"]"#, r#"(for: "m in 0..n", to: "m"), (if: "1 / (n - 5) > 7", to: "0")"#);
    let mut path = path(&rules);
    assert!(path.fill(&Region::new([0..=9]), &Budget::new()).unwrap().is_none());
}
