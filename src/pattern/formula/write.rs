//! Writing a finished formula as a claim, as prose or as code.

use std::sync::Arc;

use itertools::Itertools;

use super::spelling::{Grip, Spelling};
use super::{Bounds, Dialect, Expr, Op, Progression, Ty};
use crate::ordering::Ordered;

/// In code, a constant list that is longer than this gets a name.
const MOST_INLINE: usize = 8;
/// A sentence cuts a constant list after this many items.
const MOST_SPOKEN: usize = 40;

struct Spelled(String, Grip);

impl Spelled {
    fn atom(text: impl Into<String>) -> Self {
        Self(text.into(), Grip::Atom)
    }

    fn held(self, least: Grip) -> String {
        if self.1 >= least { self.0 } else { format!("({})", self.0) }
    }
}

pub(in crate::pattern) struct Writer<'a> {
    pub dialect: Dialect,
    /// Each as an atom.
    axes: Vec<String>,
    /// The name and type of the law's own function.
    pub own: (&'a str, Ty),
    pub(super) bounds: Bounds<'a>,
    /// What [`Expr::Other`] and [`Expr::Group`] are called.
    pub(super) other: &'static str,
    pub(super) group: &'static str,
    /// If set, references to the law are to a list of this name, which ends just before the point.
    pub history: Option<String>,
    /// The lists that the text so far refers to by [`Writer::numbered`] names.
    pub tables: Vec<Arc<[i64]>>,
    pub progressions: Vec<Arc<Progression>>,
    /// The parts that are written by their names.
    named: Vec<(Expr, String)>,
}

/// A name for a part of a formula.
pub(in crate::pattern) struct Binding {
    pub name: String,
    pub value: String,
}

impl<'a> Writer<'a> {
    pub fn new(
        dialect: Dialect,
        axes: Vec<String>,
        own: (&'a str, Ty),
        bounds: Bounds<'a>,
    ) -> Self {
        let (tables, progressions, named) = (Vec::new(), Vec::new(), Vec::new());
        let (other, group) = ("y", "line");
        Self {
            dialect,
            axes,
            own,
            bounds,
            other,
            group,
            history: None,
            tables,
            progressions,
            named,
        }
    }

    /// `terms`, `terms2`, `terms3` and so on.
    pub fn numbered(stem: &str, place: usize) -> String {
        if place == 0 { stem.into() } else { format!("{stem}{}", place + 1) }
    }

    /// A name like `wanted` that no axis has.
    pub fn free_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.is_taken(&name) {
            name.push('_');
        }
        name
    }

    fn is_taken(&self, name: &str) -> bool {
        let atoms = self.axes.iter().chain(self.named.iter().map(|(_, name)| name));
        atoms.flat_map(|atom| atom.split(|c: char| !c.is_alphanumeric() && c != '_')).contains(name)
    }

    /// Names the parts that a formula repeats, until they are [forgotten](Self::forget). Each
    /// definition uses only those before it.
    pub fn name_parts(&mut self, formula: &Expr) -> Vec<Binding> {
        let mut parts = self.named.iter().map(|(part, _)| part.clone()).collect_vec();
        while let Some(part) = formula.repeated_part(&parts, self.dialect.is_code()) {
            parts.push(part.clone());
        }
        let new = parts.split_off(self.named.len()).ordered_by(Expr::size);
        let define = |part: Expr| {
            let fitting = match part {
                Expr::Apply(Op::Div, _) => "q",
                Expr::Apply(Op::Mod, _) => "r",
                _ => "u",
            };
            let unused = [fitting, "u", "v", "w"].into_iter().find(|name| !self.is_taken(name));
            let (name, value) = (self.free_name(unused.unwrap_or(fitting)), self.write(&part));
            self.named.push((part, name.clone()));
            Binding { name, value }
        };
        new.map(define).collect()
    }

    /// Writes `part` as `name`, until it is [forgotten](Self::forget).
    pub fn name(&mut self, part: Expr, name: &str) {
        self.named.push((part, name.into()));
    }

    /// Drops the latest names.
    pub fn forget(&mut self, count: usize) {
        self.named.truncate(self.named.len() - count);
    }

    pub fn write(&mut self, expr: &Expr) -> String {
        self.text(expr).0
    }

    /// The formula, fit to stand on one side of `==`.
    pub fn side(&mut self, expr: &Expr) -> String {
        self.held(expr, Grip::Sum)
    }

    pub(super) fn held(&mut self, expr: &Expr, least: Grip) -> String {
        self.text(expr).held(least)
    }

    /// The formula, fit to stand on one side of `and`.
    pub fn conjunct(&mut self, expr: &Expr) -> String {
        self.text(expr).held(Grip::And)
    }

    /// The rule of a progression, where `earlier` writes the term so many places back.
    pub fn step(progression: &Progression, earlier: impl Fn(usize) -> String) -> String {
        let taps = progression.taps.iter().map(|&(lag, factor)| match factor.abs() {
            1 => (factor, earlier(lag)),
            size => (factor, format!("{size} * {}", earlier(lag))),
        });
        let constant = progression.constant;
        let parts = taps.chain((constant != 0).then(|| (constant, constant.abs().to_string())));
        let sum = parts.map(|(sign, part)| format!("{} {part}", if sign < 0 { '-' } else { '+' }));
        sum.format(" ").to_string().trim_start_matches("+ ").to_owned()
    }

