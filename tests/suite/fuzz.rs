//! Damaged input for each of our parsers. It may be refused, but nothing may panic or hang.
//!
//! `GRUNDY_FUZZ_SECONDS=600` goes on for so long, with new seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;
use grundy::matrix::{DecimalMark, Labels, Matrix, ReadOptions};
use grundy::pattern::{Data, DataOptions};
use grundy::{Budget, BundledGame, GameFile, Result, Setting, Tabulator, problems};

use crate::program::Folder;

type Reader<'a> = &'a dyn Fn(&str) -> Result<()>;

const ROUNDS: u64 = 3000;

/// What is put into an input, between spaces here.
const PIECES: &str = "( ) [ ] { } \" ' , : ; = == .. ..= - * ** / // % << \\ \\u{ /* */ # @ . \n \r \t \0 \
    ， “ 中 \u{feff} 0 1 -1 2.5 1e18 1e999 0x 9223372036854775807 -9223372036854775808 99999999999 \
    n k [] () '' true if else for in not and min( len( sorted( range( path( [::-1] [-1] to: split: \
    valid: canonical: start: define: play:Loopy play:Misere play:Scored octal: sg( multiset text | & -> ... [1] [,1] [1,] --- \\\\ \\begin{ \u{a0}000 P [[]] ,,";

const SETTINGS: [&str; 5] =
    ["n=0..=m + 2", "m=2,3", "n=[k * k for k in 1..4]", "n=3", "n=range(0, 9, 2)"];
const CLAIMS: [&str; 2] = ["sg(n + 1) != sg or losing", "all(sg(k) <= k for k in 0..n)"];
const NUMBERS: [&str; 3] =
    ["2\n3 2 1\n1 2\n2 3\n1 1 2\n", "3\n1 2\n1 3\n", "1\n4\n1 2 3 4\n5 6 7 8\n"];

fn damaged(random: &mut Rng, samples: &[&str]) -> String {
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let mut text: Vec<char> = samples[random.usize(..samples.len())].chars().collect();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=text.len());
        let end = text.len().min(start + random.usize(..6));
        let donor: Vec<char> = samples[random.usize(..samples.len())].chars().collect();
        match random.u8(..5) {
            0 => drop(text.drain(start..end)),
            1 => drop(text.splice(
                start..end,
                donor.iter().skip(random.usize(..donor.len())).take(20).copied(),
            )),
            2 => drop(text.splice(start..start, pieces[random.usize(..pieces.len())].chars())),
            // A word for a word more often leaves something that parses.
            _ => {
                let word = text[start..].iter().take_while(|c| c.is_alphanumeric()).count();
                text.splice(start..start + word, pieces[random.usize(..pieces.len())].chars());
            }
        }
    }
    text.into_iter().collect()
}

fn tabulate(file: &GameFile, settings: &[&str], budget: &Budget) -> Result<Tabulator> {
    let settings: Vec<Setting> = settings.iter().map(|text| text.parse()).collect::<Result<_>>()?;
    let mut tabulator = Tabulator::new(file, &settings, budget)?;
    tabulator.summary().map(|_| tabulator)
}

/// Damages one input and tries it. Tells whether it was accepted.
fn round(seed: u64, games: &[&str]) -> bool {
    let mut random = Rng::with_seed(seed);
    let budget = small_budget();
    let bash = || GameFile::bundled("bash");
    let problem = problems::all().nth(random.usize(..problems::all().count())).unwrap();
    let (samples, read): (&[&str], Reader<'_>) = match random.u8(..9) {
        0 => (&SETTINGS, &|text| tabulate(&bash()?, &[text], &budget).map(drop)),
        1 => (&CLAIMS, &|text| tabulate(&bash()?, &["n=0..5"], &budget)?.check(text).map(drop)),
        2 => (&NUMBERS, &|text| problem.answer(text, &[], &budget).map(drop)),
        3 => (&["0.77", "4.3F", "0.1[37]"], &|text| {
            tabulate(&GameFile::octal(text)?, &[], &budget).map(drop)
        }),
        _ => (games, &|text| tabulate(&GameFile::parse("fuzz.ron", text)?, &[], &budget).map(drop)),
    };
    attempt(seed, &damaged(&mut random, samples), read)
}

