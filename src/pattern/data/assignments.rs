//! Lines that give each value its index: `sg[3] = 2`, `g(1, 2): 3`, `3 -> 2`, `n=3 sg=2`, or a
//! Python dictionary.

use itertools::Itertools;

use super::datum::{Datum, Meaning};
use super::{Points, faulty_line};
use crate::game::{Budget, Result};
use crate::lang::Value;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Number(i64),
    Word(&'a str),
    /// `=`, `:` or an arrow.
    Gives,
    /// Something that starts like a number and is not a whole one.
    Faulty,
}

/// What one line says.
#[derive(Default)]
struct Line<'a> {
    names: Vec<&'a str>,
    /// The name of the values, as the `sg` of `sg[3] = 2`.
    heading: Option<&'a str>,
    cells: Vec<(Vec<Value>, Datum)>,
    unused: Vec<&'a str>,
}

impl Line<'_> {
    fn shape(&self) -> (&[&str], usize) {
        (&self.names, self.cells[0].0.len())
    }
}

/// `None` unless most lines of the text are of this kind. Lines above the first are its title.
pub(super) fn read(name: &str, text: &str, budget: &Budget) -> Result<Option<Points>> {
    let lines =
        text.lines().filter(|line| !line.trim_start().starts_with('#') && !tokens(line).is_empty());
    let parsed = lines
        .take_while(|_| budget.check().is_ok())
        .map(|line| (line, parse(&tokens(line))))
        .collect_vec();
    budget.check()?;
    let known = parsed.iter().filter_map(|(_, line)| line.as_ref()).collect_vec();
    let Some(model) = known.get(known.len() / 2) else { return Ok(None) };
    let is_like =
        |line: &Option<Line>| line.as_ref().is_some_and(|line| line.shape() == model.shape());
    let has_digits = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
    let unlike = parsed.iter().filter(|(text, line)| !is_like(line) && has_digits(text)).count();
    if known.iter().map(|line| line.cells.len()).sum::<usize>() <= unlike.max(1) {
        return Ok(None);
    }
    let is_title = |&(text, line): &&(&str, Option<Line>)| {
        !is_like(line) && !tokens(text).contains(&Token::Faulty)
    };
    let mut cells = Vec::new();
    for (line, parsed) in parsed.iter().skip_while(is_title) {
        let parsed = (parsed.as_ref().filter(|_| is_like(parsed)))
            .ok_or_else(|| faulty_line(name, text, line, "an index with a whole number"))?;
        cells.extend_from_slice(&parsed.cells);
    }
    let [axes, unused] =
        [&model.names, &model.unused].map(|names| names.iter().map(|&name| name.into()).collect());
    Ok(Some(Points { axes, heading: model.heading.map(String::from), cells, unused }))
}

fn tokens(line: &str) -> Vec<Token<'_>> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_.-+/".contains(letter);
    let (mut tokens, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let length = match rest.find(|letter| !is_plain(letter)).unwrap_or(rest.len()) {
            _ if rest.starts_with("->") => 2,
            0 => first.len_utf8(),
            end => end - usize::from(rest[..end].ends_with('-') && rest[end..].starts_with('>')),
        };
        let (piece, after) = rest.split_at(length);
        rest = after;
        match piece {
            "=" | ":" | "->" | "→" if tokens.last() != Some(&Token::Gives) => {
                tokens.push(Token::Gives)
            }
            _ if first.is_alphabetic() => tokens.push(Token::Word(piece)),
            _ if piece.contains(char::is_numeric) => {
                tokens.push(piece.parse().map_or(Token::Faulty, Token::Number))
            }
            _ => {}
        }
    }
    tokens
}

fn entry(token: &Token) -> Option<Datum> {
    match *token {
        Token::Number(number) => Some(Datum::Number(number)),
        Token::Word(word) => Datum::of_word(word),
        _ => None,
    }
}

/// Named fields, of which one is named like values: `n=3 sg=0 moves=2`. The axes are those before
/// it, or if it is the first, those after it.
fn record<'a>(tokens: &[Token<'a>]) -> Option<Line<'a>> {
    let field = |tokens: &[Token<'a>]| match *tokens {
        [Token::Word(name), Token::Gives, value] => Some((name, value)),
        _ => None,
    };
    let mut fields = tokens.chunks(3).map(field).collect::<Option<Vec<_>>>()?;
    let place = fields.iter().position(|(name, _)| Meaning::of(name).is_some())?;
    let (heading, value) = fields.remove(place);
    let (mut line, mut point) = (Line { heading: Some(heading), ..Line::default() }, Vec::new());
    for (at, (name, token)) in fields.into_iter().enumerate() {
        if (place == 0 || at < place) && Meaning::of(name).is_none() {
            line.names.push(name);
            point.push(Value::Int(entry(&token)?.number()?));
        } else {
            line.unused.push(name);
        }
    }
    line.cells.push((point, entry(&value)?));
    (!line.names.is_empty() && line.names.iter().all(|name| !line.unused.contains(name)))
        .then_some(line)
}

fn parse<'a>(tokens: &[Token<'a>]) -> Option<Line<'a>> {
    if let Some(line) = record(tokens) {
        return Some(line);
    }
    let (mut line, mut point) = (Line::default(), Vec::new());
    let ends_in_outcome =
        matches!(tokens.last(), Some(Token::Word(word)) if Datum::of_word(word).is_some());
    let mut rest = tokens;
    loop {
        rest = match rest {
            [] => break,
            [Token::Word(name), Token::Gives, Token::Number(at), more @ ..]
                if (more.contains(&Token::Gives) || ends_in_outcome) && line.cells.is_empty() =>
            {
                line.names.push(name);
                point.push(Value::Int(*at));
                more
            }
            [Token::Number(at), more @ ..] if point.len() < 8 => {
                point.push(Value::Int(*at));
                more
            }
            // As in `n = 3 is losing`.
            [Token::Word(word)] if !point.is_empty() && !line.names.is_empty() => {
                line.cells.push((std::mem::take(&mut point), Datum::of_word(word)?));
                &[]
            }
            [Token::Word(name), more @ ..] => {
                line.heading = Some(name);
                more
            }
            [Token::Gives, more @ ..] if matches!(more, [Token::Word(_), Token::Gives, ..]) => more,
            [Token::Gives, more @ ..] if point.is_empty() => more,
            [Token::Gives, value, more @ ..] => {
                line.cells.push((std::mem::take(&mut point), entry(value)?));
                more
            }
            _ => return None,
        };
    }
    let is_even = line.cells.iter().map(|(point, _)| point.len()).all_equal();
    (point.is_empty() && !line.cells.is_empty() && is_even).then_some(line)
}
