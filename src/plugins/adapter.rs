//! Lending a fast path for a reference game to rules that are like it.

use std::borrow::Cow;

use super::{FastPath, FoundMoves, Query};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Outcome, Region, ValueBox};
use crate::lang::Value;
use crate::ordering::order_by;
use crate::rules::Likeness;

impl Likeness {
    /// Makes a fast path that was written for the reference game serve the rules.
    ///
    /// It sees fields and arguments in the reference's order, and is asked about
    /// [`Query::Start`] only if the rules have the reference's `start`.
    pub fn adapt(self, path: Box<dyn FastPath>) -> Box<dyn FastPath> {
        Box::new(Adapter { likeness: self, path })
    }
}

struct Adapter {
    likeness: Likeness,
    path: Box<dyn FastPath>,
}

impl Adapter {
    fn query<'a>(&self, query: &'a Query) -> Option<Cow<'a, Query>> {
        let (order, values, make): (_, _, fn(Vec<Value>) -> Query) = match query {
            Query::Position(fields) => (&self.likeness.fields, fields, Query::Position),
            Query::Start(arguments) => (self.likeness.start.as_ref()?, arguments, Query::Start),
        };
        (order.len() == values.len()).then(|| match order.is_sorted() {
            true => Cow::Borrowed(query),
            false => Cow::Owned(make(order.iter().map(|&place| values[place].clone()).collect())),
        })
    }

    fn queries(&self, parts: &[Query]) -> Option<Vec<Query>> {
        parts.iter().map(|part| self.query(part).map(Cow::into_owned)).collect()
    }

    /// Puts the fields of what the moves leave in the order of the rules.
    fn restore(&self, mut moves: FoundMoves) -> FoundMoves {
        for (fields, _) in moves.listed.iter_mut().flat_map(|step| step.to.iter_mut().flatten()) {
            let mut placed: Vec<_> = self.likeness.fields.iter().zip(fields.drain(..)).collect();
            order_by(&mut placed, |&(place, _)| place);
            fields.extend(placed.into_iter().map(|(_, field)| field));
        }
        moves
    }
}

impl FastPath for Adapter {
    fn exists(&self, query: &Query) -> bool {
        self.query(query).is_some_and(|query| self.path.exists(&query))
    }

    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        self.query(query).map_or(Ok(None), |query| self.path.value(&query, budget))
    }

    fn outcome(&mut self, query: &Query, budget: &Budget) -> Result<Option<Outcome>> {
        self.query(query).map_or(Ok(None), |query| self.path.outcome(&query, budget))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(query) = self.query(query) else { return Ok(None) };
        Ok(self.path.moves_to(&query, target, most, budget)?.map(|moves| self.restore(moves)))
    }

    fn misere_sum(&mut self, parts: &[Query], budget: &Budget) -> Result<Option<Outcome>> {
        self.queries(parts).map_or(Ok(None), |parts| self.path.misere_sum(&parts, budget))
    }

    fn misere_moves(
        &mut self,
        parts: &[Query],
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<FoundMoves>>> {
        let Some(parts) = self.queries(parts) else { return Ok(None) };
        let all = self.path.misere_moves(&parts, most, budget)?;
        Ok(all.map(|all| all.into_iter().map(|moves| self.restore(moves)).collect()))
    }

    fn fill(&mut self, region: &Region, budget: &Budget) -> Result<Option<ValueBox>> {
        if self.likeness.fields.is_sorted() { self.path.fill(region, budget) } else { Ok(None) }
    }
}
