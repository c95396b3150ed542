//! A sequence with a small expression of its own on each residue class.

use super::explain_briefly;
use crate::ordering::order_by;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Op};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;

const LARGEST_MODULUS: usize = 12;
const LEAST_CLASS: usize = 16;

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    cells.sequence_start()?;
    let moduli = 2..=LARGEST_MODULUS.min(cells.len() / LEAST_CLASS) as i64;
    let formula = moduli.into_iter().find_map(|modulus| by_classes(cells, modulus, meter))?;
    Some(Guess::new(Kind::Residues, formula))
}

fn by_classes(cells: &Cells, modulus: i64, meter: &Meter) -> Option<Expr> {
    let n = Expr::Axis(0);
    let mut rules: Vec<(Expr, Vec<i64>)> = Vec::new();
    for residue in 0..modulus {
        let pairs = (0..cells.len()).map(|place| (cells.number(place, 0), cells.values[place]));
        let members = pairs.filter(|(at, _)| at.rem_euclid(modulus) == residue);
        let class =
            Cells::along(cells.ty, members.map(|(at, value)| (at.div_euclid(modulus), value)));
        let rule = explain_briefly(&class, meter)?.at(&(&n / modulus))?;
        match rules.iter_mut().find(|(known, _)| *known == rule) {
            Some((_, residues)) => residues.push(residue),
            None => rules.push((rule, vec![residue])),
        }
    }
    // The rule for the most classes needs no condition.
    order_by(&mut rules, |(_, residues)| residues.len());
    let (last, _) = rules.pop()?;
    Some(rules.into_iter().rfold(last, |rest, (rule, residues)| {
        Op::In.of2(&n % modulus, Expr::table(residues)).choose(rule, rest)
    }))
}
