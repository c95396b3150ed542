//! `grundy verify`.

use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::{Session, Status};
use grundy::Budget;
use grundy::Format;
use grundy::plugins::{Case, Check, Effort, Fault, Registry, Report};
use grundy::problems::{self, Problem};
use grundy::text::did_you_mean;
use grundy::{Error, Result};

/// Validate the plugins and the contest problems against slow, plain solvers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy verify
  grundy verify wythoff fib-tree --random 1000 --seed 7")]
pub struct Args {
    /// The plugins or problems to validate [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Try each size whole until one has more instances than this
    #[arg(long, value_name = "N", default_value_t = Effort::default().small)]
    small: u64,
    /// How many random instances to draw
    #[arg(long, value_name = "N", default_value_t = Effort::default().random)]
    random: u64,
    /// The largest size of an instance
    #[arg(long, value_name = "N", default_value_t = Effort::default().size)]
    size: u32,
    /// The seed of the random instances
    #[arg(long, value_name = "N", default_value_t = Effort::default().seed)]
    seed: u64,
    /// Try just this instance, from the report of a mismatch
    #[arg(long, requires = "names", conflicts_with_all = ["small", "random", "size", "seed"])]
    case: Option<String>,
    /// Write text or JSON
    #[arg(long, default_value = "text", value_parser = super::table::formats(&[Format::Text, Format::Json]))]
    format: Format,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let plugins = Registry::standard().plugins().cloned().map(Check::of_plugin).collect_vec();
        let checks = plugins.into_iter().chain(problems::all().map(Problem::check)).collect_vec();
        self.verify(&checks, &session.budget, |text| {
            session.output(None, |out| Ok(out.write_all(text)?))
        })
    }

    /// Each piece is shown on its own, so the checks go on to their verdict if nobody reads them.
    fn verify(
        &self,
        checks: &[Check],
        budget: &Budget,
        mut show: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Status> {
        let mut effort = Effort::default();
        (effort.small, effort.random) = (self.small, self.random);
        (effort.size, effort.seed) = (self.size, self.seed);
        let case: Option<Case> = self.case.as_deref().map(str::parse).transpose()?;
        let chosen = self.chosen(checks)?;
        let width = chosen.iter().map(|check| check.name().len()).fold("check".len(), usize::max);
        let (mut reports, mut out) = (Vec::new(), Vec::new());
        for check in chosen {
            let report = match &case {
                Some(case) => check.replay(case, budget),
                None => check.run(&effort, budget),
            }?;
            if self.format == Format::Text {
                if reports.is_empty() {
                    writeln!(out, "{:width$}  small  random  questions     time  result", "check")?;
                }
                write_row(&mut out, check, &report, width)?;
                show(&std::mem::take(&mut out))?;
            }
            reports.push((check, report));
        }
        let failed = reports.iter().filter(|(_, report)| report.mismatch.is_some()).count();
        match (self.format, failed) {
            (Format::Json, _) => {
                let checks =
                    reports.iter().map(|(check, report)| to_json(check, report)).collect_vec();
                writeln!(out, "{}", json!({"holds": failed == 0, "checks": checks}))?;
            }
            (_, 0) => writeln!(out, "No mismatch.")?,
            _ => writeln!(out, "Failed: {failed} of {}.", reports.len())?,
        }
        show(&out)?;
        Ok(if failed == 0 { Status::Done } else { Status::Failed })
    }

    /// A bare name stands for a plugin and for a problem. A case belongs to just one.
    fn chosen<'a>(&self, checks: &'a [Check]) -> Result<Vec<&'a Check>> {
        let bare = |check: &'a Check| check.name().rsplit('/').next().unwrap_or_default();
        let mut chosen = if self.names.is_empty() { checks.iter().collect() } else { Vec::new() };
        for name in &self.names {
            let named = checks.iter().filter(|check| check.name() == name || bare(check) == name);
            let named = named.take(if self.case.is_some() { 1 } else { usize::MAX }).collect_vec();
            if named.is_empty() {
                return Err(Error::bad_input(format!(
                    "there is no plugin or problem named `{name}`"
                ))
                .with_notes(did_you_mean(name, checks.iter().map(bare)))
                .with_note("`grundy plugins` and `grundy problem` list them"));
            }
            chosen.extend(named);
        }
        Ok(chosen.into_iter().unique_by(|check| check.name()).collect())
    }
}

fn command_for(check: &Check, case: &Case) -> String {
    format!("grundy verify {} --case {case}", check.name())
}

fn write_row(out: &mut dyn Write, check: &Check, report: &Report, width: usize) -> Result<()> {
    let Report { small, random, questions, time, mismatch, .. } = report;
    let verdict = if mismatch.is_some() { "MISMATCH" } else { "agrees" };
    let (name, seconds, reference) = (check.name(), time.as_secs_f64(), check.reference());
    writeln!(
        out,
        "{name:width$}  {small:5}  {random:6}  {questions:9}  {seconds:5.2} s  {verdict}: {reference}"
    )?;
    if let Some(mismatch) = mismatch {
        writeln!(out, "\n{mismatch}      again  {}\n", command_for(check, &mismatch.case))?;
    }
    Ok(())
}

fn to_json(check: &Check, report: &Report) -> serde_json::Value {
    let mismatch = report.mismatch.as_ref().map(|mismatch| {
        let mut found = match &mismatch.fault {
            Fault::Differs { question, fast, reference, .. } => {
                json!({"question": question, "fast": fast, "reference": reference})
            }
            Fault::Failed(message) => json!({"failure": message}),
            other => json!({"failure": format!("{other:?}")}),
        };
        found["instance"] = mismatch.instance.as_str().into();
        found["command"] = command_for(check, &mismatch.case).into();
        found
    });
    json!({
        "name": check.name(),
        "reference": check.reference(),
        "complete_size": report.complete_size,
        "small": report.small,
        "random": report.random,
        "questions": report.questions,
        "seconds": report.time.as_secs_f64(),
        "mismatch": mismatch,
    })
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::super::{Cli, Command};
    use super::*;

    /// Runs a command line on one check, which takes every odd number to be prime.
    fn run(line: &str) -> (bool, String) {
        let odd = |dice: &mut grundy::plugins::Dice, size: u32| {
            2 * dice.roll(1..=5 * u64::from(size)) + 1
        };
        let check = Check::new("odd", "division", odd, |&number, trial| {
            trial.compare("is it prime", true, (2..number).all(|d| number % d != 0));
            Ok(())
        });
        let Command::Verify(args) = Cli::parse_from(line.split(' ')).command else {
            unreachable!()
        };
        let mut out = Vec::new();
        let status =
            args.verify(&[check], &Budget::new(), |text| Ok(out.write_all(text)?)).unwrap();
        (status == Status::Failed, String::from_utf8(out).unwrap())
    }

    #[test]
    fn a_mismatch_fails_with_a_command_that_shows_it_again() {
        let (failed, text) = run("grundy verify");
        assert!(failed && text.contains("instance  9\n"), "{text}");
        let command = text.lines().find_map(|line| line.trim().strip_prefix("again  ")).unwrap();
        let (failed, text) = run(command);
        assert!(failed && text.contains("instance  9\n"), "{text}");
        let json: serde_json::Value =
            serde_json::from_str(&run("grundy verify --format json").1).unwrap();
        assert_eq!(json["checks"][0]["mismatch"]["command"], command);
        assert!(!run("grundy verify odd --case 1:0").0);
    }
}
