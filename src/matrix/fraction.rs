//! Exact payoffs and probabilities.

use std::fmt;
use std::str::FromStr;

use num_traits::Signed;

use super::Ratio;
use super::mix::to_float;
use crate::error::{Error, Result};
use crate::game::Natural;

/// An exact fraction of any size, in lowest terms.
///
/// It converts to and from the numbers of other crates through its text, such as `-2/5` or `7`.
///
/// ```
/// use grundy::matrix::Fraction;
///
/// let fraction = Fraction::new(6, -8)?;
/// assert_eq!((fraction.to_string().as_str(), fraction.to_f64()), ("-3/4", -0.75));
/// assert_eq!((fraction.is_negative(), fraction.numerator()), (true, 3u8.into()));
/// assert_eq!(fraction, "-3/4".parse()?);
/// assert!(Fraction::new(1, 0).is_err() && "1/0".parse::<Fraction>().is_err());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub(crate) Ratio);

impl Fraction {
    /// `numerator / denominator`. It fails if the denominator is 0.
    pub fn new(numerator: i64, denominator: i64) -> Result<Self> {
        if denominator == 0 {
            return Err(Error::bad_input(format!("{numerator}/0 is not a fraction")));
        }
        Ok(Self(Ratio::new(numerator.into(), denominator.into())))
    }

    /// Exactly this number, so 0.1 is not 1/10. It fails unless the number is finite.
    pub fn from_f64(number: f64) -> Result<Self> {
        let refusal = || Error::bad_input(format!("{number} is not a fraction"));
        Ratio::from_float(number).map(Self).ok_or_else(refusal)
    }

    /// The nearest floating-point number.
    pub fn to_f64(&self) -> f64 {
        to_float(&self.0)
    }

    /// Whether it is below 0.
    pub fn is_negative(&self) -> bool {
        self.0.is_negative()
    }

    /// The numerator, without the sign.
    pub fn numerator(&self) -> Natural {
        Natural(self.0.numer().magnitude().clone())
    }

    /// The denominator.
    pub fn denominator(&self) -> Natural {
        Natural(self.0.denom().magnitude().clone())
    }
}

impl From<i64> for Fraction {
    fn from(number: i64) -> Self {
        Self(Ratio::from_integer(number.into()))
    }
}

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self).map_err(|_| Error::bad_input(format!("{text:?} is not a fraction")))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
