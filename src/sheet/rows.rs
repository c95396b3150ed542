//! The grammar: lines, cells and brackets, cut into rows.
//!
//! ```text
//! line    = literal | cell (separator cell)*
//! literal = [name "="] [call] "[" (literal+ | line (";" line)*) "]"
//! cell    = number | word | "quoted" | [name] "[" ... "]"
//! ```
//!
//! A CSV library would not keep each cell's place, nor know brackets or runs of spaces.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{CLOSERS, Cells, OPENERS, Sheet, is_number};
use crate::error::Result;

/// The cells of a row, without their quotes and padding.
pub(crate) type Row<'a> = SmallVec<[&'a str; 2]>;

/// What stands between a key and its value.
pub(super) const ARROWS: [&str; 7] = ["<->", "->", "=>", "→", "=", ":", "|"];
/// The functions that only wrap a list.
const CALLS: [&str; 9] =
    ["np.array", "array", "tensor", "Matrix", "matrix", "EdgeView", "rbind", "vec!", "c"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Separator {
    /// Exactly one of these, so a cell may be empty or have spaces.
    Mark(char),
    /// Any run of white space.
    Blanks,
    /// Any run of white space and commas.
    Gaps,
}

/// How a file wrote its rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Nesting {
    Lines,
    /// One list, whose line ends may mean nothing.
    List,
    /// Each in round brackets.
    Tuples,
    /// Each in other brackets, or ended by a semicolon.
    Rows,
}

/// The characters outside quotes, each with its offset and the number of brackets around it.
fn scan(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut depth, mut is_quoted, mut previous) = (0usize, false, ' ');
    text.char_indices().filter_map(move |(at, c)| {
        // The mark of `5"` opens nothing.
        is_quoted ^= c == '"' && (is_quoted || !previous.is_alphanumeric());
        previous = c;
        if is_quoted {
            return None;
        }
        let around = depth.saturating_sub(CLOSERS.contains(&c).into());
        depth = around + usize::from(OPENERS.contains(&c));
        Some((at, c, around))
    })
}

fn is_balanced(text: &str) -> bool {
    text.matches(OPENERS).count() == text.matches(CLOSERS).count()
}

fn is_arrow(cell: &str) -> bool {
    ARROWS.contains(&cell)
}

/// Cuts a line at its separators. Unless these are marks, an arrow is a cell of its own.
fn split(line: &str, separator: Separator) -> Row<'_> {
    let nests = is_balanced(line);
    let (mut row, mut start) = (Row::new(), 0);
    for (at, c, depth) in scan(line) {
        if c.is_alphanumeric() || at < start || nests && depth > 0 {
            continue;
        }
        let (before, rest) = line.split_at(at);
        let is_blank = c.is_whitespace() && !joins_thousands(before, rest);
        let arrow = || ARROWS.iter().find(|arrow| rest.starts_with(**arrow)).map(|a| a.len());
        let (is_gap, arrow) = match separator {
            Separator::Mark(mark) => (c == mark, None),
            Separator::Blanks => (is_blank, arrow().filter(|_| c == '|' || at == start)),
            Separator::Gaps => (is_blank || c == ',', arrow()),
        };
        if is_gap || arrow.is_some() {
            let keeps_empty = matches!(separator, Separator::Mark(_));
            row.extend((keeps_empty || start < at).then(|| unquoted(&line[start..at])));
            row.extend(arrow.map(|length| &rest[..length]));
            start = at + arrow.unwrap_or(c.len_utf8());
        }
    }
    row.push(unquoted(&line[start..]));
    row.truncate(row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    row
}

/// Whether `rest` starts with a no-break or thin space between a digit and three more.
fn joins_thousands(before: &str, rest: &str) -> bool {
    let after = rest.strip_prefix(['\u{a0}', '\u{202f}', '\u{2009}', '\u{2007}']);
    after.is_some_and(|after| after.bytes().take_while(u8::is_ascii_digit).count() == 3)
        && before.ends_with(|c: char| c.is_ascii_digit())
}

fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    let inside = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    let is_one = |inside: &&str| !inside.split("\"\"").any(|piece| piece.contains('"'));
    // NumPy prints `np.int64(3)`, and Markdown has `$-2$`.
    let typed = cell.strip_prefix("np.").and_then(|call| call.strip_suffix(')')?.split_once('('));
    let number = typed.map(|(_, number)| number).or(inside('$')).filter(|text| is_number(text));
    inside('"').filter(is_one).or(inside('\'')).or(number).map_or(cell, str::trim)
}

/// The name before a line's last bracket, and that bracket's offset, if it opens a literal.
fn opening(line: &str) -> Option<(&str, usize)> {
    let (at, ..) = scan(line).filter(|&(_, c, depth)| depth == 0 && OPENERS.contains(&c)).last()?;
    let before = &line[..at];
    let before = CALLS.iter().find_map(|call| before.strip_suffix(call)).unwrap_or(before).trim();
    let name = ["=", ":", "<-"].iter().find_map(|arrow| before.strip_suffix(arrow));
    let is_declared = before.contains('<') && line[at..].starts_with('{');
    let name = name.or(is_declared.then_some(before));
    let name = name.filter(|name| name.starts_with(char::is_alphabetic));
    name.or(before.is_empty().then_some(before)).map(|name| (name, at))
}

/// A list in brackets, as in `sg = array([0, 1])`.
#[derive(Clone, Copy)]
struct Literal<'a> {
    name: &'a str,
    is_round: bool,
    inside: &'a str,
}

impl<'a> Literal<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let text = text.trim_end().trim_end_matches([';', ',', '.']);
        let (unclosed, (name, at)) = (text.strip_suffix(CLOSERS)?, opening(text)?);
        let (is_round, inside) = (text[at..].starts_with('('), unclosed.get(at + 1..)?);
        // An accountant's `(5)` and R's label `[,1]` are no lists.
        let is_single = is_round && is_number(inside) && !inside.contains([',', ' ']);
        let has_items = !inside.starts_with(',') && !inside.trim().is_empty();
        (has_items && !is_single && is_balanced(text)).then_some(Self { name, is_round, inside })
    }
}

impl<'a> Sheet<'a> {
    /// Fills the sheet with the rows of its page, titles included.
    pub(super) fn cut_rows(&mut self) -> Result<()> {
        // The most that cutting one line can take, at a cell for each byte.
        let longest = self.page.text.lines().map(str::len).max().unwrap_or(0);
        let _scratch = self.budget.reserve((longest * size_of::<&str>()) as u64)?;
        let lines = if self.page.text.trim() == "[]" { Vec::new() } else { self.lines()? };
        if matches!(self.page.cells, Cells::Fractions) {
            self.separator = Separator::Blanks;
        }
        let loose = self.separator;
        self.separator = self.common_mark(&lines).unwrap_or(loose);
        // A named list is the data only if no other line is like it.
        let is_named = |line: &&&str| Literal::of(line).is_some_and(|list| !list.name.is_empty());
        let has_one_name = lines.iter().filter(is_named).take(2).count() == 1;
        for (place, &line) in lines.iter().enumerate() {
            let is_last = place + 1 == lines.len();
            match Literal::of(line).filter(|list| list.name.is_empty() || has_one_name && is_last) {
                Some(list) => self.add_literal(list, 0)?,
                None if lines.len() == 1 && is_lists(&split(line, Separator::Gaps)) => {
                    self.add_literal(Literal { name: "", is_round: false, inside: line }, 0)?;
                }
                None => match self.marked(line, self.separator) {
                    Some(row) => self.push(row)?,
                    None => self.add_loose(line, loose, false)?,
                },
            }
        }
        self.join_blocks();
        Ok(())
    }

