//! Solves a game in which a move takes one of some fixed amounts.

use super::guess::{Guesser, SHARED_BATCH};
use super::item::Item;
use super::space::Space;
use super::survey::recent_shares;
use super::taps::Taps;
use super::{HeapValues, Pause, Resources};
use crate::error::Result;
use crate::game::with_values;

/// The heaps between two pauses.
const CHUNK: usize = 2 * SHARED_BATCH;

/// The values that a code can hold.
const MOST_BOUND: usize = 1 << 13;

/// Appends values until the store is full. A move takes one of the ascending `amounts`, and must
/// leave at least `floor`.
pub(in crate::plugins::heap) fn subtract(
    amounts: &[usize],
    floor: usize,
    store: &mut HeapValues,
    resources: Resources<'_>,
    pause: &mut Pause<'_>,
) -> Result<()> {
    let below = |end: usize| &amounts[..amounts.partition_point(|&amount| amount < end)];
    while !store.is_full() && store.len() <= floor {
        store.push(0)?;
    }
    while !store.is_full() {
        let until = store.room().min(store.len() + (store.len() / 2).max(256));
        let largest =
            with_values!(&store.values().0, items => items.iter().max().map_or(0, |v| v.index()));
        let amounts = below(until);
        let stretch = HeapRange { amounts, floor, until, largest, resources };
        if (until - amounts.len()) * 8 < until {
            stretch.all_but(store, pause)?;
        } else if largest >= MOST_BOUND {
            stretch.one_by_one(store, pause)?;
        } else {
            stretch.by_taps(store, pause)?;
        }
    }
    Ok(())
}

/// The heaps that are solved by one method.
#[derive(Clone, Copy)]
struct HeapRange<'a> {
    /// Those that any of these heaps may take.
    amounts: &'a [usize],
    floor: usize,
    /// The first heap that is not wanted.
    until: usize,
    /// The largest value so far.
    largest: usize,
    resources: Resources<'a>,
}

impl HeapRange<'_> {
    /// Marks many heaps at a time. It stops early, after a value that needs another bit.
    fn by_taps(self, store: &mut HeapValues, pause: &mut Pause<'_>) -> Result<()> {
        let Self { amounts, floor, until, largest, resources } = self;
        let bound = (largest + 1).next_power_of_two();
        let shares = with_values!(&store.values().0, items => recent_shares(items, bound));
        let taps = Taps::of_amounts(amounts, floor);
        let mut guesser = Guesser::new(taps, Space::ALL_COMMON, &shares, resources.budget);
        with_values!(&store.values().0, items => guesser.resume(items, 0, &[]))?;
        let mut found = Vec::new();
        while store.len() < until {
            let wanted = CHUNK.min(until - store.len());
            guesser.guess(resources, wanted, &mut found)?;
            with_values!(store.items(), items => append(items, &found));
            if found.len() < wanted {
                return store.push(bound);
            }
            pause(store.values(), None)?;
        }
        Ok(())
    }

    fn one_by_one(self, store: &mut HeapValues, pause: &mut Pause<'_>) -> Result<()> {
        let Self { amounts, floor, until, resources, .. } = self;
        let _memory = resources.budget.reserve(amounts.len() as u64 + 1)?;
        let mut is_option = vec![false; amounts.len() + 1];
        for heap in store.len()..until {
            resources.budget.spend(amounts.len() as u64)?;
            let allowed = &amounts[..amounts.partition_point(|amount| amount + floor <= heap)];
            with_values!(&store.values().0, items => {
                allowed.iter().for_each(|amount| is_option[items[heap - amount].index().min(amounts.len())] = true);
            });
            store.push(
                is_option.iter().position(|&is_option| !is_option).unwrap_or(amounts.len()),
            )?;
            is_option.fill(false);
            pause(store.values(), None)?;
        }
        Ok(())
    }

    /// Where nearly every amount is allowed: a value that has occurred is missing only if each heap
    /// that has it lies a forbidden amount back.
    fn all_but(self, store: &mut HeapValues, pause: &mut Pause<'_>) -> Result<()> {
        let Self { amounts, floor, until, largest, resources } = self;
        let _memory = resources.budget.reserve(
            ((largest + until - store.len() + until / 8 + 1) * size_of::<usize>()) as u64,
        )?;
        let forbidden: Vec<_> =
            (1..until).filter(|amount| amounts.binary_search(amount).is_err()).collect();
        let mut counts = vec![0usize; largest + 1];
        store.values().iter().skip(floor).for_each(|value| counts[value as usize] += 1);
        for heap in store.len()..until {
            resources.budget.spend(10 + 2 * forbidden.len() as u64)?;
            let mut value = counts.len();
            with_values!(&store.values().0, items => {
                let out_of_reach = forbidden.iter().take_while(|&amount| amount + floor <= heap);
                let values = out_of_reach.map(|amount| items[heap - amount].index());
                for hidden in values.clone() {
                    counts[hidden] -= 1;
                    value = if counts[hidden] == 0 { value.min(hidden) } else { value };
                }
                values.for_each(|hidden| counts[hidden] += 1);
            });
            counts.resize(counts.len().max(value + 1), 0);
            counts[value] += 1;
            store.push(value)?;
            if heap % 64 == 0 {
                pause(store.values(), None)?;
            }
        }
        Ok(())
    }
}

fn append<T: Item>(items: &mut Vec<T>, values: &[u16]) {
    items.extend(values.iter().map(|&value| T::of(value.into())));
}
