//! Misère quotients: the monoid in which positions are equal if they stand for each other in every
//! sum of the game's own positions.

mod counted;
mod forms;
mod growth;
mod heaps;
mod layers;
mod monoid;
mod options;
mod presentation;
mod report;
mod sets;
mod verifier;

pub(crate) use self::forms::FormQuotient;
pub(crate) use self::growth::{Growth, PartialQuotient};
pub(crate) use self::heaps::{HeapQuotient, HeapSource};
pub(crate) use self::monoid::{IDENTITY, MoveRun, RunPart};
pub use self::report::{NamedElement, Quotient, QuotientStatus};
