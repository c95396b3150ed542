//! The files that users hand over, and those that are written for them.

mod disk;
mod sheet;

pub(crate) use disk::{input_name, read_text, write_whole};
pub use sheet::DecimalMark;
pub(crate) use sheet::{NumberLine, Row, Sheet, has_thousands_commas, is_blank, is_comment, number_lines};
