//! The bundled games, `grundy games` and `grundy new`.

use grundy::prover::{ProofStatus, Prover};
use grundy::{Budget, BundledGame, Quantity};
use itertools::Itertools;
use rayon::prelude::*;

use crate::program::{Folder, grundy};

/// The arguments and the expectation of each entry of `known_values.txt`.
fn known_values() -> Vec<(&'static str, &'static str)> {
    let lines = include_str!("known_values.txt").lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).tuples().collect()
}

#[test]
fn the_games_have_their_known_values() {
    let cases = known_values().into_iter().cartesian_product(["graph", "auto"]).collect_vec();
    cases.into_par_iter().for_each(|((arguments, expectation), engine)| {
        let words = arguments.split(' ').chain(["--engine", engine]);
        let arguments = shlex::try_join(words).unwrap();
        if let Some(claim) = expectation.strip_prefix("claim ") {
            let ran = grundy(&format!("check {arguments} --claim '{claim}' --format json"));
            assert_eq!(ran.status, 0, "{arguments}: {ran:?}");
            let verdict: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
            assert!(verdict["cells"].as_u64() > Some(5), "{arguments}: {verdict}");
        } else {
            let table = grundy(&format!("table {arguments} --format csv")).ok();
            let values = table.lines().skip(1).flat_map(|row| row.rsplit(',').next()).join(" ");
            assert_eq!(format!("values {values}"), expectation, "{arguments}");
        }
    });
}

#[test]
fn each_game_that_is_listed_with_a_proved_law_has_one() {
    let listed =
        include_str!("../../games/proved.txt").lines().filter(|line| !line.starts_with('#'));
    let games = BundledGame::all().filter(|game| game.proved_law().is_some()).collect_vec();
    assert_eq!(games.len(), listed.count());
    games.into_par_iter().for_each(|game| {
        let prover = Prover::new(&game.file().unwrap(), &[], &Budget::new()).unwrap();
        let quantity =
            if game.proved_law() == Some("sg") { Quantity::Sg } else { Quantity::Outcome };
        let report = prover.law(quantity).unwrap();
        assert_eq!(report.status(), ProofStatus::Proved, "{}: {report}", game.name);
    });
}

#[test]
fn every_game_has_its_own_name_a_description_a_source_and_known_values() {
    let tested =
        known_values().into_iter().flat_map(|known| known.0.split(' ').next()).collect_vec();
    assert!(BundledGame::all().map(|game| game.name).all_unique());
    for game in BundledGame::all() {
        let (name, file) = (game.name, game.file().unwrap());
        assert!(!file.about().is_empty() && game.text.contains("Source:"), "{name}");
        assert!(tested.contains(&name), "add {name} to known_values.txt");
    }
}

#[test]
fn every_game_passes_its_check() {
    BundledGame::all().par_bridge().for_each(|game| {
        let report = grundy(&format!("check {}", game.name)).ok();
        assert!(report.contains("is sound"), "{}: {report}", game.name);
    });
}

#[test]
fn games_lists_by_family_and_prints_a_file() {
    let list = grundy("games --family coins").ok();
    assert!(list.starts_with("coins\n  grunt ") && !list.contains("kayles"), "{list}");
    let json: serde_json::Value =
        serde_json::from_str(&grundy("games --format json").ok()).unwrap();
    assert_eq!(json["games"].as_array().unwrap().len(), BundledGame::all().count());
    let printed = grundy("games wythoff").ok();
    assert_eq!(Folder::new().feed("table -", &printed).ok(), grundy("table wythoff").ok());
    grundy("games wythof").fails(2, &["did you mean `wythoff`"]);
    grundy("games hackenbush").fails(2, &["`green-hackenbush`"]);
}

#[test]
fn new_writes_a_game_whose_comments_are_sound_too() {
    let folder = Folder::new();
    folder.run("new mine.ron").ok();
    folder.run("check mine.ron --claim 'sg == n % 4'").ok();
    let opened = ["(for", "define:", "valid:", "start:", "play:"]
        .iter()
        .fold(folder.read("mine.ron"), |text, line| text.replace(&format!("// {line}"), line));
    let table = folder.feed("table - size=0..3 --format csv", &opened).ok();
    assert_eq!(table, "size,outcome\n0,P\n1,N\n2,N\n");
}

#[test]
fn new_never_overwrites() {
    let folder = Folder::new();
    folder.run("new mine.ron --from kayles").ok();
    folder.run("new mine.ron").fails(2, &["mine.ron exists already"]);
    assert_eq!(folder.read("mine.ron"), grundy("games kayles").ok());
    folder.run("new other.ron --from kayls").fails(2, &["kayles"]);
    assert!(!folder.path("other.ron").exists());
    folder.run("new absent/mine.ron").fails(2, &["cannot write absent/mine.ron"]);
}

#[test]
fn a_file_reads_alike_with_any_line_ends() {
    let text = grundy("games misere-kayles").ok();
    for line_end in ["\r\n", "\r"] {
        let table = Folder::new().feed("table -", &text.replace('\n', line_end)).ok();
        assert_eq!(table, grundy("table misere-kayles").ok());
    }
}

#[test]
fn an_empty_list_and_a_recursive_call_take_their_types_from_their_use() {
    let game = r#"(
        params: {"take": []},
        define: ["word(i) = 'ab' if i == 0 else remove(word(i - 1), 0) + 'c'"],
        state: ["n"],
        moves: [(for: "k in take", if: "word(2) == 'cc'", to: "n - k")],
    )"#;
    Folder::new().feed("check - take=1,2 n=0..9 --claim 'sg == n % 3'", game).ok();
}
