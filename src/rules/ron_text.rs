//! The RON of a game file, with every string kept where it stands in the text.

use std::marker::PhantomData;
use std::sync::Arc;

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};

use super::ron_mistakes::{explain, first_mistake};
use crate::error::Result;
use crate::game::Play;
use crate::lang::syntax::{Place, Snippet};
use crate::text::{Source, Span};

pub(super) type Raw<'a> = &'a RawValue;

#[derive(Deserialize)]
#[serde(rename = "Game", deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct GameText<'a> {
    pub format: Option<Raw<'a>>,
    pub name: Option<Raw<'a>>,
    pub about: Option<Raw<'a>>,
    pub params: Option<Entries<'a, Raw<'a>>>,
    pub state: Option<Vec<Raw<'a>>>,
    #[serde(default)]
    pub define: Vec<Raw<'a>>,
    pub moves: Option<Vec<RuleText<'a>>>,
    pub valid: Option<Raw<'a>>,
    pub canonical: Option<Raw<'a>>,
    pub start: Option<Raw<'a>>,
    #[serde(default)]
    pub view: Vec<Raw<'a>>,
    #[serde(default)]
    pub play: Play,
    #[serde(default, deserialize_with = "as_written")]
    pub turn: Option<Raw<'a>>,
    #[serde(rename = "final")]
    pub final_score: Option<Raw<'a>>,
    pub octal: Option<Raw<'a>>,
    pub graph: Option<Entries<'a, Vec<Raw<'a>>>>,
}

#[derive(Deserialize)]
#[serde(rename = "Move", deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct RuleText<'a> {
    #[serde(rename = "for")]
    pub clauses: Option<Raw<'a>>,
    #[serde(rename = "if")]
    pub condition: Option<Raw<'a>>,
    pub to: Option<Raw<'a>>,
    pub split: Option<Raw<'a>>,
    pub label: Option<Raw<'a>>,
    pub score: Option<Raw<'a>>,
}

/// Tells `None` from a field that is left out.
fn as_written<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Raw<'de>>, D::Error> {
    Raw::deserialize(deserializer).map(Some)
}

/// A map in the order written, with any repeated keys.
pub(super) struct Entries<'a, V>(pub Vec<(Raw<'a>, V)>);

impl<'de: 'a, 'a, V: Deserialize<'de>> Deserialize<'de> for Entries<'a, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder<'a, V>(PhantomData<Entries<'a, V>>);

        impl<'de: 'a, 'a, V: Deserialize<'de>> Visitor<'de> for InOrder<'a, V> {
            type Value = Entries<'a, V>;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                entries.collect::<Result<_, _>>().map(Entries)
            }
        }

        deserializer.deserialize_map(InOrder(PhantomData))
    }
}

/// What is read of a file whose other fields may be unknown.
#[derive(Deserialize)]
#[serde(rename = "Game")]
struct Version<'a> {
    #[serde(borrow)]
    format: Option<Raw<'a>>,
}

/// The latest format that this release reads.
const FORMAT: u64 = 1;

/// Reads the parts of one file.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a Arc<Source>);

impl<'a> Reader<'a> {
    pub fn game(self) -> Result<GameText<'a>> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        match options.from_str::<GameText>(&self.0.text) {
            Ok(game) => self.check_format(game.format).map(|()| game),
            Err(mistake) => {
                // A later format may have fields that this one has not.
                let version = options.from_str::<Version>(&self.0.text).ok();
                self.check_format(version.and_then(|version| version.format))?;
                Err(explain(self.0, &mistake))
            }
        }
    }

    fn check_format(self, format: Option<Raw>) -> Result<()> {
        let Some(format) = format else { return Ok(()) };
        let place = self.place(format);
        match format.into_rust::<u64>() {
            Ok(1..=FORMAT) => Ok(()),
            Ok(later @ 1..) => Err(place
                .error(format!("this file has format {later}, which is later than {FORMAT}"))
                .with_note("upgrade grundy to read it")),
            _ => Err(place.error("`format` must be a whole number from 1")),
        }
    }

    pub fn place(self, raw: Raw) -> Place {
        let written = raw.trim().get_ron();
        let start = written.as_ptr().addr() - self.0.text.as_ptr().addr();
        Place { source: Arc::clone(self.0), span: Span::new(start, start + written.len()) }
    }

    /// The place of the file's first character.
    pub fn beginning(self) -> Place {
        Place { source: Arc::clone(self.0), span: Span::default() }
    }

    /// The contents of a string.
    pub fn string(self, raw: Raw) -> Result<Snippet> {
        let place = self.place(raw);
        let (written, start) = (place.text(), place.span.start as usize);
        if let Some(plain) = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
            && !plain.contains('\\')
        {
            return Ok(Snippet::within(self.0, plain.to_owned(), vec![(0, start + 1)]));
        }
        let text = raw.into_rust::<String>().map_err(|_| {
            first_mistake(self.0)
                .unwrap_or_else(|| place.error("this needs double quotes around it"))
        })?;
        let opening = written.find('"').map_or(0, |quote| quote + 1);
        let mut anchors = vec![(0, start + opening)];
        if opening == 1 {
            let mut at = opening;
            for (offset, letter) in text.char_indices() {
                let rest = written.get(at..).unwrap_or_default();
                at += escape_length(rest).unwrap_or(letter.len_utf8());
                if rest.starts_with('\\') {
                    anchors.push((offset + letter.len_utf8(), start + at));
                }
            }
        }
        Ok(Snippet::within(self.0, text, anchors))
    }

    /// A string's contents, or any other value as it is written, without its comments.
    pub fn string_or_value(self, raw: Raw) -> Result<Snippet> {
        let place = self.place(raw);
        if place.text().ends_with(['"', '#']) {
            return self.string(raw);
        }
        let anchors = vec![(0, place.span.start as usize)];
        Ok(Snippet::within(self.0, without_comments(place.text()), anchors))
    }
}

fn escape_length(text: &str) -> Option<usize> {
    match text.strip_prefix('\\')?.chars().next()? {
        'u' => text.find('}').map(|close| close + 1),
        'x' => Some(4),
        _ => Some(2),
    }
}

/// Puts spaces for comments, which keeps every offset.
pub(super) fn without_comments(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut depth, mut quoted) = (0, 0usize, false);
    while at < bytes.len() {
        let (length, is_comment) = match &bytes[at..] {
            [b'/', b'*', ..] if !quoted => {
                depth += 1;
                (2, true)
            }
            [b'*', b'/', ..] if depth > 0 => {
                depth -= 1;
                (2, true)
            }
            _ if depth > 0 => (1, true),
            rest @ [b'/', b'/', ..] if !quoted => {
                (rest.iter().take_while(|&&byte| byte != b'\n').count(), true)
            }
            [b'\\', ..] => (2, false),
            rest => {
                quoted ^= rest[0] == b'"';
                (1, false)
            }
        };
        if is_comment {
            bytes[at..at + length].fill(b' ');
        }
        at += length;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
