//! Text to and from people. It knows nothing of games.

mod json;
mod lines;
mod source;
mod typos;

pub(crate) use json::{fits_json, json_integer};
pub(crate) use lines::{counted, csv_line, is_code, printable, wrapped};
pub(crate) use source::{Source, Span};
pub(crate) use typos::{closest, did_you_mean};
