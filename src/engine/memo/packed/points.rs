//! The states of positions that are made of integers.

use super::grid::Grid;
use super::scattered::Scattered;
use super::state::{self, State};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Region;
use crate::lang::Word;
use crate::rules::{FieldType, Rules};

/// A box may always have this many points, and else so many for each position that it serves.
const FREE_VOLUME: u64 = 1 << 22;
const POINTS_PER_POSITION: u64 = 16;

/// A key is a position's fields. Those outside the grid are strays, and are in a hash table
/// until they are worth a larger grid.
pub(super) struct Points {
    pub grid: Option<Grid>,
    pub strays: Scattered,
    /// The box around the strays.
    extent: Option<Region>,
    /// At this number of strays, a larger grid is next considered.
    next_review: usize,
    /// What the widest state so far needs.
    cell_bytes: usize,
    rules: Rules,
    budget: Budget,
}

impl Points {
    pub fn new(rules: &Rules, cell_bytes: usize, budget: &Budget) -> Self {
        Self {
            grid: None,
            strays: Scattered::new(rules.fields().len(), budget),
            extent: None,
            next_review: 0,
            cell_bytes,
            rules: rules.clone(),
            budget: budget.clone(),
        }
    }

    #[inline(always)]
    pub fn state(&self, point: &[Word]) -> State {
        if let Some(grid) = &self.grid
            && let Some(offset) = grid.offset_of(point)
        {
            return grid.get(offset);
        }
        self.strays.get(point)
    }

    /// `in_use` counts the positions that are solved or wait, which decides how large a grid pays.
    #[inline]
    pub fn set(&mut self, point: &[Word], state: State, in_use: u64) -> Result<()> {
        if state::bytes_for(state) > self.cell_bytes {
            self.widen(state::bytes_for(state))?;
        }
        if let Some(grid) = &mut self.grid
            && let Some(offset) = grid.offset_of(point)
        {
            grid.set(offset, state);
            return Ok(());
        }
        if !self.strays.set(point, state, &self.budget)? {
            return Ok(());
        }
        let extent = self.extent.get_or_insert_with(|| Region::around(point));
        extent.include(point);
        if self.strays.len() >= self.next_review {
            let wanted = extent.clone();
            self.cover(wanted, in_use, true)?;
            // Each review takes time in proportion to all that is known.
            self.next_review = 2 * self.strays.len() + (in_use / 256) as usize;
        }
        Ok(())
    }

    #[cold]
    fn widen(&mut self, cell_bytes: usize) -> Result<()> {
        if let Some(old) = &self.grid {
            self.grid = Some(self.copied(old.layout.region.clone(), cell_bytes)?);
        }
        self.cell_bytes = cell_bytes;
        Ok(())
    }

    /// Makes the grid hold `wanted` as well, if so many positions are worth it.
    pub fn cover(&mut self, mut wanted: Region, positions: u64, may_grow: bool) -> Result<()> {
        let old = self.grid.as_ref().map(|grid| &grid.layout.region);
        for other in old.into_iter().chain(&self.extent) {
            wanted.include_all(other);
        }
        if old == Some(&wanted) {
            return Ok(());
        }
        let most = FREE_VOLUME.max(positions.saturating_mul(POINTS_PER_POSITION));
        let most = most.min(self.budget.free_memory() / (2 * self.cell_bytes as u64 + 1));
        // A side that has had to grow is likely to again. Play mostly runs down to zero.
        let widened = |to_zero: bool| {
            Region::new(wanted.sides().iter().zip(self.rules.fields()).enumerate().map(
                |(at, (side, field))| {
                    let (start, end) = (*side.start(), *side.end());
                    let was = old.filter(|_| may_grow).map_or(side, |old| &old.sides()[at]);
                    let slack = |grew: bool| {
                        i64::from(grew) * (end.abs_diff(start) / 2).min(1 << 40) as i64
                    };
                    let start = start.saturating_sub(slack(start < *was.start()));
                    let end = end.saturating_add(slack(end > *was.end()));
                    match field.kind {
                        FieldType::Bool => 0..=1,
                        FieldType::Int => start..=end,
                        _ if to_zero => 0..=end,
                        _ => start.max(0)..=end,
                    }
                },
            ))
        };
        match [true, false]
            .map(widened)
            .into_iter()
            .find(|region| (1..=most).contains(&region.volume()))
        {
            Some(region) => self.regrid(region),
            None => Ok(()),
        }
    }

    fn regrid(&mut self, region: Region) -> Result<()> {
        let mut grid = self.copied(region, self.cell_bytes)?;
        for (point, state) in self.strays.entries() {
            self.budget.check()?;
            grid.set(grid.offset_of(point).expect("the box holds the strays"), state);
        }
        self.strays = Scattered::new(self.rules.fields().len(), &self.budget);
        (self.grid, self.extent) = (Some(grid), None);
        Ok(())
    }

    fn copied(&self, region: Region, cell_bytes: usize) -> Result<Grid> {
        let mut grid = Grid::new(region, cell_bytes, &self.budget)?;
        self.grid.iter().try_for_each(|old| grid.copy_from(old, &self.budget))?;
        Ok(grid)
    }
}
