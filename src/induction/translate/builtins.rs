//! The built-in functions. One with no automaton is run on each value of its arguments.

use num_bigint::BigInt;
use num_integer::Roots;
use num_traits::ToPrimitive;

use super::arithmetic::numeric;
use super::comparison::bools;
use super::{Branches, Symbolic, Translator, branch};
use crate::automata::{Automaton, LinearTerm, Numeration, Predicate, Readout};
use crate::error::ErrorKind;
use crate::induction::Attempt;
use crate::lang::ir::{Fold, Native, Order};
use crate::lang::{Arena, Arith, Type, Value, load, store};

const MOST_CHOSEN: i64 = 4;

impl Translator {
    pub(super) fn builtin(
        &mut self,
        guard: &Automaton,
        native: &Native,
        args: &[Symbolic],
        gives: &Type,
    ) -> Attempt<Branches> {
        if let Some(results) = self.on_lists(guard, native.name, args)? {
            return Ok(results);
        }
        // These only move items about, so they can be run on the items' places.
        if let ("slice" | "remove", [Symbolic::List(items), rest @ ..]) = (native.name, args)
            && args[0].reads(&|_| true)
            && native.types[0] == Type::ints()
        {
            let places = Symbolic::List((0..items.len() as i64).map(Symbolic::from).collect());
            let moved = self.builtin(guard, native, &[&[places], rest].concat(), gives)?;
            let item = |place: Symbolic| {
                items[place.as_constant().expect("it is a place") as usize].clone()
            };
            let moved = self.then(moved, &mut Self::items)?.into_iter();
            return Ok(moved
                .map(|(guard, places)| {
                    (guard, Symbolic::List(places.into_iter().map(item).collect()))
                })
                .collect());
        }
        let numeration = numeration_of(native.name, args);
        if numeration == Some(self.logic.numeration) && args[0].reads(&|_| true) {
            if let Symbolic::Square(factor, root) = &args[0] {
                return self.root_of_square(guard, factor, root).map(numeric);
            }
            let numbers = self.number(guard.clone(), args[0].clone())?;
            return self
                .then(numbers, &mut |this, guard, n| this.on_digits(&guard, native.name, &n));
        }
        let (types, args) = (Type::tuple(native.types.clone()), Symbolic::List(args.into()));
        let Some(calls) = self.values(guard, &args, &types)? else {
            return Err(match numeration {
                Some(numeration) => self.needs(numeration),
                None => self.unsupported(&format!("no automaton computes `{}`", native.name)),
            });
        };
        let mut arena = Arena::new(&self.logic.budget);
        self.then(calls, &mut |this, guard, args| {
            let Value::Tuple(args) = args else { unreachable!("it has the type of a tuple") };
            let words: Vec<_> =
                args.iter().map(|arg| store(&mut arena, arg)).collect::<Result<_, _>>()?;
            match native.call(&mut arena, &words, gives) {
                Ok(word) => match Symbolic::of(&load(&arena, gives, word)) {
                    Some(result) => Ok(branch(guard, result)),
                    None => Err(this.unsupported("it is a text or a graph")),
                },
                Err(error) if error.kind() != ErrorKind::BadInput => Err(error.into()),
                Err(error) => this.fault(&guard, error.message()).map(|()| Vec::new()),
            }
        })
    }

    /// A branch for each constant that a value can be, unless there are too many.
    fn values(
        &mut self,
        guard: &Automaton,
        value: &Symbolic,
        ty: &Type,
    ) -> Attempt<Option<Branches<Value>>> {
        let mut is_bounded = true;
        let values = match value {
            Symbolic::Number(term) => {
                let typed =
                    |n: i64| if *ty == Type::Bool { Value::Bool(n != 0) } else { Value::Int(n) };
                let cases = self.constants(guard, term)?;
                return Ok(cases.map(|all| all.into_iter().map(|(g, n)| (g, typed(n))).collect()));
            }
            Symbolic::List(_) | Symbolic::Range(_) => self.items(guard.clone(), value.clone())?,
            _ => return Ok(None),
        };
        let lists = self.then(values, &mut |this, guard, items| {
            items.iter().enumerate().try_fold(branch(guard, Vec::new()), |so_far, (place, item)| {
                this.then(so_far, &mut |this, guard, before: Vec<Value>| {
                    let values = this.values(&guard, item, ty.part(place))?;
                    is_bounded &= values.is_some();
                    let longer = |(guard, value)| (guard, [&before[..], &[value]].concat());
                    Ok(values.into_iter().flatten().map(longer).collect())
                })
            })
        })?;
        let whole = if matches!(ty, Type::Tuple(_)) { Value::Tuple } else { Value::List };
        Ok(is_bounded
            .then(|| lists.into_iter().map(|(guard, items)| (guard, whole(items))).collect()))
    }

