//! Other questions than the value: game files beside hand-written C++, and games written in Rust
//! beside the search that one would write by hand. It needs GNU `time` and `g++`.

mod common;
#[path = "common/process.rs"]
mod process;
#[path = "common/race.rs"]
mod race;
#[path = "common/rival.rs"]
mod rival;

use std::collections::{HashMap, VecDeque};

use common::best_time;
use grundy::{Engine, Flow, Game, Outcome, Play, Sink, Solver};
use race::{Work, is_wanted, race};

const SQUARES: Work = Work {
    name: "Subtract a square",
    state: r#""n""#,
    rest: r#"moves: [(for: "k in 1..=isqrt(n)", to: "n - k * k")]"#,
    axes: |most| format!("n=0..={most} --show outcome"),
    rival: "squares",
};
const WYTHOFF: Work =
    Work { axes: |side| format!("a=0..{side} b=0..{side} --show outcome"), ..race::WYTHOFF };
const MISERE_WYTHOFF: Work =
    Work { axes: |side| format!("a=0..{side} b=0..{side} --misere"), rival: "misere", ..WYTHOFF };
const REMOTENESS: Work = Work {
    axes: |side| format!("a=0..{side} b=0..{side} --show remoteness"),
    rival: "remoteness",
    ..WYTHOFF
};
const FIBONACCI_NIM: Work =
    Work { axes: |most| format!("n=0..={most} cap=0..=n --misere"), ..race::FIBONACCI_NIM };
const COIN_ROW: Work = Work {
    name: "A row of coins, scored",
    state: r#""l", "r""#,
    rest: r#"play: Scored, define: ["coin(i) = i * i % 97"], moves: [
        (if: "l < r", to: "(l + 1, r)", score: "coin(l)"), (if: "l < r", to: "(l, r - 1)", score: "coin(r - 1)")]"#,
    axes: |length| format!("l=0..={length} r=l..={length}"),
    rival: "coins",
};
const REFILLS: Work = Work {
    name: "Two heaps with refills, loopy",
    state: r#""a", "b""#,
    rest: r#"play: Loopy, moves: [(for: "k in [1, 5]", to: "(a - k, b)"), (for: "k in [1, 5]", to: "(a, b - k)"),
        (if: "b % 6 == 2", to: "(a, b + 1)")]"#,
    axes: |side| format!("a=0..{side} b=0..{side}"),
    rival: "refills",
};

/// Wythoff's game.
struct Queen;

fn queen_moves((a, b): (u32, u32)) -> impl Iterator<Item = (u32, u32)> {
    let straight = (0..a).map(move |a| (a, b)).chain((0..b).map(move |b| (a, b)));
    straight.chain((1..=a.min(b)).map(move |k| (a - k, b - k)))
}

impl Game for Queen {
    type Position = (u32, u32);

    fn moves(&self, &from: &(u32, u32), sink: &mut impl Sink<(u32, u32)>) -> Flow {
        queen_moves(from).try_for_each(|to| sink.to(to))
    }
}

fn queen_by_hand(from: (u32, u32), known: &mut HashMap<(u32, u32), u64>) -> u64 {
    if let Some(&value) = known.get(&from) {
        return value;
    }
    let mut seen = vec![false; 2 * (from.0 + from.1) as usize + 1];
    queen_moves(from).for_each(|to| seen[queen_by_hand(to, known) as usize] = true);
    let value = seen.iter().take_while(|&&seen| seen).count() as u64;
    known.insert(from, value);
    value
}

struct MisereKayles;

fn kayles_moves(row: u8) -> impl Iterator<Item = [u8; 2]> {
    let left = (1..=row.min(2)).map(move |taken| row - taken);
    left.flat_map(|left| (0..=left / 2).map(move |small| [small, left - small]))
}

impl Game for MisereKayles {
    type Position = u8;

    fn moves(&self, &row: &u8, sink: &mut impl Sink<u8>) -> Flow {
        kayles_moves(row).try_for_each(|parts| sink.split(&parts))
    }

    fn play(&self) -> Play {
        Play::Misere
    }
}

/// Whether the mover wins these sorted rows. It stops at the first winning move.
fn kayles_by_hand(rows: Vec<u8>, known: &mut HashMap<Vec<u8>, bool>) -> bool {
    if let Some(&wins) = known.get(&rows) {
        return wins;
    }
    let mut moves = (0..rows.len()).flat_map(|i| kayles_moves(rows[i]).map(move |to| (i, to)));
    let wins = rows.is_empty()
        || moves.any(|(i, parts)| {
            let mut next = [&rows[..i], &parts, &rows[i + 1..]].concat();
            next.retain(|&row| row > 0);
            next.sort_unstable();
            !kayles_by_hand(next, known)
        });
    known.insert(rows, wins);
    wins
}

