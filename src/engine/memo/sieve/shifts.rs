//! The moves that can be turned round: those that take the same amounts from every position.

use smallvec::SmallVec;

use super::bits::BitBox;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Game, Play, Region, Stop, for_each_move};
use crate::lang::{Linear, Machine, Workspace, finished, polyhedron};
use crate::rules::linear::position_bounds;
use crate::rules::persistence::{Persistence, bindings};
use crate::rules::{FieldType, Rule, Rules};

type ShiftVector = SmallVec<[i64; 4]>;

/// The rules' loops may take this many turns, and two more for each point of the box.
const FREE_TURNS: u64 = 1 << 16;

/// A *shift* is what a move takes from each field. It is a move between any two positions of a box
/// from zero that differ by it.
pub(crate) struct Shifts {
    pub(super) rules: Rules,
    /// The bounds that hold at exactly the positions.
    pub(super) positions: Vec<Linear>,
    /// A bit for each shift, as if it were a point.
    pub(super) set: BitBox,
    pub(super) count: u64,
    /// The least shift of each rule.
    pub(super) smallest: Vec<ShiftVector>,
    is_whole: bool,
}

impl Shifts {
    /// Those in the box from zero to the far corner of `region`, unless there are none.
    pub fn of(rules: &Rules, region: &Region, budget: &Budget) -> Result<Option<Self>> {
        let is_natural = rules.fields().iter().all(|field| field.kind != FieldType::Int);
        let is_suited =
            is_natural && !rules.splits() && matches!(rules.play(), Play::Normal | Play::Misere);
        let width = rules.fields().len();
        let persistent: Vec<_> =
            rules.checked().rules.iter().map(|rule| Persistence::of(rule, width)).collect();
        let Some(positions) =
            position_bounds(rules).filter(|_| is_suited && persistent.iter().any(Option::is_some))
        else {
            return Ok(None);
        };
        let corner: ShiftVector = region.sides().iter().map(|side| *side.end()).collect();
        let least: ShiftVector = (0..width)
            .map(|field| polyhedron::least(&positions, &Linear::variable(field)).max(0))
            .collect();
        // What fails on a small position, such as a logarithm of 0, fails on the least.
        let first_moves = rules.position_at(&least).and_then(|first| {
            first.iter().try_for_each(|first| for_each_move(rules, first, |_| Err(Stop::Enough)))
        });
        let Some(set) = first_moves.ok().and(BitBox::new(&corner, budget)?) else {
            return Ok(None);
        };
        let mut turns = FREE_TURNS + 2 * set.region.volume();
        let mut shifts = Self {
            rules: rules.clone(),
            positions,
            set,
            count: 0,
            smallest: Vec::new(),
            is_whole: true,
        };
        let checked = rules.checked();
        let mut space = Workspace::new(&checked.program.constants, budget)?;
        for (rule, persistence) in checked.rules.iter().zip(persistent) {
            let mut machine = Machine::new(&mut space, &checked.program.functions, checked.slots);
            let listed = persistence.map(|persistence| {
                shifts.add(rule, &persistence, &mut machine, [&least, &corner], &mut turns)
            });
            shifts.is_whole &= match listed {
                Some(Err(error)) if error.is_halt() => return Err(error),
                // The engine meets a fault only if it reaches that move, and then names it.
                listed => matches!(listed, Some(Ok(true))),
            };
        }
        Ok((shifts.count > 0).then_some(shifts))
    }

    /// Whether the game has no other moves.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// Adds a rule's shifts, and tells whether it has no other moves. Since its moves persist, the
    /// corner has them all, and one that the least possible position has, every position has.
    fn add(
        &mut self,
        rule: &Rule,
        persistence: &Persistence,
        machine: &mut Machine,
        [least, corner]: [&[i64]; 2],
        turns: &mut u64,
    ) -> Result<bool> {
        let (mut shift, mut surplus) =
            (ShiftVector::from_slice(corner), ShiftVector::from_slice(corner));
        let mut smallest: Option<ShiftVector> = None;
        corner.iter().enumerate().for_each(|(field, &at)| machine.set(field, at));
        let is_whole = finished(bindings(machine, &rule.clauses, turns, &mut |machine| {
            for (field, target) in rule.parts[0].fields.iter().enumerate() {
                let left = machine.eval(target)?;
                (shift[field], surplus[field]) =
                    (corner[field].saturating_sub(left), left.saturating_sub(least[field]));
            }
            if surplus.iter().any(|&surplus| surplus < 0) {
                return Ok(());
            }
            let takes =
                shift.iter().all(|&taken| taken >= 0) && shift.iter().any(|&taken| taken > 0);
            if !takes || !persistence.holds_below(machine, rule, &surplus)? {
                return Err(Stop::Enough);
            }
            self.count += u64::from(self.set.insert(&shift));
            if smallest.as_ref().is_none_or(|smallest| shift < *smallest) {
                smallest = Some(shift.clone());
            }
            Ok(())
        }))?;
        self.smallest.extend(smallest);
        Ok(is_whole)
    }
}
