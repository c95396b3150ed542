//! All that is found out about a sum, for a host to show.

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::{PartMove, Remnant, Solution, Sum, Turn};
use crate::engine::LoopyValue;
use crate::error::Result;
use crate::game::{MexSet, Natural, Nimber, Play};
use crate::lang::Value;
use crate::solver::Worth;
use crate::text::json_integer;

/// The most copies of a position that are written out one by one.
const MOST_REPEATED: u64 = 1000;

/// A sum's solution, with its parts. It serialises as the manual's JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SumReport {
    /// The convention of the whole.
    pub play: Play,
    /// In how many parts a turn moves.
    pub turn: Turn,
    /// Who wins, and how.
    pub solution: Solution,
    /// The parts, in order.
    pub parts: Vec<PartReport>,
    /// The engines and plugins that answered.
    pub engine: String,
    /// The proofs that were made for the answer, each in words that follow "proved by".
    pub proofs: Vec<String>,
}

/// One part of a [`SumReport`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PartReport {
    /// What its game is called.
    pub game: String,
    /// Its position, as people should read it.
    pub position: String,
    /// Its options.
    pub options: OptionList,
}

/// The options of one part.
#[derive(Clone, Debug)]
pub enum OptionList {
    /// The report is without them.
    NotAsked,
    /// There are more than [`SumReport::MOST_OPTIONS`], or the position is too large to build.
    TooMany,
    /// Each move, with what [`Sum::options`] says that it leaves.
    All(Vec<(PartMove, Worth)>),
}

impl Sum<'_> {
    /// Solves the sum and lists at most `most` winning turns; with `explain`, every option too.
    /// `names` gives each part's game and position in words.
    pub fn report(
        &mut self,
        names: impl IntoIterator<Item = (String, String)>,
        most: usize,
        explain: bool,
    ) -> Result<SumReport> {
        let solution = self.solve(most)?;
        let part = |(index, (game, position))| {
            let options = match explain.then(|| self.options(index, SumReport::MOST_OPTIONS)) {
                None => OptionList::NotAsked,
                Some(options) => options?.map_or(OptionList::TooMany, OptionList::All),
            };
            Ok(PartReport { game, position, options })
        };
        let parts = names.into_iter().enumerate().map(part).collect::<Result<_>>()?;
        let (play, engine) = (self.play()?, self.engines().join(", "));
        let proofs = self.parts.iter().flat_map(|part| part.proofs()).unique().collect();
        Ok(SumReport { play, turn: self.turn, solution, parts, engine, proofs })
    }
}

impl Serialize for SumReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl Serialize for Worth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_worth(json!({}), Some(self)).serialize(serializer)
    }
}

impl SumReport {
    /// The most options of one part that are listed.
    pub const MOST_OPTIONS: usize = 100_000;

    /// How many winning turns are not listed, if that is known.
    pub fn unlisted(&self) -> Option<Natural> {
        let count = self.solution.winning_move_count.as_ref()?;
        Some(Natural(&count.0 - self.solution.winning_moves.len()))
    }

    fn to_json(&self) -> Json {
        let Solution { worth, winning_move_count, winning_moves, .. } = &self.solution;
        let parts = self.parts.iter().enumerate().map(|(index, part)| {
            let mut json = json!({"game": part.game, "position": part.position});
            json = with_worth(json, self.solution.parts.get(index));
            match &part.options {
                OptionList::NotAsked => {}
                OptionList::TooMany => json["options"] = Json::Null,
                OptionList::All(options) => {
                    let option = |(next, worth): &(_, _)| with_worth(move_json(next), Some(worth));
                    json["options"] = options.iter().map(option).collect();
                    put(&mut json, "mex", json!(self.mex(options).map(|(_, mex)| mex.0)));
                }
            }
            json
        });
        let mut json = with_worth(json!({}), Some(worth));
        json["winning_move_count"] = json!(winning_move_count.as_ref().map(ToString::to_string));
        json["winning_moves"] = winning_moves.iter().map(|turn| turn_json(turn)).collect();
        json["winning_moves_cut"] = (self.unlisted() != Some(Natural::ZERO)).into();
        json["engine"] = self.engine.as_str().into();
        if !self.proofs.is_empty() {
            json["proofs"] = json!(self.proofs);
        }
        json["parts"] = parts.collect();
        json
    }

    /// In normal play, the distinct values of the options, ascending, and their mex.
    pub fn mex(&self, options: &[(PartMove, Worth)]) -> Option<(Vec<Nimber>, Nimber)> {
        let finite = |(_, worth): &(_, Worth)| match worth {
            Worth::Value(LoopyValue::Finite(value)) => Some(*value),
            _ => None,
        };
        let mut values: Vec<_> = options.iter().map(finite).collect::<Option<_>>()?;
        values.sort_unstable();
        values.dedup();
        let mex = MexSet::default().mex(&values);
        (self.play == Play::Normal).then_some((values, mex))
    }
}

/// Sets a key. Programs do arithmetic on a solution, so its integers stay numbers; where JavaScript
/// would round one, `KEY_exact` repeats the key with such integers as strings.
fn put(json: &mut Json, key: &str, value: Json) {
    fn exact(value: &Json) -> Json {
        match value {
            Json::Array(items) => items.iter().map(exact).collect(),
            _ => value
                .as_number()
                .and_then(|n| n.as_i128())
                .map_or_else(|| value.clone(), json_integer),
        }
    }
    let twin = Some(exact(&value)).filter(|twin| *twin != value);
    json[key] = value;
    twin.into_iter().for_each(|twin| json[format!("{key}_exact")] = twin);
}

/// Adds `sg` and `outcome`, and `remoteness` or `value` where they apply.
fn with_worth(mut json: Json, worth: Option<&Worth>) -> Json {
    let value = match worth {
        Some(Worth::Value(LoopyValue::Finite(value))) => value.0.into(),
        Some(Worth::Value(infinite)) => infinite.to_string().into(),
        _ => Json::Null,
    };
    put(&mut json, "sg", value);
    json["outcome"] = json!(worth.map(|worth| worth.outcome().to_string()));
    match worth {
        Some(Worth::Remoteness(turns, _)) => {
            put(&mut json, "remoteness", turns.map_or("inf".into(), Json::from));
        }
        Some(Worth::Score(lead)) => put(&mut json, "value", (*lead).into()),
        _ => {}
    }
    json
}

fn turn_json(turn: &[PartMove]) -> Json {
    if let [only] = turn {
        return move_json(only);
    }
    let moves: Vec<_> = turn.iter().map(move_json).collect();
    json!({"part": null, "label": null, "to": null, "moves": moves})
}

fn move_json(next: &PartMove) -> Json {
    let mut json = json!({"part": next.part, "label": next.label, "to": null});
    match &next.to {
        Some(to) if to.iter().all(|left| left.copies <= MOST_REPEATED) => {
            let copies =
                |left: &Remnant| std::iter::repeat_n(position_json(left), left.copies as usize);
            put(&mut json, "to", to.iter().flat_map(copies).collect());
        }
        Some(to) => {
            put(&mut json, "to", to.iter().map(position_json).collect());
            put(&mut json, "copies", to.iter().map(|left| left.copies).collect());
        }
        None => {}
    }
    if next.score != 0 {
        put(&mut json, "score", next.score.into());
    }
    json
}

/// As `to` writes it: the value of a lone field, or else a list of the fields.
fn position_json(left: &Remnant) -> Json {
    match left.fields.as_deref() {
        Some([only]) => only.to_plain_json(),
        Some(fields) => fields.iter().map(Value::to_plain_json).collect(),
        None => left.text.as_str().into(),
    }
}
