//! One thread's depth-first walk, on stacks of its own.

use hashbrown::HashMap;

use super::context::Context;
use super::facts::{Goal, ValueBounds};
use super::frame::{NextStep, OptionSearch, RuledOut, SearchFrame};
use super::lists::Lists;
use crate::budget::Budget;
use crate::engine::STEPS_PER_LOOK_UP;
use crate::engine::cycle_error;
use crate::error::{Error, Limit, Result};
use crate::game::{Game, Stop, for_each_move};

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
    visited: u64,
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
        Self { frames: Vec::new(), lists, next_check: 2 * NEAR, manner, visited: 0 }
    }

    /// Answers `goal` about `root`, or pauses with `None` at `until` visits in all or when the team
    /// is done. A paused walk goes on where it was, and must be asked the same.
    pub fn run<G: Game<Position = P>>(
        &mut self,
        context: &mut Context<G>,
        root: &P,
        goal: Goal,
        until: u64,
    ) -> Result<Option<ValueBounds>> {
        let mut reported = self.visited;
        if self.frames.is_empty() {
            let (hash, known) = context.look_up(root);
            if known.settle(goal) {
                return Ok(Some(known));
            }
            if let Some(answer) = self.enter(context, root.clone(), hash, known, goal)? {
                context.budget.advance(1);
                return Ok(Some(answer));
            }
        }
        let answer = loop {
            if self.visited >= until {
                break None;
            }
            let mut answer = self.step(context)?;
            if self.visited - reported >= BETWEEN_LOOKS {
                context.budget.advance(self.visited - reported);
                reported = self.visited;
                match context.team {
                    Some(team) if team.is_done() => break None,
                    Some(_) => answer = self.catch_up(context).or(answer),
                    None => {}
                }
            }
            match (answer, self.frames.last_mut()) {
                (Some(answer), Some(frame)) => {
                    frame.learn(&mut self.lists.options[frame.options_from..], answer);
                }
                (Some(answer), None) => break Some(answer),
                (None, _) => {}
            }
        };
        context.budget.advance(self.visited - reported);
        Ok(answer)
    }

    /// Does what the top frame needs. An answer is for the frame that is then on top.
    #[inline]
    fn step<G: Game<Position = P>>(
        &mut self,
        context: &mut Context<G>,
    ) -> Result<Option<ValueBounds>> {
        context.budget.check()?;
        let top = self.frames.len() - 1;
        let frame = &mut self.frames[top];
        let exact = match frame.need(&self.lists.options[frame.options_from..]) {
            NextStep::Ask(part, goal) => {
                let goal = if self.manner == Manner::Thorough { Goal::Value } else { goal };
                let key = &self.lists.parts[part];
                let (hash, known) = context.look_up(key);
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
            context.table.put(context.game, frame.hash, frame.key, facts);
        }
        Ok(Some(facts))
    }

    /// Lists a position's moves and looks each up. That may give the answer; else the position
    /// gets a frame.
    fn enter<G: Game<Position = P>>(
        &mut self,
        context: &mut Context<G>,
        key: P,
        hash: u64,
        known: ValueBounds,
        goal: Goal,
    ) -> Result<Option<ValueBounds>> {
        let (game, lists) = (context.game, &mut self.lists);
        let (options_from, parts_from) = (lists.options.len(), lists.parts.len());
        let mut ruled_out = RuledOut::new(known);
        let mut allowed = match self.manner {
            Manner::Dogged => usize::MAX,
            _ if self.frames.len() >= DEEPEST => 0,
            _ => WIDEST,
        };
        self.visited += 1;
        for_each_move(game, &key, |next| {
            context.budget.spend(STEPS_PER_LOOK_UP)?;
            allowed = allowed.checked_sub(1).ok_or_else(unsuited)?;
            if let Some(value) = lists.add(context, &key, &next)? {
                ruled_out.insert(value);
                if ruled_out.settles(goal) {
                    return Err(Stop::Enough);
                }
            }
            Ok(())
        })?;
        let is_ruled_out = ruled_out.settles(goal);
        if is_ruled_out || lists.options.len() == options_from {
            lists.cut(game, options_from, parts_from);
            let facts = ruled_out.facts(!is_ruled_out, 0);
            context.table.put(game, hash, key, facts);
            return Ok(Some(facts));
        }
        lists.options[options_from..].sort_by_key(|option| option.rank);
        context.claim(|| lists.memory.grow(&mut self.frames, 1))?;
        let (round, visited_before) = (OptionSearch::first(goal, &ruled_out), self.visited - 1);
        let frame = SearchFrame {
            key,
            hash,
            goal,
            ruled_out,
            options_from,
            parts_from,
            visited_before,
            round,
        };
        self.frames.push(frame);
        context.team.inspect(|team| team.arrive(hash));
        self.refuse_cycle(game).map(|()| None)
    }

    fn pop<G: Game<Position = P>>(&mut self, context: &Context<G>) -> Option<SearchFrame<P>> {
        let frame = self.frames.pop()?;
        self.lists.cut(context.game, frame.options_from, frame.parts_from);
        context.team.inspect(|team| team.leave(frame.hash));
        Some(frame)
    }

    /// Gives up the work on the first position of the path that another thread has settled.
    fn catch_up<G: Game<Position = P>>(&mut self, context: &mut Context<G>) -> Option<ValueBounds> {
        let (depth, facts) =
            self.frames.iter().take(NEAR).enumerate().find_map(|(depth, frame)| {
                let facts = context.table.get(frame.hash, &frame.key);
                facts.settle(frame.goal).then_some((depth, facts))
            })?;
        while self.frames.len() > depth {
            self.pop(context);
        }
        Some(facts)
    }

    fn refuse_cycle<G: Game<Position = P>>(&mut self, game: &G) -> Result<()> {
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
        Err(cycle_error(game, &keys))
    }
}

#[cold]
fn unsuited() -> Error {
    Error::limit(Limit::Size, "this game does not suit a search")
}
