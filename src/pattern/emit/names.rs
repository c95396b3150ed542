//! What the axes are called in code.

use super::{Language, helpers};
use crate::pattern::variable::Variable;

/// The keywords of Python and Rust, and the names that emitted code uses besides its helpers'.
const RESERVED: &str = "sg losing value remoteness winning_moves unchecked_losing unchecked_value \
    terms terms2 terms3 abs all any enumerate gcd int isqrt len list max min prod range sorted sum \
    ord str zip \
    and as assert async await break class continue def del elif else except finally for from \
    global if import in is lambda nonlocal not or pass raise return try while with yield none \
    abstract become box const crate do dyn enum extern false final fn gen impl let loop macro \
    match mod move mut override priv pub ref self static struct super trait true type typeof \
    unsafe unsized use virtual where";

/// The axes under names that the language, the code and a program around it have no other use for.
pub(in crate::pattern) fn safe(axes: &[Variable], language: Language) -> Vec<Variable> {
    let helpers = helpers::all(language);
    let is_taken = |name: &str| match language {
        // Any word may be a macro, from a header or from a contestant's template.
        Language::Cpp => name.len() > 1 && !name.ends_with('_'),
        _ => {
            RESERVED.split_whitespace().any(|word| word == name)
                || helpers.iter().any(|helper| helper.name == name)
        }
    };
    let mut renamed: Vec<Variable> = Vec::new();
    for (axis, number) in axes.iter().zip(1..) {
        // Capitals are left to constants and types, and outer underscores to the languages.
        let mut name = axis.name.trim_matches('_').to_ascii_lowercase();
        let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_plain {
            name = format!("axis{number}");
        }
        while is_taken(&name) || renamed.iter().any(|other| other.name == name) {
            name.push('_');
        }
        renamed.push(Variable { name, ..axis.clone() });
    }
    renamed
}
