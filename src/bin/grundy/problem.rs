//! `grundy problem`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};
use itertools::Itertools;

use super::{Session, Status};
use grundy::problems::{self, Problem, Switch};
use grundy::{Error, Result};

/// Answer a contest problem from input in its own format, or list the problems
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy problem
  grundy problem tree-cut input.txt
  echo 1 2 200 | grundy problem fib-tree --exact")]
pub struct Args {
    /// The problem; with none, they are listed
    name: Option<String>,
    /// Its input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    switches: Switches,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let Some(name) = &self.name else {
            if let Some(switch) = self.switches.0.first() {
                return Err(Error::bad_input(format!("--{switch} needs the name of a problem")));
            }
            return session.output(None, list).map(|()| Status::Done);
        };
        let problem = problems::find(name)?;
        if self.file.is_none() && io::stdin().is_terminal() {
            session.note(&format!("reading standard input: {}", problem.input));
        }
        let file = self.file.unwrap_or_else(|| "-".into());
        let answer = problem.answer_file(&file, &self.switches.0, &session.budget)?;
        if let Some(caveat) = problem.caveat {
            session.note(&format!("{name}: {caveat}"));
        }
        session.output(None, |out| Ok(out.write_all(answer.as_bytes())?))?;
        Ok(Status::Done)
    }
}

fn list(out: &mut dyn Write) -> Result<()> {
    let width = problems::all().map(|problem| problem.name.len()).max().unwrap_or(0);
    for problem in problems::all() {
        writeln!(out, "{:width$}  {}", problem.name, problem.about)?;
        let mut detail = |text: String| writeln!(out, "{:width$}    {text}", "");
        detail(format!("source: {}; input: {}", problem.source, problem.input))?;
        problem.caveat.map(|caveat| detail(format!("caveat: {caveat}"))).transpose()?;
        for Switch { name, about, .. } in problem.switches {
            detail(format!("--{name}: {about}"))?;
        }
    }
    Ok(())
}

/// The names of the switches that are on. The flags are those that the problems declare.
struct Switches(Vec<&'static str>);

fn all_switches() -> impl Iterator<Item = &'static Switch> {
    problems::all().flat_map(|problem| problem.switches).unique_by(|switch| switch.name)
}

impl clap::Args for Switches {
    fn augment_args(command: Command) -> Command {
        command.args(all_switches().map(|switch| {
            let has_it =
                |problem: &&Problem| problem.switches.iter().any(|own| own.name == switch.name);
            let owners = problems::all().filter(has_it).map(|problem| problem.name).join(", ");
            let help = format!("{} [{owners}]", switch.about);
            Arg::new(switch.name).long(switch.name).action(ArgAction::SetTrue).help(help)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Switches {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            all_switches()
                .map(|switch| switch.name)
                .filter(|name| matches.get_flag(name))
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|switches| *self = switches)
    }
}
