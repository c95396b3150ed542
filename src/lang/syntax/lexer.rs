//! Cutting an expression into tokens.

use std::ops::Range;

use super::Snippet;
use super::parser::{MOST_NESTING, too_deep};
use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// Up to 2^63, which only a minus sign can bring into range.
    Int(u64),
    Decimal {
        digits: i64,
        places: u32,
    },
    Text(String),
    Name(String),
    /// An operator, a bracket or a keyword, in its usual spelling.
    Symbol(&'static str),
    End,
}

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 31] = [
    "..=", "..", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/",
    "%", "&", "|", "^", "~", "<", ">", "=", "!", "(", ")", "[", "]", ",", ":",
];
const KEYWORDS: [&str; 11] =
    ["and", "or", "not", "if", "else", "for", "in", "true", "false", "True", "False"];

pub(super) const TOO_LARGE: &str = "this number is too large: integers have 64 bits";

pub(super) fn tokens(snippet: &Snippet) -> Result<Vec<(Token, Range<usize>)>> {
    let text = snippet.text.as_str();
    let mut found = Vec::new();
    let (mut at, mut depth) = (0, 0usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if first.is_whitespace() {
            at += first.len_utf8();
            continue;
        }
        let (token, length) = if first.is_ascii_digit() {
            let length = number_length(rest);
            (number(&rest[..length]), length)
        } else if first == '\'' || first == '"' {
            quoted(rest, first)
        } else if starts_name(first) {
            let word = rest.split(|c| !continues_name(c)).next().unwrap_or(rest);
            let keyword = KEYWORDS.into_iter().find(|&keyword| keyword == word);
            (Ok(keyword.map_or_else(|| Token::Name(word.into()), symbol)), word.len())
        } else if let Some(spelling) = SYMBOLS.into_iter().find(|known| rest.starts_with(known)) {
            (Ok(symbol(spelling)), spelling.len())
        } else {
            (Err(stray(first)), first.len_utf8())
        };
        let range = at..at + length;
        // The parser would refuse it too, but only once all its tokens are in memory.
        depth = match first {
            '(' | '[' if depth == MOST_NESTING => return Err(too_deep(&snippet.place(range))),
            '(' | '[' => depth + 1,
            ')' | ']' => depth.saturating_sub(1),
            _ => depth,
        };
        found.push((token.map_err(|error| snippet.place(range.clone()).mark(error))?, range));
        at += length;
    }
    found.push((Token::End, at..at));
    Ok(found)
}

fn symbol(spelling: &'static str) -> Token {
    Token::Symbol(match spelling {
        "&&" => "and",
        "||" => "or",
        "!" => "not",
        "True" => "true",
        "False" => "false",
        usual => usual,
    })
}

fn starts_name(c: char) -> bool {
    (c.is_alphabetic() || c == '_') && narrow(c).is_none()
}

fn continues_name(c: char) -> bool {
    starts_name(c) || c.is_ascii_digit()
}

/// Whether an expression can use this as a name.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name) && !KEYWORDS.contains(&text)
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let goes_on = |at: usize| match bytes[at] {
        b'.' => digit_at(at + 1),
        b'-' | b'+' => {
            matches!(bytes[at - 1], b'e' | b'E') && digit_at(at + 1) && !text.starts_with("0x")
        }
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}

fn number(written: &str) -> Result<Token> {
    let text = written.replace('_', "").to_ascii_lowercase();
    let malformed = || {
        let advice = match text.trim_start_matches(|c: char| c.is_ascii_digit()) {
            "l" | "ll" | "u" | "ull" | "i64" | "u64" => "every integer has 64 bits, and no suffix",
            _ => "a product needs its `*`, as in `2 * n`",
        };
        Error::bad_input(format!("`{written}` is not a number")).with_note(advice)
    };
    let whole = |digits: &str, radix: u32| {
        if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
            return Err(malformed());
        }
        u64::from_str_radix(digits, radix).map_err(|_| Error::bad_input(TOO_LARGE))
    };
    for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return whole(digits, radix).map(Token::Int);
        }
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole(&format!("{before}{after}"), 10)?;
    let exponent = exponent.parse::<i16>().map_err(|_| malformed())?;
    let shift = i64::from(exponent) - after.len() as i64;
    let token = match u32::try_from(shift) {
        Ok(zeros) => {
            10u64.checked_pow(zeros).and_then(|ten| ten.checked_mul(digits)).map(Token::Int)
        }
        Err(_) => (digits.try_into().ok().zip((-shift).try_into().ok()))
            .map(|(digits, places)| Token::Decimal { digits, places }),
    };
    token.ok_or_else(|| Error::bad_input(TOO_LARGE))
}

/// Reads a text, in which a doubled quote stands for one.
fn quoted(text: &str, quote: char) -> (Result<Token>, usize) {
    let mut letters = String::new();
    let mut chars = text.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        if c == char::REPLACEMENT_CHARACTER {
            return (Err(stray(c)), at + c.len_utf8());
        }
        if c == quote && chars.next_if(|&(_, next)| next == quote).is_none() {
            return (Ok(Token::Text(letters)), at + 1);
        }
        letters.push(c);
    }
    (Err(Error::bad_input(format!("this text has no closing {quote}"))), 1)
}

/// The ASCII character that a full-width one stands for.
fn narrow(c: char) -> Option<char> {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        '、' => Some(','),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        _ => None,
    }
}

/// The cure for a character that an input method or a word processor put for an ASCII one.
pub(crate) fn lookalike_advice(c: char) -> Option<String> {
    if let Some(plain) = narrow(c) {
        return Some(format!("`{c}` is a full-width character: write `{plain}`"));
    }
    let plain = match c {
        '“' | '”' | '„' | '「' | '」' => {
            return Some(format!("`{c}` is a curly quote: write a straight `\"`"));
        }
        '‘' | '’' => return Some(format!("`{c}` is a curly quote: write a straight `'`")),
        char::REPLACEMENT_CHARACTER => {
            return Some("these bytes are not UTF-8: save the file as UTF-8".into());
        }
        '−' | '–' | '—' => "-",
        '×' | '·' => "*",
        '÷' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '⊕' => "^",
        '…' => "..",
        '∈' => "in",
        '²' => "**2",
        '³' => "**3",
        '∧' => "and",
        '∨' => "or",
        '¬' => "not",
        '≡' => "==",
        '\u{3000}' => return Some("this is a full-width space: type a plain one".into()),
        '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{feff}' => {
            return Some("this only looks like a space: delete it, and type one if need be".into());
        }
        _ => return None,
    };
    Some(format!("write `{plain}` for `{c}`"))
}

fn stray(c: char) -> Error {
    let advice = match c {
        '?' => Some("write `b if a else c` for C's `a ? b : c`".into()),
        '{' | '}' => Some("a list is written in square brackets: `[1, 3, 4]`".into()),
        '.' => Some("a range is `a..b` or `a..=b`, and a function is called as `len(xs)`".into()),
        ';' => Some("clauses have commas between them, and a loop is `k in 1..=n`".into()),
        '⌊' | '⌋' => Some("`a / b` rounds down".into()),
        '#' => Some("a comment starts with `//` and stands outside the quotes".into()),
        _ => lookalike_advice(c),
    };
    Error::bad_input(format!("unexpected character `{}`", c.escape_debug())).with_notes(advice)
}
