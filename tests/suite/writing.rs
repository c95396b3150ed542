//! What an output's name may stand for: links, pipes, descriptors, inputs and saved work.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::program::Folder;

const TABLE: &str = "table nim n=0..2 --format csv -o";
const PRINTED: &str = "n,sg\n0,0\n1,1\n";
const SWEEP: &str = "sweep 0.7x --heaps 300";
const GAME: &str = r#"Game(state: ["n"], moves: [(to: "n - 1")])"#;

#[test]
fn links_are_written_through() {
    for command in [TABLE, "sweep 0.7x --heaps 300 -o", "solve 0.6 500 --checkpoint"] {
        let folder = Folder::new();
        fs::create_dir(folder.path("runs")).unwrap();
        symlink("runs/next", folder.path("latest")).unwrap();
        symlink("first", folder.path("runs/next")).unwrap();
        folder.write("one", "");
        fs::hard_link(folder.path("one"), folder.path("two")).unwrap();
        for name in ["latest", "one"] {
            folder.run(&format!("{command} {name}")).ok();
        }
        let [first, two] = ["runs/first", "two"].map(|name| fs::read(folder.path(name)).unwrap());
        assert!(!first.is_empty() && first == two, "{command}");
        symlink("loop", folder.path("loop")).unwrap();
        for name in ["loop", "runs", "missing/"] {
            folder.run(&format!("{command} {name}")).fails(2, &["cannot write"]);
        }
    }
}

#[test]
fn a_file_keeps_its_permissions_and_a_new_one_obeys_the_umask() {
    let folder = Folder::new();
    for umask in ["027", "077"] {
        folder.run_under(&format!("umask {umask}"), &format!("{TABLE} out")).ok();
        assert_eq!(folder.path("out").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_keeps_its_start() {
    for (number, name) in [(1, "link"), (2, "link"), (5, "link"), (1, "log"), (2, "log")] {
        let folder = Folder::new();
        folder.write("log", "start\n");
        symlink(format!("/proc/self/fd/{number}"), folder.path("link")).unwrap();
        let appending = format!("exec {number}>>log");
        folder.run_under(&appending, &format!("{TABLE} {name}")).ok();
        folder.run_under(&appending, &format!("{SWEEP} -o {name}")).ok();
        let rows = folder.run(SWEEP).ok();
        assert_eq!(folder.read("log"), format!("start\n{PRINTED}{rows}"), "{number} {name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_descriptor_that_was_never_given_is_not_the_checkpoint() {
    for number in 3..=6 {
        let folder = Folder::new();
        symlink(format!("/proc/self/fd/{number}"), folder.path("link")).unwrap();
        let command = "table 0.6 n=0..9 --checkpoint run -o link";
        folder.run_under(&format!("exec {number}>&-"), command).fails(2, &["cannot write link"]);
        folder.run("solve 0.6 500 --checkpoint run").ok();
    }
}

#[test]
fn a_pipe_takes_an_output_and_no_checkpoint() {
    let folder = Folder::new();
    folder.run_under("mkfifo pipe", "solve 0.6 9 --checkpoint pipe").fails(2, &["plain file"]);
    let mut writer = folder.command(&format!("{TABLE} pipe")).spawn().unwrap();
    assert_eq!(folder.read("pipe"), PRINTED);
    assert!(writer.wait().unwrap().success());
}

#[test]
fn an_input_is_safe_under_every_name() {
    let folder = Folder::new();
    folder.write("game.ron", GAME).write("take.dot", "1 2");
    symlink("game.ron", folder.path("soft.svg")).unwrap();
    fs::hard_link(folder.path("game.ron"), folder.path("hard.dot")).unwrap();
    for (line, command) in [
        (":", "plot game.ron n=0..3 -o soft.svg"),
        (":", "graph game.ron 3 -o hard.dot"),
        (":", "table game.ron n=0..3 -o hard.dot --watch"),
        (":", "graph subtraction 'take = @take.dot' 3 -o take.dot"),
        (":", "graph wythoff '(@take.dot, 3)' -o take.dot"),
        (":", "table kayles --checkpoint new -o ./new"),
        ("exec <game.ron", "table - n=0..3 -o game.ron"),
        ("exec >>game.ron", "table game.ron n=0..3"),
    ] {
        folder.run_under(line, command).fails(2, &["which this command reads"]);
    }
    assert_eq!([folder.read("game.ron"), folder.read("take.dot")], [GAME, "1 2"]);
}

#[test]
fn no_output_replaces_saved_work() {
    let folder = Folder::new();
    for (command, name) in [
        ("solve 0.6 500 --checkpoint", "run"),
        ("sweep 0.7x --heaps 300 -o", "rows.csv"),
        ("sweep 0.7x --heaps 300 -o", "rows.json"),
    ] {
        folder.run(&format!("{command} {name}")).ok();
        let saved = fs::read(folder.path(name)).unwrap();
        folder.run(&format!("{TABLE} {name}")).fails(2, &["it holds"]);
        assert_eq!(fs::read(folder.path(name)).unwrap(), saved);
    }
}
