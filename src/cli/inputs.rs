//! The files that a command line reads.

use std::path::{Path, PathBuf};

use clap::ArgMatches;

use crate::game::{Error, Result};

/// The words that may name a file: the GAME arguments, each `@FILE`, `--data` and a matrix.
pub(super) fn named(matches: &ArgMatches) -> Vec<PathBuf> {
    let ids = ["game", "data", "settings", "words", "inputs"];
    let file = |word: &str| {
        word.strip_prefix('@').or(word.split_once("=@").map(|(_, file)| file)).map(PathBuf::from)
    };
    let words = ids.into_iter().flat_map(|id| given(matches, id));
    words.map(|word| word.to_str().and_then(file).unwrap_or_else(|| word.into())).collect()
}

/// Refuses a `-o` that would replace a file which the command reads.
pub(super) fn protect(command: &str, matches: &ArgMatches) -> Result<()> {
    let Some(output) = given(matches, "output").find(|&path| path != Path::new("-")) else {
        return Ok(());
    };
    let is_output = |path: &Path| {
        path.canonicalize().is_ok_and(|path| output.canonicalize().is_ok_and(|own| own == path))
    };
    // A sweep's checkpoint holds the same rows as its output.
    let mut checkpoint = given(matches, "checkpoint").filter(|_| command != "sweep");
    if named(matches).iter().any(|path| is_output(path))
        || checkpoint.any(|path| path == output || is_output(path))
    {
        let message = format!("-o would replace {}, which this command reads", output.display());
        return Err(Error::bad_input(message).with_note("give the output another name"));
    }
    Ok(())
}

fn given<'a>(matches: &'a ArgMatches, id: &str) -> impl Iterator<Item = &'a Path> + use<'a> {
    matches.try_get_raw(id).ok().flatten().into_iter().flatten().map(Path::new)
}
