//! Orders in which a box can be swept.

use itertools::Itertools;

use super::family::MoveFamily;
use crate::lang::Linear;
use crate::lang::polyhedron::greatest;

/// The dictionary order of a position's levels, which are linear in its fields.
#[derive(Clone, Debug)]
pub(super) struct LevelOrder {
    /// For each level, its factor for each field.
    pub levels: Vec<Vec<i64>>,
    /// For each level, the step in the fields that raises it by one and keeps the others.
    pub steps: Vec<Vec<i64>>,
}

/// Games with more fields are only tried with the fields as they stand.
const MOST_PERMUTED: usize = 3;

pub(super) fn dot(left: &[i64], right: &[i64]) -> i64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// The sum of some forms, each with its factor.
pub(super) fn combined(factors: &[i64], forms: impl IntoIterator<Item = Linear>) -> Option<Linear> {
    factors.iter().zip(forms).try_fold(Linear::default(), |sum, (&by, form)| sum.plus(by, &form))
}

impl LevelOrder {
    /// The fields in any order and direction, and then the sum of the fields before them.
    pub fn candidates(width: usize) -> impl Iterator<Item = Self> {
        let unit = move |field: usize, sign: i64| {
            (0..width).map(|at| sign * i64::from(at == field)).collect_vec()
        };
        let directions = 0..1u32 << width.min(MOST_PERMUTED);
        let permutations =
            (0..width).permutations(width).take(if width > MOST_PERMUTED { 1 } else { usize::MAX });
        let by_fields =
            directions.cartesian_product(permutations).map(move |(descending, fields)| {
                let steps = fields
                    .iter()
                    .map(|&field| unit(field, if descending >> field & 1 == 1 { -1 } else { 1 }));
                Self { levels: steps.clone().collect(), steps: steps.collect() }
            });
        let traded = |field: usize| {
            (0..width).map(|at| i64::from(at == field) - i64::from(at + 1 == width)).collect()
        };
        let by_sum = Self {
            levels: [vec![1; width]]
                .into_iter()
                .chain((0..width - 1).map(|field| unit(field, 1)))
                .collect(),
            steps: [unit(width - 1, 1)].into_iter().chain((0..width - 1).map(traded)).collect(),
        };
        by_fields.chain([by_sum])
    }

    /// Whether this step leads to an earlier position.
    pub fn goes_back(&self, step: &[i64]) -> bool {
        self.levels
            .iter()
            .map(|level| dot(level, step))
            .find(|&change| change != 0)
            .is_some_and(|change| change < 0)
    }

    /// Whether the options are sure to come before their position.
    pub fn puts_first(&self, family: &MoveFamily, positions: &[Linear]) -> bool {
        family.relaxed().all(|(mut bounds, fields)| {
            bounds.extend_from_slice(positions);
            for level in &self.levels {
                let changes = fields
                    .iter()
                    .enumerate()
                    .filter_map(|(at, to)| to.plus(-1, &Linear::variable(at)));
                let changes = changes.collect_vec();
                let Some(change) = combined(level, changes.iter().cloned())
                    .filter(|_| changes.len() == fields.len())
                else {
                    return false;
                };
                match greatest(&bounds, &change) {
                    ..0 => return true,
                    // The next level decides among the moves that keep this one.
                    0 => bounds.push(change),
                    1.. => return false,
                }
            }
            false
        })
    }
}
