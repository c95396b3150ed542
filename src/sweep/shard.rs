//! One share of a family, for one job among many.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::game::Fingerprint;

/// Share `I` of `N`, written `I/N` and counted from 1. Each game is in exactly one share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { number: 1, count: 1 };

    /// Share `number` of `count`, where `number` runs from 1 to `count`.
    pub fn new(number: usize, count: usize) -> Result<Self> {
        if (1..=count).contains(&number) {
            return Ok(Self { number, count });
        }
        Err(Error::bad_input(format!(
            "there is no shard {number}/{count}: in I/N, I runs from 1 to N"
        )))
    }

    /// The places of its games in a family of `games`.
    ///
    /// Each run of `count` games gives one to each share. Which one varies from run to run, or
    /// else one of eight shares would get every code that ends in 4.
    pub(super) fn indices(self, games: usize) -> impl Iterator<Item = usize> + Clone {
        let Self { number, count } = self;
        let place = move |run: usize| {
            let turn = (Fingerprint::new().numbers([run]).finish() >> 32) + (number - 1) as u128;
            (run * count).saturating_add((turn % count as u128) as usize)
        };
        (0..games.div_ceil(count)).map(place).filter(move |&index| index < games)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        let (number, count) =
            numbers.ok_or_else(|| Error::bad_input("a shard is I/N, as in 3/8"))?;
        Self::new(number, count)
    }
}
