//! A file's next contents, which take its place only when they are whole.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use tempfile::NamedTempFile;

/// Held for reading while a draft has a name.
static NAMED: RwLock<()> = RwLock::new(());

/// Waits until no draft would be left behind, and lets no other get a name. The program must then end.
pub fn abandon_drafts() {
    std::mem::forget(NAMED.write());
}

/// It has no name until it is whole, so nothing is left of it however the program ends.
pub(super) struct Draft<'a> {
    pub file: File,
    target: &'a Path,
    folder: &'a Path,
}

impl<'a> Draft<'a> {
    /// The target's path must have no links.
    pub fn beside(target: &'a Path) -> io::Result<Self> {
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        Ok(Self { file: tempfile::tempfile_in(folder)?, target, folder })
    }

    /// Takes the place of `old`, and gives the target, open and locked.
    pub fn commit(self, old: Option<&File>) -> io::Result<File> {
        self.file.sync_all()?;
        let _named = NAMED.read().unwrap_or_else(PoisonError::into_inner);
        let draft = self.named()?;
        if let Some(old) = old {
            let before = old.metadata()?;
            if has_other_names(&before) {
                return overwrite(old, draft.as_file());
            }
            inherit(draft.as_file(), &before);
        }
        // The lock belongs to the file and not to its name, so it must come before the name.
        _ = draft.as_file().try_lock();
        // Unlike `persist`, this replaces an open file on Windows too.
        match (fs::rename(draft.path(), self.target), old) {
            // A file that is mounted on its own, as in a container, cannot lose its name.
            (Err(cause), Some(old)) if cause.kind() == io::ErrorKind::ResourceBusy => {
                return overwrite(old, draft.as_file());
            }
            (renamed, _) => renamed?,
        }
        let (file, mut name) = draft.into_parts();
        name.disable_cleanup(true);
        sync_folder(self.folder).map(|()| file)
    }

    fn named(&self) -> io::Result<NamedTempFile> {
        let mut names = tempfile::Builder::new();
        names.prefix(".grundy-");
        #[cfg(target_os = "linux")]
        {
            use std::os::fd::AsRawFd;

            use rustix::fs::{AtFlags, CWD, linkat};
            let open = format!("/proc/self/fd/{}", self.file.as_raw_fd());
            let linked = names.make_in(self.folder, |name| {
                linkat(CWD, &open, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
                self.file.try_clone()
            });
            if linked.is_ok() {
                return linked;
            }
        }
        let copy = names.make_in(self.folder, |name| File::create_new(name))?;
        copy_range(&self.file, copy.as_file(), 0, u64::MAX)?;
        copy.as_file().sync_all().map(|()| copy)
    }
}

/// Copies `new` into `old`, and gives that. The part that needs room comes first, so that a full
/// disk leaves the old contents.
fn overwrite(old: &File, new: &File) -> io::Result<File> {
    let length = old.metadata()?.len();
    copy_range(new, old, length, u64::MAX).inspect_err(|_| _ = old.set_len(length))?;
    copy_range(new, old, 0, length)?;
    old.set_len(new.metadata()?.len())?;
    old.sync_all()?;
    old.try_clone()
}

fn copy_range(mut from: &File, mut to: &File, start: u64, most: u64) -> io::Result<()> {
    from.seek(SeekFrom::Start(start))?;
    to.seek(SeekFrom::Start(start))?;
    io::copy(&mut from.take(most), &mut to).map(drop)
}

#[cfg(unix)]
fn has_other_names(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

/// Owners and permissions are kept where the user and the file system allow it.
fn inherit(file: &File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, None, Some(old.gid()));
        _ = fchown(file, Some(old.uid()), None);
    }
    _ = file.set_permissions(old.permissions());
}

/// Makes a rename outlast a power cut. Some systems can neither open nor sync a folder.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(cause) if matches!(cause.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}
