//! The arguments `GAME POSITION... [+ GAME POSITION...]...`.

use grundy::{Error, Openings, Result, Rules, Solver};
use itertools::Itertools;

use super::{GameArgs, Session};

/// Positions of one game or of several.
#[derive(Clone, clap::Args)]
pub struct PositionArgs {
    /// A game file, - for standard input, a name from `grundy games`, or an octal code
    pub game: String,
    /// Positions, as in 7 or 3,5 or w=4 h=3; params, as in m=6; then + and the next game
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    pub words: Vec<String>,
    #[command(flatten)]
    pub how: GameArgs,
}

/// The positions given for one game.
pub struct Group {
    /// The game as it was written, with the params that were set.
    pub title: String,
    pub solver: Solver<Rules>,
    pub openings: Openings,
}

impl PositionArgs {
    pub fn groups(&self, session: &Session) -> Result<Vec<Group>> {
        self.how.rules.file.check_used(&self.words)?;
        let words = [&self.game].into_iter().chain(&self.words).map(String::as_str).collect_vec();
        let read = |words: &[&str]| match words {
            [game, words @ ..] => self.read(game, words, session),
            [] => Err(Error::bad_input("`+` needs a game on each side")
                .with_note("for example: kayles 7 12 + nim 3")),
        };
        let all: Vec<_> = words.split(|&word| word == "+").map(read).try_collect()?;
        let games = all.iter().map(|(_, openings)| openings.rules().clone()).collect_vec();
        let registry = self.how.saving.registry(&games, &self.how.engine, session)?;
        let group = |((title, openings), rules)| {
            let solver = Solver::new(rules).with_budget(&session.budget);
            let solver =
                solver.with_engine(self.how.engine.clone()).with_registry(registry.clone());
            Group { title, solver, openings }
        };
        Ok(all.into_iter().zip(games).map(group).collect())
    }

    fn read(&self, game: &str, words: &[&str], session: &Session) -> Result<(String, Openings)> {
        let file = self.how.rules.load(game, session).map_err(|error| {
            let advice = "a game's name comes first, after each `+` too: nim 3 4 + kayles 7";
            error.with_notes(game.parse::<i64>().is_ok().then_some(advice))
        })?;
        let openings =
            Openings::read(&file, words, self.how.rules.file.options(), &session.budget)?;
        openings.notes().iter().for_each(|note| session.note(note));
        let params = openings.params().iter().map(|param| format!(" {param}"));
        Ok((game.to_owned() + &params.collect::<String>(), openings))
    }
}
