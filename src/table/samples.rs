//! Small tables for tests.

use super::{Entry, Quantity, Table, TableBuilder};
use crate::budget::Budget;
use crate::lang::Value;

/// Markup, quotes, an escape code, a line break and wide letters.
pub(crate) const HOSTILE: &str = "=<b>\"&'</script>|\\input{x}$\u{1b}[31m\n取石子";

pub(crate) fn table_of(
    title: &str,
    axes: &[&str],
    quantity: Quantity,
    cells: impl IntoIterator<Item = (Vec<Value>, Entry)>,
) -> Table {
    let mut builder = TableBuilder::new(title, axes.iter().copied(), quantity, &Budget::new());
    for (point, entry) in cells {
        builder.push(&point, entry).unwrap();
    }
    builder.finish("test")
}

/// A table of `sg` over integer axes.
pub(crate) fn numbers<const N: usize>(
    axes: [&str; N],
    cells: impl IntoIterator<Item = ([i64; N], i64)>,
) -> Table {
    let cells = cells.into_iter().map(|(at, sg)| (at.map(Value::Int).into(), Entry::Number(sg)));
    table_of("Test", &axes, Quantity::Sg, cells)
}

/// A table whose title and text positions try to pass for markup.
pub(crate) fn hostile() -> Table {
    let words = [HOSTILE, "取石子", "", "[a](b)"].into_iter().zip(0..);
    let cells = words.map(|(word, sg)| (vec![Value::Text(word.into())], Entry::Number(sg)));
    table_of(HOSTILE, &["word"], Quantity::Sg, cells)
}
