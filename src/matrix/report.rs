//! A solution as text, CSV or JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use num_traits::Zero;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::{Equilibrium, Fraction, Matrix, Player};
use crate::error::Result;
use crate::lang::Value;
use crate::table::defused;
use crate::text::{csv_line, printable};

/// The significant digits of a decimal in text.
const DIGITS: i32 = 9;

/// How to write an [`Equilibrium`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    /// For people.
    #[default]
    Text,
    /// The columns `quantity,choice,decimal,fraction`, where the quantity is `value`, `gap`,
    /// `row` or `column`. Fractions are blank unless the solution is exact. A choice that a
    /// spreadsheet would take for a formula has `'` before it.
    Csv,
    /// The same with the exact text of every choice.
    VerbatimCsv,
    /// One object. Fractions are strings, and `null` unless the solution is exact.
    Json,
}

impl Equilibrium {
    /// Writes the value, the gap and both strategies, with the choices as `game` names them.
    pub fn write(&self, game: &Matrix, format: ReportFormat, out: &mut dyn Write) -> Result<()> {
        let sides = [(game.rows(), self.row_strategy()), (game.columns(), self.column_strategy())];
        let report = MatrixReport { solution: self, exact: self.is_exact(), sides };
        match format {
            ReportFormat::Text => report.text(out)?,
            ReportFormat::Csv => report.csv(defused, out)?,
            ReportFormat::VerbatimCsv => report.csv(|text| text.into(), out)?,
            ReportFormat::Json => writeln!(out, "{}", report.json())?,
        }
        Ok(())
    }
}

struct MatrixReport<'a> {
    solution: &'a Equilibrium,
    exact: bool,
    /// The row player and then the column player, each with the strategy.
    sides: [(&'a Player, Vec<Fraction>); 2],
}

impl MatrixReport<'_> {
    fn fraction(&self, number: &Fraction) -> Option<String> {
        self.exact.then(|| number.to_string())
    }

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (value, gap) = (self.solution.value(), self.solution.gap().to_f64());
        if !self.exact {
            writeln!(out, "value: {}", decimal_within(value.to_f64(), gap))?;
            writeln!(out, "gap:   {gap:.1e} between the best replies")?;
        } else {
            let decimal = format!(" ({})", decimal(value.to_f64(), DIGITS));
            writeln!(out, "value: {value}{}", if value.0.is_integer() { "" } else { &decimal })?;
            writeln!(out, "gap:   0 between the best replies, verified exactly")?;
        }
        for ((player, strategy), aim) in self.sides.iter().zip(["maximises", "minimises"]) {
            let heading = [format!("{} ({aim})", player.name), "probability".into(), String::new()];
            let mut lines = vec![heading];
            lines.extend(player.choices.iter().zip(strategy).map(|(choice, probability)| {
                let fraction = self.fraction(probability).filter(|_| !probability.0.is_integer());
                [
                    printable(&choice.bare()).into(),
                    decimal(probability.to_f64(), 6),
                    fraction.unwrap_or_default(),
                ]
            }));
            let [first, second] = [0, 1]
                .map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0));
            writeln!(out)?;
            for [choice, decimal, fraction] in &lines {
                let padding = " ".repeat(first - choice.width());
                let line = format!("{choice}{padding}  {decimal:second$}  {fraction}");
                writeln!(out, "{}", line.trim_end())?;
            }
        }
        Ok(())
    }

    fn csv(&self, cell: fn(&str) -> Cow<'_, str>, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "quantity,choice,decimal,fraction")?;
        let mut record = |quantity: &str, choice: &str, number: &Fraction| {
            let fraction = self.fraction(number).unwrap_or_default();
            writeln!(out, "{}", csv_line([quantity, choice, &shortest(number.to_f64()), &fraction]))
        };
        record("value", "", &self.solution.value())?;
        record("gap", "", &self.solution.gap())?;
        for ((player, strategy), quantity) in self.sides.iter().zip(["row", "column"]) {
            for (choice, probability) in player.choices.iter().zip(strategy) {
                record(quantity, &cell(&choice.bare()), probability)?;
            }
        }
        Ok(())
    }

    fn json(&self) -> serde_json::Value {
        let [row, column] = self.sides.each_ref().map(|(player, strategy)| {
            let fractions: Option<Vec<_>> = strategy.iter().map(|p| self.fraction(p)).collect();
            json!({
                "name": player.name,
                "choices": player.choices.iter().map(Value::to_json).collect::<Vec<_>>(),
                "probabilities": strategy.iter().map(Fraction::to_f64).collect::<Vec<_>>(),
                "fractions": fractions,
            })
        });
        let value = self.solution.value();
        json!({
            "value": value.to_f64(),
            "fraction": self.fraction(&value),
            "exact": self.exact,
            "gap": self.solution.gap().to_f64(),
            "lower": self.solution.lower().to_f64(),
            "upper": self.solution.upper().to_f64(),
            "row": row,
            "column": column,
        })
    }
}

/// The number without the digits that the gap leaves in doubt.
fn decimal_within(number: f64, gap: f64) -> String {
    let sure = (number.abs() / gap).log10().floor();
    match sure >= 1.0 {
        true => decimal(number, DIGITS.min(sure as i32)),
        false if number.abs() <= gap => "0, give or take the gap".into(),
        false => format!("{}, give or take the gap", decimal(number, 2)),
    }
}

/// The number rounded to so many significant digits.
fn decimal(number: f64, digits: i32) -> String {
    let rounded = format!("{number:.*e}", digits as usize - 1);
    shortest(rounded.parse().unwrap_or(number))
}

/// The fewest digits that read back as this number, with an exponent if it is far from 1.
fn shortest(number: f64) -> String {
    let plain = number.is_zero() || (1e-4..1e15).contains(&number.abs());
    if plain { number.to_string() } else { format!("{number:e}") }
}
