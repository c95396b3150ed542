//! Expressions that are sound, but most likely do not say what their writer meant.

use super::{Definition, GameFile, Target};
use crate::lang::syntax::{BinaryOp, ClauseSyntax, Comparison, Form, Place, Syntax};

/// A file that a program wrote may repeat one habit on every line.
const MOST_REMARKS: usize = 20;

impl GameFile {
    /// Remarks on what is legal but looks like a slip, such as `k ^ 2` for a square. Each is one
    /// line that starts with its place.
    pub fn doubts(&self) -> Vec<String> {
        let definition = self.definition();
        let mut doubts = doubts_in(expressions(definition));
        for clause in definition.rules().iter().flat_map(|rule| &rule.clauses) {
            if let ClauseSyntax::In(pattern, _) = clause {
                let mut names = pattern.names();
                names.retain(|name| definition.fields.iter().any(|field| field.name == name.text));
                let why = "hides the field of that name from the rest of the rule";
                names.truncate(MOST_REMARKS.saturating_sub(doubts.len()));
                doubts.extend(names.iter().map(|name| remark(&name.place, why)));
            }
        }
        doubts
    }
}

/// The remarks on these expressions.
pub(crate) fn doubts_in<'a>(expressions: impl IntoIterator<Item = &'a Syntax>) -> Vec<String> {
    let mut doubts = Vec::new();
    for expression in expressions {
        expression.walk(&mut |part| {
            let why = doubt(part).filter(|_| doubts.len() < MOST_REMARKS);
            doubts.extend(why.map(|why| remark(&part.place, why)));
        });
    }
    doubts
}

/// The expressions that decide the values, and that the user wrote: an octal code's rules are not.
fn expressions(definition: &Definition) -> impl Iterator<Item = &Syntax> {
    let of_rules = definition.rules().iter().flat_map(|rule| {
        let (Target::To(target) | Target::Split(target)) = &rule.target;
        rule.clauses.iter().map(ClauseSyntax::expression).chain([target]).chain(&rule.score)
    });
    let Definition { valid, canonical, start, final_score, .. } = definition;
    (definition.params.iter().map(|param| &param.1))
        .chain(definition.defines.all().iter().map(|define| &define.body))
        .chain(of_rules)
        .chain([valid, canonical, start, final_score].into_iter().flatten())
        .filter(|syntax| std::sync::Arc::ptr_eq(&syntax.place.source, &definition.source))
}

fn doubt(syntax: &Syntax) -> Option<&'static str> {
    match &syntax.form {
        Form::Binary(BinaryOp::BitXor, left, right)
            if right.place.text() == "2"
                || ["2", "10"].contains(&last_factor(left).place.text()) =>
        {
            Some("is an XOR; a power is written `**` (and `xor(x, 2)` draws no remark)")
        }
        Form::Int(_) if matches!(syntax.place.text().as_bytes(), [b'0', b'0'..=b'9', ..]) => {
            Some("is a decimal number of its own; write thousands as 1000, 1_000 or 1e3")
        }
        Form::Binary(BinaryOp::Subtract, first, last) if ascend(first, last) => {
            Some("is a difference; a range is written like `1..=9`")
        }
        Form::Range { start, end, .. } if ascend(end, start) => {
            Some("is empty; to count down, write `range(a, b, -1)`")
        }
        Form::Compare(first, links)
            if links.len() > 1 && (is_losing(first) != is_losing(&links[links.len() - 1].1)) =>
        {
            Some("is one chain, as in Python; put the comparison in brackets: `losing == (n == 0)`")
        }
        Form::Compare(_, links) => {
            // `0 < x & 7 < 3` bounds one number, but `a > 1 & b < 2` was meant as two conditions.
            let joins = |(_, middle): &(Comparison, Syntax)| {
                let Form::Binary(BinaryOp::BitAnd | BinaryOp::BitOr, left, right) = &middle.form
                else {
                    return false;
                };
                let is_bare = middle.place.span.start == left.place.span.start;
                let is_mask = matches!(right.form, Form::Int(_));
                is_bare && !is_mask
            };
            (links.iter().rev().skip(1).any(joins)).then_some(
                "is one chain, as `&` and `|` bind more tightly than comparisons; join conditions with `and` or `or`",
            )
        }
        _ => None,
    }
}

/// The `10` of `2 * 10^5`, in which `^` binds more loosely.
fn last_factor(syntax: &Syntax) -> &Syntax {
    match &syntax.form {
        Form::Binary(BinaryOp::Multiply, _, last) if last.place.text() == "10" => last,
        _ => syntax,
    }
}

fn ascend(first: &Syntax, last: &Syntax) -> bool {
    matches!((&first.form, &last.form), (Form::Int(first @ 0..), Form::Int(last)) if first < last)
}

fn is_losing(syntax: &Syntax) -> bool {
    match &syntax.form {
        Form::Name(name) => name == "losing",
        Form::Call(name, _) => name.text == "losing",
        _ => false,
    }
}

fn remark(place: &Place, why: &str) -> String {
    let before = place.source.text.get(..place.span.start as usize).unwrap_or_default();
    let mut name = place.source.name.clone();
    if place.source.text.contains('\n') {
        name += &format!(":{}", before.matches('\n').count() + 1);
    }
    format!("{name}: `{}` {why}", itertools::join(place.text().split_whitespace(), " "))
}

#[cfg(test)]
mod tests {
    use crate::rules::{BundledGame, GameFile};

    fn doubts(clauses: &str) -> Vec<String> {
        let text = format!("(state: [\"n\"],\nmoves: [(for: \"{clauses}\", to: \"0\")])");
        GameFile::parse("test.ron", &text).unwrap().doubts()
    }

    #[test]
    fn habits_of_other_notations_draw_a_remark() {
        assert!(doubts("k in 1..n, if k^2 < n")[0].starts_with("test.ron:2: `k^2` is an XOR"));
        assert!(doubts("k in 1..n, if k > 1 & k < n")[0].contains("`k > 1 & k < n` is one chain"));
        assert!(doubts("k in 1..n, if k == 1 | k == n")[0].contains("is one chain"));
        assert!(doubts("k in 1..2*10^5")[0].contains("`2*10^5` is an XOR"));
        assert!(doubts("k in [1-3]")[0].contains("is a difference"));
        assert!(doubts("k in 3..1")[0].contains("is empty"));
        assert!(doubts("n in 1..3")[0].contains("`n` hides the field"));
    }

    #[test]
    fn what_is_plainly_meant_draws_none() {
        for clauses in
            ["k in 1..n, if n ^ k < 2", "if 0 < n & 7 < 3", "k in 1..n, if 0 < (n & k) < 3"]
        {
            assert_eq!(doubts(clauses), [""; 0], "{clauses}");
        }
        for game in BundledGame::all() {
            assert_eq!(game.file().unwrap().doubts(), [""; 0]);
        }
    }
}