/// Reads a damaged data file as each kind, with any options. Tells whether any accepted it.
fn data_round(seed: u64, files: &[&str], folder: &Folder) -> bool {
    let (mut random, budget) = (Rng::with_seed(seed), small_budget());
    let (mut file, mut options) = (ReadOptions::default(), DataOptions::default());
    if random.bool() {
        file.header = random.choice([true, false]).filter(|_| random.bool());
        let labels = [Labels::None, Labels::Rows, Labels::Columns, Labels::Both];
        file.labels = random.choice(labels).filter(|_| random.bool());
        file.decimal = random.bool().then_some(DecimalMark::Comma);
        options.grid = random.choice([true, false]).filter(|_| random.bool());
    }
    options.file = file;
    let ty = random.choice(["[int]", "[(int, int)]", "[[int]]", "graph"]).unwrap();
    let at_file = |text: &str| {
        let path = folder.write("file", text).path("file");
        let setting: Setting = format!("x=@{}", path.display()).parse()?;
        let game = GameFile::parse("game.ron", &format!(r#"(state: ["x: {ty}"], moves: [])"#))?;
        Tabulator::new(&game, &[setting.with_read_options(file)], &budget).map(drop)
    };
    let readers: [Reader<'_>; 3] =
        [&at_file, &|text| Data::parse("data", text, options, &budget).map(drop), &|text| {
            Matrix::parse(text, file, &budget)?.solve(Default::default(), &budget).map(drop)
        }];
    let text = damaged(&mut random, files);
    readers.map(|read| attempt(seed, &text, read)).contains(&true)
}

fn small_budget() -> Budget {
    Budget::new().with_threads(1).with_max_memory(20 << 20).with_timeout(Duration::from_millis(15))
}

fn attempt(seed: u64, text: &str, read: Reader<'_>) -> bool {
    let began = Instant::now();
    let tried = catch_unwind(AssertUnwindSafe(|| read(text).map_err(|error| error.to_string())));
    let result = tried.unwrap_or_else(|_| panic!("seed {seed} panics on {text:?}"));
    assert!(
        began.elapsed() < Duration::from_secs(60),
        "seed {seed} ignores its timeout on {text:?}"
    );
    result.is_ok()
}

#[test]
fn damaged_inputs_are_read_or_refused() {
    let is_code = |line: &&str| !line.starts_with("//") && !line.trim_start().starts_with("about");
    let code = |game: BundledGame| {
        game.text.lines().filter(is_code).map(str::trim).collect::<Vec<_>>().join("\n")
    };
    let games: Vec<_> = BundledGame::all().map(code).collect();
    let games: Vec<_> = games.iter().map(String::as_str).collect();
    fuzz(|seed| round(seed, &games));
}

#[test]
fn damaged_data_files_are_read_or_refused() {
    let files = crate::files::cases().into_iter().map(|case| case.text).collect::<Vec<_>>();
    let (files, folder) = (files.iter().map(String::as_str).collect::<Vec<_>>(), Folder::new());
    fuzz(|seed| data_round(seed, &files, &folder));
}

fn fuzz(round: impl Fn(u64) -> bool) {
    let seconds = std::env::var("GRUNDY_FUZZ_SECONDS").ok().map(|seconds| seconds.parse().unwrap());
    let first = seconds.map_or(0, |_| fastrand::u64(..1 << 60));
    let began = Instant::now();
    let goes_on =
        |seed: &u64| seconds.map_or(*seed < ROUNDS, |seconds| began.elapsed().as_secs() < seconds);
    let accepted: Vec<_> = (first..).take_while(goes_on).map(round).collect();
    let (tried, read) = (accepted.len(), accepted.iter().filter(|&&accepted| accepted).count());
    println!("{tried} inputs, of which {read} were accepted");
    assert!(
        tried / 20 < read && read < tried / 2,
        "the damage is too heavy or too light: {read} of {tried}"
    );
}
