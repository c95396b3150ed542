//! The cells of some axes, as an automaton.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use crate::automata::{Automaton, LinearTerm, Logic, Numeration, Predicate, Track};
use crate::budget::Budget;
use crate::induction::{Attempt, Branches, CallFrame, Coordinates, Obstacle, Symbolic, Translator};
use crate::lang::{Formula, Type, Value};
use crate::rules::{FieldType, GameFile, Rules};
use crate::table::{OpenAxes, OpenName, Role, Supply};

/// The copies of a coordinate from here on are no positions, and serve the axes.
const FIRST_SPARE_COPY: u32 = 10;
const SPARE_COPIES: usize = 6;

/// A game with its open params, and the names that make its cells.
pub(super) struct CellSpace {
    pub rules: Rules,
    pub names: Vec<OpenName>,
    pub uses_start: bool,
    pub budget: Budget,
}

/// Some cells, each with its position on the tracks of copy 0.
pub(super) struct CellSet {
    pub all: Automaton,
    /// The value of each name.
    pub values: Vec<Symbolic>,
    /// The tracks by which a table orders its cells.
    pub order: Vec<Track>,
    /// The same as terms, with the params that are pinned.
    ranks: Vec<LinearTerm>,
}

impl CellSpace {
    pub fn new(file: &GameFile, axes: &OpenAxes, budget: &Budget) -> Attempt<Self> {
        let unless_halted = |error: crate::error::Error| match error.is_halt() {
            true => Obstacle::Limit(error),
            false => Obstacle::Unsupported(error),
        };
        let (names, globals) = axes.symbolic(budget).map_err(unless_halted)?;
        let rules = Rules::new(file, globals, budget, true).map_err(unless_halted)?;
        Ok(Self { rules, names, uses_start: axes.uses_start(), budget: budget.clone() })
    }

    pub fn open_params(&self) -> &[String] {
        &self.rules.checked().globals.open
    }

    /// The places of the axes among the names.
    pub fn axes(&self) -> impl Iterator<Item = usize> {
        self.names.iter().positions(|name| name.is_axis)
    }

    /// Of the values of the first names, those that are no params.
    pub fn arguments(&self, values: &[Symbolic]) -> Vec<Symbolic> {
        let named = self.names.iter().zip(values).filter(|(name, _)| name.role != Role::Param);
        named.map(|(_, value)| value.clone()).collect()
    }

    /// The coordinates, with lists as long as the first cell's.
    pub fn coordinates(&self, pinned: Option<&[i64]>) -> Attempt<Coordinates> {
        fn model(value: &Symbolic, ty: &Type) -> Option<Value> {
            let Symbolic::List(items) = value else {
                return ty.is_scalar().then_some(if *ty == Type::Bool {
                    Value::Bool(false)
                } else {
                    Value::Int(0)
                });
            };
            let items = items.iter().enumerate().map(|(place, item)| model(item, ty.part(place)));
            items.collect::<Option<_>>().map(if matches!(ty, Type::Tuple(_)) {
                Value::Tuple
            } else {
                Value::List
            })
        }
        let mut shape = None;
        if !self.rules.has_scalar_state() {
            let logic = Logic::new(Numeration::BINARY, &self.budget);
            let ones = vec![LinearTerm::from(1); self.open_params().len()];
            let params =
                pinned.map_or(ones, |pinned| pinned.iter().map(|&param| param.into()).collect());
            let values =
                self.names.iter().map(|name| constant(name).unwrap_or(1.into())).collect_vec();
            let fields =
                self.fields(&mut Translator::new(&logic, &params), &logic.truth(true)?, &values);
            let fields = fields.ok().and_then(|mut fields| fields.pop());
            let typed = |(_, fields): (_, Vec<_>)| {
                fields
                    .iter()
                    .zip(self.rules.fields())
                    .map(|(value, field)| model(value, &field.ty))
                    .collect()
            };
            shape = fields.and_then::<Vec<_>, _>(typed);
        }
        Coordinates::new(&self.rules, pinned, shape.as_deref())
    }

    /// The fields that the names give, through `start` if it applies.
    fn fields(
        &self,
        translator: &mut Translator,
        guard: &Automaton,
        values: &[Symbolic],
    ) -> Attempt<Branches<Vec<Symbolic>>> {
        let place =
            |argument| self.names.iter().position(|name| name.role == Role::Argument(argument));
        let arguments = (0..).map_while(place).map(|place| values[place].clone()).collect_vec();
        let Some(start) = self.rules.checked().start.as_ref().filter(|_| self.uses_start) else {
            return Ok(vec![(guard.clone(), arguments)]);
        };
        let positions = translator.call(&self.rules.checked().program, start, guard, arguments)?;
        match self.rules.fields() {
            [_] => Ok(positions.into_iter().map(|(guard, field)| (guard, vec![field])).collect()),
            _ => translator.then(positions, &mut Translator::items),
        }
    }

