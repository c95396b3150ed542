//! The options of every cell of a small table, for the explorer page.

use hashbrown::HashMap;
use itertools::Itertools;
use serde::Serialize;

use super::Tabulator;
use crate::error::{ErrorKind, Limit, Result};
use crate::game::Game;
use crate::solver::{Appraisal, Solver, Worth};
use crate::table::Table;

const MOST_CELLS: usize = 10_000;
const MOST_OPTIONS: usize = 400_000;

/// One option of a cell.
#[derive(Debug, Serialize)]
pub(crate) struct CellOption {
    label: Option<String>,
    /// What the move leaves, and what that is worth, as people read them.
    to: String,
    value: String,
    winning: bool,
    /// The places of the cells that hold what it leaves.
    cells: Vec<usize>,
    #[serde(skip)]
    parts: Vec<String>,
}

/// A position as people read it, and its options.
pub(super) struct Listing(String, Vec<CellOption>);

/// `None` if there are more than `most` options.
pub(super) fn listing<G: Game>(
    solver: &mut Solver<G>,
    position: &G::Position,
    most: usize,
) -> Result<Option<Listing>> {
    let (choices, true) = solver.first_options(position, most)? else { return Ok(None) };
    let options = choices.into_iter().map(|choice| {
        let Appraisal { choice, leaves, good } = solver.appraise(position, choice, &[])?;
        Ok(CellOption {
            label: choice.label().map(String::from),
            to: solver.describe_sum(choice.parts()),
            value: match leaves {
                Worth::Score(_) => format!("{:+}, then {}", choice.score(), leaves.named()),
                _ => leaves.named(),
            },
            winning: good,
            cells: Vec::new(),
            parts: choice.parts().iter().map(|(part, _)| solver.game().describe(part)).collect(),
        })
    });
    let options = options.collect::<Result<_>>()?;
    Ok(Some(Listing(solver.game().describe(position), options)))
}

impl Tabulator {
    /// The options of each cell of this tabulator's table, or nothing if they are too many.
    pub(crate) fn options(&mut self, table: &Table) -> Result<Vec<Vec<CellOption>>> {
        if table.len() > MOST_CELLS {
            return Ok(Vec::new());
        }
        let (mut places, mut all, mut room) = (HashMap::new(), Vec::new(), MOST_OPTIONS);
        for (place, cell) in table.cells().enumerate() {
            let point = cell.point();
            self.check_point(&point)?;
            let values = self.axes.values_at(point)?;
            let listing = match self.subject.listing(&mut self.axes, &values, room) {
                // A plugin can answer for positions that no engine can go through.
                Err(error)
                    if matches!(error.kind(), ErrorKind::Limit(Limit::Memory | Limit::Size)) =>
                {
                    None
                }
                listing => listing?,
            };
            let Some(Listing(position, options)) = listing else { return Ok(Vec::new()) };
            room -= options.len();
            let params = self.axes.choice(&values);
            places.entry((params.clone(), position)).or_insert(place);
            all.push((params, options));
        }
        for (params, options) in &mut all {
            for option in options {
                let keys = option.parts.drain(..).map(|part| (params.clone(), part));
                option.cells = keys.filter_map(|key| places.get(&key).copied()).collect_vec();
            }
        }
        Ok(all.into_iter().map(|(_, options)| options).collect())
    }
}
