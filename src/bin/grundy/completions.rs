//! `grundy completions`.

use clap::Command;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use itertools::Itertools;

use super::{Session, Status, grammar};
use grundy::BundledGame;
use grundy::Result;
use grundy::plugins::Registry;
use grundy::problems;

/// Marks where a game or a file may come. The generator can offer only names, or only files.
const GAME: &str = "GAME_OR_FILE";

/// Print a script that lets a shell complete commands, flags and games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(grundy completions bash)
  grundy completions zsh > \"${fpath[1]}/_grundy\"
  grundy completions fish > ~/.config/fish/completions/grundy.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut command = grammar().mut_subcommands(with_known_names);
        // The generator panics if it cannot write, as under `| head`.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "grundy", &mut script);
        let script = with_games(&String::from_utf8_lossy(&script), self.shell, &command);
        session.output(None, |out| Ok(out.write_all(script.as_bytes())?))?;
        Ok(Status::Done)
    }
}

/// Offers the names that the library knows, where the parser itself takes any text.
fn with_known_names(command: Command) -> Command {
    let (registry, name) = (Registry::standard(), command.get_name().to_owned());
    let plugins = || registry.plugins().map(|plugin| plugin.about().name.to_owned());
    command.mut_args(|argument| {
        let names: Vec<_> = match (name.as_str(), argument.get_id().as_str()) {
            (_, "game") | ("sweep", "words") => vec![GAME.to_owned()],
            (_, "engine") => ["auto", "graph", "memo", "search"]
                .map(String::from)
                .into_iter()
                .chain(plugins())
                .collect(),
            ("games", "name") | ("new", "from") => {
                BundledGame::all().map(|game| game.name.to_owned()).collect()
            }
            ("problem", "name") => problems::all().map(|problem| problem.name.to_owned()).collect(),
            ("verify", _) if argument.is_positional() => plugins().collect(),
            _ => return argument,
        };
        argument.value_parser(PossibleValuesParser::new(names))
    })
}

/// Offers the bundled games and the files at each [`GAME`].
fn with_games(script: &str, shell: Shell, command: &Command) -> String {
    let games = BundledGame::all().map(|game| game.name).join(" ");
    match shell {
        Shell::Bash => {
            let script = script.replacen("_grundy()", "_grundy_words()", 1);
            format!(
                r#"{script}
_grundy() {{
    local word
    _grundy_words "$1" "" "$3"
    if [[ $2 == -* || " ${{COMPREPLY[*]}} " != *" {GAME} "* ]]; then
        _grundy_words "$@"
        return
    fi
    compopt -o filenames 2>/dev/null
    COMPREPLY=()
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -W "{games}" -- "$2")
}}
"#
            )
        }
        Shell::Zsh => script.replace(&format!("({GAME})"), &format!("{{_files; compadd {games}}}")),
        // Its generator leaves out every argument that is no flag.
        Shell::Fish => {
            let lines = command.get_subcommands().filter_map(|command| {
                let values = command.get_positionals().next()?.get_possible_values();
                let words = values.iter().map(|value| value.get_name()).join(" ");
                let (name, words) = (command.get_name(), words.replace(GAME, &games));
                let condition = format!("__fish_grundy_using_subcommand {name}");
                Some(format!("complete -c grundy -n '{condition}' -a '{words}'\n"))
            });
            lines.fold(script.to_owned(), |script, line| script + &line)
        }
        _ => script.to_owned(),
    }
}
