//! How each language spells the few statements and expressions that a strategy is made of.

use itertools::Itertools;

use crate::lang::Type;
use crate::pattern::Language::{self, Cpp, Python, Rust};

/// What a piece of code evaluates to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FragmentType {
    Number,
    /// The language's own bool. Elsewhere a bool is 0 or 1.
    Truth,
    /// A number, a list, a tuple or a text, all in one type.
    Term,
}

impl FragmentType {
    pub fn of(ty: &Type) -> Self {
        if ty.is_scalar() { Self::Number } else { Self::Term }
    }
}

/// An expression.
#[derive(Clone)]
pub(super) struct Fragment {
    pub text: String,
    pub ty: FragmentType,
    /// Whether it needs brackets to be an operand.
    is_loose: bool,
}

impl Fragment {
    pub fn tight(text: impl Into<String>, ty: FragmentType) -> Self {
        Self { text: text.into(), ty, is_loose: false }
    }

    pub fn loose(text: String, ty: FragmentType) -> Self {
        Self { text, ty, is_loose: true }
    }

    pub fn operand(&self) -> String {
        if self.is_loose { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn infix(&self, operator: &str, right: &Self, ty: FragmentType) -> Self {
        Self::loose(format!("{} {operator} {}", self.operand(), right.operand()), ty)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Notation(pub Language);

impl Notation {
    pub fn pick<T>(self, python: T, cpp: T, rust: T) -> T {
        match self.0 {
            Python => python,
            Cpp => cpp,
            Rust => rust,
        }
    }

    /// The name of a function or a constant. Python has no namespace to hide it in.
    pub fn private(self, name: &str) -> String {
        format!("{}{name}", self.pick("_", "", ""))
    }

    pub fn call(self, function: &str, args: &[Fragment], ty: FragmentType) -> Fragment {
        let args = args.iter().map(|arg| &arg.text).format(", ");
        Fragment::tight(format!("{}({args})", self.private(function)), ty)
    }

    pub fn number(self, n: i64) -> Fragment {
        let is_small = n.unsigned_abs() < 10_000;
        let text = match self.0 {
            Cpp if n == i64::MIN => format!("Number({}) - 1", n + 1),
            Cpp if !is_small => format!("Number({n})"),
            Rust if !is_small => format!("{n}_i128"),
            _ => n.to_string(),
        };
        Fragment { text, ty: FragmentType::Number, is_loose: n < 0 }
    }

    pub fn variable(self, name: &str, ty: FragmentType) -> Fragment {
        let is_shared = self.0 == Rust && ty == FragmentType::Term;
        Fragment::tight(format!("{name}{}", if is_shared { ".clone()" } else { "" }), ty)
    }

    pub fn convert(self, code: Fragment, wanted: FragmentType) -> Fragment {
        use FragmentType::{Number, Truth};
        let text = match (code.ty, wanted) {
            (from, to) if from == to => return code,
            (Truth, Number) => {
                format!("{}({})", self.pick("int", "Number", "Int::from"), code.text)
            }
            (Number, Truth) => return code.infix("!=", &self.number(0), Truth),
            (Truth, _) | (_, Truth) => return self.convert(self.convert(code, Number), wanted),
            _ if self.0 == Python => return Fragment { ty: wanted, ..code },
            (Number, _) => format!("{}({})", self.pick("", "Term", "Term::Number"), code.text),
            _ => format!("{}.{}", code.operand(), self.pick("", "n", "n()")),
        };
        Fragment::tight(text, wanted)
    }

    pub fn list(self, items: Vec<Fragment>) -> Fragment {
        let comma = if items.len() == 1 { "," } else { "" };
        let items =
            items.into_iter().map(|item| self.convert(item, FragmentType::Term).text).join(", ");
        let text = match self.0 {
            Python => format!("({items}{comma})"),
            Cpp => format!("term_of(Terms{{{items}}})"),
            Rust => format!("term_of(vec![{items}])"),
        };
        Fragment::tight(text, FragmentType::Term)
    }

    /// A text, which stands in quotes only if nothing in it could need an escape.
    pub fn text(self, text: &str) -> Fragment {
        if text.chars().all(|c| (c.is_ascii_graphic() || c == ' ') && !"\"\\?".contains(c)) {
            let quoted = Fragment::tight(format!("\"{text}\""), FragmentType::Term);
            return self.call("text_term", &[quoted], FragmentType::Term);
        }
        self.list(text.chars().map(|letter| self.number(letter as i64)).collect())
    }

    pub fn item(self, list: Fragment, place: usize) -> Fragment {
        match self.0 {
            Python => Fragment::tight(format!("{}[{place}]", list.operand()), FragmentType::Term),
            _ => self.call("item_at", &[list, self.number(place as i64)], FragmentType::Term),
        }
    }

    pub fn length(self, list: Fragment) -> Fragment {
        let function = self.pick("len", "length_of", "length_of");
        Fragment::tight(format!("{function}({})", list.text), FragmentType::Number)
    }

    pub fn choice(self, test: &Fragment, then: &Fragment, otherwise: &Fragment) -> Fragment {
        let (a, b) = (then.operand(), otherwise.operand());
        let text = match self.0 {
            Python => format!("{a} if {} else {b}", test.operand()),
            Cpp => format!("{} ? {a} : {b}", test.operand()),
            Rust => format!("if {} {{ {} }} else {{ {} }}", test.text, then.text, otherwise.text),
        };
        Fragment::loose(text, then.ty)
    }

    pub fn type_name(self, ty: FragmentType) -> &'static str {
        match ty {
            FragmentType::Number => self.pick("int", "Number", "Int"),
            FragmentType::Truth => "bool",
            FragmentType::Term => self.pick("Any", "Term", "Term"),
        }
    }

    pub fn statement(self, text: &str) -> String {
        format!("{text}{}", self.pick("", ";", ";"))
    }

    /// Makes a variable. With `is_final` it is not set again.
    pub fn declare(self, name: &str, value: &Fragment, is_final: bool) -> String {
        let (ty, value) = (self.type_name(value.ty), &value.text);
        match self.0 {
            Python => format!("{name} = {value}"),
            Cpp => format!("{}{ty} {name} = {value};", if is_final { "const " } else { "" }),
            Rust => format!("let {}{name}: {ty} = {value};", if is_final { "" } else { "mut " }),
        }
    }

    pub fn block(self, head: &str, body: Vec<String>) -> Vec<String> {
        let inner = body.into_iter().map(|line| format!("    {line}"));
        let head = format!("{head}{}", self.pick(":", " {", " {"));
        [head].into_iter().chain(inner).chain((self.0 != Python).then(|| "}".into())).collect()
    }

    pub fn when(self, test: &Fragment, body: Vec<String>) -> Vec<String> {
        let test = if self.0 == Cpp { format!("({})", test.text) } else { test.text.clone() };
        self.block(&format!("if {test}"), body)
    }

    pub fn either(self, test: &Fragment, then: Vec<String>, otherwise: Vec<String>) -> Vec<String> {
        let mut lines = self.when(test, then);
        lines.pop_if(|_| self.0 != Python);
        lines.extend(self.block(self.pick("else", "} else", "} else"), otherwise));
        lines
    }

    pub fn parameter(self, name: &str, ty: FragmentType) -> String {
        match (self.0, ty) {
            (Cpp, FragmentType::Term) => format!("const Term& {name}"),
            (Cpp, _) => format!("{} {name}", self.type_name(ty)),
            _ => format!("{name}: {}", self.type_name(ty)),
        }
    }

    pub fn heading(self, name: &str, parameters: &[String], result: &str) -> String {
        let parameters = parameters.join(", ");
        match self.0 {
            Python => format!("def {name}({parameters}) -> {result}"),
            Cpp => format!("{result} {name}({parameters})"),
            Rust => format!("fn {name}({parameters}) -> {result}"),
        }
    }
}
