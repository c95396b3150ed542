//! The states of positions that are made of integers.

use smallvec::smallvec;

use super::grid::{Grid, GridCells};
use super::keyed::Keyed;
use super::{Key, State, WAITING};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Region;
use crate::lang::{Arena, Word};
use crate::rules::{FieldType, Packer, Position, Rules};

/// A box may always have this many points, and else so many for each position that it serves.
const FREE_VOLUME: u64 = 1 << 22;
const POINTS_PER_POSITION: u64 = 16;

/// A key is a position's fields. Those outside the grid are strays, and are in a hash table
/// until they are worth a larger grid.
pub(super) struct Points {
    pub grid: Option<Grid>,
    strays: Keyed,
    /// The box around the strays.
    extent: Option<Region>,
    /// At this number of strays, a larger grid is next considered.
    next_review: usize,
    packer: Packer,
    rules: Rules,
    budget: Budget,
}

impl Points {
    pub fn new(rules: &Rules, budget: &Budget) -> Self {
        Self {
            grid: None,
            strays: Keyed::new(budget),
            extent: None,
            next_review: 0,
            packer: Packer::default(),
            rules: rules.clone(),
            budget: budget.clone(),
        }
    }

    pub fn key(&self, arena: &mut Arena, packed: &[u8]) -> Result<Key> {
        let mut point = smallvec![0; self.rules.fields().len()];
        Packer::unpack(arena, self.rules.fields(), packed, &mut point)?;
        Ok(point)
    }

    pub fn position(&mut self, arena: &Arena, point: &[Word]) -> Result<Position> {
        self.packer.pack(arena, self.rules.fields(), point)?;
        Ok(Position::from_bytes(&self.packer.bytes))
    }

    #[inline]
    pub fn state(&mut self, arena: &Arena, point: &[Word]) -> Result<State> {
        if let Some(grid) = &self.grid
            && let Some(index) = grid.index_of(point)
        {
            return Ok(grid.get(index));
        }
        self.packer.pack(arena, self.rules.fields(), point)?;
        Ok(self.strays.find(&self.packer.bytes).map_or(WAITING, |record| self.strays.get(record)))
    }

    /// `in_use` counts the positions that are solved or wait, which decides how large a grid pays.
    #[inline]
    pub fn set(
        &mut self,
        arena: &mut Arena,
        point: &[Word],
        state: State,
        in_use: impl FnOnce() -> u64,
    ) -> Result<()> {
        if let Some(grid) = &mut self.grid
            && let Some(index) = grid.index_of(point)
        {
            return grid.set(index, state);
        }
        self.set_stray(arena, point, state, in_use())
    }

    fn set_stray(
        &mut self,
        arena: &mut Arena,
        point: &[Word],
        state: State,
        in_use: u64,
    ) -> Result<()> {
        self.packer.pack(arena, self.rules.fields(), point)?;
        let record = self.strays.intern(&self.packer.bytes)?;
        self.strays.set(record, state);
        let extent = self.extent.get_or_insert_with(|| Region::around(point));
        extent.include(point);
        if self.strays.len() >= self.next_review {
            let wanted = extent.clone();
            self.cover(arena, wanted, in_use, true)?;
            // Each review takes time in proportion to all that is known.
            self.next_review = 2 * self.strays.len() + (in_use / 256) as usize;
        }
        Ok(())
    }

    /// Makes the grid hold `wanted` as well, if so many positions are worth it.
    pub fn cover(
        &mut self,
        arena: &mut Arena,
        mut wanted: Region,
        positions: u64,
        may_grow: bool,
    ) -> Result<()> {
        let old = self.grid.as_ref().map(|grid| &grid.layout.region);
        for other in old.into_iter().chain(&self.extent) {
            wanted.include_all(other);
        }
        if old == Some(&wanted) {
            return Ok(());
        }
        let most = FREE_VOLUME.max(positions.saturating_mul(POINTS_PER_POSITION));
        let most = most.min(self.budget.free_memory() / 5);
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
            Some(region) => self.regrid(arena, region),
            None => Ok(()),
        }
    }

    fn regrid(&mut self, arena: &mut Arena, region: Region) -> Result<()> {
        let is_wide = self.grid.as_ref().is_some_and(|old| matches!(old.cells, GridCells::Wide(_)));
        let mut grid = Grid::new(region, is_wide, &self.budget)?;
        self.grid.iter().try_for_each(|old| grid.copy_from(old, &self.budget))?;
        for record in self.strays.records() {
            self.budget.check()?;
            let point = self.key(arena, self.strays.key(record))?;
            let index = grid.index_of(&point).expect("the box holds the strays");
            grid.set(index, self.strays.get(record))?;
        }
        (self.grid, self.strays, self.extent) = (Some(grid), Keyed::new(&self.budget), None);
        Ok(())
    }
}
