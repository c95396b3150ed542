//! A quotient as it is shown.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::growth::{Growth, PartialQuotient};
use super::heaps::{HeapQuotient, HeapSource};
use super::monoid::Element;
use super::presentation::{Presentation, is_tame};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::text::{counted, message, printable, wrapped};

/// A misère quotient. A sum is lost exactly if the product of its parts' elements is losing.
///
/// An element is a word such as `ab^2c`, or `1`. `Display` gives a report, and `Serialize` the
/// manual's JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quotient {
    /// How many elements it has, the identity among them.
    pub order: usize,
    /// How many of them are losing.
    pub losing_count: usize,
    /// Whether it is that of the whole game.
    pub status: QuotientStatus,
    /// The least period of the heaps' elements, if one is proved.
    pub period: Option<u64>,
    /// The first heap of the periodic part.
    pub preperiod: Option<u64>,
    /// For a game on heaps, the last one that was verified.
    pub last_heap: Option<u64>,
    /// Whether it is the quotient of some Nim heaps.
    pub tame: bool,
    /// Whether the work stopped because the quotient would not stop growing.
    pub seems_infinite: bool,
    /// The generators, each with a position that has it.
    pub generators: Vec<NamedElement>,
    /// Replacing each first word by the second, in any order, brings a product to its element.
    pub relations: Vec<[String; 2]>,
    /// The losing elements.
    pub losing: Vec<String>,
    /// The element of each heap from 0: up to the last, or to the end of the first period.
    pub heaps: Vec<String>,
    /// The element of each position that was given.
    pub positions: Vec<NamedElement>,
    /// Whether no known theorem could prove a period of these rules.
    #[serde(skip)]
    lacks_theorem: bool,
    #[serde(skip)]
    shortfall: Option<Error>,
}

/// How much of a game a [`Quotient`] covers. What it says of that much is always verified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum QuotientStatus {
    /// Every heap, or all the positions that were given and all that can follow them.
    Proved,
    /// Only the heaps or the positions that it lists.
    Partial,
}

/// A position and its element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NamedElement {
    /// The position, as people should read it.
    pub position: String,
    /// Its element.
    pub element: String,
}

impl Quotient {
    /// What stopped the work before its end: a limit, an interrupt, or growth without end.
    pub fn shortfall(&self) -> Option<&Error> {
        self.shortfall.as_ref()
    }

    /// `ending` is how the work ended, and `names` has the position of each heap of the quotient
    /// that is a generator. An error that is no limit stays one.
    pub(crate) fn of_positions(
        quotient: &PartialQuotient,
        positions: Vec<(String, Element)>,
        names: &dyn Fn(u32) -> String,
        ending: Result<Growth>,
    ) -> Result<Self> {
        let mut report = Self::new(quotient, names, ending, "at a position that can follow")?;
        let words = Presentation::new(quotient.monoid());
        let named = |(position, element)| NamedElement { position, element: words.word(element) };
        report.positions = positions.into_iter().map(named).collect();
        if report.shortfall.is_none() {
            report.status = QuotientStatus::Proved;
        }
        Ok(report)
    }

    pub(crate) fn of_heaps(
        heaps: &mut HeapQuotient<impl HeapSource>,
        names: &dyn Fn(u32) -> String,
        ending: Result<Growth>,
    ) -> Result<Self> {
        let ending = heaps.prove().and(ending);
        let (count, period) = (heaps.count(), heaps.period());
        let ending = if period.is_some() { Ok(Growth::Finite) } else { ending };
        let quotient = heaps.source.quotient();
        let words = Presentation::new(quotient.monoid());
        let listed = period.map_or(count, |found| (found.preperiod + found.period) as u64);
        Ok(Self {
            status: if period.is_some() { QuotientStatus::Proved } else { QuotientStatus::Partial },
            period: period.map(|found| found.period as u64),
            preperiod: period.map(|found| found.preperiod as u64),
            last_heap: count.checked_sub(1),
            heaps: (0..listed).map(|heap| words.word(heaps.element(heap))).collect(),
            lacks_theorem: !heaps.has_theorem(),
            ..Self::new(quotient, names, ending, &format!("at heap {count}"))?
        })
    }

