//! The option `--checkpoint`.

use std::path::PathBuf;
use std::time::Duration;

use super::Session;
use grundy::Engine;
use grundy::Rules;
use grundy::plugins::{Checkpoint, Registry};
use grundy::{Error, Result};

#[derive(Clone, clap::Args)]
pub struct CheckpointArgs {
    /// Save a one-heap game's values here, at intervals and on Ctrl-C, and go on from them
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between saves [default: 1m]
    #[arg(long, value_name = "DURATION", requires = "checkpoint", value_parser = super::session::duration)]
    checkpoint_every: Option<Duration>,
}

impl CheckpointArgs {
    pub fn is_given(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// The plugins, saving the one of `games` that can be saved.
    pub fn registry(
        &self,
        games: &[Rules],
        engine: &Engine,
        session: &Session,
    ) -> Result<Registry> {
        let Some(path) = &self.checkpoint else { return Ok(Registry::standard()) };
        if !matches!(engine.name(), "auto" | "splitting" | "fixed-amounts") {
            return Err(Error::bad_input(format!(
                "the engine `{}` has no checkpoints",
                engine.name()
            ))
            .with_note("leave out --engine or --checkpoint"));
        }
        let mut suited = games.iter().filter(|rules| Checkpoint::suits(rules));
        if suited.clone().count() > 1 {
            return Err(Error::bad_input("a checkpoint is of one game, and this sum has several")
                .with_note(
                    "solve the long part alone: the value of a sum is the ^ of its parts'",
                ));
        }
        let rules = suited.next().or(games.first()).ok_or_else(|| {
            Error::bad_input("a checkpoint is of one game, and here a param is an axis")
                .with_note("fix the param; `grundy sweep` goes through a family, and resumes")
        })?;
        let checkpoint = Checkpoint::open(path, rules, &session.budget)?;
        let checkpoint =
            self.checkpoint_every.into_iter().fold(checkpoint, Checkpoint::with_interval);
        if checkpoint.heaps() > 0 {
            session.note(&format!(
                "going on from {} heaps in {}",
                checkpoint.heaps(),
                path.display()
            ));
        }
        super::stopping::set_checkpoint(Some(checkpoint.clone()));
        Ok(Registry::standard().with_checkpoint(&checkpoint))
    }
}
