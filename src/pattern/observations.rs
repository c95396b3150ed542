//! What is true of a table so far, for when its values have no law.

use itertools::Itertools;

use super::cells::Cells;
use super::detectors::heaps;
use super::formula::{Op, Ty};
use super::wording::bracketed;
use super::{Law, Status};
use crate::lang::Value;
use crate::plugins::heap::walsh_hadamard;
use crate::table::{Cell, Quantity, Table};

/// How many zeros are listed.
const MOST_LISTED: usize = 12;
/// A sparse space is told of if at most one value in so many is rare.
const SPARSENESS: usize = 4;

/// `cells` are the smaller cells of the table, if it has any that formulas can take.
pub(super) fn of(table: &Table, cells: Option<&Cells>) -> Vec<String> {
    let axes = bracketed(table.axes().iter().map(|axis| axis.name()));
    let at = |cell: &Cell| bracketed(cell.point().iter());
    let largest = table
        .cells()
        .filter(|cell| cell.entry().number().is_some())
        .min_by_key(|cell| std::cmp::Reverse(cell.entry().number()));
    let largest = largest.map(|cell| {
        format!("The largest value is {}, first at {axes} = {}.", cell.entry(), at(&cell))
    });
    let numbers = cells.filter(|cells| cells.ty == Ty::Int);
    let sparse = numbers
        .filter(|_| table.quantity() == Quantity::Sg)
        .and_then(|cells| sparse_space(cells, &axes));
    let all = [
        Some(zeros(table, &axes, at)),
        largest,
        numbers.and_then(growth),
        sparse,
        numbers.and_then(|cells| separation(cells, table)),
        cells.and_then(|cells| symmetry(cells, table)),
    ];
    all.into_iter().flatten().filter(|_| !table.is_empty() && !table.axes().is_empty()).collect()
}

/// Where a law that is right throughout the table goes wrong.
pub(super) fn of_refuted(law: &Law) -> Option<String> {
    let Status::Refuted { counterexample } = law.status() else { return None };
    Some(of_failure(law, "fails beyond it", counterexample))
}

/// That a law of the table does something at a point.
pub(super) fn of_failure(law: &Law, failure: &str, point: &[Value]) -> String {
    let (axes, point) = (bracketed(law.claim.axes.iter()), bracketed(point.iter()));
    let sentence = law.sentence.replacen("The ", "the ", 1);
    format!("A law of the table {failure} at {axes} = {point}. Within the table, {sentence}")
}

fn zeros(table: &Table, axes: &str, at: impl Fn(&Cell) -> String) -> String {
    let what = if matches!(table.quantity(), Quantity::Sg | Quantity::Outcome) {
        "losing"
    } else {
        "zero"
    };
    let zeros = || table.cells().filter(|cell| cell.entry().is_zero());
    let (count, listed) =
        (zeros().count(), zeros().take(MOST_LISTED).map(|cell| at(&cell)).unique().join(", "));
    let more = zeros()
        .skip(MOST_LISTED)
        .last()
        .map(|last| format!(", ..., {}", at(&last)))
        .unwrap_or_default();
    match count {
        0 => format!("No cell is {what}."),
        1 => format!("Only {axes} = {listed} is {what}."),
        _ => format!("{count} of {} cells are {what}: {axes} = {listed}{more}.", table.len()),
    }
}

/// The largest value in ever longer starts of a sequence.
fn growth(cells: &Cells) -> Option<String> {
    let ends = [8, 4, 2, 1].map(|share| cells.len() / share);
    let record = |end: usize| {
        Some(format!("{} up to {}", cells.values[..end].iter().max()?, cells.number(end - 1, 0)))
    };
    let is_sequence = cells.domains.len() == 1 && !cells.has_lists() && cells.len() >= 32;
    is_sequence.then(|| {
        format!("The largest value grows so: {}.", ends.into_iter().filter_map(record).format(", "))
    })
}

/// A mask of bits under which few values have even parity.
fn sparse_space(cells: &Cells, axis: &str) -> Option<String> {
    cells.sequence_start()?;
    let largest = usize::try_from(*cells.values.iter().max()?)
        .ok()
        .filter(|most| (4..1 << 16).contains(most))?;
    let mut counts = vec![0; (largest + 1).next_power_of_two()];
    cells.values.iter().for_each(|&value| counts[value as usize] += 1);
    let (surplus, mask) = walsh_hadamard(counts).into_iter().zip(0i64..).min()?;
    let count = (cells.len() as i64 + surplus) as usize / 2;
    let is_rare = |value: &i64| (value & mask).count_ones().is_multiple_of(2);
    let last = cells.number(cells.values.iter().rposition(is_rare)?, 0);
    (count * SPARSENESS <= cells.len() && cells.len() >= 200).then(|| {
        format!(
            "There is a sparse space: of the first {} values only {count} have an even number of 1 bits \
             under the mask {mask:#b}, the last at {axis} = {last}.",
            cells.len()
        )
    })
}

fn symmetry(cells: &Cells, table: &Table) -> Option<String> {
    let is_mirrored = |&[one, other]: &[usize; 2]| {
        let agrees = |place| {
            let (mut mirror, value) = cells.cell(place);
            mirror.swap(one, other);
            cells.value_at(&mirror).is_none_or(|found| found == value)
        };
        cells.len() == table.len() && cells.is_symmetric(one, other) && (0..cells.len()).all(agrees)
    };
    let [one, other] = cells.number_axes().into_iter().array_combinations().find(is_mirrored)?;
    Some(format!(
        "The table is symmetric in {} and {}.",
        table.axes()[one].name(),
        table.axes()[other].name()
    ))
}

/// That the table follows from one line along each axis.
fn separation(cells: &Cells, table: &Table) -> Option<String> {
    let are_numbers = table.axes().iter().all(|axis| axis.is_numeric());
    let (op, anchor) =
        heaps::separation(cells).filter(|_| are_numbers && cells.len() == table.len())?;
    let line = |free: usize| {
        let at = |(axis, name): (usize, &str)| match axis == free {
            true => name.to_owned(),
            false => anchor[axis].items()[0].to_string(),
        };
        bracketed(table.axes().iter().map(|axis| axis.name()).enumerate().map(at))
    };
    let joint = match op {
        Op::Xor => "XOR",
        Op::Add => "sum",
        _ => "nim product",
    };
    let lines = (0..anchor.len()).map(line).join(" and ");
    Some(format!("Each value is the {joint} of those at {lines}."))
}
