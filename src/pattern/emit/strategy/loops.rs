//! Clauses as nested loops. In a rule, a loop that may be long is left to the search.

use hashbrown::HashSet;

use super::notation::Fragment;
use super::notation::FragmentType::{self, Number, Term, Truth};
use super::transpiler::{Routine, Transpiler};
use crate::error::Result;
use crate::lang::ir::{Clause, Expr, Kind, RangeLoop, Slot};
use crate::lang::{Arith, Type, is_harmless};
use crate::pattern::Language::{Cpp, Python, Rust};

/// Writes what is done on each turn.
type TurnWriter<'a> = dyn FnMut(&mut Transpiler, &mut Routine) -> Result<()> + 'a;

/// How the loops of some clauses are run.
enum LoopPlan<'a> {
    /// In full, or until this holds.
    Plain(Option<&'a Fragment>),
    /// By the search, except those of these variables.
    Searched(HashSet<Slot>),
}

impl Transpiler {
    pub fn loops(
        &mut self,
        routine: &mut Routine,
        clauses: &[Clause],
        until: Option<&Fragment>,
        body: &mut TurnWriter,
    ) -> Result<()> {
        self.nest(routine, clauses, &LoopPlan::Plain(until), body)
    }

    pub fn rule_loops(
        &mut self,
        routine: &mut Routine,
        clauses: &[Clause],
        body: &mut TurnWriter,
    ) -> Result<()> {
        let mut small = HashSet::new();
        for clause in clauses {
            if let Clause::Range(RangeLoop { slot, end, .. }) | Clause::Let(slot, end) = clause
                && is_small(end, &small)
            {
                small.insert(*slot);
            }
        }
        self.nest(routine, &hoisted(clauses), &LoopPlan::Searched(small), body)
    }

    fn nest(
        &mut self,
        routine: &mut Routine,
        clauses: &[Clause],
        pace: &LoopPlan,
        body: &mut TurnWriter,
    ) -> Result<()> {
        let notation = self.notation;
        let Some((clause, inner)) = clauses.split_first() else { return body(self, routine) };
        let mut rest = |transpiler: &mut Self, routine: &mut Routine| {
            let (mut lines, ()) =
                routine.apart(|routine| transpiler.nest(routine, inner, pace, body))?;
            if let (LoopPlan::Plain(Some(settled)), true) = (pace, clause.is_loop()) {
                lines.extend(notation.when(settled, vec![notation.statement("break")]));
            }
            Ok::<_, crate::error::Error>(lines)
        };
        let lines = match clause {
            Clause::Let(slot, value) => {
                let value = self.value(routine, value)?;
                routine.set(notation, *slot, &value);
                rest(self, routine)?
            }
            Clause::If(test) => {
                let test = self.typed(routine, test, Truth)?;
                notation.when(&test, rest(self, routine)?)
            }
            Clause::Items(slot, list) => {
                let (items, all, one) = (
                    self.typed(routine, list, Term)?,
                    routine.fresh("list"),
                    routine.fresh("item"),
                );
                routine.lines.push(notation.declare(&all, &items, true));
                let item = match &list.ty {
                    Type::Text => notation.list(vec![notation.variable(&one, Term)]),
                    ty => notation
                        .convert(notation.variable(&one, Term), FragmentType::of(ty.part(0))),
                };
                let (first, ()) = routine.apart(|routine| {
                    routine.set(notation, *slot, &item);
                    Ok(())
                })?;
                let head = match notation.0 {
                    Python => format!("for {one} in {all}"),
                    Cpp => format!("for (const Term& {one} : {all}.items)"),
                    Rust => format!("for {one} in {all}.items()"),
                };
                notation.block(&head, [first, rest(self, routine)?].concat())
            }
            Clause::Range(range) => {
                let (low, high) = self.ends(routine, range)?;
                let (k, low, high) =
                    (routine.bind(notation, range.slot, Number), low.text, high.text);
                let turn = rest(self, routine)?;
                if matches!(pace, LoopPlan::Searched(small) if !small.contains(&range.slot)) {
                    self.searched(&k, &low, &high, turn)
                } else {
                    let head = match notation.0 {
                        Python => format!("for {k} in _span({low}, {high})"),
                        Cpp => format!(
                            "for (Number {k} = {low}, {k}_end = span_end({k}, {high}); {k} <= {k}_end; {k}++)"
                        ),
                        Rust => format!("for {k} in span({low}, {high})"),
                    };
                    notation.block(&head, turn)
                }
            }
        };
        routine.lines.extend(lines);
        Ok(())
    }

