//! `--watch`: running a command again whenever one of its files is saved.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command};
use itertools::Itertools;
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::{Status, inputs, report, session, stopping};
use grundy::text::printable;
use grundy::{Error, ErrorKind, Result};

/// A save is often several changes. It is over when this long passes without one.
const SETTLING: Duration = Duration::from_millis(80);
/// Clears a terminal's screen, and puts the cursor at its top.
const CLEAR: &str = "\x1b[2J\x1b[H";

/// Adds `--watch` to a command that it suits.
pub fn offer(command: Command) -> Command {
    if !["table", "plot", "pattern", "check", "prove", "solve", "graph", "quotient"]
        .contains(&command.get_name())
    {
        return command;
    }
    let help = "Run again whenever the game's file, or another that is read, is saved";
    command.arg(Arg::new("watch").long("watch").action(ArgAction::SetTrue).help(help))
}

/// Runs `work` once; under `--watch`, also after each save, until Ctrl-C. It is told which.
pub fn run(matches: &ArgMatches, work: impl Fn(bool) -> Result<Status>) -> Result<Status> {
    let is_watched = |matches: &&ArgMatches| matches!(matches.try_get_one("watch"), Ok(Some(true)));
    let Some(matches) = matches.subcommand().map(|(_, matches)| matches).filter(is_watched) else {
        return work(false);
    };
    let files = files_in(matches)?;
    let (_watcher, saves) = watch(&files)?;
    let names = files.iter().map(|file| file.display()).join(", ");
    loop {
        if io::stdout().is_terminal() {
            write!(session::stdout(), "{CLEAR}").and_then(|()| io::stdout().flush())?;
        }
        match work(true) {
            result if stopping::is_asked_to_end() || session::has_lost_reader() => return result,
            // A save has cut the run short.
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => {
                _ = result.map_err(|error| report(&error));
                if !matches.get_flag("quiet") {
                    _ = writeln!(
                        io::stderr(),
                        "note: watching {}; Ctrl-C stops",
                        printable(&names)
                    );
                }
            }
        }
        saves.recv().map_err(|_| Error::bad_input("the system has stopped reporting saves"))?;
        while saves.recv_timeout(SETTLING).is_ok() {}
    }
}

/// Those of the command's inputs that are files.
fn files_in(matches: &ArgMatches) -> Result<Vec<PathBuf>> {
    let names = inputs::named(matches);
    if names.iter().any(|name| name == Path::new("-")) {
        return Err(Error::bad_input("--watch cannot read standard input again"));
    }
    let files = names.iter().filter(|path| path.is_file()).cloned().collect_vec();
    if files.is_empty() {
        let game = names.first().map_or(Path::new(""), PathBuf::as_path).display();
        return Err(Error::bad_input(format!(
            "--watch needs a file to watch, and `{game}` is none"
        ))
        .with_note("`grundy games NAME > my-game.ron` copies a bundled game to a file"));
    }
    Ok(files)
}

/// Watches the files' folders, since many editors save by renaming a new file over the old one.
fn watch(files: &[PathBuf]) -> Result<(impl Watcher + use<>, Receiver<()>)> {
    let failed =
        |cause: notify::Error| Error::bad_input(format!("cannot watch for saves: {cause}"));
    let paths: Vec<_> = files.iter().flat_map(|file| real_paths(file)).unique().collect();
    let (wanted, (saved, saves)) = (paths.clone(), channel());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_save = |event: Event| {
            let ours = event.paths.iter().any(|path| wanted.contains(path));
            event.need_rescan() || ours && !matches!(event.kind, EventKind::Access(_))
        };
        if event.is_ok_and(is_save) {
            stopping::interrupt();
            _ = saved.send(());
        }
    })
    .map_err(failed)?;
    for folder in paths.iter().filter_map(|path| path.parent()).unique() {
        watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
    }
    Ok((watcher, saves))
}

/// Where a file's name is kept and where its text is, which differ for a symbolic link.
fn real_paths(file: &Path) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(".").join(file).parent().and_then(|folder| folder.canonicalize().ok());
    let entry = folder.zip(file.file_name()).map(|(folder, name)| folder.join(name));
    entry.into_iter().chain(file.canonicalize())
}
