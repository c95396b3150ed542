//! Checked expressions as code. Loops and `let`s inside them become statements before them.

use hashbrown::HashMap;
use itertools::Itertools;

use super::library::Library;
use super::notation::FragmentType::{self, Number, Term, Truth};
use super::notation::{Fragment, Notation};
use crate::error::Result;
use crate::host::with_stack;
use crate::lang::ir::{Expr, Fold, Kind, Order, Program, Segment, Slot};
use crate::lang::{Arith, Globals, Type, Word};
use crate::pattern::Language::{Cpp, Python, Rust};

/// The most items of a constant list that are written out.
const LONGEST_CONSTANT: usize = 20_000;

/// The functions that have been written so far.
#[derive(Clone)]
pub(super) struct Transpiler {
    pub notation: Notation,
    pub library: Library,
    /// Each function's heading and body.
    pub functions: Vec<(String, Vec<String>)>,
    /// The names of those that may be needed again, by what they were made from.
    pub made: HashMap<String, String>,
    pub has_long_loops: bool,
}

/// The function that is being written.
pub(super) struct Routine<'a> {
    pub program: &'a Program,
    /// Tells the program's functions from those of others. The game's own is empty, and its
    /// functions get the position `p`, for the params.
    origin: &'a str,
    /// The names that the variables were written with, where those are known.
    written: HashMap<Slot, &'a str>,
    variables: HashMap<Slot, Fragment>,
    count: usize,
    pub lines: Vec<String>,
}

impl<'a> Routine<'a> {
    pub fn new(program: &'a Program, origin: &'a str) -> Self {
        let (written, variables) = Default::default();
        Self { program, origin, written, variables, count: 0, lines: Vec::new() }
    }

    pub fn learn_name(&mut self, expr: &'a Expr) {
        let name = expr.place.text();
        if let Kind::Variable(slot) = expr.kind
            && name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        {
            self.written.entry(slot).or_insert(name);
        }
    }

    /// A new name. Its number keeps it from being a keyword, a function or a macro.
    pub fn fresh(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("{}_{}", stem.trim_end_matches('_'), self.count)
    }

    /// Names a variable, which the caller then declares.
    pub fn bind(&mut self, notation: Notation, slot: Slot, ty: FragmentType) -> String {
        let name = self.fresh(self.written.get(&slot).copied().unwrap_or("v"));
        self.variables.insert(slot, notation.variable(&name, ty));
        name
    }

    pub fn set(&mut self, notation: Notation, slot: Slot, value: &Fragment) {
        let name = self.bind(notation, slot, value.ty);
        self.lines.push(notation.declare(&name, value, true));
    }

    pub fn read(&self, slot: Slot) -> Fragment {
        self.variables[&slot].clone()
    }

    /// Gives the statements that `write` adds, and does not keep them.
    pub fn apart<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<String>, T)> {
        let outer = std::mem::take(&mut self.lines);
        let result = write(self)?;
        Ok((std::mem::replace(&mut self.lines, outer), result))
    }
}

impl Transpiler {
    pub fn typed(
        &mut self,
        routine: &mut Routine,
        expr: &Expr,
        ty: FragmentType,
    ) -> Result<Fragment> {
        let code = with_stack(|| self.expr(routine, expr))?;
        Ok(self.notation.convert(code, ty))
    }

    pub fn value(&mut self, routine: &mut Routine, expr: &Expr) -> Result<Fragment> {
        self.typed(routine, expr, FragmentType::of(&expr.ty))
    }

    pub fn values(&mut self, routine: &mut Routine, exprs: &[Expr]) -> Result<Vec<Fragment>> {
        exprs.iter().map(|expr| self.value(routine, expr)).collect()
    }

