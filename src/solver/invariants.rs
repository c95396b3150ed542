//! The genus, the misère canonical form and the longest play, of a position or of a sum.

use super::choice::{EngineChain, Route, Used, certain};
use super::engines::Question;
use super::together::FormSums;
use super::{At, Solver, refusal};
use crate::budget::{Budget, Reservation};
use crate::engine::{Compound, Forms, Sums, Valuation};
use crate::error::Result;
use crate::game::{Game, Play};
use crate::misere::{Classifier, Invariant, InvariantValue};

/// What has been computed of one game's invariants.
pub(super) struct Invariants<P> {
    classes: Vec<(Classifier, EngineChain<P, Classifier>)>,
    forms: EngineChain<P, Forms>,
    together: FormSums,
}

impl<G: Game> Solver<G> {
    pub(crate) fn invariant(
        &mut self,
        at: At<'_, G::Position>,
        invariant: Invariant,
    ) -> Result<InvariantValue> {
        refusal::unless_defined(invariant, self.game.play())?;
        self.refuse_if_forced(Question::Invariant)?;
        let position = self.build(at)?.into_owned();
        self.check_reach(&position, Question::Invariant)?;
        if self.game.play() != Play::Scored && self.is_partisan(&[(&position, 1)])? {
            return Err(refusal::partisan_value());
        }
        let Self { game, route, budget, used, .. } = self;
        let Invariants { classes, forms, together } =
            &mut **self.invariants.get_or_insert_with(|| {
                let (forms, together) =
                    (EngineChain::new(route, budget), FormSums::new(route, budget));
                Box::new(Invariants { classes: Vec::new(), forms, together })
            });
        let place =
            classes.iter().position(|known| known.0.tells(invariant)).unwrap_or_else(|| {
                classes.push((Classifier::new(invariant, budget), EngineChain::new(route, budget)));
                classes.len() - 1
            });
        let (classifier, chain) = &mut classes[place];
        let class = certain(chain.value(game, classifier, &position, used)?);
        if let Some(value) = classifier.read(class, invariant) {
            return Ok(value);
        }
        let sum = together.forms_of(game, &[(position, 1)], forms, used)?;
        together.invariant(sum, invariant, used)
    }
}

/// What has been computed of the invariants of sums of forms.
pub(super) struct SumInvariants {
    /// With the class of each form so far.
    classes: Vec<(Classifier, Vec<u64>)>,
    /// The genera of sums that are played as one position.
    played: (Classifier, EngineChain<Compound, Classifier>),
    budget: Budget,
    memory: Reservation,
}

impl SumInvariants {
    pub fn new(route: &Route, budget: &Budget) -> Self {
        Self {
            classes: Vec::new(),
            played: (Classifier::new(Invariant::Genus, budget), EngineChain::new(route, budget)),
            budget: budget.clone(),
            memory: budget.empty_reservation(),
        }
    }

    /// For an invariant that a genus tells.
    pub fn played_whole(
        &mut self,
        forms: &Forms,
        sum: &Compound,
        invariant: Invariant,
        used: &mut Used,
    ) -> Result<InvariantValue> {
        let (classifier, chain) = &mut self.played;
        let class = certain(chain.value(&Sums(forms), classifier, sum, used)?);
        Ok(classifier.read(class, invariant).expect("a sum that is played whole never splits"))
    }

    /// `None` if it does not follow from those of the parts.
    pub fn by_parts(
        &mut self,
        forms: &Forms,
        sum: &Compound,
        invariant: Invariant,
    ) -> Result<Option<InvariantValue>> {
        let all = &mut self.classes;
        let place = all.iter().position(|known| known.0.tells(invariant)).unwrap_or_else(|| {
            all.push((Classifier::new(invariant, &self.budget), Vec::new()));
            all.len() - 1
        });
        let (classifier, classes) = &mut all[place];
        let of_sum = |classifier: &mut Classifier, classes: &[u64], sum: &Compound| {
            self.budget.check()?;
            let parts = sum.parts().map(|(form, copies)| (classes[form as usize], copies.into()));
            classifier.split(&parts.collect::<Vec<_>>())
        };
        for form in classes.len()..forms.len() {
            let options = forms.options(form as u32).map(|left| of_sum(classifier, classes, left));
            let options = options.collect::<Result<Vec<_>>>()?;
            self.memory.grow(classes, 1)?;
            classes.push(classifier.of_options(&options)?);
        }
        let class = of_sum(classifier, classes, sum)?;
        Ok(classifier.read(class, invariant))
    }
}