    fn text(&mut self, expr: &Expr) -> Spelled {
        if let Some((_, name)) = self.named.iter().find(|(part, _)| part == expr) {
            return Spelled::atom(name);
        }
        match expr {
            Expr::Int(number) if *number < 0 => Spelled(number.to_string(), Grip::Power),
            Expr::Int(number) => Spelled::atom(number.to_string()),
            Expr::Bool(truth) if self.dialect == Dialect::Python => {
                Spelled::atom(if *truth { "True" } else { "False" })
            }
            Expr::Bool(truth) => Spelled::atom(truth.to_string()),
            Expr::Axis(axis) | Expr::ListAxis(axis) => Spelled::atom(&self.axes[*axis]),
            Expr::Letter(code) => Spelled::atom(match (self.dialect, char::from(*code)) {
                (Dialect::Python, letter) => format!("ord(\"{letter}\")"),
                (Dialect::Rust, letter) => format!("Int::from(b'{letter}')"),
                (_, letter) => format!("'{letter}'"),
            }),
            Expr::Item | Expr::Place | Expr::Other | Expr::Group => {
                Spelled::atom(self.variable(expr))
            }
            Expr::Table(items) => Spelled::atom(self.table(items)),
            Expr::Terms(progression, limit) => Spelled::atom(self.terms(progression, limit)),
            Expr::Own(args) => Spelled::atom(self.own(args)),
            Expr::Apply(op, args) => {
                self.special(*op, args).unwrap_or_else(|| self.apply(*op, args))
            }
        }
    }

    fn apply(&mut self, op: Op, args: &[Expr]) -> Spelled {
        match op.spelling(self.dialect) {
            Spelling::Call(name) => Spelled::atom(self.call(&self.dialect.function(name), args)),
            Spelling::Template(template, grip) => Spelled(self.fill(template, args), grip),
            Spelling::Infix(sign, grip) => {
                let left = self.operand(&args[0], op, grip, true);
                let right = self.operand(&args[1], op, grip, false);
                Spelled(format!("{left} {sign} {right}"), grip)
            }
        }
    }

    /// Brackets all that any of the languages, or a reader, might group otherwise.
    fn operand(&mut self, arg: &Expr, op: Op, grip: Grip, is_left: bool) -> String {
        let is_same = matches!(arg, Expr::Apply(inner, _) if *inner == op);
        let least = match grip {
            Grip::Or | Grip::And | Grip::Bits if is_same => grip,
            Grip::Or | Grip::And => Grip::Not,
            Grip::Comparison => Grip::Sum,
            Grip::Sum | Grip::Product if is_left => grip,
            Grip::Sum => Grip::Product,
            _ => Grip::Power,
        };
        self.text(arg).held(least)
    }

    fn call(&mut self, name: &str, args: &[Expr]) -> String {
        format!("{name}({})", args.iter().map(|arg| self.argument(arg)).format(", "))
    }

    pub(super) fn argument(&mut self, arg: &Expr) -> String {
        let is_borrowed = self.dialect == Dialect::Rust
            && arg.ty(self.own.1) == Ty::List
            && !matches!(arg, Expr::ListAxis(_) | Expr::Group);
        format!("{}{}", if is_borrowed { "&" } else { "" }, self.write(arg))
    }

    fn fill(&mut self, template: &str, args: &[Expr]) -> String {
        let mut text =
            template.replace("{x}", &self.free_name("z")).replace("{i}", &self.free_name("k"));
        for (place, arg) in args.iter().enumerate() {
            let (atom, plain) = (format!("{{{place}!}}"), format!("{{{place}}}"));
            // Arguments go in under marks first, since C++ lists have braces and digits too.
            text =
                text.replace(&atom, &format!("\0{place}!")).replace(&plain, &format!("\0{place}."));
            debug_assert!(text.contains(&format!("\0{place}")), "{arg:?} is not in {template}");
        }
        for (place, arg) in args.iter().enumerate() {
            let plain = match arg.as_choice() {
                Some(_) => self.text(arg).held(Grip::Or),
                None => self.argument(arg),
            };
            let atom = self.text(arg).held(Grip::Atom);
            text =
                text.replace(&format!("\0{place}!"), &atom).replace(&format!("\0{place}."), &plain);
        }
        text
    }

