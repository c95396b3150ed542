//! Random laws from the grammar are found again, in a form that is right far beyond the table.

use proptest::prelude::*;

use super::*;
use crate::pattern::formula::{Arg, Evaluator, Expr, Op};

fn leaf() -> impl Strategy<Value = Expr> + Clone {
    (0..2usize).prop_map(Expr::Axis)
}

fn feature(of: impl Strategy<Value = Expr>) -> impl Strategy<Value = Expr> {
    (of, 0..9, 2..=4i64).prop_map(|(x, which, constant)| match which {
        0 => x + 1,
        1 => x * constant,
        2 => x / constant,
        3 => x % constant,
        4 => Op::Popcount.of(x),
        5 => Op::Lowbit.of(x),
        6 => Op::Isqrt.of(x),
        7 => Op::Sum.of(Op::Digits.of2(x, 3)),
        _ => x,
    })
}

fn joined(
    left: impl Strategy<Value = Expr>,
    right: impl Strategy<Value = Expr>,
) -> impl Strategy<Value = Expr> {
    let ops = prop::sample::select(vec![Op::Add, Op::Xor, Op::Mul, Op::Min, Op::Max, Op::BitOr]);
    (ops, left, right).prop_map(|(op, left, right)| op.of2(left, right))
}

fn law() -> impl Strategy<Value = Expr> {
    let cases = (leaf(), 2..=3i64, feature(leaf()), joined(leaf(), leaf()));
    prop_oneof![
        joined(feature(Just(Expr::Axis(0))), feature(Just(Expr::Axis(1)))),
        feature(joined(Just(Expr::Axis(0)), Just(Expr::Axis(1)))),
        cases.prop_map(|(x, modulus, then, otherwise)| (x % modulus)
            .equals(0)
            .choose(then, otherwise)),
    ]
}

fn value(law: &Expr, a: i64, b: i64) -> Option<i64> {
    Evaluator::new(law, &|_| Some(None)).at(&[Arg::Number(a), Arg::Number(b)])
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::game::seeded(24) })]

    #[test]
    fn a_planted_law_is_found_again(planted in law(), far in prop::array::uniform20((1..1i64 << 30, 1..1i64 << 30))) {
        let findings = find(&square(1..=40, |a, b| value(&planted, a, b).unwrap()));
        let found = findings.best().filter(|law| law.claim().subject() == Quantity::Sg).and_then(|law| law.claim.formula());
        let Some(found) = found else { panic!("{planted:?}: {findings}") };
        for (a, b) in far {
            prop_assert_eq!(value(found, a, b), value(&planted, a, b), "{}", findings);
        }
    }
}
