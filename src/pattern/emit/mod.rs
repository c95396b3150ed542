//! A law as a file of Python, C++ or Rust.

mod function;
mod helpers;
mod reach;

use std::str::FromStr;

use itertools::Itertools;

use super::formula::{Bounds, Dialect, Domain, Expr, Ty, Writer};
use super::law::{Extent, Subject};
use super::periods::MOST_TABULATED;
use super::spacing::lower_bound;
use super::variable::Variable;
use super::{Findings, Law};
use crate::game::{Error, Limit, Result};
use crate::table::Quantity;
use crate::text::{did_you_mean, printable, wrapped};
use function::Functions;
pub(super) use helpers::calls;
use reach::Reach;

/// A language that laws can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Python 3.9 or later, with the standard library alone.
    Python,
    /// C++17. Where 64 bits are too few it uses `__int128`, as GCC and Clang have it.
    Cpp,
    /// Rust 1.84 or later, with the standard library alone.
    Rust,
}

impl Language {
    /// Each with its name, and its other spellings.
    pub(crate) const NAMES: [(Self, &str, &[&str]); 3] = [
        (Self::Python, "python", &["py", "python3"]),
        (Self::Cpp, "cpp", &["c++", "cxx"]),
        (Self::Rust, "rust", &["rs"]),
    ];
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let mut all = Self::NAMES.into_iter();
        let found = all.find(|(_, name, others)| *name == lower || others.contains(&&*lower));
        found.map(|(language, ..)| language).ok_or_else(|| {
            Error::bad_input(format!("`{text}` is not one of python, cpp and rust"))
                .with_notes(did_you_mean(text, Self::NAMES.map(|(_, name, _)| name)))
        })
    }
}

/// Words that an axis cannot be called in one of the languages, or that emitted code needs.
const RESERVED: &str = "Int List TABLE TABLE2 terms terms2 terms3 std sg losing value remoteness \
    abs all any enumerate gcd int isqrt len list max min prod range sorted sum \
    False None True and as assert async await break class continue def del elif else except finally \
    for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    asm auto bitand bitor bool case catch char compl const default delete do double enum explicit \
    export extern float friend goto inline long mutable namespace new operator private protected \
    public register short signed sizeof static struct switch template this throw typedef union \
    unsigned using virtual void volatile xor Self abstract become box crate dyn final fn gen impl \
    let loop macro match mod move mut override priv pub ref self super trait type unsafe use where";

/// A law with what its code needs.
struct Part<'a> {
    law: &'a Law,
    formula: &'a Expr,
    domains: &'a [Domain],
    reach: Reach,
}

impl Findings {
    /// Source code that defines the table's quantity, such as `sg(...)`, if the values have a law,
    /// and `losing(...)` if the losing positions have one. The arguments are the axes, in order.
    ///
    /// It fails where [`best`](Self::best) is `None`, and for a period of over a million values.
    pub fn code(&self, language: Language) -> Result<String> {
        let best =
            self.best().ok_or_else(|| Error::bad_input(self.shortfall().unwrap_or_default()))?;
        let first = Part::of(best)?;
        let own_losing =
            self.laws.iter().find(|law| law.is_whole() && law.subject == Subject::LOSING);
        let has_zeros = best.subject.name == Quantity::Sg.name();
        // `sg == 0` serves, unless the losing positions have a law that reaches farther.
        let second =
            own_losing.filter(|_| best.subject.ty != Ty::Bool).map(Part::of).transpose()?;
        let second = second.filter(|second| !has_zeros || second.reach.digits > first.reach.digits);
        let is_derived = has_zeros && second.is_none();
        let parts = [Some(first), second].into_iter().flatten().collect_vec();
        Ok(self.file(language, &parts, is_derived))
    }

