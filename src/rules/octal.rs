//! Take-and-break codes, in CGSuite's notation, written out as ordinary rules.
//!
//! Digit k says how many heaps may be left of a heap once k are taken from it: bit 0 allows none,
//! bit 1 one, bit 2 two, and so on. Heaps that differ only in order make one move.

use super::{RuleSyntax, Target};
use crate::error::{Error, Result};
use crate::lang::syntax::{Snippet, parse_clauses, parse_expression, parse_label};

pub(super) const VIEW: &str = "n=0..100";

const MOST_DIGITS: usize = 10_000;
const MOST_HEAPS: u64 = 63;
/// What a code may hold beside letters, numerals and its point.
const MARKS: &str = "[]{},+*&;!?=";

/// Whether a GAME argument is meant as a code, rightly written or not.
pub(crate) fn looks_like_code(text: &str) -> bool {
    let Some((before, after)) = text.split_once('.') else { return false };
    let is_plain = before.len() <= 1
        && before.chars().all(|c| c.is_ascii_digit() || c == 'C')
        && after.starts_with(|c: char| c.is_ascii_hexdigit() || c == '[' || c == '(')
        && !after.contains(['.', '/', '\\']);
    let belongs = |c: char| c.is_ascii_hexdigit() || MARKS.contains(c);
    is_plain
        || before.chars().chain(after.chars()).all(belongs)
            && text.contains(|c: char| c.is_ascii_digit() || c == '*')
}

/// What the heaps that a move leaves must be like.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PartSizes {
    Any,
    AllDifferent,
    NotAllEqual,
    AllEqual,
}

/// One way to leave heaps.
#[derive(Clone, Copy)]
struct Breaking {
    heaps: u64,
    or_more: bool,
    sizes: PartSizes,
}

/// In ascending order of the number of heaps.
type CodeDigit = Vec<Breaking>;

struct CodeReader<'a> {
    code: &'a Snippet,
    at: usize,
}

impl CodeReader<'_> {
    fn rest(&self) -> &str {
        &self.code.text[self.at..]
    }

    fn mistake(&self, at: usize, message: &str) -> Error {
        (self.code.place(at..self.code.text.ceil_char_boundary(at + 1)).error(message)).with_note(
            "a code is like `0.77`, `4.7`, `0.3F`, `4!.0`, or `0.[3]` with a repeating tail",
        )
    }

    fn takes(&mut self, mark: char) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.at += usize::from(is_next);
        is_next
    }

    fn sizes(&mut self) -> Option<PartSizes> {
        use PartSizes::{AllDifferent, AllEqual, NotAllEqual};
        let marks = [('!', AllDifferent), ('?', NotAllEqual), ('=', AllEqual)];
        marks.into_iter().find(|&(mark, _)| self.takes(mark)).map(|(_, sizes)| sizes)
    }

    fn number(&mut self) -> Option<u64> {
        let length = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let number = self.rest()[..length].parse().ok();
        self.at += length;
        number
    }

    /// The digits up to one of `ends`, each with its place.
    fn digits(&mut self, ends: &[char]) -> Result<Vec<(usize, CodeDigit)>> {
        let mut digits = Vec::new();
        while let Some(first) = self.rest().chars().next().filter(|c| !ends.contains(c)) {
            digits.push((self.at, self.digit(first)?));
        }
        Ok(digits)
    }

    fn digit(&mut self, first: char) -> Result<CodeDigit> {
        let start = self.at;
        self.at += first.len_utf8();
        let exactly = |heaps| Breaking { heaps, or_more: false, sizes: PartSizes::Any };
        let of_bits = |bits: u64| (0..64).filter(|bit| bits >> bit & 1 == 1).map(exactly).collect();
        let (digit, mistake) = match first {
            '*' => (Some(vec![Breaking { or_more: true, ..exactly(0) }]), String::new()),
            '{' => (
                self.listed(),
                format!(
                    "braces list numbers of heaps up to {MOST_HEAPS}, in ascending order, as in `{{0,2!,4+}}`"
                ),
            ),
            '&' => (
                self.number().filter(|_| self.takes(';')).map(of_bits),
                "a digit past F is a number between `&` and `;`, as in `&16;`".into(),
            ),
            // CGSuite has these, but here one is more likely a slip.
            'G'..='V' => (
                None,
                format!(
                    "`{first}` is not a digit of a take-and-break code: for CGSuite's, write `&{};`",
                    first.to_digit(32).unwrap_or_default()
                ),
            ),
            _ => (
                first.to_digit(16).map(|bits| of_bits(bits.into())),
                format!("`{}` is not a digit of a take-and-break code", first.escape_debug()),
            ),
        };
        let mut digit: CodeDigit = digit.ok_or_else(|| self.mistake(start, &mistake))?;
        if let Some(sizes) = self.sizes() {
            if digit.iter().any(|way| way.sizes != PartSizes::Any) {
                return Err(
                    self.mistake(self.at - 1, "put a mark in the braces or after them, not both")
                );
            }
            digit.iter_mut().for_each(|way| way.sizes = sizes);
        }
        Ok(digit)
    }

    /// What follows `{`.
    fn listed(&mut self) -> Option<CodeDigit> {
        let mut digit = CodeDigit::new();
        loop {
            let least = digit.last().map_or(0, |way| way.heaps + 1);
            let heaps = self.number().filter(|heaps| (least..=MOST_HEAPS).contains(heaps))?;
            let (sizes, or_more) = (self.sizes().unwrap_or(PartSizes::Any), self.takes('+'));
            digit.push(Breaking { heaps, or_more, sizes });
            if or_more || !self.takes(',') {
                return self.takes('}').then_some(digit);
            }
        }
    }
}

