//! Take-and-break codes, written out as ordinary rules.
//!
//! Digit k says what may be left of a heap once k are taken from it: bit 0 allows nothing, bit 1
//! one heap, bit 2 two heaps and bit 3 three. Heaps that differ only in order make one move.

use super::{RuleSyntax, Target};
use crate::error::Result;
use crate::lang::syntax::{Snippet, parse_clauses, parse_expression, parse_label};

pub(super) const VIEW: &str = "n=0..100";

const MOST_DIGITS: usize = 10_000;

/// Whether a GAME argument is meant as a code, rightly written or not.
pub(super) fn looks_like_code(text: &str) -> bool {
    text.split_once('.').is_some_and(|(before, after)| {
        before.len() <= 1
            && before.chars().all(|c| c.is_ascii_digit() || c == 'C')
            && after.starts_with(|c: char| c.is_ascii_hexdigit() || c == '[' || c == '(')
            && !after.contains(['.', '/', '\\'])
    })
}

pub(super) fn rules(code: &Snippet) -> Result<Vec<RuleSyntax>> {
    let text = code.text.as_str();
    let mistake = |at: usize, message: &str| {
        (code.place(at..text.ceil_char_boundary(at + 1)).error(message))
            .with_note("a code is like `0.77`, `4.7`, `0.3F`, or `0.[3]` with a repeating tail")
    };
    let digits = |from: usize, to: usize| -> Result<Vec<u32>> {
        let digit = |(at, c): (usize, char)| {
            let message = format!("`{}` is not a digit of a take-and-break code", c.escape_debug());
            c.to_digit(16).ok_or_else(|| mistake(from + at, &message))
        };
        text[from..to].char_indices().map(digit).collect()
    };
    if text.len() > MOST_DIGITS {
        return Err(mistake(0, &format!("the code is too long: the most is {MOST_DIGITS} digits")));
    }
    let point = text.find('.').ok_or_else(|| mistake(0, "the code has no point"))?;
    let bracket = text[point..].find('[').map(|at| point + at);
    let mut head = match digits(0, point)?[..] {
        [] => vec![0],
        [digit] if digit % 4 == 0 => vec![digit],
        _ => return Err(mistake(0, "the digit before the point must be 0, 4, 8 or C")),
    };
    head.extend(digits(point + 1, bracket.unwrap_or(text.len()))?);
    let tail = match bracket {
        None => Vec::new(),
        Some(open) if text.ends_with(']') && open + 2 < text.len() => {
            digits(open + 1, text.len() - 1)?
        }
        Some(open) => {
            return Err(mistake(open, "a repeating tail is digits in brackets, at the end"));
        }
    };
    let once = head.iter().enumerate().map(|(k, &digit)| (format!("k = {k}"), digit));
    let repeated = tail.iter().enumerate().map(|(place, &digit)| {
        let (first, step) = (head.len() + place, tail.len());
        (format!("turn in 0..=n, k = {first} + {step} * turn, if k <= n"), digit)
    });
    let mut rules = Vec::new();
    for (amount, digit) in once.chain(repeated) {
        let whole = ["", "if n == k", "if n > k", "if n >= k"][digit as usize % 4];
        if digit % 4 != 0 {
            rules.push(rule(&format!("{amount}, {whole}"), Target::To, "n - k")?);
        }
        if digit & 4 != 0 {
            let clauses = format!("{amount}, a in 1..=(n - k) / 2");
            rules.push(rule(&clauses, Target::Split, "[a, n - k - a]")?);
        }
        if digit & 8 != 0 {
            let clauses = format!("{amount}, a in 1..=(n - k) / 3, b in a..=(n - k - a) / 2");
            rules.push(rule(&clauses, Target::Split, "[a, b, n - k - a - b]")?);
        }
    }
    Ok(rules)
}

fn rule(
    clauses: &str,
    target: fn(crate::lang::syntax::Syntax) -> Target,
    leaves: &str,
) -> Result<RuleSyntax> {
    let snippet = |text| Snippet::alone("the code's rules", text);
    Ok(RuleSyntax {
        clauses: parse_clauses(&snippet(clauses))?,
        target: target(parse_expression(&snippet(leaves))?),
        label: Some(parse_label(&snippet("take {k}"))?),
        score: None,
    })
}
