//! What a user can say about a file that is in doubt, and the flag for each.

use std::fmt;

/// What to assume about a file. Whatever is `None` is told from the file, or refused if in doubt.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Whether the numbers open with a count or a size, as a contest's input does.
    pub header: Option<bool>,
    /// Which labels there are.
    pub labels: Option<Labels>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
}

/// Which labels a file has. This needs saying only if the labels are numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    /// Every number is a value.
    None,
    /// The first cell of each row is its label.
    Rows,
    /// The first row labels the columns.
    Columns,
    /// Both, with anything in the corner.
    Both,
}

/// The character between the whole part of a number and its decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// An option as a message names it.
#[derive(Clone, Copy)]
pub(crate) enum Flag {
    Header(bool),
    Labels(Labels),
    Decimal(DecimalMark),
    Grid(bool),
    First,
    Csv,
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Header(yes) => format!("--header {}", if *yes { "yes" } else { "no" }),
            Self::Labels(labels) => format!("--labels {labels:?}").to_lowercase(),
            Self::Decimal(mark) => format!("--decimal {mark:?}").to_lowercase(),
            Self::Grid(yes) => format!("--grid{}", if *yes { "" } else { "=no" }),
            Self::First => "--first".into(),
            Self::Csv => "--format csv".into(),
        })
    }
}
