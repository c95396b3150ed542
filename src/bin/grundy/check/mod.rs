//! `grundy check`.

mod contestant;

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Serialize;

use self::contestant::Contestant;
pub use self::contestant::words_of;
use super::{Session, Status, TableArgs, spelling};
use grundy::judge::Judge;
use grundy::{Format, GameFile, Inspection, Quantity, Result, Tabulator};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5);

/// Test a claim or your own program against a table, or check a game file
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("tested").args(["claim", "against"]))]
#[command(mut_arg("engine", |engine| engine.requires("tested")))]
#[command(mut_arg("checkpoint", |checkpoint| checkpoint.requires("tested")))]
#[command(after_help = "Examples:
  grundy check my-game.ron
  grundy check kayles n=71..=500 --claim 'sg(n + 12) == sg'
  grundy check bash m=1..=5 n=0..=30 --against ./a.out --input '{m} {n}'")]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// A condition that should hold in every cell; it can use sg, losing and value
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    claim: Option<String>,
    /// Test only the cells where this holds
    #[arg(long = "where", value_name = "EXPR", requires = "tested", allow_hyphen_values = true)]
    filter: Option<String>,
    #[arg(long, default_value = "text", value_parser = super::table::formats(&[Format::Text, Format::Json]))]
    format: Format,
    #[command(flatten)]
    program: ProgramArgs,
}

#[derive(clap::Args)]
#[group(requires = "against", conflicts_with = "claim")]
#[command(next_help_heading = "Your own program")]
struct ProgramArgs {
    /// Run this program on each position, and show the smallest input that it gets wrong
    #[arg(long, value_name = "COMMAND", requires = "input")]
    against: Option<String>,
    /// Its standard input, with expressions in braces and \n for a new line
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    input: Option<String>,
    /// Put up to N positions in each input, after a line with their count
    #[arg(long, value_name = "N")]
    tests: Option<NonZeroUsize>,
    /// What it prints when the player to move wins, loses, and perhaps draws
    #[arg(long, value_name = "WIN,LOSS", allow_hyphen_values = true)]
    answers: Option<String>,
    /// What a number that it prints stands for [default: as in `table`]
    #[arg(long, value_parser = super::table::quantities())]
    show: Option<Quantity>,
    /// The most time for one run [default: 5s]
    #[arg(long, value_name = "DURATION", value_parser = super::session::duration)]
    time_limit: Option<Duration>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let file = self.table.how.rules.load(&self.table.game, session)?;
        let holds = match (&self.claim, &self.program.against) {
            (Some(claim), _) => self.test_claim(&file, claim, session)?,
            (_, Some(command)) => self.test_program(&file, command, session)?,
            _ => self.check_file(&file, session)?,
        };
        Ok(if holds { Status::Done } else { Status::Failed })
    }

    fn tabulator(&self, file: &GameFile, session: &Session) -> Result<Tabulator> {
        let tabulator = self.table.tabulator_of(file, session)?;
        Ok(self.filter.iter().fold(tabulator, |tabulator, filter| tabulator.only_where(filter)))
    }

    fn test_claim(&self, file: &GameFile, claim: &str, session: &Session) -> Result<bool> {
        let mut tabulator = self.tabulator(file, session)?;
        let verdict = session.working(|| tabulator.check(claim))?;
        self.show(&verdict, session)?;
        Ok(verdict.holds())
    }

    fn test_program(&self, file: &GameFile, command: &str, session: &Session) -> Result<bool> {
        let ProgramArgs { input, tests, answers, show, time_limit, .. } = &self.program;
        let contestant = Contestant::new(command, time_limit.unwrap_or(DEFAULT_TIME_LIMIT))?;
        // Words need no values, and an outcome is often far cheaper.
        let show = show.or(answers.as_ref().map(|_| Quantity::Outcome));
        let mut tabulator =
            show.into_iter().fold(self.tabulator(file, session)?, Tabulator::showing);
        let judgement = session.working(|| {
            let judge = Judge::new(&mut tabulator, input.as_deref().unwrap_or_default())?;
            let mut judge = tests.iter().copied().fold(judge, Judge::with_tests_per_run);
            if let Some(answers) = answers {
                judge = judge.with_answers(&answers.split(',').collect::<Vec<_>>())?;
            }
            judge.run(&mut |input| contestant.run(input, &session.budget))
        })?;
        judgement.advice().inspect(|advice| session.note(&advice.worded(&spelling)));
        self.show(&judgement, session)?;
        Ok(judgement.holds())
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