    /// The forms that depend on more than the operation.
    fn special(&mut self, op: Op, args: &[Expr]) -> Option<Spelled> {
        let has_braces = matches!(self.dialect, Dialect::Cpp | Dialect::Rust);
        Some(match (op, args) {
            (Op::List, _) => {
                let items = args.iter().map(|arg| self.write(arg)).join(", ");
                Spelled::atom(self.list(&items))
            }
            (Op::Xor, _) if !self.dialect.is_code() => {
                Spelled::atom(self.call("xor", &called_xor(args)?))
            }
            _ if op.first_body().is_some() => Spelled::atom(self.looped(op, args)),
            (Op::If, [test, Expr::Int(1), Expr::Int(0)]) if !has_braces => {
                Spelled::atom(format!("int({})", self.write(test)))
            }
            (Op::Every, [list, Expr::Int(0), step]) if !has_braces => {
                Spelled::atom(self.fill("{0!}[::{1}]", &[list.clone(), step.clone()]))
            }
            (Op::Matching, [graph, Expr::Int(-1)]) if !self.dialect.is_code() => {
                Spelled::atom(self.call("matching_size", std::slice::from_ref(graph)))
            }
            (Op::Index, [Expr::Apply(of @ (Op::Degrees | Op::Distances), first), vertex])
                if !self.dialect.is_code() =>
            {
                let name = if *of == Op::Degrees { "degree" } else { "distance" };
                Spelled::atom(self.call(name, &[&first[..], std::slice::from_ref(vertex)].concat()))
            }
            (Op::Ne, [one, _])
                if self.dialect == Dialect::Prose && one.ty(self.own.1) == Ty::Bool =>
            {
                Spelled(self.fill("either {0} or {1}, but not both", args), Grip::Choice)
            }
            (Op::If, [test, then, otherwise]) if !has_braces && otherwise.as_choice().is_some() => {
                let (then, test) = (self.text(then).held(Grip::Or), self.text(test).held(Grip::Or));
                Spelled(format!("{then} if {test} else {}", self.write(otherwise)), Grip::Choice)
            }
            (Op::Div | Op::Mod, [left, _]) if has_braces && self.bounds.of(left).low < 0.0 => {
                Spelled::atom(
                    self.call(if op == Op::Div { "floor_div" } else { "floor_mod" }, args),
                )
            }
            (Op::Eq | Op::Ne, [Expr::Apply(Op::Mod, inner), Expr::Int(residue @ (0 | 1))])
                if self.dialect == Dialect::Prose && inner[1] == Expr::Int(2) =>
            {
                let parity = if (*residue == 0) == (op == Op::Eq) { "even" } else { "odd" };
                Spelled(format!("{} is {parity}", self.side(&inner[0])), Grip::Comparison)
            }
            (Op::Eq | Op::Ne, [list, Expr::Table(items)]) if items.is_empty() => {
                self.text(&op.of2(Op::Len.of(list), 0))
            }
            _ => return None,
        })
    }

    fn list(&self, items: &str) -> String {
        match self.dialect {
            Dialect::Cpp => format!("Numbers{{{items}}}"),
            _ => format!("[{items}]"),
        }
    }

    fn table(&mut self, items: &Arc<[i64]>) -> String {
        if self.dialect.is_code() && items.len() > MOST_INLINE {
            return Self::numbered("LAW_TABLE", place_in(&mut self.tables, items));
        }
        if self.dialect == Dialect::Prose && items.len() > MOST_SPOKEN {
            let shown = items[..MOST_SPOKEN / 2].iter().format(", ");
            return format!("[{shown}, ... {} in all]", items.len());
        }
        self.list(&items.iter().join(", "))
    }

    fn terms(&mut self, progression: &Arc<Progression>, limit: &Expr) -> String {
        if self.dialect == Dialect::Claim {
            let (term, limit) = (self.free_name("t"), self.side(limit));
            let all = progression.terms.iter().format(", ");
            return format!("[{term} for {term} in [{all}] if {term} <= {limit}]");
        }
        let name = Self::numbered("terms", place_in(&mut self.progressions, progression));
        format!("{}({})", self.dialect.function(&name), self.write(limit))
    }

    fn own(&mut self, args: &[Expr]) -> String {
        let lag = args.iter().find_map(|arg| match (arg, arg.children()) {
            (Expr::Apply(Op::Sub, _), [_, Expr::Int(lag)]) => Some(lag),
            _ => None,
        });
        match (&self.history, lag, self.dialect) {
            (Some(list), Some(lag), Dialect::Python) => format!("{list}[-{lag}]"),
            (Some(list), Some(lag), Dialect::Cpp) => format!("{list}.end()[-{lag}]"),
            (Some(list), Some(lag), _) => format!("{list}[{list}.len() - {lag}]"),
            _ => self.call(self.own.0, args),
        }
    }
}

/// The terms of an XOR that is written as a call: beside a number or a power, `^` reads as a power.
fn called_xor(args: &[Expr]) -> Option<Vec<Expr>> {
    let terms = args.iter().flat_map(xor_terms).cloned().collect_vec();
    terms.iter().any(|term| matches!(term, Expr::Int(_) | Expr::Apply(Op::Pow, _))).then_some(terms)
}

fn xor_terms(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Apply(Op::Xor, args) => args.iter().flat_map(xor_terms).collect(),
        _ => vec![expr],
    }
}

fn place_in<T: Clone + PartialEq>(known: &mut Vec<T>, item: &T) -> usize {
    known.iter().position(|other| other == item).unwrap_or_else(|| {
        known.push(item.clone());
        known.len() - 1
    })
}
