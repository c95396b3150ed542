//! `grundy plugins`.

use serde_json::{Value, json};

use super::{Session, Status};
use grundy::Format;
use grundy::Result;
use grundy::plugins::{About, Registry};

/// List the fast paths, with what each answers and at what cost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy plugins
  grundy solve wythoff 1e18,2e18 --engine wythoff")]
pub struct Args {
    /// Write text or JSON
    #[arg(long, default_value = "text", value_parser = super::table::formats(&[Format::Text, Format::Json]))]
    format: Format,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Status> {
        let all: Vec<About> = Registry::standard().plugins().map(|plugin| plugin.about()).collect();
        session.output(None, |out| {
            if self.format == Format::Json {
                let entry = |About { name, rules, answers, cost, .. }: &About| {
                    json!({"name": name, "rules": rules, "answers": answers, "cost": cost})
                };
                let plugins: Value = all.iter().map(entry).collect();
                return Ok(writeln!(out, "{}", json!({"plugins": plugins}))?);
            }
            let width = all.iter().map(|about| about.name.len()).max().unwrap_or(0);
            for About { name, rules, answers, cost, .. } in &all {
                writeln!(out, "{name:width$}  {rules}")?;
                writeln!(out, "{:width$}    answers: {answers}; cost: {cost}", "")?;
            }
            Ok(())
        })?;
        Ok(Status::Done)
    }
}
