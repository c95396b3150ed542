//! The time to find and prove the law of each bundled game that has one, and to use it.

mod common;

use common::best_time;
use grundy::prover::{ProofStatus, Prover, count};
use grundy::{Budget, BundledGame, Engine, GameFile, Quantity, Solver, Value};

fn main() -> grundy::Result<()> {
    let budget = Budget::new().with_threads(1);
    println!(
        "| game | law of | proof | a position near 10^18 | method |\n| --- | --- | --- | --- | --- |"
    );
    for game in BundledGame::all() {
        let Some(subject) = game.proved_law() else { continue };
        let quantity = if subject == "sg" { Quantity::Sg } else { Quantity::Outcome };
        let (file, prover) = (game.file()?, Prover::new(&game.file()?, &[], &budget)?);
        let (report, proving) = best_time(|| prover.law(quantity).expect("the game is sound"));
        assert_eq!(report.status(), ProofStatus::Proved);
        let rules = file.rules(&budget)?;
        let fields = (0..file.field_names().count())
            .map(|at| Value::Int(987_654_321_987_654_321 >> (2 - at.min(2))));
        let solving = rules.position(&fields.collect::<Vec<_>>())?.map(|far| {
            let solver = || {
                Solver::new(rules.clone()).with_engine(Engine::from("prover")).with_budget(&budget)
            };
            best_time(|| solver().winning_move_count(&far).expect("the law is proved")).1
        });
        let solving = solving.map_or(String::new(), |time| format!("{} ms", time.as_millis()));
        let grounds =
            report.grounds().unwrap_or_default().replace("induction, with an automaton of ", "");
        println!(
            "| `{}` | `{subject}` | {} ms | {solving} | {grounds} |",
            game.name,
            proving.as_millis()
        );
    }
    let (wythoff, square) =
        (GameFile::load("wythoff")?, ["a=0..=1e18".parse()?, "b=0..=1e18".parse()?]);
    let (losing, time) =
        best_time(|| count(&wythoff, &square, None, &budget).expect("the law is proved"));
    println!(
        "\nCounting the {losing} losing positions of Wythoff's game up to 10^18 takes {time:.2?}."
    );
    Ok(())
}
