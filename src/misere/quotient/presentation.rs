//! A quotient in generators and relations. An element is written as its least position.

use itertools::Itertools;

use super::growth::PartialQuotient;
use super::monoid::{Element, HeapList, IDENTITY, Monoid};

pub(super) struct Presentation<'a> {
    monoid: &'a Monoid,
    /// The heap of each generator, ascending.
    pub generators: Vec<u32>,
}

impl<'a> Presentation<'a> {
    pub fn new(monoid: &'a Monoid) -> Self {
        Self { monoid, generators: monoid.generators().collect() }
    }

    /// Like `ab^2c`. After `z` come `a1`, `b1`, ...
    pub fn word(&self, element: Element) -> String {
        self.spelled(&self.monoid.least_position(element))
    }

    fn spelled(&self, position: &[u32]) -> String {
        let factor = |(copies, heap): (usize, &u32)| {
            let place = self.generators.partition_point(|generator| generator < heap);
            let letter = char::from(b'a' + (place % 26) as u8);
            let round = if place < 26 { String::new() } else { (place / 26).to_string() };
            if copies == 1 {
                format!("{letter}{round}")
            } else {
                format!("{letter}{round}^{copies}")
            }
        };
        match position {
            [] => "1".into(),
            _ => position.iter().rev().dedup_with_count().map(factor).collect(),
        }
    }

    /// Each shortest word that is not its element's own, with that one. Replacing the first by the
    /// second, in any order, brings every word to its element's own.
    pub fn relations(&self) -> Vec<[String; 2]> {
        let Self { monoid, generators } = self;
        let element_of = |position: &[u32]| {
            position
                .iter()
                .fold(IDENTITY, |x, &heap| monoid.times(x, monoid.heaps()[heap as usize]))
        };
        let mut relations = Vec::new();
        for &heap in generators {
            let generator = monoid.heaps()[heap as usize];
            let is_least = |rest: Element| {
                let least = monoid.least[usize::from(monoid.times(rest, generator))];
                monoid.times(rest, generator) != IDENTITY
                    && (least.heap, least.rest) == (heap, rest.into())
            };
            for rest in (0..monoid.generated_by(heap) as Element).filter(|&rest| !is_least(rest)) {
                let mut position: HeapList = monoid.least_position(rest);
                let without = |place| [&position[..place], &position[place + 1..]].concat();
                if (0..position.len()).all(|place| is_least(element_of(&without(place)))) {
                    position.insert(0, heap);
                    relations
                        .push([self.spelled(&position), self.word(monoid.times(rest, generator))]);
                }
            }
        }
        relations
    }
}

/// Whether the quotient is that of some Nim heaps: `1` and `a`, and perhaps a group in which the
/// values add by XOR, with only `a` and that group's identity losing.
pub(super) fn is_tame(quotient: &PartialQuotient) -> bool {
    let monoid = quotient.monoid();
    let losing = monoid.elements().filter(|&element| quotient.is_losing(element)).collect_vec();
    let [one, zero] = losing[..] else { return monoid.order() <= 2 };
    let is_firm = |x| monoid.times(x, x) == zero && monoid.times(x, zero) == x;
    monoid.elements().all(|x| x == IDENTITY || x == one || is_firm(x))
}
