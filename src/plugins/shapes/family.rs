//! The moves of one case of a rule, and the shape that they have.

use itertools::Itertools;

use super::Shape;
use super::order::combined;
use crate::game::Region;
use crate::lang::Linear;
use crate::lang::ir::Slot;
use crate::lang::polyhedron::{greatest, implies, least};
use crate::ordering::order_by;
use crate::rules::linear::{Coordinate, UnrolledRule};

/// With factors this small, no form overflows on a box that fits in memory.
pub(super) const LARGEST_FACTOR: i64 = 1 << 16;

/// A variable that no rule has.
const RESULT: Slot = Slot::MAX / 2;

/// One move for each integer point of the loops' variables at which every bound holds.
#[derive(Clone, Debug)]
pub(super) struct MoveFamily {
    pub bounds: Vec<Linear>,
    pub parts: Vec<Vec<TargetField>>,
}

/// A field of an option: `sign` times the least of some forms, each divided and rounded down.
#[derive(Clone, Debug)]
pub(super) struct TargetField {
    pub sign: i64,
    pub quotients: Vec<Quotient>,
}

#[derive(Clone, Debug)]
pub(super) struct Quotient {
    pub form: Linear,
    pub divisor: i64,
}

/// A family with one loop, whose options at a position follow from those at its neighbour.
#[derive(Clone, Debug)]
pub(super) struct Shaped {
    pub shape: Shape,
    pub family: MoveFamily,
    /// The loop's variable.
    pub turn: Slot,
    /// From a position to its neighbour. On a line, it is also where one more turn leads.
    pub step: Vec<i64>,
}

impl TargetField {
    fn of(case: &UnrolledRule, coordinate: &Coordinate) -> Option<Self> {
        if let Some(form) = &coordinate.form {
            return Some(Self {
                sign: 1,
                quotients: vec![Quotient { form: form.clone(), divisor: 1 }],
            });
        }
        [1, -1].into_iter().find_map(|sign| {
            let bounds =
                case.bounds_with(&Linear::variable(RESULT).times(-1)?, sign, coordinate.expr)?;
            let quotient = |bound: &Linear| Quotient {
                form: bound.without(RESULT),
                divisor: -bound.factor(RESULT),
            };
            Some(Self { sign, quotients: bounds.iter().map(quotient).collect() })
        })
    }

    pub fn as_linear(&self) -> Option<&Linear> {
        match (self.sign, &self.quotients[..]) {
            (1, [Quotient { form, divisor: 1 }]) => Some(form),
            _ => None,
        }
    }
}

impl MoveFamily {
    /// The moves of a case, if its bounds alone say which there are.
    pub fn of(case: &UnrolledRule) -> Option<Self> {
        if !case.conditions.is_empty() || !case.parts_exist {
            return None;
        }
        let part = |part: &Vec<Coordinate>| {
            part.iter().map(|field| TargetField::of(case, field)).collect()
        };
        Some(Self {
            bounds: case.bounds.clone(),
            parts: case.parts.iter().map(part).collect::<Option<_>>()?,
        })
    }

    /// For each part, inequalities that its moves meet, and a form for each of its fields.
    pub fn relaxed(&self) -> impl Iterator<Item = (Vec<Linear>, Vec<Linear>)> {
        self.parts.iter().map(|part| {
            let mut bounds = self.bounds.clone();
            let mut field = |(place, target): (usize, &TargetField)| {
                if let Some(form) = target.as_linear() {
                    return form.clone();
                }
                let variable = Linear::variable(RESULT + place);
                let below = |quotient: &Quotient| {
                    quotient.form.plus(-target.sign * quotient.divisor, &variable)
                };
                bounds.extend(target.quotients.iter().filter_map(below));
                variable
            };
            let fields = part.iter().enumerate().map(&mut field).collect();
            (bounds, fields)
        })
    }

