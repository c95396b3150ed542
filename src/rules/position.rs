//! Positions packed into bytes, so that equal ones have equal bytes.

use smallvec::SmallVec;

use super::{Field, FieldType};
use crate::error::Result;
use crate::lang::{Arena, Word, graph};

/// A position of some [`Rules`](super::Rules), which alone can make one or tell its fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(SmallVec<[u8; 24]>);

impl Position {
    #[inline]
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Whether it may hold a number of 2^28 or more, which takes five bytes.
    #[inline]
    pub(super) fn has_large_number(&self) -> bool {
        self.0.windows(4).any(|bytes| bytes.iter().all(|&byte| byte >= 0x80))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        if self.0.spilled() { self.0.capacity().next_multiple_of(16) + 16 } else { 0 }
    }
}

/// Packs and unpacks positions, in buffers that it keeps.
#[derive(Debug, Default)]
pub(crate) struct Packer {
    /// The position that was packed last.
    pub bytes: Vec<u8>,
    sorted: Vec<Word>,
}

/// A position is checked against the memory limit once it is this long.
const LONG: usize = 1 << 20;

impl Packer {
    /// Packs the words of the fields, unless one of their `nat`s is negative.
    #[inline]
    pub fn pack(&mut self, arena: &Arena, fields: &[Field], words: &[Word]) -> Result<bool> {
        self.bytes.clear();
        self.append(arena, fields, words)
    }

    /// Like [`pack`](Self::pack), but after the bytes that are there.
    #[inline]
    pub fn append(&mut self, arena: &Arena, fields: &[Field], words: &[Word]) -> Result<bool> {
        let start = self.bytes.len();
        for (field, &word) in fields.iter().zip(words) {
            let packed = self.pack_value(arena, &field.kind, word);
            if !matches!(packed, Ok(true)) {
                self.bytes.truncate(start);
                return packed;
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn pack_value(&mut self, arena: &Arena, kind: &FieldType, word: Word) -> Result<bool> {
        match kind {
            FieldType::Nat | FieldType::Bool => write_number(&mut self.bytes, word as u64),
            FieldType::Int => write_number(&mut self.bytes, ((word << 1) ^ (word >> 63)) as u64),
            _ => return self.pack_run(arena, kind, word),
        }
        Ok(word >= 0 || matches!(kind, FieldType::Int))
    }

    fn pack_run(&mut self, arena: &Arena, kind: &FieldType, run: Word) -> Result<bool> {
        let items = arena.items(run);
        if self.bytes.len() + items.len() > LONG {
            arena.budget().check()?;
            arena.budget().reserve(3 * (self.bytes.len() + 8 * items.len()) as u64)?;
        }
        match kind {
            FieldType::Graph => graph::pack(arena, run, &mut self.bytes),
            FieldType::Multiset | FieldType::Set => {
                self.sorted.clear();
                self.sorted.extend_from_slice(items);
                self.sorted.sort_unstable();
                if *kind == FieldType::Set {
                    self.sorted.dedup();
                }
                return Ok(write_naturals(&mut self.bytes, &self.sorted));
            }
            FieldType::List(item) if !matches!(**item, FieldType::Nat | FieldType::Bool) => {
                write_number(&mut self.bytes, items.len() as u64);
                for &word in items {
                    if !self.pack_value(arena, item, word)? {
                        return Ok(false);
                    }
                }
            }
            FieldType::Tuple(kinds) => {
                for (kind, &word) in kinds.iter().zip(items) {
                    if !self.pack_value(arena, kind, word)? {
                        return Ok(false);
                    }
                }
            }
            _ => return Ok(write_naturals(&mut self.bytes, items)),
        }
        Ok(true)
    }

    /// Writes the fields of a packed position into the arena and their words into `words`.
    #[inline]
    pub fn unpack(
        arena: &mut Arena,
        fields: &[Field],
        mut bytes: &[u8],
        words: &mut [Word],
    ) -> Result<()> {
        for (field, word) in fields.iter().zip(words) {
            *word = unpack_value(arena, &field.kind, &mut bytes)?;
        }
        Ok(())
    }
}

/// Seven bits to a byte, the lowest first.
#[inline]
fn write_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Writes a length and the items, and tells whether none is negative.
#[inline(always)]
fn write_naturals(bytes: &mut Vec<u8>, items: &[Word]) -> bool {
    write_number(bytes, items.len() as u64);
    // Most often each item takes one byte.
    let (start, mut bits) = (bytes.len(), 0);
    let mut eight = |items: &[Word; 8]| {
        bits |= items.iter().fold(0, |all, item| all | item);
        items.iter().rev().fold(0, |all, &item| all << 8 | item as u64)
    };
    if let Some(last) = items.last_chunk() {
        let (chunks, rest) = items.as_chunks();
        chunks.iter().for_each(|chunk| bytes.extend_from_slice(&eight(chunk).to_le_bytes()));
        bytes.extend_from_slice(&(eight(last) >> 8 >> (56 - 8 * rest.len())).to_le_bytes());
    } else {
        let all = items
            .iter()
            .rev()
            .inspect(|&item| bits |= item)
            .fold(0, |all, &item| all << 8 | item as u64);
        bytes.extend_from_slice(&all.to_le_bytes());
    }
    bytes.truncate(start + items.len());
    if bits >= 0x80 {
        bytes.truncate(start);
        items.iter().for_each(|&item| write_number(bytes, item as u64));
    }
    bits >= 0
}

#[inline]
fn read_number(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some((&byte, rest)) = bytes.split_first() {
        *bytes = rest;
        number |= u64::from(byte & 0x7f).wrapping_shl(shift);
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}

fn unpack_value(arena: &mut Arena, kind: &FieldType, bytes: &mut &[u8]) -> Result<Word> {
    let len = match kind {
        FieldType::Nat | FieldType::Bool => return Ok(read_number(bytes) as Word),
        FieldType::Int => {
            let folded = read_number(bytes);
            return Ok((folded >> 1) as Word ^ -((folded & 1) as Word));
        }
        FieldType::Graph => return graph::unpack(arena, bytes),
        FieldType::Tuple(kinds) => kinds.len(),
        _ => read_number(bytes) as usize,
    };
    let run = arena.alloc(len)?;
    let kind_at = |place: usize| match kind {
        FieldType::Tuple(kinds) => &kinds[place],
        FieldType::List(item) => item,
        _ => &FieldType::Nat,
    };
    if matches!(kind, FieldType::Tuple(_)) || *kind_at(0) != FieldType::Nat {
        for place in 0..len {
            arena.items_mut(run)[place] = unpack_value(arena, kind_at(place), bytes)?;
        }
    } else {
        // Most often each item takes one byte.
        match bytes.split_at_checked(len).filter(|(own, _)| own.is_ascii()) {
            Some((own, rest)) => {
                arena
                    .items_mut(run)
                    .iter_mut()
                    .zip(own)
                    .for_each(|(item, &byte)| *item = byte.into());
                *bytes = rest;
            }
            None => arena.items_mut(run).fill_with(|| read_number(bytes) as Word),
        }
    }
    Ok(run)
}