    fn searched(&mut self, k: &str, low: &str, high: &str, turn: Vec<String>) -> Vec<String> {
        self.has_long_loops = true;
        let head = match self.notation.0 {
            Python => format!("def {k}_turn({k}: int) -> None"),
            Cpp => format!("search_turns(s, {low}, {high}, [&](Number {k})"),
            Rust => format!("search_turns(s, {low}, {high}, &|s, {k}|"),
        };
        let mut lines = self.notation.block(&head, turn);
        match self.notation.0 {
            Python => lines.push(format!("_search_turns(s, {low}, {high}, {k}_turn)")),
            _ => *lines.last_mut().expect("a block has an end") += ");",
        }
        lines
    }

    /// The first and the last value of a loop's variable.
    fn ends(&mut self, routine: &mut Routine, range: &RangeLoop) -> Result<(Fragment, Fragment)> {
        let notation = self.notation;
        let (mut low, mut high) =
            (self.typed(routine, &range.start, Number)?, self.typed(routine, &range.end, Number)?);
        if !range.inclusive {
            high = high.infix("-", &notation.number(1), Number);
        }
        for limit in &range.limits {
            let mut rest = (limit.constant != 0).then(|| notation.number(limit.constant));
            for &(slot, factor) in limit.without(range.slot).terms() {
                let mut term = notation.convert(routine.read(slot), Number);
                if factor != 1 {
                    term = notation.number(factor).infix("*", &term, Number);
                }
                rest = Some(rest.map_or(term.clone(), |rest| term.infix("+", &rest, Number)));
            }
            let (mut bound, factor) =
                (rest.unwrap_or(notation.number(0)), limit.factor(range.slot));
            if factor.abs() > 1 {
                bound = self.arith(Arith::Divide, bound, notation.number(factor.abs()))?;
            }
            if factor > 0 {
                low = self.arith(Arith::Max, low, notation.number(0).infix("-", &bound, Number))?;
            } else if bound.text != high.text {
                high = self.arith(Arith::Min, high, bound)?;
            }
        }
        Ok((low, high))
    }
}

/// The clauses, with each test that cannot fail put before the ranges that it does not depend on.
fn hoisted(clauses: &[Clause]) -> Vec<Clause> {
    let mut ordered: Vec<Clause> = Vec::new();
    for clause in clauses {
        let passes = |earlier: &&Clause| match (earlier, clause) {
            (Clause::Range(range), Clause::If(test)) => {
                is_harmless(test) && !test.reads(range.slot)
            }
            _ => false,
        };
        ordered.insert(
            ordered.len() - ordered.iter().rev().take_while(passes).count(),
            clause.clone(),
        );
    }
    ordered
}

/// Whether a number is at most about the length of a list, or a small constant.
fn is_small(expr: &Expr, small: &HashSet<Slot>) -> bool {
    let holds = |part| is_small(part, small);
    match &expr.kind {
        Kind::Len(_) => true,
        Kind::Constant(number) => number.unsigned_abs() <= 1000,
        Kind::Variable(slot) => small.contains(slot),
        Kind::Arith(Arith::Min, left, right) => holds(left) || holds(right),
        Kind::Arith(Arith::Add | Arith::Subtract | Arith::Divide | Arith::Max, left, right) => {
            holds(left) && holds(right)
        }
        _ => false,
    }
}
