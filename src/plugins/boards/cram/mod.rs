//! Cram on bit boards, as a plugin for the bundled file.

mod layout;
mod region;
mod space;
mod table;

use self::layout::BitLayout;
use self::region::{CramRegion, regions};
use self::space::CramSpace;
use super::{attach_as, rectangle, winner};
use crate::budget::Budget;
use crate::engine::search::Wanted;
use crate::error::Result;
use crate::game::{Nimber, Outcome};
use crate::lang::{Graph, Value};
use crate::plugins::simd::Simd;
use crate::plugins::{About, Dice, FastPath, FoundMove, FoundMoves, Instance, Plugin, Query};
use crate::rules::Rules;

pub(crate) struct CramPlugin;

impl Plugin for CramPlugin {
    fn about(&self) -> About {
        let rules = "Cram, on regions within a rectangle of 64 squares";
        About::new("cram", rules, "value, outcome", "a search on bit boards")
    }

    fn attach(&self, rules: &Rules) -> Option<Box<dyn FastPath>> {
        attach_as::<CramPath>("cram", rules)
    }

    fn instance(&self, dice: &mut Dice, size: u32) -> Instance {
        let area = i64::from(size) + 3;
        let rows = dice.roll(1..=area.min(4));
        let columns = dice.roll(1..=area / rows);
        let (rows, columns) = if dice.flip() { (columns, rows) } else { (rows, columns) };
        let covered = dice.list(0..=size as usize / 3, 0..=rows * columns - 1);
        let free = |square: &i64| !covered.contains(square);
        let squares = (0..rows * columns).filter(free);
        let across = squares.clone().map(|v| (v, v + 1)).filter(|(_, v)| v % columns != 0);
        let down = squares.clone().map(|v| (v, v + columns)).filter(|(_, v)| *v < rows * columns);
        let edges = across.chain(down).filter(|(_, v)| free(v)).map(|(u, v)| (u as u32, v as u32));
        let board = Graph::new(squares.map(|v| v as u32), edges);
        Instance::new("cram", Query::Start(vec![rows.into(), columns.into()]))
            .and(Query::Position(vec![Value::Graph(board)]))
    }
}

/// The latest search, which is kept for as long as the regions fit its layout.
#[derive(Default)]
struct CramPath(Option<CramSpace>);

/// Whether it is a board too large to search, on which the first player covers the centre and
/// then copies.
fn is_won_at_the_centre(query: &Query) -> bool {
    rectangle(query).is_some_and(|(w, h)| w % 2 != h % 2 && !BitLayout::holds(w, h))
}

impl CramPath {
    fn answer(&mut self, query: &Query, wanted: Wanted, budget: &Budget) -> Result<Option<Nimber>> {
        // The second player copies each move, turned half way round the centre.
        if rectangle(query).is_some_and(|(w, h)| w % 2 == 0 && h % 2 == 0) {
            return Ok(Some(Nimber::ZERO));
        }
        let Query::Position(fields) = query else { return Ok(None) };
        let [Value::Graph(graph)] = &fields[..] else { return Ok(None) };
        let fit = |region: &CramRegion| BitLayout::holds(region.width as u64, region.height as u64);
        let Some(regions) = regions(graph).filter(|all| all.iter().all(fit)) else {
            return Ok(None);
        };
        let widest = regions.iter().map(|region| region.width).max().unwrap_or(1);
        let solve = |region: &CramRegion, wanted| {
            budget.check()?;
            let holds = |width: usize| region.width <= width && width * region.height <= 64;
            let space = match self.0.take_if(|space| holds(space.width())) {
                Some(space) => space,
                None => {
                    // The old tables' memory is free before the new ones ask for theirs.
                    self.0 = None;
                    let width = if holds(widest) { widest } else { region.width };
                    CramSpace::new(width, Simd::of(budget), budget)?
                }
            };
            self.0.insert(space).answer(&region.squares, wanted)
        };
        wanted.of_sum(&regions, solve).map(Some)
    }
}

impl FastPath for CramPath {
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        self.answer(query, Wanted::Value, budget)
    }

    fn outcome(&mut self, query: &Query, budget: &Budget) -> Result<Option<Outcome>> {
        if is_won_at_the_centre(query) {
            return Ok(Some(Outcome::Win));
        }
        self.answer(query, Wanted::WINNER, budget).map(winner)
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let centre = FoundMove::described("cover the two squares at the centre");
        let known = target == Nimber::ZERO && is_won_at_the_centre(query);
        Ok(known.then(|| FoundMoves::uncounted(std::iter::once(centre).take(most).collect())))
    }
}
