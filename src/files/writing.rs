//! Writing a file so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::reading::folder_of;
use crate::game::{Error, Result};

/// Writes a file through `write`, and replaces an older one only when the new one is whole.
///
/// A path that cannot be written is refused before `write` runs.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let failed =
        |cause: io::Error| Error::io(format_args!("cannot write {}", path.display()), &cause);
    let fill = |file: &mut dyn Write| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush().map_err(failed)
    };
    let old = fs::metadata(path).ok();
    if old.is_some() {
        // This refuses a folder or a read-only file, which a rename would not.
        let mut file = File::options().append(true).open(path).map_err(failed)?;
        if !path.is_file() {
            return fill(&mut file);
        }
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = folder_of(&target);
    Draft { folder, file: None }.file().map_err(failed)?;
    let mut draft = Draft { folder, file: None };
    fill(&mut draft)?;
    draft.replace(&target, old).map_err(failed)
}

/// Removes the unfinished files of a program that must end at once. None is begun afterwards.
#[cfg(feature = "cli")]
pub(crate) fn abandon_drafts() {
    let unfinished = unfinished();
    unfinished.iter().for_each(|path| _ = fs::remove_file(path));
    std::mem::forget(unfinished);
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file beside the target. It is made at the first write, so a program that is killed
/// during the work before that leaves nothing behind.
struct Draft<'a> {
    folder: &'a Path,
    file: Option<NamedTempFile>,
}

impl Draft<'_> {
    fn file(&mut self) -> io::Result<&File> {
        let file = match self.file.take() {
            Some(file) => file,
            None => {
                let mut unfinished = unfinished();
                let file = tempfile::Builder::new()
                    .prefix(".grundy-")
                    .make_in(self.folder, |name| File::create_new(name))?;
                unfinished.push(file.path().to_owned());
                file
            }
        };
        Ok(self.file.insert(file).as_file())
    }

    fn replace(mut self, target: &Path, old: Option<fs::Metadata>) -> io::Result<()> {
        let file = self.file()?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all()?;
        self.take().map_or(Ok(()), |file| Ok(file.persist(target).map(drop)?))
    }

    fn take(&mut self) -> Option<NamedTempFile> {
        self.file.take().inspect(|file| unfinished().retain(|path| path != file.path()))
    }
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        self.take();
    }
}
