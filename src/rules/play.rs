//! Playing a game file's rules with the interpreter.

use std::cell::RefCell;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::checked::{Checked, assignments};
use super::{Packer, Position, Rule, Rules};
use crate::budget::Reservation;
use crate::error::{Error, Result};
use crate::game::{Flow, Game, Move, Play, Sink, Stop};
use crate::lang::ir::{Clause, Expr, Function};
use crate::lang::syntax::LabelPiece;
use crate::lang::{Machine, Turns, Word, Workspace, finished, len_of, load_within_budget};

/// The memory that listing the moves of a position needs.
pub(super) struct Scratch {
    pub space: Workspace,
    pub packer: Packer,
    left: Leavings,
}

/// What the current move leaves.
struct Leavings {
    positions: Vec<Position>,
    copies: Vec<u64>,
    memory: Reservation,
}

impl Scratch {
    pub fn new(checked: &Checked) -> Result<Self> {
        let memory = checked.budget.empty_reservation();
        Ok(Self {
            space: Workspace::new(&checked.program.constants, &checked.budget)?,
            packer: Packer::default(),
            left: Leavings { positions: Vec::new(), copies: Vec::new(), memory },
        })
    }
}

type Words = SmallVec<[Word; 4]>;

impl Rules {
    /// Reports the moves of the rules at these places.
    pub(crate) fn moves_by(
        &self,
        places: impl Iterator<Item = usize>,
        position: &Position,
        sink: &mut impl Sink<Position>,
    ) -> Flow {
        self.with_scratch(|Scratch { space, packer, left }| {
            let mut machine = self.machine_at(space, self.checked().slots, position)?;
            for place in places {
                let rule = &self.checked().rules[place];
                let fault = |error| self.fault(error, &format!("rule {}", place + 1), position);
                let mut from_sink = false;
                let flow = machine.each(&rule.clauses, Turns::Free, &mut |machine| {
                    if !self.leave(rule, machine, packer, left)? {
                        return Ok(());
                    }
                    let score = rule.score.as_ref().map_or(Ok(0), |score| machine.eval(score))?;
                    let next =
                        Move::split(&left.positions).with_copies(&left.copies).with_score(score);
                    let machine = RefCell::new(machine);
                    let flow = match &rule.label {
                        None => sink.push(next),
                        Some(pieces) => sink.push(next.with_label(&|| {
                            label(pieces, &mut machine.borrow_mut()).map_err(fault)
                        })),
                    };
                    from_sink = flow.is_err();
                    flow
                });
                match flow {
                    Err(Stop::Failed(error)) if !from_sink => return Err(fault(error).into()),
                    flow => flow?,
                }
            }
            Ok(())
        })
    }

    /// The most turns of any rule's loop, the first time that it runs.
    pub(super) fn longest_loop(&self, position: &Position) -> Result<i128> {
        self.with_scratch(|Scratch { space, .. }| {
            let mut machine = self.machine_at(space, self.checked().slots, position)?;
            let mut longest = 0;
            for clauses in self.checked().rules.iter().map(|rule| &rule.clauses) {
                for (place, clause) in clauses.iter().enumerate() {
                    // An outer loop that is endless would not get as far as an inner one.
                    if let (Clause::Range(range), true) = (clause, longest <= u32::MAX.into()) {
                        // The engine will report a fault, with its rule.
                        _ = machine.each(&clauses[..place], Turns::Free, &mut |machine| {
                            let (start, end) = machine.ends(range)?;
                            longest = longest.max(end - start);
                            Err(Stop::Enough)
                        });
                    }
                }
            }
            Ok(longest)
        })
    }

    /// Whether these fields make a position, which is then in the packer.
    #[inline]
    pub(super) fn admit(
        &self,
        machine: &mut Machine,
        packer: &mut Packer,
        words: &[Word],
    ) -> Result<bool> {
        if !packer.pack(&machine.space.arena, self.fields(), words)? {
            return Ok(false);
        }
        let Some(valid) = &self.checked().valid else { return Ok(true) };
        let words = self.as_stored(machine, packer, words)?;
        match machine.apply(valid, &words) {
            Ok(truth) => Ok(truth != 0),
            Err(error) => Err(self.fault(error, "`valid`", &Position::from_bytes(&packer.bytes))),
        }
    }

