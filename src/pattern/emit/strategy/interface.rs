//! The functions that a contestant calls, and the call of the law: both speak the language's own types.

use itertools::Itertools;

use super::notation::FragmentType::{Number, Term};
use super::notation::{Fragment, Notation};
use super::transpiler::Transpiler;
use crate::lang::Type;
use crate::pattern::Language::{Cpp, Python, Rust};

/// How the value on an axis is passed, which is as the law's code takes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    Number,
    Numbers,
    Text,
    Rows,
    Texts,
}

impl Passing {
    pub fn of(ty: &Type) -> Option<Self> {
        match ty {
            Type::Int | Type::Bool => Some(Self::Number),
            Type::Text => Some(Self::Text),
            Type::List(_) | Type::Tuple(_) if ty.is_flat() => Some(Self::Numbers),
            Type::List(row) if **row == Type::Text => Some(Self::Texts),
            Type::List(row) if Self::of(row) == Some(Self::Numbers) => Some(Self::Rows),
            _ => None,
        }
    }

    fn result_type(self, notation: Notation) -> &'static str {
        match self {
            Self::Number => notation.pick("int", "long long", "LawInt"),
            Self::Numbers => notation.pick("list[int]", "std::vector<long long>", "Vec<LawInt>"),
            Self::Text => notation.pick("str", "std::string", "String"),
            Self::Texts => notation.pick("list[str]", "std::vector<std::string>", "Vec<String>"),
            Self::Rows => notation.pick(
                "list[list[int]]",
                "std::vector<std::vector<long long>>",
                "Vec<Vec<LawInt>>",
            ),
        }
    }

    fn parameter(self, notation: Notation, name: &str) -> String {
        let ty = self.result_type(notation);
        match (notation.0, self) {
            (Cpp, Self::Number) => format!("{ty} {name}"),
            (Cpp, _) => format!("const {ty}& {name}"),
            (Python, _) | (Rust, Self::Number) => format!("{name}: {ty}"),
            (Rust, Self::Numbers) => format!("{name}: &[LawInt]"),
            (Rust, Self::Text) => format!("{name}: &str"),
            (Rust, Self::Texts) => format!("{name}: &[impl AsRef<str>]"),
            (Rust, Self::Rows) => format!("{name}: &[Vec<LawInt>]"),
        }
    }

    fn packed(self, notation: Notation, name: &str) -> Fragment {
        let text = match (self, notation.0) {
            (Self::Number, _) => {
                return Fragment::tight(
                    format!("{}({name})", notation.pick("int", "Number", "Int::from")),
                    Number,
                );
            }
            (Self::Numbers, Python) => format!("tuple(map(int, {name}))"),
            (Self::Rows, Python) => format!("tuple(map(tuple, {name}))"),
            (Self::Numbers, _) => format!("numbers_term({name})"),
            (Self::Texts, Python) => format!("tuple(map(_text_term, {name}))"),
            (Self::Texts, _) => format!("texts_term({name})"),
            (Self::Rows, _) => format!("rows_term({name})"),
            (Self::Text, _) => format!("{}({name})", notation.private("text_term")),
        };
        Fragment::tight(text, Term)
    }

    fn unpacked(self, notation: Notation, term: &str) -> String {
        let function = match (self, notation.0) {
            (Self::Number, Python) => return term.into(),
            (Self::Numbers, Python) => return format!("list({term})"),
            (Self::Rows, Python) => return format!("list(map(list, {term}))"),
            (Self::Texts, Python) => return format!("list(map(_as_text, {term}))"),
            (Self::Texts, _) => "as_texts",
            (Self::Number, _) => "as_number",
            (Self::Numbers, _) => "as_numbers",
            (Self::Rows, _) => "as_rows",
            (Self::Text, _) => "as_text",
        };
        format!("{}({}{term})", notation.private(function), notation.pick("", "", "&"))
    }
}

pub(super) struct Interface {
    /// Each axis, by a name that is safe in code.
    pub axes: Vec<(String, Passing)>,
    /// The axis of each field.
    pub fields: Vec<usize>,
    pub splits: bool,
}

impl Interface {
    fn axis_of(&self, notation: Notation, axis: usize) -> String {
        let term = notation.item(notation.variable("p", Term), axis);
        self.axes[axis].1.unpacked(notation, &term.text)
    }

