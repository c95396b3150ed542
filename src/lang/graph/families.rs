//! The built-in families of graphs.

use itertools::Itertools;

use super::stored::{build, check_size};
use crate::error::{Error, Result};
use crate::lang::{Arena, Word};

/// The argument as a count, if it is at least `least` and could be a graph's.
fn count(function: &str, name: &str, given: Word, least: Word) -> Result<u32> {
    if given < least {
        let message = format!("`{function}` needs {name} to be at least {least}, not {given}");
        return Err(Error::bad_input(message));
    }
    check_size(given as u128)?;
    Ok(given as u32)
}

pub(super) fn path(arena: &mut Arena, n: Word) -> Result<Word> {
    let n = count("path", "n", n, 0)?;
    build(arena, 0..n, (1..n).map(|v| (v - 1, v)))
}

pub(super) fn cycle(arena: &mut Arena, n: Word) -> Result<Word> {
    let n = count("cycle", "n", n, 3)?;
    build(arena, 0..n, (0..n).map(|v| (v, (v + 1) % n)))
}

pub(super) fn star(arena: &mut Arena, n: Word) -> Result<Word> {
    let n = count("star", "n", n, 0)?;
    build(arena, 0..n + 1, (1..=n).map(|leaf| (0, leaf)))
}

pub(super) fn complete(arena: &mut Arena, n: Word) -> Result<Word> {
    let n = count("complete", "n", n, 0)?;
    check_size(u128::from(n) * u128::from(n + 1) / 2)?;
    build(arena, 0..n, (0..n).flat_map(|u| (u + 1..n).map(move |v| (u, v))))
}

pub(super) fn bipartite(arena: &mut Arena, m: Word, n: Word) -> Result<Word> {
    let (m, n) = (count("bipartite", "m", m, 0)?, count("bipartite", "n", n, 0)?);
    check_size(u128::from(m) * u128::from(n))?;
    build(arena, 0..m + n, (0..m).cartesian_product(m..m + n))
}

pub(super) fn grid(arena: &mut Arena, m: Word, n: Word) -> Result<Word> {
    let (m, n) = (count("grid", "m", m, 0)?, count("grid", "n", n, 0)?);
    check_size(u128::from(m) * u128::from(n))?;
    let across = (0..m * n).filter(|cell| cell % n != 0).map(|cell| (cell - 1, cell));
    let down = (n..m * n).map(|cell| (cell - n, cell));
    build(arena, 0..m * n, across.chain(down))
}

pub(super) fn petersen(arena: &mut Arena, n: Word, k: Word) -> Result<Word> {
    let (n, k) = (count("petersen", "n", n, 3)?, count("petersen", "k", k, 1)?);
    if k >= n {
        return Err(Error::bad_input(format!("`petersen` needs k to be below n = {n}, not {k}")));
    }
    let edges = (0..n).flat_map(|v| [(v, (v + 1) % n), (v, n + v), (n + v, n + (v + k) % n)]);
    build(arena, 0..2 * n, edges)
}
