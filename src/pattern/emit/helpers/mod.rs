//! The functions that emitted code carries with it, kept as plain source in each language.

use super::Language;

pub(super) struct Helper {
    pub name: &'static str,
    pub source: &'static str,
}

/// Every helper of a language, each after those that it calls.
pub(super) fn all(language: Language) -> impl DoubleEndedIterator<Item = Helper> {
    let (text, gap) = match language {
        Language::Python => (include_str!("python.py"), "\n\n\n"),
        Language::Cpp => (include_str!("cpp.cpp"), "\n\n"),
        Language::Rust => (include_str!("rust.rs"), "\n\n"),
    };
    // The first block only makes the file whole for its linter.
    let blocks: Vec<_> = text.trim_end().split(gap).skip(1).collect();
    blocks.into_iter().filter_map(|source| {
        let heading = source.lines().find(|line| !line.starts_with("//") && line.contains('('))?;
        Some(Helper { name: heading.split('(').next()?.rsplit(' ').next()?, source })
    })
}

/// Whether code uses a name, and not just a method of that name.
pub(super) fn mentions(code: &str, name: &str, follower: &str) -> bool {
    let is_joined = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
    code.match_indices(name).any(|(at, _)| {
        let after = &code[at + name.len()..];
        !code[..at].ends_with(is_joined)
            && after.starts_with(follower)
            && !after.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
    })
}

/// Whether code calls a function.
pub(in crate::pattern) fn calls(code: &str, name: &str) -> bool {
    mentions(code, name, "(")
}

/// The sources of the helpers that `code` needs.
pub(super) fn needed_by(code: &str, language: Language) -> Vec<&'static str> {
    let mut needed: Vec<&'static str> = Vec::new();
    for Helper { name, source } in all(language).rev() {
        if needed.iter().copied().chain([code]).any(|user| calls(user, name)) {
            needed.push(source);
        }
    }
    needed.reverse();
    needed
}