    /// Like [`admit`](Self::admit), but what is packed is the position's `canonical` form.
    #[cfg(feature = "jit")]
    #[inline]
    pub(crate) fn pack_key(
        &self,
        space: &mut Workspace,
        packer: &mut Packer,
        words: &[Word],
    ) -> Result<bool> {
        let Checked { valid, canonical, program, .. } = self.checked();
        if valid.is_none() && canonical.is_none() {
            return packer.pack(&space.arena, self.fields(), words);
        }
        let mut machine = Machine::new(space, &program.functions, 0);
        let admitted = self.admit(&mut machine, packer, words)?;
        if let Some(function) = canonical.as_ref().filter(|_| admitted) {
            let words = self.as_stored(&mut machine, packer, words)?;
            let key = machine.apply(function, &words)?;
            self.pack_canonical(&machine, packer, function, key)?;
        }
        Ok(admitted)
    }

    /// The words of the position in the packer, with its multisets and sets in order.
    fn as_stored(&self, machine: &mut Machine, packer: &Packer, words: &[Word]) -> Result<Words> {
        let mut words = Words::from_slice(words);
        if self.fields().iter().any(|field| field.kind.sorts()) {
            Packer::unpack(&mut machine.space.arena, self.fields(), &packer.bytes, &mut words)?;
        }
        Ok(words)
    }

    fn pack_canonical(
        &self,
        machine: &Machine,
        packer: &mut Packer,
        function: &Function,
        key: Word,
    ) -> Result<()> {
        match packer.pack(&machine.space.arena, self.fields(), &self.words_of(machine, key))? {
            true => Ok(()),
            false => Err(function.body.place.error("this is no position: a `nat` is negative")),
        }
    }

    #[cold]
    fn fault(&self, error: Error, within: &str, position: &Position) -> Error {
        if error.is_halt() {
            return error.unplaced();
        }
        error.with_note(format!("in {within}, at the position {}", self.describe(position)))
    }

    /// Evaluates a function of a position's fields, and hands on its value.
    fn with_value_of<T>(
        &self,
        function: &Function,
        position: &Position,
        then: impl FnOnce(&Machine, &mut Packer, Word) -> Result<T>,
    ) -> Result<T> {
        self.with_scratch(|Scratch { space, packer, .. }| {
            let mut machine = self.machine_at(space, function.slots, position)?;
            let value = machine.eval(&function.body)?;
            then(&machine, packer, value)
        })
    }

    #[inline]
    fn machine_at<'a>(
        &'a self,
        space: &'a mut Workspace,
        slots: usize,
        position: &Position,
    ) -> Result<Machine<'a>> {
        let machine = Machine::new(space, &self.checked().program.functions, slots);
        let Workspace { arena, variables, .. } = &mut *machine.space;
        Packer::unpack(arena, self.fields(), position.bytes(), variables)?;
        Ok(machine)
    }

    /// Finds what the current binding of a rule's clauses leaves, and tells whether it is a move.
    #[inline]
    fn leave(
        &self,
        rule: &Rule,
        machine: &mut Machine,
        packer: &mut Packer,
        left: &mut Leavings,
    ) -> Result<bool> {
        left.positions.clear();
        left.copies.clear();
        let mut words: Words = smallvec![0; self.fields().len()];
        finished(rule.parts.iter().try_for_each(|part| {
            machine.each(&part.clauses, Turns::Free, &mut |machine| {
                for (word, field) in words.iter_mut().zip(&part.fields) {
                    *word = machine.eval(field)?;
                }
                let copies = part.copies.as_ref().map_or(Ok(1), |copies| machine.eval(copies))?;
                if copies == 0 {
                    return Ok(());
                }
                if !self.admit(machine, packer, &words)? {
                    return Err(Stop::Enough);
                }
                left.memory.grow(&mut left.positions, 1)?;
                left.memory.grow(&mut left.copies, 1)?;
                left.positions.push(Position::from_bytes(&packer.bytes));
                left.copies.push(copies as u64);
                Ok(())
            })
        }))
    }
}

