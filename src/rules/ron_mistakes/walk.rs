//! A walk through a game file that stops where it first leaves the shape of one.

use std::ops::Range;
use std::sync::Arc;

use super::shape::{
    GAME_KEYS, OUTLINE, PLAYS, RULE_KEYS, RonKey, RonShape, instead_of, instead_of_play,
};
use crate::error::Error;
use crate::lang::syntax::lookalike_advice;
use crate::rules::ron_text::without_comments;
use crate::text::{Source, Span, message};

/// A longer value is not repeated in a cure.
const MOST_QUOTED: usize = 80;

/// The first mistake in the file's RON, if the walk can tell it.
pub(in crate::rules) fn first_mistake(source: &Arc<Source>) -> Option<Error> {
    let text = without_comments(&source.text);
    RonWalk { source, text: &text, at: 0 }.file().err().flatten()
}

/// An `Err` ends the walk: at a mistake, or with `None` at RON that is too rare to be known here.
type Walked<T = ()> = Result<T, Option<Error>>;

struct RonWalk<'a> {
    source: &'a Arc<Source>,
    /// The source's text, with spaces for its comments.
    text: &'a str,
    at: usize,
}

fn word_at(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// Whether the text begins like `name:`.
fn begins_field(text: &str) -> bool {
    let name = word_at(text);
    !name.is_empty() && text[name.len()..].trim_start().starts_with(':')
}

fn is_known_field(text: &str) -> bool {
    begins_field(text) && GAME_KEYS.iter().chain(RULE_KEYS).any(|key| key.name == word_at(text))
}

impl<'a> RonWalk<'a> {
    /// Moves past any spaces, and gives the text from there on.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start_matches(|c: char| c.is_ascii_whitespace());
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        self.at += if found { symbol.len() } else { 0 };
        found
    }

    fn fail<T>(
        &self,
        spot: Range<usize>,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Walked<T> {
        let error = Error::bad_input(cause).with_note(cure);
        Err(Some(error.at(self.source, Span::new(spot.start, spot.end))))
    }

    /// The next word, or else the next character.
    fn next_spot(&mut self) -> Range<usize> {
        let rest = self.rest();
        self.at..self.at + word_at(rest).len().max(rest.ceil_char_boundary(1))
    }

    /// Fails at a character that is wrong wherever it stands.
    fn refuse_foreign(&mut self) -> Walked {
        let Some(next) = self.rest().chars().next() else { return Ok(()) };
        let cure = match next {
            '#' => Some("a comment starts with `//`".into()),
            ';' => Some("write `,` between fields and items".into()),
            '`' => Some("remove the Markdown fence around the game".into()),
            _ => lookalike_advice(next),
        };
        let (spot, shown) = (self.at..self.at + next.len_utf8(), next.escape_debug());
        cure.map_or(Ok(()), |cure| self.fail(spot, format!("unexpected character `{shown}`"), cure))
    }

    fn unexpected<T>(&mut self, wanted: &str, cure: impl Into<String>) -> Walked<T> {
        self.refuse_foreign()?;
        let spot = self.next_spot();
        let found = match &self.text[spot.clone()] {
            "" => "the end of the file".to_owned(),
            "\"" => "a string".to_owned(),
            token => format!("`{}`", token.escape_debug()),
        };
        self.fail(spot, format!("expected {wanted}, but found {found}"), cure)
    }

    fn file(&mut self) -> Walked {
        let rest = self.rest();
        if rest.starts_with("#!") {
            return Err(None);
        }
        if rest.is_empty() {
            self.refuse_open_comment()?;
            let cure = message![New, " writes a game to start from"];
            let error = Error::bad_input(format!("{} is empty", self.source.name));
            return Err(Some(error.with_note(OUTLINE).with_note(cure)));
        }
        if begins_field(rest) {
            return self.unexpected("`Game(`", "put `Game(` before the fields and `)` after them");
        }
        if rest.starts_with('{') {
            return self.unexpected("`Game(`", format!("the format is RON, not JSON: {OUTLINE}"));
        }
        if word_at(rest) == "Game" {
            self.eat("Game");
        } else if !rest.starts_with('(') {
            return self.unexpected("`Game(`", OUTLINE);
        }
        self.record(GAME_KEYS, OUTLINE)?;
        match self.rest().chars().next() {
            None => self.refuse_open_comment(),
            Some(')' | ']' | '}' | ',' | ';') => self.fail(
                self.at..self.at + 1,
                "this stands after the game's last bracket",
                "remove it",
            ),
            Some(_) => self.unexpected(
                "the end of the file",
                "a file holds one game, and the `)` before this closed it",
            ),
        }
    }

    /// Fails if the text ends here only because a comment has swallowed the rest.
    fn refuse_open_comment(&self) -> Walked {
        let end = self.text.trim_end().len();
        let swallowed =
            without_comments(&format!("{}\nx", &self.source.text[end..])).ends_with(' ');
        match self.source.text[end..].find("/*").filter(|_| swallowed) {
            Some(at) => self.fail(
                end + at..end + at + 2,
                "this comment is never closed",
                "end it with `*/`",
            ),
            None => Ok(()),
        }
    }

    /// Walks items with commas between them, in the given pair of brackets.
    fn bracketed(
        &mut self,
        [open, close]: [&str; 2],
        usage: &str,
        mut item: impl FnMut(&mut Self) -> Walked,
    ) -> Walked {
        if !self.eat(open) {
            return self.unexpected(&format!("`{open}`"), usage);
        }
        let opening = self.at - 1..self.at;
        let mut item_end = None;
        while !self.eat(close) {
            let rest = self.rest();
            if rest.is_empty() {
                self.refuse_open_comment()?;
            }
            // A field at the start of a later line is the outer record's, which has resumed.
            let resumed = open != "("
                && self.text[opening.start..self.at].contains('\n')
                && is_known_field(rest)
                && GAME_KEYS.iter().any(|key| key.name == word_at(rest));
            if rest.is_empty() || rest.starts_with([')', ']', '}']) || resumed {
                let cure = format!("add `{close}` after its last item");
                return self.fail(opening, format!("this `{open}` is never closed"), cure);
            }
            self.refuse_foreign()?;
            if let Some(end) = item_end {
                return self.fail(
                    end..end,
                    "a comma is missing here",
                    "write `,` between fields and items",
                );
            }
            if rest.starts_with(',') {
                return self.fail(self.at..self.at + 1, "this comma follows no item", "remove it");
            }
            item(self)?;
            let end = self.at;
            item_end = (!self.eat(",")).then_some(end);
        }
        Ok(())
    }

    fn record(&mut self, keys: &[RonKey], usage: &str) -> Walked {
        let mut given = Vec::new();
        self.bracketed(["(", ")"], usage, |walk| {
            walk.eat("r#");
            let (name, spot) = (word_at(walk.rest()), walk.next_spot());
            if name.is_empty() {
                let quoted = walk.rest().starts_with(['"', '\'']);
                let named = "each value has a field's name before it, which has no quotes";
                return walk.unexpected("a field's name", if quoted { named } else { usage });
            }
            let Some(key) = keys.iter().find(|key| key.name == name) else {
                return walk.fail(spot, format!("unknown field `{name}`"), instead_of(name, keys));
            };
            if given.contains(&name) {
                return walk.fail(
                    spot,
                    format!("the field `{name}` is given twice"),
                    key.merging(),
                );
            }
            given.push(name);
            walk.at = spot.end;
            walk.colon(key)?;
            walk.value(key.shape, key, true)
        })
    }

    fn colon(&mut self, key: &RonKey) -> Walked {
        if self.eat(":") { Ok(()) } else { self.unexpected("`:`", key.usage()) }
    }

    /// Walks the value of `key`, or a part of it if not `whole`.
    fn value(&mut self, shape: RonShape, key: &RonKey, whole: bool) -> Walked {
        let rest = self.rest();
        if matches!(word_at(rest), "Some" | "None" | "Move")
            || rest.starts_with("r\"")
            || rest.starts_with("r#")
        {
            return Err(None);
        }
        match shape {
            RonShape::Text | RonShape::Value if rest.starts_with('"') => self.string(),
            RonShape::Text => self.unquoted(key, whole, ""),
            RonShape::Value => {
                let end = self.at + self.bare_value(whole, "").len();
                if ron::value::RawValue::from_ron(&self.text[self.at..end]).is_err() {
                    return self.unquoted(key, whole, "");
                }
                self.at = end;
                Ok(())
            }
            RonShape::Play => {
                let found = self.bare_value(false, " ");
                if !PLAYS.contains(&found) {
                    let cause =
                        format!("unknown kind of play `{}`", found.replace(char::is_control, ""));
                    return self.fail(
                        self.at..self.at + found.len(),
                        cause,
                        instead_of_play(found),
                    );
                }
                self.at += found.len();
                Ok(())
            }
            RonShape::List(&item) => {
                self.bracketed(["[", "]"], &key.usage(), |walk| walk.value(item, key, false))
            }
            RonShape::Map(&item) => self.bracketed(["{", "}"], &key.usage(), |walk| {
                if walk.rest().starts_with('"') {
                    walk.string()?
                } else {
                    walk.unquoted(key, false, ":=")?
                }
                walk.colon(key)?;
                walk.value(item, key, false)
            }),
            RonShape::Rule => self.record(
                RULE_KEYS,
                r#"each rule stands in round brackets: `(for: "k in 1..=3", to: "n - k")`"#,
            ),
        }
    }

    /// The value from here on, which has no quotes to show its end. A `whole` field's value may
    /// hold commas.
    fn bare_value(&mut self, whole: bool, ends: &str) -> &'a str {
        let (rest, mut depth, mut quoted) = (self.rest(), 0, false);
        let mut is_end = |at: usize, c: char| match c {
            '"' => {
                quoted = !quoted;
                false
            }
            _ if quoted => false,
            '(' | '[' | '{' => {
                depth += 1;
                false
            }
            ')' | ']' | '}' => {
                depth -= 1;
                depth < 0
            }
            _ if depth > 0 => false,
            ',' if whole => {
                let next = rest[at + 1..].trim_start();
                next.is_empty() || next.starts_with(')') || begins_field(next)
            }
            ' ' if is_known_field(&rest[at + 1..]) => true,
            _ => matches!(c, ',' | '\n' | ';') || ends.contains(c),
        };
        let end =
            rest.char_indices().find(|&(at, c)| is_end(at, c)).map_or(rest.len(), |end| end.0);
        rest[..end].trim_end()
    }

    fn unquoted(&mut self, key: &RonKey, whole: bool, ends: &str) -> Walked {
        self.refuse_foreign()?;
        let written = self.bare_value(whole, ends);
        if written.is_empty() {
            return self.unexpected("a string", key.usage());
        }
        let spot = self.at..self.at + written.len();
        if let Some(foreign) = written.find(|c| lookalike_advice(c).is_some()) {
            self.at += foreign;
            self.refuse_foreign()?;
        }
        if written.contains('"') {
            return self.fail(spot, "this must be one string, in one pair of quotes", key.usage());
        }
        let meant = written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        let meant = meant.unwrap_or(written);
        let repeatable = meant.len() <= MOST_QUOTED && !meant.contains(char::is_control);
        let cure = if repeatable { format!("write \"{meant}\"") } else { key.usage() };
        self.fail(spot, "this needs double quotes around it", cure)
    }

    fn string(&mut self) -> Walked {
        let (start, rest) = (self.at, &self.text[self.at + 1..]);
        let mut length = 0;
        while let Some(found) = rest[length..].find(['"', '\\']) {
            length += found;
            if rest[length..].starts_with('"') {
                self.at = start + length + 2;
                return self.after_string(start, &rest[..length]);
            }
            if !rest[length + 1..].starts_with(['"', '\'', '\\', 'n', 'r', 't', '0', 'x', 'u']) {
                let at = start + 1 + length;
                return self.fail(
                    at..at + 1,
                    "this backslash starts no escape",
                    r"write `\\` for a backslash; a string may run over several lines without one",
                );
            }
            length += 2;
        }
        self.unclosed_string(start, rest)
    }

    /// A quote with a word right after it opens a string, so it was not meant to close this one.
    fn after_string(&mut self, start: usize, contents: &str) -> Walked {
        let opens = |c: char| c.is_alphanumeric() || "([{.'\"-".contains(c);
        let after = &self.text[self.at..];
        if !after.starts_with(opens) || is_known_field(after) {
            return Ok(());
        }
        if contents
            .trim_end_matches(|c: char| c.is_whitespace() || "[{".contains(c))
            .ends_with([':', ','])
        {
            return self.unclosed_string(start, contents);
        }
        let cure = "inside an expression, a text has single quotes: `s[0] == 'a'`";
        self.fail(self.at - 1..self.at, "this quote ends the string too early", cure)
    }

    fn unclosed_string(&mut self, start: usize, contents: &str) -> Walked {
        if let Some(curly) = contents.lines().next().and_then(|line| line.find(['”', '“', '＂']))
        {
            self.at = start + 1 + curly;
            self.refuse_foreign()?;
        }
        self.fail(start..start + 1, "this string is never closed", "add `\"` at its end")
    }
}
