//! Keeping a game's names and text positions from being read as codes or markup.

use std::borrow::Cow;

use crate::text::{is_code, printable};

pub(super) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    let mut before = ' ';
    for c in printable(text).chars() {
        // Brackets make a link only before `(`, and lists read better without backslashes.
        if "\\`*_<>&|~$".contains(c) || (before, c) == (']', '(') {
            escaped.push('\\');
        }
        escaped.push(c);
        before = c;
    }
    escaped
}

pub(super) fn latex(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            // The `\\` that ends a row would take `[` or `*` as its own, and the rest make ligatures.
            '[' | '*' | '-' | '`' => escaped.extend(['{', c, '}']),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A JSON value as a cell's text: nothing for `null`, and no quotes.
pub(crate) fn json_cell(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Null => String::new(),
        serde_json::Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Puts `'` before text that a spreadsheet would run.
pub(super) fn defused(text: &str) -> Cow<'_, str> {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if formula || text.starts_with(['\t', '\r', '\n']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// JSON allows some control characters unescaped, which a terminal would act on.
pub(super) fn json(value: &serde_json::Value) -> String {
    let mut escaped = String::new();
    for c in value.to_string().chars() {
        if is_code(c) { escaped += &format!("\\u{:04x}", c as u32) } else { escaped.push(c) }
    }
    escaped
}
