//! Loops. One whose order does not matter is a single free turn; any other is written out.

use super::comparison::bools;
use super::{Branches, CallFrame, Symbolic, SymbolicRange, Translator, branch};
use crate::automata::{Automaton, LinearTerm, Predicate, Readout};
use crate::induction::{Attempt, Obstacle};
use crate::lang::Arith;
use crate::lang::ir::{Clause, Expr, Fold, Kind, Order, Segment};

type LoopBody<'a> = &'a mut dyn FnMut(&mut Translator, &mut CallFrame, &Automaton) -> Attempt<()>;

impl Translator {
    /// Runs `body` on guards that hold once for each turn of the clauses.
    pub fn turns(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        clauses: &[Clause],
        body: LoopBody,
    ) -> Attempt<()> {
        let Some((clause, inner)) = clauses.split_first().filter(|_| !guard.is_empty()) else {
            return if guard.is_empty() { Ok(()) } else { body(self, frame, guard) };
        };
        let mut go_on = |this: &mut Self, frame: &mut CallFrame, values: Branches| {
            values.into_iter().try_for_each(|(guard, value)| {
                let guard = this.bind(frame, guard, clause, value)?;
                this.turns(frame, &guard, inner, body)
            })
        };
        if let Clause::Items(_, Expr { kind: Kind::List(segments), .. }) = clause
            && !segments.iter().any(|segment| matches!(segment, Segment::Repeat(..)))
        {
            return segments.iter().try_for_each(|segment| match segment {
                Segment::Each(own, item) => {
                    self.turns(frame, guard, own, &mut |this, frame, guard| {
                        let values = this.eval(frame, guard, item)?;
                        go_on(this, frame, values)
                    })
                }
                Segment::Spread(list) | Segment::Repeat(list, _) => {
                    let lists = self.eval(frame, guard, list)?;
                    let values = self.then(lists, &mut Self::members)?;
                    go_on(self, frame, values)
                }
            });
        }
        let mut values = self.source(frame, guard, clause)?;
        if clause.is_loop() {
            values = self.then(values, &mut Self::members)?;
        }
        go_on(self, frame, values)
    }

    /// What a clause loops over or sets. For a condition it is the guard where that holds.
    pub fn source(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        clause: &Clause,
    ) -> Attempt<Branches> {
        match clause {
            Clause::If(condition) => {
                let [_, holds] = self.truth(frame, guard, condition)?;
                Ok(branch(holds, 1.into()))
            }
            Clause::Items(_, value) | Clause::Let(_, value) => {
                self.place = Some(value.place.clone());
                self.eval(frame, guard, value)
            }
            Clause::Range(range) => {
                self.place = Some(range.end.place.clone());
                let ends = vec![(guard.clone(), Vec::new())];
                let ends = self.eval_onto(frame, ends, &[&range.start, &range.end])?;
                self.then(ends, &mut |this, guard, ends| {
                    this.range(&guard, &ends[0], &ends[1], range.inclusive, 1)
                })
            }
        }
    }

    pub(super) fn range(
        &mut self,
        guard: &Automaton,
        start: &Symbolic,
        end: &Symbolic,
        is_inclusive: bool,
        step: i64,
    ) -> Attempt<Branches> {
        let range = |(guard, [first, end]): (_, [LinearTerm; 2])| {
            let last = end.offset(-i64::from(!is_inclusive));
            (guard, Symbolic::Range(SymbolicRange { first, last, step }))
        };
        Ok(self.numbers(guard, start, end)?.into_iter().map(range).collect())
    }

    /// Sets a clause's variable, and keeps the turns that its limits allow.
    fn bind(
        &mut self,
        frame: &mut CallFrame,
        mut guard: Automaton,
        clause: &Clause,
        value: Symbolic,
    ) -> Attempt<Automaton> {
        if let Some(slot) = clause.slot() {
            frame.slots[slot] = value;
        }
        let Clause::Range(range) = clause else { return Ok(guard) };
        for limit in &range.limits {
            let mut term = LinearTerm::from(limit.constant);
            for &(slot, factor) in limit.terms() {
                let Symbolic::Number(value) = &frame.slots[slot] else {
                    return Err(self.unsupported("its bound is not linear"));
                };
                term = term.plus(&value.times(factor));
            }
            guard = self.holds(&guard, &term, Predicate::NotNegative)?;
        }
        Ok(guard)
    }

