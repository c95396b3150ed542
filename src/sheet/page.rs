//! A file's text with its comments and markup blanked out, so that all else keeps its place.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use super::numeral::{is_failure, is_number};
use super::rows::ARROWS;
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Result};
use crate::text::{Source, Span};

pub(crate) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(crate) const CLOSERS: [char; 3] = [']', ')', '}'];

/// What the cells of a file hold.
#[derive(Clone, Copy)]
pub(crate) enum Cells {
    /// Whole numbers, with no labels that a comment could pass for.
    Integers,
    /// Whole numbers, and the words that this accepts.
    Entries(fn(&str) -> bool),
    /// Any numbers. A comma may be a decimal mark.
    Fractions,
}

impl Cells {
    /// Whether a cell is a value or a position, or a failed attempt at one, and so is no name.
    pub fn is_value(self, cell: &str) -> bool {
        self.is_numeric(cell) || matches!(self, Self::Entries(is_word) if is_word(cell))
    }

    pub fn is_numeric(self, cell: &str) -> bool {
        let inside = cell.find(OPENERS).filter(|_| cell.ends_with(CLOSERS)).map(|at| &cell[at..]);
        let is_list = |inside: &str| {
            let mut words = inside.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty());
            words.all(|word| word.to_lowercase().parse::<bool>().is_ok())
        };
        let digits =
            cell.trim_start_matches(['-', '−', '–', '－', '+', '＋', '.', '$', '€', '£', '¥']);
        // A choice may be called `1st` or `2 fingers`.
        let is_name =
            matches!(self, Self::Fractions) && cell.matches(char::is_alphabetic).count() > 1;
        !is_name && (digits.starts_with(char::is_numeric) || inside.is_some_and(is_list))
            || is_failure(cell)
    }
}

/// Other programs' own formats, each known by the start of a line.
const FOREIGN: [(&str, &[&str]); 10] = [
    ("a DIMACS or PACE graph", &["p edge", "p col ", "p sp ", "p tw ", "p td ", "p ds ", "p cep "]),
    ("a Matrix Market file", &["%%MatrixMarket"]),
    ("a Pajek network", &["*Vertices", "*vertices"]),
    ("a GML graph", &["graph [", "node [", "Creator \""]),
    ("XML, such as GraphML or GEXF", &["<?xml", "<graphml", "<gexf"]),
    ("a Graphviz DOT graph", &["graph {", "digraph ", "strict graph", "strict digraph"]),
    ("nauty's sparse6 or digraph6, and not graph6", &[">>sparse6<<", ">>digraph6<<"]),
    ("a Gambit game (an NFG or EFG file)", &["NFG 1 ", "EFG 2 "]),
    ("in the OEIS internal format, and not a b-file", &["%S "]),
    ("MATLAB's rounded display, with a scale factor", &["1.0e+0", "1.0e-0"]),
];

