//! Values that can be looked up by one or two small things, such as `min(a, b) % 3` and whether
//! `a` and `b` are close.

use itertools::Itertools;

use super::expressions::terminals;
use super::read_off;
use crate::ordering::Ordered;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Op};
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;
use crate::pattern::search::{Bank, Defined, FormulaSearch, sample};

const SAMPLE: usize = 512;
/// How many expressions are cut down to a few values.
const SOURCES: usize = 120;
const MOST_PLACES: usize = 64;

/// An expression with few values, and those values on the sample.
struct LookupKey {
    formula: Expr,
    places: usize,
    row: Vec<u8>,
}

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    through(&FormulaSearch { cells, terminals: &terminals(cells), meter }, cells)
}

/// Chooses the keys on a search's cells, and reads the table off `all`.
pub(super) fn through(search: &FormulaSearch, all: &Cells) -> Option<Guess> {
    let FormulaSearch { cells, terminals, meter } = *search;
    let sample = sample::spread(cells, &(0..cells.len()).collect_vec(), SAMPLE, 0);
    let terminals = &terminals[..terminals.len().min(SOURCES)];
    let keys = keys(&FormulaSearch { terminals, ..*search }, &sample);
    let decides = |(one, other): &(&LookupKey, &LookupKey)| {
        let mut table = [None; MOST_PLACES];
        let places = one
            .row
            .iter()
            .zip(&other.row)
            .map(|(&a, &b)| usize::from(a) * other.places + usize::from(b));
        one.places * other.places <= MOST_PLACES.min(sample.len() / 6)
            && places.zip(&sample).all(|(at, &place)| {
                *table[at].get_or_insert(cells.values[place]) == cells.values[place]
            })
    };
    let pairs = keys
        .iter()
        .enumerate()
        .take_while(|_| !meter.is_spent())
        .flat_map(|(rank, one)| keys[..rank].iter().map(move |other| (one, other)));
    let smallest = pairs.filter(decides).take(2000).ordered_by(|(one, other)| {
        one.places * other.places + one.formula.size() + other.formula.size()
    });
    let guesses = smallest.take(4).filter_map(|(one, other)| {
        let index = &one.formula * other.places as i64 + &other.formula;
        let table = read_off(all, &index, one.places * other.places, &Expr::Int(0))?;
        Some(Guess::new(
            Kind::Expression,
            index.selects(table.into_iter().map(Option::unwrap_or_default)),
        ))
    });
    shortest(all, guesses).map(|fit| fit.guess)
}

/// Residues and caps of the cheapest expressions, after a key that says nothing.
fn keys(search: &FormulaSearch, sample: &[usize]) -> Vec<LookupKey> {
    let bank = Bank::new(search, sample, SOURCES, Defined::Everywhere);
    let cuts = (2..=6).map(|modulus| (Op::Mod, modulus)).chain((1..=3).map(|cap| (Op::Min, cap)));
    let cut =
        (0..bank.len().min(SOURCES)).cartesian_product(cuts).filter_map(|(entry, (op, by))| {
            let formula = op.of2(bank.formula(entry), by);
            let row = bank
                .row(entry)
                .iter()
                .map(|&value| u8::try_from(op.binary(value.into(), by)?).ok());
            let row: Vec<u8> = row.collect::<Option<_>>()?;
            let places = by as usize + usize::from(op == Op::Min);
            Some(LookupKey { formula, places, row })
        });
    let blank = LookupKey { formula: Expr::Int(0), places: 1, row: vec![0; sample.len()] };
    [blank].into_iter().chain(cut).unique_by(|key| key.row.clone()).collect()
}
