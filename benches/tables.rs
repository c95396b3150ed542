//! Game files on the `memo` engine and on the shape plugins, beside hand-written C++; and the
//! memory and the start-up time of tables. It prints the tables of `docs/benchmarks/tables.md`.
//! It needs GNU `time` and `g++`.

mod common;
#[path = "common/process.rs"]
mod process;
#[path = "common/race.rs"]
mod race;
#[path = "common/rival.rs"]
mod rival;

use std::process::Command;

use common::best_time;
use grundy::{Budget, Engine, GameFile, Setting, Summary, Tabulator};
use process::grundy;
use race::{FIBONACCI_NIM, WYTHOFF, Work, is_wanted, race};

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

const RECTANGLES: Work = Work {
    name: "Cut a rectangle in two",
    state: r#""w", "h""#,
    rest: r#"moves: [(for: "x in 3..=w - 3", split: "[(x, h), (w - x, h)]"),
        (for: "y in 3..=h - 3", split: "[(w, y), (w, h - y)]")]"#,
    axes: |most| format!("w=1..={most} h=1..={most}"),
    rival: "rectangles",
};
const CUBOIDS: Work = Work {
    name: "Cut a cuboid in eight",
    state: r#""a", "b", "c""#,
    rest: r#"moves: [(for: "i in 1..a, j in 1..b, k in 1..c",
        split: "[(x, y, z) for x in [i, a - i] for y in [j, b - j] for z in [k, c - k]]")]"#,
    axes: |most| format!("a=1..={most} b=1..={most} c=1..={most}"),
    rival: "cuboids",
};
const CRAM: Work = Work {
    name: "Cram on every bit mask",
    state: r#""empty""#,
    rest: r#"moves: [(for: "i in 0..24, domino in [3 << i, 17 << i]",
        if: "(i % 4 < 3 or domino > 3 << i) and empty & domino == domino", to: "empty - domino")]"#,
    axes: |rows| format!("empty=0..{}", 1 << (4 * rows)),
    rival: "cram",
};
const TRIPLES: Work = Work {
    name: "Take three coins, a sparse mask",
    state: r#""coins""#,
    rest: r#"moves: [(for: "i in 0..bit_length(coins), shape in [7 << i, 21 << i]",
        if: "coins & shape == shape", to: "coins - shape")], start: "2 ** n - 1""#,
    axes: |places| format!("n={places}"),
    rival: "triples",
};
const WORDS: Work = Work {
    name: "Erase letters of a word",
    state: r#""s: text""#,
    rest: r#"start: "join(['ab'[bits >> i & 1] for i in 0..n])", moves: [(for: "i in 0..len(s)", to: "s[:i] + s[i + 1:]"),
        (for: "i in 1..len(s)", if: "s[i - 1] != s[i]", to: "s[:i - 1] + s[i + 1:]")]"#,
    axes: |length| format!("n={length} bits=0..{}", 1 << length),
    rival: "words",
};

impl Work {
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
    let others = [
        (&RECTANGLES, 800),
        (&CUBOIDS, 40),
        (&CRAM, 6),
        (&TRIPLES, 32),
        (&WORDS, 18),
        (&CHOMP, 10),
    ];
    if is_wanted("memo") {
        for rows in [&memo[..], &others] {
            race(
                "tables",
                &rows.iter().map(|&(work, size)| (work, size, "memo")).collect::<Vec<_>>(),
            );
        }
    }
    let shapes = [
        (&WYTHOFF, 1536, "rays"),
        (&DIVIDE, 1600, "some-fields"),
        (&FIBONACCI_NIM, 2400, "growing"),
        (&HALF, 120_000, "window"),
    ];
    if is_wanted("shapes") {
        race("tables", &shapes);
    }
    if is_wanted("growth") {
        growth(&shapes);
    }
    if is_wanted("memory") {
        memory();
        start_up();
    }
}
