//! Where the finder and the prover meet: proofs for formulas, and formulas for proofs.

mod code;
mod conjectures;

use std::time::Duration;

pub(super) use self::conjectures::decide;
use super::Finder;
use crate::budget::STEPS_PER_SECOND;
use crate::error::Result;
use crate::prover::{ProofReport, ProofStatus, Prover};
use crate::table::Quantity;

impl Finder {
    /// Finds a law for all of a prover's cells, and proves it. The law is a formula if the finder
    /// has one that can be proved, and otherwise an automaton.
    pub fn prove(prover: &Prover, quantity: Quantity) -> Result<ProofReport> {
        const LONGEST_FORMULA: usize = 120;
        const CELLS: f64 = 2500.0;
        let steps = prover.steps();
        let by_automaton = prover.law_within(quantity, steps / 4 * 3)?;
        let side = CELLS.powf(1.0 / prover.open_axes().max(1) as f64).clamp(4.0, 600.0) as u64;
        let mut tabulator = prover.tabulator(side)?.showing(quantity);
        let Some(table) = prover.briefly(steps / 16, || tabulator.table())? else {
            return Ok(by_automaton);
        };
        let effort = Duration::from_secs_f64((steps / 4) as f64 / STEPS_PER_SECOND as f64);
        let findings =
            Self::new().with_effort(effort).conjectures_in(&mut tabulator, &table, &mut |_| ())?;
        let claims = findings.laws().iter().map(|law| law.claim());
        let claims = claims.filter(|claim| claim.is_whole() && claim.subject() == quantity);
        for claim in claims
            .map(ToString::to_string)
            .take(1)
            .chain(conjectures::maximum_nim(&table).map(|law| law.claim.to_string()))
        {
            if claim.len() > LONGEST_FORMULA && by_automaton.automaton().is_some() {
                continue;
            }
            // A formula may fail outside the table, and may even fault there.
            if let Ok(report) = prover.prove_within(&claim, steps / 4)
                && report.status() == ProofStatus::Proved
            {
                return Ok(report);
            }
        }
        tabulator.budget().check().map(|()| by_automaton)
    }
}
