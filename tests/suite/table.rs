//! `table` and `check`: how names, axes and claims are read.

use crate::program::{Folder, grundy};

fn rows(arguments: &str) -> String {
    grundy(&format!("table {arguments} --format csv")).ok().trim_end().replace('\n', " ")
}

#[test]
fn axes_keep_their_order_and_see_earlier_ones() {
    assert_eq!(rows("wythoff b=1..=2 a=b..=2"), "b,a,sg 1,1,2 1,2,0 2,2,1");
    assert_eq!(rows("bash n=3,4 m=2,3"), "n,m,sg 3,2,0 3,3,3 4,2,1 4,3,0");
    assert_eq!(rows("wythoff a=1..=2 b=a+1"), "a,sg 1,0 2,5");
}

#[test]
fn a_fixed_param_applies_wherever_it_stands() {
    assert_eq!(rows("bash n=m..=m+1 m=7"), "n,sg 7,7 8,0");
    grundy("table bash n=0..=m m=1..=3").fails(2, &["`n` depends on `m`"]);
}

#[test]
fn cells_that_are_no_positions_are_left_out() {
    assert_eq!(rows("nim n=-2..=1"), "n,sg 0,0 1,1");
    assert_eq!(rows("fibonacci-nim n=0..=2"), "n,sg 1,0 2,0");
}

#[test]
fn a_filled_box_is_read_along_any_axis_and_only_at_positions() {
    let game = r#"(state: ["a", "b"], valid: "2 * a <= b + 3",
        moves: [(for: "m in 0..a", to: "(m, b)"), (for: "m in 0..b", to: "(a, m)")])"#;
    for axes in ["a=-1..9 b=-2..7", "b=1..7 a=-1..9", "b=3 a=2..9"] {
        let table = |engine| {
            Folder::new().feed(&format!("table - {axes} --format csv --engine {engine}"), game).ok()
        };
        assert_eq!(table("rays"), table("graph"), "{axes}");
    }
}

#[test]
fn lists_may_drop_their_brackets_or_come_from_a_file() {
    assert_eq!(rows("subtraction take=2 n=1..=2"), "n,sg 1,0 2,1");
    let folder = Folder::new();
    let read = folder
        .write("take.txt", "1, 3\r\n4")
        .run("table subtraction take=@take.txt n=5 --format csv");
    assert_eq!(read.ok(), "sg\n3\n");
    folder
        .write("take.txt", "2\n3.5\n")
        .run("table subtraction take=@take.txt")
        .fails(2, &["take.txt:2:1"]);
    let nosy = r#"(params: {"t": [1]}, state: ["n"], moves: [], view: ["t=@take.txt", "n=1"])"#;
    folder.feed("table -", nosy).fails(2, &["cannot read other files"]);
}

#[test]
fn wrong_names_and_huge_tables_are_refused() {
    grundy("table nim m=0..=3").fails(2, &["does not use the name `m`"]);
    grundy("table nim n=1 n=2").fails(2, &["set twice"]);
    grundy("table wythoff a=0..=1e9 b=0..=1e9").fails(3, &["too large"]);
    grundy("table wythoff a=0..1e5 b=0..1e5 --max-memory 1GB").fails(3, &["--max-memory"]);
}

#[test]
fn a_claim_reaches_beyond_the_table_and_gives_its_first_counterexample() {
    grundy("check at-most-half n=0..=50 --claim 'sg(2*n) == n and sg(2*n + 1) == sg'").ok();
    let failed = grundy("check kayles n=70..=500 --claim 'sg(n + 12) == sg'");
    assert_eq!(
        (failed.status, &*failed.out),
        (1, "The claim fails at n = 70, where sg(82) = 2, sg = 6.\n")
    );
    grundy("check nim n=0..=3 --claim 'sg(n - 1) < sg'").fails(2, &["`sg(-1)`", "n = 0"]);
    grundy("check nim n=3..3 --claim false").fails(2, &["no cell"]);
}

#[test]
fn check_finds_a_wrong_canonical_form() {
    let game =
        r#"(state: ["a", "b"], canonical: "(min(a, b), max(a, b))", moves: [(to: "(a - 1, b)")])"#;
    let checked = Folder::new().feed("check -", game);
    assert_eq!(checked.status, 1, "{checked:?}");
    assert!(checked.out.contains("`canonical` is wrong: at a = 2, b = 1"), "{checked:?}");
}

#[test]
fn a_failed_table_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("out.csv", "old").write("bad.ron", r#"(state: ["n"], moves: [(to: "n")])"#);
    folder.run("table bad.ron n=0..3 -o out.csv").fails(2, &["cycle"]);
    assert_eq!(folder.read("out.csv"), "old");
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("table bash n=0..1e5 --format csv").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn check_says_when_play_does_not_end() {
    let report =
        Folder::new().feed("check - n=0", r#"(state: ["n"], moves: [(to: "n + 1")])"#).ok();
    assert!(report.contains("Play from n = 0 reaches too many positions"), "{report}");
}

#[test]
fn data_that_may_be_a_grid_is_refused() {
    let ran = Folder::new().feed("pattern --data - --effort 0", "0 1 2\n1 0 3\n2 3 0\n");
    ran.fails(2, &["ambiguous"]);
}

#[test]
fn csv_holds_no_formula_unless_the_exact_text_is_asked_for() {
    let folder = Folder::new();
    folder.write("text.ron", r#"Game(state: ["s: text"], moves: [(if: "s != ''", to: "''")])"#);
    let table = |flag: &str| folder.run(&format!("table {flag} text.ron s=++,a --format csv")).ok();
    assert_eq!([table(""), table("--spreadsheet")], ["s,sg\n'++,1\na,1\n"; 2]);
    assert_eq!(table("--spreadsheet=no"), "s,sg\n++,1\na,1\n");
    let matrix = r#"matrix --payoff '-1/3' "x=['=A1']" y=-2..0 --format csv"#;
    let safe = folder.run(matrix).ok();
    assert!(
        [",-1/3\n", "row,'=A1,", "column,-2,"].iter().all(|cell| safe.contains(cell)),
        "{safe}"
    );
    assert!(folder.run(&format!("{matrix} --spreadsheet=no")).ok().contains("row,=A1,"));
    grundy("table nim --spreadsheet").fails(2, &["needs --format csv"]);
}

#[test]
fn json_has_no_integer_that_javascript_would_round() {
    let commands = [
        "table nim n=1e18,1 --summary --format json",
        "table nim n=1e18,1 --runs --format json",
        "check nim n=1e18,1 --claim 'sg == 1' --format json",
        "matrix --payoff 1 x=[1e18] y=[0] --format json",
    ];
    for command in commands {
        let json = grundy(command).out;
        assert!(json.contains(r#""1000000000000000000""#), "{json}");
        let mut unquoted = json.split('"').step_by(2);
        assert!(unquoted.all(|part| !part.contains("00000000")), "{json}");
    }
    let solved = grundy("solve nim 1e18 1 --format json").out;
    let both = r#""sg":1000000000000000001,"sg_exact":"1000000000000000001","outcome""#;
    assert!(solved.contains(both) && !solved.contains("to_exact"), "{solved}");
}