    fn forms(&self) -> impl Iterator<Item = &Linear> {
        self.parts
            .iter()
            .flatten()
            .flat_map(|target| &target.quotients)
            .map(|quotient| &quotient.form)
    }

    /// The same moves with `value` put for the loop's variable.
    fn substitute(&self, turn: Slot, value: &Linear) -> Option<Self> {
        let mut family = self.clone();
        let quotients = family.parts.iter_mut().flatten().flat_map(|target| &mut target.quotients);
        for form in family.bounds.iter_mut().chain(quotients.map(|quotient| &mut quotient.form)) {
            *form = form.substitute(turn, value)?;
        }
        Some(family)
    }

    /// Leaves out the bounds that the others imply at every position. Those in `suspect` go first.
    fn simplified(mut self, positions: &[Linear], suspect: impl Fn(&Linear) -> bool) -> Self {
        self.bounds = self.bounds.into_iter().map(Linear::reduced).unique().collect();
        order_by(&mut self.bounds, suspect);
        for place in (0..self.bounds.len()).rev() {
            let bound = self.bounds.remove(place);
            if !implies(&[&self.bounds[..], positions].concat(), &bound) {
                self.bounds.push(bound);
            }
        }
        self
    }

    /// The family as `position + offset + turn * step`, with that step, if its options are so.
    fn as_line(&self, turn: Slot) -> Option<(Self, Vec<i64>)> {
        let [part] = &self.parts[..] else { return None };
        let forms: Vec<_> = part.iter().map(TargetField::as_linear).collect::<Option<_>>()?;
        let step = forms.iter().map(|form| form.factor(turn)).collect_vec();
        let pivot = step.iter().position(|&amount| amount != 0)?;
        let drift = forms[pivot].without(turn).plus(-1, &Linear::variable(pivot))?;
        let shifted = (drift.terms().iter())
            .try_fold(Linear::variable(turn), |sum, &(slot, by)| {
                sum.plus(-by / step[pivot], &Linear::variable(slot))
            })?;
        let line = self.substitute(turn, &shifted)?;
        let follows_field =
            |(field, form): (usize, &Linear)| form.without(turn).terms() == [(field, 1)];
        let is_line = line.forms().enumerate().all(follows_field);
        is_line.then_some((line, step))
    }

    /// The ways in which it has a shape, the best first. `positions` hold at every position.
    pub fn shapes(&self, turn: Slot, width: usize, positions: &[Linear]) -> Vec<Shaped> {
        let shaped =
            |shape, family: &MoveFamily, step| Shaped { shape, family: family.clone(), turn, step };
        let mut lines = Vec::new();
        if let Some((line, step)) = self.as_line(turn) {
            let reversed =
                Linear::variable(turn).times(-1).and_then(|minus| line.substitute(turn, &minus));
            lines.extend(
                reversed.map(|line| (line, step.iter().map(|amount| -amount).collect_vec())),
            );
            lines.push((line, step));
        }
        let mut found = Vec::new();
        for (line, step) in &lines {
            // A bound on the option alone is the same from every position of the line.
            let is_edge = |bound: &Linear| bound.factor(turn) == along(bound, step);
            let line = line.clone().simplified(positions, |bound| !is_edge(bound));
            let others = line.bounds.iter().filter(|bound| !is_edge(bound)).collect_vec();
            let is_ray = matches!(others[..], [start] if start.terms() == [(turn, 1)]);
            found.push(shaped(
                if is_ray { Shape::Ray } else { Shape::Window },
                &line,
                step.clone(),
            ));
        }
        for field in
            (0..width).rev().filter(|&field| self.forms().all(|form| form.factor(field) == 0))
        {
            let family = self.clone().simplified(positions, |bound| bound.factor(field) != 0);
            for sign in [-1, 1] {
                let step = (0..width).map(|other| sign * i64::from(other == field)).collect_vec();
                match family.bounds.iter().map(|bound| along(bound, &step)).minmax().into_option() {
                    Some((0, 0)) => found.push(shaped(Shape::Fields, &family, step)),
                    Some((_, ..=0)) => found.push(shaped(Shape::Growing, &family, step)),
                    _ => {}
                }
            }
        }
        found.retain(Shaped::is_modest);
        order_by(&mut found, |shaped| shaped.shape as u8);
        found
    }
}

