//! Files as people save them.

use grundy::Budget;
use grundy::matrix::{DecimalMark, Labels, Matrix, ReadOptions};
use grundy::pattern::{Data, DataOptions};
use itertools::Itertools;

use crate::program::{Folder, Ran, grundy};

const GAME: &str = "// A comment.\nGame(\n\tstate: [\"n\"],\n\tmoves: [(to: \"n - 2\")],\n)\n";

/// 表 in GBK, whose bytes are not UTF-8.
const GBK: &[u8] = b"\xb1\xed";

/// The same text as editors, shells and old machines save it.
fn saved_forms(text: &str, comment: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        [comment.as_bytes(), GBK, b"\n", text.as_bytes()].concat(),
    ]
}

#[test]
fn each_kind_of_file_is_read_however_it_was_saved() {
    for (text, comment, command, answer) in [
        (GAME, "//", "table '我的 表' n=0..5 --format array", "[0, 0, 1, 1, 0]\n"),
        ("3\n4\n9\n", "#", "solve nim '@我的 表' --value-only", "14\n"),
        ("5 4\n1 2\n2 3\n3 4\n4 5\n", "#", "solve node-kayles 'g=@我的 表' --value-only", "3\n"),
        ("3\n1 2\n1 3\n", "#", "problem tree-cut '我的 表'", "Bob\n"),
        ("5\t3\n2\t1\n", "#", "matrix '我的 表' --format json", "\"3\""),
    ] {
        for bytes in saved_forms(text, comment) {
            let out = Folder::new().write("我的 表", &bytes).run(command).ok();
            assert!(out.contains(answer), "{command}: {bytes:?} gave {out}");
        }
    }
}

fn nim_sum(heaps: &str) -> Ran {
    Folder::new().write("heaps", heaps).run("solve nim @heaps --value-only")
}

#[test]
fn a_list_may_come_from_a_spreadsheet_or_a_program() {
    for heaps in [
        "heap\n3\n1500\n",
        "My heaps, as of 2024-01-05\n\nsep=;\n\"heap\";\n\"3\";\n\"1500\";\n",
        "```\n[3, 1500]\n```\n",
        "3.0\n1.500000000000000000e+03\n",
        "3,1500 # two\n\u{1a}",
        "\u{feff}3\n\u{feff}1.5e3\n",
    ] {
        assert_eq!(nim_sum(heaps).ok(), "1503\n", "{heaps}");
    }
    assert_eq!(nim_sum("1,500").ok(), "501\n");
}

#[test]
fn a_list_that_could_be_misread_is_refused() {
    for (heaps, says) in [
        ("3\n1,500\n", "thousands"),
        ("1,000", "thousands"),
        ("1.000\n3\n", "`1.000`"),
        ("1.23457E+11\n", "plain digits"),
        ("#N/A\n4\n", "`#N/A`"),
        ("NaN\n4\n", "`NaN`"),
        ("50%\n4\n", "`50%`"),
        ("３\n4\n", "full-width"),
        ("id,heap\n1,3\n2,4\n", "2 columns"),
        ("three\nfour\n", "only words"),
    ] {
        nim_sum(heaps).fails(2, &[says, "heaps:"]);
    }
}

/// What the reader makes of a text, for a `kind` and flags as `data_files.txt` writes them.
fn reading(kind: &str, flags: &str, text: &str) -> Result<String, String> {
    let said = |name: &str| flags.split(' ').find_map(|flag| flag.strip_prefix(name));
    let mut file = ReadOptions::default();
    file.header = said("--header=").map(|word| word == "yes");
    file.decimal = said("--decimal=")
        .map(|word| if word == "comma" { DecimalMark::Comma } else { DecimalMark::Point });
    file.labels = [Labels::None, Labels::Rows, Labels::Columns, Labels::Both]
        .into_iter()
        .find(|labels| said("--labels=") == Some(&format!("{labels:?}").to_lowercase()));
    let mut options = DataOptions::default();
    (options.file, options.grid) = (file, said("--grid").map(str::is_empty));
    let ty = match kind {
        "matrix" => {
            let game = Matrix::parse(text, file, &Budget::new()).map_err(|e| e.to_string())?;
            let [rows, columns] = [game.rows(), game.columns()].map(|side| side.choices.len());
            let row = |row| (0..columns).map(|column| game.payoff(row, column)).join(" ");
            return Ok((0..rows).map(row).join("; "));
        }
        "data" => {
            let data =
                Data::parse("f", text, options, &Budget::new()).map_err(|e| e.to_string())?;
            let cell =
                |cell: grundy::Cell| format!("{}:{}", cell.point().iter().join(","), cell.entry());
            return Ok(data.table().cells().map(cell).join(" "));
        }
        "list" => "[int]",
        "pairs" => "[(int, int)]",
        "lists" => "[[int]]",
        _ => "graph",
    };
    let folder = Folder::new();
    let game = format!(r#"(state: ["x: {ty}"], moves: [])"#);
    let ran =
        folder.write("g.ron", game).write("f", text).run(&format!("solve g.ron x=@f {flags}"));
    let position = ran.out.lines().find_map(|line| line.split_once("x = "));
    position.map(|(_, value)| value.to_owned()).ok_or(ran.err)
}

/// A line of `data_files.txt`.
pub struct Case {
    kind: String,
    pub text: String,
    readings: Vec<String>,
    /// The reading of its section.
    usual: String,
}

pub fn cases() -> Vec<Case> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/data_files.txt");
    let (file, mut cases) = (std::fs::read_to_string(path).unwrap(), Vec::new());
    for section in file.split("\n== ").skip(1) {
        let mut lines = section.lines().filter(|line| !line.is_empty());
        let (kind, usual) = lines.next().unwrap().split_once(' ').unwrap();
        for mut parts in lines.map(|line| line.split(" ⇒ ")) {
            let text =
                parts.next().unwrap().replace('¶', "\n").replace('⇥', "\t").replace('⍽', "\u{a0}");
            let readings = parts.pad_using(1, |_| "same").map(String::from).collect();
            cases.push(Case { kind: kind.into(), text, readings, usual: usual.into() });
        }
    }
    cases
}