pub(super) fn rules(code: &Snippet) -> Result<Vec<RuleSyntax>> {
    let mut reader = CodeReader { code, at: 0 };
    if code.text.len() > MOST_DIGITS {
        let message = format!("the code is too long: the most is {MOST_DIGITS} digits");
        return Err(reader.mistake(0, &message));
    } else if !code.text.contains('.') {
        return Err(reader.mistake(0, "the code has no point"));
    }
    let before = reader.digits(&['.'])?;
    reader.takes('.');
    let after = reader.digits(&['['])?;
    let (open, mut tail) = (reader.at, Vec::new());
    if reader.takes('[') {
        tail = reader.digits(&[']'])?;
        if tail.is_empty() || reader.rest() != "]" {
            return Err(reader.mistake(open, "a repeating tail is digits in brackets, at the end"));
        }
    }
    let mut rules = Vec::new();
    for (added, (at, digit)) in (0..before.len() as u64).rev().zip(&before) {
        // Otherwise a heap could leave one that is as large, and play would not end.
        if digit.first().is_some_and(|way| way.heaps < added + 2) {
            return Err(reader.mistake(
                *at,
                &match added {
                    0 => {
                        "the digit before the point must leave two heaps or more, as 4, 8 and C do"
                            .into()
                    }
                    _ => format!(
                        "this digit adds {added}, so it must leave {} heaps or more",
                        added + 2
                    ),
                },
            ));
        }
        match added {
            0 => write_out(digit, "k = 0", "take {k}", &mut rules)?,
            _ => write_out(digit, &format!("if n > 0, k = -{added}"), "add {-k}", &mut rules)?,
        }
    }
    for (k, (_, digit)) in (1..).zip(&after) {
        write_out(digit, &format!("k = {k}"), "take {k}", &mut rules)?;
    }
    for (first, (_, digit)) in (after.len() + 1..).zip(&tail) {
        let amount = format!("turn in 0..=n, k = {first} + {} * turn, if k <= n", tail.len());
        write_out(digit, &amount, "take {k}", &mut rules)?;
    }
    Ok(rules)
}

