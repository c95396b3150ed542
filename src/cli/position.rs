//! The arguments `GAME POSITION... [+ GAME POSITION...]...`.

use itertools::Itertools;

use super::{GameArgs, Session};
use crate::game::{Error, Game, Result};
use crate::lang::syntax::{is_name, lookalike_advice};
use crate::lang::{Type, Value};
use crate::rules::{GameFile, Position, Rules, Setting, assignments};
use crate::solver::{At, Solver};
use crate::table::axes::{Axes, Walk};

/// About what a part of a sum takes, from its position to its line of the report.
const BYTES_PER_PART: u64 = 512;

/// Positions of one game or of several.
#[derive(Clone, clap::Args)]
pub(super) struct PositionArgs {
    /// A game file, - for standard input, a name from `grundy games`, or an octal code
    pub game: String,
    /// Positions, as in 7 or 3,5 or w=4 h=3; params, as in m=6; then + and the next game
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    pub words: Vec<String>,
    #[command(flatten)]
    pub how: GameArgs,
}

/// The positions given for one game. There is at least one.
pub(super) struct Group {
    /// The game as it was written, with the params that were set.
    pub title: String,
    pub solver: Solver<Rules>,
    pub openings: Vec<Opening>,
}

pub(super) enum Opening {
    Position(Position),
    /// The arguments of `start`, which a plugin may never need to build.
    Start(Vec<Value>),
}

impl Group {
    /// The positions themselves, built if need be.
    pub fn positions(&self) -> Result<Vec<Position>> {
        self.openings
            .iter()
            .map(|opening| Ok(self.solver.build(opening.at())?.into_owned()))
            .collect()
    }
}

impl Opening {
    pub fn at(&self) -> At<'_, Position> {
        match self {
            Self::Position(position) => At::Position(position),
            Self::Start(arguments) => At::Start(arguments),
        }
    }

    pub fn describe(&self, rules: &Rules) -> String {
        match self {
            Self::Position(position) => rules.describe(position),
            Self::Start(arguments) if arguments.is_empty() => "start".to_owned(),
            Self::Start(arguments) => {
                format!("start with {}", assignments(rules.file().start_names(), arguments))
            }
        }
    }
}

impl PositionArgs {
    pub fn groups(&self, session: &Session) -> Result<Vec<Group>> {
        let words = [&self.game].into_iter().chain(&self.words).map(String::as_str).collect_vec();
        let group = |words: &[&str]| match words {
            [game, words @ ..] => self.group(game, words, session),
            [] => Err(Error::bad_input("`+` needs a game on each side")
                .with_note("for example: kayles 7 12 + nim 3")),
        };
        let groups: Vec<Group> = words.split(|&word| word == "+").map(group).try_collect()?;
        let games = groups.iter().map(|group| group.solver.game().clone()).collect_vec();
        let registry = self.how.saving.registry(&games, &self.how.engine, session)?;
        let with_plugins =
            |group: Group| Group { solver: group.solver.with_registry(registry.clone()), ..group };
        Ok(groups.into_iter().map(with_plugins).collect())
    }

