//! Runs the examples of the README and of `docs/`, each page in a folder of its own.
//!
//! In a `console` block, a line `$ grundy ...` is followed by what it prints: standard error, then
//! standard output. There `...` stands for any lines and `[..]` for any text within a line. A
//! command may end in `> FILE`, or begin with `echo TEXT |`. Any other block whose
//! first line is `// NAME.ext` is saved under that name, without that line unless it is RON.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::program::Folder;

#[test]
fn the_examples_in_the_docs_print_what_they_show() {
    check_examples(|command| !needs_python(command));
}

#[test]
#[ignore = "needs python3; .ci/checks/emit.sh runs it"]
fn the_examples_that_run_python_print_what_they_show() {
    check_examples(needs_python);
}

fn needs_python(command: &str) -> bool {
    command.contains("python3 ")
}

fn check_examples(is_chosen: fn(&str) -> bool) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = vec![root.join("README.md")];
    collect_pages(&root.join("docs"), &mut pages);
    // DOCS=tutorial runs only the pages with that in their path.
    let wanted = std::env::var("DOCS").unwrap_or_default();
    pages.retain(|page| page.to_string_lossy().contains(&wanted));
    let results: Vec<_> = pages.par_iter().flat_map(|page| run_page(page, is_chosen)).collect();
    assert!(!results.is_empty(), "no example was found");
    let failures: Vec<_> = results.into_iter().filter_map(Result::err).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn collect_pages(folder: &Path, pages: &mut Vec<PathBuf>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            collect_pages(&path, pages);
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
}

fn run_page(page: &Path, is_chosen: fn(&str) -> bool) -> Vec<Result<(), String>> {
    let (text, folder) =
        (std::fs::read_to_string(page).unwrap().replace("\r\n", "\n"), Folder::new());
    let mut results = Vec::new();
    for block in text.split("\n```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap_or((block, ""));
        let (first, rest) = body.split_once('\n').unwrap_or((body, ""));
        if language == "console" {
            for example in format!("\n{body}").split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                assert!(is_portable(command), "zsh or PowerShell needs more quotes: {command}");
                if !is_chosen(command) {
                    continue;
                }
                let printed = run(&folder, command);
                let [wanted, got] =
                    [shown, &printed].map(|text| text.trim_end().lines().collect::<Vec<_>>());
                let failure = || format!("{}: $ {command}\n{printed}", page.display());
                results.push(lines_match(&wanted, &got).then_some(()).ok_or_else(failure));
            }
        } else if let Some(name) =
            first.strip_prefix("// ").filter(|name| name.contains('.') && !name.contains(' '))
        {
            folder.write(name, format!("{}\n", if language == "ron" { body } else { rest }));
        }
    }
    results
}

/// Whether nothing outside quotes is a pattern to zsh, or an operator to PowerShell.
fn is_portable(command: &str) -> bool {
    let mut quote = None;
    let mut is_bare = |c: char| {
        let was_bare = quote.is_none();
        if quote.map_or("'\"".contains(c), |open| open == c) {
            quote = was_bare.then_some(c);
        }
        was_bare
    };
    let bare: String = command.chars().filter(|&c| is_bare(c)).collect();
    !bare.contains(['[', '*', '?', '(', '{', '$', ';', '<', '&', '`']) && !bare.contains(" @")
}

fn run(folder: &Folder, command: &str) -> String {
    let (input, command) =
        match command.strip_prefix("echo ").and_then(|rest| rest.split_once(" | ")) {
            Some((text, command)) => (shlex::split(text).unwrap().join(" ") + "\n", command),
            None => (String::new(), command),
        };
    let mut words = shlex::split(command).unwrap();
    assert_eq!(words.remove(0), "grundy", "only grundy runs in a console block: {command}");
    let to =
        words.iter().position(|word| word == ">").and_then(|at| words.drain(at..at + 2).nth(1));
    let mut ran = folder.feed(&shlex::try_join(words.iter().map(String::as_str)).unwrap(), &input);
    if let Some(file) = to {
        folder.write(&file, std::mem::take(&mut ran.out));
    }
    ran.err + &ran.out
}

fn lines_match(wanted: &[&str], got: &[&str]) -> bool {
    match (wanted.split_first(), got.split_first()) {
        (Some((&"...", rest)), _) => (0..=got.len()).any(|skip| lines_match(rest, &got[skip..])),
        (Some((pattern, rest)), Some((line, more))) => {
            line_matches(pattern.trim_end(), line.trim_end()) && lines_match(rest, more)
        }
        (wanted, got) => wanted.is_none() && got.is_none(),
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("[..]") else { return pattern == line };
    line.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|skip| rest.get(skip..)).any(|rest| line_matches(tail, rest))
    })
}
