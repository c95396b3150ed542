//! The values of a box while it is swept.

use std::ops::Range;

use itertools::Itertools;

use crate::budget::{Budget, Reservation};
use crate::error::{Error, Result};
use crate::game::{Region, ValueBox, Values, Width, with_values};

/// A stored value.
pub(super) trait StoredValue: Copy + Default + Into<u64> + TryFrom<usize> {
    #[inline(always)]
    fn value(self) -> usize {
        self.into() as usize
    }

    /// The cell for a value, if that fits and is below `limit`.
    #[inline(always)]
    fn below(value: usize, limit: usize) -> Option<Self> {
        Self::try_from(value).ok().filter(|_| value < limit)
    }
}

impl<C: Copy + Default + Into<u64> + TryFrom<usize>> StoredValue for C {}

/// Zeros that the system provides page by page, as they are first written.
pub(super) fn zeroed<C: StoredValue>(memory: &mut Reservation, count: u64) -> Result<Vec<C>> {
    memory.add(count.saturating_mul(size_of::<C>() as u64))?;
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    // `vec!` would abort if the system refused.
    Vec::<C>::new().try_reserve_exact(count).map_err(|_| Error::no_memory_left())?;
    Ok(vec![C::default(); count])
}

/// Cells that start with one byte each, and widen when a value needs it.
pub(super) struct SweptCells {
    pub values: Values,
    /// All cells that are not zero lie here.
    written: Range<usize>,
    memory: Reservation,
}

impl SweptCells {
    pub fn new(region: &Region, budget: &Budget) -> Result<Self> {
        let mut memory = budget.empty_reservation();
        let values = zeroed::<u8>(&mut memory, region.volume())?.into();
        Ok(Self { values, written: Range { start: usize::MAX, end: 0 }, memory })
    }

    /// Notes that cells between these two may be written.
    pub fn will_write(&mut self, ends: [usize; 2]) {
        let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        self.written = self.written.start.min(low)..self.written.end.max(high + 1);
    }

    pub fn set(&mut self, index: usize, value: usize, budget: &Budget) -> Result<()> {
        while with_values!(&mut self.values.0, cells => {
            StoredValue::below(value, usize::MAX).map(|cell| cells[index] = cell).is_none()
        }) {
            self.values = match &self.values.0 {
                Width::U8(old) => {
                    widened::<_, u16>(old, &self.written, &mut self.memory, budget)?.into()
                }
                Width::U16(old) => {
                    widened::<_, u32>(old, &self.written, &mut self.memory, budget)?.into()
                }
                Width::U32(old) => {
                    widened::<_, u64>(old, &self.written, &mut self.memory, budget)?.into()
                }
                Width::U64(_) => unreachable!("every value fits in 64 bits"),
            };
        }
        Ok(())
    }

    pub fn finish(self, region: &Region) -> Result<ValueBox> {
        ValueBox::new(region.clone(), self.values, self.memory)
    }
}

#[cold]
fn widened<C: Copy, W: StoredValue + From<C>>(
    old: &[C],
    written: &Range<usize>,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<W>> {
    const AT_ONCE: usize = 1 << 20;
    // Pages that were never written take no memory, so only the others are there twice.
    memory.give_back((size_of_val(old) - size_of_val(&old[written.clone()])) as u64);
    let mut new: Vec<W> = zeroed(memory, old.len() as u64)?;
    for (new, old) in
        new[written.clone()].chunks_mut(AT_ONCE).zip(old[written.clone()].chunks(AT_ONCE))
    {
        budget.check()?;
        new.iter_mut().zip(old).for_each(|(new, &old)| *new = old.into());
    }
    memory.give_back(size_of_val(&old[written.clone()]) as u64);
    Ok(new)
}

/// A position's cell is `origin` plus each field times its stride.
pub(super) struct Strides {
    pub origin: i64,
    pub strides: Vec<i64>,
}

impl Strides {
    pub fn of(region: &Region) -> Self {
        let mut strides = vec![1; region.sides().len()];
        for (at, side) in region.sides().iter().enumerate().skip(1).rev() {
            strides[at - 1] = strides[at] * (side.end() - side.start() + 1);
        }
        let first = region.sides().iter().map(|side| *side.start()).collect_vec();
        let unplaced = Self { origin: 0, strides };
        Self { origin: unplaced.index(&first).wrapping_neg(), ..unplaced }
    }

    /// The index of a point, whose missing last fields are zero.
    pub fn index(&self, point: &[i64]) -> i64 {
        let terms =
            self.strides.iter().zip(point).map(|(stride, field)| stride.wrapping_mul(*field));
        terms.fold(self.origin, i64::wrapping_add)
    }
}
