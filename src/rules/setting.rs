//! A `name=value` from the command line or from a file's `view`.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::lang::syntax::{Name, Snippet, is_name, lookalike_advice};
use crate::sheet::ReadOptions;

/// `name=expr`: a value or an axis for a param, a field of the state or a variable of `start`.
///
/// What the text after the `=` means depends on the name's type, so it is read only when the
/// setting meets a game. `name=@FILE` reads a list or an edge list from a file.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) name: Name,
    pub(crate) value: Snippet,
    /// False in a `view`: a game file reads no other file.
    pub(crate) may_read_files: bool,
    pub(crate) file: ReadOptions,
}

impl Setting {
    pub(crate) fn read(snippet: &Snippet, may_read_files: bool) -> Result<Self> {
        let text = snippet.text.as_str();
        let Some((name, value)) = text.split_once('=').filter(|(name, _)| is_name(name.trim()))
        else {
            return Err((snippet.whole().error("expected `name=value`, as in `n=0..=40`"))
                .with_notes(text.chars().find_map(lookalike_advice)));
        };
        Ok(Self {
            name: Name { text: name.trim().to_owned(), place: snippet.place(0..name.len()) },
            value: snippet.slice(text.len() - value.len()..text.len()),
            may_read_files,
            file: ReadOptions::default(),
        })
    }

    /// Says whether the first line of a `@FILE` is a header, which is otherwise told from the file.
    #[must_use]
    pub fn with_header(self, header: bool) -> Self {
        Self { file: ReadOptions { header: Some(header), ..self.file }, ..self }
    }

    /// Says all that is assumed about a `@FILE`.
    #[must_use]
    pub fn with_read_options(self, file: ReadOptions) -> Self {
        Self { file, ..self }
    }

    /// The name that a word sets, if it is like `name=...`.
    pub fn name_in(word: &str) -> Option<&str> {
        word.split_once('=').map(|(name, _)| name.trim()).filter(|name| is_name(name))
    }

    /// The name that it sets.
    pub fn name(&self) -> &str {
        &self.name.text
    }
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(&Snippet::alone("argument", text), true)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name.text, self.value.text.trim())
    }
}
