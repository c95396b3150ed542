//! A question about all cells, put to the search for a proof.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::automaton::LawAutomaton;
use super::cells::{CellPoint, CellSet, CellSpace, describe};
use super::report::Refutation;
use crate::automata::{Automaton, LinearTerm, Logic, Numeration, Readout};
use crate::induction::{
    Attempt, Branches, CallFrame, ClosedGame, Coordinates, Extent, Objective, Obstacle, Proof,
    ProofSearch, Symbolic, Translator,
};
use crate::lang::ir::Order;
use crate::lang::syntax::{Snippet, parse_expression};
use crate::lang::{Formula, Question, Type};
use crate::plugins::fill_by_plugins;
use crate::rules::Rules;
use crate::table::{Role, Supply};
use crate::text::{Hint, json_integer};

/// With at most this many choices of the params, each gets a proof of its own.
const MOST_CHOICES: usize = 128;
/// Of more, so many are searched for a counterexample once one proof for all has failed.
const FIRST_CHOICES: usize = 8;
const EXTENTS: [Extent; 4] = [Extent::Narrow, Extent::Whole, Extent::Boxed, Extent::Reachable];

#[derive(Clone, Copy)]
pub(super) enum CellQuestion<'a> {
    Law,
    Claim(&'a str),
    Count(&'a str),
}

#[derive(Default)]
pub(super) struct Answers {
    /// One for each choice of the params, or one for all.
    pub proofs: Vec<Proof>,
    /// The law as a function of the axes, where there is one proof.
    pub automaton: Option<LawAutomaton>,
    /// The rules that the proofs are about.
    pub rules: Option<Rules>,
    pub refutation: Option<Refutation>,
    /// `None` stands for endlessly many.
    pub count: Option<BigUint>,
}

/// Fills in the answers. If it succeeds, the question is settled.
pub(super) fn settle(
    space: &CellSpace,
    question: CellQuestion,
    needs_values: bool,
    answers: &mut Answers,
) -> Attempt<()> {
    let condition = match question {
        CellQuestion::Law => None,
        CellQuestion::Claim(text) => Some(compile(space, Hint::Claim, text)?),
        CellQuestion::Count(text) => Some(compile(space, Hint::Where, text)?),
    };
    let search = |pinned: Option<&[i64]>| {
        let mut inquiry = CellInquiry {
            space,
            question,
            condition: condition.as_ref(),
            proof: None,
            failure: None,
            count: None,
        };
        let result = space.coordinates(pinned).and_then(|coordinates| {
            ProofSearch::new(
                &space.rules,
                coordinates,
                &mut inquiry,
                needs_values,
                fill_by_plugins,
                &space.budget,
            )
            .run(&EXTENTS)
        });
        (inquiry, result)
    };
    let (mut choices, mut setback) = (choices(space)?, None);
    if choices.len() > MOST_CHOICES {
        let (inquiry, result) =
            space.budget.briefly(space.budget.steps_left() / 3 * 2, || search(None));
        answers.refutation = inquiry.failure.map(|failure| failure.1);
        match result {
            Ok(()) => {
                answers.count = inquiry.count;
                return answers.keep(space, needs_values, inquiry.proof.into_iter().collect());
            }
            Err(obstacle)
                if matches!(question, CellQuestion::Claim(_))
                    && !matches!(obstacle, Obstacle::Fault(_)) =>
            {
                setback = Some(obstacle);
                choices.truncate(FIRST_CHOICES);
            }
            Err(obstacle) => {
                let note = format!(
                    "the params have over {MOST_CHOICES} choices, so one proof must serve for all"
                );
                return Err(obstacle.with_note(note));
            }
        }
    }
    let roles = space.axes().map(|place| space.names[place].role == Role::Param).collect_vec();
    let are_params_outermost = roles.is_sorted_by(|a, b| a >= b);
    let (mut proofs, mut failures) = (Vec::new(), Vec::new());
    answers.count = Some(BigUint::ZERO);
    for choice in &choices {
        let (inquiry, result) = search(Some(choice));
        let is_refuted = inquiry.failure.is_some();
        proofs.extend(inquiry.proof);
        failures.extend(inquiry.failure);
        answers.count = answers.count.take().zip(inquiry.count).map(|(sum, more)| sum + more);
        match result {
            Err(fault @ Obstacle::Fault(_)) if failures.is_empty() => return Err(fault),
            Err(obstacle) => {
                setback.get_or_insert(obstacle);
                failures.iter_mut().for_each(|failure| failure.1.is_first &= are_params_outermost);
                break;
            }
            Ok(()) if is_refuted && are_params_outermost => break,
            Ok(()) => {}
        }
    }
    if let Some((_, mut least)) = failures.into_iter().min_by(|a, b| a.0.cmp(&b.0)) {
        least.is_first &= are_params_outermost || setback.is_none();
        answers.refutation = Some(least);
    }
    setback.map_or_else(|| answers.keep(space, needs_values, proofs), Err)
}

impl Answers {
    fn keep(&mut self, space: &CellSpace, needs_values: bool, proofs: Vec<Proof>) -> Attempt<()> {
        if let [proof] = &proofs[..] {
            self.automaton = LawAutomaton::of(space, proof, needs_values)?;
        }
        (self.proofs, self.rules) = (proofs, Some(space.rules.clone()));
        Ok(())
    }
}

/// The values of the open params in a table's order: all of them, or one more than the most.
fn choices(space: &CellSpace) -> Attempt<Vec<Vec<i64>>> {
    if space.open_params().is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let (mut coordinates, logic) =
        (space.coordinates(None)?, Logic::new(Numeration::BINARY, &space.budget));
    coordinates.floor = Coordinates::FLOORS[Coordinates::FLOORS.len() - 1];
    let points = space.points(&mut Translator::new(&logic, &coordinates.params), &coordinates)?;
    let (tracks, mut choices, mut left) = (coordinates.param_tracks(), Vec::new(), points.all);
    while choices.len() <= MOST_CHOICES
        && let Some((_, cell)) = left.least(&points.order)?
    {
        let (numbers, choice) = cell.onto(&tracks)?.least(&tracks)?.expect("a cell has params");
        let numbers: Option<_> = numbers.iter().map(ToPrimitive::to_i64).collect();
        choices.push(numbers.ok_or_else(|| Obstacle::unsupported("a param passes 64 bits"))?);
        left = left.minus(&choice)?;
    }
    Ok(choices)
}

/// A condition, whose arguments are the names that are no params, and then the fields.
fn compile(space: &CellSpace, option: Hint, text: &str) -> Attempt<Formula> {
    let axes = space.axes().map(|place| space.names[place].ty.clone()).collect_vec();
    let questions = [("sg", Type::Int), ("losing", Type::Bool)];
    let questions =
        questions.map(|(name, answer)| Question { name, arguments: axes.clone(), answer });
    let names = space
        .names
        .iter()
        .filter(|name| name.role != Role::Param)
        .map(|name| (&*name.name, &name.ty));
    let is_hidden = |field: &str| space.names.iter().any(|name| name.name == field);
    let fields = space
        .rules
        .fields()
        .iter()
        .map(|f| (if is_hidden(&f.name) { "" } else { &*f.name }, &f.ty));
    let syntax = parse_expression(&Snippet::of_option(option, text))?;
    let globals = &space.rules.checked().globals;
    // A table has already found any mistake, so what is left is another question.
    Formula::new(&syntax, globals, names.chain(fields), questions.into(), &space.budget).map_err(
        |error| match error.is_halt() {
            true => error.into(),
            false => Obstacle::unsupported("the prover knows only `sg` and `losing`"),
        },
    )
}

struct CellInquiry<'a> {
    space: &'a CellSpace,
    question: CellQuestion<'a>,
    condition: Option<&'a Formula>,
    proof: Option<Proof>,
    /// A cell where the claim fails, with its place in the order of a table.
    failure: Option<(Vec<BigInt>, Refutation)>,
    count: Option<BigUint>,
}

