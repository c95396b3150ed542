use std::path::Path;

use insta::assert_snapshot;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::game::{Nimber, Outcome, Values};
use crate::lang::Value;
use crate::table::samples::{HOSTILE, hostile, numbers, table_of};
use crate::table::{Entry, Quantity, Summary};

fn printed(table: &Table, layout: &Layout) -> String {
    let mut bytes = Vec::new();
    match table.write(&mut bytes, layout) {
        Ok(()) => String::from_utf8(bytes).unwrap(),
        Err(error) => {
            assert!(bytes.is_empty());
            format!("error: {}", error.message())
        }
    }
}

fn in_format(table: &Table, format: Format) -> String {
    printed(table, &Layout::new(format))
}

fn line(heaps: impl IntoIterator<Item = i64>) -> Table {
    numbers(["n"], heaps.into_iter().map(|n| ([n], n.rem_euclid(4))))
}

fn triangle() -> Table {
    let points = iproduct!(0..3, 0..3).filter(|(a, b)| a <= b);
    numbers(["a", "b"], points.map(|(a, b)| ([a, b], a ^ b)))
}

#[test]
fn one_axis_wraps_in_numbered_rows() {
    assert_snapshot!(printed(&line(2..14), &Layout { width: Some(40), ..Layout::default() }), @"
    Test: sg
     n | +0 +1 +2 +3 +4 +5 +6 +7 +8 +9
    ---+------------------------------
     0 |  .  .  2  3  0  1  2  3  0  1
    10 |  2  3  0  1
    ");
    assert_snapshot!(printed(&line(-3..5), &Layout { fold: Some(4), ..Layout::default() }), @"
    Test: sg
     n | +0 +1 +2 +3
    ---+------------
    -4 |  .  1  2  3
     0 |  0  1  2  3
     4 |  0
    ");
}

#[test]
fn two_axes_make_a_grid_and_three_a_series() {
    assert_snapshot!(triangle(), @r"
    Test: sg
    a\b | 0 1 2
    ----+------
      0 | 0 1 2
      1 | . 0 3
      2 | . . 0
    ");
    let cube =
        numbers(["m", "a", "b"], iproduct!([5, 2], 0..1, 0..2).map(|(m, a, b)| ([m, a, b], m)));
    assert_snapshot!(cube, @r"
    Test: sg

    m = 5
    a\b | 0 1
    ----+----
      0 | 5 5

    m = 2
    a\b | 0 1
    ----+----
      0 | 2 2
    ");
}

#[test]
fn a_wide_grid_is_printed_in_blocks_that_fit() {
    let wide = numbers(["a", "b"], iproduct!(0..2, 0..30).map(|(a, b)| ([a, b], 7)));
    let text = printed(&wide, &Layout { width: Some(35), ..Layout::default() });
    assert_eq!(text.lines().map(str::len).max(), Some(35));
    assert_eq!(text.matches("a\\b").count(), 3);
    assert_eq!(text.lines().filter(|l| l.starts_with(' ')).join("").matches('7').count(), 60);
}

#[test]
fn scattered_cells_make_a_list() {
    assert_snapshot!(line([0, 4, i64::MAX]), @"
    Test: sg
                      n | sg
    --------------------+---
                      0 |  0
                      4 |  0
    9223372036854775807 |  3
    ");
}

#[test]
fn zeros_stand_out_in_colour() {
    let text = printed(&triangle(), &Layout { colour: true, ..Layout::default() });
    assert_eq!(text.matches("\u{1b}[7m0").count(), 3);
}

#[test]
fn formats_for_programs() {
    assert_eq!(in_format(&line(3..5), Format::Csv), "n,sg\n3,3\n4,0\n");
    assert_eq!(in_format(&line(3..5), Format::Bfile), "3 3\n4 0\n");
    assert_eq!(in_format(&triangle(), Format::Array), "[[0, 1, 2],\n [-1, 0, 3],\n [-1, -1, 0]]\n");
    assert_eq!(in_format(&line([3, 1, 2]), Format::CArray), "{1, 2, 3}\n");
    assert!(in_format(&triangle(), Format::Bfile).starts_with("error: a b-file needs"));
    let json: serde_json::Value = in_format(&line(3..5), Format::Json).parse().unwrap();
    assert_eq!(json, serde_json::json!({"columns": ["n", "sg"], "rows": [[3, 3], [4, 0]]}));
}

#[test]
fn csv_keeps_text_from_being_a_formula_and_numbers_as_they_are() {
    let texts = ["+-", " @A1", "\t1", "'=1", "-1+A1", "-1.5", "-1/2", "a=b"];
    let cells = texts.map(|text| (vec![Value::Text(text.into())], Entry::Number(-3)));
    assert_eq!(
        in_format(&table_of("", &["=s"], Quantity::Value, cells), Format::Csv),
        "'=s,value\n'+-,-3\n' @A1,-3\n'\t1,-3\n''=1,-3\n'-1+A1,-3\n-1.5,-3\n-1/2,-3\na=b,-3\n"
    );
}

#[test]
fn json_writes_as_strings_the_integers_that_a_double_would_round() {
    let exact = (1 << 53) - 1;
    let table = numbers(["a", "b"], [([exact, -exact], exact), ([exact + 1, -exact - 1], 1 << 53)]);
    let json: serde_json::Value = in_format(&table, Format::Json).parse().unwrap();
    let strings = ["9007199254740992", "-9007199254740992", "9007199254740992"];
    assert_eq!(json["rows"], serde_json::json!([[exact, -exact, exact], strings]));
}

#[test]
fn a_bfile_is_valid_or_refused() {
    assert_eq!(in_format(&line([-1, 0, 1]), Format::Bfile), "-1 3\n0 0\n1 1\n");
    assert!(in_format(&line([1, 3, 2]), Format::Bfile).ends_with("but 3 follows 1"));
    assert!(in_format(&line([1, 2, 2]), Format::Bfile).ends_with("but 2 follows 2"));
    assert!(in_format(&line([]), Format::Bfile).ends_with("at least one term"));
    let histogram = Layout { view: View::Histogram, ..Layout::new(Format::Bfile) };
    assert_eq!(printed(&line([2, 1, 5]), &histogram), "1 2\n2 1\n");
    assert!(printed(&line([0, 2]), &histogram).ends_with("but 2 follows 0"));
    let long = [(vec![Value::Int(0)], Entry::Huge("9".repeat(1001)))];
    assert!(in_format(&table_of("", &["n"], Quantity::Sg, long), Format::Bfile).contains("digits"));
}

#[test]
fn latex_is_cut_into_blocks_that_fit_a_page() {
    let large = numbers(["a", "b"], iproduct!(0..50, 0..20).map(|(a, b)| ([a, b], 777)));
    let latex = in_format(&large, Format::Latex);
    assert_eq!(latex.matches("777").count(), 1000);
    assert_eq!(latex.lines().map(|line| line.matches('&').count()).max(), Some(10));
    assert_eq!([r"\begin", r"\hline", r"\end"].map(|mark| latex.matches(mark).count()), [4; 3]);
    let chinese = in_format(&hostile(), Format::Latex);
    assert!(chinese.starts_with(r"\providecommand") && chinese.contains(r"\grundychar{取}{53D6}"));
}

#[test]
fn formats_for_papers() {
    assert_snapshot!(in_format(&triangle(), Format::Markdown), @r"
    | a\\b | 0 | 1 | 2 |
    | --: | --: | --: | --: |
    | 0 | **0** | 1 | 2 |
    | 1 | | **0** | 3 |
    | 2 | | | **0** |
    ");
    assert_snapshot!(in_format(&triangle(), Format::Latex), @r"
    \begin{tabular}{r|rrr}
    a\textbackslash{}b & 0 & 1 & 2 \\
    \hline
    0 & \textbf{0} & 1 & 2 \\
    1 &  & \textbf{0} & 3 \\
    2 &  &  & \textbf{0} \\
    \end{tabular}
    ");
}

#[test]
fn runs_end_at_gaps_and_histograms_ascend() {
    let table = numbers(["n"], [([0], 1), ([1], 1), ([3], 1), ([4], 0)]);
    let view = |format, view| printed(&table, &Layout { view, ..Layout::new(format) });
    assert_eq!(
        view(Format::Csv, View::Runs),
        "first_n,last_n,cells,sg\n0,1,2,1\n3,3,1,1\n4,4,1,0\n"
    );
    assert_snapshot!(view(Format::Text, View::Histogram), @"
    Test: sg
    sg | cells
    ---+------
     0 |     1 ##############
     1 |     3 ########################################
    ");
}

#[test]
fn tables_with_no_cell_or_no_axis_print_in_every_format() {
    for (table, &format) in iproduct!(&[line([]), numbers([], [([], 5)])], Format::ALL) {
        let text = in_format(table, format);
        assert_eq!(text.contains('5'), !table.is_empty() && format != Format::Bfile, "{text}");
        assert!(format != Format::Json || text.parse::<serde_json::Value>().is_ok());
    }
}

#[test]
fn infinite_entries_are_quoted_or_refused() {
    let entry = Entry::Infinite(vec![Nimber(0), Nimber(2)]);
    let table = table_of("", &["n"], Quantity::Sg, [(vec![Value::Int(0)], entry)]);
    assert_eq!(in_format(&table, Format::Csv), "n,sg\n0,\"inf(0, 2)\"\n");
    assert!(in_format(&table, Format::Array).starts_with("error: an array holds integers"));
}

#[test]
fn hostile_text_stays_text() {
    let table = hostile();
    let text = table.to_string();
    assert!(!text.contains('\u{1b}'));
    assert!(text.lines().skip(1).map(str::width).all_equal());
    let csv = printed(&table, &Layout { spreadsheet: false, ..Layout::new(Format::Csv) });
    assert_eq!(
        &csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap()[0],
        HOSTILE
    );
    let layout = Layout { width: Some(80), ..Layout::new(Format::Csv) };
    assert!(printed(&table, &layout).starts_with("word,sg\n\"'=<b>"));
    assert!(!printed(&table, &layout).contains('\u{1b}'));
    let json: serde_json::Value = in_format(&table, Format::Json).parse().unwrap();
    assert_eq!(json["rows"][0][0], HOSTILE);
    assert_snapshot!(in_format(&table, Format::Markdown), @r#"
    | word | sg |
    | --- | --: |
    | =\<b\>"\&'\</script\>\|\\input{x}\$\\u{1b}[31m\\n取石子 | **0** |
    | 取石子 | 1 |
    | '' | 2 |
    | [a]\(b) | 3 |
    "#);
    let latex = in_format(&table, Format::Latex);
    assert!(
        latex.contains(r"\textbackslash{}input\{x\}\$") && latex.contains("\n{[}a]"),
        "{latex}"
    );
}

#[test]
fn formats_are_found_by_name_and_extension() {
    assert!(Format::ALL.iter().all(|format| format.name().parse::<Format>().unwrap() == *format));
    assert!("cvs".parse::<Format>().unwrap_err().to_string().contains("did you mean `csv`"));
    assert_eq!(Format::from_path(Path::new("b002186.txt")).unwrap(), Format::Bfile);
    assert_eq!(Format::from_path(Path::new("a.CSV")).unwrap(), Format::Csv);
    assert!(Format::from_path(Path::new("a.xlsx")).is_err());
}

#[test]
fn a_summary_counts_outcomes_and_huge_numbers() {
    let json = |summary: Summary| {
        let mut bytes = Vec::new();
        summary.write(&mut bytes, Format::Json).unwrap();
        String::from_utf8(bytes).unwrap()
    };
    let cells = [Outcome::Loss, Outcome::Draw].map(|outcome| (vec![], Entry::Outcome(outcome)));
    assert_snapshot!(json(table_of("", &[], Quantity::Outcome, cells).summary()), @r#"{"cells": 2, "zeros": 1, "min": null, "max": null, "sum": null, "wins": 0, "draws": 1, "shown": "outcome", "engine": "test"}"#);
    let mut summary = Summary::new(Quantity::WinningMoves);
    [Entry::from_big(1u128 << 64), Entry::Number(4)].iter().for_each(|entry| summary.add(entry));
    assert_eq!(summary.sum().to_string(), "18446744073709551620");
    assert_eq!(summary.max().unwrap().to_string(), "18446744073709551616");
}

proptest! {
    #![proptest_config(crate::game::seeded(64))]

    #[test]
    fn a_summary_of_runs_equals_one_of_single_cells(
        numbers in prop::collection::vec(prop_oneof![Just(0), Just(u64::MAX), any::<u64>()], 1..700),
        shift in prop::sample::select(vec![0, 32, 48, 56]),
    ) {
        let values: Values = numbers.iter().map(|number| number >> shift).collect();
        let (mut bulk, mut single) = (Summary::new(Quantity::Sg), Summary::new(Quantity::Sg));
        bulk.add_run(&values, 1..values.len());
        values.iter().skip(1).for_each(|value| single.add(&Nimber(value).into()));
        prop_assert_eq!(bulk.to_string(), single.to_string());
    }

    #[test]
    fn a_grid_shows_each_cell_under_its_headings(
        cells in prop::collection::btree_map((-2..2i64, -3..3i64), 0..200i64, 12..24),
    ) {
        let text = numbers(["a", "b"], cells.iter().map(|(&(a, b), &sg)| ([a, b], sg))).to_string();
        let fields = |line: &str| line.split_whitespace().map(|x| x.parse().ok()).collect_vec();
        let columns = fields(text.lines().nth(1).unwrap());
        let read = text.lines().skip(3).map(fields).flat_map(|row: Vec<Option<i64>>| {
            row.iter().zip(&columns).filter_map(|(&sg, &b)| Some(((row[0]?, b?), sg?))).collect_vec()
        });
        prop_assert_eq!(read.collect_vec(), cells.into_iter().collect_vec());
    }
}
