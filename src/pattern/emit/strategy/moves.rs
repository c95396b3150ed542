//! A game's rules as code. A position is the list of the values of the axes, params among them.

use itertools::Itertools;

use super::library::{naturalness, shown, stored};
use super::notation::Fragment;
use super::notation::FragmentType::{self, Number, Term, Truth};
use super::transpiler::{Routine, Transpiler};
use crate::budget::Budget;
use crate::error::Result;
use crate::lang::ir::{Expr, Kind, Program, Segment};
use crate::lang::syntax::{ClauseSyntax, Form, LabelPiece, Syntax};
use crate::lang::{Checker, Globals, Type};
use crate::rules::{Field, GameFile, Rule, RuleSyntax, check_position, check_rule};

/// The rules, checked with the axes as their first variables.
pub(super) struct OpenRules {
    axes: Vec<(String, Type)>,
    fields: Vec<Field>,
    program: Program,
    pub rules: Vec<Rule>,
    valid: Option<Expr>,
    canonical: Option<Expr>,
}

impl OpenRules {
    pub fn new(
        file: &GameFile,
        globals: &Globals,
        axes: &[(String, Type)],
        budget: &Budget,
    ) -> Result<Self> {
        let definition = file.definition();
        let mut globals = globals.clone();
        // A param's place among the open ones is that of its axis, so each field holds a place too.
        for (name, ty) in axes {
            let param = globals.params.iter_mut().find(|param| param.name == *name);
            globals.open.push(if param.is_some() { name.clone() } else { String::new() });
            param.into_iter().for_each(|param| param.ty = ty.clone());
        }
        let (fields, mut checker) = (&definition.fields, Checker::new(&globals, budget)?);
        axes.iter().for_each(|(name, ty)| _ = checker.declare(name, ty, &fields[0].place));
        let rule =
            |rule| checker.scoped(|checker| check_rule(checker, &labelled(rule), fields, true));
        let rules = definition.rules().iter().map(rule).try_collect()?;
        let valid = definition.valid.as_ref().map(|valid| checker.condition(valid)).transpose()?;
        let canonical = definition
            .canonical
            .as_ref()
            .map(|key| check_position(&mut checker, key, fields))
            .transpose()?;
        Ok(Self {
            axes: axes.to_vec(),
            fields: fields.clone(),
            program: checker.finish(),
            rules,
            valid,
            canonical,
        })
    }

    /// Writes `apply_rule`, `admitted` and `canonical_form`.
    pub fn write(&self, transpiler: &mut Transpiler) -> Result<()> {
        self.write_rules(transpiler)?;
        self.write_admitted(transpiler)?;
        // It only lets the law reach more positions, so one that cannot be written is left out.
        let mut trial = transpiler.clone();
        match self.write_canonical(&mut trial, self.canonical.as_ref()) {
            Ok(()) => *transpiler = trial,
            Err(_) => self.write_canonical(transpiler, None)?,
        }
        Ok(())
    }

    /// The place among the fields of an axis that is one.
    fn field_of(&self, axis: usize) -> Option<usize> {
        self.fields.iter().position(|field| field.name == self.axes[axis].0)
    }

