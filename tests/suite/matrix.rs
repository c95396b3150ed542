//! `grundy matrix`.

use serde_json::Value;

use crate::program::{Folder, grundy};

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn reads_a_spreadsheets_file_and_standard_input() {
    let folder = Folder::new();
    let text = "\u{feff}收益\r\n\r\n\t甲\t乙\r\n上\t0,5\t-1\r\n下\t-1\t1";
    folder.write("收益 表.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let ran = folder.run("matrix '收益 表.txt' --format json");
    assert_eq!(ran.err, "note: read 2 by 2 payoffs\n");
    let answer = json(&ran.ok());
    assert_eq!(answer["fraction"], "-1/7");
    assert_eq!(answer["column"]["choices"][1], "乙");
    assert!(folder.feed("matrix -", "1/2 -1\n-1 1").ok().starts_with("value: -1/7 "));
}

#[test]
fn options_settle_what_a_file_leaves_in_doubt() {
    let folder = Folder::new();
    folder.write("marks.csv", "1,500;2\n").write("labels.csv", ",5,9\n3,1,2\n");
    folder.run("matrix marks.csv").fails(2, &["row 1, column 1", "ambiguous", "--decimal"]);
    assert!(folder.run("matrix marks.csv --decimal comma").ok().starts_with("value: 3/2 "));
    assert!(folder.run("matrix marks.csv --decimal point").ok().starts_with("value: 2\n"));
    folder.run("matrix labels.csv").fails(2, &["row 1, column 1", "--labels both"]);
    assert!(folder.run("matrix labels.csv --labels both").ok().starts_with("value: 1\n"));
}

#[test]
fn a_large_game_gets_decimals_and_a_gap_unless_exact_is_asked() {
    let game = "matrix --payoff '(x == y) * (x + 1)' x=0..130 y=0..130";
    let answer = json(&grundy(&format!("{game} --format json")).ok());
    let harmonic: f64 = (1..=130).map(|term| 1.0 / f64::from(term)).sum();
    assert!((answer["value"].as_f64().unwrap() * harmonic - 1.0).abs() < 1e-12);
    assert!(answer["exact"] == false && answer["row"]["fractions"].is_null());
    assert!((f64::MIN_POSITIVE..1e-12).contains(&answer["gap"].as_f64().unwrap()));
    grundy(game).fails(0, &["--exact closes it"]);
    grundy(&format!("{game} --exact --timeout 1ms")).fails(3, &["out of time"]);
}

#[test]
fn a_list_comes_from_a_file_and_the_answer_goes_to_one() {
    let folder = Folder::new();
    folder.write("rooms.txt", "students\n1\n2\n3\n");
    folder.run("matrix --payoff 'a[x] * (x != y)' a=@rooms.txt x=0..3 y=0..3 -o out.csv").ok();
    assert!(folder.read("out.csv").contains("\nvalue,,1.2,6/5\n"));
}

#[test]
fn wrong_arguments_are_bad_input() {
    grundy("matrix").fails(2, &["FILE"]);
    grundy("matrix missing.csv").fails(2, &["cannot read missing.csv"]);
    grundy("matrix x=0..3 y=0..3").fails(2, &["--payoff"]);
    grundy("matrix --payoff x+y").fails(2, &["two axes"]);
    grundy("matrix --payoff x+y x=0..3 payoffs.csv").fails(2, &["name=value"]);
}