    /// Where the names make a position, and what the tracks of its fields hold.
    pub fn position(
        &self,
        translator: &mut Translator,
        coordinates: &Coordinates,
        guard: &Automaton,
        values: &[Symbolic],
    ) -> Attempt<Branches<Vec<LinearTerm>>> {
        let fields = self.fields(translator, guard, values)?;
        translator.then(fields, &mut |translator, guard, fields| {
            Ok(vec![translator.admit(&self.rules, coordinates, &guard, &fields)?])
        })
    }

    pub fn run(
        &self,
        translator: &mut Translator,
        guard: &Automaton,
        formula: &Formula,
        values: &[Symbolic],
    ) -> Attempt<Branches> {
        let (program, function) = formula.parts();
        translator.eval(
            &mut CallFrame::new(program, function.slots, self.arguments(values)),
            guard,
            &function.body,
        )
    }

    /// Every cell. A fault in an axis or in `start` is the obstacle.
    pub fn cells(&self, logic: &Logic, coordinates: &Coordinates) -> Attempt<CellSet> {
        let mut translator = Translator::new(logic, &coordinates.params);
        let mut cells = self.points(&mut translator, coordinates)?;
        for (place, name) in self.names.iter().enumerate() {
            let is_natural = matches!(name.role, Role::Argument(field) if !self.uses_start && self.rules.fields()[field].kind == FieldType::Nat);
            if let (Supply::Unset, false, Symbolic::Number(term)) =
                (&name.supply, is_natural, &cells.values[place])
            {
                let mut values = cells.values.clone();
                values[place] = Symbolic::Number(term.inverted());
                let mut probe = Translator::new(logic, &coordinates.params);
                let below = self.position(&mut probe, coordinates, &cells.all, &values)?;
                let is_below = |obstacle: &Obstacle| matches!(obstacle, Obstacle::BelowFloor(_));
                if !below.is_empty()
                    || probe.hazards.iter().any(|hazard| is_below(&hazard.obstacle))
                {
                    let name = &name.name;
                    let cure = format!("give its axis a start, as in `{name}=0..`");
                    return Err(Obstacle::unsupported(format!(
                        "the prover needs a least value of `{name}`"
                    ))
                    .with_note(cure));
                }
            }
        }
        let mut positions = logic.truth(false)?;
        for (guard, terms) in
            self.position(&mut translator, coordinates, &cells.all, &cells.values)?
        {
            positions = positions.or(&Translator::settled(&translator.place_in(
                coordinates,
                0,
                &guard,
                &terms,
            )?)?)?;
        }
        cells.all = positions.and(&logic.universe(coordinates.tracks(0))?)?;
        let Some(hazard) = translator.hazards.first() else { return Ok(cells) };
        let cell =
            cells.least(self, &hazard.when)?.map(|(point, _)| describe(&point)).unwrap_or_default();
        Err(hazard.obstacle.clone().with_note(format!("in the cell {cell}")))
    }