    /// Any one item of a list. Its guards hold once for each place, and so may overlap.
    pub fn members(&mut self, guard: Automaton, list: Symbolic) -> Attempt<Branches> {
        let marker = self.fresh();
        match list {
            Symbolic::List(items) => {
                Ok(items.into_iter().map(|item| (guard.clone(), item)).collect())
            }
            Symbolic::Range(range) => self
                .member_of(&guard, &range)
                .map(|(guard, item)| branch(guard, Symbolic::Number(item))),
            Symbolic::Digits(number) => (0..self.logic.numeration.a)
                .map(|digit| {
                    let found = self.logic.digit_at(number, marker, digit)?;
                    Ok((guard.and(&found)?, i64::from(digit).into()))
                })
                .collect(),
            Symbolic::Zeckendorf(number) => {
                let found = self.logic.digit_at(number, marker, 1)?;
                Ok(branch(guard.and(&found)?, Symbolic::Number(marker.into())))
            }
            Symbolic::Combinations(range, count) => {
                let (mut guard, mut chosen) = (guard, Vec::<LinearTerm>::new());
                for _ in 0..count {
                    let item;
                    (guard, item) = self.member_of(&guard, &range)?;
                    if let Some(before) = chosen.last() {
                        [_, guard] = self.order(&guard, Order::Less, before, &item)?;
                    }
                    chosen.push(item);
                }
                Ok(branch(
                    guard,
                    Symbolic::List(chosen.into_iter().map(Symbolic::Number).collect()),
                ))
            }
            _ => Err(self.unsupported("it is no list")),
        }
    }

    pub fn member_of(
        &mut self,
        guard: &Automaton,
        range: &SymbolicRange,
    ) -> Attempt<(Automaton, LinearTerm)> {
        let (SymbolicRange { first, last, step }, turn) = (range, self.fresh());
        let [below_zero, _] = self.cases(guard, first, Predicate::NotNegative)?;
        let is_plain = *step == 1 && below_zero.is_empty();
        let is_of_places = last.minus(first).parts().any(|part| part.1 == Readout::Place);
        let (guard, item) = match (is_plain, is_of_places) {
            (true, true) => {
                (guard.and(&self.logic.marker(turn)?)?, LinearTerm::reading(turn, Readout::Place))
            }
            (true, false) => (guard.clone(), turn.into()),
            _ => (guard.clone(), first.plus(&LinearTerm::from(turn).times(*step))),
        };
        let guard = self.holds(&guard, &last.minus(&item), Predicate::NotNegative)?;
        Ok((self.holds(&guard, &item.minus(first), Predicate::NotNegative)?, item))
    }

    /// Appends the values of `exprs` for each turn, in order.
    pub fn unroll(
        &mut self,
        frame: &mut CallFrame,
        so_far: Branches<Vec<Symbolic>>,
        clauses: &[Clause],
        exprs: &[&Expr],
    ) -> Attempt<Branches<Vec<Symbolic>>> {
        let Some((clause, inner)) = clauses.split_first() else {
            return self.eval_onto(frame, so_far, exprs);
        };
        self.then(so_far, &mut |this, guard, values| {
            let mut skipped = Vec::new();
            let lists = match clause {
                Clause::If(condition) => {
                    let [fails, holds] = this.truth(frame, &guard, condition)?;
                    skipped = branch(fails, values.clone());
                    branch(holds, Symbolic::List(vec![1.into()]))
                }
                Clause::Let(..) => {
                    let alone = |(guard, value)| (guard, Symbolic::List(vec![value]));
                    this.source(frame, &guard, clause)?.into_iter().map(alone).collect()
                }
                _ => this.source(frame, &guard, clause)?,
            };
            let lists = this.then(lists, &mut Self::items)?;
            let taken = this.then(lists, &mut |this, guard, items| {
                items.into_iter().try_fold(branch(guard, values.clone()), |so_far, item| {
                    this.then(so_far, &mut |this, guard, values| {
                        let allowed = this.bind(frame, guard.clone(), clause, item.clone())?;
                        let skipped = branch(guard.minus(&allowed)?, values.clone());
                        Ok([this.unroll(frame, branch(allowed, values), inner, exprs)?, skipped]
                            .concat())
                    })
                })
            })?;
            Ok([taken, skipped].concat())
        })
    }

