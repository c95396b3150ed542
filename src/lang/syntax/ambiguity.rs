//! Spellings that mean one thing here and another in prose, mathematics or C.
//!
//! Each is refused, with a plain spelling for either meaning.

use super::{BinaryOp, ClauseSyntax, Comparison, Form, Syntax};
use crate::error::{Error, Result};

/// No power with this exponent or more fits in an integer, so none can be meant.
const OVERFLOWING_EXPONENT: i64 = 64;

/// Refuses the first ambiguous part of a whole expression.
pub(super) fn refuse(syntax: &Syntax) -> Result<()> {
    let mut pending = vec![(syntax, false)];
    while let Some((part, is_operand)) = pending.pop() {
        if let Some(error) = ambiguity(part, is_operand) {
            return Err(error);
        }
        let is_arithmetic =
            matches!(part.form, Form::Binary(..) | Form::Unary(..) | Form::Index(..));
        pending.extend(part.children().into_iter().rev().map(|child| (child, is_arithmetic)));
    }
    Ok(())
}

/// Refuses a rule's loop over `[1-n]`. With one item it would be no loop.
pub(super) fn refuse_in_clause(clause: &ClauseSyntax) -> Result<()> {
    if let ClauseSyntax::In(_, Syntax { form: Form::List(items), .. }) = clause
        && let [only] = &items[..]
        && let Form::Binary(BinaryOp::Subtract, first, last) = &only.form
        && let Form::Int(0..) = first.form
        && !only.place.text().contains(' ')
    {
        return Err(range_or_difference(only, first, last));
    }
    refuse(clause.expression())
}

impl Syntax {
    /// The error for a spelling that has these two readings, each with the way to write it.
    pub fn ambiguous(&self, readings: &str, cures: impl Into<String>) -> Error {
        self.place.error(format!("this is ambiguous: {readings}")).with_note(cures)
    }

    /// The operator and the operands, if it is an operation that stands in no brackets of its own.
    pub fn unbracketed(&self) -> Option<(BinaryOp, &Syntax, &Syntax)> {
        match &self.form {
            Form::Binary(op, left, right) if left.place.span.start == self.place.span.start => {
                Some((*op, left, right))
            }
            _ => None,
        }
    }

    /// The error for `&` or `|` where `and` or `or` may be meant.
    pub fn ambiguous_junction(&self) -> Error {
        self.ambiguous(
            "`&`, `|` and `^` work on bits, and bind more tightly than a comparison",
            "join conditions with `and` or `or`; for bits, put this in brackets",
        )
    }
}

fn ambiguity(syntax: &Syntax, is_operand: bool) -> Option<Error> {
    match &syntax.form {
        Form::Binary(BinaryOp::BitXor, left, right) => power_or_xor(syntax, left, right),
        Form::Binary(BinaryOp::Subtract, first, last) if !is_operand && ascend(first, last) => {
            Some(range_or_difference(syntax, first, last))
        }
        Form::Range { start, end, .. } if ascend(end, start) => Some(syntax.ambiguous(
            "a range only counts up, so this one is empty",
            "put the smaller end first; to count down write `range(a, b, -1)`, and for nothing `[]`",
        )),
        Form::Int(_) if has_leading_zero(syntax) => Some(syntax.ambiguous(
            "a leading zero may mark a group of thousands, or another base",
            "write a thousand as 1000, 1_000 or 1e3, binary as 0b110, and else leave the zero out",
        )),
        Form::List(items) | Form::Tuple(items) | Form::Call(_, items) => thousands_among(items),
        Form::Compare(_, links) if equates_conditions(links) => Some(syntax.ambiguous(
            "it is one chain, like `a < b < c`",
            "put each comparison in brackets, as in `(sg == 0) == (n == 0)`, or use `and`",
        )),
        Form::Compare(first, links) => junction_in(first, links),
        _ => None,
    }
}

