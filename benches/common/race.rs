//! Tables of game files beside hand-written C++, as whole processes on one thread.

use crate::process::{grundy, measure};
use crate::rival::in_cpp;

/// A naively written game, the arguments of its table for a size, and what the rival calls it.
pub struct Work {
    pub name: &'static str,
    pub state: &'static str,
    pub rest: &'static str,
    pub axes: fn(usize) -> String,
    pub rival: &'static str,
}

impl Work {
    pub fn text(&self) -> String {
        format!("Game(state: [{}], {})", self.state, self.rest)
    }
}

pub const WYTHOFF: Work = Work {
    name: "Wythoff's game",
    state: r#""a", "b""#,
    rest: r#"moves: [(for: "k in 1..=a", to: "(a - k, b)"), (for: "k in 1..=b", to: "(a, b - k)"),
        (for: "k in 1..=min(a, b)", to: "(a - k, b - k)")]"#,
    axes: |side| format!("a=0..{side} b=0..{side}"),
    rival: "wythoff",
};
pub const FIBONACCI_NIM: Work = Work {
    name: "Fibonacci Nim",
    state: r#""n", "cap""#,
    rest: r#"moves: [(for: "k in 1..=cap", to: "(n - k, min(2 * k, n - k))")]"#,
    axes: |most| format!("n=0..={most} cap=0..=n"),
    rival: "fibonacci",
};

/// Whether the command line asks for this part of a benchmark, or names none.
pub fn is_wanted(part: &str) -> bool {
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    named.is_empty() || named.iter().any(|word| word == part)
}

/// Each row is a game, a size and an engine. `rivals/RIVALS.cpp` prints the sum of a table, or how
/// many of its outcomes are losses.
pub fn race(rivals: &str, rows: &[(&Work, usize, &str)]) {
    println!("| game | axes | engine | grundy | C++ | ratio | memory | of C++ |");
    println!("| --- | --- | --- | --: | --: | --: | --: | --: |");
    let (rival, mut product) = (in_cpp(rivals), 1.0);
    for &(work, size, engine) in rows {
        let (name, axes) = (work.name, (work.axes)(size));
        let table = format!("table - {axes} --engine {engine} --summary --format json --threads 1");
        let ours = measure(&grundy(), &table, &work.text());
        let theirs = measure(&rival, &format!("{} {size}", work.rival), "");
        let json = |output| serde_json::from_slice::<serde_json::Value>(output).unwrap();
        let summary = json(&ours.output);
        let figure = if summary["sum"].is_null() { "zeros" } else { "sum" };
        assert_eq!(summary[figure], json(&theirs.output), "{name}");
        let ratio = theirs.time / ours.time;
        product *= ratio;
        println!(
            "| {name} | `{axes}` | {engine} | {:.0} ms | {:.0} ms | {ratio:.2} | {:.0} MB | {:.0} MB |",
            ours.time, theirs.time, ours.memory, theirs.memory
        );
    }
    if rows.len() > 1 {
        println!("| geometric mean | | | | | {:.2} | | |", product.powf(1.0 / rows.len() as f64));
    }
    println!();
}