    /// The one loop, if the item is just its variable.
    pub fn plain_loop<'a>(clauses: &'a [Clause], item: &Expr) -> Option<&'a Clause> {
        let ([clause], &Kind::Variable(slot)) = (clauses, &item.kind) else { return None };
        let has_limits = matches!(clause, Clause::Range(range) if !range.limits.is_empty());
        (clause.is_loop() && clause.slot() == Some(slot) && !has_limits).then_some(clause)
    }

    /// The list of the item on each turn.
    pub(super) fn comprehension(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        clauses: &[Clause],
        item: &Expr,
    ) -> Attempt<Branches> {
        if let Some(clause) = Self::plain_loop(clauses, item) {
            return self.source(frame, guard, clause);
        }
        let lists = self.unroll(frame, branch(guard.clone(), Vec::new()), clauses, &[item])?;
        Ok(lists.into_iter().map(|(guard, items)| (guard, Symbolic::List(items))).collect())
    }

    pub(super) fn fold(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        fold: Fold,
        clauses: &[Clause],
        item: &Expr,
    ) -> Attempt<Branches> {
        if fold.stops_early() {
            return self.quantify(frame, guard, fold == Fold::Any, clauses, item);
        }
        let written_out = self.comprehension(frame, guard, clauses, item).and_then(|lists| {
            self.then(lists, &mut |this, guard, list| match (fold, list) {
                (Fold::Sum, Symbolic::Digits(number)) => Ok(branch(
                    guard,
                    Symbolic::Number(LinearTerm::reading(number, Readout::DigitSum)),
                )),
                (_, list) => {
                    let lists = this.items(guard, list)?;
                    this.then(lists, &mut |this, guard, items| this.reduce(guard, fold, &items))
                }
            })
        });
        match written_out {
            Err(Obstacle::Unsupported(_)) if fold.needs_an_item() => {
                self.extreme(frame, guard, fold, clauses, item)
            }
            result => result,
        }
    }

    pub(super) fn reduce(
        &mut self,
        guard: Automaton,
        fold: Fold,
        items: &[Symbolic],
    ) -> Attempt<Branches> {
        let (start, step) = fold.start_and_step();
        let Some((first, rest)) = items.split_first() else {
            return match fold.needs_an_item() {
                true => self.fault_if_empty(&guard, step).map(|()| Vec::new()),
                false => Ok(branch(guard, start.into())),
            };
        };
        let mark = self.next_track;
        rest.iter().try_fold(branch(guard, first.clone()), |so_far, item| {
            let next =
                self.then(so_far, &mut |this, guard, all| this.arith(&guard, step, &all, item))?;
            self.merged(next, mark)
        })
    }

    fn fault_if_empty(&mut self, when: &Automaton, step: Arith) -> Attempt<()> {
        self.fault(when, &format!("`{}` of an empty list", step.symbol()))
    }

    /// `any` or `all`, which some turn may settle.
    fn quantify(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        is_any: bool,
        clauses: &[Clause],
        item: &Expr,
    ) -> Attempt<Branches> {
        let (mark, was_sure) = (self.next_track, std::mem::replace(&mut self.is_sure, false));
        let mut settled = self.logic.truth(false)?;
        self.turns(frame, guard, clauses, &mut |this, frame, guard| {
            let deciding = &this.truth(frame, guard, item)?[usize::from(is_any)];
            settled = settled.or(&deciding.exists(&|track| track >= mark)?)?;
            Ok(())
        })?;
        self.is_sure = was_sure;
        let open = guard.minus(&settled)?;
        Ok(bools(if is_any { [open, settled] } else { [settled, open] }))
    }

    /// The item that no other beats.
    fn extreme(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        fold: Fold,
        clauses: &[Clause],
        item: &Expr,
    ) -> Attempt<Branches> {
        let [own, rival] = [(); 2].map(|()| self.fresh());
        let mut items = self.logic.truth(false)?;
        self.turns(frame, guard, clauses, &mut |this, frame, guard| {
            let values = this.eval(frame, guard, item)?;
            for (guard, term) in this.then(values, &mut Self::number)? {
                if !this.cases(&guard, &term, Predicate::NotNegative)?[0].is_empty() {
                    return Err(this.unsupported("its list is long, and has negative items"));
                }
                items =
                    items.or(&this.equate(&guard, own, &term)?.exists(&|track| track > own)?)?;
            }
            Ok(())
        })?;
        self.fault_if_empty(&guard.minus(&items.exists(&|t| t == own)?)?, fold.start_and_step().1)?;
        let [low, high] = if fold == Fold::Min { [rival, own] } else { [own, rival] };
        let beaten = items.moved(own, rival).and(&self.logic.less(&low.into(), &high.into())?)?;
        let best = items.minus(&beaten.exists(&|track| track == rival)?)?;
        Ok(branch(best, Symbolic::Number(own.into())))
    }
}
