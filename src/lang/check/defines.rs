//! Checking the uses of defines. Each is typed anew for the types that it is called with.

use super::{Checker, LocalNames, within};
use crate::error::Result;
use crate::lang::Type;
use crate::lang::ir::{Expr, Function, Kind};
use crate::lang::syntax::{Form, Place};

/// How many typed copies of defines one game may need.
const MOST_INSTANCES: usize = 20_000;

pub(super) struct TypedDefine {
    define: usize,
    arguments: Vec<Type>,
    /// While its body is checked, this is what the other branches have shown so far.
    result: Type,
}

impl Checker<'_> {
    pub(super) fn defined_constant(&mut self, define: usize, place: &Place) -> Result<Expr> {
        let defines = &self.globals.defines;
        let name = &defines.all()[define].name;
        if defines.is_recursive(define) {
            return Err(name
                .place
                .error(format!("the constant `{}` depends on itself", name.text)));
        }
        // A range stays one, so that loops over it keep their bounds.
        if matches!(defines.all()[define].body.form, Form::Range { .. }) {
            return self.defined_call(define, Vec::new(), place);
        }
        let call = self.instance_call(define, Vec::new(), place)?;
        Ok(self.fold(call))
    }

    pub(super) fn defined_call(
        &mut self,
        define: usize,
        args: Vec<Expr>,
        place: &Place,
    ) -> Result<Expr> {
        let defines = &self.globals.defines;
        let written = &defines.all()[define];
        let names = written.arguments.as_deref().unwrap_or_default();
        if names.len() != args.len() {
            let listed = itertools::join(names.iter().map(|name| &name.text), ", ");
            let (name, count) = (&written.name.text, args.len());
            return Err(place.error(format!("`{name}({listed})` is called with {count} arguments")));
        }
        if !defines.is_small(define) {
            return self.instance_call(define, args, place);
        }
        let (mut lets, mut inner) = (Vec::new(), LocalNames::default());
        for (name, arg) in names.iter().zip(args) {
            inner.names.push((name.text.clone(), self.hold(arg, &mut lets)));
        }
        let outer = std::mem::replace(&mut self.scope, inner);
        let body = self.expr(&written.body);
        self.scope = outer;
        Ok(within(lets, body.map_err(|error| error.with_note(called_at(place)))?))
    }

    fn instance_call(&mut self, define: usize, args: Vec<Expr>, place: &Place) -> Result<Expr> {
        let arguments: Vec<Type> = args.iter().map(|arg| arg.ty.clone()).collect();
        let index = match self.instance_places.get(&(define, arguments.clone())) {
            Some(&index) => index,
            None => self.instantiate(define, arguments, place)?,
        };
        Ok(Expr::new(Kind::Call(index, args), self.instances[index].result.clone(), place))
    }

    fn instantiate(&mut self, define: usize, arguments: Vec<Type>, place: &Place) -> Result<usize> {
        let defines = &self.globals.defines;
        let (written, index) = (&defines.all()[define], self.instances.len());
        if index == MOST_INSTANCES {
            return Err(place.error(format!(
                "too many defines are in use: the most is {MOST_INSTANCES}, counting one for each choice of types"
            )));
        }
        self.instance_places.insert((define, arguments.clone()), index);
        self.instances.push(TypedDefine {
            define,
            arguments: arguments.clone(),
            result: Type::Never,
        });
        self.functions.push(Function { slots: 0, body: Expr::int(0, place) });
        loop {
            let function = self.function(|checker| {
                for (name, ty) in written.arguments.iter().flatten().zip(&arguments) {
                    checker.declare(&name.text, ty, &name.place);
                }
                checker.expr(&written.body)
            })?;
            let assumed = &self.instances[index].result;
            let result = super::common_type(assumed, &function.body, "the recursive call")?;
            let settled = result == *assumed || !defines.is_recursive(define);
            self.instances[index].result = result;
            if settled {
                self.functions[index] = function;
                return Ok(index);
            }
            // These were typed under an assumption that has changed.
            for stale in self.instances.drain(index + 1..) {
                self.instance_places.remove(&(stale.define, stale.arguments));
            }
            self.functions.truncate(index + 1);
        }
    }
}

fn called_at(place: &Place) -> String {
    format!("in the call `{}`", place.text().escape_debug().to_string().replace("\\'", "'"))
}
