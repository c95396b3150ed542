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
pub(crate) use sheet::{
    CLOSERS, Cells, Flag, Nesting, OPENERS, Page, Row, Sheet, counts_up, is_blank, is_comment,
    is_number, label,
};
pub use sheet::{DecimalMark, Labels, ReadOptions};
#[cfg(feature = "plot")]
pub(crate) use writing::write_whole;
#[cfg(feature = "cli")]
pub(crate) use {
    destination::{Destination, are_one_file, leads_to},
    draft::abandon_drafts,
};
