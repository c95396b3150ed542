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

/// Defines `\grundychar{取}{53D6}`: the character if the document can set it, and else its code.
/// Left alone, it would stop pdfLaTeX, and XeLaTeX would drop it.
pub(super) const LATEX_CHARACTER: &str = r##"\providecommand{\grundychar}[2]{\ifnum 0%
  \ifdefined\CJKfamily \ifnum"#2>"2E7F \ifnum"#2<"10000 1\fi\fi\fi
  \ifdefined\Umathchar \iffontchar\font"#2 1\fi \else \ifcsname u8:\detokenize{#1}\endcsname 1\fi\fi
  >0 #1\else [U+#2]\fi}%"##;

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
            '[' | '*' | '-' | '`' | '\'' => escaped.extend(['{', c, '}']),
            _ if !c.is_ascii() => escaped += &format!(r"\grundychar{{{c}}}{{{:04X}}}", c as u32),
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

/// Puts `'` before text that a spreadsheet would run. Text that looks as if it had been given one
/// gets another, so that different texts stay different.
pub(crate) fn defused(text: &str) -> Cow<'_, str> {
    let bare = text.trim_start_matches('\'');
    let is_formula = bare.starts_with(['\t', '\r', '\n'])
        || bare.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_number =
        bare.strip_prefix('-').is_some_and(|size| size.splitn(2, ['.', '/']).all(is_digits));
    if is_formula && !is_number { format!("'{text}").into() } else { text.into() }
}

/// JSON allows some control characters unescaped, which a terminal would act on.
pub(super) fn json(value: &serde_json::Value) -> String {
    let mut escaped = String::new();
    for c in value.to_string().chars() {
        if is_code(c) { escaped += &format!("\\u{:04x}", c as u32) } else { escaped.push(c) }
    }
    escaped
}