    /// The functions that need no digits.
    fn on_lists(
        &mut self,
        guard: &Automaton,
        name: &str,
        args: &[Symbolic],
    ) -> Attempt<Option<Branches>> {
        let listed = |items: Vec<Symbolic>| branch(guard.clone(), Symbolic::List(items));
        Ok(Some(match (name, args) {
            ("int", [truth @ Symbolic::Number(_)]) => branch(guard.clone(), truth.clone()),
            ("sign", [number]) => {
                let signs = self.arith(guard, Arith::Min, number, &1.into())?;
                self.then(signs, &mut |this, guard, n| {
                    this.arith(&guard, Arith::Max, &n, &(-1).into())
                })?
            }
            ("xor", [_, _, ..]) => self.reduce(guard.clone(), Fold::Xor, args)?,
            ("range", [end]) => self.range(guard, &0.into(), end, false, 1)?,
            ("range", [start, end]) => self.range(guard, start, end, false, 1)?,
            ("range", [start, end, step]) if let Some(step @ 1..) = step.as_constant() => {
                self.range(guard, start, end, false, step)?
            }
            ("list", [list]) => branch(guard.clone(), list.clone()),
            ("unpack", [Symbolic::List(items), n])
                if n.as_constant() == Some(items.len() as i64) =>
            {
                listed(items.clone())
            }
            ("reversed", [Symbolic::List(items)]) => listed(items.iter().rev().cloned().collect()),
            ("sorted", [Symbolic::List(items)]) if args[0].reads(&|_| true) => {
                self.sorted(guard, items)?
            }
            ("replace", [Symbolic::List(items), place, item]) => {
                let places = self.integer(guard, place)?;
                self.then(places, &mut |this, guard, place| {
                    let mut items = items.clone();
                    match usize::try_from(place).ok().and_then(|place| items.get_mut(place)) {
                        Some(old) => old.clone_from(item),
                        None => {
                            return this
                                .fault(&guard, "the place is out of range")
                                .map(|()| Vec::new());
                        }
                    }
                    Ok(branch(guard, Symbolic::List(items)))
                })?
            }
            ("in", [sought, list]) => {
                let mark = self.next_track;
                let items = self.members(guard.clone(), list.clone())?;
                let tests = self.then(items, &mut |this, guard, item| {
                    this.compare(&guard, Order::Equal, sought, &item)
                })?;
                let [_, found] = self.sides(tests, mark)?;
                bools([guard.minus(&found)?, found])
            }
            ("combinations", [Symbolic::Range(range), count]) => {
                let counts = self.integer(guard, count)?;
                self.then(counts, &mut |this, guard, count| match count {
                    0..=MOST_CHOSEN => {
                        Ok(branch(guard, Symbolic::Combinations(range.clone(), count as usize)))
                    }
                    _ => Err(this.unsupported("it chooses too many items")),
                })?
            }
            _ => return Ok(None),
        }))
    }

    fn sorted(&mut self, guard: &Automaton, items: &[Symbolic]) -> Attempt<Branches> {
        let mut orders = branch(guard.clone(), items.to_vec());
        for place in (1..items.len()).flat_map(|last| (1..=last).rev()) {
            orders = self.then(orders, &mut |this, guard, mut items: Vec<Symbolic>| {
                let mark = this.next_track;
                let tests =
                    this.compare(&guard, Order::Greater, &items[place - 1], &items[place])?;
                let [kept, swapped] = this.sides(tests, mark)?;
                let kept = (kept, items.clone());
                items.swap(place - 1, place);
                Ok(vec![kept, (swapped, items)])
            })?;
        }
        Ok(orders.into_iter().map(|(guard, items)| (guard, Symbolic::List(items))).collect())
    }

