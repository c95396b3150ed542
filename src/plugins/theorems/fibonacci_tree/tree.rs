//! The Fibonacci tree, and its value.

use super::carries::Bit;
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Limit, Result};
use crate::game::Nimber;

/// The tree `T(n)`, in the game where a move deletes any subtree but the whole.
///
/// `T(1)` and `T(2)` are paths of `p` and `q` vertices, and `T(i)` is a root over `T(i-2)` and
/// `T(i-1)`. Hung from an edge, `T(i)` is worth its *weight* `a[i]`, one more than its value:
/// `a[1] = p`, `a[2] = q` and `a[i] = (a[i-1] ^ a[i-2]) + 1`.
///
/// ```
/// use grundy::plugins::theorems::FibonacciTree;
/// use grundy::{Budget, Nimber};
///
/// let tree = FibonacciTree::new(1, 2, 10)?;
/// assert_eq!(tree.count_moves_to(Nimber::ZERO, &Budget::new())?, 17u32.into());
/// assert_eq!(tree.period(4), Some(24));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FibonacciTree {
    pub(crate) p: u64,
    pub(crate) q: u64,
    pub(crate) n: u64,
}

/// The weights are below `2^68`, by [`FibonacciTree::weight_bound`].
const WEIGHT_BITS: u32 = 68;

impl FibonacciTree {
    /// `T(n)` over paths of `p` and `q` vertices. All three must be at least 1.
    pub fn new(p: u64, q: u64, n: u64) -> Result<Self> {
        if p.min(q).min(n) == 0 {
            return Err(Error::bad_input("a Fibonacci tree needs p, q and n of at least 1"));
        }
        Ok(Self { p, q, n })
    }

    /// The weight `a[n]`. Each bit follows from the few carries into it, so any `n` is quick.
    pub fn weight(&self) -> u128 {
        let bits = Bit::all(self.p, self.q).zip(0..WEIGHT_BITS);
        bits.map(|(bit, place)| u128::from(bit.at(self.n.into())) << place).sum()
    }

    /// The Sprague-Grundy value, `a[n] - 1`. It fails only if that passes 64 bits.
    pub fn value(&self) -> Result<Nimber> {
        u64::try_from(self.weight() - 1).map(Nimber).map_err(|_| too_heavy())
    }

    /// A number above `a[n]`: `16 * max(p, q, 2n/3)`, rounded up.
    pub fn weight_bound(&self) -> u128 {
        (16 * u128::from(self.p.max(self.q))).max((32 * u128::from(self.n)).div_ceil(3))
    }

    /// The least period of `a mod 2^bits`, which holds from `a[1]` on, for 1 to 64 bits.
    pub fn period(&self, bits: u32) -> Option<u128> {
        let low_bits = u64::MAX >> 64u32.checked_sub(bits).filter(|_| bits > 0)?;
        Some(match (self.p & low_bits, self.q & low_bits) {
            (1, 1) => 1,
            (p, q) if p & q & 1 == 1 => 3,
            _ => 3 << (bits - 1),
        })
    }

    /// The indices `i` of one [period](Self::period), from 3 on, at which the `+ 1` of `a[i]`
    /// carries out of the low `bits` bits. There are at most three.
    pub fn carries(&self, bits: u32) -> Option<Vec<u128>> {
        self.period(bits)?;
        Bit::all(self.p, self.q).nth(bits as usize).map(Bit::into_carries)
    }

    /// `a[0..=n]`, where `a[0]` is unused, and the memory that it takes.
    pub(super) fn weights(&self, budget: &Budget) -> Result<(Vec<u64>, Reservation)> {
        let (mut weights, mut memory) = (Vec::new(), budget.empty_reservation());
        let length = usize::try_from(self.n).unwrap_or(usize::MAX).saturating_add(1);
        memory.grow(&mut weights, length.max(3))?;
        weights.extend([0, self.p, self.q]);
        for i in 3..length {
            budget.check()?;
            weights.push(weight_of(weights[i - 1] ^ weights[i - 2])?);
        }
        weights.truncate(length);
        Ok((weights, memory))
    }
}

/// The weight of a tree with this value.
pub(super) fn weight_of(value: u64) -> Result<u64> {
    value.checked_add(1).ok_or_else(too_heavy)
}

/// The children of `T(i)`, each with the weight that a move in it must leave it, so that `T(i)`
/// is left with the weight `wanted`, which is not 0.
pub(super) fn children(weights: &[u64], i: usize, wanted: u64) -> [(usize, u64); 2] {
    [(i - 2, (wanted - 1) ^ weights[i - 1]), (i - 1, (wanted - 1) ^ weights[i - 2])]
}

fn too_heavy() -> Error {
    Error::limit(Limit::Size, "the values of this Fibonacci tree are too large for 64 bits")
}
