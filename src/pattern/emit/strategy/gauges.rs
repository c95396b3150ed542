//! The numbers in a law that guide the guesses at a move.
//!
//! A *gauge* is the difference between the sides of a comparison in the law, and a winning move
//! often makes one zero. A *hint* is any other number that the law computes. They decide only which
//! moves are tried first, so one that cannot be written is left out.

use itertools::Itertools;

use super::notation::Fragment;
use super::notation::FragmentType::{Number, Term};
use super::transpiler::Transpiler;
use crate::error::Result;
use crate::lang::Type;
use crate::lang::syntax::{Form, Snippet, Syntax, parse_expression};

const MOST_GAUGES: usize = 4;
const MOST_HINTS: usize = 10;
/// The most letters of the text of either.
const LONGEST: usize = 200;

/// Writes `measured(p, which)`, whose first numbers are the gauges. It gives how many those are,
/// and how many there are in all.
pub(super) fn write(
    transpiler: &mut Transpiler,
    claims: &[String],
    axes: &[(String, Type)],
) -> Result<(usize, usize)> {
    let (mut gauges, mut hints) =
        (Vec::new(), axes.iter().map(|axis| axis.0.clone()).collect_vec());
    for claim in
        claims.iter().filter_map(|text| parse_expression(&Snippet::alone("law", text)).ok())
    {
        claim.walk(&mut |part| match &part.form {
            Form::Compare(first, links) => {
                let sides = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
                let sides = sides.map(source_of).collect_vec();
                gauges
                    .extend(sides.windows(2).map(|pair| format!("({}) - ({})", pair[0], pair[1])));
            }
            Form::Call(..) | Form::Binary(..) | Form::Index(..) => hints.push(source_of(part)),
            _ => {}
        });
    }
    let notation = transpiler.notation;
    let args =
        (0..axes.len()).map(|axis| notation.item(notation.variable("p", Term), axis)).collect_vec();
    let library = transpiler.library.clone();
    let usable = |sources: Vec<String>, most| {
        let is_usable = |source: &String| {
            let is_number = library
                .check(source, axes)
                .is_ok_and(|(_, body)| body.ty == Type::Int && body.as_constant().is_none());
            is_number && transpiler.clone().call_source("trial", source, axes, &args).is_ok()
        };
        let short = sources.into_iter().filter(|source| source.len() <= LONGEST).unique();
        short.filter(is_usable).take(if transpiler.has_long_loops { most } else { 0 }).collect_vec()
    };
    let (gauges, hints) = (usable(gauges, MOST_GAUGES), usable(hints, MOST_HINTS));
    let mut lines = Vec::new();
    for (which, source) in (0..).zip(gauges.iter().chain(&hints)) {
        let value = transpiler.call_source("measure", source, axes, &args)?;
        let test = Fragment::tight(format!("which == {which}"), Number);
        lines.extend(
            notation.when(&test, vec![notation.statement(&format!("return {}", value.text))]),
        );
    }
    let parameters = [notation.parameter("p", Term), notation.parameter("which", Number)];
    transpiler.add_function("measured", &parameters, lines, &notation.number(0));
    Ok((gauges.len(), gauges.len() + hints.len()))
}

/// The text of an expression, with the brackets that its span may leave open at either end.
fn source_of(syntax: &Syntax) -> String {
    let text = syntax.place.text();
    let steps = text.chars().map(|letter| i32::from(letter == '(') - i32::from(letter == ')'));
    let (end, least) =
        steps.fold((0, 0), |(depth, least), step| (depth + step, least.min(depth + step)));
    format!("{}{text}{}", "(".repeat(-least as usize), ")".repeat((end - least) as usize))
}
