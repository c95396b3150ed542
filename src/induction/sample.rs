//! The table that a law is learnt from.

use hashbrown::HashMap;
use itertools::Itertools;

use super::check::ClosedGame;
use super::{Attempt, Obstacle};
use crate::budget::{Budget, Reservation};
use crate::engine::memo::{Combiner, PackedMemo};
use crate::error::{ErrorKind, Result};
use crate::game::{Game, Play, Region, ValueBox};
use crate::lang::Value;
use crate::rules::Rules;

const MOST_CELLS: usize = 3_000_000;
const MOST_CHOICES: usize = 2000;
const STEPS_PER_CELL: u64 = 100;
const STEPS_PER_GAME: u64 = 300_000;

/// A faster way than an engine to find the values in a box, if there is one for the rules.
pub(crate) type BoxFiller = fn(&Rules, &Region, &Budget) -> Result<Option<ValueBox>>;

/// The positions of a domain whose coordinates are all below `side`.
pub(super) struct Sample {
    pub side: u64,
    pub dimensions: usize,
    /// The coordinates of each position in turn.
    pub points: Vec<u32>,
    /// Where only outcomes are wanted, any value but 0 stands for a win.
    pub values: Vec<u64>,
    _memory: Reservation,
}

impl Sample {
    pub fn point(&self, cell: usize) -> &[u32] {
        &self.points[cell * self.dimensions..][..self.dimensions]
    }

    /// For a game on one heap, the XOR of the values of all smaller heaps.
    pub fn prefix_sums(&self, budget: &Budget) -> Result<Self> {
        let mut values = vec![0; self.side as usize + 1];
        self.points
            .iter()
            .zip(&self.values)
            .for_each(|(&heap, &value)| values[heap as usize + 1] = value);
        (1..values.len()).for_each(|heap| values[heap] ^= values[heap - 1]);
        values.pop();
        let (points, _memory) = ((0..self.side as u32).collect(), budget.reserve(12 * self.side)?);
        Ok(Self { side: self.side, dimensions: 1, points, values, _memory })
    }
}

/// Solves positions for each choice of the open params, and keeps what it has computed.
pub(super) struct Sampler<'a> {
    rules: &'a Rules,
    combiner: Combiner,
    fill: BoxFiller,
    games: HashMap<Vec<i64>, (Rules, PackedMemo)>,
}

impl<'a> Sampler<'a> {
    pub fn new(rules: &'a Rules, needs_values: bool, fill: BoxFiller) -> Self {
        let has_values = rules.play() == Play::Normal && (needs_values || rules.splits());
        let combiner = if has_values { Combiner::Mex } else { Combiner::Winner };
        Self { rules, combiner, fill, games: HashMap::new() }
    }

    fn game(&mut self, params: &[i64], budget: &Budget) -> Attempt<&mut (Rules, PackedMemo)> {
        if !self.games.contains_key(params) {
            if self.games.len() == MOST_CHOICES {
                return Err(Obstacle::unsupported(
                    "a table would need too many values of the params",
                ));
            }
            budget.spend(STEPS_PER_GAME)?;
            let rules = self.rules.with_open_params(params)?;
            let memo = PackedMemo::new(self.combiner, &rules, budget)?;
            let memo = memo
                .ok_or_else(|| Obstacle::unsupported("the prover does not cover misère splits"))?;
            self.games.insert(params.into(), (rules, memo));
        }
        Ok(self.games.get_mut(params).expect("it was just made"))
    }

    /// `None` if it would have too many cells.
    pub fn sample(&mut self, closed: &ClosedGame, side: u64) -> Attempt<Option<Sample>> {
        let (coordinates, logic) = (&closed.game().coordinates, closed.logic());
        let (budget, dimensions) = (&logic.budget, coordinates.count());
        let mut inside = closed.domain().clone();
        for track in coordinates.tracks(0) {
            inside = inside.and(&logic.less(&track.into(), &(side as i64).into())?)?;
        }
        let cells = inside.count()?.and_then(|cells| usize::try_from(cells).ok());
        let Some(cells) = cells.filter(|&cells| cells <= MOST_CELLS) else { return Ok(None) };
        let _memory = budget.reserve((cells * (4 * dimensions + 8)) as u64)?;
        let (mut points, mut values) =
            (Vec::with_capacity(cells * dimensions), Vec::with_capacity(cells));
        inside.each(logic.length(side.into()), cells, &mut |point| {
            points.extend(point.iter().map(|&at| at as u32))
        })?;

        let (open, is_scalar) = (coordinates.param_tracks().len(), self.rules.has_scalar_state());
        let mut params =
            coordinates.params.iter().map(|param| param.as_constant().unwrap_or(0)).collect_vec();
        let floors = coordinates.leaves.iter().map(|leaf| coordinates.floor_of(leaf)).collect_vec();
        let mut filled = None;
        if open == 0 && is_scalar && cells > 0 {
            let side = |at: usize| {
                let top = points.iter().skip(at).step_by(dimensions).max();
                floors[at]..=floors[at] + top.map_or(0, |&top| top.into())
            };
            let (region, fill) = (Region::new((0..dimensions).map(side)), self.fill);
            if region.volume() <= 16 * cells as u64 {
                filled =
                    fill(&self.game(&params, budget)?.0, &region, budget).or_else(unless_faulty)?;
            }
        }
        let mut fields = Vec::new();
        for point in points.chunks(dimensions) {
            budget.spend(STEPS_PER_CELL)?;
            params.iter_mut().zip(&point[..open]).for_each(|(param, &at)| *param = at.into());
            fields.clear();
            fields.extend(
                point[open..].iter().zip(&floors).map(|(&at, floor)| i64::from(at) + floor),
            );
            if let Some(value) = filled.as_ref().and_then(|filled| filled.get(&fields)) {
                values.push(value.0);
                continue;
            }
            let (rules, memo) = self.game(&params, budget)?;
            let position = match is_scalar {
                true => rules.position_at(&fields)?,
                false => {
                    let held = point[open..].iter().map(|&at| at.into()).collect_vec();
                    let fields: Vec<Value> = coordinates.fields_at(&held).expect("they are small");
                    rules.position(&fields)?
                }
            };
            values.push(
                position
                    .map(|position| memo.state(&position))
                    .transpose()?
                    .map_or(0, |state| state as u64),
            );
        }
        Ok(Some(Sample { side, dimensions, points, values, _memory }))
    }
}

/// A box may hold a faulty position that the domain leaves out.
fn unless_faulty(error: crate::error::Error) -> Result<Option<ValueBox>> {
    if error.kind() == ErrorKind::BadInput { Ok(None) } else { Err(error) }
}
