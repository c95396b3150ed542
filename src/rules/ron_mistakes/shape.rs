//! What stands where in a game file, and what people write instead.

use itertools::Itertools;

use crate::text::{closest, did_you_mean};

pub(super) const OUTLINE: &str =
    r#"a game file is like `Game(state: ["n"], moves: [(to: "n - 1")])`"#;

pub(super) const PLAYS: [&str; 4] = ["Normal", "Misere", "Loopy", "Scored"];

#[derive(Clone, Copy)]
pub(super) enum RonShape {
    Text,
    /// A number, a bool, a list or a string.
    Value,
    Play,
    List(&'static RonShape),
    /// From strings to values of this shape.
    Map(&'static RonShape),
    Rule,
}

#[derive(Clone, Copy)]
pub(super) struct RonKey {
    pub name: &'static str,
    pub shape: RonShape,
    example: &'static str,
    /// Names that people guess for it.
    guesses: &'static [&'static str],
}

const fn key(
    name: &'static str,
    shape: RonShape,
    example: &'static str,
    guesses: &'static [&'static str],
) -> RonKey {
    RonKey { name, shape, example, guesses }
}

const TEXTS: RonShape = RonShape::List(&RonShape::Text);

pub(super) const GAME_KEYS: &[RonKey] = &[
    key("format", RonShape::Value, "1", &["version"]),
    key("name", RonShape::Text, r#""Kayles""#, &["title"]),
    key("about", RonShape::Text, r#""Take one stone.""#, &["description", "comment"]),
    key("params", RonShape::Map(&RonShape::Value), r#"{"m": 3}"#, &["parameters", "constants"]),
    key("state", TEXTS, r#"["n", "heaps: multiset"]"#, &["fields", "position", "variables"]),
    key("define", TEXTS, r#"["half(x) = x / 2"]"#, &["functions", "def", "definitions"]),
    key("moves", RonShape::List(&RonShape::Rule), r#"[(to: "n - 1")]"#, &["rules", "options"]),
    key("valid", RonShape::Text, r#""a <= b""#, &["constraint", "legal"]),
    key("canonical", RonShape::Text, r#""(min(a, b), max(a, b))""#, &["symmetry", "normalize"]),
    key("start", RonShape::Text, r#""(n, n - 1)""#, &["init", "initial", "opening"]),
    key("view", TEXTS, r#"["n=0..=40"]"#, &["axes", "range", "table"]),
    key("play", RonShape::Play, "Misere", &["misere", "loopy", "scored", "mode", "convention"]),
    key("turn", RonShape::Value, r#""left""#, &["player", "mover", "partisan"]),
    key("final", RonShape::Text, r#""-1""#, &["payoff"]),
    key("octal", RonShape::Text, r#""0.77""#, &["code"]),
    key("graph", RonShape::Map(&TEXTS), r#"{"a": ["b", "c"], "b": ["c"]}"#, &["edges", "dag"]),
];

pub(super) const RULE_KEYS: &[RonKey] = &[
    key("for", RonShape::Text, r#""k in 1..=n""#, &["each", "loop", "let"]),
    key("if", RonShape::Text, r#""k != 2""#, &["when", "where", "condition", "guard"]),
    key("to", RonShape::Text, r#""n - k""#, &["next", "target", "result", "then"]),
    key("split", RonShape::Text, r#""[a, n - a]""#, &["parts", "into", "sum"]),
    key("label", RonShape::Text, r#""take {k}""#, &["name", "description"]),
    key("score", RonShape::Value, r#""k""#, &["points", "gain", "reward"]),
];

impl RonKey {
    /// A note that shows the field written rightly.
    pub fn usage(&self) -> String {
        format!("it is written like `{}: {}`", self.name, self.example)
    }

    /// The cure for giving it twice.
    pub fn merging(&self) -> &'static str {
        match (self.name, self.shape) {
            ("for", _) => r#"nest loops in one string: `for: "a in 1..n, b in 1..a"`"#,
            ("if", _) => "join the conditions with `and`",
            ("to" | "split", _) => {
                r#"each kind of move has its own rule: `(to: "..."), (to: "...")`"#
            }
            (_, RonShape::List(_) | RonShape::Map(_)) => "put the items of both in one of them",
            _ => "keep one of them",
        }
    }
}

/// The cure for a field `name` that is none of `keys`.
pub(super) fn instead_of(name: &str, keys: &[RonKey]) -> String {
    let names = || keys.iter().map(|key| key.name);
    let has = |keys: &[RonKey]| keys.iter().any(|key| key.name == name);
    let guessed = keys.iter().find(|key| key.guesses.contains(&name.to_lowercase().as_str()));
    if let Some(key) = guessed {
        format!("did you mean `{}`? {}", key.name, key.usage())
    } else if has(RULE_KEYS) {
        format!("`{name}` belongs inside a rule of `moves`")
    } else if has(GAME_KEYS) {
        format!("`{name}` belongs to the game, outside `moves`")
    } else {
        did_you_mean(name, names())
            .unwrap_or_else(|| format!("the fields here are: {}", names().join(", ")))
    }
}

/// The cure for a kind of play that is written as `found`.
pub(super) fn instead_of_play(found: &str) -> String {
    match closest(found.trim_matches(['"', '\'']), PLAYS) {
        Some(meant) => format!("write `play: {meant}`"),
        None => format!("the kinds are: {}", PLAYS.join(", ")),
    }
}
