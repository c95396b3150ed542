//! The conditions of a proof. Only this file makes a [`Proof`], and it believes nothing that it is given.
//!
//! On a domain that play never leaves, with no fault and no endless play, just one function is the
//! mex of its own values at each position's options. So a law that is, is the true one.

use std::sync::Arc;

use super::moves::MoveRelation;
use super::{Attempt, GameAutomata, Obstacle, PartRole};
use crate::automata::{Automaton, LinearTerm, Logic, Readout, Track};
use crate::error::Result;

/// As outputs, the set of just the value 0 and that of just 1.
pub(super) const LOST: u64 = 1;
pub(super) const WON: u64 = 2;

/// How an automaton gives a position's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    /// Its output is [`LOST`] or [`WON`].
    Outcomes,
    /// Its output is `1 << value`.
    Outputs,
    /// It accepts the position with its value on a last track.
    Track(Readout),
}

#[derive(Clone, Debug)]
pub(crate) struct AutomaticLaw {
    pub automaton: Automaton,
    pub encoding: Encoding,
    /// The XOR of the values of all smaller heaps, for moves that leave a range of them.
    pub prefix: Option<Automaton>,
}

/// "Take up to f(n)", where f starts at 0 and rises by 0 or 1. By Levine's recurrence the value of
/// n is f(n) where f rises, and elsewhere that of n - f(n) - 1.
#[derive(Clone, Debug)]
pub(crate) struct MaximumNim {
    pub heap: Track,
    pub take: Track,
    /// f, from `heap` to `take`.
    pub largest_take: Automaton,
    /// The least heap, and those where f rises.
    pub rises: Automaton,
}

#[derive(Clone, Debug)]
pub(crate) enum ProvedLaw {
    Automatic(AutomaticLaw),
    MaximumNim(MaximumNim),
}

/// The greatest of 0 and some terms in the coordinates.
#[derive(Clone, Debug)]
pub(crate) struct Rank(pub Vec<LinearTerm>);

/// A game on a domain that holds the options of its members, where no rule faults and play ends.
#[derive(Clone, Debug)]
pub(crate) struct ClosedGame {
    game: Arc<GameAutomata>,
    domain: Automaton,
    /// Each move lowers one of them, and raises no earlier one.
    ranks: Vec<Rank>,
}

/// A law that holds on the whole domain of a game.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    closed: ClosedGame,
    law: ProvedLaw,
}

/// Where a law is not the mex of its values at the options, and what that mex is.
pub(super) struct Discrepancy {
    pub wrong: Automaton,
    pub mex: Automaton,
}

impl Proof {
    pub fn closed(&self) -> &ClosedGame {
        &self.closed
    }

    pub fn law(&self) -> &ProvedLaw {
        &self.law
    }
}

impl Rank {
    /// The pairs in which one copy has a higher rank than the other.
    pub(super) fn exceeds(
        &self,
        game: &GameAutomata,
        pairs: &Automaton,
        [high, low]: [u32; 2],
    ) -> Result<Automaton> {
        let is_natural = |term: &LinearTerm| {
            term.parts().map(|part| part.2).chain([&term.constant]).all(|n| *n >= 0.into())
        };
        let zero = (!self.0.iter().any(is_natural)).then(LinearTerm::default);
        let terms = |copy| {
            let rename = game.coordinates.renaming(0, copy);
            self.0.iter().chain(&zero).map(move |term| term.renamed(&rename))
        };
        terms(high).try_fold(game.logic().truth(false)?, |all, own| {
            let above = |pairs: Automaton, other| pairs.and(&game.logic().less(&other, &own)?);
            all.or(&terms(low).try_fold(pairs.clone(), above)?)
        })
    }
}

/// The pairs in which copy 1 has lower ranks than copy 0, in dictionary order.
fn descending(game: &GameAutomata, ranks: &[Rank], pairs: &Automaton) -> Result<Automaton> {
    let (mut lower, mut tied) = (game.logic().truth(false)?, pairs.clone());
    for rank in ranks {
        let falls = rank.exceeds(game, &tied, [0, 1])?;
        tied = tied.minus(&falls)?.minus(&rank.exceeds(game, &tied, [1, 0])?)?;
        lower = lower.or(&falls)?;
    }
    Ok(lower)
}

