//! The quotient that a user's words ask for.

use itertools::Itertools;

use super::Openings;
use super::openings::is_one_heap;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::misere::Quotient;
use crate::rules::linear::position_bounds;
use crate::rules::{GameFile, Rules, Setting};
use crate::sheet::ReadOptions;
use crate::solver::{Engine, Solver};
use crate::text::message;

/// What a quotient is to be of.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct QuotientRequest {
    /// Params, and positions as [`Openings::read`] takes them. Named ones may be ranges, as in a
    /// table. With no position, it is of the heaps of a game on one heap, and else of the `view`.
    pub words: Vec<String>,
    /// The last heap, unless a period is proved before.
    pub max_heap: Option<u64>,
    /// For the words that are like `@FILE`.
    pub options: ReadOptions,
    /// What goes through the moves.
    pub engine: Engine,
}

impl QuotientRequest {
    /// Computes the quotient. A limit or an interrupt is no error here: see [`Quotient::shortfall`].
    pub fn quotient(&self, file: &GameFile, budget: &Budget) -> Result<Quotient> {
        let mut words = self.words.iter().map(String::as_str).collect_vec();
        let solver = |openings: &Openings| {
            Solver::new(openings.rules().clone())
                .with_budget(budget)
                .with_engine(self.engine.clone())
        };
        let is_param = |word: &&str| {
            Setting::name_in(word).is_some_and(|name| file.param_names().contains(name))
        };
        let every_heap;
        if is_one_heap(file) && words.iter().all(is_param) {
            let heap = &file.definition().fields[0].name;
            let no_heap = format!("{heap}=0..0");
            let params = Openings::of_table(
                file,
                &[&words[..], &[&no_heap]].concat(),
                self.options,
                budget,
            )?;
            match (self.max_heap, few_heaps(params.rules())) {
                (None, Some((least, most))) => {
                    every_heap = format!("{heap}={least}..={most}");
                    words.push(&every_heap);
                }
                (None, None) if file.definition().start.is_some() => {}
                _ => return solver(&params).quotient_of_heaps(self.max_heap),
            }
        } else if self.max_heap.is_some() {
            return Err(Error::bad_input(message![
                MaxHeap,
                " is for a game on one heap, with no position given"
            ]));
        } else if words.contains(&"+") {
            return Err(Error::bad_input(
                "a quotient is of the positions of one game, so it takes no `+`",
            ));
        }
        let openings = match words.iter().all(|word| Setting::name_in(word).is_some()) {
            true => Openings::of_table(file, &words, self.options, budget)?,
            false => Openings::read(file, &words, self.options, budget)?,
        };
        match &openings.positions()?[..] {
            [] => Err(Error::bad_input("these values give no position of the game")),
            positions => solver(&openings).quotient(positions),
        }
    }
}

/// The least and the largest position of a game on one number, if they are near each other.
fn few_heaps(rules: &Rules) -> Option<(i128, i128)> {
    const MOST_HEAPS: i128 = 1 << 16;
    let mut heaps = (i64::MIN.into(), i64::MAX.into());
    position_bounds(rules)?.iter().for_each(|bound| bound.narrow(0, |_| 0, &mut heaps));
    (heaps.1.saturating_sub(heaps.0) < MOST_HEAPS).then_some(heaps)
}
