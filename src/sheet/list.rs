//! A sheet as a list of numbers or of rows, without a contest's counts or the rows' numbers.

use itertools::Itertools;

use super::numeral::is_grouped;
use super::{Labels, Nesting, OPENERS, ReadChoice, Row, Separator, Sheet, counts_up, is_number};
use crate::error::Result;

impl<'a> Sheet<'a> {
    /// Every cell that is an item of one list.
    pub fn items(&mut self) -> Result<Vec<&'a str>> {
        self.remove_item_labels()?;
        if self.separator == Separator::Mark('\t') {
            self.rows.iter_mut().for_each(|row| row.retain(|cell| !cell.is_empty()));
            self.rows.retain(|row| !row.is_empty());
        }
        self.refuse_thousands()?;
        if let [first, .., last] = &self.rows[..]
            && (self.options.labels != Some(Labels::None) && self.nesting != Nesting::List)
            && (2..=first.len()).contains(&last.len())
            && self.rows.iter().dropping_back(1).all(|row| row.len() == first.len())
        {
            let (is_open, is_numbered) = (self.options.labels.is_none(), counts_up(self.column(0)));
            if is_numbered && self.options.labels == Some(Labels::Rows) {
                return Err(self.error(first[0], "this column may be labels too: keep only one"));
            }
            let is_named = self.header.is_some() || !is_number(first[0]);
            if is_open && (is_named || first.len() == 2 || is_numbered || self.is_folded()) {
                let cause = format!("it has {} columns, and the first may be labels", first.len());
                return Err(self.labels_doubt(cause, Labels::Rows));
            }
            if is_open && self.has_ruler() {
                return Err(self.labels_doubt("this row may number the columns", Labels::Columns));
            }
        }
        self.remove_counts(1)?;
        Ok(self.rows.iter().flatten().copied().collect())
    }

    /// Takes out the labels of a list's items. One that ends in an arrow may have several cells.
    fn remove_item_labels(&mut self) -> Result<()> {
        self.remove_remarks();
        let (page, keys) = (self.page, self.keys.unwrap_or(0));
        let is_named = |row: &Row| {
            let is_word = row[0].starts_with(char::is_alphabetic) && !page.cells.is_value(row[0]);
            is_word && row.len() == keys.max(1) + 1
        };
        let is_open = self.options.labels.is_none();
        let are_named = is_open && self.rows.len() > 1 && self.rows.iter().all(is_named);
        if !are_named && !self.has_row_labels() {
            let doubt = || self.labels_doubt("the keys may be labels", Labels::Rows);
            let has_keys = keys > 0 && self.column(0).any(is_number);
            return if is_open && has_keys { Err(doubt()) } else { Ok(()) };
        }
        if let Some(cell) = self.summary(true) {
            let cause = "this row may be a summary: remove it, or label it like the others";
            return Err(self.error(cell, cause));
        }
        for row in self.rows.iter_mut().filter(|row| row.len() > 1) {
            let key = row.windows(2).position(|pair| keys > 1 && page.has_arrow(pair[0], pair[1]));
            row.drain(..=key.unwrap_or(0));
        }
        Ok(())
    }

    /// Keeps the rows of a list of lists, each of which has `width` cells if that is fixed.
    pub fn keep_rows(&mut self, width: Option<usize>) -> Result<()> {
        self.remove_row_labels();
        let [first, below @ ..] = &self.rows[..] else { return Ok(()) };
        let is_plain = self.nesting == Nesting::Lines && self.header.is_none();
        let counts_rows = is_plain && first.len() <= 3 && has(first, below.len().max(1));
        let is_header = match width {
            Some(2) if first.len() == 2 => self.opens_with_sizes().filter(|is| !is),
            Some(width) if first.len() != width => Some(counts_rows),
            _ => (!counts_rows).then_some(false),
        };
        self.take_header(is_header, "the number of rows")?;
        let may_be_counted = is_plain && width.is_none() && self.options.labels.is_none();
        if may_be_counted && self.width() > 1 && self.rows.iter().all(is_counted) {
            return Err(self.labels_doubt("each row may open with its count", Labels::Rows));
        }
        Ok(())
    }

    /// Takes out a last column of words under its name. Letters like `x` may stand for numbers.
    pub fn remove_remarks(&mut self) {
        let last = self.header.as_ref().map_or(0, |names| names.len() - 1);
        let is_remark = |cell: &str| {
            let is_number = cell.contains(char::is_numeric) || self.page.cells.is_value(cell);
            !is_number && !(1..=2).contains(&cell.len())
        };
        if last > 0 && self.width() == last + 1 && self.column(last).all(is_remark) {
            self.rows.iter_mut().chain(&mut self.header).for_each(|row| row.truncate(last));
        }
    }

    /// Takes out the rows' numbers and remarks.
    pub fn remove_row_labels(&mut self) {
        self.remove_remarks();
        if self.has_row_labels() {
            self.rows.iter_mut().filter(|row| row.len() > 1).for_each(|row| _ = row.remove(0));
        }
    }

    /// Whether one row numbers the other, and is not the first half of the same count.
    pub fn has_ruler(&self) -> bool {
        let [top, next] = &self.rows[..] else { return false };
        let goes_on = counts_up(top.iter().chain(&next[..1]).copied());
        top.len() == next.len() && counts_up(top.iter().copied()) && !goes_on
    }

    /// Takes out a grid's first line if that is its size: `n`, or `rows columns`.
    pub fn remove_size(&mut self) -> Result<()> {
        let seen = match self.has_size(self.rows.len() - 1) {
            true if self.rows[0].len() == self.rows[1].len() => {
                (self.rows.len() == 2).then_some(false)
            }
            has_size => Some(has_size),
        };
        self.take_header(seen, "the size of the table").map(drop)
    }

    /// Whether the first row gives this height, and the width of the rows below it.
    pub fn has_size(&self, height: usize) -> bool {
        let [top, next, ..] = &self.rows[..] else { return false };
        let is_even = self.rows[1..].iter().all(|row| row.len() == next.len());
        let is_size = match top[..] {
            [size] => height > 1 && height == next.len() && has(&[size], height),
            [rows, columns] => has(&[rows], height) && has(&[columns], next.len()),
            _ => false,
        };
        is_size && is_even && self.nesting == Nesting::Lines
    }

    /// Whether each row starts with the index of its first value.
    pub fn is_folded(&self) -> bool {
        let index = |row: &Row| row[0].trim_end_matches('+').parse::<i64>().ok();
        let follows = |(row, next): (&Row, &Row)| {
            let step = index(next).zip(index(row)).and_then(|(next, at)| next.checked_sub(at));
            row.len() > 2 && step == Some(row.len() as i64 - 1)
        };
        self.rows.len() > 1 && self.rows.iter().tuple_windows().all(follows)
    }

    /// Takes out the first row if it is a header: as the user says, or else as `seen`. Where that
    /// is `None` the row may hold `what`, and the file is refused.
    pub fn take_header(&mut self, seen: Option<bool>, what: &str) -> Result<Option<Row<'a>>> {
        // The user may mean the words above the numbers.
        let said = self.options.header.filter(|_| seen != Some(false) || !self.has_titles);
        let is_header = said.or(seen).ok_or_else(|| {
            let cause = format!("this is ambiguous: the first line may hold {what}");
            let flags =
                [("it is a header", ReadChoice::Header(true)), ("not", ReadChoice::Header(false))];
            self.doubt(self.rows[0][0], cause, &flags)
        })?;
        Ok((is_header && !self.rows.is_empty()).then(|| self.rows.remove(0)))
    }

    /// Takes out a contest's counts before a sequence of at least `least` values.
    pub fn remove_counts(&mut self, least: usize) -> Result<()> {
        let opening = self.opening_count(least);
        let seen = opening.is_none().then_some(false);
        let Some(mut counts) = self.take_header(seen, "a count")? else { return Ok(()) };
        let items = counts.drain(opening.unwrap_or(counts.len())..).collect::<Row>();
        self.rows.splice(..0, (!items.is_empty()).then_some(items));
        let rest = self.rows.iter().map(Row::len).sum();
        match self.opening_count(1).filter(|_| opening.is_some() && !has(&counts, rest)) {
            Some(opening) if counts[..] == ["1"] => _ = self.rows[0].drain(..opening),
            Some(_) => return Err(self.error(self.rows[0][0], "of several tests, keep one")),
            None => {}
        }
        self.rows.retain(|row| !row.is_empty());
        Ok(())
    }

    /// How many cells of the first row may be a count, with what goes with it, as in `n k`.
    fn opening_count(&self, least: usize) -> Option<usize> {
        let (first, below) = self.rows.split_first()?;
        let rest = below.iter().map(Row::len).sum::<usize>();
        let is_spaced = !self.is_delimited() || self.separator == Separator::Mark('\t');
        let may_count = match first.len() {
            1 if self.nesting == Nesting::List => {
                !self.page.text[..self.page.offset(first[0])].contains(OPENERS) && below.len() == 1
            }
            1 => self.header.is_none() && self.nesting == Nesting::Lines,
            _ => is_spaced && self.nesting == Nesting::Lines,
        };
        let is_short =
            first.len() <= 3 && below.first().is_some_and(|row| row.len() != first.len());
        let stands_out =
            first.len() == 1 && least == 1 && below.iter().take(2).any(|row| row.len() > 1);
        match rest + first.len() - 1 {
            others if !may_count || others < least => None,
            others if has(&first[..1], others) => Some(1),
            _ if is_short && has(first, rest) || stands_out => Some(first.len()),
            _ => self.rows.iter().all(is_counted).then_some(1),
        }
    }

    /// Refuses `1,500` or `1 500`, where all the rows of several cells may be such numbers.
    pub fn refuse_thousands(&self) -> Result<()> {
        let line = |row: &Row| &self.page.text[self.page.span(row)];
        let is_one = |text: &str| is_grouped(text.trim_start_matches('-'), ',');
        let are_several = |line: &str| {
            line.contains(',') && line.contains(' ') && line.split_whitespace().all(is_one)
        };
        let lines = self.rows.iter().filter(|row| row.len() > 1).map(line).collect_vec();
        let is_cut = |line| are_several(line) || self.rows.len() > 1 && is_one(line);
        // A count above one row is far likelier to be a contest's.
        let is_contest = matches!(&self.rows[..], [count, row] if has(count, row.len()));
        let is_doubtful = !is_contest && self.nesting == Nesting::Lines;
        match lines.first().filter(|_| is_doubtful && lines.iter().copied().all(is_cut)) {
            Some(line) => Err(self.thousands(line)),
            None => Ok(()),
        }
    }

    /// Whether the first row is `n m`, as far as the pairs below it tell, and `None` if in doubt.
    pub fn opens_with_sizes(&self) -> Option<bool> {
        let number = |cell: &&str| cell.parse::<usize>().ok();
        let (first, below) = self.rows.split_first()?;
        let Some((order, size)) = first.iter().filter_map(number).collect_tuple() else {
            return Some(false);
        };
        let (count, has_names) = (below.len(), self.header.is_some());
        let is_bare = self.nesting == Nesting::Lines && !(has_names && self.is_delimited());
        match below.iter().flatten().filter_map(number).max().filter(|_| is_bare) {
            Some(top) if top <= order => (size == count && !has_names).then_some(true),
            Some(top) if count > 2 && size == count && top - 1 == order => None,
            Some(top) if count > 2 && order == count && top <= size => None,
            _ => Some(false),
        }
    }
}

fn has(cells: &[&str], count: usize) -> bool {
    cells.iter().any(|cell| cell.parse() == Ok(count))
}

fn is_counted(row: &Row) -> bool {
    has(&row[..1], row.len() - 1)
}
