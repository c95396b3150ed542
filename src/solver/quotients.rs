//! Misère quotients, of a game's heaps or of some of its positions.

use hashbrown::{HashMap, HashSet};

use super::choice::{EngineChain, Plugins, certain};
use super::engines::Question;
use super::{At, Solver};
use crate::budget::Reservation;
use crate::engine::{BothSides, Compound, Forms};
use crate::error::{Error, Result};
use crate::game::{Game, Play, for_each_move};
use crate::lang::Type;
use crate::misere::{FormQuotient, Growth, HeapQuotient, HeapSource, PartialQuotient, Quotient};
use crate::plugins::heap::{RecognisedHeaps, period_theorem};
use crate::rules::{Field, Rules};

/// Where no theorem can end the work, this heap does by default.
pub(crate) const LAST_UNPROVABLE_HEAP: u64 = 100;

/// A quotient of positions whose moves an engine goes through.
struct PlayedQuotient<'a, G: Game> {
    solver: &'a mut Solver<G>,
    chain: EngineChain<G::Position, Forms>,
    forms: Forms,
    quotient: FormQuotient,
    /// Each position that was added, with its form unless it has no move. A heap may be no position.
    added: Vec<Option<(G::Position, Option<u32>)>>,
    /// The latest one to be tried. If it has failed, it still leads to the generators that it brought.
    latest: Option<(G::Position, Option<u32>)>,
    memory: Reservation,
}

impl<'a, G: Game> PlayedQuotient<'a, G> {
    fn new(solver: &'a mut Solver<G>) -> Result<Self> {
        solver.refuse_if_forced(Question::Invariant)?;
        let (chain, budget) = (EngineChain::new(&solver.route, &solver.budget), &solver.budget);
        let (forms, quotient) = (Forms::new(budget), FormQuotient::new(budget));
        budget.begin("positions", None);
        let memory = budget.empty_reservation();
        Ok(Self { solver, chain, forms, quotient, added: Vec::new(), latest: None, memory })
    }

    fn form(&mut self, position: &G::Position) -> Result<Compound> {
        let Solver { game, used, .. } = &mut *self.solver;
        let form = certain(self.chain.value(&BothSides(game), &mut self.forms, position, used)?);
        self.forms.sum([(form, 1)])
    }

    fn add_position(&mut self, position: &G::Position) -> Result<Growth> {
        if self.solver.mover(At::Position(position))?.is_some() {
            return Err(Error::bad_input(
                "a game whose players have different moves has no quotient here",
            ));
        }
        self.solver.check_reach(position, Question::Invariant)?;
        let form = self.form(position)?;
        self.latest = Some((position.clone(), form.parts().next().map(|part| part.0)));
        self.memory.grow(&mut self.added, 1)?;
        let growth = self.quotient.add(&self.forms, &form)?;
        if growth == Growth::Finite {
            self.added.push(self.latest.take());
        }
        Ok(growth)
    }

    /// A position for each heap of the quotient, as far as the budget lets them be found.
    fn names(&mut self) -> HashMap<u32, String> {
        let (mut names, mut met) = (HashMap::new(), HashSet::new());
        let added = self
            .added
            .iter()
            .chain([&self.latest])
            .flatten()
            .filter_map(|(at, form)| Some((at.clone(), (*form)?)));
        let mut found: Vec<_> = added.filter(|(_, form)| met.insert(*form)).collect();
        let mut wanted: HashSet<u32> = self.quotient.quotient().monoid().generators().collect();
        let (mut named, mut opened) = (0, 0);
        loop {
            for (position, form) in &found[std::mem::replace(&mut named, found.len())..] {
                let heap = self.quotient.number(*form).filter(|heap| wanted.remove(heap));
                names.extend(heap.map(|heap| (heap, self.solver.game.describe(position))));
            }
            let Some((position, _)) = found.get(opened).filter(|_| !wanted.is_empty()) else {
                return names;
            };
            let mut parts = Vec::new();
            _ = for_each_move(&self.solver.game, position, |next| {
                parts.extend(next.parts().map(|part| part.0.clone()));
                Ok(())
            });
            for part in parts {
                let Ok(form) = self.form(&part) else { return names };
                let form = form.parts().next().map(|part| part.0).filter(|&form| met.insert(form));
                found.extend(form.map(|form| (part, form)));
            }
            opened += 1;
        }
    }
}

