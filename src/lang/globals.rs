//! What every expression of a game sees: its params and its defines.

use std::sync::Arc;

use hashbrown::HashMap;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::syntax::{Define, Form};
use super::{Type, Value};
use crate::error::Result;

/// A define is written out at each call if that takes at most this many nodes.
const MOST_INLINED: usize = 150;

#[derive(Clone, Debug, Default)]
pub(crate) struct Globals {
    pub params: Vec<Param>,
    pub defines: Arc<Defines>,
    /// The params that a proof or a strategy leaves open. An expression asks for each, as it does for `sg`.
    pub open: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub name: String,
    pub ty: Type,
    pub value: Arc<Value>,
}

impl Globals {
    /// The question that asks for an open param: they count down from the last number.
    pub(super) fn question_for(&self, name: &str) -> Option<usize> {
        self.open.iter().position(|open| open == name).map(|place| !place)
    }

    /// The place of the open param that a question asks for.
    pub fn open_param(question: usize) -> Option<usize> {
        (!question < question).then_some(!question)
    }

    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Defines {
    all: Vec<Define>,
    places: HashMap<String, usize>,
    /// For each define, its size with all that it uses written out; `None` if it uses itself.
    sizes: Vec<Option<usize>>,
}

impl Defines {
    pub fn new(all: Vec<Define>) -> Result<Self> {
        let mut places = HashMap::new();
        for (place, Define { name, arguments, .. }) in all.iter().enumerate() {
            if places.insert(name.text.clone(), place).is_some() {
                return Err(name.place.error(format!("`{}` is defined twice", name.text)));
            }
            if let Some(again) = arguments.iter().flatten().duplicates_by(|name| &name.text).next()
            {
                return Err(again
                    .place
                    .error(format!("the argument `{}` is repeated", again.text)));
            }
        }
        let mut defines = Self { sizes: vec![None; all.len()], all, places };
        defines.measure();
        Ok(defines)
    }

    fn measure(&mut self) {
        let mut uses = DiGraph::<usize, ()>::new();
        (0..self.all.len()).for_each(|_| _ = uses.add_node(0));
        for (define, node) in self.all.iter().zip(uses.node_indices()) {
            let is_argument =
                |name: &str| define.arguments.iter().flatten().any(|a| a.text == name);
            let names = define.body.free_names().into_iter().filter(|name| !is_argument(name));
            let mut used: Vec<_> = names.filter_map(|name| self.constant(name)).collect();
            define.body.walk(&mut |part| {
                uses[node] += 1;
                if let Form::Call(name, _) = &part.form {
                    used.extend(self.function(&name.text));
                }
            });
            used.into_iter().for_each(|used| _ = uses.add_edge(node, NodeIndex::new(used), ()));
        }
        // The components come with those that are used first.
        for component in kosaraju_scc(&uses) {
            if let [node] = component[..]
                && !uses.contains_edge(node, node)
            {
                let used = uses.neighbors(node).map(|used| self.sizes[used.index()].unwrap_or(1));
                self.sizes[node.index()] = Some(used.fold(uses[node], usize::saturating_add));
            }
        }
    }

    pub fn all(&self) -> &[Define] {
        &self.all
    }

    /// The place in [`all`](Self::all) of the define with this name and arguments.
    pub fn function(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied().filter(|&place| self.all[place].arguments.is_some())
    }

    /// The place in [`all`](Self::all) of the define with this name and no arguments.
    pub fn constant(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied().filter(|&place| self.all[place].arguments.is_none())
    }

    pub(super) fn is_recursive(&self, define: usize) -> bool {
        self.sizes[define].is_none()
    }

    pub(super) fn is_small(&self, define: usize) -> bool {
        self.sizes[define].is_some_and(|size| size <= MOST_INLINED)
    }
}
