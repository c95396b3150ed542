//! The files that users hand over, and those that are written for them.

mod destination;
mod draft;
mod locked;
mod reading;
mod sheet;
#[cfg(feature = "plot")]
mod writing;

pub(crate) use locked::{CHECKPOINT_MAGIC, LockedFile};
pub(crate) use reading::{input_name, read_text};
pub use sheet::DecimalMark;
pub(crate) use sheet::{
    NumberLine, Row, Sheet, has_thousands_commas, is_blank, is_comment, number_lines,
};
#[cfg(feature = "plot")]
pub(crate) use writing::write_whole;
#[cfg(feature = "cli")]
pub(crate) use {
    destination::{Destination, are_one_file, leads_to},
    draft::abandon_drafts,
};
