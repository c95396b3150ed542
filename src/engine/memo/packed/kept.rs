//! The options of the positions on the path, kept so that none of those need run again.
//!
//! That pays where a look-up is dear, and is simple where a move leaves one position.

#[cfg(feature = "jit")]
use super::batch::Batch;
use super::keyed::{Keyed, Record};
use super::marks::Marks;
use crate::budget::{Budget, Reservation};
use crate::error::Result;

pub(super) struct Kept {
    options: Vec<Record>,
    /// For each position that has run and is not solved, where its options begin.
    firsts: Vec<usize>,
    /// The options that compiled code has listed, and that are not looked up yet.
    #[cfg(feature = "jit")]
    pub batch: Batch,
    memory: Reservation,
}

impl Kept {
    pub fn new(budget: &Budget) -> Self {
        Self {
            options: Vec::new(),
            firsts: Vec::new(),
            #[cfg(feature = "jit")]
            batch: Batch::default(),
            memory: budget.empty_reservation(),
        }
    }

    /// Starts on the options of another position.
    #[inline]
    pub fn open(&mut self) -> Result<()> {
        self.memory.grow(&mut self.firsts, 1)?;
        self.firsts.push(self.options.len());
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, option: Record) -> Result<()> {
        self.memory.grow(&mut self.options, 1)?;
        self.options.push(option);
        Ok(())
    }

    /// Looks up the options in the batch, and gives them.
    #[cfg(feature = "jit")]
    #[inline]
    pub fn push_batch(&mut self, keyed: &mut Keyed) -> Result<&[Record]> {
        let first = self.options.len();
        self.memory.grow(&mut self.options, Batch::MOST_KEYS)?;
        self.batch.intern_all(keyed, &mut self.options)?;
        Ok(&self.options[first..])
    }

    /// Marks the values of the last position's options, which are solved, and drops them.
    pub fn close(&mut self, keyed: &Keyed, marks: &mut Marks) {
        let first = self.firsts.pop().expect("the position was opened");
        marks.clear();
        self.options.drain(first..).for_each(|record| marks.insert(keyed.get(record) as usize));
    }

    pub fn clear(&mut self) {
        self.options.clear();
        self.firsts.clear();
    }
}
