//! `grundy solve`.

mod text;

use clap::builder::{PossibleValue, TypedValueParser};
use itertools::Itertools;
use serde_json::json;

use super::positions::{Group, PositionArgs};
use super::{Session, Status};
use grundy::Format;
use grundy::Result;
use grundy::{Entry, Quantity, Sum, Turn};

/// Find who wins a position or a sum of positions, and how
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy solve nim 3 4 5
  grundy solve wythoff 3,6 --explain
  grundy solve chomp w=4 h=3
  grundy solve kayles 7 12 + bash 100 m=6")]
pub(super) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// In how many parts a turn moves
    #[arg(long, default_value = "one", value_parser = turns())]
    sum: Turn,
    /// Also give these of the whole, separated by commas
    #[arg(long, value_delimiter = ',', value_parser = super::table::quantities_where(Quantity::is_invariant))]
    show: Vec<Quantity>,
    /// List every option with its value, and the mex
    #[arg(long)]
    explain: bool,
    /// Print just the value, or the outcome where there is none, or what --show names
    #[arg(long, conflicts_with_all = ["explain", "moves"])]
    value_only: bool,
    /// The most winning moves to list
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(..=100_000))]
    moves: u32,
    /// How to write the answer
    #[arg(long, default_value = "text", value_parser = super::table::formats(&[Format::Text, Format::Json]))]
    format: Format,
}

fn turns() -> impl TypedValueParser<Value = Turn> {
    let names = [
        PossibleValue::new("one").help("In exactly one"),
        PossibleValue::new("any").help("In one or more"),
        PossibleValue::new("all").help("In all; play ends when any part has no move"),
    ];
    clap::builder::PossibleValuesParser::new(names).map(|name| match name.as_str() {
        "any" => Turn::Any,
        "all" => Turn::All,
        _ => Turn::One,
    })
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut groups = self.positions.groups(session)?;
        let names = groups.iter().flat_map(|Group { title, openings, .. }| {
            openings.descriptions().map(|position| (title.clone(), position))
        });
        let names: Vec<_> = names.collect();
        let mut sum = Sum::new(self.sum);
        for Group { solver, openings, .. } in &mut groups {
            sum = sum.with(solver, openings.iter());
        }
        let shown = session.working(|| self.shown(&mut sum))?;
        let with_shown = |mut json: serde_json::Value| {
            shown.iter().for_each(|(name, entry)| json[name.replace('-', "_")] = json!(entry));
            json
        };
        if self.value_only && !shown.is_empty() {
            session.output(None, |out| match self.format {
                Format::Json => Ok(writeln!(out, "{}", with_shown(json!({})))?),
                _ => Ok(writeln!(out, "{}", shown.iter().map(|(_, entry)| entry).format("\n"))?),
            })?;
        } else if self.value_only {
            self.write_worth(&mut sum, session)?;
        } else {
            let report =
                session.working(|| sum.report(names, self.moves as usize, self.explain))?;
            session.output(None, |out| match self.format {
                Format::Json => Ok(writeln!(out, "{}", with_shown(json!(report)))?),
                _ => Ok(text::write(&report, &shown, out)?),
            })?;
        }
        Ok(Status::Done)
    }

    /// What `--show` names. A report that gives the genus also says if the position is tame.
    fn shown(&self, sum: &mut Sum) -> Result<Vec<(&'static str, Entry)>> {
        let tame =
            (self.show.contains(&Quantity::Genus) && !self.value_only).then_some(Quantity::Tame);
        let all = self.show.iter().copied().chain(tame).unique();
        all.map(|quantity| Ok((quantity.name(), sum.entry(quantity)?))).collect()
    }

    fn write_worth(&self, sum: &mut Sum, session: &Session) -> Result<()> {
        let worth = session.working(|| sum.worth())?;
        session.output(None, |out| {
            if self.format != Format::Json {
                return Ok(writeln!(out, "{worth}")?);
            }
            let mut json = json!(worth);
            json["winning_move_count"] = json!(null);
            json["winning_moves"] = json!(null);
            json["engine"] = sum.engines().join(", ").into();
            Ok(writeln!(out, "{json}")?)
        })
    }
}
