use super::{all, find};
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit, Result};

fn answer(name: &str, input: &str) -> Result<String> {
    find(name)?.answer(input, &[], &Budget::new())
}

#[test]
fn every_problem_agrees_with_its_reference() {
    all().for_each(|problem| problem.check().assert_holds());
}

#[test]
fn several_tests_get_one_answer_each() {
    for (name, input, output) in [
        ("fib-tree", "2 3 94\n2 2 3\n1 5 1\n2 1 1", "39518882885208643\n0\n0\n1\n"),
        ("fib-stones", "2\n1 1\n100 10", "0\n9\n"),
        ("pebbles", "2\n2\n2 2\n3\n1 2 5", "NIE\nTAK\n"),
        ("e-and-d", "2\n2 2000000000 2000000000\n4 1 2 3 2 ", "YES\nYES\n"),
        ("ancestor-delete", "2\n1 0\n4 2\n2 1\n4 3", "Alice\nBob\n"),
        ("split-beans", "2\n2\n3 0\n2\n2 7", "0 1 1\n1\n-1 -1 -1\n0\n"),
    ] {
        assert_eq!(answer(name, input).unwrap(), output, "{name}");
    }
    let exact = find("fib-tree").unwrap().answer("2 3 94", &["exact"], &Budget::new());
    assert_eq!(exact.unwrap(), "2039518882885208643\n");
}

#[test]
fn the_known_traps_of_minimax_and_mixed_strategies_are_avoided() {
    let star = (2..=100).fold("100".to_owned(), |text, leaf| format!("{text} 1 {leaf}")) + " 2";
    for (name, input, output) in [
        ("xor-pairing", "2 5 5 9223372036854775807 0", "9223372036854775802\n"),
        ("graph-minmax", "2 2 1  1 2 0  2 1 0", "INFINITY\n"),
        ("graph-minmax", "1 0 1", "0\n"),
        ("pawn-line", "2 W.WBBB W.B", "W\nB\n"),
        ("window-minmax", "1 5 -7", "-7\n"),
        ("room-warning", "3 1 2 3", "1.200000000\n"),
        ("room-warning", "3 1 20 4000", "19.900497512\n"),
        ("room-warning", "3 1 2 2", "1.000000000\n"),
        ("room-warning", "2 0 0", "0.000000000\n"),
        ("smuggler", "1", "665496236 332748118\n332748118 665496236\n"),
    ] {
        assert_eq!(answer(name, input).unwrap(), output, "{name}");
    }
    let time: f64 = answer("fugitive", &star).unwrap().trim().parse().unwrap();
    assert!((time - 196.0).abs() < 1e-8, "{time}");
}

