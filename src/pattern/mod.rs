//! Finding the law of a table.
//!
//! A [`Finder`] fits laws on the smaller cells and tests them on the rest. Each [`Law`] is a
//! sentence, a [`Claim`] in the language of game files, and code.
//!
//! ```
//! use grundy::pattern::{Data, DataOptions, Finder, Language, Status};
//!
//! let text = (0..200).map(|n| format!("{} ", n % 7 / 2)).collect::<String>();
//! let data = Data::parse("values", &text, DataOptions::default(), &grundy::Budget::new())?;
//! let findings = Finder::new().in_table(data.table())?;
//! let law = findings.best().expect("there is a law");
//! assert_eq!(law.claim(), "sg == n % 7 / 2");
//! assert!(matches!(law.status(), Status::Conjecture { .. }));
//! assert!(findings.code(Language::Python)?.contains("return n % 7 // 2"));
//! # Ok::<(), grundy::Error>(())
//! ```

mod attack;
mod cells;
mod claim;
mod constants;
mod data;
mod detectors;
mod emit;
mod evidence;
mod explorer;
mod features;
mod finder;
mod findings;
mod formula;
mod fresh;
mod guess;
mod inquiry;
mod law;
mod meter;
mod mutation;
mod observations;
mod periods;
mod probe;
mod proving;
mod restrictions;
mod rounds;
mod scope;
mod search;
mod spacing;
#[cfg(test)]
mod tests;
mod variable;
mod windows;
mod wording;

pub use claim::{Claim, Status};
pub(crate) use data::outcome_at_start;
pub use data::{Data, DataOptions};
pub use emit::Language;
pub use emit::strategy::WinningStrategy;
pub use finder::Finder;
pub use findings::{Conclusion, Findings};
pub use law::{Kind, Law, Periodicity};