impl Shaped {
    /// How many turns further an option is from here than from the neighbour.
    pub fn shift(&self) -> i64 {
        matches!(self.shape, Shape::Ray | Shape::Window).into()
    }

    /// Its step, if the options are all the positions within `domain` that some steps lead to.
    pub fn whole_ray(&self, domain: &[Linear]) -> Option<&[i64]> {
        let (Shape::Ray | Shape::Window, [part]) = (self.shape, &self.family.parts[..]) else {
            return None;
        };
        let option: Vec<_> =
            part.iter().map(|field| field.as_linear().cloned()).collect::<Option<_>>()?;
        // The option is `offset + turn` steps away.
        let pivot = self.step.iter().position(|&by| by != 0)?;
        let offset = option[pivot].constant / self.step[pivot];
        if !option
            .iter()
            .zip(&self.step)
            .all(|(field, by)| by.checked_mul(offset) == Some(field.constant))
        {
            return None;
        }
        let moves_on = Linear::variable(self.turn).offset(offset - 1)?;
        let mut on_ray = [domain, std::slice::from_ref(&moves_on)].concat();
        for bound in domain {
            let factors = (0..option.len()).map(|field| bound.factor(field)).collect_vec();
            on_ray.push(combined(&factors, option.iter().cloned())?.offset(bound.constant)?);
        }
        let is_whole = self.family.bounds.iter().all(|bound| implies(&on_ray, bound));
        (is_whole && implies(&[domain, &self.family.bounds].concat(), &moves_on))
            .then_some(&self.step)
    }

    /// A bound on the moves of one position, or `i64::MAX` if none is found.
    pub fn most_moves(&self, positions: &[Linear]) -> i64 {
        let (bounds, turn) =
            ([&self.family.bounds[..], positions].concat(), Linear::variable(self.turn));
        greatest(&bounds, &turn).saturating_sub(least(&bounds, &turn)).saturating_add(1)
    }

    fn is_modest(&self) -> bool {
        let terms = self.family.bounds.iter().chain(self.family.forms()).flat_map(Linear::terms);
        let has_ends = [1, -1]
            .map(|sign| self.family.bounds.iter().any(|bound| sign * bound.factor(self.turn) > 0));
        has_ends == [true; 2]
            && terms.into_iter().all(|term| term.1.abs() <= LARGEST_FACTOR)
            && self.family.forms().all(|form| form.constant.unsigned_abs() < 1 << 60)
    }
}

/// How much a form grows when the fields take this step.
pub(super) fn along(form: &Linear, step: &[i64]) -> i64 {
    let amounts =
        form.terms().iter().filter_map(|&(slot, by)| Some(step.get(slot)?.wrapping_mul(by)));
    amounts.fold(0, i64::wrapping_add)
}

/// A box around the options of the positions within `from`, given that they meet `options`.
pub(super) fn reach(
    families: &[MoveFamily],
    width: usize,
    from: &[Linear],
    options: &[Linear],
) -> Region {
    let mut sides = vec![(i64::MAX, i64::MIN); width];
    for (mut bounds, fields) in families.iter().flat_map(|family| family.relaxed()) {
        bounds.extend_from_slice(from);
        for bound in options {
            let factors = (0..fields.len()).map(|field| bound.factor(field)).collect_vec();
            bounds.extend(
                combined(&factors, fields.iter().cloned())
                    .and_then(|sum| sum.offset(bound.constant)),
            );
        }
        for (side, field) in sides.iter_mut().zip(&fields) {
            *side = (side.0.min(least(&bounds, field)), side.1.max(greatest(&bounds, field)));
        }
    }
    Region::new(sides.into_iter().map(|(start, end)| start..=end))
}
