//! Sums and splits of games with a `turn`, against a plain search of the whole.

use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::budget::Budget;
use crate::game::{Natural, Outcome};
use crate::lang::Value;
use crate::rules::{GameFile, Rules};
use crate::solver::{Duel, Solver, Sum, Turn};

/// Each player takes one of their own amounts, and may split what is left.
struct Plain {
    takes: [Vec<i64>; 2],
    splits: bool,
    misere: bool,
    wins: HashMap<(Vec<i64>, i64, bool), bool>,
}

impl Plain {
    /// The options of these heaps beside a Nim heap.
    fn options(&self, heaps: &[i64], nim: i64, left: bool) -> Vec<(Vec<i64>, i64)> {
        let mut options: Vec<_> = (0..nim).map(|rest| (heaps.to_vec(), rest)).collect();
        for (place, heap) in heaps.iter().enumerate() {
            for rest in self.takes[usize::from(!left)].iter().map(|k| heap - k).filter(|&n| n >= 0)
            {
                for part in 0..=if self.splits { rest / 2 } else { 0 } {
                    let mut after =
                        [&heaps[..place], &heaps[place + 1..], &[part, rest - part]].concat();
                    after.retain(|&heap| heap > 0);
                    after.sort_unstable();
                    options.push((after, nim));
                }
            }
        }
        options
    }

    fn winning_moves(&mut self, heaps: &[i64], nim: i64, left: bool) -> usize {
        let options = self.options(heaps, nim, left);
        options.iter().filter(|(heaps, nim)| !self.wins(heaps, *nim, !left)).count()
    }

    fn wins(&mut self, heaps: &[i64], nim: i64, left: bool) -> bool {
        let key = (heaps.to_vec(), nim, left);
        if !self.wins.contains_key(&key) {
            let is_over = self.options(heaps, nim, left).is_empty();
            let wins = if is_over { self.misere } else { self.winning_moves(heaps, nim, left) > 0 };
            self.wins.insert(key.clone(), wins);
        }
        self.wins[&key]
    }

    fn rules(&self, game: GameFile) -> Rules {
        let game = if self.misere { game.misere().unwrap() } else { game };
        game.rules(&Budget::new()).unwrap()
    }

