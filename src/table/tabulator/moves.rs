//! The moves of one cell, with the cells that they lead to.

use itertools::Itertools;

use super::Tabulator;
use crate::error::Result;
use crate::game::for_each_move;
use crate::lang::Value;
use crate::rules::Position;

/// The price of reading a position, besides that of its bytes.
const STEPS_PER_PART: u64 = 600;
const STEPS_PER_BYTE: u64 = 40;

/// Each part that a move leaves: the values of the axes if it is a cell, and its copies.
type Leavings = Vec<(Option<Vec<Value>>, u64)>;

impl Tabulator {
    /// The moves of a game file in a cell, or `None` if that is no position.
    pub(crate) fn moves_at(&mut self, point: Vec<Value>) -> Result<Option<Vec<Leavings>>> {
        let Self { axes, subject, budget, .. } = self;
        let Some(file) = subject.as_file() else { return Ok(None) };
        let values = axes.values_at(point.clone())?;
        let Some(position) = file.position(axes, &values)? else { return Ok(None) };
        let (rules, choice) = (file.rules(axes, &values)?, axes.choice(&values));
        let mut moves = Vec::<Vec<(Position, u64)>>::new();
        for_each_move(&rules, &position, |next| {
            let bytes: usize = next.parts().map(|(part, _)| part.bytes().len()).sum();
            budget.spend(STEPS_PER_PART + STEPS_PER_BYTE * bytes as u64)?;
            moves.push(next.parts().map(|(part, copies)| (part.clone(), copies)).collect());
            Ok(())
        })?;

        let field_of = |name: &str| rules.fields().iter().position(|field| field.name == name);
        let fields = axes.axes().map(|axis| field_of(&axis.name)).collect_vec();
        let is_direct = !axes.uses_start
            && fields.iter().flatten().count() == rules.fields().len()
            && axes.variables.len() == axes.fixed.len() + fields.len();
        // An axis that is named like a field takes its value. That must then give the same position.
        let mut cell_of = |part: &Position| -> Option<Vec<Value>> {
            let own = rules.fields_of(part).ok()?;
            let value =
                |(field, old): (&Option<usize>, &Value)| field.map_or(old, |at| &own[at]).clone();
            let cell = fields.iter().zip(&point).map(value).collect_vec();
            if !is_direct {
                let values =
                    axes.values_at(cell.clone()).ok().filter(|own| axes.choice(own) == choice)?;
                file.position(axes, &values).ok()?.filter(|again| again == part)?;
            }
            Some(cell)
        };
        let leavings = |parts: Vec<(Position, u64)>| {
            parts.into_iter().map(|(part, copies)| (cell_of(&part), copies)).collect()
        };
        Ok(Some(moves.into_iter().map(leavings).collect()))
    }
}
