//! The interpreter.

use smallvec::SmallVec;

use super::arena::check_len;
use super::ir::{Clause, Expr, Fold, Function, Kind, Program, RangeLoop, Segment, Slot};
use super::{Arena, Type, Value, Word, compare, handle, len_of, offset_of};
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Limit, Result};
use crate::game::{Flow, Stop};
use crate::host::{MOST_CALL_DEPTH, on_new_stack, stack_to_add};

/// Answers [`Kind::Ask`]: it gets the question's number and its arguments.
pub(crate) type Answerer<'a> = &'a dyn Fn(usize, &mut Arena, &[Word]) -> Result<Word>;

/// The memory of an evaluation, which is kept from one to the next.
#[derive(Debug)]
pub(crate) struct Workspace {
    pub arena: Arena,
    /// The variables of each call in progress.
    pub variables: Vec<Word>,
    /// The items of the lists that are being built.
    pending: Vec<Word>,
    memory: Reservation,
}

impl Workspace {
    pub fn new(constants: &[Word], budget: &Budget) -> Result<Self> {
        let mut arena = Arena::new(budget);
        for chunk in constants.chunks(super::MOST_ITEMS) {
            arena.store(chunk)?;
        }
        let memory = budget.empty_reservation();
        Ok(Self { arena, variables: Vec::new(), pending: Vec::new(), memory })
    }
}

pub(crate) struct Machine<'a> {
    pub space: &'a mut Workspace,
    functions: &'a [Function],
    answerer: Option<Answerer<'a>>,
    /// Where the variables of the innermost call begin.
    base: usize,
    depth: usize,
}

/// Whether a loop frees what each of its turns has built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turns {
    Free,
    Keep,
}

impl<'a> Machine<'a> {
    /// A machine for expressions that have `slots` variables.
    #[inline]
    pub fn new(space: &'a mut Workspace, functions: &'a [Function], slots: usize) -> Self {
        space.variables.resize(slots, 0);
        space.pending.clear();
        Self { space, functions, answerer: None, base: 0, depth: 0 }
    }