#[test]
fn an_option_prints_the_strategies() {
    let answer = |name, input| find(name).unwrap().answer(input, &["strategies"], &Budget::new());
    insta::assert_snapshot!(answer("room-warning", "3 1 2 3").unwrap(), @r"
    1.200000000
    room warned inspected
    1 0.000000000000 0.000000000000
    2 0.400000000000 0.600000000000
    3 0.600000000000 0.400000000000
    ");
    insta::assert_snapshot!(answer("fugitive", "3  1 2  2 3  2").unwrap(), @r"
    2.000000000
    from leaf officer fugitive
    2 1 0.500000000 0.500000000
    2 3 0.500000000 0.500000000
    1 3 1.000000000 1.000000000
    3 1 1.000000000 1.000000000
    ");
}

#[test]
fn any_white_space_parts_the_numbers() {
    let input = "\u{feff}\r\n3\t\r\n\r\n1\u{a0}2\r\n 1\u{3000}+3\u{1a}";
    assert_eq!(answer("tree-cut", input).unwrap(), "Bob\n");
}

#[test]
fn malformed_input_is_refused_with_its_line_and_cause() {
    for (name, input, line, cause) in [
        ("tree-cut", "4\n1 2\n2 3", 3, "ends too soon"),
        ("tree-cut", "2000000000\n1 2", 2, "found 1 of 1999999999"),
        ("tree-cut", "4\n1 2\n2 1\n3 4", 3, "not a tree: 2 1 closes a cycle"),
        ("tree-cut", "2\n2 2", 2, "closes a cycle"),
        ("tree-cut", "2\n0 1", 2, "from 1 to 2"),
        ("tree-cut", "2\n1 2\n2 3", 3, "goes on after its end"),
        ("ancestor-delete", "1\n3 3\n1 2\n2 3\n1 3", 2, "from 0 to 2"),
        ("ancestor-delete", "2\n1 0\n9 3\n1 2\n2 3\n1 3", 6, "in test 2 of 2"),
        ("prime-take", "2\n7\n9", 3, "9 is not"),
        ("prime-take", "1\n1", 2, "must be prime"),
        ("pebbles", "1\n2\n3 2", 3, "2 follows 3"),
        ("e-and-d", "1\n3\n1 2 3", 2, "even"),
        ("e-and-d", "1\n2\n1 0", 3, "from 1 to"),
        ("candy-piles", "2\n1,2", 2, "whole number"),
        ("candy-piles", "1\n1.5", 2, "whole number"),
        ("candy-piles", "1\n-1", 2, "from 1 to"),
        ("candy-piles", "1\n18446744073709551616", 2, "to 18446744073709551615"),
        ("fib-tree", "1 2 3\n1 2", 2, "expected n"),
        ("fib-tree", "x 2\n3", 1, "expected p"),
        ("dag-count", "3 2\n1 2\n1 2", 3, "twice"),
        ("dag-count", "3 1\n3 2", 2, "larger vertex"),
        ("xor-pairing", "2\n1 2", 2, "found 2 of 4"),
        ("graph-minmax", "2 1 3\n1 2 5", 1, "from 1 to 2"),
        ("graph-minmax", "2 1 1\n1 2 -5", 2, "a weight must be from 0"),
        ("subset-sum-game", "3 1 2\n1 1 1", 1, "must be even"),
        ("subset-sum-game", "2 2 1\n1 1", 1, "R must be from 2"),
        ("subset-sum-game", "2 0 3\n1 1", 2, "add up to only 2"),
        ("pawn-line", "1\nW.b", 2, "cell 3 of this row"),
        ("pawn-line", "1\nWBW", 2, "left of every B"),
        ("pawn-line", "1\nW..", 2, "at least one W and one B"),
        ("window-minmax", "4 3\n1 2 3 4", 1, "must divide"),
        ("window-minmax", "1 1\n1", 1, "from 2"),
        ("room-warning", "2\n1 2.5", 2, "whole number"),
        ("smuggler", "0", 1, "from 1 to"),
        ("fugitive", "3\n1 2\n2 1\n1", 3, "not a tree"),
        ("fugitive", "2\n1 2", 2, "expected a vertex"),
    ] {
        let error = answer(name, input).unwrap_err();
        let text = error.to_string();
        assert_eq!(error.kind(), ErrorKind::BadInput, "{text}");
        assert!(text.contains(&format!("input:{line}:")) && text.contains(cause), "{text}");
    }
}

#[test]
fn no_problem_takes_an_empty_input_or_a_strange_option() {
    for problem in all() {
        assert!(answer(problem.name, " \n").unwrap_err().message().contains("is empty"));
        let error = problem.answer("1", &["strange"], &Budget::new()).unwrap_err();
        assert!(error.message().contains("no option --strange"));
    }
    assert!(find("tree-cutt").unwrap_err().to_string().contains("`tree-cut`"));
}

#[test]
fn input_beyond_the_contests_limits_is_answered_or_refused() {
    assert_eq!(answer("fib-tree", "1000000000000000 7 3").unwrap(), "1\n");
    assert_eq!(answer("prime-take", "1 18446744073709551557").unwrap(), "An\n");
    assert_eq!(answer("dag-count", "40 1 1 2").unwrap_err().kind(), ErrorKind::Limit(Limit::Size));
    let error = answer("ancestor-delete", "1 2000000000 0").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Memory));
}
