//! What is known of each position, and the stack of those that wait to be solved.

use smallvec::smallvec;

#[cfg(feature = "jit")]
use super::grid::Grid;
use super::kept::Kept;
use super::keyed::{Keyed, Record};
use super::marks::Marks;
use super::points::Points;
use super::{Key, State, WAITING};
use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::game::Region;
use crate::lang::{Word, Workspace};
#[cfg(feature = "jit")]
use crate::rules::Packer;
use crate::rules::{Position, Rules};

pub(crate) struct ValueStore {
    pub rules: Rules,
    pub marks: Marks,
    pub space: Workspace,
    /// The keys of the positions that wait, one after another.
    pub stack: Vec<Word>,
    store: Storage,
    /// How many positions have been solved.
    pub(super) solved: u64,
    pub budget: Budget,
    memory: Reservation,
}

/// Where the states are, which also decides what a key is.
enum Storage {
    Points(Points),
    Records(Records),
}

/// For positions that are not made of integers. A key is one word: the position's record.
struct Records {
    keyed: Keyed,
    /// `None` if a move may split.
    kept: Option<Kept>,
    #[cfg(feature = "jit")]
    packer: Packer,
}

impl ValueStore {
    pub(super) fn new(rules: &Rules, budget: &Budget) -> Result<Self> {
        let store = match rules.has_scalar_state() {
            true => Storage::Points(Points::new(rules, budget)),
            false => Storage::Records(Records {
                keyed: Keyed::new(budget),
                kept: (!rules.splits()).then(|| Kept::new(budget)),
                #[cfg(feature = "jit")]
                packer: Packer::default(),
            }),
        };
        Ok(Self {
            rules: rules.clone(),
            marks: Marks::new(budget),
            space: Workspace::new(&rules.checked().program.constants, budget)?,
            stack: Vec::new(),
            store,
            solved: 0,
            budget: budget.clone(),
            memory: budget.empty_reservation(),
        })
    }

    /// The key of a position that is in its `canonical` form.
    pub(super) fn key(&mut self, position: &Position) -> Result<Key> {
        match &mut self.store {
            Storage::Points(points) => points.key(&mut self.space.arena, position.bytes()),
            Storage::Records(records) => {
                Ok(smallvec![records.keyed.intern(position.bytes())?.into()])
            }
        }
    }

    pub(super) fn position(&mut self, key: &[Word]) -> Result<Position> {
        match &mut self.store {
            Storage::Points(points) => points.position(&self.space.arena, key),
            Storage::Records(records) => Ok(Position::from_bytes(records.keyed.key(record(key)))),
        }
    }

    #[inline]
    pub(super) fn state(&mut self, key: &[Word]) -> Result<State> {
        match &mut self.store {
            Storage::Points(points) => points.state(&self.space.arena, key),
            Storage::Records(records) => Ok(records.keyed.get(record(key))),
        }
    }

    #[inline]
    pub(super) fn set(&mut self, key: &[Word], state: State) -> Result<()> {
        if let Ok(value) = usize::try_from(state) {
            self.marks.admit(value)?;
        }
        match &mut self.store {
            Storage::Points(points) => {
                let in_use = || self.solved + (self.stack.len() / key.len()) as u64;
                points.set(&mut self.space.arena, key, state, in_use)?;
            }
            Storage::Records(records) => records.keyed.set(record(key), state),
        }
        Ok(())
    }

    /// Lays out a grid for about `cells` points of a box, if that is worth it.
    pub(super) fn expect(&mut self, region: &Region, cells: u64) -> Result<()> {
        let Storage::Points(points) = &mut self.store else { return Ok(()) };
        points.cover(&mut self.space.arena, region.clone(), cells, false)
    }

    /// How soon to solve an option. The farthest point, or the lightest structure, tends to be
    /// nearest the game's end.
    pub(super) fn urgency(&self, option: &[Word], from: &[Word]) -> u64 {
        match &self.store {
            Storage::Points(_) => {
                let distances = option.iter().zip(from).map(|(to, from)| to.abs_diff(*from));
                distances.fold(0, u64::saturating_add)
            }
            Storage::Records(records) => {
                let bytes = records.keyed.key(record(option));
                !bytes.iter().map(|&byte| 1 + u64::from(byte)).sum::<u64>()
            }
        }
    }