    /// A machine with an empty arena, ready to evaluate the body of `function`.
    pub fn calling<'v>(
        space: &'a mut Workspace,
        program: &'a Program,
        function: &Function,
        arguments: impl IntoIterator<Item = &'v Value>,
    ) -> Result<Self> {
        space.arena.reset(program.constants.len());
        let machine = Self::new(space, &program.functions, function.slots);
        for (slot, argument) in arguments.into_iter().enumerate() {
            machine.space.variables[slot] = super::store(&mut machine.space.arena, argument)?;
        }
        Ok(machine)
    }

    pub fn with_answerer(self, answerer: Option<Answerer<'a>>) -> Self {
        Self { answerer, ..self }
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Word {
        self.space.variables[self.base + slot]
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, word: Word) {
        self.space.variables[self.base + slot] = word;
    }

    #[inline(always)]
    pub fn eval(&mut self, expr: &Expr) -> Result<Word> {
        match expr.kind {
            Kind::Constant(word) => Ok(word),
            Kind::Variable(slot) => Ok(self.get(slot)),
            _ => self.eval_operation(expr),
        }
    }

    fn eval_operation(&mut self, expr: &Expr) -> Result<Word> {
        match &expr.kind {
            Kind::Arith(op, left, right) => {
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                op.apply(left, right).ok_or_else(|| expr.place.mark(op.fault(left, right)))
            }
            Kind::Compare(order, left, right) => {
                let (first, second) = (self.eval(left)?, self.eval(right)?);
                Ok(order.holds(compare(&self.space.arena, &left.ty, first, second)).into())
            }
            Kind::If(condition, then, otherwise) => {
                let branch = if self.eval(condition)? != 0 { then } else { otherwise };
                self.eval(branch)
            }
            Kind::Let(slot, value, body) => {
                let value = self.eval(value)?;
                self.set(*slot, value);
                self.eval(body)
            }
            _ => self.eval_compound(expr).map_err(|error| expr.place.mark(error)),
        }
    }

    #[inline(never)]
    fn eval_compound(&mut self, expr: &Expr) -> Result<Word> {
        match &expr.kind {
            Kind::Len(list) => Ok(len_of(self.eval(list)?) as Word),
            Kind::Index { list, index, from_end } => {
                let (run, index) = (self.eval(list)?, self.eval(index)?);
                let len = len_of(run);
                let place = if *from_end { index + len as Word } else { index };
                match usize::try_from(place).ok().filter(|&place| place < len) {
                    Some(place) => Ok(self.item(&list.ty, run, place)),
                    None => Err(bad_index(index, len, *from_end)),
                }
            }
            Kind::Slice(list, start, end) => {
                let run = self.eval(list)?;
                let start = self.eval(start)?.clamp(0, len_of(run) as Word);
                let end = self.eval(end)?.clamp(start, len_of(run) as Word);
                Ok(handle(offset_of(run) + start as usize, (end - start) as usize))
            }
            Kind::Tuple(items) => {
                let items = self.eval_all(items)?;
                self.space.arena.store(&items)
            }
            Kind::List(segments) => {
                let first = self.space.pending.len();
                self.push_segments(segments, first)?;
                let run = self.space.arena.store(&self.space.pending[first..]);
                self.space.pending.truncate(first);
                run
            }
            Kind::Fold(fold, clauses, item) => self.fold(*fold, clauses, item),
            Kind::Call(function, args) => self.call(*function, args, expr.ty.is_scalar()),
            Kind::Native(native, args) => {
                let args = self.eval_all(args)?;
                native.call(&mut self.space.arena, &args, &expr.ty)
            }
            Kind::Ask(question, args) => {
                let args = self.eval_all(args)?;
                let answerer =
                    self.answerer.ok_or_else(|| Error::bad_input("this cannot be asked here"))?;
                answerer(*question, &mut self.space.arena, &args)
            }
            _ => self.eval(expr),
        }
    }

    #[inline]
    fn eval_all(&mut self, exprs: &[Expr]) -> Result<SmallVec<[Word; 4]>> {
        let mut words = SmallVec::new();
        for expr in exprs {
            words.push(self.eval(expr)?);
        }
        Ok(words)
    }

    #[inline]
    fn item(&self, of: &Type, run: Word, place: usize) -> Word {
        match of {
            Type::Text => handle(offset_of(run) + place, 1),
            _ => self.space.arena.items(run)[place],
        }
    }

    #[inline(never)]
    fn call(&mut self, function: usize, args: &[Expr], gives_scalar: bool) -> Result<Word> {
        if self.depth >= MOST_CALL_DEPTH {
            let message = format!("the recursion is too deep: the most is {MOST_CALL_DEPTH} calls");
            return Err(Error::limit(Limit::Recursion, message)
                .with_note("check that every call comes nearer to a case that ends"));
        }
        self.space.arena.budget().check()?;
        let top = self.space.arena.top();
        let args = self.eval_all(args)?;
        let function = &self.functions[function];
        let result = match stack_to_add() {
            None => self.apply(function, &args),
            Some(bytes) => {
                let _stack = self.space.arena.budget().reserve(bytes)?;
                on_new_stack(|| self.apply(function, &args))
            }
        };
        if gives_scalar {
            self.space.arena.reset(top);
        }
        result
    }

    /// Evaluates a function with variables of its own.
    #[inline]
    pub fn apply(&mut self, function: &Function, args: &[Word]) -> Result<Word> {
        let Workspace { variables, memory, .. } = &mut *self.space;
        let base = variables.len();
        memory.grow(variables, function.slots)?;
        variables.extend_from_slice(args);
        variables.resize(base + function.slots, 0);
        let caller = std::mem::replace(&mut self.base, base);
        self.depth += 1;
        let result = self.eval(&function.body);
        self.depth -= 1;
        self.base = caller;
        self.space.variables.truncate(base);
        result
    }

    fn fold(&mut self, fold: Fold, clauses: &[Clause], item: &Expr) -> Result<Word> {
        let (start, step) = fold.start_and_step();
        let (mut result, mut any) = (start, false);
        finished(self.each(clauses, Turns::Free, &mut |machine| {
            let item = machine.eval(item)?;
            result = step.apply(result, item).ok_or_else(|| step.fault(result, item))?;
            any = true;
            if fold.stops_early() && result != start { Err(Stop::Enough) } else { Ok(()) }
        }))?;
        if fold.needs_an_item() && !any {
            return Err(Error::bad_input(format!("`{}` of an empty list", step.symbol())));
        }
        Ok(result)
    }

    /// Appends items to the list that begins at `first` among the pending words.
    fn push_segments(&mut self, segments: &[Segment], first: usize) -> Result<()> {
        for segment in segments {
            match segment {
                Segment::Each(clauses, item) => {
                    if let [Clause::Range(range)] = &clauses[..] {
                        // A list that is far too long is refused before it is begun.
                        let (start, end) = self.ends(range)?;
                        check_len((end - start + 1).max(0) as u128)?;
                    }
                    let turns = if item.ty.is_scalar() { Turns::Free } else { Turns::Keep };
                    finished(self.each(clauses, turns, &mut |machine| {
                        let item = machine.eval(item)?;
                        machine.make_room(first, 1)?;
                        machine.space.pending.push(item);
                        Ok(())
                    }))?;
                }
                Segment::Spread(list) => {
                    let run = self.eval(list)?;
                    self.make_room(first, len_of(run) as u128)?;
                    self.space.pending.extend_from_slice(self.space.arena.items(run));
                }
                Segment::Repeat(count, repeated) => {
                    let (count, from) = (self.eval(count)?, self.space.pending.len());
                    self.push_segments(repeated, first)?;
                    let len = self.space.pending.len() - from;
                    if count <= 0 || len == 0 {
                        self.space.pending.truncate(from);
                        continue;
                    }
                    self.make_room(first, (count - 1) as u128 * len as u128)?;
                    (1..count)
                        .for_each(|_| self.space.pending.extend_from_within(from..from + len));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn make_room(&mut self, first: usize, more: u128) -> Result<()> {
        let Workspace { pending, memory, .. } = &mut *self.space;
        check_len((pending.len() - first) as u128 + more)?;
        memory.grow(pending, more as usize)
    }

    /// The first and the last value of a loop's variable.
    #[inline]
    pub fn ends(&mut self, range: &RangeLoop) -> Result<(i128, i128)> {
        let start = i128::from(self.eval(&range.start)?);
        let mut ends = (start, i128::from(self.eval(&range.end)?) - i128::from(!range.inclusive));
        for limit in &range.limits {
            limit.narrow(range.slot, |slot| self.get(slot), &mut ends);
        }
        Ok(ends)
    }

    /// Runs `body` for each binding of the clauses.
    pub fn each(
        &mut self,
        mut clauses: &[Clause],
        turns: Turns,
        body: &mut impl FnMut(&mut Self) -> Flow,
    ) -> Flow {
        while let Some((clause, inner)) = clauses.split_first() {
            let mut turn = |machine: &mut Self, slot: Slot, word: Word| {
                let top = machine.space.arena.top();
                machine.space.arena.budget().check()?;
                machine.set(slot, word);
                if inner.is_empty() { body(machine) } else { machine.each(inner, turns, body) }?;
                if turns == Turns::Free {
                    machine.space.arena.reset(top);
                }
                Ok(())
            };
            match clause {
                Clause::Range(range) => {
                    let (start, end) = self.ends(range)?;
                    if start > end {
                        return Ok(());
                    }
                    return (start as Word..=end as Word)
                        .try_for_each(|k| turn(self, range.slot, k));
                }
                Clause::Items(slot, list) => {
                    let run = self.eval(list)?;
                    return (0..len_of(run)).try_for_each(|place| {
                        let item = self.item(&list.ty, run, place);
                        turn(self, *slot, item)
                    });
                }
                Clause::Let(slot, value) => {
                    let value = self.eval(value)?;
                    self.set(*slot, value);
                }
                Clause::If(condition) => {
                    if self.eval(condition)? == 0 {
                        return Ok(());
                    }
                }
            }
            clauses = inner;
        }
        body(self)
    }
}

/// Whether a loop ran to its end, and was not stopped by its body.
pub(crate) fn finished(flow: Flow) -> Result<bool> {
    match flow {
        Ok(()) => Ok(true),
        Err(Stop::Enough) => Ok(false),
        Err(Stop::Failed(error)) => Err(error),
    }
}

#[cold]
fn bad_index(index: Word, len: usize, from_end: bool) -> Error {
    let advice = "only a literal, as in `xs[-1]`, counts from the end";
    Error::bad_input(format!("index {index} is out of range: the length is {len}"))
        .with_notes((index < 0 && !from_end).then(|| advice.to_owned()))
}