/// `^` is an XOR only where the number next to it could be no base and no exponent.
fn power_or_xor(whole: &Syntax, left: &Syntax, right: &Syntax) -> Option<Error> {
    let (base, before) = beside_caret(left, |(_, _, last)| last);
    let (exponent, after) = beside_caret(right, |(_, first, _)| first);
    let is_shift = |op| matches!(op, Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight));
    // As in `a % 3 ^ b % 3`.
    let terms_match = before == after
        && matches!(before, Some(BinaryOp::Remainder | BinaryOp::Divide | BinaryOp::BitAnd));
    let is_base = decimal(base).is_some_and(|base| !(0..=1).contains(&base))
        && !(is_shift(before) || terms_match);
    let is_exponent = match &exponent.form {
        Form::Binary(BinaryOp::Divide, above, _) => decimal(above) == Some(1),
        _ => decimal(exponent).is_some_and(|power| (2..OVERFLOWING_EXPONENT).contains(&power)),
    };
    (is_base || is_exponent && !is_shift(after)).then(|| {
        let [base, exponent, left, right] = [base, exponent, left, right].map(quote);
        whole.ambiguous(
            "`^` is XOR, but may be meant as a power",
            format!("write `{base} ** {exponent}` for a power, or `xor({left}, {right})`"),
        )
    })
}

/// The term that is written next to a `^`, and the operator on its other side.
fn beside_caret<'a>(
    mut term: &'a Syntax,
    nearer: fn((BinaryOp, &'a Syntax, &'a Syntax)) -> &'a Syntax,
) -> (&'a Syntax, Option<BinaryOp>) {
    let mut beyond = None;
    while let Some(operation) = term.unbracketed() {
        (term, beyond) = (nearer(operation), Some(operation.0));
    }
    (term, beyond)
}

fn range_or_difference(whole: &Syntax, first: &Syntax, last: &Syntax) -> Error {
    let [first, last] = [first, last].map(quote);
    whole.ambiguous(
        "`-` makes a difference, but may be meant as a range",
        format!("write `{first}..={last}` for a range, or `-{last} + {first}` for the difference"),
    )
}

/// The `1,500` of `[2, 1,500]`, where the other commas have a space after them.
fn thousands_among(items: &[Syntax]) -> Option<Error> {
    let is_tight = |pair: &&[Syntax]| pair[0].place.span.end + 1 == pair[1].place.span.start;
    let is_group = |item: &Syntax, least| {
        decimal(item).is_some() && (least..=3).contains(&item.place.text().len())
    };
    let mut tight = items.windows(2).filter(is_tight);
    let first = tight.clone().next()?;
    let is_mixed = tight.clone().count() < items.len() - 1;
    (is_mixed && tight.all(|pair| is_group(&pair[0], 1) && is_group(&pair[1], 3))).then(|| {
        Syntax::new(Form::Tuple(Vec::new()), first[0].place.to(&first[1].place)).ambiguous(
            "a comma may set off thousands, or part two numbers",
            "write thousands without a comma, or put a space after each comma",
        )
    })
}

/// Whether it is like `sg != 0 == n % 4 != 0`, with a number before the `==` in its middle.
fn equates_conditions(links: &[(Comparison, Syntax)]) -> bool {
    matches!(
        links,
        [(_, Syntax { form: Form::Int(_), .. }), (Comparison::Equal | Comparison::NotEqual, _), _]
    )
}

/// `a > 1 & b < 2` is one chain around `1 & b`, and `k == 1 | 2` compares with 3.
fn junction_in(first: &Syntax, links: &[(Comparison, Syntax)]) -> Option<Error> {
    let is_number = |syntax: &Syntax| matches!(syntax.form, Form::Int(_));
    let has_numbers_outside = is_number(first) && links.last().is_some_and(|end| is_number(&end.1));
    links.iter().enumerate().find_map(|(place, (_, operand))| {
        let operand = match &operand.form {
            Form::Range { end, .. } => end,
            _ => operand,
        };
        let (op @ (BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor), left, right) =
            operand.unbracketed()?
        else {
            return None;
        };
        // `0 < x & 7 < 3` bounds one number.
        let is_mask = has_numbers_outside && is_number(right) && !is_number(left);
        if place + 1 < links.len() && !is_mask {
            return Some(operand.ambiguous_junction());
        }
        let last_of_left = beside_caret(left, |(_, _, last)| last).0;
        (op == BinaryOp::BitOr && decimal(last_of_left).is_some() && decimal(right).is_some()).then(
            || {
                operand.ambiguous(
                    "`|` joins bits, but may be meant as a choice",
                    "for a choice write `k in [1, 2]`; for bits, put this in brackets",
                )
            },
        )
    })
}

