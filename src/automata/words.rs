//! Questions about the tuples that an automaton accepts.

use std::collections::VecDeque;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Automaton, Logic, Track};
use crate::error::Result;

impl Logic {
    /// How many digits the number has.
    pub fn length(&self, number: u128) -> usize {
        self.weights.partition_point(|&weight| weight <= number)
    }

    /// The one tuple with these numbers on these tracks.
    pub fn point(&self, tracks: &[Track], numbers: &[u64]) -> Result<Automaton> {
        tracks.iter().zip(numbers).try_fold(self.truth(true)?, |point, (&track, &number)| {
            point.and(&self.spelled(track, &self.numeration.digits(&number.into()))?)
        })
    }

    fn take_digit(&self, left: &mut u64, place: usize) -> usize {
        let Some(weight) = self.weights.get(place).and_then(|w| w.to_u64()) else { return 0 };
        let digit = *left / weight;
        *left -= digit * weight;
        digit as usize
    }
}

impl Automaton {
    /// The node after a digit. The nodes of layer 0 are the states.
    pub fn follow(&self, layer: usize, node: u32, digit: usize) -> u32 {
        self.layers.next[layer][node as usize * self.logic.numeration.radix() + digit]
    }

    pub fn start(&self) -> u32 {
        self.layers.start
    }

    pub fn output_in(&self, state: u32) -> u64 {
        self.layers.outputs[state as usize]
    }

    pub fn nodes_in(&self, layer: usize) -> usize {
        self.layers.next[layer].len() / self.logic.numeration.radix()
    }

    /// The output for one number on each track.
    pub fn output(&self, numbers: &[u64]) -> u64 {
        if self.is_empty() {
            return 0;
        }
        let length = self.logic.length(numbers.iter().max().map_or(0, |&n| n.into()));
        let (mut left, mut node) = (numbers.to_vec(), self.start());
        for place in (0..length).rev() {
            for (layer, left) in left.iter_mut().enumerate() {
                node = self.follow(layer, node, self.logic.take_digit(left, place));
            }
        }
        self.output_in(node)
    }

    /// The number on the last track, which must be a function of these on the others. It is
    /// `None` where it has no value, or none below 2^120.
    pub fn last_for(&self, numbers: &[u64]) -> Option<u128> {
        let (radix, weights) = (self.logic.numeration.radix(), &self.logic.weights);
        let length = self.logic.length(numbers.iter().max().map_or(0, |&n| n.into()));
        [(length + 4).min(weights.len()), weights.len()].into_iter().find_map(|length| {
            let (mut left, mut runs) = (numbers.to_vec(), vec![(self.start(), 0)]);
            for place in (0..length).rev() {
                let column = left.iter_mut().map(|left| self.logic.take_digit(left, place));
                let column = column.collect_vec();
                for (state, value) in std::mem::take(&mut runs) {
                    let read = |node, (layer, &digit)| self.follow(layer, node, digit);
                    let node = column.iter().enumerate().fold(state, read);
                    for digit in 0..radix {
                        // Two runs that meet and go on to accept would give two values.
                        let next = self.follow(numbers.len(), node, digit);
                        if next != 0 && runs.iter().all(|run| run.0 != next) {
                            runs.push((next, value + digit as u128 * weights[place]));
                        }
                    }
                }
            }
            runs.into_iter().find(|run| self.output_in(run.0) != 0).map(|run| run.1)
        })
    }

    /// How many tuples it accepts, or `None` if there is no end to them.
    pub fn count(&self) -> Result<Option<BigUint>> {
        Ok(self.census()?.map(|(count, _)| count))
    }

    /// The count, and the most digits of any number.
    fn census(&self) -> Result<Option<(BigUint, usize)>> {
        let (depth, radix) = (self.tracks.len(), self.logic.numeration.radix());
        if depth == 0 || self.is_empty() {
            return Ok(Some((u8::from(!self.is_empty()).into(), 0)));
        }
        // Without a first column of zeros each tuple is one path, and a cycle means no end.
        let unpadded = self.logic.explore(
            self.tracks.clone(),
            &[0],
            &mut |layer, key, digit, next| {
                let has_begun = key[0] > 0 || digit > 0;
                next.extend((has_begun || layer + 1 < depth).then_some(i32::from(has_begun)));
            },
            &|_| 1,
        )?;
        let graph = self.and(&unpadded)?;
        let sizes = (0..depth).map(|layer| graph.nodes_in(layer)).collect_vec();
        let mut waiting = sizes.iter().map(|&size| vec![0u32; size]).collect_vec();
        for (layer, table) in graph.layers.next.iter().enumerate() {
            table.iter().for_each(|&to| waiting[(layer + 1) % depth][to as usize] += 1);
        }
        let mut paths = sizes.iter().map(|&size| vec![(BigUint::ZERO, 0); size]).collect_vec();
        paths[0][graph.start() as usize].0 = 1u8.into();
        let mut ready = vec![(0, graph.start())];
        ready.retain(|&(_, start)| waiting[0][start as usize] == 0);
        let (mut total, mut longest, mut visited) = (BigUint::ZERO, 0, 0);
        while let Some((layer, node)) = ready.pop() {
            self.logic.budget.spend(40 * radix as u64)?;
            let ((count, length), after) =
                (std::mem::take(&mut paths[layer][node as usize]), (layer + 1) % depth);
            for to in (0..radix).map(|digit| graph.follow(layer, node, digit)).filter(|&to| to != 0)
            {
                let known = &mut paths[after][to as usize];
                *known = (&known.0 + &count, known.1.max(length + 1));
                waiting[after][to as usize] -= 1;
                ready.extend((waiting[after][to as usize] == 0).then_some((after, to)));
            }
            if layer == 0 && graph.output_in(node) != 0 {
                (total, longest) = (total + count, longest.max(length / depth));
            }
            visited += 1;
        }
        Ok((visited + depth == sizes.iter().sum::<usize>()).then_some((total, longest)))
    }