/// The XORs of a member of one set with a member of the other.
fn nim_sums(left: u64, right: u64) -> u64 {
    let members = |set: u64| {
        let rests = std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(u64::trailing_zeros)
    };
    members(left)
        .flat_map(|a| members(right).map(move |b| 1 << (a ^ b)))
        .fold(0, |all, bit| all | bit)
}

impl ClosedGame {
    /// `None` unless the domain and the ranks are what they should be.
    pub(super) fn new(
        game: &Arc<GameAutomata>,
        domain: &Automaton,
        ranks: &[Rank],
    ) -> Result<Option<Self>> {
        assert!(domain.tracks().iter().all(|track| game.coordinates.tracks(0).contains(track)));
        let domain = game.region.and(domain)?;
        let edges = game.edges.and(&domain)?;
        for hazard in &game.hazards {
            if hazard.when.meets(&domain)? {
                return Ok(None);
            }
        }
        let is_closed = edges.is_within(&game.coordinates.copied(&domain, 1))?;
        let is_sound = is_closed && edges.is_within(&descending(game, ranks, &edges)?)?;
        Ok(is_sound.then(|| Self { game: Arc::clone(game), domain, ranks: ranks.into() }))
    }

    pub fn game(&self) -> &Arc<GameAutomata> {
        &self.game
    }

    pub fn domain(&self) -> &Automaton {
        &self.domain
    }

    pub fn ranks(&self) -> &[Rank] {
        &self.ranks
    }

    pub fn logic(&self) -> &Logic {
        self.game.logic()
    }

    /// The positions that rank above one of these.
    pub(super) fn above(&self, positions: &Automaton) -> Result<Automaton> {
        let coordinates = &self.game.coordinates;
        let pairs = self.domain.and(&coordinates.copied(positions, 1))?;
        descending(&self.game, &self.ranks, &pairs)?.onto(&coordinates.tracks(0))
    }

    /// The proof of a law, or where it fails.
    pub(super) fn certify(&self, law: &AutomaticLaw) -> Attempt<Result<Proof, Discrepancy>> {
        let (coordinates, logic) = (&self.game.coordinates, self.logic());
        if self.game.splits() && (self.game.is_misere || law.encoding == Encoding::Outcomes) {
            return Err(Obstacle::unsupported(
                "in misère play a split's outcome does not follow from its parts",
            ));
        }
        assert!(!self.game.is_misere || law.encoding == Encoding::Outcomes);
        let (value, region) = (coordinates.value_track(0), self.with_remainder(&self.domain)?);
        let answers = match law.encoding {
            Encoding::Track(Readout::Place) => self.domain.and(&logic.marker(value)?)?,
            Encoding::Track(_) => self.domain.and(&logic.universe([value])?)?,
            _ => self.domain.clone(),
        };
        let law = AutomaticLaw { automaton: law.automaton.and(&answers)?, ..law.clone() };
        let is_own = |track| answers.tracks().contains(track) || region.tracks().contains(track);
        assert!(law.automaton.tracks().iter().all(is_own), "a law reads only its position");
        if self.game.leaves_ranges() && !self.has_prefix(&law)? {
            return Err(Obstacle::unsupported(
                "no automaton was found for the XOR of a range of heaps",
            ));
        }
        let mut options = logic.truth(false)?;
        for moves in &self.game.moves {
            let moves = self.with_remainders(moves, &region)?;
            options = options.or(&self.values_left(&law, &moves, false)?)?;
        }
        let mex = match law.encoding {
            Encoding::Track(_) => {
                let (missing, less) =
                    (answers.and(&region)?.minus(&options)?, coordinates.value_track(1));
                let later =
                    missing.moved(value, less).and(&logic.less(&less.into(), &value.into())?)?;
                missing.minus(&later.exists(&|track| track == less)?)?
            }
            encoding => region.combine(&options, &|inside, options| match encoding {
                _ if inside == 0 => 0,
                Encoding::Outputs => 1u64.checked_shl(options.trailing_ones()).unwrap_or(0),
                _ if options & LOST != 0 || options == 0 && self.game.is_misere => WON,
                _ => LOST,
            })?,
        };
        let position = |answered: &Automaton| answered.exists(&|track| track == value);
        let differing =
            law.automaton.and(&region)?.combine(&mex, &|own, mex| (own != mex).into())?;
        let wrong = position(&differing)?.or(&region.minus(&position(&mex)?)?)?;
        Ok(match wrong.is_empty() {
            true => Ok(Proof { closed: self.clone(), law: ProvedLaw::Automatic(law) }),
            false => Err(Discrepancy { wrong, mex }),
        })
    }

