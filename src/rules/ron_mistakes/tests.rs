//! The mistakes that people make, each a file in `tests/mistakes` with its message in a snapshot.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::first_mistake;
use crate::budget::Budget;
use crate::error::{ErrorKind, Result};
use crate::rules::{GameFile, Rules, bundled};
use crate::text::Source;

fn read(name: &str, text: &str) -> Result<Rules> {
    GameFile::parse(name, text)?.rules(&Budget::new())
}

#[test]
fn each_mistake_has_its_message() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes");
    for kind in ["ron", "game", "rule", "expression"] {
        let paths = fs::read_dir(root.join(kind)).unwrap().map(|entry| entry.unwrap().path());
        let message = |path: std::path::PathBuf| {
            let name = path.file_name().unwrap().to_str().unwrap();
            let error = read(name, &fs::read_to_string(&path).unwrap()).expect_err(name);
            assert_eq!(error.kind(), ErrorKind::BadInput, "{name}");
            error.to_string()
        };
        let messages = paths.sorted().map(message).join("\n\n");
        insta::with_settings!(
            { snapshot_path => &root, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(kind, messages) }
        );
    }
}

#[test]
fn the_walk_finds_no_mistake_in_a_sound_file() {
    for game in bundled::all() {
        let found = first_mistake(&Source::new(game.name, game.text));
        assert!(found.is_none(), "{found:?}");
    }
}

#[test]
fn a_slip_anywhere_is_refused_with_a_place_or_is_harmless() {
    let slips =
        ["", "\"", "\\", "'", ",", ":", "(", ")", "[", "]", "{", "}", "/*", "，", "\\é", "\n"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for (game, slip) in bundled::all().cartesian_product(slips) {
        let body = game.text.find("Game(").unwrap();
        let at = game.text.floor_char_boundary(random.usize(body..game.text.len()));
        let rest = &game.text[game.text.ceil_char_boundary(at + 1)..];
        for text in [[&game.text[..at], slip, rest].concat(), [&game.text[..at], slip].concat()] {
            if let Err(error) = GameFile::parse("slip.ron", &text) {
                assert!(error.to_string().contains("slip.ron"), "{error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 1000);
}