    /// Every tuple, unless there are more than `most`, or a number passes 2^120.
    pub fn all(&self, most: usize) -> Result<Option<Vec<Vec<u128>>>> {
        let fits = |(count, length): &(BigUint, usize)| {
            *count <= most.into() && *length <= self.logic.weights.len()
        };
        self.census()?.filter(fits).map(|(_, length)| self.first(length, most)).transpose()
    }

    /// The first `most` tuples with at most `length` digits, in the order of their digits.
    pub fn first(&self, length: usize, most: usize) -> Result<Vec<Vec<u128>>> {
        let mut tuples = Vec::new();
        self.each(length, most, &mut |tuple| tuples.push(tuple.to_vec())).map(|()| tuples)
    }

    /// The same, one at a time.
    pub fn each(&self, length: usize, most: usize, visit: &mut dyn FnMut(&[u128])) -> Result<()> {
        let (depth, radix) = (self.tracks.len(), self.logic.numeration.radix());
        let steps = length.min(self.logic.weights.len()) * depth;
        // For each number of digits to come, the nodes from which that many can be accepted.
        let mut can_end = vec![self.layers.outputs.iter().map(|&output| output != 0).collect_vec()];
        let mut memory = self.logic.budget.empty_reservation();
        for table in self.layers.next.iter().rev().cycle().take(steps) {
            self.logic.budget.spend(2 * table.len() as u64)?;
            memory.add((table.len() / radix) as u64)?;
            let later = &can_end[can_end.len() - 1];
            let leads_on = |targets: &[u32]| targets.iter().any(|&to| later[to as usize]);
            can_end.push(table.chunks(radix).map(leads_on).collect());
        }
        let (mut tuple, mut left) = (vec![0; depth], most);
        // Each entry is a node, the next digit to try there, and what its track held before.
        let mut path = vec![(self.start(), 0, 0)];
        path.retain(|entry| can_end[steps][entry.0 as usize]);
        while let Some((node, digit, before)) = path.pop().filter(|_| left > 0) {
            self.logic.budget.spend(8)?;
            let read = path.len();
            if read == steps {
                visit(&tuple);
                left -= 1;
                continue;
            }
            let (layer, to_come) = (read % depth, steps - read - 1);
            let leads_on =
                |&digit: &usize| can_end[to_come][self.follow(layer, node, digit) as usize];
            let Some(digit) = (digit..radix).find(leads_on) else {
                tuple[layer] = before;
                continue;
            };
            tuple[layer] = before + digit as u128 * self.logic.weights[to_come / depth];
            path.push((node, digit + 1, before));
            path.push((self.follow(layer, node, digit), 0, tuple[(layer + 1) % depth]));
        }
        Ok(())
    }

    /// The least tuple on these tracks, compared in this order, and the automaton with that alone.
    pub fn least(&self, order: &[Track]) -> Result<Option<(Vec<BigUint>, Self)>> {
        let (mut numbers, mut rest) = (Vec::new(), self.clone());
        for &track in order {
            let own = rest.onto(&[track])?.and(&self.logic.universe([track])?)?;
            let Some(digits) = own.shortest_word() else { return Ok(None) };
            rest = rest.and(&self.logic.spelled(track, &digits)?)?;
            numbers.push(self.logic.numeration.value(&digits));
        }
        Ok((!rest.is_empty()).then_some((numbers, rest)))
    }

    /// How many digits it takes to write some tuple.
    pub fn shortest_length(&self) -> Option<usize> {
        self.shortest_word().map(|digits| digits.len() / self.tracks.len().max(1))
    }

    /// The first of the shortest accepted strings, with the tracks' digits in turn.
    fn shortest_word(&self) -> Option<Vec<u8>> {
        let depth = self.tracks.len().max(1);
        let mut came_from: hashbrown::HashMap<_, _> =
            hashbrown::HashMap::from([((0, self.start()), None)]);
        let mut queue = VecDeque::from([(0, self.start())]);
        while let Some((layer, node)) = queue.pop_front().filter(|_| !self.is_empty()) {
            if layer == 0 && self.output_in(node) != 0 {
                let back = std::iter::successors(came_from[&(0, node)], |(at, _)| came_from[at]);
                return Some(
                    back.map(|(_, digit)| digit).collect_vec().into_iter().rev().collect(),
                );
            }
            for digit in 0..self.logic.numeration.radix() {
                let to = ((layer + 1) % depth, self.follow(layer, node, digit));
                if came_from.try_insert(to, Some(((layer, node), digit as u8))).is_ok() {
                    queue.push_back(to);
                }
            }
        }
        None
    }

    /// The greatest number on a track, unless it has none.
    pub fn greatest(&self, track: Track) -> Result<Option<BigUint>> {
        let above = Track(track.0 + 1);
        let lower = self.onto(&[track])?.moved(track, above);
        let lower = lower.and(&self.logic.less(&track.into(), &above.into())?)?.onto(&[track])?;
        Ok(lower.count()?.filter(|_| !self.is_empty()))
    }
}
