//! `check --against`, on programs that misbehave.
#![cfg(unix)]

use std::time::{Duration, Instant};

use crate::program::{Folder, Ran, signal};

const RIGHT: &str = "read n; echo $((n % 4))";

fn judged(folder: &Folder, script: &str, more: &str) -> Ran {
    folder.write("my.sh", script);
    folder.run(&format!("check bash m=3 n=0..=5 --against 'sh my.sh' --input {{n}} {more}"))
}

#[track_caller]
fn assert_rejected(script: &str, more: &str, says: &[&str]) {
    let ran = judged(&Folder::new(), script, more);
    assert_eq!(ran.status, 1, "{ran:?}");
    assert!(says.iter().all(|words| ran.out.contains(words)) && ran.out.len() < 5000, "{ran:?}");
}

/// Whether the process whose number is in a file ends soon.
fn ends(folder: &Folder, file: &str) -> bool {
    let is_gone = || {
        let mut ps = std::process::Command::new("ps");
        let state = ps.args(["-o", "stat=", "-p", folder.read(file).trim()]).output().unwrap();
        matches!(state.stdout.trim_ascii().first(), None | Some(b'Z'))
    };
    soon(is_gone)
}

fn soon(happens: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !happens() && start.elapsed() < Duration::from_secs(20) {
        std::thread::sleep(Duration::from_millis(10));
    }
    happens()
}

#[test]
fn each_way_to_fail_is_named_with_its_input() {
    assert_rejected("read n; echo $((n % 3))", "", &["Wrong answer at n = 3", "Input:\n3\n"]);
    assert_rejected(
        "read n; echo $n; echo oops >&2; exit $n",
        "",
        &["at n = 1", "status 1", "oops"],
    );
    assert_rejected("kill -s TERM $$; echo 0", "", &["Runtime error at n = 0", "SIGTERM"]);
    assert_rejected("sleep 100", "--time-limit 50ms", &["Time limit exceeded at n = 0"]);
    assert_rejected("yes", "--time-limit 60", &["Output limit exceeded"]);
    assert_rejected("yes >&2", "--time-limit 50ms", &["Time limit exceeded"]);
    assert_rejected(r"printf '\033[2J\377'", "", &["Unreadable", r"\u{1b}[2J"]);
    assert_rejected("true", "--format json", &[r#""cause":"unreadable-answer""#, r#"[{"n":0}]"#]);
}

#[test]
fn numbers_say_who_wins_only_when_outcomes_are_asked_for() {
    let (folder, bits) = (Folder::new(), "read n; echo $((n % 4 > 0))");
    judged(&folder, bits, "").fails(1, &["--show"]);
    assert!(judged(&folder, bits, "--show outcome").ok().contains("right outcome in all 6"));
    assert!(judged(&folder, bits, "--where 'sg < 2'").ok().contains("right sg in all 4"));
    judged(&folder, bits, "--answers 0,1").fails(1, &[]);
}

#[test]
fn children_that_linger_are_ended_and_not_waited_for() {
    let folder = Folder::new();
    judged(&folder, &format!("sleep 1000 & echo $! > pid; {RIGHT}"), "").ok();
    assert!(ends(&folder, "pid"));
    // Job control gives this one a group of its own, so only its closed pipe ends it.
    folder.write("flood.sh", format!("set -m; yes >&2 & echo $! > pid; {RIGHT}"));
    folder.run("check bash m=3 n=1 --against 'bash flood.sh' --input {n}").ok();
    assert!(ends(&folder, "pid"));
}

#[test]
fn an_interrupt_ends_the_program_too() {
    let folder = Folder::new();
    folder.write("my.sh", "echo $$ > new; mv new pid; sleep 1000");
    let arguments = "check bash m=3 n=1 --against 'sh my.sh' --input {n} --time-limit 1h";
    let mut grundy = folder.command(arguments).spawn().unwrap();
    assert!(soon(|| folder.path("pid").exists()));
    signal(&grundy, "INT");
    assert_eq!(grundy.wait().unwrap().code(), Some(130));
    assert!(ends(&folder, "pid"));
}

#[test]
fn a_position_is_data() {
    let folder = Folder::new();
    folder.write("w.ron", r#"Game(state: ["s: text"], moves: [(if: "s != ''", to: "s[1:]")])"#);
    let ran =
        folder.run(r#"check w.ron 's='"'"'$(touch x); touch x'"'" --against cat --input {s}"#);
    assert!(ran.out.contains("Output:\n$(touch x); touch x"), "{ran:?}");
    assert!(!folder.path("x").exists());
}

#[test]
fn a_command_that_cannot_run_says_what_to_do() {
    let folder = Folder::new();
    folder.write("a.py", "").write("a.cpp", "").write("mine", "");
    let cases = [
        ("a.py", "python3 a.py"),
        ("./a.cpp", "compile it first"),
        ("mine", "`./mine`"),
        ("./gone", "cannot run `./gone`"),
        ("'g++ a.cpp && ./a.out'", "needs a shell"),
        ("''", "needs a command"),
    ];
    for (command, says) in cases {
        folder
            .run(&format!("check bash --against {command} --input '{{m}} {{n}}'"))
            .fails(2, &[says]);
    }
}
