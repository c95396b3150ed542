//! The line on a terminal that shows how far the work has come.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use grundy::{Budget, Progress};

const FIRST_AFTER: Duration = Duration::from_millis(600);
const THEN_EVERY: Duration = Duration::from_millis(150);

pub struct ProgressLine {
    budget: Budget,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    pub fn new(budget: &Budget, shown: bool) -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is sound");
        let bar =
            || ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden()).with_style(style);
        Self { budget: budget.clone(), bar: shown.then(bar) }
    }

    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(bar) = &self.bar else { return work() };
        let (running, ended) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let (began, mut pause) = (Instant::now(), FIRST_AFTER);
                while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    if std::mem::replace(&mut pause, THEN_EVERY) == FIRST_AFTER {
                        bar.reset();
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    bar.set_message(describe(&self.budget.progress(), began.elapsed()));
                    bar.tick();
                }
                bar.finish_and_clear();
                bar.set_draw_target(ProgressDrawTarget::hidden());
            });
            let _running = running;
            work()
        })
    }

    /// Writes to the terminal without tearing the line.
    pub fn above<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

fn describe(progress: &Progress, elapsed: Duration) -> String {
    let unit = if progress.unit.is_empty() { "positions" } else { progress.unit };
    let of = progress.total.map(|total| format!(" of {}", HumanCount(total))).unwrap_or_default();
    let rate = HumanCount((progress.done as f64 / elapsed.as_secs_f64()) as u64);
    let count = format!("{}{of} {unit}, {rate} a second", HumanCount(progress.done));
    let parts = [HumanDuration(elapsed).to_string(), count, progress.detail.clone()];
    itertools::join(parts.iter().filter(|part| !part.is_empty()), "; ")
}