/// Markup that says nothing of the values, and what is left of it.
const MARKDOWN: [(&str, &str); 3] = [("**", ""), ("`", ""), ("│", "|")];
const LATEX: [(&str, &str); 16] = [
    (r"\\", ";\n"),
    (r"\[", ""),
    (r"\]", ""),
    (r"\textbackslash{}", r"\"),
    (r"\backslash", r"\"),
    (r"\textbf", ""),
    (r"\mathbf", ""),
    (r"\hline", ""),
    (r"\toprule", ""),
    (r"\midrule", ""),
    (r"\bottomrule", ""),
    (r"\medskip", ""),
    ("$-$", "-"),
    ("$", ""),
    ("{", ""),
    ("}", ""),
];

/// The text of a file. Every cell is a slice of `text`, and so knows its place.
pub(crate) struct Page {
    pub(super) source: Arc<Source>,
    pub(super) text: String,
    pub cells: Cells,
    pub(super) is_latex: bool,
    _memory: Reservation,
}

impl Page {
    /// Messages call the text `name`.
    pub fn new(name: &str, text: &str, cells: Cells, budget: &Budget) -> Result<Self> {
        let _memory = budget.reserve(3 * text.len() as u64)?;
        let source = Source::new(name, text.replace("\r\n", "\n").replace('\r', "\n"));
        let is_latex = text.contains(r"\begin{") || text.contains('&') && text.contains(r"\\");
        let mut text = String::with_capacity(source.text.len() + 1);
        for line in source.text.split('\n') {
            budget.check()?;
            if let Some(format) = foreign_format(line.trim()) {
                let span = Span::new(text.len(), text.len() + line.len());
                return Err(Error::bad_input(format!("{name} is {format}"))
                    .at(&source, span)
                    .with_note("save the plain numbers, with a row or an edge on each line"));
            }
            let kept = content(line, cells);
            text.push_str(kept);
            text.extend(std::iter::repeat_n(' ', line.len() - kept.len()).chain(['\n']));
        }
        for (at, _) in source.text.match_indices('\\') {
            if text[at..].starts_with(r"\begin{") || text[at..].starts_with(r"\end{") {
                let length = text[at..].find(char::is_whitespace).unwrap_or(0);
                text.replace_range(at..at + length, &" ".repeat(length));
            }
        }
        // pandas calls a blank corner `Unnamed: 0`, and only an edge has `--` for its arrow.
        let blanks = [("\u{200b}", ""), ("\u{feff}", ""), ("\u{1a}", ""), ("Unnamed: 0,", ",")];
        let edge = matches!(cells, Cells::Integers).then_some(("--", "->"));
        let markup = match is_latex {
            true => &LATEX[..],
            false if text.contains(['|', '│']) => &MARKDOWN,
            false => &[],
        };
        for (markup, left) in blanks.iter().chain(&edge).chain(markup) {
            if text.contains(markup) {
                text = text.replace(markup, &format!("{left:>0$}", markup.len()));
            }
        }
        Ok(Self { source, text, cells, is_latex, _memory })
    }

    pub(super) fn offset(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.text.as_ptr().addr()
    }

    pub(super) fn is_quoted(&self, cell: &str) -> bool {
        self.text[..self.offset(cell)].ends_with('"')
    }

    /// Whether an arrow stands between two cells of a row.
    pub(super) fn has_arrow(&self, cell: &str, next: &str) -> bool {
        let gap = self.text.get(self.offset(cell) + cell.len()..self.offset(next));
        gap.is_some_and(|gap| ARROWS.iter().any(|arrow| gap.contains(arrow)))
    }

    /// A cell without its blanked markup, or the `'` that keeps it from being a formula.
    pub fn plain(&self, cell: &str) -> String {
        let cell = cell
            .strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
            .unwrap_or(cell);
        let typed = self.source.text.as_bytes().get(self.offset(cell)..).unwrap_or_default();
        let kept = cell.char_indices().filter(|&(at, c)| c != ' ' || typed.get(at) == Some(&b' '));
        kept.map(|(_, c)| c).collect()
    }

    /// The columns of the screen that a cell takes, up to a width that any table keeps to.
    pub fn extent(&self, cell: &str) -> Range<usize> {
        let before = self.text[..self.offset(cell)].chars().rev().take(2000);
        let start = before.take_while(|&c| c != '\n').count();
        start..start + cell.chars().count()
    }

    /// From the start of a row to its end.
    pub(super) fn span(&self, row: &[&str]) -> Range<usize> {
        let last = row[row.len() - 1];
        self.offset(row[0])..self.offset(last) + last.len()
    }

    /// The lines that the file has below one row, up to the start of the next.
    pub(super) fn between(&self, row: &[&str], next: &[&str]) -> impl Iterator<Item = &str> {
        let gap = self.source.text.get(self.span(row).end..self.offset(next[0]));
        gap.unwrap_or_default().split('\n').skip(1)
    }

    /// The line of a piece, counted from 1. It reads the file up to there.
    pub fn line_of(&self, piece: &str) -> usize {
        self.source.text.bytes().take(self.offset(piece)).filter(|&byte| byte == b'\n').count() + 1
    }

    pub(super) fn error(&self, piece: &str, cause: impl Display) -> Error {
        let start = self.offset(piece);
        Error::bad_input(cause.to_string()).at(&self.source, Span::new(start, start + piece.len()))
    }
}

fn foreign_format(line: &str) -> Option<&'static str> {
    if line.starts_with(|c: char| c.is_ascii_digit()) && !line.ends_with('*') {
        return None;
    }
    let line = if line.starts_with("graph ") && line.contains('{') { "graph {" } else { line };
    if line.contains("matrix(c(") || line.contains("cbind(") {
        return Some("R code that fills a matrix, and not what R prints for it");
    }
    let format = FOREIGN.iter().find(|(_, starts)| starts.iter().any(|s| line.starts_with(s)));
    format.map(|(name, _)| *name)
}

/// The start of a line, up to its comment.
fn content(line: &str, cells: Cells) -> &str {
    let bare = line.trim_start_matches(is_blank);
    let asides = ["%", "//", "```", "sep=", "dtype:"];
    let is_aside = asides.iter().any(|start| bare.starts_with(start))
        || bare.starts_with(['N', 'L']) && bare.contains(", dtype: ")
        || bare.starts_with('[') && bare.ends_with(" columns]");
    if is_aside || is_rule(bare) {
        return "";
    }
    let is_plain = matches!(cells, Cells::Integers);
    // `#1,3,4` may be a row with its label.
    let last = bare.trim_end().rsplit_once([',', ';', '\t', ' ']).map(|(_, last)| last);
    let may_be_row = || last.is_some_and(|last| is_number(last) || cells.is_value(last));
    let mut is_quoted = false;
    let starts_comment = |&(at, mark): &(usize, &str)| {
        let (before, rest) = line.split_at(at);
        is_quoted ^= mark == "\"";
        !is_quoted
            && match mark {
                "#" if is_plain => is_comment(rest),
                "#" if rest.len() == bare.len() => {
                    is_comment(rest) && (rest[1..].starts_with([' ', '\t']) || !may_be_row())
                }
                "#" => before.ends_with(is_blank) && rest.starts_with("# "),
                "%" => is_plain && !before.ends_with(|c: char| c.is_ascii_digit()),
                "/" => rest.starts_with("//") && (is_plain || before.ends_with(is_blank)),
                _ => false,
            }
    };
    let end = line.match_indices(['#', '%', '/', '"']).find(starts_comment);
    end.map_or(line, |(at, _)| &line[..at])
}

/// Whether a line is drawn across a table, as `|---|--:|` is.
pub(super) fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=+|: \t".contains(c) || ('─'..='╿').contains(&c))
        && ["--", "==", ":-", "-:", "|-", "─", "═"].iter().any(|stroke| line.contains(stroke))
}

/// White space, with what pages, joined files and old editors leave: zero-width spaces and Ctrl-Z.
pub(crate) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

/// Whether a text starts with `#`, and is no spreadsheet error like `#N/A`.
pub(crate) fn is_comment(text: &str) -> bool {
    text.starts_with('#') && !is_failure(text)
}
