//! Comparisons, and the unfolding of a recursive law that they call for.

use std::cmp::Ordering;

use super::{Branches, Symbolic, Translator, branch};
use crate::automata::{Automaton, LinearTerm, Predicate};
use crate::induction::{Attempt, Obstacle};
use crate::lang::ir::Order;

const MOST_UNFOLDINGS: usize = 3;

/// False where the first guard holds, and true where the second does.
pub(super) fn bools([no, yes]: [Automaton; 2]) -> Branches {
    [branch(no, 0.into()), branch(yes, 1.into())].concat()
}

impl Translator {
    /// The value as a term.
    pub fn number(&mut self, guard: Automaton, value: Symbolic) -> Attempt<Branches<LinearTerm>> {
        let (mut terms, mut open) = (Vec::new(), branch(guard, value));
        for unfoldings in 0..=MOST_UNFOLDINGS {
            for (guard, value) in std::mem::take(&mut open) {
                match value {
                    Symbolic::Number(term) => terms.push((guard, term)),
                    Symbolic::ValueOf(_) if unfoldings == MOST_UNFOLDINGS => {
                        self.give_up(&guard)?
                    }
                    Symbolic::ValueOf(heap) => open.extend(self.unfold(&guard, &heap)?),
                    Symbolic::Shifted(..) => {
                        return Err(self.unsupported("it shifts by a number with no small bound"));
                    }
                    _ => return Err(self.unsupported("it multiplies numbers with no small bound")),
                }
            }
        }
        Ok(terms)
    }

    fn give_up(&mut self, guard: &Automaton) -> Attempt<()> {
        let why = "the values follow a recursion, and unfolding it does not settle the claim";
        self.stop(guard, Obstacle::unsupported(why))
    }

    /// One step of the recursion of Maximum Nim.
    fn unfold(&mut self, guard: &Automaton, heap: &LinearTerm) -> Attempt<Branches> {
        let law = self.recursion.clone().expect("only a recursive law defers a value");
        let take = LinearTerm::from(self.fresh());
        let arguments = [(law.heap, heap.clone()), (law.take, take.clone())];
        let guard = self.look_up(guard, &law.largest_take, &arguments)?;
        let rising = self.look_up(&guard, &law.rises, &arguments)?;
        let level = branch(guard.minus(&rising)?, Symbolic::ValueOf(heap.minus(&take).offset(-1)));
        Ok([level, branch(rising, Symbolic::Number(take))].concat())
    }

    pub fn compare(
        &mut self,
        guard: &Automaton,
        order: Order,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Attempt<Branches> {
        match (left, right) {
            (Symbolic::ValueOf(_), Symbolic::ValueOf(_)) => {
                self.compare_unfolding(guard, order, [left, right], 2 * MOST_UNFOLDINGS)
            }
            _ if is_number(left) => {
                let pairs = self.numbers(guard, left, right)?;
                self.then(pairs, &mut |this, guard, [left, right]| {
                    this.order(&guard, order, &left, &right).map(bools)
                })
            }
            _ => {
                let lefts = self.items(guard.clone(), left.clone())?;
                self.then(lefts, &mut |this, guard, lefts| {
                    let rights = this.items(guard, right.clone())?;
                    this.then(rights, &mut |this, guard, rights| {
                        this.compare_lists(guard, order, &lefts, &rights)
                    })
                })
            }
        }
    }

    pub(super) fn numbers(
        &mut self,
        guard: &Automaton,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Attempt<Branches<[LinearTerm; 2]>> {
        let lefts = self.number(guard.clone(), left.clone())?;
        self.then(lefts, &mut |this, guard, left| {
            let rights = this.number(guard, right.clone())?;
            Ok(rights.into_iter().map(|(guard, right)| (guard, [left.clone(), right])).collect())
        })
    }

    /// Where the comparison fails, and where it holds.
    pub(super) fn order(
        &mut self,
        guard: &Automaton,
        order: Order,
        left: &LinearTerm,
        right: &LinearTerm,
    ) -> Attempt<[Automaton; 2]> {
        let (term, predicate) = match order {
            Order::Equal | Order::NotEqual => (left.minus(right), Predicate::Zero),
            Order::AtLeast | Order::Less => (left.minus(right), Predicate::NotNegative),
            Order::AtMost | Order::Greater => (right.minus(left), Predicate::NotNegative),
        };
        let mut sides = self.cases(guard, &term, predicate)?;
        if !order.holds(Ordering::Equal) {
            sides.reverse();
        }
        Ok(sides)
    }

    fn compare_lists(
        &mut self,
        mut tied: Automaton,
        order: Order,
        lefts: &[Symbolic],
        rights: &[Symbolic],
    ) -> Attempt<Branches> {
        let mut decided = Vec::new();
        for (left, right) in lefts.iter().zip(rights) {
            let mark = self.next_track;
            let equal = self.compare(&tied, Order::Equal, left, right)?;
            let differing;
            [differing, tied] = self.sides(equal, mark)?;
            decided.extend(self.compare(&differing, order, left, right)?);
        }
        decided.extend(branch(tied, i64::from(order.holds(lefts.len().cmp(&rights.len()))).into()));
        Ok(decided)
    }

    /// Unfolds the larger heap until the two meet.
    fn compare_unfolding(
        &mut self,
        guard: &Automaton,
        order: Order,
        sides: [&Symbolic; 2],
        unfoldings: usize,
    ) -> Attempt<Branches> {
        let [Symbolic::ValueOf(left), Symbolic::ValueOf(right)] = sides else {
            return self.compare(guard, order, sides[0], sides[1]);
        };
        let [apart, same] = self.order(guard, Order::Equal, left, right)?;
        let mut decided = branch(same, i64::from(order.holds(Ordering::Equal)).into());
        if unfoldings == 0 {
            return self.give_up(&apart).map(|()| decided);
        }
        for (side, guard) in self.order(&apart, Order::Less, left, right)?.iter().enumerate() {
            for (guard, unfolded) in self.unfold(guard, [left, right][side])? {
                let mut sides = sides;
                sides[side] = &unfolded;
                decided.extend(self.compare_unfolding(&guard, order, sides, unfoldings - 1)?);
            }
        }
        Ok(decided)
    }
}

fn is_number(value: &Symbolic) -> bool {
    matches!(
        value,
        Symbolic::Number(_) | Symbolic::ValueOf(_) | Symbolic::Square(..) | Symbolic::Shifted(..)
    )
}
