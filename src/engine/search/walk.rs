//! One thread's depth-first walk, on stacks of its own.

use hashbrown::HashMap;

use super::facts::{Goal, ValueBounds};
use super::frame::{NextStep, OptionSearch, RuledOut, SearchFrame};
use super::lists::Lists;
use super::space::{MoveListing, SearchSpace};
use super::team::Team;
use crate::budget::Budget;
use crate::error::Result;

/// A new position is compared with this many before it, which finds most cycles at once. The
/// rest are found when the walk gets deep.
const NEAR: usize = 32;

/// How many positions a thread visits between looks at what the others have found.
const BETWEEN_LOOKS: u64 = 32;

/// The longest play, and the most moves from a position, that a wary walk puts up with.
const DEEPEST: usize = 300;
const WIDEST: usize = 2_000;

pub(super) struct DepthFirst<P> {
    frames: Vec<SearchFrame<P>>,
    lists: Lists<P>,
    /// The depth at which the whole path is next searched for a cycle.
    next_check: usize,
    pub manner: Manner,
    /// How often a position's moves were listed.
    pub visited: u64,
    budget: Budget,
}

/// What a walk works with until it next pauses.
struct Context<'a, S: SearchSpace> {
    space: &'a S,
    scratch: S::Scratch,
    team: Option<&'a Team>,
}

/// How a walk goes about its work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Dogged,
    /// It fails where play is so long, or moves so many, that it is no game for a search.
    Wary,
    /// It is wary, and finds the value of every position that it meets.
    Thorough,
}

impl<P: Clone + Eq + std::hash::Hash> DepthFirst<P> {
    pub fn new(budget: &Budget, manner: Manner) -> Self {
        let lists = Lists::new(budget);
        Self {
            frames: Vec::new(),
            lists,
            next_check: 2 * NEAR,
            manner,
            visited: 0,
            budget: budget.clone(),
        }
    }

    /// Answers `goal` about `root`, or pauses with `None`: at `until` visits in all, when the table
    /// is crowded, or when the team is done. After a pause or a lack of memory, the walk goes on
    /// where it was, and must be asked the same.
    pub fn run<S: SearchSpace<Key = P>>(
        &mut self,
        space: &S,
        team: Option<&Team>,
        root: &P,
        goal: Goal,
        until: u64,
    ) -> Result<Option<ValueBounds>> {
        let context = &mut Context { space, scratch: space.scratch(team.is_some()), team };
        team.inspect(|team| self.frames.iter().for_each(|frame| team.arrive(frame.hash)));
        let mut reported = self.visited;
        if self.frames.is_empty() {
            let hash = space.hash(root);
            let known = space.get(hash, root);
            if known.settle(goal) {
                return Ok(Some(known));
            }
            if let Some(answer) = self.enter(context, root.clone(), hash, known, goal)? {
                self.budget.advance(1);
                return Ok(Some(answer));
            }
        }
        let answer = loop {
            if self.visited >= until || space.is_crowded() {
                break None;
            }
            let mut answer = self.step(context)?;
            if self.visited - reported >= BETWEEN_LOOKS {
                self.budget.advance(self.visited - reported);
                reported = self.visited;
                match team {
                    Some(team) if team.is_done() => break None,
                    Some(_) => answer = self.catch_up(context).or(answer),
                    None => {}
                }
            }
            match (answer, self.frames.last_mut()) {
                (Some(answer), Some(frame)) => {
                    frame.learn(&mut self.lists.options[frame.from.options..], answer);
                }
                (Some(answer), None) => break Some(answer),
                (None, _) => {}
            }
        };
        self.budget.advance(self.visited - reported);
        Ok(answer)
    }