    /// Writes `law_value(p)`, which is 0 or 1 if the law has no values.
    pub fn write_law_value(&self, transpiler: &mut Transpiler, has_values: bool) {
        let notation = transpiler.notation;
        let args = (0..self.axes.len()).map(|axis| {
            let is_lent = notation.0 == Rust && self.axes[axis].1 != Passing::Number;
            format!("{}{}", if is_lent { "&" } else { "" }, self.axis_of(notation, axis))
        });
        let call = format!("{}({})", if has_values { "sg" } else { "losing" }, args.format(", "));
        let text = match (notation.0, has_values) {
            (Rust, _) => format!("Int::from({}law::{call})", if has_values { "" } else { "!" }),
            (_, true) => call,
            (Python, false) => format!("int(not {call})"),
            (Cpp, false) => format!("!{call}"),
        };
        transpiler.add_function(
            "law_value",
            &[notation.parameter("p", Term)],
            Vec::new(),
            &Fragment::tight(text, Number),
        );
    }

    /// `move_to`, and `winning_move`. The first is private if the law has no values.
    pub fn functions(&self, notation: Notation, has_values: bool) -> [String; 2] {
        let tuple = |items: Vec<String>, [open, close]: [&str; 2]| match &items[..] {
            [alone] => alone.clone(),
            _ => format!("{open}{}{close}", items.join(", ")),
        };
        let types = self.fields.iter().map(|&axis| self.axes[axis].1.result_type(notation).into());
        let one = tuple(
            types.collect(),
            notation.pick(["tuple[", "]"], ["std::tuple<", ">"], ["(", ")"]),
        );
        let position = self.fields.iter().map(|&axis| self.axis_of(notation, axis)).collect();
        let position = tuple(position, notation.pick(["(", ")"], ["{", "}"], ["(", ")"]));
        let after = match self.splits {
            true => notation.pick(
                format!("list[{one}]"),
                format!("std::vector<{one}>"),
                format!("Vec<{one}>"),
            ),
            false => one.clone(),
        };
        let result = notation.pick(
            format!("\"tuple[{after}, str] | None\""),
            format!("std::optional<std::pair<{after}, std::string>>"),
            format!("Option<({after}, String)>"),
        );
        let given = notation
            .list(self.axes.iter().map(|(name, how)| how.packed(notation, name)).collect())
            .text;
        let parts = if self.splits {
            "parts"
        } else {
            notation.pick("parts[0]", "parts[0]", "parts.remove(0)")
        };
        let body = match notation.0 {
            Python => format!(
                "found = _find_move({given}, target)\nif not found:\n    return None\n\
                 parts = [{position} for p in found[0]]\nreturn {parts}, _as_text(found[1])"
            ),
            Cpp => format!(
                "const Terms f = find_move({given}, wanted_value);\nif (f.empty()) return std::nullopt;\n\
                 std::vector<{one}> parts;\nfor (const Term& p : f[0].items) parts.push_back({position});\n\
                 return std::make_pair({parts}, as_text(f[1]));"
            ),
            Rust => format!(
                "let found = find_move({given}, Int::from(target));\n\
                 let mut parts: Vec<_> = found.first()?.items().iter().map(|p| {position}).collect();\n\
                 Some(({parts}, as_text(&found[1])))"
            ),
        };
        let mut parameters =
            self.axes.iter().map(|(name, how)| how.parameter(notation, name)).collect_vec();
        let function = |name: &str, parameters: &[String], body: &str| {
            let heading = notation.pick("", "", "pub ").to_owned()
                + &notation.heading(name, parameters, &result);
            notation.block(&heading, body.lines().map_into().collect()).join("\n")
        };
        let move_to = if has_values { "move_to".into() } else { notation.private("move_to") };
        let args = self.axes.iter().map(|axis| &axis.0).join(", ");
        let winning = function(
            "winning_move",
            &parameters,
            &notation.statement(&format!("return {move_to}({args}, 0)")),
        );
        parameters.push(
            Passing::Number.parameter(notation, notation.pick("target", "wanted_value", "target")),
        );
        [function(&move_to, &parameters, &body), winning]
    }
}
