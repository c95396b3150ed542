//! The winning first moves on a Fibonacci tree.

use super::reference::{Reference, start};
use super::{Input, Output, Problem, Switch};
use crate::error::Result;
use crate::game::Nimber;
use crate::plugins::Dice;
use crate::plugins::theorems::FibonacciTree;

pub(super) static PROBLEM: Problem = Problem {
    name: "fib-tree",
    about: "The number of winning first moves on a Fibonacci tree, modulo 10^18",
    source: "2018 ACM Shaanxi Invitational, H (original statement not checked)",
    input: "lines `p q n` until the end",
    caveat: None,
    switches: &[EXACT],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

const EXACT: Switch =
    Switch { name: "exact", about: "Print the whole count, not its last 18 digits" };

fn each_tree(
    input: &mut Input,
    mut test: impl FnMut(&Input, [i64; 3]) -> Result<()>,
) -> Result<()> {
    loop {
        let [p, q, n] = ["p", "q", "n"].map(|what| input.int(what, 1..=i64::MAX));
        test(input, [p?, q?, n?]).map_err(|error| input.place(error))?;
        if input.is_at_end() {
            return Ok(());
        }
    }
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    each_tree(input, |input, [p, q, n]| {
        let tree = FibonacciTree::new(p as u64, q as u64, n as u64)?;
        match input.has(&EXACT) {
            true => output.line(tree.count_moves_to(Nimber::ZERO, input.budget())?),
            false => output.line(tree.count_moves_to_mod_1e18(Nimber::ZERO, input.budget())?),
        }
        Ok(())
    })
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let FibonacciTree { p, q, n } = FibonacciTree::small(dice, size);
    format!("{p} {q} {n}")
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    each_tree(input, |input, [p, q, n]| {
        let mut game = Reference::bundled("fibonacci-tree", &[], input.budget())?;
        output.line(game.winning_moves(&start([n, p, q]))?.len());
        Ok(())
    })
}
