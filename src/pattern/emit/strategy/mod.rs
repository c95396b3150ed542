//! Code that finds a winning move: the game's rules, and a search that asks the law about each.
//!
//! It reaches the law's code only as any caller does, and takes a failure there to mean that the
//! position is outside the law's domain.

mod gauges;
mod interface;
mod library;
mod loops;
mod moves;
mod notation;
mod transpiler;

use itertools::Itertools;

use self::interface::{Interface, Passing};
use self::library::{BORROWED, Library};
use self::moves::OpenRules;
use self::notation::Notation;
use self::transpiler::Transpiler;
use super::Language::{self, Cpp, Python, Rust};
use super::{HARMFUL_MACROS, NAMESPACE as LAW, commented, helpers};
use crate::error::{Error, Result};
use crate::game::Play;
use crate::lang::Type;
use crate::pattern::Findings;
use crate::rules::{GameFile, Moves};
use crate::table::axes::{Axes, Role};
use crate::table::{Quantity, Tabulator};
use crate::text::{counted, message};

const NAMESPACE: &str = "grundy_strategy";
const HEADERS: [&str; 9] = [
    "algorithm",
    "functional",
    "map",
    "optional",
    "stdexcept",
    "string",
    "tuple",
    "utility",
    "vector",
];

/// A game's rules as code, which with a law finds winning moves.
///
/// ```
/// use grundy::pattern::{Finder, Language, WinningStrategy};
/// use grundy::{Budget, GameFile, Tabulator};
///
/// let settings = ["n=0..=200".parse()?];
/// let mut tabulator = Tabulator::new(&GameFile::load("bash")?, &settings, &Budget::new())?;
/// let strategy = WinningStrategy::new(&mut tabulator, Language::Python)?;
/// let findings = Finder::new().in_game(&mut tabulator)?;
/// assert!(strategy.code(&findings)?.contains("def winning_move("));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct WinningStrategy {
    transpiler: Transpiler,
    axes: Vec<(String, Type)>,
    interface: Interface,
    field_names: String,
    rule_count: usize,
    is_misere: bool,
}

impl WinningStrategy {
    /// Writes the rules. What cannot be written is refused here, before a law is searched for.
    pub fn new(tabulator: &mut Tabulator, language: Language) -> Result<Self> {
        let (budget, quantity) = (tabulator.budget().clone(), tabulator.quantity());
        let (file, bound) = tabulator
            .file_and_axes()
            .ok_or_else(|| Error::bad_input("a strategy is written from a game file"))?;
        check_game(&file, quantity)?;
        check_axes(&file, bound)?;
        let axes = bound.axes().map(|axis| (axis.name.clone(), axis.ty.clone())).collect_vec();
        let passing = |(number, (name, ty)): (usize, &(String, Type))| {
            let how = Passing::of(ty).ok_or_else(|| {
                Error::bad_input(format!(
                    "a strategy's code cannot take `{name}`, which has the type `{ty}`"
                ))
                .with_note("it takes integers, bools, texts, and lists or grids of them")
            })?;
            let is_plain = name.chars().all(|letter| letter.is_ascii_lowercase());
            Ok::<_, Error>((
                if is_plain { format!("{name}_") } else { format!("axis{number}_") },
                how,
            ))
        };
        let passed = (1..).zip(&axes).map(passing).try_collect()?;
        let fixed = bound.fixed.clone();
        let rules = OpenRules::new(&file, bound.globals(&fixed)?, &axes, &budget)?;
        let (functions, made) = Default::default();
        let (notation, library) = (Notation(language), Library::new(&budget)?);
        let mut transpiler =
            Transpiler { notation, library, functions, made, has_long_loops: false };
        rules.write(&mut transpiler)?;
        let names = || file.definition().fields.iter().map(|field| &field.name);
        let fields =
            names().filter_map(|name| axes.iter().position(|axis| axis.0 == *name)).collect();
        let splits = rules.rules.iter().any(|rule| rule.splits);
        if splits && quantity != Quantity::Sg {
            return Err(Error::bad_input(
                "a strategy for a game that splits needs Sprague-Grundy values",
            )
            .with_note("who wins each part does not tell who wins them together"));
        }
        Ok(Self {
            transpiler,
            interface: Interface { axes: passed, fields, splits },
            axes,
            field_names: names().join(", "),
            rule_count: rules.rules.len(),
            is_misere: file.play() == Play::Misere,
        })
    }

