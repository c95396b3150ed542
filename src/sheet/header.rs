//! Setting a sheet's titles and header apart from its rows.

use itertools::Itertools;

use super::page::is_rule;
use super::{Cells, Labels, Row, Sheet, counts_up, is_number};
use crate::error::Result;

/// How much of a row of data each title is compared with.
const MODEL_CELLS: usize = 64;

impl<'a> Sheet<'a> {
    pub(super) fn find_header(&mut self) -> Result<()> {
        let has_value = |row: &&Row| row.iter().any(|cell| self.page.cells.is_value(cell));
        let Some(model) = self.rows.iter().rfind(has_value) else {
            let cause = "the file has only words, and should hold numbers";
            return self.rows.last().map_or(Ok(()), |row| Err(self.error(row[0], cause)));
        };
        let count = self
            .rows
            .iter()
            .take_while(|row| self.is_title(row, &model[..model.len().min(MODEL_CELLS)]))
            .count();
        let mut titles = self.rows.drain(..count).collect_vec();
        self.has_titles = count > 0;
        let indent = |row: &Row| row.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
        self.margin = self.rows.iter().map(indent).min().unwrap_or(0);
        for row in self.rows.iter_mut().chain(&mut titles) {
            row.drain(..self.margin.min(indent(row)));
        }
        let is_top = self.is_top_a_header();
        self.header = titles.pop().filter(|names| !is_top && self.names_columns(names));
        let is_said = matches!(self.options.labels, Some(Labels::Columns | Labels::Both));
        if is_top || is_said && self.header.is_none() && self.rows.len() > 1 {
            self.header = Some(self.rows.remove(0));
        } else if let Some((names, above)) = self.header.as_ref().zip(titles.last())
            && names.len() == above.len().max(2)
            && !self.is_apart(above, names)
            && (self.is_delimited() || !names.concat().contains(char::is_alphanumeric))
        {
            return Err(self.error(names[0], "this is a second header, such as units: keep one"));
        }
        let width = self.width();
        let lacks_corner = |header: &&mut Row| header.len() + 1 == width && !header[0].is_empty();
        if let Some(header) = self.header.as_mut().filter(lacks_corner) {
            header.insert(0, &header[0][..0]);
        }
        if let [.., _, above, last] = &self.rows[..]
            && (is_number(above[0]) && self.is_ruled(self.rows.len() - 2) && !self.is_ruled(0))
        {
            return Err(self.error(last[0], "this row is ruled off, as a total is: remove it"));
        }
        Ok(())
    }

    /// Whether a row is prose or names, beside a `model` of the data. One with a typo is neither.
    fn is_title(&self, row: &Row, model: &[&str]) -> bool {
        let cells = self.page.cells;
        let numbers = |row: &[&str]| row.iter().filter(|cell| cells.is_numeric(cell)).count();
        let is_word = |cell: &&str| !cell.is_empty() && !cells.is_value(cell);
        let (words, count) = (row.iter().copied().filter(is_word).count(), numbers(row));
        let is_prose = match row[..] {
            [.., last] if model.len() == 1 && is_number(last) => false,
            _ if row.len() == model.len() && (self.is_delimited() || is_word(&model[0])) => false,
            [word, _] => word.len() > 3 && model.len() != 2 && cells.is_value(model[0]),
            _ if cells.is_value(model[0]) => {
                words >= count && row.len() != model.len() || words > count
            }
            _ => words > count && count < numbers(model),
        };
        let is_unlike = !row.iter().take(MODEL_CELLS).map(is_word).eq(model.iter().map(is_word));
        match count {
            0 => words > 0 && (is_unlike || numbers(model) > 0),
            _ => is_unlike && is_word(&row[0]) && row[0] != model[0] && is_prose,
        }
    }

    /// Whether the first row labels the columns, though it has numbers.
    fn is_top_a_header(&self) -> bool {
        let [top, next, ..] = &self.rows[..] else { return false };
        let side = self.column(0).skip(1);
        let are_labels = counts_up(side.clone()) || !side.clone().any(is_number);
        let lacks_corner = top.len().max(2) + 1 == self.width()
            && (are_labels && counts_up(top.iter().copied()) || self.is_right_of(top[0], next[0]));
        lacks_corner || top[0].contains('\\') || self.is_ruled(0) && !self.is_ruled(1)
    }

    /// Whether the last title is a header.
    fn names_columns(&self, names: &Row) -> bool {
        let (first, width, cells) = (&self.rows[0], self.width(), self.page.cells);
        let end = |row: &Row| row.last().map(|cell| self.page.extent(cell).end);
        // R quotes the numbers of its rows, and pandas lines the names up with their columns.
        let has_labels = !self.column(0).any(|cell| cells.is_value(cell))
            || first.iter().take(2).map(|cell| self.page.is_quoted(cell)).eq([true, false])
            || self.is_right_of(names[0], first[0]) && end(names) == end(first);
        let fits = match names.len() {
            count if count + 1 == width => has_labels,
            count if count == width || count == first.len() => true,
            // Then a cell is missing or extra, which whoever needs columns reports.
            count => count > 1 && self.is_delimited() && !self.is_apart(names, first),
        };
        let is_ignored = matches!(cells, Cells::Integers) && names.len() > width;
        fits && !is_ignored && !names.iter().any(|name| cells.is_numeric(name))
    }

    /// Whether a blank line stands between two rows.
    pub fn is_apart(&self, row: &Row, next: &Row) -> bool {
        let mut lines = self.page.between(row, next).tuple_windows();
        lines.any(|(line, _)| line.trim_matches([' ', '\t', ',', ';']).is_empty())
    }

    /// Whether a line is drawn between this row and the next.
    fn is_ruled(&self, place: usize) -> bool {
        let pair = self.rows.get(place).zip(self.rows.get(place + 1));
        pair.is_some_and(|(row, next)| self.page.between(row, next).any(is_rule))
    }
}
