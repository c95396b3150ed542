//! Drawing and printing a table that is already solved.

mod common;

use std::io::{self, BufWriter, Write};

use common::best_time;
use grundy::plot::{Medium, Plot};
use grundy::{Budget, Format, GameFile, Layout, Result, Table, Tabulator};

/// Counts what is written, and keeps none of it.
struct Counter(usize);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += std::hint::black_box(bytes).len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The bytes that `write` writes, and its milliseconds.
fn measure(write: impl Fn(&mut Counter) -> Result<()>) -> Result<(usize, f64)> {
    let (bytes, time) = best_time(|| {
        let mut out = Counter(0);
        write(&mut out).map(|()| out.0)
    });
    Ok((bytes?, time.as_secs_f64() * 1e3))
}

fn solve(arguments: &str) -> Result<Table> {
    let mut words = arguments.split(' ');
    let file = GameFile::load(words.next().unwrap_or_default())?;
    let settings = words.map(str::parse).collect::<Result<Vec<_>>>()?;
    Tabulator::new(&file, &settings, &Budget::new())?.table()
}

fn pictures() -> Result<()> {
    let terminal = Medium::terminal(120, 50, true);
    println!("| table | cells | PNG | SVG | page | terminal |");
    println!("| --- | --: | --: | --: | --: | --: |");
    for arguments in [
        "0.6 n=0..1e5",
        "0.6 n=0..1e6",
        "wythoff a=0..1000 b=0..1000",
        "wythoff a=0..4000 b=0..4000",
    ] {
        let table = solve(arguments)?;
        print!("| `{arguments}` | {} ", table.len());
        for medium in [Medium::Png, Medium::Svg, Medium::Html, terminal] {
            let (bytes, ms) = measure(|out| Plot::new(&table).write(out, medium).map(drop))?;
            print!("| {ms:.0} ms, {} kB ", bytes / 1000);
        }
        println!("|");
    }
    Ok(())
}

fn formats() -> Result<()> {
    const SIDE: usize = 3000;
    let table = solve(&format!("wythoff a=0..{SIDE} b=0..{SIDE}"))?;
    let values: Vec<_> = table.entries().filter_map(|entry| entry.number()).collect();
    let (_, rival) = measure(|out| {
        let mut out = BufWriter::new(out);
        for (a, row) in values.chunks(SIDE).enumerate() {
            row.iter().enumerate().try_for_each(|(b, sg)| writeln!(out, "{a},{b},{sg}"))?;
        }
        Ok(out.flush()?)
    })?;
    println!("| output | ns a cell | speed beside the loop |\n| --- | --: | --: |");
    let row = |name: &str, ms: f64| {
        println!("| {name} | {:.2} | {:.1}× |", ms * 1e6 / table.len() as f64, rival / ms);
    };
    row("a `writeln!` loop that prints CSV", rival);
    for format in [Format::Csv, Format::Json, Format::Text, Format::Array] {
        row(format.name(), measure(|out| table.write(out, &Layout::new(format)))?.1);
    }
    row("`--summary`", measure(|out| table.summary().write(out, Format::Json))?.1);
    Ok(())
}

fn main() -> Result<()> {
    pictures()?;
    println!();
    formats()
}
