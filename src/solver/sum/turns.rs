//! Counting and listing turns without going through them all.

use std::collections::HashMap;

use itertools::Itertools;

use super::part::Part;
use super::{Sum, Winning};
use crate::game::{Natural, Result};

/// What a turn does in one part: the move at this place in the part's list, or nothing.
pub(super) type Pick = Option<usize>;

impl Winning {
    pub(super) fn unknown() -> Self {
        Self { count: None, listed: Vec::new() }
    }

    /// The moves of one part that `wins` marks, in the order of the moves.
    pub(super) fn among(
        part: &dyn Part,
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
    /// The turns in disjoint blocks. A block gives some picks for each part, and holds every way
    /// to take one of each.
    pub(super) fn turns_in<'p>(
        &self,
        blocks: impl Iterator<Item = Vec<&'p [Pick]>>,
        most: usize,
    ) -> Result<Winning> {
        let (_, budget) = self.parts[0].settings();
        let (mut count, mut turns) = (Natural::ZERO, Vec::new());
        for block in blocks {
            budget.check()?;
            count = count + Natural(block.iter().map(|picks| picks.len()).product());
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
