//! Cures for a failed command line that a shell or a word processor has mangled.

use std::path::Path;

use itertools::Itertools;

use grundy::{GameFile, Setting};

/// The cure for the first slip that shows in the program's arguments.
pub fn advice(arguments: &[String], grammar: &clap::Command) -> Option<String> {
    let words = arguments.iter().map(String::as_str).collect_vec();
    let Some(command) = words.iter().find_map(|word| grammar.find_subcommand(word)) else {
        let game = words.first().filter(|game| **game != "-" && GameFile::load(game).is_ok())?;
        return Some(format!("a command comes first, as in `grundy table {game}`"));
    };
    let has_positions = command.get_positionals().any(|argument| argument.get_id() == "words");
    (wrong_hyphens(&words, command))
        .or_else(|| cut_path(&words))
        .or_else(|| kept_quotes(&words))
        .or_else(|| cut_at_spaces(&words))
        .or_else(|| expanded_braces(&words))
        .or_else(|| bare_condition(&words))
        .or_else(|| loose_numbers(&words).filter(|_| !has_positions))
}

fn wrong_hyphens(words: &[&str], command: &clap::Command) -> Option<String> {
    let is_option =
        |name: &str| command.get_arguments().any(|known| known.get_long() == Some(name));
    words.iter().find_map(|&word| {
        let bare = word.trim_start_matches(['-', '–', '—', '－']);
        let name = Setting::name_in(bare).unwrap_or(bare);
        if bare == word {
            None
        } else if is_option(name) {
            (word.strip_prefix("--") != Some(bare))
                .then(|| format!("an option starts with two plain hyphens: `--{bare}`"))
        } else {
            (name != bare && name.len() == 1)
                .then(|| format!("a name of the game is set without hyphens: `{bare}`"))
        }
    })
}

fn cut_path(words: &[&str]) -> Option<String> {
    let is_path = |text: &String| {
        let path = text.split_once('@').filter(|(name, _)| !name.contains(' '));
        Path::new(path.map_or(text.as_str(), |(_, path)| path)).is_file()
    };
    let mut joined = (2..=4).flat_map(|count| words.windows(count)).map(|words| words.join(" "));
    Some(format!("a path with spaces needs quotes: \"{}\"", joined.find(is_path)?))
}

fn kept_quotes(words: &[&str]) -> Option<String> {
    let is_quoted = |word: &&str| {
        let is_cut = word.starts_with('\'') && word.matches('\'').count() == 1;
        let inside = word.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        let is_whole =
            inside.is_some_and(|text| text.contains(['=', '<', '>']) && !text.contains('\''));
        is_cut || is_whole || word.starts_with(['‘', '“'])
    };
    words.iter().any(is_quoted).then(|| {
        "the shell has not taken these for quotes: use straight double ones, as in \"sg == 0\""
            .into()
    })
}

fn cut_at_spaces(words: &[&str]) -> Option<String> {
    let is_operator = |word: &str| {
        let is_symbols = !word.is_empty() && word.chars().all(|c| "=!<>.%^&|,".contains(c));
        (is_symbols && word != ".") || ["in", "and", "or"].contains(&word)
    };
    let is_cut = |(word, next): (&&str, &&str)| {
        let is_open = word.matches(['(', '[']).count() > word.matches([')', ']']).count();
        let goes_on = !word.contains(' ') && (is_open || word.ends_with([',', '=']));
        (goes_on && !next.starts_with("--")) || is_operator(next) || next.starts_with('=')
    };
    words.iter().tuple_windows().any(is_cut).then(|| {
        "the shell cuts at spaces: leave them out, as in n=0..=9, or use quotes, as in \"sg == 0\"".into()
    })
}

fn expanded_braces(words: &[&str]) -> Option<String> {
    let (name, _) = (words.iter().map(|word| Setting::name_in(word)).tuple_windows())
        .find(|(name, next)| name.is_some() && name == next)?;
    name.map(|name| {
        format!("a shell expands braces: write {name}=1,3,4 or {name}=0..=9 without them")
    })
}

fn bare_condition(words: &[&str]) -> Option<String> {
    let is_bare = |(before, word): (&&str, &&str)| {
        let asks = word.starts_with("sg") || word.starts_with("losing");
        !before.starts_with('-')
            && asks
            && word.contains(['=', '<', '>'])
            && !Path::new(word).exists()
    };
    (words.iter().tuple_windows().any(is_bare))
        .then(|| "a condition goes after --where, or in `check` after --claim".into())
}

/// PowerShell turns `m=2,3,5` into three arguments.
fn loose_numbers(words: &[&str]) -> Option<String> {
    let is_number = |word: &&&str| word.parse::<i64>().is_ok();
    let at = (1..words.len())
        .find(|&at| Setting::name_in(words[at - 1]).is_some() && is_number(&&words[at]))?;
    let list = words[at..].iter().take_while(is_number).join(",");
    Some(format!("a list has commas, and in PowerShell quotes too: \"{},{list}\"", words[at - 1]))
}
