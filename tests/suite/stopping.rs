//! Runs that are cut short by a signal, a timeout or the system: nothing is lost or left behind.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};

use crate::program::Folder;

const WRITERS: [&str; 6] = [
    "table nim n=0..9999 -o out.csv",
    "plot wythoff a=0..40 b=0..40 -o out.svg",
    "graph nim 20 -o out.dot",
    "matrix --payoff x*y x=0..300 y=0..2 -o out.csv",
    "table 0.6 n=0..9999 --summary --checkpoint run",
    "sweep bash m=1..99 -o rows.csv",
];

fn signal(child: &Child, name: &str) {
    let command = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

fn assert_no_draft(folder: &Folder) {
    for entry in folder.path(".").read_dir().unwrap() {
        assert!(!entry.unwrap().file_name().to_string_lossy().starts_with('.'));
    }
}

#[test]
fn a_full_disk_is_an_error_and_keeps_the_old_file() {
    let folder = Folder::new();
    folder.write("out.csv", "old").write("out.svg", "old").write("out.dot", "old");
    for command in WRITERS {
        folder.run_under("ulimit -f 1", command).fails(2, &["cannot write"]);
    }
    assert_eq!(["out.csv", "out.svg", "out.dot"].map(|name| folder.read(name)), ["old"; 3]);
    folder.run_under("ulimit -f 0", "new game.ron").fails(2, &["cannot write"]);
    assert!(!folder.path("game.ron").exists());
    for command in ["table nim", "solve nim 3", "games", "--help"] {
        folder.run_under("ulimit -f 0; exec >printed", command).fails(2, &["cannot write"]);
    }
    assert_no_draft(&folder);
    // The row that was cut short is done again.
    folder.run(WRITERS[5]).ok();
    assert_eq!(folder.read("rows.csv").lines().count(), 99);
}

#[test]
fn a_signal_leaves_the_old_file_and_no_other() {
    for (name, status) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let folder = Folder::new();
        folder.write("out.csv", "old");
        // The remark on `^` shows that the run has begun.
        let mut child = folder.command("table 0.6 n=0..1e9+(1^2) -o out.csv").spawn().unwrap();
        let mut notes = BufReader::new(child.stderr.take().unwrap());
        notes.read_line(&mut String::new()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), status);
        assert_eq!(folder.read("out.csv"), "old");
        assert_no_draft(&folder);
    }
}

#[test]
fn a_timeout_ends_a_wait_for_input_and_one_long_step() {
    let folder = Folder::new();
    let mut waiting = folder.command("table - --timeout 10ms").spawn().unwrap();
    let _open = waiting.stdin.take();
    assert_eq!(waiting.wait().unwrap().code(), Some(3));
    let long = "check nim n=0 --claim '[[0]*1e6]*1e6 == [[0]*1e6]*1e6' --timeout 300ms";
    folder.run(long).fails(3, &["--timeout"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_memory_is_a_limit_and_no_crash() {
    let folder = Folder::new();
    let deep = format!("f(x) = {}f(x + 1){}", "1 + (".repeat(150), ")".repeat(150));
    let game = format!(r#"(state: ["n"], define: ["{deep}"], moves: [(to: "f(n)")])"#);
    folder.write("deep.ron", game).write("heaps", "1\n".repeat(2_000_000));
    for command in ["table deep.ron n=0", "solve nim @heaps", "table nim n=[0]*9e7"] {
        folder.run_under("ulimit -d 200000", command).fails(3, &["out of memory"]);
    }
}
