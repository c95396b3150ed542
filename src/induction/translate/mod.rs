//! Running an expression on all numbers at once.
//!
//! An expression is evaluated under a *guard*, the automaton of the numbers that get this far, and
//! gives *branches*: values, each with the guard under which it is the value. A guard may gain
//! fresh tracks. Those of a loop's turn are free; each other one is a function of the older tracks.

mod arithmetic;
mod builtins;
mod comparison;
mod lists;
mod loops;
mod symbolic;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

pub(crate) use self::symbolic::{Symbolic, SymbolicRange};
use super::check::MaximumNim;
use super::{Attempt, Obstacle};
use crate::automata::{Automaton, LinearTerm, Logic, Numeration, Predicate, Readout, Track};
use crate::error::Error;
use crate::host::with_stack;
use crate::lang::Globals;
use crate::lang::ir::{Expr, Function, Kind, Program};
use crate::lang::syntax::Place;

/// The tracks from here on hold what an expression works out on its way.
const FIRST_FRESH: Track = Track(1 << 20);
/// A term with at most this many values can be taken one value at a time.
const MOST_CASES: usize = 512;
const MOST_BRANCHES: usize = 4096;
const MOST_CALL_DEPTH: usize = 24;

/// No guard is empty, and no two overlap.
pub(crate) type Branches<T = Symbolic> = Vec<(Automaton, T)>;

type Continuation<'a, T, U> =
    &'a mut dyn FnMut(&mut Translator, Automaton, T) -> Attempt<Branches<U>>;

/// Answers `Kind::Ask`: it gets the question's number and its arguments.
pub(crate) type SymbolicAnswerer<'a> =
    &'a dyn Fn(&mut Translator, &Automaton, usize, Vec<Symbolic>) -> Attempt<Branches>;

/// The variables of one call.
pub(crate) struct CallFrame<'a> {
    program: &'a Program,
    slots: Vec<Symbolic>,
    answerer: Option<SymbolicAnswerer<'a>>,
    depth: usize,
}

impl<'a> CallFrame<'a> {
    pub fn new(program: &'a Program, slots: usize, mut arguments: Vec<Symbolic>) -> Self {
        arguments.resize(slots, 0.into());
        Self { program, slots: arguments, answerer: None, depth: 0 }
    }

    pub fn with_answerer(self, answerer: SymbolicAnswerer<'a>) -> Self {
        Self { answerer: Some(answerer), ..self }
    }
}

/// The numbers for which an evaluation has no branch, and why.
#[derive(Clone, Debug)]
pub(crate) struct Hazard {
    pub when: Automaton,
    pub obstacle: Obstacle,
}

pub(crate) struct Translator {
    pub logic: Logic,
    /// What each open param stands for.
    pub params: Vec<LinearTerm>,
    pub hazards: Vec<Hazard>,
    /// A dividend and a divisor whose remainder is on this track.
    pub remainder: Option<([LinearTerm; 2], Track)>,
    /// What unfolds a [`Symbolic::ValueOf`].
    pub(super) recursion: Option<MaximumNim>,
    /// False where the interpreter may stop before a fault that is met here.
    pub(super) is_sure: bool,
    /// The expression in hand.
    pub(super) place: Option<Place>,
    next_track: Track,
}

/// The one branch, unless its guard is empty.
fn branch<T>(guard: Automaton, value: T) -> Branches<T> {
    if guard.is_empty() { Vec::new() } else { vec![(guard, value)] }
}

impl Translator {
    pub fn new(logic: &Logic, params: &[LinearTerm]) -> Self {
        Self {
            logic: logic.clone(),
            params: params.into(),
            hazards: Vec::new(),
            remainder: None,
            recursion: None,
            is_sure: true,
            place: None,
            next_track: FIRST_FRESH,
        }
    }

    pub fn fresh(&mut self) -> Track {
        self.next_track.0 += 1;
        Track(self.next_track.0 - 1)
    }

    /// A guard without its fresh tracks.
    pub fn settled(guard: &Automaton) -> Attempt<Automaton> {
        Ok(guard.exists(&|track| track >= FIRST_FRESH)?)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        let error = Error::bad_input(message.into());
        self.place.iter().fold(error, |error, place| place.mark(error))
    }

    fn inexpressible(&self, why: &str) -> Error {
        const LONGEST_QUOTE: usize = 60;
        let text = self.place.as_ref().map(Place::text).filter(|text| text.len() <= LONGEST_QUOTE);
        let what = text.map_or("this".into(), |text| format!("`{text}`"));
        self.error(format!("the prover cannot express {what}: {why}"))
    }

