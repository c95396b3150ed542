//! What `solve` has found, and its JSON form.

use serde_json::{Value as Json, json};

use crate::engine::LoopyValue;
use crate::game::{MexSet, Nimber, Play};
use crate::lang::Value;
use crate::solver::{PartMove, Remnant, Solution, Turn, Worth};
use crate::text::json_integer;

/// The most copies of a position that are written out one by one.
const MOST_REPEATED: u64 = 1000;

pub(super) struct Report {
    pub play: Play,
    pub turn: Turn,
    pub solution: Solution,
    pub parts: Vec<Part>,
    pub engine: String,
}

pub(super) struct Part {
    pub game: String,
    pub position: String,
    pub options: Options,
}

pub(super) enum Options {
    NotAsked,
    TooMany,
    All(Vec<(PartMove, Worth)>),
}

impl Report {
    /// Whether there are winning moves, or may be, that are not listed.
    pub fn is_cut(&self) -> bool {
        self.solution.winning_move_count != Some(self.solution.winning_moves.len().into())
    }

    pub fn to_json(&self) -> Json {
        let Solution { worth, winning_move_count, winning_moves, .. } = &self.solution;
        let parts = self.parts.iter().enumerate().map(|(index, part)| {
            let mut json = json!({"game": part.game, "position": part.position});
            json = with_worth(json, self.solution.parts.get(index));
            match &part.options {
                Options::NotAsked => {}
                Options::TooMany => json["options"] = Json::Null,
                Options::All(options) => {
                    let option = |(next, worth): &(_, _)| with_worth(move_json(next), Some(worth));
                    json["options"] = options.iter().map(option).collect();
                    json["mex"] =
                        json!(mex_of(self.play, options).map(|(_, mex)| json_integer(mex.0)));
                }
            }
            json
        });
        let mut json = with_worth(json!({}), Some(worth));
        json["winning_move_count"] = json!(winning_move_count.as_ref().map(ToString::to_string));
        json["winning_moves"] = winning_moves.iter().map(|turn| turn_json(turn)).collect();
        json["winning_moves_cut"] = self.is_cut().into();
        json["engine"] = self.engine.as_str().into();
        json["parts"] = parts.collect();
        json
    }
}

/// In normal play, the distinct values of the options, ascending, and their mex.
pub(super) fn mex_of(play: Play, options: &[(PartMove, Worth)]) -> Option<(Vec<Nimber>, Nimber)> {
    let finite = |(_, worth): &(_, Worth)| match worth {
        Worth::Value(LoopyValue::Finite(value)) => Some(*value),
        _ => None,
    };
    let mut values: Vec<_> = options.iter().map(finite).collect::<Option<_>>()?;
    values.sort_unstable();
    values.dedup();
    let mex = MexSet::default().mex(&values);
    (play == Play::Normal).then_some((values, mex))
}

/// Adds `sg` and `outcome`, and `remoteness` or `value` where they apply.
pub(super) fn with_worth(mut json: Json, worth: Option<&Worth>) -> Json {
    json["sg"] = match worth {
        Some(Worth::Value(LoopyValue::Finite(value))) => json_integer(value.0),
        Some(Worth::Value(infinite)) => infinite.to_string().into(),
        _ => Json::Null,
    };
    json["outcome"] = json!(worth.map(|worth| worth.outcome().to_string()));
    match worth {
        Some(Worth::Remoteness(turns, _)) => {
            json["remoteness"] = turns.map_or("inf".into(), json_integer)
        }
        Some(Worth::Score(lead)) => json["value"] = json_integer(*lead),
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
            json["to"] = to.iter().flat_map(copies).collect();
        }
        Some(to) => {
            json["to"] = to.iter().map(position_json).collect();
            json["copies"] = to.iter().map(|left| json_integer(left.copies)).collect();
        }
        None => {}
    }
    if next.score != 0 {
        json["score"] = json_integer(next.score);
    }
    json
}

/// As `to` writes it: the value of a lone field, or else a list of the fields.
fn position_json(left: &Remnant) -> Json {
    match left.fields.as_deref() {
        Some([only]) => only.to_json(),
        Some(fields) => fields.iter().map(Value::to_json).collect(),
        None => left.text.as_str().into(),
    }
}
