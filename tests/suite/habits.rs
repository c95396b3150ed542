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
fn what_is_legal_but_hardly_meant_draws_a_remark() {
    grundy("solve nim 10^18").fails(0, &["`10^18` is an XOR"]);
    grundy("table nim n=1,000").fails(0, &["thousands"]);
    grundy("table nim n=1-10").fails(0, &["`1-10` is a difference"]);
    grundy("check nim --claim 'losing == n == 0'").fails(1, &["one chain"]);
    assert_eq!(grundy("check nim n=0..1e3-1 --claim 'losing == (n == 0)'").err, "");
}