    /// Each bare word is a position, and the named fields make one more, where the first stands.
    fn group(&self, game: &str, words: &[&str], session: &Session) -> Result<Group> {
        let file = self.how.load(game, session).map_err(|error| {
            let advice = "a game's name comes first, after each `+` too: nim 3 4 + kayles 7";
            error.with_notes(game.parse::<i64>().is_ok().then(|| advice.to_owned()))
        })?;
        let is_param = |name: &str| file.param_names().contains(name);
        let (mut params, mut named, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for &word in words {
            match word.split_once('=').map(|(name, _)| name.trim()).filter(|name| is_name(name)) {
                None => positions.push(Some(word)),
                Some(name) if is_param(name) => params.push(self.how.setting(word)?),
                Some(_) => {
                    positions.extend(named.is_empty().then_some(None));
                    named.push(self.how.setting(word)?);
                }
            }
        }
        if positions.is_empty() {
            positions.push(None);
        }
        refuse_loose_items(&file, &positions)?;
        let read = |settings: &[Setting]| {
            Axes::for_position(&file, &[&params, settings].concat(), &session.budget)
        };
        let read = |position: Option<&str>| match position {
            // A file of numbers holds one heap for each.
            Some(word) if word.starts_with('@') && is_one_heap(&file) => {
                let settings = [&params[..], &self.settings_of(&file, word)?].concat();
                Axes::for_table(&file, &settings, &session.budget)
            }
            Some(word) => (self.settings_of(&file, word))
                .and_then(|settings| read(&settings))
                .map_err(|error| error.with_note(how_to_write(&file))),
            None => read(&named),
        };
        let mut all: Vec<Axes> = positions.into_iter().map(read).try_collect()?;
        all.iter().flat_map(|axes| &axes.notes).unique().for_each(|note| session.note(note));
        let rules = all[0].fixed_rules(&file)?;
        let (mut openings, mut memory) = (Vec::new(), session.budget.empty_reservation());
        for axes in &mut all {
            let mut walk = Walk::new(axes);
            while walk.next_row(axes)?.is_some() {
                memory.add(BYTES_PER_PART)?;
                openings.push(opening(&rules, axes, &walk.values)?);
            }
        }
        if openings.is_empty() {
            return Err(Error::bad_input("the file holds no heap"));
        }
        let solver = Solver::new(rules).with_budget(&session.budget);
        Ok(Group {
            title: [game.to_owned()]
                .into_iter()
                .chain(params.iter().map(Setting::to_string))
                .join(" "),
            solver: solver.with_engine(self.how.engine.clone()),
            openings,
        })
    }

    /// Names the items of a bare word: the fields, or else the one variable of `start`.
    fn settings_of(&self, file: &GameFile, word: &str) -> Result<Vec<Setting>> {
        let fields = file.field_names().collect_vec();
        let variables = file.start_names().collect_vec();
        let items = items_of(word);
        let (names, items) = match (fields.len(), variables.len(), file.has_forced_start()) {
            (1, _, false) => (fields, vec![word]),
            (count, _, false) if count == items.len() => (fields, items),
            (_, 1, forced) if forced || items.len() == 1 => (variables, vec![word]),
            _ => {
                return Err(Error::bad_input(format!("`{word}` is not a whole position"))
                    .with_notes(word.chars().find_map(lookalike_advice)));
            }
        };
        names
            .iter()
            .zip(items)
            .map(|(name, item)| self.how.setting(&format!("{name}={item}")))
            .collect()
    }
}

fn is_one_heap(file: &GameFile) -> bool {
    matches!(&file.definition().fields[..], [field] if field.ty == Type::Int)
        && !file.has_forced_start()
}

/// Refuses `3 4 5` for a state that is one list: that would be a sum of three lists of one item.
fn refuse_loose_items(file: &GameFile, positions: &[Option<&str>]) -> Result<()> {
    let is_list = matches!(&file.definition().fields[..], [field] if field.ty == Type::ints());
    let numbers =
        positions.iter().flatten().filter(|word| word.parse::<i64>().is_ok()).collect_vec();
    if !is_list || file.has_forced_start() || numbers.len() < 2 {
        return Ok(());
    }
    let (one, sum) =
        (numbers.iter().join(","), numbers.iter().map(|item| format!("[{item}]")).join(" "));
    Err(Error::bad_input("a position of this game is a list, and these numbers stand apart")
        .with_note(format!("write {one} for one position, or {sum} for a sum")))
}

fn opening(rules: &Rules, axes: &Axes, values: &[Value]) -> Result<Opening> {
    let arguments = axes.arguments(values).cloned().collect_vec();
    if axes.uses_start {
        return Ok(Opening::Start(arguments));
    }
    rules.position(&arguments)?.map(Opening::Position).ok_or_else(|| {
        let given = assignments(rules.fields().iter().map(|field| field.name.as_str()), &arguments);
        Error::bad_input(format!("{given} is not a position of the game")).with_note(
            match rules.file().definition().moves {
                crate::rules::Moves::Listed(_) => "its `graph` has no such node",
                crate::rules::Moves::Rules(_) => "a `nat` is negative, or `valid` does not hold",
            },
        )
    })
}

fn how_to_write(file: &GameFile) -> String {
    let fields = file.field_names().map(str::to_uppercase).join(",");
    let variables = file.start_names().map(|name| format!("{name}=...")).join(" ");
    match (file.has_forced_start(), variables.is_empty()) {
        (true, true) => "--start gives the whole position".to_owned(),
        (true, false) => format!("with --start, write a position as {variables}"),
        (false, true) if is_one_heap(file) => "write each heap as one argument, as in 3 4 5".into(),
        (false, true) => format!("write each position as one argument, {fields}"),
        (false, false) => {
            format!("write each position as one argument, {fields}, or as {variables}")
        }
    }
}

/// The items of `a, b` or `(a, b)`. A comma within brackets or quotes does not count.
fn items_of(word: &str) -> Vec<&str> {
    let split = |text| {
        let (mut depth, mut quoted) = (0i64, false);
        let ends_item = move |letter| {
            match letter {
                '\'' => quoted = !quoted,
                '(' | '[' if !quoted => depth += 1,
                ')' | ']' if !quoted => depth -= 1,
                _ => {}
            }
            letter == ',' && depth == 0 && !quoted
        };
        str::split(text, ends_item).collect_vec()
    };
    let inside = word.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match (split(word), inside) {
        (items, Some(inside)) if items.len() == 1 => split(inside),
        (items, _) => items,
    }
}
