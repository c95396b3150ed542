//! The operations on two integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::comparison::bools;
use super::{Branches, MOST_CASES, Symbolic, Translator, branch};
use crate::automata::{Automaton, LinearTerm, Numeration, Predicate, Readout};
use crate::induction::{Attempt, Obstacle};
use crate::lang::Arith;
use crate::lang::ir::Order;

const LARGEST_EXPONENT: i64 = 256;

pub(super) fn numeric(terms: Branches<LinearTerm>) -> Branches {
    terms.into_iter().map(|(guard, term)| (guard, Symbolic::Number(term))).collect()
}

/// The number that `multiple` is `term` times, if there is one.
fn ratio(multiple: &LinearTerm, term: &LinearTerm) -> Option<BigInt> {
    let ratio = multiple.parts().next()?.2 / term.parts().next()?.2;
    (term.times(ratio.clone()) == *multiple).then_some(ratio)
}

impl Translator {
    pub(super) fn arith(
        &mut self,
        guard: &Automaton,
        op: Arith,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Attempt<Branches> {
        if let (Arith::Multiply, Symbolic::Square(own, root), other)
        | (Arith::Multiply, other, Symbolic::Square(own, root)) = (op, left, right)
            && let Some(factor) = other.as_constant()
        {
            return Ok(branch(guard.clone(), Symbolic::Square(own * factor, root.clone())));
        }
        if let (
            &Symbolic::Shifted(number, marker),
            (Arith::And, Some(1)) | (Arith::Remainder, Some(2)),
        ) = (left, (op, right.as_constant()))
        {
            let is_set = self.logic.digit_at(number, marker, 1)?;
            return Ok(bools([guard.minus(&is_set)?, guard.and(&is_set)?]));
        }
        let pairs = self.numbers(guard, left, right)?;
        self.then(pairs, &mut |this, guard, [left, right]| this.on_terms(guard, op, left, right))
    }

    fn on_terms(
        &mut self,
        guard: Automaton,
        op: Arith,
        left: LinearTerm,
        right: LinearTerm,
    ) -> Attempt<Branches> {
        let constants = left.as_constant().zip(right.as_constant());
        if let Some(result) = constants.and_then(|(left, right)| op.apply(left, right)) {
            return Ok(branch(guard, result.into()));
        }
        let terms = match op {
            Arith::Add => branch(guard, left.plus(&right)),
            Arith::Subtract => branch(guard, left.minus(&right)),
            Arith::Min | Arith::Max => {
                let order = if op == Arith::Min { Order::AtMost } else { Order::AtLeast };
                let [other, own] = self.order(&guard, order, &left, &right)?;
                [branch(own, left), branch(other, right)].concat()
            }
            Arith::Multiply => return self.multiply(&guard, &left, &right),
            Arith::Power => return self.power(&guard, &left, &right),
            Arith::Divide | Arith::Remainder => self.divide(&guard, op, &left, &right)?,
            Arith::And | Arith::Or | Arith::Xor => self.bitwise(&guard, op, &left, &right)?,
            Arith::ShiftRight
                if let Some(marker) = right.as_shifted(Readout::Place)
                    && right.constant.is_zero()
                    && self.logic.numeration == Numeration::BINARY
                    && self.constants(&guard, &right)?.is_none()
                    && self.cases(&guard, &left, Predicate::NotNegative)?[0].is_empty() =>
            {
                let (guard, number) = self.hold(&guard, &left)?;
                return Ok(branch(guard, Symbolic::Shifted(number, marker)));
            }
            Arith::ShiftLeft | Arith::ShiftRight => {
                let guard = self.require(&guard, &right, "negative shift")?;
                let op = if op == Arith::ShiftLeft { Arith::Multiply } else { Arith::Divide };
                let (powers, left) =
                    (self.power(&guard, &2.into(), &right)?, Symbolic::Number(left));
                return self
                    .then(powers, &mut |this, guard, by| this.arith(&guard, op, &left, &by));
            }
        };
        Ok(numeric(terms))
    }

    fn multiply(
        &mut self,
        guard: &Automaton,
        left: &LinearTerm,
        right: &LinearTerm,
    ) -> Attempt<Branches> {
        let pairs = [(left, right), (right, left)];
        if let Some((factor, other)) = pairs.iter().find(|pair| pair.0.tracks().next().is_none()) {
            return Ok(numeric(branch(guard.clone(), other.times(factor.constant.clone()))));
        }
        for (factor, other) in pairs {
            if let Some(cases) = self.constants(guard, factor)? {
                let product = |(guard, factor)| (guard, Symbolic::Number(other.times(factor)));
                return Ok(cases.into_iter().map(product).collect());
            }
        }
        let square = |(multiple, root): (_, &LinearTerm)| {
            Some(branch(guard.clone(), Symbolic::Square(ratio(multiple, root)?, root.clone())))
        };
        let why = "it multiplies numbers with no small bound";
        pairs.into_iter().find_map(square).ok_or_else(|| self.unsupported(why))
    }

    fn power(
        &mut self,
        guard: &Automaton,
        base: &LinearTerm,
        exponent: &LinearTerm,
    ) -> Attempt<Branches> {
        let guard = self.require(guard, exponent, "negative exponent")?;
        if let Some(marker) = exponent.as_shifted(Readout::Place)
            && let Some(shift @ -16..=16) = exponent.constant.to_i64()
            && let Some(base) = base.as_constant()
            && self.logic.numeration.as_base() == Some(base)
        {
            let scale = LinearTerm::constant(BigInt::from(base).pow(shift.unsigned_abs() as u32));
            let op = if shift < 0 { Arith::Divide } else { Arith::Multiply };
            return self.on_terms(guard, op, marker.into(), scale);
        }
        let exponents = self.few_constants(&guard, exponent, "its exponent has no small bound")?;
        self.then(exponents, &mut |this, guard, exponent| match exponent {
            0 => Ok(branch(guard, 1.into())),
            1 => Ok(numeric(branch(guard, base.clone()))),
            2 => this.multiply(&guard, base, base),
            ..=LARGEST_EXPONENT => {
                let bases = this.few_constants(&guard, base, "its base has no small bound")?;
                let power = |base| LinearTerm::constant(BigInt::from(base).pow(exponent as u32));
                Ok(numeric(bases.into_iter().map(|(guard, base)| (guard, power(base))).collect()))
            }
            _ => Err(this.unsupported("its exponent has no small bound")),
        })
    }

    pub(super) fn divide(
        &mut self,
        guard: &Automaton,
        op: Arith,
        dividend: &LinearTerm,
        divisor: &LinearTerm,
    ) -> Attempt<Branches<LinearTerm>> {
        let pair = [dividend.clone(), divisor.clone()];
        if let Some((known, track)) = &self.remainder
            && (op, known) == (Arith::Remainder, &pair)
        {
            return Ok(branch(guard.clone(), (*track).into()));
        }
        let [guard, by_zero] = self.cases(guard, divisor, Predicate::Zero)?;
        self.fault(&by_zero, "division by zero")?;
        let Some(divisors) = self.constants(&guard, divisor)? else {
            if op == Arith::Divide
                && let Some(cases) = self.small_quotients(&guard, &pair)?
            {
                return Ok(cases);
            }
            let error = self.inexpressible("it divides by a number with no small bound");
            return Err(match op {
                Arith::Remainder => Obstacle::Remainder(pair.into(), error),
                _ => Obstacle::Unsupported(error),
            });
        };
        self.then(divisors, &mut |this, guard, divisor| {
            // Turning both round keeps the quotient, and turns the remainder round.
            let sign = divisor.signum();
            let divisor =
                divisor.checked_abs().ok_or_else(|| this.unsupported("it is too large"))?;
            let results = this.divide_by(&guard, op, &dividend.times(sign), divisor)?;
            let sign = if op == Arith::Remainder { sign } else { 1 };
            Ok(results.into_iter().map(|(guard, term)| (guard, term.times(sign))).collect())
        })
    }

    /// The quotient by a divisor with no bound, if it stays near 0.
    fn small_quotients(
        &mut self,
        guard: &Automaton,
        [dividend, divisor]: &[LinearTerm; 2],
    ) -> Attempt<Option<Branches<LinearTerm>>> {
        let (mut cases, mut rest) = (Vec::new(), guard.clone());
        for quotient in [0, -1, 1, -2, 2, -3, 3, -4, 4] {
            let left = dividend.minus(&divisor.times(quotient));
            for sign in [1, -1] {
                let within = self.holds(&rest, &left.times(sign), Predicate::NotNegative)?;
                let room = divisor.minus(&left).times(sign).offset(-1);
                let within = self.holds(&within, &room, Predicate::NotNegative)?;
                rest = rest.minus(&within)?;
                cases.extend(branch(within, quotient.into()));
            }
        }
        Ok(rest.is_empty().then_some(cases))
    }

    fn divide_by(
        &mut self,
        guard: &Automaton,
        op: Arith,
        dividend: &LinearTerm,
        divisor: i64,
    ) -> Attempt<Branches<LinearTerm>> {
        if dividend.parts().all(|part| (part.2 % divisor).is_zero()) {
            let (whole, rest) = dividend.constant.div_mod_floor(&divisor.into());
            let quotient = dividend.parts().fold(LinearTerm::constant(whole), |sum, part| {
                sum.plus(&LinearTerm::reading(part.0, part.1).times(part.2 / divisor))
            });
            let result = if op == Arith::Divide { quotient } else { LinearTerm::constant(rest) };
            return Ok(branch(guard.clone(), result));
        }
        if !dividend.is_arithmetic() {
            return self.divide_count(guard, op, dividend, divisor);
        }
        let [size, rest] = [(); 2].map(|()| self.fresh());
        let is_rest = self.logic.less(&rest.into(), &divisor.into())?;
        let (mut quotients, mut remainders) = (Vec::new(), self.logic.truth(false)?);
        let signs = self.cases(guard, dividend, Predicate::NotNegative)?;
        for (guard, quotient) in signs.iter().zip([LinearTerm::from(size).inverted(), size.into()])
        {
            if guard.is_empty() {
                continue;
            }
            let division =
                self.equate(&is_rest, rest, &dividend.minus(&quotient.times(divisor)))?;
            match op {
                Arith::Divide => {
                    quotients.push((guard.and(&division.exists(&|t| t == rest)?)?, quotient))
                }
                _ => remainders = remainders.or(&guard.and(&division.exists(&|t| t == size)?)?)?,
            }
        }
        Ok([quotients, branch(remainders, rest.into())].concat())
    }

    /// Divides a term that counts digits.
    fn divide_count(
        &mut self,
        guard: &Automaton,
        op: Arith,
        dividend: &LinearTerm,
        divisor: i64,
    ) -> Attempt<Branches<LinearTerm>> {
        if op == Arith::Divide || divisor > MOST_CASES as i64 {
            let cases = self.few_constants(guard, dividend, "it divides a count of digits")?;
            return self
                .then(cases, &mut |this, guard, n| this.divide_by(&guard, op, &n.into(), divisor));
        }
        let (values, counts) = dividend.parted();
        let mut residues = Vec::new();
        for rest in 0..divisor {
            let relation = self.logic.residue(&counts, rest as i32, divisor as i32)?;
            let relation = relation.ok_or_else(|| self.unsupported("it counts digits twice"))?;
            residues.push((guard.and(&relation)?, values.offset(rest)));
        }
        self.then(residues, &mut |this, guard, term| this.divide_by(&guard, op, &term, divisor))
    }

    fn bitwise(
        &mut self,
        guard: &Automaton,
        op: Arith,
        left: &LinearTerm,
        right: &LinearTerm,
    ) -> Attempt<Branches<LinearTerm>> {
        let apply = |left: i64, right: i64| op.apply(left, right).expect("bits cannot fail");
        if self.logic.numeration != Numeration::BINARY || !left.minus(right).is_arithmetic() {
            return self.masked(guard, op, left, right);
        }
        // A negative number is the inverse of one that is not, and `sign` is all ones for it.
        let mut results = Vec::new();
        for (guard, left_sign) in
            self.cases(guard, left, Predicate::NotNegative)?.iter().zip([-1, 0])
        {
            for (guard, right_sign) in
                self.cases(guard, right, Predicate::NotNegative)?.iter().zip([-1, 0])
            {
                if guard.is_empty() {
                    continue;
                }
                let signed = |term: &LinearTerm, sign| {
                    if sign == 0 { term.clone() } else { term.inverted() }
                };
                let (guard, first) = self.hold(guard, &signed(left, left_sign))?;
                let (guard, second) = self.hold(&guard, &signed(right, right_sign))?;
                let (result, sign) = (self.fresh(), apply(left_sign, right_sign));
                let relation = self.logic.digitwise([first, second, result], &|one, other| {
                    (apply(i64::from(one) ^ left_sign, i64::from(other) ^ right_sign) ^ sign) as i32
                })?;
                results.push((guard.and(&relation)?, signed(&result.into(), sign)));
            }
        }
        Ok(results)
    }

    /// In any numeration, a small number only meets the other's remainder by a power of two.
    fn masked(
        &mut self,
        guard: &Automaton,
        op: Arith,
        left: &LinearTerm,
        right: &LinearTerm,
    ) -> Attempt<Branches<LinearTerm>> {
        for (mask, other) in [(right, left), (left, right)] {
            let Some(masks) = self.constants(guard, mask)? else { continue };
            if masks.iter().any(|mask| !(-64..64).contains(&mask.1)) {
                continue;
            }
            return self.then(masks, &mut |this, guard, mask| {
                let modulus = ((mask ^ (mask >> 63)) as u64 + 1).next_power_of_two() as i64;
                let lows = this.divide_by(&guard, Arith::Remainder, other, modulus)?;
                let lows =
                    this.then(lows, &mut |this, guard, low| this.few_constants(&guard, &low, ""))?;
                let result = |low: i64| {
                    let bits = op.apply(low, mask).expect("bits cannot fail");
                    // The higher bits are cleared or set, kept, or flipped.
                    let [of_zeros, of_ones] = [0, -1].map(|high| op.apply(high, mask >> 63));
                    let kept = of_zeros.zip(of_ones).map_or(0, |(zeros, ones)| zeros - ones);
                    other.offset(-low).times(kept).offset(bits)
                };
                Ok(lows.into_iter().map(|(guard, low)| (guard, result(low))).collect())
            });
        }
        Err(match self.logic.numeration {
            Numeration::BINARY => self.unsupported("it takes the bits of a count of digits"),
            _ => self.needs(Numeration::BINARY),
        })
    }
}
