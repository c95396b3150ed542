//! Misère quotients, and sums by them beside the `memo` engine.
//!
//! It times whole processes, and needs GNU `time`. `GRUNDY=PATH` times another build of the program.

mod common;
#[path = "common/process.rs"]
mod process;

use process::{grundy, measure};

/// A game, its last heap unless it runs to a proof, and the order that MisereSolver finds.
const QUOTIENTS: [(&str, Option<u64>, u64); 6] = [
    ("0.77", None, 40),
    ("0.16", Some(17), 434),
    ("0.414", Some(2000), 264),
    ("0.07", Some(30), 360),
    ("4.7", Some(25), 210),
    ("0.644", None, 172),
];

/// Larger ones, for their memory.
const LARGE: [(&str, u64); 3] = [("0.07", 33), ("0.604", 50), ("0.16", 18)];

const SUMS: [&str; 4] = ["0.77 12 7", "0.77 30 20", "0.07 33 30", "0.007 80"];

fn quotient(game: &str, last: Option<u64>) -> serde_json::Value {
    let limit = last.map(|last| format!("--max-heap {last}")).unwrap_or_default();
    let ran = measure(&grundy(), &format!("quotient {game} {limit} --format json"), "");
    let report: serde_json::Value = serde_json::from_slice(&ran.output).unwrap();
    let (heap, order) = (&report["last_heap"], &report["order"]);
    println!("| {game} | {heap} | {order} | {:.0} ms | {:.0} MB |", ran.time, ran.memory);
    report
}

fn main() {
    println!("| game | last heap | elements | time | memory |");
    println!("| --- | --- | --- | --- | --- |");
    for (game, last, order) in QUOTIENTS {
        assert_eq!(quotient(game, last)["order"], order, "{game}");
    }
    for (game, last) in LARGE {
        quotient(game, Some(last));
    }
    println!("\n| sum | `auto` | `memo` | ratio |");
    println!("| --- | --- | --- | --- |");
    for sum in SUMS {
        let [auto, memo] = ["auto", "memo"].map(|engine| {
            measure(&grundy(), &format!("solve {sum} --misere --value-only --engine {engine}"), "")
        });
        assert_eq!(auto.output, memo.output, "{sum}");
        println!(
            "| {sum} | {:.0} ms | {:.0} ms | {:.1} |",
            auto.time,
            memo.time,
            memo.time / auto.time
        );
    }
}
