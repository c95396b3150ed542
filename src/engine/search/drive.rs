//! Takes a walk to its end: it makes room in the table, and calls other threads in.

use super::facts::{Goal, ValueBounds};
use super::question::Wanted;
use super::space::SearchSpace;
use super::team::Team;
use super::walk::{DepthFirst, Manner};
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit, Result};
use crate::game::Nimber;

/// How many positions a question may take before other threads are called in.
const ALONE: u64 = if cfg!(test) { 20 } else { 5_000 };

/// The table holds only facts, so it is fit for the next question after an error too.
pub(crate) fn search<S: SearchSpace>(
    space: &mut S,
    root: &S::Key,
    wanted: Wanted,
    budget: &Budget,
) -> Result<Nimber> {
    answer(space, root, wanted, Manner::Dogged, budget)
}

pub(super) fn answer<S: SearchSpace>(
    space: &mut S,
    root: &S::Key,
    wanted: Wanted,
    manner: Manner,
    budget: &Budget,
) -> Result<Nimber> {
    let goal = match wanted {
        Wanted::Value => Goal::Value,
        Wanted::Whether(value) => Goal::test(value.0),
    };
    let facts = settle(space, root, goal, manner, u64::MAX, budget)?;
    let facts = facts.expect("a walk with no bound on its visits comes to an end");
    Ok(match (facts.value(), wanted) {
        (None, Wanted::Whether(value)) => value ^ Nimber(1),
        _ => Nimber(facts.least.into()),
    })
}

/// Facts that settle the goal, unless that takes more than `most_visits`.
pub(super) fn settle<S: SearchSpace>(
    space: &mut S,
    root: &S::Key,
    goal: Goal,
    manner: Manner,
    most_visits: u64,
    budget: &Budget,
) -> Result<Option<ValueBounds>> {
    let threads = budget.threads().min(budget.host().cores());
    let mut alone_until = if threads > 1 && most_visits == u64::MAX { ALONE } else { most_visits };
    let (mut walk, mut may_grow) = (DepthFirst::new(budget, manner), true);
    while walk.visited < most_visits {
        if space.is_crowded() {
            space.make_room(may_grow)?;
        }
        let (before, is_alone) = (walk.visited, walk.visited < alone_until);
        let found = match is_alone {
            true => walk.run(space, None, root, goal, alone_until),
            false => together(space, &mut walk, root, goal, threads, budget),
        };
        match found {
            Ok(None) if !is_alone && walk.visited - before < ALONE / 4 => {
                alone_until = walk.visited + ALONE
            }
            Ok(None) => {}
            Err(error) if error.kind() == ErrorKind::Limit(Limit::Memory) => {
                // The other threads' walks, and then the table, give way to this walk's stacks.
                if is_alone && !space.shrink()? {
                    return Err(error);
                }
                (alone_until, may_grow) = (most_visits, may_grow && !is_alone);
            }
            found => return found,
        }
    }
    Ok(None)
}

/// Goes on with a walk, while other threads fill the table ahead of it. Only this walk gives the
/// answer or an error.
fn together<S: SearchSpace>(
    space: &S,
    walk: &mut DepthFirst<S::Key>,
    root: &S::Key,
    goal: Goal,
    threads: usize,
    budget: &Budget,
) -> Result<Option<ValueBounds>> {
    let (team, manner) = (&Team::new(), walk.manner);
    let help =
        move || _ = DepthFirst::new(budget, manner).run(space, Some(team), root, goal, u64::MAX);
    crate::host::alongside(vec![help; threads - 1], || {
        let _dismissal = team.dismissal();
        walk.run(space, Some(team), root, goal, u64::MAX)
    })
}