/// A graph with cycles: from `n` to three places that look random, or to none.
struct Maze(u32);

impl Maze {
    fn exits(&self, from: u32) -> impl Iterator<Item = u32> {
        let scrambled = move |k: u32| (from ^ k).wrapping_mul(0x9e37_79b9).rotate_left(11 + k);
        (0..if from % 16 == 15 { 0 } else { 3 })
            .map(move |k| scrambled(k).wrapping_add(k + 1) % self.0)
    }

    /// Retrograde analysis on arrays, which the numbered positions allow.
    fn by_hand(&self) -> Outcome {
        let mut earlier = vec![Vec::new(); self.0 as usize];
        (0..self.0)
            .for_each(|n| self.exits(n).for_each(|to| earlier[to as usize].push(n as usize)));
        let mut open: Vec<_> = (0..self.0).map(|n| self.exits(n).count()).collect();
        let mut outcomes = vec![Outcome::Draw; open.len()];
        let ends = (0..open.len()).filter(|&n| open[n] == 0);
        let mut queue: VecDeque<_> = ends.map(|n| (n, Outcome::Loss)).collect();
        while let Some((n, outcome)) = queue.pop_front() {
            outcomes[n] = outcome;
            for &from in &earlier[n] {
                if open[from] > 0 {
                    open[from] = if outcome == Outcome::Loss { 0 } else { open[from] - 1 };
                    let found = Outcome::losing_if(outcome == Outcome::Win);
                    queue.extend((open[from] == 0).then_some((from, found)));
                }
            }
        }
        outcomes[0]
    }
}

impl Game for Maze {
    type Position = u32;

    fn moves(&self, &from: &u32, sink: &mut impl Sink<u32>) -> Flow {
        self.exits(from).try_for_each(|to| sink.to(to))
    }

    fn play(&self) -> Play {
        Play::Loopy
    }
}

fn row<T: PartialEq + std::fmt::Debug>(
    job: &str,
    rival: &str,
    ours: impl FnMut() -> T,
    theirs: impl FnMut() -> T,
) {
    let ((our_answer, ours), (their_answer, theirs)) = (best_time(ours), best_time(theirs));
    assert_eq!(our_answer, their_answer);
    let ratio = theirs.as_secs_f64() / ours.as_secs_f64();
    let [ours, theirs] = [ours, theirs].map(|time| time.as_millis());
    println!("| {job} | {ours} ms | {rival} | {theirs} ms | {ratio:.2} |");
}

fn main() {
    let rows = [
        (&SQUARES, 8_000_000),
        (&WYTHOFF, 4000),
        (&MISERE_WYTHOFF, 4000),
        (&FIBONACCI_NIM, 6000),
        (&REMOTENESS, 600),
        (&COIN_ROW, 4000),
        (&REFILLS, 3000),
    ];
    if is_wanted("files") {
        race("play", &rows.map(|(work, size)| (work, size, "auto")));
    }
    if is_wanted("growth") {
        let larger =
            [(&SQUARES, 80_000_000), (&WYTHOFF, 12_650), (&COIN_ROW, 12_650), (&REFILLS, 9486)];
        race("play", &larger.map(|(work, size)| (work, size, "auto")));
    }
    if is_wanted("rust") {
        games_in_rust();
    }
}

fn games_in_rust() {
    println!("| job | time | rival | its time | speed ratio |\n| --- | --- | --- | --- | --- |");
    for engine in [Engine::Memo, Engine::Graph] {
        row(
            &format!("Wythoff (200, 200), `{engine}`"),
            "recursion with a `HashMap`",
            || Solver::new(Queen).with_engine(engine.clone()).value(&(200, 200)).unwrap().0,
            || queen_by_hand((200, 200), &mut HashMap::new()),
        );
    }
    row(
        "Misère Kayles, rows 1 to 50",
        "recursion on sorted rows",
        || {
            let mut solver = Solver::new(MisereKayles);
            (1..=50).map(|row| solver.outcome(&row).unwrap() == Outcome::Win).collect::<Vec<_>>()
        },
        || {
            let mut known = HashMap::new();
            (1..=50).map(|row| kayles_by_hand(vec![row], &mut known)).collect()
        },
    );
    row(
        "Loopy graph of a million positions",
        "retrograde analysis on arrays",
        || Solver::new(Maze(1_000_000)).outcome(&0).unwrap(),
        || Maze(1_000_000).by_hand(),
    );
}