    fn file(&self, language: Language, parts: &[Part], is_losing_derived: bool) -> String {
        let (dialect, comment, gap) = match language {
            Language::Python => (Dialect::Python, "# ", "\n\n\n"),
            Language::Cpp => (Dialect::Cpp, "// ", "\n\n"),
            Language::Rust => (Dialect::Rust, "// ", "\n\n"),
        };
        let (axes, domains) = (safe_names(&self.axes, language), parts[0].domains);
        let mut bounds = Bounds::new(domains, 1e18);
        bounds.include(parts[0].formula, 2);
        let writer = Writer::new(
            dialect,
            axes.iter().map(Variable::to_string).collect(),
            ("", Ty::Int),
            bounds,
        );
        let mut functions = Functions { language, axes: &axes, domains, writer };
        let mut defined = parts
            .iter()
            .map(|part| functions.define(part.law.subject, part.formula, part.law.kind))
            .collect_vec();
        defined.extend(is_losing_derived.then(|| functions.define_losing(parts[0].law.subject)));
        let own = [functions.constants(), defined].concat().join(gap);
        let body = helpers::needed_by(&own, language).into_iter().chain([own.as_str()]).join(gap);

        let title = format!("{}, as found by grundy.", self.title);
        let notes = parts.iter().flat_map(|part| part.notes(&axes)).chain([title]);
        // A backslash at the end of a C++ comment would swallow the next line.
        let header =
            notes.map(|note| commented(&printable(&note).replace('\\', "/"), comment)).join("\n");
        let prelude = prelude(language, &body, parts.iter().any(|part| part.reach.is_wide));
        let opening = [header, prelude].into_iter().filter(|piece| !piece.is_empty()).join("\n\n");
        format!("{opening}{gap}{body}\n")
    }
}

impl<'a> Part<'a> {
    fn of(law: &'a Law) -> Result<Self> {
        let Extent::Whole(formula, domains) = &law.extent else {
            let message = format!("the law takes over {MOST_TABULATED} values, too many for code");
            return Err(Error::limit(Limit::Size, message).with_note(&law.sentence));
        };
        Ok(Self { law, formula, domains, reach: reach::of(formula, law.kind, domains) })
    }

    fn notes(&self, axes: &[Variable]) -> [String; 3] {
        let numeric = axes.iter().zip(self.domains).filter(|(axis, _)| axis.is_unbounded());
        let lows = numeric.map(|(axis, domain)| lower_bound(axis, domain));
        let (name, digits) = (self.law.subject.name, self.reach.digits);
        let limit = if digits < reach::FULL { "only " } else { "" };
        let reach = format!("Exact and quick {limit}up to 10^{digits}.");
        [
            format!("Status of {name}: {}.", self.law.status),
            self.law.sentence.clone(),
            match lows.chain(self.law.conditions.iter().cloned()).unique().join(", ") {
                scope if scope.is_empty() => reach,
                scope => format!("For positions with {scope}. {reach}"),
            },
        ]
    }
}

/// The imports and type names that `body` needs.
fn prelude(language: Language, body: &str, is_wide: bool) -> String {
    let calls = |name: &&str| calls(body, name);
    match language {
        Language::Python => match ["gcd", "isqrt", "prod"].into_iter().filter(calls).join(", ") {
            names if names.is_empty() => names,
            names => format!("from math import {names}"),
        },
        Language::Rust => format!("pub type Int = {};", if is_wide { "i128" } else { "i64" }),
        Language::Cpp => {
            let has_lists = helpers::mentions(body, "List", "");
            let algorithms = ["sort", "count", "find", "min", "max"]
                .iter()
                .any(|name| body.contains(&format!("std::{name}")));
            let headers = [
                ("algorithm", algorithms),
                ("string", body.contains("std::string")),
                ("tuple", body.contains("std::tie")),
                ("utility", body.contains("std::exchange")),
                ("vector", has_lists || body.contains("std::vector")),
            ];
            let includes = headers
                .into_iter()
                .filter(|header| header.1)
                .map(|(name, _)| format!("#include <{name}>"));
            let int = format!("using Int = {};", if is_wide { "__int128" } else { "long long" });
            includes
                .chain([int])
                .chain(has_lists.then(|| "using List = std::vector<Int>;".into()))
                .join("\n")
        }
    }
}

/// The axes' names, changed where the language or the code has another use for them.
fn safe_names(axes: &[Variable], language: Language) -> Vec<Variable> {
    let taken = RESERVED
        .split_whitespace()
        .chain(helpers::all(language).map(|helper| helper.name))
        .collect_vec();
    let mut renamed: Vec<Variable> = Vec::new();
    for Variable { mut name, coding } in axes.iter().cloned() {
        while taken.contains(&name.as_str()) || renamed.iter().any(|other| other.name == name) {
            name.push('_');
        }
        renamed.push(Variable { name, coding });
    }
    renamed
}

/// Words in lines that start with `margin` and fit a page.
fn commented(text: &str, margin: &str) -> String {
    const WIDTH: usize = 96;
    wrapped(text, WIDTH - margin.len()).map(|line| format!("{margin}{line}")).join("\n")
}