impl HeapSource for PlayedQuotient<'_, Rules> {
    fn quotient(&self) -> &PartialQuotient {
        self.quotient.quotient()
    }

    fn add(&mut self, heap: u64) -> Result<Growth> {
        let Some(position) = self.solver.game.position_at(&[heap as i64])? else {
            self.memory.grow(&mut self.added, 1)?;
            self.added.push(None);
            return Ok(Growth::Finite);
        };
        self.add_position(&position)
    }

    fn number(&self, heap: u64) -> Option<u32> {
        self.quotient.number(self.added[heap as usize].as_ref()?.1?)
    }
}

fn name_in(names: &HashMap<u32, String>, heap: u32) -> String {
    names.get(&heap).map_or("a position that can follow", String::as_str).to_owned()
}

impl<G: Game> Solver<G> {
    /// The misère quotient of all sums of these positions and of those that can follow them,
    /// whether the game's own play is normal or misère.
    ///
    /// Once it has a position, a limit or an interrupt is no error: see [`Quotient::shortfall`].
    pub fn quotient(&mut self, positions: &[G::Position]) -> Result<Quotient> {
        self.refuse_quotient()?;
        let mut played = PlayedQuotient::new(self)?;
        let mut endings = positions.iter().map(|position| played.add_position(position));
        let ending = endings.find(|ending| !matches!(ending, Ok(Growth::Finite)));
        if let (Some(Err(error)), []) = (&ending, played.quotient.quotient().monoid().heaps()) {
            return Err(error.clone());
        }
        let (names, quotient) = (played.names(), &played.quotient);
        let element = |(position, form): &(G::Position, Option<u32>)| {
            let heap = form.and_then(|form| quotient.number(form));
            (played.solver.game.describe(position), quotient.quotient().element(heap))
        };
        let elements = played.added.iter().flatten().map(element).collect();
        let ending = ending.unwrap_or(Ok(Growth::Finite));
        Quotient::of_positions(quotient.quotient(), elements, &|heap| name_in(&names, heap), ending)
    }

    fn refuse_quotient(&self) -> Result<()> {
        match self.game.play() {
            Play::Normal | Play::Misere => Ok(()),
            play => Err(Error::bad_input(format!("a {play} game has no misère quotient"))),
        }
    }
}

impl Solver<Rules> {
    /// The misère quotient of a game on one heap: until its period is proved, or through the heap
    /// `last`. If no theorem covers the rules, that is 100 by default.
    ///
    /// A limit or an interrupt is no error here: see [`Quotient::shortfall`].
    ///
    /// ```
    /// use grundy::{Budget, GameFile, Solver};
    ///
    /// let kayles = GameFile::load("0.77")?.rules(&Budget::new())?;
    /// let quotient = Solver::new(kayles).quotient_of_heaps(None)?;
    /// assert_eq!((quotient.order, quotient.period), (40, Some(12)));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn quotient_of_heaps(&mut self, last: Option<u64>) -> Result<Quotient> {
        self.refuse_quotient()?;
        let (rules, budget) = (self.game.clone(), self.budget.clone());
        let [field @ Field { ty: Type::Int, .. }] = rules.fields() else {
            return Err(Error::bad_input("this is not a game on one heap")
                .with_note("give the positions whose sums the quotient is to be of"));
        };
        let is_allowed = self.route.plugins == Plugins::Any || self.engine.name() == "quotient";
        if let Some(mut heaps) =
            is_allowed.then(|| RecognisedHeaps::quotient(&rules, &budget)).flatten()
        {
            budget.begin("heaps", last.map(|last| last.saturating_add(1)));
            let ending = heaps.reach(last);
            return Quotient::of_heaps(
                &mut heaps,
                &|heap| format!("{} = {heap}", field.name),
                ending,
            );
        }
        let theorem = period_theorem(&rules.in_normal_play()?);
        let mut heaps = HeapQuotient::new(PlayedQuotient::new(self)?, theorem, &budget);
        let ending = heaps.reach(last.or((!heaps.has_theorem()).then_some(LAST_UNPROVABLE_HEAP)));
        let names = heaps.source.names();
        Quotient::of_heaps(&mut heaps, &|heap| name_in(&names, heap), ending)
    }
}
