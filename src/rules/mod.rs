//! Game files, and the checked rules that they are read into.

pub(crate) mod bundled;
mod checked;
mod definition;
mod equivalence;
mod explicit;
mod file;
pub(crate) mod linear;
mod lower;
mod octal;
pub(crate) mod persistence;
mod play;
mod pool;
mod position;
#[cfg(test)]
pub(crate) mod random;
mod reach;
mod ron_mistakes;
mod ron_text;
mod setting;
mod state;
#[cfg(test)]
mod tests;
mod turn;

pub use bundled::BundledGame;
pub use checked::Rules;
pub(crate) use checked::assignments;
pub(crate) use definition::{Definition, Moves, RuleSyntax, Target};
pub use equivalence::Likeness;
pub use file::GameFile;
pub(crate) use lower::{Part, Rule, position as check_position, rule as check_rule};
pub(crate) use octal::looks_like_code;
pub(crate) use play::AsRules;
pub(crate) use position::Packer;
pub use position::Position;
pub(crate) use reach::numbers_in;
pub use setting::Setting;
pub(crate) use state::{Field, FieldType};
