//! The search for a proof: guess a law, have it checked, and learn from where it fails.

use hashbrown::{HashMap, HashSet};
use itertools::{Itertools, iproduct};

use super::check::{ClosedGame, Discrepancy, LOST, WON};
use super::learn::{Hypothesis, learn};
use super::sample::{Sample, Sampler};
use super::{
    Attempt, AutomaticLaw, BoxFiller, Coordinates, Encoding, Extent, Obstacle, Proof, domain,
};
use crate::automata::{Automaton, Logic, Numeration, Readout};
use crate::budget::Budget;
use crate::error::{Error, Limit};
use crate::ordering::Ordered;
use crate::rules::Rules;

/// How often a law is mended at its least failures before it is given up.
const MOST_MENDINGS: usize = 7;
/// While a table costs less than this, a larger one is a better bet than another numeration.
const DEAR_TABLE: u64 = 1_500_000;
/// The most cells with an output on which other bases are tried, and other numerations.
const MOST_CELLS_FOR_ALL: [usize; 2] = [90_000, 30_000];
/// Of the guesses in those numerations, so many of the smallest are checked.
const MOST_LONG_SHOTS: usize = 3;

/// What a proof is wanted for.
pub(crate) trait Objective {
    /// The positions that are asked about.
    fn positions(&mut self, logic: &Logic, coordinates: &Coordinates) -> Attempt<Automaton>;

    /// A guess at the law: the positions, each with its answer on the value's track.
    fn conjecture(&mut self, _: &ClosedGame, _: Readout) -> Attempt<Option<Automaton>> {
        Ok(None)
    }

    /// Whether this proof ends the search. Its domain may hold only some of the positions.
    fn is_met_by(&mut self, proof: &Proof) -> Attempt<bool>;
}

/// It must run [briefly](Budget::briefly), and shares out the steps that are left.
pub(crate) struct ProofSearch<'a> {
    rules: &'a Rules,
    coordinates: Coordinates,
    objective: &'a mut dyn Objective,
    needs_values: bool,
    sampler: Sampler<'a>,
    budget: Budget,
    /// The one that the rules or the claim need.
    numeration: Option<Numeration>,
    extent: Extent,
    games: HashMap<Numeration, Option<ClosedGame>>,
    /// The first thing that went wrong while the search could go on.
    setback: Option<Obstacle>,
    /// Why a proved law did not serve, so that another on this domain would not either.
    dead_end: Option<Obstacle>,
}

/// The numerations that a law is looked for in after base 2 and Zeckendorf form.
fn other_numerations() -> impl Iterator<Item = Numeration> {
    let bases = [3, 5, 6, 7, 10, 11, 12, 13, 14, 15, 18, 20, 24, 30]
        .into_iter()
        .filter_map(Numeration::base);
    let quadratic = iproduct!(2..=6, -1..=6).filter(|&(a, b)| b != 0 && b <= a && a + b > 1);
    let quadratic = quadratic.map(|(a, b)| Numeration { a, b });
    bases.chain(quadratic)
}

impl<'a> ProofSearch<'a> {
    /// Unless `needs_values`, a law of the outcomes will do.
    pub fn new(
        rules: &'a Rules,
        coordinates: Coordinates,
        objective: &'a mut dyn Objective,
        needs_values: bool,
        fill: BoxFiller,
        budget: &Budget,
    ) -> Self {
        const MOST_MEMORY: u64 = 900 << 20;
        Self {
            rules,
            coordinates,
            objective,
            needs_values,
            sampler: Sampler::new(rules, needs_values, fill),
            budget: budget.portion(MOST_MEMORY),
            numeration: None,
            extent: Extent::Whole,
            games: HashMap::new(),
            setback: None,
            dead_end: None,
        }
    }

    /// Looks on each of these domains, until the objective is met.
    pub fn run(mut self, extents: &[Extent]) -> Attempt<()> {
        let (mut tried, mut first) = (Vec::<Automaton>::new(), None);
        for &extent in extents {
            (self.extent, self.games) = (extent, HashMap::new());
            let result = self.share(3, 4, |search| {
                let (closed, conjectures) = search.prepare()?;
                let domain = closed.domain();
                for other in tried
                    .iter()
                    .filter(|other| other.logic().numeration == domain.logic().numeration)
                {
                    if other.is_within(domain)? && domain.is_within(other)? {
                        return Ok(false);
                    }
                }
                tried.push(domain.clone());
                search.on_domain(&closed, &conjectures)
            })?;
            match result {
                Ok(true) => return Ok(()),
                Ok(false) => {}
                Err(obstacle) => _ = first.get_or_insert(obstacle),
            }
        }
        Err(first.unwrap_or_else(|| Obstacle::unsupported("no law was found")))
    }

