//! The operations on two integers.

use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arith {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Takes the divisor's sign.
    Remainder,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
}

impl Arith {
    /// The result, or `None` where [`fault`](Self::fault) tells what went wrong.
    #[inline]
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => {
                let quotient = left.checked_div(right)?;
                Some(quotient - i64::from(quotient * right != left && (left ^ right) < 0))
            }
            Self::Remainder if right == 0 => None,
            Self::Remainder => {
                let rest = left.wrapping_rem(right);
                Some(if rest != 0 && (rest ^ right) < 0 { rest + right } else { rest })
            }
            Self::Power if right < 0 => None,
            // Past 64, only the exponent's parity can matter.
            Self::Power => left.checked_pow(right.min(64 + right % 2) as u32),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Xor => Some(left ^ right),
            Self::ShiftLeft | Self::ShiftRight if right < 0 => None,
            Self::ShiftLeft => (i128::from(left) << right.min(64)).try_into().ok(),
            Self::ShiftRight => Some(left >> right.min(63)),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        }
    }

    #[cold]
    pub fn fault(self, left: i64, right: i64) -> Error {
        let cause = match self {
            Self::Divide | Self::Remainder if right == 0 => "division by zero",
            Self::Power if right < 0 => "negative exponent",
            Self::ShiftLeft | Self::ShiftRight if right < 0 => "negative shift",
            _ => "integer overflow",
        };
        Error::bad_input(format!("{cause}: {left} {} {right}", self.symbol()))
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}
