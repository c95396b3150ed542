//! Packed options that wait to be looked up together, so that their cache misses overlap.

use super::keyed::{Keyed, Record};
use crate::error::{Error, Limit, Result};
use crate::lang::{Word, handle, len_of, offset_of};
use crate::rules::{FieldType, Packer, Rules};

/// Until its look-up, the key in an entry is a handle to bytes of the batch.
pub(crate) struct Batch {
    /// Room for the keys, while compiled code packs them itself. It writes a byte for each number,
    /// which is how the [`Packer`] has those below [`LARGE_BYTE`], and at least that for any other.
    pub written: Option<Vec<u8>>,
    /// Otherwise its bytes are the keys.
    pub(super) packer: Packer,
    hashes: Vec<u32>,
    records: Vec<Record>,
}

pub(crate) const LARGE_BYTE: u8 = 0x7f;

const WRITTEN_BYTES: usize = 1 << 16;
/// The keys that are packed for compiled code are looked up once they have this many bytes.
const ENOUGH_BYTES: usize = 1 << 14;

impl Batch {
    pub(super) fn new(rules: &Rules) -> Self {
        let checked = rules.checked();
        let is_plain = |kind: &FieldType| matches!(kind, FieldType::Nat | FieldType::Bool);
        let is_flat = |kind: &FieldType| match kind {
            FieldType::List(item) => is_plain(item),
            other => *other == FieldType::Text || is_plain(other),
        };
        let may_write = checked.valid.is_none()
            && checked.canonical.is_none()
            && rules.fields().iter().all(|field| is_flat(&field.kind))
            && checked.rules.iter().flat_map(|rule| &rule.parts).all(|part| part.copies.is_none());
        let written = may_write.then(|| vec![0; WRITTEN_BYTES]);
        Self { written, packer: Packer::default(), hashes: Vec::new(), records: Vec::new() }
    }

    /// The handle of the packer's bytes from `start` on.
    #[inline]
    pub(super) fn key_from(&self, start: usize) -> Result<Word> {
        let end = i32::try_from(self.packer.bytes.len());
        let end = end.map_err(|_| Error::limit(Limit::Size, "a move leaves over 2 GiB"))?;
        Ok(handle(start, end as usize - start))
    }

    #[inline]
    pub fn has_enough(&self) -> bool {
        self.packer.bytes.len() >= ENOUGH_BYTES
    }

    /// Puts records for the handles, and empties the batch. If a number was too large for compiled
    /// code to pack, it gives `false`, and the packer takes over for good.
    pub(super) fn look_up(&mut self, keyed: &mut Keyed, entries: &mut [[Word; 2]]) -> Result<bool> {
        if let Some(written) = &self.written {
            let end = entries.iter().map(|&[key, _]| offset_of(key) + len_of(key)).max();
            if written[..end.unwrap_or(0)].iter().fold(0, |most, &byte| byte.max(most))
                >= LARGE_BYTE
            {
                self.written = None;
                return Ok(false);
            }
        }
        let bytes = &self.written.as_ref().unwrap_or(&self.packer.bytes)[..];
        let key_at = |key: Word| &bytes[offset_of(key)..][..len_of(key)];
        // Each loop starts to fetch what the next one reads.
        self.hashes.resize(entries.len(), 0);
        for (hash, &[key, _]) in self.hashes.iter_mut().zip(&*entries) {
            *hash = keyed.hash(key_at(key));
            keyed.expect(*hash);
        }
        self.records.resize(entries.len(), 0);
        for (record, &hash) in self.records.iter_mut().zip(&self.hashes) {
            *record = keyed.likely(hash);
        }
        for (([key, _], &hash), &likely) in entries.iter_mut().zip(&self.hashes).zip(&self.records)
        {
            let bytes = key_at(*key);
            *key =
                if keyed.holds(likely, bytes) { likely } else { keyed.intern(bytes, hash)? }.into();
        }
        self.packer.bytes.clear();
        Ok(true)
    }
}
