//! Cures for syntax that other languages have and this one has not.

use super::lexer::Token;

const IMPLIES: &str = "for `a` implies `b`, write `not a or b`";
const IF_AND_ONLY_IF: &str = "for `a` if and only if `b`, write `(a) == (b)`";

/// The cure for an unexpected token, told from it and its neighbours.
pub(super) fn cure(
    before: Option<&Token>,
    found: &Token,
    after: Option<&Token>,
    is_argument: bool,
) -> Option<&'static str> {
    use Token::{End, Int, Name, Symbol};
    Some(match (before, found, after) {
        (None, End, _) => "write an expression between the quotes",
        (Some(Symbol("<=")), Symbol(">"), _) => IF_AND_ONLY_IF,
        (Some(Symbol("-" | "==")), Symbol(">"), _) => IMPLIES,
        (Some(Symbol("<" | ">" | "==" | "!=")), Symbol("="), _) => {
            "the comparisons are `==`, `!=`, `<`, `<=`, `>` and `>=`"
        }
        (_, Symbol("="), Some(Symbol("<"))) => "write `<=`",
        (_, Symbol("="), Some(Symbol(">"))) => {
            "write `>=`; for `a` implies `b`, write `not a or b`"
        }
        (Some(Symbol("<")), Symbol(">"), _) => "write `!=`",
        (Some(Symbol("+" | "-" | "*" | "/" | "^")), Symbol("="), _) => {
            "nothing is assigned: `to` gives the new position, as in `n - k`"
        }
        (_, Symbol("="), _) if is_argument => "write `==` to compare",
        (_, Symbol("="), _) => {
            "write `==` to compare; `to` gives the new position alone, without `n =`"
        }
        (Some(Symbol("..")), Symbol("]"), _) | (Some(Symbol("[")), Symbol(".."), _) => {
            "a slice is written with a colon: `xs[1:]`, `xs[:2]`"
        }
        (Some(Symbol(".." | "..=")), ..) | (_, Symbol(".." | "..="), _) => {
            "a range has both its ends, as in `1..=n`"
        }
        (None | Some(Symbol("(")), Symbol("if"), _) => {
            "a choice is written `a if condition else b`"
        }
        (Some(Int(_) | Symbol(")")), Symbol("("), _) => {
            "a product needs its `*`, as in `2 * (k + 1)`"
        }
        (Some(Symbol("+" | "-")), End, _) => "a value is missing; there is no `n--`, but `n - 1`",
        (None | Some(Symbol(_)), Symbol("|"), _) => "an absolute value is `abs(x)`",
        (Some(Int(_)), Int(_), _) => "items have commas between them: `[1, 3, 4]`",
        (_, Symbol(":"), Some(End)) => "leave the colon out",
        (Some(Name(word)), ..) if word == "return" || word == "lambda" => {
            "write just the value, as in `n - 1`"
        }
        (_, Name(word), _) => match word.to_lowercase().as_str() {
            "and" | "or" | "not" | "in" | "if" | "else" | "for" => "keywords are in lower case",
            "mod" => "the remainder is `a % b`",
            "div" => "`a / b` divides, rounding down",
            "xor" => "write `a ^ b`",
            "implies" => IMPLIES,
            "iff" => IF_AND_ONLY_IF,
            "is" => "write `==` to compare",
            "to" | "from" | "through" => "a range is written `k in 1..=n`",
            "step" | "by" => "a range with a step is `range(a, b, step)`",
            "where" | "when" | "with" => "a condition starts with `if`",
            "then" => "a choice is written `a if condition else b`",
            _ => return None,
        },
        _ => return None,
    })
}
