//! The judge's inputs and marks, with closures for programs.

use std::num::NonZeroUsize;

use grundy::judge::{Execution, Judge, RejectionCause};
use grundy::{Budget, GameFile, Result, Tabulator};
use itertools::Itertools;

fn judge_of(state: &str, settings: &[&str], template: &str) -> Result<Judge> {
    let file = match state {
        "nim" => {
            GameFile::parse("nim", r#"Game(state: ["n"], moves: [(for: "k in 0..n", to: "k")])"#)
        }
        _ => {
            let text = format!(r#"Game(state: ["x: {state}"], moves: [(if: "false", to: "x")])"#);
            GameFile::parse("still", &text)
        }
    }?;
    let settings = settings.iter().map(|setting| setting.parse().unwrap()).collect_vec();
    Judge::new(&mut Tabulator::new(&file, &settings, &Budget::new())?, template)
}

fn nim(heaps: &str) -> Judge {
    judge_of("nim", &[&format!("n={heaps}")], "{n}").unwrap()
}

fn cause(judge: &Judge, output: &str) -> Option<RejectionCause> {
    judge.run(&mut |_| Ok(Execution::printing(output))).unwrap().rejection().map(|it| it.cause)
}

#[test]
fn templates_write_the_inputs_of_contests() {
    let cases = [
        ("[nat]", "[3, 1]", r"1\n{len(x)}\n{x}", "1\n2\n3 1\n"),
        ("[nat]", "[]", r"{len(x)}\n{x}", "0\n\n"),
        ("[nat]", "[3, 1]", r"{[(h,) for h in x]}\n", "3\n1\n"),
        ("[nat]", "[3, 1]", r"{(x[0] > 2, x)}\t{{\\n}}", "1 3 1\t{\\n}\n"),
        ("[[nat]]", "[[1, 0], [0, 2]]", r"{len(x)} {len(x[0])}\n{x}", "2 2\n1 0\n0 2\n"),
        ("[text]", "['.#', '##']", "{x}", ".#\n##\n"),
        ("[text]", "['.#', '##']", "{[list(row) for row in x]}", ". #\n# #\n"),
        ("text", r"'$(a) \n {x}'", "{x}", "$(a) \\n {x}\n"),
        ("graph", "star(2)", r"{len(vertices(x))}\n{x}\n0", "3\n1 2\n1 3\n0\n"),
        ("graph", "path(1)", r"{len(vertices(x))}\n{x}\n0", "1\n0\n"),
        ("graph", "path(1)", r"{len(vertices(x))}\n{x}", "1\n"),
        ("graph", "path(3)", r"{edges(x)}\n{[p + 1 for p in parents(x)[1:]]}", "0 1\n1 2\n1 2\n"),
    ];
    for (state, value, template, input) in cases {
        let judge = judge_of(state, &[&format!("x={value}")], template).unwrap();
        let judgement = judge.run(&mut |_| Ok(Execution::printing(""))).unwrap();
        assert_eq!(judgement.rejection().unwrap().input, input, "{template}");
    }
}

#[test]
fn a_template_that_hides_the_position_is_refused() {
    let refusal = |template| judge_of("nim", &["n=0..9"], template).err().unwrap();
    assert!(refusal("n").message().contains("the same for every position"));
    assert!(refusal("{n % 2}").message().contains("at n = 0 and at n = 2"));
    assert!(refusal("{m}").message().contains("`m`"));
    assert!(refusal("{n").message().contains("no partner"));
}

#[test]
fn answers_are_read_as_people_print_them() {
    use RejectionCause::{UnreadableAnswer, WrongAnswer};
    let (won, lost) = (nim("5"), nim("0"));
    for win in [
        "First",
        "YES\r\n",
        "Case #1: Alice",
        "First player wins!",
        "Bob loses.",
        "yes\n1 5\n",
        "Win 1 5",
        "N",
        "5",
        "+5",
    ] {
        assert_eq!((cause(&won, win), cause(&lost, win)), (None, Some(WrongAnswer)), "{win}");
    }
    for unclear in [
        "",
        "Takahashi",
        "First Second",
        "First\nFirst",
        "debug\nFirst",
        "5\n5",
        "5.0",
        "1_0",
        "No idea",
    ] {
        assert_eq!(cause(&won, unclear), Some(UnreadableAnswer), "{unclear}");
    }
    let named = nim("5").with_answers(&["No", "No way"]).unwrap();
    assert_eq!(
        ["NO", "no way!", "Yes"].map(|it| cause(&named, it)),
        [None, Some(WrongAnswer), Some(UnreadableAnswer)]
    );
    assert!(nim("5").with_answers(&["a", "A"]).is_err());
}

#[test]
fn the_smallest_failing_input_is_found_whatever_the_order_of_the_axis() {
    for most in [1, 7, 100] {
        let judge = nim("range(60, -1, -1)").with_tests_per_run(most.try_into().unwrap());
        for first_wrong in [0, 13, 31, 60] {
            let program = &mut |input: &str| {
                let heaps = input.lines().skip(1).map(|line| line.parse::<i64>().unwrap());
                let mut values =
                    heaps.map(|n| n + i64::from(n >= first_wrong && n % 3 == first_wrong % 3));
                Ok(Execution::printing(values.join(" ")))
            };
            let judgement = judge.run(program).unwrap();
            assert_eq!(judgement.rejection().unwrap().input, format!("1\n{first_wrong}\n"));
        }
    }
}

#[test]
fn a_fault_that_needs_two_tests_keeps_both() {
    let judge = nim("0..100").with_tests_per_run(NonZeroUsize::MAX);
    let program = &mut |input: &str| {
        let tests = || input.lines().skip(1);
        let is_stale = tests().contains(&"17");
        Ok(Execution::printing(
            tests().map(|n| if is_stale && n == "70" { "0" } else { n }).join("\n"),
        ))
    };
    let judgement = judge.run(program).unwrap();
    assert_eq!(judgement.rejection().unwrap().input, "2\n17\n70\n");
    assert!(judgement.to_string().starts_with("Wrong answer at n = 70, as test 2 of 2."));
}
