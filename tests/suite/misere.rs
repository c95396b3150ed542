//! `quotient`, and misère values as the program prints them.

use serde_json::{Value, json};

use crate::program::{Folder, grundy};

fn report(arguments: &str, status: i32) -> Value {
    let ran = grundy(&format!("quotient {arguments} --format json"));
    assert_eq!(ran.status, status, "{ran:?}");
    serde_json::from_str(&ran.out).unwrap()
}

#[test]
fn a_limit_leaves_the_quotient_so_far() {
    for (arguments, seems_infinite) in
        [("0.76", true), ("0.414 --timeout 0.2s", false), ("0.16 --max-memory 300kB", false)]
    {
        let found = report(arguments, 3);
        assert_eq!(found["status"], "partial");
        assert_eq!(found["seems_infinite"], seems_infinite);
        assert_eq!(
            found["heaps"].as_array().unwrap().len(),
            found["last_heap"].as_u64().unwrap() as usize + 1
        );
    }
}

/// Plambeck and Whitehead, "The secrets of Notakto".
#[test]
fn the_sums_of_notakto_boards_have_18_elements() {
    for arguments in ["notakto 0", "notakto"] {
        let found = report(arguments, 0);
        assert_eq!(
            [&found["order"], &found["losing_count"], &found["status"]],
            [&json!(18), &json!(4), &json!("proved")]
        );
    }
}

#[test]
fn a_question_with_no_answer_is_refused() {
    for (arguments, cause) in [
        ("quotient wythoff --max-heap 3", "a game on one heap"),
        ("quotient kayles 3 + nim 2", "one game"),
        ("quotient bash m=1..=3", "`m` needs one value"),
        ("quotient coin-row coins=1,2", "no misère quotient"),
        ("quotient domineering w=2 h=2", "different moves"),
        ("table coin-row --show genus", "no misère values"),
        ("table kayles n=0..9 --show genus --format bfile", "holds integers"),
        ("plot kayles n=0..9 --show genus", "needs numbers"),
        ("pattern 0.312 --show genus --emit cpp", "is text"),
        ("solve nim 1 2 --sum any --show genus", "one part"),
    ] {
        let ran = grundy(arguments);
        assert!(ran.status == 2 && ran.err.contains(cause), "{arguments}: {ran:?}");
    }
}

#[test]
fn a_genus_with_commas_is_one_cell() {
    assert_eq!(
        grundy("table 0.3F n=12..=12 --show genus --format csv").out,
        "n,genus\n12,\"6^(1,9,10,8)\"\n"
    );
}

#[test]
fn a_sweep_of_quotients_resumes_and_is_no_other_sweep() {
    let folder = Folder::new();
    for name in ["rows.csv", "rows.json"] {
        let sweep =
            |flags: &str| folder.run(&format!("sweep 0.75 0.76 0.77 -o {name} {flags}")).status;
        assert_eq!(sweep("--quotients --heaps 50"), 0);
        let few = folder.read(name);
        assert_eq!([sweep("--quotients --heaps 50"), sweep("--misere --heaps 50")], [0, 2]);
        assert_eq!(folder.read(name), few);
        assert_eq!(sweep("--quotients --heaps 500"), 0);
        assert_eq!([&few, &folder.read(name)].map(|rows| rows.matches("proved").count()), [1, 2]);
    }
}
