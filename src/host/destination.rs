//! What an output's name stands for, once its links are followed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf, is_separator};

use same_file::Handle;

/// More than any system follows.
const MOST_LINKS: usize = 64;

pub(crate) enum Destination {
    /// A plain file, or the place for one. The path has no links.
    File(PathBuf),
    /// Standard output or standard error, under some name.
    Standard(File),
    /// A pipe, a device or an open descriptor, which can only be added to.
    Stream,
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(is_separator);
        let is_plain = match fs::metadata(path) {
            _ if is_folder => return Err(io::ErrorKind::IsADirectory.into()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => true,
            found => found?.is_file(),
        };
        let target = follow_links(path)?;
        for (number, standard) in [("1", Handle::stdout()), ("2", Handle::stderr())] {
            let Ok(standard) = standard else { continue };
            // A socket cannot be opened again, so only its name shows what it is.
            let own = Path::new("/proc/self/fd").canonicalize().map(|folder| folder.join(number));
            if own.is_ok_and(|own| own == target) || leads_to(path, &standard) {
                return standard.as_file().try_clone().map(Self::Standard);
            }
        }
        Ok(if is_plain && !is_descriptor(&target) { Self::File(target) } else { Self::Stream })
    }
}

/// Whether an output of this name would be a plain file of its own, and no pipe or device.
pub fn is_plain_file(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::File(_)))
}

/// Whether standard input is this plain file.
pub fn is_standard_input(path: &Path) -> bool {
    Handle::stdin().is_ok_and(|stdin| leads_to(path, &stdin))
}

/// Whether standard output is this plain file.
pub fn is_standard_output(path: &Path) -> bool {
    Handle::stdout().is_ok_and(|stdout| leads_to(path, &stdout))
}

/// Whether the path is a name of this open, plain file.
pub(crate) fn leads_to(path: &Path, open: &Handle) -> bool {
    plain_file(path).is_some_and(|file| file == *open)
}

/// Whether two names are of one plain file, or will be once it is made.
pub fn are_one_file(one: &Path, other: &Path) -> bool {
    match plain_file(one) {
        Some(file) => leads_to(other, &file),
        None if one.exists() => false,
        None => follow_links(one).is_ok_and(|one| follow_links(other).is_ok_and(|it| it == one)),
    }
}

/// Opening a pipe would wait for its other end.
fn plain_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Unlike `canonicalize`, this follows a link to a file that is not there yet, and stops at a descriptor.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { break };
        let folder = folder.canonicalize()?;
        path = folder.join(name);
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder.join(next),
            _ => break,
        }
    }
    Ok(path)
}

fn is_descriptor(path: &Path) -> bool {
    let is_listed = path.parent().is_some_and(|folder| folder.ends_with("fd"));
    path.starts_with("/dev/fd") || path.starts_with("/proc") && is_listed
}
