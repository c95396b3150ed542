//! `solve`: how positions are written, and the shape of its answers.

use serde_json::{Value, json};

use crate::program::{Folder, grundy};

fn value(arguments: &str) -> String {
    grundy(&format!("solve {arguments} --value-only")).ok().trim_end().to_owned()
}

fn solved(arguments: &str) -> Value {
    serde_json::from_str(&grundy(&format!("solve {arguments} --format json")).ok()).unwrap()
}

#[test]
fn a_position_can_be_written_in_each_way() {
    for wythoff in ["3,6", "'(3, 6)'", "b=6 a=3", "'max(1, 3), 2*3'", "3 --start '(n, 2*n)'"] {
        assert_eq!(value(&format!("wythoff {wythoff}")), "1", "{wythoff}");
    }
    assert_eq!(value("fibonacci-nim 13"), "0");
    assert_eq!(value("fibonacci-nim n=13"), "0");
    assert_eq!(value("staircase-nim 1,5,2"), "3");
    assert_eq!(value("roundabout lane"), "1");
    assert_eq!(value("nim --start 7"), "7");
    assert_eq!(value("nim 1 n=2 4"), "7");
}

#[test]
fn params_belong_to_their_own_game() {
    assert_eq!(value("bash 100 m=6 + bash m=10 m+2 15"), (2 ^ 1 ^ 4).to_string());
}

#[test]
fn a_game_may_come_from_standard_input_and_have_negative_fields() {
    let game = r#"Game(state: ["x: int"], moves: [(if: "x < 0", to: "x + 1")])"#;
    assert_eq!(Folder::new().feed("solve - -3 -2 --value-only", game).ok(), "1\n");
}

#[test]
fn json_has_the_promised_shape() {
    let found = solved("nim 3 4 5 --engine graph");
    let promised = ["sg", "outcome", "winning_move_count", "winning_moves", "engine"];
    let moves = json!([{"part": 0, "label": "take 2", "to": [1]}]);
    assert_eq!(json!(promised.map(|key| &found[key])), json!([2, "N", "1", moves, "graph"]));
    assert_eq!(solved("wythoff 3,6")["winning_moves"][0]["to"], json!([[3, 5]]));
    assert_eq!(solved("0.77 5")["winning_moves"][0]["to"], json!([2, 2]));
}

#[test]
fn what_is_not_known_is_null() {
    let far = solved("wythoff 165580141,267914296");
    assert_eq!((&far["sg"], &far["outcome"]), (&Value::Null, &json!("N")));
    assert_eq!(solved("nim 1 1 --sum any")["sg"], Value::Null);
    assert_eq!(solved("nim 2 2 --misere")["sg"], Value::Null);
}

#[test]
fn a_long_list_of_moves_is_cut_and_says_so() {
    let found = solved("nim 1 1 1 1 1 --moves 2");
    assert_eq!(found["winning_moves"].as_array().unwrap().len(), 2);
    assert_eq!(
        (&found["winning_move_count"], &found["winning_moves_cut"]),
        (&json!("5"), &json!(true))
    );
    assert!(grundy("solve nim 1 1 1 1 1 --moves 2").ok().contains("... and 3 more"));
}

#[test]
fn plugins_and_engines_give_one_report() {
    for position in [
        "nim 3 5 7 + bash 9",
        "nim 1 1 2 --misere",
        "nim 1 + nim 3 --misere",
        "wythoff 4,6 2,7 + kayles 9",
        "wythoff 4,6 2,7 --sum any",
        "fibonacci-nim 20",
        "staircase-nim 1,5,2 + nim 1",
    ] {
        let [mut auto, mut graph] = ["auto", "graph"]
            .map(|engine| solved(&format!("{position} --explain --engine {engine}")));
        assert_ne!(auto["engine"].take(), graph["engine"].take(), "{position}");
        assert_eq!(auto, graph, "{position}");
    }
}

#[test]
fn a_turn_in_several_parts_lists_each_move() {
    let found = solved("nim 2 0 1 --sum any");
    let moves = found["winning_moves"][0]["moves"].as_array().unwrap();
    assert_eq!(moves.iter().map(|next| &next["part"]).collect::<Vec<_>>(), [0, 2]);
    assert_eq!(solved("bash 8 5 m=3 --sum all")["remoteness"], 3);
}

