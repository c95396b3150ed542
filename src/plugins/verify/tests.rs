use std::sync::Arc;

use itertools::Itertools;

use super::{Case, Check, Dice, Effort, Fault, Mismatch};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Outcome, Region, ValueBox};
use crate::lang::Value;
use crate::plugins::{About, FastPath, FoundMove, FoundMoves, Instance, Plugin, Query};
use crate::rules::Rules;

/// A plugin for Nim with one flaw, which shows from a heap of 37 on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Flawed {
    Nowhere,
    Value,
    Outcome,
    Count,
    Move,
    MoveTwice,
    Box,
    MisereSum,
    Panic,
}

impl Flawed {
    /// The heap, and 1 if the flaw is this one and shows.
    fn read(self, query: &Query, flaw: Self) -> (u64, u64) {
        let Query::Position(fields) = query else { unreachable!("Nim has no start") };
        let heap = fields[0].as_int().unwrap() as u64;
        (heap, u64::from(self == flaw && heap >= 37))
    }
}

impl Plugin for Flawed {
    fn about(&self) -> About {
        About::new("flawed", "Nim", "all, wrongly", "O(1)")
    }

    fn attach(&self, _: &Rules) -> Option<Box<dyn FastPath>> {
        Some(Box::new(*self))
    }

    fn instance(&self, dice: &mut Dice, size: u32) -> Instance {
        let heap = dice.roll(0..=8 * i64::from(size));
        Instance::new("nim", Query::Position(vec![Value::Int(heap)]))
            .with_misere(*self == Self::MisereSum)
    }
}

impl FastPath for Flawed {
    fn value(&mut self, query: &Query, _: &Budget) -> Result<Option<Nimber>> {
        assert_eq!(self.read(query, Self::Panic).1, 0, "on purpose");
        let (heap, error) = self.read(query, Self::Value);
        Ok(Some(Nimber(heap + error)))
    }

    fn outcome(&mut self, query: &Query, _: &Budget) -> Result<Option<Outcome>> {
        Ok((self.read(query, Self::Outcome).1 == 1).then_some(Outcome::Loss))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        _: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let (heap, miscount) = self.read(query, Self::Count);
        let step = FoundMove::to([(target.0 + self.read(query, Self::Move).1) as i64]);
        let listed = vec![step; 1 + self.read(query, Self::MoveTwice).1 as usize];
        Ok((target.0 < heap && *self != Self::MisereSum)
            .then(|| FoundMoves::counted(1 + miscount, listed)))
    }

    fn misere_sum(&mut self, parts: &[Query], _: &Budget) -> Result<Option<Outcome>> {
        let (heap, error) = self.read(&parts[0], Self::MisereSum);
        Ok(Some(Outcome::losing_if(heap == 1 || error == 1)))
    }

    fn fill(&mut self, region: &Region, budget: &Budget) -> Result<Option<ValueBox>> {
        let highest = if *self == Self::Box { 36 } else { u64::MAX };
        let values = region.sides()[0].clone().map(|heap| highest.min(heap as u64)).collect();
        ValueBox::new(region.clone(), values, budget.reserve(0)?).map(Some)
    }
}

fn mismatch(check: &Check, effort: &Effort) -> Option<Mismatch> {
    check.run(effort, &Budget::new()).unwrap().mismatch
}

#[test]
fn a_right_plugin_passes() {
    Check::of_plugin(Arc::new(Flawed::Nowhere)).assert_holds();
}

#[test]
fn each_kind_of_wrong_answer_is_caught_at_its_smallest_instance() {
    use Flawed::*;
    let only_random = Effort { small: 0, ..Effort::default() };
    for flaw in [Value, Outcome, Count, Move, MoveTwice, Box, MisereSum, Panic] {
        let check = Check::of_plugin(Arc::new(flaw));
        for effort in [&Effort::default(), &only_random] {
            let found = mismatch(&check, effort).unwrap_or_else(|| panic!("{flaw:?} passed"));
            assert!(found.instance.ends_with(" at 37"), "{flaw:?}: {found}");
            assert_eq!(matches!(found.fault, Fault::Failed(_)), flaw == Panic, "{found}");
            let case: Case = found.case.to_string().parse().unwrap();
            assert_eq!(
                check.replay(&case, &Budget::new()).unwrap().mismatch.unwrap().fault,
                found.fault
            );
        }
    }
}

fn list_check(holds: fn(&[u32]) -> bool) -> Check {
    let list = |dice: &mut Dice, size: u32| dice.list(0..=size as usize, 0..=size).iter().join(" ");
    Check::new("lists", "a rule", list, move |text: &String, trial| {
        let list = text.split_whitespace().map(|item| item.parse().unwrap()).collect_vec();
        trial.compare("the rule", holds(&list), true);
        Ok(())
    })
}

#[test]
fn small_sizes_are_tried_whole() {
    let effort = Effort { small: 100, random: 0, ..Effort::default() };
    let report = list_check(|_| true).run(&effort, &Budget::new()).unwrap();
    assert_eq!((report.complete_size, report.small, report.questions), (3, 1 + 4 + 16 + 64, 85));
}

#[test]
fn a_long_list_shrinks_to_the_items_that_matter() {
    let found = mismatch(&list_check(|list| list.iter().all(|&item| item < 7)), &Effort::default());
    assert_eq!(found.unwrap().instance, "7");
}

#[test]
fn a_check_that_compares_nothing_fails() {
    let check = Check::new("idle", "nothing", |dice, size| dice.roll(0..=size), |_, _| Ok(()));
    assert!(matches!(mismatch(&check, &Effort::default()).unwrap().fault, Fault::Failed(_)));
}

#[test]
fn the_dice_give_every_tree_once() {
    let (mut trees, mut next) = (Vec::new(), Some(Vec::new()));
    while let Some(faces) = next {
        let mut dice = Dice::fixed(faces);
        trees.push(crate::lang::Graph::new([], dice.tree(5)));
        next = dice.next_faces();
    }
    assert_eq!((trees.len(), trees.iter().unique().count()), (125, 125));
    assert!(trees.iter().all(|tree| tree.vertices().len() == 5 && tree.edges().len() == 4));
}

#[test]
fn a_mangled_case_is_refused() {
    for text in ["", "3", "0:1", "3:1,2", "3:-1", "1000:"] {
        assert!(text.parse::<Case>().is_err(), "{text}");
    }
}
