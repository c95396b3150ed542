//! What is known of each position, and the look-up of the moves of the one in hand.

use smallvec::smallvec;

#[cfg(feature = "jit")]
use super::batch::Batch;
use super::combine::{Accumulator, Combiner};
use super::grid::Grid;
use super::keyed::{Keyed, Record};
use super::marks::Marks;
use super::points::Points;
use super::{Key, State};
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Limit, Result};
use crate::game::{Game, Region};
use crate::lang::{Word, Workspace};
use crate::rules::{Packer, Position, Rules};

/// A move is listed as an *entry*: the key of what it leaves, and its score. In a game that splits,
/// each part is an entry with the parity of its copies. A last entry follows, with any key, and with
/// this number plus the XOR of the parts that are left out.
pub(crate) const END_OF_MOVE: Word = 2;

/// So many entries are looked up together, and fewer where one of them may spare the rest.
const ENTRIES_AT_ONCE: usize = 128;
const ENTRIES_IN_HASTE: usize = 16;

/// The price in counted work of looking up an entry.
const STEPS_PER_ENTRY: u64 = 20;

pub(crate) struct ValueStore {
    pub rules: Rules,
    pub accumulator: Accumulator,
    pub marks: Marks,
    pub space: Workspace,
    /// Room for the entries that are not looked up yet.
    pub listing: Vec<Word>,
    /// The moves that lack an answer: of the position in hand, and below it of those on the path.
    pub(super) pending: Vec<Word>,
    /// Whether a move that wins spares the others.
    pub(super) is_hasty: bool,
    /// The words of a key.
    pub(super) width: usize,
    splits: bool,
    store: Storage,
    packer: Packer,
    /// How many positions have been solved, and how many wait on the stack.
    pub solved: u64,
    pub(super) stacked: u64,
    pub budget: Budget,
    pub memory: Reservation,
}

/// Where the states are, which also decides what a key is.
enum Storage {
    Points(Points),
    /// For positions that are not made of integers. A key is one word: the position's record.
    Records {
        keyed: Keyed,
        #[cfg(feature = "jit")]
        batch: Batch,
    },
}

impl ValueStore {
    pub(super) fn new(combiner: Combiner, rules: &Rules, budget: &Budget) -> Result<Self> {
        let (cell_bytes, record_bytes) = match combiner {
            Combiner::Lead => (2, 8),
            Combiner::Remoteness => (2, 4),
            _ => (1, 4),
        };
        let (store, width) = match rules.has_scalar_state() {
            true => (Storage::Points(Points::new(rules, cell_bytes, budget)), rules.fields().len()),
            false => {
                let records = Storage::Records {
                    keyed: Keyed::new(record_bytes, budget),
                    #[cfg(feature = "jit")]
                    batch: Batch::new(rules),
                };
                (records, 1)
            }
        };
        Ok(Self {
            rules: rules.clone(),
            accumulator: Accumulator::new(combiner, rules.play()),
            marks: Marks::new(budget),
            space: Workspace::new(&rules.checked().program.constants, budget)?,
            listing: vec![0; 2 * ENTRIES_AT_ONCE * (width + 1)],
            pending: Vec::new(),
            is_hasty: false,
            width,
            splits: rules.splits(),
            store,
            packer: Packer::default(),
            solved: 0,
            stacked: 0,
            budget: budget.clone(),
            memory: budget.empty_reservation(),
        })
    }

    /// The key of a position that is in its `canonical` form.
    pub(super) fn key(&mut self, position: &Position) -> Result<Key> {
        let (mut key, bytes) = (smallvec![0; self.width], position.bytes());
        match &mut self.store {
            Storage::Points(_) => {
                Packer::unpack(&mut self.space.arena, self.rules.fields(), bytes, &mut key)?;
            }
            Storage::Records { keyed, .. } => {
                key[0] = keyed.intern(bytes, keyed.hash(bytes))?.into()
            }
        }
        Ok(key)
    }

