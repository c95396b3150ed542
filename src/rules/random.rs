//! Random well-typed game files, for testing the engines against each other.
//!
//! Every field is kept within a few values, so that the games are small. Most moves shrink the
//! position; the others make cycles, and some expressions fault.

use fastrand::Rng;
use itertools::Itertools;

use crate::game::Play;
use crate::lang::Value;

pub(crate) struct RandomGame {
    pub text: String,
    /// The fields of some points, of which not all need be positions.
    pub points: Vec<Vec<Value>>,
}

const DEFINES: &str = r#"["half(x) = x / 2", "steps(x) = 0 if x <= 0 or x > 40 else 1 + steps(x / 2 - 1)", "odds = [1, 3, 5]"]"#;

struct GameWriter {
    random: Rng,
    ints: Vec<String>,
    lists: Vec<String>,
    names: usize,
    /// Whether expressions may fault.
    is_risky: bool,
    play: Play,
}

/// In normal or misère play.
pub(crate) fn game(seed: u64) -> RandomGame {
    game_in(seed, None)
}

/// If the kind of play is given, the game has no splits.
pub(crate) fn game_in(seed: u64, play: Option<Play>) -> RandomGame {
    let mut random = Rng::with_seed(seed);
    let is_risky = random.u8(..3) == 0;
    let mut writer = GameWriter {
        random,
        ints: Vec::new(),
        lists: Vec::new(),
        names: 0,
        is_risky,
        play: Play::Normal,
    };
    let state: &[_] = writer.pick(&[
        &["nat"][..],
        &["nat", "nat"],
        &["nat", "int"],
        &["nat", "bool", "nat"],
        &["nat", "[nat]"],
        &["nat", "multiset"],
        &["nat", "text"],
    ]);
    for (place, &kind) in state.iter().enumerate() {
        match kind {
            "[nat]" | "multiset" => writer.lists.push(format!("f{place}")),
            "text" => {
                writer.ints.extend([format!("len(f{place})"), format!("(f{place}[:1] == 'a')")])
            }
            _ => writer.ints.push(format!("f{place}")),
        }
    }
    writer.play = play.unwrap_or(if writer.one_in(5) { Play::Misere } else { Play::Normal });
    let may_split = play.is_none() && writer.play == Play::Normal;
    let rules = (0..writer.random.usize(1..4)).map(|_| writer.rule(state, may_split)).join(", ");
    let mut text = format!(
        "Game(state: {:?}, turn: None, define: {DEFINES}, moves: [{rules}]",
        state.iter().enumerate().map(|(place, kind)| format!("f{place}: {kind}")).collect_vec()
    );
    if writer.one_in(4) {
        text += &format!(", valid: \"{} or {}\"", writer.condition(1), writer.condition(1));
    }
    if state.len() == 2 && writer.one_in(4) {
        let second = match state[1] {
            "nat" | "int" => "abs(f1)",
            _ => "sorted(f1)",
        };
        text += &format!(", canonical: \"(f0, {second})\"");
    }
    if writer.play == Play::Scored && writer.one_in(2) {
        text += &format!(", final: \"{}\"", writer.int(1));
    }
    text += &format!(", play: {:?})", writer.play);
    let points = (0..12).map(|_| state.iter().map(|kind| writer.value(kind)).collect()).collect();
    RandomGame { text, points }
}

