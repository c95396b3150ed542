//! The values of all Chomp boards within a rectangle, in an array with no keys.
//!
//! Boards of a given height are numbered in dictionary order of their rows. A board's number is a
//! sum with a term for each row, so a wider rectangle only appends to the array. The boards that
//! share their first rows make a *block*, in which the other rows are at most some *cap* long.
//!
//! The bites in one row are those of the board that is cut one column shorter from that row down,
//! and one more. So each row hands a set of values from block to block, and a board costs a union
//! for each row instead of a look-up for each square.

use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::game::Nimber;

/// The bytes that the sets of one block may take: a share of the table's, between these.
const BLOCK_BYTES: [u64; 2] = if cfg!(test) { [64, 400] } else { [1 << 17, 1 << 24] };

pub(super) struct ChompSweep {
    /// `terms[i][r]` is what row i adds to a board's number when its length is r. That is also the
    /// size of a block whose rows from i on are shorter than r.
    terms: Vec<Vec<usize>>,
    values: Vec<u16>,
    /// The boards whose first row is shorter than this are solved.
    solved_below: usize,
    memory: Reservation,
}

impl ChompSweep {
    pub fn new(height: usize, budget: &Budget) -> Self {
        let (terms, memory) = (vec![vec![0]; height], budget.empty_reservation());
        Self { terms, values: Vec::new(), solved_below: 0, memory }
    }

    /// The bytes for a rectangle, if each value is sure to fit its two.
    pub fn bytes(width: usize, height: usize) -> Option<u64> {
        u16::try_from(width.checked_mul(height)?).ok()?;
        let step = |count: u64, k: usize| Some(count.checked_mul((width + k) as u64)? / k as u64);
        (1..=height).try_fold(1, step)?.checked_mul(2)
    }

    pub fn height(&self) -> usize {
        self.terms.len()
    }

    /// The value of the board with these descending rows, if it is known.
    pub fn value(&self, rows: &[usize]) -> Option<Nimber> {
        let known = rows.len() <= self.height() && rows[0] < self.solved_below;
        known.then(|| Nimber(self.values[number(&self.terms, rows)].into()))
    }

    /// Finds the values of all boards up to this width, for which [`bytes`](Self::bytes) answers.
    pub fn widen(&mut self, width: usize, budget: &Budget) -> Result<()> {
        for length in self.terms[0].len()..=width + 1 {
            let mut below = 1;
            for terms in self.terms.iter_mut().rev() {
                below += terms[length - 1];
                terms.push(below);
            }
        }
        self.values.truncate(self.terms[0][self.solved_below]);
        let boards = self.terms[0][width + 1];
        let more = boards.saturating_sub(self.values.len());
        self.memory.grow(&mut self.values, more)?;
        let most_bytes = (boards as u64 / 8)
            .clamp(BLOCK_BYTES[0], BLOCK_BYTES[1])
            .min(budget.free_memory() / 16);
        let mut blocks = Blocks {
            cuts: vec![Vec::new(); self.height() + 1],
            terms: &self.terms,
            most_words: most_bytes as usize / 8,
            budget,
            memory: budget.empty_reservation(),
            sets: vec![Vec::new(); self.terms.len() + 1],
        };
        while self.solved_below <= width {
            blocks.solve(&mut vec![self.solved_below], &mut self.values)?;
            self.solved_below += 1;
        }
        Ok(())
    }
}

fn number(terms: &[Vec<usize>], rows: &[usize]) -> usize {
    rows.iter().zip(terms).map(|(&length, terms)| terms[length]).sum()
}

/// The boards in a block whose free rows are those from `row` on.
#[inline(always)]
fn size(terms: &[Vec<usize>], row: usize, cap: usize) -> usize {
    terms.get(row).map_or(1, |terms| terms[cap + 1])
}

struct Blocks<'a> {
    terms: &'a [Vec<usize>],
    /// For each first free row and each cap: where each board of such a block is in the block with
    /// the cap before, once it is cut to that.
    cuts: Vec<Vec<Vec<u32>>>,
    /// Room for the sets of a whole block, and then for those that each row hands on.
    sets: Vec<Vec<u64>>,
    most_words: usize,
    budget: &'a Budget,
    memory: Reservation,
}

