//! Lines that give each value its index: `sg[3] = 2`, `g(1, 2): 3`, `3 -> 2`, `n=3 sg=2`, or a
//! Python dictionary.

use itertools::Itertools;

use super::{Contents, worded_entry};
use crate::game::{Budget, Error, Result};
use crate::lang::Value;
use crate::table::Entry;
use crate::text::{Source, Span};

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
struct Line<'a> {
    names: Vec<&'a str>,
    cells: Vec<(Vec<Value>, Entry)>,
}

impl Line<'_> {
    fn shape(&self) -> (&[&str], usize) {
        (&self.names, self.cells[0].0.len())
    }
}

/// `None` unless most lines of the text are of this kind. Lines above the first are its title.
pub(super) fn read(name: &str, text: &str, budget: &Budget) -> Result<Option<Contents>> {
    let lines = text
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim_start().starts_with('#') && !tokens(line).is_empty());
    let parsed = lines
        .take_while(|_| budget.check().is_ok())
        .map(|(place, line)| (place, line, parse(&tokens(line))))
        .collect_vec();
    budget.check()?;
    let known = parsed.iter().filter_map(|(.., line)| line.as_ref()).collect_vec();
    let Some(model) = known.get(known.len() / 2) else { return Ok(None) };
    let is_like =
        |line: &Option<Line>| line.as_ref().is_some_and(|line| line.shape() == model.shape());
    let has_digits = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
    let unlike = parsed.iter().filter(|(_, text, line)| !is_like(line) && has_digits(text)).count();
    if known.iter().map(|line| line.cells.len()).sum::<usize>() <= unlike.max(1) {
        return Ok(None);
    }
    let is_title = |&(_, text, line): &&(usize, &str, Option<Line>)| {
        !is_like(line) && !tokens(text).contains(&Token::Faulty)
    };
    let mut cells = Vec::new();
    for (place, line, parsed) in parsed.iter().skip_while(is_title) {
        let Some(parsed) = parsed.as_ref().filter(|_| is_like(parsed)) else {
            let start = line.as_ptr() as usize - text.as_ptr() as usize;
            let cause = format!(
                "line {} is not an index with a whole number, as the others are",
                place + 1
            );
            return Err(Error::bad_input(cause)
                .at(&Source::new(name, text), Span::new(start, start + line.len())));
        };
        cells.extend_from_slice(&parsed.cells);
    }
    Ok(Some(Contents::Points(model.names.iter().map(|&name| name.into()).collect(), cells)))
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

fn parse<'a>(tokens: &[Token<'a>]) -> Option<Line<'a>> {
    let entry = |token: &Token| match *token {
        Token::Number(number) => Some(Entry::Number(number)),
        Token::Word(word) => worded_entry(word),
        _ => None,
    };
    let (mut line, mut point) = (Line { names: Vec::new(), cells: Vec::new() }, Vec::new());
    let mut rest = tokens;
    loop {
        rest = match rest {
            [] => break,
            [Token::Word(name), Token::Gives, Token::Number(at), more @ ..]
                if more.contains(&Token::Gives) && line.cells.is_empty() =>
            {
                line.names.push(name);
                point.push(Value::Int(*at));
                more
            }
            [Token::Number(at), more @ ..] if point.len() < 8 => {
                point.push(Value::Int(*at));
                more
            }
            [Token::Word(_), more @ ..] => more,
            [Token::Gives, Token::Word(_), more @ ..] if more.first() == Some(&Token::Gives) => {
                more
            }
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
