//! The operators and functions that take fractions.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::datum::Datum;
use crate::budget::Budget;
use crate::error::{Error, Limit, Result};
use crate::lang::syntax::{BinaryOp, Comparison};
use crate::matrix::Ratio;
use crate::matrix::mix::compare;

/// The longest numerator or denominator.
const MOST_BITS: u64 = 1 << 14;

fn too_long() -> Error {
    Error::limit(Limit::Size, format!("this number has more than {MOST_BITS} bits"))
}

fn bits(number: &Ratio) -> u64 {
    number.numer().bits().max(number.denom().bits())
}

/// `a op b`, or `None` if the operator is for whole numbers only.
pub(super) fn apply(op: BinaryOp, a: &Ratio, b: &Ratio) -> Result<Option<Ratio>> {
    use BinaryOp::{Add, Divide, FloorDivide, Multiply, Power, Remainder, Subtract};
    // Fractions look for common factors at every step, which whole numbers can skip.
    let whole = (a.is_integer() && b.is_integer()).then(|| (a.numer(), b.numer()));
    let result = match (op, whole) {
        (Divide | FloorDivide | Remainder, _) if b.is_zero() => {
            return Err(Error::bad_input("division by zero"));
        }
        (Add, Some((a, b))) => (a + b).into(),
        (Subtract, Some((a, b))) => (a - b).into(),
        (Multiply, Some((a, b))) => (a * b).into(),
        (FloorDivide, Some((a, b))) => a.div_floor(b).into(),
        (Remainder, Some((a, b))) => a.mod_floor(b).into(),
        (Add, _) => a + b,
        (Subtract, _) => a - b,
        (Multiply, _) => a * b,
        (Divide, _) => a / b,
        (FloorDivide, _) => (a / b).floor(),
        (Remainder, _) => a - (a / b).floor() * b,
        (Power, _) => power(a, b)?,
        _ => return Ok(None),
    };
    if bits(&result) > MOST_BITS { Err(too_long()) } else { Ok(Some(result)) }
}

pub(super) fn power(base: &Ratio, exponent: &Ratio) -> Result<Ratio> {
    if !exponent.is_integer() {
        return Err(Error::bad_input(format!("an exponent must be whole, but this is {exponent}")));
    }
    if base.is_zero() && exponent.is_negative() {
        return Err(Error::bad_input("division by zero"));
    }
    let fits =
        |times: &i32| bits(base).saturating_sub(1) * u64::from(times.unsigned_abs()) <= MOST_BITS;
    Ok(base.pow(exponent.numer().to_i32().filter(fits).ok_or_else(too_long)?))
}

/// Whether two numbers compare so, or `None` for `in` and `not in`.
pub(super) fn holds(comparison: Comparison, a: &Ratio, b: &Ratio) -> Option<bool> {
    let order = compare(a, b);
    Some(match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::AtMost => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::AtLeast => order.is_ge(),
        Comparison::In | Comparison::NotIn => return None,
    })
}

/// The value of a call, or `None` if it is none of those that take fractions.
pub(super) fn call(name: &str, arguments: &[Datum], budget: &Budget) -> Result<Option<Ratio>> {
    let items = match (name, arguments) {
        ("abs" | "sign" | "floor" | "ceil", [only]) => {
            let number = only.clone().number()?;
            return Ok(Some(match name {
                "abs" => number.abs(),
                "sign" => number.signum(),
                "floor" => number.floor(),
                _ => number.ceil(),
            }));
        }
        ("len", [Datum::List(items)]) => return Ok(Some(BigInt::from(items.len()).into())),
        ("min" | "max" | "sum" | "product", [Datum::List(items) | Datum::Tuple(items)]) => items,
        ("min" | "max", [_, _, ..]) => arguments,
        _ => return Ok(None),
    };
    let numbers: Result<Vec<_>> = items.iter().cloned().map(Datum::number).collect();
    let Ok(numbers) = numbers else { return Ok(None) };
    let (op, mut result) = match name {
        "min" => return Ok(numbers.into_iter().min_by(compare)),
        "max" => return Ok(numbers.into_iter().max_by(compare)),
        "sum" => (BinaryOp::Add, Ratio::zero()),
        _ => (BinaryOp::Multiply, Ratio::one()),
    };
    for number in &numbers {
        budget.check()?;
        result = apply(op, &result, number)?.unwrap_or(result);
    }
    Ok(Some(result))
}
