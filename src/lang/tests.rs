//! Expressions, with the values and messages that they give.

use super::syntax::{Snippet, parse_define, parse_expression};
use super::{Defines, Formula, Globals};
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit, Result};

const DEFINES: [&str; 9] = [
    "half(x) = x / 2",
    "limit = 2 * half(base)",
    "base = 7",
    "twice(x) = x + x",
    "fact(n) = fact(n - 1) * n if n > 0 else 1",
    "even(n) = n == 0 or odd(n - 1)",
    "odd(n) = n != 0 and even(n - 1)",
    "upto(n, seen) = seen if n == 0 else upto(n - 1, [n] + seen)",
    "forever(n) = forever(n + 1) + 1",
];

fn evaluate(text: &str) -> Result<String> {
    let defines = DEFINES.map(|define| parse_define(&Snippet::alone("define", define)).unwrap());
    let globals = Globals { defines: Defines::new(defines.into())?.into(), ..Globals::default() };
    let syntax = parse_expression(&Snippet::alone("test", text))?;
    Ok(Formula::evaluate(&syntax, &globals, &Budget::new())?.0.to_string())
}

#[test]
fn expressions_have_their_values() {
    for (text, value) in [
        ("1_000 + 0xff + 0b101 + 1e9 + 2.5e3", "1000003760"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("(-7 / 2, -7 // 2, -7 % 2, 7 % -2, 7 / -2)", "(-4, -4, 1, -1, -4)"),
        ("(-2 ** 2, 2 ** 3 ** 2, (-1) ** 1e18, 0 ** 0)", "(-4, 512, 1, 1)"),
        ("(1 | 0b10 ^ 0b11 & 4 << 1, ~5, -1 >> 100, 0 << 100)", "(3, -6, -1, 0)"),
        ("(1 < 2 < 3, 1 < 3 < 2, !1 == 2, True && false || true)", "(true, false, true, true)"),
        ("true + true", "2"),
        ("false and 1 / 0 == 0", "false"),
        ("(3 in 1..3, 3 in 1..=3, 5 not in [1, 5], [1] in [[1]])", "(false, true, false, true)"),
        ("(len(5..1 + 1), len(0..1e18), 1..1 | 3)", "(0, 1000000000000000000, [1, 2])"),
        ("[1, 2] + [0] * 2 + 2 * [3] + [4] * -1 + (5..7)", "[1, 2, 0, 0, 3, 3, 5, 6]"),
        (
            "((0..9)[2:4], (0..5)[-2:], (0..3)[1 - 2 * 1:99], (0..3)[-1])",
            "([2, 3], [3, 4], [0, 1, 2], 2)",
        ),
        (
            "((0..7)[::3], (0..4)[::-1], (0..7)[5:1:-2], (0..4)[:-3:-1])",
            "([0, 3, 6], [3, 2, 1, 0], [5, 3], [3, 2])",
        ),
        ("[x * y for x in 1..4 if x != 2 for y in x..4]", "[1, 2, 3, 9]"),
        ("[a - b for (a, b) in [[5, 1], [7, 2]]]", "[4, 5]"),
        ("[i * x for i, x in enumerate([4, 5])]", "[0, 5]"),
        ("[k for k in 0..1e18 if 3 * k < 8]", "[0, 1, 2]"),
        ("[k for k in range(2, 12, 5)] + [k for k in range(3, 3, 2)]", "[2, 7]"),
        ("(sum(x > 1 for x in 0..4), any(x > 3 for x in 0..1e18), all([]))", "(2, true, true)"),
        ("(min(3, 1, 2), max([4, 9]), abs(-3), product([]))", "(1, 9, 3, 1)"),
        (
            "((1, 2) < (1, 3), (2, 0) <= (1, 3), [1] < [1, 0], 'ab' > 'b')",
            "(true, false, true, false)",
        ),
        (
            "('abba'[1], 'bb' in 'abba', 'ab' * 2 + 'it''s'[2:], [c for c in 'xy'])",
            "('b', true, 'abab''s', ['x', 'y'])",
        ),
        ("(replace([1, 2], -1, 5), remove('abc', -3), (1, 'a')[-1])", "([1, 5], 'bc', 'a')"),
        ("(limit, twice(2), twice([1]), twice('a'))", "(6, 4, [1, 1], 'aa')"),
        ("(fact(20), even(10001), upto(3, []))", "(2432902008176640000, false, [1, 2, 3])"),
        ("[half(half) for half in [8]]", "[4]"),
    ] {
        assert_eq!(evaluate(text).unwrap(), value, "{text}");
    }
}

#[test]
fn faults_and_mistakes_name_their_cause() {
    for (text, cause) in [
        ("fact(21)", "overflow"),
        ("1 << 63", "overflow"),
        ("-9223372036854775808 / -1", "overflow"),
        ("9223372036854775808", "too large"),
        ("1 % 0", "division by zero"),
        ("[k for k in 0..3 if 6 / k > 0 and k > 0]", "division by zero"),
        ("[1, 2][0 - 1]", "only a literal"),
        ("min(k for k in 0..0)", "empty"),
        ("[a for (a, b) in [[1]]]", "cannot unpack 1 items"),
        ("limt", "did you mean `limit`"),
        ("1 if 2 else 3", "must be a bool"),
        ("[1] + 1", "xs + [x]"),
        ("1.5", "no whole number"),
        ("1 = 1", "`==`"),
        ("2n", "`*`"),
    ] {
        let error = evaluate(text).unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.kind(), ErrorKind::BadInput, "{text}");
    }
}

#[test]
fn runaway_expressions_stop_at_a_limit() {
    let limit = |text: &str| evaluate(text).unwrap_err().kind();
    assert_eq!(limit("forever(0)"), ErrorKind::Limit(Limit::Recursion));
    assert_eq!(limit("[0] * 1e18"), ErrorKind::Limit(Limit::Size));
    assert_eq!(limit("sorted(0..1e18)"), ErrorKind::Limit(Limit::Size));
    for deep in ["(".repeat(9999), "-".repeat(9999), "1+".repeat(9999), "1<".repeat(9999)] {
        assert!(evaluate(&(deep + "1")).unwrap_err().message().contains("nested too deeply"));
    }
}