    /// The points of the axes, whether they are positions or not.
    pub fn points(
        &self,
        translator: &mut Translator,
        coordinates: &Coordinates,
    ) -> Attempt<CellSet> {
        let (logic, count) = (translator.logic.clone(), coordinates.count().max(1));
        let mut spare = (0..SPARE_COPIES * count)
            .map(|k| Coordinates::track(k % count, FIRST_SPARE_COPY + (k / count) as u32));
        let mut spare =
            || spare.next().ok_or_else(|| Obstacle::unsupported("there are too many axes"));
        let mut cells = CellSet {
            all: logic.truth(true)?,
            values: Vec::new(),
            order: Vec::new(),
            ranks: Vec::new(),
        };
        for name in &self.names {
            if name.is_fixed {
                // Only a param can be a text here, and the rules hold that already.
                cells.values.push(constant(name).unwrap_or(0.into()));
                continue;
            }
            let (term, is_natural) = match name.role {
                Role::Param => {
                    let place = self.open_params().iter().position(|open| *open == name.name);
                    (coordinates.params[place.expect("a param that varies is open")].clone(), false)
                }
                Role::Argument(field) if !self.uses_start => {
                    match coordinates.symbolic_fields().swap_remove(field) {
                        Symbolic::Number(term) => {
                            (term, self.rules.fields()[field].kind != FieldType::Int)
                        }
                        _ => unreachable!("a name that varies is a number"),
                    }
                }
                _ => (LinearTerm::from(spare()?).offset(coordinates.floor), false),
            };
            let sources = match &name.supply {
                Supply::Constant(value) => {
                    let value = Symbolic::of(value)
                        .ok_or_else(|| Obstacle::unsupported("an axis holds text"))?;
                    vec![(cells.all.clone(), value)]
                }
                Supply::Formula(formula) | Supply::Endless(formula) => {
                    self.run(translator, &cells.all, formula, &cells.values)?
                }
                Supply::Unset => vec![(cells.all.clone(), Symbolic::Number(term.clone()))],
            };
            // A list's items come in its own order, and may repeat.
            let is_listed =
                name.is_axis && sources.iter().any(|source| matches!(source.1, Symbolic::List(_)));
            let ordinal = is_listed.then(&mut spare).transpose()?;
            let (mut all, mut too_low) = (logic.truth(false)?, false);
            for (guard, source) in sources {
                let items = match (source, &name.supply) {
                    (Symbolic::Range(range), Supply::Endless(_)) => {
                        let offset = LinearTerm::from(translator.fresh());
                        vec![(guard, Symbolic::Number(range.first.plus(&offset)))]
                    }
                    (Symbolic::List(items), _) if let Some(ordinal) = ordinal => {
                        let numbered = |(place, item)| {
                            Ok::<_, Obstacle>((
                                guard.and(&logic.point(&[ordinal], &[place])?)?,
                                item,
                            ))
                        };
                        (0..).zip(items).map(numbered).try_collect()?
                    }
                    (one @ Symbolic::Number(_), _) => vec![(guard, one)],
                    (Symbolic::Digits(_), _) => {
                        return Err(Obstacle::unsupported(
                            "the prover cannot take digits as an axis",
                        ));
                    }
                    (list, _) => translator
                        .members(guard.and(&logic.point(ordinal.as_slice(), &[0])?)?, list)?,
                };
                for (guard, item) in translator.then(items, &mut Translator::number)? {
                    let held = item.minus(&LinearTerm::constant(term.constant.clone()));
                    let is_held = is_natural || term.as_constant().is_some();
                    too_low |= !is_held
                        && !translator.cases(&guard, &held, Predicate::NotNegative)?[0].is_empty();
                    all = all.or(&Translator::settled(&translator.holds(
                        &guard,
                        &item.minus(&term),
                        Predicate::Zero,
                    )?)?)?;
                }
            }
            if too_low {
                let error = translator
                    .error(format!("the prover needs `{}` to be at least 0 if it is a param, and else at least -256", name.name));
                return Err(if name.role == Role::Param {
                    Obstacle::Unsupported(error)
                } else {
                    Obstacle::BelowFloor(error)
                });
            }
            cells.all = all.and(&logic.universe(term.tracks())?)?;
            cells.order.extend(ordinal.into_iter().chain(term.tracks()));
            cells.ranks.extend(ordinal.map(LinearTerm::from).into_iter().chain([term.clone()]));
            cells.values.push(Symbolic::Number(term));
        }
        Ok(cells)
    }
}

fn constant(name: &OpenName) -> Option<Symbolic> {
    match &name.supply {
        Supply::Constant(value) if name.is_fixed => Symbolic::of(value),
        _ => None,
    }
}

/// Each axis with its value, which is a bool or an integer of any size.
pub(super) type CellPoint = Vec<(String, Type, BigInt)>;

pub(super) fn describe(point: &CellPoint) -> String {
    let show = |(name, ty, value): &(_, _, BigInt)| match ty {
        Type::Bool => format!("{name} = {}", *value != BigInt::ZERO),
        _ => format!("{name} = {value}"),
    };
    point.iter().map(show).join(", ")
}

impl CellSet {
    /// The first of some cells in a table's order, and the automaton with that one alone.
    pub fn least(
        &self,
        space: &CellSpace,
        cells: &Automaton,
    ) -> Attempt<Option<(CellPoint, Automaton)>> {
        let Some((numbers, alone)) = cells.least(&self.order)? else { return Ok(None) };
        let axis = |place: usize| {
            let name = &space.names[place];
            let Symbolic::Number(term) = &self.values[place] else {
                unreachable!("an axis has numbers")
            };
            (name.name.clone(), name.ty.clone(), self.value_of(term, &numbers))
        };
        Ok(Some((space.axes().map(axis).collect(), alone)))
    }

    /// Numbers by which a table orders this one cell among those of any params.
    pub fn rank_of(&self, cell: &Automaton) -> Attempt<Vec<BigInt>> {
        let numbers = cell.least(&self.order)?.map(|least| least.0).unwrap_or_default();
        Ok(self.ranks.iter().map(|term| self.value_of(term, &numbers)).collect())
    }

    /// The value of a term, when the tracks of `order` hold these numbers.
    fn value_of(&self, term: &LinearTerm, numbers: &[BigUint]) -> BigInt {
        let held =
            |track| self.order.iter().position(|&own| own == track).map(|at| numbers[at].clone());
        term.value(&|track, _| held(track).unwrap_or_default().into())
    }
}
