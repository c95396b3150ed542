//! The explorer: one HTML file that holds the cells, and a script that draws them.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use serde_json::json;

use super::heat::{Arrangement, Plane};
use super::palette::{OTHER, PALE, Palette, Purpose, ZERO, hex, other_label};
use super::ruler::Ruler;
use super::scatter::level;
use super::svg::escaped;
use super::{Chart, Plot};
use crate::engine::LoopyValue;
use crate::error::{Error, Limit, Result};
use crate::game::Outcome;
use crate::table::{CellOption, Entry, Quantity};
use crate::text::printable;

const MOST_CELLS: u64 = 25_000_000;
/// The page lists each different entry, with its colour and its count.
const MOST_ENTRIES: usize = 1_000_000;
/// The modules of the script, each after those that it imports.
const SCRIPTS: [&str; 4] = [
    include_str!("table.js"),
    include_str!("projection.js"),
    include_str!("chart.js"),
    include_str!("explorer.js"),
];

/// What the page shows beside the table.
#[derive(Debug, Default)]
pub(super) struct Extras {
    pub rules: String,
    pub laws: Vec<String>,
    /// For each cell, its options; or nothing, if they are too many.
    pub options: Vec<Vec<CellOption>>,
}

pub(super) fn write(plot: &Plot, out: &mut dyn Write) -> Result<()> {
    // Line breaks and tabs are the only control characters that the rules may keep.
    let block = |text: &str| {
        let lines = text.lines().map(|line| escaped(&printable(&line.replace('\t', "    "))));
        format!("<pre>{}</pre>", lines.format("\n"))
    };
    let section = |id: &str, heading: &str, texts: &[String]| {
        let body = texts.iter().filter(|text| !text.is_empty()).map(|text| block(text)).join("");
        match body.as_str() {
            "" => body,
            _ => format!(r#"<details id="{id}" open><summary>{heading}</summary>{body}</details>"#),
        }
    };
    let data = BASE64_STANDARD.encode(packed(plot)?);
    // The pieces between the markers alternate: text of the page, then the name of a filling.
    for (index, piece) in include_str!("explorer.html").split("@@").enumerate() {
        let filling = match piece {
            _ if index % 2 == 0 => piece,
            "title" => &escaped(&printable(plot.title())),
            "subject" => &plot.subject(),
            "law" => &section("law", "Law", &plot.extras.laws),
            "rules" => &section("rules", "Rules", std::slice::from_ref(&plot.extras.rules)),
            "style" => &format!("<style>\n{}</style>", include_str!("explorer.css")),
            "script" => &format!("<script type=\"module\">\n{}\n</script>", script()),
            _ => &data,
        };
        out.write_all(filling.as_bytes())?;
    }
    Ok(())
}

/// The modules as one, since a file that is opened from a disk may import nothing.
fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|module| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).join("\n")
}

/// Refuses more cells than a page holds, which is worth knowing before they are solved.
pub fn check_page_cells(cells: u64) -> Result<()> {
    match cells > MOST_CELLS {
        true => Err(too_large(&format!("at most {MOST_CELLS} cells, not {cells}"))),
        false => Ok(()),
    }
}

fn too_large(limit: &str) -> Error {
    Error::limit(Limit::Size, format!("a page holds {limit}")).with_note("a .png holds any number")
}