/// Gives a position's answer from its coordinates, or from those of the cell itself.
type AnswerSource<'a> =
    &'a dyn Fn(&mut Translator, &Automaton, Option<&[LinearTerm]>) -> Attempt<Branches>;

impl CellInquiry<'_> {
    /// Where the condition is false, and where it is true.
    fn evaluate(
        &self,
        translator: &mut Translator,
        coordinates: &Coordinates,
        (guard, values): (&Automaton, &[Symbolic]),
        source: AnswerSource,
    ) -> Attempt<[Automaton; 2]> {
        let (program, function) = self.condition.expect("only a condition is evaluated").parts();
        translator.remainder =
            coordinates.remainder.clone().map(|terms| (terms, coordinates.remainder_track(0)));
        let answerer =
            |translator: &mut Translator, guard: &Automaton, asked: usize, args: Vec<Symbolic>| {
                let answers = match args.is_empty() {
                    true => source(translator, guard, None)?,
                    false => {
                        let positions =
                            self.elsewhere(translator, coordinates, (guard, values), args)?;
                        translator.then(positions, &mut |translator, guard, fields| {
                            let params =
                                coordinates.param_tracks().into_iter().map(LinearTerm::from);
                            source(translator, &guard, Some(&params.chain(fields).collect_vec()))
                        })?
                    }
                };
                translator.then(answers, &mut |translator, guard, answer| match asked {
                    0 => Ok(vec![(guard, answer)]),
                    _ => translator.compare(&guard, Order::Equal, &answer, &0.into()),
                })
            };
        let arguments = [self.space.arguments(values), coordinates.symbolic_fields()].concat();
        let mut frame = CallFrame::new(program, function.slots, arguments).with_answerer(&answerer);
        translator.truth(&mut frame, guard, &function.body)
    }

    /// The position of the cell whose axes have these values.
    fn elsewhere(
        &self,
        translator: &mut Translator,
        coordinates: &Coordinates,
        (guard, own): (&Automaton, &[Symbolic]),
        args: Vec<Symbolic>,
    ) -> Attempt<Branches<Vec<LinearTerm>>> {
        let (space, mark, mut args) = (self.space, translator.fresh(), args.into_iter());
        let (mut cells, mut has_passed_an_argument) = (vec![(guard.clone(), Vec::new())], false);
        for (name, own) in space.names.iter().zip(own) {
            let given = name.is_axis.then(|| args.next()).flatten();
            // A param that follows an argument would change along with it.
            let is_kept = given
                .as_ref()
                .map_or(name.is_fixed || !has_passed_an_argument, |given| given == own);
            has_passed_an_argument |= name.is_axis && name.role != Role::Param;
            if coordinates.remainder.is_some() || name.role == Role::Param && !is_kept {
                return Err(
                    translator.unsupported("it asks about another cell, and the params vary")
                );
            }
            cells = translator.then(cells, &mut |translator, guard, values: Vec<Symbolic>| {
                let next = match (&given, &name.supply) {
                    (Some(given), _) => vec![(guard, given.clone())],
                    (_, Supply::Formula(formula)) if name.role != Role::Param => {
                        space.run(translator, &guard, formula, &values)?
                    }
                    _ => vec![(guard, own.clone())],
                };
                let next = match name.is_fixed || name.role == Role::Param {
                    true => next,
                    false => {
                        let terms = translator.then(next, &mut Translator::number)?;
                        terms
                            .into_iter()
                            .map(|(guard, term)| (guard, Symbolic::Number(term)))
                            .collect()
                    }
                };
                Ok(next
                    .into_iter()
                    .map(|(guard, next)| (guard, [&values[..], &[next]].concat()))
                    .collect())
            })?;
        }
        let positions = translator.then(cells, &mut |translator, guard, values| {
            space.position(translator, coordinates, &guard, &values)
        })?;
        let stray = positions.iter().try_fold(guard.clone(), |stray, (guard, _)| {
            stray.minus(&guard.exists(&|track| track >= mark)?)
        })?;
        translator.fault(&stray, "this asks about no position of the game")?;
        Ok(positions)
    }

    fn refutation(
        &self,
        proof: &Proof,
        point: &CellPoint,
        cell: &Automaton,
        is_first: bool,
    ) -> Attempt<Refutation> {
        let mut translator = Translator::new(cell.logic(), &proof.coordinates().params);
        let answers =
            proof.symbolic_answer(&mut translator, cell, &own_terms(proof.coordinates()))?;
        let answers = translator
            .then(answers, &mut |translator, guard, answer| translator.integer(&guard, &answer));
        let answer = match answers.ok().and_then(|mut answers| answers.pop()) {
            Some((_, value)) if proof.has_values() => format!(", where sg = {value}"),
            Some((_, won)) => format!(", where losing = {}", won == 0),
            None => String::new(),
        };
        let json = |(name, ty, value): &(String, Type, BigInt)| match (ty, value.to_i128()) {
            (Type::Bool, truth) => (name.clone(), (truth != Some(0)).into()),
            (_, Some(number)) => (name.clone(), json_integer(number)),
            _ => (name.clone(), value.to_string().into()),
        };
        let place =
            if point.is_empty() { String::new() } else { format!(" at {}", describe(point)) };
        let sentence = format!("The claim fails{place}{answer}.");
        Ok(Refutation { point: point.iter().map(json).collect(), sentence, is_first })
    }

    /// Whether the first cell that is not known to hold settles the claim.
    fn judge(
        &mut self,
        proof: &Proof,
        cells: &CellSet,
        fails: &Automaton,
        translator: &Translator,
    ) -> Attempt<bool> {
        let hazards = translator.hazards.iter().map(|hazard| &hazard.when);
        let stopped =
            { hazards }.try_fold(fails.logic().truth(false)?, |all, when| all.or(when))?;
        // A loop that has lost a turn to a hazard may give any answer.
        let fails = &fails.minus(&stopped)?;
        let Some((point, cell)) = cells.least(self.space, &fails.or(&stopped)?)? else {
            self.failure = None;
            return Ok(true);
        };
        // With a remainder on a track, a cell that fails may be none at all.
        let is_exact = proof.coordinates().remainder.is_none();
        let mut hazard = None;
        for next in translator.hazards.iter().rev() {
            hazard = if next.when.meets(&cell)? { Some(&next.obstacle) } else { hazard };
        }
        if let Some((point, cell)) = cells.least(self.space, fails)?.filter(|_| is_exact) {
            let refutation = self.refutation(proof, &point, &cell, hazard.is_none())?;
            self.failure = Some((cells.rank_of(&cell)?, refutation));
        }
        match hazard.filter(|_| is_exact) {
            Some(fault @ Obstacle::Fault(_)) => {
                Err(fault.clone().with_note(format!("in the cell {}", describe(&point))))
            }
            Some(other) if cells.all.is_within(proof.domain())? => Err(other.clone()),
            _ => Ok(is_exact && hazard.is_none()),
        }
    }
}

