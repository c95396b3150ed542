//! One function of emitted code: a formula as statements.

use itertools::Itertools;

use super::Language::{self, Cpp, Python, Rust};
use super::NAMESPACE;
use super::part::Part;
use super::reach::is_loop;
use crate::pattern::formula::{ArgKind, AxisRange, Binding, Expr, Progression, Ty, Writer};
use crate::pattern::variable::{Coding, Variable};
use crate::table::Quantity;

pub(super) const INDENT: &str = "    ";
/// Tests of the domain share a line up to this length.
const LONGEST_TEST: usize = 76;

/// What is done with the value at the end of a branch.
#[derive(Clone, PartialEq)]
enum Ending {
    Return,
    /// Return it, or go round again with new arguments.
    Loop,
    /// Add it to the list of this name.
    Append(String),
}

struct Conversion {
    /// The name by which the argument is passed.
    parameter: String,
    statement: String,
}

pub(super) struct Functions<'a> {
    pub language: Language,
    pub axes: &'a [Variable],
    pub domains: &'a [AxisRange],
    pub writer: Writer<'a>,
}

impl Functions<'_> {
    /// The functions for a law. The last has the law's name, and fails outside its domain.
    pub fn define(&mut self, part: &Part) -> Vec<String> {
        let (subject, formula) = (part.claim.subject, part.formula);
        self.writer.own = subject.function();
        let (mut defined, mut formula) = (Vec::new(), formula.clone());
        // A recursion may pass through points that a caller must not ask about.
        if formula.is_recursive() && !is_loop(&formula) && part.running_axis().is_none() {
            let name =
                if subject == Quantity::Outcome { "unchecked_losing" } else { "unchecked_value" };
            self.writer.own.0 = name;
            let body = self.statements(&formula, &Ending::Return);
            defined.push(self.function(self.writer.own, &formula, body));
            formula = self.at_own_point();
        }
        let steps = match part.running_axis() {
            Some(axis) => self.run_up(&formula, axis),
            None if defined.is_empty() && is_loop(&formula) => {
                let steps = self.statements(&formula, &Ending::Loop);
                self.block(self.pick("while True", "while (true)", "loop"), &steps)
            }
            None => self.statements(&formula, &Ending::Return),
        };
        let (tests, limit) = part.tests(self.axes, self.language);
        let reach =
            limit.map(|limit| (limit, format!("{}_REACH", subject.in_claims().to_uppercase())));
        if let Some((limit, name)) = &reach {
            self.writer.name(Expr::Int(*limit), name);
            defined.push(match self.language {
                Python => format!("{name} = {limit}"),
                Cpp => format!("const Number {name} = {limit};"),
                Rust => format!("const {name}: Int = {limit};"),
            });
        }
        let body = [self.guards(&tests), steps].concat();
        self.writer.forget(reach.iter().len());
        let read = Expr::all(tests.into_iter().chain([formula]));
        defined.push(self.function(subject.function(), &read, body));
        defined
    }

    /// Statements that fail unless every test holds.
    fn guards(&mut self, tests: &[Expr]) -> Vec<String> {
        let (and, end) = (self.pick("and", "&&", "&&"), self.pick("", ";", ";"));
        let needs = self.writer.dialect.function("law_needs");
        let write = |test: &Expr| (self.writer.write(test), self.writer.conjunct(test));
        let lines = tests.iter().map(write).coalesce(|line, next| {
            let both = format!("{} {and} {}", line.1, next.1);
            if both.len() <= LONGEST_TEST { Ok((both.clone(), both)) } else { Err((line, next)) }
        });
        lines.map(|(line, _)| format!("{needs}({line}){end}")).collect()
    }

    /// A whole function, whose `body` evaluates `read`.
    fn function(&self, own: (&str, Ty), read: &Expr, body: Vec<String>) -> String {
        let conversions = (0..self.axes.len()).filter_map(|axis| self.conversion(axis, read));
        let body = conversions.map(|conversion| conversion.statement).chain(body).collect_vec();
        let is_looped = body.iter().any(|line| line == "loop {");
        self.block(&self.heading(own, read, is_looped), &body).join("\n")
    }

    /// What turns an argument into the list that a formula reads, if it needs one.
    fn conversion(&self, axis: usize, formula: &Expr) -> Option<Conversion> {
        let is_read = |node: &Expr| {
            !matches!(node, Expr::Own(_)) && node.children().contains(&Expr::ListAxis(axis))
        };
        let function = match (&self.axes[axis].coding, self.domains[axis].kind) {
            _ if !formula.has(&is_read) => return None,
            (_, ArgKind::Word) => "letter_codes",
            (_, ArgKind::Board) => "letter_rows",
            (Coding::Tuple, _) if self.language == Python => "list",
            _ => return None,
        };
        let name = &self.axes[axis];
        let parameter = self.writer.free_name(&format!("given_{name}"));
        let list = format!("{}({parameter})", self.writer.dialect.function(function));
        let statement = match self.language {
            Python => format!("{name} = {list}"),
            Cpp => format!("const auto {name} = {list};"),
            Rust => format!("let {name} = &{list}[..];"),
        };
        Some(Conversion { parameter, statement })
    }

    /// `losing`, from the values.
    pub fn define_losing(&mut self) -> String {
        let formula = self.at_own_point().equals(0);
        self.writer.own = Quantity::Sg.function();
        let body = self.statements(&formula, &Ending::Return);
        self.function(Quantity::Outcome.function(), &formula, body)
    }

    /// A C++ function in `long long`, which streams can print, around one in `__int128`.
    pub fn narrowed(&self, subject: Quantity) -> String {
        let (name, ty) = subject.function();
        let (parameters, args): (Vec<_>, Vec<_>) = (self.axes.iter().zip(self.domains))
            .map(|(axis, domain)| {
                let (ty, arg) = match domain.kind {
                    ArgKind::Number | ArgKind::Vertex => ("long long", axis.to_string()),
                    ArgKind::List => (
                        "const std::vector<long long>&",
                        format!("{{{axis}.begin(), {axis}.end()}}"),
                    ),
                    ArgKind::Grid | ArgKind::Graph => (
                        "const std::vector<std::vector<long long>>&",
                        format!("{NAMESPACE}::widened({axis})"),
                    ),
                    kind => (self.parameter_type(kind), axis.to_string()),
                };
                (format!("{ty} {axis}"), arg)
            })
            .unzip();
        let call = format!("{NAMESPACE}::{name}({})", args.join(", "));
        let (result, value) = match ty {
            Ty::Bool => ("bool", call),
            _ => ("long long", format!("{NAMESPACE}::narrowed({call})")),
        };
        let head = format!("{result} {name}({})", parameters.join(", "));
        self.block(&head, &[format!("return {value};")]).join("\n")
    }

    fn at_own_point(&self) -> Expr {
        Expr::Own((0..self.axes.len()).map(|axis| self.variable(axis)).collect())
    }

    fn pick<'t>(&self, python: &'t str, cpp: &'t str, rust: &'t str) -> &'t str {
        match self.language {
            Python => python,
            Cpp => cpp,
            Rust => rust,
        }
    }

    fn variable(&self, axis: usize) -> Expr {
        if self.domains[axis].lengths.is_some() { Expr::ListAxis(axis) } else { Expr::Axis(axis) }
    }

    fn block(&self, head: &str, body: &[String]) -> Vec<String> {
        let opening = format!("{head}{}", self.pick(":", " {", " {"));
        let closing = (self.language != Python).then(|| "}".to_owned());
        [opening]
            .into_iter()
            .chain(body.iter().map(|line| format!("{INDENT}{line}")))
            .chain(closing)
            .collect()
    }

    fn parameter_type(&self, kind: ArgKind) -> &'static str {
        match kind {
            ArgKind::Number | ArgKind::Vertex => self.pick("int", "Number", "Int"),
            ArgKind::List => self.pick("list[int]", "const Numbers&", "&[Int]"),
            ArgKind::Word => self.pick("str", "const std::string&", "&str"),
            ArgKind::Grid | ArgKind::Graph => {
                self.pick("list[list[int]]", "const NumberRows&", "&[Vec<Int>]")
            }
            ArgKind::Board => {
                self.pick("list[str]", "const std::vector<std::string>&", "&[impl AsRef<str>]")
            }
        }
    }

    fn heading(&self, (name, ty): (&str, Ty), formula: &Expr, is_looped: bool) -> String {
        let number = self.pick("int", "Number", "Int");
        let parameters = (0..self.axes.len()).map(|axis| {
            let given = self.conversion(axis, formula).map(|conversion| conversion.parameter);
            let name = given.unwrap_or_else(|| self.axes[axis].to_string());
            let variable = self.variable(axis);
            let ty = self.parameter_type(self.domains[axis].kind);
            let is_moved =
                formula.has(&|node| matches!(node, Expr::Own(args) if args[axis] != variable));
            match self.language {
                Cpp => format!("{ty} {name}"),
                Rust if is_looped && is_moved => format!("mut {name}: {ty}"),
                _ => format!("{name}: {ty}"),
            }
        });
        let parameters = parameters.format(", ");
        let result = if ty == Ty::Bool { "bool" } else { number };
        match self.language {
            Python => format!("def {name}({parameters}) -> {result}"),
            Cpp => format!("{result} {name}({parameters})"),
            Rust => format!("pub fn {name}({parameters}) -> {result}"),
        }
    }

    fn statements(&mut self, formula: &Expr, ending: &Ending) -> Vec<String> {
        let parts = self.writer.name_parts(formula);
        let branches = self.branches(formula, ending);
        self.writer.forget(parts.len());
        let (start, end) = (self.pick("", "Number ", "let "), self.pick("", ";", ";"));
        let define = |Binding { name, value }| format!("{start}{name} = {value}{end}");
        parts.into_iter().map(define).chain(branches).collect()
    }

    /// A chain of choices becomes one of `if` and `else`.
    fn branches(&mut self, formula: &Expr, ending: &Ending) -> Vec<String> {
        if formula.as_choice().is_none() {
            return vec![self.last_step(formula, ending)];
        }
        let (mut lines, mut rest) = (Vec::<String>::new(), formula);
        // Where each branch returns, Python and C++ read better without `else`.
        let mut is_chained = false;
        loop {
            let opener = match (is_chained, self.language) {
                (false, _) => "",
                (true, Python) => "el",
                (true, _) => {
                    lines.pop();
                    "} else "
                }
            };
            let Some((test, then, otherwise)) = rest.as_choice() else {
                let body = self.statements(rest, ending);
                let head = self.pick("else", "} else", "} else");
                lines.extend(if is_chained { self.block(head, &body) } else { body });
                return lines;
            };
            let (test, body) = (self.writer.write(test), self.statements(then, ending));
            let test = if self.language == Cpp { format!("({test})") } else { test };
            lines.extend(self.block(&format!("{opener}if {test}"), &body));
            is_chained |= self.language == Rust
                || matches!(ending, Ending::Append(_))
                || *ending == Ending::Loop && then.is_recursive();
            rest = otherwise;
        }
    }

    fn last_step(&mut self, formula: &Expr, ending: &Ending) -> String {
        let end = self.pick("", ";", ";");
        if let (Expr::Own(args), Ending::Loop) = (formula, ending) {
            let moved = args
                .iter()
                .enumerate()
                .filter(|&(axis, arg)| *arg != Expr::Axis(axis))
                .collect_vec();
            let names = moved.iter().map(|&(axis, _)| &self.axes[axis]).join(", ");
            let values = moved.iter().map(|(_, arg)| self.writer.write(arg)).join(", ");
            return match (moved.len(), self.language) {
                (1, _) | (_, Python) => format!("{names} = {values}{end}"),
                (_, Cpp) => {
                    let axes = moved.iter().map(|&(axis, _)| &self.axes[axis]).enumerate();
                    let steps = axes.map(|(place, axis)| format!("{axis} = next_args[{place}]"));
                    format!("Number next_args[] = {{{values}}}; {};", steps.format(", "))
                }
                (_, Rust) => format!("({names}) = ({values});"),
            };
        }
        let value = self.writer.write(formula);
        match ending {
            Ending::Append(list) => {
                format!("{list}.{}({value}){end}", self.pick("append", "push_back", "push"))
            }
            Ending::Return if self.language == Rust => value,
            _ => format!("return {value}{end}"),
        }
    }

    /// Computes every value of a recurrence up to the one asked for.
    fn run_up(&mut self, formula: &Expr, axis: usize) -> Vec<String> {
        let (list, end) = (self.writer.free_name("values"), self.writer.free_name("last_index"));
        let (n, low) = (&self.axes[axis], self.domains[axis].low);
        self.writer.history = Some(list.clone());
        let steps = self.statements(formula, &Ending::Append(list.clone()));
        self.writer.history = None;
        let [start, head, finish] = match self.language {
            Python => [
                format!("{end}, {list} = {n}, list[int]()"),
                format!("for {n} in range({low}, {end} + 1)"),
                format!("return {list}[-1]"),
            ],
            Cpp => [
                format!("Numbers {list}; const Number {end} = {n};"),
                format!("for ({n} = {low}; {n} <= {end}; {n}++)"),
                format!("return {list}.back();"),
            ],
            Rust => [
                format!("let mut {list}: Vec<Int> = Vec::new();"),
                format!("for {n} in {low}..={n}"),
                format!("{list}[{list}.len() - 1]"),
            ],
        };
        [vec![start], self.block(&head, &steps), vec![finish]].concat()
    }

    /// The constant lists and progressions that the functions so far refer to.
    pub fn constants(&self) -> Vec<String> {
        let tables = self.writer.tables.iter().enumerate().map(|(place, items)| {
            let (name, count) = (Writer::numbered("LAW_TABLE", place), items.len());
            let items =
                super::commented(&items.iter().map(|item| format!("{item},")).join(" "), INDENT);
            match self.language {
                Python => format!("{name} = [\n{items}\n]"),
                Cpp => format!("const Numbers {name} = {{\n{items}\n}};"),
                Rust => format!("static {name}: [Int; {count}] = [\n{items}\n];"),
            }
        });
        let progressions = self.writer.progressions.iter().enumerate();
        tables
            .chain(
                progressions
                    .map(|(place, terms)| self.terms(&Writer::numbered("terms", place), terms)),
            )
            .collect()
    }

    fn terms(&self, name: &str, progression: &Progression) -> String {
        let name = self.writer.dialect.function(name);
        let first = progression.terms[..progression.given].iter().format(", ");
        let step = Writer::step(progression, |lag| match self.language {
            Python => format!("t[-{lag}]"),
            Cpp => format!("t.end()[-{lag}]"),
            Rust => format!("t[t.len() - {lag}]"),
        });
        match self.language {
            Python => format!(
                "def {name}(limit: int) -> list[int]:\n    t = [{first}]\n    while t[-1] < limit:\n        \
                 t.append({step})\n    return [term for term in t if term <= limit]"
            ),
            Cpp => format!(
                "Numbers {name}(Number n) {{\n    Numbers t = {{{first}}};\n    while (t.back() < n) t.push_back({step});\n    \
                 while (!t.empty() && t.back() > n) t.pop_back();\n    return t;\n}}"
            ),
            Rust => format!(
                "fn {name}(limit: Int) -> Vec<Int> {{\n    let mut t: Vec<Int> = vec![{first}];\n    \
                 while t[t.len() - 1] < limit {{\n        t.push({step});\n    }}\n    t.retain(|&term| term <= limit);\n    t\n}}"
            ),
        }
    }
}
