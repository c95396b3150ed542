//! Parts that must be kept together.
//!
//! In misère play, for remoteness, and where the players have different moves, the answer for a sum
//! does not follow from the answers for its parts. So each part is reduced to its form, the bare tree of its moves, and a multiset of
//! forms is played as one position. Equal trees get one form, whatever game they come from.
//!
//! A form is seen by the player to move. Its negative is the same tree as the opponent sees it.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::Valuation;
use super::store::Interner;
use crate::budget::Budget;
use crate::error::{Error, Limit, Result};
use crate::game::{Flow, Game, Move, Sink};

/// A multiset of forms: each one's number, ascending, and how many copies there are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Compound(SmallVec<[(u32, u32); 4]>);

impl Compound {
    /// Adds copies of a form.
    pub fn add(&mut self, form: u32, copies: u64) -> Result<()> {
        let place = self.0.binary_search_by_key(&form, |&(form, _)| form).unwrap_or_else(|place| {
            self.0.insert(place, (form, 0));
            place
        });
        let count = &mut self.0[place].1;
        *count = u32::try_from(copies.saturating_add((*count).into())).map_err(|_| {
            Error::limit(Limit::Size, "too many copies of a part to keep together")
                .with_note("misère play and remoteness allow fewer than 2^32")
        })?;
        Ok(())
    }

    /// Adds copies of all that `other` holds.
    pub fn add_all(&mut self, other: &Self, copies: u64) -> Result<()> {
        let times = |count: u32| copies.saturating_mul(count.into());
        other.0.iter().try_for_each(|&(form, count)| self.add(form, times(count)))
    }

    /// Each form, with its number of copies.
    pub fn parts(&self) -> impl Iterator<Item = (u32, u32)> {
        self.0.iter().copied()
    }

    /// Reports the moves in each part, where `options` gives what the moves of a form leave.
    pub(super) fn moves<'a, I: Iterator<Item = Result<Cow<'a, Self>>>>(
        &self,
        options: impl Fn(u32) -> I,
        sink: &mut impl Sink<Self>,
    ) -> Flow {
        for (place, &(form, count)) in self.0.iter().enumerate() {
            let mut rest = self.clone();
            rest.0[place].1 -= 1;
            if count == 1 {
                rest.0.remove(place);
            }
            for option in options(form) {
                let mut next = Self(SmallVec::from_slice(&rest.0));
                next.add_all(&*option?, 1)?;
                sink.push(Move::to(&next))?;
            }
        }
        Ok(())
    }

    pub(super) fn heap_bytes(&self) -> usize {
        if self.0.spilled() { size_of_val(&self.0[..]) } else { 0 }
    }
}

/// The number of a [`Compound`] in its [`Forms`]. As an option it also says who may move to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CompoundId {
    number: u32,
    /// 1 for the player to move alone, -1 for the opponent alone, and 0 for both.
    side: i8,
}

/// The forms met so far. As a valuation it finds them; as a game it plays their sums.
pub(crate) struct Forms {
    /// The distinct options of each form.
    options: Interner<Vec<CompoundId>>,
    negatives: Vec<u32>,
    /// Whether any form has a move that only one player may make.
    is_partisan: bool,
    /// How many moves were gone through to find them.
    option_count: u64,
    compounds: Interner<Compound>,
}

impl Forms {
    pub fn new(budget: &Budget) -> Self {
        let (options, compounds) = (Interner::new(budget), Interner::new(budget));
        Self { options, negatives: Vec::new(), is_partisan: false, option_count: 0, compounds }
    }

    /// How many forms there are. Each has a higher number than those that its moves leave.
    pub fn len(&self) -> usize {
        self.options.len()
    }

    pub fn option_count(&self) -> u64 {
        self.option_count
    }

    pub fn is_partisan(&self) -> bool {
        self.is_partisan
    }

    /// What each move of a form leaves, if both players have the same moves.
    pub fn options(&self, form: u32) -> impl Iterator<Item = &Compound> {
        self.options.get(form).iter().map(|option| self.compounds.get(option.number))
    }

    /// The sum of these compounds, each with its number of copies.
    pub fn sum(&self, parts: impl IntoIterator<Item = (CompoundId, u64)>) -> Result<Compound> {
        let mut sum = Compound::default();
        for (part, copies) in parts {
            sum.add_all(self.compounds.get(part.number), copies)?;
        }
        Ok(sum)
    }

    /// The same sum as the opponent sees it.
    pub fn negative(&self, sum: &Compound) -> Compound {
        let negated = sum.0.iter().map(|&(form, count)| (self.negatives[form as usize], count));
        let mut negative = Compound(negated.collect());
        negative.0.sort_unstable();
        negative
    }

    fn number(&mut self, compound: Compound) -> Result<CompoundId> {
        let number = self.compounds.intern(Cow::Owned(compound), Compound::heap_bytes)?;
        Ok(CompoundId { number, side: 0 })
    }

    fn form(&mut self, mut options: Vec<CompoundId>) -> Result<u32> {
        options.sort_unstable();
        options.dedup();
        options.shrink_to_fit();
        self.options.intern(Cow::Owned(options), |list| size_of_val(&list[..]))
    }
}