    fn expr(&mut self, routine: &mut Routine, expr: &Expr) -> Result<Fragment> {
        let notation = self.notation;
        if expr.ty == Type::Graph {
            return Err(expr.place.error("a strategy's code cannot hold a graph"));
        }
        Ok(match &expr.kind {
            Kind::Constant(word) => {
                self.constant(routine.program, *word, &expr.ty).ok_or_else(|| {
                    expr.place
                        .error("this constant is too long for a strategy's code, or holds a graph")
                })?
            }
            Kind::Variable(slot) => routine.read(*slot),
            Kind::Ask(question, _) => {
                let axis = Globals::open_param(*question).expect("rules ask only for params");
                notation.item(notation.variable("p", Term), axis)
            }
            Kind::Arith(op, left, right) => {
                let left = self.typed(routine, left, Number)?;
                let right = self.typed(routine, right, Number)?;
                self.arith(*op, left, right)?
            }
            Kind::Compare(order, left, right) => {
                let ty = FragmentType::of(&left.ty);
                let (left, right) =
                    (self.typed(routine, left, ty)?, self.typed(routine, right, ty)?);
                self.compare(*order, &left, &right)
            }
            Kind::If(test, then, otherwise) => {
                let ty = if expr.ty == Type::Bool { Truth } else { FragmentType::of(&expr.ty) };
                self.choice(routine, test, [then, otherwise], ty)?
            }
            Kind::Let(slot, value, body) => {
                let value = self.value(routine, value)?;
                routine.set(notation, *slot, &value);
                with_stack(|| self.expr(routine, body))?
            }
            Kind::Tuple(items) => notation.list(self.values(routine, items)?),
            Kind::List(segments) => self.list(routine, segments)?,
            Kind::Fold(fold, clauses, item) => {
                let (name, (start, step)) = (routine.fresh("total"), fold.start_and_step());
                let (total, start) = (notation.variable(&name, Number), notation.number(start));
                routine.lines.push(notation.declare(&name, &start, false));
                let settled = Fold::stops_early(*fold).then(|| total.infix("!=", &start, Truth));
                self.loops(routine, clauses, settled.as_ref(), &mut |transpiler, routine| {
                    let item = transpiler.typed(routine, item, Number)?;
                    let next = transpiler.arith(step, total.clone(), item)?;
                    routine.lines.push(notation.statement(&format!("{name} = {}", next.text)));
                    Ok(())
                })?;
                total
            }
            Kind::Len(list) => notation.length(self.typed(routine, list, Term)?),
            Kind::Index { list, index, from_end } => {
                let (items, mut place) =
                    (self.typed(routine, list, Term)?, self.typed(routine, index, Number)?);
                if *from_end {
                    place = notation.length(items.clone()).infix("+", &place, Number);
                }
                let item = notation.call("item_at", &[items, place], Term);
                if list.ty == Type::Text { notation.list(vec![item]) } else { item }
            }
            Kind::Slice(list, start, end) => {
                let args = [(list, Term), (start, Number), (end, Number)];
                let args: Vec<_> =
                    args.iter().map(|(arg, ty)| self.typed(routine, arg, *ty)).try_collect()?;
                notation.call("slice_of", &args, Term)
            }
            Kind::Call(function, args) => {
                let name = self.define(routine, *function, args)?;
                let position = routine.origin.is_empty().then(|| notation.variable("p", Term));
                let args = position.into_iter().chain(self.values(routine, args)?).collect_vec();
                notation.call(
                    &name,
                    &args,
                    FragmentType::of(&routine.program.functions[*function].body.ty),
                )
            }
            Kind::Native(native, args) => {
                let codes = self.values(routine, args)?;
                let types = args.iter().map(|arg| arg.ty.clone()).collect_vec();
                self.built_in(native.name, codes, &types)?.ok_or_else(|| {
                    expr.place
                        .error(format!("a strategy's code cannot call `{}` like this", native.name))
                })?
            }
        })
    }

    fn constant(&self, program: &Program, word: Word, ty: &Type) -> Option<Fragment> {
        if ty.is_scalar() {
            return Some(self.notation.number(word));
        }
        let words = program.words_of(word).filter(|words| words.len() <= LONGEST_CONSTANT)?;
        match ty {
            Type::Graph => None,
            Type::Text => {
                let text: Option<String> =
                    words.iter().map(|&code| char::from_u32(code as u32)).collect();
                Some(self.notation.text(&text?))
            }
            _ => {
                let item = |(place, &word)| self.constant(program, word, ty.part(place));
                Some(self.notation.list(words.iter().enumerate().map(item).collect::<Option<_>>()?))
            }
        }
    }

