//! A sequence with its own polynomial, of degree 1 or 2, on each residue class.

use itertools::Itertools;

use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Ty};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;

const LARGEST_MODULUS: usize = 256;
/// The last so many values of a class must lie on its polynomial.
const CHECKED: usize = 5;

pub(super) fn detect(cells: &Cells, _: &Meter) -> Option<Guess> {
    let start = cells.sequence_start().filter(|_| cells.ty == Ty::Int)?;
    let moduli = 1..=LARGEST_MODULUS.min(cells.len() / CHECKED);
    let formula =
        moduli.into_iter().find_map(|modulus| by_classes(&cells.values, start, modulus))?;
    Some(Guess::new(Kind::Residues, formula))
}

fn by_classes(values: &[i64], start: i64, modulus: usize) -> Option<Expr> {
    let mut classes = vec![[0; 3]; modulus];
    let kept = (values.len() / 2).max(CHECKED * modulus);
    for last in values.len() - modulus..values.len() {
        let (quotient, residue) = num_integer::div_mod_floor(start + last as i64, modulus as i64);
        let class = values[values.len() - kept..=last].iter().rev().step_by(modulus);
        classes[residue as usize] = polynomial(class.copied(), quotient)?;
    }
    let (q, residue) = (Expr::Axis(0) / modulus as i64, Expr::Axis(0) % modulus as i64);
    let coefficient = |power: usize| residue.selects(classes.iter().map(|class| class[power]));
    let pairs = &q * (&q - 1) / 2;
    let is_rising_alike = classes.iter().map(|class| (class[1], class[2] == 0)).all_equal_value();
    // That would be a period with a saltus.
    (!matches!(is_rising_alike, Ok((_, true))))
        .then(|| coefficient(2) * pairs + coefficient(1) * q + coefficient(0))
}

/// `[a, b, c]` such that `a + b * q + c * q * (q - 1) / 2` gives the values, which run down from
/// the one at `last`.
pub(super) fn polynomial(values: impl Iterator<Item = i64> + Clone, last: i64) -> Option<[i64; 3]> {
    let values = values.map(i128::from);
    let (top, middle, bottom) = values.clone().next_tuple()?;
    let q = i128::from(i32::try_from(last).ok()?);
    let c = top - 2 * middle + bottom;
    let b = top - middle - c * (q - 1);
    let a = (top - b * q).checked_sub(c.checked_mul(q * (q - 1) / 2)?)?;
    let is_smooth = values.tuple_windows().all(|(x, y, z)| x - 2 * y + z == c);
    is_smooth.then_some([a.try_into().ok()?, b.try_into().ok()?, c.try_into().ok()?])
}
