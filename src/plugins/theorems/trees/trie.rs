//! Sets of values that can be XORed with a number, united and asked for their mex, all cheaply.

use std::mem::{swap, take};

/// The low bits of a value pick a bit of a word.
const WORD_BITS: u32 = 6;

/// A binary trie, only as tall as its values need.
#[derive(Default)]
pub(super) struct XorSet {
    root: TrieNode,
    /// The levels of branches above the words.
    height: u32,
}

enum TrieNode {
    /// 64 values. With none of them, it also stands for an empty branch.
    Word(u64),
    Branch(Box<Branch>),
}

#[derive(Default)]
struct Branch {
    halves: [TrieNode; 2],
    /// What every value in here is still to be XORed with.
    pending: u32,
    is_full: bool,
}

impl XorSet {
    /// The set that holds just 0.
    pub fn zero() -> Self {
        Self { root: TrieNode::Word(1), height: 0 }
    }

    pub fn xor_all(&mut self, mask: u32) {
        self.raise((u32::BITS - mask.leading_zeros()).saturating_sub(WORD_BITS));
        self.root.xor_all(mask);
    }

    /// Adds the values of `other`. Past one walk down, each step of the work frees a node.
    pub fn absorb(&mut self, mut other: Self) {
        if self.height < other.height {
            swap(self, &mut other);
        }
        self.root.absorb_lower(self.height, other);
    }

    pub fn mex(&mut self) -> u32 {
        let (mut node, mut height, mut mex) = (&mut self.root, self.height, 0);
        loop {
            match node {
                TrieNode::Word(word) => return mex + word.trailing_ones(),
                TrieNode::Branch(branch) => {
                    let [low, high] = branch.settled(height);
                    height -= 1;
                    mex += u32::from(low.is_full()) << (height + WORD_BITS);
                    node = if low.is_full() { high } else { low };
                }
            }
        }
    }

    fn raise(&mut self, height: u32) {
        while self.height < height {
            let halves = [take(&mut self.root), TrieNode::default()];
            self.root = TrieNode::Branch(Box::new(Branch { halves, ..Branch::default() }));
            self.height += 1;
        }
    }
}

impl Default for TrieNode {
    fn default() -> Self {
        Self::Word(0)
    }
}

impl TrieNode {
    fn is_full(&self) -> bool {
        match self {
            Self::Word(word) => *word == u64::MAX,
            Self::Branch(branch) => branch.is_full,
        }
    }

    fn xor_all(&mut self, mask: u32) {
        match self {
            Self::Branch(branch) => branch.pending ^= mask,
            Self::Word(0 | u64::MAX) => {}
            Self::Word(word) => {
                for bit in 0..WORD_BITS {
                    // The places whose index lacks this bit: 0x5555..., 0x3333..., and so on.
                    let lower = u64::MAX / ((1 << (1 << bit)) + 1);
                    let shift = mask & (1 << bit);
                    *word = (*word & lower) << shift | (*word & !lower) >> shift;
                }
            }
        }
    }

    /// Adds a set that is no taller. Its values all belong in the lowest half of each level above it.
    fn absorb_lower(&mut self, height: u32, mut other: XorSet) {
        match self {
            Self::Branch(branch) if other.height < height => {
                branch.settled(height)[0].absorb_lower(height - 1, other);
                branch.is_full = branch.halves.iter().all(Self::is_full);
            }
            _ => {
                other.raise(height);
                self.absorb(other.root, height);
            }
        }
    }

    fn absorb(&mut self, other: Self, height: u32) {
        match (self, other) {
            (Self::Word(word), Self::Word(more)) => *word |= more,
            (empty @ Self::Word(_), branch) => *empty = branch,
            (Self::Branch(branch), Self::Branch(mut more)) if !branch.is_full => {
                for (half, more) in branch.settled(height).iter_mut().zip(more.settled(height)) {
                    half.absorb(take(more), height - 1);
                }
                branch.is_full = branch.halves.iter().all(Self::is_full);
            }
            (Self::Branch(_), _) => {}
        }
    }
}

impl Branch {
    /// The halves, with the pending XOR passed down to them.
    fn settled(&mut self, height: u32) -> &mut [TrieNode; 2] {
        let mask = take(&mut self.pending);
        if mask >> (height - 1 + WORD_BITS) & 1 == 1 {
            self.halves.swap(0, 1);
        }
        if mask != 0 {
            self.halves.iter_mut().for_each(|half| half.xor_all(mask));
        }
        &mut self.halves
    }
}