    /// Does what the top frame needs. An answer is for the frame that is then on top.
    #[inline]
    fn step<S: SearchSpace<Key = P>>(
        &mut self,
        context: &mut Context<S>,
    ) -> Result<Option<ValueBounds>> {
        self.budget.check()?;
        let top = self.frames.len() - 1;
        let frame = &mut self.frames[top];
        let exact = match frame.need(&self.lists.options[frame.from.options..]) {
            NextStep::Ask(part, goal) => {
                let goal = if self.manner == Manner::Thorough { Goal::Value } else { goal };
                let key = &self.lists.parts[part];
                let hash = context.space.hash(key);
                let known = context.space.get(hash, key);
                if known.settle(goal) {
                    return Ok(Some(known));
                }
                if context.team.is_some_and(|team| team.is_at(hash)) && frame.put_off() {
                    return Ok(None);
                }
                return self.enter(context, key.clone(), hash, known, goal);
            }
            NextStep::RuledOut => false,
            NextStep::Exact => true,
        };
        let facts = frame.ruled_out.facts(exact, self.visited - frame.visited_before);
        if let Some(frame) = self.pop(context) {
            context.space.put(&mut context.scratch, frame.hash, frame.key, facts);
        }
        Ok(Some(facts))
    }

    /// Lists a position's moves and looks each up. That may give the answer; else the position
    /// gets a frame.
    fn enter<S: SearchSpace<Key = P>>(
        &mut self,
        context: &mut Context<S>,
        key: P,
        hash: u64,
        known: ValueBounds,
        goal: Goal,
    ) -> Result<Option<ValueBounds>> {
        let (space, lists) = (context.space, &mut self.lists);
        let (from, mut ruled_out) = (lists.ends(), RuledOut::new(known));
        let most_moves = match self.manner {
            Manner::Dogged => usize::MAX,
            _ if self.frames.len() >= DEEPEST => 0,
            _ => WIDEST,
        };
        lists.memory.grow(&mut self.frames, 1)?;
        self.visited += 1;
        let listing = MoveListing { goal, ruled_out: &mut ruled_out, lists, most_moves };
        space.list(&mut context.scratch, &key, listing).inspect_err(|_| lists.cut(from))?;
        let is_ruled_out = ruled_out.settles(goal);
        if is_ruled_out || lists.options.len() == from.options {
            lists.cut(from);
            let facts = ruled_out.facts(!is_ruled_out, 0);
            space.put(&mut context.scratch, hash, key, facts);
            return Ok(Some(facts));
        }
        let (round, visited_before) = (OptionSearch::first(goal, &ruled_out), self.visited - 1);
        let frame = SearchFrame { key, hash, goal, ruled_out, from, visited_before, round };
        self.frames.push(frame);
        context.team.inspect(|team| team.arrive(hash));
        self.refuse_cycle(space).map(|()| None)
    }

    fn pop<S: SearchSpace<Key = P>>(&mut self, context: &Context<S>) -> Option<SearchFrame<P>> {
        let frame = self.frames.pop()?;
        self.lists.cut(frame.from);
        context.team.inspect(|team| team.leave(frame.hash));
        Some(frame)
    }

    /// Gives up the work on the first position of the path that another thread has settled.
    fn catch_up<S: SearchSpace<Key = P>>(
        &mut self,
        context: &mut Context<S>,
    ) -> Option<ValueBounds> {
        let (depth, facts) =
            self.frames.iter().take(NEAR).enumerate().find_map(|(depth, frame)| {
                let facts = context.space.get(frame.hash, &frame.key);
                facts.settle(frame.goal).then_some((depth, facts))
            })?;
        while self.frames.len() > depth {
            self.pop(context);
        }
        Some(facts)
    }

    fn refuse_cycle<S: SearchSpace<Key = P>>(&mut self, space: &S) -> Result<()> {
        let Some((last, path)) = self.frames.split_last() else { return Ok(()) };
        let mut near = path.iter().enumerate().rev().take(NEAR);
        let repeat = near.find(|(_, frame)| frame.hash == last.hash && frame.key == last.key);
        let mut cycle = repeat.map(|(start, _)| start..path.len());
        if cycle.is_none() && path.len() >= self.next_check {
            self.next_check *= 2;
            let mut depths = HashMap::new();
            cycle = (self.frames.iter().enumerate())
                .find_map(|(depth, frame)| Some(depths.insert(&frame.key, depth)?..depth));
        }
        let Some(cycle) = cycle else { return Ok(()) };
        let keys: Vec<_> = self.frames[cycle].iter().map(|frame| &frame.key).collect();
        Err(space.cycle_error(&keys))
    }
}