impl GameWriter {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, cases: u8) -> bool {
        self.random.u8(..cases) == 0
    }

    fn value(&mut self, kind: &str) -> Value {
        let length = self.random.usize(..3);
        match kind {
            "nat" => self.random.i64(0..11).into(),
            "int" => self.random.i64(-4..5).into(),
            "bool" => Value::Bool(self.random.bool()),
            "text" => Value::Text((0..length).map(|_| self.random.char('a'..='b')).collect()),
            _ => (0..length).map(|_| self.random.i64(0..3)).collect(),
        }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn with<T>(&mut self, name: &str, write: impl FnOnce(&mut Self) -> T) -> T {
        self.ints.push(name.to_owned());
        let written = write(self);
        self.ints.pop();
        written
    }

    fn atom(&mut self) -> String {
        match self.random.u8(..30) {
            0 if self.is_risky => {
                self.pick(&["9223372036854775807", "-9223372036854775808", "4e18", "64"]).into()
            }
            0..9 => self.random.i64(-1..5).to_string(),
            // The latest names are the loops' variables.
            9..18 => self.ints[self.ints.len() - 1].clone(),
            _ => self.ints[self.random.usize(..self.ints.len())].clone(),
        }
    }

    fn int(&mut self, depth: u32) -> String {
        let Some(less) = depth.checked_sub(1) else { return format!("({} + 0)", self.atom()) };
        let (left, right) = (self.int(less), self.int(self.random.clone().u32(..depth)));
        match self.random.u8(..20) {
            0..5 => format!("({left} {} {right})", self.pick(&["+", "-"])),
            5 | 6 => format!("({} * {left})", self.random.i64(-2..4)),
            7 => format!("({left} {} {right})", self.pick(&["*", "&", "|", "^"])),
            8 | 9 => format!("({left} {} {})", self.pick(&["/", "%", ">>"]), self.random.i64(1..5)),
            10 if self.is_risky => {
                format!("({left} {} {right})", self.pick(&["/", "%", "**", "<<", ">>"]))
            }
            10 => format!(
                "({left} {} (abs({right}) % 3 + 1))",
                self.pick(&["/", "%", "**", "<<", ">>"])
            ),
            11..14 => format!("{}({left}, {right})", self.pick(&["min", "max", "gcd"])),
            14 => format!("{}({left})", self.pick(&["abs", "half", "steps", "-", "~"])),
            15 => format!("({left} if {} else {right})", self.condition(less)),
            16 if self.is_risky => {
                format!("{}[{}]", self.list(less), self.pick(&[&left, "-1", "0"]))
            }
            17 if self.is_risky => format!("{}({})", self.pick(&["min", "max"]), self.list(less)),
            16..19 => format!("{}({})", self.pick(&["len", "sum", "xor", "mex"]), self.list(less)),
            _ => self.int(0),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let order = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        let less = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 6 } else { 13 }) {
            0..6 => format!("{} {order} {}", self.int(depth), self.int(less)),
            6 | 7 => format!(
                "({} {} {})",
                self.condition(less),
                self.pick(&["and", "or"]),
                self.condition(less)
            ),
            8 => format!("(not {})", self.condition(less)),
            9 => format!("{} in {}", self.int(less), self.list(less)),
            10 => format!("{} {order} {}", self.list(less), self.list(less)),
            11 => format!("({}, {}) {order} ({}, 1)", self.int(0), self.int(0), self.int(0)),
            _ => {
                let (name, list) = (self.name(), self.list(less));
                let test = self.with(&name, |writer| writer.condition(less));
                format!("{}({test} for {name} in {list})", self.pick(&["any", "all"]))
            }
        }
    }

    fn range(&mut self, depth: u32) -> String {
        let start = if self.one_in(3) {
            format!("max({}, -3)", self.int(depth))
        } else {
            self.random.i64(0..2).to_string()
        };
        format!("({start}{}min({}, 12))", self.pick(&["..", "..="]), self.int(depth))
    }

    fn list(&mut self, depth: u32) -> String {
        let less = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 5 } else { 11 }) {
            0 | 1 if !self.lists.is_empty() => self.lists[0].clone(),
            0 | 2 => self.range(less),
            1 | 3 => format!("[{}, {}]", self.int(less), self.int(less)),
            4 => "odds".into(),
            5 => format!("({} + {})", self.list(less), self.list(less)),
            6 => format!("{}[{}:{}]", self.list(less), self.int(less), self.pick(&["", "-1", "2"])),
            7 => format!("([{}] * ({} % 3))", self.int(less), self.int(less)),
            8 => format!("{}({})", self.pick(&["sorted", "reversed", "unique"]), self.list(less)),
            _ => {
                let (name, list) = (self.name(), self.list(less));
                let (item, test) =
                    self.with(&name, |writer| (writer.int(less), writer.condition(less)));
                format!("[{item} for {name} in {list} if {test}]")
            }
        }
    }

    fn position(&mut self, state: &[&str]) -> String {
        let fields = state.iter().enumerate().map(|(place, &kind)| match (place, kind) {
            (0, _) if self.play == Play::Loopy && self.one_in(2) => {
                format!("min({}, 10)", self.int(1))
            }
            (0, _) if self.is_risky && self.one_in(8) => format!("min({}, 10)", self.int(1)),
            (0, _) if self.one_in(2) => format!("f0 - max({}, 1)", self.int(1)),
            (0, _) => format!("min({}, f0 - 1)", self.int(2)),
            (_, "nat") => format!("min({}, 10)", self.int(1)),
            (_, "int") => format!("{} % 9 - 4", self.int(1)),
            (_, "bool") => self.condition(1),
            (_, "text") => format!("(f{place}[{}:] + 'ab'[{} % 2])[:3]", self.int(0), self.int(0)),
            _ => format!("[min(x, 2) for x in {}][:2]", self.list(2)),
        });
        format!("({})", fields.collect_vec().join(", "))
    }

    fn rule(&mut self, state: &[&str], may_split: bool) -> String {
        let outer = self.ints.len();
        let mut clauses = Vec::new();
        for _ in 0..self.random.usize(..4) {
            let name = self.name();
            let (clause, binds) = match self.random.u8(..8) {
                0..4 => (format!("{name} in {}", self.range(1)), true),
                4 => (format!("{name} in {}", self.list(1)), true),
                5 => (format!("{name} = {}", self.int(2)), true),
                _ => (format!("if {}", self.condition(self.random.clone().u32(..3))), false),
            };
            clauses.push(clause);
            self.ints.extend(binds.then_some(name));
        }
        let target = match self.random.u8(..if may_split { 9 } else { 5 }) {
            _ if self.play == Play::Scored => {
                let scale = self.pick(&["1", "1", "1000", "10000000000"]);
                format!("to: \"{}\", score: \"{} * {scale}\"", self.position(state), self.int(1))
            }
            0..5 => format!("to: \"{}\"", self.position(state)),
            5 | 6 => format!("split: \"[{}, {}]\"", self.position(state), self.position(state)),
            7 => format!("split: \"[{}] * {}\"", self.position(state), self.int(1)),
            _ => {
                let (name, list) = (self.name(), self.list(1));
                format!(
                    "split: \"[{} for {name} in {list}]\"",
                    self.with(&name, |writer| writer.position(state))
                )
            }
        };
        self.ints.truncate(outer);
        format!("(for: \"{}\", {target})", clauses.join(", "))
    }
}
