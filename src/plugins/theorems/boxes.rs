//! Whole tables from a formula.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::{Region, ValueBox};
use crate::plugins::simd::{Simd, with_vectors};

/// The values of a box of positions with `N` heaps, by a formula that never passes `highest`
/// or the largest heap.
pub(super) fn fill<const N: usize>(
    region: &Region,
    highest: u64,
    budget: &Budget,
    formula: impl Fn([u64; N]) -> u64,
) -> Result<Option<ValueBox>> {
    let Ok(sides) = <&[_; N]>::try_from(region.sides()) else { return Ok(None) };
    if sides.iter().any(|side| *side.start() < 0) {
        return Ok(None);
    }
    let ends = sides.each_ref().map(|side| [*side.start() as u64, *side.end() as u64]);
    let highest = highest.min(ends.iter().map(|[_, last]| *last).max().unwrap_or(0));
    let item_bytes = (highest.max(1).ilog2() / 8 + 1).next_power_of_two();
    let memory = budget.reserve(region.volume().saturating_mul(item_bytes.into()))?;
    let count = region.volume() as usize;
    let values = match item_bytes {
        1 => listed(ends, count, budget, |point| formula(point) as u8)?.into(),
        2 => listed(ends, count, budget, |point| formula(point) as u16)?.into(),
        4 => listed(ends, count, budget, |point| formula(point) as u32)?.into(),
        _ => listed(ends, count, budget, formula)?.into(),
    };
    ValueBox::new(region.clone(), values, memory).map(Some)
}

fn listed<T: Clone + Default, const N: usize>(
    ends: [[u64; 2]; N],
    count: usize,
    budget: &Budget,
    formula: impl Fn([u64; N]) -> T,
) -> Result<Vec<T>> {
    let (mut values, simd) = (Vec::new(), Simd::of(budget));
    values.try_reserve_exact(count).map_err(|_| Error::no_memory_left())?;
    let mut point = ends.map(|[first, _]| first);
    while values.len() < count {
        budget.check()?;
        let stop = (ends[N - 1][1] + 1).min(point[N - 1] + (1 << 16));
        let start = values.len();
        values.resize(start + (stop - point[N - 1]) as usize, T::default());
        with_vectors!(simd, _ => {
            let mut point = point;
            for value in &mut values[start..] {
                *value = formula(point);
                point[N - 1] += 1;
            }
        });
        point[N - 1] = stop - 1;
        for (field, [first, last]) in point.iter_mut().zip(ends).rev() {
            *field = if *field == last { first } else { *field + 1 };
            if *field != first {
                break;
            }
        }
    }
    Ok(values)
}