    /// A function of the digits of one number, in the numeration that it needs.
    fn on_digits(
        &mut self,
        guard: &Automaton,
        name: &str,
        number: &LinearTerm,
    ) -> Attempt<Branches> {
        if name == "floor_phi" {
            return self.beatty(guard, number).map(numeric);
        }
        let [negative, rest] = self.cases(guard, number, Predicate::NotNegative)?;
        let [positive, zero] = self.cases(&rest, number, Predicate::Zero)?;
        let outside = format!("the argument of `{name}` is outside its domain");
        let (mut results, mut sizes) = (Vec::new(), branch(positive, number.clone()));
        match name {
            "is_fib" => results.push((negative, 0.into())),
            "valuation" => sizes.push((negative, number.times(-1))),
            _ => self.fault(&negative, &outside)?,
        }
        match name {
            "valuation" | "ilog" => self.fault(&zero, &outside)?,
            "digits" => results.push((zero, Symbolic::List(vec![0.into()]))),
            "zeckendorf" => results.push((zero, Symbolic::List(Vec::new()))),
            _ => results.push((zero, i64::from(name == "is_fib").into())),
        }
        results.extend(self.then(sizes, &mut |this, guard, size| {
            let ((guard, number), marker) = (this.hold(&guard, &size)?, this.fresh());
            let place = LinearTerm::reading(marker, Readout::Place);
            let (relation, result) = match name {
                "digits" => return Ok(branch(guard, Symbolic::Digits(number))),
                "zeckendorf" => return Ok(branch(guard, Symbolic::Zeckendorf(number))),
                "is_fib" => {
                    let is_weight = this.logic.marker(number)?;
                    return Ok(bools([guard.minus(&is_weight)?, guard.and(&is_weight)?]));
                }
                "popcount" => {
                    (this.logic.truth(true)?, LinearTerm::reading(number, Readout::DigitSum))
                }
                "bit_length" => (this.logic.highest(number, marker)?, place.offset(1)),
                "ilog" => (this.logic.highest(number, marker)?, place),
                "valuation" => (this.logic.lowest(number, marker)?, place),
                _ => (this.logic.lowest(number, marker)?, marker.into()),
            };
            Ok(branch(guard.and(&relation)?, Symbolic::Number(result)))
        })?);
        Ok(results)
    }

    /// `floor(n * alpha)`, where the weights grow by `alpha = a + 1 / alpha`. For `n >= 1` that is
    /// `n - 1` with a digit 0 appended, plus `a`.
    fn beatty(&mut self, guard: &Automaton, number: &LinearTerm) -> Attempt<Branches<LinearTerm>> {
        let [apart, zero] = self.cases(guard, number, Predicate::Zero)?;
        let mut results = branch(zero, 0.into());
        for (guard, sign) in self.cases(&apart, number, Predicate::NotNegative)?.iter().zip([-1, 1])
        {
            let ((guard, before), shifted) =
                (self.hold(guard, &number.times(sign).offset(-1))?, self.fresh());
            let floor = LinearTerm::from(shifted).offset(self.logic.numeration.a.into());
            let guard = guard.and(&self.logic.shift(before, shifted)?)?;
            results.extend(branch(guard, if sign < 0 { floor.inverted() } else { floor }));
        }
        Ok(results)
    }

    /// `isqrt(factor * root ** 2)`. With `sqrt(factor) = r / s * (2 alpha - a)` it is a Beatty floor.
    fn root_of_square(
        &mut self,
        guard: &Automaton,
        factor: &BigInt,
        root: &LinearTerm,
    ) -> Attempt<Branches<LinearTerm>> {
        let (a, r, s) = quadratic_form(factor).expect("it chose the numeration");
        let [negative, natural] = self.cases(guard, root, Predicate::NotNegative)?;
        self.then(
            vec![(negative, root.times(-r)), (natural, root.times(r))],
            &mut |this, guard, size| {
                // The floor of half of a floor is the floor of the half, so an even `s` cancels the 2.
                let scale = if s % 2 == 0 && a % 2 == 0 { 2 } else { 1 };
                let floors = this.beatty(&guard, &size.times(2 / scale))?;
                this.then(floors, &mut |this, guard, floor| {
                    let scaled = floor.minus(&size.times(a / scale));
                    this.divide(&guard, Arith::Divide, &scaled, &(s / scale).into())
                })
            },
        )
    }
}

/// Small `a`, `r` and `s` with `factor * s * s == (a * a + 4) * r * r`.
fn quadratic_form(factor: &BigInt) -> Option<(i64, i64, i64)> {
    let factor = i64::from(factor.to_u16()?);
    itertools::iproduct!(1..=8i64, 1..=4i64).find_map(|(a, s)| {
        let r = (factor * s * s / (a * a + 4)).sqrt();
        (r > 0 && factor * s * s == (a * a + 4) * r * r).then_some((a, r, s))
    })
}

/// The numeration in which a function of one unbounded number has an automaton.
fn numeration_of(name: &str, args: &[Symbolic]) -> Option<Numeration> {
    match (name, args) {
        ("isqrt", [Symbolic::Square(factor, _)]) => {
            quadratic_form(factor).map(|(a, ..)| Numeration::ostrowski(a as i32))
        }
        (_, [Symbolic::Square(..), ..]) => None,
        ("popcount" | "bit_length" | "lowbit", [_]) => Some(Numeration::BINARY),
        ("is_fib" | "zeckendorf" | "floor_phi", [_]) => Some(Numeration::ZECKENDORF),
        ("digits", [_]) => Numeration::base(10),
        ("digits" | "valuation" | "ilog", [_, base]) => Numeration::base(base.as_constant()?),
        _ => None,
    }
}
