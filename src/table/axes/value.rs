//! Reading the text after `name=`, in the light of the name's type.

use itertools::Itertools;

use super::value_file;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::lang::syntax::{Form, Syntax, is_name, parse_expression};
use crate::lang::{Formula, Globals, Type, Value};
use crate::rules::Setting;

#[derive(Debug)]
pub(super) enum Origin {
    Expression(Syntax),
    Value(Value),
}

/// What a value may use.
pub(super) struct VisibleNames<'a> {
    pub globals: &'a Globals,
    pub arguments: Vec<&'a (String, Type)>,
    pub budget: &'a Budget,
}

pub(super) struct Read {
    pub source: Origin,
    pub is_axis: bool,
    /// The type of one value, which may tell more than the name's own did.
    pub ty: Type,
}

pub(super) fn read(
    setting: &Setting,
    wanted: &Type,
    scope: &VisibleNames,
    notes: &mut Vec<String>,
) -> Result<Read> {
    let (text, place) = (setting.value.text.trim(), setting.value.whole());
    let known = |value: Value| (Type::of(&value).unwrap_or(Type::Never), Origin::Value(value));
    if *wanted == Type::Int && may_be_thousands(text) {
        let (name, number) = (setting.name(), text.replace(',', ""));
        return Err((place
            .error("this is ambiguous: a comma may set off thousands, or part numbers"))
        .with_note(format!("write `{name}={number}` for one number, or `{name}=[{text}]`")));
    }
    let (found, source) = match text.strip_prefix('@') {
        Some(_) if !setting.may_read_files => {
            return Err(place.error("a game file cannot read other files"));
        }
        Some("") => return Err(place.error("a file's name comes right after the `@`")),
        Some(path) => known(value_file::read(path, wanted, setting.file, scope.budget, notes)?),
        None => match (expression(setting, wanted, scope), bare_words(text, wanted)) {
            (Ok((found, syntax)), words) if words.is_none() || shape(&found, wanted).is_some() => {
                (found, Origin::Expression(syntax))
            }
            (_, Some(words)) => known(words),
            (failed, None) => {
                let error = failed.expect_err("success was matched");
                return Err(slip_in(setting, wanted).unwrap_or(error));
            }
        },
    };
    if let Some((ty, is_axis)) = shape(&found, wanted) {
        return Ok(Read { source, is_axis, ty });
    }
    // A list of one item may drop its brackets too.
    if let Some(ty) = Type::list(found.clone()).join(wanted) {
        let source = match source {
            Origin::Expression(item) => {
                Origin::Expression(Syntax::new(Form::List(vec![item]), place))
            }
            Origin::Value(item) => Origin::Value(Value::List(vec![item])),
        };
        return Ok(Read { source, is_axis: false, ty });
    }
    let name = setting.name();
    Err(slip_in(setting, wanted).unwrap_or_else(|| {
        (place.error(format!("`{name}` has the type `{wanted}`, but this has the type `{found}`")))
            .with_note("give it one value, or a range or list of values for an axis")
    }))
}

