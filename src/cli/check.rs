//! `grundy check`.

use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::{Session, Status, TableArgs};
use crate::game::Result;
use crate::lang::Value;
use crate::rules::GameFile;
use crate::table::{Format, Inspection};
use crate::text::printable;

/// Test a claim about a table, or check a game file
#[derive(clap::Args)]
#[command(mut_arg("engine", |engine| engine.requires("claim")))]
#[command(mut_arg("checkpoint", |checkpoint| checkpoint.requires("claim")))]
#[command(after_help = "Examples:
  grundy check my-game.ron
  grundy check kayles n=71..=500 --claim 'sg(n + 12) == sg'")]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// A condition that should hold in every cell; it can use sg, losing and value
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    claim: Option<String>,
    /// Test the claim only in the cells where this holds
    #[arg(long = "where", value_name = "EXPR", requires = "claim", allow_hyphen_values = true)]
    filter: Option<String>,
    #[arg(long, default_value = "text", value_parser = super::table::formats(&[Format::Text, Format::Json]))]
    format: Format,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let file = self.table.how.load(&self.table.game, session)?;
        let holds = match &self.claim {
            Some(claim) => self.test_claim(&file, claim, session)?,
            None => self.check_file(&file, session)?,
        };
        Ok(if holds { Status::Done } else { Status::Failed })
    }

    fn test_claim(&self, file: &GameFile, claim: &str, session: &Session) -> Result<bool> {
        let mut tabulator = self.table.tabulator_of(file, session)?;
        if let Some(filter) = &self.filter {
            tabulator = tabulator.only_where(filter);
        }
        let verdict = session.working(|| tabulator.check(claim))?;
        session.output(None, |out| {
            if self.format == Format::Text {
                return Ok(writeln!(out, "{}", printable(&verdict.to_string()))?);
            }
            let names = tabulator.axis_names().map(String::from);
            let named = |point: &[Value]| names.zip(point.iter().map(Value::to_json)).collect();
            let counterexample: Option<serde_json::Map<_, _>> = verdict.counterexample().map(named);
            let (holds, cells) = (verdict.holds(), verdict.cells());
            Ok(writeln!(
                out,
                "{}",
                json!({"holds": holds, "cells": cells, "counterexample": counterexample})
            )?)
        })?;
        Ok(verdict.holds())
    }

    fn check_file(&self, file: &GameFile, session: &Session) -> Result<bool> {
        let settings = self.table.settings()?;
        let inspection = session.working(|| Inspection::of(file, &settings, &session.budget))?;
        inspection.notes.iter().for_each(|note| session.note(note));
        session.output(None, |out| match self.format {
            Format::Json => {
                let plugins = inspection.plugins.iter().map(|about| about.name).collect_vec();
                let Inspection { positions, wrong_canonical, .. } = &inspection;
                let report = json!({
                    "holds": wrong_canonical.is_none(),
                    "positions": positions,
                    "plugins": plugins,
                    "wrong_canonical": wrong_canonical,
                });
                Ok(writeln!(out, "{report}")?)
            }
            _ => write_report(out, file, &inspection),
        })?;
        Ok(inspection.wrong_canonical.is_none())
    }
}

fn write_report(out: &mut dyn Write, file: &GameFile, inspection: &Inspection) -> Result<()> {
    let definition = file.definition();
    let state =
        definition.fields.iter().map(|field| format!("{}: {}", field.name, field.kind)).join(", ");
    writeln!(out, "{}: {} play on {state}.", printable(file.name()), file.play())?;
    if let Some(wrong) = &inspection.wrong_canonical {
        return Ok(writeln!(out, "{}.", printable(wrong))?);
    }
    match (inspection.positions, &definition.canonical) {
        (0, _) => writeln!(out, "The file is well formed. No position was played.")?,
        (count, None) => writeln!(out, "The file is sound in {count} small positions.")?,
        (count, _) => {
            writeln!(out, "The file is sound in {count} small positions, `canonical` too.")?
        }
    }
    if let (0, Some(position)) = (inspection.positions, &inspection.too_large) {
        let position = printable(position);
        writeln!(
            out,
            "Play from {position} reaches too many positions: try a smaller one, and see that no move grows it for ever."
        )?;
    }
    for about in &inspection.plugins {
        writeln!(out, "Fast path: {} ({}).", about.name, about.rules)?;
    }
    if inspection.plugins.is_empty() {
        writeln!(out, "No fast path knows these rules: an engine will try every move.")?;
    }
    Ok(())
}
