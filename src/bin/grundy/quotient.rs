//! `grundy quotient`.

use std::io::{BufWriter, Write};

use super::{GameArgs, Session, Status};
use grundy::{Error, Format, QuotientRequest, Result};

/// Find the misère quotient of a game: who wins every sum of its heaps or positions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy quotient 0.77
  grundy quotient 0.07 --max-heap 30
  grundy quotient notakto 0")]
#[command(mut_arg("misere", |flag| flag.hide(true)), mut_arg("checkpoint", |flag| flag.hide(true)))]
pub struct Args {
    /// A game file, - for standard input, a name from `grundy games`, or an octal code
    game: String,
    /// Positions, as in 7 or 3,5 or a=0..=3 b=0..=3; and params [default: every heap, or the file's view]
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Stop after this heap, unless a period is proved before
    #[arg(long, value_name = "N", value_parser = super::sweep::whole_number)]
    max_heap: Option<u64>,
    /// A report for people, or the same as JSON
    #[arg(long, default_value = "text", value_parser = super::table::formats(&[Format::Text, Format::Json]))]
    format: Format,
    #[command(flatten)]
    how: GameArgs,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        if self.how.saving.is_given() {
            return Err(Error::bad_input("a quotient cannot be saved in a checkpoint"));
        }
        self.how.rules.file.check_used(&self.words)?;
        let file = self.how.rules.load(&self.game, session)?;
        let mut request = QuotientRequest::default();
        (request.words, request.max_heap) = (self.words, self.max_heap);
        (request.options, request.engine) = (self.how.rules.file.options(), self.how.engine);
        let quotient = session.working(|| request.quotient(&file, &session.budget))?;
        // The session's own output would be refused after a timeout or Ctrl-C.
        let mut out = BufWriter::new(super::session::stdout());
        let written = match self.format {
            Format::Json => writeln!(out, "{}", serde_json::json!(quotient)),
            _ => write!(out, "{quotient}"),
        };
        let written = written.and_then(|()| out.flush());
        match quotient.shortfall() {
            Some(error) if written.is_ok() => {
                Err(error.clone().with_note("the quotient so far was printed"))
            }
            _ => Ok(written.map(|()| Status::Done)?),
        }
    }
}