/// Whether it is like `1,500`. With a leading zero in a group it can be nothing else.
fn may_be_thousands(text: &str) -> bool {
    let mut groups = text.strip_prefix('-').unwrap_or(text).split(',');
    let is_group = |group: &str, least| {
        (least..=3).contains(&group.len())
            && !group.starts_with('0')
            && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    text.contains(',')
        && groups.next().is_some_and(|first| is_group(first, 1))
        && groups.all(|group| is_group(group, 3))
}

/// The type of one value, and whether `found` is a list of them.
fn shape(found: &Type, wanted: &Type) -> Option<(Type, bool)> {
    match (found.join(wanted), found) {
        (Some(ty), _) => Some((ty, false)),
        (None, Type::List(item)) => Some((item.join(wanted)?, true)),
        _ => None,
    }
}

fn expression(setting: &Setting, wanted: &Type, scope: &VisibleNames) -> Result<(Type, Syntax)> {
    let type_of = |syntax: &Syntax| {
        let arguments = scope.arguments.iter().map(|(name, ty)| (name.as_str(), ty));
        let formula = Formula::new(syntax, scope.globals, arguments, Vec::new(), scope.budget)?;
        Ok::<_, Error>(formula.body().ty.clone())
    };
    let mut syntax = parse_expression(&setting.value)?;
    let mut found = type_of(&syntax)?;
    if let Form::Tuple(items) = &syntax.form
        && (*wanted == Type::list(Type::Never)
            || shape(&Type::list(found.clone()), wanted)
                .is_none_or(|(_, is_axis)| is_axis && found.join(wanted).is_none()))
    {
        syntax = Syntax::new(Form::List(items.clone()), syntax.place.clone());
        found = type_of(&syntax)?;
    }
    Ok((found, syntax))
}

/// `abba`, `a,b` or `[a,b]` as a text or a list of texts, where one is wanted.
fn bare_words(text: &str, wanted: &Type) -> Option<Value> {
    let listed = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let words: Vec<_> = listed.unwrap_or(text).split(',').map(str::trim).collect();
    let is_bare =
        |word: &&str| !word.contains(|c: char| c.is_whitespace() || "'\"[]()".contains(c));
    if !(*wanted == Type::Text || *wanted == Type::list(Type::Text)) || !words.iter().all(is_bare) {
        return None;
    }
    let mut texts = words.iter().map(|&word| Value::Text(word.to_owned()));
    if words.len() == 1 && listed.is_none() {
        texts.next()
    } else {
        Some(Value::List(texts.collect()))
    }
}

/// What was meant by a value that cannot be read, if that shows in its text.
fn slip_in(setting: &Setting, wanted: &Type) -> Option<Error> {
    const DASHES: [&str; 9] = [":", "~", "...", "..<", "…", "–", "—", "～", "to"];
    let (name, text) = (setting.name(), setting.value.text.trim());
    let fail = |cause: &str, cure| Some(setting.value.whole().error(cause).with_note(cure));
    if setting.may_read_files && crate::host::is_file(text) {
        return fail("this is a file", format!("write `@{text}` to read it"));
    }
    let inside =
        text.strip_prefix(['[', '(', '{']).and_then(|rest| rest.strip_suffix([']', ')', '}']));
    let bare = inside.unwrap_or(text);
    let is_number =
        |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok();
    let ends = |dash| {
        let (first, last) =
            bare.split_once(dash).map(|(first, last)| (first.trim(), last.trim()))?;
        (is_number(first) && is_number(last)).then_some((first, last))
    };
    let bracketed = ["..=", ".."].into_iter().filter(|_| inside.is_some());
    if let Some((first, last)) = DASHES.into_iter().chain(bracketed).find_map(ends)
        && (*wanted == Type::Int || *wanted == Type::ints())
    {
        let cure = format!(
            "write `{name}={first}..={last}`, or `{name}={first}..{last}` to stop before {last}"
        );
        return fail("a range is not written so", cure);
    }
    if text.starts_with('=') {
        return fail("this `=` is one too many", format!("write `{name}{text}`"));
    }
    if text.rsplit_once("..").is_some_and(|(_, end)| may_be_thousands(end.trim_start_matches('=')))
    {
        return fail("a comma parts items", "write thousands as 1000, 1_000 or 1e3".into());
    }
    let numbers = bare.split_whitespace().collect_vec();
    if numbers.len() > 1 && numbers.iter().all(|word| is_number(word)) {
        return fail("a list needs its commas", format!("write `{name}={}`", numbers.join(",")));
    }
    let sets_another = |piece: &str| {
        piece.split_once('=').is_some_and(|(name, value)| is_name(name) && !value.starts_with('='))
    };
    if text.split([',', ';', ' ']).any(sets_another) {
        return fail(
            "this sets a second name",
            "each `name=value` stands alone, as in `a=0..=9` `b=a`".into(),
        );
    }
    None
}
