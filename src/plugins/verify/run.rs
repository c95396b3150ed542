//! Running a check: all small instances, then random ones, then shrinking one that fails.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use hashbrown::HashSet;

use super::case::MOST_SIZE;
use super::check::Drawn;
use super::{Case, Check, Dice, Fault, Trial};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::ordering::order_by;

/// How many simpler cases are tried after a mismatch.
const MOST_SHRINKS: usize = 3000;

/// How hard a check is tried.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effort {
    /// Each size from 1 up is tried whole, until one has more instances than this.
    pub small: u64,
    /// How many random instances are drawn.
    pub random: u64,
    /// The largest size of an instance.
    pub size: u32,
    /// The seed of the random instances.
    pub seed: u64,
}

impl Default for Effort {
    fn default() -> Self {
        Self { small: 600, random: 60, size: 10, seed: 1 }
    }
}

/// What a run of a [`Check`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Every instance up to this size was tried.
    pub complete_size: u32,
    /// How many different instances those sizes hold.
    pub small: u64,
    /// How many other instances were drawn at random.
    pub random: u64,
    /// How many answers were compared.
    pub questions: u64,
    /// How long it took.
    pub time: Duration,
    /// The smallest failure found, if any.
    pub mismatch: Option<Mismatch>,
}

/// An instance on which a check fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mismatch {
    /// The instance, as people read it.
    pub instance: String,
    /// What [`Check::replay`] needs to make it again.
    pub case: Case,
    /// What went wrong.
    pub fault: Fault,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut field = |name: &str, text: &str| {
            writeln!(f, "{name:>11}  {}", text.trim_end().replace('\n', "\n             "))
        };
        field("instance", &self.instance)?;
        match &self.fault {
            Fault::Differs { question, fast, reference } => {
                field("question", question)?;
                field("fast", fast)?;
                field("reference", reference)
            }
            Fault::Failed(message) => field("failure", message),
        }
    }
}

impl Check {
    /// Tries all small instances and then random ones, until one fails.
    ///
    /// A failure of either side is a mismatch too; only a limit or an interrupt is an error.
    pub fn run(&self, effort: &Effort, budget: &Budget) -> Result<Report> {
        if !(1..=MOST_SIZE).contains(&effort.size) {
            return Err(Error::bad_input(format!("the size must be from 1 to {MOST_SIZE}")));
        }
        let began = budget.host().now();
        let mut run = CheckRun::new(self, budget);
        run.all_small(effort)?;
        run.random(effort)?;
        if let Some(found) = run.report.mismatch.take() {
            run.report.mismatch = Some(self.shrink(found, budget)?);
        } else if run.report.questions == 0 {
            run.report.mismatch = Some(Mismatch {
                instance: "all".into(),
                case: Case { size: 1, faces: Vec::new() },
                fault: Fault::Failed("no answer was compared, so nothing is validated".into()),
            });
        }
        Ok(Report { time: budget.host().now() - began, ..run.report })
    }

    /// Tries one instance again.
    pub fn replay(&self, case: &Case, budget: &Budget) -> Result<Report> {
        let began = budget.host().now();
        let mut run = CheckRun::new(self, budget);
        run.report.random = run.attempt(Dice::fixed(case.faces.clone()), case.size)?;
        Ok(Report { time: budget.host().now() - began, ..run.report })
    }

    /// The rolls of every instance of a size, unless there are more than `most`.
    fn list(&self, size: u32, most: u64, budget: &Budget) -> Result<Option<Vec<Vec<u64>>>> {
        let mut all = Vec::new();
        let mut next = Some(Vec::new());
        while let Some(script) = next {
            budget.check()?;
            if all.len() as u64 == most {
                return Ok(None);
            }
            let mut dice = Dice::fixed(script);
            self.draw(&mut dice, size);
            all.push(dice.faces());
            next = dice.next_faces();
        }
        Ok(Some(all))
    }

    fn shrink(&self, mut best: Mismatch, budget: &Budget) -> Result<Mismatch> {
        let mut tries_left = MOST_SHRINKS;
        'improve: loop {
            let case = best.case.clone();
            for simpler in case.simpler().take(tries_left) {
                tries_left -= 1;
                let found = self.replay(&simpler, budget)?.mismatch;
                if let Some(found) = found.filter(|found| found.case.weight() < case.weight()) {
                    best = found;
                    continue 'improve;
                }
            }
            return Ok(best);
        }
    }

    /// Panics unless the check passes. It tries less than `verify` does.
    #[cfg(test)]
    #[track_caller]
    pub(crate) fn assert_holds(&self) {
        let effort = Effort { small: 200, random: 30, size: 8, seed: 2 };
        let report = self.run(&effort, &Budget::new()).unwrap();
        if let Some(mismatch) = report.mismatch {
            panic!("{} fails on case {}:\n{mismatch}", self.name(), mismatch.case);
        }
    }
}

struct CheckRun<'a> {
    check: &'a Check,
    budget: &'a Budget,
    seen: HashSet<String>,
    report: Report,
}

impl<'a> CheckRun<'a> {
    fn new(check: &'a Check, budget: &'a Budget) -> Self {
        Self { check, budget, seen: HashSet::new(), report: Report::default() }
    }

    fn all_small(&mut self, effort: &Effort) -> Result<()> {
        for size in 1..=effort.size {
            let Some(mut all) = self.check.list(size, effort.small, self.budget)? else { break };
            order_by(&mut all, |faces| Case { size, faces: faces.clone() }.weight());
            for faces in all {
                self.report.small += self.attempt(Dice::fixed(faces), size)?;
                if self.report.mismatch.is_some() {
                    return Ok(());
                }
            }
            self.report.complete_size = size;
        }
        Ok(())
    }

    fn random(&mut self, effort: &Effort) -> Result<()> {
        let mut seeds = fastrand::Rng::with_seed(effort.seed);
        let sizes = (self.report.complete_size + 1..=effort.size).cycle();
        for (size, _) in sizes.zip(0..effort.random) {
            if self.report.mismatch.is_some() {
                break;
            }
            self.report.random += self.attempt(Dice::seeded(seeds.u64(..)), size)?;
        }
        Ok(())
    }

    /// Tries the instance that the dice give. Returns 1, or 0 if it has been tried before.
    fn attempt(&mut self, mut dice: Dice, size: u32) -> Result<u64> {
        self.budget.check()?;
        let Drawn { text, ask } = self.check.draw(&mut dice, size);
        if !self.seen.insert(text.clone()) {
            return Ok(0);
        }
        let mut trial = Trial::new(self.budget);
        let failure = match catch_unwind(AssertUnwindSafe(|| ask(&mut trial))) {
            Ok(Ok(())) => None,
            Ok(Err(error)) if error.kind() == ErrorKind::BadInput => Some(error.to_string()),
            Ok(Err(error)) => {
                let name = self.check.name();
                return Err(error.with_note(format!("while checking {name} at size {size}")));
            }
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied());
                Some(format!("a panic: {}", text.unwrap_or("no message")))
            }
        };
        self.report.questions += trial.questions;
        self.report.mismatch = trial.fault.or(failure.map(Fault::Failed)).map(|fault| Mismatch {
            instance: text,
            case: Case { size, faces: dice.faces() },
            fault,
        });
        Ok(1)
    }
}
