//! Game files, and the moves that they give.

use super::{GameFile, Rules, bundled};
use crate::budget::Budget;
use crate::game::{Game, for_each_move};
use crate::lang::Value;

fn rules(text: &str) -> Rules {
    GameFile::parse("test.ron", text).and_then(|file| file.rules(&Budget::new())).unwrap()
}

fn moves(rules: &Rules, fields: &[Value]) -> Vec<String> {
    let mut shown = Vec::new();
    for_each_move(rules, &rules.position(fields).unwrap().unwrap(), |next| {
        let parts =
            next.parts().map(|(part, copies)| format!("{copies} of {}", rules.describe(part)));
        shown.push(
            next.label()?.map(|label| label + ": ").unwrap_or_default()
                + &itertools::join(parts, "; "),
        );
        Ok(())
    })
    .unwrap();
    shown
}

#[test]
fn every_bundled_game_is_well_typed() {
    for game in bundled::all() {
        let rules = GameFile::bundled(game.name).and_then(|file| file.rules(&Budget::new()));
        assert!(rules.is_ok(), "{}: {rules:?}", game.name);
    }
}

#[test]
fn a_move_to_no_position_is_not_available() {
    let game = rules(
        r#"(state: ["n"], valid: "n != 1", moves: [(for: "k in 1..=1e18", to: "n - k", label: "{{{k}}}")])"#,
    );
    assert_eq!(moves(&game, &[3.into()]), ["{1}: 1 of n = 2", "{3}: 1 of n = 0"]);
}

#[test]
fn a_repeated_part_builds_no_list() {
    let game = rules(r#"(state: ["n"], moves: [(split: "[n - 1] * 1e18 + [-1] * 0 + [0]")])"#);
    assert_eq!(moves(&game, &[2.into()]), ["1000000000000000000 of n = 1; 1 of n = 0"]);
    assert!(moves(&game, &[0.into()]).is_empty());
}

#[test]
fn sets_are_sorted_before_valid_sees_them() {
    let game = rules(
        r#"(state: ["s: set", "i: int"], valid: "s[0] < 3", moves: [(for: "x in [-1, 1, 2]", to: "(s + [x], -x)")])"#,
    );
    let set = [5, 2].into_iter().collect();
    assert_eq!(
        moves(&game, &[set, 0.into()]),
        ["1 of s = [1, 2, 5], i = -1", "1 of s = [2, 5], i = -2"]
    );
}

#[test]
fn a_code_with_a_tail_repeats_its_digits() {
    let game = GameFile::load("4.[30]").unwrap().rules(&Budget::new()).unwrap();
    let expected = ["take 0: 1 of n = 1; 1 of n = 2", "take 1: 1 of n = 2", "take 3: 1 of n = 0"];
    assert_eq!(moves(&game, &[3.into()]), expected);
}

#[test]
fn a_mistake_is_marked_inside_a_string_with_escapes() {
    let text = "(state: [\"n\"],\n moves: [(to: /* é */ \"\\u{20}\\tn - tkae\")])";
    let error = GameFile::parse("test.ron", text).unwrap().rules(&Budget::new()).unwrap_err();
    assert!(error.to_string().contains("test.ron:2:36"), "{error}");
}
