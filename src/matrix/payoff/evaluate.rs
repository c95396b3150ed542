//! Expressions over exact fractions. Whatever needs no fractions is handed to the interpreter.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::arithmetic;
use super::datum::{DATUM_BYTES, Datum};
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Result};
use crate::host::with_stack;
use crate::lang::syntax::{
    BinaryOp, ClauseSyntax, Comparison, Form, Pattern, Place, Syntax, UnaryOp,
};
use crate::lang::{Formula, Globals, Type, Value};
use crate::matrix::Ratio;
use crate::text::did_you_mean;

pub(super) struct PayoffEvaluator<'a> {
    /// The innermost name is last.
    pub scope: Vec<(&'a str, Datum)>,
    /// For each step that was handed on, by the address of its syntax, and its operands' types.
    formulas: HashMap<(*const (), Vec<Type>), Formula>,
    /// All that has been made since it was last emptied.
    pub memory: Reservation,
    budget: &'a Budget,
}

impl<'a> PayoffEvaluator<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let memory = budget.empty_reservation();
        Self { scope: Vec::new(), formulas: HashMap::new(), memory, budget }
    }

    pub fn look_up(&self, name: &str) -> Result<&Datum> {
        let found = self.scope.iter().rfind(|(known, _)| *known == name);
        found.map(|(_, datum)| datum).ok_or_else(|| {
            let advice = did_you_mean(name, self.scope.iter().map(|(known, _)| *known));
            Error::bad_input(format!("`{name}` has no value")).with_note(
                advice.unwrap_or_else(|| format!("set it before it is used, as in {name}=3")),
            )
        })
    }

    pub fn value(&mut self, syntax: &'a Syntax) -> Result<Datum> {
        with_stack(|| self.unplaced(syntax)).map_err(|error| syntax.place.mark(error))
    }

    pub fn number(&mut self, syntax: &'a Syntax) -> Result<Ratio> {
        self.value(syntax)?.number().map_err(|error| syntax.place.mark(error))
    }

    fn condition(&mut self, syntax: &'a Syntax) -> Result<bool> {
        self.value(syntax)?.condition().map_err(|error| syntax.place.mark(error))
    }

    fn all(&mut self, items: impl IntoIterator<Item = &'a Syntax>) -> Result<Vec<Datum>> {
        items.into_iter().map(|item| self.value(item)).collect()
    }

    fn unplaced(&mut self, syntax: &'a Syntax) -> Result<Datum> {
        let whole = |number: i64| Ratio::from(BigInt::from(number));
        Ok(match &syntax.form {
            Form::Int(number) => Datum::Number(whole(*number)),
            Form::Decimal { digits, places } => Datum::Number(
                whole(*digits) / arithmetic::power(&whole(10), &whole((*places).into()))?,
            ),
            Form::Bool(truth) => Datum::truth(*truth),
            Form::Text(text) => Datum::Other(Value::Text(text.clone())),
            Form::Name(name) => self.look_up(name)?.clone(),
            Form::Unary(UnaryOp::Negate, operand) => Datum::Number(-self.number(operand)?),
            Form::Unary(UnaryOp::Not, operand) => Datum::truth(!self.condition(operand)?),
            Form::Binary(BinaryOp::And, a, b) => {
                Datum::truth(self.condition(a)? && self.condition(b)?)
            }
            Form::Binary(BinaryOp::Or, a, b) => {
                Datum::truth(self.condition(a)? || self.condition(b)?)
            }
            Form::Compare(first, links) => Datum::truth(self.chain(first, links)?),
            Form::If { condition, then, otherwise } => {
                let branch = if self.condition(condition)? { then } else { otherwise };
                self.value(branch)?
            }
            Form::List(items) => Datum::List(self.all(items)?.into()),
            Form::Tuple(items) => Datum::Tuple(self.all(items)?.into()),
            Form::Comprehension(item, clauses) => {
                let mut items = Vec::new();
                self.comprehend(item, clauses, &mut items)?;
                Datum::List(items.into())
            }
            _ => {
                let operands = self.all(syntax.children())?;
                match self.with_fractions(&syntax.form, &operands)? {
                    Some(result) => result,
                    None => {
                        self.hand_on(syntax, &syntax.place, &operands, || on_operands(syntax))?
                    }
                }
            }
        })
    }

    /// The steps that fractions may take part in.
    fn with_fractions(&self, form: &Form, operands: &[Datum]) -> Result<Option<Datum>> {
        let number = match (form, operands) {
            (Form::Binary(op, ..), [Datum::Number(a), Datum::Number(b)]) => {
                arithmetic::apply(*op, a, b)?
            }
            (Form::Binary(op, ..), [a, b]) if a.is_number() && b.is_number() => {
                arithmetic::apply(*op, &a.clone().number()?, &b.clone().number()?)?
            }
            (Form::Call(name, _), _) => arithmetic::call(&name.text, operands, self.budget)?,
            (
                Form::Index(_, index),
                [Datum::List(items) | Datum::Tuple(items), Datum::Number(at)],
            ) if at.is_integer() => {
                let place = match index.form {
                    Form::Int(from_end @ ..0) => items.len().checked_add_signed(from_end as isize),
                    _ => at.numer().to_usize(),
                };
                let item = place.and_then(|place| items.get(place)).cloned();
                let cause = || format!("the index {at} is outside {} items", items.len());
                return item.map(Some).ok_or_else(|| Error::bad_input(cause()));
            }
            _ => None,
        };
        Ok(number.map(Datum::Number))
    }

    fn chain(&mut self, first: &'a Syntax, links: &'a [(Comparison, Syntax)]) -> Result<bool> {
        let mut left = self.value(first)?;
        for link @ (comparison, syntax) in links {
            let right = self.value(syntax)?;
            let of_numbers = match (&left, &right) {
                (Datum::Number(a), Datum::Number(b)) => arithmetic::holds(*comparison, a, b),
                _ => None,
            };
            let holds = match of_numbers {
                Some(holds) => holds,
                None => {
                    let step = || {
                        let links = vec![(*comparison, operand(1, &syntax.place))];
                        Form::Compare(Box::new(operand(0, &first.place)), links)
                    };
                    let place = first.place.to(&syntax.place);
                    // The address of the operator, which no expression shares.
                    self.hand_on(&link.0, &place, &[left, right.clone()], step)?.condition()?
                }
            };
            if !holds {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn comprehend(
        &mut self,
        item: &'a Syntax,
        clauses: &'a [ClauseSyntax],
        items: &mut Vec<Datum>,
    ) -> Result<()> {
        self.budget.check()?;
        let Some((clause, rest)) = clauses.split_first() else {
            self.memory.add(2 * DATUM_BYTES)?;
            items.push(self.value(item)?);
            return Ok(());
        };
        let (pattern, values) = match clause {
            ClauseSyntax::If(condition) if self.condition(condition)? => {
                return self.comprehend(item, rest, items);
            }
            ClauseSyntax::If(_) => return Ok(()),
            ClauseSyntax::Let(pattern, value) => (pattern, [self.value(value)?].into()),
            ClauseSyntax::In(pattern, list) => {
                (pattern, self.value(list)?.items().map_err(|error| list.place.mark(error))?)
            }
        };
        let outer = self.scope.len();
        for value in values.iter() {
            self.bind(pattern, value)?;
            self.comprehend(item, rest, items)?;
            self.scope.truncate(outer);
        }
        Ok(())
    }

    fn bind(&mut self, pattern: &'a Pattern, value: &Datum) -> Result<()> {
        match pattern {
            Pattern::Name(name) => self.scope.push((&name.text, value.clone())),
            Pattern::Unpack(parts, place) => {
                let items = value.items().ok().filter(|items| items.len() == parts.len());
                let misfit = || place.error(format!("{value} does not have {} parts", parts.len()));
                for (part, item) in parts.iter().zip(items.ok_or_else(misfit)?.iter()) {
                    self.bind(part, item)?;
                }
            }
        }
        Ok(())
    }

    /// Has the interpreter take one `step`, whose operands are named as by [`operand`].
    fn hand_on<K>(
        &mut self,
        key: &'a K,
        place: &Place,
        operands: &[Datum],
        step: impl FnOnce() -> Form,
    ) -> Result<Datum> {
        let refuse = |number: &Ratio| {
            Err(Error::bad_input(format!("this takes whole numbers of 64 bits, but not {number}"))
                .with_note("in a payoff `/` divides exactly, and `//` rounds down"))
        };
        let mut memory = self.budget.empty_reservation();
        let values = operands.iter().map(|operand| operand.to_value(refuse, &mut memory));
        let values = values.collect::<Result<Vec<_>>>()?;
        let types: Option<Vec<_>> = values.iter().map(Type::of).collect();
        let types = types.ok_or_else(|| Error::bad_input("a list's items must be of one type"))?;
        let formula = match self.formulas.entry((std::ptr::from_ref(key).cast(), types)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let names: Vec<_> = (0..values.len()).map(|index| index.to_string()).collect();
                let arguments = names.iter().map(String::as_str).zip(&slot.key().1);
                let (step, globals) = (Syntax::new(step(), place.clone()), Globals::default());
                let formula = Formula::new(&step, &globals, arguments, Vec::new(), self.budget)?;
                slot.insert(formula)
            }
        };
        Datum::from_value(formula.value(&values, None)?, &mut self.memory)
    }
}

/// Stands for an operand that has been evaluated. No user can write its name, which is a number.
fn operand(index: usize, place: &Place) -> Syntax {
    Syntax::new(Form::Name(index.to_string()), place.clone())
}

/// The outermost step of an expression, on stand-ins for its children.
fn on_operands(syntax: &Syntax) -> Form {
    let mut form = syntax.form.clone();
    let children: Vec<&mut Syntax> = match &mut form {
        Form::Unary(_, only) => vec![only],
        Form::Binary(_, a, b) | Form::Index(a, b) | Form::Range { start: a, end: b, .. } => {
            vec![a, b]
        }
        Form::Slice(list, bounds) => {
            [&mut **list].into_iter().chain(bounds.iter_mut().flatten()).collect()
        }
        Form::Call(_, arguments) => arguments.iter_mut().collect(),
        _ => Vec::new(),
    };
    for (index, child) in children.into_iter().enumerate() {
        // A literal stays, since only a literal counts from the end of a list.
        if !matches!(child.form, Form::Int(_)) {
            *child = operand(index, &child.place);
        }
    }
    form
}
