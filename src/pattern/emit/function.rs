//! One function of emitted code: a formula as statements.

use itertools::Itertools;

use super::Language::{self, Cpp, Python, Rust};
use super::reach::is_loop;
use crate::pattern::Kind;
use crate::pattern::detectors::recurrence;
use crate::pattern::formula::{Definition, Domain, Expr, Op, Progression, Ty, Writer};
use crate::pattern::law::Subject;
use crate::pattern::variable::{Coding, Variable};

const INDENT: &str = "    ";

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
    pub domains: &'a [Domain],
    pub writer: Writer<'a>,
}

impl Functions<'_> {
    pub fn define(&mut self, subject: Subject, formula: &Expr, kind: Kind) -> String {
        self.writer.own = (subject.name, subject.ty);
        let (body, is_looped) =
            match recurrence::axis_of(formula).filter(|_| kind == Kind::Recurrence) {
                Some(axis) => (self.run_up(formula, axis), false),
                None if is_loop(formula) => {
                    let (head, steps) = (
                        self.pick("while True", "while (true)", "loop"),
                        self.statements(formula, &Ending::Loop),
                    );
                    (self.block(head, &steps), true)
                }
                None => (self.statements(formula, &Ending::Return), false),
            };
        let conversions = (0..self.axes.len()).filter_map(|axis| self.conversion(axis, formula));
        let body = conversions.map(|conversion| conversion.statement).chain(body).collect_vec();
        self.block(&self.heading(subject, formula, is_looped), &body).join("\n")
    }

    /// What turns an argument into the list that a formula reads, if it needs one.
    fn conversion(&self, axis: usize, formula: &Expr) -> Option<Conversion> {
        let minds_order = |node: &Expr| {
            use Op::*;
            matches!(
                node,
                Expr::Place | Expr::Apply(Index | Last | Find | Gaps | EveryOther | Rest, _)
            ) || matches!(node.children(), [Expr::ListAxis(_), Expr::Table(_)])
        };
        let is_read = |node: &Expr| {
            !matches!(node, Expr::Own(_)) && node.children().contains(&Expr::ListAxis(axis))
        };
        let (function, more) = match &self.axes[axis].coding {
            _ if !formula.has(&is_read) => return None,
            Coding::Letters(alphabet) => ("letter_places", format!(", \"{alphabet}\"")),
            Coding::Sorted if formula.has(&minds_order) => ("sorted", String::new()),
            Coding::Tuple if self.language == Python => ("list", String::new()),
            _ => return None,
        };
        let name = &self.axes[axis];
        let parameter = self.writer.free_name(&format!("given_{name}"));
        let list = format!("{function}({parameter}{more})");
        let statement = match self.language {
            Python => format!("{name} = {list}"),
            Cpp => format!("const List {name} = {list};"),
            Rust => format!("let {name}: &[Int] = &{list};"),
        };
        Some(Conversion { parameter, statement })
    }

    /// `losing`, from the values.
    pub fn define_losing(&mut self, values: Subject) -> String {
        let everything = (0..self.axes.len()).map(|axis| self.variable(axis));
        let formula = Expr::Own(everything.collect()).equals(0);
        self.writer.own = (values.name, values.ty);
        let body = self.statements(&formula, &Ending::Return);
        self.block(&self.heading(Subject::LOSING, &formula, false), &body).join("\n")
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

    fn heading(&self, subject: Subject, formula: &Expr, is_looped: bool) -> String {
        let parameters = (0..self.axes.len()).map(|axis| {
            let given = self.conversion(axis, formula).map(|conversion| conversion.parameter);
            let name = given.unwrap_or_else(|| self.axes[axis].to_string());
            let variable = self.variable(axis);
            let ty = match (&self.axes[axis].coding, &variable) {
                (Coding::Letters(_), _) => self.pick("str", "const std::string&", "&str"),
                (_, Expr::ListAxis(_)) => self.pick("list[int]", "const List&", "&[Int]"),
                _ => self.pick("int", "Int", "Int"),
            };
            let is_moved =
                formula.has(&|node| matches!(node, Expr::Own(args) if args[axis] != variable));
            let is_used = is_read(formula, &variable, is_looped);
            match self.language {
                Python => format!("{name}: {ty}"),
                Cpp => {
                    let mark = if is_used { "" } else { "[[maybe_unused]] " };
                    format!("{mark}{ty} {name}")
                }
                Rust => {
                    let mark = if !is_used {
                        "_"
                    } else if is_looped && is_moved {
                        "mut "
                    } else {
                        ""
                    };
                    format!("{mark}{name}: {ty}")
                }
            }
        });
        let (name, parameters) = (subject.name, parameters.format(", "));
        let result = if subject.ty == Ty::Bool { "bool" } else { self.pick("int", "Int", "Int") };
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
        let (start, end) = (self.pick("", "Int ", "let "), self.pick("", ";", ";"));
        let define = |Definition { name, value }| format!("{start}{name} = {value}{end}");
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
                (_, Cpp) => format!("std::tie({names}) = std::make_tuple({values});"),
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
        let (list, end) = (self.writer.free_name("values"), self.writer.free_name("end"));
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
                format!("List {list};"),
                format!("for (Int {end} = std::exchange({n}, {low}); {n} <= {end}; {n}++)"),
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
            let (name, count) = (Writer::numbered("TABLE", place), items.len());
            let items =
                super::commented(&items.iter().map(|item| format!("{item},")).join(" "), INDENT);
            match self.language {
                Python => format!("{name} = [\n{items}\n]"),
                Cpp => format!("const List {name} = {{\n{items}\n}};"),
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
                "List {name}(Int limit) {{\n    List t = {{{first}}};\n    while (t.back() < limit) t.push_back({step});\n    \
                 while (!t.empty() && t.back() > limit) t.pop_back();\n    return t;\n}}"
            ),
            Rust => format!(
                "fn {name}(limit: Int) -> Vec<Int> {{\n    let mut t: Vec<Int> = vec![{first}];\n    \
                 while t[t.len() - 1] < limit {{\n        t.push({step});\n    }}\n    t.retain(|&term| term <= limit);\n    t\n}}"
            ),
        }
    }
}

/// Whether code names a variable. A loop does not name an argument that stays as it is.
fn is_read(formula: &Expr, variable: &Expr, is_looped: bool) -> bool {
    let is_named =
        |arg: &&Expr| !(is_looped && matches!(formula, Expr::Own(_)) && *arg == variable);
    formula == variable
        || formula.children().iter().filter(is_named).any(|arg| is_read(arg, variable, is_looped))
}