    /// The law's [code](Findings::code), followed by `winning_move(...)` and, if the values have a
    /// law, `move_to(..., target)`. The findings must be those of the same tabulator.
    pub fn code(&self, findings: &Findings) -> Result<String> {
        let mut transpiler = self.transpiler.clone();
        let (notation, law) = (transpiler.notation, findings.code(transpiler.notation.0)?);
        let has_values = findings.best().is_some_and(|law| law.claim.subject() == Quantity::Sg);
        if self.interface.splits && !has_values {
            return Err(Error::bad_input(
                "only the losing positions have a law, and this game splits",
            )
            .with_note("who wins each part does not tell who wins them together"));
        }
        let laws = findings.laws().iter().rev().filter(|law| law.claim.is_whole());
        let claims = laws.map(|law| law.claim.to_string()).collect_vec();
        let (gauges, measures) = gauges::write(&mut transpiler, &claims, &self.axes)?;
        self.interface.write_law_value(&mut transpiler, has_values);

        let most_tries = notation.pick(2_000_000, 20_000_000, 20_000_000);
        let counts = [
            ("RULE_COUNT", self.rule_count),
            ("GAUGE_COUNT", gauges),
            ("MEASURE_COUNT", measures),
            ("MOST_TRIES", most_tries),
        ];
        let counts = counts
            .map(|(name, count)| (name, notation.pick("", "Number", "Int"), count.to_string()));
        let truth = |holds| {
            notation.pick(["False", "True"], ["false", "true"], ["false", "true"])
                [usize::from(holds)]
            .to_owned()
        };
        let flags = [
            ("HAS_VALUES", "bool", truth(has_values)),
            ("IS_MISERE", "bool", truth(self.is_misere)),
        ];
        let mut constants = counts.into_iter().chain(flags).map(|(name, ty, value)| {
            notation.pick(
                format!("_{name} = {value}"),
                format!("const {ty} {name} = {value};"),
                format!("const {name}: {ty} = {value};"),
            )
        });

        let gap = notation.pick("\n\n\n", "\n\n", "\n\n");
        let own = transpiler
            .functions
            .iter()
            .map(|(heading, body)| notation.block(heading, body.clone()).join("\n"))
            .join(gap);
        let mut blocks =
            vec![runtime(notation, "terms"), constants.join("\n"), runtime(notation, "search")];
        blocks.extend(transpiler.has_long_loops.then(|| runtime(notation, "guesses")));
        let called = BORROWED.map(|name| notation.private(name)).into_iter();
        let called =
            called.filter(|name| helpers::calls(&own, name)).map(|name| name + "(").join(" ");
        // In Python the law's own copy serves.
        let borrowed = helpers::needed_by(&[&called], notation.0).into_iter();
        blocks.extend(borrowed.filter(|helper| notation.0 != Python || !law.contains(helper)));
        if notation.0 == Cpp {
            blocks.push(
                transpiler.functions.iter().map(|(heading, _)| format!("{heading};")).join("\n"),
            );
        }
        blocks.push(own);
        blocks.extend(self.interface.functions(notation, has_values));
        let notes = self.notes(has_values, most_tries);
        let mut notes = notes.iter().map(|note| commented(note, notation.pick("# ", "// ", "// ")));
        let exports = &["winning_move", "move_to"][..=usize::from(has_values)];
        let code = enclosed(notation.0, &blocks.join(gap), exports);
        Ok(format!("{}{gap}{}\n\n{code}\n", law.trim_end(), notes.join("\n")))
    }

    /// What the functions give, and what they cost.
    fn notes(&self, has_values: bool, most_tries: usize) -> Vec<String> {
        let plain = |names: String| names.replace(|c: char| !c.is_ascii(), "_");
        let (args, fields) = (
            plain(self.axes.iter().map(|axis| &axis.0).join(", ")),
            plain(self.field_names.clone()),
        );
        let after =
            if self.interface.splits { "the list of the positions" } else { "the position" };
        let ended = if self.is_misere { ", or has won by having no move" } else { "" };
        let law = if has_values { "sg" } else { "losing" };
        let mut notes = vec![format!(
            "winning_move({args}) gives a pair: {after} ({fields}) that a winning move leaves, and \
             the move's label. It gives nothing if the player to move loses{ended}."
        )];
        notes.extend(has_values.then(|| {
            format!("move_to({args}, target) does the same for a move to any sg below the position's own.")
        }));
        notes.push(format!(
            "Cost: each move that it tries takes a copy of the position and a call of {law}. It \
             fails after {} with no winning one.",
            counted(most_tries, "attempt")
        ));
        notes.push(match self.transpiler.has_long_loops {
            true => "In a loop over more than 128 numbers it first makes up to a few thousand guesses, \
                     led by the law, and only then tries them all. That often finds the one move in \
                     10^18, but not for every law: run it on positions of your size.",
            false => "It tries the moves in order, until one wins.",
        }.into());
        notes.push(
            "A position outside the law's domain is solved by trying every line of play, so that \
             works only for small ones. A move that it gives is legal, and wins if the law is right.".into(),
        );
        notes
    }
}

