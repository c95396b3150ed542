//! Cures for names that other languages have and this one spells otherwise.

use crate::lang::syntax::Place;

/// Whether an unknown name is rather the first word of a comment.
pub(super) fn is_comment(name: &Place) -> bool {
    let before = name.source.text.get(..name.span.start as usize).unwrap_or_default();
    name.text().len() > 2 && before.trim_end().ends_with("//")
}

/// What to write instead of calling `name`.
pub(super) fn instead_of(name: &str) -> Option<&'static str> {
    Some(match name.trim_start_matches("__builtin_").trim_start_matches('_') {
        "pow" | "power" => "a power is written `a ** b`",
        "floor" | "trunc" | "div" => "there are only integers, and `a / b` rounds down",
        "ceil" => "there are only integers: `(a + b - 1) / b` rounds up",
        "mod" | "rem" => "the remainder is `a % b`",
        "log" | "log2" | "log10" | "lg" | "ilog2" => "write `ilog(n, base)`",
        "popcount" | "popcountll" | "bit_count" | "count_ones" => "write `popcount(n)`",
        "ctz" | "ctzll" | "trailing_zeros" => "write `valuation(n, 2)`",
        "size" | "length" => "write `len(xs)`",
        "sort" => "write `sorted(xs)`",
        "set" | "distinct" | "dedup" => "write `unique(xs)`",
        "append" | "push" | "push_back" | "concat" => "lists are joined with `+`, as in `xs + [x]`",
        "pop" | "erase" | "delete" => "write `remove(xs, i)`, or a slice such as `xs[:-1]`",
        "contains" => "write `x in xs`",
        "find" => "write `index(xs, x)`",
        "map" | "filter" => "write a comprehension: `[f(x) for x in xs if condition]`",
        "even" | "odd" | "is_even" | "is_odd" => "write `n % 2 == 0` or `n % 2 == 1`",
        "sg" | "losing" | "value" | "grundy" => {
            "values are seen only in a claim and in a filter; the rules just list the moves"
        }
        _ => return None,
    })
}

/// What to write instead of `name` in a claim.
pub(super) fn instead_of_question(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "outcome" | "winning" | "win" | "wins" | "lose" | "loses" | "loss" | "p" => {
            "write `losing` for a P-position, and `not losing` for an N-position"
        }
        "g" | "f" | "grundy" | "nimber" => {
            "the Sprague-Grundy value is `sg`, or `sg(n)` at another cell"
        }
        _ => return None,
    })
}