    pub fn unsupported(&self, why: &str) -> Obstacle {
        Obstacle::Unsupported(self.inexpressible(why))
    }

    fn needs(&self, numeration: Numeration) -> Obstacle {
        let own = self.logic.numeration;
        let why = format!("it needs {numeration}, and the rest of the proof needs {own}");
        Obstacle::Numeration(numeration, self.inexpressible(&why))
    }

    /// Notes that these numbers get no further.
    pub fn stop(&mut self, when: &Automaton, obstacle: Obstacle) -> Attempt<()> {
        if !when.is_empty() {
            self.hazards.push(Hazard { when: Self::settled(when)?, obstacle });
        }
        Ok(())
    }

    /// The same, where the interpreter would fail.
    pub fn fault(&mut self, when: &Automaton, cause: &str) -> Attempt<()> {
        let obstacle = match self.is_sure {
            true => Obstacle::Fault(self.error(cause)),
            false => Obstacle::Unsupported(self.error(format!("this may fail: {cause}"))),
        };
        self.stop(when, obstacle)
    }

    /// The part of the guard where the term is not negative. The rest is a fault.
    fn require(&mut self, guard: &Automaton, term: &LinearTerm, cause: &str) -> Attempt<Automaton> {
        let [bad, good] = self.cases(guard, term, Predicate::NotNegative)?;
        self.fault(&bad, cause).map(|()| good)
    }

    /// The part of the guard where the predicate holds.
    pub fn holds(
        &mut self,
        guard: &Automaton,
        term: &LinearTerm,
        of: Predicate,
    ) -> Attempt<Automaton> {
        if guard.is_empty() {
            return Ok(guard.clone());
        } else if let Some(relation) = self.logic.relation(term, of)? {
            return Ok(guard.and(&relation)?);
        }
        let why = "it weighs a count of digits against a number that has no small bound";
        let (values, counts) = term.parted();
        let (cases, rest) = match self.constants(guard, &counts)? {
            Some(cases) => (cases, values),
            None => (self.constants(guard, &values)?.ok_or_else(|| self.unsupported(why))?, counts),
        };
        let mut all = self.logic.truth(false)?;
        for (guard, constant) in cases {
            let relation = self.logic.relation(&rest.offset(constant), of)?;
            all = all.or(&guard.and(&relation.ok_or_else(|| self.unsupported(why))?)?)?;
        }
        Ok(all)
    }

    /// The parts of the guard where the predicate fails, and where it holds.
    pub fn cases(
        &mut self,
        guard: &Automaton,
        term: &LinearTerm,
        of: Predicate,
    ) -> Attempt<[Automaton; 2]> {
        let holds = self.holds(guard, term, of)?;
        Ok([if holds.is_empty() { guard.clone() } else { guard.minus(&holds)? }, holds])
    }

    pub fn equate(
        &mut self,
        guard: &Automaton,
        track: Track,
        term: &LinearTerm,
    ) -> Attempt<Automaton> {
        self.holds(guard, &term.minus(&track.into()), Predicate::Zero)
    }

    /// A track with the value of a term that is not negative.
    fn hold(&mut self, guard: &Automaton, term: &LinearTerm) -> Attempt<(Automaton, Track)> {
        if let Some(track) = term.as_shifted(Readout::Value).filter(|&t| *term == t.into()) {
            return Ok((guard.clone(), track));
        }
        let track = self.fresh();
        Ok((self.equate(guard, track, term)?, track))
    }

    /// The outputs of `automaton` under the guard, when each of its tracks has a term's value.
    pub fn look_up(
        &mut self,
        guard: &Automaton,
        automaton: &Automaton,
        arguments: &[(Track, LinearTerm)],
    ) -> Attempt<Automaton> {
        let (mark, mut guard) = (self.next_track, guard.clone());
        let mut names = Vec::new();
        for own in automaton.tracks() {
            let term = &arguments.iter().find(|given| given.0 == *own).expect("it is given").1;
            // A track that is given as itself needs no copy, as long as the order is kept.
            let is_kept = *term == (*own).into() && self.next_track == mark;
            let track = if is_kept { *own } else { self.fresh() };
            guard = self.equate(&guard, track, term)?;
            names.push(track);
        }
        let renamed =
            automaton.renamed(&|own| names[automaton.tracks().partition_point(|&t| t < own)]);
        Ok(renamed.and(&guard)?.exists(&|track| track >= mark)?)
    }

