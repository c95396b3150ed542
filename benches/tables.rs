//! Game files on the `memo` engine and on the shape plugins, beside hand-written C++; and the
//! memory and the start-up time of tables. It prints the tables of `docs/benchmarks/tables.md`.
//! It needs GNU `time` and `g++`.

mod common;
#[path = "common/process.rs"]
mod process;
#[path = "common/rival.rs"]
mod rival;

use std::process::Command;

use common::best_time;
use grundy::{Budget, Engine, GameFile, Setting, Summary, Tabulator};
use process::{grundy, measure};

/// A naively written game, its axes for a size, and what `rivals/tables.cpp` calls it.
struct Work {
    name: &'static str,
    state: &'static str,
    rest: &'static str,
    axes: fn(usize) -> String,
    rival: &'static str,
}

const WYTHOFF: Work = Work {
    name: "Wythoff's game",
    state: r#""a", "b""#,
    rest: r#"moves: [(for: "k in 1..=a", to: "(a - k, b)"), (for: "k in 1..=b", to: "(a, b - k)"),
        (for: "k in 1..=min(a, b)", to: "(a - k, b - k)")]"#,
    axes: |side| format!("a=0..{side} b=0..{side}"),
    rival: "wythoff",
};
const GRUNDYS_GAME: Work = Work {
    name: "Grundy's game",
    state: r#""n""#,
    rest: r#"moves: [(for: "a in 1..n", if: "a < n - a", split: "[a, n - a]")]"#,
    axes: |most| format!("n=0..={most}"),
    rival: "grundy",
};
const DIVIDE: Work = Work {
    name: "E&D",
    state: r#""a", "b""#,
    rest: r#"moves: [(for: "kept in [a, b], k in 1..kept", to: "(k, kept - k)")]"#,
    axes: |most| format!("a=1..={most} b=1..={most}"),
    rival: "divide",
};
const FIBONACCI_NIM: Work = Work {
    name: "Fibonacci Nim",
    state: r#""n", "cap""#,
    rest: r#"moves: [(for: "k in 1..=cap", to: "(n - k, min(2 * k, n - k))")]"#,
    axes: |most| format!("n=0..={most} cap=0..=n"),
    rival: "fibonacci",
};
const HALF: Work = Work {
    name: "Take at most half",
    state: r#""n""#,
    rest: r#"moves: [(for: "k in 1..=n / 2", to: "n - k")]"#,
    axes: |most| format!("n=0..={most}"),
    rival: "half",
};
const CHOMP: Work = Work {
    name: "Chomp",
    state: r#""rows: [nat]""#,
    rest: r#"start: "[w] * h", moves: [(for: "i in 0..len(rows), j in 0..rows[i]", if: "(i, j) != (0, 0)",
        to: "rows[:i] + [min(r, j) for r in rows[i:]]")]"#,
    axes: |side| format!("w={side} h={side}"),
    rival: "chomp",
};

impl Work {
    fn text(&self) -> String {
        format!("Game(state: [{}], {})", self.state, self.rest)
    }

    /// From the file's text to the table's totals, compiling included.
    fn summary(&self, size: usize, engine: &str) -> Summary {
        tabulator(&self.text(), &(self.axes)(size), engine, &Budget::new()).summary().unwrap()
    }
}

fn tabulator(text: &str, axes: &str, engine: &str, budget: &Budget) -> Tabulator {
    let settings: Vec<Setting> = axes.split(' ').map(|axis| axis.parse().unwrap()).collect();
    let file = GameFile::parse("bench.ron", text).unwrap();
    let budget = budget.clone().with_threads(1);
    Tabulator::new(&file, &settings, &budget).unwrap().with_engine(Engine::from(engine))
}

