//! `grundy new`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Session, Status};
use grundy::{BundledGame, GameFile};
use grundy::{Error, Result};

/// Write a commented game file to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy new my-game.ron
  grundy new my-wythoff.ron --from wythoff")]
pub struct Args {
    /// The file to write, which must not exist; `-` is standard output
    file: PathBuf,
    /// Start from a copy of this bundled game
    #[arg(long, value_name = "GAME")]
    from: Option<String>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let copied = self.from.as_deref().map(GameFile::bundled).transpose()?;
        let text = copied.as_ref().map_or(BundledGame::STARTER, GameFile::text);
        if self.file == Path::new("-") {
            session.output(None, |out| Ok(out.write_all(text.as_bytes())?))?;
            return Ok(Status::Done);
        }
        create(&self.file, text)?;
        let name = self.file.to_string_lossy();
        // A bundled game's name would mean that game.
        let path =
            if GameFile::bundled(&name).is_ok() { format!("./{name}") } else { name.to_string() };
        let quoted = shlex::try_quote(&path).unwrap_or_default();
        session.note(&format!("wrote {name}; see its values with `grundy table {quoted}`"));
        Ok(Status::Done)
    }
}

fn create(path: &Path, text: &str) -> Result<()> {
    let failed = |cause| Error::io(format_args!("cannot write {}", path.display()), &cause);
    let mut file = File::create_new(path).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::bad_input(format!("{} exists already", path.display()))
            .with_note("choose another name: `new` never overwrites a file"),
        _ => failed(cause),
    })?;
    file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).map_err(|cause| {
        // Half a file would only stand in the way of the next try.
        _ = fs::remove_file(path);
        failed(cause)
    })
}
