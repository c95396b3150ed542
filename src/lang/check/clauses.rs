//! Checking loops, `=` clauses and the patterns that they bind.

use itertools::Itertools;

use super::Checker;
use super::lists::item_type;
use crate::error::Result;
use crate::lang::ir::{Clause, Expr, RangeLoop};
use crate::lang::syntax::{ClauseSyntax, Form, Pattern, Syntax};
use crate::lang::{Type, operators};

impl Checker<'_> {
    /// Checks clauses, whose names then stay declared until the end of the scope.
    pub fn clauses(&mut self, written: &[ClauseSyntax]) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        for clause in written {
            let (pattern, value) = match clause {
                ClauseSyntax::If(condition) => {
                    clauses.push(Clause::If(self.condition(condition)?));
                    continue;
                }
                ClauseSyntax::In(pattern, list) => (pattern, self.looped(list, &mut clauses)?),
                ClauseSyntax::Let(pattern, value) => (pattern, self.expr(value)?),
            };
            let names = pattern.names().into_iter().filter(|name| name.text != "_");
            if let Some(again) = names.duplicates_by(|name| &name.text).next() {
                return Err(again.place.error(format!("the name `{}` is repeated", again.text)));
            }
            self.bind(pattern, value, &mut clauses)?;
        }
        Ok(clauses)
    }

    /// Adds a loop over a list, and gives its variable.
    fn looped(&mut self, written: &Syntax, clauses: &mut Vec<Clause>) -> Result<Expr> {
        if let Some(variable) = self.stepped_range(written, clauses)? {
            return Ok(variable);
        }
        let mut list = self.expr(written)?;
        let (slot, variable) = self.variable(&item_type(&list)?, &written.place);
        if let Some(range) = list.as_range().filter(|range| range.limits.is_empty()) {
            clauses.push(Clause::Range(RangeLoop { slot, ..range.clone() }));
            return Ok(variable);
        }
        if list.ty != Type::Text {
            list = self.as_list(list);
        }
        clauses.push(Clause::Items(slot, self.fold_if_closed(list, written)));
        Ok(variable)
    }

    /// Counts the turns of a `range` whose step, if any, is a positive literal, so that it builds no
    /// list and its items have a linear form.
    fn stepped_range(
        &mut self,
        written: &Syntax,
        clauses: &mut Vec<Clause>,
    ) -> Result<Option<Expr>> {
        use crate::lang::Arith::{Add, Divide, Multiply, Subtract};
        let Form::Call(name, args) = &written.form else { return Ok(None) };
        let (start, end, step) = match &args[..] {
            [end] => (None, end, &1),
            [start, end] => (Some(start), end, &1),
            [start, end, Syntax { form: Form::Int(step @ 1..=0xffff), .. }] => {
                (Some(start), end, step)
            }
            _ => return Ok(None),
        };
        if name.text != "range" || self.globals.defines.function("range").is_some() {
            return Ok(None);
        }
        let place = &written.place;
        let arith = |op, left, right| Expr::arith(op, left, right, place);
        let int = |number| Expr::int(number, place);
        let start = start.map_or(Ok(int(0)), |start| self.integer(start))?;
        if *step == 1 {
            let (end, (slot, item)) = (self.integer(end)?, self.variable(&Type::Int, place));
            clauses.push(Clause::Range(RangeLoop {
                slot,
                start,
                end,
                inclusive: false,
                limits: Vec::new(),
            }));
            return Ok(Some(item));
        }
        let start = self.hold(start, clauses);
        let gap = arith(Subtract, self.integer(end)?, start.clone());
        let end = arith(Divide, arith(Subtract, gap, int(1)), int(*step));
        let (slot, turn) = self.variable(&Type::Int, place);
        let limits = Vec::new();
        clauses.push(Clause::Range(RangeLoop {
            slot,
            start: int(0),
            end,
            inclusive: true,
            limits,
        }));
        Ok(Some(arith(Add, start, arith(Multiply, int(*step), turn))))
    }

    fn bind(
        &mut self,
        pattern: &Pattern,
        mut value: Expr,
        clauses: &mut Vec<Clause>,
    ) -> Result<()> {
        let (parts, place) = match pattern {
            Pattern::Name(name) => {
                let value = self.hold(value, clauses);
                self.scope.names.push((name.text.clone(), value));
                return Ok(());
            }
            Pattern::Unpack(parts, place) => (parts, place),
        };
        let types = match value.ty.clone() {
            Type::Tuple(types) if types.len() == parts.len() => types.to_vec(),
            ty @ (Type::Never | Type::List(_) | Type::Text) => {
                let types = vec![item_type(&value)?; parts.len()];
                let args = vec![value, Expr::int(parts.len() as i64, place)];
                value = Expr::native("unpack", operators::unpack, args, ty, place);
                types
            }
            other => {
                let count = parts.len();
                return Err(place.error(format!("cannot unpack `{other}` into {count} names")));
            }
        };
        let items = self.tuple_items(value, &types, clauses);
        parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, item, clauses))
    }
}