    fn new(
        quotient: &PartialQuotient,
        names: &dyn Fn(u32) -> String,
        ending: Result<Growth>,
        place: &str,
    ) -> Result<Self> {
        let seems_infinite = matches!(ending, Ok(Growth::SeemsInfinite | Growth::Unending));
        let shortfall = match ending {
            Ok(Growth::Finite) => None,
            Ok(Growth::SeemsInfinite) => Some(
                Error::limit(Limit::Size, format!("the quotient seems to become infinite {place}"))
                    .with_note(
                        "ever more copies of one part are needed to tell its elements apart",
                    ),
            ),
            Ok(Growth::Unending) => Some(
                Error::limit(
                    Limit::Size,
                    "the quotient seems infinite: it grows at heap after heap",
                )
                .with_note(message![MaxHeap, " goes further"]),
            ),
            Err(error) if error.is_halt() || matches!(error.kind(), ErrorKind::Limit(_)) => {
                Some(error)
            }
            Err(error) => return Err(error),
        };
        let (monoid, words) = (quotient.monoid(), Presentation::new(quotient.monoid()));
        let losing = monoid.elements().filter(|&element| quotient.is_losing(element));
        let losing = losing.map(|element| words.word(element)).collect_vec();
        let generator = |&heap: &u32| NamedElement {
            position: names(heap),
            element: words.word(monoid.heaps()[heap as usize]),
        };
        Ok(Self {
            order: monoid.order(),
            losing_count: losing.len(),
            status: QuotientStatus::Partial,
            period: None,
            preperiod: None,
            last_heap: None,
            tame: is_tame(quotient),
            seems_infinite,
            generators: words.generators.iter().map(generator).collect(),
            relations: words.relations(),
            losing,
            heaps: Vec::new(),
            positions: Vec::new(),
            lacks_theorem: false,
            shortfall,
        })
    }

    fn coverage(&self) -> String {
        let coverage = match (self.period.zip(self.preperiod), self.last_heap, self.status) {
            (Some((period, start)), ..) => {
                return format!("proved for all heaps, with period {period} from heap {start} on");
            }
            (.., QuotientStatus::Proved) => {
                return "proved for these positions and all that can follow them".into();
            }
            (_, Some(last), _) => format!("partial: heaps 0 to {last}"),
            _ => "partial: only the positions below".into(),
        };
        match (self.seems_infinite, self.lacks_theorem) {
            (true, _) => coverage + "; the whole seems infinite",
            (_, true) => coverage + "; no theorem here can prove a period of these rules",
            _ => coverage,
        }
    }

    /// In rows of whole periods, if those are short.
    fn write_heaps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fold =
            self.period.filter(|&period| period <= 12).map_or(10, |period| 12 / period * period);
        let fold = (fold as usize).min(self.heaps.len());
        let offsets = (0..fold).map(|offset| format!("+{offset}")).collect_vec();
        let column =
            |place: usize| self.heaps[place..].iter().step_by(fold).chain([&offsets[place]]);
        let widths =
            (0..fold).filter_map(|place| column(place).map(String::len).max()).collect_vec();
        let margin = self.heaps.len().to_string().len().max("heap".len());
        let firsts = (0..).step_by(fold).map(|first: usize| first.to_string());
        let rows = [("heap".to_owned(), &offsets[..])]
            .into_iter()
            .chain(firsts.zip(self.heaps.chunks(fold)));
        for (first, words) in rows {
            let padded = words.iter().zip(&widths).map(|(word, width)| format!("{word:width$}"));
            writeln!(f, "{first:>margin$}  {}", padded.format("  ").to_string().trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const INDENT: &str = "\n            ";
        let list = |items: String| {
            if items.is_empty() { "none".into() } else { wrapped(&items, 88).join(INDENT) }
        };
        let named =
            |named: &NamedElement| format!("{}: {}", named.element, printable(&named.position));
        let (elements, kind) =
            (counted(self.order, "element"), if self.tame { "tame" } else { "wild" });
        writeln!(f, "quotient    {elements}, {} losing; {kind}", self.losing_count)?;
        writeln!(f, "status      {}", self.coverage())?;
        match &self.generators[..] {
            [] => writeln!(f, "generators  none")?,
            all => writeln!(f, "generators  {}", all.iter().map(named).format(INDENT))?,
        }
        let relations = self.relations.iter().map(|relation| relation.join("="));
        writeln!(f, "relations   {}", list(relations.format(", ").to_string()))?;
        writeln!(f, "losing      {}", list(self.losing.join(", ")))?;
        if !self.positions.is_empty() {
            writeln!(f, "positions   {}", self.positions.iter().map(named).format(INDENT))?;
        }
        if !self.heaps.is_empty() {
            writeln!(f)?;
            self.write_heaps(f)?;
        }
        Ok(())
    }
}
