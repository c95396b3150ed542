//! Reading what a program has printed.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::game::Outcome::{self, Draw, Loss, Win};
use crate::pattern::outcome_at_start;
use crate::table::{CellReading, Entry};
use crate::text::message;

/// The words that a program prints for a win, a loss and a draw, or none for the usual ones.
#[derive(Debug, Default)]
pub(super) struct AnswerWords(Vec<Vec<String>>);

/// How one answer compares with its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AnswerMark {
    RightOutcome,
    RightValue,
    /// It names this outcome.
    WrongOutcome(Outcome),
    WrongValue,
    Unreadable,
}

impl AnswerWords {
    pub fn new(answers: &[&str]) -> Result<Self> {
        let lists = answers
            .iter()
            .map(|answer| words(&answer.to_lowercase()).into_iter().map(String::from).collect_vec())
            .collect_vec();
        if !matches!(lists.len(), 2 | 3)
            || lists.iter().any(Vec::is_empty)
            || !lists.iter().all_unique()
        {
            return Err(Error::bad_input(message![
                Answers,
                " needs two or three different answers"
            ])
            .with_note("they are for a win of the player to move, a loss, and perhaps a draw"));
        }
        Ok(Self(lists))
    }

    /// The outcome that a line names. What follows may be a move, but has no letters.
    fn outcome(&self, line: &str) -> Option<Outcome> {
        let words = words(line);
        let own = self.0.iter().zip([Win, Loss, Draw]).filter(|(own, _)| {
            own.len() <= words.len() && own.iter().zip(&words).all(|(a, b)| *a == b.to_lowercase())
        });
        let (length, outcome) = match self.0.is_empty() {
            true => outcome_at_start(&words)?,
            false => own.map(|(own, outcome)| (own.len(), outcome)).max()?,
        };
        words[length..].iter().all(|word| !word.contains(char::is_alphabetic)).then_some(outcome)
    }

    /// The answers to `count` tests, or else how many lines there are.
    pub fn split<'a>(&self, output: &'a str, count: usize) -> Result<Vec<&'a str>, usize> {
        let lines = output.trim_start_matches('\u{feff}').lines().map(without_case_number);
        let lines = lines.filter(|line| !line.is_empty()).collect_vec();
        let named = lines.iter().copied().filter(|line| self.outcome(line).is_some()).collect_vec();
        let tokens =
            lines.iter().flat_map(|line| line.split_whitespace()).take(count + 1).collect_vec();
        // Lines between the outcomes hold the moves that many problems ask for.
        let has_moves = !named.is_empty() && named.first() == lines.first();
        let found = if has_moves { named.len() } else { lines.len() };
        [(has_moves, named), (!has_moves, lines), (true, tokens)]
            .into_iter()
            .find_map(|(fits, answers)| (fits && answers.len() == count).then_some(answers))
            .ok_or(found)
    }

    pub fn mark(&self, answer: &str, cell: &CellReading) -> AnswerMark {
        let is_outcome = matches!(cell.entry, Entry::Outcome(_));
        let said = self
            .outcome(answer)
            .or_else(|| as_bit(answer).filter(|_| is_outcome && self.0.is_empty()));
        let number = answer.parse::<i128>().ok().map(|number| number.to_string());
        match said {
            Some(said) if said == cell.outcome => AnswerMark::RightOutcome,
            Some(said) => AnswerMark::WrongOutcome(said),
            None if is_outcome => AnswerMark::Unreadable,
            None if number.as_deref().unwrap_or(answer) == cell.entry.to_string() => {
                AnswerMark::RightValue
            }
            None if number.is_some() => AnswerMark::WrongValue,
            None => AnswerMark::Unreadable,
        }
    }
}

/// 1 is true, or the first player.
pub(super) fn as_bit(answer: &str) -> Option<Outcome> {
    match answer {
        "1" => Some(Win),
        "0" | "2" => Some(Loss),
        _ => None,
    }
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace()
        .map(|word| match word.trim_end_matches(['.', '!', ',', ':']) {
            "" => word,
            bare => bare,
        })
        .collect()
}

/// The line without a start like `Case #3:`.
fn without_case_number(line: &str) -> &str {
    let is_heading = |head: &str| {
        let name = head.trim_end_matches(|c: char| c.is_ascii_digit());
        let known = ["case", "test", "test case", "game", "scenario"];
        name.len() < head.len()
            && known.contains(&name.trim_end_matches([' ', '#']).to_lowercase().as_str())
    };
    line.split_once(':')
        .filter(|(head, _)| is_heading(head.trim()))
        .map_or(line, |split| split.1)
        .trim()
}