    #[inline]
    pub(super) fn push(&mut self, key: &[Word]) -> Result<()> {
        self.memory.grow(&mut self.stack, key.len())?;
        self.stack.extend(key.iter().copied());
        Ok(())
    }

    /// Gets ready for the options of an unsolved position in this state, and tells whether it
    /// must run to list them.
    #[inline]
    pub(super) fn open(&mut self, state: State) -> Result<bool> {
        match self.store.kept() {
            Some((kept, _)) if state == WAITING => kept.open().map(|()| true),
            kept => Ok(kept.is_none()),
        }
    }

    /// The state of an option, which is stacked if it has no value yet. One that is kept counts
    /// as waiting, since [`close`](Self::close) marks it.
    #[inline]
    pub(super) fn option(&mut self, key: &[Word]) -> Result<State> {
        let state = self.state(key)?;
        if state < 0 {
            self.push(key)?;
        }
        match self.store.kept() {
            Some((kept, _)) => kept.push(record(key)).map(|()| WAITING),
            None => Ok(state),
        }
    }

    /// Completes the marks of the position opened last, all of whose options are solved.
    #[inline]
    pub(super) fn close(&mut self) {
        if let Some((kept, keyed)) = self.store.kept() {
            kept.close(keyed, &mut self.marks);
        }
    }

    /// Gives up on all that waits, and hands over its keys.
    pub(super) fn abandon(&mut self) -> Vec<Word> {
        if let Some((kept, _)) = self.store.kept() {
            kept.clear();
        }
        std::mem::take(&mut self.stack)
    }
}

impl Storage {
    #[inline]
    fn kept(&mut self) -> Option<(&mut Kept, &mut Keyed)> {
        match self {
            Self::Records(Records { kept: Some(kept), keyed, .. }) => Some((kept, keyed)),
            _ => None,
        }
    }
}

#[inline]
fn record(key: &[Word]) -> Record {
    key[0] as Record
}

/// What compiled code needs.
#[cfg(feature = "jit")]
impl ValueStore {
    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        match &self.store {
            Storage::Points(points) => points.grid.as_ref(),
            Storage::Records(_) => None,
        }
    }

    /// Puts the fields of a position into `words`, and what they point to into an empty arena.
    #[inline]
    pub fn load_fields(&mut self, key: &[Word], words: &mut [Word]) -> Result<()> {
        self.space.arena.reset(self.rules.checked().program.constants.len());
        let Storage::Records(records) = &self.store else {
            words.iter_mut().zip(key).for_each(|(word, field)| *word = *field);
            return Ok(());
        };
        let packed = records.keyed.key(record(key));
        Packer::unpack(&mut self.space.arena, self.rules.fields(), packed, words)
    }

    /// The state of an option by its fields, or `None` if they make no position. Integer fields
    /// must be a position's and in their `canonical` form already.
    #[inline]
    pub fn look_up(&mut self, fields: &[Word]) -> Result<Option<State>> {
        let Self { rules, space, store: Storage::Records(Records { keyed, kept, packer }), .. } =
            self
        else {
            return self.option(fields).map(Some);
        };
        let Some(Kept { batch, .. }) = kept else {
            if !rules.pack_key(space, packer, fields)? {
                return Ok(None);
            }
            let record = keyed.intern(&packer.bytes)?;
            return self.option(&[record.into()]).map(Some);
        };
        if rules.checked().valid.is_none() && rules.checked().canonical.is_none() {
            if !batch.packer.append(&space.arena, rules.fields(), fields)? {
                return Ok(None);
            }
        } else if rules.pack_key(space, packer, fields)? {
            batch.packer.bytes.extend_from_slice(&packer.bytes);
        } else {
            return Ok(None);
        }
        batch.end_key();
        if batch.is_full() {
            self.settle_batch()?;
        }
        Ok(Some(WAITING))
    }

    /// Looks up the kept options that compiled code has listed, and stacks those without a value.
    #[inline]
    pub(super) fn settle_batch(&mut self) -> Result<()> {
        let Some((kept, keyed)) = self.store.kept() else { return Ok(()) };
        let options = kept.push_batch(keyed)?;
        self.memory.grow(&mut self.stack, options.len())?;
        let unsolved = options.iter().filter(|&&record| keyed.get(record) < 0);
        self.stack.extend(unsolved.map(|&record| Word::from(record)));
        Ok(())
    }
}
