//! What people expect of any program: help, suggestions, cures and completions.

use crate::program::{Folder, grundy};

#[test]
fn each_command_has_an_example_in_its_help() {
    let help = grundy("--help").ok();
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"plot"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = grundy(&format!("{command} --help")).ok();
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("grundy {command}")), "{help}");
    }
}

#[test]
fn a_typo_gets_a_suggestion() {
    for (arguments, suggestion) in [
        ("tabel nim", "'table'"),
        ("plot wythof", "`wythoff`"),
        ("play kayels 5", "`kayles`"),
        ("plot nim --flod 3", "'--fold'"),
        ("plot nim --show outcom", "'outcome'"),
        ("plot nim --engine meno", "`memo`"),
        ("plot bash mm=3", "`m`"),
        ("completions bsh", "'bash'"),
    ] {
        grundy(arguments).fails(2, &[suggestion]);
    }
}

#[test]
fn completions_know_the_flags_and_the_plugins() {
    for shell in ["bash", "zsh", "fish"] {
        let script = grundy(&format!("completions {shell}")).ok();
        assert!(
            ["watch", "max-nodes", "wythoff"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
    assert!(grundy("completions powershell").ok().contains("--watch"));
}

#[test]
fn a_mangled_command_line_gets_its_cure() {
    let folder = Folder::new();
    folder.write("my game.ron", "");
    for (arguments, cure) in [
        ("wythoff", "`grundy table wythoff`"),
        ("table my game.ron", "\"my game.ron\""),
        ("table 0,77", "0.77"),
        ("table nim –format csv", "`--format`"),
        ("table nim -format csv", "`--format`"),
        ("table nim --n=0..9", "`n=0..9`"),
        ("table nim n = 0..9", "cuts at spaces"),
        ("table nim n=0 .. 9", "cuts at spaces"),
        ("table subtraction take=[1, 3]", "cuts at spaces"),
        ("table nim --where sg == 0", "cuts at spaces"),
        ("table nim n=0 n=1 n=2", "expands braces"),
        ("table bash m=2 3 5", "\"m=2,3,5\""),
        ("table nim --where \"'sg==0'\"", "straight double"),
        ("table nim --where ‘sg == 0’", "straight double"),
        ("check nim 'sg == n'", "--claim"),
        ("table nim n=0:9", "`n=0..=9`"),
        ("table nim n==9", "`n=9`"),
        ("table nim n=0..1,000", "1_000"),
        ("table nim n=0~9", "`n=0..=9`"),
        ("table nim n=0...9", "`n=0..=9`"),
        ("table nim n=[0..9]", "`n=0..=9`"),
        ("table subtraction 'take=[1 3 4]'", "`take=1,3,4`"),
        ("table wythoff a=0..5,b=0..5", "stands alone"),
        ("solve wythoff 3，5", "full-width"),
        ("solve nim 3,4,5", "3 4 5"),
    ] {
        folder.run(arguments).fails(2, &[cure]);
    }
    let other_fault = folder.run("solve nim '@my game.ron'");
    assert!(other_fault.status == 2 && !other_fault.err.contains("quotes"), "{other_fault:?}");
}

#[test]
fn a_claim_in_another_notation_gets_its_cure() {
    for (claim, cure) in [
        ("outcome == P", "`losing`"),
        ("g(n) == n", "`sg(n)`"),
        ("sg[n] == n", "round brackets"),
        ("losing -> n == 0", "`not a or b`"),
        ("losing => n == 0", "`not a or b`"),
        ("losing <=> n == 0", "`(a) == (b)`"),
        ("losing iff n == 0", "`(a) == (b)`"),
        ("sg == |n|", "`abs(x)`"),
        ("sg == n²", "`**2`"),
        ("sg == 1LL * n", "suffix"),
    ] {
        grundy(&format!("check nim --claim '{claim}'")).fails(2, &[cure]);
    }
}

#[test]
fn a_spelling_with_two_readings_is_refused() {
    for (arguments, cure) in [
        ("solve nim 10^18", "`10 ** 18`"),
        ("solve nim 1,500", "1500"),
        ("solve bash 150 m=10^2", "`xor(10, 2)`"),
        ("table nim n=1,000", "1_000"),
        ("table bash m=12,500 n=5", "`m=[12,500]`"),
        ("table nim n=1-10", "`1..=10`"),
        ("table nim --where 'n^3 < 9'", "`n ** 3`"),
        ("table nim --start 2^k k=0..5", "`2 ** k`"),
        ("matrix --payoff '(x - y)^2' x=0..3 y=0..3", "`(x - y) ** 2`"),
        ("check nim --claim 'losing == n == 0'", "one chain"),
        ("check nim --claim 'n % 2 == 0 == losing'", "one chain"),
        ("check nim --claim 'n > 1 & is_prime(n)'", "`and`"),
        ("check nim --claim 'sg >= 2/3 * n'", "`2 * n / 3`"),
        ("check nim --claim 'sg >= n**(1/2)'", "isqrt"),
        ("check nim --claim 'losing | n > 0'", "`or`"),
    ] {
        grundy(arguments).fails(2, &["ambiguous", cure]);
    }
    assert_eq!(grundy("check nim n=0..1e3-1 --claim 'losing == (n == 0)'").err, "");
    assert_eq!(grundy("table nim n=[1,500] --format array").ok(), "[1, 500]\n");
    assert_eq!(grundy("solve wythoff 100,162 --value-only").ok(), "0\n");
}

#[test]
fn a_name_that_would_be_ignored_is_refused() {
    let folder = Folder::new();
    let game = |fields: &str, clause: &str| {
        format!(r#"Game({fields}, moves: [(for: "{clause}", to: "n - 1")])"#)
    };
    folder.write("dozens.ron", game(r#"state: ["n"], start: "12 * n""#, "k = 1"));
    folder.run("solve dozens.ron n=1").fails(2, &["`start` would be ignored"]);
    folder.write("sum.ron", game(r#"state: ["n"], start: "n + k""#, "k = 1"));
    assert_eq!(folder.run("solve sum.ron n=1 k=1 --value-only").ok(), "0\n");
    folder.write("fixed.ron", game(r#"params: {"m": 3}, state: ["n"]"#, "k in 1..=3"));
    folder.run("solve fixed.ron 9 m=5").fails(2, &["`m` would be ignored"]);
    assert_eq!(folder.run("table fixed.ron m=2 n=0..m --format array").ok(), "[0, 1]\n");
    for (arguments, cause) in [
        ("check nim --engine memo", "--claim"),
        ("solve nim 3 --header yes", "@FILE"),
        ("table nim --summary --fold 2", "--summary"),
        ("plot nim --size 300", "--output"),
        ("plot nim --effort 2 -o nim.png", ".html"),
        ("sweep kayles n=0..50 --heaps 100", "twice"),
    ] {
        folder.run(arguments).fails(2, &[cause]);
    }
    folder.write("hidden.ron", game(r#"state: ["n"]"#, "n in 1..=3"));
    folder.run("solve hidden.ron 5").fails(2, &["ambiguous", "another name"]);
    folder.write("rebound.ron", game(r#"state: ["n"]"#, "n in 1..=n"));
    assert_eq!(folder.run("solve rebound.ron 5 --value-only").ok(), "5\n");
}

#[test]
fn a_name_of_both_a_builtin_game_and_a_file_is_refused() {
    let folder = Folder::new();
    let take_two = r#"Game(state: ["n"], moves: [(for: "k in [1, 2]", to: "n - k")])"#;
    for (name, file) in [("nim", "nim"), ("0.77", "0.77"), ("kayles", "kayles.ron")] {
        let value = |game: &str| folder.run(&format!("solve {game} 6 --value-only"));
        let builtin = value(name).ok();
        folder.write(file, take_two);
        value(name).fails(2, &["ambiguous", &format!("./{file}")]);
        assert_eq!(value(&format!("./{file}")).ok(), "0\n");
        assert_eq!(value(&format!("builtin:{name}")).ok(), builtin);
    }
    // A contestant's own program, and a copy with the same rules, are no rivals.
    folder
        .write("bash", b"\x7fELF\0")
        .write("wythoff.ron", grundy("games wythoff").ok() + "// mine");
    assert_eq!(folder.run("solve bash 4 m=3 + wythoff 1,2 --value-only").ok(), "0\n");
}