#[test]
fn each_form_is_read_or_refused_with_its_cause() {
    let mut faults = Vec::new();
    for Case { kind, text, readings, usual } in &cases() {
        for wanted in readings {
            let flagged = wanted.split_once(": ").filter(|_| wanted.starts_with("--"));
            let (flags, wanted) = flagged.unwrap_or(("", wanted));
            let wanted = if wanted == "same" { usual } else { wanted };
            match (reading(kind, flags, text), wanted.strip_prefix('!')) {
                (Ok(found), None) if found == wanted => {}
                (Err(error), Some(cause)) if error.contains(cause) => {}
                (found, _) => faults.push(format!("{kind} {flags}: {text:?}\n    gave {found:?}")),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn our_own_tables_are_read_back() {
    for table in [
        "kayles n=3..47",
        "kayles n=0..40 --show outcome",
        "wythoff a=0..5 b=a..12",
        "wythoff a=2..5 b=0..4 --show outcome",
        "subtraction take=1,3,4 n=0..5",
        "misere-nim 'heaps=[[1], [1, 2], [2, 2, 3]]'",
    ] {
        let read = |format| {
            let text = grundy(&format!("table {table} --format {format}")).ok();
            reading("data", "", &text).unwrap_or_else(|error| panic!("{text}{error}"))
        };
        let cells = read("csv");
        for format in ["text", "markdown", "latex", "json"] {
            assert_eq!(read(format), cells, "{table} as {format}");
        }
    }
}

#[test]
fn names_in_another_encoding_are_never_merged() {
    let folder = Folder::new();
    folder.write("game.ron", [b"(graph: {\"", GBK, b"\": []})"].concat()).write("word", GBK);
    folder.run("table game.ron").fails(2, &["save the file as UTF-8"]);
    folder.run("solve playing-with-string @word").fails(2, &["save the file as UTF-8"]);
}

#[test]
fn a_missing_file_gets_a_hint() {
    let folder = Folder::new();
    folder.write("game.ron.txt", GAME).write("heaps.txt", "1");
    folder.run("table game.ron").fails(2, &["`game.ron.txt`"]);
    folder.run("solve nim @heap.txt").fails(2, &["`heaps.txt`"]);
    folder.run("solve nim heaps.txt").fails(2, &["@heaps.txt"]);
    folder.run("solve nim @~/heaps.txt").fails(2, &["`~`"]);
}

#[test]
fn a_game_file_of_format_1_opens() {
    let table = Folder::new().feed("table - --format array", include_str!("../formats/game-1.ron"));
    assert_eq!(table.ok(), "[0, 0, 2, 2, 0, 0, 2, 2]\n");
}

#[test]
fn a_game_file_whose_syntax_would_not_fit_is_refused_before_it_is_read() {
    let folder = Folder::new();
    let rules = format!(
        r#"Game(state: ["n"], moves: [(for: "k in [{}]", to: "n - k")])"#,
        "1,".repeat(50_000)
    );
    folder.write("long.ron", rules);
    folder.run("table long.ron n=0..3 --max-memory 5MB").fails(3, &["200 times its size"]);
}

#[test]
fn an_output_never_replaces_an_input() {
    let (folder, game) = (Folder::new(), r#"Game(state: ["n"], moves: [(to: "n - 1")])"#);
    folder.write("game.ron", game);
    folder.write("take.txt", "1 2");
    for command in [
        "table game.ron n=0..3 --format csv -o ./game.ron",
        "table subtraction take=@take.txt n=0..3 --output=take.txt",
        "table kayles n=0..3 --checkpoint saved -o saved",
        "matrix take.txt -o take.txt",
    ] {
        folder.run(command).fails(2, &["which this command reads"]);
    }
    assert_eq!(folder.run("table game.ron n=0..3 --format array").ok(), "[0, 1, 0]\n");
}
