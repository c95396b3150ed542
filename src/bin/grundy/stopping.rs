//! Stopping a command from outside: signals, `--timeout`, and a system with no more memory.
//!
//! The work is asked to stop through its budget. Work that does not look at it soon, because it
//! waits for input or is inside one long step, is ended from another thread.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use grundy::Budget;
use grundy::host::abandon_drafts;
use grundy::plugins::Checkpoint;
use grundy::{Error, Limit};

/// How long the work may take to stop by itself.
const GRACE: Duration = Duration::from_millis(500);
/// A thread that only waits needs little, and all of its stack counts towards `ulimit -d`.
const SMALL_STACK: usize = 128 << 10;

static ASKED_TO_END: OnceLock<()> = OnceLock::new();
/// Whether a second Ctrl-C has said not to wait for a save.
static IN_A_HURRY: AtomicBool = AtomicBool::new(false);

/// The latest session. Under `--watch` there is one for each run.
struct Running {
    budget: Option<Budget>,
    checkpoint: Option<Checkpoint>,
}

fn running() -> MutexGuard<'static, Running> {
    static RUNNING: Mutex<Running> = Mutex::new(Running { budget: None, checkpoint: None });
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes over the signals. It must come before any other thread is started.
pub fn listen() {
    exit_when_memory_is_refused();
    #[cfg(unix)]
    listen_to_signals();
    // Without a handler Ctrl-C still ends the program, only less tidily.
    #[cfg(windows)]
    let _ = ctrlc::set_handler(|| end(true));
    in_background(|| {
        ASKED_TO_END.wait();
        wait_for_the_work();
        exit(None);
    });
}

#[cfg(unix)]
fn listen_to_signals() {
    use nix::sys::signal::SigSet;
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ};
    // Linux delivers a blocked signal even if it is ignored, as `SIGHUP` is under `nohup`.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0);
    let endings = [SIGINT, SIGTERM, SIGHUP, SIGXCPU].into_iter();
    let endings: SigSet = endings.filter(|&one| ignored >> (one as i32 - 1) & 1 == 0).collect();
    // With `SIGXFSZ` blocked, a write past `ulimit -f` fails as on a full disk.
    if (endings | SIGXFSZ).thread_block().is_ok() {
        _ = BLOCKED_ENDINGS.set(endings);
        in_background(move || {
            while let Ok(signal) = endings.wait() {
                end(signal == SIGINT);
            }
        });
    }
}

#[cfg(unix)]
static BLOCKED_ENDINGS: OnceLock<nix::sys::signal::SigSet> = OnceLock::new();

/// Starts a program. It would inherit the blocked signals, so this thread takes them meanwhile.
pub fn spawn(command: &mut std::process::Command) -> io::Result<std::process::Child> {
    #[cfg(unix)]
    if let Some(&endings) = BLOCKED_ENDINGS.get() {
        static CAUGHT: OnceLock<std::sync::Arc<AtomicBool>> = OnceLock::new();
        let caught = CAUGHT.get_or_init(|| {
            let caught = std::sync::Arc::default();
            for signal in &endings {
                _ = signal_hook::flag::register(signal as i32, std::sync::Arc::clone(&caught));
            }
            caught
        });
        let blocked = endings | nix::sys::signal::Signal::SIGXFSZ;
        blocked.thread_unblock()?;
        let child = command.spawn();
        _ = blocked.thread_block();
        if caught.swap(false, SeqCst) {
            end(false);
        }
        return child;
    }
    command.spawn()
}

/// Covers what no budget counts. Rust names a refused allocation and aborts, and it panics if it
/// gets no thread or no stack.
fn exit_when_memory_is_refused() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register_conditional_shutdown(
        signal_hook::consts::SIGABRT,
        super::AT_A_LIMIT.into(),
        std::sync::Arc::new(AtomicBool::new(true)),
    );
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory {
            exit(Some(Error::no_memory_left()));
        }
        if panic.payload_as_str().is_some_and(|text| text.starts_with("failed to spawn thread")) {
            let refused = Error::limit(Limit::Memory, "the system has no more threads to give");
            exit(Some(refused.with_note("lower --threads, or raise `ulimit -u`")));
        }
        usual(panic);
    }));
}

fn in_background(wait: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(SMALL_STACK).spawn(wait).expect("failed to spawn thread");
}

/// Only a person repeats Ctrl-C on purpose: `SIGXCPU` comes every second, and a hangup often twice.
fn end(is_ctrl_c: bool) {
    if ASKED_TO_END.set(()).is_err() && is_ctrl_c {
        IN_A_HURRY.store(true, SeqCst);
    }
    interrupt();
}

/// Gives the work a moment, and a checkpoint all the time that it needs.
fn wait_for_the_work() {
    let is_saving = || running().checkpoint.as_ref().is_some_and(Checkpoint::has_unsaved_work);
    loop {
        let was_saving = is_saving();
        thread::sleep(GRACE);
        if IN_A_HURRY.load(SeqCst) || !was_saving && !is_saving() {
            return;
        }
    }
}

/// Ends the program for this cause, or for a signal.
fn exit(cause: Option<Error>) -> ! {
    abandon_drafts();
    let status = failed_save().or(cause).map_or(super::INTERRUPTED, |error| super::report(&error));
    std::process::exit(status.into())
}

pub fn is_asked_to_end() -> bool {
    ASKED_TO_END.get().is_some()
}

pub fn set_running(budget: &Budget) {
    running().budget = Some(budget.clone());
    if is_asked_to_end() {
        budget.interrupt();
    }
}

pub fn set_checkpoint(checkpoint: Option<Checkpoint>) {
    running().checkpoint = checkpoint;
}

/// Why the session's checkpoint could not be saved. Optional work passes over its own errors.
pub fn failed_save() -> Option<Error> {
    running().checkpoint.as_ref()?.failure()
}

/// Stops the work of the latest session.
pub fn interrupt() {
    running().budget.iter().for_each(Budget::interrupt);
}

/// Ends the program if it is still running well after the budget's `timeout`.
pub fn enforce(timeout: Duration, budget: Budget) {
    in_background(move || {
        thread::sleep(timeout);
        wait_for_the_work();
        exit(budget.check().err());
    });
}
