//! Writing the operations that have variables of their own: as comprehensions, or with closures.

use itertools::Itertools;

use super::spelling::Grip;
use super::{Dialect, Expr, Op, Writer};

impl Writer<'_> {
    /// The name of a variable, in the loop that is being written.
    pub(in crate::pattern) fn variable(&self, variable: &Expr) -> String {
        self.free_name(match variable {
            Expr::Item => "x",
            Expr::Place => "i",
            Expr::Other => self.other,
            _ if self.dialect == Dialect::Cpp => "group_",
            _ => self.group,
        })
    }

    /// Names the variables as the bodies of an operation read best.
    pub(in crate::pattern) fn enter(&mut self, op: Op) {
        match op {
            Op::Zip => self.other = "y",
            Op::EachCell => self.other = "j",
            Op::Fold => self.other = "s",
            Op::TreeFold => self.group = "children",
            Op::Map => {}
            _ => self.group = "line",
        }
    }

    pub(super) fn looped(&mut self, op: Op, args: &[Expr]) -> String {
        let (sources, bodies) = args.split_at(op.first_body().unwrap_or_default());
        let mut sources = sources.iter().map(|source| self.argument(source)).collect_vec();
        let borrow = if self.dialect == Dialect::Rust { "&" } else { "" };
        let call = |name: &str, of: &str| format!("{borrow}{}({of})", self.dialect.function(name));
        let has_braces = matches!(self.dialect, Dialect::Cpp | Dialect::Rust);
        let upside_down = match self.dialect {
            Dialect::Python => format!("{}[::-1]", sources[0]),
            _ => call(if has_braces { "upside_down" } else { "reversed" }, &sources[0]),
        };
        match op {
            Op::EachColumn => sources[0] = call("columns", &sources[0]),
            Op::EachDiagonal => sources[0] = call("diagonals", &sources[0]),
            Op::EachSlant => sources[0] = call("diagonals", &upside_down),
            _ => {}
        }

        let inner = self.bounds.inside(op, args);
        let outer = (std::mem::replace(&mut self.bounds.bound, inner), self.other, self.group);
        self.enter(op);
        let text = if has_braces || matches!(op, Op::Fold | Op::TreeFold) {
            let name = match op {
                Op::Map => "mapped",
                Op::Zip => "zipped",
                Op::EachCell => "each_cell",
                Op::Fold => "folded",
                Op::TreeFold => "root_value",
                _ => "each_line",
            };
            let closures = bodies.iter().map(|body| self.closure(op, body)).collect_vec();
            format!("{}({})", self.dialect.function(name), [sources, closures].concat().join(", "))
        } else {
            self.comprehension(op, &sources, bodies)
        };
        (self.bounds.bound, self.other, self.group) = outer;
        text
    }

    fn closure(&mut self, op: Op, body: &Expr) -> String {
        let parameters = op.variables().iter().map(|variable| {
            let name = body.uses(variable).then(|| self.variable(variable));
            let ty = if *variable == Expr::Group { "const Numbers&" } else { "Number" };
            match (self.dialect, name) {
                (Dialect::Cpp, Some(name)) => format!("{ty} {name}"),
                (Dialect::Cpp, None) => ty.into(),
                (Dialect::Rust, name) => name.unwrap_or("_".into()),
                _ => self.variable(variable),
            }
        });
        let (parameters, body) = (parameters.format(", ").to_string(), self.write(body));
        match self.dialect {
            Dialect::Rust => format!("|{parameters}| {body}"),
            Dialect::Cpp => format!("[&]({parameters}) {{ return {body}; }}"),
            _ => format!("lambda {parameters}: {body}"),
        }
    }

    fn comprehension(&mut self, op: Op, sources: &[String], bodies: &[Expr]) -> String {
        let [x, i, other, group] =
            [Expr::Item, Expr::Place, Expr::Other, Expr::Group].map(|own| self.variable(&own));
        let uses = |variable: Expr| bodies.iter().any(|body| body.uses(&variable));
        let each = |counter: Expr, count: &str, item: &str, source: &str| match uses(counter) {
            true => format!("for ({count}, {item}) in enumerate({source})"),
            false => format!("for {item} in {source}"),
        };
        let loops = match (op, sources) {
            (Op::EachCell, [grid]) if bodies[0] == Expr::Item && !self.dialect.is_code() => {
                return format!("flatten({grid})");
            }
            (Op::EachCell, [grid]) => {
                let row = self.free_name("row");
                each(Expr::Place, &i, &row, grid) + " " + &each(Expr::Other, &other, &x, &row)
            }
            (Op::Zip, [one, two]) if one != two || uses(Expr::Other) => {
                each(Expr::Place, &i, &format!("({x}, {other})"), &format!("zip({one}, {two})"))
            }
            (Op::Map | Op::Zip, _) => each(Expr::Place, &i, &x, &sources[0]),
            _ => format!("for {group} in {}", sources[0]),
        };
        let filter = bodies.get(1).filter(|test| **test != Expr::Bool(true));
        let filter = filter.map(|test| format!(" if {}", self.held(test, Grip::Or)));
        format!("[{} {loops}{}]", self.write(&bodies[0]), filter.unwrap_or_default())
    }
}