    pub(super) fn position(&mut self, key: &[Word]) -> Result<Position> {
        if let Storage::Records { keyed, .. } = &self.store {
            return Ok(Position::from_bytes(keyed.key(record(key))));
        }
        self.packer.pack(&self.space.arena, self.rules.fields(), key)?;
        Ok(Position::from_bytes(&self.packer.bytes))
    }

    #[inline]
    pub(super) fn state(&self, key: &[Word]) -> State {
        match &self.store {
            Storage::Points(points) => points.state(key),
            Storage::Records { keyed, .. } => keyed.get(record(key)),
        }
    }

    #[inline]
    pub(super) fn set(&mut self, key: &[Word], state: State) -> Result<()> {
        if self.accumulator.combiner == Combiner::Mex && state >= 0 {
            let too_large = |_| Error::limit(Limit::Size, "a value is over 2^31");
            self.marks.admit(i32::try_from(state).map_err(too_large)? as usize)?;
        }
        match &mut self.store {
            Storage::Points(points) => points.set(key, state, self.solved + self.stacked)?,
            Storage::Records { keyed, .. } => keyed.set(record(key), state),
        }
        Ok(())
    }

    /// Lays out a grid for about `cells` points of a box, if that is worth it.
    pub(super) fn expect(&mut self, region: &Region, cells: u64) -> Result<()> {
        let Storage::Points(points) = &mut self.store else { return Ok(()) };
        points.cover(region.clone(), cells, false)
    }

    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        let Storage::Points(points) = &self.store else { return None };
        points.grid.as_ref()
    }

    #[inline]
    pub fn grid_mut(&mut self) -> Option<&mut Grid> {
        let Storage::Points(points) = &mut self.store else { return None };
        points.grid.as_mut()
    }

    #[inline]
    pub fn is_in_grid(&self, key: &[Word]) -> bool {
        self.grid().is_some_and(|grid| grid.offset_of(key).is_some())
    }

    /// How soon to solve an option. The farthest point, or the lightest structure, tends to be
    /// nearest the game's end.
    pub(super) fn urgency(&self, option: &[Word], from: &[Word]) -> u64 {
        match &self.store {
            Storage::Points(_) => {
                let distances = option.iter().zip(from).map(|(to, from)| to.abs_diff(*from));
                distances.fold(0, u64::saturating_add)
            }
            Storage::Records { keyed, .. } => {
                !keyed.key(record(option)).iter().map(|&byte| 1 + u64::from(byte)).sum::<u64>()
            }
        }
    }

    /// Forgets the moves that were listed for the position in hand, whose entries began at `start`.
    #[inline]
    pub fn restart(&mut self, start: usize) {
        self.accumulator.clear();
        self.pending.truncate(start);
        #[cfg(feature = "jit")]
        if let Storage::Records { batch, .. } = &mut self.store {
            batch.packer.bytes.clear();
        }
    }

    /// The listing is looked up once it has this many words.
    #[inline]
    pub fn words_at_once(&self) -> usize {
        (self.width + 1) * if self.is_hasty { ENTRIES_IN_HASTE } else { ENTRIES_AT_ONCE }
    }

    /// Makes the listing at least so many words long.
    #[inline]
    pub fn widen_listing(&mut self, words: usize) -> Result<()> {
        if let Some(more @ 1..) = words.checked_sub(self.listing.len()) {
            self.memory.grow(&mut self.listing, more)?;
            self.listing.resize(words, 0);
        }
        Ok(())
    }

    /// Whether the position in hand needs no more of its moves.
    #[inline]
    pub fn is_decided(&self) -> bool {
        self.is_hasty && self.accumulator.wins()
    }

    /// The keys of the entries that are pending from `start` on.
    pub(super) fn pending_keys(&self, start: usize) -> impl DoubleEndedIterator<Item = &[Word]> {
        let entries = self.pending[start..].chunks_exact(self.width + 1);
        let parts = entries.filter(|entry| !self.splits || entry[self.width] < END_OF_MOVE);
        parts.map(|entry| &entry[..self.width])
    }

    /// Looks up the moves in the first `length` words of the listing. Those with an answer go to the
    /// accumulator, and the others are left pending.
    pub(super) fn digest(&mut self, length: usize) -> Result<()> {
        let Self { listing, pending, accumulator, store, splits, .. } = self;
        let (listed, width) = (&listing[..length], self.width);
        self.budget.spend((length / (width + 1)) as u64 * STEPS_PER_ENTRY)?;
        self.memory.grow(pending, length)?;
        match store {
            Storage::Points(points) => {
                let entries = listed.chunks_exact(width + 1);
                points.strays.warm(entries.clone().map(|entry| &entry[..width]));
                sort_out(entries, *splits, accumulator, pending, |point| points.state(point));
            }
            Storage::Records { keyed, .. } => {
                let entries = listed.as_chunks::<2>().0.iter().map(|entry| &entry[..]);
                sort_out(entries, *splits, accumulator, pending, |key| keyed.get(record(key)));
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn sort_out<'a>(
    entries: impl Iterator<Item = &'a [Word]>,
    splits: bool,
    accumulator: &mut Accumulator,
    pending: &mut Vec<Word>,
    state_of: impl Fn(&[Word]) -> State,
) {
    let (mut sum, mut height) = (0, pending.len());
    for entry in entries {
        let (&note, key) = entry.split_last().expect("an entry has a note");
        if splits && note >= END_OF_MOVE {
            sum ^= note - END_OF_MOVE;
            if pending.len() == height {
                accumulator.add(sum, 0);
            } else {
                pending.extend(key.iter().copied().chain([END_OF_MOVE + sum]));
            }
            (sum, height) = (0, pending.len());
            continue;
        }
        match state_of(key) {
            ..0 => entry.iter().for_each(|&word| pending.push(word)),
            state if splits => sum ^= state * note,
            state => accumulator.add(state, note),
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
    /// Puts the fields of a position into `words`, and what they point to into an empty arena.
    #[inline]
    pub fn load_fields(&mut self, key: &[Word], words: &mut [Word]) -> Result<()> {
        self.space.arena.reset(self.rules.checked().program.constants.len());
        let Storage::Records { keyed, .. } = &self.store else {
            words.iter_mut().zip(key).for_each(|(word, field)| *word = *field);
            return Ok(());
        };
        Packer::unpack(&mut self.space.arena, self.rules.fields(), keyed.key(record(key)), words)
    }

    /// The options that wait to be looked up, unless positions are made of integers.
    #[inline]
    pub fn batch(&mut self) -> Option<&mut Batch> {
        let Storage::Records { batch, .. } = &mut self.store else { return None };
        Some(batch)
    }

    /// Whether compiled code is to pack keys itself.
    #[inline]
    pub fn takes_written_keys(&self) -> bool {
        matches!(&self.store, Storage::Records { batch: Batch { written: Some(_), .. }, .. })
    }

    /// Packs an option into the batch and gives its handle, unless its fields make no position.
    #[inline]
    pub fn pack(&mut self, fields: &[Word]) -> Result<Option<Word>> {
        let Self { rules, space, packer, store: Storage::Records { batch, .. }, .. } = self else {
            unreachable!("integers are their own key")
        };
        let (fields, start) = (&fields[..rules.fields().len()], batch.packer.bytes.len());
        if rules.checked().valid.is_none() && rules.checked().canonical.is_none() {
            if !batch.packer.append(&space.arena, rules.fields(), fields)? {
                return Ok(None);
            }
        } else if rules.pack_key(space, packer, fields)? {
            batch.packer.bytes.extend_from_slice(&packer.bytes);
        } else {
            return Ok(None);
        }
        batch.key_from(start).map(Some)
    }

    /// Looks up the `length` words that compiled code has listed, unless it could not pack a key.
    pub fn take_listing(&mut self, length: usize) -> Result<bool> {
        if let Storage::Records { keyed, batch } = &mut self.store
            && !batch.look_up(keyed, self.listing[..length].as_chunks_mut().0)?
        {
            return Ok(false);
        }
        self.digest(length).map(|()| true)
    }
}