#[test]
fn mistakes_say_how_to_write_the_position() {
    grundy("solve wythoff 3 5").fails(2, &["`3` is not a whole position", "A,B"]);
    grundy("solve nim 3,4").fails(2, &["needs one value"]);
    grundy("solve nim").fails(2, &["`n` needs a value"]);
    grundy("solve nim -1").fails(2, &["n = -1 is not a position"]);
    grundy("solve nim 3 +").fails(2, &["`+` needs a game"]);
    grundy("solve nim 3 + 4").fails(2, &["name comes first"]);
    grundy("solve nim 3 k=4").fails(2, &["does not use the name `k`"]);
    grundy("solve fibonacci-nim n=0").fails(2, &["not a position"]);
    grundy("solve nim 3 + misere-kayles 4").fails(2, &["cannot be added", "--misere"]);
    grundy("solve kayles 3 --engine nim").fails(2, &["does not know these rules"]);
}

#[test]
fn loose_numbers_are_not_taken_for_lists() {
    grundy("solve moore-nim 1 1 1 k=2").fails(2, &["1,1,1", "[1] [1] [1]"]);
}

#[test]
fn a_file_of_numbers_is_a_sum_of_heaps() {
    let folder = Folder::new();
    let solved =
        folder.write("heaps", "3\n3 4 5\n").run("solve nim @heaps --header yes --value-only");
    assert_eq!(solved.ok(), "2\n");
}

#[test]
fn a_position_out_of_reach_says_why() {
    grundy("solve grundy 1e12").fails(3, &["each smaller heap is solved first"]);
    let explained = grundy("solve fibonacci-tree p=1 q=2 n=200 --explain").ok();
    assert!(explained.contains("too many"), "{explained}");
}

#[test]
fn a_huge_heap_in_any_sum_is_answered_or_refused_at_once() {
    assert_eq!(value("nim 1e18 5 --sum all"), "1");
    assert_eq!(value("nim 1e18 1e9 --sum all --misere"), "2");
    assert_eq!(value("wythoff 1e18,1e18 3,5 --sum all"), "1");
    assert_eq!(value("nim 1e18 5 --sum any --misere"), "N");
    assert_eq!(value("kayles 1e18 5 --sum any --misere"), "N");
    let found = solved("nim 1e18 5 --sum all");
    assert_eq!((&found["outcome"], &found["winning_move_count"]), (&json!("N"), &Value::Null));
    for hopeless in [
        "bash 1e18 5 --sum all",
        "kayles 1e9 7 --sum all",
        "nim 1e9 + kayles 3 --misere",
        "nim 1e18 --engine memo",
    ] {
        grundy(&format!("solve {hopeless}")).fails(3, &["out of reach"]);
    }
}

#[test]
fn the_turns_in_thousands_of_heaps_are_counted() {
    let folder = Folder::new();
    folder.write("heaps.txt", "2\n".repeat(2000));
    let count = |how: &str| {
        let found = folder.run(&format!("solve nim @heaps.txt {how} --format json --moves 2")).ok();
        serde_json::from_str::<Value>(&found).unwrap()["winning_move_count"].clone()
    };
    // Any turn wins that empties a heap; in misère play, one that leaves a single stone.
    let all = (0..2000).fold(grundy::Natural::from(1u8), |ways, _| ways * 2u8.into());
    let wins: String = serde_json::from_value(count("--sum all")).unwrap();
    assert_eq!(wins[..wins.len() - 1], all.to_string()[..wins.len() - 1]);
    assert_eq!(count("--sum any --misere"), "2000");
}

#[test]
fn a_staircase_may_have_no_steps() {
    assert_eq!(value("staircase-nim [] --misere"), "N");
    let unguarded = grundy("games staircase-nim").ok().replace("if len(steps) > 0, ", "");
    assert_eq!(
        Folder::new().feed("solve - 1e18,5,1 --value-only", &unguarded).ok(),
        "1000000000000000001\n"
    );
}
