//! `grundy graph`.

use std::path::PathBuf;

use super::positions::PositionArgs;
use super::{Session, Status};
use grundy::plot::Diagram;
use grundy::{Error, Result};

/// Print the moves from a position, with their values, for Graphviz
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy graph wythoff 2,3 | dot -Tsvg > wythoff.svg
  grundy graph kayles 9 --max-nodes 25 -o kayles.dot")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The most positions to draw
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    max_nodes: u32,
    /// Write to this .dot or .gv file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        if let Some(extension) = self.output.as_ref().and_then(|path| path.extension())
            && !["dot", "gv"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        {
            return Err(Error::bad_input("`grundy graph` writes DOT, to a .dot or .gv file")
                .with_note("Graphviz draws it: grundy graph nim 3 | dot -Tpng > nim.png"));
        }
        let mut groups = self.position.groups(session)?;
        let [group] = &mut groups[..] else {
            return Err(Error::bad_input(
                "`grundy graph` draws one game, and not a sum of several",
            ));
        };
        session.output(self.output.as_deref(), |out| {
            let positions = group.openings.positions()?;
            let most = self.max_nodes as usize;
            let diagram = session.working(|| Diagram::new(&mut group.solver, &positions, most))?;
            if !diagram.is_whole() {
                let drawn = diagram.positions();
                session.note(&format!(
                    "the graph is cut at {drawn} positions; --max-nodes draws more"
                ));
            }
            Ok(writeln!(out, "{}", diagram.with_title(group.solver.game().file().name()))?)
        })?;
        Ok(Status::Done)
    }
}
