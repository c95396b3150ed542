//! Counts that may not fit in any machine word.

use std::str::FromStr;
use std::{fmt, ops};

use num_bigint::BigUint;

use crate::error::{Error, Result};

/// A whole number from 0 up, of any size.
///
/// It converts to and from the numbers of other crates through its decimal text.
///
/// ```
/// use grundy::Natural;
///
/// let large = Natural::from(u64::MAX) + 1u8.into();
/// assert_eq!(large, "18446744073709551616".parse()?);
/// assert_eq!(large.to_u64(), None);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Natural(pub(crate) BigUint);

impl Natural {
    /// Zero.
    pub const ZERO: Self = Self(BigUint::ZERO);

    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

macro_rules! natural_from {
    ($($small:ty),*) => {$(
        impl From<$small> for Natural {
            fn from(number: $small) -> Self {
                Self(number.into())
            }
        }
    )*};
}
natural_from!(u8, u16, u32, u64, u128, usize);

impl ops::Add for Natural {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl ops::Mul for Natural {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0)
    }
}

impl FromStr for Natural {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refusal = |_| Error::bad_input(format!("{text:?} is not a whole number from 0 up"));
        text.parse().map(Self).map_err(refusal)
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
