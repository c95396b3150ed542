use itertools::Itertools;
use proptest::prelude::*;

use super::*;

/// The header and the rows, with each number as an exact fraction.
fn read(text: &str) -> Result<String> {
    let budget = Budget::new();
    let page = Page::new("data.csv", text, Cells::Fractions, &budget)?;
    let sheet = Sheet::of(&page, ReadOptions::default(), &budget)?;
    sheet.rectangle_width()?;
    let header = sheet.header.as_ref().map(|row| format!("<{}>", row.join("|")));
    let cell = |(column, cell): (usize, &&str)| match column {
        0 if !is_number(cell) => Ok(label(cell)),
        _ => sheet.fraction(cell).map(|value| value.to_string()),
    };
    let rows = sheet.rows.iter().map(|row| row.iter().enumerate().map(cell).try_collect());
    let rows: Vec<Vec<String>> = rows.collect::<Result<_>>()?;
    Ok(header.into_iter().chain(rows.iter().map(|row| row.join("|"))).join(" "))
}

#[test]
fn reads_files_as_people_save_them() {
    for (text, expected) in [
        ("1,2\n3,4\n", "1|2 3|4"),
        ("1, 2\r\n\r\n3,\t4", "1|2 3|4"),
        ("1;2\r3;4\r", "1|2 3|4"),
        ("1\t2\n3\t4\n", "1|2 3|4"),
        ("  1   2\n\t3 \t4 \n", "1|2 3|4"),
        ("# a note, \"open\n1 2\n3 4\n", "1|2 3|4"),
        ("sep=;\n1;2;\n;;\n3;4;\n", "1|2 3|4"),
        ("```csv\n1,2\n3,4\n```\n", "1|2 3|4"),
        (",1,2\n,3,4\n", "1|2 3|4"),
        ("Table 1 of 2024\n1 2\n3 4\n", "1|2 3|4"),
        ("Table 1\n1,5\n2,5\n", "1|5 2|5"),
        ("Values, as found; a draft\n\nN;SG\n0;1\n", "<N|SG> 0|1"),
        ("\"Nim\" values,,\na,b,c\n1,2,3\n", "<a|b|c> 1|2|3"),
        ("1,5;2\n3;-0,25\n", "3/2|2 3|-1/4"),
        ("1,5 2,5\n3 4\n", "3/2|5/2 3|4"),
        ("\"1,5\",\"2\"\n", "3/2|2"),
        ("a;1,5\nb;2,5\n", "a|3/2 b|5/2"),
        ("1.234;0,5\n", "1234|1/2"),
        ("\"1,234\",0.5\n", "1234|1/2"),
        ("1.234,2\n", "617/500|2"),
        ("1/3,−2,+1e2,2.5E-1,50%,.5,1\u{a0}000\n", "1/3|-2|100|1/4|1/2|1/2|1000"),
        ("Plan 1\t5\t3\nPlan 2\t1\t2\n", "Plan 1|5|3 Plan 2|1|2"),
        ("a b\n\"x \"\"y\"\"\" 1 2\n", "<|a|b> x \"y\"|1|2"),
        (",\"a\nb\",c\nx,1,2\n", "<|a\nb|c> x|1|2"),
    ] {
        assert_eq!(read(text).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn names_the_place_and_cause_of_a_fault() {
    for (text, expected) in [
        ("", "data.csv is empty"),
        ("\n,,\n# nothing\n", "data.csv is empty"),
        ("a,b\n", "row 1, column 1: the file has only words"),
        ("1,2\n\n3\n", "row 3, column 1: a cell is missing"),
        ("1,2\n3,4,5\n", "row 2, column 3: this is extra"),
        ("1;2\n3,4\n5,6\n", "row 2, column 2: this is extra"),
        ("1,x\n3,4\n", "row 1, column 2: `x` is not a number"),
        ("1,,3\n", "row 1, column 2: this cell is empty"),
        ("1,NaN\n", "row 1, column 2: `NaN` is not a number"),
        ("1,1/0\n", "row 1, column 2: `1/0` is not a number"),
        ("1,1e999999999\n", "row 1, column 2: `1e999999999` is not a number"),
        ("1,2\n3,\"4\n", "row 2, column 1: a quote or a bracket on this line is never closed"),
        ("1;1,234\n", "row 1, column 2: `1,234` is ambiguous"),
        ("1;1.234\n", "row 1, column 2: `1.234` is ambiguous"),
        ("1,5;2\n3;2.5\n", "row 2, column 2: `2.5` and `1,5` have different"),
        ("a,b\n1,5,2,5\n", "row 1, column 2: a cell is missing"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.message().starts_with(expected), "{text:?}: {error}");
    }
}

#[test]
fn a_spreadsheet_error_is_no_comment() {
    assert_eq!(read("1,2\n#N/A,4\n").unwrap(), "1|2 #N/A|4");
}

proptest! {
    #![proptest_config(crate::game::seeded(2000))]

    #[test]
    fn any_text_is_read_or_refused_with_a_place(text in "[0-2,;.\"#e/ \t\n\ra−\u{a0}-]{0,30}") {
        if let Err(error) = read(&text) {
            prop_assert!(error.to_string().contains("data.csv"), "{error}");
        }
    }
}
