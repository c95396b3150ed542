//! The genus of a position, as in *Winning Ways*, and whether it is tame.

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use crate::budget::Budget;
use crate::engine::Interner;
use crate::error::Result;

/// A position's value in normal play, and its misère values beside 0, 1, 2, ... Nim heaps of 2.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Genus {
    base: u32,
    /// The last two go on by turns for ever.
    exponents: SmallVec<[u32; 4]>,
}

impl Genus {
    /// The genus with these exponents, of which the last two must repeat.
    pub fn new(base: u32, mut exponents: SmallVec<[u32; 4]>) -> Self {
        while matches!(exponents[..], [.., earlier, _, last] if earlier == last) {
            exponents.pop();
        }
        Self { base, exponents }
    }

    /// That of a position of Nim, which is *firm* if it has a heap of 2 or more.
    fn of_nim(base: u32, is_firm: bool) -> Self {
        let exponents =
            if is_firm { smallvec![base, base ^ 2] } else { smallvec![base ^ 1, base ^ 2, base] };
        Self { base, exponents }
    }

    pub fn misere_value(&self) -> u32 {
        self.exponents[0]
    }

    fn is_firm(&self) -> bool {
        self.misere_value() == self.base
    }

    fn exponent(&self, place: usize) -> u32 {
        let tail = self.exponents.len() - 2;
        self.exponents[if place < tail { place } else { tail + (place - tail) % 2 }]
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponents.iter().all(|&exponent| exponent <= 9) {
            true => write!(f, "{}^{}", self.base, self.exponents.iter().format("")),
            false => write!(f, "{}^({})", self.base, self.exponents.iter().format(",")),
        }
    }
}

/// The genera met so far. A class is a genus, with whether the position is tame: whether it and
/// all that can follow it have the genus of some position of Nim.
pub(crate) struct Genera {
    classes: Interner<(Genus, bool)>,
    present: Vec<bool>,
    budget: Budget,
}

impl Genera {
    /// The class of a sum with a wild part, whose genus does not follow from those of its parts,
    /// and of every position that leads to one.
    const UNKNOWN: u64 = u64::MAX;

    pub fn new(budget: &Budget) -> Self {
        Self { classes: Interner::new(budget), present: Vec::new(), budget: budget.clone() }
    }

    pub fn genus(&self, class: u64) -> Option<&Genus> {
        (class != Self::UNKNOWN).then(|| &self.classes.get(class as u32).0)
    }

    pub fn is_tame(&self, class: u64) -> bool {
        class != Self::UNKNOWN && self.classes.get(class as u32).1
    }

    pub fn position(&mut self, options: &[u64]) -> Result<u64> {
        if options.contains(&Self::UNKNOWN) {
            return Ok(Self::UNKNOWN);
        }
        if options.is_empty() {
            return self.class(Genus::of_nim(0, false), true);
        }
        let are_tame = options.iter().all(|&option| self.is_tame(option));
        let genera = options.iter().map(|&option| &self.classes.get(option as u32).0).collect_vec();
        let mut mex = |barred: &[u32], value: &dyn Fn(&Genus) -> u32| {
            self.present.clear();
            self.present.resize(genera.len() + barred.len() + 1, false);
            for value in genera.iter().map(|genus| value(genus)).chain(barred.iter().copied()) {
                if let Some(present) = self.present.get_mut(value as usize) {
                    *present = true;
                }
            }
            self.present.iter().take_while(|&&present| present).count() as u32
        };
        let (base, first) = (mex(&[], &|genus| genus.base), mex(&[], &Genus::misere_value));
        if are_tame && (base == first || base + first == 1) {
            return self.class(Genus::of_nim(base, base == first), true);
        }
        // Exponents may alternate for long and then change, but not once the options' have settled.
        let settled = genera.iter().map(|genus| genus.exponents.len()).max().unwrap_or(0);
        let mut exponents: SmallVec<[u32; 4]> = smallvec![first];
        while !matches!(exponents[..], [.., a, _, c] if a == c && exponents.len() >= settled) {
            self.budget.spend(2 * genera.len() as u64)?;
            let (place, last) = (exponents.len(), exponents[exponents.len() - 1]);
            exponents.push(mex(&[last, last ^ 1], &|genus| genus.exponent(place)));
        }
        self.class(Genus::new(base, exponents), false)
    }

    /// Tame games add up as the positions of Nim that they are like.
    pub fn split(&mut self, parts: &[(u64, u64)]) -> Result<u64> {
        if let [(only, 1)] = *parts {
            return Ok(only);
        }
        let (mut base, mut is_firm) = (0, false);
        for &(class, copies) in parts {
            let Some(genus) = self.genus(class).filter(|_| self.is_tame(class)) else {
                return Ok(Self::UNKNOWN);
            };
            base ^= if copies % 2 == 1 { genus.base } else { 0 };
            is_firm |= genus.is_firm();
        }
        self.class(Genus::of_nim(base, is_firm), true)
    }

    fn class(&mut self, genus: Genus, is_tame: bool) -> Result<u64> {
        let bytes = |(genus, _): &(Genus, bool)| size_of_val(&genus.exponents[..]);
        self.classes.intern(Cow::Owned((genus, is_tame)), bytes).map(u64::from)
    }
}
