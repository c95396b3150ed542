//! How many cells a table has and where they lie, found before any is solved.

use hashbrown::HashMap;
use itertools::Itertools;

use super::{Axes, Choice, Role};
use crate::error::{Error, Limit, Result};
use crate::game::Region;
use crate::lang::{Items, Value};

/// The most cells that a table may have, stored or not.
const MOST_CELLS: u64 = 1_000_000_000_000;

/// The most choices of the params whose cells are recorded apart, and the most boxes in all.
const MOST_CHOICES: usize = 100_000;
const MOST_PARTS: usize = 200_000;

#[derive(Debug, Default)]
pub(crate) struct Survey {
    /// The points of the axes, of which some may be no positions.
    pub cells: u64,
    pub choices: HashMap<Choice, CellBox>,
    /// How many parts those have in all.
    parts: usize,
}

/// The cells of one choice of the params.
#[derive(Debug)]
pub(crate) struct CellBox {
    pub cells: u64,
    /// The box around their arguments, in which those that are no integers count as 0.
    pub region: Region,
    /// Boxes that hold the first of them, and perhaps other points.
    parts: Vec<Region>,
}

impl CellBox {
    /// Boxes that hold just the cells. It gives them once, and none if they are not known.
    pub fn take_parts(&mut self) -> Vec<Region> {
        let parts = std::mem::take(&mut self.parts);
        let volume = parts.iter().map(Region::volume).fold(0, u64::saturating_add);
        if volume == self.cells { parts } else { Vec::new() }
    }
}

/// Where the survey stands. An axis that nothing depends on is at both its ends at once.
struct Spot {
    low: Vec<Value>,
    high: Vec<Value>,
}

impl Survey {
    pub fn of(axes: &mut Axes) -> Result<Self> {
        let mut survey = Self::default();
        let mut spot = Spot { low: axes.fixed.clone(), high: axes.fixed.clone() };
        survey.visit(axes, &mut spot, 1)?;
        Ok(survey)
    }

    fn visit(&mut self, axes: &mut Axes, spot: &mut Spot, cells: u64) -> Result<()> {
        axes.budget.check()?;
        let Some(variable) = axes.variables.get(spot.low.len()) else {
            return self.record(axes, spot, cells);
        };
        let at_once = variable.role != Role::Param && !variable.is_used;
        let items = axes.items(&spot.low)?;
        let count = items.count();
        check_cells(count)?;
        let mut visit = |(low, high), cells| {
            spot.low.push(low);
            spot.high.push(high);
            let visited = self.visit(axes, spot, cells);
            spot.low.pop();
            spot.high.pop();
            visited
        };
        if !at_once {
            return items.into_values().try_for_each(|value| visit((value.clone(), value), cells));
        }
        let ends = match items {
            Items::Range(range) => Some((Value::Int(*range.start()), Value::Int(*range.end()))),
            Items::Listed(items) => items.into_iter().minmax().into_option(),
        };
        ends.map_or(Ok(()), |ends| visit(ends, cells.saturating_mul(count)))
    }

    fn record(&mut self, axes: &Axes, spot: &Spot, cells: u64) -> Result<()> {
        self.cells = check_cells(self.cells.saturating_add(cells))?;
        if self.choices.len() < MOST_CHOICES {
            let corner =
                |values| axes.arguments(values).map(|v| v.as_int().unwrap_or(0)).collect_vec();
            let (low, high) = (corner(&spot.low), corner(&spot.high));
            let extent = (self.choices.entry(axes.choice(&spot.low))).or_insert_with(|| CellBox {
                cells: 0,
                region: Region::around(&low),
                parts: Vec::new(),
            });
            extent.cells += cells;
            extent.region.include(&low);
            extent.region.include(&high);
            if self.parts < MOST_PARTS {
                self.parts += 1;
                extent
                    .parts
                    .push(Region::new(low.iter().zip(&high).map(|(&low, &high)| low..=high)));
            }
        }
        Ok(())
    }
}

fn check_cells(cells: u64) -> Result<u64> {
    if cells > MOST_CELLS {
        let message = format!("the table is too large: the most is {MOST_CELLS:e} cells");
        return Err(Error::limit(Limit::Size, message).with_note("shorten an axis"));
    }
    Ok(cells)
}
