//! What a detector proposes, and how a proposal is made to fit by listing its small exceptions.

use std::collections::BTreeMap;

use super::cells::Cells;
use super::formula::{Arg, AxisRange, Expr, Op, Ty};
use super::variable::{Coding, Variable};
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
/// every axis. Exceptions that run up to an end would go on beyond it. Of lists only the very least
/// may be exceptions, since odd ones come in families, such as those that are all ones.
pub(super) fn is_small(cells: &Cells, place: usize) -> bool {
    let mut sides = cells.point(place).iter().zip(&cells.domains);
    if cells.has_lists() {
        let is_least = |(arg, domain): (&Arg, &AxisRange)| {
            matches!(arg, Arg::Number(_) | Arg::List(_))
                && domain
                    .lengths
                    .is_none_or(|(_, most)| arg.items().len() <= most.saturating_sub(2).min(2))
                && arg.items().iter().all(|item| item.abs_diff(domain.low) <= 1)
        };
        return empty_axis(cells, place).is_some() || sides.all(is_least);
    }
    let is_inside = |(arg, domain): (&Arg, &AxisRange)| {
        let span = u128::from(domain.high.abs_diff(domain.low));
        span < 8 || 8 * u128::from(arg.items()[0].abs_diff(domain.low)) <= 7 * span
    };
    3 * place < 2 * cells.len() && sides.all(is_inside)
}

fn empty_axis(cells: &Cells, place: usize) -> Option<usize> {
    cells.point(place).iter().position(|arg| arg.length() == Some(0))
}

impl Fit {
    /// The same where the game keeps some lists sorted, for lists that are given in any order.
    pub fn in_any_order(&self, axes: &[Variable], ty: Ty) -> Self {
        let sorted = |formula: &Expr| {
            let sort = &mut |node: &Expr| match *node {
                Expr::ListAxis(axis) if axes[axis].coding == Coding::Sorted => {
                    Some(Op::Sorted.of(node))
                }
                _ => None,
            };
            formula.replaced(sort).finished(ty)
        };
        let guess = Guess { formula: sorted(&self.guess.formula), ..self.guess.clone() };
        Self { guess, main: sorted(&self.main), ..self.clone() }
    }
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
        // The state of such a fold must be right after every step.
        if !wrong.is_empty() && formula.own_fold().is_some() {
            return None;
        }
        if let Some((place, axis)) = wrong.iter().find_map(|&at| Some((at, empty_axis(cells, at)?)))
        {
            let is_empty = cells.domains[axis].kind.length_of(axis).equals(0);
            let is_tried = formula.has(&|node| *node == is_empty);
            let formula = is_empty.choose(cells.values[place], formula);
            return (!is_tried).then(|| Self { formula, ..self }.fitted(cells))?;
        }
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