    /// A branch for each value of the term, unless it has too many.
    fn constants(
        &mut self,
        guard: &Automaton,
        term: &LinearTerm,
    ) -> Attempt<Option<Branches<i64>>> {
        if let Some(constant) = term.as_constant() {
            return Ok(Some(branch(guard.clone(), constant)));
        }
        if !term.is_arithmetic() {
            return self.by_tracks(guard, term);
        }
        let (size, mut cases) = (self.fresh(), Vec::new());
        for (signed, sign) in [(term.clone(), 0), (term.inverted(), -1)] {
            let sizes = self.equate(guard, size, &signed)?.onto(&[size])?;
            let Some(sizes) = sizes.all(MOST_CASES)? else { return Ok(None) };
            for size in sizes.concat() {
                let Ok(value) = i64::try_from(size).map(|size| size ^ sign) else {
                    return Ok(None);
                };
                cases
                    .push((self.holds(guard, &term.minus(&value.into()), Predicate::Zero)?, value));
            }
        }
        Ok(Some(cases))
    }

    /// The same for a term that counts digits, which takes a bound on its tracks.
    fn by_tracks(
        &mut self,
        guard: &Automaton,
        term: &LinearTerm,
    ) -> Attempt<Option<Branches<i64>>> {
        let tracks = term.tracks().dedup().collect_vec();
        let tuples = guard.onto(&tracks)?.and(&self.logic.universe(tracks.clone())?)?;
        let Some(tuples) = tuples.all(MOST_CASES)? else { return Ok(None) };
        let mut cases = Vec::new();
        for tuple in tuples {
            let value = term.value(&|track, readout| {
                let number = tuple[tracks.partition_point(|&other| other < track)];
                let digits = self.logic.numeration.digits(&number.into());
                match readout {
                    Readout::Value => number.into(),
                    Readout::Place => BigInt::from(digits.len()) - 1,
                    Readout::DigitSum => digits.iter().map(|&digit| BigInt::from(digit)).sum(),
                }
            });
            let point: Option<Vec<_>> = tuple.iter().map(u128::to_u64).collect();
            let Some((value, point)) = value.to_i64().zip(point) else { return Ok(None) };
            cases.push((guard.and(&self.logic.point(&tracks, &point)?)?, value));
        }
        Ok(Some(cases))
    }

    /// The same, where there is no other way.
    fn few_constants(
        &mut self,
        guard: &Automaton,
        term: &LinearTerm,
        why: &str,
    ) -> Attempt<Branches<i64>> {
        self.constants(guard, term)?.ok_or_else(|| self.unsupported(why))
    }

    /// Goes on from each branch.
    pub fn then<T, U>(
        &mut self,
        branches: Branches<T>,
        next: Continuation<T, U>,
    ) -> Attempt<Branches<U>> {
        let (mut all, place) = (Vec::new(), self.place.clone());
        for (guard, value) in branches.into_iter().filter(|branch| !branch.0.is_empty()) {
            all.extend(next(self, guard, value)?.into_iter().filter(|next| !next.0.is_empty()));
            self.place.clone_from(&place);
            if all.len() > MOST_BRANCHES {
                return Err(self.unsupported("it has too many cases"));
            }
        }
        Ok(all)
    }

    /// Drops the tracks from `mark` on that no value reads, and joins branches of equal value.
    fn merged(&mut self, branches: Branches, mark: Track) -> Attempt<Branches> {
        let mut merged: Branches = Vec::new();
        for (guard, value) in branches.into_iter().filter(|branch| !branch.0.is_empty()) {
            self.logic.budget.spend(200 + 10 * merged.len() as u64)?;
            let guard = guard.exists(&|track| track >= mark && !value.reads(&|t| t == track))?;
            match merged.iter_mut().find(|known| known.1 == value) {
                Some(known) => known.0 = known.0.or(&guard)?,
                None => merged.push((guard, value)),
            }
        }
        Ok(merged)
    }

    pub fn eval(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        expr: &Expr,
    ) -> Attempt<Branches> {
        if guard.is_empty() {
            return Ok(Vec::new());
        }
        let (mark, outer) = (self.next_track, self.place.replace(expr.place.clone()));
        let branches = with_stack(|| self.operation(frame, guard, expr))?;
        self.place = outer;
        self.merged(branches, mark)
    }

    /// Appends the value of each expression in turn.
    pub fn eval_onto(
        &mut self,
        frame: &mut CallFrame,
        so_far: Branches<Vec<Symbolic>>,
        exprs: &[&Expr],
    ) -> Attempt<Branches<Vec<Symbolic>>> {
        exprs.iter().try_fold(so_far, |so_far, expr| {
            self.then(so_far, &mut |this, guard, values| {
                let longer = |(guard, value)| (guard, [&values[..], &[value]].concat());
                Ok(this.eval(frame, &guard, expr)?.into_iter().map(longer).collect())
            })
        })
    }

