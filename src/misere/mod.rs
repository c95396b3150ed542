//! The theory of misère play: the genus and the canonical form of a position, and quotients.

mod canonical;
mod genus;
mod invariant;
mod quotient;

pub(crate) use self::invariant::{Classifier, Invariant, InvariantValue};
pub(crate) use self::quotient::{
    FormQuotient, Growth, HeapQuotient, HeapSource, IDENTITY, MoveRun, PartialQuotient, RunPart,
};
pub use self::quotient::{NamedElement, Quotient, QuotientStatus};
