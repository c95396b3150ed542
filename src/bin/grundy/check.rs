//! `grundy check`.

use std::fmt::Display;

use serde::Serialize;

use super::{Session, Status, TableArgs};
use grundy::GameFile;
use grundy::Result;
use grundy::{Format, Inspection};

/// Test a claim about a table, or check a game file
#[derive(clap::Args)]
#[command(mut_arg("engine", |engine| engine.requires("claim")))]
#[command(mut_arg("checkpoint", |checkpoint| checkpoint.requires("claim")))]
#[command(after_help = "Examples:
  grundy check my-game.ron
  grundy check kayles n=71..=500 --claim 'sg(n + 12) == sg'")]
pub struct Args {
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
        self.show(&verdict, session)?;
        Ok(verdict.holds())
    }

    fn check_file(&self, file: &GameFile, session: &Session) -> Result<bool> {
        let settings = self.table.settings()?;
        let inspection = session.working(|| Inspection::of(file, &settings, &session.budget))?;
        inspection.notes.iter().for_each(|note| session.note(note));
        self.show(&inspection, session)?;
        Ok(inspection.wrong_canonical.is_none())
    }

    fn show(&self, report: &(impl Display + Serialize), session: &Session) -> Result<()> {
        session.output(None, |out| match self.format {
            Format::Json => Ok(writeln!(out, "{}", serde_json::json!(report))?),
            _ => Ok(writeln!(out, "{report}")?),
        })
    }
}
