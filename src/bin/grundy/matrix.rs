//! `grundy matrix`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::file_args::{FileArgs, named, one_of};
use super::{Session, Status};
use grundy::Setting;
use grundy::matrix::{Matrix, Precision, ReportFormat};
use grundy::{Error, Result};

/// Solve a zero-sum game: its value and optimal mixed strategies
///
/// The player who picks a row gains the payoff, and the player who picks a column loses it.
#[derive(clap::Args)]
#[command(
    override_usage = "grundy matrix [OPTIONS] FILE\n       \
                      grundy matrix [OPTIONS] --payoff EXPR NAME=EXPR...",
    after_help = "Examples:
  grundy matrix payoffs.csv
  grundy matrix --payoff 'x if x > y else y / 2 if x < y else 0' x=0..=5 y=0..=5"
)]
pub struct Args {
    /// A file of payoffs, or - for standard input. With --payoff: an axis for the row player, an
    /// axis for the column player, and any constants
    #[arg(value_name = "FILE | NAME=EXPR", required_unless_present = "payoff")]
    inputs: Vec<PathBuf>,
    /// What the row player gains; here / divides exactly and // rounds down
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    payoff: Option<String>,
    /// Find exact fractions however long it takes [default: where it is quick]
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    file: FileArgs,
    /// How to write the answer [default: by the extension of -o, or text]
    #[arg(long, value_parser = one_of(&FORMATS))]
    format: Option<ReportFormat>,
    #[command(flatten)]
    spreadsheet: super::table::Spreadsheet,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const FORMATS: [(&str, ReportFormat); 3] =
    [("text", ReportFormat::Text), ("csv", ReportFormat::Csv), ("json", ReportFormat::Json)];

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let extension = self.output.as_deref().and_then(Path::extension);
        let format = self.format.or_else(|| named(&FORMATS, extension?.to_str()?));
        let is_safe = self.spreadsheet.is_on(format == Some(ReportFormat::Csv))?;
        let format = if is_safe { format } else { Some(ReportFormat::VerbatimCsv) };
        let precision = if self.exact { Precision::Exact } else { Precision::Auto };
        let game = self.game(session)?;
        session.output(self.output.as_deref(), |out| {
            let equilibrium = game.solve(precision, &session.budget)?;
            if !equilibrium.is_exact() {
                session.note("these decimals leave a gap; --exact closes it");
            }
            equilibrium.write(&game, format.unwrap_or_default(), out)
        })?;
        Ok(Status::Done)
    }

    fn game(&self, session: &Session) -> Result<Matrix> {
        let options = self.file.options();
        if let Some(payoff) = &self.payoff {
            self.file.check_used(&self.inputs)?;
            let settings = self.inputs.iter().map(|input| input.to_string_lossy().parse());
            let settings = settings.map_ok(|setting: Setting| setting.with_read_options(options));
            let settings: Vec<Setting> = settings.collect::<Result<_>>()?;
            return Matrix::from_payoff(payoff, &settings, &session.budget);
        }
        let [file] = &self.inputs[..] else {
            return Err(Error::bad_input("give one file, or --payoff EXPR with two axes"));
        };
        let game = Matrix::open(file, options, &session.budget)?;
        let [height, width] = [game.rows(), game.columns()].map(|player| player.choices.len());
        session.note(&format!("read {height} by {width} payoffs"));
        Ok(game)
    }
}
