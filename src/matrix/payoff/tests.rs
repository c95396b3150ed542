use super::*;
use crate::error::{ErrorKind, Limit};
use crate::matrix::Precision;

fn game(payoff: &str, settings: &str) -> Result<Matrix> {
    let settings: Vec<Setting> = settings.split("  ").map(str::parse).try_collect()?;
    Matrix::from_payoff(payoff, &settings, &Budget::new().with_max_memory(50 << 20))
}

#[test]
fn evaluates_over_fractions() {
    for (payoff, expected) in [
        ("x / y", "-7/2"),
        ("x // y", "-4"),
        ("x % y + (x / 2) % (y / 3)", "3/2"),
        ("0.1 + 0.2 == 3 / 10", "1"),
        ("y ** -3 + (1 / y) ** 2", "3/8"),
        ("y ** 100 / y ** 98", "4"),
        ("-(x < y / 3 < 1) + (not x > 0 and (y == 2 or 1 / 0 > 0))", "0"),
        ("abs(x / 3) + floor(x / y) + ceil(x / y) + sign(x / 9)", "-17/3"),
        ("min(1 / y, 1 / 3) + max([x / 2, 1 / 4])", "7/12"),
        ("sum(1 / k for k in 1..=4 if k != y) * product([1 / 2, y])", "19/12"),
        ("[1 / 2, 1 / 3, 1 / 5][y] + [1 / 2, 1 / 5][-1] + len([1 / 2])", "7/5"),
        ("gcd(6 / y, 9) + popcount(xor(y, 5)) + (~y & 7)", "11"),
        ("sum(a * b for (a, b) in zip([1, y], [3, 4, 5][1:])) / 4", "7/2"),
        ("(y in [1, 2]) + ([y, 1] < [y, 2]) + len('abc'[:-1])", "4"),
    ] {
        let game = game(payoff, "x=[-7]  y=[2]").unwrap();
        assert_eq!(game.payoff(0, 0).to_string(), expected, "{payoff}");
    }
}

#[test]
fn axes_may_be_words_lists_or_fractions() {
    for (payoff, settings, value, last_row) in [
        ("x == y", "x=heads,tails  y=[heads, tails]", "1/2", "tails"),
        ("c * (x - y) ** 2", "x=[k / 2 for k in 0..=2]  y=0,1/2,1  c=0.5", "1/8", "1"),
        ("abs(x - y)", "x=0,1/3  y=0,1/3", "1/6", "1/3"),
        ("a[x] * (x != y)", "a=[1, 2, 3]  x=0..len(a)  y=0..len(a)", "6/5", "2"),
        (
            "sum(sign(a - b) for (a, b) in zip(x, y))",
            "x=[[k, 2 - k] for k in 0..=2]  y=[[0, 1], [1, 0]]",
            "1",
            "[2, 0]",
        ),
    ] {
        let game = game(payoff, settings).unwrap();
        let solution = game.solve(Precision::Auto, &Budget::new()).unwrap();
        assert_eq!(solution.value().to_string(), value, "{payoff}");
        assert_eq!(game.rows().choices.last().unwrap().bare(), last_row);
    }
}

#[test]
fn names_each_mistake() {
    let axes = "x=0..=2  y=0..=2";
    for (payoff, settings, expected) in [
        ("x / y", axes, "at x = 0, y = 0"),
        ("gcd(x / 2, y)", axes, "whole numbers of 64 bits, but not 1/2"),
        ("x ** (1 / 2)", axes, "an exponent must be whole"),
        ("[x, y]", axes, "expected a number, but this is [0, 0]"),
        ("1 if x else 0", axes, "expected true or false"),
        ("[1, 2][x] + y", axes, "the index 2 is outside 2 items"),
        ("x if true else z", axes, "`z` has no value"),
        ("popcont(x)", axes, "popcount"),
        ("x", "x=0..=2  y=3", "two axes"),
        ("x + y", "x=0..=2  y=0..=x", "choose at once"),
        ("x + y", "x=0..=2  y=0..len(x)", "depends on the axis `x`"),
        ("x + y + n", "n=1..=2  x=0..=2  y=0..=2", "a third axis"),
        ("x + y", "n=1  x=0..=2  y=0..=2", "nothing uses `n`"),
        ("x + y", "x=0..=2  y=0..=2  x=1", "set twice"),
        ("x + y", "x=0..0  y=0..=2", "the player `x` has no choice"),
    ] {
        let error = game(payoff, settings).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadInput, "{error}");
        assert!(error.to_string().contains(expected), "{payoff}: {error}");
    }
}

#[test]
fn runaway_payoffs_meet_a_limit() {
    for (payoff, settings, limit) in [
        ("9 ** 9 ** 9", "x=[0]  y=[0]", Limit::Size),
        ("product(k for k in 1..9999)", "x=[0]  y=[0]", Limit::Size),
        ("x + y", "x=0..3000  y=0..3000", Limit::Size),
        ("len([0 for a in 0..9999 for b in 0..9999])", "x=[0]  y=[0]", Limit::Memory),
    ] {
        assert_eq!(game(payoff, settings).unwrap_err().kind(), ErrorKind::Limit(limit), "{payoff}");
    }
}