/// A whole number in base ten. One in another base is plainly a pattern of bits.
fn decimal(syntax: &Syntax) -> Option<i64> {
    let Form::Int(number) = syntax.form else { return None };
    (!syntax.place.text().contains(['x', 'b', 'o', 'X', 'B', 'O'])).then_some(number)
}

/// Two digits, as in `07`, mean the same in every reading.
fn has_leading_zero(number: &Syntax) -> bool {
    matches!(number.place.text().as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9', ..])
}

fn ascend(first: &Syntax, last: &Syntax) -> bool {
    matches!((&first.form, &last.form), (Form::Int(first @ 0..), Form::Int(last)) if first < last)
}

/// The text of an operand, for a cure that fits on a line.
fn quote(operand: &Syntax) -> &str {
    Some(operand.place.text()).filter(|text| text.len() < 30 && !text.contains('\n')).unwrap_or("…")
}

#[cfg(test)]
mod tests {
    use crate::lang::syntax::{Snippet, parse_clauses};

    fn refusal(clauses: &str) -> Option<String> {
        parse_clauses(&Snippet::alone("test", clauses)).err().map(|error| error.to_string())
    }

    #[test]
    fn habits_of_other_notations_are_refused_with_both_cures() {
        for (expression, cures) in [
            ("10^18", "`10 ** 18` for a power, or `xor(10, 18)`"),
            ("(x - y)^2", "`(x - y) ** 2`"),
            ("n - 2 ^ k", "`2 ** k` for a power, or `xor(n - 2, k)`"),
            ("k^3", "`k ** 3`"),
            ("k^2 + 1", "`k ** 2`"),
            ("2*10^5", "`10 ** 5`"),
            ("n / 2^k % 2", "`2 ** k`"),
            ("n & 2^k", "`2 ** k`"),
            ("(-1)^n", "`(-1) ** n`"),
            ("3^(k + 1)", "`3 ** (k + 1)`"),
            ("n^(1/2)", "`n ** (1/2)`"),
            ("[sum(d^5 for d in ds)]", "`d ** 5`"),
            ("1-9", "`1..=9` for a range, or `-9 + 1`"),
            ("[1 - 3, 7]", "`1..=3`"),
            ("9..=1", "range(a, b, -1)"),
            ("[1,000]", "1_000"),
            ("0110", "0b110"),
            ("min(n, 1,500)", "thousands"),
            ("k > 1 & k < 4", "`and`"),
            ("k > 1 & 4 > k", "`and`"),
            ("k == 1 | k == n", "`or`"),
            ("k % 2 == 0 ^ n % 2 == 0", "brackets"),
            ("sg != 0 == n % 4 != 0", "(sg == 0) == (n == 0)"),
            ("k in 1..3 | k == n", "`or`"),
            ("k == 1 | 3 | 4", "`k in [1, 2]`"),
        ] {
            let message = refusal(&format!("x = {expression}")).expect(expression);
            assert!(message.contains("ambiguous") && message.contains(cures), "{message}");
        }
        assert!(refusal("k in [1-n]").unwrap().contains("`1..=n`"));
    }

    #[test]
    fn what_is_plainly_meant_is_read() {
        for expression in [
            "a ^ b ^ c",
            "n ^ 1",
            "1 ^ n ^ -1",
            "n ^ n >> 1",
            "x >> 2 ^ x",
            "free ^ 3 << i",
            "a % 3 ^ b % 3 ^ c % 3",
            "(a + 2) ^ (b * 2)",
            "n ^ 0b11 ^ 0xff",
            "n ^ 255",
            "xor(n, 2)",
            "1e3 - 1",
            "1 - 3 + n",
            "1 - n",
            "[01, 07, 10]",
            "[1,500,600]",
            "0 < n & 7 < 3",
            "0 < (n & k) < 3",
            "n & 3 == 0",
            "n == m | 1",
            "(k > 1) & (k < 4)",
        ] {
            assert_eq!(refusal(&format!("x = {expression}")), None);
        }
    }
}
