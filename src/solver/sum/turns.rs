//! Counting and listing turns without going through them all.

use std::collections::HashMap;

use itertools::Itertools;

use super::part::SumPart;
use super::{Sum, Winning};
use crate::error::Result;
use crate::game::Natural;

/// About what a listed move takes, with its label and its line of a report.
const BYTES_PER_MOVE: u64 = 256;

/// What a turn does in one part: the move at this place in the part's list, or nothing.
pub(super) type Pick = Option<usize>;

impl Winning {
    pub(super) fn unknown() -> Self {
        Self { count: None, listed: Vec::new() }
    }

    /// The moves of one part that `wins` marks, in the order of the moves.
    pub(super) fn among(
        part: &dyn SumPart,
        wins: impl IntoIterator<Item = bool>,
        most: usize,
    ) -> Result<Self> {
        let places: Vec<_> = wins.into_iter().positions(|wins| wins).collect();
        let listed = part.moves_at(&places[..most.min(places.len())])?;
        let listed = listed.into_iter().map(|next| vec![next]).collect();
        Ok(Self { count: Some(places.len().into()), listed })
    }
}

impl Sum<'_> {
    /// The first of `count` turns, which come in disjoint blocks. A block gives some picks for each
    /// part, and holds every way to take one of each.
    pub(super) fn turns_in<'p>(
        &self,
        count: Natural,
        mut blocks: impl Iterator<Item = Vec<&'p [Pick]>>,
        most: usize,
    ) -> Result<Winning> {
        let (_, budget) = self.parts[0].settings();
        let (mut turns, mut memory) = (Vec::new(), budget.empty_reservation());
        let listed = usize::try_from(&count.0).map_or(most, |count| count.min(most));
        memory.add((listed as u64).saturating_mul(self.parts.len() as u64 * BYTES_PER_MOVE))?;
        while turns.len() < listed
            && let Some(block) = blocks.next()
        {
            budget.check()?;
            turns.extend(block.into_iter().multi_cartesian_product().take(most - turns.len()));
        }
        let mut moves = HashMap::new();
        for (index, part) in self.parts.iter().enumerate() {
            let places =
                turns.iter().filter_map(|turn| *turn[index]).sorted().dedup().collect_vec();
            let keys = places.iter().map(|&place| (index, place));
            moves.extend(keys.zip(part.moves_at(&places)?));
        }
        let moves_of = |turn: &Vec<&Pick>| {
            let picked =
                turn.iter().enumerate().filter_map(|(index, pick)| Some((index, (**pick)?)));
            picked.filter_map(|key| moves.get(&key).cloned()).collect()
        };
        Ok(Winning { count: Some(count), listed: turns.iter().map(moves_of).collect() })
    }
}