/// Adds the rules of one digit, for the clauses that give the amount `k`.
fn write_out(
    digit: &CodeDigit,
    amount: &str,
    label: &str,
    rules: &mut Vec<RuleSyntax>,
) -> Result<()> {
    let snippet = |text: &str| Snippet::alone("the code's rules", text);
    let mut add = |clauses: &str, target: fn(_) -> Target, leaves: &str| {
        rules.push(RuleSyntax {
            clauses: parse_clauses(&snippet(&format!("{amount}, {clauses}")))?,
            target: target(parse_expression(&snippet(leaves))?),
            label: Some(parse_label(&snippet(label))?),
            score: None,
        });
        Ok::<_, Error>(())
    };
    let allows =
        |heaps| digit.iter().any(|way| way.heaps == heaps || way.or_more && way.heaps < heaps);
    match (allows(0), allows(1)) {
        (true, true) => add("if n >= k", Target::To, "n - k")?,
        (true, false) => add("if n == k", Target::To, "n - k")?,
        (false, true) => add("if n > k", Target::To, "n - k")?,
        (false, false) => {}
    }
    for &Breaking { heaps, or_more, sizes } in
        digit.iter().filter(|way| way.heaps > 1 || way.or_more)
    {
        let count = match or_more {
            true => format!("count in {}..=n - k", heaps.max(2)),
            false => format!("count = {heaps}, if n - k >= count"),
        };
        let all = format!("{count}, parts in partitions(n - k, count)");
        let (clauses, leaves) = match ((!or_more).then_some(heaps), sizes) {
            (_, PartSizes::AllEqual) => {
                (format!("{count}, if (n - k) % count == 0"), "[(n - k) / count] * count")
            }
            (Some(2), PartSizes::Any) => ("a in 1..=(n - k) / 2".into(), "[a, n - k - a]"),
            (Some(2), _) => ("a in 1..=(n - k - 1) / 2".into(), "[a, n - k - a]"),
            (Some(3), PartSizes::Any) => {
                ("a in 1..=(n - k) / 3, b in a..=(n - k - a) / 2".into(), "[a, b, n - k - a - b]")
            }
            (_, PartSizes::Any) => (all, "parts"),
            (_, PartSizes::NotAllEqual) => (all + ", if parts[0] != parts[-1]", "parts"),
            (_, PartSizes::AllDifferent) => {
                (all + ", if all(parts[i - 1] != parts[i] for i in 1..count)", "parts")
            }
        };
        add(&clauses, Target::Split, leaves)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use crate::game::for_each_move;
    use crate::{Budget, GameFile};

    /// What each move leaves, as one numeral for each heap.
    fn options(code: &str, heap: i64) -> String {
        let rules = GameFile::load(code).unwrap().rules(&Budget::new()).unwrap();
        let mut options = Vec::new();
        for_each_move(&rules, &rules.position_at(&[heap]).unwrap().unwrap(), |next| {
            let size = |part| rules.fields_of(part).unwrap()[0].to_string();
            let parts = next.parts().map(|(part, copies)| size(part).repeat(copies as usize));
            options.push(parts.sorted().collect::<String>());
            Ok(())
        })
        .unwrap();
        options.iter().sorted().join(" ")
    }

    #[test]
    fn each_kind_of_digit_has_its_moves() {
        for (code, heap, expected) in [
            ("4!.0", 6, "15 24"),
            ("4?.0", 6, "15 24"),
            ("4=.0", 6, "33"),
            ("8!.0", 6, "123"),
            ("8?.0", 6, "114 123"),
            ("0.&16;", 7, "1113 1122"),
            ("0.&18;", 6, "1112 5"),
            ("{2+}=.0", 6, "111111 222 33"),
            ("{2=,3!}.0", 6, "123 33"),
            ("0.*", 4, "111 12 3"),
            ("0.0*!", 2, "0"),
            ("0.[6?]", 5, "1 12 13 2 3 4"),
            ("80.0", 4, "113 122"),
        ] {
            assert_eq!(options(code, heap), expected, "{code}");
        }
    }

    #[test]
    fn a_mistaken_code_is_refused_with_its_cause() {
        for (code, cause) in [
            ("2.0", "must leave two heaps"),
            ("40.0", "must leave 3 heaps"),
            ("0.{2,1}", "ascending order"),
            ("0.{2", "ascending order"),
            ("0.{2!}=", "not both"),
            ("0.&32", "between `&` and `;`"),
            ("0.7G", "write `&16;`"),
            ("4!!.0", "`!` is not a digit"),
            ("0.[3]3", "at the end"),
        ] {
            let error = GameFile::load(code).unwrap_err();
            assert!(error.message().contains(cause), "{code}: {error}");
        }
    }
}
