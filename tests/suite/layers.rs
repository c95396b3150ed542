//! Imports run one way, in the order that `docs/architecture.md` lists the folders.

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

/// What follows each `crate::` in the code above a file's tests.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().take_while(|&line| line != "mod tests {");
    let code = code.filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split("crate::").skip(1));
    paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

#[test]
fn each_folder_imports_only_from_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("/` |"));
    let layers = rows.map(|(folder, _)| folder).collect_vec();

    let listed = layers.iter().map(|layer| root.join("src").join(layer)).collect_vec();
    let folders = entries(&root.join("src")).filter(|path| path.is_dir());
    assert_eq!(folders.sorted().collect_vec(), listed.iter().cloned().sorted().collect_vec());

    let mut upward = Vec::new();
    for (level, folder) in listed.into_iter().enumerate() {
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
