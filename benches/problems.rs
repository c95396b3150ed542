//! Each impartial contest problem on a worst case at its full limits, and huge trees.
//!
//! It times whole processes, and needs GNU `time` for their memory and `g++` for the rival.
//! `GRUNDY=PATH` times another build of the program.

mod common;
#[path = "common/contest.rs"]
mod contest;
#[path = "common/process.rs"]
mod process;
#[path = "common/rival.rs"]
mod rival;

use contest::counted;
use fastrand::Rng;
use itertools::Itertools;
use process::{Measured, grundy, measure};

fn tests(count: usize, mut test: impl FnMut() -> String) -> String {
    format!("{count}\n{}", (0..count).map(|_| test()).join(""))
}

/// The edges of a forest on `1..=vertices`, shuffled and renumbered but for vertex 1. A new tree
/// starts every `tree` vertices, and a parent is at most `reach` before its child.
fn edges(random: &mut Rng, vertices: usize, tree: usize, reach: usize) -> String {
    let mut numbers = (1..=vertices).collect_vec();
    random.shuffle(&mut numbers[1..]);
    let children = (0..vertices).filter(|child| child % tree > 0);
    let mut edges = children.map(|v| (v - random.usize(1..=reach.min(v % tree)), v)).collect_vec();
    random.shuffle(&mut edges);
    edges.iter().map(|&(u, v)| format!("{} {}\n", numbers[u], numbers[v])).join("")
}

const TREE: &str = "1999 2000 2000\n";

fn problems(random: &mut Rng) -> Vec<(&'static str, &'static str, String)> {
    const E18: u64 = 10u64.pow(18);
    let primes = primal::Primes::all().take_while(|&prime| prime <= 1_000_000).collect_vec();
    let forest = |random: &mut Rng| format!("100000 99998\n{}", edges(random, 100_000, 50_000, 3));
    let complete = (1..=15).flat_map(|x| (x + 1..=15).map(move |y| format!("{x} {y}\n"))).join("");
    vec![
        ("fib-tree", "n = 2000, rows of 8192", TREE.into()),
        ("fib-tree --exact", "the same", TREE.into()),
        (
            "fib-stones",
            "10^5 queries to 10^18",
            tests(100_000, || format!("1 {}\n", random.u64(1..=E18))),
        ),
        ("pebbles", "10 rows of 1000", tests(10, || counted((0..1000).map(|i| i / 50)))),
        ("tree-cut", "a path of 10^5", format!("100000\n{}", edges(random, 100_000, 100_000, 1))),
        (
            "e-and-d",
            "20 tests of 2·10^4 heaps",
            tests(20, || counted((0..20_000).map(|_| random.u32(1..=2_000_000_000)))),
        ),
        (
            "prime-take",
            "2·10^5 primes to 10^6",
            counted((0..200_000).map(|_| random.choice(&primes).unwrap())),
        ),
        ("ancestor-delete", "4 deep trees of 5·10^4", tests(2, || forest(random))),
        ("candy-piles", "10^5 piles", counted((0..100_000).map(|_| random.u32(1..=1_000_000_000)))),
        (
            "split-beans",
            "10 tests of 21 jars",
            tests(10, || counted((0..21).map(|_| random.u32(1..=10_000)))),
        ),
        ("dag-count", "15 vertices, all 105 edges", format!("15 105\n{complete}")),
    ]
}

fn main() {
    let (grundy, mut random) = (&grundy(), Rng::with_seed(1));
    println!("| Command | Input | Time | Peak memory |\n| --- | --- | --- | --- |");
    let row = |command: &str, what: &str, input: &str| {
        let Measured { time, memory, .. } = measure(grundy, command, input);
        println!("| `{command}` | {what} | {time:.0} ms | {memory:.0} MB |");
    };
    for (name, what, input) in problems(&mut random) {
        row(&format!("problem {name}"), what, &input);
    }
    for (what, reach) in [("a path of 10^6", 1), ("a random tree of 10^6", usize::MAX)] {
        let input = edges(&mut random, 1_000_000, 1_000_000, reach);
        row("solve tree-cut g=@input", what, &input);
        row("solve ancestor-delete g=@input", what, &input);
    }
    row("solve fibonacci-tree p=1999 q=2000 n=2000", "none", "");

    let rival = rival::in_cpp("fib_tree");
    let input = TREE.repeat(50);
    let (ours, theirs) = (measure(grundy, "problem fib-tree", &input), measure(&rival, "", &input));
    assert_eq!(ours.output, theirs.output);
    println!(
        "\n| One Fibonacci tree, modulo 10^18 | Plain C++ | Speed ratio |\n| --- | --- | --- |"
    );
    let [ours, theirs] = [ours, theirs].map(|measured| measured.time / 50.0);
    println!("| {ours:.1} ms | {theirs:.1} ms | {:.2} |", theirs / ours);
}
