//! The files that users hand over, and those that are written for them.

mod destination;
mod draft;
mod locked;
mod reading;
mod sheet;
mod writing;

pub(crate) use locked::LockedFile;
pub(crate) use reading::{input_name, read_text};
pub use sheet::DecimalMark;
pub(crate) use sheet::{
    NumberLine, Row, Sheet, has_thousands_commas, is_blank, is_comment, number_lines,
};
pub(crate) use writing::{CHECKPOINT_MAGIC, write_whole};
#[cfg(feature = "cli")]
pub(crate) use {
    destination::{Destination, are_one_file, leads_to},
    draft::abandon_drafts,
};
