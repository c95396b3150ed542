//! What a detector proposes, and how a proposal is made to fit by listing its small exceptions.

use std::collections::BTreeMap;

use super::cells::Cells;
use super::formula::{Arg, AxisRange, Expr, Op};
use super::{Kind, Periodicity};

const MOST_EXCEPTIONS: usize = 48;

#[derive(Clone)]
pub(super) struct Guess {
    pub kind: Kind,
    pub formula: Expr,
    pub periodicity: Option<Periodicity>,
}

/// A guess whose finished formula is right at every cell that it was fitted on.
#[derive(Clone)]
pub(super) struct Fit {
    pub guess: Guess,
    /// The formula without its exceptions.
    pub main: Expr,
    /// Their places, ascending.
    pub exceptions: Vec<usize>,
    pub bits: f64,
}

/// Whether a cell is small enough to be an exception: early among the cells, and short of the end of
/// every axis. Exceptions that run up to an end would go on beyond it.
pub(super) fn is_small(cells: &Cells, place: usize) -> bool {
    let is_inside = |(arg, domain): (&Arg, &AxisRange)| match (arg, domain.lengths) {
        (Arg::List(items), Some((least, most))) => {
            most - least < 3 || 3 * (items.len() - least) <= 2 * (most - least)
        }
        _ => {
            let span = u128::from(domain.high.abs_diff(domain.low));
            span < 8 || 8 * u128::from(arg.items()[0].abs_diff(domain.low)) <= 7 * span
        }
    };
    3 * place < 2 * cells.len() && cells.point(place).iter().zip(&cells.domains).all(is_inside)
}

impl Guess {
    pub fn new(kind: Kind, formula: Expr) -> Self {
        Self { kind, formula, periodicity: None }
    }

    /// The guess with its exceptions listed, if they are few and small.
    pub fn fitted(self, cells: &Cells) -> Option<Fit> {
        let formula = self.formula.finished(cells.ty);
        // A period comes with a preperiod of any length, which its bits then pay for.
        let is_periodic = self.periodicity.is_some();
        let mut wrong = Vec::new();
        for place in (0..cells.len()).rev() {
            if cells.evaluate(&formula, place) != Some(cells.values[place]) {
                if !is_periodic && (wrong.len() == MOST_EXCEPTIONS || !is_small(cells, place)) {
                    return None;
                }
                wrong.push(place);
            }
        }
        wrong.reverse();
        let (bits, patched) = patches(&formula, cells, &wrong)
            .map(|patched| patched.finished(cells.ty))
            .map(|patched| (patched.bits(), patched))
            .min_by(|one, other| one.0.total_cmp(&other.0))?;
        Some(Fit {
            guess: Self { formula: patched, ..self },
            main: formula,
            exceptions: wrong,
            bits,
        })
    }
}

/// The shortest of the guesses that fit.
pub(super) fn shortest(cells: &Cells, guesses: impl IntoIterator<Item = Guess>) -> Option<Fit> {
    let fits = guesses.into_iter().filter_map(|guess| guess.fitted(cells));
    fits.min_by(|one, other| one.bits.total_cmp(&other.bits))
}

/// The ways to put a formula right at some cells: by a list of them, or by a table of the start.
fn patches(formula: &Expr, cells: &Cells, wrong: &[usize]) -> impl Iterator<Item = Expr> {
    let listed = (wrong.len() <= MOST_EXCEPTIONS).then(|| {
        let mut by_value = BTreeMap::<i64, Vec<usize>>::new();
        for &place in wrong {
            by_value.entry(cells.values[place]).or_default().push(place);
        }
        let cases = by_value.into_iter().rev();
        cases.fold(formula.clone(), |rest, (value, places)| {
            is_among(cells, &places).choose(value, rest)
        })
    });
    let tabled = cells.sequence_start().zip(wrong.last()).map(|(start, &last)| {
        let opening = (Expr::Axis(0) - start).selects(cells.values[..=last].iter().copied());
        Op::Le.of2(Expr::Axis(0), start + last as i64).choose(opening, formula)
    });
    listed.into_iter().chain(tabled)
}

fn is_among(cells: &Cells, places: &[usize]) -> Expr {
    let variables = cells.variables();
    if let [only @ Expr::Axis(_)] = &variables[..] {
        return Op::In.of2(only, Expr::table(places.iter().map(|&place| cells.number(place, 0))));
    }
    let is_at = |&place: &usize| {
        let sides = variables.iter().zip(cells.point(place));
        Expr::all(sides.map(|(variable, arg)| variable.equals(arg.to_expr())))
    };
    places.iter().map(is_at).reduce(|any, next| Op::Or.of2(any, next)).unwrap_or(Expr::Bool(false))
}
