//! A value that a small automaton reads off a word, or off the kinds of a list's items.

use itertools::Itertools;

use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::features;
use crate::pattern::formula::Expr::{self, Item};
use crate::pattern::formula::{ArgKind, Evaluator, Op};
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;

const MOST_SYMBOLS: usize = 4;
const MOST_STATES: usize = 16;
const LONGEST: usize = 14;
const STEPS_PER_SYMBOL: u64 = 60;

/// A prefix of some words. Node 0 is the empty one, so no branch leads to it.
#[derive(Clone, Default)]
struct TrieNode {
    branches: [usize; MOST_SYMBOLS],
    value: Option<i64>,
}

pub(in crate::pattern) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let symbols: Vec<(Expr, usize)> = match cells.domains.iter().exactly_one().ok()?.kind {
        ArgKind::List => {
            let caps = (1..=3).map(|cap| (Op::Min.of2(Item, cap), cap as usize + 1));
            caps.chain((2..=3).map(|modulus| (Item % modulus, modulus as usize))).collect()
        }
        ArgKind::Word => {
            let letters = features::letters(cells);
            let alone = letters.iter().map(|letter| (Item.equals(letter), 2));
            let last = letters.len().min(MOST_SYMBOLS).checked_sub(1)?;
            let ranked = (0..last).rfold(Expr::Int(last as i64), |rest, rank| {
                Item.equals(&letters[rank]).choose(rank as i64, rest)
            });
            alone.chain([(ranked, last + 1)]).collect()
        }
        _ => return None,
    };
    let list = Expr::ListAxis(0);
    let readings = [list.clone(), Op::Reversed.of(list)].into_iter().cartesian_product(symbols);
    let guesses =
        readings.take_while(|_| !meter.is_spent()).filter_map(|(list, (symbol, width))| {
            let input = Op::Map.of2(list, symbol);
            let (steps, outputs) = merged(&trie(cells, &input, meter)?, width)?;
            let args = [input, Expr::table(steps), Expr::Int(width as i64)];
            Some(Guess::new(Kind::Fold, Expr::Apply(Op::FinalState, args.into()).selects(outputs)))
        });
    shortest(cells, guesses).map(|fit| fit.guess)
}

/// The values by the symbols of the shorter cells, if those decide them.
fn trie(cells: &Cells, input: &Expr, meter: &Meter) -> Option<Vec<TrieNode>> {
    let mut nodes = vec![TrieNode::default()];
    for place in 0..cells.len() {
        let word = Evaluator::new(input, &|_| None).items_at(cells.point(place), &[])?;
        meter.charge(STEPS_PER_SYMBOL * (1 + word.len() as u64));
        if word.len() > LONGEST {
            continue;
        }
        let mut node = 0;
        for symbol in word {
            let (symbol, new) = (usize::try_from(symbol).ok()?, nodes.len());
            let branch = &mut nodes[node].branches[symbol];
            node = if *branch == 0 {
                *branch = new;
                new
            } else {
                *branch
            };
            nodes.resize(new.max(node + 1), TrieNode::default());
        }
        (*nodes[node].value.get_or_insert(cells.values[place]) == cells.values[place])
            .then_some(())?;
    }
    Some(nodes)
}

/// The steps and the outputs, where prefixes share a state unless some ending tells them apart.
fn merged(nodes: &[TrieNode], width: usize) -> Option<(Vec<i64>, Vec<i64>)> {
    let (mut states, mut outputs, mut steps) = (vec![0], vec![nodes[0].value], Vec::new());
    while let Some(&from) = states.get(steps.len() / width) {
        let node = nodes[from].branches[steps.len() % width];
        let alike = (0..states.len()).rev().filter_map(|state| {
            Some((state, if node == 0 { 0 } else { agreements(nodes, states[state], node)? }))
        });
        let state = alike.max_by_key(|&(_, count)| count).map_or(states.len(), |(state, _)| state);
        if state == states.len() {
            (state < MOST_STATES).then_some(())?;
            states.push(node);
            outputs.push(None);
        }
        outputs[state] = outputs[state].or(nodes[node].value.filter(|_| node != 0));
        steps.push(state as i64);
    }
    Some((steps, outputs.into_iter().map(Option::unwrap_or_default).collect()))
}

/// How many endings give two prefixes one value, unless any gives them two.
fn agreements(nodes: &[TrieNode], one: usize, other: usize) -> Option<usize> {
    let own = match nodes[one].value.zip(nodes[other].value) {
        Some((value, second)) => (value == second).then_some(1)?,
        None => 0,
    };
    let branches = nodes[one].branches.into_iter().zip(nodes[other].branches);
    let mut shared = branches.filter(|&(one, other)| one != 0 && other != 0);
    shared.try_fold(own, |count, (one, other)| Some(count + agreements(nodes, one, other)?))
}