/// Whole processes, on one thread.
fn race(rows: &[(&Work, usize, &str)]) {
    println!("| game | axes | engine | grundy | C++ | ratio | memory | of C++ |");
    println!("| --- | --- | --- | --: | --: | --: | --: | --: |");
    let (rival, mut product) = (rival::in_cpp("tables"), 1.0);
    for &(work, size, engine) in rows {
        let (name, axes) = (work.name, (work.axes)(size));
        let table = format!("table - {axes} --engine {engine} --summary --format json --threads 1");
        let ours = measure(&grundy(), &table, &work.text());
        let theirs = measure(&rival, &format!("{} {size}", work.rival), "");
        let json = |output| serde_json::from_slice::<serde_json::Value>(output).unwrap();
        assert_eq!(json(&ours.output)["sum"], json(&theirs.output), "{name}");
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

fn growth(rows: &[(&Work, usize, &str)]) {
    println!("| game | axes | cells | time | ns a cell |\n| --- | --- | --: | --: | --: |");
    for &(work, size, engine) in rows {
        for size in [size, 10 * size] {
            let (summary, time) = best_time(|| work.summary(size, engine));
            let (cells, axes) = (summary.cells(), (work.axes)(size));
            let each = time.as_nanos() as f64 / cells as f64;
            println!("| {} | `{axes}` | {cells} | {time:.1?} | {each:.1} |", work.name);
        }
    }
    println!();
}

/// A line of `/proc/self/status`, in bytes.
fn resident(key: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(key))?;
    line.split_whitespace().next()?.parse::<u64>().ok().map(|kilobytes| kilobytes << 10)
}

/// Runs in a process of its own, so that the peak is this table's.
fn print_peak(name: &str, text: &str, axes: &str) {
    let (budget, before) = (Budget::new(), resident("VmRSS:"));
    tabulator(text, axes, "memo", &budget).table().unwrap();
    let positions = budget.progress().done;
    if let Some((peak, before)) = resident("VmHWM:").zip(before) {
        let (megabytes, each) = (peak as f64 / 1e6, (peak - before) as f64 / positions as f64);
        println!("| {name} | `{axes}` | {positions} | {megabytes:.0} MB | {each:.1} |");
    }
}

fn memory() {
    let dense = r#"(state: ["a", "b"], moves: [(for: "k in 1..=2", to: "(a - k, b)"), (to: "(a, b - 1)")])"#;
    let text = r#"(state: ["s: text"], start: "'a' * n",
        moves: [(for: "i in 0..len(s)", if: "s[i] == 'a'", to: "s[:i] + 'b' + s[i + 1:]")])"#;
    let graph = r#"(state: ["g: graph"], start: "grid(4, n)",
        moves: [(for: "v in vertices(g)", to: "delete_vertices(g, [v])")])"#;
    println!(
        "| state | axes | positions | peak | bytes a position |\n| --- | --- | --: | --: | --: |"
    );
    for row in [
        ["two integers, table kept", dense, "a=0..5000 b=0..5000"],
        ["a list of 12 numbers (13 bytes packed)", &CHOMP.text(), "w=11 h=12"],
        ["a text of 20 letters (21 bytes packed)", text, "n=20"],
        ["a subgraph of the 4 by 5 grid", graph, "n=5"],
    ] {
        assert!(
            Command::new(std::env::current_exe().unwrap())
                .arg("peak")
                .args(row)
                .status()
                .unwrap()
                .success()
        );
    }
    println!();
}

fn start_up() {
    println!("| command | whole process |\n| --- | --: |");
    for arguments in
        ["wythoff a=0..10 b=0..10", "wythoff a=0..10 b=0..10 --engine memo", "kayles n=0..100"]
    {
        let mut command = Command::new(grundy());
        command.arg("table").args(arguments.split(' '));
        let (output, time) = best_time(|| command.output().unwrap());
        assert!(output.status.success());
        println!("| `grundy table {arguments}` | {time:.1?} |");
    }
}

fn main() {
    if let [_, mode, name, text, axes] = &std::env::args().collect::<Vec<_>>()[..]
        && mode == "peak"
    {
        return print_peak(name, text, axes);
    }
    let memo = [
        (&WYTHOFF, 768),
        (&GRUNDYS_GAME, 60_000),
        (&DIVIDE, 800),
        (&FIBONACCI_NIM, 1400),
        (&HALF, 60_000),
    ];
    race(&memo.map(|(work, size)| (work, size, "memo")));
    race(&[(&CHOMP, 10, "memo")]);
    let shapes = [
        (&WYTHOFF, 1536, "rays"),
        (&DIVIDE, 1600, "some-fields"),
        (&FIBONACCI_NIM, 2400, "growing"),
        (&HALF, 120_000, "window"),
    ];
    race(&shapes);
    // `cargo bench --bench tables -- race` stops here.
    if !std::env::args().any(|argument| argument == "race") {
        growth(&shapes);
        memory();
        start_up();
    }
}