    /// Begins a function of the position `p`, by naming its values.
    fn unpacking(&self, transpiler: &Transpiler) -> Routine<'_> {
        let (notation, mut routine) = (transpiler.notation, Routine::new(&self.program, ""));
        for rule in &self.rules {
            rule.clauses
                .iter()
                .for_each(|clause| clause.walk(&mut |part| routine.learn_name(part)));
            rule.parts.iter().for_each(|part| part.walk(&mut |part| routine.learn_name(part)));
        }
        for (axis, (_, ty)) in self.axes.iter().enumerate() {
            let value = notation.item(notation.variable("p", Term), axis);
            routine.set(notation, axis, &notation.convert(value, FragmentType::of(ty)));
        }
        routine
    }

    fn write_rules(&self, transpiler: &mut Transpiler) -> Result<()> {
        let (notation, mut routine) = (transpiler.notation, self.unpacking(transpiler));
        let (search, which) = (Fragment::tight("s", Term), Fragment::tight("which", Number));
        for (number, rule) in (0..).zip(&self.rules) {
            let (lines, ()) =
                routine.apart(|routine| {
                    transpiler.rule_loops(routine, &rule.clauses, &mut |transpiler, routine| {
                        let leavings = transpiler.list(routine, &self.leavings(rule))?;
                        let (mut lines, label) =
                            routine.apart(|routine| label(transpiler, routine, rule))?;
                        lines.push(notation.statement(
                            &notation.call("finish", &[search.clone(), label], Term).text,
                        ));
                        let test = notation.call("is_wanted", &[search.clone(), leavings], Truth);
                        routine.lines.extend(notation.when(&test, lines));
                        Ok(())
                    })
                })?;
            routine
                .lines
                .extend(notation.when(&which.infix("==", &notation.number(number), Truth), lines));
        }
        let search = notation.pick("s: _Search", "Search& s", "s: &mut Search").into();
        let parameters =
            [search, notation.parameter("p", Term), notation.parameter("which", Number)];
        let heading = notation.heading(
            &notation.private("apply_rule"),
            &parameters,
            notation.pick("None", "void", "()"),
        );
        transpiler.functions.push((heading, routine.lines));
        Ok(())
    }

    /// The list of what a rule leaves: each position with its count.
    fn leavings(&self, rule: &Rule) -> Vec<Segment> {
        let place = &self.fields[0].place;
        let tuple = |items: Vec<Expr>| {
            let ty = Type::tuple(items.iter().map(|item| item.ty.clone()));
            Expr::new(Kind::Tuple(items), ty, place)
        };
        let parts = rule.parts.iter().map(|part| {
            let value = |(axis, (_, ty)): (usize, &(String, Type))| match self.field_of(axis) {
                Some(field) => part.fields[field].clone(),
                None => Expr::new(Kind::Variable(axis), ty.clone(), place),
            };
            let position = tuple(self.axes.iter().enumerate().map(value).collect());
            let copies = part.copies.clone().unwrap_or(Expr::int(1, place));
            Segment::Each(part.clauses.clone(), tuple(vec![position, copies]))
        });
        parts.collect()
    }

    /// The function gives the position as the game keeps it, or an empty list if it is none.
    fn write_admitted(&self, transpiler: &mut Transpiler) -> Result<()> {
        let (notation, mut routine) = (transpiler.notation, self.unpacking(transpiler));
        let nothing = notation.statement(&format!("return {}", notation.list(Vec::new()).text));
        let insist = |routine: &mut Routine, test: Fragment| {
            let not = notation.pick("not ", "!", "!");
            let fails =
                Fragment::loose(format!("{not}{}", notation.convert(test, Truth).operand()), Truth);
            routine.lines.extend(notation.when(&fails, vec![nothing.clone()]));
        };
        for (axis, field) in
            (0..self.axes.len()).filter_map(|axis| Some((axis, self.field_of(axis)?)))
        {
            let Field { kind, ty, .. } = &self.fields[field];
            if let Some(test) = naturalness(kind, "x") {
                let test = transpiler.applied("is_natural", &test, routine.read(axis), ty)?;
                insist(&mut routine, test);
            }
            if kind.sorts() {
                let value = transpiler.applied("stored", stored(kind), routine.read(axis), ty)?;
                routine.set(notation, axis, &value);
            }
        }
        if let Some(valid) = &self.valid {
            let test = transpiler.typed(&mut routine, valid, Truth)?;
            insist(&mut routine, test);
        }
        let position = notation.list((0..self.axes.len()).map(|axis| routine.read(axis)).collect());
        transpiler.add_function(
            "admitted",
            &[notation.parameter("p", Term)],
            routine.lines,
            &position,
        );
        Ok(())
    }

    fn write_canonical(&self, transpiler: &mut Transpiler, key: Option<&Expr>) -> Result<()> {
        let (notation, mut routine) = (transpiler.notation, self.unpacking(transpiler));
        let position = match key {
            Some(key) => {
                let key = transpiler.value(&mut routine, key)?;
                let value = |axis| match self.field_of(axis) {
                    None => routine.read(axis),
                    Some(_) if self.fields.len() == 1 => key.clone(),
                    Some(field) => notation.item(key.clone(), field),
                };
                notation.list((0..self.axes.len()).map(value).collect())
            }
            None => {
                routine.lines.clear();
                notation.variable("p", Term)
            }
        };
        transpiler.add_function(
            "canonical_form",
            &[notation.parameter("p", Term)],
            routine.lines,
            &position,
        );
        Ok(())
    }
}

/// The rule, which is labelled with the variables of its loops unless it has a label.
fn labelled(rule: &RuleSyntax) -> RuleSyntax {
    let looped = rule.clauses.iter().filter_map(|clause| match clause {
        ClauseSyntax::In(pattern, _) => Some(pattern.names()),
        _ => None,
    });
    let names = looped.flatten().filter(|name| name.text != "_").flat_map(|name| {
        let value = Syntax::new(Form::Name(name.text.clone()), name.place.clone());
        [LabelPiece::Text(" ".into()), LabelPiece::Value(value)]
    });
    RuleSyntax { label: rule.label.clone().or(Some(names.skip(1).collect())), ..rule.clone() }
}

fn label(transpiler: &mut Transpiler, routine: &mut Routine, rule: &Rule) -> Result<Fragment> {
    transpiler.gather(routine, &mut |transpiler, routine, name| {
        for piece in rule.label.iter().flatten() {
            let text = match piece {
                LabelPiece::Text(text) if text.is_empty() => continue,
                LabelPiece::Text(text) => transpiler.notation.text(text),
                LabelPiece::Value(value) => {
                    let code = transpiler.value(routine, value)?;
                    transpiler.applied("shown", &shown(&value.ty, "x"), code, &value.ty)?
                }
            };
            transpiler.append(routine, name, &text);
        }
        Ok(())
    })
}
