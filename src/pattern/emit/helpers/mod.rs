//! The functions that emitted code carries with it, kept as plain source in each language.

use super::Language;

pub(super) struct Helper {
    pub name: String,
    pub source: String,
}

/// Every helper of a language, each after those that it calls.
pub(super) fn all(language: Language) -> Vec<Helper> {
    match language {
        Language::Python => parsed(include_str!("python.py"), "\n\n\n"),
        Language::Cpp => parsed(include_str!("cpp.cpp"), "\n\n"),
        Language::Rust => parsed(include_str!("rust.rs"), "\n\n"),
    }
}

fn parsed(text: &str, gap: &str) -> Vec<Helper> {
    let helper = |source: &str| {
        let heading = source.lines().find(|line| !line.starts_with("//") && line.contains('('))?;
        let name = heading.split('(').next()?.rsplit(' ').next()?;
        Some(Helper { name: name.into(), source: source.into() })
    };
    // A checkout may have CRLF. The first block only makes the file whole for its linter.
    text.trim_end().replace('\r', "").split(gap).skip(1).filter_map(helper).collect()
}

/// Whether code uses a name, and not just a method of that name.
pub(in crate::pattern) fn mentions(code: &str, name: &str, follower: &str) -> bool {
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

/// The sources of the helpers that some pieces of code need.
pub(super) fn needed_by(code: &[&str], language: Language) -> Vec<String> {
    let mut needed: Vec<String> = Vec::new();
    for Helper { name, source } in all(language).into_iter().rev() {
        let mut users = needed.iter().map(String::as_str).chain(code.iter().copied());
        if users.any(|user| calls(user, &name)) {
            needed.push(source);
        }
    }
    needed.reverse();
    needed
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_checkout_with_crlf_gives_the_same_helpers() {
        let helpers = super::parsed("head\r\n\r\nfn a() {\r\n}\r\n\r\nfn b() {}\r\n", "\n\n");
        let sources: Vec<_> = helpers.iter().map(|helper| &helper.source).collect();
        assert_eq!(sources, ["fn a() {\n}", "fn b() {}"]);
    }
}
