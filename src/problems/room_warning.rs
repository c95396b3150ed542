//! A lookout warns one room while a teacher inspects one, and catches all in it unless warned.

use std::cmp::Reverse;

use itertools::Itertools;

use super::mixed::{Certificate, REFERENCE, STRATEGIES};
use super::reference::counted;
use super::{Input, Output, Problem, RECONSTRUCTED};
use crate::error::Result;
use crate::plugins::{Check, Dice};

pub(super) static PROBLEM: Problem = Problem {
    name: "room-warning",
    about: "How many students a teacher expects to catch when a lookout warns one room",
    source: "NFLSP12569",
    input: "`n`, then the students in each of n rooms",
    caveat: Some(RECONSTRUCTED),
    switches: &[STRATEGIES],
    answer,
    check,
};

fn read(input: &mut Input) -> Result<Vec<u64>> {
    let count = input.count("the number of rooms", 1)?;
    input.ints(count, "the students in a room", 0..=u64::MAX)
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let rooms = read(input)?;
    let bytes = if input.has(&STRATEGIES) { 128 } else { 32 };
    let _memory = input.budget().reserve(bytes * rooms.len() as u64)?;
    let Certificate { value, maximiser, minimiser } = solve(&rooms);
    output.line(format_args!("{value:.9}"));
    if input.has(&STRATEGIES) {
        output.line("room warned inspected");
        for (room, (warned, inspected)) in (1..).zip(minimiser.iter().zip(maximiser)) {
            input.budget().check()?;
            output.line(format_args!("{room} {warned:.12} {inspected:.12}"));
        }
    }
    Ok(())
}

/// Both keep to the fullest rooms. A room joins while it holds more than their value.
fn solve(rooms: &[u64]) -> Certificate {
    let fullest_first = (0u32..).zip(rooms).map(|(room, &students)| (Reverse(students), room));
    let mut used = Vec::new();
    let (mut value, mut inverses, mut lost) = (0.0, 0.0, 0.0);
    for (Reverse(students), room) in fullest_first.sorted_unstable() {
        if students as f64 <= value {
            break;
        }
        // Kahan's sum: a probability such as `1 - value / students` magnifies any error.
        let term = (students as f64).recip() - lost;
        lost = ((inverses + term) - inverses) - term;
        inverses += term;
        value = used.len() as f64 / inverses;
        used.push(room);
    }
    let (mut maximiser, mut minimiser) = (vec![0.0; rooms.len()], vec![0.0; rooms.len()]);
    for &room in &used {
        let students = rooms[room as usize] as f64;
        maximiser[room as usize] = students.recip() / inverses;
        minimiser[room as usize] = f64::max(0.0, 1.0 - value / students);
    }
    if used.is_empty() {
        (maximiser[0], minimiser[0]) = (1.0, 1.0);
    }
    Certificate { value, maximiser, minimiser }
}

fn check() -> Check {
    let instance = |dice: &mut Dice, size: u32| {
        counted(&dice.list(1..=size as usize + 2, 0..=size * size + 2))
    };
    PROBLEM.check_with(REFERENCE, instance, |input, trial| {
        let rooms = read(input)?;
        let caught = |inspected, warned| if inspected == warned { 0 } else { rooms[inspected] };
        solve(&rooms).compare(trial, |inspected, warned| caught(inspected, warned) as f64)
    })
}
