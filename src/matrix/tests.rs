use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::*;
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit};
use crate::plugins::Dice;

fn whole(number: i64) -> Ratio {
    BigInt::from(number).into()
}

fn game(height: usize, width: usize, mut payoff: impl FnMut(usize, usize) -> Ratio) -> Matrix {
    let (rows, columns) = (Player::numbered("row", height), Player::numbered("column", width));
    Matrix::from_fn(rows, columns, &Budget::new(), |row, column| Ok(Fraction(payoff(row, column))))
        .unwrap()
}

/// Solves the game, and works out the bounds again in the plainest way.
fn solved(game: &Matrix, precision: Precision) -> Equilibrium {
    let solution = game.solve(precision, &Budget::new()).unwrap();
    let [p, q] = [solution.row_strategy(), solution.column_strategy()]
        .map(|all| all.into_iter().map(|fraction| fraction.0).collect_vec());
    for strategy in [&p, &q] {
        assert!(strategy.iter().sum::<Ratio>().is_one());
        assert!(!strategy.iter().any(Signed::is_negative));
    }
    let in_column = |j| (0..p.len()).map(|i| &p[i] * game.cell(i, j)).sum::<Ratio>();
    let in_row = |i| (0..q.len()).map(|j| &q[j] * game.cell(i, j)).sum::<Ratio>();
    assert_eq!((0..q.len()).map(in_column).min(), Some(solution.lower().0));
    assert_eq!((0..p.len()).map(in_row).max(), Some(solution.upper().0));
    solution
}

fn summary(game: &Matrix) -> String {
    let solution = solved(game, Precision::Auto);
    let [p, q] = [solution.row_strategy(), solution.column_strategy()]
        .map(|all| all.into_iter().map(|fraction| fraction.0).collect_vec());
    format!("{}: {} | {}", solution.value(), p.iter().join(" "), q.iter().join(" "))
}

#[test]
fn solves_textbook_games() {
    let scissors = Matrix::from_rows([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]).unwrap();
    assert_eq!(summary(&scissors), "0: 1/3 1/3 1/3 | 1/3 1/3 1/3");
    let odd_or_even = Matrix::from_rows([[-2, 3], [3, -4]]).unwrap();
    assert_eq!(summary(&odd_or_even), "1/12: 7/12 5/12 | 7/12 5/12");
    let saddle = Matrix::from_rows([[4, 1, -3], [3, 2, 5], [0, 1, 6]]).unwrap();
    assert_eq!(summary(&saddle), "2: 0 1 0 | 0 1 0");
    assert_eq!(summary(&Matrix::from_rows([[7]]).unwrap()), "7: 1 | 1");
}

#[test]
fn small_games_are_exact_however_degenerate_or_badly_scaled() {
    let mut dice = Dice::seeded(1);
    for round in 0..300 {
        let (height, width) = (dice.roll(1..=7), dice.roll(1..=7));
        let game = game(height, width, |_, _| match round % 4 {
            0 => whole(dice.roll(0..=1)),
            1 => whole(dice.roll(-9..=9)) / whole(dice.roll(1..=9)),
            2 => whole(dice.roll(-9..=9)) * whole(10).pow(dice.roll(-40..=40)),
            _ => whole(dice.roll(-1..=1)) + whole(10).pow(-30) * whole(dice.roll(0..=3)),
        });
        assert!(solved(&game, Precision::Auto).is_exact(), "{game:?}");
    }
}

#[test]
fn rounded_strategies_leave_a_narrow_gap_around_the_value() {
    let mut dice = Dice::seeded(2);
    for kind in 0..4 {
        let game = game(14, 12, |row, column| {
            let payoff = whole(dice.roll(-1000..=1000));
            match kind {
                0 => payoff,
                1 => payoff + whole(10).pow(18),
                2 => payoff * whole(10).pow((row % 7 + column % 7) as i32),
                _ => payoff * whole(10).pow(if dice.roll(0..=20) == 0 { 10 } else { 0 }),
            }
        });
        let (rounded, exact) =
            (solved(&game, Precision::Approximate), solved(&game, Precision::Exact));
        assert!(exact.is_exact());
        assert!((rounded.lower()..=rounded.upper()).contains(&exact.lower()));
        assert!(rounded.gap().to_f64() < 1e-6, "kind {kind}: {}", rounded.gap().to_f64());
    }
}

#[test]
fn a_large_game_with_simple_fractions_is_exact() {
    let hide_and_seek = game(120, 120, |row, column| whole((row == column).into()));
    let solution = hide_and_seek.solve(Precision::Auto, &Budget::new()).unwrap();
    assert!(solution.gap().0.is_zero());
    assert_eq!(solution.value().to_string(), "1/120");
}