    pub fn arith(&mut self, op: Arith, left: Fragment, right: Fragment) -> Result<Fragment> {
        let notation = self.notation;
        let function = match (op, notation.0) {
            (Arith::Power, _) => {
                return self.call_library("power_2", &[left, right], &[Type::Int, Type::Int]);
            }
            (Arith::ShiftLeft, _) => {
                return self.call_library("shift_left_2", &[left, right], &[Type::Int, Type::Int]);
            }
            (Arith::ShiftRight, _) => {
                return self.call_library("shift_right_2", &[left, right], &[Type::Int, Type::Int]);
            }
            (Arith::Min, _) => notation.pick("min", "smaller_of", "Int::min"),
            (Arith::Max, _) => notation.pick("max", "larger_of", "Int::max"),
            (Arith::Divide, Python) => return Ok(left.infix("//", &right, Number)),
            (Arith::Divide, _) => "quotient_of",
            (Arith::Remainder, Cpp | Rust) => "remainder_of",
            (Arith::Multiply, Cpp | Rust) => "multiplied",
            _ => return Ok(left.infix(op.symbol(), &right, Number)),
        };
        Ok(Fragment::tight(format!("{function}({}, {})", left.text, right.text), Number))
    }

    fn compare(&self, order: Order, left: &Fragment, right: &Fragment) -> Fragment {
        // A term in C++ has only `==` and `<`.
        let is_limited = self.notation.0 == Cpp && left.ty == Term;
        let symbol = match order {
            Order::Equal => "==",
            Order::Less => "<",
            Order::Greater if is_limited => return right.infix("<", left, Truth),
            _ if is_limited => {
                let opposite = self.compare(order.negated(), left, right);
                return Fragment::loose(format!("!{}", opposite.operand()), Truth);
            }
            Order::NotEqual => "!=",
            Order::AtMost => "<=",
            Order::Greater => ">",
            Order::AtLeast => ">=",
        };
        left.infix(symbol, right, Truth)
    }

    fn choice(
        &mut self,
        routine: &mut Routine,
        test: &Expr,
        branches: [&Expr; 2],
        ty: FragmentType,
    ) -> Result<Fragment> {
        let (notation, test) = (self.notation, self.typed(routine, test, Truth)?);
        let [then, otherwise] =
            branches.map(|branch| routine.apart(|routine| self.typed(routine, branch, ty)));
        let (then, otherwise) = (then?, otherwise?);
        if then.0.is_empty() && otherwise.0.is_empty() {
            return Ok(match branches.map(Expr::as_constant) {
                [_, Some(0)] if ty == Truth => {
                    test.infix(notation.pick("and", "&&", "&&"), &then.1, ty)
                }
                [Some(1), _] if ty == Truth => {
                    test.infix(notation.pick("or", "||", "||"), &otherwise.1, ty)
                }
                _ => notation.choice(&test, &then.1, &otherwise.1),
            });
        }
        let (name, type_name) = (routine.fresh("chosen"), notation.type_name(ty));
        routine.lines.extend(notation.pick(
            None,
            Some(format!("{type_name} {name};")),
            Some(format!("let {name}: {type_name};")),
        ));
        let [then, otherwise] = [then, otherwise].map(|(mut lines, code)| {
            lines.push(notation.statement(&format!("{name} = {}", code.text)));
            lines
        });
        routine.lines.extend(notation.either(&test, then, otherwise));
        Ok(notation.variable(&name, ty))
    }

