//! `grundy count`.

use super::game_args::RulesArgs;
use super::{Session, Status};
use grundy::Result;

/// Count the losing positions in a box of any size
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy count wythoff a=0..=1e18 b=0..=1e18
  grundy count e-and-d a=1..=1e9 b=1..=1e9 --where 'sg == 4'")]
pub struct Args {
    /// A game file, - for standard input, a name from `grundy games`, or an octal code
    game: String,
    /// Values and axes, as in m=3 n=0..=1e18 [default: the file's view]
    #[arg(value_name = "NAME=EXPR")]
    settings: Vec<String>,
    #[command(flatten)]
    rules: RulesArgs,
    /// Count the cells where this holds, in place of the losing ones
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let (file, settings) =
            (self.rules.load(&self.game, session)?, self.rules.settings(&self.settings)?);
        let count = session.working(|| {
            grundy::prover::count(&file, &settings, self.filter.as_deref(), &session.budget)
        })?;
        session.output(None, |out| Ok(writeln!(out, "{count}")?))?;
        Ok(Status::Done)
    }
}
