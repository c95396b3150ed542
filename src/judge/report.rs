//! What came of judging a program, in words and as data.

use std::fmt;

use serde::Serialize;

use crate::text::{Message, counted, printable};

/// What came of judging a program. `Display` says it in words, and `Serialize` as data.
#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    pub(super) holds: bool,
    /// How many inputs were answered rightly, before any that was not.
    pub(super) cells: usize,
    /// `outcome`, or the table's quantity if the program printed that.
    pub(super) compared: &'static str,
    pub(super) rejection: Option<Rejection>,
}

/// The smallest input that a program failed on.
#[derive(Clone, Debug, Serialize)]
pub struct Rejection {
    /// How it failed.
    pub cause: RejectionCause,
    /// The same in a sentence or two.
    pub reason: String,
    /// The values of the axes, for each test of the input.
    pub positions: Vec<serde_json::Map<String, serde_json::Value>>,
    /// What the program was given.
    pub input: String,
    /// What the table shows, for each test.
    pub expected: Vec<String>,
    /// The start of what the program printed.
    pub output: String,
    /// The end of what it wrote to standard error.
    pub errors: String,
    #[serde(skip)]
    pub(super) place: String,
    #[serde(skip)]
    pub(super) advice: Option<Message>,
}

/// How a program failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RejectionCause {
    /// It disagrees with the table.
    WrongAnswer,
    /// What it printed is not one answer for each test.
    UnreadableAnswer,
    /// It crashed, or exited with a failure.
    RuntimeError,
    /// It ran too long.
    TimeLimit,
    /// It printed too much.
    OutputLimit,
}

impl Judgement {
    /// Whether every answer was right.
    pub fn holds(&self) -> bool {
        self.holds
    }

    /// How many positions were answered rightly, before any rejection.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The smallest input that the program failed on.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_ref()
    }

    /// What to change, if the fault may be in how the program was judged.
    pub fn advice(&self) -> Option<&Message> {
        self.rejection.as_ref()?.advice.as_ref()
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(rejection) = &self.rejection else {
            let all = if self.cells == 1 { "" } else { "all " };
            let cells = counted(self.cells, "position");
            return write!(f, "The program gives the right {} in {all}{cells}.", self.compared);
        };
        let cause = match rejection.cause {
            RejectionCause::WrongAnswer => "Wrong answer",
            RejectionCause::UnreadableAnswer => "Unreadable answer",
            RejectionCause::RuntimeError => "Runtime error",
            RejectionCause::TimeLimit => "Time limit exceeded",
            RejectionCause::OutputLimit => "Output limit exceeded",
        };
        write!(f, "{cause} {}", printable(&rejection.place))?;
        if self.cells > 0 {
            write!(f, ", after {}", counted(self.cells, "right answer"))?;
        }
        write!(f, ".\n{}", printable(&rejection.reason))?;
        let blocks = [
            ("Input", &rejection.input),
            ("Output", &rejection.output),
            ("Standard error", &rejection.errors),
        ];
        for (title, text) in blocks.into_iter().filter(|block| !block.1.trim().is_empty()) {
            write!(f, "\n\n{title}:")?;
            text.lines().try_for_each(|line| {
                write!(f, "\n{}", itertools::join(line.split('\t').map(printable), "\t"))
            })?;
        }
        Ok(())
    }
}

const MOST_LINES: usize = 20;
const MOST_BYTES: usize = 2000;

/// The start of a long text.
pub(super) fn head(text: &str) -> String {
    let end: usize = text.split_inclusive('\n').take(MOST_LINES).map(str::len).sum();
    let kept = &text[..text.floor_char_boundary(end.min(MOST_BYTES))];
    if kept == text { text.into() } else { format!("{}\n...\n", kept.trim_end()) }
}

/// The end of a long text.
pub(super) fn tail(text: &str) -> String {
    let len: usize = text.split_inclusive('\n').rev().take(MOST_LINES).map(str::len).sum();
    let kept = &text[text.ceil_char_boundary(text.len() - len.min(MOST_BYTES))..];
    if kept == text { text.into() } else { format!("...\n{kept}") }
}