    pub fn list(&mut self, routine: &mut Routine, segments: &[Segment]) -> Result<Fragment> {
        let notation = self.notation;
        fn single(segment: &Segment) -> Option<&Expr> {
            match segment {
                Segment::Each(clauses, item) if clauses.is_empty() => Some(item),
                _ => None,
            }
        }
        if let Some(items) = segments.iter().map(single).collect::<Option<Vec<_>>>() {
            return Ok(
                notation.list(items.iter().map(|item| self.value(routine, item)).try_collect()?)
            );
        }
        self.gather(routine, &mut |transpiler, routine, name| {
            for segment in segments {
                let more = match segment {
                    Segment::Each(clauses, item) => {
                        transpiler.loops(routine, clauses, None, &mut |transpiler, routine| {
                            let (push, item) = (
                                notation.pick("append", "push_back", "push"),
                                transpiler.typed(routine, item, Term)?,
                            );
                            routine
                                .lines
                                .push(notation.statement(&format!("{name}.{push}({})", item.text)));
                            Ok(())
                        })?;
                        continue;
                    }
                    Segment::Spread(list) => transpiler.typed(routine, list, Term)?,
                    Segment::Repeat(count, repeated) => {
                        let args = [
                            transpiler.list(routine, repeated)?,
                            transpiler.typed(routine, count, Number)?,
                        ];
                        notation.call("repeated", &args, Term)
                    }
                };
                transpiler.append(routine, name, &more);
            }
            Ok(())
        })
    }

    /// A list, which `fill` adds to by its name.
    pub fn gather(
        &mut self,
        routine: &mut Routine,
        fill: &mut dyn FnMut(&mut Self, &mut Routine, &str) -> Result<()>,
    ) -> Result<Fragment> {
        let (notation, name) = (self.notation, routine.fresh("items"));
        routine.lines.push(notation.pick(
            format!("{name}: list[Any] = []"),
            format!("Terms {name};"),
            format!("let mut {name} = Vec::new();"),
        ));
        fill(self, routine, &name)?;
        let whole = notation.pick(
            format!("tuple({name})"),
            format!("term_of(std::move({name}))"),
            format!("term_of({name})"),
        );
        let list = routine.fresh("list");
        routine.lines.push(notation.declare(&list, &Fragment::tight(whole, Term), true));
        Ok(notation.variable(&list, Term))
    }

    pub fn append(&self, routine: &mut Routine, name: &str, more: &Fragment) {
        let more = &more.text;
        routine.lines.push(self.notation.pick(
            format!("{name} += {more}"),
            format!("append_all({name}, {more});"),
            format!("append_all(&mut {name}, {more});"),
        ));
    }

    /// Writes one of a program's functions, unless it has been, and gives its name.
    fn define(&mut self, caller: &Routine, function: usize, args: &[Expr]) -> Result<String> {
        let key = format!("{} {function}", caller.origin);
        if let Some(name) = self.made.get(&key) {
            return Ok(name.clone());
        }
        let name = self.new_function(key, "defined");
        let types = args.iter().map(|arg| arg.ty.clone()).collect_vec();
        let routine = Routine::new(caller.program, caller.origin);
        self.function(routine, &name, &types, &caller.program.functions[function].body)?;
        Ok(name)
    }

    pub fn new_function(&mut self, key: String, stem: &str) -> String {
        let name = format!("{stem}_f{}", self.made.len() + 1);
        self.made.insert(key, name.clone());
        name
    }

    /// Writes a function whose arguments are the first variables of `body`.
    pub fn function<'a>(
        &mut self,
        mut routine: Routine<'a>,
        name: &str,
        arguments: &[Type],
        body: &'a Expr,
    ) -> Result<()> {
        let notation = self.notation;
        body.walk(&mut |part| routine.learn_name(part));
        let mut parameters =
            Vec::from_iter(routine.origin.is_empty().then(|| notation.parameter("p", Term)));
        for (slot, ty) in arguments.iter().map(FragmentType::of).enumerate() {
            parameters.push(notation.parameter(&routine.bind(notation, slot, ty), ty));
        }
        let result = self.value(&mut routine, body)?;
        self.add_function(name, &parameters, routine.lines, &result);
        Ok(())
    }

    pub fn add_function(
        &mut self,
        name: &str,
        parameters: &[String],
        mut body: Vec<String>,
        result: &Fragment,
    ) {
        let notation = self.notation;
        body.push(notation.statement(&format!("return {}", result.text)));
        let heading =
            notation.heading(&notation.private(name), parameters, notation.type_name(result.ty));
        self.functions.push((heading, body));
    }
}
