//! The reader of a problem's input: tokens between white space and comments.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_traits::PrimInt;
use petgraph::unionfind::UnionFind;

use crate::budget::{Budget, Reservation};
use crate::error::{Error, Result};
use crate::plugins::theorems::trees::Forest;
use crate::sheet::{is_blank, is_comment};
use crate::text::{Source, Span};

/// An option of a [`Problem`](super::Problem), which is on or off.
#[derive(Debug)]
#[non_exhaustive]
pub struct Switch {
    /// Its name, without the dashes.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
}

/// A problem's input, read token by token. Each `what` is like "the number of heaps".
pub(super) struct Input<'a> {
    source: &'a Arc<Source>,
    /// The bytes of the last token read.
    last: std::ops::Range<usize>,
    switches: &'a [&'a str],
    budget: &'a Budget,
    memory: Reservation,
}

impl<'a> Input<'a> {
    pub fn new(source: &'a Arc<Source>, switches: &'a [&'a str], budget: &'a Budget) -> Self {
        Self { source, last: 0..0, switches, budget, memory: budget.empty_reservation() }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Whether the user turned this switch on.
    pub fn has(&self, switch: &Switch) -> bool {
        self.switches.contains(&switch.name)
    }

    /// An error that points at the last token read.
    pub fn fault(&self, message: impl Into<String>) -> Error {
        self.place(Error::bad_input(message))
    }

    /// Points an error at the last token read.
    pub fn place(&self, error: Error) -> Error {
        error.at(self.source, Span::new(self.last.start, self.last.end))
    }

    /// The text from the next token on.
    fn rest(&self) -> &'a str {
        let mut rest = self.source.text[self.last.end..].trim_start_matches(is_blank);
        while (rest.starts_with('#') && is_comment(rest)) || rest.starts_with("//") {
            let end = rest.find(['\n', '\r']).unwrap_or(rest.len());
            rest = rest[end..].trim_start_matches(is_blank);
        }
        rest
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// The next token, whatever it holds.
    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        self.budget.check()?;
        let rest = self.rest();
        if rest.is_empty() {
            return Err(self.ended(what));
        }
        let start = self.source.text.len() - rest.len();
        let word = &rest[..rest.find(is_blank).unwrap_or(rest.len())];
        self.last = start..start + word.len();
        Ok(word)
    }

    #[cold]
    fn ended(&self, what: &str) -> Error {
        if self.last.is_empty() {
            return Error::bad_input(format!("{} is empty: expected {what}", self.source.name));
        }
        self.fault(format!("the input ends too soon: expected {what}"))
    }

    /// The next token, as an integer of `range`.
    pub fn int<T: PrimInt + Display>(&mut self, what: &str, range: RangeInclusive<T>) -> Result<T> {
        let word = self.word(what)?;
        match T::from_str_radix(word, 10) {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(self.misfit(word, what, &range)),
        }
    }

    #[cold]
    fn misfit<T: Display>(&self, word: &str, what: &str, range: &RangeInclusive<T>) -> Error {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.fault(format!("expected {what}, as a whole number")).with_note(
                "write numbers in plain digits with only white space between them; # starts a comment",
            );
        }
        self.fault(format!("{what} must be from {} to {}", range.start(), range.end()))
    }

    /// How many things follow, which is at least `least`.
    pub fn count(&mut self, what: &str, least: usize) -> Result<usize> {
        self.int(what, least..=u32::MAX as usize / 2)
    }

    /// `count` things, each from `read`. A false count takes no memory.
    pub fn list<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.memory.grow(&mut items, count.min(self.source.text.len() - self.last.end))?;
        for done in 0..count {
            let ended = self.is_at_end();
            items.push(read(self).map_err(|error| match ended {
                true => error.with_note(format!("found {done} of {count}")),
                false => error,
            })?);
        }
        Ok(items)
    }

    /// `count` integers of `range`, where `what` is like "a heap".
    pub fn ints<T: PrimInt + Display>(
        &mut self,
        count: usize,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Result<Vec<T>> {
        self.list(count, |input| input.int(what, range.clone()))
    }

    /// A vertex, written from 1 to `vertices` and returned from 0.
    pub fn vertex(&mut self, vertices: usize) -> Result<u32> {
        Ok(self.int("a vertex", 1..=vertices as u32)? - 1)
    }

    /// The edges of a forest, with its vertices numbered from 0. It is a tree if `edges` is
    /// `vertices - 1`.
    pub fn forest(&mut self, vertices: usize, edges: usize) -> Result<Vec<(u32, u32)>> {
        let mut ends = Vec::new();
        let list = self.list(edges, |input| {
            let edge = (input.vertex(vertices)?, input.last.start, input.vertex(vertices)?);
            ends.push(Span::new(edge.1, input.last.end));
            Ok((edge.0, edge.2))
        })?;
        let _memory = self.budget.reserve(5 * vertices as u64)?;
        let mut trees = UnionFind::new(vertices);
        let Some(closing) = list.iter().position(|&(u, v)| !trees.union(u, v)) else {
            return Ok(list);
        };
        let (u, v) = list[closing];
        let shape = if edges + 1 == vertices { "tree" } else { "forest" };
        let message = format!("the edges are not a {shape}: {} {} closes a cycle", u + 1, v + 1);
        Err(Error::bad_input(message).at(self.source, ends[closing]))
    }

    /// Hangs the edges from [`forest`](Self::forest) from the smallest vertex of each tree.
    pub fn rooted(&self, vertices: usize, edges: &[(u32, u32)]) -> Result<Forest> {
        Forest::new(vertices, edges, None, self.budget)?
            .ok_or_else(|| self.fault("this is no forest"))
    }

    /// Reads the number of tests, and runs `test` that many times.
    pub fn tests(&mut self, mut test: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let count = self.count("the number of tests", 0)?;
        (1..=count).try_for_each(|number| {
            self.memory.resize(0)?;
            test(self).map_err(|error| error.with_note(format!("in test {number} of {count}")))
        })
    }

    /// Refuses anything after the last token: a count that is too low would go unnoticed.
    pub fn finish(&mut self) -> Result<()> {
        if self.is_at_end() {
            return Ok(());
        }
        self.word("")?;
        Err(self.fault("the input goes on after its end").with_note("is a count too low?"))
    }
}
