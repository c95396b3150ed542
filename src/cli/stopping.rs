//! Stopping a command from outside: Ctrl-C, `kill` and `--timeout`.
//!
//! The work is asked to stop through its budget. Work that does not look at it soon, because it
//! waits for input or is inside one long step, is ended from another thread.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::files::abandon_drafts;
use crate::game::Budget;

/// How long the work may take to stop by itself.
const GRACE: Duration = Duration::from_millis(500);

/// Whether the work is waited for however long it takes, since it has something to save.
static PATIENT: AtomicBool = AtomicBool::new(false);
static ASKED_TO_END: AtomicBool = AtomicBool::new(false);

/// The budget of the latest session. Under `--watch` there is one for each run.
static RUNNING: Mutex<Option<Budget>> = Mutex::new(None);

/// Takes over the signals. It must come before any other thread is started.
pub(super) fn listen() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        // With `SIGXFSZ` blocked, a write past `ulimit -f` fails as on a full disk.
        if (Signal::SIGTERM | Signal::SIGXFSZ).thread_block().is_ok() {
            thread::spawn(|| {
                while SigSet::from(Signal::SIGTERM).wait().is_ok() {
                    end();
                }
            });
        }
    }
    // Without a handler Ctrl-C still ends the program, only less tidily.
    _ = ctrlc::set_handler(end);
}

/// A second call ends even a patient program.
fn end() {
    ASKED_TO_END.store(true, SeqCst);
    interrupt();
    if !PATIENT.swap(false, SeqCst) {
        thread::sleep(GRACE);
        exit(super::INTERRUPTED);
    }
}

fn exit(status: u8) -> ! {
    abandon_drafts();
    std::process::exit(status.into())
}

pub(super) fn is_asked_to_end() -> bool {
    ASKED_TO_END.load(SeqCst)
}

pub(super) fn set_running(budget: &Budget) {
    *RUNNING.lock().unwrap_or_else(PoisonError::into_inner) = Some(budget.clone());
}

pub(super) fn set_patient(patient: bool) {
    PATIENT.store(patient, SeqCst);
}

/// Stops the work of the latest session.
pub(super) fn interrupt() {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(Budget::interrupt);
}

/// Ends the program if it is still running well after the budget's `timeout`.
pub(super) fn enforce(timeout: Duration, budget: Budget) {
    thread::spawn(move || {
        thread::sleep(timeout.saturating_add(GRACE));
        if let (Err(error), false) = (budget.check(), PATIENT.load(SeqCst)) {
            exit(super::report(&error));
        }
    });
}
