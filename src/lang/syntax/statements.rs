//! The kinds of string that a game file or an argument holds.

use super::parser::{MOST_NESTING, Parser, too_deep};
use super::{ClauseSyntax, Define, LabelPiece, Snippet, Syntax, ambiguity};
use crate::error::Result;

/// Reads a whole expression. Several with commas between them make a tuple.
pub(crate) fn parse_expression(snippet: &Snippet) -> Result<Syntax> {
    rest_as_expression(&mut Parser::new(snippet)?)
}

fn rest_as_expression(parser: &mut Parser) -> Result<Syntax> {
    let expression = parser.bare_tuple()?;
    if !parser.at_end() {
        return Err(parser.unexpected("an operator or the end"));
    }
    ambiguity::refuse(&expression).map(|()| expression)
}

/// Reads a rule's `for`: `x in xs, y = x * x, if y < n`.
pub(crate) fn parse_clauses(snippet: &Snippet) -> Result<Vec<ClauseSyntax>> {
    let advise = |error: crate::error::Error| {
        error.with_note("a clause is like `k in 1..=n`, `k in [1, 3]`, `y = 2 * k` or `if k != 2`")
    };
    let mut parser = Parser::new(snippet)?;
    let mut clauses = Vec::new();
    while !parser.at_end() {
        if clauses.len() >= MOST_NESTING {
            return Err(too_deep(&parser.here()));
        }
        parser.eat("for");
        let pattern = if parser.eat("if") { None } else { Some(parser.pattern().map_err(advise)?) };
        let loops = pattern.is_some() && parser.eat("in");
        if pattern.is_some() && !loops && !parser.eat("=") {
            return Err(advise(parser.unexpected("`in` or `=`")));
        }
        let (value, guard) = parser.guarded()?;
        clauses.push(match pattern {
            None => ClauseSyntax::If(value),
            Some(pattern) if loops => ClauseSyntax::In(pattern, value),
            Some(pattern) => ClauseSyntax::Let(pattern, value),
        });
        clauses.extend(guard.map(ClauseSyntax::If));
        if !(parser.eat(",") || parser.at("for") || parser.at("if") || parser.at_end()) {
            return Err(parser.unexpected("`,` or the end"));
        }
    }
    clauses.iter().try_for_each(ambiguity::refuse_in_clause).map(|()| clauses)
}

/// Reads `half(x) = x / 2` or `limit = 2 * m`.
pub(crate) fn parse_define(snippet: &Snippet) -> Result<Define> {
    let mut parser = Parser::new(snippet)?;
    let mut head = || {
        let name = parser.name()?;
        let mut arguments = parser.eat("(").then(Vec::new);
        while let Some(names) = &mut arguments
            && !parser.eat(")")
        {
            names.push(parser.name()?);
            if !parser.at(")") {
                parser.expect(",")?;
            }
        }
        parser.expect("=").map(|()| (name, arguments))
    };
    let (name, arguments) = head()
        .map_err(|error| error.with_note("a define is `f(x, y) = value` or `name = value`"))?;
    Ok(Define { name, arguments, body: rest_as_expression(&mut parser)? })
}

/// Reads `take {k}`, in which `{{` and `}}` stand for braces.
pub(crate) fn parse_label(snippet: &Snippet) -> Result<Vec<LabelPiece<Syntax>>> {
    let text = snippet.text.as_str();
    let mut pieces = Vec::new();
    let mut at = 0;
    while let Some(brace) = text[at..].find(['{', '}']).map(|found| at + found) {
        let rest = &text[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            pieces.push(LabelPiece::Text(text[at..=brace].to_owned()));
            at = brace + 2;
            continue;
        }
        let close = rest.find('}').filter(|&length| length > 0).ok_or_else(|| {
            (snippet.place(brace..brace + 1).error("this brace has no partner"))
                .with_note("a value is shown as `{k}`, and a brace as `{{` or `}}`")
        })?;
        pieces.push(LabelPiece::Text(text[at..brace].to_owned()));
        pieces.push(LabelPiece::Value(parse_expression(&snippet.slice(brace + 1..brace + close))?));
        at = brace + close + 1;
    }
    pieces.push(LabelPiece::Text(text[at..].to_owned()));
    Ok(pieces)
}