    /// Gives some work a fraction of the steps. Only a fault, or the end of all steps, is an error.
    fn share<T>(
        &mut self,
        parts: u64,
        of: u64,
        work: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<Attempt<T>> {
        let budget = self.budget.clone();
        let result = budget.briefly(budget.steps_left() / of * parts, || work(self));
        match result {
            Err(fault @ Obstacle::Fault(_)) => Err(fault),
            Err(Obstacle::Limit(error)) if error.is_halt() => {
                Ok(budget.check().map(|()| Err(error.into()))?)
            }
            other => Ok(other),
        }
    }

    /// The same, where an obstacle is only noted.
    fn try_to(
        &mut self,
        parts: u64,
        of: u64,
        work: impl FnOnce(&mut Self) -> Attempt<bool>,
    ) -> Attempt<bool> {
        let result = self.share(parts, of, work)?;
        if let Some(obstacle) = self.dead_end.take() {
            return Err(obstacle);
        }
        Ok(result.unwrap_or_else(|obstacle| {
            self.setback.get_or_insert(obstacle);
            false
        }))
    }

    fn close(&mut self, numeration: Numeration) -> Attempt<ClosedGame> {
        let asked =
            self.objective.positions(&Logic::new(numeration, &self.budget), &self.coordinates)?;
        domain::close(self.rules, &self.coordinates, &asked, self.extent)
    }

    /// The game on its domain, with the objective's own guesses. It meets the needs that these show.
    fn prepare(&mut self) -> Attempt<(ClosedGame, Vec<(Readout, Automaton)>)> {
        loop {
            let obstacle = match self.close(self.numeration.unwrap_or(Numeration::BINARY)) {
                Ok(closed) => {
                    let readouts =
                        &[Readout::Value, Readout::Place][..1 + usize::from(self.needs_values)];
                    let guess = |&readout| {
                        let answers = self.objective.conjecture(&closed, readout)?;
                        Ok(answers.map(|answers| (readout, answers)))
                    };
                    let (guesses, obstacles): (Vec<_>, Vec<Obstacle>) =
                        readouts.iter().map(guess).partition_result();
                    if obstacles.iter().any(|obstacle| self.adapt_to(obstacle, true)) {
                        continue;
                    }
                    return Ok((closed, guesses.into_iter().flatten().collect()));
                }
                Err(obstacle) => obstacle,
            };
            if !self.adapt_to(&obstacle, false) {
                return Err(obstacle);
            }
        }
    }

    fn adapt_to(&mut self, obstacle: &Obstacle, is_of_claim: bool) -> bool {
        let coordinates = &mut self.coordinates;
        match obstacle {
            &Obstacle::Numeration(needed, _) if self.numeration.is_none() => {
                self.numeration = Some(needed)
            }
            Obstacle::Remainder(terms, _) if is_of_claim && coordinates.remainder.is_none() => {
                let params = coordinates.param_tracks();
                if !terms[1].tracks().all(|track| params.contains(&track)) {
                    return false;
                }
                coordinates.remainder = Some((**terms).clone());
            }
            Obstacle::BelowFloor(_)
                if let Some(&floor) =
                    Coordinates::FLOORS.iter().find(|&&f| f < coordinates.floor) =>
            {
                coordinates.floor = floor;
            }
            _ => return false,
        }
        true
    }

    fn on_domain(
        &mut self,
        closed: &ClosedGame,
        conjectures: &[(Readout, Automaton)],
    ) -> Attempt<bool> {
        if closed.game().splits() && closed.game().is_misere {
            return Err(Obstacle::unsupported(
                "in misère play a split's outcome does not follow from its parts",
            ));
        }
        let has_values = self.needs_values || closed.game().splits();
        self.games.insert(closed.logic().numeration, Some(closed.clone()));
        self.setback = None;
        let conjectures = if has_values == self.needs_values { conjectures } else { &[] };
        for (readout, answers) in conjectures {
            let pursue =
                |search: &mut Self| match conjectured(closed, answers, *readout, has_values)? {
                    Some(law) => search.pursue(closed, law, 0),
                    None => Ok(false),
                };
            if self.try_to(1, 3, pursue)? {
                return Ok(true);
            }
        }
        if self.coordinates.remainder.is_some() {
            let why = "the claim does not follow from the values of the options by linear steps";
            return Err(self.setback.take().unwrap_or_else(|| Obstacle::unsupported(why)));
        }
        let mut cells = 0;
        match self.by_tables(closed, has_values, &mut cells) {
            Ok(false) | Err(Obstacle::Limit(_)) => {}
            result => return result,
        }
        let what = if has_values { "values" } else { "losing positions" };
        let why =
            format!("no small automaton was found for the {what}, from a table of {cells} cells");
        Err(match self.setback.take() {
            Some(Obstacle::Limit(_)) | None => Obstacle::Limit(Error::limit(Limit::Size, why)),
            Some(other) => other,
        })
    }

    /// Learns from ever larger tables, and notes how many cells the last one had.
    fn by_tables(
        &mut self,
        closed: &ClosedGame,
        has_values: bool,
        cells: &mut usize,
    ) -> Attempt<bool> {
        self.setback = None;
        let (mut side, growth) = match self.coordinates.count() {
            1 => (80, 4),
            2 => (20, 2),
            _ => (10, 2),
        };
        let (mut seen, mut last_cost) = (HashSet::new(), 0);
        for round in 0.. {
            let before = self.budget.steps_left();
            let sample = match before / 4 > last_cost {
                true => self.share(3, 4, |search| search.sampler.sample(closed, side))?,
                false => Ok(None),
            };
            last_cost = before - self.budget.steps_left();
            let sample = match sample {
                Ok(sample) => sample.filter(|sample| round < 12 || sample.values.len() > *cells),
                Err(Obstacle::Limit(_)) => None,
                Err(obstacle) => return Err(obstacle),
            };
            if let Some(sample) = &sample {
                *cells = sample.values.len();
                if self.learn_from(sample, has_values, last_cost >= DEAR_TABLE, &mut seen)? {
                    return Ok(true);
                }
            }
            // A small automaton serves more questions than the recursion, so it comes first.
            if round == 2 || round < 2 && sample.is_none() {
                let by_recursion = |search: &mut Self| match closed.as_maximum_nim()? {
                    Some(proof) => search.objective.is_met_by(&proof),
                    None => Ok(false),
                };
                if self.try_to(1, 2, by_recursion)? {
                    return Ok(true);
                }
            }
            side *= growth;
            if sample.is_none() || side > 1 << 22 {
                break;
            }
        }
        Ok(false)
    }

    /// Tries the likeliest numerations, and with `is_thorough` the best guesses in all others.
    fn learn_from(
        &mut self,
        sample: &Sample,
        has_values: bool,
        is_thorough: bool,
        seen: &mut HashSet<Hypothesis>,
    ) -> Attempt<bool> {
        let cells = (0..sample.values.len() as u32)
            .filter(|&at| has_values || sample.values[at as usize] == 0);
        let largest = |cells: usize| sample.values[..cells].iter().max().copied().unwrap_or(0);
        let (cells, all) = (cells.collect_vec(), sample.values.len());
        let encodings = match largest(all) {
            _ if !has_values => &[Encoding::Outcomes][..],
            64.. => &[Encoding::Track(Readout::Value)],
            most if most == largest(all / 16) => &[Encoding::Outputs],
            _ => &[
                Encoding::Outputs,
                Encoding::Track(Readout::Value),
                Encoding::Track(Readout::Place),
            ],
        };
        let likely = self
            .numeration
            .map_or(vec![Numeration::BINARY, Numeration::ZECKENDORF], |needed| vec![needed]);
        let budget = self.budget.clone();
        if likely[0].as_base().is_some()
            && !matches!(encodings[0], Encoding::Track(_))
            && let Some(periodic) = Hypothesis::periodic(sample, likely[0], encodings[0], &budget)?
            && self.test(periodic, sample, seen)?
        {
            return Ok(true);
        }
        for (numeration, &encoding) in iproduct!(likely, encodings) {
            if let Some(hypothesis) = learn(sample, &cells, numeration, encoding, &budget)?
                && self.test(hypothesis, sample, seen)?
            {
                return Ok(true);
            }
        }
        let is_affordable = |numeration: &Numeration| {
            cells.len() <= MOST_CELLS_FOR_ALL[usize::from(numeration.b != 0)]
        };
        let others = other_numerations()
            .filter(|_| is_thorough && self.numeration.is_none())
            .filter(is_affordable);
        let mut hypotheses = Vec::new();
        for (numeration, &encoding) in iproduct!(others, encodings) {
            hypotheses.extend(
                learn(sample, &cells, numeration, encoding, &budget)?
                    .filter(|new| !seen.contains(new)),
            );
        }
        for hypothesis in hypotheses.ordered_by(Hypothesis::states).take(MOST_LONG_SHOTS) {
            if self.test(hypothesis, sample, seen)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn test(
        &mut self,
        hypothesis: Hypothesis,
        sample: &Sample,
        seen: &mut HashSet<Hypothesis>,
    ) -> Attempt<bool> {
        let numeration = hypothesis.numeration;
        if seen.contains(&hypothesis) {
            return Ok(false);
        }
        self.try_to(1, 3, |search| {
            if !search.games.contains_key(&numeration) {
                let closed = search.close(numeration).ok();
                search.games.insert(numeration, closed);
            }
            let Some(closed) = search.games[&numeration].clone() else { return Ok(false) };
            let Some(law) = learnt(&closed, sample, &hypothesis)? else { return Ok(false) };
            seen.insert(hypothesis);
            // Nearer failures are left to a larger table.
            search.pursue(&closed, law, closed.logic().length(256 * u128::from(sample.side)))
        })
    }

    /// Has a law checked. Failures of at least `far` digits are mended, the least first, and each
    /// time the law is proved up to there.
    fn pursue(&mut self, closed: &ClosedGame, mut law: AutomaticLaw, far: usize) -> Attempt<bool> {
        for mendings in 0..=MOST_MENDINGS {
            let Discrepancy { wrong, mex } = match closed.certify(&law)? {
                Ok(proof) => {
                    let is_met = self.objective.is_met_by(&proof);
                    if let Err(obstacle @ Obstacle::Unsupported(_)) = &is_met {
                        self.dead_end = Some(obstacle.clone());
                    }
                    return is_met;
                }
                Err(discrepancy) => discrepancy,
            };
            if wrong.shortest_length() < Some(far)
                || law.prefix.is_some()
                || self.coordinates.remainder.is_some()
            {
                break;
            }
            let later = closed.above(&wrong)?;
            let least = wrong.minus(&later)?;
            law.automaton = law.automaton.minus(&least)?.or(&mex.and(&least)?)?;
            if (mendings + 1).is_power_of_two()
                && let Some(part) =
                    ClosedGame::new(closed.game(), &closed.domain().minus(&later)?, closed.ranks())?
                && let Ok(proof) = part.certify(&law)?
                && self.objective.is_met_by(&proof)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn learnt(
    closed: &ClosedGame,
    sample: &Sample,
    hypothesis: &Hypothesis,
) -> Attempt<Option<AutomaticLaw>> {
    let encoding = hypothesis.encoding;
    let (coordinates, logic) = (&closed.game().coordinates, closed.logic());
    let value = matches!(encoding, Encoding::Track(_)).then(|| coordinates.value_track(0));
    let tracks = coordinates.tracks(0).into_iter().chain(value).collect_vec();
    let mut law =
        AutomaticLaw { automaton: hypothesis.automaton(logic, &tracks)?, encoding, prefix: None };
    if encoding == Encoding::Outcomes {
        law.automaton = outcomes(closed.domain(), &law.automaton)?;
    }
    if closed.game().leaves_ranges() {
        let sums = sample.prefix_sums(&logic.budget)?;
        let cells = (0..sums.values.len() as u32).collect_vec();
        let Some(prefix) = learn(&sums, &cells, logic.numeration, encoding, &logic.budget)? else {
            return Ok(None);
        };
        law.prefix = Some(prefix.automaton(logic, &tracks)?);
    }
    Ok(Some(law))
}

pub(super) fn outcomes(positions: &Automaton, lost: &Automaton) -> crate::error::Result<Automaton> {
    positions.combine(lost, &|inside, lost| match (inside, lost) {
        (0, _) => 0,
        (_, 0) => WON,
        _ => LOST,
    })
}

/// The law that a claim states, unless it leaves the answers of endlessly many positions open.
fn conjectured(
    closed: &ClosedGame,
    answers: &Automaton,
    readout: Readout,
    has_values: bool,
) -> Attempt<Option<AutomaticLaw>> {
    let (coordinates, logic) = (&closed.game().coordinates, closed.logic());
    let [value, other] = [0, 1].map(|copy| coordinates.value_track(copy));
    if answers.is_empty() || closed.game().leaves_ranges() {
        return Ok(None);
    }
    let answers = &match has_values {
        true => answers.clone(),
        false => answers.and(&logic.less(&value.into(), &2.into())?)?,
    };
    let ambiguous = answers
        .and(&answers.moved(value, other))?
        .and(&logic.less(&value.into(), &other.into())?)?;
    let positions = |answers: &Automaton| answers.onto(&coordinates.tracks(0));
    if positions(&ambiguous)?.or(&closed.domain().minus(&positions(answers)?)?)?.count()?.is_none()
    {
        return Ok(None);
    }
    let having =
        |number| answers.and(&logic.point(&[value], &[number])?)?.exists(&|track| track == value);
    let values = answers.onto(&[value])?;
    let (automaton, encoding) =
        match values.greatest(value)?.and_then(|top| u64::try_from(top).ok()) {
            _ if !has_values => (outcomes(closed.domain(), &having(0)?)?, Encoding::Outcomes),
            Some(_) if readout == Readout::Place => return Ok(None),
            Some(top @ ..32) => {
                let add = |all: Automaton, number| all.or(&having(number)?.map(&|_| 1 << number)?);
                ((0..=top).try_fold(logic.truth(false)?, add)?, Encoding::Outputs)
            }
            _ => (answers.clone(), Encoding::Track(readout)),
        };
    Ok(Some(AutomaticLaw { automaton, encoding, prefix: None }))
}
