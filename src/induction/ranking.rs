//! The search for ranks that show that play ends.

use itertools::Itertools;

use super::GameAutomata;
use super::check::Rank;
use crate::automata::{Automaton, LinearTerm, Track};
use crate::error::Result;
use crate::ordering::Ordered;

/// How many ranks are put to the automata, for one step of the order.
const MOST_TRIED: usize = 100;

/// Ranks under which every edge descends, or the edges that none was found for.
pub(super) fn find(game: &GameAutomata, edges: &Automaton) -> Result<Result<Vec<Rank>, Automaton>> {
    let coordinates = &game.coordinates;
    let tracks = coordinates.tracks(0).into_iter().merge(coordinates.field_tracks(1));
    let (mut ranks, mut left) = (Vec::new(), edges.and(&game.logic().universe(tracks)?)?);
    while !left.is_empty() {
        let Some((rank, falls)) =
            next_rank(game, &left)?.filter(|_| ranks.len() <= 2 * coordinates.count())
        else {
            return Ok(Err(left));
        };
        left = left.minus(&falls)?;
        ranks.push(rank);
    }
    Ok(Ok(ranks))
}

/// Some of the least edges, with a number for each of the automaton's tracks.
fn examples(edges: &Automaton, most: usize) -> Result<Vec<Vec<u128>>> {
    edges.shortest_length().map_or(Ok(Vec::new()), |length| edges.first(length + 1, most))
}

/// A rank that rises on no edge, with the edges on which it falls.
fn next_rank(game: &GameAutomata, edges: &Automaton) -> Result<Option<(Rank, Automaton)>> {
    let (own, next) = (game.coordinates.tracks(0), game.coordinates.tracks(1));
    let weighted = |weights: &[i64]| {
        let terms = own.iter().zip(weights).map(|(&track, &by)| LinearTerm::from(track).times(by));
        terms.fold(LinearTerm::default(), |sum, term| sum.plus(&term))
    };
    let (mut known, mut tried) = (examples(edges, 32)?, 0);
    for candidate in candidates(own.len(), game.coordinates.param_tracks().len()) {
        game.logic().budget.spend(20 * known.len() as u64)?;
        let rank_in = |edge: &[u128], tracks: &[Track]| {
            let at = |track: &Track| edge[edges.tracks().partition_point(|t| t < track)] as i128;
            let sum = |weights: &Vec<i64>| -> i128 {
                tracks.iter().zip(weights).map(|(track, &by)| at(track) * i128::from(by)).sum()
            };
            candidate.iter().map(sum).max()
        };
        if known.iter().any(|edge| rank_in(edge, &own) < rank_in(edge, &next)) {
            continue;
        }
        tried += 1;
        if tried > MOST_TRIED {
            break;
        }
        let mut terms = candidate.iter().map(|weights| weighted(weights)).collect_vec();
        if let [term] = &mut terms[..]
            && candidate[0].iter().any(|&by| by < 0)
        {
            let before = LinearTerm::renamed(term, &game.coordinates.renaming(0, 1));
            let rising = edges.and(&game.logic().less(term, &before)?)?;
            if !rising.is_empty() {
                known.extend(examples(&rising, 4)?);
                continue;
            }
            // It must stay above 0 wherever it has yet to fall.
            let debt = game.coordinates.value_track(0);
            let falling = edges.and(&game.logic().less(&before, term)?)?;
            let debts = falling.and(&game.logic().equal(&term.times(-1), &debt.into())?)?;
            match debts.greatest(debt)? {
                Some(most) => *term = term.plus(&LinearTerm::constant(most)).offset(1),
                None if debts.is_empty() => {}
                None => continue,
            }
        }
        let rank = Rank(terms);
        let rising = rank.exceeds(game, edges, [1, 0])?;
        if rising.is_empty() {
            let falls = rank.exceeds(game, edges, [0, 1])?;
            if !falls.is_empty() {
                return Ok(Some((rank, falls)));
            }
        }
        known.extend(examples(&rising, 4)?);
    }
    Ok(None)
}

/// Each rank as the weights of its terms, the likeliest first. Single fields come first and in
/// order, so that the order of the ranks is that of a table wherever it can be.
fn candidates(count: usize, params: usize) -> impl Iterator<Item = Vec<Vec<i64>>> {
    let by = move |weight: &dyn Fn(usize) -> usize| {
        (0..count).map(|at| at.checked_sub(params).map_or(0, weight) as i64).collect_vec()
    };
    let singles = (0..count - params).map(|own| by(&|at| (at == own).into())).collect_vec();
    let sums = [by(&|_| 1), by(&|at| at + 1), by(&|at| count - params - at)];
    let weights: &[i64] = match count {
        ..=4 => &[0, 1, -1, 2, -2, 3],
        5..=7 => &[0, 1, -1],
        _ => &[0, 1],
    };
    let all = std::iter::once(()).flat_map(move |()| {
        let all = std::iter::repeat_n(weights.iter().copied(), count).multi_cartesian_product();
        all.ordered_by(|weights| weights.iter().map(|by| by.abs()).sum::<i64>()).skip(1)
    });
    let linear = singles.clone().into_iter().chain(sums).map(|weights| vec![weights]);
    linear.chain([singles]).chain(all.map(|weights| vec![weights]))
}
