//! Putting a table together, cell by cell or run by run.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::cells::encode;
use super::{Axis, Entry, Quantity, Table};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Values;
use crate::lang::Value;

/// A rough cost of one label or uncoded entry.
const BOXED_BYTES: u64 = 128;

pub(crate) struct TableBuilder {
    table: Table,
    /// For each axis that is not numeric, the coordinate of each value.
    coordinates: Vec<HashMap<Value, i64>>,
    /// The bytes reserved for the codes.
    code_bytes: usize,
}

impl TableBuilder {
    pub fn new(
        title: impl Into<String>,
        axes: impl IntoIterator<Item = impl Into<String>>,
        quantity: Quantity,
        budget: &Budget,
    ) -> Self {
        let axes: Vec<_> =
            axes.into_iter().map(|name| Axis { name: name.into(), labels: None }).collect();
        let coordinates = vec![HashMap::new(); axes.len()];
        let table = Table {
            title: title.into(),
            engine: String::new(),
            axes,
            quantity,
            run_origins: Vec::new(),
            run_ends: Vec::new(),
            codes: Values::new(),
            uncoded: BTreeMap::new(),
            memory: budget.empty_reservation(),
        };
        Self { table, coordinates, code_bytes: 0 }
    }

    /// Appends the cell at `point`. The values on one axis must all have one type.
    pub fn push(&mut self, point: &[Value], entry: Entry) -> Result<()> {
        let code = encode(self.table.quantity, &entry);
        if code.is_none() {
            let text = if let Entry::Text(text) = &entry { text.len() } else { 0 };
            self.table.memory.add(BOXED_BYTES + text as u64)?;
            self.table.uncoded.insert(self.table.len(), entry);
        }
        self.table.codes.push(code.unwrap_or(0));
        self.extend_runs(point, 1)
    }

    /// Appends cells that start at `point` and step along the last axis, given their codes.
    pub fn push_run(&mut self, point: &[Value], codes: &Values, range: Range<usize>) -> Result<()> {
        self.table.codes.extend_from(codes, range.clone());
        self.extend_runs(point, range.len())
    }

    /// Records that the last `count` codes lie from `point` on.
    fn extend_runs(&mut self, point: &[Value], count: usize) -> Result<()> {
        let mut origin = SmallVec::<[i64; 4]>::new();
        for (axis, value) in point.iter().enumerate() {
            origin.push(self.coordinate(axis, value)?);
        }
        let table = &mut self.table;
        let (end, needed) = (table.len(), table.len() * table.codes.item_bytes());
        if needed > self.code_bytes {
            let more = needed - self.code_bytes + 4096;
            table.memory.add(more as u64)?;
            self.code_bytes += more;
        }
        let runs = table.run_ends.len();
        if let (Some((last, outer)), 1..) = (origin.split_last(), runs) {
            let previous = &table.run_origins[(runs - 1) * origin.len()..];
            let start = if runs > 1 { table.run_ends[runs - 2] } else { 0 };
            let next = previous[outer.len()].checked_add((end - count - start) as i64);
            if previous.starts_with(outer) && next == Some(*last) {
                table.run_ends[runs - 1] = end;
                return Ok(());
            }
        }
        table.memory.grow(&mut table.run_origins, origin.len())?;
        table.memory.grow(&mut table.run_ends, 1)?;
        table.run_origins.extend(origin);
        table.run_ends.push(end);
        Ok(())
    }

    fn coordinate(&mut self, axis: usize, value: &Value) -> Result<i64> {
        if let Value::Int(number) = value {
            return Ok(*number);
        }
        if let Some(&known) = self.coordinates[axis].get(value) {
            return Ok(known);
        }
        self.table.memory.add(BOXED_BYTES + 2 * value.bytes())?;
        let labels = self.table.axes[axis].labels.get_or_insert_default();
        self.coordinates[axis].insert(value.clone(), labels.len() as i64);
        labels.push(value.clone());
        Ok(labels.len() as i64 - 1)
    }

    pub fn finish(self, engine: impl Into<String>) -> Table {
        Table { engine: engine.into(), ..self.table }
    }
}
