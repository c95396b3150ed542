//! Saving the values of a long run, and going on from them.

mod format;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use self::format::Header;
use super::kernel::Store;
use super::sequence::Source;
use crate::files::write_whole;
use crate::game::{Budget, Error, Result, Values};
use crate::rules::Rules;

/// Saves at intervals take at most one part in this many of the time.
const WORK_PER_SAVE: u32 = 20;

/// A file that keeps the values of a game on one heap while they are computed.
///
/// It is written at intervals, when the work is cut short and when it ends, and always replaced
/// whole. A later run of the same moves goes on from it, however their rules are spelled.
///
/// ```
/// use grundy::plugins::{Checkpoint, Registry};
/// use grundy::{Budget, GameFile, Solver};
///
/// let (folder, budget) = (tempfile::tempdir()?, Budget::new());
/// let (path, rules) = (folder.path().join("officers.ckpt"), GameFile::octal("0.6")?.rules(&budget)?);
/// let registry = Registry::standard().with_checkpoint(&Checkpoint::open(&path, &rules, &budget)?);
/// let heap = rules.position(&[5000.into()])?.unwrap();
/// Solver::new(rules.clone()).with_registry(registry).value(&heap)?;
/// assert_eq!(Checkpoint::open(&path, &rules, &budget)?.heaps(), 5001);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint {
    path: PathBuf,
    interval: Duration,
    state: Arc<Mutex<State>>,
}

#[derive(Debug)]
struct State {
    /// What the file says, or will say.
    header: Header,
    /// The values read, until a fast path takes them.
    loaded: Option<Store>,
    saved_at: Instant,
    save_took: Duration,
}

impl Checkpoint {
    /// Whether a game can have a checkpoint: whether its shape is `splitting` or `fixed-amounts`.
    pub fn suits(rules: &Rules) -> bool {
        super::source_of(rules).is_some()
    }

    /// Reads the file, or makes it if there is none. One that is damaged, or is of another game,
    /// is refused and left as it is.
    pub fn open(path: impl AsRef<Path>, rules: &Rules, budget: &Budget) -> Result<Self> {
        let (path, name) = (path.as_ref(), rules.file().name());
        let mut source = super::source_of(rules).ok_or_else(|| {
            Error::bad_input(format!("{} has no checkpoints", name.escape_debug())).with_note(
                "they serve normal play on one heap: octal codes and other splits in two, and subtraction games",
            )
        })?;
        let unreadable = |cause| Error::io(format_args!("cannot read {}", path.display()), &cause);
        let kept = |error: Error| {
            error.with_note("it is left as it is; name another file, or delete it to start afresh")
        };
        let (header, store) = match File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                let header = Header {
                    game: name.to_owned(),
                    fingerprint: source.fingerprint(0),
                    scope: 0,
                    count: 0,
                };
                // A path that cannot be written is refused now, and not after an hour of work.
                write_whole(path, |out| format::write(out, &header, &Values::new()))?;
                (header, Store::new(budget))
            }
            file => {
                let file = file.map_err(unreadable)?;
                let bytes = file.metadata().map_err(unreadable)?.len();
                let read = format::read(
                    &mut BufReader::new(file),
                    bytes,
                    &path.display().to_string(),
                    budget,
                );
                read.map_err(|error| if error.is_halt() { error } else { kept(error) })?
            }
        };
        if !header.is_of(&mut *source)? {
            let (path, game) = (path.display(), header.game.escape_debug());
            return Err(kept(Error::bad_input(format!(
                "{path} is the checkpoint of another game, whose name was {game}"
            ))));
        }
        let state = State {
            header,
            loaded: Some(store),
            saved_at: Instant::now(),
            save_took: Duration::ZERO,
        };
        Ok(Self {
            path: path.to_owned(),
            interval: Duration::from_secs(60),
            state: Arc::new(state.into()),
        })
    }

    /// Sets the time between saves, which is a minute by default. It grows where saving is slow.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// How many heaps the file has the values of.
    pub fn heaps(&self) -> u64 {
        self.state().header.count
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands the values to the first source of the same game, which may then save.
    pub(super) fn claim(&self, source: &mut dyn Source) -> Result<Option<Store>> {
        let mut state = self.state();
        Ok(if state.header.is_of(source)? { state.loaded.take() } else { None })
    }

    /// Saves if it is time to. `fingerprint` covers the rules as far as the heap `scope`.
    pub(super) fn save_if_due(
        &self,
        fingerprint: u128,
        scope: usize,
        values: &Values,
    ) -> Result<()> {
        let mut state = self.state();
        if state.saved_at.elapsed() < self.interval.max(WORK_PER_SAVE * state.save_took) {
            return Ok(());
        }
        self.write(&mut state, fingerprint, scope, values)
    }

    /// Saves, and gives a note that says so.
    pub(super) fn save(&self, source: &dyn Source, values: &Values) -> Result<Option<String>> {
        self.write(&mut self.state(), source.fingerprint(values.len()), values.len(), values)?;
        let (count, path) = (values.len(), self.path.display());
        Ok((count > 0).then(|| {
            format!("{count} heaps are saved in {path}; the same command goes on from there")
        }))
    }

    fn write(
        &self,
        state: &mut State,
        fingerprint: u128,
        scope: usize,
        values: &Values,
    ) -> Result<()> {
        let (began, count) = (Instant::now(), values.len() as u64);
        if count > state.header.count {
            let header =
                Header { game: state.header.game.clone(), fingerprint, scope: scope as u64, count };
            write_whole(&self.path, |out| format::write(out, &header, values))?;
            (state.header, state.saved_at, state.save_took) =
                (header, Instant::now(), began.elapsed());
        }
        Ok(())
    }
}

impl Header {
    fn is_of(&self, source: &mut dyn Source) -> Result<bool> {
        let scope = usize::try_from(self.scope).unwrap_or(usize::MAX);
        Ok(source.prepare(scope)? && source.fingerprint(scope) == self.fingerprint)
    }
}
