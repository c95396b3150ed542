//! One value of a data file, and what the name above it says it means.

use super::phrases::{FIRST, LOSES, SECOND, WINS};
use crate::game::Outcome::{self, Draw, Loss, Win};
use crate::table::{Entry, Quantity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Datum {
    Number(i64),
    Outcome(Outcome),
    /// Whether the player to move wins, unless its name says the opposite.
    Truth(bool),
}

impl Datum {
    pub fn of_word(word: &str) -> Option<Self> {
        // A small letter is more likely to be a name.
        let word = if word.len() == 1 { word.to_owned() } else { word.to_lowercase() };
        let is_in = |lists: [&[&str]; 2]| lists.iter().any(|list| list.contains(&word.as_str()));
        Some(match word.as_str() {
            "P" | "L" => Self::Outcome(Loss),
            "N" | "W" => Self::Outcome(Win),
            _ if is_in([&LOSES, &SECOND]) => Self::Outcome(Loss),
            _ if is_in([&WINS, &FIRST]) => Self::Outcome(Win),
            "D" | "draw" | "tie" => Self::Outcome(Draw),
            "T" | "true" | "yes" => Self::Truth(true),
            "F" | "false" | "no" => Self::Truth(false),
            _ => return None,
        })
    }

    pub fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self::Number).or_else(|| Self::of_word(text))
    }

    /// A word, or values of one character each with nothing between them, as in `PNNP`.
    pub fn spelled(text: &str) -> Option<Vec<Self>> {
        const LONGEST_NUMBER: usize = 19;
        let is_made_of = |letters: &str| text.chars().all(|letter| letters.contains(letter));
        let is_run = ["PND", "WLD", "TF"].into_iter().any(is_made_of)
            || is_made_of("0123456789") && text.len() > LONGEST_NUMBER;
        match is_run {
            true => Self::run(text),
            false => Self::of_word(text).map(|datum| vec![datum]),
        }
    }

    /// Each character as a value.
    pub fn run(text: &str) -> Option<Vec<Self>> {
        text.split_inclusive(|_| true).map(Self::parse).collect()
    }

    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }
}

/// What the name of a column or of an array says of its values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Quantity(Quantity),
    Wins,
    Loses,
}

impl Heading {
    pub fn of(name: &str) -> Option<Self> {
        let name = name.to_lowercase().replace([' ', '_', '-'], "");
        let is_sg = ["sg", "g", "nim", "mex"].iter().any(|start| name.starts_with(start));
        match name.trim_start_matches(|c| !"=!>".contains(c)) {
            "==0" | "=0" if is_sg => return Some(Self::Loses),
            "!=0" | ">0" if is_sg => return Some(Self::Wins),
            _ => {}
        }
        let name = name.split(['(', '[']).next().unwrap_or_default();
        let name = ["position", "pos", "state"]
            .iter()
            .find_map(|noun| name.strip_suffix(noun).filter(|rest| rest.len() > 1))
            .unwrap_or(name);
        match name {
            "isn" | "npos" | "nposition" => return Some(Self::Wins),
            "isp" | "ppos" | "pposition" => return Some(Self::Loses),
            _ => {}
        }
        let name = name.strip_prefix("is").or(name.strip_prefix("can")).unwrap_or(name);
        let after =
            |subjects: &[&str]| subjects.iter().find_map(|subject| name.strip_prefix(subject));
        let verb = after(&FIRST).or(after(&SECOND)).unwrap_or(name).trim_start_matches("player");
        if WINS.contains(&verb) || LOSES.contains(&verb) {
            let is_win = WINS.contains(&verb) == after(&SECOND).is_none();
            return Some(if is_win { Self::Wins } else { Self::Loses });
        }
        Some(match name {
            "sg" | "grundy" | "nimber" | "mex" | "value" | "sgvalue" | "grundyvalue" => {
                Self::Quantity(Quantity::Sg)
            }
            "outcome" | "winner" | "result" => Self::Quantity(Quantity::Outcome),
            "remoteness" => Self::Quantity(Quantity::Remoteness),
            "winningmoves" => Self::Quantity(Quantity::WinningMoves),
            "miseresg" => Self::Quantity(Quantity::MisereSg),
            "miserebirthday" => Self::Quantity(Quantity::MisereBirthday),
            "longestplay" => Self::Quantity(Quantity::LongestPlay),
            "hot" => Self::Wins,
            "cold" | "zero" => Self::Loses,
            _ => return None,
        })
    }

    /// The same for a name that is known to be that of the values. Elsewhere `P` may be an axis.
    pub fn of_values(name: &str) -> Option<Self> {
        Self::of(name).or((name == "P").then_some(Self::Loses))
    }
}

/// The entries that data stand for, and a remark on how they were read where that is not plain.
pub(super) fn entries(data: &[Datum], heading: Option<&str>) -> (Vec<Entry>, Option<String>) {
    let meaning = heading.and_then(Heading::of_values);
    let are_all = |numbers: [i64; 2]| {
        data.iter().all(|datum| datum.number().is_some_and(|number| numbers.contains(&number)))
    };
    let is_outcome = meaning == Some(Heading::Quantity(Quantity::Outcome));
    let are_bits = matches!(meaning, Some(Heading::Wins | Heading::Loses)) && are_all([0, 1]);
    let are_players = is_outcome && are_all([1, 2]);
    let is_true_a_win = meaning != Some(Heading::Loses);
    let outcome = |truth: bool| Entry::Outcome(if truth == is_true_a_win { Win } else { Loss });
    let entry = |datum: &Datum| match *datum {
        Datum::Number(number) if are_bits || are_players => outcome(number == 1),
        Datum::Number(number) => Entry::Number(number),
        Datum::Outcome(outcome) => Entry::Outcome(outcome),
        Datum::Truth(truth) => outcome(truth),
    };
    let fate = if is_true_a_win { "wins" } else { "loses" };
    let remark = if are_bits || are_players {
        Some(format!("1 means that the player to move {fate}"))
    } else if data.iter().any(|datum| matches!(datum, Datum::Truth(_))) {
        Some(format!("true means that the player to move {fate}"))
    } else {
        let unclear = heading.filter(|_| (meaning.is_none() || is_outcome) && are_all([0, 1]));
        unclear.map(|name| format!("`{name}` is read as sg, so 0 is a loss"))
    };
    (data.iter().map(entry).collect(), remark)
}