    /// The parts of the guard where a condition is false, and where it is true.
    pub fn truth(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        condition: &Expr,
    ) -> Attempt<[Automaton; 2]> {
        let mark = self.next_track;
        let branches = self.eval(frame, guard, condition)?;
        self.sides(branches, mark)
    }

    fn sides(&mut self, bools: Branches, mark: Track) -> Attempt<[Automaton; 2]> {
        let nothing = self.logic.truth(false)?;
        let mut sides = [nothing.clone(), nothing];
        for (guard, term) in self.then(bools, &mut Self::number)? {
            let cases = match term.as_constant() {
                Some(truth) => vec![(usize::from(truth != 0), guard)],
                None => self
                    .cases(&guard, &term, Predicate::Zero)?
                    .into_iter()
                    .rev()
                    .enumerate()
                    .collect(),
            };
            for (side, guard) in cases {
                sides[side] = sides[side].or(&guard.exists(&|track| track >= mark)?)?;
            }
        }
        Ok(sides)
    }

    pub fn call(
        &mut self,
        program: &Program,
        function: &Function,
        guard: &Automaton,
        arguments: Vec<Symbolic>,
    ) -> Attempt<Branches> {
        self.eval(&mut CallFrame::new(program, function.slots, arguments), guard, &function.body)
    }

    fn operation(
        &mut self,
        frame: &mut CallFrame,
        guard: &Automaton,
        expr: &Expr,
    ) -> Attempt<Branches> {
        let operands: Vec<&Expr> = match &expr.kind {
            &Kind::Constant(word) => {
                let value = Symbolic::of_word(frame.program, &expr.ty, word);
                let value = value.ok_or_else(|| self.unsupported("it is a text or a graph"))?;
                return Ok(branch(guard.clone(), value));
            }
            &Kind::Variable(slot) => return Ok(branch(guard.clone(), frame.slots[slot].clone())),
            Kind::If(condition, then, otherwise) => {
                let [no, yes] = self.truth(frame, guard, condition)?;
                return Ok(
                    [self.eval(frame, &yes, then)?, self.eval(frame, &no, otherwise)?].concat()
                );
            }
            Kind::Let(slot, value, body) => {
                let values = self.eval(frame, guard, value)?;
                return self.then(values, &mut |this, guard, value| {
                    frame.slots[*slot] = value;
                    this.eval(frame, &guard, body)
                });
            }
            Kind::List(segments) => return self.list(frame, guard, segments),
            Kind::Fold(fold, clauses, item) => {
                return self.fold(frame, guard, *fold, clauses, item);
            }
            Kind::Len(list) => vec![list],
            Kind::Arith(_, left, right)
            | Kind::Compare(_, left, right)
            | Kind::Index { list: left, index: right, .. } => vec![left, right],
            Kind::Slice(list, start, end) => vec![list, start, end],
            Kind::Tuple(all) | Kind::Call(_, all) | Kind::Native(_, all) | Kind::Ask(_, all) => {
                all.iter().collect()
            }
        };
        let operands = self.eval_onto(frame, vec![(guard.clone(), Vec::new())], &operands)?;
        self.then(operands, &mut |this, guard, args| match (&expr.kind, &args[..]) {
            (&Kind::Arith(op, ..), [left, right]) => this.arith(&guard, op, left, right),
            (&Kind::Compare(order, ..), [left, right]) => this.compare(&guard, order, left, right),
            (&Kind::Index { from_end, .. }, [list, index]) => {
                this.index(&guard, list, index, from_end)
            }
            (Kind::Slice(..), [list, start, end]) => this.slice(&guard, list, start, end),
            (Kind::Len(_), [list]) => this.len(&guard, list),
            (Kind::Native(native, _), _) => this.builtin(&guard, native, &args, &expr.ty),
            (&Kind::Call(function, _), _) if frame.depth < MOST_CALL_DEPTH => {
                let function = &frame.program.functions[function];
                let inner = CallFrame::new(frame.program, function.slots, args);
                this.eval(
                    &mut CallFrame { depth: frame.depth + 1, ..inner },
                    &guard,
                    &function.body,
                )
            }
            (Kind::Call(..), _) => Err(this.unsupported("its recursion has no small bound")),
            (&Kind::Ask(asked, _), _) => match (Globals::open_param(asked), frame.answerer) {
                (Some(param), _) => Ok(branch(guard, Symbolic::Number(this.params[param].clone()))),
                (_, Some(answerer)) => answerer(this, &guard, asked, args),
                _ => Err(this.unsupported("it cannot be asked here")),
            },
            _ => Ok(branch(guard, Symbolic::List(args))),
        })
    }
}
