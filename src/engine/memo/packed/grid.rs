//! A dense array of states, for positions that fill a box.

use super::{State, WAITING};
use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::game::Region;

#[derive(Debug)]
pub(crate) struct Grid {
    pub layout: GridLayout,
    pub cells: GridCells,
    memory: Reservation,
}

/// Where each point of a box lies among the cells.
#[derive(Debug)]
pub(crate) struct GridLayout {
    pub region: Region,
    /// For each field, the cells from one of its values to the next.
    pub strides: Vec<usize>,
    pub cell_bytes: usize,
    /// It counts from 1, and rises whenever the layout changes.
    pub version: u32,
}

#[derive(Debug)]
pub(crate) enum GridCells {
    Narrow(Vec<i16>),
    Wide(Vec<i32>),
}

/// Rows this long are padded to an odd number of cache lines, so that a column is spread over
/// all the cache's sets.
const PADDED_FROM: usize = 256;
const CELLS_PER_LINE: usize = 32;

impl Grid {
    /// A grid with nothing solved. The region's volume must be modest enough to reserve.
    pub fn new(region: Region, wide: bool, budget: &Budget) -> Result<Self> {
        let mut strides = vec![0; region.sides().len()];
        let mut length = 1;
        for (stride, side) in strides.iter_mut().zip(region.sides()).rev() {
            if length >= PADDED_FROM {
                length = (usize::div_ceil(length, CELLS_PER_LINE) | 1) * CELLS_PER_LINE;
            }
            *stride = length;
            length *= side.end().abs_diff(*side.start()) as usize + 1;
        }
        let mut memory = budget.empty_reservation();
        let (cells, cell_bytes) = match wide {
            false => (GridCells::Narrow(memory.filled(length, WAITING as i16)?), 2),
            true => (GridCells::Wide(memory.filled(length, WAITING)?), 4),
        };
        Ok(Self { layout: GridLayout { region, strides, cell_bytes, version: 1 }, cells, memory })
    }

    #[inline]
    pub fn index_of(&self, point: &[i64]) -> Option<usize> {
        let mut index = 0;
        for ((side, stride), field) in
            self.layout.region.sides().iter().zip(&self.layout.strides).zip(point)
        {
            if field < side.start() || field > side.end() {
                return None;
            }
            index += field.abs_diff(*side.start()) as usize * stride;
        }
        Some(index)
    }

    #[inline]
    pub fn get(&self, index: usize) -> State {
        match &self.cells {
            GridCells::Narrow(cells) => cells[index].into(),
            GridCells::Wide(cells) => cells[index],
        }
    }

    #[inline]
    pub fn set(&mut self, index: usize, state: State) -> Result<()> {
        match (&mut self.cells, i16::try_from(state)) {
            (GridCells::Narrow(cells), Ok(narrow)) => cells[index] = narrow,
            (GridCells::Wide(cells), _) => cells[index] = state,
            (GridCells::Narrow(_), Err(_)) => {
                return self.widen().and_then(|()| self.set(index, state));
            }
        }
        Ok(())
    }

    #[cold]
    fn widen(&mut self) -> Result<()> {
        if let GridCells::Narrow(narrow) = &self.cells {
            let mut wide = self.memory.filled(narrow.len(), WAITING)?;
            wide.iter_mut().zip(narrow).for_each(|(wide, &narrow)| *wide = narrow.into());
            self.memory.resize(size_of_val(&wide[..]) as u64)?;
            (self.cells, self.layout.cell_bytes) = (GridCells::Wide(wide), 4);
            self.layout.version += 1;
        }
        Ok(())
    }

    /// Takes over the states of a grid that lies within this one.
    pub fn copy_from(&mut self, old: &Grid, budget: &Budget) -> Result<()> {
        self.layout.version = old.layout.version + 1;
        let row_length = old.layout.region.row_length();
        old.layout.region.each_row(|first| {
            budget.check()?;
            let (from, to) = (old.index_of(first), self.index_of(first));
            let (from, to) = from.zip(to).expect("the row is in both grids");
            (0..row_length).try_for_each(|step| self.set(to + step, old.get(from + step)))
        })
    }
}
