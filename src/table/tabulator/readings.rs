//! The value of an expression in each cell, beside what the cell shows.

use super::claim::Condition;
use super::{Step, Tabulator};
use crate::error::Result;
use crate::game::Outcome;
use crate::lang::syntax::Syntax;
use crate::lang::{Type, Value};
use crate::table::axes::Survey;
use crate::table::{Entry, Quantity};
use crate::text::Hint;

/// One cell, with the value of an expression there.
pub(crate) struct CellReading {
    pub point: Vec<Value>,
    /// The cell as people read it.
    pub place: String,
    pub value: Value,
    pub entry: Entry,
    pub outcome: Outcome,
}

impl Tabulator {
    /// Evaluates an expression, which sees what a claim does, in each cell that is kept.
    pub(crate) fn read_cells(
        &mut self,
        expression: Syntax,
        visit: &mut dyn FnMut(CellReading, &Type) -> Result<()>,
    ) -> Result<()> {
        let (mut expression, body) = Condition::of_any_type(expression, self)?;
        let mut filter =
            self.filter.clone().map(|text| Condition::new(Hint::Where, &text, self)).transpose()?;
        let survey = Survey::of(&mut self.axes)?;
        self.each_cell(survey, &mut |tabulator, values, run| {
            if run.is_some() {
                return Ok(Step::ByCells);
            }
            if let Some(filter) = &mut filter
                && filter.holds(tabulator, values)? != Some(true)
            {
                return Ok(Step::Done);
            }
            let value = expression.value(tabulator, values, None)?;
            let Self { axes, subject, quantity, .. } = tabulator;
            if let Some(value) = value
                && let Some(entry) = subject.entry(axes, values, *quantity)?
                && let Some(Entry::Outcome(outcome)) =
                    subject.entry(axes, values, Quantity::Outcome)?
            {
                let (point, place) = (axes.point(values), tabulator.place(values));
                visit(CellReading { point, place, value, entry, outcome }, &body.ty)?;
            }
            Ok(Step::Done)
        })
    }
}