    /// The values that the moves leave, as outputs or on the value's track. Unless `keeps_parts`,
    /// only the position remains of the other tracks.
    pub(super) fn values_left(
        &self,
        law: &AutomaticLaw,
        moves: &MoveRelation,
        keeps_parts: bool,
    ) -> Attempt<Automaton> {
        let (coordinates, logic) = (&self.game.coordinates, self.logic());
        let [sum, so_far, added] = [0, 1, 2].map(|copy| coordinates.value_track(copy));
        let mut left = match (law.encoding, moves.parts.is_empty()) {
            (Encoding::Track(Readout::Place), true) => {
                moves.relation.and(&logic.spelled(sum, &[1])?)?
            }
            (Encoding::Track(_), true) => moves.relation.and(&logic.spelled(sum, &[])?)?,
            (_, true) if self.game.is_misere => moves.relation.map(&|_| WON)?,
            _ => moves.relation.clone(),
        };
        for (copy, role) in (1..).zip(&moves.parts) {
            let own = if *role == PartRole::Position {
                Some(&law.automaton)
            } else {
                law.prefix.as_ref()
            };
            let part = coordinates.copied(own.expect("the prefix was checked"), copy);
            let with_part = match (law.encoding, copy) {
                (Encoding::Track(_), 1) => left.and(&part)?,
                (Encoding::Track(Readout::Value), _) if logic.numeration.as_base() == Some(2) => {
                    let xor = logic.digitwise([so_far, added, sum], &|a, b| a ^ b)?;
                    left.moved(sum, so_far)
                        .and(&part.moved(sum, added).and(&xor)?.exists(&|t| t == added)?)?
                }
                (Encoding::Track(_), _) => {
                    return Err(Obstacle::unsupported(
                        "only base 2 can XOR values that have no bound",
                    ));
                }
                _ => left.combine(&part, &nim_sums)?,
            };
            left = with_part
                .exists(&|t| t == so_far || !keeps_parts && coordinates.is_in_copy(t, copy))?;
        }
        Ok(left)
    }

    /// Whether the law's prefix is 0 at 0, and takes in each heap's value in turn.
    fn has_prefix(&self, law: &AutomaticLaw) -> Attempt<bool> {
        let (coordinates, logic) = (&self.game.coordinates, self.logic());
        let Some(prefix) = law.prefix.as_ref().filter(|_| coordinates.remainder.is_none()) else {
            return Ok(false);
        };
        let [heap, before, last] = [0, 1, 2].map(|copy| coordinates.field_tracks(copy)[0]);
        assert!(prefix.tracks().iter().all(|&t| t == heap || t == coordinates.value_track(0)));
        let needed = logic.less(&heap.into(), &LinearTerm::from(before).offset(2))?;
        let needed = needed.and(&coordinates.copied(&self.domain, 1))?.onto(&[heap])?;
        let step = needed.and(&logic.equal(&heap.into(), &LinearTerm::from(before).offset(1))?)?;
        let is_position = coordinates.copied(&self.domain, 1);
        let steps = [
            (logic.spelled(heap, &[])?, &[][..]),
            (step.minus(&is_position)?, &[PartRole::Boundary]),
            (
                step.and(&is_position)?.and(&logic.equal(&before.into(), &last.into())?)?,
                &[PartRole::Boundary, PartRole::Position],
            ),
        ];
        let mut expected = logic.truth(false)?;
        for (relation, parts) in steps {
            expected = expected.or(&self.values_left(
                law,
                &MoveRelation { relation, parts: parts.into() },
                false,
            )?)?;
        }
        Ok(prefix.and(&needed)?.combine(&expected, &|own, due| (own != due).into())?.is_empty())
    }

