//! Imports run one way, in the order of `docs/architecture.md`, and the library knows no host.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The source files at or below a path, but for those of tests.
fn sources(path: PathBuf) -> Vec<PathBuf> {
    match path.file_stem().is_some_and(|stem| stem == "tests") {
        true => Vec::new(),
        false if path.is_dir() => entries(&path).flat_map(sources).collect(),
        false => {
            path.extension().is_some_and(|end| end == "rs").then_some(path).into_iter().collect()
        }
    }
}

/// The lines above a file's tests, but for comments.
fn code(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().take_while(|&line| line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//"))
}

/// What follows each `crate::`.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    let paths = code(text).flat_map(|line| line.split("crate::").skip(1));
    paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

#[test]
fn each_folder_imports_only_from_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
    let parts = rows
        .map(|(part, _)| part)
        .filter(|part| part.ends_with('/') || part.ends_with(".rs"))
        .collect_vec();
    let layers =
        parts.iter().map(|part| part.trim_end_matches(".rs").trim_end_matches('/')).collect_vec();

    let listed = parts.iter().map(|layer| root.join("src").join(layer)).collect_vec();
    let folders = entries(&root.join("src")).filter(|path| !path.ends_with("lib.rs"));
    assert_eq!(folders.sorted().collect_vec(), listed.iter().cloned().sorted().collect_vec());

    let mut upward = Vec::new();
    // The program is a crate of its own, and sees only what the library makes public.
    for (level, folder) in listed.into_iter().enumerate().filter(|(_, part)| !part.ends_with("bin"))
    {
        for file in sources(folder) {
            let text = fs::read_to_string(&file).unwrap();
            let strangers = imports(&text).filter(|name| !layers[..=level].contains(name));
            upward.extend(strangers.map(|name| format!("{}: crate::{name}", file.display())));
        }
    }
    // The `Game` trait has one hook, by which a game file's rules make themselves known.
    upward.retain(|import| !import.replace('\\', "/").ends_with("game/moves.rs: crate::rules"));
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn the_library_names_no_flag_prints_nothing_and_reaches_out_only_through_its_host() {
    const PRINTING: [&str; 4] = ["print!", "println!", "dbg!", "`grundy "];
    const OUTSIDE: [&str; 12] = [
        "Instant",
        "SystemTime",
        "thread::",
        "ThreadPoolBuilder",
        "stacker",
        "env::",
        "fs::",
        "load_system_fonts",
        "is_file()",
        "stdin()",
        "stdout()",
        "process::",
    ];
    let names_flag = |line: &str| {
        let after = line.match_indices("--").map(|(at, _)| &line[at + 2..]);
        after.into_iter().any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()))
    };
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for file in sources(source.clone()) {
        let is_in = |part: &str| file.starts_with(source.join(part));
        // The last two are compiled only for tests.
        if ["bin", "game/seeded.rs", "lang/builtins/reference.rs"].into_iter().any(is_in) {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let breaks = |line: &&str| {
            let has = |words: &[&str]| words.iter().any(|word| line.contains(word));
            names_flag(line) || has(&PRINTING) || has(&OUTSIDE) && !is_in("host")
        };
        found.extend(code(&text).filter(breaks).map(|line| format!("{}: {line}", file.display())));
    }
    assert!(found.is_empty(), "{found:#?}");
}
