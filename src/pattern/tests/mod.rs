//! The finder on tables that are made here, with no game behind them.

mod honesty;
mod kinds;
mod planted;
mod structures;

use std::ops::RangeInclusive;
use std::time::Duration;

use itertools::iproduct;

use super::{Finder, Findings, Language};
use crate::budget::Budget;
use crate::lang::Value;
use crate::table::samples::{numbers, table_of};
use crate::table::{Entry, Quantity, Table};

fn sequence(indices: RangeInclusive<i64>, value: impl FnMut(i64) -> i64) -> Table {
    numbers(["n"], indices.clone().map(|n| [n]).zip(indices.map(value)))
}

fn square(sides: RangeInclusive<i64>, value: impl Fn(i64, i64) -> i64) -> Table {
    numbers(["a", "b"], iproduct!(sides.clone(), sides).map(|(a, b)| ([a, b], value(a, b))))
}

/// A game on one field of a type, tabulated over an axis.
fn game(field: &str, moves: &str, axis: &str) -> crate::Tabulator {
    let file =
        crate::GameFile::parse("test", &format!(r#"Game(state: ["{field}"], moves: [{moves}])"#));
    let budget = Budget::new().with_threads(1);
    crate::Tabulator::new(&file.unwrap(), &[axis.parse().unwrap()], &budget).unwrap()
}

/// A table over the positions that an expression lists.
fn positions(ty: &str, axis: &str, mut value: impl FnMut(&Value) -> i64) -> Table {
    let all = game(&format!("p: {ty}"), r#"(if: "false", to: "p")"#, &format!("p={axis}"))
        .table()
        .unwrap();
    let cells = all.cells().map(|cell| (cell.point(), Entry::Number(value(&cell.point()[0]))));
    table_of("Test", &["p"], Quantity::Sg, cells)
}

/// A finder that does the work of a short effort in full.
fn finder() -> Finder {
    Finder::new()
        .with_effort(Duration::ZERO)
        .unmetered()
        .with_budget(&Budget::new().with_threads(1))
}

fn find(table: &Table) -> Findings {
    finder().in_table(table).unwrap()
}

fn sentence(table: &Table) -> String {
    find(table).best().map_or("no law", |law| law.sentence()).to_owned()
}

#[test]
fn code_states_its_status_and_reach() {
    let code = find(&sequence(0..=99, |n| n % 7 / 2)).code(Language::Python).unwrap();
    let expected = "\
# Status of sg: conjecture: fitted on 75 cells, and predicted 25 more.
# sg(n) = n % 7 / 2.
# For positions with n >= 0. Quick and free of overflow up to 10^18.
# Test, as found by grundy.


def _law_needs(holds: bool) -> None:
    if not holds:
        raise ValueError(\"the position is outside the law's domain\")


def sg(n: int) -> int:
    _law_needs(n >= 0)
    return n % 7 // 2


def losing(n: int) -> bool:
    return sg(n) == 0
";
    assert_eq!(code, expected);
}

#[test]
fn code_widens_its_integers_or_shortens_its_reach_only_where_it_must() {
    let rust = |table: Table| find(&table).code(Language::Rust).unwrap();
    assert!(rust(square(0..=15, |a, b| a + b)).contains("type Int = i64"));
    assert!(rust(square(0..=15, |a, b| a * b)).contains("type Int = i128"));
    assert!(rust(sequence(0..=99, |n| n * n * n)).contains("only up to 10^12"));
    let primes = |n| crate::lang::numbers::primes_up_to(n as u64).count() as i64;
    assert!(rust(sequence(0..=400, primes)).contains("only up to 10^7"));
}

#[test]
fn code_states_what_all_the_cells_have_in_common() {
    let cells = iproduct!(0..20, 0..20).filter(|(a, b)| a <= b).map(|(a, b)| ([a, b], b - a));
    let code = find(&numbers(["a", "b"], cells)).code(Language::Python).unwrap();
    assert!(code.contains("For positions with a >= 0, b >= 0, b >= a."), "{code}");
}

#[test]
fn code_holds_its_arguments_to_its_reach_where_they_could_overflow() {
    let cubes = find(&sequence(0..=99, |n| n * n * n));
    let code = cubes.code(Language::Cpp).unwrap();
    assert!(code.contains("SG_REACH = 1000000000000;") && code.contains("n <= SG_REACH"), "{code}");
    assert!(!cubes.code(Language::Python).unwrap().contains("REACH"));
}

#[test]
fn there_is_no_code_for_a_table_with_holes() {
    let cells = iproduct!(0..20, 0..20).filter(|(a, b)| (a + b) % 2 == 0);
    let findings = find(&numbers(["a", "b"], cells.map(|(a, b)| ([a, b], a + b))));
    assert!(findings.code(Language::Python).unwrap_err().to_string().contains("such as (1, 0)"));
}

#[test]
fn a_xor_with_a_number_cannot_be_read_as_a_power() {
    let findings = find(&square(0..=15, |a, b| a ^ b ^ 5));
    let law = findings.best().unwrap();
    for text in [&law.claim().to_string(), law.sentence()] {
        assert!(text.contains("xor(") && !text.contains('^'), "{text}");
    }
}

#[test]
fn a_law_says_which_positions_its_table_skips() {
    let conditions = |table: Table| find(&table).best().unwrap().claim().conditions().join(", ");
    let line = |is_kept: fn(&i64) -> bool| {
        conditions(numbers(["n"], (0..200).filter(is_kept).map(|n| ([n], n / 2))))
    };
    assert_eq!(line(|_| true), "");
    assert_eq!(line(|n| n % 2 == 1), "n >= 1, n % 2 == 1");
    assert_eq!(line(|&n| n >= 20), "n >= 20");
    assert_eq!(line(|n| n % 3 != 2), "n not in a gap of the table, such as 2");
    let board = |is_kept: fn(&(i64, i64)) -> bool| {
        let cells = iproduct!(0..20, 0..20).filter(is_kept).map(|(a, b)| ([a, b], a + b));
        conditions(numbers(["a", "b"], cells))
    };
    assert_eq!(board(|(a, b)| a + b < 20), "");
    assert_eq!(board(|(a, _)| [2, 5, 9].contains(a)), "a in [2, 5, 9]");
    assert_eq!(
        board(|(a, b)| (a + b) % 2 == 0),
        "(a, b) not in a gap of the table, such as (1, 0)"
    );
}

#[test]
fn axes_and_titles_cannot_break_the_code() {
    let cells = iproduct!(0..12, 0..12)
        .map(|(a, b)| (vec![Value::Int(a), Value::Int(b)], Entry::Number(a.min(b))));
    let findings = find(&table_of("two\nlines\\", &["min", "type"], Quantity::Sg, cells));
    let code = findings.code(Language::Cpp).unwrap();
    assert!(code.contains("Number sg(Number min_, Number type_)"), "{code}");
    assert!(code.lines().take_while(|line| !line.is_empty()).all(|line| line.starts_with("//")));
    assert!(!code.contains('\\'));
}

#[test]
fn findings_do_not_depend_on_the_threads() {
    let table = square(1..=30, |a, b| if a % 3 == 0 { a ^ b } else { b / a });
    let json = |threads| {
        finder()
            .with_budget(&Budget::new().with_threads(threads))
            .in_table(&table)
            .unwrap()
            .to_json()
    };
    assert!(json(1).contains("a ^ b"), "{}", json(1));
    assert_eq!(json(1), json(3));
}

#[test]
fn an_interrupt_stops_the_search() {
    let budget = Budget::new();
    budget.interrupt();
    let error = finder().with_budget(&budget).in_table(&sequence(0..=99, |n| n)).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::Interrupted);
}

#[test]
fn extreme_numbers_cause_no_overflow() {
    let extremes = [i64::MAX, i64::MIN, 0, -1, i64::MIN + 1];
    let scores = |indices: RangeInclusive<i64>, value: &dyn Fn(i64) -> i64| {
        let cells = indices.map(|n| (vec![Value::Int(n)], Entry::Number(value(n))));
        sentence(&table_of("Test", &["n"], Quantity::Value, cells))
    };
    assert!(scores(i64::MAX - 99..=i64::MAX, &|n| n % 3).contains("n % 3"));
    assert!(scores(i64::MIN..=i64::MIN + 99, &|n| n.rem_euclid(3)).contains("n % 3"));
    scores(0..=99, &|n| extremes[n as usize % 5]);
    scores(-50..=49, &|n| extremes[(n * n * n).rem_euclid(101) as usize % 5]);
    assert!(sentence(&sequence(0..=62, |n| 1 << n)).starts_with("sg(n) = 2 ** n"));
}

#[test]
fn a_claim_can_be_checked_and_a_false_one_says_where_it_fails() {
    let moves = r#"[(for: "k in 1..=2", to: "n - k"), (if: "n == 75", to: "0")]"#;
    let text = format!(r#"Game(state: ["n"], moves: {moves}, valid: "n < 80")"#);
    let file = crate::GameFile::parse("late", &text).unwrap();
    let up_to = |last: i64| {
        let axis = format!("n=0..={last}").parse().unwrap();
        crate::Tabulator::new(&file, &[axis], &Budget::new()).unwrap().showing(Quantity::Outcome)
    };
    let findings = finder().in_game(&mut up_to(70)).unwrap();
    let claim = findings.refuted()[0].claim();
    assert_eq!(claim, "losing == (n % 3 == 0)");
    assert_eq!(claim.status(), &super::Status::Refuted { counterexample: vec![Value::Int(75)] });
    assert!(up_to(70).check(claim).unwrap().holds());
    assert_eq!(up_to(79).check(claim).unwrap().counterexample(), Some(&[Value::Int(75)][..]));
}