#[test]
fn obeys_the_budget() {
    let pennies = Matrix::from_rows([[1, -1], [-1, 1]]).unwrap();
    let kind = |budget: &Budget| pennies.solve(Precision::Auto, budget).unwrap_err().kind();
    assert_eq!(kind(&Budget::new().with_max_memory(100)), ErrorKind::Limit(Limit::Memory));
    let budget = Budget::new();
    budget.interrupt();
    assert_eq!(kind(&budget), ErrorKind::Interrupted);
}

/// The choices of both players, and the payoffs.
fn read(text: &str, labels: Option<Labels>) -> Result<String, String> {
    let game =
        Matrix::parse(text, ReadOptions { labels, ..ReadOptions::default() }, &Budget::new());
    let game = game.map_err(|error| error.to_string())?;
    let [rows, columns] = [game.rows(), game.columns()]
        .map(|player| player.choices.iter().map(|choice| choice.bare()).join(","));
    Ok(format!("{rows} by {columns}: {}", game.payoffs().iter().join(" ")))
}

#[test]
fn reads_labels() {
    for (text, labels, expected) in [
        ("5,6\n7,8\n", None, "1,2 by 1,2"),
        ("a,b\n5,6\n7,8\n", None, "1,2 by a,b"),
        ("x,5,6\ny,7,8\n", None, "x,y by 1,2"),
        ("My game\n\n;a;b\nx;5,0;6\ny;7;8\n", None, "x,y by a,b"),
        ("who,a,b\nx,5,6\ny,7,8\n", None, "x,y by a,b"),
        ("  a b\nx 5 6\ny 7 8\n", None, "x,y by a,b"),
        (",a,b\n10,5,6\n20,7,8\n", None, "10,20 by a,b"),
        (",10,20\nx,5,6\ny,7,8\n", None, "x,y by 10,20"),
        (",0,1\n0,5,6\n1,7,8\n", None, "0,1 by 0,1"),
        ("x\\y,3,9\n4,5,6\n2,7,8\n", None, "4,2 by 3,9"),
        (",3,9\n4,5,6\n2,7,8\n", Some(Labels::Both), "4,2 by 3,9"),
        ("0,1\n5,6\n7,8\n", Some(Labels::Columns), "1,2 by 0,1"),
        ("n,a,b\n3,5,6\n4,7,8\n", Some(Labels::Rows), "3,4 by a,b"),
    ] {
        assert_eq!(read(text, labels), Ok(format!("{expected}: 5 6 7 8")), "{text:?}");
    }
}

#[test]
fn refuses_what_is_faulty_or_in_doubt() {
    for (text, expected) in [
        ("", "is empty"),
        ("1,2\n3\n", "row 2, column 1: a cell is missing"),
        ("1,2\nx,4\n", "row 2, column 1: `x` is not a number"),
        ("x,2\n3,4\n", "row 1, column 1: `x` is not a number"),
        ("NaN,2\nNaN,4\n", "row 1, column 1: `NaN` is not a number"),
        ("1,2\n#DIV/0!,4\n", "row 2, column 1: `#DIV/0!` is not a number"),
        (",3,9\n4,5,6\n2,7,8\n", "say `labels` both"),
        ("(5),2\n(3),4\n", "say `labels` rows"),
        ("a,5,2\nb,3,4\nTotal,8,6\n", "row 3, column 1: `Total` may be a summary"),
        ("a,b,Sum\n1,2,3\n", "row 1, column 3: `Sum` may be a summary"),
        ("1,1e400\n", "row 1, column 2 is beyond"),
    ] {
        let message = read(text, None).unwrap_err();
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

#[test]
fn writes_every_format() {
    let game =
        Matrix::parse(",a,\"b, c\"\n石,2,-1\ny,-1,1\n", ReadOptions::default(), &Budget::new());
    let game = game.unwrap();
    let solution = solved(&game, Precision::Auto);
    let written = |format| {
        let mut out = Vec::new();
        solution.write(&game, format, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    };
    insta::assert_snapshot!(written(ReportFormat::Text), @r"
    value: 1/5 (0.2)
    gap:   0 between the best replies, verified exactly

    row (maximises)  probability
    石               0.4          2/5
    y                0.6          3/5

    column (minimises)  probability
    a                   0.4          2/5
    b, c                0.6          3/5
    ");
    insta::assert_snapshot!(written(ReportFormat::Csv), @r#"
    quantity,choice,decimal,fraction
    value,,0.2,1/5
    gap,,0,0
    row,石,0.4,2/5
    row,y,0.6,3/5
    column,a,0.4,2/5
    column,"b, c",0.6,3/5
    "#);
    let side = |name, choices| serde_json::json!({"name": name, "choices": choices, "probabilities": [0.4, 0.6], "fractions": ["2/5", "3/5"]});
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&written(ReportFormat::Json)).unwrap(),
        serde_json::json!({
            "value": 0.2, "fraction": "1/5", "exact": true, "gap": 0.0, "lower": 0.2, "upper": 0.2,
            "row": side("row", ["石", "y"]), "column": side("column", ["a", "b, c"]),
        })
    );
}
