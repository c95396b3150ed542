//! What a contest problem is, and how it is run.

use std::fmt::{Display, Write};
use std::path::Path;
use std::sync::Arc;

use super::input::{Input, Switch};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::host::input_name;
use crate::plugins::{Check, Dice, Trial};
use crate::text::Source;

const MOST_INPUT_BYTES: u64 = 256 << 20;

/// A contest problem, answered from input in the contest's own format.
#[derive(Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The name by which `grundy problem` knows it.
    pub name: &'static str,
    /// The question, in one line.
    pub about: &'static str,
    /// The contest that it comes from.
    pub source: &'static str,
    /// The format of the input, in one line.
    pub input: &'static str,
    /// What a user should know before trusting it, such as that its rules are reconstructed.
    pub caveat: Option<&'static str>,
    /// Its options.
    pub switches: &'static [Switch],
    pub(super) answer: Answer,
    pub(super) check: fn() -> Check,
}

/// Reads a whole input and writes its answer.
pub(super) type Answer = fn(&mut Input<'_>, &mut Output) -> Result<()>;

/// The answer, held back until the whole input has proved sound.
#[derive(Default)]
pub(super) struct Output(String);

impl Output {
    pub fn line(&mut self, line: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{line}");
    }

    /// Writes the first word if the player to move wins, and else the second.
    pub fn verdict(&mut self, outcome: Outcome, [wins, loses]: [&str; 2]) -> Result<()> {
        self.line(if outcome == Outcome::Win { wins } else { loses });
        Ok(())
    }
}

impl Problem {
    /// The output for this input, with the named switches on.
    pub fn answer(&self, input: &str, switches: &[&str], budget: &Budget) -> Result<String> {
        self.refuse_unknown(switches)?;
        run(self.answer, &Source::new("the input", input), switches, budget)
    }

    /// The output for the input in a file, or on standard input if the path is `-`.
    pub fn answer_file(&self, path: &Path, switches: &[&str], budget: &Budget) -> Result<String> {
        self.refuse_unknown(switches)?;
        let name = input_name(path);
        let source = Source::new(name, budget.host().read(path, MOST_INPUT_BYTES)?);
        let _memory = budget.reserve(source.text.len() as u64)?;
        run(self.answer, &source, switches, budget).map_err(|error| match error.kind() {
            crate::error::ErrorKind::BadInput => {
                error.with_note(format!("the format is: {}", self.input))
            }
            _ => error,
        })
    }

    /// The check of its answers against a slow method.
    pub fn check(&self) -> Check {
        (self.check)()
    }

    fn refuse_unknown(&self, switches: &[&str]) -> Result<()> {
        match switches.iter().find(|&&name| self.switches.iter().all(|own| own.name != name)) {
            Some(name) => Err(Error::bad_input(format!("{} has no option --{name}", self.name))),
            None => Ok(()),
        }
    }

    /// A check that writes an input with `instance`, and compares our output with that of
    /// `slow`, which reads the same input. `reference` says what `slow` is.
    pub(super) fn check_against(
        &'static self,
        reference: &'static str,
        instance: fn(&mut Dice, u32) -> String,
        slow: Answer,
    ) -> Check {
        Check::new(self.check_name(), reference, instance, move |input: &String, trial| {
            let source = Source::new("the input", input.as_str());
            let [fast, slow] =
                [self.answer, slow].map(|way| run(way, &source, &[], trial.budget()));
            trial.compare("output", fast?, slow?);
            Ok(())
        })
    }

    /// A check that writes an input with `instance`, for answers that `compare` must read and
    /// judge itself, as with a tolerance.
    pub(super) fn check_with(
        &self,
        reference: &'static str,
        instance: fn(&mut Dice, u32) -> String,
        compare: fn(&mut Input<'_>, &mut Trial) -> Result<()>,
    ) -> Check {
        Check::new(self.check_name(), reference, instance, move |input: &String, trial| {
            let (source, budget) =
                (Source::new("the input", input.as_str()), trial.budget().clone());
            compare(&mut Input::new(&source, &[], &budget), trial)
        })
    }

    /// The name of its check, which a plugin for the same game does not share.
    pub(super) fn check_name(&self) -> String {
        format!("problem/{}", self.name)
    }
}

fn run(answer: Answer, source: &Arc<Source>, switches: &[&str], budget: &Budget) -> Result<String> {
    let mut input = Input::new(source, switches, budget);
    let mut output = Output::default();
    answer(&mut input, &mut output)?;
    input.finish()?;
    Ok(output.0)
}
