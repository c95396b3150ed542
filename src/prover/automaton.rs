//! A proved law as a table of transitions on the digits of the axes.

use itertools::Itertools;
use num_traits::ToPrimitive;
use serde_json::json;

use super::cells::CellSpace;
use crate::automata::{Automaton, Numeration, Readout};
use crate::induction::{Attempt, Encoding, Proof, ProvedLaw, Symbolic};
use crate::table::Quantity;

const MOST_SHOWN_STATES: usize = 64;
const MOST_SHOWN_LETTERS: usize = 16;

/// It reads one digit at a time: the highest of each input in turn, then the next highest.
#[derive(Clone, Debug)]
pub(crate) struct LawAutomaton {
    pub numeration: Numeration,
    /// The axes that it reads, in their own order.
    pub inputs: Vec<AutomatonInput>,
    /// With [`Encoding::Track`] it reads a digit of the answer after those of the inputs.
    pub encoding: Encoding,
    /// `radix` entries for each node. Node 0 rejects.
    pub next: Vec<u32>,
    pub start: u32,
    /// The first nodes are the states. Each has its answer, or 0 where it only accepts.
    pub answers: Vec<Option<u32>>,
}

#[derive(Clone, Debug)]
pub(crate) struct AutomatonInput {
    pub name: String,
    /// The value whose digits are all 0.
    pub floor: i64,
    /// Its place in the order of reading.
    pub turn: usize,
}

impl LawAutomaton {
    pub(super) fn of(
        space: &CellSpace,
        proof: &Proof,
        needs_values: bool,
    ) -> Attempt<Option<Self>> {
        let (coordinates, logic) = (proof.coordinates(), proof.closed().logic());
        let (ProvedLaw::Automatic(law), None) = (proof.law(), &coordinates.remainder) else {
            return Ok(None);
        };
        let law = &if needs_values { law.clone() } else { proof.outcomes(law)? };
        let cells = space.cells(logic, coordinates)?;
        let input = |place: usize| match &cells.values[place] {
            Symbolic::Number(term) => {
                Some((place, term.as_shifted(Readout::Value)?, term.constant.to_i64()?))
            }
            _ => None,
        };
        let Some(inputs) =
            space.axes().map(input).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
        else {
            return Ok(None);
        };
        let value = matches!(law.encoding, Encoding::Track(_)).then(|| coordinates.value_track(0));
        let tracks = inputs.iter().map(|input| input.1).chain(value).sorted().collect_vec();
        // The ends of the axes would only add states.
        let on_axes = match law.automaton.tracks() == tracks {
            true => law.automaton.clone(),
            false => law.automaton.and(&cells.all)?.onto(&tracks)?,
        };
        let named = |(place, track, floor): (usize, _, _)| {
            let turn = tracks.partition_point(|&other| other < track);
            AutomatonInput { name: space.names[place].name.clone(), floor, turn }
        };
        Ok((!on_axes.is_empty())
            .then(|| Self::flat(&on_axes, inputs.into_iter().map(named).collect(), law.encoding)))
    }

    pub(super) fn flat(
        automaton: &Automaton,
        inputs: Vec<AutomatonInput>,
        encoding: Encoding,
    ) -> Self {
        let (numeration, depth) = (automaton.logic().numeration, automaton.tracks().len());
        let live = (0..depth).map(|layer| automaton.nodes_in(layer) as u32 - 1).collect_vec();
        let number = |layer: usize, node| {
            if node == 0 { 0 } else { node + live[..layer % depth].iter().sum::<u32>() }
        };
        let nodes = (0..depth).flat_map(|layer| (1..=live[layer]).map(move |node| (layer, node)));
        let targets = |(layer, node)| {
            (0..numeration.radix())
                .map(move |digit| number(layer + 1, automaton.follow(layer, node, digit)))
        };
        let answer = |state| {
            Some(automaton.output_in(state)).filter(|&set| set != 0).map(u64::trailing_zeros)
        };
        Self {
            numeration,
            inputs,
            encoding,
            next: [(0, 0)].into_iter().chain(nodes).flat_map(targets).collect(),
            start: automaton.start(),
            answers: (0..=live[0]).map(answer).collect(),
        }
    }

