//! `grundy completions`.

use clap::builder::PossibleValuesParser;
use clap::{Command, ValueHint};
use clap_complete::Shell;

use super::{Session, Status, grammar};
use crate::game::Result;
use crate::plugins::Registry;
use crate::rules::BundledGame;

/// Print a script that lets a shell complete commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(grundy completions bash)
  grundy completions zsh > \"${fpath[1]}/_grundy\"
  grundy completions fish > ~/.config/fish/completions/grundy.fish")]
pub(super) struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut command = grammar().mut_subcommands(with_known_names);
        // The generator panics if it cannot write, as under `| head`.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "grundy", &mut script);
        session.output(None, |out| Ok(out.write_all(&script)?))?;
        Ok(Status::Done)
    }
}

/// Offers the names that the library knows, where the parser itself takes any text.
fn with_known_names(command: Command) -> Command {
    let (registry, name) = (Registry::standard(), command.get_name().to_owned());
    let plugins = || registry.plugins().map(|plugin| plugin.about().name.to_owned());
    command.mut_args(|argument| {
        let names: Vec<_> = match (name.as_str(), argument.get_id().as_str()) {
            (_, "game") => return argument.value_hint(ValueHint::FilePath),
            (_, "engine") => ["auto", "graph", "memo", "search"]
                .map(String::from)
                .into_iter()
                .chain(plugins())
                .collect(),
            ("games", "name") => BundledGame::all().map(|game| game.name.to_owned()).collect(),
            ("verify", _) if argument.is_positional() => plugins().collect(),
            _ => return argument,
        };
        argument.value_parser(PossibleValuesParser::new(names))
    })
}
