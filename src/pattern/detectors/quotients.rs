//! A value as a small expression in the axes and in the value at a quotient, such as
//! `sg(n / k) ^ (n % k)`.

use itertools::{Itertools, iproduct};

use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Ty};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;
use crate::pattern::search::{Breadth, FormulaSearch, Terminal};

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let (variables, count) = (cells.variables(), cells.domains.len());
    if cells.ty != Ty::Int || cells.has_lists() || count > 2 {
        return None;
    }
    let params = (0..count).filter(|&axis| cells.domains[axis].low >= 2).map(Expr::Axis);
    let divisors = params.chain([2, 3, 10].map(Expr::Int)).collect_vec();
    let axes = (0..count).filter(|&axis| (0..=1).contains(&cells.domains[axis].low));
    let formula = iproduct!(axes, divisors).find_map(|(axis, divisor)| {
        let (mut args, n) = (variables.clone(), &variables[axis]);
        args[axis] = n / &divisor;
        let own =
            [Expr::Own(args.into()), n % &divisor].into_iter().chain(variables.iter().cloned());
        let terminals = own.map(|formula| Terminal { formula, cost: 1 }).collect_vec();
        let low = cells.domains[axis].low;
        let is_above = |&place: &usize| {
            cells.evaluate(&(n / &divisor), place).is_some_and(|at| at >= low)
                && cells.number(place, axis) > low
        };
        let later = (0..cells.len()).filter(is_above).collect_vec();
        // A second reference would make the code take exponential time.
        let step = FormulaSearch { cells, terminals: &terminals, meter }
            .among(&later, Breadth::SLIGHT)
            .filter(|step| references(step) == 1)?;
        let first =
            cells.values[(0..cells.len()).find(|&place| cells.number(place, axis) == low)?];
        Some(n.equals(low).choose(first, step))
    })?;
    Some(Guess::new(Kind::SelfSimilar, formula))
}

fn references(formula: &Expr) -> usize {
    usize::from(matches!(formula, Expr::Own(_)))
        + formula.children().iter().map(references).sum::<usize>()
}
