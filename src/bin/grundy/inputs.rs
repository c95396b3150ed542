//! The files that a command line reads.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use itertools::Itertools;

use grundy::host::{are_one_file, is_standard_input, is_standard_output};
use grundy::{Error, Result};

/// The words that may name a file: the GAME arguments, each `@FILE`, `--data`, a matrix, and
/// the words of `--against`.
pub fn named(matches: &ArgMatches) -> Vec<PathBuf> {
    let ids = ["game", "data", "settings", "words", "inputs", "file"];
    let words = ids.into_iter().flat_map(|id| given(matches, id));
    let files = words.flat_map(|word| {
        let text = word.to_str().unwrap_or_default();
        let whole = text.parse::<i64>().is_err().then(|| word.to_owned());
        whole.into_iter().chain(after_at_signs(text).map(PathBuf::from))
    });
    let command = given(matches, "against").filter_map(|it| super::check::words_of(it.to_str()?));
    files.chain(command.flatten().map(PathBuf::from)).unique().collect()
}

/// A name runs to the end of the word, or of its item in a position such as `(@a, @b)`.
fn after_at_signs(word: &str) -> impl Iterator<Item = &str> {
    word.match_indices('@').flat_map(move |(at, _)| {
        let rest = &word[at + 1..];
        let ends = rest.match_indices([',', ')']).map(|(end, _)| end).chain([rest.len()]);
        ends.take(8).map(move |end| rest[..end].trim())
    })
}

/// Refuses to write to a file that the command reads, under whatever name.
pub fn protect(command: &str, matches: &ArgMatches) -> Result<()> {
    if command == "new" {
        return Ok(());
    }
    let inputs = named(matches).into_iter().filter(|path| path.is_file()).collect_vec();
    let is_read = |path: &Path| {
        inputs.iter().any(|input| are_one_file(input, path)) || is_standard_input(path)
    };
    let refuse = |what: &str, path: &Path| {
        let message = format!("{what} {}, which this command reads", path.display());
        Err(Error::bad_input(message).with_note("give the output another name"))
    };
    let checkpoint = given(matches, "checkpoint").next();
    // A sweep's checkpoint holds the same rows as its output.
    let is_kept = |path| command != "sweep" && checkpoint.is_some_and(|it| are_one_file(it, path));
    let output = given(matches, "output").find(|&path| path != Path::new("-"));
    if let Some(path) = output.filter(|path| is_read(path) || is_kept(path)) {
        return refuse("-o would replace", path);
    }
    if let Some(path) = checkpoint.filter(|path| is_read(path)) {
        return refuse("--checkpoint would replace", path);
    }
    // An empty one has been made, or emptied, by the shell.
    let is_printed_to = |path: &&PathBuf| {
        path.metadata().is_ok_and(|file| file.len() > 0) && is_standard_output(path)
    };
    inputs.iter().find(is_printed_to).map_or(Ok(()), |path| refuse("standard output is", path))
}

fn given<'a>(matches: &'a ArgMatches, id: &str) -> impl Iterator<Item = &'a Path> + use<'a> {
    matches.try_get_raw(id).ok().flatten().into_iter().flatten().map(Path::new)
}
