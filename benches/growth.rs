//! How time and memory grow with each kind of input and output, at a large size and ten times it.
//!
//! It measures whole processes with GNU `time`. `GRUNDY=PATH` measures another build of the
//! program, and an argument keeps the rows that have it in their name.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use itertools::Itertools;

/// A job of size `n`. In its commands `N` stands for that size, and `input` for its file.
struct Job {
    name: &'static str,
    size: usize,
    input: fn(usize) -> String,
    /// A command that is run first, and not measured.
    before: Option<&'static str>,
    command: &'static str,
}

fn reading(
    name: &'static str,
    size: usize,
    command: &'static str,
    input: fn(usize) -> String,
) -> Job {
    Job { name, size, input, before: None, command }
}

fn running(name: &'static str, size: usize, command: &'static str) -> Job {
    reading(name, size, command, |_| String::new())
}

fn resuming(name: &'static str, size: usize, command: &'static str) -> Job {
    Job { before: Some(command), ..running(name, size, command) }
}

fn each(n: usize, item: impl Fn(usize) -> String) -> String {
    (1..=n).map(item).join("")
}

fn game(fields: &str, to: &str) -> String {
    format!(r#"Game(state: ["n"], {fields} moves: [(to: "{to}")])"#)
}

fn game_files() -> Vec<Job> {
    const TABLE: &str = "table input n=0..100 --summary";
    vec![
        reading("Rules of a game file", 5000, TABLE, |n| {
            format!("(state: [\"n\"], moves: [{}])", each(n, |i| format!("(to: \"n - {i}\"),\n")))
        }),
        reading("Params", 5000, TABLE, |n| {
            game(&format!("params: {{{}}},", each(n, |i| format!("\"p{i}\": {i},\n"))), "n - p1")
        }),
        reading("Defines, each calling the next", 5000, TABLE, |n| {
            let chain = each(n, |i| format!("\"f{i}(x) = f{}(x) + c{i}\", \"c{i} = 0\",\n", i + 1));
            game(
                &format!("define: [{chain} \"f{}(x) = 1\"],", n + 1),
                &format!("n - f{}(n)", n - n / 8),
            )
        }),
        reading("Items of a written list", 50_000, TABLE, |n| {
            game(&format!("params: {{\"xs\": [{}]}},", each(n, |i| format!("{i},"))), "n - xs[0]")
        }),
        reading("Nodes of a `graph` field", 10_000, "table input --summary", |n| {
            format!(
                "(graph: {{{}}})",
                each(n, |i| format!("\"{i}\": [\"{}\", \"{}\"],\n", i + 1, i + 2))
            )
        }),
        reading("Levels of nesting, in 500 rules", 39, TABLE, |n| {
            let rule = format!("(to: \"{}n - 1{}\"),", "0 + (".repeat(n), ")".repeat(n));
            format!("(state: [\"n\"], moves: [{}])", rule.repeat(500))
        }),
        reading("Depth of recursion", 19_000, "table input n=0..10 --summary", |n| {
            game(r#"define: ["f(d) = 1 if d == 0 else f(d - 1)"],"#, &format!("n - f({n} + n)"))
        }),
        reading("Items of a computed list", 1_000_000, "table input n=1", |n| {
            game("", &format!("n - 1 - sorted([(x * 7919 + n) % {n} for x in 0..{n}])[0]"))
        }),
    ]
}

fn data_files() -> Vec<Job> {
    const DATA: &str = "pattern --data input --effort 0";
    let tree = |n| format!("{}\n{}", n + 1, each(n, |i| format!("{} {}\n", i.div_ceil(2), i + 1)));
    let heaps = |n| each(n, |i| format!("{}\n", i * 7919 % 100_003 + 1));
    let payoffs = |n| each(n, |i| format!("{},{},{}\n", i % 1000, 1000 - i % 1000, i * 7 % 1000));
    vec![
        reading("Edges of an edge list", 100_000, "solve tree-cut g=@input", tree),
        reading("Numbers of a `@FILE`, as one list", 100_000, "solve misere-nim @input", heaps),
        reading("Numbers of a `@FILE`, as a sum", 30_000, "solve nim @input", heaps),
        reading("Rows of a matrix file", 10_000, "matrix input", payoffs),
        reading("Rows of a matrix in brackets", 10_000, "matrix input", |n| {
            format!("[{}]", each(n, |i| format!("[{}, {}], ", i % 1000, 1000 - i % 1000)))
        }),
        reading("Values of `--data`, on one line", 100_000, DATA, |n| {
            each(n, |i| format!("{}, ", i % 7))
        }),
        reading("Values of `--data`, as CSV", 100_000, DATA, |n| {
            format!("n,sg\n{}", each(n, |i| format!("{i},{}\n", i % 7)))
        }),
        reading("Values of `--data`, as `sg[3] = 2`", 100_000, DATA, |n| {
            each(n, |i| format!("sg[{i}] = {}\n", i % 7))
        }),
        reading("Rows of a `--data` grid", 30_000, DATA, |n| {
            format!("a\\b | 0 1 2\n{}", each(n, |i| format!("{i} | {} 0 1\n", i % 7)))
        }),
        reading("Edges of a problem's input", 300_000, "problem tree-cut input", tree),
        resuming(
            "Rows of a sweep that is read again",
            2000,
            "sweep bash m=1..=N --heaps 8 -o rows.csv",
        ),
        resuming(
            "Heaps of a checkpoint",
            1_000_000,
            "table subtract-a-square n=0..N --summary --checkpoint run",
        ),
    ]
}

fn tables() -> Vec<Job> {
    vec![
        running("Cells of a summary", 10_000_000, "table kayles n=0..N --summary"),
        running("Cells as `text`", 1_000_000, "table kayles n=0..N"),
        running("Cells as `csv`", 1_000_000, "table kayles n=0..N --format csv"),
        running("Cells as `json`", 1_000_000, "table kayles n=0..N --format json"),
        running("Cells as `bfile`", 1_000_000, "table kayles n=0..N --format bfile"),
        running("Cells as `markdown`", 1_000_000, "table kayles n=0..N --format markdown"),
        running("Cells as `latex`", 1_000_000, "table kayles n=0..N --format latex"),
        running("Cells as `array`", 1_000_000, "table kayles n=0..N --format array"),
        running("Cells as `--runs`", 200_000, "table kayles n=0..N --runs"),
        running("Values of a `--histogram`", 200_000, "table nim n=0..N --histogram"),
        running("Cells that a claim is tried in", 200_000, "check kayles n=0..N --claim sg<9"),
    ]
}

/// CPU time in seconds, the system's included, and peak memory in MB.
fn cost(program: &Path, job: &Job, size: usize) -> (f64, f64) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), (job.input)(size)).unwrap();
    let run = |command: &str| {
        let arguments = command.replace('N', &size.to_string());
        let mut timed = Command::new("time");
        timed.args(["-f", "%U %S %M"]).arg(program).args(arguments.split_whitespace());
        let timed = timed.current_dir(folder.path()).stdout(Stdio::null());
        let ran = timed.output().expect("GNU time is installed");
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.success(), "{arguments}: {said}");
        let figures = said.lines().last().unwrap().split(' ').map(|x| x.parse::<f64>().unwrap());
        let (user, system, kibibytes) = figures.collect_tuple().unwrap();
        (user + system, kibibytes * 1024e-6)
    };
    job.before.map(run);
    run(job.command)
}

fn main() {
    let program = env::var_os("GRUNDY").unwrap_or(env!("CARGO_BIN_EXE_grundy").into());
    let program = PathBuf::from(program);
    let wanted = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| What grows | n | CPU time at n | at 10n | Peak memory at n | at 10n |");
    println!("| --- | --- | --- | --- | --- | --- |");
    let jobs = [game_files(), data_files(), tables()].into_iter().flatten();
    for job in jobs.filter(|job| job.name.contains(&wanted)) {
        let [(time, memory), (more_time, more_memory)] =
            [job.size, 10 * job.size].map(|size| cost(&program, &job, size));
        let Job { name, size, .. } = job;
        println!(
            "| {name} | {size} | {time:.2} s | {more_time:.2} s | {memory:.0} MB | {more_memory:.0} MB |"
        );
    }
}