impl Blocks<'_> {
    /// Appends the values of the block with these first rows.
    fn solve(&mut self, rows: &mut Vec<usize>, values: &mut Vec<u16>) -> Result<()> {
        let (terms, free) = (self.terms, rows.len());
        let (cap, squares) = (rows[free - 1], rows.iter().sum::<usize>());
        let (boards, words) =
            (size(terms, free, cap), (squares + cap * (terms.len() - free)) / 64 + 1);
        if boards > 1 && boards.saturating_mul(words) > self.most_words {
            return (0..=cap).try_for_each(|length| {
                rows.push(length);
                let solved = self.solve(rows, values);
                rows.pop();
                solved
            });
        }
        self.budget.spend((boards * words * terms.len() + squares) as u64)?;
        self.prepare(free, cap, words)?;
        let (sets, handed) = self.sets.split_first_mut().expect("there is one more than the rows");
        let (sets, cuts) = (&mut sets[..boards * words], &self.cuts[..]);
        // The bites in the fixed rows, column by column.
        sets[..words].fill(0);
        for column in 0..=rows[0] {
            if (1..=cap).contains(&column) {
                for (board, &cut) in
                    cuts[free][column].iter().enumerate().skip(size(terms, free, column - 1))
                {
                    (0..words).for_each(|word| {
                        sets[board * words + word] = sets[cut as usize * words + word]
                    });
                }
            }
            let (mut first, count) = (number(terms, rows), size(terms, free, column.min(cap)));
            for row in (usize::from(column == 0)..free).rev().filter(|&row| rows[row] > column) {
                first -= terms[row][rows[row]] - terms[row][column];
                for (set, &value) in sets.chunks_exact_mut(words).zip(&values[first..][..count]) {
                    set[usize::from(value) / 64] |= 1 << (value % 64);
                }
            }
        }
        let mut block = FreeRows { terms, cuts, words, values };
        match words {
            1 => block.solve::<1>(free, cap, sets, &mut handed[free..]),
            2 => block.solve::<2>(free, cap, sets, &mut handed[free..]),
            3 => block.solve::<3>(free, cap, sets, &mut handed[free..]),
            _ => block.solve::<0>(free, cap, sets, &mut handed[free..]),
        }
        self.budget.advance(boards as u64);
        Ok(())
    }

    /// Makes the cuts and the room for a block.
    fn prepare(&mut self, free: usize, cap: usize, words: usize) -> Result<()> {
        let (terms, height) = (self.terms, self.terms.len());
        for row in free..=height {
            for cap in self.cuts[row].len()..=cap {
                let mut cuts = Vec::new();
                if let Some(shorter) = cap.checked_sub(1) {
                    self.memory.grow(&mut cuts, size(terms, row, cap))?;
                    // The boards come by how many of their rows reach the cap.
                    let end = size(terms, row, shorter) as u32;
                    (row..=height).for_each(|short| {
                        cuts.extend(end - size(terms, short, shorter) as u32..end)
                    });
                }
                self.cuts[row].push(cuts);
            }
            let sets = &mut self.sets[if row == free { 0 } else { row }];
            let more = (size(terms, row, cap) * words).saturating_sub(sets.len());
            self.memory.grow(sets, more)?;
            sets.resize(sets.len() + more, 0);
        }
        Ok(())
    }
}

struct FreeRows<'a> {
    terms: &'a [Vec<usize>],
    cuts: &'a [Vec<Vec<u32>>],
    words: usize,
    values: &'a mut Vec<u16>,
}

impl FreeRows<'_> {
    /// Appends the values of a block, given the `sets` of the bites above `row`. `WORDS` is the
    /// words of a set, or 0 if they are many.
    #[inline(always)]
    fn solve<const WORDS: usize>(
        &mut self,
        row: usize,
        cap: usize,
        sets: &mut [u64],
        handed: &mut [Vec<u64>],
    ) {
        let words = if WORDS == 0 { self.words } else { WORDS };
        if cap > 1 && row + 1 < self.terms.len() {
            return self.by_next_row::<WORDS>(row, cap, sets, handed);
        }
        // With one row or one column left, each board has a move to all those before it.
        let (mut few, mut many) = ([0; WORDS], vec![0; words - WORDS]);
        let earlier = if WORDS == 0 { &mut many[..] } else { &mut few[..] };
        for set in sets.chunks_exact(words) {
            let mut value = 0;
            for (set, earlier) in set.iter().zip(&*earlier).rev() {
                let taken = set | earlier;
                value =
                    taken.trailing_ones() + std::hint::select_unpredictable(taken == !0, value, 0);
            }
            earlier
                .iter_mut()
                .enumerate()
                .for_each(|(word, earlier)| *earlier |= bit(value as u16, word));
            self.values.push(value as u16);
        }
    }

    fn by_next_row<const WORDS: usize>(
        &mut self,
        row: usize,
        cap: usize,
        sets: &mut [u64],
        handed: &mut [Vec<u64>],
    ) {
        let words = if WORDS == 0 { self.words } else { WORDS };
        let (own, handed) = handed.split_first_mut().expect("each row has its sets");
        let (own, (empty, mut sets)) = (&mut own[..], sets.split_at_mut(words));
        own[..words].fill(0);
        let mut before = self.values.len();
        self.solve::<WORDS>(row + 1, 0, empty, handed);
        for length in 1..=cap {
            let (cuts, block) = (&self.cuts[row + 1][length], std::mem::take(&mut sets));
            let (block, later) = block.split_at_mut(cuts.len() * words);
            let shorter = &self.values[before..];
            // A board is cut to one that comes no later, so the sets can change in place.
            let boards = block.chunks_exact_mut(words).zip(cuts).enumerate();
            for (board, (set, &cut)) in boards.rev() {
                let value = shorter[cut as usize];
                for (word, set) in set.iter_mut().enumerate() {
                    let bites = own[cut as usize * words + word] | bit(value, word);
                    own[board * words + word] = bites;
                    *set |= bites;
                }
            }
            (before, sets) = (self.values.len(), later);
            self.solve::<WORDS>(row + 1, length, block, handed);
        }
    }
}

/// One word of the set that holds just this value.
#[inline(always)]
fn bit(value: u16, word: usize) -> u64 {
    u64::from(usize::from(value) / 64 == word) << (value % 64)
}

/// Writes the lengths of a board's columns.
pub(super) fn transpose(rows: &[usize], columns: &mut Vec<usize>) {
    columns.clear();
    for (row, &length) in rows.iter().enumerate().rev() {
        columns.resize(length, row + 1);
    }
}
