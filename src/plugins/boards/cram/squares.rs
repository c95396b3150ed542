//! Sets of squares as bits, row by row, with their neighbours and mirror images.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, Sub};

use num_traits::PrimInt;

/// A machine integer to keep squares in.
pub(super) trait SquareBits: PrimInt + Hash + Debug + Send + Sync + 'static {
    const LEN: usize;

    /// The low bits of `bits`.
    fn cut(bits: u128) -> Self;

    fn low_word(self) -> u64;

    /// The union of its words.
    fn folded(self) -> u64;
}

impl SquareBits for u64 {
    const LEN: usize = 64;

    fn cut(bits: u128) -> Self {
        bits as u64
    }

    fn low_word(self) -> u64 {
        self
    }

    fn folded(self) -> u64 {
        self
    }
}

impl SquareBits for u128 {
    const LEN: usize = 128;

    fn cut(bits: u128) -> Self {
        bits
    }

    fn low_word(self) -> u64 {
        self as u64
    }

    fn folded(self) -> u64 {
        self as u64 | (self >> 64) as u64
    }
}

/// Squares of a board with `WIDTH` columns, 4 or 8. Square (row, column) is bit
/// `row * WIDTH + column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
// A table's entry would be padded to a multiple of 16 bytes otherwise.
#[repr(Rust, packed(8))]
pub(super) struct Squares<B: SquareBits, const WIDTH: usize>(pub B);

/// The bits whose place, modulo `2 * run`, is below `run`.
const fn alternating(run: usize) -> u128 {
    u128::MAX / ((1 << run) + 1)
}

impl<B: SquareBits, const WIDTH: usize> Squares<B, WIDTH> {
    const FIRST_COLUMN: u128 = u128::MAX / ((1 << WIDTH) - 1);

    #[inline]
    pub fn none() -> Self {
        Self(B::zero())
    }

    #[inline]
    pub fn at(place: usize) -> Self {
        Self(B::one() << place)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::none()
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn first_place(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    #[inline]
    pub fn last_place(self) -> usize {
        B::LEN - 1 - self.0.leading_zeros() as usize
    }

    /// The set moved one step left, right, up and down.
    #[inline]
    pub fn shifts(self) -> [Self; 4] {
        let others = !B::cut(Self::FIRST_COLUMN);
        [(self.0 & others) >> 1, self.0 << 1 & others, self.0 >> WIDTH, self.0 << WIDTH].map(Self)
    }

    #[inline]
    pub fn neighbours(self) -> Self {
        let [left, right, up, down] = self.shifts();
        left | right | up | down
    }

    /// The region that holds the first of `seeds`, given that each region holds a seed.
    #[inline]
    pub fn region_of_first(self, seeds: Self) -> Self {
        let mut region = Self(seeds.0 & (!seeds.0 + B::one()));
        while !(seeds - region).is_empty() {
            let step = |region: Self| (region | region.neighbours()) & self;
            let near = step(step(region));
            region = step(near);
            if region == near {
                return region;
            }
        }
        self
    }

    /// The columns that hold a square, as the low bits.
    #[inline]
    pub fn columns(self) -> u32 {
        let runs = [32, 16, 8, 4].into_iter().filter(|&run| run >= WIDTH);
        runs.fold(self.0.folded(), |all, run| all | all >> run) as u32 & ((1 << WIDTH) - 1)
    }

    /// The least of the set's mirror images and rotations, each moved to the top left corner.
    /// `None` if a half turn maps the set to itself and moves each domino clear of itself.
    #[inline]
    pub fn least_image(self) -> Option<Self> {
        let columns = self.columns();
        let (left, top) = (columns.trailing_zeros() as usize, self.first_place() / WIDTH);
        let mut width = columns.ilog2() as usize + 1 - left;
        let mut height = self.last_place() / WIDTH + 1 - top;
        let mut board = self.0 >> (top * WIDTH + left);
        // Only a set that fits the board either way round can meet its transpose.
        let turns = WIDTH == 8 && height <= 8;
        if turns && width > height {
            (board, width, height) = (transpose(board), height, width);
        }
        let images = |board: B| {
            let mirrored = Self::reverse(board, 1, WIDTH) >> (WIDTH - width);
            let flip =
                |board: B| Self::reverse(board.swap_bytes(), WIDTH, 8) >> (B::LEN - height * WIDTH);
            [board, mirrored, flip(board), flip(mirrored)]
        };
        let [_, mirrored, flipped, turned] = images(board);
        let centre = Self::at(height / 2 * WIDTH + width / 2);
        if turned == board
            && ((width | height).is_multiple_of(2) || (Self(board) & centre).is_empty())
        {
            return None;
        }
        let mut least = board.min(mirrored).min(flipped.min(turned));
        if turns && width == height {
            least = images(transpose(board)).into_iter().fold(least, B::min);
        }
        Some(Self(least))
    }

    /// Reverses the order of the runs of `unit` bits within each run of `within` bits.
    #[inline]
    fn reverse(bits: B, unit: usize, within: usize) -> B {
        let swap = |bits: B, run: usize, mask: u128| {
            let mask = B::cut(mask);
            if (unit..within).contains(&run) {
                (bits & mask) << run | bits >> run & mask
            } else {
                bits
            }
        };
        let bits = swap(bits, 1, const { alternating(1) });
        let bits = swap(bits, 2, const { alternating(2) });
        swap(bits, 4, const { alternating(4) })
    }
}

/// Exchanges the rows and columns of the first 8 by 8 squares.
#[inline]
fn transpose<B: SquareBits>(board: B) -> B {
    let steps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    let word = steps.into_iter().fold(board.low_word(), |word, (distance, mask): (u32, u64)| {
        let differing = (word ^ word >> distance) & mask;
        word ^ differing ^ differing << distance
    });
    B::cut(word.into())
}

impl<B: SquareBits, const WIDTH: usize> BitAnd for Squares<B, WIDTH> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<B: SquareBits, const WIDTH: usize> BitOr for Squares<B, WIDTH> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<B: SquareBits, const WIDTH: usize> Sub for Squares<B, WIDTH> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
