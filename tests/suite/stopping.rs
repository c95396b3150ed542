//! Runs that are cut short by a signal, a timeout or the system: nothing is lost or left behind.
#![cfg(unix)]

use crate::program::{Folder, signal};

const WRITERS: [&str; 6] = [
    "table nim n=0..9999 -o out.csv",
    "plot wythoff a=0..40 b=0..40 -o out.svg",
    "graph nim 20 -o out.dot",
    "matrix --payoff x*y x=0..300 y=0..2 -o out.csv",
    "table 0.6 n=0..9999 --summary --checkpoint run",
    "sweep bash m=1..99 -o rows.csv",
];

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
        // The checkpoint shows that the run has begun.
        let command = "table 0.6 n=0..1e9 -o out.csv --checkpoint run";
        let mut child = folder.command(command).spawn().unwrap();
        while !folder.path("run").exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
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

#[cfg(target_os = "linux")]
#[test]
fn memory_that_no_budget_counts_is_a_limit_too() {
    let folder = Folder::new();
    folder.write("out.csv", "old");
    let histogram = "table nim n=0..2e6 --histogram -o out.csv";
    folder.run_under("ulimit -d 32000", histogram).fails(3, &["memory"]);
    assert_eq!(folder.read("out.csv"), "old");
    assert_no_draft(&folder);
    // No thread gets a stack of this size.
    let no_threads = "ulimit -d 200000; export RUST_MIN_STACK=1000000000";
    folder.run_under(no_threads, "solve nim 1 --timeout 1h").fails(3, &["no more memory"]);
    let sweep = "sweep 0.7x --heaps 300";
    assert_eq!(folder.run_under(no_threads, sweep).ok(), folder.run(sweep).ok());
}

#[test]
fn a_failed_save_is_told_on_every_way_out() {
    for command in [
        "table 0.6 n=0..1e9 --summary --timeout 2s",
        "solve 0.6 5000",
        "check 0.6 n=0..5000 --claim sg==0",
        "pattern 0.6 n=0..300 --effort 1",
    ] {
        let ran = Folder::new().run_under("ulimit -f 1", &format!("{command} --checkpoint run"));
        ran.fails(2, &["cannot write run", "not saved"]);
    }
}

#[test]
fn a_closed_pipe_leaves_a_command_its_status() {
    for (command, status) in [
        ("check nim n=0..9 --claim sg==0", 1),
        ("check nim n=0..9 --claim sg==n", 0),
        ("verify nim --small 1 --random 1", 0),
        ("table game.ron n=0..3 --watch", 0),
    ] {
        let (folder, (_, closed)) = (Folder::new(), std::io::pipe().unwrap());
        folder.write("game.ron", r#"(state: ["n"], moves: [(to: "n - 1")])"#);
        let ended = folder.command(command).stdout(closed).output().unwrap();
        assert_eq!(ended.status.code(), Some(status), "{command}");
    }
}