fn blamed_on_the_claim(obstacle: Obstacle) -> Obstacle {
    match obstacle {
        Obstacle::Limit(error) if !error.is_halt() => Obstacle::unsupported(
            "the game has a proved law, but the condition needs too many states: a modulus or a bound on a count of digits needs that many",
        ),
        other => other,
    }
}

fn own_terms(coordinates: &Coordinates) -> Vec<LinearTerm> {
    coordinates.tracks(0).into_iter().map(LinearTerm::from).collect()
}

impl Objective for CellInquiry<'_> {
    fn positions(&mut self, logic: &Logic, coordinates: &Coordinates) -> Attempt<Automaton> {
        Ok(self.space.cells(logic, coordinates)?.all.onto(&coordinates.tracks(0))?)
    }

    fn conjecture(&mut self, closed: &ClosedGame, readout: Readout) -> Attempt<Option<Automaton>> {
        let (coordinates, logic) = (&closed.game().coordinates, closed.logic());
        let Some(_) = self.condition else { return Ok(None) };
        let (value, cells) = (coordinates.value_track(0), self.space.cells(logic, coordinates)?);
        let answers = if readout == Readout::Place {
            logic.marker(value)?
        } else {
            logic.universe([value])?
        };
        // A claim about the fields themselves may well hold outside the axes too.
        let fields = coordinates.symbolic_fields();
        let values =
            self.space.names.iter().zip(&cells.values).map(|(name, own)| match name.role {
                Role::Argument(field) if !self.space.uses_start => fields[field].clone(),
                _ => own.clone(),
            });
        let guard = if self.space.uses_start { &cells.all } else { closed.domain() };
        let guard = guard.and(&answers)?;
        let is_local = std::cell::Cell::new(true);
        let source =
            |translator: &mut Translator, guard: &Automaton, terms: Option<&[LinearTerm]>| {
                is_local.set(is_local.get() && terms.is_none());
                let answer = terms
                    .map_or(LinearTerm::reading(value, readout), |_| translator.fresh().into());
                Ok(vec![(guard.clone(), Symbolic::Number(answer))])
            };
        // Even where it gives no law, this shows which numeration the condition needs.
        let mut translator = Translator::new(logic, &coordinates.params);
        let [_, holds] =
            self.evaluate(&mut translator, coordinates, (&guard, &values.collect_vec()), &source)?;
        let is_law = is_local.get() && matches!(self.question, CellQuestion::Claim(_));
        let own = [coordinates.tracks(0), vec![coordinates.remainder_track(0), value]].concat();
        Ok(is_law.then(|| holds.onto(&own)).transpose()?)
    }

    fn is_met_by(&mut self, proof: &Proof) -> Attempt<bool> {
        let (coordinates, logic) = (proof.coordinates(), proof.closed().logic());
        let cells = self.space.cells(logic, coordinates)?;
        let mut translator = Translator::new(logic, &coordinates.params);
        let source =
            |translator: &mut Translator, guard: &Automaton, terms: Option<&[LinearTerm]>| {
                proof.symbolic_answer(translator, guard, terms.unwrap_or(&own_terms(coordinates)))
            };
        let is_met = match self.question {
            CellQuestion::Law => cells.all.is_within(proof.domain())?,
            question => {
                let guard = proof.closed().with_remainder(&cells.all)?;
                let [fails, holds] = self
                    .evaluate(&mut translator, coordinates, (&guard, &cells.values), &source)
                    .map_err(blamed_on_the_claim)?;
                if matches!(question, CellQuestion::Claim(_)) {
                    self.judge(proof, &cells, &fails, &translator)?
                } else {
                    self.count = holds.count()?;
                    coordinates.remainder.is_none()
                        && self.judge(proof, &cells, &logic.truth(false)?, &translator)?
                }
            }
        };
        self.proof = is_met.then(|| proof.clone());
        Ok(is_met)
    }
}
