//! A value as an expression in the axes and in the value at one much smaller cell: at a quotient,
//! as in `sg(n / k) ^ (n % k)`, or after a step of Euclid's algorithm.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};

use super::expressions::terminals;
use crate::ordering::Ordered;
use crate::pattern::Kind;
use crate::pattern::cells::{Cells, entropy};
use crate::pattern::formula::{Arg, Expr, Op, Point};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;
use crate::pattern::search::{Breadth, FormulaSearch, Terminal};

/// How many steps are searched with cases.
const MOST_FOLLOWED: usize = 2;
const STEPS_PER_CELL: u64 = 400;

/// A step to a smaller cell.
struct Shrinking {
    args: Vec<Expr>,
    /// What the step loses of the cell.
    lost: Vec<Expr>,
    /// Where there is no step.
    is_base: Expr,
    base: Vec<usize>,
    /// The other cells, each with the value after its step.
    steps: Vec<(usize, i64)>,
}

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let variables = cells.variables().into_iter().map(|axis| Terminal::new(1, axis)).collect_vec();
    let mut all = shrinkings(cells, meter).into_iter();
    all.find_map(|step| step.law(cells, &variables, Breadth::SLIGHT, meter))
}

/// A wider search, for the steps that tell most.
pub(in crate::pattern) fn with_cases(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let ranked =
        shrinkings(cells, meter).ordered_by(|step| Reverse(step.information(cells) as i64));
    let breadth = Breadth { bank: 8000, cases: 3, seed: 0 };
    ranked.take(MOST_FOLLOWED).find_map(|step| step.law(cells, &terminals(cells), breadth, meter))
}

fn shrinkings(cells: &Cells, meter: &Meter) -> Vec<Shrinking> {
    let (variables, count) = (cells.variables(), cells.domains.len());
    if cells.has_lists() || count > 3 {
        return Vec::new();
    }
    let (heaps, params): (Vec<_>, Vec<_>) =
        (0..count).partition(|&axis| (0..=1).contains(&cells.domains[axis].low));
    let moved = |changes: &[(usize, Expr)]| {
        let mut args = variables.clone();
        changes.iter().for_each(|(axis, arg)| args[*axis] = arg.clone());
        args
    };
    let params = params.into_iter().filter(|&axis| cells.domains[axis].low >= 2).map(Expr::Axis);
    let divisors = params.chain([2, 3, 4, 10].map(Expr::Int)).collect_vec();
    let mut all = Vec::new();
    for (&axis, divisor) in iproduct!(&heaps, &divisors) {
        let n = &variables[axis];
        all.push((moved(&[(axis, n / divisor)]), vec![n % divisor], None));
    }
    for [one, other] in heaps.into_iter().array_combinations() {
        let (a, b) = (&variables[one], &variables[other]);
        all.push((moved(&[(one, a / 2), (other, b / 2)]), vec![a % 2, b % 2], None));
        let is_above = |high: usize, low: usize| {
            (0..cells.len()).all(|place| cells.number(place, high) >= cells.number(place, low))
        };
        let (slots, high, low) = match (is_above(one, other), is_above(other, one)) {
            (true, _) => ([one, other], a.clone(), b.clone()),
            (_, true) => ([other, one], b.clone(), a.clone()),
            _ if cells.is_symmetric(one, other) => {
                ([one, other], Op::Max.of2(a, b), Op::Min.of2(a, b))
            }
            _ => continue,
        };
        let args = moved(&[(slots[0], low.clone()), (slots[1], &high % &low)]);
        all.push((args, vec![high / &low], Some(low.equals(0))));
    }
    let all = all.into_iter().take_while(|_| !meter.is_spent());
    all.filter_map(|(args, lost, end)| Shrinking::new(cells, args, lost, end, meter)).collect()
}

impl Shrinking {
    fn new(
        cells: &Cells,
        args: Vec<Expr>,
        lost: Vec<Expr>,
        end: Option<Expr>,
        meter: &Meter,
    ) -> Option<Self> {
        meter.charge(cells.len() as u64 * STEPS_PER_CELL);
        let (mut base, mut steps) = (Vec::new(), Vec::new());
        for place in 0..cells.len() {
            let point = args.iter().map(|arg| cells.evaluate(arg, place).map(Arg::Number));
            let target = point.collect::<Option<Point>>().and_then(|point| cells.place_of(&point));
            match target.filter(|&target| target < place) {
                Some(target) => steps.push((place, cells.values[target])),
                None => base.push(place),
            }
        }
        // A step ends where it would stand still, or leave the table.
        let lows = cells.variables().into_iter().zip(cells.domains.iter().map(|domain| domain.low));
        let moving = lows.zip(&args).filter(|((axis, _), arg)| axis != *arg).collect_vec();
        let at_low = moving.iter().map(|((axis, low), _)| axis.equals(*low)).collect_vec();
        let crossed = args.iter().permutations(2).map(|two| Op::Lt.of2(two[0], two[1]));
        let below = moving.iter().map(|((_, low), arg)| Op::Lt.of2(*arg, *low));
        let tests = end
            .into_iter()
            .chain(crossed)
            .chain(at_low.clone())
            .chain([Expr::all(at_low)])
            .chain(below);
        let (mut open, mut needed) = (base.clone(), Vec::new());
        for test in tests {
            let holds = |place: usize| cells.evaluate(&test, place) == Some(1);
            if open.iter().any(|&place| holds(place)) && !steps.iter().any(|step| holds(step.0)) {
                open.retain(|&place| !holds(place));
                needed.push(test);
            }
        }
        let is_base = needed.into_iter().reduce(|any, test| Op::Or.of2(any, test))?;
        (open.is_empty() && 10 * steps.len() >= cells.len()).then_some(Self {
            args,
            lost,
            is_base,
            base,
            steps,
        })
    }

    /// The bits of the cells that the value after the step saves, beside the parities of the axes.
    fn information(&self, cells: &Cells) -> f64 {
        let bits = |with_value: i64, with_later: i64| {
            entropy(self.steps.iter().map(|&(place, later)| {
                let parities =
                    cells.point(place).iter().fold(0, |all, arg| 2 * all + arg.items()[0] % 2);
                let known = parities + 8 * with_later * (later & 0xff_ffff);
                known + (with_value << 32) * (cells.values[place] & 0xff_ffff)
            }))
        };
        bits(1, 0) - bits(0, 0) - (bits(1, 1) - bits(0, 1))
    }

    fn law(
        &self,
        cells: &Cells,
        axes: &[Terminal],
        breadth: Breadth,
        meter: &Meter,
    ) -> Option<Guess> {
        let own = [Expr::Own(self.args.as_slice().into())].into_iter().chain(self.lost.clone());
        let terminals =
            own.map(|formula| Terminal::new(1, formula)).chain(axes.to_vec()).collect_vec();
        let later = self.steps.iter().map(|step| step.0).collect_vec();
        // A second reference would make the code take exponential time.
        let step = FormulaSearch { cells, terminals: &terminals, meter }
            .among(&later, breadth)
            .filter(|step| references(step) == 1)?;
        let first = FormulaSearch { cells, terminals: axes, meter }.among(&self.base, breadth)?;
        Some(Guess::new(Kind::SelfSimilar, self.is_base.clone().choose(first, step)))
    }
}

/// The most references to other cells that one evaluation makes.
fn references(formula: &Expr) -> usize {
    match formula.as_choice() {
        Some((test, then, otherwise)) => {
            references(test) + references(then).max(references(otherwise))
        }
        None => {
            usize::from(matches!(formula, Expr::Own(_)))
                + formula.children().iter().map(references).sum::<usize>()
        }
    }
}
