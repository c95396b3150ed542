//! Games that list their moves, in the field `graph`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::ron_text::{Entries, Raw, Reader};
use super::{Part, Rule};
use crate::error::Result;
use crate::lang::ir::{Clause, Expr, Kind, Order};
use crate::lang::syntax::{Place, lookalike_advice};
use crate::lang::{Arena, Checker, Type, Value, Word};

#[derive(Clone, Debug)]
pub(crate) struct MoveList {
    /// Every node, with those that it has a move to.
    pub nodes: BTreeMap<String, Vec<String>>,
    place: Place,
}

impl MoveList {
    pub(super) fn read(reader: Reader, graph: &Entries<Vec<Raw>>) -> Result<Self> {
        let mut nodes = BTreeMap::new();
        for (node, next) in &graph.0 {
            let next = next.iter().map(|&raw| node_name(reader, raw));
            if nodes.insert(node_name(reader, node)?, next.try_collect::<_, Vec<_>, _>()?).is_some()
            {
                return Err(reader.place(node).error("this node's moves are given twice"));
            }
        }
        for end in nodes.values().flatten().cloned().collect_vec() {
            nodes.entry(end).or_default();
        }
        Ok(Self { nodes, place: reader.beginning() })
    }

    /// The axis of all nodes.
    pub(super) fn view(&self) -> String {
        format!("node={}", texts(self.nodes.keys()))
    }

    /// The place of the variable `node` among the nodes, or -1.
    fn number(&self, checker: &mut Checker) -> Result<Expr> {
        let names =
            checker.constant(&texts(self.nodes.keys()), &Type::list(Type::Text), &self.place)?;
        let node = Expr::new(Kind::Variable(0), Type::Text, &self.place);
        Ok(Expr::native("node", find_node, vec![names, node], Type::Int, &self.place))
    }

    /// Whether the variable `node` is one of the nodes.
    pub(super) fn has_node(&self, checker: &mut Checker) -> Result<Expr> {
        Ok(Expr::compare(
            Order::AtLeast,
            self.number(checker)?,
            Expr::int(0, &self.place),
            &self.place,
        ))
    }

    pub(super) fn rule(&self, checker: &mut Checker) -> Result<Rule> {
        let (ty, lists) = (Type::list(Type::Text), self.nodes.values().map(texts).collect());
        let list =
            checker.constant(&Value::List(lists), &Type::list(ty.clone()), &self.place)?.into();
        let options = Kind::Index { list, index: self.number(checker)?.into(), from_end: false };
        let (slot, next) = checker.variable(&Type::Text, &self.place);
        Ok(Rule {
            clauses: vec![Clause::Items(slot, Expr::new(options, ty, &self.place))],
            parts: vec![Part { clauses: Vec::new(), fields: vec![next], copies: None }],
            splits: false,
            label: None,
            score: None,
        })
    }
}

/// Names in another encoding would all look alike, and their nodes would merge.
fn node_name(reader: Reader, raw: Raw) -> Result<String> {
    let name = reader.string(raw)?;
    if name.text.contains(char::REPLACEMENT_CHARACTER) {
        return Err((name.whole().error("this node's name is not text"))
            .with_notes(lookalike_advice(char::REPLACEMENT_CHARACTER)));
    }
    Ok(name.text)
}

fn texts<'a>(names: impl IntoIterator<Item = &'a String>) -> Value {
    Value::List(names.into_iter().cloned().map(Value::Text).collect())
}

fn find_node(arena: &mut Arena, args: &[Word], _: &[Type]) -> Result<Word> {
    let found =
        arena.items(args[0]).binary_search_by_key(&arena.items(args[1]), |&name| arena.items(name));
    Ok(found.map_or(-1, |place| place as Word))
}