fn check_game(file: &GameFile, quantity: Quantity) -> Result<()> {
    let cause = match (file.play(), &file.definition().moves) {
        (Play::Loopy, _) => "in loopy play, moves to losing positions may go round for ever".into(),
        (Play::Scored, _) => "the game is scored, and not won by the last move".into(),
        (_, Moves::Listed(_)) => "the game's moves are a list, and not rules".into(),
        _ if matches!(quantity, Quantity::Sg | Quantity::Outcome) => return Ok(()),
        _ => message!["it needs a law of `sg` or `outcome`, and ", Show, " asks for another"],
    };
    Err(Error::bad_input(message!["no strategy can be written: ", (cause)]))
}

/// The law must be about every position that a move can leave.
fn check_axes(file: &GameFile, axes: &Axes) -> Result<()> {
    let fields =
        file.definition().fields.iter().map(|field| format!("`{}`", field.name)).join(", ");
    if axes.uses_start {
        return Err(Error::bad_input(
            "a law of opening positions says nothing of where their moves lead",
        )
        .with_note(format!("for a strategy, make each field an axis: {fields}")));
    }
    let is_set =
        |place: usize| place < axes.fixed.len() && axes.variables[place].role == Role::Param;
    match axes.variables.iter().enumerate().find(|&(place, it)| !it.is_axis && !is_set(place)) {
        Some((_, variable)) => {
            let name = &variable.name;
            Err(Error::bad_input(format!("a strategy needs `{name}` to be an axis"))
                .with_note("the law must cover each field, and each param that varies"))
        }
        None => Ok(()),
    }
}

/// One part of the code that every strategy runs on.
fn runtime(notation: Notation, part: &str) -> String {
    let text = notation.pick(
        include_str!("runtime/python.py"),
        include_str!("runtime/cpp.cpp"),
        include_str!("runtime/rust.rs"),
    );
    let mut parts = text.split(notation.pick("\n# == ", "\n// == ", "\n// == "));
    parts.find_map(|text| text.strip_prefix(part)).unwrap_or_default().trim().replace('\r', "")
}

/// The code, kept apart from the program that it is pasted into.
fn enclosed(language: Language, body: &str, exports: &[&str]) -> String {
    match language {
        Python => {
            let needed = ["gcd", "isqrt"].into_iter().filter(|name| helpers::calls(body, name));
            needed.map(|name| format!("from math import {name}\n")).join("") + body
        }
        Cpp => {
            let hide = HARMFUL_MACROS
                .map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n"))
                .concat();
            let restore =
                HARMFUL_MACROS.map(|name| format!("#pragma pop_macro(\"{name}\")\n")).concat();
            let includes = HEADERS.map(|name| format!("#include <{name}>\n")).concat();
            let exports =
                exports.iter().map(|name| format!("using {NAMESPACE}::{name};")).join("\n");
            format!(
                "{hide}{includes}{restore}#pragma GCC diagnostic push\n\
                 #pragma GCC diagnostic ignored \"-Wunused-variable\"\n\
                 #pragma GCC diagnostic ignored \"-Wunused-parameter\"\n\n\
                 namespace {NAMESPACE} {{\n{body}\n}}\n\n#pragma GCC diagnostic pop\n{exports}"
            )
        }
        Rust => {
            let body = format!("use super::{LAW}::{{self as law, Int as LawInt}};\n{body}");
            let mut lines = body.lines().map(|line| format!("    {line}").trim_end().to_owned());
            format!(
                "#[allow(unused_imports)]\npub use self::{NAMESPACE}::{{{}}};\n\n\
                 #[allow(unused, clippy::all)]\nmod {NAMESPACE} {{\n{}\n}}",
                exports.join(", "),
                lines.join("\n")
            )
        }
    }
}
