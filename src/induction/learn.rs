//! Guessing an automaton from a table.
//!
//! Two strings of digits lead to one state if every ending that the table knows gives both the same
//! answer. The guess is then tried on the cells with more digits.

use hashbrown::HashMap;
use itertools::Itertools;
use num_traits::ToPrimitive;

use super::Encoding;
use super::sample::Sample;
use crate::automata::{Automaton, Logic, Numeration, Readout, Track};
use crate::budget::Budget;
use crate::error::Result;

const MOST_LETTERS: usize = 1300;
const MOST_STATES: usize = 4000;
const MOST_CELLS_FOR_PERIODS: usize = 200_000;
const MOST_HELD_BACK: usize = 4000;

/// An automaton that reads one *letter*, a digit of each track, at a time. State 0 is dead, and
/// state 1 is the start.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Hypothesis {
    pub numeration: Numeration,
    pub encoding: Encoding,
    letters: usize,
    next: Vec<u32>,
    outputs: Vec<u64>,
}

/// Writes cells as strings of letters, packed into one number.
struct Speller {
    radix: u128,
    /// The digits of each number below the side, a letter apart.
    spread: Vec<u128>,
    weights: Vec<u64>,
    encoding: Encoding,
}

impl Speller {
    /// The string of a cell and its output, unless the value is too large to write.
    fn word(&self, point: &[u32], value: u64) -> Option<(u128, u64)> {
        let word = point.iter().fold(0, |word, &at| word * self.radix + self.spread[at as usize]);
        let last = match self.encoding {
            Encoding::Outcomes => return Some((word, (value == 0).into())),
            Encoding::Outputs => return Some((word, 1u64.checked_shl(value as u32)?)),
            Encoding::Track(Readout::Place) => *self.weights.get(value as usize)?,
            Encoding::Track(_) => value,
        };
        Some((word * self.radix + self.spread.get(last as usize)?, 1))
    }
}

fn mix(hash: u64, more: u64) -> u64 {
    let product =
        u128::from(hash ^ 0x9E37_79B9_7F4A_7C15) * u128::from(more ^ 0xD1B5_4A32_D192_ED03);
    (product >> 64) as u64 ^ product as u64
}

/// A small automaton that fits the sample, if there is one. `cells` are those with an output.
pub(super) fn learn(
    sample: &Sample,
    cells: &[u32],
    numeration: Numeration,
    encoding: Encoding,
    budget: &Budget,
) -> Result<Option<Hypothesis>> {
    let tracks = sample.dimensions + usize::from(matches!(encoding, Encoding::Track(_)));
    let letters = numeration.radix().saturating_pow(tracks as u32);
    let weights =
        numeration.weights().map_while(|w| w.to_u64().filter(|&w| w < sample.side)).collect_vec();
    let bits = letters.min(MOST_LETTERS).next_power_of_two().ilog2();
    // The cells from a fifth below the side on are held back.
    let length = weights.iter().rposition(|weight| weight * 6 <= sample.side * 5).unwrap_or(0);
    if letters > MOST_LETTERS || length < 2 || weights.len() as u32 * bits > 120 {
        return Ok(None);
    }
    budget.spend(5 * sample.side + 100 * cells.len() as u64)?;
    let _memory = budget.reserve(16 * sample.side + 128 * cells.len() as u64)?;
    let mut spread = vec![0u128; sample.side as usize];
    for (place, &weight) in weights.iter().enumerate() {
        for number in weight..weights.get(place + 1).copied().unwrap_or(sample.side) {
            spread[number as usize] =
                spread[(number - weight) as usize] + (1 << (bits * place as u32));
        }
    }
    let speller = Speller { radix: numeration.radix() as u128, spread, weights, encoding };
    let word = |cell: usize| speller.word(sample.point(cell), sample.values[cell]);
    let words = cells.iter().filter_map(|&cell| word(cell as usize));
    let (mut known, later): (Vec<_>, Vec<_>) =
        words.partition(|word| word.0 >> (bits * length as u32) == 0);
    known.sort_unstable();
    let Some(hypothesis) = merge(known, length, (numeration, encoding), letters, budget)? else {
        return Ok(None);
    };

    let stride = |count: usize| (count / MOST_HELD_BACK) | 1;
    let others = (0..sample.values.len()).step_by(stride(sample.values.len())).filter_map(word);
    let mut tests = later.iter().copied().step_by(stride(later.len())).chain(others);
    let is_right = |(word, output): (u128, u64)| {
        let letter = |place: usize| (word >> (bits * place as u32)) as usize & ((1 << bits) - 1);
        let read = |state: u32, place| hypothesis.next[state as usize * letters + letter(place)];
        hypothesis.outputs[(0..speller.weights.len()).rev().fold(1, read) as usize] == output
    };
    Ok(tests.all(is_right).then_some(hypothesis))
}

