//! The arguments that name a game, and those that give it axes.

use super::Session;
use super::checkpoint::CheckpointArgs;
use super::file_args::FileArgs;
use grundy::Engine;
use grundy::Result;
use grundy::Tabulator;
use grundy::{GameFile, Setting};

/// The most memory that a byte of a game file takes once it is parsed. For a small file that counts
/// as the program's own.
const SYNTAX_PER_BYTE: u64 = 200;
const SMALL_FILE: u64 = 1 << 16;

/// How a game is played.
#[derive(Clone, clap::Args)]
pub struct RulesArgs {
    /// The opening position, in place of the file's `start`
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub start: Option<String>,
    /// Who cannot move wins
    #[arg(long)]
    pub misere: bool,
    #[command(flatten)]
    pub file: FileArgs,
}

/// How a game is played and solved.
#[derive(Clone, clap::Args)]
pub struct GameArgs {
    #[command(flatten)]
    pub rules: RulesArgs,
    /// auto, graph, memo, search, or a name from `grundy plugins`
    #[arg(long, default_value = "auto", value_parser = |name: &str| Ok::<_, String>(Engine::from(name)))]
    pub engine: Engine,
    #[command(flatten)]
    pub saving: CheckpointArgs,
}

impl RulesArgs {
    /// Opens a GAME argument.
    pub fn load(&self, game: &str, session: &Session) -> Result<GameFile> {
        let bytes = std::fs::metadata(game).map_or(0, |file| file.len());
        if (SMALL_FILE..=GameFile::MOST_BYTES).contains(&bytes) {
            let note = format!("reading {game} may take {SYNTAX_PER_BYTE} times its size");
            session
                .budget
                .reserve(bytes * SYNTAX_PER_BYTE)
                .map_err(|error| error.with_note(note))?;
        }
        let mut file = GameFile::load(game)?;
        if self.misere {
            file = file.misere()?;
        }
        self.start.iter().try_fold(file, |file, start| file.with_start(start))
    }

    /// Reads the `name=expr` arguments.
    pub fn settings(&self, texts: &[String]) -> Result<Vec<Setting>> {
        self.file.check_used(texts)?;
        let read =
            |text: &String| Ok(text.parse::<Setting>()?.with_read_options(self.file.options()));
        texts.iter().map(read).collect()
    }
}

/// A game and its axes.
#[derive(Clone, clap::Args)]
pub struct TableArgs {
    /// A game file, - for standard input, a name from `grundy games`, or an octal code
    pub game: String,
    /// Values and axes, as in m=3 n=0..=40 [default: the file's view]
    #[arg(value_name = "NAME=EXPR")]
    pub settings: Vec<String>,
    #[command(flatten)]
    pub how: GameArgs,
}

impl TableArgs {
    pub fn settings(&self) -> Result<Vec<Setting>> {
        self.how.rules.settings(&self.settings)
    }

    pub fn tabulator(&self, session: &Session) -> Result<Tabulator> {
        self.tabulator_of(&self.how.rules.load(&self.game, session)?, session)
    }

    pub fn tabulator_of(&self, file: &GameFile, session: &Session) -> Result<Tabulator> {
        let mut tabulator = Tabulator::new(file, &self.settings()?, &session.budget)?;
        tabulator.notes().iter().for_each(|note| session.note(note));
        if self.how.saving.is_given() {
            let rules = tabulator.rules()?;
            tabulator = tabulator.with_registry(self.how.saving.registry(
                rules.as_slice(),
                &self.how.engine,
                session,
            )?);
        }
        Ok(tabulator.with_engine(self.how.engine.clone()))
    }
}