    fn file(&self) -> GameFile {
        let ([lefts, rights], target) = (
            &self.takes,
            match self.splits {
                true => {
                    r#", a in 0..=(n - k) / 2", split: "[(a, not left), (n - k - a, not left)]""#
                }
                false => r#"", to: "(n - k, not left)""#,
            },
        );
        let rule = format!(r#"(for: "k in ({lefts:?} if left else {rights:?}){target})"#);
        let text = format!(r#"Game(state: ["n", "left: bool"], turn: "left", moves: [{rule}])"#);
        GameFile::parse("sides.ron", &text).unwrap()
    }
}

proptest! {
    #![proptest_config(crate::game::seeded(60))]

    #[test]
    fn the_winner_and_the_winning_moves_are_those_of_the_whole(
        takes in [vec(1..4i64, 1..3), vec(1..4i64, 1..3)],
        heaps in vec(0..7i64, 1..4),
        nim in 0..3i64,
        (left, splits, misere) in any::<(bool, bool, bool)>(),
    ) {
        let mut plain = Plain { takes, splits, misere, wins: HashMap::new() };
        let (sides, impartial) = (plain.rules(plain.file()), plain.rules(GameFile::bundled("nim").unwrap()));
        let at = |&heap: &i64| sides.position(&[Value::Int(heap), Value::Bool(left)]).unwrap().unwrap();
        let positions: Vec<_> = heaps.iter().map(at).collect();
        let beside: Vec<_> = impartial.position(&[Value::Int(nim)]).unwrap().filter(|_| nim > 0).into_iter().collect();
        let (mut solver, mut other) = (Solver::new(sides), Solver::new(impartial));

        let solution = Sum::new(Turn::One).with(&mut solver, &positions).with(&mut other, &beside).solve(0).unwrap();
        let wins = plain.wins(&heaps, nim, left);
        prop_assert_eq!(solution.worth.outcome(), Outcome::losing_if(!wins));
        prop_assert_eq!(solution.winning_move_count, Some(Natural::from(plain.winning_moves(&heaps, nim, left))));

        let mut duel = Duel::new([(solver, positions), (other, beside)]).unwrap();
        while let Some(best) = duel.best_move().unwrap() {
            duel.make(best).unwrap();
        }
        prop_assert_eq!((duel.turns() % 2 == 1) != misere, wins);
    }
}

fn sum_of_two(fields: &str, moves: &str, turn: Value) -> Result<Outcome, String> {
    let text = format!("Game({fields}, moves: [{moves}])");
    let solve = || {
        let rules = GameFile::parse("sides.ron", &text)?.rules(&Budget::new())?;
        let heap = rules.position(&[Value::Int(1), turn])?.unwrap();
        Solver::new(rules).outcome_of_sum(&[(heap, 2)])
    };
    solve().map_err(|error| error.to_string())
}

#[test]
fn a_field_that_looks_like_the_turn_must_be_declared() {
    for (field, first, moves) in [
        (
            "p: bool",
            Value::Bool(true),
            r#"(if: "p", to: "(n - 1, not p)"), (if: "n > 5", to: "(0, !p)")"#,
        ),
        ("p", Value::Int(1), r#"(for: "q = 1 - p, k in [2 - p]", to: "(n - k, q)")"#),
        (
            "p",
            Value::Int(1),
            r#"(if: "p == 1 and n > 0", to: "(n - 1, 2)"), (if: "p == 2", to: "(n - 2, 1)")"#,
        ),
        ("p: int", Value::Int(1), r#"(to: "(n - 1, -1) if p > 0 else (n - 2, 1)")"#),
        (
            "p: text",
            Value::Text("L".into()),
            r#"(to: "(n - 1 - (p == 'R'), 'R' if p == 'L' else 'L')")"#,
        ),
    ] {
        let sum =
            |turn| sum_of_two(&format!(r#"state: ["n", "{field}"]{turn}"#), moves, first.clone());
        assert!(sum("").unwrap_err().contains("`turn: \"p\"`"), "{moves}");
        assert_eq!(sum(r#", turn: "p""#), Ok(Outcome::Win), "{moves}");
        assert_eq!(sum(", turn: None"), Ok(Outcome::Loss), "{moves}");
    }
}

#[test]
fn a_flag_that_does_not_alternate_is_no_turn() {
    let moves = r#"(if: "not over", to: "(n - 1, false)"), (if: "not over", to: "(n, true)")"#;
    let sum = |turn| {
        sum_of_two(&format!(r#"state: ["n", "over: bool"]{turn}"#), moves, Value::Bool(false))
    };
    assert_eq!(sum(""), Ok(Outcome::Loss));
    assert!(sum(r#", turn: "over""#).unwrap_err().contains("does not pass the turn"));
    assert!(sum(r#", turn: "ovre""#).unwrap_err().contains("`over`"));
}

#[test]
fn a_turn_shows_in_play_however_the_moves_are_written() {
    let sum = sum_of_two;
    let through_define = r#"state: ["n", "p: bool"], define: ["go(a, p) = (a, not p)"]"#;
    let moves = r#"(for: "k in ([1] if p else [2])", to: "go(n - k, p)")"#;
    assert!(sum(through_define, moves, Value::Bool(true)).unwrap_err().contains("looks like"));
    for (moves, first) in [
        (r#"(for: "(q, k) in [(2, 1), (3, 2)], if q == p", to: "(n - k, 5 - q)")"#, 2),
        (r#"(for: "k in [1 + p % 2]", to: "(n - k, 1 - p)")"#, 0),
    ] {
        assert!(sum(r#"state: ["n", "p"]"#, moves, Value::Int(first)).is_err(), "{moves}");
        assert_eq!(
            sum(r#"state: ["n", "p"], turn: "p""#, moves, Value::Int(first)),
            Ok(Outcome::Win)
        );
    }
    let counter = r#"(for: "k in [1 + p % 2]", to: "(n - k, p + 1)")"#;
    assert!(
        sum(r#"state: ["n", "p"]"#, counter, Value::Int(0)).unwrap_err().contains("looks like")
    );
}
