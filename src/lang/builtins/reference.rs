//! Keeps `docs/functions.md` equal to what the code says, and evaluates the manual's examples.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use itertools::Itertools;

use super::{GROUPS, all};
use crate::budget::Budget;
use crate::lang::syntax::{Snippet, parse_expression};
use crate::lang::{Formula, Globals};

const INTRODUCTION: &str = "\
# Functions

The built-in functions of the [expression language](game-files.md#expressions). They work in game
files and on the command line, in axes, `--where` and `--claim`.

- An argument outside a function's domain is an error, and so is a result that passes 64 bits.
- Where a list is wanted, a range will do, and so will a text or a tuple of like items. Where an
  integer is wanted, a bool counts as 0 or 1.
- Places count from 0. In `replace` and `remove` a negative literal counts from the end.
- A list that would be [too long](limits.md) is refused before any of it is made. For a list of
  choices, the items of all its rows count together.
- `combinations`, `permutations`, `tuples` and `cartesian` list their rows in ascending dictionary
  order of the places chosen.
- A list with an item for each vertex is in the order of `vertices(g)`. If those are `0..n`, then
  `depths(g)[v]` belongs to vertex `v`.
- The functions on [rooted trees](#rooted-trees) take a tree or a forest. Each tree hangs from its
  lowest vertex, which is usually 0. They take linear time, however deep the tree is.

<!-- Made from src/lang/builtins by `UPDATE_DOCS=1 cargo test --lib builtins::reference`. -->
";

fn page(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name)
}

fn evaluate(expression: &str) -> String {
    let globals = Globals::default();
    let syntax = parse_expression(&Snippet::alone("example", expression)).unwrap();
    Formula::evaluate(&syntax, &globals, &Budget::new()).unwrap().0.to_string()
}

#[test]
fn the_page_is_up_to_date() {
    let mut text = INTRODUCTION.to_owned();
    for &(title, forms) in GROUPS {
        writeln!(text, "\n## {title}\n\n| function | gives | example |\n| --- | --- | --- |")
            .unwrap();
        for form in forms {
            let mut examples = form.shown_examples();
            let (name, arguments, about) = (form.name, form.arguments, form.about);
            writeln!(text, "| `{name}({arguments})` | {about} | {} |", examples.join("<br>"))
                .unwrap();
        }
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page("functions.md"), &text).unwrap();
    }
    let stored = fs::read_to_string(page("functions.md")).unwrap();
    assert!(stored.lines().eq(text.lines()), "run this test again with UPDATE_DOCS=1");
}

#[test]
fn every_function_has_examples_and_they_hold() {
    for form in all() {
        assert!(!form.examples.is_empty(), "{}", form.name);
        for (call, value) in form.examples {
            assert_eq!(evaluate(call), *value, "{call}");
        }
    }
}

#[test]
fn the_expressions_of_the_game_file_reference_have_their_values() {
    let text = fs::read_to_string(page("game-files.md")).unwrap();
    let tables = text.split("| expression | value |").skip(1);
    let rows = tables.flat_map(|table| table.lines().skip(2).take_while(|row| !row.is_empty()));
    let rows = rows.collect_vec();
    assert!(!rows.is_empty());
    for row in rows {
        let (expression, value) = row.split('`').skip(1).step_by(2).collect_tuple().unwrap();
        assert_eq!(evaluate(expression), value, "{expression}");
    }
}
