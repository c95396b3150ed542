//! The bytes of a checkpoint. Every number has its lowest byte first.
//!
//! | bytes | format 1 |
//! | --- | --- |
//! | 8 | `GRUNDYCK` |
//! | 4 | the format |
//! | 16 | the fingerprint of the moves |
//! | 8 | the heaps whose moves that covers |
//! | 8 | the number of values |
//! | 1 | the bytes in a value: 1, 2, 4 or 8 |
//! | 1 + n | the game's name, after its length |
//! | | the values, from heap 0 |
//! | 4 | the CRC-32 of all before it |

use std::io::{self, Read, Write};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::{Values, with_values};
use crate::host::CHECKPOINT_MAGIC as MAGIC;
use crate::plugins::heap::kernel::HeapValues;

const FORMAT: u32 = 1;

/// The bytes of a file with no name and no values.
const FRAME: u64 = 50;

/// The values that are converted at a time.
const CHUNK: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    /// Only for messages.
    pub game: String,
    pub fingerprint: u128,
    /// The heaps whose moves the fingerprint covers: at least `count`.
    pub scope: u64,
    pub count: u64,
}

pub(super) fn write(out: &mut dyn Write, header: &Header, values: &Values) -> io::Result<()> {
    let name = &header.game[..header.game.floor_char_boundary(u8::MAX.into())];
    let mut checksum = crc32fast::Hasher::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        out.write_all(bytes)
    };
    put(MAGIC)?;
    put(&FORMAT.to_le_bytes())?;
    put(&header.fingerprint.to_le_bytes())?;
    put(&header.scope.to_le_bytes())?;
    put(&header.count.to_le_bytes())?;
    put(&[values.item_bytes() as u8, name.len() as u8])?;
    put(name.as_bytes())?;
    with_values!(&values.0, items => items.chunks(CHUNK).try_for_each(|chunk| {
        put(chunk.iter().map(|item| item.to_le_bytes()).collect::<Vec<_>>().as_flattened())
    }))?;
    out.write_all(&checksum.finalize().to_le_bytes())
}

/// Reads a file of `size` bytes, which messages call `name`.
pub(super) fn read(
    input: &mut dyn Read,
    size: u64,
    name: &str,
    budget: &Budget,
) -> Result<(Header, HeapValues)> {
    let mut reader = CheckpointReader { input, name, checksum: crc32fast::Hasher::new() };
    if size < MAGIC.len() as u64 || reader.array()? != *MAGIC {
        return Err(Error::bad_input(format!("{name} is not a checkpoint of a game's values")));
    }
    match u32::from_le_bytes(reader.array()?) {
        FORMAT => {}
        0 => return Err(reader.damaged("it has no format")),
        format => {
            let message =
                format!("{name} has format {format}, and this grundy reads format {FORMAT}");
            return Err(
                Error::bad_input(message).with_note("a later version wrote it, or it is damaged")
            );
        }
    }
    let fingerprint = u128::from_le_bytes(reader.array()?);
    let (scope, count) = (u64::from_le_bytes(reader.array()?), u64::from_le_bytes(reader.array()?));
    let [width, name_length] = reader.array()?;
    let expected =
        u128::from(count) * u128::from(width) + u128::from(FRAME + u64::from(name_length));
    if !matches!(width, 1 | 2 | 4 | 8) || scope < count || expected != u128::from(size) {
        return Err(reader.damaged("its size is not what its header says"));
    }
    let mut bytes = vec![0; name_length.into()];
    reader.fill(&mut bytes)?;
    let header =
        Header { game: String::from_utf8_lossy(&bytes).into_owned(), fingerprint, scope, count };

    let mut store = HeapValues::new(budget);
    store.widen_for(1 << (8 * width - 1))?;
    store.set_room(usize::try_from(count).unwrap_or(usize::MAX))?;
    while !store.is_full() {
        budget.check()?;
        bytes.resize(CHUNK.min(store.room() - store.len()) * usize::from(width), 0);
        reader.fill(&mut bytes)?;
        with_values!(store.items(), items => append(items, &bytes));
    }
    let checksum = reader.checksum.clone().finalize();
    if reader.array()? != checksum.to_le_bytes() {
        return Err(reader.damaged("its checksum is wrong"));
    }
    Ok((header, store))
}

fn append<T: num_traits::FromBytes<Bytes = [u8; N]>, const N: usize>(
    items: &mut Vec<T>,
    bytes: &[u8],
) {
    items.extend(bytes.as_chunks().0.iter().map(T::from_le_bytes));
}

struct CheckpointReader<'a> {
    input: &'a mut dyn Read,
    name: &'a str,
    checksum: crc32fast::Hasher,
}

impl CheckpointReader<'_> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.input.read_exact(bytes).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => self.damaged("it ends too soon"),
            _ => Error::io(format_args!("cannot read {}", self.name), &cause),
        })?;
        self.checksum.update(bytes);
        Ok(())
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn damaged(&self, how: &str) -> Error {
        Error::bad_input(format!("the checkpoint {} is damaged: {how}", self.name))
    }
}