impl Valuation for Forms {
    type Value = CompoundId;
    const SPLITS: bool = true;

    fn position(
        &mut self,
        options: &[CompoundId],
        _: impl FnOnce() -> Result<i64>,
    ) -> Result<CompoundId> {
        let mut alone = Compound::default();
        // A part with no move changes no sum.
        if options.is_empty() {
            return self.number(alone);
        }
        self.option_count += options.len() as u64;
        self.is_partisan |= options.iter().any(|option| option.side != 0);
        let mut negated = Vec::new();
        for option in if self.is_partisan { options } else { &[] } {
            let negative = self.number(self.negative(self.compounds.get(option.number)))?;
            negated.push(CompoundId { side: -option.side, ..negative });
        }
        let form = self.form(options.to_vec())?;
        let negative = if self.is_partisan { self.form(negated)? } else { form };
        self.negatives.resize(self.options.len(), 0);
        (self.negatives[form as usize], self.negatives[negative as usize]) = (negative, form);
        alone.add(form, 1)?;
        self.number(alone)
    }

    fn show(_: CompoundId) -> String {
        "one tree of moves".into()
    }

    fn split(&mut self, parts: &[(CompoundId, u64)]) -> Result<CompoundId> {
        self.number(self.sum(parts.iter().copied())?)
    }

    fn after(option: CompoundId, side: i64) -> CompoundId {
        CompoundId { side: side.signum() as i8, ..option }
    }
}

impl Game for Forms {
    type Position = Compound;

    fn moves(&self, position: &Compound, sink: &mut impl Sink<Compound>) -> Flow {
        let options = |form| {
            let own = self.options.get(form).iter().filter(|option| option.side >= 0);
            own.map(|option| Ok(Cow::Borrowed(self.compounds.get(option.number))))
        };
        if !self.is_partisan {
            return position.moves(options, sink);
        }
        position.moves(options, &mut |next: Move<'_, Compound>| {
            sink.to(self.negative(&next.distinct_parts()[0]))
        })
    }

    fn is_canonical_proved(&self) -> bool {
        true
    }

    fn heap_bytes(&self, position: &Compound) -> usize {
        position.heap_bytes()
    }
}

/// The sums of forms when only the winner matters, so that two Nim heaps of size 1 cancel.
pub(crate) struct Sums<'a>(pub &'a Forms);

impl Game for Sums<'_> {
    type Position = Compound;

    fn moves(&self, position: &Compound, sink: &mut impl Sink<Compound>) -> Flow {
        self.0.moves(position, sink)
    }

    fn canonical(&self, position: &Compound) -> Result<Option<Compound>> {
        // The first form to be met can move only to the end, so it is that heap.
        Ok(match position.0[..] {
            [(0, count @ 2..), ref rest @ ..] if !self.0.is_partisan => {
                let odd = (count % 2 == 1).then_some((0, 1));
                Some(Compound(odd.into_iter().chain(rest.iter().copied()).collect()))
            }
            _ => None,
        })
    }

    fn is_canonical_proved(&self) -> bool {
        true
    }

    fn heap_bytes(&self, position: &Compound) -> usize {
        position.heap_bytes()
    }
}

/// A game as [`Forms`] takes it: a position has the moves of both players, and keeps its turn.
/// The score of a move is its side.
pub(crate) struct BothSides<'a, G>(pub &'a G);

impl<G: Game> Game for BothSides<'_, G> {
    type Position = G::Position;

    fn moves(&self, position: &G::Position, sink: &mut impl Sink<G::Position>) -> Flow {
        let game = self.0;
        let Some((player, passed)) = game.pass_turn(position)? else {
            return game.moves(position, &mut |next: Move<'_, _>| sink.push(next.with_score(0)));
        };
        for (from, mover, side) in [(position, player, 1), (&passed, !player, -1)] {
            game.moves(from, &mut |next: Move<'_, G::Position>| {
                let seen_by_player =
                    |(part, copies): (&G::Position, u64)| match game.pass_turn(part)? {
                        Some((follower, back)) if follower != mover => {
                            Ok((if side == 1 { back } else { part.clone() }, copies))
                        }
                        _ => Err(Error::bad_input(format!(
                            "the move from {} to {} does not pass the turn",
                            game.describe(from),
                            game.describe(part)
                        ))),
                    };
                let (parts, copies): (Vec<_>, Vec<_>) =
                    next.parts().map(seen_by_player).collect::<Result<_>>()?;
                sink.push(Move::split(&parts).with_copies(&copies).with_score(side))
            })?;
        }
        Ok(())
    }

    fn canonical(&self, position: &G::Position) -> Result<Option<G::Position>> {
        self.0.canonical(position)
    }

    fn is_canonical_proved(&self) -> bool {
        self.0.is_canonical_proved()
    }

    fn small_positions(&self) -> Vec<G::Position> {
        self.0.small_positions()
    }

    fn heap_bytes(&self, position: &G::Position) -> usize {
        self.0.heap_bytes(position)
    }

    fn describe(&self, position: &G::Position) -> String {
        self.0.describe(position)
    }
}
