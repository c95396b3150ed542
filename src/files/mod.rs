//! The files that users hand over, and those that are written for them.

mod reading;
mod sheet;
mod writing;

pub(crate) use reading::{input_name, read_text};
pub use sheet::DecimalMark;
pub(crate) use sheet::{
    NumberLine, Row, Sheet, has_thousands_commas, is_blank, is_comment, number_lines,
};
#[cfg(feature = "cli")]
pub(crate) use writing::abandon_drafts;
pub(crate) use writing::write_whole;