    /// The lines that are not blank. One goes on until its quotes, and a literal's brackets, close.
    fn lines(&mut self) -> Result<Vec<&'a str>> {
        let (mut lines, mut rest) = (Vec::new(), self.page.text.as_str());
        while let Some((mut line, _)) = rest.split_once('\n') {
            self.budget.check()?;
            if line.contains(['"', '[', '(', '{']) {
                let is_literal = opening(line).is_some();
                let end =
                    scan(rest).find(|&(_, c, depth)| c == '\n' && (depth == 0 || !is_literal));
                let cause = "a quote or a bracket on this line is never closed";
                line = &rest[..end.ok_or_else(|| self.error(line, cause))?.0];
            }
            rest = &rest[line.len() + 1..];
            self.memory.grow(&mut lines, 1)?;
            lines.extend(line.contains(|c: char| !c.is_whitespace() && c != ',').then_some(line));
        }
        Ok(lines)
    }

    /// The mark that suits most of the first and last lines, if one suits as many as none does.
    fn common_mark(&self, lines: &[&'a str]) -> Option<Separator> {
        let marks =
            [if self.page.is_latex { '&' } else { '|' }, '\t', ';', ','].map(Separator::Mark);
        let vote = |&line: &&'a str| {
            let line = line.trim_end_matches([';', ' ']);
            let cuts_out_value = |row: Row| {
                row.iter().any(|cell| self.page.cells.is_value(cell))
                    && (row.len() > 1 || !row[0].ends_with(',') && line.ends_with(','))
            };
            let mark =
                marks.into_iter().find(|&mark| self.marked(line, mark).is_some_and(cuts_out_value));
            let cells = split(line, Separator::Gaps);
            let values = cells.iter().filter(|cell| self.page.cells.is_value(cell)).count();
            (mark.is_some() || cells.len() > 1 && 2 * values > cells.len()).then_some(mark)
        };
        let sample = lines.iter().take(50).chain(lines.iter().skip(50).rev().take(50));
        let mut votes = sample.filter_map(vote).counts();
        // Numbers typed by hand are lined up with tabs on one line and spaces on the next.
        if votes.contains_key(&None) {
            votes.remove(&Some(Separator::Mark('\t')));
        }
        let choices = [None].into_iter().chain(marks.into_iter().rev().map(Some));
        choices.filter(|mark| votes.contains_key(mark)).max_by_key(|mark| votes[mark]).flatten()
    }

    /// The cells between marks, unless that leaves several values in one.
    fn marked(&self, line: &'a str, separator: Separator) -> Option<Row<'a>> {
        let Separator::Mark(mark) = separator else { return None };
        let line = if mark == ';' { line } else { line.trim_end().trim_end_matches(';') };
        let (row, cells) = (split(line, separator), self.page.cells);
        let is_several = |cell: &&str| {
            if cell.bytes().all(|byte| byte.is_ascii_alphanumeric()) || is_number(cell) {
                return false;
            }
            let pieces = split(cell, Separator::Gaps);
            let is_quoted = self.page.is_quoted(cell);
            let has_key = !matches!(cells, Cells::Fractions) && pieces.iter().any(|p| is_arrow(p));
            let is_pair = matches!(cells, Cells::Fractions) && row.len() > 1 && cell.contains(',');
            !is_quoted
                && !is_pair
                && (has_key || pieces.len() > 1 && pieces.iter().all(|piece| cells.is_value(piece)))
        };
        let is_padding = match mark {
            '|' => line.matches('|').count() < 2,
            _ => mark == '\t' && line.contains(",\t"),
        };
        // After the first name of a header, one may be like `Bob wins` or `sg == 0`.
        let has_number = row.iter().any(|cell| cells.is_numeric(cell));
        let mut suspects = row.iter().take(if has_number { row.len() } else { 1 });
        (!is_padding && !suspects.any(is_several) && !is_lists(&row)).then_some(row)
    }

    /// Adds a row without its arrows.
    fn push(&mut self, mut row: Row<'a>) -> Result<()> {
        self.budget.check()?;
        let Some(first) = row.first().copied() else { return Ok(()) };
        self.keys = row
            .iter()
            .rposition(|cell| is_arrow(cell))
            .map(|last| row[..last].iter().filter(|cell| !is_arrow(cell)).count());
        row[0] = if is_arrow(first) { &first[..0] } else { first };
        row.retain(|cell| !is_arrow(cell));
        self.memory.grow(&mut self.rows, 1)?;
        if row.spilled() {
            self.memory.add((row.capacity() * size_of::<&str>()) as u64)?;
        }
        self.rows.push(row);
        Ok(())
    }

    /// Adds a row for each part that a semicolon or a line ends, and for each `key: value`.
    fn add_loose(&mut self, text: &'a str, separator: Separator, is_map: bool) -> Result<()> {
        let is_end = |&(_, c, depth): &(usize, char, usize)| depth == 0 && matches!(c, ';' | '\n');
        let mut start = 0;
        for end in scan(text).filter(is_end).map(|(at, ..)| at).chain([text.len()]) {
            let row = split(&text[start..end], separator);
            if !row.is_empty() && text[..start].ends_with(';') {
                self.nesting = Nesting::Rows;
            }
            start = end + 1;
            let is_key = |key| is_map || row.len() == 3 || self.page.cells.is_numeric(key);
            let is_pair = |cells: &[&'a str]| matches!(*cells, [key, arrow, _] if is_arrow(arrow) && is_key(key));
            if !row.chunks(3).all(is_pair) {
                self.push(row)?;
                continue;
            }
            for pair in row.chunks(3) {
                let items = Literal::of(pair[2]).map(|list| split(list.inside, Separator::Gaps));
                let items = items.unwrap_or_else(|| pair[2..].into());
                self.push(pair[..2].iter().copied().chain(items).collect())?;
            }
        }
        Ok(())
    }

    fn add_literal(&mut self, list: Literal<'a>, depth: usize) -> Result<()> {
        let _scratch = self.budget.reserve((list.inside.len() * size_of::<&str>()) as u64)?;
        self.name = self.name.or(Some(list.name).filter(|name| !name.is_empty()));
        let items = split(list.inside, Separator::Gaps);
        let (name, inner) = match items[..] {
            [inner] | [inner, "dtype" | "shape", "=", ..] if list.is_round => (list.name, inner),
            [name, ":", inner] if !is_number(name) => (name, inner),
            ["columns", ":", names, "rows" | "data", ":", inner] => {
                self.add_loose(
                    Literal::of(names).map_or(names, |names| names.inside),
                    Separator::Gaps,
                    false,
                )?;
                ("", inner)
            }
            _ => ("", ""),
        };
        if let Some(inner) = Literal::of(inner).filter(|_| depth < 3) {
            return self.add_literal(Literal { name, ..inner }, depth + 1);
        }
        let rows = |list: Literal| if list.is_round { Nesting::Tuples } else { Nesting::Rows };
        if let Some(lists) = items.iter().map(|item| Literal::of(item)).collect::<Option<Vec<_>>>()
        {
            if self.nesting != Nesting::Lines && !self.rows.is_empty() {
                return Err(self.error(list.inside, "this is a second list of rows: keep one"));
            }
            return lists.into_iter().try_for_each(|row| {
                self.nesting = rows(row);
                self.push(split(row.inside, Separator::Gaps))
            });
        }
        self.nesting = if self.nesting == Nesting::Lines { Nesting::List } else { rows(list) };
        self.add_loose(list.inside, Separator::Gaps, true)
    }

    /// Puts side by side the blocks of columns that MATLAB and R print, without R's own indices.
    fn join_blocks(&mut self) {
        let starts_block = |row: &Row| match row[..] {
            ["Columns", _, "through" | "and", _] | ["Column", _] => true,
            _ => row[0].starts_with("[,"),
        };
        if let Some(first) = self.rows.iter().position(starts_block) {
            let mut place = first;
            for mut row in self.rows.split_off(first) {
                if starts_block(&row) {
                    place = first;
                    continue;
                }
                if row.len() > 1 && row[0].ends_with(",]") {
                    row.remove(0);
                }
                match self.rows.get_mut(place) {
                    Some(begun) => begun.extend(row),
                    None => self.rows.push(row),
                }
                place += 1;
            }
            self.nesting = if place - first > 1 { Nesting::Rows } else { Nesting::List };
        }
        let first = self.rows.iter().position(|row| row.len() > 2 && row[0] == "[1]");
        let Some(vector) = first.map(|first| &mut self.rows[first..]) else { return };
        let mut next = 1;
        let is_numbered = |row: &Row| {
            let index = next;
            next += row.len() - 1;
            row.len() > 1 && row[0] == format!("[{index}]")
        };
        if vector.iter().all(is_numbered) {
            vector.iter_mut().for_each(|row| _ = row.remove(0));
            self.nesting = Nesting::List;
        }
    }
}

fn is_lists(row: &Row) -> bool {
    row.len() > 1 && row.iter().all(|cell| cell.starts_with(OPENERS) && Literal::of(cell).is_some())
}