/// What `table.js` unpacks: in gzip, a line of JSON and then the cells, as indices into its
/// `values`, with all the lowest bytes first.
fn packed(plot: &Plot) -> Result<Vec<u8>> {
    let table = plot.table;
    let rulers = (0..table.axes().len()).map(|axis| Ruler::of_axis(table, axis)).collect_vec();
    check_page_cells(table.len() as u64)?;
    if rulers.iter().any(|ruler| ruler.last > i32::MAX as u64) {
        return Err(too_large("axes shorter than 2^31"));
    }
    let numbers = (rulers.len() + 1) * table.runs().count() + 8 * different_entries(plot)?;
    let bytes = 8 * table.len() + numbers * size_of::<serde_json::Value>();
    let _memory = plot.budget.reserve(bytes as u64)?;
    let histogram = table.histogram();
    let mut packer = GzEncoder::new(Vec::new(), Compression::new(3));
    writeln!(packer, "{}", description(plot, &rulers, &histogram)?)?;
    let index_of: HashMap<_, _> = histogram.iter().map(|(entry, _)| entry).zip(0u32..).collect();
    let indices = table.entries().map(|entry| index_of[&entry]).collect_vec();
    for byte in 0..=(histogram.len() - 1).max(1).ilog(256) {
        for chunk in indices.chunks(1 << 16) {
            plot.budget.check()?;
            packer
                .write_all(&chunk.iter().map(|index| (index >> (8 * byte)) as u8).collect_vec())?;
        }
    }
    Ok(packer.finish()?)
}

fn different_entries(plot: &Plot) -> Result<usize> {
    let mut seen = HashSet::new();
    for entry in plot.table.entries() {
        plot.budget.check()?;
        if seen.insert(entry) && seen.len() > MOST_ENTRIES {
            let message = format!("a page holds at most {MOST_ENTRIES} different values");
            return Err(Error::limit(Limit::Size, message).with_note("a .png holds any number"));
        }
    }
    Ok(seen.len())
}

fn description(
    plot: &Plot,
    rulers: &[Ruler],
    histogram: &[(Entry, u64)],
) -> Result<serde_json::Value> {
    let table = plot.table;
    let axes = rulers.iter().map(|ruler| {
        json!({
            "name": printable(&ruler.title),
            "low": ruler.low.to_string(),
            "step": ruler.step.to_string(),
            "slots": ruler.last + 1,
            "labels": ruler.labels.as_ref().map(|all| all.iter().map(|l| printable(l)).collect_vec()),
        })
    });
    let runs = table.runs().flat_map(|run| {
        let slots = rulers.iter().zip(run.origin).map(|(ruler, &at)| ruler.slot(at));
        slots.chain([run.places.len() as u64])
    });
    let palette =
        Palette::new(plot, if rulers.len() == 1 { Purpose::Repeats } else { Purpose::Shapes })?;
    let entries = || histogram.iter().map(|(entry, _)| entry);
    let outcomes = entries().map(|entry| Some(outcome(table.quantity(), entry)? as u8));
    Ok(json!({
        "quantity": table.quantity().name(),
        "cells": table.len(),
        "axes": axes.collect_vec(),
        "runs": runs.collect_vec(),
        "values": entries().map(Entry::to_string).collect_vec(),
        "counts": histogram.iter().map(|(_, count)| count).collect_vec(),
        "levels": entries().map(level).collect_vec(),
        "colours": entries().map(|entry| hex(palette.colour(entry))).collect_vec(),
        "outcomes": outcomes.collect::<Option<Vec<_>>>(),
        "outcomeColours": [hex(ZERO), hex(PALE), hex(OTHER)],
        "outcomeNames": ["P (losing)", "N (winning)", other_label(&Entry::Outcome(Outcome::Draw))],
        "asRows": rulers.len() > 1 && Plane::of(table).arrangement == Arrangement::Rows,
        "fold": plot.style.fold.unwrap_or(0),
        "scatter": plot.style.chart == Chart::Scatter,
        "losing": plot.style.losing,
        "options": plot.extras.options,
    }))
}

/// Who wins a position with this entry, if the entry tells.
fn outcome(quantity: Quantity, entry: &Entry) -> Option<Outcome> {
    match (quantity, entry) {
        (_, Entry::Outcome(outcome)) => Some(*outcome),
        (Quantity::Sg, Entry::Infinite(options)) => {
            Some(LoopyValue::Infinite(options.clone()).outcome())
        }
        (Quantity::Sg, _) => Some(Outcome::losing_if(entry.is_zero())),
        _ => None,
    }
}
