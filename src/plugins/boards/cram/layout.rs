//! Sets of squares as the bits of a word, row by row. Each step is taken on a batch of boards at
//! once, in loops without branches that the compiler turns into vector code.

/// A batch of boards.
pub(super) type Boards<const N: usize> = [u64; N];

#[inline(always)]
pub(super) fn each<const N: usize>(board: impl Fn(usize) -> u64) -> Boards<N> {
    let mut boards = [0; N];
    for (at, own) in boards.iter_mut().enumerate() {
        *own = board(at);
    }
    boards
}

#[inline(always)]
pub(super) fn has_any<const N: usize>(boards: &Boards<N>) -> bool {
    let mut found = false;
    for at in 0..N / 2 {
        found |= boards[at] | boards[at + N / 2] != 0;
    }
    found
}

#[inline(always)]
fn choose(condition: bool, yes: u64, no: u64) -> u64 {
    std::hint::select_unpredictable(condition, yes, no)
}

/// Exchanges the bits of `mask` with those `distance` places up.
#[derive(Clone, Copy)]
struct BitSwap {
    distance: u32,
    mask: u64,
}

#[inline(always)]
fn swapped<const N: usize>(mut boards: Boards<N>, swaps: &[BitSwap]) -> Boards<N> {
    for &BitSwap { distance, mask } in swaps {
        let differing = each::<N>(|at| (boards[at] ^ boards[at] >> distance) & mask);
        boards = each::<N>(|at| boards[at] ^ differing[at] ^ differing[at] << distance);
    }
    boards
}

/// Square (row, column) is bit `row * width + column`.
pub(super) struct BitLayout {
    pub width: u32,
    /// The squares that have a column to their left.
    indented: u64,
    /// Divides by the width, with a shift of 16 places.
    reciprocal: u64,
    /// The shifts that fold all rows onto the first.
    folds: [u64; 6],
    mirror: Vec<BitSwap>,
    /// It serves the first `width` rows.
    transpose: Vec<BitSwap>,
}

impl BitLayout {
    /// Whether a board fits in a word, with its shorter side as the width.
    pub fn holds(width: u64, height: u64) -> bool {
        width.saturating_mul(height) <= 64
    }

    pub fn new(width: u32) -> Self {
        let column = (0..64 / width).fold(0, |all, row| all | 1 << (row * width));
        let mirror =
            (0..width / 2).map(|at| BitSwap { distance: width - 1 - 2 * at, mask: column << at });
        let transpose = (1..width).map(|above| BitSwap {
            distance: above * (width - 1),
            mask: (0..width - above).fold(0, |all, row| all | 1 << (row * width + row + above)),
        });
        let indented = (1..width).fold(0, |all, at| all | column << at);
        let reciprocal = (1u64 << 16).div_ceil(width.into());
        let folds = [1, 2, 4, 8, 16, 32]
            .map(|rows| if rows * width < 64 { (rows * width).into() } else { 0 });
        Self {
            width,
            indented,
            reciprocal,
            folds,
            mirror: mirror.collect(),
            transpose: transpose.collect(),
        }
    }

    /// The set moved one step left, right, up and down.
    #[inline(always)]
    pub fn shifts(&self, squares: u64) -> [u64; 4] {
        [
            (squares & self.indented) >> 1,
            squares << 1 & self.indented,
            squares >> self.width,
            squares << self.width,
        ]
    }

    #[inline(always)]
    fn neighbours(&self, squares: u64) -> u64 {
        let [left, right, up, down] = self.shifts(squares);
        left | right | up | down
    }

    /// The squares with at most one free neighbour.
    #[inline(always)]
    pub fn ends(&self, free: u64) -> u64 {
        let [left, right, up, down] = self.shifts(free);
        free & !(left & right | up & down | (left | right) & (up | down))
    }

    #[inline(always)]
    pub fn row_of(&self, place: u64) -> u64 {
        ((place & 127) * (self.reciprocal & 0x1ffff)) >> 16
    }

    /// The columns that hold a square, as the low bits.
    #[inline(always)]
    pub fn columns(&self, squares: u64) -> u64 {
        self.folds.iter().fold(squares, |all, distance| all | all >> (distance % 64))
            & ((1 << self.width) - 1)
    }