/// The automaton of some sorted words, which are all those of at most `length` letters.
fn merge(
    words: Vec<(u128, u64)>,
    length: usize,
    (numeration, encoding): (Numeration, Encoding),
    letters: usize,
    budget: &Budget,
) -> Result<Option<Hypothesis>> {
    let bits = letters.next_power_of_two().ilog2();
    let most_states = (16 + 3 * (words.len() * length).isqrt()).min(MOST_STATES);
    // For each number of letters to come, each prefix with a digest of what its endings give.
    let mut levels = vec![words];
    for _ in 0..length {
        let below = &levels[levels.len() - 1];
        budget.spend(10 * below.len() as u64)?;
        let digest = |group: &[(u128, u64)]| {
            let each = |hash, &(word, below): &(u128, u64)| {
                mix(mix(hash, word as u64 & ((1 << bits) - 1)), below)
            };
            (group[0].0 >> bits, group.iter().fold(1, each))
        };
        levels.push(below.chunk_by(|a, b| a.0 >> bits == b.0 >> bits).map(digest).collect());
    }
    let at = |level: &Vec<(u128, u64)>, word| {
        level.binary_search_by_key(&word, |e| e.0).map_or(0, |at| level[at].1)
    };
    let chain = |hash: &mut u64, digest: u64| {
        *hash = mix(hash.wrapping_add(1), digest);
        Some(*hash)
    };
    // For each depth, a digest of all endings up to it. The first state with it stands for all.
    let signature = |word: u128, used: usize| {
        levels[..=length - used].iter().map(move |level| at(level, word)).scan(0, chain)
    };
    let mut states: HashMap<u64, u32> =
        std::iter::repeat_n(0, length + 1).scan(0, chain).map(|dead| (dead, 0)).collect();
    let mut prefixes = vec![(0, 0), (0, 0)];
    signature(0, 0).for_each(|digest| _ = states.try_insert(digest, 1));
    let mut hypothesis = Hypothesis {
        numeration,
        encoding,
        letters,
        next: vec![0; letters],
        outputs: vec![0, at(&levels[0], 0)],
    };
    for state in 1.. {
        let Some(&(prefix, used)) = prefixes.get(state) else { break };
        if used == length || state > most_states {
            return Ok(None);
        }
        budget.spend((40 * letters * (length - used)) as u64)?;
        for word in (0..letters).map(|letter| prefix << bits | letter as u128) {
            let deepest = signature(word, used + 1).last().expect("it has a depth of 0 at least");
            let new = prefixes.len() as u32;
            let target = if word == 0 { 1 } else { states.get(&deepest).copied().unwrap_or(new) };
            if target == new {
                signature(word, used + 1).for_each(|digest| _ = states.try_insert(digest, new));
                prefixes.push((word, used + 1));
                hypothesis.outputs.push(at(&levels[0], word));
            }
            hypothesis.next.push(target);
        }
    }
    Ok(Some(hypothesis))
}

impl Hypothesis {
    /// The automaton of a table that repeats along every axis. That shows in far fewer cells than
    /// the digits need.
    pub fn periodic(
        sample: &Sample,
        numeration: Numeration,
        encoding: Encoding,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let base = numeration.radix();
        let (cells, letters) =
            (0..sample.values.len(), base.saturating_pow(sample.dimensions as u32));
        if cells.len() > MOST_CELLS_FOR_PERIODS || letters > MOST_LETTERS {
            return Ok(None);
        }
        budget.spend(150 * (cells.len() * sample.dimensions) as u64)?;
        let output = |cell: usize| match encoding {
            Encoding::Outcomes => (sample.values[cell] == 0).into(),
            _ => 1 << sample.values[cell],
        };
        let outputs: HashMap<&[u32], u64> =
            cells.clone().map(|cell| (sample.point(cell), output(cell))).collect();
        let repetition = |axis: usize| {
            let (side, mut moved) = (sample.side as u32, Vec::new());
            (1..=side / 3).find_map(|period| {
                let mut preperiod = 0;
                for cell in cells.clone().rev() {
                    sample.point(cell).clone_into(&mut moved);
                    moved[axis] += period;
                    if outputs.get(&moved[..]).is_some_and(|&later| later != output(cell)) {
                        preperiod = preperiod.max(moved[axis] - period + 1);
                    }
                    if 2 * (preperiod + period) > side {
                        return None;
                    }
                }
                Some((preperiod as usize, period as usize))
            })
        };
        let Some(axes) = (0..sample.dimensions).map(repetition).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let sizes = axes.iter().map(|(preperiod, period)| 0..preperiod + period);
        if sizes.clone().fold(1, |states: usize, size| states.saturating_mul(size.end))
            > MOST_STATES
        {
            return Ok(None);
        }
        let state = |point: &mut dyn Iterator<Item = usize>| {
            let class = |index, (at, &(preperiod, period)): (usize, &(usize, usize))| {
                index * (preperiod + period)
                    + at.checked_sub(preperiod).map_or(at, |past| preperiod + past % period)
            };
            point.zip(&axes).fold(0, class) + 1
        };
        let columns =
            std::iter::repeat_n(0..base, axes.len()).multi_cartesian_product().collect_vec();
        let mut next = vec![0; letters];
        for class in sizes.multi_cartesian_product() {
            budget.spend(20 * letters as u64)?;
            next.extend(columns.iter().map(|column| {
                state(&mut class.iter().zip(column).map(|(at, digit)| at * base + digit)) as u32
            }));
        }
        let mut outputs = vec![0; next.len() / letters];
        cells.for_each(|cell| {
            outputs[state(&mut sample.point(cell).iter().map(|&at| at as usize))] = output(cell)
        });
        Ok(Some(Self { numeration, encoding, letters, next, outputs }))
    }

    pub fn states(&self) -> usize {
        self.outputs.len()
    }

    pub fn automaton(&self, logic: &Logic, tracks: &[Track]) -> Result<Automaton> {
        logic.automaton(
            tracks,
            &[1, 0],
            &mut |layer, key, digit, next| {
                let letter = key[1] as usize * logic.numeration.radix() + digit;
                if layer + 1 < tracks.len() {
                    next.extend([key[0], letter as i32]);
                } else if let state @ 1.. = self.next[key[0] as usize * self.letters + letter] {
                    next.extend([state as i32, 0]);
                }
            },
            &|key| self.outputs[key[0] as usize],
        )
    }
}
