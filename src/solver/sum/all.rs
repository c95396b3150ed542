//! Sums in which a turn moves in all parts: conjunctive compounds.
//!
//! Play ends with the part that ends first, so the sum's remoteness is the least of its parts'.

use std::cmp::Ordering;

use itertools::Itertools;
use num_bigint::BigUint;

use super::part::Measure;
use super::turns::Pick;
use super::{Solution, Sum, Winning};
use crate::error::Result;
use crate::game::{Natural, Outcome};
use crate::ordering::Ordered;
use crate::solver::Worth;

/// A draw lasts longer than any other game.
fn turns(worth: &Worth) -> u64 {
    if let Worth::Remoteness(Some(turns), _) = worth { *turns } else { u64::MAX }
}

pub(super) fn least(parts: &[Worth]) -> Worth {
    parts.iter().min_by_key(|part| turns(part)).expect("a sum has a part").clone()
}

impl Sum<'_> {
    pub(super) fn solve_all(&self, most: usize) -> Result<Solution> {
        let parts = self.worths(Measure::Remoteness)?;
        let whole = least(&parts);
        let wins = whole.outcome() == Outcome::Win;
        let winning = if wins { self.turns_in_all(most) } else { Ok(Winning::none()) };
        Ok(Winning::within_reach(winning)?.solution(whole, parts))
    }

    /// The turns that leave a loss, the quickest first.
    fn turns_in_all(&self, most: usize) -> Result<Winning> {
        let (mut parts, mut losing): (Vec<(Vec<u64>, Vec<Pick>)>, _) = (Vec::new(), Vec::new());
        for part in &self.parts {
            let options = part.option_worths(Measure::Remoteness)?;
            losing.extend(options.iter().filter(|w| w.outcome() == Outcome::Loss).map(turns));
            parts.push(options.iter().map(turns).zip((0..).map(Some)).ordered().unzip());
        }
        // No turn leaves more than the least of the parts' longest options.
        let longest = parts.iter().filter_map(|(lengths, _)| lengths.last()).min().copied();
        losing.retain(|&least| Some(least) <= longest);
        let losing = losing.ordered().dedup().collect_vec();
        let lasting = |least: u64| -> BigUint {
            let options = |lengths: &[u64]| lengths.len() - lengths.partition_point(|&n| n < least);
            parts.iter().map(|(lengths, _)| options(lengths)).product()
        };
        let count = losing.iter().map(|&least| lasting(least) - lasting(least + 1)).sum();
        // Turns are told apart by the least remoteness that they leave, and the first part with it.
        let cases = losing.iter().copied().cartesian_product(0..parts.len());
        let cases = cases.filter(|(least, first)| parts[*first].0.binary_search(least).is_ok());
        let blocks = cases.map(|(least, first)| {
            let picks = parts.iter().enumerate().map(|(index, (lengths, picks))| {
                let from = lengths.partition_point(|&turns| turns < least);
                let past = lengths.partition_point(|&turns| turns <= least);
                match index.cmp(&first) {
                    Ordering::Less => &picks[past..],
                    Ordering::Equal => &picks[from..past],
                    Ordering::Greater => &picks[from..],
                }
            });
            picks.collect()
        });
        self.turns_in(Natural(count), blocks, most)
    }
}