    /// Drops the squares that make no difference, and the regions that allow just one move. Gives
    /// what is left and the value of those regions.
    #[inline(always)]
    pub fn simplified(&self, free: u64) -> (u64, u64) {
        let free = free & self.neighbours(free);
        // Of the dead ends at one square only one can ever be covered, so one is kept. These are
        // the squares that have one to their right, to their left, below and above.
        let [right, left, below, above] = self.shifts(self.ends(free));
        let spare = self.shifts(free & left & right)[0]
            | self.shifts(free & below & (left | right))[3]
            | self.shifts(free & above & (left | right | below))[2];
        let ends = self.ends(free & !spare);
        let dominoes = ends & self.neighbours(ends);
        (free & !spare & !dominoes, u64::from(dominoes.count_ones()) / 2 % 2)
    }

    /// The region of each board's first square.
    #[inline(always)]
    pub fn first_regions<const N: usize>(&self, free: &Boards<N>) -> Boards<N> {
        let mut regions = each::<N>(|at| free[at] & free[at].wrapping_neg());
        let rightwards = each::<N>(|at| free[at] & free[at] << 1 & self.indented);
        let leftwards = each::<N>(|at| rightwards[at] >> 1);
        let grown = |regions: &Boards<N>| {
            each::<N>(|at| {
                let (own, width) = (regions[at], self.width);
                (own << width | own >> width | own) & free[at]
                    | own << 1 & rightwards[at]
                    | own >> 1 & leftwards[at]
            })
        };
        for _ in 0..4 {
            regions = grown(&regions);
        }
        loop {
            for _ in 0..3 {
                regions = grown(&regions);
            }
            let before = regions;
            regions = grown(&before);
            if !has_any(&each::<N>(|at| regions[at] ^ before[at])) {
                return regions;
            }
        }
    }

    /// One of each region's mirror images and rotations, in the top left corner, and nearly always
    /// the same one. It is empty if a half turn maps the region to itself and moves each domino
    /// clear of itself, since the second player then wins by copying.
    #[inline(always)]
    pub fn least_images<const N: usize>(&self, regions: &Boards<N>) -> Boards<N> {
        let stride = u64::from(self.width & 15);
        let highest = |bits: u64| u64::from((bits | 1).ilog2());
        let lowest = |bits: u64| highest(bits & bits.wrapping_neg());
        let columns = each::<N>(|at| self.columns(regions[at]));
        let (left, top) =
            (each::<N>(|at| lowest(columns[at])), each::<N>(|at| self.row_of(lowest(regions[at]))));
        let across = each::<N>(|at| highest(columns[at]) - left[at]);
        let down = each::<N>(|at| self.row_of(highest(regions[at])) - top[at]);
        let upright = each::<N>(|at| regions[at] >> ((top[at] * stride + left[at]) % 64));

        let turns = each::<N>(|at| {
            let ([left, _, up, _], board) = (self.shifts(upright[at]), upright[at]);
            let dominoes = |other: u64| u64::from((board & other).count_ones());
            u64::from(64 * across[at] + dominoes(left) > 64 * down[at] + dominoes(up))
        });
        let transposed = swapped(upright, &self.transpose);
        let boards = each::<N>(|at| choose(turns[at] != 0, transposed[at], upright[at]));
        let (across, down) =
            (each::<N>(|at| across[at].min(down[at])), each::<N>(|at| across[at].max(down[at])));

        let mirrored = swapped(boards, &self.mirror);
        each::<N>(|at| {
            let (board, last) = (boards[at], (down[at] & 127) * stride + across[at]);
            let mirrored = mirrored[at] >> ((stride - 1 - across[at]) % 64);
            let half_turn = |board: u64| board.reverse_bits() >> ((63 - last) % 64);
            let (turned, flipped) = (half_turn(board), half_turn(mirrored));
            let centre = board >> (((down[at] & 127) / 2 * stride + across[at] / 2) % 64);
            let is_copied = (turned == board) & ((across[at] & down[at] | !centre) & 1 == 1);
            choose(is_copied, 0, board.min(mirrored).min(turned.min(flipped)))
        })
    }
}