fn label(pieces: &[LabelPiece<Expr>], machine: &mut Machine) -> Result<String> {
    let piece = |piece: &LabelPiece<Expr>| match piece {
        LabelPiece::Text(text) => Ok(text.clone()),
        LabelPiece::Value(value) => {
            let word = machine.eval(value)?;
            Ok(load_within_budget(&machine.space.arena, &value.ty, word)?.bare())
        }
    };
    pieces.iter().map(piece).collect()
}

/// Proof that a game is some [`Rules`], and so that `P` is their [`Position`].
pub struct AsRules<'a, P> {
    pub(crate) rules: &'a Rules,
    pub(crate) as_position: fn(&P) -> &Position,
    pub(crate) from_position: fn(Position) -> P,
}

impl Game for Rules {
    type Position = Position;

    fn moves(&self, position: &Position, sink: &mut impl Sink<Position>) -> Flow {
        self.moves_by(0..self.checked().rules.len(), position, sink)
    }

    fn play(&self) -> Play {
        self.file().play()
    }

    fn final_score(&self, position: &Position) -> Result<i64> {
        let Some(function) = &self.checked().final_score else { return Ok(0) };
        (self.with_value_of(function, position, |_, _, score| Ok(score)))
            .map_err(|error| self.fault(error, "`final`", position))
    }

    #[inline]
    fn canonical(&self, position: &Position) -> Result<Option<Position>> {
        let Some(function) = &self.checked().canonical else { return Ok(None) };
        let key = self.with_value_of(function, position, |machine, packer, key| {
            self.pack_canonical(machine, packer, function, key)?;
            Ok((packer.bytes != position.bytes()).then(|| Position::from_bytes(&packer.bytes)))
        });
        key.map_err(|error| self.fault(error, "`canonical`", position))
    }

    #[inline]
    fn is_canonical_proved(&self) -> bool {
        self.checked().canonical.is_none()
    }

    fn small_positions(&self) -> Vec<Position> {
        const MOST_POINTS: f64 = 64.0;
        let most = MOST_POINTS.powf(1.0 / self.fields().len() as f64) as i64;
        let side = |field: &super::Field| match field.ty {
            crate::lang::Type::Int => 0..=most,
            crate::lang::Type::Bool => 0..=1,
            _ => std::ops::RangeInclusive::new(1, 0),
        };
        let points = self.fields().iter().map(side).multi_cartesian_product().take(200);
        points.filter_map(|point| self.position_at(&point).ok().flatten()).collect()
    }

    #[inline]
    fn pass_turn(&self, position: &Position) -> Result<Option<(bool, Position)>> {
        self.pass(position)
    }

    fn size(&self, position: &Position) -> u64 {
        let size = self.with_scratch(|Scratch { space, .. }| -> Result<u64> {
            let machine = self.machine_at(space, self.fields().len(), position)?;
            let size = |(slot, field): (usize, &super::Field)| match machine.get(slot) {
                number if field.ty.is_scalar() => number.unsigned_abs(),
                list if field.ty == crate::lang::Type::ints() => {
                    let items = machine.space.arena.items(list).iter();
                    items.fold(len_of(list) as u64, |sum, item| {
                        sum.saturating_add(item.unsigned_abs())
                    })
                }
                graph if field.ty == crate::lang::Type::Graph => {
                    crate::lang::graph::size(&machine.space.arena, graph)
                }
                other => len_of(other) as u64,
            };
            Ok(self.fields().iter().enumerate().map(size).fold(0, u64::saturating_add))
        });
        size.unwrap_or(0)
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        position.heap_bytes()
    }

    #[inline]
    fn as_rules(&self) -> Option<AsRules<'_, Position>> {
        Some(AsRules { rules: self, as_position: |at| at, from_position: |at| at })
    }

    fn describe(&self, position: &Position) -> String {
        let names = self.fields().iter().map(|field| field.name.as_str());
        match self.fields_of(position) {
            Ok(fields) => assignments(names, &fields),
            Err(_) => "(too large to show)".to_owned(),
        }
    }
}
