//! Testing somebody's own program against a table, as a contest's judge would.
//!
//! A [`Judge`] writes the inputs and marks the answers. Its caller runs the program.
//!
//! ```
//! use grundy::judge::{Execution, Judge};
//! use grundy::{Budget, GameFile, Tabulator};
//!
//! let settings = ["m=3".parse()?, "n=0..=40".parse()?];
//! let mut tabulator = Tabulator::new(&GameFile::load("bash")?, &settings, &Budget::new())?;
//! let judgement = Judge::new(&mut tabulator, "{n}")?.run(&mut |input| {
//!     let n: u64 = input.trim().parse().expect("the input is a number");
//!     Ok(Execution::printing(if n % 3 == 0 { "Second" } else { "First" }))
//! })?;
//! assert_eq!(judgement.rejection().expect("the period is 4").input, "3\n");
//! # Ok::<(), grundy::Error>(())
//! ```

mod answers;
mod report;
mod template;

use std::num::NonZeroUsize;
use std::time::Duration;

use hashbrown::HashMap;
use itertools::Itertools;

use self::answers::{AnswerMark, AnswerWords};
pub use self::report::{Judgement, Rejection, RejectionCause};
use self::template::InputTemplate;
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::lang::Value;
use crate::ordering::order_by;
use crate::table::{CellReading, Entry, Quantity, Tabulator};
use crate::text::{Message, counted, message};

/// One run of the program.
#[derive(Clone, Debug)]
pub struct Execution {
    /// What it wrote to standard output.
    pub output: String,
    /// What it wrote to standard error, or the end of that.
    pub errors: String,
    /// How it ended.
    pub termination: Termination,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Termination {
    /// With success.
    Finished,
    /// With a failure, such as "exit status 1".
    Crashed(String),
    /// It was stopped after this long.
    OutOfTime(Duration),
    /// It was stopped after printing this many bytes.
    Flooded(usize),
}

impl Execution {
    /// A run that printed this, and ended well.
    pub fn printing(output: impl Into<String>) -> Self {
        Self { output: output.into(), errors: String::new(), termination: Termination::Finished }
    }
}

/// Runs the program on an input.
type ProgramRunner<'a> = dyn FnMut(&str) -> Result<Execution> + 'a;

/// The tests that a table gives, from the smallest.
pub struct Judge {
    tests: Vec<TestCase>,
    axes: Vec<String>,
    quantity: Quantity,
    words: AnswerWords,
    batch: Option<NonZeroUsize>,
    budget: Budget,
    _memory: Reservation,
}

struct TestCase {
    input: String,
    cell: CellReading,
}

impl Judge {
    /// Solves each cell, and writes its input from a template such as `{len(heaps)}\n{heaps}`.
    ///
    /// The expressions in braces see what a claim does. A list of numbers is written on one line,
    /// a list of lists or texts on a line each, and a graph as its edges, counted from 1.
    pub fn new(tabulator: &mut Tabulator, template: &str) -> Result<Self> {
        let template = InputTemplate::parse(template)?;
        let budget = tabulator.budget().clone();
        let (mut tests, mut memory) = (Vec::<TestCase>::new(), budget.empty_reservation());
        let mut seen = HashMap::<String, usize>::new();
        tabulator.read_cells(template.expressions.clone(), &mut |cell, ty| {
            let input = template.fill(&cell.value, ty);
            if let Some(&earlier) = seen.get(&input) {
                return check_alike(&tests[earlier].cell, &cell);
            }
            let values: u64 = cell.point.iter().chain([&cell.value]).map(Value::bytes).sum();
            memory.add(values + (2 * input.len() + cell.place.len() + 400) as u64)?;
            seen.insert(input.clone(), tests.len());
            tests.push(TestCase { input, cell });
            Ok(())
        })?;
        if tests.is_empty() {
            return Err(Error::bad_input("there is no position to run the program on").with_note(
                message!["the axes are empty, or no cell is a position, or ", Where, " keeps none"],
            ));
        }
        order_by(&mut tests, |test| template::size(&test.cell.value));
        let (axes, quantity) = (tabulator.axis_names().map_into().collect(), tabulator.quantity());
        let words = AnswerWords::default();
        Ok(Self { tests, axes, quantity, words, batch: None, budget, _memory: memory })
    }

