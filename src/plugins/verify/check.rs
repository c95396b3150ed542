//! A check: an instance generator, a fast answer and a reference answer.

use std::fmt::{self, Display};

use super::Dice;
use crate::budget::Budget;
use crate::error::Result;

/// A fast way to an answer, set beside a slow and plainly right one.
///
/// ```
/// use grundy::plugins::{Check, Effort};
///
/// let check = Check::new(
///     "gauss",
///     "adding up",
///     |dice, size| dice.roll(0..=10 * size),
///     |&n, trial| {
///         trial.compare("sum", n * (n + 1) / 2, (1..=n).sum());
///         Ok(())
///     },
/// );
/// let report = check.run(&Effort::default(), &grundy::Budget::new())?;
/// assert!(report.mismatch.is_none());
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Check {
    name: String,
    reference: String,
    draw: Box<Draw>,
}

type Draw = dyn Fn(&mut Dice, u32) -> Drawn + Send + Sync;
type Ask = dyn FnOnce(&mut Trial) -> Result<()>;

/// One instance: its description, and the questions to ask about it.
pub(super) struct Drawn {
    pub text: String,
    pub ask: Box<Ask>,
}

impl Check {
    /// A check called `name`, whose slow side is `reference`, such as "graph engine".
    ///
    /// `instance` makes an instance of a size from 1 up. At size 10 the slow side should still
    /// take only milliseconds. `compare` puts its questions to both sides.
    pub fn new<I: Display + 'static>(
        name: impl Into<String>,
        reference: impl Into<String>,
        instance: impl Fn(&mut Dice, u32) -> I + Send + Sync + 'static,
        compare: impl Fn(&I, &mut Trial) -> Result<()> + Clone + Send + Sync + 'static,
    ) -> Self {
        let draw = move |dice: &mut Dice, size| {
            let (instance, compare) = (instance(dice, size), compare.clone());
            let text = instance.to_string();
            Drawn { text, ask: Box::new(move |trial| compare(&instance, trial)) }
        };
        Self { name: name.into(), reference: reference.into(), draw: Box::new(draw) }
    }

    /// The name by which `grundy verify` knows it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the fast side is compared with.
    pub fn reference(&self) -> &str {
        &self.reference
    }

    pub(super) fn draw(&self, dice: &mut Dice, size: u32) -> Drawn {
        (self.draw)(dice, size)
    }
}

impl fmt::Debug for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The questions about one instance. It counts them, and keeps the first disagreement.
#[derive(Debug)]
pub struct Trial {
    budget: Budget,
    pub(super) questions: u64,
    pub(super) fault: Option<Fault>,
}

/// How an instance failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The two sides gave different answers.
    #[non_exhaustive]
    Differs {
        /// What was asked.
        question: String,
        /// The fast side's answer.
        fast: String,
        /// The reference's answer.
        reference: String,
    },
    /// One side failed or panicked, with this message.
    Failed(String),
}

impl Trial {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), questions: 0, fault: None }
    }

    /// The limits for both sides.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Compares two answers that must be equal.
    pub fn compare<A: PartialEq + Display>(
        &mut self,
        question: impl Display,
        fast: A,
        reference: A,
    ) {
        self.record(fast == reference, question, fast, reference);
    }

    /// Counts a question whose answers the caller has compared, as with a tolerance.
    pub fn record(
        &mut self,
        agree: bool,
        question: impl Display,
        fast: impl Display,
        reference: impl Display,
    ) {
        self.questions += 1;
        if !agree {
            self.fault.get_or_insert_with(|| Fault::Differs {
                question: question.to_string(),
                fast: fast.to_string(),
                reference: reference.to_string(),
            });
        }
    }
}