    pub fn states(&self) -> usize {
        self.answers.len() - 1
    }

    pub fn has_answer_track(&self) -> bool {
        matches!(self.encoding, Encoding::Track(_))
    }

    /// Each column of digits that a state does not reject, with the state that it leads to.
    pub(super) fn transitions(&self, state: u32, depth: usize) -> Vec<(Vec<usize>, u32)> {
        let radix = self.numeration.radix();
        (0..depth).fold(vec![(Vec::new(), state)], |columns, _| {
            let longer = |((column, node), digit): ((Vec<_>, u32), usize)| {
                ([&column[..], &[digit]].concat(), self.next[node as usize * radix + digit])
            };
            columns
                .into_iter()
                .cartesian_product(0..radix)
                .map(longer)
                .filter(|column| column.1 != 0)
                .collect()
        })
    }

    /// What it reads, in order.
    fn tracks(&self) -> Vec<String> {
        let input = |input: &AutomatonInput| match input.floor {
            0 => input.name.clone(),
            floor => format!("{} + {}", input.name, -floor),
        };
        let answer = match self.encoding {
            Encoding::Track(Readout::Place) => Some("a 1 followed by sg zeros".into()),
            Encoding::Track(_) => Some("sg".into()),
            _ => None,
        };
        let in_turn = (0..self.inputs.len())
            .filter_map(|turn| self.inputs.iter().find(|input| input.turn == turn));
        in_turn.map(input).chain(answer).collect()
    }

    /// How it gives the subject, in a sentence without its end.
    pub fn summary(&self, subject: Quantity) -> String {
        let (states, tracks) =
            (crate::text::counted(self.states(), "state"), self.tracks().join(", "));
        let what = if subject == Quantity::Outcome { "The losing positions" } else { "The values" };
        format!("{what} follow an automaton of {states} that reads {tracks} in {}", self.numeration)
    }

    /// The summary, and the table if it is small.
    pub fn describe(&self, subject: Quantity) -> String {
        let (summary, depth) = (self.summary(subject), self.tracks().len());
        let rows = (1..=self.states() as u32).map(|state| (state, self.transitions(state, depth)));
        let rows = rows.take(MOST_SHOWN_STATES + 1).collect_vec();
        if rows.len() > MOST_SHOWN_STATES || rows.iter().any(|row| row.1.len() > MOST_SHOWN_LETTERS)
        {
            return format!("{summary}.");
        }
        let gap = if self.numeration.radix() > 10 { "," } else { "" };
        let row = |(state, transitions): &(u32, Vec<(Vec<usize>, u32)>)| {
            let answer = match (self.answers[*state as usize], subject) {
                (None, _) => "-".into(),
                _ if self.has_answer_track() => "yes".into(),
                (Some(won), Quantity::Outcome) => if won == 0 { "P" } else { "N" }.into(),
                (Some(value), _) => value.to_string(),
            };
            let moves =
                transitions.iter().map(|(column, to)| format!("{}>{to}", column.iter().join(gap)));
            format!("{state:>5}  {answer:<6}  {}", moves.format(" ")).trim_end().to_owned()
        };
        let heading = if self.has_answer_track() { "accept" } else { "answer" };
        let start = self.start;
        format!(
            "{summary},\nhighest digits first, from state {start}:\nstate  {heading}  digits>next state\n{}",
            rows.iter().map(row).join("\n")
        )
    }

    pub fn to_json(&self) -> serde_json::Value {
        let weights = self.numeration.weights().take(5).map(|weight| weight.to_u64()).collect_vec();
        json!({
            "reads": self.tracks(),
            "weights": weights,
            "radix": self.numeration.radix(),
            "start": self.start,
            "next": self.next,
            "answers": self.answers,
        })
    }
}