    /// Sets what the program prints when the player to move wins, loses, and perhaps draws.
    pub fn with_answers(self, answers: &[&str]) -> Result<Self> {
        Ok(Self { words: AnswerWords::new(answers)?, ..self })
    }

    /// Puts up to this many positions in each input, after a line with their count.
    #[must_use]
    pub fn with_tests_per_run(self, most: NonZeroUsize) -> Self {
        Self { batch: Some(most), ..self }
    }

    /// Gives `program` each input in turn, until it fails on one.
    pub fn run(&self, program: &mut dyn FnMut(&str) -> Result<Execution>) -> Result<Judgement> {
        let compared = Quantity::Outcome.name();
        let mut judgement = Judgement { holds: true, cells: 0, compared, rejection: None };
        self.budget.begin("inputs", Some(self.tests.len() as u64));
        self.budget.set_detail(String::new());
        for batch in (0..self.tests.len()).collect_vec().chunks(self.batch.map_or(1, usize::from)) {
            match self.attempt(batch, program)? {
                Ok(marks) if marks.contains(&AnswerMark::RightValue) => {
                    judgement.compared = self.quantity.name();
                }
                Ok(_) => {}
                Err(rejection) => {
                    let rejection = self.shrink(batch.to_vec(), rejection, program)?;
                    return Ok(Judgement { holds: false, rejection: Some(rejection), ..judgement });
                }
            }
            judgement.cells += batch.len();
            self.budget.advance(batch.len() as u64);
        }
        Ok(judgement)
    }

    /// Drops tests from a failing input for as long as it still fails, the largest first.
    fn shrink(
        &self,
        mut batch: Vec<usize>,
        mut rejection: Rejection,
        program: &mut ProgramRunner,
    ) -> Result<Rejection> {
        // Halving needs two for each bit. The rest are for faults that take several tests.
        let mut runs_left = 200;
        let mut chunk = batch.len().div_ceil(2);
        while batch.len() > 1 && runs_left > 0 {
            let before = batch.len();
            for start in (0..before).step_by(chunk).rev().take(runs_left) {
                let fewer = [&batch[..start], &batch[(start + chunk).min(batch.len())..]].concat();
                if fewer.is_empty() {
                    continue;
                }
                runs_left -= 1;
                if let Err(smaller) = self.attempt(&fewer, program)? {
                    (batch, rejection) = (fewer, smaller);
                }
            }
            // A program that is just slow would cost its whole time limit again and again.
            let is_slow = rejection.cause == RejectionCause::TimeLimit;
            if batch.len() == before && (chunk == 1 || is_slow) {
                break;
            }
            chunk = chunk.min(batch.len()).div_ceil(2);
        }
        Ok(rejection)
    }

    /// Runs the program on the tests at these places.
    fn attempt(
        &self,
        batch: &[usize],
        program: &mut ProgramRunner,
    ) -> Result<Result<Vec<AnswerMark>, Rejection>> {
        self.budget.check()?;
        let cells = batch.iter().map(|&place| &self.tests[place].cell).collect_vec();
        let mut input = self.batch.map(|_| format!("{}\n", batch.len())).unwrap_or_default();
        input.extend(batch.iter().map(|&place| self.tests[place].input.as_str()));
        let execution = program(&input)?;
        Ok(self.marks(&cells, &execution).map_err(|objection| {
            let position = |cell: &&CellReading| {
                self.axes.iter().cloned().zip(cell.point.iter().map(Value::to_json)).collect()
            };
            let count = cells.len();
            Rejection {
                cause: objection.cause,
                reason: objection.reason,
                positions: cells.iter().map(position).collect(),
                input,
                expected: cells.iter().map(|cell| cell.entry.to_string()).collect(),
                output: report::head(&execution.output),
                errors: report::tail(&execution.errors),
                place: match objection.test {
                    _ if count == 1 => format!("at {}", cells[0].place),
                    Some(test) => {
                        format!("at {}, as test {} of {count}", cells[test].place, test + 1)
                    }
                    None => format!("on {count} tests together"),
                },
                advice: objection.advice,
            }
        }))
    }

