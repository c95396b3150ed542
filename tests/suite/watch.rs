//! `--watch`.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::program::{Folder, grundy};

/// A run of the program, with the lines of both of its outputs.
struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let (output, writer) = std::io::pipe().unwrap();
        let mut command = folder.command(arguments);
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self(child, lines)
    }

    #[track_caller]
    fn sees(&self, words: &str) {
        while !self.1.recv_timeout(Duration::from_secs(60)).expect(words).contains(words) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn game(to: &str) -> String {
    format!(r#"Game(state: ["n"], moves: [(for: "k in 1..=3", to: "{to}")], view: ["n=0..7"])"#)
}

#[test]
fn every_kind_of_save_runs_again_and_a_mistake_does_not_end_the_watch() {
    let folder = Folder::new();
    folder.write("game.ron", game("n - k"));
    let watching = Watching::start(&folder, "table game.ron --format array --watch");
    watching.sees("[0, 1, 2, 3, 0, 1, 2]");
    folder.write("game.ron", game("n - kk"));
    watching.sees("game.ron:1:");
    for (to, values) in [("n - 1", "[0, 1, 0, 1, 0, 1, 0]"), ("n - 2", "[0, 0, 1, 1, 0, 0, 1]")] {
        folder.write("draft", game(to));
        std::fs::rename(folder.path("draft"), folder.path("game.ron")).unwrap();
        watching.sees(values);
    }
    std::fs::remove_file(folder.path("game.ron")).unwrap();
    watching.sees("cannot read game.ron");
    folder.write("game.ron", game("n - 3"));
    watching.sees("[0, 0, 0, 1, 1, 1, 0]");
}

#[test]
fn a_save_stops_a_run_that_would_not_end() {
    let folder = Folder::new();
    let slow = r#"Game(params: {"xs": [1]}, state: ["n"],
        moves: [(for: "k in 1..=10**xs[0]", if: "k * 7 % 1000003 % 5 == 9", to: "n - 1")])"#;
    folder.write("slow.ron", slow).write("xs.txt", "1");
    let watching = Watching::start(&folder, "solve slow.ron 1 xs=@xs.txt --watch");
    watching.sees("watching slow.ron, xs.txt");
    folder.write("xs.txt", "17");
    std::thread::sleep(Duration::from_millis(500));
    folder.write("slow.ron", "Game(");
    watching.sees("slow.ron:1:");
}

#[test]
fn there_must_be_a_file() {
    grundy("plot wythoff --watch").fails(2, &["needs a file to watch"]);
    grundy("table - --watch").fails(2, &["standard input"]);
}

#[cfg(unix)]
#[test]
fn a_watch_with_a_checkpoint_sees_each_save_and_ends_at_the_first_ctrl_c() {
    let folder = Folder::new();
    folder.write("heaps", "300");
    let mut watching =
        Watching::start(&folder, "solve 0.6 @heaps --value-only --checkpoint run --watch");
    watching.sees("watching heaps");
    folder.write("heaps", "900");
    watching.sees("going on from");
    watching.sees("watching heaps");
    crate::program::signal(&watching.0, "INT");
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
}