    /// The positions with each remainder that could be theirs, as far as linear terms can tell.
    /// The true one is among them, so what holds for all of these holds for it.
    pub fn with_remainder(&self, positions: &Automaton) -> Attempt<Automaton> {
        let (coordinates, logic) = (&self.game.coordinates, self.logic());
        let Some([dividend, divisor]) = &coordinates.remainder else {
            return Ok(positions.clone());
        };
        let reads_only = |term: &LinearTerm, tracks: Vec<Track>| {
            term.is_arithmetic() && term.tracks().all(|track| tracks.contains(&track))
        };
        if !reads_only(dividend, coordinates.tracks(0))
            || !reads_only(divisor, coordinates.param_tracks())
            || !positions.is_within(&logic.less(&0.into(), divisor)?)?
        {
            return Err(Obstacle::unsupported(
                "the prover can divide by a number with no small bound only if params decide it, and it is positive",
            ));
        }
        let rest = LinearTerm::from(coordinates.remainder_track(0));
        let multiple = dividend.minus(&rest);
        let far =
            [1, -1].map(|sign| logic.less(&divisor.times(2).offset(-1), &multiple.times(sign)));
        let near = [-1, 0, 1].map(|quotient| logic.equal(&multiple, &divisor.times(quotient)));
        let possible =
            far.into_iter().chain(near).try_fold(logic.truth(false)?, |all, one| all.or(&one?))?;
        Ok(positions.and(&logic.less(&rest, divisor)?)?.and(&possible)?)
    }

    /// The moves from a region, with the remainder of each part worked out from the position's.
    fn with_remainders(&self, moves: &MoveRelation, region: &Automaton) -> Attempt<MoveRelation> {
        let (coordinates, logic) = (&self.game.coordinates, self.logic());
        let mut relation = moves.relation.and(region)?;
        let Some([dividend, divisor]) = &coordinates.remainder else {
            return Ok(MoveRelation { relation, parts: moves.parts.clone() });
        };
        for copy in 1..=moves.parts.len() as u32 {
            let [own, next] = [0, copy].map(|copy| coordinates.remainder_track(copy));
            let change = dividend.renamed(&coordinates.renaming(0, copy)).minus(dividend);
            let carried = LinearTerm::from(next).minus(&own.into()).minus(&change);
            let within = relation.and(&logic.less(&next.into(), divisor)?)?;
            let followed = (-2..=2).try_fold(logic.truth(false)?, |all, quotient| {
                all.or(&within.and(&logic.equal(&carried, &divisor.times(quotient))?)?)
            })?;
            if !relation.is_within(&followed.exists(&|track| track == next)?)? {
                return Err(Obstacle::unsupported(
                    "a move can change the claim's quotient by more than two",
                ));
            }
            relation = followed;
        }
        Ok(MoveRelation { relation, parts: moves.parts.clone() })
    }

    /// The proof that this is Maximum Nim, if it is.
    pub(super) fn as_maximum_nim(&self) -> Result<Option<Proof>> {
        let (game, logic) = (&self.game, self.logic());
        let is_plain = game.moves.iter().all(|moves| moves.parts == [PartRole::Position]);
        if game.is_misere
            || !is_plain
            || game.coordinates.count() != 1
            || game.coordinates.leaves.len() != 1
        {
            return Ok(None);
        }
        let [heap, other] = [0, 1].map(|copy| game.coordinates.field_tracks(copy)[0]);
        let [take, other_take] = [0, 1].map(|copy| game.coordinates.value_track(copy));
        let is_after = |one: Track, before: Track| {
            logic.equal(&one.into(), &LinearTerm::from(before).offset(1))
        };
        let edges = game.edges.and(&self.domain)?;
        let takes =
            edges.and(&logic.equal(&LinearTerm::from(other).plus(&take.into()), &heap.into())?)?;
        let takes =
            takes.onto(&[heap, take])?.or(&self.domain.and(&logic.spelled(take, &[])?)?)?;
        let not_largest =
            takes.moved(take, other_take).and(&is_after(other_take, take)?)?.onto(&[heap, take])?;
        let largest_take = takes.minus(&not_largest)?;

        let before =
            largest_take.moved(take, other_take).moved(heap, other).and(&is_after(heap, other)?)?;
        let steps = largest_take.and(&before.onto(&[heap, other_take])?)?;
        let level = steps.and(&logic.equal(&take.into(), &other_take.into())?)?;
        let first = self.domain.minus(&steps.onto(&[heap])?)?;
        let holds = edges.is_within(&logic.less(&other.into(), &heap.into())?)?
            && not_largest.is_within(&takes)?
            && steps.minus(&level)?.is_within(&is_after(take, other_take)?)?
            && first.count()? == Some(1u8.into());
        let rises = self.domain.minus(&level.onto(&[heap])?)?;
        let law = ProvedLaw::MaximumNim(MaximumNim { heap, take, largest_take, rises });
        Ok(holds.then(|| Proof { closed: self.clone(), law }))
    }
}