    fn marks(
        &self,
        cells: &[&CellReading],
        execution: &Execution,
    ) -> Result<Vec<AnswerMark>, Objection> {
        use RejectionCause::{OutputLimit, RuntimeError, TimeLimit, UnreadableAnswer};
        let (cause, reason) = match &execution.termination {
            Termination::Crashed(how) => (RuntimeError, format!("The program ended with {how}.")),
            Termination::OutOfTime(limit) => {
                (TimeLimit, format!("The program was stopped after {limit:?}."))
            }
            Termination::Flooded(bytes) => (
                OutputLimit,
                format!("The program was stopped after printing {} MiB.", bytes >> 20),
            ),
            Termination::Finished => match self.words.split(&execution.output, cells.len()) {
                Ok(answers) => {
                    let mark = |(test, (answer, cell))| self.mark(test, answer, cell);
                    return answers
                        .into_iter()
                        .zip(cells.iter().copied())
                        .enumerate()
                        .map(mark)
                        .collect();
                }
                Err(0) => (UnreadableAnswer, "The program printed nothing.".into()),
                Err(found) => {
                    let (found, tests) = (counted(found, "answer"), counted(cells.len(), "test"));
                    (UnreadableAnswer, format!("The program printed {found} for {tests}."))
                }
            },
        };
        Err(Objection { cause, reason, test: None, advice: None })
    }

    fn mark(&self, test: usize, answer: &str, cell: &CellReading) -> Result<AnswerMark, Objection> {
        use RejectionCause::{UnreadableAnswer, WrongAnswer};
        let (name, entry) = (self.quantity.name(), &cell.entry);
        let said = answer.chars().take(60).collect::<String>();
        let (cause, reason, advice) = match self.words.mark(answer, cell) {
            right @ (AnswerMark::RightOutcome | AnswerMark::RightValue) => return Ok(right),
            AnswerMark::WrongOutcome(meant) => {
                let (truth, meant) = (fate(cell.outcome), fate(meant));
                let reason = format!(
                    "The player to move {truth}, but `{said}` says that this player {meant}."
                );
                (WrongAnswer, reason, None)
            }
            AnswerMark::WrongValue => {
                let advice = (answers::as_bit(answer) == Some(cell.outcome))
                    .then(|| message!["if the number says who wins, set ", Show, " to `outcome`"]);
                (
                    WrongAnswer,
                    format!("The table has {name} = {entry}, but the program says {said}."),
                    advice,
                )
            }
            AnswerMark::Unreadable => {
                let wanted =
                    if matches!(entry, Entry::Outcome(_)) { "" } else { "no number, and " };
                let advice =
                    message!["give the program's words for a win and a loss with ", Answers];
                (
                    UnreadableAnswer,
                    format!("`{said}` is {wanted}no known word for an outcome."),
                    Some(advice),
                )
            }
        };
        Err(Objection { cause, reason, test: Some(test), advice })
    }
}

/// Why a run is not accepted.
struct Objection {
    cause: RejectionCause,
    reason: String,
    /// The test at fault, by its place in the input.
    test: Option<usize>,
    advice: Option<Message>,
}

fn fate(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "wins",
        Outcome::Loss => "loses",
        Outcome::Draw => "draws",
    }
}

/// Refuses two cells with one input, unless one answer is right for both.
fn check_alike(earlier: &CellReading, later: &CellReading) -> Result<()> {
    if earlier.entry == later.entry {
        return Ok(());
    }
    let (first, second) = (&earlier.place, &later.place);
    let message =
        message![Input, " is the same at {first} and at {second}, but the answers differ"];
    Err(Error::bad_input(message).with_note("the template must show every axis that matters"))
}
