//! The list of plugins.

use std::fmt;
use std::sync::Arc;

use super::boards::{ChompPlugin, CramPlugin, NodeKaylesPlugin};
use super::heap::{FixedAmounts, QuotientPlugin, Splitting};
use super::proved::ProverPlugin;
use super::{Checkpoint, Plugin};
use crate::error::{Error, Result};
use crate::text::{did_you_mean, message};

/// The plugins that a solver may use, in the order that they are asked.
#[derive(Clone)]
pub struct Registry {
    plugins: Vec<Arc<dyn Plugin>>,
}

impl Registry {
    /// The plugins of this crate.
    pub fn standard() -> Self {
        // Theorems about one game come before methods for a shape, which take longer.
        let theorems =
            super::theorems::ALL.iter().map(|&theorem| Arc::new(theorem) as Arc<dyn Plugin>);
        let boards: [Arc<dyn Plugin>; _] =
            [Arc::new(CramPlugin), Arc::new(ChompPlugin), Arc::new(NodeKaylesPlugin)];
        let [splitting, amounts, quotient, prover]: [Arc<dyn Plugin>; _] = [
            Arc::new(Splitting(None)),
            Arc::new(FixedAmounts(None)),
            Arc::new(QuotientPlugin),
            Arc::new(ProverPlugin),
        ];
        let plugins = itertools::chain!(
            theorems,
            boards,
            [splitting],
            super::shapes::all(),
            [amounts, quotient, prover]
        );
        Self { plugins: plugins.collect() }
    }

    /// No plugins.
    pub fn empty() -> Self {
        Self { plugins: Vec::new() }
    }

    /// Adds a plugin, which is asked before the others and replaces one of its name.
    #[must_use]
    pub fn with(mut self, plugin: impl Plugin + 'static) -> Self {
        self.plugins.retain(|other| other.about().name != plugin.about().name);
        self.plugins.insert(0, Arc::new(plugin));
        self
    }

    /// Lets the plugins for games on one heap, which are then asked first, save their values in
    /// a checkpoint and go on from it.
    #[must_use]
    pub fn with_checkpoint(self, checkpoint: &Checkpoint) -> Self {
        self.with(Splitting(Some(checkpoint.clone()))).with(FixedAmounts(Some(checkpoint.clone())))
    }

    /// The plugins, in the order that they are asked.
    pub fn plugins(&self) -> impl Iterator<Item = &Arc<dyn Plugin>> {
        self.plugins.iter()
    }

    /// The plugin of this name.
    pub fn get(&self, name: &str) -> Result<&Arc<dyn Plugin>> {
        self.plugins.iter().find(|plugin| plugin.about().name == name).ok_or_else(|| {
            Error::bad_input(format!("there is no plugin named `{name}`"))
                .with_notes(did_you_mean(name, self.names()))
                .with_note(message![Plugins, " lists them"])
        })
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.plugins.iter().map(|plugin| plugin.about().name)
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::standard()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
