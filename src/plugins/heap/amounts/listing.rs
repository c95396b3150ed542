//! Lists the amounts of a subtraction game, by running its rules on one large heap.
//!
//! Since moves persist, that heap has the moves of all smaller ones. Each is then tried on the
//! least heap that should have it, and on the one before.

use super::slopes::{bound_of_primes, followers};
use crate::budget::Reservation;
use crate::error::{Error, Limit, Result};
use crate::game::{Flow, Stop};
use crate::lang::ir::{Clause, Slot};
use crate::lang::{Machine, Turns, Workspace, finished};
use crate::plugins::heap::{HEAP, least_heap};
use crate::rules::{Rule, Rules};

/// The most that a move may be bound to leave, beyond the least heap.
const MOST_FLOOR: i64 = 64;

pub(super) struct Lister {
    rules: Rules,
    least_heap: i64,
    /// For each rule, the loop variables that follow the heap.
    followers: Vec<Vec<Slot>>,
}

/// The moves of every heap up to one.
pub(super) struct Amounts {
    pub heap: i64,
    /// One amount for each move, in ascending order.
    pub sorted: Vec<usize>,
    /// The least that any move leaves.
    pub floor: usize,
    memory: Reservation,
}

impl Lister {
    pub fn new(rules: &Rules) -> Option<Self> {
        let least_heap = least_heap(rules)?;
        let followers = rules.checked().rules.iter().map(followers).collect::<Option<_>>()?;
        Some(Self { rules: rules.clone(), least_heap, followers })
    }

    /// The amounts that `heap` may take, or `None` if smaller heaps cannot take all that fit. It is
    /// an error if the rules fail, or their loops have more than `turns` turns.
    pub fn list(&self, heap: i64, mut turns: u64) -> Result<Option<Amounts>> {
        let checked = self.rules.checked();
        let mut space = Workspace::new(&checked.program.constants, &checked.budget)?;
        let mut machine = Machine::new(&mut space, &checked.program.functions, checked.slots);
        let mut amounts = Amounts {
            heap,
            sorted: Vec::new(),
            floor: 0,
            memory: checked.budget.empty_reservation(),
        };
        let mut floor = None;
        for (rule, followers) in checked.rules.iter().zip(&self.followers) {
            // What fails on a small heap, such as a logarithm of 0, fails on the least.
            machine.set(HEAP, self.least_heap);
            finished(bindings(&mut machine, &rule.clauses, &mut turns, &mut |machine| {
                Ok(machine.eval(&rule.parts[0].fields[0]).map(drop)?)
            }))?;
            machine.set(HEAP, heap);
            let fits =
                finished(bindings(&mut machine, &rule.clauses, &mut turns, &mut |machine| {
                    let left = machine.eval(&rule.parts[0].fields[0])?;
                    if left < self.least_heap {
                        return Ok(());
                    }
                    let mut may_leave = |less: i64| -> Result<bool> {
                        Ok(less >= self.least_heap
                            && holds_below(machine, rule, followers, left - less)?)
                    };
                    let mut candidates = self.least_heap..=left.min(self.least_heap + MOST_FLOOR);
                    let least = match floor {
                        Some(floor) => floor,
                        None => candidates
                            .find(|&less| may_leave(less).unwrap_or(true))
                            .ok_or(Stop::Enough)?,
                    };
                    if left >= heap || left < least || !may_leave(least)? || may_leave(least - 1)? {
                        return Err(Stop::Enough);
                    }
                    floor = Some(least);
                    amounts.memory.grow(&mut amounts.sorted, 1)?;
                    amounts.sorted.push((heap - left) as usize);
                    Ok(())
                }))?;
            if !fits {
                return Ok(None);
            }
        }
        amounts.sorted.sort_unstable();
        amounts.floor = floor.unwrap_or(self.least_heap) as usize;
        Ok(Some(amounts))
    }
}

/// Runs `body` for each binding of the clauses, and counts every turn off `turns`.
fn bindings(
    machine: &mut Machine,
    clauses: &[Clause],
    turns: &mut u64,
    body: &mut dyn FnMut(&mut Machine) -> Flow,
) -> Flow {
    let Some(first_loop) = clauses.iter().position(Clause::is_loop) else {
        return machine.each(clauses, Turns::Free, &mut |machine| body(machine));
    };
    let too_many = || Error::limit(Limit::Size, "too many amounts");
    let (outer, inner) = clauses.split_at(first_loop + 1);
    machine.each(&outer[..first_loop], Turns::Free, &mut |machine| {
        let at_least = match &outer[first_loop] {
            Clause::Range(range) => machine.ends(range).map(|(first, last)| last - first)?,
            // The primes below 2^64 are more than one in 64.
            Clause::Items(_, list) => bound_of_primes(list)
                .map_or(Ok(0), |bound| machine.eval(bound))?
                .div_euclid(64)
                .into(),
            _ => 0,
        };
        if at_least > i128::from(*turns) {
            return Err(too_many().into());
        }
        machine.each(&outer[first_loop..], Turns::Free, &mut |machine| {
            *turns = turns.checked_sub(1).ok_or_else(too_many)?;
            bindings(machine, inner, turns, body)
        })
    })
}

/// Whether the machine's binding of the rule's clauses is still one when the heap is `by` less.
fn holds_below(machine: &mut Machine, rule: &Rule, followers: &[Slot], by: i64) -> Result<bool> {
    let slots = rule.clauses.iter().filter_map(Clause::slot).chain([HEAP]);
    let before: smallvec::SmallVec<[_; 8]> = slots.map(|slot| (slot, machine.get(slot))).collect();
    for &slot in followers.iter().chain(&[HEAP]) {
        machine.set(slot, machine.get(slot).saturating_sub(by));
    }
    let mut holds = |clause: &Clause| -> Result<bool> {
        Ok(match clause {
            Clause::Range(range) => {
                let (first, last) = machine.ends(range)?;
                (first..=last).contains(&machine.get(range.slot).into())
            }
            Clause::Items(slot, list) => match bound_of_primes(list) {
                Some(bound) => machine.get(*slot) <= machine.eval(bound)?,
                None => true,
            },
            Clause::Let(slot, value) => {
                let value = machine.eval(value)?;
                machine.set(*slot, value);
                true
            }
            Clause::If(condition) => machine.eval(condition)? != 0,
        })
    };
    let verdict = rule.clauses.iter().map(&mut holds).find(|verdict| !matches!(verdict, Ok(true)));
    before.into_iter().for_each(|(slot, word)| machine.set(slot, word));
    verdict.unwrap_or(Ok(true))
}
